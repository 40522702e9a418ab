//! The curves on which ECDSA is defined.

use escalar_curve::form::Form;

use crate::error::{Result, bail};
use crate::{Curve, Integer};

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
