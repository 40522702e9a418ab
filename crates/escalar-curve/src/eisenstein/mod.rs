//! Chains in the bases 2 and θ = √−3, on y² = x³ + b over a prime p ≡ 1 mod 3.
//!
//! The map ω: (x, y) ↦ (βx, y) has ω² + ω + 1 = 0, so a scalar's two GLV halves are one Eisenstein
//! integer a + bω. θ = 1 + 2ω takes a factor 3 out of its norm for 3M + 2S, and the six units are
//! free digits. Interleaved wNAFs of the halves are such a chain too, without θ, so both methods share
//! the tables and the evaluator. `docs/methods.md` derives it all.

mod cursor;
mod digits;
mod evaluate;
mod recode;
mod search;

use smallvec::SmallVec;

pub use evaluate::Omega;
pub use recode::{STORED_ROWS, radix_eight};

use digits::{FOUR, Pair};

/// A walk whose digits cover the 63 nonzero residues modulo 8.
const ELEVEN: [Pair; 11] = [
    Pair(1, 0),
    Pair(2, 0),
    Pair(2, 1),
    Pair(3, 2),
    Pair(3, 1),
    Pair(3, 0),
    Pair(4, 1),
    Pair(4, 0),
    Pair(3, -1),
    Pair(2, -2),
    Pair(3, -2),
];

/// The points of a table, each of which serves times every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// P, 3P, 5P, …: this many.
    Odd(u32),
    /// P alone, with all six units.
    Units,
    /// Those of the norms 1, 7, 13 and 19.
    Four,
    /// One for each residue modulo 8, up to a unit.
    Eleven,
}

impl Digits {
    /// The slots of a walk.
    fn walk(self) -> &'static [Pair] {
        match self {
            Self::Odd(_) | Self::Units => &digits::UNITS[..1],
            Self::Four => &FOUR,
            Self::Eleven => &ELEVEN,
        }
    }

    /// How many points.
    pub fn slots(self) -> usize {
        match self {
            Self::Odd(count) => count as usize,
            _ => self.walk().len(),
        }
    }
}

/// A unit times a table's point, times 2^twos·θ^thetas.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
struct Term {
    twos: u16,
    thetas: u16,
    /// 6·slot + unit.
    digit: u16,
    /// 1 if the table is the generator's. A `bool` would leave padding, which slows every copy.
    stored: u16,
}

type Terms = SmallVec<[Term; 96]>;

/// A multiple of one point, with or without a multiple of the generator.
#[derive(Clone, Debug)]
pub struct SplitChain {
    /// The point's table.
    pub digits: Digits,
    /// The lowest first. Neither exponent ever falls.
    terms: Terms,
}

impl SplitChain {
    /// Its doublings, steps θ, and additions.
    pub fn operations(&self) -> [u32; 3] {
        let top = self.terms.last().copied().unwrap_or_default();
        [
            top.twos.into(),
            top.thetas.into(),
            (self.terms.len() as u32).saturating_sub(1),
        ]
    }
}
