//! Sums of multiples, by a chosen method.

use escalar_chain::internal::{Arity, magnitude, recoder};
use smallvec::SmallVec;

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
        }
    }

    /// Sets the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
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
        let parameters = self.curve.parameters();
        let (sum, counts) = engine::count(parameters, recoder(&self.method), &self.check(terms)?);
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
        for (k, point) in terms {
            magnitude(k).check_length()?;
            if *point.curve() != self.curve {
                bail!("a point is on {}, not on {}", point.curve(), self.curve);
            }
        }
        Ok(terms.iter().map(|(k, point)| point.times(k)).collect())
    }
}

/// How often the fast formulas fail on this sum, so that work is redone.
pub fn rare_cases(multiplier: &Multiplier, terms: &[(&Integer, &Point)]) -> Result<u32> {
    let Multiplier { curve, method } = multiplier;
    Ok(curve
        .engine()
        .sum(recoder(method), &multiplier.check(terms)?)
        .repairs)
}
