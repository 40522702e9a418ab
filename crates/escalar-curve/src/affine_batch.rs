//! Many points in affine coordinates, with one inversion per step for all of them.
//!
//! With its share of Montgomery's trick, a doubling is 5M + 2S and an addition 5M + S. That beats
//! Jacobian coordinates once the batch is large enough to hide the inversion itself.
//! Sums have at most five terms before they are normalized.

use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::Chain;
use escalar_field::{Lanes, Mask, invert_all};

use crate::jacobian::{Affine, Jacobian};
use crate::{Addends, PointOps, evaluate};

/// Runs `chain` on many inputs, each of which has one of the `tables`.
pub fn evaluate_all<F: Lanes>(
    curve: &Jacobian<F>,
    chain: &Chain,
    tables: &[Addends<'_, Affine<F::Elem>>],
) -> Sums<F::Elem> {
    let column = |slot| tables.iter().map(|own| &own.points[slot]).collect();
    let points: &Vec<Column<'_, F::Elem>> = &(0..tables[0].points.len()).map(column).collect();
    let (len, layout) = (tables.len(), tables[0].layout);
    evaluate(
        &AffineBatch { curve, len },
        chain,
        &[Addends { points, layout }],
    )
    .point
}

/// Each of `left` plus the same of `right`. Equal points are doubled, so no lane fails.
pub fn add_all<F: Lanes>(
    curve: &Jacobian<F>,
    left: Vec<Affine<F::Elem>>,
    right: &[Affine<F::Elem>],
) -> Sums<F::Elem> {
    let (f, batch) = (
        &curve.f,
        AffineBatch {
            curve,
            len: left.len(),
        },
    );
    let mut sums = Sums::of(left);
    batch.add(&mut sums, &right.iter().collect::<Vec<_>>(), false);
    let equal: Vec<_> = (0..batch.len).filter(|&i| sums.failed[i] != 0).collect();
    if !equal.is_empty() {
        let mut doubles = Sums::of(equal.iter().map(|&i| right[i]).collect());
        batch.double(&mut doubles);
        for ((i, double), identity) in equal.into_iter().zip(&doubles.points).zip(doubles.identity)
        {
            let (lanes, sum) = (core::mem::take(&mut sums.failed[i]), &mut sums.points[i]);
            f.enter(
                #[inline(always)]
                || {
                    (sum.x, sum.y) = (
                        f.select(lanes, &double.x, &sum.x),
                        f.select(lanes, &double.y, &sum.y),
                    )
                },
            );
            sums.identity[i] &= identity | !lanes;
        }
    }
    sums
}

struct AffineBatch<'a, F: Lanes> {
    curve: &'a Jacobian<F>,
    /// How many elements, each of which holds a point per lane.
    len: usize,
}

/// One slot of every input's table.
type Column<'a, E> = Vec<&'a Affine<E>>;

/// The running sums.
#[derive(Clone, Debug)]
pub struct Sums<E> {
    /// The coordinates, which mean nothing in the lanes of the two masks.
    pub points: Vec<Affine<E>>,
    /// The lanes that hold the identity.
    pub identity: Vec<Mask>,
    /// The lanes in which a formula failed: it added equal points, or the identity.
    pub failed: Vec<Mask>,
}

impl<E> Sums<E> {
    fn of(points: Vec<Affine<E>>) -> Self {
        let (identity, failed) = (vec![0; points.len()], vec![0; points.len()]);
        Self {
            points,
            identity,
            failed,
        }
    }
}

/// The elements that go through each loop together. A loop holds one product, so that the CPU
/// overlaps its independent rounds; these few stay in the first-level cache from loop to loop.
const STRIP: usize = 16;

impl<F: Lanes> AffineBatch<'_, F> {
    /// Replaces each p by its sum with the point that the line through it meets at `other_x`. The
    /// line's slope is `rise` times the inverse, which is used up.
    #[inline(always)]
    fn follow(
        &self,
        points: &mut [Affine<F::Elem>],
        inverses: &mut [F::Elem],
        rise: impl Fn(usize, &Affine<F::Elem>) -> F::Elem,
        other_x: impl Fn(usize, &Affine<F::Elem>) -> F::Elem,
    ) {
        let f = &self.curve.f;
        let mut scratch = [f.zero(); STRIP];
        let strips = points.chunks_mut(STRIP).zip(inverses.chunks_mut(STRIP));
        for (start, (points, slopes)) in (0..).step_by(STRIP).zip(strips) {
            for (i, (p, out)) in points.iter().zip(&mut scratch).enumerate() {
                *out = f.normalize(&rise(start + i, p));
            }
            for (slope, rise) in slopes.iter_mut().zip(&scratch) {
                *slope = f.mul(rise, slope);
            }
            for (i, (p, run)) in points.iter_mut().zip(&mut scratch).enumerate() {
                let x = f.sub(
                    &f.sqr_loose(&slopes[i]),
                    &f.add(&p.x, &other_x(start + i, p)),
                );
                *run = f.normalize(&f.sub(&p.x, &x));
                p.x = f.normalize(&x);
            }
            for ((p, run), slope) in points.iter_mut().zip(&scratch).zip(&*slopes) {
                p.y = f.normalize(&f.sub(&f.mul_loose(slope, run), &p.y));
            }
        }
    }

    fn double(&self, sums: &mut Sums<F::Elem>) {
        let (f, a) = (&self.curve.f, &self.curve.coefficient());
        let mut inverses: Vec<_> = sums.points.iter().map(|p| p.y).collect();
        if !invert_all(f, &mut inverses) {
            for (identity, inverse) in sums.identity.iter_mut().zip(&inverses) {
                *identity |= f.zeros(inverse);
            }
        }
        f.enter(
            #[inline(always)]
            || {
                self.follow(
                    &mut sums.points,
                    &mut inverses,
                    #[inline(always)]
                    |_, p| {
                        let xx = f.sqr_loose(&p.x);
                        f.add(&xx, &f.half(&f.add(&xx, a)))
                    },
                    #[inline(always)]
                    |_, p| p.x,
                );
            },
        );
    }

    fn add(&self, sums: &mut Sums<F::Elem>, addends: &[&Affine<F::Elem>], negate: bool) {
        let f = &self.curve.f;
        let mut inverses = Vec::with_capacity(self.len);
        f.enter(
            #[inline(always)]
            || {
                for (p, q) in sums.points.iter().zip(addends) {
                    inverses.push(f.normalize(&f.sub(&q.x, &p.x)));
                }
            },
        );
        for (failed, identity) in sums.failed.iter_mut().zip(&sums.identity) {
            *failed |= identity;
        }
        if !invert_all(f, &mut inverses) {
            for (i, (p, q)) in sums.points.iter().zip(addends).enumerate() {
                let q = if negate { self.curve.negate(q) } else { **q };
                sums.identity[i] = f.zeros(&inverses[i]);
                sums.failed[i] |= sums.identity[i] & f.equal(&p.y, &q.y);
            }
        }
        f.enter(
            #[inline(always)]
            || {
                self.follow(
                    &mut sums.points,
                    &mut inverses,
                    #[inline(always)]
                    |i, p| {
                        f.sub(
                            &if negate {
                                f.neg(&addends[i].y)
                            } else {
                                addends[i].y
                            },
                            &p.y,
                        )
                    },
                    #[inline(always)]
                    |i, _| addends[i].x,
                );
            },
        );
    }
}

impl<'a, F: Lanes> PointOps for AffineBatch<'a, F> {
    type Point = Sums<F::Elem>;
    type Addend = Column<'a, F::Elem>;

    fn identity(&self) -> Self::Point {
        let one = self.curve.f.one();
        Sums {
            points: vec![Affine { x: one, y: one }; self.len],
            identity: vec![F::ALL; self.len],
            failed: vec![0; self.len],
        }
    }

    fn load(&self, column: &Self::Addend, negate: bool, _: bool) -> Self::Point {
        let signed = |p: &&Affine<_>| if negate { self.curve.negate(p) } else { **p };
        Sums::of(column.iter().map(signed).collect())
    }

    /// By double and add. A tripling is then 10M + 3S, less than any formula with one inversion.
    fn scale(&self, sums: &mut Self::Point, base: u32, count: u32, _: bool) {
        for _ in 0..count {
            let before = (!base.is_power_of_two()).then(|| sums.points.clone());
            let before: Vec<_> = before.iter().flatten().collect();
            for bit in (0..base.ilog2()).rev() {
                self.double(sums);
                if base >> bit & 1 == 1 {
                    self.add(sums, &before, false);
                }
            }
        }
    }

    fn accumulate(
        &self,
        sums: &mut Self::Point,
        column: &Self::Addend,
        negate: bool,
        _: bool,
    ) -> bool {
        self.add(sums, column, negate);
        false
    }
}
