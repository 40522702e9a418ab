//! Finds the maps of a Weierstrass curve that save work.

use escalar_chain::internal::{Layout, Recoder, from_words, magnitude};
use escalar_chain::{Chain, Integer};
use escalar_curve::jacobian::{Affine, CoefficientA, Jacobian};
use escalar_curve::{Addends, evaluate};
use escalar_field::{AnyWidth, Field, PrimeField, SquareRoots};

use super::glv::Lattice;
use crate::parameters::Parameters;

/// On G's subgroup, \[λ\](x, y) = (βx, y).
pub(super) struct Endomorphism {
    /// That of λ.
    pub lattice: Lattice,
    pub beta: Integer,
}

/// The isomorphism's u, and the endomorphism.
pub(super) fn find(parameters: &Parameters) -> (Option<Integer>, Option<Endomorphism>) {
    let f = AnyWidth::new(magnitude(&parameters.p).words);
    let a = f.element(magnitude(&parameters.a).words);
    let curve = Jacobian::new(f, a);
    (isomorphism(&curve), endomorphism(&curve, parameters))
}

/// Solves a·u⁴ = −3.
fn isomorphism(curve: &Jacobian<AnyWidth>) -> Option<Integer> {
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

/// β is read off \[λ\]G, since the maps (x, y) ↦ (βx, y) are the only automorphisms of order 3.
fn endomorphism(curve: &Jacobian<AnyWidth>, parameters: &Parameters) -> Option<Endomorphism> {
    let (lambda, lattice) = Lattice::for_curve(parameters)?;
    let (f, g) = (&curve.f, parameters.generator.as_ref()?.xy()?);
    let [x, y] = [&g.x, &g.y].map(|value| f.element(magnitude(value).words));
    let mut chain = Chain::default();
    Recoder::Naf.recode_into(&[magnitude(&lambda)], &mut chain);
    let (points, layout) = (&[Affine { x, y }][..], Layout::Odd);
    let image = curve.to_affine(&evaluate(curve, &chain, &[Addends { points, layout }]).point)?;
    let beta = from_words(&f.value(&f.mul(&image.x, &f.invert(&x))));
    (image.y == y).then_some(Endomorphism { lattice, beta })
}
