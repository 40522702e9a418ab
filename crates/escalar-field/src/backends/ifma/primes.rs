//! What the lanes know about a prime at compile time.

use crate::modulus::{P256, P384, P521, P25519};

/// The form of a prime, for L limbs of 52 bits.
///
/// Write p = −c + Σ d[j]·2^(52j), with 0 < c < 2^52 and j ≥ 1.
pub(crate) trait LanePrime<const L: usize>: Copy + Send + Sync + 'static {
    /// The sign of each d[j]. A zero saves its two products in every round of a reduction.
    const SIGNS: [i8; L];

    /// Whether c = 1, which saves two more.
    const C_IS_ONE: bool;

    /// 2^(52L − 4) − P, as terms (limb, shift, factor), where P is p shifted up to that length.
    /// Empty if there is no short way to write it.
    const SHORTFALL: &[(usize, u32, i32)];

    /// R mod p, if that is below 2^37 and there is a `SHORTFALL`. A product's high half is then
    /// folded in all at once, and elements are not in Montgomery form.
    const FOLD: Option<u64> = None;
}

/// Any prime.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Any;

impl<const L: usize> LanePrime<L> for Any {
    const SIGNS: [i8; L] = [1; L];
    const C_IS_ONE: bool = false;
    const SHORTFALL: &[(usize, u32, i32)] = &[];
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Secp256k1;

impl Secp256k1 {
    pub(crate) fn p(&self) -> &[u64; 4] {
        &[0xffff_fffe_ffff_fc2f, u64::MAX, u64::MAX, u64::MAX]
    }
}

impl LanePrime<5> for Secp256k1 {
    const SIGNS: [i8; 5] = [0, 0, 0, 0, 1];
    const C_IS_ONE: bool = false;
    /// 2^32 + 977.
    const SHORTFALL: &[(usize, u32, i32)] = &[(0, 32, 1), (0, 0, 977)];
}

impl LanePrime<5> for P25519 {
    const SIGNS: [i8; 5] = [0, 0, 0, 0, 1];
    const C_IS_ONE: bool = false;
    const SHORTFALL: &[(usize, u32, i32)] = &[(0, 0, 38)];
    const FOLD: Option<u64> = Some(38 << 4);
}

impl LanePrime<5> for P256 {
    const SIGNS: [i8; 5] = [0, 1, 0, 1, 1];
    const C_IS_ONE: bool = true;
    /// 2^224 − 2^192 − 2^96 + 1.
    const SHORTFALL: &[(usize, u32, i32)] = &[(4, 16, 1), (3, 36, -1), (1, 44, -1), (0, 0, 1)];
}

impl LanePrime<8> for P384 {
    const SIGNS: [i8; 8] = [0, -1, -1, 0, 0, 0, 0, 1];
    const C_IS_ONE: bool = false;
    /// (2^128 + 2^96 − 2^32 + 1)·2^28.
    const SHORTFALL: &[(usize, u32, i32)] = &[(3, 0, 1), (2, 20, 1), (1, 8, -1), (0, 28, 1)];
}

impl LanePrime<11> for P521 {
    const SIGNS: [i8; 11] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1];
    const C_IS_ONE: bool = true;
    /// 2^47.
    const SHORTFALL: &[(usize, u32, i32)] = &[(0, 47, 1)];
}
