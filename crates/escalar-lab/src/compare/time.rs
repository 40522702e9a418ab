//! Measured time on a curve, and where it goes. Every result is checked.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use escalar::{Curve, Multiplier, Point};
use escalar_chain::internal::{Recoder, Table, magnitude, method_of, recoder, store};
use escalar_chain::{Chain, Integer, Method, Order, StoredChain};

use super::entrant::is_split;
use super::{Entrant, Setup, bound};
use crate::accounting::{Accounting, parts};
use crate::sample::Draw;
use crate::timing::{Contender, race};

/// Enough that the branch predictor cannot learn them.
const MOST_CASES: usize = 128;
/// The most scalar bits whose products are worked out for checking.
const MOST_BITS: u64 = 1 << 20;
/// A recoder that takes longer than this is timed on a few cases, once each.
const SLOW: Duration = Duration::from_millis(20);
const SLOW_CASES: usize = 4;

/// Past this, recoding would drown the rest in its noise, so the rest is timed on stored chains.
const DOMINANT: Duration = Duration::from_micros(50);

/// Microseconds per multiplication.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    /// From the scalars to the affine result.
    pub total: f64,
    /// `None` for given chains, and for the methods that take shortcuts.
    pub recoding: Option<f64>,
    /// `None` for `auto`, `glv` and `eisenstein`, which are timed whole.
    pub table: Option<f64>,
    /// The rest, with the final inversion.
    pub main_loop: Option<f64>,
    /// Whether the table depends on the scalar. Its time is then its share by cost.
    pub is_table_estimated: bool,
}

/// Scalars, points, and their sum by plain double and add.
#[derive(Clone)]
pub(crate) struct Job {
    pub scalars: Vec<Integer>,
    pub points: Vec<Point>,
    pub sum: Point,
}

impl Job {
    /// Each case, on random multiples of the generator.
    pub fn all(curve: &Curve, cases: &[Vec<Integer>]) -> Result<Vec<Self>> {
        let g = (curve.generator())
            .with_context(|| format!("timing needs a generator, and {curve} has none"))?;
        let draw = Draw {
            scalars: cases[0].len(),
            ..Draw::new(curve.prime().bits(), cases.len(), u64::MAX)
        };
        let binary = Multiplier::new(curve).method("binary".parse()?);
        let job = |(scalars, logarithms): (&Vec<Integer>, &Vec<Integer>)| {
            let points: Vec<_> = logarithms.iter().map(|k| g.mul_vartime(k)).collect();
            let sum = binary.sum_vartime(&scalars.iter().zip(&points).collect::<Vec<_>>())?;
            Ok(Self {
                scalars: scalars.clone(),
                points,
                sum,
            })
        };
        cases.iter().zip(draw.sample()?.cases()).map(job).collect()
    }

    /// Random scalars as long as the prime.
    pub fn random(curve: &Curve, scalars: usize, count: usize, seed: u64) -> Result<Vec<Self>> {
        let draw = Draw {
            scalars,
            ..Draw::new(curve.prime().bits(), count, seed)
        };
        Self::all(curve, draw.sample()?.cases())
    }

    fn is_met_by(&self, multiplier: &Multiplier) -> bool {
        let terms: Vec<_> = self.scalars.iter().zip(&self.points).collect();
        multiplier
            .sum_vartime(&terms)
            .is_ok_and(|sum| sum == self.sum)
    }

    /// The same points, with 1 for the first scalar and 0 for any other.
    fn with_one_term(&self) -> Self {
        let scalars = (0..self.scalars.len()).map(|i| Integer::from(i32::from(i == 0)));
        Self {
            scalars: scalars.collect(),
            points: self.points.clone(),
            sum: self.points[0].clone(),
        }
    }
}

/// The whole multiplication.
pub(crate) fn whole(name: &str, multiplier: Multiplier, jobs: &[Job]) -> Contender<'static> {
    Contender::new(name, jobs.to_vec(), move |job| job.is_met_by(&multiplier))
}

/// A chain of one term on the tables of `method`, which leaves only those and the call to time.
pub(crate) fn tables(
    multiplier: &Multiplier,
    method: &Method,
    jobs: &[Job],
) -> Result<Contender<'static>> {
    let jobs: Vec<Job> = jobs.iter().map(Job::with_one_term).collect();
    let count = recoder(method).map_or(1, |own| {
        parts(own, &jobs[0].scalars).next().map_or(1, <[_]>::len)
    });
    let cut = |job: Job| Job {
        scalars: job.scalars[..count].into(),
        ..job
    };
    let jobs: Vec<Job> = jobs.into_iter().map(cut).collect();
    let stored = store(method, &jobs[0].scalars)?.method();
    Ok(whole("a table", multiplier.clone().method(stored), &jobs))
}

fn given(multiplier: &Multiplier, chains: Vec<StoredChain>, jobs: &[Job]) -> Contender<'static> {
    let inputs = chains
        .iter()
        .map(|chain| multiplier.clone().method(chain.method()));
    Contender::new(
        "a stored chain",
        inputs.zip(jobs.to_vec()),
        |(multiplier, job)| job.is_met_by(multiplier),
    )
}

fn recode(recoder: &Recoder, order: Order, scalars: &[Integer], chain: &mut Chain) -> Vec<Table> {
    let (scalars, mut tables): (Vec<_>, _) = (scalars.iter().map(magnitude).collect(), Vec::new());
    for part in parts(recoder, &scalars) {
        match order {
            Order::LeftToRight => tables = recoder.prepare(part, chain),
            _ => recoder.stream(part, &mut |_, step| _ = black_box(step)),
        }
    }
    tables
}

/// Where an entrant's time comes from. The numbers are places in the race.
#[derive(Default)]
struct Sources {
    run: usize,
    /// Whether `run` is of stored chains, and so leaves recoding out.
    is_stored: bool,
    recoding: Option<usize>,
    slow_recoding: Option<f64>,
    /// The table, and how many such a sum builds.
    table: Option<(usize, usize)>,
    /// Otherwise, the table's share of the cost.
    table_share: Option<f64>,
}

struct Race<'a> {
    setup: &'a Setup,
    multiplier: Multiplier,
    jobs: Vec<Job>,
    contenders: Vec<Contender<'static>>,
}

impl Race<'_> {
    fn enter(&mut self, contender: Contender<'static>) -> usize {
        self.contenders.push(contender);
        self.contenders.len() - 1
    }

    fn table_share(&self, recoder: &Recoder, order: Order) -> Result<f64> {
        let curve = self.jobs[0].sum.curve();
        let costs = escalar::internal::costs(curve, self.setup.coordinates)?;
        let tally = Accounting::Bblp07.tally(recoder, Some(order), &self.jobs[0].scalars)?;
        Ok(tally.table_cost(&costs)? / tally.cost(&costs)?.max(1.0))
    }

    fn enter_chains(&mut self, chains: &[StoredChain], order: Order) -> Result<Sources> {
        let chains: Vec<_> = chains.iter().take(self.jobs.len()).cloned().collect();
        Ok(Sources {
            is_stored: true,
            table_share: Some(self.table_share(&Recoder::Stored(chains[0].clone()), order)?),
            run: self.enter(given(
                &self.multiplier.clone().order(order),
                chains,
                &self.jobs,
            )),
            ..Sources::default()
        })
    }

    fn enter_method(&mut self, method: &Method) -> Result<Sources> {
        let scalars = self.jobs[0].scalars.clone();
        let own = bound(method, scalars.len(), &self.setup.costs)?;
        let order = self
            .setup
            .order
            .unwrap_or(self.setup.accounting.usual_order(&own));
        let multiplier = self.multiplier.clone().order(order);
        if recoder(method).is_none() || is_split(method) {
            let run = self.enter(whole(
                &method.to_string(),
                multiplier.method(method.clone()),
                &self.jobs,
            ));
            return Ok(Sources {
                run,
                ..Sources::default()
            });
        }
        let (method, mut chain) = (method_of(own.clone()), Chain::default());
        let start = ThreadTime::now();
        let plans = recode(&own, order, &scalars, &mut chain);
        let count = parts(&own, &scalars).len();
        if matches!(own, Recoder::Optimal(_)) && start.elapsed() > SLOW {
            let (start, jobs) = (ThreadTime::now(), self.jobs.iter().take(SLOW_CASES));
            let chains = jobs
                .map(|job| store(&method, &job.scalars))
                .collect::<Result<Vec<_>, _>>()?;
            let slow_recoding = Some(start.elapsed().as_secs_f64() * 1e6 / chains.len() as f64);
            return Ok(Sources {
                slow_recoding,
                ..self.enter_chains(&chains, order)?
            });
        }

        // The first call may have built what the recoder keeps.
        let start = ThreadTime::now();
        recode(&own, order, &scalars, &mut chain);
        let is_stored = start.elapsed() > DOMINANT && count == 1;
        let run = match is_stored {
            true => {
                let chains = self.jobs.iter().map(|job| {
                    crate::threads::check()?;
                    anyhow::Ok(store(&method, &job.scalars)?)
                });
                given(&multiplier, chains.collect::<Result<_, _>>()?, &self.jobs)
            }
            false => whole(
                &own.to_string(),
                multiplier.clone().method(method.clone()),
                &self.jobs,
            ),
        };
        let mut sources = Sources {
            run: self.enter(run),
            is_stored,
            ..Sources::default()
        };
        let one_term = self.jobs[0].with_one_term().scalars;
        if plans.iter().all(|plan| plan.points() == 0) {
            sources.table_share = Some(0.0);
        } else if recode(&own, order, &one_term, &mut chain) == plans {
            sources.table = Some((self.enter(tables(&multiplier, &method, &self.jobs)?), count));
        } else {
            sources.table_share = Some(self.table_share(&own, order)?);
        }
        let inputs: Vec<_> = self.jobs.iter().map(|job| job.scalars.clone()).collect();
        sources.recoding = Some(
            self.enter(Contender::new("recoding", inputs, move |scalars| {
                black_box((recode(&own, order, scalars, &mut chain), &chain));
                true
            })),
        );
        Ok(sources)
    }
}

/// Times the entrants, which have passed their checks, on the first cases.
pub(super) fn split(
    setup: &Setup,
    curve: &Curve,
    cases: &[Vec<Integer>],
    entrants: &[Entrant],
) -> Result<Vec<Times>> {
    let bits = cases[0].iter().map(Integer::bits).sum::<u64>().max(1);
    let count = cases
        .len()
        .min(MOST_CASES)
        .min((MOST_BITS / bits).max(1) as usize);
    let multiplier = setup
        .coordinates
        .into_iter()
        .fold(Multiplier::new(curve), Multiplier::coordinates);
    let jobs = Job::all(curve, &cases[..count])?;
    let contenders = vec![tables(&multiplier, &"binary".parse()?, &jobs)?];
    let mut all = Race {
        setup,
        multiplier,
        jobs,
        contenders,
    };
    let sources = entrants.iter().map(|entrant| match entrant {
        Entrant::Method(method) => all.enter_method(method),
        Entrant::Chains { chains, .. } => all.enter_chains(chains, setup.order.unwrap_or_default()),
    });
    let sources = sources.collect::<Result<Vec<_>>>()?;

    let times = race(&mut all.contenders, setup.rounds.max(1));
    let bare_call = times[0];
    let split = |sources: Sources| {
        let (run, recoding) = (
            times[sources.run],
            sources.recoding.map(|i| times[i]).or(sources.slow_recoding),
        );
        let total = run + recoding.filter(|_| sources.is_stored).unwrap_or(0.0);
        let recoding = recoding.map(|time| time.min(total));
        let rest = total - recoding.unwrap_or(0.0);
        let measured =
            |(i, count): (usize, usize)| ((times[i] - bare_call) * count as f64).clamp(0.0, rest);
        let table = sources
            .table
            .map(measured)
            .or(sources.table_share.map(|share| share * rest));
        Times {
            total,
            recoding,
            table,
            main_loop: table.map(|table| rest - table),
            is_table_estimated: sources.table_share.is_some_and(|share| share > 0.0),
        }
    };
    Ok(sources.into_iter().map(split).collect())
}
