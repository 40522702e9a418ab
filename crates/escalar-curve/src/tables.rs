//! Tables of multiples, and the plain way to compute them.

use alloc::vec::Vec;
use core::ops::Range;

use escalar_chain::Chain;
use escalar_chain::internal::{Instruction, Layout, Program, Table};
use smallvec::SmallVec;

use crate::evaluate::evaluate_and_extend;
use crate::{Evaluation, Group, PointOps};

/// The table for the next one or two digits of each term.
#[derive(Debug)]
pub struct Addends<'a, A> {
    /// The points, by slot.
    pub points: &'a [A],
    /// The slot for each digit.
    pub layout: Layout,
}

impl<A> Clone for Addends<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Addends<'_, A> {}

/// Finished tables.
#[derive(Clone, Debug)]
pub struct Tables<A> {
    pub(crate) points: Vec<A>,
    pub(crate) tables: Vec<(Range<usize>, Layout)>,
}

/// Points, each with its slot.
pub(crate) type Entries<P> = Vec<(usize, P)>;

impl<A> Tables<A> {
    /// Consecutive tables of `each` points, whose slots the caller knows.
    pub fn of_equal_size(points: Vec<A>, each: usize) -> Self {
        let tables = (0..points.len())
            .step_by(each)
            .map(|start| (start..start + each, Layout::Odd));
        Self {
            tables: tables.collect(),
            points,
        }
    }

    /// The table of the plan with this index.
    pub fn get(&self, plan: usize) -> Addends<'_, A> {
        let (slots, layout) = self.tables[plan].clone();
        let points = &self.points[slots];
        Addends { points, layout }
    }

    /// The tables, in the order of their plans.
    pub fn addends(&self) -> impl ExactSizeIterator<Item = Addends<'_, A>> {
        (0..self.tables.len()).map(|plan| self.get(plan))
    }

    /// The tables with each point replaced.
    pub fn map(&self, replace: impl Fn(&A) -> A) -> Self {
        let (points, tables) = (
            self.points.iter().map(replace).collect(),
            self.tables.clone(),
        );
        Self { points, tables }
    }

    /// Runs `chain` on them.
    pub(crate) fn run<C: PointOps<Addend = A>>(
        &self,
        curve: &C,
        chain: &Chain,
        extend: bool,
    ) -> Evaluation<C::Point> {
        evaluate_and_extend(
            curve,
            chain,
            &self.addends().collect::<SmallVec<[_; 4]>>(),
            extend,
        )
    }
}

impl<A: Clone> Tables<A> {
    /// From each plan's entries. Slots that no digit names hold a copy of some point.
    pub(crate) fn collect<P>(
        plans: &[Table],
        entries: impl IntoIterator<Item = Entries<P>>,
        addend: impl Fn(&P) -> A,
    ) -> Self {
        let mut points = Vec::with_capacity(plans.iter().map(Table::slots).sum());
        let mut tables = Vec::with_capacity(plans.len());
        for (plan, entries) in plans.iter().zip(entries) {
            let start = points.len();
            for (slot, point) in &entries {
                match points.get_mut(start + slot) {
                    Some(filled) => *filled = addend(point),
                    None => points.resize(start + slot + 1, addend(point)),
                }
            }
            tables.push((start..points.len(), plan.layout()));
        }
        Self { points, tables }
    }
}

/// Each plan with its one or two inputs.
pub(crate) fn with_inputs<'a, I>(
    plans: &'a [Table],
    mut inputs: &'a [I],
) -> impl Iterator<Item = (&'a Table, &'a [I])> {
    let own = move |plan: &'a Table| Some((plan, inputs.split_off(..plan.layout().scalars())?));
    plans.iter().filter_map(own)
}

/// The entries of `plan`, one group operation at a time. `addend` prepares a point to be added.
pub(crate) fn entries<C: Group>(
    curve: &C,
    plan: &Table,
    inputs: &[C::Input],
    addend: impl Fn(&C::Point) -> C::Addend,
) -> Entries<C::Point> {
    let (largest, skip_threes) = match *plan {
        Table::Program(ref program) => return run(curve, program, inputs),
        Table::OddMultiples {
            largest,
            skip_threes,
        } => (largest as usize, skip_threes),
    };
    let mut last = curve.start(&inputs[0]);
    let mut entries = Vec::with_capacity(plan.slots());
    entries.push((0, last.clone()));
    if largest == 1 {
        return entries;
    }
    curve.scale(&mut last, 2, 1, true);
    let double = (largest > 3).then(|| addend(&last));
    curve.add_point(&mut last, &entries[0].1);
    for slot in 1..=largest / 2 {
        if let Some(double) = double.as_ref().filter(|_| slot > 1) {
            curve.accumulate(&mut last, double, false, true);
        }
        if !(skip_threes && slot % 3 == 1) {
            entries.push((slot, last.clone()));
        }
    }
    entries
}

fn run<C: Group>(curve: &C, program: &Program, inputs: &[C::Input]) -> Entries<C::Point> {
    let mut values: Vec<_> = inputs.iter().map(|input| curve.start(input)).collect();
    for step in &program.steps {
        let plus = |u: usize, q: &C::Point| {
            let mut sum = values[u].clone();
            curve.add_point(&mut sum, q);
            sum
        };
        values.push(match *step {
            Instruction::Mul(base, u) => {
                let mut multiple = values[u].clone();
                curve.scale(&mut multiple, base, 1, true);
                multiple
            }
            Instruction::Neg(u) => curve.opposite(&values[u]),
            Instruction::Add(u, v) => plus(u, &values[v]),
            Instruction::Sub(u, v) => plus(u, &curve.opposite(&values[v])),
        });
    }
    let entry = |&(slot, value): &(usize, usize)| (slot, values[value].clone());
    program.entries.iter().map(entry).collect()
}
