//! A whole computation as a straight-line program, table included, and what it costs.

mod build;
mod split;

use alloc::vec::Vec;

use num_bigint::BigInt;

use crate::costs::{Costs, Operation};
use crate::error::{Error, error};

pub(crate) use build::{Builder, Signed};

/// An instruction of a [`Routine`] or of a table, on the values with these indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// base·u.
    Mul(u32, usize),
    /// u + v.
    Add(usize, usize),
    /// u − v.
    Sub(usize, usize),
    /// −u.
    Neg(usize),
}

impl Instruction {
    /// The values that it reads.
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let (u, v) = match self {
            Self::Mul(_, u) | Self::Neg(u) => (u, None),
            Self::Add(u, v) | Self::Sub(u, v) => (u, Some(v)),
        };
        core::iter::once(u).chain(v)
    }

    fn renumbered(self, index: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Mul(base, u) => Self::Mul(base, index(u)),
            Self::Add(u, v) => Self::Add(index(u), index(v)),
            Self::Sub(u, v) => Self::Sub(index(u), index(v)),
            Self::Neg(u) => Self::Neg(index(u)),
        }
    }
}

/// The `program` of a chain file. The input points are the first values, each instruction defines
/// the next one, and the last is the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    /// How many input points it takes.
    pub inputs: usize,
    /// Each reads only earlier values.
    pub instructions: Vec<Instruction>,
}

/// BBLP07's accounting: an addition is mixed if an operand is an input point, a readdition if an
/// operand was in an earlier addition, and otherwise full. Negation is free.
#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    affine_inputs: usize,
    was_added: Vec<bool>,
}

impl Ledger {
    /// The first `affine_inputs` values count as input points.
    pub(crate) fn new(affine_inputs: usize) -> Self {
        let was_added = Vec::new();
        Self {
            affine_inputs,
            was_added,
        }
    }

    /// The operation that `instruction` would be if it came next. `Err` holds a base that has none.
    pub(crate) fn classify(&self, instruction: Instruction) -> Result<Option<Operation>, u32> {
        let was_added = |value| self.was_added.get(value) == Some(&true);
        Ok(Some(match instruction {
            Instruction::Neg(_) => return Ok(None),
            Instruction::Mul(base, _) => Operation::for_base(base).ok_or(base)?,
            _ if instruction.operands().any(|u| u < self.affine_inputs) => Operation::Madd,
            _ if instruction.operands().any(was_added) => Operation::Readd,
            _ => Operation::Add,
        }))
    }

    /// What `instruction` would cost if it came next, in thousandths of M.
    pub(crate) fn price(&self, instruction: Instruction, costs: &Costs) -> Result<u64, Error> {
        match self.classify(instruction) {
            Ok(Some(operation)) => costs.require(operation).map(u64::from),
            Ok(None) => Ok(0),
            Err(base) => Err(error!("no cost table prices a multiplication by {base}")),
        }
    }

    pub(crate) fn record(&mut self, instruction: Instruction) {
        if let Instruction::Add(u, v) | Instruction::Sub(u, v) = instruction {
            let len = self.was_added.len().max(u.max(v) + 1);
            self.was_added.resize(len, false);
            (self.was_added[u], self.was_added[v]) = (true, true);
        }
    }

    pub(crate) fn total(mut self, routine: &Routine, costs: &Costs) -> Result<u64, Error> {
        routine.instructions.iter().try_fold(0, |sum, &next| {
            let price = self.price(next, costs)?;
            self.record(next);
            Ok(sum + price)
        })
    }
}

impl Routine {
    pub(crate) fn new(inputs: usize) -> Self {
        let instructions = Vec::new();
        Self {
            inputs,
            instructions,
        }
    }

    /// How many values it has, with the inputs.
    pub fn values(&self) -> usize {
        self.inputs + self.instructions.len()
    }

    /// Each instruction, after the index of the value that it defines.
    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (usize, Instruction)> {
        (self.inputs..self.values()).zip(self.instructions.iter().copied())
    }

    /// The operation that each instruction is in BBLP07's accounting; `None` for a negation, or a
    /// base that cost tables do not know.
    pub fn operations(&self) -> impl Iterator<Item = Option<Operation>> {
        let mut ledger = Ledger::new(self.inputs);
        self.instructions.iter().map(move |&next| {
            let operation = ledger.classify(next).ok().flatten();
            ledger.record(next);
            operation
        })
    }

    /// The cost in BBLP07's accounting, in thousandths of M.
    pub fn cost(&self, costs: &Costs) -> Result<u64, Error> {
        Ledger::new(self.inputs).total(self, costs)
    }

    /// Returns the index of the new value.
    pub(crate) fn push(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.values() - 1
    }

    /// For each value, the last value that reads it, or 0.
    pub fn last_uses(&self) -> Vec<usize> {
        let mut last_use = alloc::vec![0; self.values()];
        for (value, instruction) in self.numbered() {
            instruction.operands().for_each(|u| last_use[u] = value);
        }
        last_use
    }

    /// Runs `next`, which has one input, on the result.
    pub(crate) fn then(&mut self, next: &Self) {
        let result = self.values() - 1;
        let moved = (next.instructions.iter()).map(|own| own.renumbered(|u| result + u));
        self.instructions.extend(moved);
    }

    /// Which values the `wanted` ones depend on, themselves and the inputs included.
    pub(crate) fn needed(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut needed = alloc::vec![false; self.values()];
        (wanted.into_iter().chain(0..self.inputs)).for_each(|value| needed[value] = true);
        for (value, instruction) in self.numbered().rev() {
            if needed[value] {
                instruction.operands().for_each(|u| needed[u] = true);
            }
        }
        needed
    }

    /// The routine of only the `needed` values, and the new index of each of them.
    pub(crate) fn keeping(&self, needed: &[bool]) -> (Self, Vec<usize>) {
        let mut kept = Self::new(self.inputs);
        let mut index: Vec<usize> = (0..self.values()).collect();
        for (value, instruction) in self.numbered().filter(|(value, _)| needed[*value]) {
            index[value] = kept.push(instruction.renumbered(|u| index[u]));
        }
        (kept, index)
    }

    /// The multiple of one input in the result. `Err` holds the first instruction whose multiple
    /// has more than `most_bits`.
    pub(crate) fn multiple(&self, input: usize, most_bits: u64) -> Result<BigInt, usize> {
        let own = |i| BigInt::from(u8::from(i == input));
        let mut values: Vec<BigInt> = (0..self.inputs).map(own).collect();
        let last_use = self.last_uses();
        for (i, instruction) in self.instructions.iter().enumerate() {
            let value = match *instruction {
                Instruction::Mul(base, u) => &values[u] * base,
                Instruction::Add(u, v) => &values[u] + &values[v],
                Instruction::Sub(u, v) => &values[u] - &values[v],
                Instruction::Neg(u) => -&values[u],
            };
            if value.bits() > most_bits {
                return Err(i);
            }
            for u in instruction.operands() {
                if last_use[u] == values.len() {
                    values[u] = BigInt::ZERO;
                }
            }
            values.push(value);
        }
        Ok(values.pop().unwrap_or_default())
    }
}
