//! The one form that every recoder writes and every evaluator reads.

use alloc::vec::Vec;
use core::fmt;

use num_bigint::BigInt;
use smallvec::SmallVec;

use crate::integer::{Integer, from_bigint};
use crate::table::Table;

/// Room for any recoding of two 521-bit scalars, so that those never allocate.
const INLINE: usize = 2 * 524;

/// One or more scalars, each written as Σ digit·base₁^e₁·base₂^e₂⋯ over shared terms.
///
/// From one term to the next, no exponent increases, so Horner's rule evaluates it with one
/// doubling (or tripling) per unit of the first term's exponents. Zero has no terms.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Chain {
    bases: SmallVec<[u32; 4]>,
    scalars: usize,
    /// `scalars` per term. Terms are stored as recoders find them: least significant first.
    digits: SmallVec<[i32; INLINE]>,
    /// `bases.len()` per term.
    exponents: SmallVec<[u32; INLINE]>,
}

/// One term of a [`Chain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term<'a> {
    digits: &'a [i32],
    exponents: &'a [u32],
}

impl<'a> Term<'a> {
    /// A digit per scalar.
    #[inline]
    pub fn digits(self) -> &'a [i32] {
        self.digits
    }

    /// An exponent per entry of [`Chain::bases`]. They are absolute, not relative to the next term.
    #[inline]
    pub fn exponents(self) -> &'a [u32] {
        self.exponents
    }
}

impl Chain {
    /// The bases, such as `[2, 3]`.
    #[inline]
    pub fn bases(&self) -> &[u32] {
        &self.bases
    }

    /// The terms, most significant first.
    #[inline]
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = Term<'_>> + ExactSizeIterator {
        let digits = self.digits.chunks_exact(self.scalars.max(1));
        let exponents = self.exponents.chunks_exact(self.bases.len().max(1));
        let terms = digits.zip(exponents).rev();
        terms.map(|(digits, exponents)| Term { digits, exponents })
    }

    /// The integers that the terms add up to.
    pub fn scalars(&self) -> Vec<Integer> {
        let terms: Vec<Term<'_>> = self.terms().collect();
        let floor = alloc::vec![0; self.bases.len()];
        (0..self.scalars)
            .map(|scalar| from_bigint(&self.sum(&terms, scalar, &floor)))
            .collect()
    }

    /// The doublings, triplings and additions that evaluating it with these tables takes.
    #[doc(hidden)]
    pub fn operations(&self, tables: &[Table]) -> [u64; 3] {
        let top = |base: u32| {
            let index = self.bases.iter().position(|&known| known == base);
            (self.terms().next().zip(index)).map_or(0, |(term, i)| term.exponents[i].into())
        };
        let entries = |mut digits: &[i32]| {
            let own = |table: &Table| {
                table
                    .layout()
                    .locate(digits.split_off(..table.layout().scalars())?)
            };
            tables.iter().filter_map(own).count() as u64
        };
        // The very first entry is loaded, not added.
        let additions = self
            .terms()
            .map(|term| entries(term.digits))
            .sum::<u64>()
            .saturating_sub(1);
        [top(2), top(3), additions]
    }

    /// The sum of `terms` over the powers `floor`, by halves: Horner's rule would be quadratic.
    fn sum(&self, terms: &[Term<'_>], scalar: usize, floor: &[u32]) -> BigInt {
        let (high, low) = terms.split_at(terms.len().div_ceil(2));
        let Some(last) = high.last() else {
            return BigInt::ZERO;
        };
        let mut value = match high {
            [only] => only.digits[scalar].into(),
            _ => self.sum(high, scalar, last.exponents),
        };
        for ((&base, exponent), floor) in self.bases.iter().zip(last.exponents).zip(floor) {
            value *= BigInt::from(base).pow(exponent - floor);
        }
        value + self.sum(low, scalar, floor)
    }

    /// Starts again with no terms, keeping any heap storage.
    #[inline]
    pub(crate) fn reset(&mut self, bases: &[u32], scalars: usize) {
        self.bases.clear();
        self.bases.extend_from_slice(bases);
        self.scalars = scalars;
        self.digits.clear();
        self.exponents.clear();
    }

    /// Adds a term above the others.
    #[inline]
    pub(crate) fn push(&mut self, digits: &[i32], exponents: &[u32]) {
        debug_assert_eq!(
            (digits.len(), exponents.len()),
            (self.scalars, self.bases.len())
        );
        digits.iter().for_each(|&digit| self.digits.push(digit));
        exponents.iter().for_each(|&e| self.exponents.push(e));
    }

    /// Makes room for `len` terms, all zero, and lends their digits and exponents in stored order.
    #[inline]
    pub(crate) fn zeroed(&mut self, len: usize) -> (&mut [i32], &mut [u32]) {
        self.digits.resize(len * self.scalars, 0);
        self.exponents.resize(len * self.bases.len(), 0);
        (&mut self.digits, &mut self.exponents)
    }
}

impl fmt::Debug for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chain")
            .field("bases", &self.bases())
            .field("terms", &self.terms().collect::<Vec<_>>())
            .finish()
    }
}
