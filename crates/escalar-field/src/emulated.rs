//! Lanes for tests, on any CPU.
//!
//! Real lanes give a wrong result only if a broken bound meets unlucky values. These count the
//! terms of every sum, so they panic on the worst case whatever the values are.

use core::array::from_fn;

use crate::field::{Field, MAX_TERMS, PrimeField};
use crate::lanes::{Lanes, Mask, PerLane, Vector};
use crate::{AnyWidth, MAX_WORDS};

type Words = [u64; MAX_WORDS];

/// N lanes, each an [`AnyWidth`].
#[derive(Clone, Debug)]
pub struct Emulated<const N: usize>(AnyWidth);

#[derive(Clone, Copy, Debug)]
pub struct Element<const N: usize> {
    lanes: [Words; N],
    /// How many products or normalized elements it sums.
    terms: u32,
    is_normalized: bool,
}

impl<const N: usize> Element<N> {
    fn loose(terms: u32, lane: impl Fn(usize) -> Words) -> Self {
        assert!(terms <= MAX_TERMS, "a sum of {terms} terms");
        let (lanes, is_normalized) = (from_fn(lane), false);
        Self {
            lanes,
            terms,
            is_normalized,
        }
    }

    fn normalized(lane: impl Fn(usize) -> Words) -> Self {
        let is_normalized = true;
        Self {
            is_normalized,
            ..Self::loose(1, lane)
        }
    }

    /// One lane, for an operation that takes no pending carries.
    fn operand(&self, lane: usize) -> &Words {
        assert!(self.is_normalized, "an operand is not normalized");
        &self.lanes[lane]
    }
}

impl<const N: usize> Emulated<N> {
    /// The field of the odd prime `p`.
    pub fn new(p: &[u64]) -> Self {
        Self(AnyWidth::new(p))
    }
}

impl<const N: usize> Field for Emulated<N> {
    type Elem = Element<N>;

    #[inline(never)]
    fn enter<R>(&self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    fn zero(&self) -> Element<N> {
        let zero = Element::normalized(|_| self.0.zero());
        Element { terms: 0, ..zero }
    }

    fn one(&self) -> Element<N> {
        Element::normalized(|_| self.0.one())
    }

    fn add(&self, a: &Element<N>, b: &Element<N>) -> Element<N> {
        Element::loose(a.terms + b.terms, |i| self.0.add(&a.lanes[i], &b.lanes[i]))
    }

    fn sub(&self, a: &Element<N>, b: &Element<N>) -> Element<N> {
        Element::loose(a.terms + b.terms, |i| self.0.sub(&a.lanes[i], &b.lanes[i]))
    }

    /// An odd value takes on p, which is one more term, before it is halved.
    fn half(&self, a: &Element<N>) -> Element<N> {
        Element::loose((a.terms + 1).div_ceil(2), |i| self.0.half(&a.lanes[i]))
    }

    fn normalize(&self, a: &Element<N>) -> Element<N> {
        Element::normalized(|i| a.lanes[i])
    }

    fn mul_loose(&self, a: &Element<N>, b: &Element<N>) -> Element<N> {
        Element::loose(1, |i| self.0.mul(a.operand(i), b.operand(i)))
    }

    fn sqr_loose(&self, a: &Element<N>) -> Element<N> {
        self.mul_loose(a, a)
    }

    fn mul(&self, a: &Element<N>, b: &Element<N>) -> Element<N> {
        self.normalize(&self.mul_loose(a, b))
    }

    fn sqr(&self, a: &Element<N>) -> Element<N> {
        self.mul(a, a)
    }

    fn mul_sub_mul(
        &self,
        a: &Element<N>,
        b: &Element<N>,
        c: &Element<N>,
        d: &Element<N>,
    ) -> Element<N> {
        self.normalize(&self.sub(&self.mul_loose(a, b), &self.mul_loose(c, d)))
    }

    fn mul_sub_sqr(&self, a: &Element<N>, b: &Element<N>, c: &Element<N>) -> Element<N> {
        self.mul_sub_mul(a, b, c, c)
    }
}

impl<const N: usize> Lanes for Emulated<N> {
    const LANES: usize = N;

    fn prime(&self) -> &[u64] {
        self.0.modulus()
    }

    fn load<'a>(&self, value: impl Fn(usize) -> &'a [u64]) -> Element<N> {
        Element::normalized(|i| self.0.element(value(i)))
    }

    fn store(&self, a: &Element<N>, mut take: impl FnMut(usize, &Words)) {
        (0..N).for_each(|i| take(i, &self.0.value(a.operand(i))));
    }

    fn zeros(&self, a: &Element<N>) -> Mask {
        Self::lanes_where(|i| self.0.is_zero(a.operand(i)))
    }

    fn select(&self, mask: Mask, a: &Element<N>, b: &Element<N>) -> Element<N> {
        Element {
            lanes: from_fn(|i| if mask >> i & 1 == 1 { a } else { b }.lanes[i]),
            terms: a.terms.max(b.terms),
            is_normalized: a.is_normalized && b.is_normalized,
        }
    }

    fn invert_lanes(&self, a: &Element<N>) -> Element<N> {
        assert_eq!(self.zeros(a), 0, "a zero spoils the inversion of all lanes");
        Element::normalized(|i| self.0.invert(a.operand(i)))
    }
}

impl<const N: usize> Vector for Emulated<N> {
    type Single = Words;

    fn extract(&self, a: &Element<N>, lane: usize) -> Words {
        *a.operand(lane)
    }

    fn gather(&self, singles: PerLane<&Words>) -> Element<N> {
        Element::normalized(|i| *singles[i])
    }

    fn pick(&self, elements: PerLane<&Element<N>>) -> Element<N> {
        Element::normalized(|i| *elements[i].operand(i))
    }
}
