//! Base 2: binary, the width-w NAF, and several NAFs interleaved.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use smallvec::{SmallVec, smallvec};

use crate::Chain;
use crate::error::{Error, error};
use crate::integer::Magnitude;
use crate::internal::MAX_TABLE_POINTS;
use crate::method::parameters::{List, small};
use crate::method::{Arity, Family};
use crate::spec::{Spec, quoted};
use crate::table::Table;

pub(super) fn sign(k: Magnitude<'_>) -> i32 {
    if k.negative { -1 } else { 1 }
}

fn width(spec: &Spec<'_>, text: &str) -> Result<u32, Error> {
    let widest = MAX_TABLE_POINTS.ilog2() + 2;
    (small(text)?.filter(|w| (2..=widest).contains(w))).ok_or_else(|| {
        error!(
            "{}: w must be from 2 to {widest} (a table holds {MAX_TABLE_POINTS} points), not {}",
            spec.name,
            quoted(text)
        )
    })
}

pub(crate) fn parse_width(spec: &Spec<'_>) -> Result<u32, Error> {
    let [w] = spec.values(["w"])?;
    width(spec, w.unwrap_or("5"))
}

pub(crate) fn parse_widths(spec: &Spec<'_>) -> Result<SmallVec<[u32; 4]>, Error> {
    let [w] = spec.values(["w"])?;
    let widths = w.unwrap_or("5").split(',');
    widths.map(|text| width(spec, text)).collect()
}

/// A term for each set bit.
pub(crate) struct Binary;

impl Family for Binary {
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        let k = k[0];
        chain.reset(&[2], 1);
        for (word, offset) in k.words.iter().zip((0..).step_by(64)) {
            for bit in set_bits(*word) {
                chain.push(&[sign(k)], &[offset + bit]);
            }
        }
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        vec![Table::for_width(2)]
    }

    fn modulus(&self) -> Option<u32> {
        Some(2)
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("binary")
    }
}

/// The width-2 NAF under its own name.
pub(crate) struct Naf;

impl Family for Naf {
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        Wnaf(2).recode(k, chain);
    }

    fn tables(&self, scalars: usize) -> Vec<Table> {
        Wnaf(2).tables(scalars)
    }

    fn modulus(&self) -> Option<u32> {
        Wnaf(2).modulus()
    }
}

impl fmt::Display for Naf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("naf")
    }
}

/// Odd digits below 2^(w − 1) in size, at least w positions apart.
pub(crate) struct Wnaf(pub(crate) u32);

impl Family for Wnaf {
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        chain.reset(&[2], 1);
        wnaf_digits(k[0], self.0, |position, digit| {
            chain.push(&[digit], &[position]);
        });
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        vec![Table::for_width(self.0)]
    }

    fn modulus(&self) -> Option<u32> {
        Some(1 << self.0)
    }
}

impl fmt::Display for Wnaf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wnaf:w={}", self.0)
    }
}

/// A wNAF per scalar, with one width for all or one for each.
pub(crate) struct Interleave<'a>(pub(crate) &'a [u32]);

impl Family for Interleave<'_> {
    fn arity(&self) -> Arity {
        match self.0.len() {
            1 => Arity::Any,
            count => Arity::Exactly(count),
        }
    }

    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        interleave(k, self.0, chain);
    }

    fn tables(&self, scalars: usize) -> Vec<Table> {
        let widths = self.0.iter().cycle().take(scalars);
        widths.map(|&w| Table::for_width(w)).collect()
    }
}

impl fmt::Display for Interleave<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "interleave:w={}", List(self.0))
    }
}

/// Each scalar's NAF of its own width, with the terms of equal exponent merged.
fn interleave(scalars: &[Magnitude<'_>], widths: &[u32], chain: &mut Chain) {
    // Mark the exponents in use; a digit's term is then the number of marks below it. Unlike a
    // merge, this has no unpredictable branch.
    let longest = scalars.iter().map(|k| k.bits()).max().unwrap_or(0);
    let mut marks: SmallVec<[(u64, u32); 9]> = smallvec![(0, 0); longest as usize / 64 + 1];
    let marks = &mut marks[..];
    let mut found = SmallVec::<[(u32, u32, i32); 528]>::new();
    for (scalar, (k, width)) in (0..).zip(scalars.iter().zip(widths.iter().cycle())) {
        wnaf_digits(*k, *width, |exponent, digit| {
            marks[exponent as usize / 64].0 |= 1 << (exponent % 64);
            found.push((exponent, scalar, digit));
        });
    }
    let mut len = 0;
    for (word, in_lower_words) in marks.iter_mut() {
        *in_lower_words = len;
        len += word.count_ones();
    }

    chain.reset(&[2], scalars.len());
    let (digits, exponents) = chain.zeroed(len as usize);
    for &(exponent, scalar, digit) in &found {
        let (word, in_lower_words) = marks[exponent as usize / 64];
        let term = (in_lower_words + (word & ((1 << (exponent % 64)) - 1)).count_ones()) as usize;
        digits[term * scalars.len() + scalar as usize] = digit;
        exponents[term] = exponent;
    }
}

/// Calls `emit(position, digit)` for each nonzero digit of the width-w NAF, lowest first.
#[inline(always)]
pub fn wnaf_digits(k: Magnitude<'_>, w: u32, emit: impl FnMut(u32, i32)) {
    signed_windows(k, w, |_| false, emit);
}

/// As `wnaf_digits`, but a window loses its top bit where its w bits `are_refused`.
///
/// Subtracting a negative digit would carry far up the scalar. The carry is kept aside instead:
/// it turns the ones above it into zeros, up to the next digit.
#[inline(always)]
pub(super) fn signed_windows(
    k: Magnitude<'_>,
    w: u32,
    are_refused: impl Fn(u64) -> bool,
    mut emit: impl FnMut(u32, i32),
) {
    let bits = k.bits() as u32;
    let (mut position, mut carry) = (0, 0u64);
    while position < bits || carry != 0 {
        let window = k.window(position);
        let zeros = (window ^ carry.wrapping_neg()).trailing_zeros();
        position += zeros;
        if zeros + w <= 64 {
            let low = |w: u32| (window >> zeros & ((1 << w) - 1)) + carry;
            let w = w - u32::from(are_refused(low(w)));
            let odd = low(w);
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
