//! The curves and the keys on which ECDSA is defined.

use alloc::vec::Vec;

use escalar_curve::form::Form;

use crate::error::{Result, bail, error};
use crate::subgroup::members;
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
    let decoded: Vec<_> = points.iter().flatten().collect();
    let verdicts: Vec<_> = members(curve, n, &decoded).collect();
    for (result, is_member) in points.iter_mut().filter(|own| own.is_ok()).zip(verdicts) {
        match is_member {
            _ if result.as_ref().is_ok_and(Point::is_identity) => {
                *result = Err(error!("the key is the point at infinity"))
            }
            Ok(false) => *result = Err(error!("the key is outside the subgroup of the generator")),
            Err(error) => *result = Err(error),
            Ok(true) => {}
        }
    }
}
