//! Look-ups for lanes that each have their own digit.

use escalar_field::{Mask, PerLane, Vector};

use super::{Affine, Jacobian, Point};
use crate::regular::LaneOps;

impl<F: Vector> Jacobian<F> {
    /// `join` makes one element of a coordinate per lane.
    #[inline(always)]
    fn read<T>(
        &self,
        entries: PerLane<&Affine<T>>,
        negative: Mask,
        join: impl Fn(&F, PerLane<&T>) -> F::Elem,
    ) -> Affine<F::Elem> {
        let (f, xs, ys) = (&self.f, entries.map(|p| &p.x), entries.map(|p| &p.y));
        f.enter(
            #[inline(always)]
            move || {
                let y = join(f, ys);
                let y = f.select(negative, &f.normalize(&f.neg(&y)), &y);
                Affine { x: join(f, xs), y }
            },
        )
    }
}

impl<F: Vector> LaneOps for Jacobian<F> {
    type Field = F;
    type Single = Affine<F::Single>;

    fn select(&self, mask: Mask, p: &Self::Point, q: &Self::Point) -> Self::Point {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            || Point {
                x: f.select(mask, &p.x, &q.x),
                y: f.select(mask, &p.y, &q.y),
                z: f.select(mask, &p.z, &q.z),
            },
        )
    }

    fn extract(&self, entry: &Self::Addend, lane: usize) -> Self::Single {
        let [x, y] = [&entry.x, &entry.y].map(|coordinate| self.f.extract(coordinate, lane));
        Affine { x, y }
    }

    #[inline(always)]
    fn pick(&self, entries: PerLane<&Self::Addend>, negative: Mask) -> Self::Addend {
        self.read(
            entries,
            negative,
            #[inline(always)]
            |f, own| f.pick(own),
        )
    }

    #[inline(always)]
    fn gather(&self, entries: PerLane<&Self::Single>, negative: Mask) -> Self::Addend {
        self.read(
            entries,
            negative,
            #[inline(always)]
            |f, own| f.gather(own),
        )
    }
}
