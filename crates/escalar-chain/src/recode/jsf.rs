//! Solinas's joint sparse form.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::rule::{self, Rule, mods};
use crate::Chain;
use crate::integer::Magnitude;
use crate::method::{Arity, Family};
use crate::routine::Instruction;
use crate::table::{Layout, Table};

/// Digits are −1, 0 and 1, and of any three columns in a row at least one is zero.
pub(crate) struct Jsf;

impl Jsf {
    /// P + Q and P − Q, which serve any joint form with digits −1, 0 and 1.
    pub(crate) fn table() -> Table {
        let steps = vec![Instruction::Add(0, 1), Instruction::Sub(0, 1)];
        Table::program(Layout::Joint(1), steps, |_| true)
    }
}

impl Family for Jsf {
    fn arity(&self) -> Arity {
        Arity::Exactly(2)
    }

    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        rule::recode(self, [k[0], k[1]], chain);
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        vec![Self::table()]
    }

    fn modulus(&self) -> Option<u32> {
        Some(rule::modulus(self))
    }
}

impl fmt::Display for Jsf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("jsf")
    }
}

impl Rule<2> for Jsf {
    const BASES: &[u32] = &[2];

    fn lookahead(&self) -> (u32, u32) {
        (3, 1)
    }

    #[inline]
    fn digits(&self, [k, l]: [u64; 2]) -> [i32; 2] {
        // The NAF's digit, or its opposite where that aligns the next digit with the other's.
        let digit = |own: u64, other: u64| {
            let naf = (own % 2) as i32 * mods(own, 4);
            let flip = matches!(own % 8, 3 | 5) & (other % 4 == 2);
            naf * (1 - 2 * i32::from(flip))
        };
        [digit(k, l), digit(l, k)]
    }
}
