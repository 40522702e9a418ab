//! Turns any routine into what an evaluator runs: a table, and Horner's rule on it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Instruction, Routine};
use crate::Chain;
use crate::table::{Layout, Table};

impl Routine {
    /// Overwrites `chain` with the last run of instructions that work on one running sum, and
    /// returns the table that makes all else. The digits count the table's entries from 1, since
    /// the multiples themselves may be huge. There are one or two inputs.
    pub(crate) fn split(&self, chain: &mut Chain) -> Table {
        let mut uses = alloc::vec![0u32; self.values()];
        let mut bases = alloc::vec![2];
        for instruction in &self.instructions {
            instruction.operands().for_each(|u| uses[u] += 1);
            if let Instruction::Mul(base, _) = *instruction
                && let Err(place) = bases.binary_search(&base)
            {
                bases.insert(place, base);
            }
        }

        let mut entries: Vec<usize> = (0..self.inputs).collect();
        let mut digits: BTreeMap<usize, i32> = (0..self.inputs).zip(1..).collect();
        chain.reset(&bases, self.inputs);
        let mut push = |value: usize, sign: i32, exponents: &[u32]| {
            let digit = digits.entry(value).or_insert_with(|| {
                entries.push(value);
                entries.len() as i32
            });
            chain.push(&[sign * *digit, 0][..self.inputs], exponents);
        };
        let (mut sum, mut sign) = (self.values() - 1, 1);
        let mut exponents = alloc::vec![0; bases.len()];
        while sum >= self.inputs && uses[sum] <= 1 {
            (sum, sign) = match self.instructions[sum - self.inputs] {
                Instruction::Mul(base, u) => {
                    exponents[bases.partition_point(|&known| known < base)] += 1;
                    (u, sign)
                }
                Instruction::Neg(u) => (u, -sign),
                instruction @ (Instruction::Add(u, v) | Instruction::Sub(u, v)) => {
                    let is_sum = matches!(instruction, Instruction::Add(..));
                    let (u, v) = ((u, sign), (v, if is_sum { sign } else { -sign }));
                    let (addend, sign) = u.min(v);
                    push(addend, sign, &exponents);
                    u.max(v)
                }
            };
        }
        push(sum, sign, &exponents);

        let (table, index) = self.keeping(&self.needed(entries.iter().copied()));
        let layout = if self.inputs == 1 {
            Layout::Any
        } else {
            Layout::Joint(0)
        };
        let entries = (1..).zip(entries.iter().map(|&value| index[value]));
        Table::with_entries(layout, table.instructions, entries.collect())
    }
}
