//! Plain integers in radix 2^52.

use crate::MAX_WORDS;

pub(super) const BITS: u32 = 52;
pub(super) const MASK: u64 = (1 << BITS) - 1;

/// The 52 bits from `position` up.
#[inline(always)]
pub(super) fn limb_at(words: &[u64], position: usize) -> u64 {
    let word = |i: usize| u128::from(words.get(i).copied().unwrap_or(0));
    ((word(position / 64) | word(position / 64 + 1) << 64) >> (position % 64)) as u64 & MASK
}

/// The limbs of the value times 2^shift.
pub(super) fn split<const L: usize>(words: &[u64], shift: usize) -> [u64; L] {
    core::array::from_fn(|i| match (52 * i).checked_sub(shift) {
        Some(position) => limb_at(words, position),
        None => limb_at(words, 0).unbounded_shl((shift - 52 * i) as u32) & MASK,
    })
}

#[inline(always)]
pub(super) fn join<const L: usize>(limbs: &[u64; L]) -> [u64; MAX_WORDS] {
    let mut words = [0; MAX_WORDS];
    for (i, &limb) in limbs.iter().enumerate() {
        let shifted = u128::from(limb) << (52 * i % 64);
        words[52 * i / 64] |= shifted as u64;
        words[52 * i / 64 + 1] |= (shifted >> 64) as u64;
    }
    words
}
