//! One system's formulas on one curve, each run alone.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::{Constants, Context, Formula, Kind, Point, System};
use crate::form::Affine;
use crate::{Handle, Number};

/// Something that a formula computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    /// P + Q.
    Add,
    /// P + Q, where Q has been prepared for it.
    Readd,
    /// P + Q, where Q is also affine.
    Mixed,
    /// nP.
    Multiple(u32),
    /// nP + Q, where Q is affine.
    Merged(u32),
    /// The first k odd multiples of an affine P.
    OddMultiples(u32),
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add => f.write_str("add"),
            Self::Readd => f.write_str("readd"),
            Self::Mixed => f.write_str("madd"),
            Self::Multiple(n) => write!(f, "{n}P"),
            Self::Merged(n) => write!(f, "{n}P+Q"),
            Self::OddMultiples(k) => write!(f, "3P..{}P", 2 * k - 1),
        }
    }
}

/// A result.
#[derive(Clone, Copy)]
pub struct Value<F: Handle> {
    pub(super) point: Point<F>,
    pub(super) state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Regular,
    /// Regular, and straight from a table.
    Loaded,
    Identity,
    /// A formula failed, or the point has no affine coordinates.
    Failed,
}

impl<F: Handle> Value<F> {
    pub(super) fn is_regular(&self) -> bool {
        matches!(self.state, State::Regular | State::Loaded)
    }
}

/// A coordinate system on one curve.
pub struct Formulas<'a, F: Handle> {
    pub(super) system: System<F>,
    pub(super) constants: &'a Constants<F::Elem>,
    pub(super) one: Number<F>,
}

impl<'a, F: Handle> Formulas<'a, F> {
    /// `constants` are those of `kind`.
    pub fn new(f: F, kind: Kind, constants: &'a Constants<F::Elem>) -> Self {
        Self::of(f, kind.system(constants), constants)
    }

    /// Those of [`Kind::Affine`], for a caller that need not compile the others.
    pub fn affine(f: F, constants: &'a Constants<F::Elem>) -> Self {
        Self::of(f, super::affine::system(), constants)
    }

    fn of(f: F, system: System<F>, constants: &'a Constants<F::Elem>) -> Self {
        let value = f.one();
        let one = Number { f, value };
        Self {
            system,
            constants,
            one,
        }
    }

    /// The index and the source of each formula that can do this.
    pub fn able_to(&self, operation: Operation) -> impl Iterator<Item = (usize, &'static str)> {
        let is_able = move |formula: &Formula<F>| match (formula, operation) {
            (Formula::Multiple(own, _), Operation::Multiple(n)) => *own == n,
            (Formula::Doublings(_), Operation::Multiple(n)) => n.is_power_of_two(),
            (Formula::AnyMultiple(_), Operation::Multiple(n)) => n > 3 && !n.is_power_of_two(),
            (Formula::Addition(..), Operation::Add | Operation::Readd | Operation::Mixed) => true,
            (Formula::Merged(own, _), Operation::Merged(n)) => *own == n,
            (Formula::Merged(own, _), Operation::Mixed) => *own == 1,
            (Formula::OddMultiples(_), Operation::OddMultiples(_)) => true,
            _ => false,
        };
        let formulas = self.system.formulas.iter().enumerate();
        formulas.filter_map(move |(i, (source, formula))| is_able(formula).then_some((i, *source)))
    }

    pub(super) fn takes_any_multiple(&self, formula: usize) -> bool {
        matches!(self.system.formulas[formula].1, Formula::AnyMultiple(_))
    }

    pub(super) fn context(&self, extend: bool, is_mixed: bool) -> Context<'a, F> {
        let (constants, unit) = (self.constants, is_mixed.then_some(self.system.nonzero[0]));
        Context {
            constants,
            extend,
            unit,
        }
    }

    pub(super) fn value(&self, point: Point<F>) -> Value<F> {
        let state = if self
            .system
            .nonzero
            .iter()
            .all(|&slot| !point[slot].is_zero())
        {
            State::Regular
        } else if (self.system.is_identity)(&point) {
            State::Identity
        } else {
            State::Failed
        };
        Value { point, state }
    }

    pub(super) fn z(&self, p: &Value<F>) -> Number<F> {
        p.point[self.system.nonzero[0]]
    }

    pub(super) fn is_affine(&self, p: &Value<F>) -> bool {
        self.z(p) == self.one
    }

    /// The point with these coordinates.
    pub fn enter(&self, affine: Affine<F>) -> Value<F> {
        let point = (self.system.lift)(affine);
        self.value(self.system.twist.map_or(point, |twist| twist(&point)))
    }

    /// The coordinates: `Some(None)` for an identity that has none, and `None` after a failure.
    pub fn leave(&self, p: &Value<F>) -> Option<Option<Affine<F>>> {
        if !p.is_regular() {
            return (p.state == State::Identity).then_some(None);
        }
        let p = self
            .system
            .twist
            .map_or(*p, |twist| self.value(twist(&p.point)));
        let inverse = (!self.is_affine(&p)).then(|| self.z(&p).invert());
        Some(Some(self.divide(&p, inverse)))
    }

    /// The affine slots over their powers of Z, from 1/Z unless that is 1.
    fn divide(&self, p: &Value<F>, inverse: Option<Number<F>>) -> Affine<F> {
        let mut powers: Vec<_> = inverse.into_iter().collect();
        let mut affine = [self.one; 3];
        for (coordinate, &(slot, weight)) in affine.iter_mut().zip(self.system.affine) {
            while let [first, ..] = powers[..]
                && powers.len() < weight
            {
                powers.push(if powers.len() == 1 {
                    first.sqr()
                } else {
                    first * powers[1]
                });
            }
            *coordinate = powers
                .get(weight - 1)
                .map_or(p.point[slot], |power| p.point[slot] * *power);
        }
        affine
    }

    /// The regular p with Z = 1, given 1/Z.
    pub(super) fn rescale(&self, p: &Value<F>, inverse: Number<F>) -> Value<F> {
        self.value((self.system.lift)(self.divide(p, Some(inverse))))
    }

    /// The regular p with Z = 1.
    pub fn normalize(&self, p: &Value<F>) -> Value<F> {
        self.rescale(p, self.z(p).invert())
    }

    /// q, with whatever this addition caches.
    pub fn prepare(&self, formula: usize, q: &Value<F>, is_mixed: bool) -> Value<F> {
        match self.system.formulas[formula].1 {
            Formula::Addition(Some(cache), _) if q.is_regular() => {
                let point = cache(self.context(true, is_mixed), &q.point);
                Value { point, ..*q }
            }
            _ => *q,
        }
    }

    /// Runs a formula that is able to do `operation` on regular points. q is ignored unless it is an
    /// operand; for a readdition or a mixed addition it has been prepared.
    #[inline]
    pub fn run(
        &self,
        formula: usize,
        operation: Operation,
        [p, q]: [&Value<F>; 2],
        extend: bool,
    ) -> Value<F> {
        let c = self.context(
            extend,
            matches!(operation, Operation::Mixed | Operation::Merged(_)),
        );
        self.value(match (&self.system.formulas[formula].1, operation) {
            (Formula::Multiple(_, run), _) => run(c, &p.point),
            (Formula::Doublings(run), Operation::Multiple(n)) => run(c, &p.point, n.ilog2()),
            (Formula::AnyMultiple(run), Operation::Multiple(n)) => run(c, &p.point, n),
            (Formula::Addition(Some(cache), run), Operation::Add) => {
                run(c, &p.point, &cache(c, &q.point))
            }
            (Formula::Addition(_, run) | Formula::Merged(_, run), _) => run(c, &p.point, &q.point),
            _ => unreachable!("{operation} is not what the formula computes"),
        })
    }

    /// P, 3P, …, (2k − 1)P for an affine P; `None` if the formula fails.
    pub fn odd_multiples(&self, formula: usize, p: &Value<F>, k: u32) -> Option<Vec<Value<F>>> {
        let Formula::OddMultiples(run) = self.system.formulas[formula].1 else {
            unreachable!("the formula builds no table");
        };
        let mut values = vec![*p];
        values.extend(
            run(self.context(true, true), &p.point, k)?
                .into_iter()
                .map(|point| self.value(point)),
        );
        Some(values)
    }
}
