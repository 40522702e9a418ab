//! Regular signed windows: every scalar has a nonzero digit at the same positions, so that lanes
//! with different scalars can move in step (Joye and Tunstall).

use crate::integer::Magnitude;

/// The form Σ d_i·2^(width·i), where each digit is odd and below 2^width in size.
///
/// It writes odd scalars only. For an even k it writes the next one away from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Regular {
    /// The bits per digit.
    pub width: u32,
    /// How many digits.
    pub len: u32,
}

impl Regular {
    /// For scalars of up to `bits` bits.
    pub fn new(bits: u64, width: u32) -> Self {
        let len = (bits as u32).div_ceil(width).max(1);
        Self { width, len }
    }

    /// The form with the fewest additions, when its table of 2^(width − 1) points counts too and
    /// serves this many scalars.
    pub fn cheapest(bits: u64, scalars: u32) -> Self {
        let forms = (1..=7).map(|width| Self::new(bits, width));
        let cheapest = forms.min_by_key(|form| scalars * form.len + (1 << (form.width - 1)));
        cheapest.unwrap_or(Self::new(bits, 1))
    }

    /// Digit i. With k_i = (k >> width·i) | 1, it is k_i − 2^width·k_(i+1), or k_i at the top.
    #[inline(always)]
    pub fn digit(self, k: Magnitude<'_>, i: u32) -> i32 {
        let window = k.window(self.width * i) as i32 & ((2 << self.width) - 1) | 1;
        let digit = window - (i32::from(i + 1 < self.len) << self.width);
        if k.negative { -digit } else { digit }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_odd_and_small_and_make_the_odd_neighbour() {
        for (k, width) in (-300i64..300).flat_map(|k| (1..=12).map(move |width| (k, width))) {
            let (words, negative) = (&[k.unsigned_abs()][..], k < 0);
            let form = Regular::new(9, width);
            let digits = (0..form.len).map(|i| form.digit(Magnitude { words, negative }, i));
            assert!(digits.clone().all(|d| d % 2 != 0 && d.abs() < 1 << width));
            let sum = digits.rfold(0, |sum, digit| (sum << width) + i64::from(digit));
            assert_eq!(sum, (k.abs() | 1) * if negative { -1 } else { 1 });
        }
    }
}
