//! A long Eisenstein integer, of which a recoder sees one word at a time.

use escalar_chain::internal::Magnitude;

use super::digits::{MOST_THETAS, Pair};

/// A chain takes about two factors 2 for three factors θ, so a word holds them in that ratio.
const TWOS: u32 = 27;
const BLOCK: i64 = (1 << TWOS) * 3i64.pow(MOST_THETAS / 2);

/// Coordinates have at most 514 bits, and a product a word more.
const WORDS: usize = 10;

#[derive(Clone, Copy, Default)]
struct Coordinate {
    size: [u64; WORDS],
    negative: bool,
}

/// What is left of a scalar: the view's `low`, plus `high` times the factors that the view sees.
#[derive(Clone)]
pub(super) struct Cursor {
    view: View,
    high: [Coordinate; 2],
    /// The words in use in `high`.
    len: usize,
}

/// The low part, on which a recoder works.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    pub low: Pair,
    /// Whether `low` is all of it.
    pub is_exact: bool,
    /// What the scalar has been divided by so far.
    pub twos: u32,
    pub thetas: u32,
    /// Up to which such totals `low` is right.
    last: (u32, u32),
}

impl View {
    /// The factors 2 and θ modulo which `low` is right.
    #[inline]
    pub(super) fn seen(&self) -> (u32, u32) {
        (self.last.0 - self.twos, self.last.1 - self.thetas)
    }

    /// Whether `low` is right modulo 2^twos·θ^thetas.
    #[inline]
    pub(super) fn sees(&self, twos: u32, thetas: u32) -> bool {
        (self.twos + twos <= self.last.0) & (self.thetas + thetas <= self.last.1)
    }

    /// Takes `digit` off, and divides by factors that it sees.
    #[inline]
    pub(super) fn take(&mut self, digit: Pair, twos: u32, thetas: u32) {
        self.low = self.low.minus(digit).over(twos, thetas);
        (self.twos, self.thetas) = (self.twos + twos, self.thetas + thetas);
    }
}

impl Cursor {
    pub(super) fn new(k: [Magnitude<'_>; 2]) -> Self {
        let high = k.map(|Magnitude { words, negative }| {
            let size = core::array::from_fn(|i| words.get(i).copied().unwrap_or(0));
            Coordinate { size, negative }
        });
        let (view, len) = (View::default(), k[0].words.len().max(k[1].words.len()));
        let mut cursor = Self { view, high, len };
        cursor.divide_by_block();
        cursor
    }

    #[inline]
    pub(super) fn view(&self) -> View {
        self.view
    }

    /// Goes on from a view that has taken steps, and sees a whole block again.
    #[inline(never)]
    pub(super) fn advance(&mut self, view: View) {
        self.view = view;
        if view.is_exact {
            return;
        }
        let (twos, thetas) = view.seen();
        let Pair(c, d) = Pair(BLOCK, 0).over(TWOS - twos, MOST_THETAS - thetas);
        self.len += 1;
        self.high = [
            self.combined([c, -d], view.low.0),
            self.combined([d, c - d], view.low.1),
        ];
        self.divide_by_block();
    }

    /// `start` plus the coordinates of `high` times factors below 2^61 in size.
    fn combined(&self, factors: [i64; 2], start: i64) -> Coordinate {
        let [x, y] = &self.high;
        let signed =
            |own: &Coordinate, factor: i64| i128::from(if own.negative { -factor } else { factor });
        let (of_x, of_y) = (signed(x, factors[0]), signed(y, factors[1]));
        let (mut size, mut carry) = ([0; WORDS], i128::from(start));
        for (i, word) in size[..self.len].iter_mut().enumerate() {
            carry += i128::from(x.size[i]) * of_x + i128::from(y.size[i]) * of_y;
            (*word, carry) = (carry as u64, carry >> 64);
        }
        // Out of two's complement, without a branch on the sign.
        let (negative, mut borrow) = (carry < 0, carry < 0);
        for word in &mut size[..self.len] {
            (*word, borrow) = (*word ^ carry as u64).overflowing_add(borrow.into());
        }
        Coordinate { size, negative }
    }

    /// From the value in `high` alone.
    fn divide_by_block(&mut self) {
        let [a, b] = self.high.each_mut().map(|own| {
            let mut rest = 0;
            for word in own.size[..self.len].iter_mut().rev() {
                let dividend = u128::from(rest) << 64 | u128::from(*word);
                let quotient = (dividend / BLOCK as u128) as u64;
                (*word, rest) = (
                    quotient,
                    word.wrapping_sub(quotient.wrapping_mul(BLOCK as u64)),
                );
            }
            if own.negative {
                -rest.cast_signed()
            } else {
                rest.cast_signed()
            }
        });
        while self.len > 0 && self.high.iter().all(|own| own.size[self.len - 1] == 0) {
            self.len -= 1;
        }
        let view = &mut self.view;
        (view.low, view.is_exact) = (Pair(a, b), self.len == 0);
        view.last = match view.is_exact {
            true => (u32::MAX, u32::MAX),
            false => (view.twos + TWOS, view.thetas + MOST_THETAS),
        };
    }
}
