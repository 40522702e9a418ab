//! Fields as batches see them: an element holds one residue per lane.

use alloc::vec::Vec;

use crate::MAX_WORDS;
use crate::field::{Field, PrimeField};
use crate::words::padded;

/// A set of lanes, lane i being bit i.
pub type Mask = u8;

/// The most lanes that a field can have.
pub const MAX_LANES: usize = Mask::BITS as usize;

/// A value for each lane. A field reads only as many as it has lanes.
pub type PerLane<T> = [T; MAX_LANES];

/// A field that computes on one or more residues at once. Every [`PrimeField`] is one, with one lane.
///
/// Operands must be normalized, and results are.
pub trait Lanes: Field {
    /// How many.
    const LANES: usize;

    /// All of them.
    const ALL: Mask = Mask::MAX >> (MAX_LANES - Self::LANES);

    /// `value(i)` for each lane i.
    #[inline(always)]
    fn per_lane<T>(value: impl Fn(usize) -> T) -> PerLane<T> {
        core::array::from_fn(|i| value(i % Self::LANES))
    }

    /// The lanes i for which `holds(i)`.
    #[inline(always)]
    fn lanes_where(holds: impl Fn(usize) -> bool) -> Mask {
        (0..Self::LANES).fold(0, |mask, lane| mask | Mask::from(holds(lane)) << lane)
    }

    /// The prime, possibly with leading zero words.
    fn prime(&self) -> &[u64];

    /// The element whose lane i holds `value(i)`, which must be below the prime.
    fn load<'a>(&self, value: impl Fn(usize) -> &'a [u64]) -> Self::Elem;

    /// Calls `take(i, value)` for each lane i.
    fn store(&self, a: &Self::Elem, take: impl FnMut(usize, &[u64; MAX_WORDS]));

    /// The lanes in which a = 0.
    fn zeros(&self, a: &Self::Elem) -> Mask;

    /// The lanes in which a = b.
    fn equal(&self, a: &Self::Elem, b: &Self::Elem) -> Mask {
        self.zeros(&self.enter(
            #[inline(always)]
            || self.normalize(&self.sub(a, b)),
        ))
    }

    /// `a` in the lanes of `mask`, and `b` in the others.
    fn select(&self, mask: Mask, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;

    /// 1/a, for an `a` with no zero lane.
    fn invert_lanes(&self, a: &Self::Elem) -> Self::Elem;
}

impl<F: PrimeField> Lanes for F {
    const LANES: usize = 1;

    fn prime(&self) -> &[u64] {
        self.modulus()
    }

    fn load<'a>(&self, value: impl Fn(usize) -> &'a [u64]) -> F::Elem {
        self.element(value(0))
    }

    fn store(&self, a: &F::Elem, mut take: impl FnMut(usize, &[u64; MAX_WORDS])) {
        take(0, &padded(self.value(a).as_ref()));
    }

    #[inline(always)]
    fn zeros(&self, a: &F::Elem) -> Mask {
        self.is_zero(a).into()
    }

    #[inline(always)]
    fn select(&self, mask: Mask, a: &F::Elem, b: &F::Elem) -> F::Elem {
        *core::hint::select_unpredictable(mask & 1 == 1, a, b)
    }

    fn invert_lanes(&self, a: &F::Elem) -> F::Elem {
        self.invert(a)
    }
}

/// Lanes, each of which can read a different entry of a table. Use these inside [`Field::enter`].
pub trait Vector: Lanes {
    /// One lane's residue, stored compactly.
    type Single: Copy + Send + Sync + 'static;

    /// One lane of `a`.
    fn extract(&self, a: &Self::Elem, lane: usize) -> Self::Single;

    /// The element with these lanes.
    fn gather(&self, singles: PerLane<&Self::Single>) -> Self::Elem;

    /// Lane i of the i-th element, for each i.
    fn pick(&self, elements: PerLane<&Self::Elem>) -> Self::Elem;
}

impl<F: PrimeField> Vector for F {
    type Single = F::Elem;

    #[inline(always)]
    fn extract(&self, a: &F::Elem, _: usize) -> F::Elem {
        *a
    }

    #[inline(always)]
    fn gather(&self, singles: PerLane<&F::Elem>) -> F::Elem {
        *singles[0]
    }

    #[inline(always)]
    fn pick(&self, elements: PerLane<&F::Elem>) -> F::Elem {
        *elements[0]
    }
}

/// Inverts every element with I + 3(n − 1)M (Montgomery's trick). A zero stays zero and spoils
/// nothing else. Returns whether there was none.
pub fn invert_all<F: Lanes>(f: &F, elements: &mut [F::Elem]) -> bool {
    if divide_all(f, elements, |product| f.invert_lanes(product)) {
        return true;
    }
    let zeros: Vec<Mask> = elements.iter().map(|element| f.zeros(element)).collect();
    let replace_zeros = |elements: &mut [F::Elem], value: F::Elem| {
        for (element, &mask) in elements.iter_mut().zip(&zeros) {
            *element = f.select(mask, &value, element);
        }
    };
    replace_zeros(elements, f.one());
    divide_all(f, elements, |product| f.invert_lanes(product));
    replace_zeros(elements, f.zero());
    false
}

/// Replaces each x by c/x, where `divide` does that for one element. Returns `false`, and changes
/// nothing, if there is a zero.
pub(crate) fn divide_all<F: Lanes>(
    f: &F,
    elements: &mut [F::Elem],
    divide: impl FnOnce(&F::Elem) -> F::Elem,
) -> bool {
    // A running product is one long dependency, so a large batch keeps several in turn.
    let chains = if elements.len() >= 32 { 4 } else { 1 };
    let Some((firsts, rest)) = elements.split_at_mut_checked(chains) else {
        return true;
    };
    let mut products = firsts.to_vec();
    let mut prefixes = Vec::with_capacity(rest.len());
    f.enter(
        #[inline(always)]
        || {
            for (i, element) in rest.iter().enumerate() {
                let product = &mut products[i & (chains - 1)];
                prefixes.push(*product);
                *product = f.mul(product, element);
            }
        },
    );
    let is_regular = match &mut products[..] {
        [product] => (f.zeros(product) == 0)
            .then(|| *product = divide(product))
            .is_some(),
        several => divide_all(f, several, divide),
    };
    if !is_regular {
        return false;
    }
    f.enter(
        #[inline(always)]
        || {
            for (i, (element, prefix)) in rest.iter_mut().zip(&prefixes).enumerate().rev() {
                let inverse = &mut products[i & (chains - 1)];
                let inverse_of_prefix = f.mul(inverse, element);
                *element = f.mul(inverse, prefix);
                *inverse = inverse_of_prefix;
            }
        },
    );
    firsts.copy_from_slice(&products);
    true
}
