//! Chains on tables that are left in Jacobian coordinates. Each addition then takes 3M more, which
//! a chain with few additions prefers to the table's inversion.

use escalar_chain::internal::Table;
use escalar_field::Lanes;

use super::{Affine, Cached, Jacobian, Point};
use crate::{Group, PointOps};

/// A table entry.
#[derive(Clone, Copy)]
pub(super) enum Entry<E> {
    Affine(Affine<E>),
    Cached(Cached<E>),
}

/// Exact, on one lane.
pub(super) struct Readding<'a, F: Lanes>(pub &'a Jacobian<F>);

impl<F: Lanes> Readding<'_, F> {
    /// Whether it pays for a chain with this many additions. Odd multiples have a co-Z table, which
    /// is cheap to make affine.
    pub(super) fn pays(&self, plans: &[Table], additions: usize) -> bool {
        let [plan @ Table::Program(_)] = plans else {
            return false;
        };
        // In M. An entry takes 7M to make affine, and 2M to cache.
        let inversion = if self.0.f.prime().len() <= 4 { 110 } else { 65 };
        let (points, inputs) = (plan.points(), plan.layout().scalars());
        F::LANES == 1 && 3 * additions * points < (inversion + 5 * points) * (points + inputs)
    }

    fn signed(&self, q: &Cached<F::Elem>, negate: bool) -> Point<F::Elem> {
        if negate {
            self.0.opposite(&q.point)
        } else {
            q.point
        }
    }
}

impl<F: Lanes> PointOps for Readding<'_, F> {
    type Point = Point<F::Elem>;
    type Addend = Entry<F::Elem>;

    fn identity(&self) -> Self::Point {
        self.0.identity()
    }

    fn load(&self, q: &Self::Addend, negate: bool, extend: bool) -> Self::Point {
        match q {
            Entry::Affine(q) => self.0.load(q, negate, extend),
            Entry::Cached(q) => self.signed(q, negate),
        }
    }

    fn scale(&self, p: &mut Self::Point, base: u32, count: u32, extend: bool) {
        self.0.scale(p, base, count, extend);
    }

    fn accumulate(
        &self,
        p: &mut Self::Point,
        q: &Self::Addend,
        negate: bool,
        extend: bool,
    ) -> bool {
        let q = match q {
            Entry::Affine(q) => return self.0.accumulate(p, q, negate, extend),
            Entry::Cached(q) => q,
        };
        if self.0.f.zeros(&p.z) != 0 {
            *p = self.signed(q, negate);
            return true;
        }
        self.0.readd(p, q, negate);
        let equal = self.0.has_failed(p);
        if equal {
            *p = self.signed(q, negate);
            self.0.double(p, 1);
        }
        equal
    }
}
