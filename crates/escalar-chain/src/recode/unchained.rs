//! Makes an unchained expansion fit for Horner's rule.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::iter::zip;

use super::digits::Multiples;
use crate::Chain;
use crate::routine::Instruction;
use crate::table::{Layout, Table};

/// Rewrites Σ ±d·2^a·3^b⋯, for one scalar, as a chain in the first base alone. Its digits are then
/// slots of the table that this returns, which holds the points d·3^b⋯·P.
///
/// With two bases, the table passes each power of 3 once. So the whole takes as many doublings and
/// triplings as the largest exponents, which is the least possible, and any steps for the digits.
pub(crate) fn lower(chain: &mut Chain) -> Table {
    let (bases, others) = (chain.bases().to_vec(), chain.bases().len() - 1);
    let mut terms: Vec<_> = chain.terms().collect();
    terms.sort_by_key(|term| (&term.exponents()[1..], term.digits()[0].abs()));

    let mut steps = Vec::new();
    // The multiples of each product of powers that the program has passed, by its exponents.
    let mut powers = BTreeMap::from([(vec![0; others], Multiples::of(0))]);
    let mut slots = BTreeMap::from([(0, 1)]);
    let mut lowered = Vec::new();
    for term in terms {
        let (digit, wanted) = (term.digits()[0], &term.exponents()[1..]);
        let divisors = (powers.keys()).filter(|known| zip(*known, wanted).all(|(k, w)| k <= w));
        let nearest = divisors.max_by_key(|known| known.iter().sum::<u32>());
        let mut reached = nearest.cloned().unwrap_or_default();
        let mut value = powers
            .get_mut(&reached)
            .map_or(0, |power| power.value(1, &mut steps));
        while let Some(i) = zip(&reached, wanted).position(|(r, w)| r < w) {
            steps.push(Instruction::Mul(bases[1 + i], value));
            (value, reached[i]) = (steps.len(), reached[i] + 1);
            powers.insert(reached.clone(), Multiples::of(value));
        }
        let power = powers
            .entry(reached)
            .or_insert_with(|| Multiples::of(value));
        let value = power.value(digit.unsigned_abs(), &mut steps);
        let next = slots.len() + 1;
        let slot = *slots.entry(value).or_insert(next);
        lowered.push((term.exponents()[0], digit.signum() * slot as i32));
    }

    lowered.sort_unstable();
    chain.reset(&bases[..1], 1);
    for (exponent, digit) in lowered {
        chain.push(&[digit], &[exponent]);
    }
    let entries = slots.into_iter().map(|(value, slot)| (slot, value));
    Table::with_entries(Layout::Any, steps, entries.collect())
}
