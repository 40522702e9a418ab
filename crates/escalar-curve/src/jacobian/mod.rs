//! y² = x³ + ax + b in Jacobian coordinates: x = X/Z², y = Y/Z³, and the identity has Z = 0.
//!
//! The formulas are the fastest in real time, not those with the fewest M + 0.8S: trading a product
//! for a square costs more additions than it saves. None of them reads b, and none branches on a
//! value.
//!
//! # Bounds
//!
//! Coordinates are always normalized (see [`Field::normalize`]). Each formula states how many terms
//! its longest sum has before it is normalized; lanes allow 16.
//!
//! # Failure in lanes
//!
//! An addition of equal points, or to the identity, gives (0 : 0 : 0), and every formula keeps
//! that. The true identity has X ≠ 0. So one test at the end finds the lanes to redo.

mod addition;
mod co_z;
mod lanes;
mod multiples;
mod readding;
mod tables;

use escalar_chain::Chain;
use escalar_chain::internal::Table;
use escalar_field::{Field, Lanes, PrimeField};

pub use addition::Cached;
use readding::Readding;

use crate::group::multiple;
use crate::{Evaluation, Group, PointOps, Tables};

/// A point other than the identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Affine<E> {
    pub x: E,
    pub y: E,
}

/// Any point.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Point<E> {
    pub x: E,
    pub y: E,
    pub z: E,
}

/// The coefficient a, with the values that have cheaper formulas set apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoefficientA<E> {
    /// −3.
    MinusThree,
    /// 0.
    Zero,
    /// Any value.
    Any(E),
}

/// The formulas for one field and one a.
#[derive(Clone, Debug)]
pub struct Jacobian<F: Field> {
    /// The field.
    pub f: F,
    /// The coefficient.
    pub a: CoefficientA<F::Elem>,
}

impl<F: Field> Jacobian<F> {
    /// The point with Z = 1.
    #[inline(always)]
    pub fn lift(&self, p: &Affine<F::Elem>) -> Point<F::Elem> {
        let Affine { x, y } = *p;
        let z = self.f.one();
        Point { x, y, z }
    }

    /// −p.
    #[inline(always)]
    pub fn negate(&self, p: &Affine<F::Elem>) -> Affine<F::Elem> {
        let f = &self.f;
        let y = f.enter(
            #[inline(always)]
            || f.normalize(&f.neg(&p.y)),
        );
        Affine { x: p.x, y }
    }

    /// a, as an element.
    pub fn coefficient(&self) -> F::Elem {
        let f = &self.f;
        match self.a {
            CoefficientA::MinusThree => f.enter(
                #[inline(always)]
                || f.normalize(&f.neg(&f.triple(&f.one()))),
            ),
            CoefficientA::Zero => f.zero(),
            CoefficientA::Any(a) => a,
        }
    }

    /// (z², z³), for M + S.
    pub fn square_and_cube(&self, z: &F::Elem) -> [F::Elem; 2] {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            || {
                let zz = f.sqr(z);
                [zz, f.mul(&zz, z)]
            },
        )
    }

    /// (x·z², y·z³) from (z², z³), for 2M.
    pub fn rescale(&self, x: &F::Elem, y: &F::Elem, [zz, zzz]: &[F::Elem; 2]) -> Affine<F::Elem> {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            || Affine {
                x: f.mul(x, zz),
                y: f.mul(y, zzz),
            },
        )
    }
}

impl<F: Lanes> Jacobian<F> {
    /// The formulas that suit `a` best. All its lanes are equal.
    pub fn new(f: F, a: F::Elem) -> Self {
        let a = if f.zeros(&a) != 0 {
            CoefficientA::Zero
        } else if f.zeros(&f.normalize(&f.add(&a, &f.triple(&f.one())))) != 0 {
            CoefficientA::MinusThree
        } else {
            CoefficientA::Any(a)
        };
        Self { f, a }
    }

    /// With one lane, whether p is (0 : 0 : 0). Batches look only at the end.
    #[inline(always)]
    fn has_failed(&self, p: &Point<F::Elem>) -> bool {
        F::LANES == 1 && self.f.zeros(&p.z) != 0 && self.f.zeros(&p.x) != 0
    }

    /// p times n ≥ 4. With one lane, exact for every point.
    fn multiply(&self, p: &mut Point<F::Elem>, n: u32) {
        let product = self.small_multiple(p, n);
        *p = match self.has_failed(&product) {
            true => multiple(self, p, n).point,
            false => product,
        };
    }
}

impl<F: PrimeField> Jacobian<F> {
    /// I + 3M + S; `None` for the identity.
    pub fn to_affine(&self, p: &Point<F::Elem>) -> Option<Affine<F::Elem>> {
        let scaled = || self.rescale(&p.x, &p.y, &self.square_and_cube(&self.f.invert(&p.z)));
        (!self.f.is_zero(&p.z)).then(scaled)
    }
}

impl<F: Lanes> PointOps for Jacobian<F> {
    type Point = Point<F::Elem>;
    type Addend = Affine<F::Elem>;

    fn identity(&self) -> Self::Point {
        let (x, y, z) = (self.f.one(), self.f.one(), self.f.zero());
        Point { x, y, z }
    }

    fn load(&self, q: &Self::Addend, negate: bool, _: bool) -> Self::Point {
        self.lift(&if negate { self.negate(q) } else { *q })
    }

    #[inline]
    fn scale(&self, p: &mut Self::Point, base: u32, count: u32, _: bool) {
        match base {
            2 => self.double(p, count),
            3 => (0..count).for_each(|_| self.triple(p)),
            _ => (0..count).for_each(|_| self.multiply(p, base)),
        }
    }

    /// With one lane, exact for every pair of points. The mixed addition fails in two cases, and both show: the
    /// sum so far has Z = 0, or the result has X = Z = 0 because the points were equal.
    #[inline]
    fn accumulate(&self, p: &mut Self::Point, q: &Self::Addend, negate: bool, _: bool) -> bool {
        if F::LANES > 1 {
            self.add_mixed(p, q, negate);
            return false;
        }
        if self.f.zeros(&p.z) != 0 {
            *p = self.load(q, negate, false);
            return true;
        }
        self.add_mixed(p, q, negate);
        let equal = self.has_failed(p);
        if equal {
            *p = self.load(q, negate, false);
            self.double(p, 1);
        }
        equal
    }
}

/// With one lane, exact for all points.
impl<F: Lanes> Group for Jacobian<F> {
    type Input = Affine<F::Elem>;

    fn start(&self, p: &Self::Input) -> Self::Point {
        self.lift(p)
    }

    fn opposite(&self, &Point { x, y, z }: &Self::Point) -> Self::Point {
        let Affine { x, y } = self.negate(&Affine { x, y });
        Point { x, y, z }
    }

    fn add_point(&self, p: &mut Self::Point, q: &Self::Point) -> bool {
        let is_identity = |p: &Self::Point| F::LANES == 1 && self.f.zeros(&p.z) != 0;
        if is_identity(p) || is_identity(q) {
            *p = if is_identity(p) { *q } else { *p };
            return false;
        }
        self.add(p, q);
        let equal = self.has_failed(p);
        if equal {
            *p = *q;
            self.double(p, 1);
        }
        equal
    }

    fn run(
        &self,
        chain: &Chain,
        plans: &[Table],
        inputs: &[Self::Input],
        extend: bool,
    ) -> Option<Evaluation<Self::Point>> {
        let readding = Readding(self);
        Some(match readding.pays(plans, chain.terms().len()) {
            true => Tables::build_for_readding(self, plans, inputs)?.run(&readding, chain, extend),
            false => Tables::build(self, plans, inputs)?.run(self, chain, extend),
        })
    }
}
