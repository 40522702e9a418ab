//! Plans for the tables of points that a chain's digits refer to.

use alloc::vec::Vec;

use crate::routine::Instruction;

/// How to build the table for one scalar, or for the two scalars of a joint method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Table {
    /// P, 3P, 5P, …, each from the one before. Coordinate systems have their own fast way.
    OddMultiples {
        /// The last multiple.
        largest: u32,
        /// Whether 3P, 9P, 15P, … are only stepping stones.
        skip_threes: bool,
    },
    /// Any other table.
    Program(Program),
}

/// A straight-line program. The inputs are the first values, and each step defines the next one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The steps.
    pub steps: Vec<Instruction>,
    /// The values to keep, each as (slot, value).
    pub entries: Vec<(usize, usize)>,
    /// Whether u + v and a u − v right after it share most of their work. A method's own table
    /// does that. A searched program does not: its cost counts each instruction alone.
    pub fuses_pairs: bool,
    layout: Layout,
}

/// Where the point for a term's digits stands in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The odd digit d at |d|/2.
    Odd,
    /// The digit d at |d|.
    Any,
    /// The digits (d, e), with |e| at most this radius r, at |(2r + 1)d + e|.
    Joint(u16),
}

impl Layout {
    /// How many scalars share the table.
    #[inline]
    pub fn scalars(self) -> usize {
        if matches!(self, Self::Joint(_)) { 2 } else { 1 }
    }

    /// The slot for these digits and whether to negate its point; `None` if they are all zero.
    #[inline]
    pub fn locate(self, digits: &[i32]) -> Option<(usize, bool)> {
        let index = match self {
            Self::Joint(radius) => (2 * i32::from(radius) + 1) * digits[0] + digits[1],
            _ => digits[0],
        };
        let slot = index.unsigned_abs() as usize >> u8::from(self == Self::Odd);
        (index != 0).then_some((slot, index < 0))
    }
}

impl Table {
    /// The odd multiples that a width-w NAF uses.
    pub fn for_width(w: u32) -> Self {
        Self::OddMultiples {
            largest: (1 << (w - 1)) - 1,
            skip_threes: false,
        }
    }

    /// Where its points stand.
    pub fn layout(&self) -> Layout {
        match self {
            Self::OddMultiples { .. } => Layout::Odd,
            Self::Program(program) => program.layout,
        }
    }

    /// How many slots it takes, with the inputs and any that no digit names.
    pub fn slots(&self) -> usize {
        1 + match self {
            Self::OddMultiples { largest, .. } => *largest as usize / 2,
            Self::Program(program) => program
                .entries
                .iter()
                .map(|entry| entry.0)
                .max()
                .unwrap_or(0),
        }
    }

    /// How many points it holds besides the inputs.
    pub fn points(&self) -> usize {
        match *self {
            Self::OddMultiples {
                largest,
                skip_threes,
            } => (largest / 2 - u32::from(skip_threes) * ((largest + 3) / 6)) as usize,
            Self::Program(ref program) => program.entries.len() - program.layout.scalars(),
        }
    }

    /// The table that runs `steps` and keeps `entries`, each as (slot, value).
    pub(crate) fn with_entries(
        layout: Layout,
        steps: Vec<Instruction>,
        entries: Vec<(usize, usize)>,
    ) -> Self {
        Self::Program(Program {
            steps,
            entries,
            fuses_pairs: false,
            layout,
        })
    }

    /// The table that runs `steps` and keeps the values whose digits pass `keep`.
    pub(crate) fn program(
        layout: Layout,
        steps: Vec<Instruction>,
        keep: fn([i32; 2]) -> bool,
    ) -> Self {
        let mut values = [[1, 0], [0, 1]][..layout.scalars()].to_vec();
        for step in &steps {
            let combine =
                |u: usize, v: usize, sign: i32| [0, 1].map(|i| values[u][i] + sign * values[v][i]);
            values.push(match *step {
                Instruction::Mul(base, u) => combine(u, u, base as i32 - 1),
                Instruction::Neg(u) => combine(u, u, -2),
                Instruction::Sub(u, v) => combine(u, v, -1),
                Instruction::Add(u, v) => combine(u, v, 1),
            });
        }
        let kept = values
            .iter()
            .enumerate()
            .filter(|(_, digits)| keep(**digits));
        let entries = kept.filter_map(|(value, digits)| {
            let (slot, negate) = layout.locate(digits)?;
            debug_assert!(!negate, "a program makes the positive one of each pair");
            Some((slot, value))
        });
        Self::Program(Program {
            steps,
            entries: entries.collect(),
            fuses_pairs: true,
            layout,
        })
    }
}
