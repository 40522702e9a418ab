//! The engine for short Weierstrass curves: the arithmetic, plus what is computed on first use.

use alloc::boxed::Box;
use alloc::sync::Arc;

use escalar_chain::internal::{Magnitude, Recoder, magnitude, to_bigint};
use escalar_curve::Evaluation;
use escalar_curve::jacobian::Point;
use escalar_field::words::{add_assign, padded};
use escalar_field::{MAX_WORDS, PrimeField, SquareRoots};
use once_cell::race::OnceBox;

use super::arithmetic::Arithmetic;
use super::fixed_base::FixedBase;
use super::{Engine, Equation, KeyTable, Summand};
use crate::curve::Xy;
use crate::{Backend, Integer};

/// Stored tables as (pieces, NAF width); each piece has 2^(width − 2) points.
/// Beside a variable point, G shares its doublings, which the endomorphism halves.
const BESIDE_A_POINT: (u32, u32) = (1, 12);
const BESIDE_HALVES: (u32, u32) = (2, 12);
const GENERATOR_ALONE: (u32, u32) = (8, 9);
const PREPARED_KEY: (u32, u32) = (8, 7);

pub(super) struct Weierstrass<F: PrimeField> {
    arithmetic: Arithmetic<F>,
    backend: Backend,
    a: F::Elem,
    b: F::Elem,
    roots: OnceBox<SquareRoots<F::Elem>>,
    /// G's table for use beside a variable point, and for use without one.
    generator: [OnceBox<Option<FixedBase<F::Elem>>>; 2],
}

impl<F: PrimeField> Weierstrass<F> {
    pub(super) fn new(arithmetic: Arithmetic<F>, backend: Backend) -> Self {
        Self {
            a: arithmetic.element(&arithmetic.parameters.a),
            b: arithmetic.element(&arithmetic.parameters.b),
            arithmetic,
            backend,
            roots: OnceBox::new(),
            generator: Default::default(),
        }
    }

    /// x³ + ax + b.
    fn right_side(&self, x: &F::Elem) -> F::Elem {
        let curve = &self.arithmetic.given;
        let f = &curve.f;
        f.add(
            &curve.product(&f.add(&curve.product(x, x), &self.a), x),
            &self.b,
        )
    }

    fn table(&self, xy: &Xy, shape: (u32, u32)) -> Option<FixedBase<F::Elem>> {
        let arithmetic = &self.arithmetic;
        let bits = arithmetic.parameters.order.as_ref()?.bits();
        let build = || FixedBase::new(&arithmetic.fast, &arithmetic.to_fast(xy), bits, shape);
        (bits > 32).then(build)?
    }

    fn generator_table(&self, alone: bool) -> Option<&FixedBase<F::Elem>> {
        let shape = match (alone, self.arithmetic.has_endomorphism()) {
            (true, _) => GENERATOR_ALONE,
            (false, true) => BESIDE_HALVES,
            (false, false) => BESIDE_A_POINT,
        };
        let generator = self.arithmetic.parameters.generator.as_ref()?;
        let build = || Box::new(self.table(generator, shape));
        self.generator[usize::from(alone)]
            .get_or_init(build)
            .as_ref()
    }

    /// Whether the point's x is r mod n. With few such x, trying each avoids an inversion.
    fn x_is_congruent(&self, point: &Point<F::Elem>, r: &Integer, n: &Integer) -> bool {
        let (curve, p) = (&self.arithmetic.given, &self.arithmetic.parameters.p);
        if p.bits() > n.bits() + 3 {
            let x = curve
                .to_affine(point)
                .map(|p| self.arithmetic.integer(&p.x));
            return x.is_some_and(|x| to_bigint(&x) % to_bigint(n) == to_bigint(r));
        }
        if curve.f.is_zero(&point.z) {
            return false;
        }
        let zz = curve.product(&point.z, &point.z);
        let [mut x, n, p] = [r, n, p].map(|value| padded::<MAX_WORDS>(magnitude(value).words));
        while x.iter().rev().lt(p.iter().rev()) {
            if curve.product(&curve.f.element(&x), &zz) == point.x {
                return true;
            }
            add_assign(&mut x, &n);
        }
        false
    }
}

impl<F> Engine for Weierstrass<F>
where
    F: PrimeField<Elem: Send + Sync> + Send + Sync + 'static,
{
    fn backend(&self) -> Backend {
        self.backend
    }

    fn contains(&self, xy: &Xy) -> bool {
        let point = self.arithmetic.affine(xy);
        self.arithmetic.given.product(&point.y, &point.y) == self.right_side(&point.x)
    }

    fn y_for(&self, x: &Integer) -> Option<Integer> {
        let f = &self.arithmetic.given.f;
        let roots = self.roots.get_or_init(|| Box::new(SquareRoots::new(f)));
        let y = roots.sqrt(f, &self.right_side(&self.arithmetic.element(x)))?;
        Some(self.arithmetic.integer(&y))
    }

    fn sum(&self, recoder: Option<&Recoder>, terms: &[Summand<'_>]) -> Evaluation<Option<Xy>> {
        self.arithmetic
            .sum(recoder, terms, |alone| self.generator_table(alone))
    }

    fn prepare(&self, key: &Xy) -> Option<KeyTable> {
        Some(Arc::new(self.table(key, PREPARED_KEY)?))
    }

    fn holds(&self, equation: &Equation<'_>) -> bool {
        let arithmetic = &self.arithmetic;
        let parameters = &arithmetic.parameters;
        let (Some(generator), Some(n)) = (&parameters.generator, &parameters.order) else {
            return false;
        };
        let [u1, u2] = [equation.u1, equation.u2].map(Magnitude::of);
        let key_table = equation.key_table.and_then(|table| table.downcast_ref());
        let key = || (u2, arithmetic.to_fast(equation.key));
        let sum = match (self.generator_table(key_table.is_some()), key_table) {
            (Some(g), Some(q)) => arithmetic.sum_on_fast(&[], &[(u1, g), (u2, q)], true),
            (Some(g), None) => arithmetic.sum_on_fast(&[key()], &[(u1, g)], true),
            (None, _) => {
                arithmetic.sum_on_fast(&[(u1, arithmetic.to_fast(generator)), key()], &[], true)
            }
        };
        self.x_is_congruent(&sum.point, equation.r, n)
    }
}
