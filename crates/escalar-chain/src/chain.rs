//! The one form that every recoder writes and every evaluator reads.

use alloc::vec::Vec;
use core::fmt;
use core::iter::zip;
use core::ops::Range;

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
///
/// The method `greedy-dbns` writes the one looser form, in which exponents may also increase: see
/// [`Chain::is_chained`].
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

    /// Whether no exponent increases from one term to the next, as Horner's rule needs.
    pub fn is_chained(&self) -> bool {
        let mut neighbours = self.terms().zip(self.terms().skip(1));
        neighbours.all(|(high, low)| zip(high.exponents, low.exponents).all(|(h, l)| h >= l))
    }

    /// The integers that the terms add up to.
    pub fn scalars(&self) -> Vec<Integer> {
        let floor = alloc::vec![0; self.bases.len()];
        (0..self.scalars)
            .map(|scalar| from_bigint(&self.sum(0..self.terms().len(), scalar, &floor)))
            .collect()
    }

    /// The sum of these stored terms over the powers `floor`, by halves: Horner's rule would be
    /// quadratic.
    fn sum(&self, terms: Range<usize>, scalar: usize, floor: &[u32]) -> BigInt {
        let exponent = |term: usize, i: usize| self.exponents[term * floor.len() + i];
        let least = |i: usize| terms.clone().map(|term| exponent(term, i)).min();
        let Some(common) = (0..floor.len()).map(least).collect::<Option<Vec<_>>>() else {
            return BigInt::ZERO;
        };
        let Range { start, end } = terms;
        let half = |terms| self.sum(terms, scalar, &common);
        let mut value = match end - start {
            0 => BigInt::ZERO,
            1 => self.digits[start * self.scalars + scalar].into(),
            len => half(start..start + len / 2) + half(start + len / 2..end),
        };
        for ((&base, exponent), floor) in self.bases.iter().zip(common).zip(floor) {
            match base {
                2 => value <<= exponent - floor,
                _ => value *= BigInt::from(base).pow(exponent - floor),
            }
        }
        value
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

    /// Turns a chain for one scalar over, after its terms were pushed most significant first.
    pub(crate) fn reverse(&mut self) {
        debug_assert_eq!(self.scalars, 1);
        self.digits.reverse();
        self.exponents.reverse();
        let terms = self.exponents.chunks_exact_mut(self.bases.len());
        terms.for_each(<[u32]>::reverse);
    }

    /// Makes room for `len` terms, all zero, and lends their digits and exponents in stored order.
    #[inline]
    pub(crate) fn zeroed(&mut self, len: usize) -> (&mut [i32], &mut [u32]) {
        self.digits.resize(len * self.scalars, 0);
        self.exponents.resize(len * self.bases.len(), 0);
        (&mut self.digits, &mut self.exponents)
    }
}

/// What evaluating a chain takes. As a trait, it stays out of the public API.
#[doc(hidden)]
pub trait Workload {
    /// The doublings, triplings and additions that evaluating it with these tables takes.
    fn operations(&self, tables: &[Table]) -> [u64; 3];

    /// How many times evaluating it multiplies by `base`, tables aside: the largest exponent.
    ///
    /// In an unchained form that is a lower bound, which two bases and the digit 1 attain.
    fn scalings(&self, base: u32) -> u64;

    /// How many additions evaluating it with these tables takes, not counting their own.
    fn additions(&self, tables: &[Table]) -> u64;
}

impl Workload for Chain {
    fn operations(&self, tables: &[Table]) -> [u64; 3] {
        [self.scalings(2), self.scalings(3), self.additions(tables)]
    }

    fn scalings(&self, base: u32) -> u64 {
        let index = self.bases.iter().position(|&known| known == base);
        let largest = index.and_then(|i| self.terms().map(|term| term.exponents[i]).max());
        largest.unwrap_or(0).into()
    }

    fn additions(&self, tables: &[Table]) -> u64 {
        let entries = |mut digits: &[i32]| {
            let own = |table: &Table| {
                table
                    .layout()
                    .locate(digits.split_off(..table.layout().scalars())?)
            };
            tables.iter().filter_map(own).count() as u64
        };
        // The very first entry is loaded, not added.
        let entries = self.terms().map(|term| entries(term.digits));
        entries.sum::<u64>().saturating_sub(1)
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
