//! The recoders that are fast enough for a fresh scalar a + bω.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use escalar_chain::internal::{Magnitude, wnaf_digits};

use super::cursor::{Cursor, View};
use super::digits::{DIGITS_OF_FOUR, Pair, THETA, UNITS, VIEW_THETAS, VIEW_TWOS, digits_of};
use super::{Digits, ELEVEN, SplitChain, Term, Terms};

/// See `build.rs`.
const POLICY: &[[u8; 2]] = include_bytes!(concat!(env!("OUT_DIR"), "/policy"))
    .as_chunks()
    .0;

/// The generator's table has the digits up to this norm, one for each six.
const STORED_NORM: i64 = 6750;

/// That table holds a + bω for 0 ≤ b < a ≤ this, row by row.
pub const STORED_ROWS: usize = (4 * STORED_NORM / 3).isqrt() as usize;

/// As many of the next bases as leave a least remainder, whose norm is at most a third of theirs, in the
/// generator's table.
#[derive(Clone, Copy)]
struct Window {
    twos: u8,
    thetas: u8,
    product: [i16; 2],
    /// 2^64 over the product, modulo 2^64, to 32 more bits.
    reciprocal: [(u64, u32); 2],
}

/// By the next nine bases, with a bit that is set for each θ.
static WINDOWS: [Window; 512] = {
    let mut windows = [Window {
        twos: 0,
        thetas: 0,
        product: [0; 2],
        reciprocal: [(0, 0); 2],
    }; 512];
    let mut bases = 0;
    while bases < windows.len() {
        let (mut product, mut counts) = (UNITS[0], [0; 2]);
        loop {
            let is_theta = bases >> (counts[0] + counts[1]) & 1;
            let next = product.times([Pair(2, 0), THETA][is_theta]);
            if next.norm() > 3 * STORED_NORM as i128 {
                break;
            }
            (product, counts[is_theta]) = (next, counts[is_theta] + 1);
        }
        let (Pair(a, b), norm) = (conjugate(product), product.norm());
        let [a, b] = [((a as i128) << 96) / norm, ((b as i128) << 96) / norm];
        windows[bases] = Window {
            twos: counts[0],
            thetas: counts[1],
            product: [product.0 as i16, product.1 as i16],
            reciprocal: [((a >> 32) as u64, a as u32), ((b >> 32) as u64, b as u32)],
        };
        bases += 1;
    }
    windows
};

impl Term {
    /// With the digit 6·slot + unit, where the cursor stands.
    #[inline]
    pub(super) fn at(cursor: &View, digit: usize) -> Self {
        Self {
            twos: cursor.twos as u16,
            thetas: cursor.thetas as u16,
            digit: digit as u16,
            stored: 0,
        }
    }

    /// How many bases stand below it.
    #[inline]
    fn level(self) -> usize {
        usize::from(self.twos) + usize::from(self.thetas)
    }
}

impl SplitChain {
    /// A wNAF for each half, interleaved (Gallant, Lambert and Vanstone).
    pub fn glv(k: [Magnitude<'_>; 2], width: u32) -> Self {
        let mut halves = [Terms::new(), Terms::new()];
        for (turn, terms) in halves.iter_mut().enumerate() {
            wnaf_digits(k[turn], width, |position, digit| {
                terms.push(Term {
                    twos: position as u16,
                    digit: (digit.unsigned_abs() / 2 * 6) as u16
                        + turn as u16
                        + 3 * u16::from(digit < 0),
                    ..Term::default()
                });
            });
        }
        let (digits, terms) = (
            Digits::Odd(1 << (width - 2)),
            merged(&halves[0], &halves[1]),
        );
        Self { digits, terms }
    }

    /// Reads each digit, and the divisor that follows it, from a policy for k mod 72.
    pub fn lookahead(k: [Magnitude<'_>; 2]) -> Self {
        let (mut cursor, mut terms) = (Cursor::new(k), Terms::new());
        // A word is good for fewer steps than this.
        let mut steps = [Term::default(); 80];
        loop {
            // Locals stay in registers.
            let (mut len, mut view, mut is_done) = (0, cursor.view(), false);
            while !is_done && len < steps.len() && view.sees(VIEW_TWOS, VIEW_THETAS) {
                let endgame = view.low.endgame().filter(|_| view.is_exact);
                let [digit, divisor] =
                    POLICY[endgame.unwrap_or(view.low.residue())].map(usize::from);
                // Zero is the last digit. Writing over it saves a branch that cannot be predicted.
                steps[len] = Term::at(&view, digit);
                len += usize::from(digit < DIGITS_OF_FOUR.len() - 1);
                view.take(
                    DIGITS_OF_FOUR[digit],
                    divisor as u32 / 8,
                    divisor as u32 % 8,
                );
                is_done = divisor == 0;
            }
            terms.extend_from_slice(&steps[..len]);
            if is_done {
                let digits = Digits::Four;
                return Self { digits, terms };
            }
            cursor.advance(view);
        }
    }

    /// Adds \[u\]G, from the generator's table. u follows the bases that the chain has, and doublings
    /// above those.
    pub fn follow(&mut self, u: [Magnitude<'_>; 2]) {
        // A bit for each base, which is set for θ. A norm has at most 1,030 bits, and a base takes 1.58.
        let (mut bases, mut below) = ([0u64; 12], Term::default());
        for &term in self.terms.iter().filter(|_| self.digits == Digits::Four) {
            let (mut start, end) = (
                below.level() + usize::from(term.twos - below.twos),
                term.level(),
            );
            // Zero digits join steps, so a run may be long.
            while end - start > 63 {
                set_bits(&mut bases, start, 63);
                start += 63;
            }
            set_bits(&mut bases, start, end - start);
            below = term;
        }
        let (mut cursor, mut terms) = (Cursor::new(u), Terms::new());
        let mut view = cursor.view();
        while !(view.is_exact && view.low == Pair(0, 0)) {
            if !view.sees(7, 9) {
                cursor.advance(view);
                view = cursor.view();
                continue;
            }
            let (ahead, Pair(a, b)) = (
                Magnitude::of(&bases).window(view.twos + view.thetas),
                view.low,
            );
            let is_theta = ahead as u32 & 1;
            if select_unpredictable(is_theta == 1, (a + b) % 3, (a | b) & 1) == 0 {
                view.take(Pair(0, 0), 1 - is_theta, is_theta);
                continue;
            }
            let window = &WINDOWS[ahead as usize % 512];
            let is_small = view.is_exact
                && a.abs().max(b.abs()) < 128
                && view.low.norm() <= STORED_NORM.into();
            let digit = if is_small {
                view.low
            } else {
                window.least_remainder(view.low)
            };
            terms.push(Term {
                stored: 1,
                ..Term::at(&view, stored_digit(digit))
            });
            view.take(digit, window.twos.into(), window.thetas.into());
        }
        self.terms = merged(&self.terms, &terms);
    }
}

/// Fewer than 64 bits, from `start` up.
#[inline]
fn set_bits(words: &mut [u64], start: usize, count: usize) {
    let ones = ((1u128 << count) - 1) << (start % 64);
    words[start / 64] |= ones as u64;
    words[start / 64 + 1] |= (ones >> 64) as u64;
}

const fn conjugate(Pair(a, b): Pair) -> Pair {
    Pair(a - b, -b)
}

impl Window {
    /// The remainder of least norm.
    #[inline]
    fn least_remainder(&self, Pair(a, b): Pair) -> Pair {
        // The fractional part of k over the product, in units of 2^−30. Its error is below one unit.
        const ONE: i64 = 1 << 30;
        let times = |x: i64, (high, low): (u64, u32)| {
            x.wrapping_mul(high.cast_signed())
                .wrapping_add((x >> 32) * i64::from(low))
        };
        let [c, d] = self.reciprocal;
        let fraction = [
            times(a, c).wrapping_sub(times(b, d)),
            times(a, d)
                .wrapping_add(times(b, c))
                .wrapping_sub(times(b, d)),
        ];
        let [a, b] = fraction.map(|own| own >> 34);
        // From the parallelogram around 0 to the regular hexagon.
        let (along_a, along_b) = (2 * a - b, 2 * b - a);
        let is_a = along_a.abs() >= along_b.abs();
        let along = select_unpredictable(is_a, along_a, along_b);
        let excess = i64::from(along.abs() > ONE) * along.signum() * ONE;
        let fraction = Pair(a - i64::from(is_a) * excess, b - i64::from(!is_a) * excess);
        let Pair(a, b) = fraction.times(Pair(self.product[0].into(), self.product[1].into()));
        Pair((a + ONE / 2) >> 30, (b + ONE / 2) >> 30)
    }
}

/// 6·slot + unit in the generator's table, for a nonzero digit.
#[inline]
fn stored_digit(Pair(a, b): Pair) -> usize {
    let is_in = |unit: usize| {
        let Pair(a, b) = Pair(a, b).times(conjugate(UNITS[unit]));
        (0 <= b) & (b < a)
    };
    let unit: usize = (0..UNITS.len())
        .map(|unit| unit * usize::from(is_in(unit)))
        .sum();
    let Pair(a, b) = Pair(a, b).times(conjugate(UNITS[unit]));
    3 * (a * (a - 1) + 2 * b) as usize + unit
}

/// Two lists on one staircase, without a branch on their order.
fn merged(first: &[Term], second: &[Term]) -> Terms {
    let mut terms = Terms::from_elem(Term::default(), first.len() + second.len());
    let (out, mut i, mut j) = (&mut terms[..], 0, 0);
    while let (Some(x), Some(y)) = (first.get(i), second.get(j)) {
        let is_first = x.level() <= y.level();
        out[i + j] = *select_unpredictable(is_first, x, y);
        (i, j) = (i + usize::from(is_first), j + usize::from(!is_first));
    }
    out[i + j..].copy_from_slice(if i < first.len() {
        &first[i..]
    } else {
        &second[j..]
    });
    terms
}

/// The regular form, for lanes: the digits in radix 8, the lowest first. Each is 6·slot + unit in
/// [`Digits::Eleven`], or `None` for zero.
pub fn radix_eight(k: [Magnitude<'_>; 2]) -> Vec<Option<u8>> {
    const DIGITS: [Pair; 67] = digits_of(&ELEVEN);
    const BY_RESIDUE: [u8; 64] = {
        let (mut indices, mut i) = ([0; 64], 0);
        while i < DIGITS.len() {
            indices[(DIGITS[i].0 & 7) as usize * 8 + (DIGITS[i].1 & 7) as usize] = i as u8;
            i += 1;
        }
        indices
    };
    let len = k[0].bits().max(k[1].bits()).div_ceil(3) as usize;
    let (mut digits, mut carry) = (Vec::with_capacity(len + 2), Pair(0, 0));
    while digits.len() < len || carry != Pair(0, 0) {
        let [a, b] = k.map(|half| {
            (half.window(3 * digits.len() as u32) & 7) as i64 * if half.negative { -1 } else { 1 }
        });
        let low = Pair(a + carry.0, b + carry.1);
        let index = BY_RESIDUE[(low.0 & 7) as usize * 8 + (low.1 & 7) as usize];
        digits.push((usize::from(index) < DIGITS.len() - 1).then_some(index));
        carry = low.minus(DIGITS[usize::from(index)]).over(3, 0);
    }
    while digits.pop_if(|top| top.is_none()).is_some() {}
    digits
}
