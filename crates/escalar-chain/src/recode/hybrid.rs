//! The hybrid binary-ternary forms of ADI11: Adikari, Dimitrov and Imbert, "Hybrid Binary-Ternary
//! Number System for Elliptic Curve Cryptosystems", IEEE Transactions on Computers, 2011.
//!
//! Wherever a digit is assigned, its residue is the one in (−m/2, m/2].

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::hint::select_unpredictable;

use super::jsf::Jsf;
use super::rule::{self, Rule, mods};
use crate::Chain;
use crate::error::{Error, error};
use crate::integer::Magnitude;
use crate::internal::MAX_TABLE_POINTS;
use crate::method::parameters::small;
use crate::method::{Arity, Family};
use crate::routine::Instruction;
use crate::spec::{Spec, quoted};
use crate::table::{Layout, Table};

/// Algorithm 1. Its only digit is 1.
pub(crate) struct Hbtns;

impl Family for Hbtns {
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        rule::recode(self, [k[0]], chain);
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        vec![Table::for_width(2)]
    }

    fn modulus(&self) -> Option<u32> {
        Some(rule::modulus(self))
    }

    fn prefers_three(&self, k: &[u64]) -> bool {
        k[0].is_multiple_of(3)
    }
}

impl fmt::Display for Hbtns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("hbtns")
    }
}

impl Rule<1> for Hbtns {
    const BASES: &[u32] = &[2, 3];

    fn lookahead(&self) -> (u32, u32) {
        (1, 1)
    }

    #[inline]
    fn digits(&self, _: [u64; 1]) -> [i32; 1] {
        [1]
    }
}

/// Algorithm 2, the w-HBTF. Digits are coprime to w and at most w/2 in size, and each term's
/// weight is at least w times the one below it.
///
/// The paper asks for both 2 and 3 to divide w. The rule is sound for pure powers too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hbtf {
    w: u32,
    twos: u32,
    threes: u32,
}

impl Hbtf {
    /// `None` unless w = 2^b·3^t > 1.
    fn new(w: u32) -> Option<Self> {
        let twos = w.trailing_zeros();
        let odd = w.checked_shr(twos)?;
        let threes = odd.ilog(3);
        (w > 1 && 3u32.pow(threes) == odd).then_some(Self { w, twos, threes })
    }

    /// The number of positive digits, φ(w)/2, rounded up.
    fn digit_count(self) -> u32 {
        let odd = if self.twos > 0 { self.w / 2 } else { self.w };
        let coprime = if self.threes > 0 { odd / 3 * 2 } else { odd };
        coprime.div_ceil(2)
    }

    fn table(self) -> Table {
        let half = self.w / 2;
        if self.twos == 0 {
            // Even digits occur. Value i is (i + 1)·P.
            let step = |i| {
                if i == 1 {
                    Instruction::Mul(2, 0)
                } else {
                    Instruction::Add(i - 1, 0)
                }
            };
            let steps = (1..half as usize).map(step).collect();
            return Table::program(Layout::Any, steps, |[digit, _]| digit % 3 != 0);
        }
        let skip_threes = self.threes > 0;
        let is_digit = |d: &u32| d % 2 == 1 && !(skip_threes && d.is_multiple_of(3));
        Table::OddMultiples {
            largest: (1..=half).rfind(is_digit).unwrap_or(1),
            skip_threes,
        }
    }
}

impl TryFrom<&Spec<'_>> for Hbtf {
    type Error = Error;

    fn try_from(spec: &Spec<'_>) -> Result<Self, Error> {
        let w = spec.values(["w"])?[0].unwrap_or("18");
        match small(w)?.and_then(Self::new) {
            Some(form) if form.digit_count() <= MAX_TABLE_POINTS => Ok(form),
            _ => Err(error!(
                "hbtf: w must be 2^b*3^t, above 1, with at most {MAX_TABLE_POINTS} table points \
                 (such as 6, 12, 18, 24, 36 or 48), not {}",
                quoted(w)
            )),
        }
    }
}

impl Family for Hbtf {
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        rule::recode(self, [k[0]], chain);
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        vec![self.table()]
    }

    fn modulus(&self) -> Option<u32> {
        Some(rule::modulus(self))
    }
}

impl fmt::Display for Hbtf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hbtf:w={}", self.w)
    }
}

impl Rule<1> for Hbtf {
    const BASES: &[u32] = &[2, 3];

    fn lookahead(&self) -> (u32, u32) {
        (self.twos.max(1), self.threes.max(1))
    }

    #[inline]
    fn digits(&self, [k]: [u64; 1]) -> [i32; 1] {
        [mods(k, self.w)]
    }
}

/// The binary/ternary method of Ciet, Joye, Lauter and Montgomery. Its terms are the 6-HBTF's.
pub(crate) struct BinaryTernary;

impl BinaryTernary {
    const FORM: Hbtf = Hbtf {
        w: 6,
        twos: 1,
        threes: 1,
    };
}

impl Family for BinaryTernary {
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        Self::FORM.recode(k, chain);
    }

    fn tables(&self, scalars: usize) -> Vec<Table> {
        Self::FORM.tables(scalars)
    }

    fn modulus(&self) -> Option<u32> {
        Self::FORM.modulus()
    }
}

impl fmt::Display for BinaryTernary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("binary-ternary")
    }
}

/// Algorithm 3, the HBTJF. Digits lie in [−2, 3] (negated for a negative scalar), and no pair has
/// 2 or 3 as a common factor.
pub(crate) struct Hbtjf;

impl Hbtjf {
    /// The 14 points of the paper's Table 2, in pairs aP ± bQ.
    fn table() -> Table {
        let [p, q, p2, p3, q2, q3] = [0, 1, 2, 3, 4, 5];
        let mut steps = vec![
            Instruction::Mul(2, p),
            Instruction::Add(p2, p),
            Instruction::Mul(2, q),
            Instruction::Add(q2, q),
        ];
        let pairs = [
            (p, q),
            (p2, q),
            (p3, q),
            (p, q2),
            (p3, q2),
            (p, q3),
            (p2, q3),
        ];
        for (u, v) in pairs {
            steps.extend([Instruction::Add(u, v), Instruction::Sub(u, v)]);
        }
        Table::program(Layout::Joint(3), steps, |[a, b]| a * b != 0 || a + b == 1)
    }
}

impl Family for Hbtjf {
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

impl fmt::Display for Hbtjf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("hbtjf")
    }
}

impl Rule<2> for Hbtjf {
    const BASES: &[u32] = &[2, 3];

    fn lookahead(&self) -> (u32, u32) {
        (1, 1)
    }

    #[inline]
    fn digits(&self, k: [u64; 2]) -> [i32; 2] {
        k.map(|k| mods(k, 6))
    }
}

/// Algorithm 4, the RHBTJF. Digits are −1, 0 and 1.
pub(crate) struct Rhbtjf;

impl Family for Rhbtjf {
    fn arity(&self) -> Arity {
        Arity::Exactly(2)
    }

    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        rule::recode(self, [k[0], k[1]], chain);
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        vec![Jsf::table()]
    }

    fn modulus(&self) -> Option<u32> {
        Some(rule::modulus(self))
    }

    /// Digits taken mod 3 are followed by a division by 3.
    fn prefers_three(&self, k: &[u64]) -> bool {
        k.iter().any(|k| k % 2 == 1) && k.iter().all(|k| k % 4 != 0)
    }
}

impl fmt::Display for Rhbtjf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("rhbtjf")
    }
}

impl Rule<2> for Rhbtjf {
    const BASES: &[u32] = &[2, 3];

    fn lookahead(&self) -> (u32, u32) {
        (2, 1)
    }

    #[inline]
    fn digits(&self, k: [u64; 2]) -> [i32; 2] {
        let one_is_multiple_of_four = k[0].is_multiple_of(4) | k[1].is_multiple_of(4);
        k.map(|k| select_unpredictable(one_is_multiple_of_four, mods(k, 4), mods(k, 3)))
    }
}
