//! A system with its cheapest formulas, as the evaluators see it.

use alloc::vec::Vec;

use escalar_chain::Chain;
use escalar_chain::internal::{MAX_BASE, Table};
use escalar_field::invert_all;

use super::formulas::State;
use super::picks::Recipe;
use super::{Formula, Formulas, Operation, Picks, Value};
use crate::evaluate::may_add;
use crate::form::Affine;
use crate::tables::{Entries, entries, with_inputs};
use crate::{Evaluation, Group, Handle, PointOps, Tables};

/// Any coordinate system. A failure is not repaired: it stays in the result.
pub struct ListedOps<'a, F: Handle> {
    /// The system.
    pub formulas: Formulas<'a, F>,
    /// Its picks for this curve.
    pub picks: &'a Picks,
}

impl<F: Handle> ListedOps<'_, F> {
    /// p times n ≤ `MAX_BASE`.
    fn multiply(&self, p: &mut Value<F>, n: u32, extend: bool) {
        if !p.is_regular() {
            return;
        }
        match self.picks.multiples[n as usize].0 {
            Recipe::Formula(formula) => {
                *p = self
                    .formulas
                    .run(formula, Operation::Multiple(n), [p, p], extend);
            }
            Recipe::Product(first, last) => {
                self.multiply(p, first, self.picks.reads_t(last));
                self.multiply(p, last, extend);
            }
            Recipe::Neighbour(even) => {
                let q = if even < n { *p } else { self.opposite(p) };
                self.multiply(p, even, true);
                self.add(p, &q, self.picks.add.formula, Operation::Add, extend);
            }
        }
    }

    fn add(
        &self,
        p: &mut Value<F>,
        q: &Value<F>,
        formula: usize,
        operation: Operation,
        extend: bool,
    ) {
        match (p.state, q.state) {
            (State::Failed, _) | (_, State::Identity) => {}
            (State::Identity, _) | (_, State::Failed) => *p = *q,
            _ => *p = self.formulas.run(formula, operation, [p, q], extend),
        }
    }

    /// The formula that adds a table entry, and what it is to it.
    fn addition_of(&self, q: &Value<F>) -> (usize, Operation) {
        match self.formulas.is_affine(q) {
            true => (self.picks.mixed.formula, Operation::Mixed),
            false => (self.picks.readd.formula, Operation::Readd),
        }
    }

    fn addend(&self, q: &Value<F>) -> Value<F> {
        let (formula, operation) = self.addition_of(q);
        self.formulas
            .prepare(formula, q, operation == Operation::Mixed)
    }

    /// p − q is −(−p + q), which leaves what q has cached alone.
    fn signed(&self, p: &mut Value<F>, negate: bool, add: impl FnOnce(&mut Value<F>)) {
        if negate {
            *p = self.opposite(p);
        }
        add(p);
        if negate {
            *p = self.opposite(p);
        }
    }

    /// What `additions` save if they are all mixed, when `others` of `all` entries are not affine.
    fn saving(&self, additions: usize, others: usize, all: usize) -> u64 {
        let each = self.picks.readd.cost.saturating_sub(self.picks.mixed.cost);
        each * additions as u64 * others as u64 / all as u64
    }

    /// The entries by a formula for whole tables, if that is cheapest.
    fn at_once(
        &self,
        plan: &Table,
        input: &Affine<F>,
        additions: usize,
    ) -> Option<Entries<Value<F>>> {
        let (
            picks,
            &Table::OddMultiples {
                largest: largest @ 3..,
                ..
            },
        ) = (self.picks, plan)
        else {
            return None;
        };
        let k = largest.div_ceil(2);
        let table = picks.table(k)?;
        let plain = picks.cost_of_multiple(2) + u64::from(k - 1) * picks.add.cost;
        let saving = self.saving(additions, plan.points(), plan.points() + 1);
        let values = (table.cost < plain + saving).then(|| {
            self.formulas
                .odd_multiples(table.formula, &self.start(input), k)
        });
        Some(values??.into_iter().enumerate().collect())
    }

    /// Makes the entries affine with one inversion, if the additions repay it.
    fn make_affine(&self, tables: &mut [Entries<Value<F>>], additions: usize) {
        let all = tables.iter().map(Vec::len).sum::<usize>().max(1);
        let values = tables.iter_mut().flatten().map(|(_, value)| value);
        let others: Vec<_> = values
            .filter(|q| q.is_regular() && !self.formulas.is_affine(q))
            .collect();
        let cost = self.picks.inversion + self.picks.rescale * others.len() as u64;
        if self.saving(additions, others.len(), all) <= cost {
            return;
        }
        let (one, formulas) = (self.formulas.one, &self.formulas);
        let mut inverses: Vec<_> = others.iter().map(|q| formulas.z(q).value).collect();
        invert_all(&one.f, &mut inverses);
        for (q, inverse) in others.into_iter().zip(inverses) {
            *q = formulas.rescale(q, one.with(inverse));
        }
    }
}

impl<F: Handle> PointOps for ListedOps<'_, F> {
    type Point = Value<F>;
    type Addend = Value<F>;

    fn identity(&self) -> Value<F> {
        let (point, state) = ([self.formulas.one; 6], State::Identity);
        Value { point, state }
    }

    fn load(&self, q: &Value<F>, negate: bool, _: bool) -> Value<F> {
        let mut p = if negate { self.opposite(q) } else { *q };
        if p.is_regular() {
            p.state = State::Loaded;
        }
        p
    }

    fn scale(&self, p: &mut Value<F>, base: u32, mut count: u32, extend: bool) {
        let most = MAX_BASE.ilog(base);
        if let Some(formula) = self
            .picks
            .long_run
            .filter(|_| base == 2 && count > most && p.is_regular())
            && let Formula::Doublings(run) = self.formulas.system.formulas[formula].1
        {
            *p = self
                .formulas
                .value(run(self.formulas.context(extend, false), &p.point, count));
            return;
        }
        while count > 0 {
            let part = count.min(most);
            count -= part;
            self.multiply(
                p,
                base.pow(part),
                if count == 0 { extend } else { may_add(base) },
            );
        }
    }

    fn accumulate(&self, p: &mut Value<F>, q: &Value<F>, negate: bool, extend: bool) -> bool {
        let (formula, operation) = self.addition_of(q);
        self.signed(p, negate, |p| self.add(p, q, formula, operation, extend));
        false
    }

    fn scale_and_accumulate(
        &self,
        p: &mut Value<F>,
        (base, mut count): (u32, u32),
        q: &Value<F>,
        negate: bool,
        extend: bool,
    ) -> bool {
        // A merged formula fails if P = ±Q, which is likely while P is still a table entry.
        let is_fit =
            q.is_regular() && self.formulas.is_affine(q) && (count > 1 || p.state != State::Loaded);
        if let Some(formula) = self.picks.merged(base, count).filter(|_| is_fit) {
            self.scale(p, base, count - 1, true);
            let mut sum = *p;
            if p.is_regular() {
                let merged = |p: &mut _| {
                    *p = self
                        .formulas
                        .run(formula, Operation::Merged(base), [p, q], extend)
                };
                self.signed(&mut sum, negate, merged);
            }
            if sum.is_regular() {
                *p = sum;
                return false;
            }
            count = 1;
        }
        self.scale(p, base, count, true);
        self.accumulate(p, q, negate, extend)
    }
}

impl<F: Handle> Group for ListedOps<'_, F> {
    type Input = Affine<F>;

    fn start(&self, input: &Affine<F>) -> Value<F> {
        self.formulas.enter(*input)
    }

    fn opposite(&self, p: &Value<F>) -> Value<F> {
        let point = (self.formulas.system.negate)(&p.point);
        // On a twisted Hessian curve, the opposite of a regular point may be at infinity.
        if p.is_regular() {
            self.formulas.value(point)
        } else {
            *p
        }
    }

    fn add_point(&self, p: &mut Value<F>, q: &Value<F>) -> bool {
        if self.formulas.is_affine(q) {
            return self.accumulate(p, &self.addend(q), false, true);
        }
        self.add(p, q, self.picks.add.formula, Operation::Add, true);
        false
    }

    fn run(
        &self,
        chain: &Chain,
        plans: &[Table],
        inputs: &[Affine<F>],
        extend: bool,
    ) -> Option<Evaluation<Value<F>>> {
        let additions = chain.terms().len();
        let addend = |q: &Value<F>| self.addend(q);
        let table = |(plan, own): (_, &[_])| {
            let at_once = self.at_once(plan, &own[0], additions / plans.len());
            at_once.unwrap_or_else(|| entries(self, plan, own, addend))
        };
        let mut tables: Vec<_> = with_inputs(plans, inputs).map(table).collect();
        self.make_affine(&mut tables, additions);
        Some(Tables::collect(plans, tables, addend).run(self, chain, extend))
    }
}
