//! The engine with one lane. It is exact.

use alloc::sync::Arc;
use alloc::vec::Vec;

use escalar_chain::internal::{Arity, Recoder, Table, magnitude};
use escalar_chain::{Integer, Order};
use escalar_curve::interleaved::{Nafs, Spacing};
use escalar_curve::{Tables, sum};
use escalar_field::PrimeField;
use smallvec::SmallVec;

use super::{Engine, shared_chain};
use crate::job::{Few, Job, Outcome, Summand};
use crate::model::answer::answer;
use crate::model::tables::{FreshTables, spaced_tables};
use crate::model::{Addend, Model, Models, Sum};
use crate::place::Xy;
use crate::shortcuts::Shortcuts;
use crate::stored::{GeneratorTables, Holder};

/// The sums whose tables, and whose results, share an inversion.
const GROUP: usize = 32;

pub(crate) struct SerialEngine<M> {
    models: Models<M>,
    shortcuts: Arc<Shortcuts>,
    generator: GeneratorTables,
}

/// Odd multiples of P, 2^span·P, 2^(2·span)·P, …, so that a scalar needs only `span` doublings.
struct FixedBase<A> {
    tables: Tables<A>,
    spacing: Spacing,
}

impl<M: Model<Field: PrimeField>> SerialEngine<M> {
    pub(crate) fn new(f: M::Field, shortcuts: Arc<Shortcuts>) -> Self {
        Self {
            models: Models::new(f, &shortcuts),
            shortcuts,
            generator: GeneratorTables::default(),
        }
    }

    /// Runs one sum, or a group by `auto`, and returns the repairs.
    fn run_group(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32 {
        let mut sums = Few::new();
        let repairs = match job.route.is_free() {
            true => self.by_auto(job, &mut sums),
            false => self.by_recoder(job, &self.shortcuts.recoder(job), &mut sums),
        };
        let parameters = &self.shortcuts.parameters;
        answer(self.models.on(job.route), parameters, job.ask, &sums, out);
        repairs
    }

    fn by_recoder(&self, job: &Job<'_>, recoder: &Recoder, sums: &mut Few<Sum<M>>) -> u32 {
        let (model, mut terms) = (self.models.on(job.route), Few::new());
        for summand in job.summands {
            if let Some(xy) = self.shortcuts.parameters.affine(summand.point) {
                terms.push((magnitude(summand.k), model.load(&[xy])));
            }
        }
        // A joint table cannot hold a point without coordinates, and any table can fail for a point
        // of small order. NAFs need none, and the evaluator repairs its own additions.
        let suits = terms.len() == job.per_sum || recoder.arity() == Arity::Exactly(1);
        let ops = &model.ops_nearby();
        let asked = suits.then(|| sum(ops, recoder, job.route.order, &terms));
        let (total, repairs) = match asked.flatten() {
            Some(total) => (total, 0),
            None => {
                let nafs = Recoder::Interleave([2][..].into());
                let total = sum(ops, &nafs, Order::LeftToRight, &terms);
                (total.expect("NAFs have no table to fail"), 1)
            }
        };
        sums.push(total.point);
        total.repairs + repairs
    }

    /// Interleaves a NAF for each part, unless another method was measured to be faster.
    fn by_auto(&self, job: &Job<'_>, sums: &mut Few<Sum<M>>) -> u32 {
        let (model, mut stored) = (&self.models.fast, Few::new());
        for summand in job.summands {
            stored.push(self.stored(summand, job.sum(0)));
        }
        let parts = self.shortcuts.parts(job, &|i| stored[i].is_none());
        let Some(width) = self.shortcuts.naf_width(job, &parts) else {
            return self.by_recoder(job, &self.shortcuts.recoder(job), sums);
        };
        let build =
            |width| FreshTables::new(model, &parts.points, &Table::for_width(width), parts.each);
        let (width, tables, mut repairs) = match build(width) {
            tables if tables.failed.iter().all(|&lanes| lanes == 0) => (width, tables, 0),
            _ => (2, build(2), 1),
        };

        let (ops, mut fresh, mut nafs) = (&model.ops_nearby(), 0, Nafs::default());
        for i in 0..job.sums() {
            let mut addends = SmallVec::<[_; 16]>::new();
            for (summand, stored) in job.sum(i).iter().zip(&stored[i * job.per_sum..]) {
                if let Some(FixedBase { tables, spacing }) = stored {
                    nafs.push(magnitude(summand.k), *spacing);
                    tables
                        .addends()
                        .for_each(|table| addends.push(table.points));
                    continue;
                }
                for part in 0..parts.each {
                    nafs.push(parts.scalar(fresh, part), Spacing::whole(width));
                    addends.push(tables.get(fresh, part).points);
                }
                fresh += 1;
            }
            let total = nafs.evaluate(ops, &addends);
            sums.push(total.point);
            repairs += total.repairs;
        }
        repairs
    }

    /// The stored table of a summand of `sum`; `None` if it has none, or its order is too small.
    fn stored<'a>(
        &'a self,
        summand: &Summand<'a>,
        sum: &[Summand<'_>],
    ) -> Option<&'a FixedBase<Addend<M>>> {
        let (slot, size, bits) =
            self.shortcuts
                .stored(&self.generator, Holder::Serial, summand, sum)?;
        slot.get(|| {
            let (pieces, width) = (size.pieces, size.index_bits + 2);
            let (span, plan) = ((bits as u32).div_ceil(pieces), Table::for_width(width));
            let tables =
                spaced_tables(&self.models.fast, summand.point.xy()?, pieces, span, &plan)?;
            let spacing = Spacing {
                width,
                pieces,
                span,
            };
            Some(FixedBase { tables, spacing })
        })
    }
}

impl<M: Model<Field: PrimeField>> Engine for SerialEngine<M> {
    fn takes(&self, job: &Job<'_>) -> usize {
        job.sums()
    }

    fn run(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32 {
        if job.same_scalar {
            shared_chain::run(self.models.on(job.route), &self.shortcuts, job, out);
            return 0;
        }
        let groups = job.in_parts(out, GROUP);
        groups.map(|(job, out)| self.run_group(&job, out)).sum()
    }

    fn contains(&self, xy: &Xy) -> Option<bool> {
        self.models.given.contains(xy)
    }

    fn ys_for(&self, xs: &[&Integer]) -> Vec<Option<Integer>> {
        self.models.given.ys_for(xs)
    }

    fn prepare(&self, summand: &Summand<'_>) {
        self.stored(summand, &[]);
    }
}
