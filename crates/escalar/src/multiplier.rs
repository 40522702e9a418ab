//! Sums of multiples, by a chosen method.

use alloc::vec::Vec;

use escalar_chain::internal::{Arity, Recoder, magnitude, recoder};
use smallvec::SmallVec;

use crate::batch::{multiples, products, spread};
use crate::engine::{self, Summand};
use crate::error::{Result, bail};
use crate::{Curve, Integer, Method, Point};

/// Computes \[k\]P + \[l\]Q + … on one curve, for *public* scalars.
///
/// With the default method, `auto`, it may reduce scalars by the order, split them with an
/// endomorphism, move to an isomorphic curve and use stored multiples of G. Any other method runs
/// on the curve and the scalars exactly as given. A method for one scalar computes each multiple of
/// a sum apart.
///
/// ```
/// use escalar::{Curve, Integer, Multiplier};
///
/// let curve = Curve::named("brainpoolP256r1")?;
/// let p = curve.generator().unwrap();
/// let q = p.mul_vartime(&Integer::from(1000));
/// let (k, l) = (Integer::from(1225), Integer::from(723));
///
/// let joint = Multiplier::new(&curve).method("hbtjf".parse()?);
/// let sum = joint.sum_vartime(&[(&k, &p), (&l, &q)])?;
/// assert_eq!(sum, p.mul_vartime(&Integer::from(724_225)));
/// # Ok::<(), escalar::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Multiplier {
    curve: Curve,
    method: Method,
    parallel: bool,
}

/// Field operations, counted by running the formulas. Additions and small multiples are free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldCounts {
    /// M.
    pub multiplications: u64,
    /// S.
    pub squarings: u64,
    /// I.
    pub inversions: u64,
    /// D: multiplications by a constant of the curve.
    pub constant_multiplications: u64,
}

impl Multiplier {
    /// A multiplier with the method `auto`.
    pub fn new(curve: &Curve) -> Self {
        Self {
            curve: curve.clone(),
            method: Method::AUTO,
            parallel: false,
        }
    }

    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets whether batches run on the threads of the current `rayon` pool. By default they stay on
    /// the caller's.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }

    /// \[k\]P for each P, as in cofactor clearing and subgroup checks. **The time taken reveals k.**
    ///
    /// One chain drives all the points, in eight lanes where the CPU has them. For 64 points or
    /// more, `auto` tries a dozen recodings of k and runs the cheapest.
    ///
    /// ```
    /// use escalar::{Curve, Multiplier, Point};
    ///
    /// let curve = Curve::named("BLS12-381")?;
    /// let points = [curve.generator().unwrap(), curve.parse_point("0,2")?];
    /// let products = Multiplier::new(&curve).mul_points_vartime(curve.order().unwrap(), &points)?;
    /// let in_subgroup: Vec<bool> = products.iter().map(Point::is_identity).collect();
    /// assert_eq!(in_subgroup, [true, false]);
    /// # Ok::<(), escalar::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a point is on another curve, k has more than 2^20 bits, or the method needs two scalars.
    pub fn mul_points_vartime(&self, k: &Integer, points: &[Point]) -> Result<Vec<Point>> {
        let recoder = self.single_recoder()?;
        magnitude(k).check_length()?;
        points
            .iter()
            .try_for_each(|point| self.check_term(k, point))?;
        Ok(spread(points, self.parallel, 4096, |points| {
            multiples(&self.curve, recoder, k, &points.iter().collect::<Vec<_>>())
        }))
    }

    /// \[k\]P for each pair (k, P). **The time taken reveals the scalars.**
    ///
    /// `auto` runs them in lanes, on regular windows. Any other method takes one pair at a time.
    ///
    /// # Errors
    ///
    /// As for [`Multiplier::mul_points_vartime`].
    pub fn mul_each_vartime(&self, terms: &[(&Integer, &Point)]) -> Result<Vec<Point>> {
        let recoder = self.single_recoder()?;
        terms
            .iter()
            .try_for_each(|(k, point)| self.check_term(k, point))?;
        let one = |(k, point): &(&Integer, &Point)| multiples(&self.curve, recoder, k, &[point]);
        Ok(spread(terms, self.parallel, 1024, |terms| match recoder {
            None => terms
                .chunks(1024)
                .flat_map(|terms| products(&self.curve, terms))
                .collect(),
            Some(_) => terms.iter().flat_map(one).collect(),
        }))
    }

    /// The sum of \[k\]P over the pairs (k, P). **The time taken reveals the scalars.**
    ///
    /// # Errors
    ///
    /// If a point is on another curve, a scalar has more than 2^20 bits, or a joint method gets
    /// the wrong number of pairs.
    pub fn sum_vartime(&self, terms: &[(&Integer, &Point)]) -> Result<Point> {
        let sum = self
            .curve
            .engine()
            .sum(recoder(&self.method), &self.check(terms)?);
        Ok(Point::trusted(&self.curve, sum.point))
    }

    /// The same sum, with the field operations that it took: tables, chain and affine result.
    ///
    /// G counts as any other point here; its stored tables are not used.
    ///
    /// # Errors
    ///
    /// As for [`Multiplier::sum_vartime`].
    pub fn count_vartime(&self, terms: &[(&Integer, &Point)]) -> Result<(Point, FieldCounts)> {
        let (sum, counts) = engine::count(
            self.curve.setup(),
            recoder(&self.method),
            &self.check(terms)?,
        );
        let counts = FieldCounts {
            multiplications: counts.m,
            squarings: counts.s,
            inversions: counts.i,
            constant_multiplications: counts.d,
        };
        Ok((Point::trusted(&self.curve, sum.point), counts))
    }

    fn check<'a>(&self, terms: &[(&'a Integer, &'a Point)]) -> Result<SmallVec<[Summand<'a>; 4]>> {
        if let Some(recoder) = recoder(&self.method).filter(|r| r.arity() != Arity::Exactly(1)) {
            recoder.check_count(terms.len())?;
        }
        terms
            .iter()
            .try_for_each(|(k, point)| self.check_term(k, point))?;
        Ok(terms.iter().map(|(k, point)| point.times(k)).collect())
    }

    fn check_term(&self, k: &Integer, point: &Point) -> Result<()> {
        if *point.curve() != self.curve {
            bail!("a point is on {}, not on {}", point.curve(), self.curve);
        }
        Ok(magnitude(k).check_length()?)
    }

    fn single_recoder(&self) -> Result<Option<&Recoder>> {
        let recoder = recoder(&self.method);
        recoder.map_or(Ok(()), |recoder| recoder.check_count(1))?;
        Ok(recoder)
    }
}

/// How often the fast formulas fail on this sum, so that work is redone.
pub fn rare_cases(multiplier: &Multiplier, terms: &[(&Integer, &Point)]) -> Result<u32> {
    let Multiplier { curve, method, .. } = multiplier;
    Ok(curve
        .engine()
        .sum(recoder(method), &multiplier.check(terms)?)
        .repairs)
}
