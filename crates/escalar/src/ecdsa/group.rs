//! The curves and the keys on which ECDSA is defined.

use escalar_chain::internal::to_bigint;
use escalar_curve::form::Form;
use escalar_engine::Route;

use crate::error::{Result, bail};
use crate::multiplier::multiples;
use crate::{Curve, Integer, Point};

/// The order of the curve's generator, if ECDSA can use it.
pub(super) fn prime_order(curve: &Curve) -> Result<&Integer> {
    let parameters = curve.parameters();
    if parameters.form != Form::Weierstrass {
        bail!(
            "ECDSA needs a weierstrass curve, and {} has the form {}",
            curve.label(),
            curve.form()
        );
    }
    match (&parameters.generator, &parameters.order) {
        (Some(_), Some(n)) if parameters.order_is_prime && *n != 2.into() => Ok(n),
        (Some(_), Some(_)) => bail!("ECDSA needs a generator whose order n is an odd prime"),
        _ => bail!("ECDSA needs a curve with a generator and its order (g=x,y and n=...)"),
    }
}

/// Replaces each point that is no key by the reason.
pub(super) fn check_keys(curve: &Curve, n: &Integer, points: &mut [Result<Point>]) {
    let is_whole = curve.parameters().is_prime_order_group();
    let times_n =
        (!is_whole).then(|| multiples(curve, Route::default(), n, points.iter().flatten()));
    let mut times_n = times_n.into_iter().flatten();
    for result in points {
        if let Ok(point) = result
            && let Err(error) = check_key(point, n, times_n.next())
        {
            *result = Err(error);
        }
    }
}

/// `times_n` is the point's multiple by n, unless every point is a multiple of G.
fn check_key(point: &Point, n: &Integer, times_n: Option<Point>) -> Result<()> {
    if point.is_identity() {
        bail!("the key is the point at infinity");
    }
    if let Some(times_n) = times_n
        && !(times_n.is_identity() && is_multiple_of_generator(point, n)?)
    {
        bail!("the key is outside the subgroup of the generator");
    }
    Ok(())
}

/// For a point of order n.
fn is_multiple_of_generator(point: &Point, n: &Integer) -> Result<bool> {
    let curve = point.curve();
    if !curve.parameters().may_have_other_points_of_order(n) {
        return Ok(true);
    }
    let (Ok(n), Some(generator)) = (u16::try_from(to_bigint(n)), curve.generator()) else {
        bail!("cannot tell whether the key is a multiple of G: n is small and divides p - 1");
    };
    let multiples =
        core::iter::successors(Some(generator.clone()), |p| p.add_vartime(&generator).ok());
    Ok(multiples.take(n.into()).any(|multiple| multiple == *point))
}
