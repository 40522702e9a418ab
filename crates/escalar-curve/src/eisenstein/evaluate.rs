//! A point's table, which needs no inversion, and Horner's rule on it.
//!
//! No formula reads b. So points that share a Z are affine points of an isomorphic curve; the chain
//! runs there, and that Z is multiplied in at the end. Sums have at most 6 terms.

use alloc::vec::Vec;

use escalar_field::{Field, Lanes, Mask};

use super::digits::{Pair, UNITS};
use super::{Digits, SplitChain, Term};
use crate::jacobian::{Affine, Jacobian, Point};
use crate::{Evaluation, PointOps};

/// The constants of the endomorphism.
#[derive(Clone, Copy, Debug)]
pub struct Omega<E> {
    /// A primitive cube root of 1.
    pub beta: E,
    /// s³ = −3s, where s = 1 + 2β is a square root of −3.
    s_cubed: E,
}

impl<E: Copy> Omega<E> {
    /// From β.
    pub fn new<F: Field<Elem = E>>(f: &F, beta: E) -> Self {
        let s_cubed = f.enter(
            #[inline(always)]
            || f.normalize(&f.neg(&f.triple(&f.normalize(&f.add(&f.one(), &f.double(&beta)))))),
        );
        Self { beta, s_cubed }
    }

    /// x, βx and β²x = −x − βx, for 1M.
    fn turns<F: Field<Elem = E>>(&self, f: &F, x: &E) -> [E; 3] {
        let once = f.mul_cold(x, &self.beta);
        f.enter(
            #[inline(always)]
            || [*x, once, f.normalize(&f.neg(&f.add(x, &once)))],
        )
    }

    /// p times a unit.
    pub fn times_unit<F: Field<Elem = E>>(
        &self,
        curve: &Jacobian<F>,
        p: &Affine<E>,
        unit: usize,
    ) -> Affine<E> {
        let x = match unit % 3 {
            0 => p.x,
            turn => self.turns(&curve.f, &p.x)[turn],
        };
        let turned = Affine { x, y: p.y };
        if unit >= 3 {
            curve.negate(&turned)
        } else {
            turned
        }
    }

    /// The slots of `digits` by co-Z additions (Meloni), and the Z that they share.
    pub fn walk<F: Field<Elem = E>>(
        &self,
        curve: &Jacobian<F>,
        p: &Affine<E>,
        digits: Digits,
    ) -> (Vec<Affine<E>>, E) {
        let (f, slots, path) = (&curve.f, digits.slots(), digits.walk());
        let mut points = Vec::with_capacity(slots + 1);
        if slots == 1 {
            points.push(*p);
            return (points, f.one());
        }
        let (Point { x, y, z }, one) = curve.double_co_z(p, &f.zero());
        let (two, is_odd) = (Affine { x, y }, matches!(digits, Digits::Odd(_)));
        let (mut stride, mut last) = if is_odd { (two, one) } else { (one, two) };
        // Each point that is left behind, with the step that changed Z after it.
        let mut behind = Vec::with_capacity(slots);
        let (mut here, mut direction) = (Pair(2, 0), UNITS[0]);
        for slot in 1..slots {
            if let Some(&there) = path.get(slot) {
                if there == here {
                    continue;
                }
                let turn = UNITS
                    .iter()
                    .position(|unit| direction.times(*unit) == there.minus(here));
                stride = self.times_unit(curve, &stride, turn.expect("a stride is a unit"));
                (here, direction) = (there, there.minus(here));
            }
            let step = curve.add_co_z(&mut stride, &last);
            behind.push((core::mem::replace(&mut last, step.sum), step));
        }

        points.resize(slots, stride);
        points[slots - 1] = last;
        let mut ratio: Option<E> = None;
        for (age, (point, step)) in behind.iter().rev().enumerate() {
            let total =
                *ratio.insert(ratio.map_or(step.ratio, |ratio| f.mul_cold(&ratio, &step.ratio)));
            // A walk's first slot holds its stride.
            if let Some(slot) = (slots - 2)
                .checked_sub(age)
                .filter(|&slot| is_odd || slot > 0)
            {
                let powers = if age == 0 {
                    step.ratio_powers
                } else {
                    curve.square_and_cube(&total)
                };
                points[slot] = curve.rescale(&point.x, &point.y, &powers);
            }
        }
        (points, ratio.map_or(z, |ratio| f.mul_cold(&z, &ratio)))
    }

    /// Each point times 1, ω and ω², for 1M each.
    pub fn with_turns<F: Field<Elem = E>>(
        &self,
        f: &F,
        points: &[Affine<E>],
        out: &mut Vec<Affine<E>>,
    ) {
        for &Affine { x, y } in points {
            out.extend(self.turns(f, &x).map(|x| Affine { x, y }));
        }
    }

    /// The chain's multiple of p, and the lanes in which p's table failed. `stored` is the generator's
    /// table, if the chain has terms of it. With one lane it is otherwise exact.
    pub fn evaluate<F: Lanes<Elem = E>>(
        &self,
        curve: &Jacobian<F>,
        chain: &SplitChain,
        p: &Affine<E>,
        stored: &[Affine<E>],
    ) -> (Evaluation<Point<E>>, Mask) {
        let (f, mut repairs) = (&curve.f, 0);
        let Some((top, lower)) = chain.terms.split_last() else {
            let point = curve.identity();
            return (Evaluation { point, repairs }, 0);
        };
        let (mut slots, z) = self.walk(curve, p, chain.digits);
        if !stored.is_empty() {
            // What takes a stored point to this curve goes through the same maps as a point.
            let [x, y] = curve.square_and_cube(&z);
            slots.push(Affine { x, y });
        }
        let (each, mut table) = (3 * slots.len(), Vec::with_capacity(6 * slots.len()));
        self.with_turns(f, &slots, &mut table);
        // After an odd number of θ, Z owes a factor s. Then (s²x, s³y) stands for (x, y).
        for first in (0..each).step_by(3).filter(|_| top.thetas > 0) {
            let y = f.mul_cold(&table[first].y, &self.s_cubed);
            for turn in first..first + 3 {
                let x = f.enter(
                    #[inline(always)]
                    || f.normalize(&f.neg(&f.triple(&table[turn].x))),
                );
                table.push(Affine { x, y });
            }
        }

        let mut sum = curve.identity();
        let mut add = |sum: &mut Point<E>, term: &Term, is_first: bool| {
            let form = &table[usize::from(term.thetas % 2) * each..][..each];
            let (slot, unit, moved) = (
                usize::from(term.digit / 6),
                usize::from(term.digit % 6),
                &mut None,
            );
            let turn = unit % 3;
            let addend = if term.stored == 1 {
                let (Affine { x, y }, q) = (form[each - 3 + turn], &stored[slot]);
                moved.insert(curve.rescale(&q.x, &q.y, &[x, y]))
            } else {
                &form[3 * slot + turn]
            };
            match is_first {
                true => *sum = curve.load(addend, unit >= 3, false),
                false => repairs += u32::from(curve.accumulate(sum, addend, unit >= 3, false)),
            }
        };
        let descend = |sum: &mut Point<E>, above: &Term, below: &Term| {
            if above.thetas > below.thetas {
                curve.theta(
                    sum,
                    (above.thetas - below.thetas).into(),
                    above.thetas % 2 == 1,
                );
            }
            if above.twos > below.twos {
                curve.double(sum, (above.twos - below.twos).into());
            }
        };
        add(&mut sum, top, true);
        let mut above = top;
        for term in lower.iter().rev() {
            descend(&mut sum, above, term);
            add(&mut sum, term, false);
            above = term;
        }
        descend(&mut sum, above, &Term::default());
        if chain.digits.slots() > 1 {
            sum.z = f.mul_cold(&sum.z, &z);
        }
        (
            Evaluation {
                point: sum,
                repairs,
            },
            f.zeros(&z),
        )
    }
}
