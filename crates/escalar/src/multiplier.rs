//! Sums of multiples, by a chosen method.

use alloc::vec::Vec;

use escalar_chain::internal::{Arity, Recoder, magnitude, recoder};
use escalar_curve::eisenstein::SplitChain;
use escalar_engine::{Few, Job, Outcome, Route, Summand, Tally};

use crate::error::{Result, bail};
use crate::formulas::costs;
use crate::threads::spread;
use crate::{Coordinates, Curve, Integer, Method, Order, Point};

/// A shorter sum stays on the caller's thread.
const FEWEST_FOR_THREADS: usize = 256;

/// Computes \[k\]P + \[l\]Q + … on one curve, for *public* scalars.
///
/// By default it may reduce scalars by the order, split them with an endomorphism, move to an
/// isomorphic curve and use stored multiples of G. With a method other than `auto`, with coordinates,
/// or from right to left, a sum runs on the curve and the scalars exactly as given. A method for
/// one scalar computes each multiple of a sum apart. Only `glv` and `eisenstein` reduce the scalars,
/// since that is their first step.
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
    /// The method under this curve's costs, if it takes costs and names none.
    bound: Option<Recoder>,
    coordinates: Option<Coordinates>,
    order: Order,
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
            bound: None,
            coordinates: None,
            order: Order::default(),
            parallel: false,
        }
    }

    /// Sets the method. `lookahead` and `optimal` take the curve's costs unless they name their own.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }.bind_costs()
    }

    /// Sets the coordinate system. One that does not suit the curve's form makes every call fail.
    ///
    /// ```
    /// use escalar::{Coordinates, Curve, Integer, Multiplier, Order};
    ///
    /// let curve = Curve::named("edwards25519")?;
    /// let (k, g) = (Integer::from(314_159), curve.generator().unwrap());
    /// let inverted = Multiplier::new(&curve).coordinates(Coordinates::Inverted);
    /// let product = inverted.order(Order::RightToLeft).sum_vartime(&[(&k, &g)])?;
    /// assert_eq!(product, g.mul_vartime(&k));
    /// # Ok::<(), escalar::Error>(())
    /// ```
    #[must_use]
    pub fn coordinates(self, coordinates: Coordinates) -> Self {
        let coordinates = Some(coordinates);
        Self {
            coordinates,
            ..self
        }
        .bind_costs()
    }

    /// Sets the order of evaluation.
    #[must_use]
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Sets whether batches and long sums run on the threads of the current `rayon` pool. By default they stay on
    /// the caller's.
    #[cfg(feature = "parallel")]
    #[must_use]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }

    /// \[k\]P for each P, as in cofactor clearing. **The time taken reveals k.**
    ///
    /// One chain drives all the points, in lanes where the CPU has them. For 64 points or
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
    /// If a point is on another curve, the coordinates do not suit the curve, or the method
    /// cannot take k alone. No method takes more than 2^20 bits.
    pub fn mul_points_vartime(&self, k: &Integer, points: &[Point]) -> Result<Vec<Point>> {
        let route = self.route()?;
        self.check_scalars(&[k])?;
        points
            .iter()
            .try_for_each(|point| self.curve.check_own(point))?;
        Ok(spread(points, self.parallel, 4096, |points| {
            let summands: Vec<_> = points
                .iter()
                .map(|point| Summand::new(k, point.place()))
                .collect();
            run(
                &self.curve,
                &Job {
                    same_scalar: true,
                    ..Job::new(&summands, 1, route)
                },
            )
        }))
    }

    /// \[k\]P for each pair (k, P). **The time taken reveals the scalars.**
    ///
    /// `auto`, `glv` and `eisenstein` run them in lanes. Any other method takes one pair at a time.
    ///
    /// # Errors
    ///
    /// As for [`Multiplier::mul_points_vartime`].
    pub fn mul_each_vartime(&self, terms: &[(&Integer, &Point)]) -> Result<Vec<Point>> {
        let route = self.route()?;
        route
            .recoder
            .map_or(Ok(()), |recoder| recoder.check_count(1))?;
        terms.iter().try_for_each(|term| self.check(&[*term]))?;
        Ok(spread(terms, self.parallel, 1024, |terms| {
            let products = |terms| run(&self.curve, &Job::new(&summands(terms), 1, route));
            terms.chunks(1024).flat_map(products).collect()
        }))
    }

    /// The sum of \[k\]P over the pairs (k, P). **The time taken reveals the scalars.**
    ///
    /// `auto` interleaves a NAF for each pair, or from 40 pairs sorts the points into buckets.
    ///
    /// # Errors
    ///
    /// If a point is on another curve, the coordinates do not suit the curve, or the method
    /// cannot take the scalars. No method takes more than 2^20 bits.
    pub fn sum_vartime(&self, terms: &[(&Integer, &Point)]) -> Result<Point> {
        if !self.parallel || self.recoder().is_some() || terms.len() < FEWEST_FOR_THREADS {
            return self.sum_with(terms, &mut Tally::default());
        }
        let part = |terms: &[_]| alloc::vec![self.sum_with(terms, &mut Tally::default())];
        let mut parts = spread(terms, true, terms.len(), part).into_iter();
        parts.try_fold(self.curve.identity(), |sum, part| sum.add_vartime(&part?))
    }

    /// The same sum, with the field operations that it took: tables, chain and affine result.
    ///
    /// G counts as any other point here; its stored tables are not used. If a formula fails, the
    /// counts include the work that is redone. Maps to an isomorphic curve of another form are free.
    ///
    /// # Errors
    ///
    /// As for [`Multiplier::sum_vartime`].
    pub fn count_vartime(&self, terms: &[(&Integer, &Point)]) -> Result<(Point, FieldCounts)> {
        let mut tally = Tally {
            counts: Some(Default::default()),
            ..Tally::default()
        };
        let (sum, counts) = (
            self.sum_with(terms, &mut tally)?,
            tally.counts.unwrap_or_default(),
        );
        let counts = FieldCounts {
            multiplications: counts.m,
            squarings: counts.s,
            inversions: counts.i,
            constant_multiplications: counts.d,
        };
        Ok((sum, counts))
    }

    fn sum_with(&self, terms: &[(&Integer, &Point)], tally: &mut Tally) -> Result<Point> {
        self.check(terms)?;
        Ok(sum(&self.curve, self.route()?, terms, tally))
    }

    /// Errors can be dropped here: counted costs price every operation, and `route` reports unsuitable
    /// coordinates later.
    fn bind_costs(self) -> Self {
        let costs = || costs(&self.curve, self.coordinates).unwrap_or_default();
        let bound = recoder(&self.method).and_then(|recoder| recoder.with_costs(costs).ok()?);
        Self { bound, ..self }
    }

    fn recoder(&self) -> Option<&Recoder> {
        self.bound.as_ref().or(recoder(&self.method))
    }

    fn route(&self) -> Result<Route<'_>> {
        let form = self.curve.parameters().form;
        if let Some(recoder @ Recoder::Split(_)) = self.recoder() {
            if let Err(reason) = self.curve.parameters().check_endomorphism() {
                bail!(
                    "{recoder} needs the endomorphism of y^2 = x^3 + b, which {} lacks: {reason}",
                    self.curve.label()
                );
            }
            if self.order != Order::LeftToRight
                || self
                    .coordinates
                    .is_some_and(|own| own != Coordinates::StdJacobian)
            {
                bail!("{recoder} runs only in std-jacobian coordinates, from left to right");
            }
        }
        Ok(Route {
            recoder: self.recoder(),
            kind: self
                .coordinates
                .map(|coordinates| coordinates.on(form))
                .transpose()?,
            order: self.order,
        })
    }

    fn check(&self, terms: &[(&Integer, &Point)]) -> Result<()> {
        let scalars: Few<_> = terms.iter().map(|(k, _)| *k).collect();
        match self.recoder().map(|recoder| recoder.arity()) {
            Some(Arity::Exactly(1)) => scalars.chunks(1).try_for_each(|k| self.check_scalars(k))?,
            _ => self.check_scalars(&scalars)?,
        }
        terms
            .iter()
            .try_for_each(|(_, point)| self.curve.check_own(point))
    }

    /// The scalars of one chain.
    fn check_scalars(&self, scalars: &[&Integer]) -> Result<()> {
        let scalars: Few<_> = scalars.iter().map(|k| magnitude(k)).collect();
        Ok(match self.recoder() {
            None | Some(Recoder::Split(_)) => scalars.iter().try_for_each(|k| k.check_length()),
            Some(recoder) => recoder.check(&scalars),
        }?)
    }
}

/// How often the fast formulas fail on this sum, so that work is redone.
pub fn rare_cases(multiplier: &Multiplier, terms: &[(&Integer, &Point)]) -> Result<u32> {
    let mut tally = Tally::default();
    multiplier.sum_with(terms, &mut tally)?;
    Ok(tally.repairs)
}

/// The chain that `glv` or `eisenstein` writes for a point of G's subgroup; `None` if there is no G.
pub fn split_chain(multiplier: &Multiplier, k: &Integer) -> Result<Option<SplitChain>> {
    Ok(multiplier
        .curve
        .dispatcher()
        .split_chain(k, multiplier.route()?))
}

impl Point {
    /// \[k\]P for any integer k, by the fastest measured method. **The time taken reveals k.**
    ///
    /// [`Multiplier`] offers other methods, sums, and a limit on the length of k.
    ///
    /// # Panics
    ///
    /// If k has 2^31 bits or more.
    #[must_use]
    pub fn mul_vartime(&self, k: &Integer) -> Self {
        assert!(k.bits() < 1 << 31, "the scalar has 2^31 bits or more");
        sum(
            self.curve(),
            Route::default(),
            &[(k, self)],
            &mut Tally::default(),
        )
    }

    /// P + Q, in variable time.
    ///
    /// # Errors
    ///
    /// If the points are on different curves.
    pub fn add_vartime(&self, other: &Self) -> Result<Self> {
        let one = Integer::from(1);
        Multiplier::new(self.curve()).sum_vartime(&[(&one, self), (&one, other)])
    }
}

fn summands<'a>(terms: &[(&'a Integer, &'a Point)]) -> Few<Summand<'a>> {
    terms
        .iter()
        .map(|(k, point)| Summand::new(k, point.place()))
        .collect()
}

fn sum(curve: &Curve, route: Route<'_>, terms: &[(&Integer, &Point)], tally: &mut Tally) -> Point {
    let mut out = [Outcome::Redo];
    curve.dispatcher().run(
        &Job::new(&summands(terms), terms.len(), route),
        &mut out,
        tally,
    );
    let [outcome] = out;
    point(curve, outcome)
}

fn run(curve: &Curve, job: &Job<'_>) -> Vec<Point> {
    let mut out = alloc::vec![Outcome::Redo; job.sums()];
    curve.dispatcher().run(job, &mut out, &mut Tally::default());
    out.into_iter()
        .map(|outcome| point(curve, outcome))
        .collect()
}

fn point(curve: &Curve, outcome: Outcome) -> Point {
    match outcome {
        Outcome::Point(place) => Point::trusted(curve, place),
        _ => unreachable!("a dispatcher answers what it is asked"),
    }
}
