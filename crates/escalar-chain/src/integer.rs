//! The integer type of the public API.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use core::ops::Neg;
use core::str::FromStr;

use num_bigint::{BigInt, BigUint, Sign};
use smallvec::SmallVec;

use crate::{Error, expression};

/// A signed integer of any size, for *public* values. Up to 576 bits it does not allocate.
///
/// It parses from decimal, `0x` hex, or an expression with `+ - * ^ ( )`:
///
/// ```
/// use escalar_chain::Integer;
///
/// let p: Integer = "2^255 - 19".parse()?;
/// assert_eq!(p.bits(), 255);
/// assert_eq!("-2^2^3".parse::<Integer>()?, Integer::from(-256));
/// assert_eq!(format!("{:#x}", Integer::from_be_bytes(&[1, 0])), "0x100");
/// # Ok::<(), escalar_chain::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Integer {
    /// Never set for zero.
    negative: bool,
    /// Little-endian, without leading zeros.
    words: SmallVec<[u64; 9]>,
}

impl Integer {
    fn new(negative: bool, mut words: SmallVec<[u64; 9]>) -> Self {
        while words.last() == Some(&0) {
            words.pop();
        }
        Self {
            negative: negative && !words.is_empty(),
            words,
        }
    }

    /// The non-negative integer with these big-endian bytes.
    pub fn from_be_bytes(bytes: &[u8]) -> Self {
        let (head, whole) = bytes.as_rchunks::<8>();
        let mut words: SmallVec<_> = whole.iter().rev().map(|w| u64::from_be_bytes(*w)).collect();
        if !head.is_empty() {
            words.push(
                head.iter()
                    .fold(0, |word, &byte| word << 8 | u64::from(byte)),
            );
        }
        Self::new(false, words)
    }

    /// The absolute value as big-endian bytes, padded with zeros to at least `min_len`.
    pub fn to_be_bytes(&self, min_len: usize) -> Vec<u8> {
        let len = min_len.max(self.bits().div_ceil(8) as usize);
        let byte = |i: usize| {
            self.words
                .get(i / 8)
                .map_or(0, |w| (w >> (i % 8 * 8)) as u8)
        };
        (0..len).rev().map(byte).collect()
    }

    /// The bit length of the absolute value; 0 for zero.
    #[inline]
    pub fn bits(&self) -> u64 {
        magnitude(self).bits()
    }

    /// Whether it is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether it is below 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.negative
    }
}

/// A borrowed integer, as the recoders read it.
#[derive(Clone, Copy, Debug)]
pub struct Magnitude<'a> {
    /// The absolute value, little-endian. It may have leading zeros.
    pub words: &'a [u64],
    /// The sign.
    pub negative: bool,
}

impl<'a> Magnitude<'a> {
    /// The non-negative integer with these words.
    pub fn of(words: &'a [u64]) -> Self {
        Self {
            words,
            negative: false,
        }
    }

    /// The bit length.
    #[inline]
    pub fn bits(self) -> u64 {
        let top = self.words.iter().rposition(|&word| word != 0);
        top.map_or(0, |i| 64 * i as u64 + u64::from(self.words[i].ilog2()) + 1)
    }

    /// The 64 bits from `position` up.
    #[inline]
    pub fn window(self, position: u32) -> u64 {
        let word = |i: u32| u128::from(self.words.get(i as usize).copied().unwrap_or(0));
        ((word(position / 64) | word(position / 64 + 1) << 64) >> (position % 64)) as u64
    }
}

/// Borrows the words, which have no leading zeros, and the sign.
#[inline]
pub fn magnitude(integer: &Integer) -> Magnitude<'_> {
    Magnitude {
        words: &integer.words,
        negative: integer.negative,
    }
}

/// The non-negative integer with these little-endian words.
pub fn from_words(words: &[u64]) -> Integer {
    let len = Magnitude::of(words).bits().div_ceil(64) as usize;
    let (negative, words) = (false, SmallVec::from_slice(&words[..len]));
    Integer { negative, words }
}

/// Converts from num-bigint, whose types stay out of the public API.
pub fn from_bigint(value: &BigInt) -> Integer {
    Integer::new(
        value.sign() == Sign::Minus,
        value.iter_u64_digits().collect(),
    )
}

/// Converts to num-bigint.
pub fn to_bigint(value: &Integer) -> BigInt {
    let halves = value
        .words
        .iter()
        .flat_map(|&w| [w as u32, (w >> 32) as u32]);
    let sign = if value.negative {
        Sign::Minus
    } else {
        Sign::Plus
    };
    BigInt::from_biguint(sign, BigUint::new(halves.collect()))
}

macro_rules! from_primitives {
    ($($unsigned:ty, $signed:ty);*) => {$(
        impl From<$unsigned> for Integer {
            fn from(value: $unsigned) -> Self {
                Self::from_be_bytes(&value.to_be_bytes())
            }
        }

        impl From<$signed> for Integer {
            fn from(value: $signed) -> Self {
                Self::new(value < 0, Self::from(value.unsigned_abs()).words)
            }
        }
    )*};
}
from_primitives!(u32, i32; u64, i64; u128, i128);

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        expression::evaluate(text).map(|value| from_bigint(&value))
    }
}

impl Neg for Integer {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(!self.negative, self.words)
    }
}

impl Ord for Integer {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = (self.words.len().cmp(&other.words.len()))
            .then_with(|| self.words.iter().rev().cmp(other.words.iter().rev()));
        let by_value = if self.negative {
            by_size.reverse()
        } else {
            by_size
        };
        other.negative.cmp(&self.negative).then(by_value)
    }
}

impl PartialOrd for Integer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&to_bigint(self), f)
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::LowerHex for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Batches print millions of these.
        let nibble = |i: u64| magnitude(self).window(4 * i as u32) as u32 & 15;
        let nibbles = (0..self.bits().div_ceil(4).max(1)).rev().map(nibble);
        let digits: String = nibbles
            .filter_map(|nibble| char::from_digit(nibble, 16))
            .collect();
        f.pad_integral(!self.negative, "0x", &digits)
    }
}
