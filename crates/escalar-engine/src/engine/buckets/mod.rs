//! The engine for one long sum: buckets of affine points, whose additions share their inversions.

mod plan;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hint::black_box;

use escalar_curve::PointOps;
use escalar_curve::affine_batch::add_all;
use escalar_curve::jacobian::{Affine, Jacobian, Point};
use escalar_curve::regular::LaneOps;
use escalar_field::Vector;

use super::Engine;
use crate::job::{Job, Outcome};
use crate::model::Model;
use crate::model::answer::answer;
use crate::model::weierstrass::Weierstrass;
use crate::shortcuts::Shortcuts;
use plan::Signed;

/// With fewer summands, interleaved NAFs are faster.
pub(crate) const FEWEST: usize = 40;

/// The additions that share an inversion. Their operands fit the second-level cache.
const STRIP: usize = 1024;

pub(crate) struct BucketEngine<F: Vector> {
    model: Weierstrass<F>,
    shortcuts: Arc<Shortcuts>,
}

struct Points<F: Vector> {
    ops: Jacobian<F>,
    points: Vec<Affine<F::Single>>,
    /// The same in every lane.
    total: Option<Point<F::Elem>>,
}

impl<F: Vector> Points<F> {
    #[inline]
    fn gather(&self, point: impl Fn(usize) -> Signed) -> Affine<F::Elem> {
        let points = F::per_lane(|lane| &self.points[point(lane) as usize / 2]);
        self.ops
            .gather(points, F::lanes_where(|lane| point(lane) & 1 == 1))
    }
}

impl<F: Vector> plan::Pool for Points<F> {
    fn add(&mut self, sums: &[([Signed; 2], usize)], vanished: &mut Vec<usize>) {
        let even = sums
            .len()
            .div_ceil(sums.len().div_ceil(STRIP).max(1))
            .max(1);
        for (start, strip) in (0..).step_by(even).zip(sums.chunks(even)) {
            // The operands are all over memory, and in so short a loop their cache misses overlap.
            for &point in strip.iter().flat_map(|(both, _)| both) {
                black_box(self.points[point as usize / 2]);
            }
            let [left, right]: [Vec<_>; 2] = [0, 1].map(|side| {
                let operands = |own: &[([Signed; 2], _)]| {
                    self.gather(|lane| own[lane.min(own.len() - 1)].0[side])
                };
                strip.chunks(F::LANES).map(operands).collect()
            });
            let results = add_all(&self.ops, left, &right);
            for (i, &(_, index)) in strip.iter().enumerate() {
                let (element, lane) = (i / F::LANES, i % F::LANES);
                let sum = self.ops.extract(&results.points[element], lane);
                match self.points.get_mut(index) {
                    Some(point) => *point = sum,
                    None => self.points.push(sum),
                }
                if results.identity[element] >> lane & 1 == 1 {
                    vanished.push(start + i);
                }
            }
        }
    }

    fn truncate(&mut self, len: usize) {
        self.points.truncate(len);
    }

    fn double_and_add(&mut self, point: Option<Signed>) {
        let addend = point.map(|point| self.gather(|_| point));
        let Some(total) = &mut self.total else {
            self.total = addend.map(|addend| self.ops.lift(&addend));
            return;
        };
        self.ops.double(total, 1);
        if let Some(addend) = addend {
            self.ops.accumulate(total, &addend, false, false);
        }
    }
}

impl<F: Vector + 'static> BucketEngine<F> {
    pub(crate) fn new(f: F, shortcuts: Arc<Shortcuts>) -> Self {
        let model = Weierstrass::new(f, &shortcuts, true);
        Self { model, shortcuts }
    }
}

impl<F: Vector + 'static> Engine for BucketEngine<F> {
    fn takes(&self, job: &Job<'_>) -> usize {
        usize::from(job.is_long_sum(FEWEST))
    }

    fn run(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32 {
        let (model, parts) = (&self.model, self.shortcuts.parts(job, &|_| true));
        let (ops, mut points) = (
            model.ops_nearby(),
            Vec::with_capacity(parts.points.len() * parts.each * 2),
        );
        for own in parts.points.chunks(F::LANES) {
            let point = model.load(own);
            let image = (parts.each > 1).then(|| model.image(&point));
            for lane in 0..own.len() {
                points.push(ops.extract(&point, lane));
                points.extend(image.as_ref().map(|image| ops.extract(image, lane)));
            }
        }
        let mut pool = Points {
            ops,
            points,
            total: None,
        };
        plan::run(&parts.scalars(), &mut pool);
        let total = pool.total.unwrap_or(pool.ops.identity());
        answer(model, &self.shortcuts.parameters, job.ask, &[total], out);
        0
    }
}
