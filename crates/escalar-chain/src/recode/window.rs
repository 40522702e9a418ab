//! Base 2: binary, the width-w NAF, and several NAFs interleaved.

use smallvec::SmallVec;

use crate::Chain;
use crate::integer::Magnitude;

fn sign(k: Magnitude<'_>) -> i32 {
    if k.negative { -1 } else { 1 }
}

/// A term for each set bit.
pub(crate) fn binary(k: Magnitude<'_>, chain: &mut Chain) {
    chain.reset(&[2], 1);
    for (word, offset) in k.words.iter().zip((0..).step_by(64)) {
        for bit in set_bits(*word) {
            chain.push(&[sign(k)], &[offset + bit]);
        }
    }
}

/// Odd digits below 2^(w − 1) in size, at least w positions apart.
pub(crate) fn wnaf(k: Magnitude<'_>, w: u32, chain: &mut Chain) {
    chain.reset(&[2], 1);
    wnaf_digits(k, w, |position, digit| chain.push(&[digit], &[position]));
}

/// Each scalar's NAF of its own width, with the terms of equal exponent merged.
pub fn interleave<'a>(
    scalars: impl ExactSizeIterator<Item = (Magnitude<'a>, u32)>,
    chain: &mut Chain,
) {
    let count = scalars.len();
    chain.reset(&[2], count);

    // Mark the positions in use; a digit's term is then the number of marks below it. Unlike a
    // merge, this has no unpredictable branch.
    let mut found = SmallVec::<[(u32, i32); 528]>::new();
    let mut ends = SmallVec::<[usize; 32]>::new();
    let mut used = SmallVec::<[u64; 9]>::new();
    for (k, w) in scalars {
        used.resize(used.len().max(k.bits() as usize / 64 + 1), 0);
        let used = &mut used[..];
        wnaf_digits(k, w, |position, digit| {
            used[position as usize / 64] |= 1 << (position % 64);
            found.push((position, digit));
        });
        ends.push(found.len());
    }
    let mut len = 0;
    let mut marks_below = SmallVec::<[u32; 9]>::new();
    for word in &used {
        marks_below.push(len);
        len += word.count_ones();
    }

    let (digits, exponents) = chain.zeroed(len as usize);
    let (used, marks_below) = (&used[..], &marks_below[..]);
    let mut start = 0;
    for (scalar, end) in ends.into_iter().enumerate() {
        for &(position, digit) in &found[start..end] {
            let word = position as usize / 64;
            let lower = used[word] & ((1 << (position % 64)) - 1);
            let term = (marks_below[word] + lower.count_ones()) as usize;
            digits[term * count + scalar] = digit;
            exponents[term] = position;
        }
        start = end;
    }
}

/// Calls `emit(position, digit)` for each nonzero digit of the width-w NAF, lowest first.
///
/// Subtracting a negative digit would carry far up the scalar. The carry is kept aside instead:
/// it turns the ones above it into zeros, up to the next digit.
#[inline(always)]
fn wnaf_digits(k: Magnitude<'_>, w: u32, mut emit: impl FnMut(u32, i32)) {
    let bits = k.bits() as u32;
    let (mut position, mut carry) = (0, 0u64);
    while position < bits || carry != 0 {
        let window = k.window(position);
        let zeros = (window ^ carry.wrapping_neg()).trailing_zeros();
        position += zeros;
        if zeros + w <= 64 {
            let odd = (window >> zeros & ((1 << w) - 1)) + carry;
            carry = odd >> (w - 1);
            emit(position, sign(k) * (odd as i32 - ((carry as i32) << w)));
            position += w;
        }
    }
}

fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
