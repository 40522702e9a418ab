//! Eight 64-bit integers in an AVX-512 register.

#![allow(unsafe_code)]

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use crate::lanes::Mask;

pub(super) const LANES: usize = 8;

cpufeatures::new!(
    cpu,
    "avx512f",
    "avx512dq",
    "avx512vl",
    "avx512ifma",
    "bmi1",
    "bmi2"
);

/// Proof that this CPU has AVX-512 IFMA.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ifma(());

#[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512ifma,bmi1,bmi2")]
#[inline(never)]
fn with_lanes<R>(kernel: impl FnOnce() -> R) -> R {
    // LLVM aligns a stack frame only if a local asks for it. Otherwise every spilled register
    // straddles two cache lines.
    core::hint::black_box(&mut MaybeUninit::<V>::uninit());
    kernel()
}

impl Ifma {
    pub(crate) fn detect() -> Option<Self> {
        cpu::get().then_some(Self(()))
    }

    /// See [`crate::Field::enter`].
    #[inline(always)]
    pub(super) fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: an `Ifma` exists only where `detect` found these features.
        unsafe { with_lanes(kernel) }
    }

    #[inline(always)]
    pub(super) fn vector(self, lanes: [u64; LANES]) -> V {
        // SAFETY: both types are 64 bytes for which any bits are valid.
        V(unsafe { core::mem::transmute::<[u64; LANES], __m512i>(lanes) })
    }

    #[inline(always)]
    pub(super) fn splat(self, value: u64) -> V {
        self.vector([value; LANES])
    }
}

/// Only an [`Ifma`] makes one, so having one is proof of the same features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct V(__m512i);

macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident($self:ident $(, $arg:ident: $type:ty)*) -> $result:ty = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name($self $(, $arg: $type)*) -> $result {
            // SAFETY: `self` proves that the CPU has the instruction, which touches no memory.
            unsafe { $body }
        }
    )*};
}

impl V {
    operations! {
        fn lanes(self) -> [u64; LANES] = core::mem::transmute::<__m512i, [u64; LANES]>(self.0);
        fn plus(self, b: V) -> V = V(_mm512_add_epi64(self.0, b.0));
        fn minus(self, b: V) -> V = V(_mm512_sub_epi64(self.0, b.0));
        fn and(self, b: V) -> V = V(_mm512_and_si512(self.0, b.0));
        fn shift_left(self, bits: u32) -> V = V(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(bits.into())));
        /// Keeps the sign.
        fn shift_right(self, bits: u32) -> V = V(_mm512_srav_epi64(self.0, _mm512_set1_epi64(bits.into())));
        /// Adds the low 52 bits of a·b. Bits of a and b from 52 up are ignored.
        fn plus_low(self, a: V, b: V) -> V = V(_mm512_madd52lo_epu64(self.0, a.0, b.0));
        /// Adds bits 52 to 103 of a·b. Bits of a and b from 52 up are ignored.
        fn plus_high(self, a: V, b: V) -> V = V(_mm512_madd52hi_epu64(self.0, a.0, b.0));
        /// The low 64 bits of the product.
        fn times(self, b: V) -> V = V(_mm512_mullo_epi64(self.0, b.0));
        /// The product of signed 32-bit values.
        fn times_small(self, b: V) -> V = V(_mm512_mul_epi32(self.0, b.0));
        fn equals(self, b: V) -> Mask = _mm512_cmpeq_epi64_mask(self.0, b.0);
        fn odd(self) -> Mask = _mm512_test_epi64_mask(self.0, _mm512_set1_epi64(1));
        /// Takes the lanes of `mask` from b.
        fn blend(self, mask: Mask, b: V) -> V = V(_mm512_mask_blend_epi64(mask, self.0, b.0));
        /// Lane i becomes lane `indices[i]`.
        fn permute(self, indices: V) -> V = V(_mm512_permutexvar_epi64(indices.0, self.0));
    }
}
