//! `vector.rs` in plain integers, after Intel's description of each instruction. The unit tests run
//! the limb code on it, so that they need no particular CPU.

use core::array::from_fn;

use super::limbs::{BITS, MASK};
use crate::lanes::Mask;

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ifma(());

impl Ifma {
    pub(crate) fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(never)]
    pub(super) fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    pub(super) fn vector(self, lanes: [u64; LANES]) -> V {
        V(lanes)
    }

    pub(super) fn splat(self, value: u64) -> V {
        V([value; LANES])
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct V([u64; LANES]);

fn product(a: u64, b: u64) -> u128 {
    u128::from(a & MASK) * u128::from(b & MASK)
}

macro_rules! lane_by_lane {
    ($($name:ident($self:ident $(, $arg:ident: $type:ty)*) = |$i:ident| $lane:expr;)*) => {$(
        #[inline(never)]
        pub(super) fn $name($self $(, $arg: $type)*) -> V {
            V(from_fn(|$i| $lane))
        }
    )*};
}

impl V {
    lane_by_lane! {
        plus(self, b: V) = |i| self.0[i].wrapping_add(b.0[i]);
        minus(self, b: V) = |i| self.0[i].wrapping_sub(b.0[i]);
        and(self, b: V) = |i| self.0[i] & b.0[i];
        shift_left(self, bits: u32) = |i| self.0[i] << bits;
        shift_right(self, bits: u32) = |i| (self.0[i].cast_signed() >> bits).cast_unsigned();
        plus_low(self, a: V, b: V) = |i| self.0[i].wrapping_add(product(a.0[i], b.0[i]) as u64 & MASK);
        plus_high(self, a: V, b: V) = |i| self.0[i].wrapping_add((product(a.0[i], b.0[i]) >> BITS) as u64);
        times(self, b: V) = |i| self.0[i].wrapping_mul(b.0[i]);
        times_small(self, b: V) = |i| (i64::from(self.0[i] as i32) * i64::from(b.0[i] as i32)).cast_unsigned();
        blend(self, mask: Mask, b: V) = |i| if mask >> i & 1 == 1 { b.0[i] } else { self.0[i] };
        permute(self, indices: V) = |i| self.0[indices.0[i] as usize % LANES];
    }

    pub(super) fn lanes(self) -> [u64; LANES] {
        self.0
    }

    pub(super) fn equals(self, b: V) -> Mask {
        (0..LANES)
            .map(|i| Mask::from(self.0[i] == b.0[i]) << i)
            .sum()
    }

    pub(super) fn odd(self) -> Mask {
        self.and(V([1; LANES])).equals(V([1; LANES]))
    }
}
