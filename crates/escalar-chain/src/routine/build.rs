//! Writes a chain's terms as a routine.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Instruction, Routine};
use crate::Chain;
use crate::table::Table;

/// A value of the routine, or its negative. Signs are carried along, so that only the result ever
/// needs a negation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signed {
    value: usize,
    negative: bool,
}

impl Signed {
    pub(crate) fn negated_if(self, negate: bool) -> Self {
        let negative = self.negative != negate;
        Self { negative, ..self }
    }
}

impl From<usize> for Signed {
    fn from(value: usize) -> Self {
        let negative = false;
        Self { value, negative }
    }
}

/// A routine under way, with a running sum.
pub(crate) struct Builder {
    routine: Routine,
    sum: Option<Signed>,
}

impl Builder {
    pub(crate) fn new(inputs: usize) -> Self {
        let routine = Routine::new(inputs);
        Self { routine, sum: None }
    }

    /// Runs `steps` on `values`, which start as their inputs.
    pub(crate) fn run(&mut self, steps: &[Instruction], values: &mut Vec<Signed>) {
        for step in steps {
            values.push(match *step {
                Instruction::Mul(base, u) => self.times(base, values[u]),
                Instruction::Neg(u) => values[u].negated_if(true),
                Instruction::Add(u, v) => self.combine(values[u], values[v]),
                Instruction::Sub(u, v) => self.combine(values[u], values[v].negated_if(true)),
            });
        }
    }

    /// Builds `table` on `values`, and returns its points by slot.
    fn table(&mut self, table: &Table, mut values: Vec<Signed>) -> BTreeMap<usize, Signed> {
        match table {
            Table::Program(program) => {
                self.run(&program.steps, &mut values);
                (program
                    .entries
                    .iter()
                    .map(|&(slot, value)| (slot, values[value])))
                .collect()
            }
            Table::OddMultiples { .. } => {
                let twice = self.times(2, values[0]);
                for slot in 1..table.slots() {
                    values.push(self.combine(values[slot - 1], twice));
                }
                values.into_iter().enumerate().collect()
            }
        }
    }

    fn combine(&mut self, u: Signed, v: Signed) -> Signed {
        let instruction = match (u.negative, v.negative) {
            (false, true) => Instruction::Sub(u.value, v.value),
            (true, false) => Instruction::Sub(v.value, u.value),
            _ => Instruction::Add(u.value, v.value),
        };
        Signed::from(self.routine.push(instruction)).negated_if(u.negative && v.negative)
    }

    fn times(&mut self, base: u32, u: Signed) -> Signed {
        Signed::from(self.routine.push(Instruction::Mul(base, u.value))).negated_if(u.negative)
    }

    /// Adds `point` to the sum. The first one is loaded.
    pub(crate) fn add(&mut self, point: Signed) {
        self.sum = Some(self.sum.map_or(point, |sum| self.combine(sum, point)));
    }

    /// Multiplies the sum by base^count.
    fn scale(&mut self, base: u32, count: u32) {
        for _ in 0..count {
            self.sum = self.sum.map(|sum| self.times(base, sum));
        }
    }

    /// Horner's rule, where `add` adds a term's digits.
    pub(crate) fn horner(
        mut self,
        chain: &Chain,
        mut add: impl FnMut(&mut Self, &[i32]),
    ) -> Routine {
        let mut terms = chain.terms().peekable();
        while let Some(term) = terms.next() {
            add(&mut self, term.digits());
            // Doublings come last: on Edwards curves they lead into an addition most cheaply.
            for (i, &base) in chain.bases().iter().enumerate().rev() {
                let below = terms.peek().map_or(0, |next| next.exponents()[i]);
                self.scale(base, term.exponents()[i] - below);
            }
        }
        self.finish()
    }

    /// The routine whose last value is the sum, without what the sum does not need.
    fn finish(mut self) -> Routine {
        let Signed {
            mut value,
            negative,
        } = self
            .sum
            .unwrap_or_else(|| self.routine.push(Instruction::Sub(0, 0)).into());
        // An input other than the last can only be returned by way of its negative.
        let negations = match negative {
            false if value + 1 < self.routine.inputs => 2,
            _ => u8::from(negative),
        };
        for _ in 0..negations {
            value = self.routine.push(Instruction::Neg(value));
        }
        self.routine.keeping(&self.routine.needed([value])).0
    }
}

impl Routine {
    /// The routine that an evaluator runs for a chain and its tables, as `prepare` gives them.
    /// Odd multiples are built as in BBLP07: 2P, and then each from the one before.
    pub fn of_prepared(chain: &Chain, tables: &[Table]) -> Self {
        let inputs = tables.iter().map(|table| table.layout().scalars()).sum();
        let mut builder = Builder::new(inputs);
        let mut first = 0;
        let build = |table: &Table| {
            let own = first..first + table.layout().scalars();
            first = own.end;
            builder.table(table, own.map(Signed::from).collect())
        };
        let entries: Vec<_> = tables.iter().map(build).collect();
        builder.horner(chain, |builder, mut digits| {
            for (table, entries) in tables.iter().zip(&entries) {
                if let Some((slot, negate)) = table.layout().locate(digits) {
                    builder.add(entries[&slot].negated_if(negate));
                }
                digits = &digits[table.layout().scalars()..];
            }
        })
    }
}
