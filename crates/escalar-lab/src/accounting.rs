//! Each paper's rules for which operations a multiplication takes.

use std::cell::RefCell;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use escalar::{Multiplier, Point};
use escalar_chain::internal::{
    Arity, Costs, Instruction, Magnitude, Operation, Recoder, Routine, Table, Workload, magnitude,
    same_name, unknown_name,
};
use escalar_chain::{Chain, Error, Integer, Order};
use escalar_curve::{Evaluation, Group, PointOps};
use rayon::prelude::*;

use crate::threads;

/// CT13, Section V-B: 2I + M + S with I = 15M.
pub(crate) const CT13_TO_AFFINE: f64 = 31.8;
/// ADI11 times its inversions and gives them no weight. This is the least that RMD15 cites.
const ADI11_INVERSION: f64 = 30.0;
/// 3M in Montgomery's trick, and 3M + S to divide by Z² and Z³.
const ADI11_TO_AFFINE: f64 = 6.8;

/// A step by √−3 is 3M + 2S, and no paper's costs have it.
const THETA: f64 = 4.6;
/// A doubling and a mixed addition on the tuned engine where a = 0, and the last division.
const TUNED: [f64; 3] = [6.2, 10.4, 3.8];

/// Whose rules to count by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "`rules` describes each")]
pub enum Accounting {
    #[default]
    Bblp07,
    Di06,
    Ct13,
    Adi11,
    Rmd15,
}

impl Accounting {
    const NAMES: [(Self, &str); 5] = [
        (Self::Bblp07, "bblp07"),
        (Self::Di06, "di06"),
        (Self::Ct13, "ct13"),
        (Self::Adi11, "adi11"),
        (Self::Rmd15, "rmd15"),
    ];

    /// The rules in words, for an order or for each method's usual one.
    pub fn rules(self, order: Option<Order>) -> &'static str {
        match (self, order) {
            (_, Some(Order::RightToLeft)) => {
                "right to left: there is no table, each size of digit has a sum of its own, and \
                 every addition is full"
            }
            (Self::Bblp07, _) => {
                "the table is charged; an addition is mixed with an input point, a readdition \
                 with a point that was added before, and otherwise full"
            }
            (Self::Ct13, None) => {
                "the table is free, and every addition is mixed; mbns runs right to left, so its \
                 additions are full"
            }
            (Self::Di06 | Self::Ct13, _) => "the table is free, and every addition is mixed",
            (Self::Adi11, _) => {
                "the table is charged, and made affine for one inversion (taken as 30M) and 6.8M \
                 a point; every later addition is mixed"
            }
            (Self::Rmd15, _) => {
                "the table is charged, and every point is affine, so every addition is mixed; a \
                 doubling before an addition merges with it where the costs have a cheaper \
                 dbladd"
            }
        }
    }

    /// The order in which `recoder` runs unless another is asked for.
    pub(crate) fn usual_order(self, recoder: &Recoder) -> Order {
        match (self, recoder) {
            (Self::Ct13, Recoder::Mbns(_)) => Order::RightToLeft,
            _ => Order::LeftToRight,
        }
    }

    /// The operations for each case, on the threads of the current pool.
    pub(crate) fn tallies(
        self,
        recoder: &Recoder,
        order: Option<Order>,
        cases: &[Vec<Integer>],
    ) -> Result<Vec<Tally>> {
        let tally = |case: &Vec<Integer>| {
            threads::check()?;
            self.tally(recoder, order, case)
        };
        // The first case finds most errors, and builds what the recoder shares between threads.
        let mut tallies = Vec::with_capacity(cases.len());
        for part in [&cases[..cases.len().min(1)], &cases[cases.len().min(1)..]] {
            let results: Vec<_> = part.par_iter().map(tally).collect();
            for result in results {
                tallies.push(result?);
            }
        }
        Ok(tallies)
    }

    /// As in `mul`, a recoder for one scalar computes each multiple of a sum apart.
    pub(crate) fn tally(
        self,
        recoder: &Recoder,
        order: Option<Order>,
        scalars: &[Integer],
    ) -> Result<Tally> {
        let scalars: Vec<_> = scalars.iter().map(magnitude).collect();
        let mut tally = Tally::default();
        for (i, part) in parts(recoder, &scalars).enumerate() {
            recoder.check(part)?;
            match order.unwrap_or(self.usual_order(recoder)) {
                Order::LeftToRight => self.left_to_right(recoder, part, &mut tally)?,
                _ => right_to_left(recoder, part, &mut tally)?,
            }
            tally.main[Operation::Add as usize] += u32::from(i > 0);
        }
        Ok(tally)
    }

    fn left_to_right(
        self,
        recoder: &Recoder,
        k: &[Magnitude<'_>],
        tally: &mut Tally,
    ) -> Result<()> {
        let mut chain = Chain::default();
        let is_table_free = matches!(self, Self::Di06 | Self::Ct13);
        let mut tables = if is_table_free {
            recoder.tables(k.len())
        } else {
            Vec::new()
        };
        // `prepare` moves work from some chains into their tables, where it must not become free.
        if tables.is_empty() {
            tables = recoder.prepare(k, &mut chain);
        } else {
            recoder.recode_into(k, &mut chain);
        }
        let points = tables.iter().map(Table::points).sum::<usize>() as u32;
        let additions = chain.additions(&tables);
        tally.points += points;
        tally.terms += chain.terms().len() as u32;
        if chain.terms().len() == 0 {
            return Ok(());
        }
        if is_table_free {
            if let Recoder::Stored(_) = recoder {
                let mut own = Chain::default();
                recoder.recode_into(k, &mut own);
                if !own.is_chained() {
                    (chain, tally.points) = (own, tally.points - points);
                }
            }
            tally.main[Operation::Madd as usize] += additions as u32;
            for &base in chain.bases() {
                tally.scale(base, chain.scalings(base) as u32)?;
            }
            return Ok(());
        }

        let routine = Routine::of_prepared(&chain, &tables);
        let mut operations = Vec::with_capacity(routine.instructions.len());
        for (instruction, operation) in routine.instructions.iter().zip(routine.operations()) {
            match *instruction {
                Instruction::Mul(base, _) => operations.push(multiplication(base)?),
                _ => operations.extend(operation),
            }
        }
        let scalings: u64 = chain.bases().iter().map(|&base| chain.scalings(base)).sum();
        let in_table = operations
            .len()
            .saturating_sub((scalings + additions) as usize);
        for (i, &operation) in operations.iter().enumerate() {
            let is_main = i >= in_table;
            let is_affine = self == Self::Rmd15 || (self == Self::Adi11 && is_main);
            let is_mixed = is_affine && operation.base().is_none();
            let counts = if is_main {
                &mut tally.main
            } else {
                &mut tally.table
            };
            counts[if is_mixed { Operation::Madd } else { operation } as usize] += 1;
            let follows_doubling = i > in_table && operations[i - 1] == Operation::Dbl;
            tally.mergeable += u32::from(self == Self::Rmd15 && is_mixed && follows_doubling);
        }
        if self == Self::Adi11 && points > 0 {
            tally.in_table += ADI11_INVERSION + ADI11_TO_AFFINE * f64::from(points);
        }
        Ok(())
    }
}

impl FromStr for Accounting {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::NAMES.iter().find(|(_, known)| same_name(known, name));
        let unknown = || unknown_name("accounting", name, Self::NAMES.map(|(_, name)| name));
        found.map(|&(accounting, _)| accounting).ok_or_else(unknown)
    }
}

impl fmt::Display for Accounting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

/// The scalars of each chain that `recoder` writes for a sum.
pub(crate) fn parts<'a, T>(recoder: &Recoder, scalars: &'a [T]) -> std::slice::Chunks<'a, T> {
    let is_apart = recoder.arity() == Arity::Exactly(1);
    scalars.chunks(if is_apart { 1 } else { scalars.len() })
}

fn multiplication(base: u32) -> Result<Operation> {
    Operation::for_base(base).with_context(|| {
        format!("no cost table prices a multiplication by {base}; they know 2, 3, 5, 7 and 11")
    })
}

/// What one multiplication takes. No cost table is needed to count it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub terms: u32,
    /// The table's points besides the inputs.
    pub points: u32,
    /// By [`Operation`].
    main: [u32; Operation::ALL.len()],
    table: [u32; Operation::ALL.len()],
    /// How many pairs of a doubling and an addition may be one `dbladd`.
    mergeable: u32,
    /// The M in the table that are no curve operation, such as those that make it affine.
    in_table: f64,
    /// The steps by √−3.
    pub thetas: u32,
}

impl Tally {
    /// For `glv` or `eisenstein`, on a multiple of G. Every addition is mixed, and the table is what
    /// else the engine counts.
    pub fn of_split(multiplier: &Multiplier, g: &Point, k: &Integer) -> Result<Self> {
        let (_, counts) = multiplier.count_vartime(&[(k, g)])?;
        let chain = escalar::internal::split_chain(multiplier, k)?.context("the curve has no G")?;
        let [doublings, thetas, additions] = chain.operations();
        let all = counts.multiplications as f64 + 0.8 * counts.squarings as f64;
        let main = TUNED[0] * f64::from(doublings)
            + TUNED[1] * f64::from(additions)
            + THETA * f64::from(thetas);
        let mut tally = Self {
            terms: additions + 1,
            points: chain.digits.slots() as u32 - 1,
            in_table: (all - main - TUNED[2]).max(0.0),
            thetas,
            ..Self::default()
        };
        tally.main[Operation::Dbl as usize] = doublings;
        tally.main[Operation::Madd as usize] = additions;
        Ok(tally)
    }

    fn scale(&mut self, base: u32, count: u32) -> Result<()> {
        if count > 0 {
            self.main[multiplication(base)? as usize] += count;
        }
        Ok(())
    }

    /// How often it does this, in the table too if that is charged.
    pub fn count(&self, operation: Operation) -> u32 {
        self.main[operation as usize] + self.table[operation as usize]
    }

    /// Additions of every kind.
    pub fn additions(&self) -> u32 {
        let kinds = [Operation::Add, Operation::Readd, Operation::Madd];
        kinds.into_iter().map(|kind| self.count(kind)).sum()
    }

    /// The whole cost in M. An operation that it needs and `costs` lack is an error.
    pub fn cost(&self, costs: &Costs) -> Result<f64> {
        let [double, add, merged] =
            [Operation::Dbl, Operation::Madd, Operation::DblAdd].map(|one| costs.get(one));
        let saving = || (double? + add?).checked_sub(merged?);
        let saved = f64::from(self.mergeable) * f64::from(saving().unwrap_or(0));
        Ok(
            self.table_cost(costs)? + price(&self.main, costs)? + THETA * f64::from(self.thetas)
                - saved / f64::from(Costs::UNIT),
        )
    }

    /// The table's share of it.
    pub fn table_cost(&self, costs: &Costs) -> Result<f64> {
        Ok(price(&self.table, costs)? + self.in_table)
    }
}

fn price(counts: &[u32], costs: &Costs) -> Result<f64> {
    let mut total = 0;
    for (operation, &count) in Operation::ALL
        .into_iter()
        .zip(counts)
        .filter(|(_, count)| **count > 0)
    {
        total += u64::from(count) * u64::from(costs.require(operation)?);
    }
    Ok(total as f64 / f64::from(Costs::UNIT))
}

/// Runs the real evaluator on a group that only counts.
fn right_to_left(recoder: &Recoder, k: &[Magnitude<'_>], tally: &mut Tally) -> Result<()> {
    let counter = Counter::default();
    let terms: Vec<_> = k.iter().map(|&k| (k, ())).collect();
    escalar_curve::sum(&counter, recoder, Order::RightToLeft, &terms);
    for (base, count) in counter.0.into_inner() {
        match base {
            Some(base) => tally.scale(base, count)?,
            None => tally.main[Operation::Add as usize] += count,
        }
    }
    let mut chain = Chain::default();
    recoder.recode_into(k, &mut chain);
    tally.terms += chain.terms().len() as u32;
    Ok(())
}

/// Notes each run of a base, and each addition as `None`. It builds no tables.
#[derive(Default)]
struct Counter(RefCell<Vec<(Option<u32>, u32)>>);

impl PointOps for Counter {
    type Point = ();
    type Addend = ();

    fn identity(&self) {}

    fn load(&self, (): &(), _: bool, _: bool) {}

    fn scale(&self, (): &mut (), base: u32, count: u32, _: bool) {
        self.0.borrow_mut().push((Some(base), count));
    }

    fn accumulate(&self, p: &mut (), q: &(), _: bool, _: bool) -> bool {
        self.add_point(p, q)
    }
}

impl Group for Counter {
    type Input = ();

    fn start(&self, (): &()) {}

    fn opposite(&self, (): &()) {}

    fn add_point(&self, (): &mut (), (): &()) -> bool {
        self.0.borrow_mut().push((None, 1));
        false
    }

    fn run(&self, _: &Chain, _: &[Table], _: &[()], _: bool) -> Option<Evaluation<()>> {
        None
    }
}
