//! Small multiples by co-Z additions (Meloni): a doubling leaves P and 2P on one Z, and each
//! addition leaves its sum and one operand on the next.

use escalar_field::Field;

use super::{Affine, Jacobian, Point};

/// The additions that lead from (2, 1) to (n, g), which are Euclid's subtractions backwards: their
/// number, and a bit for each that keeps the larger operand. `None` if there are none, or many.
fn additions(n: u32, g: u32) -> Option<(u32, u32)> {
    let (mut larger, mut smaller) = (n, g);
    let (mut count, mut keeps_larger) = (0, 0);
    while (larger, smaller) != (2, 1) {
        let other = larger - smaller;
        if other == smaller || count == u32::BITS {
            return None;
        }
        keeps_larger = keeps_larger << 1 | u32::from(smaller > other);
        (larger, smaller, count) = (smaller.max(other), smaller.min(other), count + 1);
    }
    Some((count, keeps_larger))
}

impl<F: Field> Jacobian<F> {
    /// nP for n from 2 to `MAX_BASE`, from 2P and from P on the same Z, for 5M + 2S an addition:
    /// two for 5P, three for 7P, four for 11P or 13P.
    ///
    /// It fails, with X = Z = 0, if an operand is the identity or the two are equal.
    pub fn co_z_multiple(
        &self,
        double: &Point<F::Elem>,
        p: &Affine<F::Elem>,
        n: u32,
    ) -> Point<F::Elem> {
        let shortest = (1..=n / 2).filter_map(|g| additions(n, g)).min();
        let (count, keeps_larger) = shortest.expect("every base has a chain");
        let Point { x, y, mut z } = *double;
        let (mut larger, mut smaller) = (Affine { x, y }, *p);
        for i in 0..count {
            if keeps_larger >> i & 1 == 1 {
                core::mem::swap(&mut larger, &mut smaller);
            }
            let step = self.add_co_z(&mut smaller, &larger);
            (larger, z) = (step.sum, self.f.mul_cold(&z, &step.ratio));
        }
        let Affine { x, y } = larger;
        Point { x, y, z }
    }
}
