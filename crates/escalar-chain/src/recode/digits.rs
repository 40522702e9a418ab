//! Tables for any set of digits.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::internal::MAX_TABLE_POINTS;
use crate::routine::Instruction;
use crate::table::{Layout, Table};

/// The largest digit that a spec may ask for, which is that of the widest NAF.
pub(super) const MAX_DIGIT: u32 = 2 * MAX_TABLE_POINTS - 1;

/// The table of these positive digits, which are in increasing order.
pub(crate) fn table_for(digits: &[u32]) -> Table {
    let largest = digits.last().copied().unwrap_or(1);
    for skip_threes in [false, true] {
        let odd = (1..=largest).step_by(2);
        if (odd.filter(|d| !(skip_threes && d % 3 == 0))).eq(digits.iter().copied()) {
            return Table::OddMultiples {
                largest,
                skip_threes,
            };
        }
    }
    let all_odd = digits.iter().all(|digit| digit % 2 == 1);
    let layout = if all_odd { Layout::Odd } else { Layout::Any };
    let mut steps = Vec::new();
    let mut multiples = Multiples::of(0);
    let entries = digits.iter().filter_map(|&digit| {
        let (slot, _) = layout.locate(&[digit as i32])?;
        Some((slot, multiples.value(digit, &mut steps)))
    });
    let entries = entries.collect();
    Table::with_entries(layout, steps, entries)
}

/// The multiples of one point that a program for one scalar has made so far, with their values.
pub(super) struct Multiples(BTreeMap<u32, usize>);

impl Multiples {
    /// Starts from the point that is this value of the program.
    pub(super) fn of(value: usize) -> Self {
        Self([(1, value)].into())
    }

    /// The value that is `digit` times the point, after any steps that it needs.
    ///
    /// For 2, 3, 5, 7, … these are BBLP07's: a doubling, then an addition each.
    pub(super) fn value(&mut self, digit: u32, steps: &mut Vec<Instruction>) -> usize {
        if let Some(&value) = self.0.get(&digit) {
            return value;
        }
        let known = |multiple: u32| self.0.contains_key(&multiple);
        let mut below = self.0.range(..digit).rev().map(|(&multiple, _)| multiple);
        let nearest = below.clone().next().unwrap_or(1);
        let is_far = digit > 2 * nearest;
        let step = if digit.is_multiple_of(2) && (is_far || known(digit / 2)) {
            Instruction::Mul(2, self.value(digit / 2, steps))
        } else if let Some(u) = below.find(|&u| known(digit - u)) {
            Instruction::Add(self.0[&u], self.0[&(digit - u)])
        } else if digit.is_multiple_of(3) && known(digit / 3) {
            Instruction::Mul(3, self.0[&(digit / 3)])
        } else {
            let u = if is_far { digit - 1 } else { nearest };
            Instruction::Add(self.value(u, steps), self.value(digit - u, steps))
        };
        steps.push(step);
        self.0.insert(digit, steps.len());
        steps.len()
    }
}
