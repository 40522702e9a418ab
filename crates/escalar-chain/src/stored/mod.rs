//! The chain file: a chain that is found once and run many times.

mod json;
mod read;
mod write;

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::chain::Workload;
use crate::costs::Costs;
use crate::error::{Error, error};
use crate::integer::{Magnitude, from_words, magnitude};
use crate::method::{Arity, Family, Recoder, method_of, recoder};
use crate::routine::Routine;
use crate::table::Table;
use crate::{Chain, Integer, Method};

pub use read::chains_from_json;

/// The version of the chain file.
const FORMAT: i64 = 1;

/// The longest product of several chains. An evaluator keeps all their steps but the last chain's.
pub(crate) const MAX_PRODUCT_BITS: u64 = 1 << 16;

/// A chain for fixed scalars, or several chains to apply in turn, as a chain file holds them.
///
/// It comes from [`Search`](crate::Search), or parses from the file's JSON. Parsing checks that the
/// file makes its scalars as integers, so it is right on every curve. [`StoredChain::method`] runs
/// it. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredChain(Arc<Contents>);

/// What a chain file holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Contents {
    /// Where it came from. In a file that was read, this is anyone's text.
    pub method: String,
    /// What the whole makes.
    pub scalars: Vec<Integer>,
    /// At least one. If there are more, each has one scalar.
    pub stages: Vec<Stage>,
    /// The whole computation, if the file spells it out.
    pub routine: Option<Routine>,
    /// What the search said. A file is not believed on this.
    pub verdict: Option<Verdict>,
    plan: Plan,
}

/// One chain of a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Stage {
    /// What its terms make.
    pub scalars: Vec<Integer>,
    /// The multiplications by each base, outside the table.
    pub multiplications: Vec<(u32, u64)>,
    /// The additions outside the table.
    pub additions: u64,
    /// The table's points besides the inputs.
    pub table_points: usize,
    terms: Terms,
    routine: Option<Routine>,
}

/// What a search says of its result.
#[derive(Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The costs that it searched under.
    pub costs: Costs,
    /// The cost of the routine, in thousandths of M.
    pub cost: u64,
    /// Whether no chain in `space` is cheaper.
    pub is_exact: bool,
    /// The chains that it looked among.
    pub space: String,
}

/// What an evaluator runs.
#[derive(Debug, PartialEq, Eq)]
struct Plan {
    terms: Terms,
    tables: Vec<Table>,
}

impl Plan {
    fn of(routine: &Routine) -> Self {
        let mut chain = Chain::default();
        let tables = alloc::vec![routine.split(&mut chain)];
        let terms = Terms::of(&chain, routine.inputs);
        Self { terms, tables }
    }
}

/// A [`Chain`] without its inline room, since a file may hold thousands.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Terms {
    bases: Vec<u32>,
    scalars: usize,
    /// Most significant first.
    digits: Vec<i32>,
    exponents: Vec<u32>,
}

impl Terms {
    fn of(chain: &Chain, scalars: usize) -> Self {
        Self {
            bases: chain.bases().into(),
            scalars,
            digits: chain.terms().flat_map(|t| t.digits()).copied().collect(),
            exponents: chain.terms().flat_map(|t| t.exponents()).copied().collect(),
        }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = (&[i32], &[u32])> + Clone {
        (self.digits.chunks_exact(self.scalars)).zip(self.exponents.chunks_exact(self.bases.len()))
    }

    fn copy_to(&self, chain: &mut Chain) {
        chain.reset(&self.bases, self.scalars);
        (self.iter().rev()).for_each(|(digits, exponents)| chain.push(digits, exponents));
    }

    fn chain(&self) -> Chain {
        let mut chain = Chain::default();
        self.copy_to(&mut chain);
        chain
    }

    /// The largest exponent of each base.
    fn multiplications(&self) -> Vec<(u32, u64)> {
        let chain = self.chain();
        (self.bases.iter().map(|&base| (base, chain.scalings(base)))).collect()
    }
}

impl Stage {
    /// Its terms.
    pub fn chain(&self) -> Chain {
        self.terms.chain()
    }

    /// A chain whose every term is one point of the table.
    pub(crate) fn searched(
        scalars: &[Integer],
        chain: &Chain,
        routine: Routine,
        table_points: usize,
    ) -> Self {
        let terms = Terms::of(chain, scalars.len());
        Self {
            scalars: scalars.into(),
            multiplications: terms.multiplications(),
            additions: chain.terms().len().saturating_sub(1) as u64,
            table_points,
            terms,
            routine: Some(routine),
        }
    }

    /// Terms that run by `plan`.
    fn planned(scalars: Vec<Integer>, terms: Terms, routine: Option<Routine>, plan: &Plan) -> Self {
        Self {
            scalars,
            multiplications: terms.multiplications(),
            additions: plan.terms.chain().additions(&plan.tables),
            table_points: plan.tables.iter().map(Table::points).sum(),
            terms,
            routine,
        }
    }
}

impl StoredChain {
    pub(crate) fn searched(
        method: String,
        scalars: Vec<Integer>,
        stages: Vec<Stage>,
        routine: Routine,
        verdict: Verdict,
    ) -> Self {
        Self(Arc::new(Contents {
            method,
            scalars,
            stages,
            plan: Plan::of(&routine),
            routine: Some(routine),
            verdict: Some(verdict),
        }))
    }

    /// The scalars that it makes. Of several chains, the product.
    pub fn scalars(&self) -> &[Integer] {
        &self.0.scalars
    }

    /// The method that runs this chain, and refuses any scalars but its own.
    pub fn method(&self) -> Method {
        method_of(Recoder::Stored(self.clone()))
    }

    /// Its cost in field multiplications, table included, if it came straight from a search.
    pub fn cost(&self) -> Option<f64> {
        let verdict = self.0.verdict.as_ref()?;
        Some(verdict.cost as f64 / f64::from(Costs::UNIT))
    }

    /// Whether it came straight from a search that proved it cheapest for its bases and table size.
    pub fn is_exact(&self) -> bool {
        (self.0.verdict.as_ref()).is_some_and(|verdict| verdict.is_exact)
    }

    /// The chain file, as one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&write::Written(&*self.0)).expect("every key is text")
    }
}

impl Contents {
    /// The file's program, or else the one that an evaluator would run.
    pub fn whole_routine(&self) -> Routine {
        let evaluated = || Routine::of_prepared(&self.plan.terms.chain(), &self.plan.tables);
        self.routine.clone().unwrap_or_else(evaluated)
    }

    /// The multiplications by 2, 3 and each other base that occurs, and then the additions, in all
    /// chains together and outside their tables.
    pub fn operations(&self) -> (BTreeMap<u32, u64>, u64) {
        let mut counts = BTreeMap::from([(2, 0), (3, 0)]);
        let all = self.stages.iter().flat_map(|stage| &stage.multiplications);
        for &(base, count) in all.filter(|(_, count)| *count > 0) {
            *counts.entry(base).or_default() += count;
        }
        let additions = self.stages.iter().map(|stage| stage.additions).sum();
        (counts, additions)
    }

    /// The points of the largest table, besides its inputs.
    pub fn table_points(&self) -> usize {
        let each = self.stages.iter().map(|stage| stage.table_points);
        each.max().unwrap_or(0)
    }
}

/// What `stored` holds.
pub fn contents(stored: &StoredChain) -> &Contents {
    &stored.0
}

/// The chain file that `method` makes of `scalars`.
pub fn store(method: &Method, scalars: &[Integer]) -> Result<StoredChain, Error> {
    if scalars.is_empty() {
        return Err(error!("there are no scalars"));
    }
    let recoder = (recoder(method).cloned()).unwrap_or(Recoder::usual(scalars.len()));
    let k: Vec<_> = scalars.iter().map(magnitude).collect();
    recoder.check(&k)?;
    match &recoder {
        Recoder::Optimal(optimal) => return optimal.search.run(scalars),
        Recoder::Stored(stored) => return Ok(stored.clone()),
        _ => (),
    }
    let mut chain = Chain::default();
    let tables = recoder.prepare(&k, &mut chain);
    let terms = Terms::of(&chain, k.len());
    let plan = Plan { terms, tables };
    // With its usual tables, a method prepares its own terms.
    if plan.tables != recoder.tables(k.len()) {
        recoder.recode_into(&k, &mut chain);
    }
    let stage = Stage::planned(scalars.into(), Terms::of(&chain, k.len()), None, &plan);
    Ok(StoredChain(Arc::new(Contents {
        method: recoder.to_string(),
        scalars: scalars.into(),
        stages: alloc::vec![stage],
        routine: None,
        verdict: None,
        plan,
    })))
}

impl Family for Contents {
    /// Terms cannot say "and then", so several chains give their product's NAF.
    fn recode(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        match &self.stages[..] {
            [only] => only.terms.copy_to(chain),
            _ => Recoder::Naf.recode_into(k, chain),
        }
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        Vec::new()
    }

    fn arity(&self) -> Arity {
        Arity::Exactly(self.scalars.len())
    }

    fn check(&self, k: &[Magnitude<'_>]) -> Result<(), Error> {
        let is_own = |(k, own): (&Magnitude<'_>, &Integer)| {
            let size = from_words(k.words);
            *own == if k.negative { -size } else { size }
        };
        match k.iter().zip(&self.scalars).all(is_own) {
            true => Ok(()),
            false => Err(error!("{self} was made for another scalar")),
        }
    }

    fn prepare(&self, _: &[Magnitude<'_>], chain: &mut Chain) -> Vec<Table> {
        self.plan.terms.copy_to(chain);
        self.plan.tables.clone()
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the stored chain")
    }
}
