//! A curve over one field, in tuned coordinates, for one lane or several.

pub(crate) mod answer;
pub(crate) mod edwards;
pub(crate) mod tables;
pub(crate) mod weierstrass;

use alloc::vec::Vec;

use escalar_chain::internal::{Table, from_words, magnitude};
use escalar_chain::{Chain, Integer};
use escalar_curve::affine_batch::Sums;
use escalar_curve::jacobian::Affine;
use escalar_curve::{Addends, Group, PointOps, Tables};
use escalar_field::{Field, Lanes, Mask};

use crate::job::{Few, Route};
use crate::place::Xy;
use crate::shortcuts::Shortcuts;

pub(crate) type Elem<M> = <<M as Model>::Field as Field>::Elem;
/// A running sum.
pub(crate) type Sum<M> = <<M as Model>::Ops as PointOps>::Point;
/// A table entry.
pub(crate) type Addend<M> = <<M as Model>::Ops as PointOps>::Addend;

/// What differs between curve shapes. A model may compute on a curve that is isomorphic to the given
/// one; `enter` and `leave` then lead there and back.
pub(crate) trait Model: Sized + 'static {
    type Field: Lanes;
    type Ops: Clone
        + Group<Input = Affine<Elem<Self>>, Point: Copy, Addend: Copy + Send + Sync + 'static>;

    /// `is_free` allows the isomorphic curve.
    fn new(f: Self::Field, shortcuts: &Shortcuts, is_free: bool) -> Self;

    fn field(&self) -> &Self::Field;

    fn ops(&self) -> &Self::Ops;

    /// A copy of `ops` for the caller's stack. AMD's first-level cache tells lines apart by a hash of
    /// their virtual pages, so the prime on the heap and a formula's spills may evict each other for as
    /// long as a process lives. Lines of one stack never do.
    #[inline(never)]
    fn ops_nearby(&self) -> Self::Ops {
        self.ops().clone()
    }

    fn enter(&self, point: Affine<Elem<Self>>) -> Affine<Elem<Self>> {
        point
    }

    /// X, Y and Z. Where Z = 0 the sum is the identity, unless X = 0 too: then a formula failed.
    fn leave(&self, sum: &Sum<Self>) -> [Elem<Self>; 3];

    /// The powers of Z that divide X and Y.
    fn powers(&self, z: &Elem<Self>) -> [Elem<Self>; 2];

    /// Each plan's table for the next input, and the lanes in which it failed.
    fn build_tables(
        &self,
        plans: &[Table],
        inputs: &[Affine<Elem<Self>>],
    ) -> (Tables<Addend<Self>>, Vec<Mask>);

    /// The entry's image under the endomorphism, on a curve that has one.
    fn image(&self, _: &Addend<Self>) -> Addend<Self> {
        unreachable!("the curve has no endomorphism")
    }

    /// Like `build_tables`, for the digits modulo 8 on such a curve.
    fn build_residue_tables(&self, _: &[Affine<Elem<Self>>]) -> (Tables<Addend<Self>>, Vec<Mask>) {
        unreachable!("the curve has no endomorphism")
    }

    /// Runs `chain` on many inputs with one inversion a step, if the shape has such formulas. Each input
    /// has one table.
    fn evaluate_in_affine(
        &self,
        _: &Chain,
        _: &[Addends<'_, Addend<Self>>],
    ) -> Option<Sums<Elem<Self>>> {
        None
    }

    /// See [`crate::engine::Engine::contains`].
    fn contains(&self, _: &Xy) -> Option<bool> {
        None
    }

    /// One of the y that go with each x, or nothing at all.
    fn ys_for(&self, _: &[&Integer]) -> Vec<Option<Integer>> {
        Vec::new()
    }

    /// A point per lane. Spare lanes repeat the last.
    fn load(&self, points: &[&Xy]) -> Affine<Elem<Self>> {
        let point = |lane: usize| points[lane.min(points.len() - 1)];
        self.enter(Affine {
            x: element(self.field(), &|lane| &point(lane).x),
            y: element(self.field(), &|lane| &point(lane).y),
        })
    }
}

pub(crate) struct Models<M> {
    /// The curve as given.
    pub given: M,
    /// Where `auto` computes.
    pub fast: M,
}

impl<M: Model> Models<M> {
    pub(crate) fn new(f: M::Field, shortcuts: &Shortcuts) -> Self {
        Self {
            given: M::new(f.clone(), shortcuts, false),
            fast: M::new(f, shortcuts, true),
        }
    }

    pub(crate) fn on(&self, route: Route<'_>) -> &M {
        if route.is_free() {
            &self.fast
        } else {
            &self.given
        }
    }
}

/// The element with a value in [0, p) for each lane.
#[inline(never)]
fn element<'a, F: Lanes>(f: &F, value: &dyn Fn(usize) -> &'a Integer) -> F::Elem {
    f.load(|lane| magnitude(value(lane)).words)
}

/// The value of each lane.
#[inline(never)]
fn integers<F: Lanes>(f: &F, element: &F::Elem) -> Few<Integer> {
    let mut values = Few::with_capacity(F::LANES);
    f.store(element, |_, words| values.push(from_words(words)));
    values
}
