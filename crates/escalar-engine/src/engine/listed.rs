//! The engine for *listed* formulas, those of `escalar_curve::systems`. It runs one sum at a time,
//! and gives up on a rare case.

use alloc::sync::Arc;

use escalar_chain::internal::magnitude;
use escalar_curve::sum;
use escalar_curve::systems::{Constants, Formulas, Kind, ListedOps, Picks};
use escalar_field::{OutOfLine, PrimeField};

use super::Engine;
use crate::job::{Few, Job, Outcome};
use crate::place::{Place, Xy};
use crate::shortcuts::Shortcuts;

pub(crate) struct ListedEngine<F: PrimeField> {
    field: F,
    shortcuts: Arc<Shortcuts>,
    kind: Kind,
    constants: Constants<F::Elem>,
    picks: Arc<Picks>,
}

impl<F: PrimeField> ListedEngine<F> {
    pub(crate) fn new(field: F, shortcuts: Arc<Shortcuts>, kind: Kind, picks: Arc<Picks>) -> Self {
        Self {
            constants: kind.constants(&shortcuts.parameters.equation_over(OutOfLine(&field))),
            field,
            shortcuts,
            kind,
            picks,
        }
    }

    /// `None` if a point has no coordinates, or a formula fails.
    fn sum(&self, job: &Job<'_>) -> Option<Place> {
        let (f, parameters) = (OutOfLine(&self.field), &self.shortcuts.parameters);
        let mut terms = Few::new();
        for summand in job.summands {
            let point = parameters.affine(summand.point)?.to_numbers(f);
            terms.push((magnitude(summand.k), point));
        }
        let (formulas, picks) = (Formulas::new(f, self.kind, &self.constants), &*self.picks);
        let ops = ListedOps { formulas, picks };
        let total = sum(&ops, &self.shortcuts.recoder(job), job.route.order, &terms)?;
        Some(match ops.formulas.leave(&total.point)? {
            Some(point) => parameters.place(Xy::from_numbers(parameters.form, point)),
            None => Place::Identity,
        })
    }
}

impl<F: PrimeField> Engine for ListedEngine<F> {
    fn takes(&self, job: &Job<'_>) -> usize {
        usize::from(job.sums() == 1)
    }

    fn run(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32 {
        out[0] = self.sum(job).map_or(Outcome::Redo, Outcome::Point);
        0
    }
}
