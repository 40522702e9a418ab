//! A short Weierstrass curve in Jacobian coordinates.

use alloc::boxed::Box;
use alloc::vec::Vec;

use escalar_chain::internal::Table;
use escalar_chain::{Chain, Integer};
use escalar_curve::affine_batch::{Sums, evaluate_all};
use escalar_curve::eisenstein::{Digits, Omega};
use escalar_curve::jacobian::{Affine, CoefficientA, Jacobian, Point};
use escalar_curve::{Addends, Tables};
use escalar_field::{Lanes, Mask, SquareRoots, invert_all};
use once_cell::race::OnceBox;

use super::{Model, element, integers};
use crate::place::Xy;
use crate::shortcuts::Shortcuts;

pub(crate) struct Weierstrass<F: Lanes> {
    ops: Jacobian<F>,
    /// u, then u² and u³, if it computes on the curve of the points (u²x, u³y), where a = −3.
    isomorphism: Option<(F::Elem, [F::Elem; 2])>,
    /// Meaningless on a curve without the endomorphism.
    pub omega: Omega<F::Elem>,
    /// a and b, as given.
    coefficients: [F::Elem; 2],
    roots: OnceBox<SquareRoots<F::Elem>>,
}

impl<F: Lanes> Weierstrass<F> {
    /// x³ + ax + b.
    fn right_side(&self, x: &F::Elem) -> F::Elem {
        let (f, [a, b]) = (&self.ops.f, &self.coefficients);
        f.enter(
            #[inline(always)]
            || {
                let factor = f.normalize(&f.add(&f.mul_cold(x, x), a));
                f.normalize(&f.add(&f.mul_cold(&factor, x), b))
            },
        )
    }
}

impl<F: Lanes + 'static> Model for Weierstrass<F> {
    type Field = F;
    type Ops = Jacobian<F>;

    #[inline(never)]
    fn new(f: F, shortcuts: &Shortcuts, is_free: bool) -> Self {
        let constant = |value: &Integer| element(&f, &|_| value);
        let coefficients = [&shortcuts.parameters.a, &shortcuts.parameters.b].map(constant);
        let beta = shortcuts
            .endomorphism
            .as_ref()
            .map(|maps| constant(&maps.beta));
        let omega = Omega::new(&f, beta.unwrap_or(f.one()));
        let u = shortcuts
            .isomorphism
            .as_ref()
            .filter(|_| is_free)
            .map(constant);
        let mut ops = Jacobian::new(f, coefficients[0]);
        if u.is_some() {
            ops.a = CoefficientA::MinusThree;
        }
        Self {
            isomorphism: u.map(|u| (u, ops.square_and_cube(&u))),
            ops,
            omega,
            coefficients,
            roots: OnceBox::new(),
        }
    }

    fn field(&self) -> &F {
        &self.ops.f
    }

    fn ops(&self) -> &Jacobian<F> {
        &self.ops
    }

    fn enter(&self, p: Affine<F::Elem>) -> Affine<F::Elem> {
        (self.isomorphism.as_ref()).map_or(p, |(_, powers)| self.ops.rescale(&p.x, &p.y, powers))
    }

    fn leave(&self, &Point { x, y, z }: &Point<F::Elem>) -> [F::Elem; 3] {
        let scaled = self
            .isomorphism
            .as_ref()
            .map(|(u, _)| self.ops.f.mul_cold(&z, u));
        [x, y, scaled.unwrap_or(z)]
    }

    fn powers(&self, z: &F::Elem) -> [F::Elem; 2] {
        self.ops.square_and_cube(z)
    }

    fn build_tables(
        &self,
        plans: &[Table],
        inputs: &[Affine<F::Elem>],
    ) -> (Tables<Affine<F::Elem>>, Vec<Mask>) {
        Tables::build_each(&self.ops, plans, inputs)
    }

    fn image(&self, p: &Affine<F::Elem>) -> Affine<F::Elem> {
        let x = self.ops.f.mul_cold(&p.x, &self.omega.beta);
        Affine { x, y: p.y }
    }

    /// They are made affine, so that stored points can be added beside them.
    fn build_residue_tables(
        &self,
        inputs: &[Affine<F::Elem>],
    ) -> (Tables<Affine<F::Elem>>, Vec<Mask>) {
        let (ops, each) = (&self.ops, 3 * Digits::Eleven.slots());
        let walk = |p| self.omega.walk(ops, p, Digits::Eleven);
        let (walks, mut inverses): (Vec<_>, Vec<_>) = inputs.iter().map(walk).unzip();
        let failed = inverses.iter().map(|z| ops.f.zeros(z)).collect();
        invert_all(&ops.f, &mut inverses);
        let mut points = Vec::with_capacity(each * inputs.len());
        for (mut walk, inverse) in walks.into_iter().zip(&inverses) {
            let powers = self.powers(inverse);
            walk.iter_mut()
                .for_each(|p| *p = ops.rescale(&p.x, &p.y, &powers));
            self.omega.with_turns(&ops.f, &walk, &mut points);
        }
        (Tables::of_equal_size(points, each), failed)
    }

    fn evaluate_in_affine(
        &self,
        chain: &Chain,
        tables: &[Addends<'_, Affine<F::Elem>>],
    ) -> Option<Sums<F::Elem>> {
        let mut sums = evaluate_all(&self.ops_nearby(), chain, tables);
        if let Some((u, _)) = &self.isomorphism {
            let powers = self.powers(&self.ops.f.invert_lanes(u));
            for p in &mut sums.points {
                *p = self.ops.rescale(&p.x, &p.y, &powers);
            }
        }
        Some(sums)
    }

    fn contains(&self, xy: &Xy) -> Option<bool> {
        let f = &self.ops.f;
        let [x, y] = [&xy.x, &xy.y].map(|value| element(f, &|_| value));
        Some(f.equal(&f.mul_cold(&y, &y), &self.right_side(&x)) != 0)
    }

    fn ys_for(&self, xs: &[&Integer]) -> Vec<Option<Integer>> {
        let (f, mut ys) = (&self.ops.f, Vec::with_capacity(xs.len()));
        for xs in xs.chunks(F::LANES) {
            let roots = self.roots.get_or_init(|| Box::new(SquareRoots::new(f)));
            let x = element(f, &|lane| xs[lane.min(xs.len() - 1)]);
            let (y, found) = roots.sqrt(f, &self.right_side(&x));
            for (lane, y) in integers(f, &y).into_iter().enumerate().take(xs.len()) {
                ys.push((found >> lane & 1 == 1).then_some(y));
            }
        }
        ys
    }
}
