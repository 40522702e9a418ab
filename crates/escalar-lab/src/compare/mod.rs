//! Any methods on the same scalars, in one accounting.

mod entrant;
mod output;
pub(crate) mod time;

use anyhow::{Context, Result, ensure};
use escalar::{Coordinates, Curve};
use escalar_chain::Order;
use escalar_chain::internal::{Costs, Operation, quoted};

use crate::accounting::{Accounting, Tally};
use crate::sample::{Estimate, Sample};
pub use entrant::Entrant;
pub(crate) use entrant::bound;
pub use output::Format;
pub use time::Times;

/// Hears how much of the work is done, from 0 to 1, and what comes next.
pub type Progress<'a> = &'a (dyn Fn(f64, &str) + Sync);

/// How to count, and where to time.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What each operation costs.
    pub costs: Costs,
    /// Which operations are charged.
    pub accounting: Accounting,
    /// `None` for the accounting's own.
    pub order: Option<Order>,
    /// The curve to time on. It needs a generator.
    pub curve: Option<Curve>,
    /// Its system; `None` for the default.
    pub coordinates: Option<Coordinates>,
    /// Slices of time per measurement.
    pub rounds: usize,
}

impl Setup {
    /// On a curve, under costs, or both; `None` with neither.
    pub fn given(
        curve: Option<&Curve>,
        coordinates: Option<Coordinates>,
        costs: Option<Costs>,
    ) -> Result<Option<Self>> {
        let Some(curve) = curve else {
            return Ok(costs.map(Self::new));
        };
        let setup = Self::on_curve(curve, coordinates)?;
        let costs = costs.unwrap_or(setup.costs);
        Ok(Some(Self { costs, ..setup }))
    }

    /// BBLP07's accounting under these costs, with no timing.
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            accounting: Accounting::default(),
            order: None,
            curve: None,
            coordinates: None,
            rounds: 30,
        }
    }

    /// The same under a curve's counted costs, and timed on it if it has a generator.
    pub fn on_curve(curve: &Curve, coordinates: Option<Coordinates>) -> Result<Self> {
        Ok(Self {
            curve: curve.generator().map(|_| curve.clone()),
            coordinates,
            ..Self::new(escalar::internal::costs(curve, coordinates)?)
        })
    }
}

/// One entrant's means.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// A spec, or anyone's text.
    pub name: String,
    /// Why `tune` lists it.
    pub role: Option<String>,
    /// The chain's terms.
    pub terms: Estimate,
    /// Each operation that it ever does, in the table too if that is charged.
    pub operations: Vec<(Operation, Estimate)>,
    /// Its steps by √−3.
    pub thetas: Estimate,
    /// Additions of every kind.
    pub additions: Estimate,
    /// The table's points besides the inputs.
    pub table_points: Estimate,
    /// The table's share of the cost.
    pub table_cost: Estimate,
    /// In M.
    pub cost: Estimate,
    /// The cost less the first row's, case by case. Its error is that of the difference.
    pub over_first: Estimate,
    /// With a curve.
    pub times: Option<Times>,
}

impl Row {
    /// The mean of one operation.
    pub fn count(&self, operation: Operation) -> Estimate {
        let found = self.operations.iter().find(|(own, _)| *own == operation);
        found.map(|&(_, count)| count).unwrap_or_default()
    }

    /// Without the defaults that make a greedy chain's spec long.
    pub(crate) fn short_name(&self) -> String {
        self.name
            .replace(":tie=least-c-b-a", "")
            .replace(":bases=2,3:", ":")
    }

    /// `first` holds the first row's cost in each case. This row fills it if it is empty.
    fn new(name: String, tallies: &[Tally], costs: &Costs, first: &mut Vec<f64>) -> Result<Self> {
        let mean = |count: &dyn Fn(&Tally) -> u32| {
            Estimate::of(tallies.iter().map(|tally| count(tally).into()))
        };
        let each = |price: fn(&Tally, &Costs) -> Result<f64>| -> Result<Vec<f64>> {
            tallies.iter().map(|tally| price(tally, costs)).collect()
        };
        let cost = each(Tally::cost)?;
        if first.is_empty() {
            first.clone_from(&cost);
        }
        let operations =
            Operation::ALL.map(|operation| (operation, mean(&|tally| tally.count(operation))));
        Ok(Self {
            name,
            role: None,
            terms: mean(&|tally| tally.terms),
            operations: operations
                .into_iter()
                .filter(|(_, count)| count.mean > 0.0)
                .collect(),
            thetas: mean(&|tally| tally.thetas),
            additions: mean(&Tally::additions),
            table_points: mean(&|tally| tally.points),
            table_cost: Estimate::of(each(Tally::table_cost)?.into_iter()),
            cost: Estimate::of(cost.iter().copied()),
            over_first: Estimate::of(
                cost.iter()
                    .zip(first.iter())
                    .map(|(own, first)| own - first),
            ),
            times: None,
        })
    }
}

/// The result of [`compare`] or of [`tune`](crate::tune::tune).
#[derive(Clone, Debug)]
pub struct Comparison {
    /// How it counted.
    pub setup: Setup,
    /// The scalars, in words.
    pub sample: String,
    /// In the order of the entrants.
    pub rows: Vec<Row>,
}

/// Runs every entrant on every case. Counts use the threads of the current `rayon` pool, and do not
/// depend on their number. Times use the caller's thread.
pub fn compare(
    setup: &Setup,
    sample: &Sample,
    entrants: &[Entrant],
    progress: Progress<'_>,
) -> Result<Comparison> {
    ensure!(!entrants.is_empty(), "there is nothing to compare");
    let cases = sample.cases();
    let about = |entrant: &Entrant| quoted(&entrant.name(cases[0].len()));
    let row = |entrant: &Entrant, count: usize, first: &mut Vec<f64>| {
        let tallies = entrant.tallies(setup, cases, count);
        let name = entrant.name(cases[0].len());
        (tallies.and_then(|tallies| Row::new(name, &tallies, &setup.costs, first)))
            .with_context(|| about(entrant))
    };
    // A fault in the last entrant should not wait for the work of the others.
    for entrant in entrants
        .iter()
        .filter(|_| entrants.len() > 1 && cases.len() > 8)
    {
        row(entrant, 1, &mut Vec::new())?;
    }

    let steps = (entrants.len() * (1 + usize::from(setup.curve.is_some()))) as f64;
    let (mut rows, mut first) = (Vec::new(), Vec::new());
    for entrant in entrants {
        progress(rows.len() as f64 / steps, &about(entrant));
        rows.push(row(entrant, cases.len(), &mut first)?);
    }
    if let Some(curve) = &setup.curve {
        progress(0.5, "timing");
        let times = time::split(setup, curve, cases, entrants)?;
        (rows.iter_mut().zip(times)).for_each(|(row, times)| row.times = Some(times));
    }
    Ok(Comparison {
        setup: setup.clone(),
        sample: sample.description().into(),
        rows,
    })
}

/// The rows of these specs.
pub(crate) fn rows<S: AsRef<str>>(
    setup: &Setup,
    sample: &Sample,
    specs: impl IntoIterator<Item = S>,
) -> Result<Vec<Row>> {
    let entrants = specs
        .into_iter()
        .map(|spec| Ok(Entrant::Method(spec.as_ref().parse()?)));
    Ok(compare(
        setup,
        sample,
        &entrants.collect::<Result<Vec<_>>>()?,
        &|_, _| (),
    )?
    .rows)
}
