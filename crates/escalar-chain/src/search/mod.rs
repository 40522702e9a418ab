//! The cheapest chain for a fixed scalar, or two, under given costs.

mod anneal;
mod beam;
mod free;
pub(crate) mod optimal;
mod points;
mod prices;
mod quotients;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use num_bigint::BigInt;

use crate::costs::Costs;
use crate::error::{Error, error};
use crate::integer::{Magnitude, from_bigint, magnitude, to_bigint};
use crate::internal::MAX_TABLE_POINTS;
use crate::method::parameters::List;
use crate::routine::{Builder, Routine, Signed};
use crate::stored::{MAX_PRODUCT_BITS, Stage, StoredChain, Verdict};
use crate::{Chain, Integer};
use points::Points;
use prices::{BASES, LOG2, Prices};
use quotients::{Exponents, Quotient};

/// The states that a proof may take, each a byte: with a table allowed it is only a start.
const MOST_STATES: u64 = 128 << 20;
const MOST_STATES_BESIDE_A_TABLE: u64 = 2 << 20;

/// Terms, least significant first.
type Path<const S: usize> = Vec<([i32; S], Exponents)>;

/// Finds the cheapest chain for a fixed *public* scalar, or for two, with its table of points.
///
/// ```
/// use escalar_chain::{Integer, Search, StoredChain};
///
/// let cofactor: Integer = "0xd201000000010001".parse()?;
/// let search = Search::new("bblp07-jacobian-3")?.table_size(0);
/// let found = search.run(&[cofactor.clone()])?;
/// assert!(found.is_exact() && found.cost() < Some(510.0));
///
/// let loaded: StoredChain = found.to_json().parse()?;
/// assert_eq!(loaded.scalars(), [cofactor]);
/// # Ok::<(), escalar_chain::Error>(())
/// ```
///
/// The same settings give the same chain on every machine, unless a time limit cuts in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    costs: Costs,
    bases: Vec<u32>,
    table_size: u32,
    effort: u32,
    seed: u64,
    time_limit: Option<Duration>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The share that is done, from 0 to 1.
    pub done: f64,
    /// The least cost so far, in M. With factors, of those that it has reached.
    pub cost: f64,
}

/// What to search for.
#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    /// One scalar, or two.
    Scalars(&'a [Integer]),
    /// A product, one factor after another.
    Factors(&'a [Integer]),
}

impl Search {
    /// A search in bases 2 and 3, with a table of up to 32 points.
    ///
    /// `costs` names a paper's table, as in `bblp07-jacobian-3`, or gives each cost in field
    /// multiplications, as in `dbl=7:tpl=12.6:add=15:readd=13.2:madd=10.2`, or does both.
    ///
    /// # Errors
    ///
    /// If `costs` does not parse.
    pub fn new(costs: &str) -> Result<Self, Error> {
        costs.parse().map(Self::with_costs)
    }

    fn with_costs(costs: Costs) -> Self {
        Self {
            costs,
            bases: alloc::vec![2, 3],
            table_size: 32,
            effort: 1,
            seed: 0,
            time_limit: None,
        }
    }

    /// Sets the bases: any of 2, 3, 5 and 7.
    #[must_use]
    pub fn bases(self, bases: &[u32]) -> Self {
        let mut bases = bases.to_vec();
        bases.sort_unstable();
        Self { bases, ..self }
    }

    /// Sets the most table points besides the inputs. It uses only as many as pay.
    #[must_use]
    pub fn table_size(self, table_size: u32) -> Self {
        Self { table_size, ..self }
    }

    /// Sets how many tables it tries, as a multiple of the default. With 0 it tries only a few
    /// standard ones.
    #[must_use]
    pub fn effort(self, effort: u32) -> Self {
        Self { effort, ..self }
    }

    /// Sets the seed for its random choices of table.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes it return its best chain so far after this time. It always finishes the table-free
    /// search in its first two bases.
    #[cfg(feature = "std")]
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        let time_limit = Some(limit);
        Self { time_limit, ..self }
    }

    /// The cheapest chain that it can find for \[k\]P, or for \[k\]P + \[l\]Q.
    ///
    /// # Errors
    ///
    /// If there are not one or two scalars, one has more than 8,192 bits (2,048 with three bases or
    /// four), a setting is out of range, or the costs lack an operation that a chain may need.
    pub fn run(&self, scalars: &[Integer]) -> Result<StoredChain, Error> {
        search(self, Goal::Scalars(scalars), &mut |_| true)
    }

    /// A chain for each factor, to be applied in turn.
    ///
    /// # Errors
    ///
    /// As for [`Search::run`], or if a factor is 0 or the product has more than 65,536 bits.
    pub fn run_factors(&self, factors: &[Integer]) -> Result<StoredChain, Error> {
        search(self, Goal::Factors(factors), &mut |_| true)
    }

    fn max_bits(&self) -> u64 {
        if self.bases.len() <= 2 { 8192 } else { 2048 }
    }

    /// Refuses settings that no scalar can make right.
    fn prices(&self, affine_inputs: bool) -> Result<Prices, Error> {
        if self.table_size > MAX_TABLE_POINTS {
            let size = self.table_size;
            return Err(error!(
                "a table holds up to {MAX_TABLE_POINTS} points, not {size}"
            ));
        }
        Prices::new(self.costs, &self.bases, self.table_size > 0, affine_inputs)
    }

    fn check_lengths(&self, scalars: &[Integer]) -> Result<(), Error> {
        let (limit, bases) = (self.max_bits(), List(&self.bases));
        match scalars.iter().map(Integer::bits).max() {
            Some(bits) if bits > limit => Err(error!(
                "a search in bases {bases} takes scalars of up to {limit} bits, not {bits}"
            )),
            _ => Ok(()),
        }
    }

    fn space(&self, goal: Goal<'_>) -> String {
        let each = match goal {
            Goal::Factors([_, _, ..]) => "a chain for each factor, ",
            _ => "",
        };
        let table = match self.table_size {
            0 => "no table".into(),
            1 => "at most 1 table point".into(),
            size => format!("at most {size} table points"),
        };
        format!("{each}bases {}, {table}", List(&self.bases))
    }

    /// The chain for scalars that passed the checks. `go_on` gets the share done and the cost.
    fn stage(
        &self,
        k: &[Magnitude<'_>],
        prices: &Prices,
        go_on: &mut dyn FnMut(f64, u64) -> bool,
    ) -> Found {
        match *k {
            [k, l] => self.stage_of([k, l], prices, go_on),
            _ => self.stage_of([k[0]], prices, go_on),
        }
    }

    fn stage_of<const S: usize>(
        &self,
        scalars: [Magnitude<'_>; S],
        prices: &Prices,
        go_on: &mut dyn FnMut(f64, u64) -> bool,
    ) -> Found {
        let k = Quotient::new(scalars);
        let table_free = |prices: &Prices, go_on: &mut dyn FnMut(f64) -> bool| match k.bits() {
            0 => Some(Vec::new()),
            _ => free::cheapest(&k, prices, go_on),
        };
        let candidate = |path| Candidate::new(&Points::inputs(), path, prices);
        let first = table_free(&prices.in_two_bases(), &mut |_| true);
        let mut best = candidate(first.expect("nothing stops it"));
        let mut is_proved = self.bases.len() <= 2;

        let most_states = match self.table_size {
            0 => MOST_STATES,
            _ => MOST_STATES_BESIDE_A_TABLE,
        };
        if !is_proved && free::states::<S>(k.bits(), prices) <= most_states {
            let share = f64::from(u8::from(self.table_size == 0));
            if let Some(path) = table_free(prices, &mut |done| go_on(share * done, best.cost)) {
                (best, is_proved) = (candidate(path), true);
            }
        }
        let mut is_exact = is_proved && self.table_size == 0;
        if !is_exact && k.bits() > 1 && go_on(0.0, best.cost) {
            best = anneal::improve(&k, best, prices, self, go_on);
        }
        is_exact = (is_exact && prices.is_priced_alike(&best.path, scalars[0])) || best.cost == 0;
        best.signed(scalars.map(|k| k.negative), prices, is_exact)
    }
}

/// Runs `search`, and calls `report` often. Its `false` acts as the time limit does.
pub fn search(
    search: &Search,
    goal: Goal<'_>,
    report: &mut dyn FnMut(Progress) -> bool,
) -> Result<StoredChain, Error> {
    let (Goal::Scalars(all) | Goal::Factors(all)) = goal;
    search.check_lengths(all)?;
    let (scalars, stages) = match goal {
        Goal::Scalars([_] | [_, _]) => (all.to_vec(), all.chunks(2)),
        Goal::Scalars(_) => {
            return Err(error!(
                "a search takes one scalar or two, not {}",
                all.len()
            ));
        }
        Goal::Factors(_) => (alloc::vec![product(all)?], all.chunks(1)),
    };
    let first_prices = search.prices(true)?;
    let later_prices = search.prices(stages.len() == 1)?;

    // WebAssembly may have no clock, so only a limit reads it.
    #[cfg(feature = "std")]
    let limit = (search.time_limit).map(|limit| (std::time::Instant::now(), limit));
    let weight = |scalars: &[Integer]| (scalars[0].bits() + 1) as f64;
    let total: f64 = stages.clone().map(weight).sum();
    let (mut done, mut cost, mut is_exact) = (0.0, 0, true);
    let mut routine = Routine::new(scalars.len());
    let mut found = Vec::new();
    for own in stages {
        let mut go_on = |share: f64, least: u64| {
            let is_wanted = report(Progress {
                done: done + share.min(1.0) * weight(own) / total,
                cost: (cost + least) as f64 / f64::from(Costs::UNIT),
            });
            #[cfg(feature = "std")]
            return is_wanted && limit.is_none_or(|(start, limit)| start.elapsed() < limit);
            #[cfg(not(feature = "std"))]
            is_wanted
        };
        // Only the first chain that does anything starts from an affine point.
        let is_first = routine.instructions.is_empty();
        let prices = if is_first {
            &first_prices
        } else {
            &later_prices
        };
        let k: Vec<_> = own.iter().map(magnitude).collect();
        let next = search.stage(&k, prices, &mut go_on);
        go_on(1.0, next.cost);
        (done, cost) = (done + weight(own) / total, cost + next.cost);
        is_exact &= next.is_exact;
        match is_first {
            true => routine = next.routine.clone(),
            false => routine.then(&next.routine),
        }
        found.push(Stage::searched(
            own,
            &next.chain,
            next.routine,
            next.table_points,
        ));
    }
    let verdict = Verdict {
        cost: routine.cost(&search.costs)?,
        costs: search.costs,
        is_exact,
        space: search.space(goal),
    };
    let method = format!("{}", optimal::Optimal::of(search));
    Ok(StoredChain::searched(
        method, scalars, found, routine, verdict,
    ))
}

fn product(factors: &[Integer]) -> Result<Integer, Error> {
    if let Some(i) = factors.iter().position(Integer::is_zero) {
        return Err(error!("factor {} is 0", i + 1));
    }
    let mut product = BigInt::from(1);
    for factor in factors {
        product *= to_bigint(factor);
        if product.bits().max(factors.len() as u64) > MAX_PRODUCT_BITS {
            let limit = MAX_PRODUCT_BITS;
            return Err(error!(
                "there may be {limit} factors, with a product of {limit} bits"
            ));
        }
    }
    match factors {
        [] => Err(error!("there are no factors")),
        _ => Ok(from_bigint(&product)),
    }
}

/// One chain, with its whole program.
struct Found {
    chain: Chain,
    routine: Routine,
    table_points: usize,
    cost: u64,
    is_exact: bool,
}

/// A chain for the scalars' absolute values, with only the table that it needs.
#[derive(Clone)]
struct Candidate<const S: usize> {
    table: Points<S>,
    path: Path<S>,
    cost: u64,
}

impl<const S: usize> Candidate<S> {
    fn new(table: &Points<S>, path: Path<S>, prices: &Prices) -> Self {
        let used: Vec<usize> = path.iter().map(|term| table.place(term.0).0).collect();
        let table = table.pruned(&used);
        let mut candidate = Self {
            table,
            path,
            cost: 0,
        };
        candidate.cost = candidate.signed([false; S], prices, false).cost;
        candidate
    }

    fn keep_cheaper(&mut self, other: Option<Self>) {
        if let Some(other) = other.filter(|other| other.cost < self.cost) {
            *self = other;
        }
    }

    /// The chain for the scalars with these signs.
    fn signed(&self, negative: [bool; S], prices: &Prices, is_exact: bool) -> Found {
        let flip = |digits: [i32; S]| -> [i32; S] {
            core::array::from_fn(|s| if negative[s] { -digits[s] } else { digits[s] })
        };
        let bases: Vec<u32> = prices.bases().map(|i| BASES[i]).collect();
        let mut chain = Chain::default();
        chain.reset(&bases, S);
        let mut exponents = bases.clone();
        for &(digits, all) in &self.path {
            (exponents.iter_mut().zip(prices.bases())).for_each(|(e, i)| *e = all[i].into());
            chain.push(&flip(digits), &exponents);
        }

        // Negating an input would hide that it is affine, so the signs go into the additions.
        let mut builder = Builder::new(S);
        let mut values = (0..S)
            .map(|s| Signed::from(s).negated_if(negative[s]))
            .collect();
        builder.run(&self.table.routine.instructions, &mut values);
        let routine = builder.horner(&chain, |builder, digits| {
            let (index, negate) = self.table.place(flip(core::array::from_fn(|s| digits[s])));
            builder.add(values[index].negated_if(negate));
        });
        Found {
            chain,
            cost: prices.total(&routine),
            routine,
            table_points: self.table.digits().count() - S,
            is_exact,
        }
    }
}
