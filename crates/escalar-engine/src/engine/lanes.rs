//! The engine with several lanes. It runs batches only, and leaves rare cases to the exact one.

use alloc::sync::Arc;
use alloc::vec::Vec;

use escalar_chain::Integer;
use escalar_chain::internal::{Regular, Split, magnitude};
use escalar_curve::eisenstein::radix_eight;
use escalar_curve::regular::{LaneOps, Pieces, Schedule, Source, Stored, Strand};
use escalar_field::Lanes;

use super::{Engine, share_of, shared_chain};
use crate::job::{Job, Outcome, Summand};
use crate::model::answer::{answer, mark_failures};
use crate::model::tables::{FreshTables, spaced_tables};
use crate::model::{Model, Models};
use crate::shortcuts::Shortcuts;
use crate::stored::{GeneratorTables, Holder};

/// The sums that share an inversion. Their tables fit the second-level cache.
const GROUP: usize = 64;

pub(crate) struct LaneEngine<M> {
    models: Models<M>,
    shortcuts: Arc<Shortcuts>,
    generator: GeneratorTables,
}

type StoredTable<M> = Stored<<<M as Model>::Ops as LaneOps>::Single>;

impl<M: Model<Ops: LaneOps>> LaneEngine<M> {
    pub(crate) fn new(f: M::Field, shortcuts: Arc<Shortcuts>) -> Self {
        Self {
            models: Models::new(f, &shortcuts),
            shortcuts,
            generator: GeneratorTables::default(),
        }
    }

    /// The stored table of a summand of `sum`; `None` if it has none, or its order is too small.
    fn stored<'a>(
        &'a self,
        summand: &Summand<'a>,
        sum: &[Summand<'_>],
    ) -> Option<&'a StoredTable<M>> {
        let (slot, size, bits) =
            self.shortcuts
                .stored(&self.generator, Holder::Lanes, summand, sum)?;
        slot.get(|| {
            let (model, xy) = (&self.models.fast, summand.point.xy()?);
            let layout = Pieces::new(Regular::new(bits, size.index_bits + 1), size.pieces);
            let tables = spaced_tables(model, xy, layout.count(), layout.span(), &layout.table())?;
            Some(Stored::new(model.ops(), &tables, layout))
        })
    }

    /// Runs regular windows, with a scalar per lane. `None` if a stored table cannot be had.
    fn run_group(&self, job: &Job<'_>, out: &mut [Outcome]) -> Option<()> {
        let (model, first) = (&self.models.fast, job.sum(0));
        // The summands with stored tables, and those tables, sum by sum.
        let mut stored = Vec::new();
        for summand in job.summands.iter().filter(|summand| !summand.is_fresh()) {
            stored.push((magnitude(summand.k), self.stored(summand, first)?));
        }
        let stored_each = stored.len() / job.sums();
        let parts = self.shortcuts.parts(job, &|i| job.summands[i].is_fresh());
        let mut radix_eight_digits = Vec::new();
        let (own_each, layout, tables) =
            if parts.method == Some(Split::Eisenstein) && !parts.points.is_empty() {
                let digits = |row| radix_eight([0, 1].map(|part| parts.scalar(row, part)));
                radix_eight_digits.extend((0..job.sums()).map(digits));
                let len = radix_eight_digits.iter().map(Vec::len).max()?;
                let form = Regular::new(3 * len as u64, 3);
                (
                    1,
                    Pieces::new(form, 1),
                    FreshTables::for_radix_eight(model, &parts.points),
                )
            } else {
                let each = if parts.points.is_empty() {
                    0
                } else {
                    parts.each
                };
                let layout = Pieces::new(Regular::cheapest(parts.bits(), each as u32), 1);
                (
                    each,
                    layout,
                    FreshTables::new(model, &parts.points, &layout.table(), parts.each),
                )
            };

        let layouts = stored[..stored_each].iter().map(|(_, table)| table.layout);
        let schedule = Schedule::new(layouts.chain((0..own_each).map(|_| layout)).collect());
        let (ops, mut sums, mut strands) = (&model.ops_nearby(), Vec::new(), Vec::new());
        for vector in 0..job.sums().div_ceil(M::Field::LANES) {
            // Spare lanes repeat the last sum.
            let rows =
                M::Field::per_lane(|lane| (vector * M::Field::LANES + lane).min(job.sums() - 1));
            strands.clear();
            for i in 0..stored_each {
                let own = rows.map(|row| stored[row * stored_each + i]);
                strands.push(Strand::Odd(
                    own.map(|own| own.0),
                    Source::Stored(own.map(|own| own.1)),
                ));
            }
            for part in 0..own_each {
                let table = tables.get(vector, part).points;
                strands.push(match &radix_eight_digits[..] {
                    [] => Strand::Odd(rows.map(|row| parts.scalar(row, part)), Source::Own(table)),
                    digits => Strand::Eisenstein(rows.map(|row| &digits[row][..]), table),
                });
            }
            sums.push(schedule.evaluate(ops, &strands));
        }
        answer(model, &self.shortcuts.parameters, job.ask, &sums, out);
        mark_failures(&tables.failed, M::Field::LANES, out);
        Some(())
    }
}

impl<M: Model<Ops: LaneOps>> Engine for LaneEngine<M> {
    fn takes(&self, job: &Job<'_>) -> usize {
        let fresh = job.sum(0).iter().filter(|summand| summand.is_fresh());
        match share_of(job.sums(), M::Field::LANES) {
            _ if fresh.count() > 1 => 0,
            // Another engine would recode the scalar again, and a named method may be a search.
            1.. if !job.route.is_free() => job.sums(),
            share => share,
        }
    }

    fn run(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32 {
        if job.same_scalar {
            shared_chain::run(self.models.on(job.route), &self.shortcuts, job, out);
            return 0;
        }
        for (job, out) in job.in_parts(out, GROUP) {
            if self.run_group(&job, out).is_none() {
                out.fill(Outcome::Redo);
            }
        }
        0
    }

    fn ys_for(&self, xs: &[&Integer]) -> Vec<Option<Integer>> {
        self.models
            .given
            .ys_for(&xs[..share_of(xs.len(), M::Field::LANES)])
    }
}
