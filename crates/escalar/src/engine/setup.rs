//! What `auto` knows about a curve, as plain integers that any field can load.

use alloc::borrow::Cow;

use escalar_chain::Chain;
use escalar_chain::internal::{Layout, Recoder, from_bigint, from_words, magnitude, to_bigint};
use escalar_curve::jacobian::{Affine, CoefficientA, Jacobian};
use escalar_curve::{Addends, evaluate};
use escalar_field::{AnyWidth, Field, PrimeField, SquareRoots};
use num_integer::Integer as _;

use super::glv::Lattice;
use crate::Integer;
use crate::auto::Choices;
use crate::curve::Parameters;

pub(crate) struct Setup {
    pub parameters: Parameters,
    pub(super) choices: Choices,
    /// The u for which (x, y) ↦ (u²x, u³y) leads to a curve with a = −3, if a is not special yet.
    pub(super) isomorphism: Option<Integer>,
    /// The lattice of λ, and the β for which \[λ\](x, y) = (βx, y) on G's subgroup.
    pub(super) endomorphism: Option<(Lattice, Integer)>,
}

impl Setup {
    pub(crate) fn new(parameters: &Parameters, choices: Choices) -> Self {
        let f = AnyWidth::new(magnitude(&parameters.p).words);
        let a = f.element(magnitude(&parameters.a).words);
        let curve = Jacobian::new(f, a);
        Self {
            parameters: parameters.clone(),
            choices,
            isomorphism: find_isomorphism(&curve),
            endomorphism: find_endomorphism(&curve, parameters),
        }
    }

    /// Whether scalars of this length are near enough to those on which `choices` was measured.
    pub(super) fn is_as_measured(&self, bits: u64) -> bool {
        let size = self.parameters.p.bits();
        size >= 96 && (size * 9 / 16..=2 * size).contains(&bits)
    }

    /// The lattice, if splitting is right for the points and pays for the scalars.
    pub(super) fn lattice(&self, in_subgroup: bool, bits: u64) -> Option<&Lattice> {
        let (lattice, _) = self.endomorphism.as_ref()?;
        (in_subgroup && self.is_as_measured(bits)).then_some(lattice)
    }

    /// For a point in G's subgroup, a congruent scalar that is below n in size. For others, k.
    pub(crate) fn shortened<'a>(&self, k: &'a Integer, in_subgroup: bool) -> Cow<'a, Integer> {
        match &self.parameters.order {
            Some(n) if in_subgroup && k.bits() >= n.bits() && (k.is_negative() || k >= n) => {
                Cow::Owned(from_bigint(&to_bigint(k).mod_floor(&to_bigint(n))))
            }
            _ => Cow::Borrowed(k),
        }
    }

    /// The length of the scalars that stored tables take; `None` if n is unknown or tiny.
    pub(crate) fn stored_bits(&self) -> Option<u64> {
        Some(self.parameters.order.as_ref()?.bits()).filter(|&bits| bits > 32)
    }
}

/// Solves a·u⁴ = −3.
fn find_isomorphism(curve: &Jacobian<AnyWidth>) -> Option<Integer> {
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
fn find_endomorphism(
    curve: &Jacobian<AnyWidth>,
    parameters: &Parameters,
) -> Option<(Lattice, Integer)> {
    let (lambda, lattice) = Lattice::for_curve(parameters)?;
    let (f, g) = (&curve.f, parameters.generator.as_ref()?);
    let [x, y] = [&g.x, &g.y].map(|value| f.element(magnitude(value).words));
    let mut chain = Chain::default();
    Recoder::Naf.recode_into(&[magnitude(&lambda)], &mut chain);
    let (points, layout) = (&[Affine { x, y }][..], Layout::Odd);
    let image = curve.to_affine(&evaluate(curve, &chain, &[Addends { points, layout }]).point)?;
    let beta = f.value(&f.mul(&image.x, &f.invert(&x)));
    (image.y == y).then(|| (lattice, from_words(&beta)))
}
