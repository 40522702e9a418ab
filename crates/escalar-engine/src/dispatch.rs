//! Sends each job to the engines that suit it, and sees that every sum gets an exact answer.
//!
//! A batch is offered to the lanes, and then to the engine with one lane. What these decline or fail
//! on runs alone. If a listed formula fails even then, the sum is redone on the curve's *twin*: the
//! isomorphic short Weierstrass curve, whose engine handles every input.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::Integer;
use escalar_chain::internal::Costs;
use escalar_curve::eisenstein::SplitChain;
use escalar_curve::form::Form;
use escalar_curve::systems::Kind;
use escalar_field::{Backend, Counts};
use once_cell::race::OnceBox;

use crate::auto::{Choices, fastest_system};
use crate::costs::{count_costs, counting_field};
use crate::engine::split::recoded;
use crate::engine::{Engine, FEWEST_IN_LANES, buckets};
use crate::job::{Ask, Few, Job, Outcome, Route, Summand, TableSource};
use crate::parameters::Parameters;
use crate::place::{Place, Xy};
use crate::stored::KeyTables;
use crate::system::{LaneBuilder, System};
use crate::twin::{Maps, Twin};

/// A longer scalar would hold up the other lanes.
const MOST_BITS_IN_A_BATCH: u64 = 4096;

/// From here, the twin's buckets repay the map of each point.
const FEWEST_FOR_THE_TWIN: usize = 512;

/// A curve on one back end, with whatever it has built so far.
pub struct Dispatcher {
    parameters: Parameters,
    backend: Backend,
    /// In place of the back end's lanes: how many, and their builder.
    emulated: Option<(usize, LaneBuilder)>,
    /// In place of the measured choices for the tuned Jacobian engine, here or on the twin.
    choices: Option<Choices>,
    /// In the order of the form's systems.
    systems: [OnceBox<System>; 3],
    costs: [OnceBox<Costs>; 3],
    fastest: OnceBox<Option<Kind>>,
    twin: OnceBox<(Twin, Arc<Dispatcher>)>,
}

/// What running jobs took.
#[derive(Default)]
pub struct Tally {
    /// How often a fast formula failed on a sum that ran alone.
    pub repairs: u32,
    /// How many sums failed in a batch, and ran again alone.
    pub redone: usize,
    /// If set, sums run alone on the counting field, without stored tables, and add their counts.
    pub counts: Option<Counts>,
}

impl Dispatcher {
    /// The CPU must have the back end.
    pub fn new(parameters: Parameters, backend: Backend) -> Self {
        Self {
            parameters,
            backend,
            emulated: None,
            choices: None,
            systems: Default::default(),
            costs: Default::default(),
            fastest: OnceBox::new(),
            twin: OnceBox::new(),
        }
    }

    /// A copy with another meaning of `auto`, so that each can be timed. On other forms than
    /// Weierstrass's, `auto` then runs on the twin.
    pub fn with_choices(&self, choices: Choices) -> Self {
        Self {
            choices: Some(choices),
            ..Self::new(self.parameters.clone(), self.backend)
        }
    }

    /// A copy whose batches run on N emulated lanes, for tests.
    pub fn with_emulated_lanes<const N: usize>(&self) -> Self {
        let emulated = Some((N, System::emulated_lanes::<N> as LaneBuilder));
        Self {
            emulated,
            ..Self::new(self.parameters.clone(), self.backend)
        }
    }

    /// The curve.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The back end that was asked for.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Whether the other's work can run here, with its keys' stored tables.
    pub fn serves(&self, other: &Self) -> bool {
        let lanes = |own: &Self| own.emulated.map(|(lanes, _)| lanes);
        core::ptr::eq(self, other)
            || (self.backend, lanes(self), &self.parameters)
                == (other.backend, lanes(other), &other.parameters)
    }

    /// Writes the outcome of each sum.
    pub fn run(&self, job: &Job<'_>, out: &mut [Outcome], tally: &mut Tally) {
        assert_eq!(job.sums(), out.len());
        if out.is_empty() {
            return;
        }
        self.run_any(&job.part(0..out.len()), out, tally);
        for (i, outcome) in out.iter_mut().enumerate() {
            *outcome = match (&*outcome, job.ask) {
                (Outcome::Point(place), Ask::IsIdentity) => {
                    Outcome::Holds(*place == Place::Identity)
                }
                (Outcome::Point(place), Ask::XModN(values)) => Outcome::Holds(
                    place
                        .xy()
                        .is_some_and(|xy| self.parameters.is_congruent(&xy.x, values[i])),
                ),
                _ => continue,
            };
        }
    }

    fn run_any(&self, job: &Job<'_>, out: &mut [Outcome], tally: &mut Tally) {
        let Some(system) = self.system_for(job) else {
            return self.run_on_twin(job, out, tally);
        };
        if out.len() == 1 {
            return self.run_alone(system, job, out, tally);
        }
        out.fill(Outcome::Redo);
        if job.is_batch() && tally.counts.is_none() {
            let run = &mut |job: &Job<'_>| self.run_batch(system, job, out, tally);
            system.shortcuts.simplify(job, true, run);
        }
        for (job, out) in job.in_parts(out, 1) {
            if let [Outcome::Redo] = out {
                self.run_alone(system, &job, out, tally);
            }
        }
    }

    /// The system to run on; `None` for the twin.
    fn system_for(&self, job: &Job<'_>) -> Option<&System> {
        let usual = self.parameters.form.info().systems[0];
        let kind = match job.route.kind {
            Some(kind) => return Some(self.system(kind)),
            None if usual == Kind::StdJacobian || !job.route.is_free() => usual,
            None if self.choices.is_some() || job.is_long_sum(FEWEST_FOR_THE_TWIN) => return None,
            None => {
                (*self
                    .fastest
                    .get_or_init(|| Box::new(fastest_system(&self.parameters))))?
            }
        };
        // Listed formulas have no lanes, but the twin has.
        let system = self.system(kind);
        let suits_lanes = job.is_batch() && job.sums() >= FEWEST_IN_LANES && self.has_lanes();
        (!suits_lanes || !system.is_listed()).then_some(system)
    }

    /// Offers one sum to each engine in turn, until one answers.
    fn run_alone(&self, system: &System, job: &Job<'_>, out: &mut [Outcome], tally: &mut Tally) {
        let may_store = tally.counts.is_none();
        let mut offer = |engines: &mut dyn Iterator<Item = &dyn Engine>| {
            system.shortcuts.simplify(job, may_store, &mut |job| {
                for (failures, engine) in (0..).zip(engines.filter(|engine| engine.takes(job) == 1))
                {
                    tally.repairs += engine.run(job, out) + failures.min(1);
                    if !matches!(out, [Outcome::Redo]) {
                        break;
                    }
                }
            });
        };
        if let Some(total) = &mut tally.counts {
            let f = counting_field(&self.parameters);
            let engines = system.counting(&f);
            // Setting the curve up is not part of the sum.
            f.take();
            offer(&mut engines.iter().map(Box::as_ref));
            *total = *total + f.take();
        } else {
            offer(&mut self.engines(system, job.is_long_sum(buckets::FEWEST)));
        }
        if let [Outcome::Redo] = out {
            assert!(system.is_listed(), "the tuned engines are exact");
            tally.repairs += 1;
            self.run_on_twin(job, out, tally);
        }
    }

    /// Sorts the sums into groups that engines can take, and offers each to the widest first.
    fn run_batch(&self, system: &System, job: &Job<'_>, out: &mut [Outcome], tally: &mut Tally) {
        let with_class = |i: usize| Some((class_of(job.sum(i), job.same_scalar)?, i));
        let mut order: Vec<_> = (0..job.sums()).filter_map(with_class).collect();
        order.sort_unstable();
        for group in order.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let indices = group.iter().map(|&(_, i)| i);
            let summands: Vec<_> = indices.clone().flat_map(|i| job.sum(i)).copied().collect();
            let values: Vec<_>;
            let ask = match job.ask {
                Ask::XModN(all) => {
                    values = indices.clone().map(|i| all[i]).collect();
                    Ask::XModN(&values)
                }
                other => other,
            };
            let (job, mut done) = (
                Job {
                    summands: &summands,
                    ask,
                    ..*job
                },
                0,
            );
            let mut outcomes = vec![Outcome::Redo; group.len()];
            for engine in self.engines(system, group.len() >= FEWEST_IN_LANES) {
                // One sum is not a batch.
                if group.len() - done > 1 {
                    let taken = done..done + engine.takes(&job.part(done..group.len()));
                    done = taken.end;
                    if !taken.is_empty() {
                        engine.run(&job.part(taken.clone()), &mut outcomes[taken]);
                    }
                }
            }
            for (i, outcome) in indices.zip(outcomes).take(done) {
                tally.redone += usize::from(matches!(outcome, Outcome::Redo));
                out[i] = outcome;
            }
        }
    }

    /// A Weierstrass curve is its own twin.
    fn run_on_twin(&self, job: &Job<'_>, out: &mut [Outcome], tally: &mut Tally) {
        let route = Route {
            kind: None,
            ..job.route
        };
        if self.parameters.form == Form::Weierstrass {
            return self.run(&Job { route, ..*job }, out, tally);
        }
        let maps = self.maps();
        let images: Few<_> = job
            .summands
            .iter()
            .map(|own| maps.there(own.point))
            .collect();
        let pairs = job.summands.iter().zip(&images);
        let summands: &Few<_> = &pairs
            .map(|(own, image)| Summand::new(own.k, image))
            .collect();
        self.twin().run(
            &Job {
                summands,
                route,
                ..*job
            },
            out,
            tally,
        );
        for outcome in out {
            if let Outcome::Point(place) = outcome {
                *place = maps.back(place);
            }
        }
    }

    /// The widest first.
    fn engines<'a>(
        &self,
        system: &'a System,
        with_lanes: bool,
    ) -> impl Iterator<Item = &'a dyn Engine> + use<'a> {
        let build = self
            .emulated
            .map_or(System::real_lanes as LaneBuilder, |(_, build)| build);
        let lanes = with_lanes
            .then(|| system.lanes(build))
            .into_iter()
            .flatten();
        lanes
            .chain(system.serial())
            .map(|engine| engine.as_ref() as _)
    }

    fn has_lanes(&self) -> bool {
        self.emulated.is_some() || self.backend.for_prime(self.parameters.p.bits()).has_lanes()
    }

    fn index_of(&self, kind: Kind) -> usize {
        let mut systems = self.parameters.form.info().systems.iter();
        let index = systems.position(|own| *own == kind);
        index.expect("the system suits the form")
    }

    fn system(&self, kind: Kind) -> &System {
        self.systems[self.index_of(kind)].get_or_init(|| {
            let given = self.choices.clone().filter(|_| kind == Kind::StdJacobian);
            let choices = given.unwrap_or_else(|| Choices::for_system(&self.parameters, kind));
            let choices = choices.with_costs(|| self.costs(kind));
            Box::new(System::new(&self.parameters, kind, choices, self.backend))
        })
    }

    /// The costs of the formulas that one of the form's systems picks, with S = 0.8M, and I and D as
    /// they really are. An addition pays for the T that the doubling before it computes.
    pub fn costs(&self, kind: Kind) -> Costs {
        let count = || Box::new(count_costs(&self.parameters, kind));
        *self.costs[self.index_of(kind)].get_or_init(count)
    }

    /// The chain that a method which splits scalars writes for a multiple of G, as for a fresh point.
    pub fn split_chain(&self, k: &Integer, route: Route<'_>) -> Option<SplitChain> {
        let summands = [Summand {
            in_subgroup: true,
            ..Summand::new(k, self.parameters.generator.as_ref()?)
        }];
        let shortcuts = &self.jacobian().shortcuts;
        Some(recoded(
            shortcuts.splitting(&Job::new(&summands, 1, route), &|_| true)?,
            k,
        ))
    }

    fn both_twins(&self) -> &(Twin, Arc<Self>) {
        self.twin.get_or_init(|| {
            let (twin, parameters) = Twin::new(&self.parameters);
            let dispatcher = Self {
                emulated: self.emulated,
                choices: self
                    .choices
                    .clone()
                    .or_else(|| Choices::for_twin(&self.parameters)),
                ..Self::new(parameters, self.backend)
            };
            Box::new((twin, Arc::new(dispatcher)))
        })
    }

    /// The twin of a curve of another form than Weierstrass's.
    pub fn twin(&self) -> &Arc<Self> {
        &self.both_twins().1
    }

    /// The maps to it and back.
    pub fn maps(&self) -> Maps<'_> {
        self.both_twins().0.maps(&self.parameters)
    }

    /// The tuned Jacobian system, of the curve or else of its twin.
    fn jacobian(&self) -> &System {
        match self.parameters.form {
            Form::Weierstrass => self.system(Kind::StdJacobian),
            _ => self.twin().jacobian(),
        }
    }

    /// Whether coordinates in [0, p) satisfy the equation.
    pub fn contains(&self, xy: &Xy) -> bool {
        match self.parameters.form {
            Form::Weierstrass => self
                .engines(self.jacobian(), false)
                .any(|engine| engine.contains(xy) == Some(true)),
            _ => self.maps().contains(xy),
        }
    }

    /// For each x in [0, p), one of the y that go with it, on the curve or else on its twin.
    pub fn ys_for(&self, xs: &[&Integer]) -> Vec<Option<Integer>> {
        let mut ys = Vec::new();
        for engine in self.engines(self.jacobian(), xs.len() >= FEWEST_IN_LANES) {
            ys.extend(engine.ys_for(&xs[ys.len()..]));
        }
        ys
    }

    /// Builds now the table for sums that stand alone, of a multiple of G on a Weierstrass curve.
    pub fn prepare(&self, key: &Place, tables: &KeyTables) {
        let (one, table) = (Integer::from(1), TableSource::Key(tables));
        let summand = Summand {
            table,
            ..Summand::new(&one, key)
        };
        self.engines(self.jacobian(), false)
            .for_each(|engine| engine.prepare(&summand));
    }
}

/// What the sums of one group have in common, then their length, since lanes take as long as their
/// longest scalar. `None` for a sum that must run alone.
fn class_of(sum: &[Summand<'_>], same_scalar: bool) -> Option<([u8; 2], u64)> {
    let (mut kinds, mut bits) = ([0; 2], 0);
    for (i, summand) in sum.iter().enumerate() {
        if summand.k.is_zero() || summand.point.xy().is_none() {
            return None;
        }
        *kinds.get_mut(i)? = match summand.table {
            TableSource::Fresh => u8::from(summand.in_subgroup),
            TableSource::Generator => 2,
            TableSource::Key(_) => 3,
        };
        bits = bits.max(summand.k.bits());
    }
    (same_scalar || bits <= MOST_BITS_IN_A_BATCH).then_some((kinds, bits / 16))
}
