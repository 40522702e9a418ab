//! Builds tables. Any number of affine points take one inversion.

use alloc::vec::Vec;
use core::ops::Range;

use escalar_chain::internal::{Instruction, Program, Table};
use escalar_field::{Field, Lanes, Mask, invert_all};

use super::readding::Entry;
use super::{Affine, Jacobian, Point};
use crate::tables::with_inputs;
use crate::{PointOps, Tables};

impl<E: Copy> Tables<Affine<E>> {
    /// Runs each plan on the next one or two `inputs`.
    ///
    /// Returns `None` if a formula fails, as it can for points of small order or related inputs.
    pub fn build<F: Lanes<Elem = E>>(
        curve: &Jacobian<F>,
        plans: &[Table],
        inputs: &[Affine<E>],
    ) -> Option<Self> {
        let (tables, failed) = Self::build_each(curve, plans, inputs);
        failed.iter().all(|&mask| mask == 0).then_some(tables)
    }

    /// The same, with the lanes in which each plan failed. Other plans and lanes are not affected.
    pub fn build_each<F: Lanes<Elem = E>>(
        curve: &Jacobian<F>,
        plans: &[Table],
        inputs: &[Affine<E>],
    ) -> (Self, Vec<Mask>) {
        let mut builder = Builder::new(curve, plans);
        let mut tables = Vec::with_capacity(plans.len());
        for (plan, inputs) in with_inputs(plans, inputs) {
            let start = builder.points.len();
            match *plan {
                Table::OddMultiples {
                    largest,
                    skip_threes,
                } => builder.odd_multiples(&inputs[0], largest, skip_threes),
                Table::Program(ref program) => builder.program(program, inputs),
            }
            tables.push((start..builder.points.len(), plan.layout()));
        }
        let mut failed = alloc::vec![0; plans.len()];
        if !invert_all(&curve.f, &mut builder.denominators) {
            for (run, inverse) in builder.runs.iter().zip(&builder.denominators) {
                let plan = tables.partition_point(|(slots, _)| slots.end <= run.slots.start);
                failed[plan] |= curve.f.zeros(inverse);
            }
        }
        let points = builder.finish();
        (Self { points, tables }, failed)
    }
}

impl<E: Copy> Tables<Entry<E>> {
    /// The table of one program, with no inversion. `None` if a formula fails.
    pub(super) fn build_for_readding<F: Lanes<Elem = E>>(
        curve: &Jacobian<F>,
        plans: &[Table],
        inputs: &[Affine<E>],
    ) -> Option<Self> {
        let [Table::Program(program)] = plans else {
            return None;
        };
        let builder = Builder::new(curve, &[]);
        let values = builder.values(program, inputs);
        let entries: Vec<_> = program
            .entries
            .iter()
            .map(|&(slot, value)| (slot, &values[value]))
            .collect();
        let is_regular = |(_, (_, z)): &(_, &Value<E>)| z.is_none_or(|z| curve.f.zeros(&z) == 0);
        let entry = |value: &&Value<E>| match value {
            (point, None) => Entry::Affine(*point),
            _ => Entry::Cached(curve.cache(&builder.point(value))),
        };
        entries
            .iter()
            .all(is_regular)
            .then(|| Self::collect(plans, [entries], entry))
    }
}

/// Consecutive slots whose Zs differ by known ratios, so that one inverse serves them all.
struct Run {
    slots: Range<usize>,
    /// Whether to leave every third slot, from the first, unfinished.
    skip_threes: bool,
}

struct Builder<'a, F: Field> {
    curve: &'a Jacobian<F>,
    /// X and Y by slot, until `finish` makes them x and y.
    points: Vec<Affine<F::Elem>>,
    runs: Vec<Run>,
    /// The Z of each run's last slot.
    denominators: Vec<F::Elem>,
    /// For each slot of a run but the first, the square and cube of its Z over the one before.
    ratios: Vec<[F::Elem; 2]>,
}

/// A value of a program: `None` stands for Z = 1.
type Value<E> = (Affine<E>, Option<E>);

impl<'a, F: Lanes> Builder<'a, F> {
    fn new(curve: &'a Jacobian<F>, plans: &[Table]) -> Self {
        let slots = plans.iter().map(Table::slots).sum();
        Self {
            curve,
            points: Vec::with_capacity(slots),
            runs: Vec::with_capacity(plans.len()),
            denominators: Vec::with_capacity(plans.len()),
            ratios: Vec::with_capacity(slots),
        }
    }

    /// Adds 2P again and again on a shared Z (Longa and Miri): 9M + 2S a point, with `finish`.
    fn odd_multiples(&mut self, p: &Affine<F::Elem>, largest: u32, skip_threes: bool) {
        self.points.push(*p);
        if largest == 1 {
            return;
        }
        let start = self.points.len();
        let (Point { x, y, mut z }, mut last) =
            self.curve.double_co_z(p, &self.curve.coefficient());
        let mut double = Affine { x, y };
        for i in 0..largest / 2 {
            let step = self.curve.add_co_z(&mut double, &last);
            z = self.curve.f.mul_cold(&z, &step.ratio);
            last = step.sum;
            self.points.push(last);
            self.ratios.extend((i > 0).then_some(step.ratio_powers));
        }
        let slots = start..self.points.len();
        self.runs.push(Run { slots, skip_threes });
        self.denominators.push(z);
    }

    fn values(&self, program: &Program, inputs: &[Affine<F::Elem>]) -> Vec<Value<F::Elem>> {
        let mut values: Vec<Value<F::Elem>> = inputs.iter().map(|p| (*p, None)).collect();
        let mut steps = program.steps.iter().peekable();
        while let Some(step) = steps.next() {
            let value = |Point { x, y, z }| (Affine { x, y }, Some(z));
            match *step {
                Instruction::Mul(base, u) => values.push(value(self.multiply(base, &values[u]))),
                Instruction::Neg(u) => values.push(self.negate(&values[u])),
                Instruction::Sub(u, v) => {
                    values.push(value(self.add(&values[u], &self.negate(&values[v]))));
                }
                Instruction::Add(u, v)
                    if program.fuses_pairs
                        && steps.next_if_eq(&&Instruction::Sub(u, v)).is_some() =>
                {
                    values.extend(self.sum_and_difference(&values[u], &values[v]).map(value));
                }
                Instruction::Add(u, v) => values.push(value(self.add(&values[u], &values[v]))),
            }
        }
        values
    }

    fn program(&mut self, program: &Program, inputs: &[Affine<F::Elem>]) {
        let (values, start) = (self.values(program, inputs), self.points.len());
        for &(slot, value) in &program.entries {
            let (point, z) = values[value];
            let slots = start + slot..start + slot + 1;
            // Slots that no digit names hold a copy of some point.
            self.points.resize(self.points.len().max(slots.end), point);
            self.points[slots.start] = point;
            if let Some(z) = z {
                let skip_threes = false;
                self.runs.push(Run { slots, skip_threes });
                self.denominators.push(z);
            }
        }
    }

    fn point(&self, &(Affine { x, y }, z): &Value<F::Elem>) -> Point<F::Elem> {
        let z = z.unwrap_or(self.curve.f.one());
        Point { x, y, z }
    }

    fn negate(&self, (point, z): &Value<F::Elem>) -> Value<F::Elem> {
        (self.curve.negate(point), *z)
    }

    fn multiply(&self, base: u32, u: &Value<F::Elem>) -> Point<F::Elem> {
        if base == 2 && u.1.is_none() {
            return self.curve.double_co_z(&u.0, &self.curve.coefficient()).0;
        }
        let mut multiple = self.point(u);
        self.curve.scale(&mut multiple, base, 1, false);
        multiple
    }

    fn add(&self, u: &Value<F::Elem>, v: &Value<F::Elem>) -> Point<F::Elem> {
        let mut sum = self.point(u);
        match v.1 {
            None => self.curve.add_mixed(&mut sum, &v.0, false),
            Some(_) => self.curve.add(&mut sum, &self.point(v)),
        }
        sum
    }

    /// Brings u and v to one Z, which is free if both are affine.
    fn sum_and_difference(&self, u: &Value<F::Elem>, v: &Value<F::Elem>) -> [Point<F::Elem>; 2] {
        let curve = self.curve;
        let times = |p: &Affine<F::Elem>, z: &Option<F::Elem>| match z {
            Some(z) => curve.rescale(&p.x, &p.y, &curve.square_and_cube(z)),
            None => *p,
        };
        let [sum, difference] = curve.sum_and_difference(&times(&u.0, &v.1), &times(&v.0, &u.1));
        let z = (u.1.iter().chain(&v.1)).fold(sum.z, |z, factor| curve.f.mul_cold(&z, factor));
        [Point { z, ..sum }, Point { z, ..difference }]
    }

    /// Walks each run backwards, once `denominators` hold their inverses.
    fn finish(mut self) -> Vec<Affine<F::Elem>> {
        let curve = self.curve;
        for (run, inverse) in self.runs.iter().zip(&self.denominators).rev() {
            let mut powers = curve.square_and_cube(inverse);
            for (i, point) in self.points[run.slots.clone()].iter_mut().enumerate().rev() {
                if !(run.skip_threes && i % 3 == 0) {
                    *point = curve.rescale(&point.x, &point.y, &powers);
                }
                if i > 0
                    && let Some([square, cube]) = self.ratios.pop()
                {
                    let Affine { x, y } = curve.rescale(&square, &cube, &powers);
                    powers = [x, y];
                }
            }
        }
        self.points
    }
}
