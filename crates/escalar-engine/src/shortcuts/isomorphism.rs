//! Finds an isomorphic Weierstrass curve with a = −3, whose doubling is cheaper.

use escalar_chain::Integer;
use escalar_chain::internal::{from_words, magnitude};
use escalar_curve::jacobian::{CoefficientA, Jacobian};
use escalar_field::{AnyWidth, Field, PrimeField, SquareRoots};

use crate::parameters::Parameters;

/// Solves a·u⁴ = −3, unless a is 0 or −3 already.
pub(super) fn find(parameters: &Parameters) -> Option<Integer> {
    let f = AnyWidth::new(magnitude(&parameters.p).words);
    let a = f.element(magnitude(&parameters.a).words);
    let curve = Jacobian::new(f, a);
    let (f, CoefficientA::Any(a)) = (&curve.f, &curve.a) else {
        return None;
    };
    let roots = SquareRoots::new(f);
    let sqrt = |x| {
        Some(roots.sqrt(f, &x))
            .filter(|(_, found)| *found != 0)
            .map(|(root, _)| root)
    };
    let uu = sqrt(f.mul(&f.neg(&f.triple(&f.one())), &f.invert(a)))?;
    Some(from_words(
        &f.value(&sqrt(uu).or_else(|| sqrt(f.neg(&uu)))?),
    ))
}
