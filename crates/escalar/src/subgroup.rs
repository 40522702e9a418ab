//! Whether points are multiples of G.

use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::internal::to_bigint;
use escalar_engine::{Ask, Job, Outcome, Parameters, Route, Summand, Tally, hasse_interval};
use num_bigint::BigInt;
use num_integer::Integer as _;

use crate::error::{Result, bail};
use crate::primality::{factors_by_trial, is_prime};
use crate::{Curve, Integer, Point};

impl Curve {
    /// For each point, whether it is a multiple of G, as the identity is. Variable time.
    ///
    /// On y² = x³ + b the test uses the endomorphism, and on a BLS12 curve its sparse seed too. A batch
    /// runs one chain, in lanes where the CPU has them.
    ///
    /// ```
    /// let curve = escalar::Curve::named("BLS12-381")?;
    /// let points = [curve.generator().unwrap(), curve.parse_point("0,2")?];
    /// assert_eq!(curve.in_subgroup(&points)?, [true, false]);
    /// # Ok::<(), escalar::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a point is on another curve, or the curve lacks G or its order n. Also if n is above 65,535
    /// and other points than G's multiples may have an order that divides it; no named curve is such.
    pub fn in_subgroup(&self, points: &[Point]) -> Result<Vec<bool>> {
        let (Some(_), Some(n)) = (&self.parameters().generator, self.order()) else {
            bail!(
                "a subgroup check needs a curve with a generator and its order (g=x,y and n=...)"
            );
        };
        points.iter().try_for_each(|point| self.check_own(point))?;
        members(self, n, &points.iter().collect::<Vec<_>>()).collect()
    }
}

/// For each point of `curve`, whose G has the order n, whether it is a multiple of G.
pub(crate) fn members<'a>(
    curve: &Curve,
    n: &'a Integer,
    points: &'a [&Point],
) -> impl Iterator<Item = Result<bool>> + use<'a> {
    let (parameters, mut killed) = (curve.parameters(), vec![Outcome::Holds(true); points.len()]);
    let is_whole = parameters.is_prime_order_group();
    if !is_whole {
        let summands: Vec<_> = points
            .iter()
            .map(|point| Summand::new(n, point.place()))
            .collect();
        let job = Job {
            same_scalar: true,
            ask: Ask::IsIdentity,
            ..Job::new(&summands, 1, Route::default())
        };
        curve
            .dispatcher()
            .run(&job, &mut killed, &mut Tally::default());
    }
    let is_enough = is_whole || kills_only_multiples_of_g(parameters, n);
    points
        .iter()
        .zip(killed)
        .map(move |(point, killed)| match killed {
            Outcome::Holds(true) if is_enough || point.is_identity() => Ok(true),
            Outcome::Holds(true) => is_among_the_multiples(point, n),
            _ => Ok(false),
        })
}

/// Whether that is certain. If n is G's very order, another point takes d² points whose order divides some
/// divisor d of n. So d divides the cofactor and, by the Weil pairing, p − 1.
fn kills_only_multiples_of_g(parameters: &Parameters, n: &Integer) -> bool {
    if parameters.order_is_prime && 2 * n.bits() > parameters.p.bits() + 3 {
        return true;
    }
    let (n, p) = (to_bigint(n), to_bigint(&parameters.p));
    let ([fewest, most], shared) = (hasse_interval(&p), n.gcd(&(&p - 1u32)));
    if parameters.order_is_prime {
        return &n * &n > most || shared != n;
    }
    // A claimed n is checked against these factors only, and a claimed cofactor is certain only if the
    // points were counted or no other fits.
    let is_order = (factors_by_trial(&n).last()).is_none_or(|last| is_prime(last.magnitude()));
    let cofactor = (parameters.cofactor.as_ref()).filter(|_| p.bits() <= 16 || n > most - fewest);
    is_order && shared.gcd(&cofactor.map_or(BigInt::ZERO, to_bigint)) == 1.into()
}

fn is_among_the_multiples(point: &Point, n: &Integer) -> Result<bool> {
    let (Ok(n), Some(generator)) = (u16::try_from(to_bigint(n)), point.curve().generator()) else {
        bail!(
            "cannot tell whether the point is a multiple of G: other points may have an order that divides n"
        );
    };
    let next = |multiple: &Point| multiple.add_vartime(&generator).ok();
    let multiples = core::iter::successors(Some(generator.clone()), next);
    Ok(multiples.take(n.into()).any(|multiple| multiple == *point))
}
