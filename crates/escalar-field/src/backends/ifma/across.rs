//! What tells the lanes apart: loading, storing, choosing, and one inversion for all.

use super::limbs::{join, limb_at, split};
use super::vector::{LANES, V};
use super::{LaneField, LanePrime};
use crate::MAX_WORDS;
use crate::field::{Field, PrimeField};
use crate::lanes::{Lanes, Mask, PerLane, Vector};
use crate::words::for_const;

impl<P: LanePrime<L>, const L: usize> Lanes for LaneField<P, L> {
    const LANES: usize = LANES;

    fn prime(&self) -> &[u64] {
        self.scalar.modulus()
    }

    fn load<'a>(&self, value: impl Fn(usize) -> &'a [u64]) -> [V; L] {
        let mut limbs = [[0; LANES]; L];
        for (lane, words) in (0..LANES).map(value).enumerate() {
            for_const!(I in 0..L, limbs[I][lane] = limb_at(words, 52 * I));
        }
        self.swap_and_mul(
            &limbs.map(|limb| self.cpu.vector(limb)),
            0,
            &self.splat(&self.r_squared),
        )
    }

    fn store(&self, a: &[V; L], mut take: impl FnMut(usize, &[u64; MAX_WORDS])) {
        let value = self.value(a);
        (0..LANES).for_each(|lane| take(lane, &join(&self.extract(&value, lane))));
    }

    fn zeros(&self, a: &[V; L]) -> Mask {
        let value = self.value(a);
        self.enter(
            #[inline(always)]
            || self.same_limbs(&value, &self.zero()),
        )
    }

    #[inline(always)]
    fn select(&self, mask: Mask, a: &[V; L], b: &[V; L]) -> [V; L] {
        let mut out = *b;
        for i in 0..L {
            out[i] = b[i].blend(mask, a[i]);
        }
        out
    }

    /// Montgomery's trick across the lanes, as a butterfly: every lane gets the whole product.
    fn invert_lanes(&self, a: &[V; L]) -> [V; L] {
        let pairs = self.swap_and_mul(a, 1, a);
        let fours = self.swap_and_mul(&pairs, 2, &pairs);
        let all = self.swap_and_mul(&fours, 4, &fours);
        let product = join(&self.extract(&self.value(&all), 0));
        // The inverse, as it is held.
        let inverse = self.scalar.divide(&join(&self.one), &product);
        let inverse = self.swap_and_mul(&fours, 4, &self.splat(&split(&inverse, 0)));
        self.swap_and_mul(a, 1, &self.swap_and_mul(&pairs, 2, &inverse))
    }
}

impl<P: LanePrime<L>, const L: usize> Vector for LaneField<P, L> {
    type Single = [u64; L];

    #[inline(always)]
    fn extract(&self, a: &[V; L], lane: usize) -> [u64; L] {
        core::array::from_fn(|i| a[i].lanes()[lane])
    }

    /// Masked broadcasts: the gather instruction is three times slower on AMD's cores.
    #[inline(always)]
    fn gather(&self, singles: PerLane<&[u64; L]>) -> [V; L] {
        let mut out = self.splat(singles[0]);
        for (lane, single) in singles.into_iter().enumerate() {
            out = self.select(1 << lane, &self.splat(single), &out);
        }
        out
    }

    #[inline(always)]
    fn pick(&self, elements: PerLane<&[V; L]>) -> [V; L] {
        let mut out = *elements[0];
        for (lane, element) in elements.into_iter().enumerate() {
            out = self.select(1 << lane, element, &out);
        }
        out
    }
}
