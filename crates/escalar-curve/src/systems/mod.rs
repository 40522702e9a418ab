//! Every coordinate system as data: a description of its points, and a list of formulas.
//!
//! One evaluator ([`ListedOps`]) runs them all. It counts each formula once per curve and uses the
//! cheapest ([`Picks`]). No formula branches on a coordinate. On an input that it cannot handle it
//! returns a point that is neither regular nor the identity, and the evaluator gives up.

mod affine;
mod census;
mod dik;
mod edwards;
mod extended;
mod formulas;
mod hessian;
mod intersection;
mod inverted;
mod jacobian;
mod listed_ops;
mod picks;
mod quartic;
mod std_jacobian;

use alloc::vec::Vec;

pub use census::Line;
pub use formulas::{Formulas, Operation, Value};
pub use listed_ops::ListedOps;
pub use picks::{Picks, Weights};

use crate::form::{Affine, Equation};
use crate::{Constant, Handle, Number};

/// A coordinate system on one form of equation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each has a file that describes it")]
pub enum Kind {
    Jacobian,
    StdJacobian,
    Affine,
    Dik,
    Edwards,
    Inverted,
    Extended,
    Quartic,
    Intersection,
    Hessian,
    TwistedHessian,
}

impl Kind {
    /// What users call it. The systems of one form have different names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jacobian | Self::Dik => "jacobian",
            Self::StdJacobian => "std-jacobian",
            Self::Affine => "affine",
            Self::Edwards | Self::Intersection | Self::Hessian | Self::TwistedHessian => {
                "projective"
            }
            Self::Inverted => "inverted",
            Self::Extended | Self::Quartic => "extended",
        }
    }

    /// The constants that its formulas multiply by. Most need only the coefficients.
    pub fn constants<F: Handle>(self, equation: &Equation<F>) -> Constants<F::Elem> {
        let Equation { a, d, .. } = *equation;
        let numbers = match self {
            Self::Dik => [a, 3 * a, a, a],
            Self::Quartic => [a, a - a.one(), a.sqr() - a.one(), a],
            Self::Intersection => [a, a - a.one(), a, a],
            Self::Hessian | Self::TwistedHessian => hessian::constants(a, d),
            Self::Jacobian | Self::StdJacobian | Self::Affine => [a; 4],
            Self::Edwards | Self::Inverted | Self::Extended => [a, d, a, a],
        };
        numbers.map(|number| Constant::new(&number.f, number.value))
    }

    fn system<F: Handle>(self, constants: &Constants<F::Elem>) -> System<F> {
        match self {
            Self::Jacobian => jacobian::system(constants),
            Self::StdJacobian => std_jacobian::system(),
            Self::Affine => affine::system(),
            Self::Dik => dik::system(),
            Self::Edwards => edwards::system(constants),
            Self::Inverted => inverted::system(),
            Self::Extended => extended::system(constants),
            Self::Quartic => quartic::system(),
            Self::Intersection => intersection::system(),
            Self::Hessian => hessian::untwisted(constants),
            Self::TwistedHessian => hessian::twisted(constants),
        }
    }
}

/// See [`Kind::constants`].
pub type Constants<E> = [Constant<E>; 4];

/// A point's coordinates, then whatever an addition has cached. The rest are never read.
type Point<F> = [Number<F>; 6];

fn point<F: Handle, const N: usize>(coordinates: [Number<F>; N]) -> Point<F> {
    core::array::from_fn(|i| coordinates[i.min(N - 1)])
}

/// What a formula knows besides its points.
#[derive(Clone, Copy)]
struct Context<'a, F: Handle> {
    constants: &'a Constants<F::Elem>,
    /// See [`crate::PointOps`].
    extend: bool,
    /// In a mixed addition, the slot of the second point that holds 1.
    unit: Option<usize>,
}

impl<F: Handle> Context<'_, F> {
    /// x·q\[slot\], which is free if that is known to be 1.
    fn times(&self, x: Number<F>, q: &Point<F>, slot: usize) -> Number<F> {
        if self.unit == Some(slot) {
            x
        } else {
            x * q[slot]
        }
    }
}

type Map<F> = fn(&Point<F>) -> Point<F>;
type Unary<F> = fn(Context<'_, F>, &Point<F>) -> Point<F>;
type Binary<F> = fn(Context<'_, F>, &Point<F>, &Point<F>) -> Point<F>;
type Counted<F, R> = fn(Context<'_, F>, &Point<F>, u32) -> R;

/// What a formula computes, and how.
enum Formula<F: Handle> {
    /// nP for this n.
    Multiple(u32, Unary<F>),
    /// 2^count·P.
    Doublings(Counted<F, Point<F>>),
    /// nP for any n up to `MAX_BASE`.
    AnyMultiple(Counted<F, Point<F>>),
    /// P + Q. The first function, if any, has cached something in Q.
    Addition(Option<Unary<F>>, Binary<F>),
    /// nP + Q for this n, which may be 1, and an affine Q.
    Merged(u32, Binary<F>),
    /// The affine 3P, 5P, …, (2k − 1)P for an affine P and k ≥ 2; `None` if it fails.
    OddMultiples(Counted<F, Option<Vec<Point<F>>>>),
}

/// A coordinate system.
struct System<F: Handle> {
    /// The slots that are nonzero in a regular point. The first is Z.
    nonzero: &'static [usize],
    /// For each affine coordinate, its slot and the power of Z that divides it.
    affine: &'static [(usize, usize)],
    /// The point with these affine coordinates and Z = 1.
    lift: fn(Affine<F>) -> Point<F>,
    /// An involution between the curve's points and the system's, where these differ.
    twist: Option<Map<F>>,
    negate: Map<F>,
    /// Whether a point that is not regular is the identity.
    is_identity: fn(&Point<F>) -> bool,
    /// Each with its source. Of two that cost the same, the first is used.
    formulas: Vec<(&'static str, Formula<F>)>,
}

impl<F: Handle> System<F> {
    /// (X : Y : Z) with x = X/Z and y = Y/Z, where negation flips X.
    fn projective(formulas: Vec<(&'static str, Formula<F>)>) -> Self {
        Self {
            nonzero: &[2],
            affine: &[(0, 1), (1, 1)],
            lift: |[x, y, _]| point([x, y, x.one()]),
            twist: None,
            negate: |p| negate_slots(p, &[0]),
            is_identity: |_| false,
            formulas,
        }
    }

    /// (X : Y : Z) with x = X/Z² and y = Y/Z³, where negation flips Y.
    fn jacobian(formulas: Vec<(&'static str, Formula<F>)>) -> Self {
        Self {
            affine: &[(0, 2), (1, 3)],
            negate: |p| negate_slots(p, &[1]),
            is_identity: |p| !p[0].is_zero(),
            ..Self::projective(formulas)
        }
    }
}

fn negate_slots<F: Handle>(p: &Point<F>, slots: &[usize]) -> Point<F> {
    let mut negated = *p;
    slots.iter().for_each(|&slot| negated[slot] = -p[slot]);
    negated
}
