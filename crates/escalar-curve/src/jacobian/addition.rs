//! Additions. Each brings its points to one Z and then follows the chord through them.
//!
//! All fail, with Z = 0, if either point is the identity or the two are equal; for equal points X
//! is 0 too. For opposite points Z = 0 is the right answer. Sums have at most 5 terms.

use core::hint::select_unpredictable;

use escalar_field::Field;

use super::{Affine, Jacobian, Point};

/// A point with Z² and Z³, to be added more than once.
#[derive(Clone, Copy, Debug)]
pub struct Cached<E> {
    pub(crate) point: Point<E>,
    pub(crate) powers: [E; 2],
}

/// What a co-Z addition yields.
pub(crate) struct CoZSum<E> {
    /// X and Y of the sum.
    pub sum: Affine<E>,
    /// The new Z over the old one.
    pub ratio: E,
    /// Its square and cube.
    pub ratio_powers: [E; 2],
}

impl<F: Field> Jacobian<F> {
    /// p += ±q: 8M + 3S (`madd-2004-hmv`).
    #[inline]
    pub fn add_mixed(&self, p: &mut Point<F::Elem>, q: &Affine<F::Elem>, negate: bool) {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            move || {
                let zz = f.sqr(&p.z);
                // On a narrow field, a mispredicted sign costs more than a needless negation.
                let negated;
                let y = if const { size_of::<F::Elem>() <= 32 } || negate {
                    negated = f.normalize(&f.neg(&q.y));
                    select_unpredictable(negate, &negated, &q.y)
                } else {
                    &q.y
                };
                let yz = f.mul(y, &p.z);
                let h = f.normalize(&f.sub(&f.mul_loose(&q.x, &zz), &p.x));
                let r = f.normalize(&f.sub(&f.mul_loose(&yz, &zz), &p.y));
                follow_chord(f, p, &h, &r);
            },
        );
    }

    /// Prepares q for [`Self::readd`]: M + S.
    pub fn cache(&self, q: &Point<F::Elem>) -> Cached<F::Elem> {
        Cached {
            point: *q,
            powers: self.square_and_cube(&q.z),
        }
    }

    /// p += ±q: 11M + 3S (`add-2001-b`).
    ///
    /// Written on q's Z, p is a point of the isomorphic curve on which q is affine. The mixed
    /// addition does not read the coefficients, so it serves there too.
    pub fn readd(&self, p: &mut Point<F::Elem>, q: &Cached<F::Elem>, negate: bool) {
        let Point { x, y, z } = q.point;
        Affine { x: p.x, y: p.y } = self.rescale(&p.x, &p.y, &q.powers);
        self.add_mixed(p, &Affine { x, y }, negate);
        p.z = self.f.mul_cold(&p.z, &z);
    }

    /// p += q: 12M + 4S.
    pub fn add(&self, p: &mut Point<F::Elem>, q: &Point<F::Elem>) {
        self.readd(p, &self.cache(q), false);
    }

    /// a + b for points that share a Z, which is left to the caller: 4M + 2S (Meloni). Rewrites `a`
    /// on the sum's Z.
    pub(crate) fn add_co_z(&self, a: &mut Affine<F::Elem>, b: &Affine<F::Elem>) -> CoZSum<F::Elem> {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            move || {
                let h = f.normalize(&f.sub(&b.x, &a.x));
                let r = f.normalize(&f.sub(&b.y, &a.y));
                let (hh, rr) = (f.sqr(&h), f.sqr_loose(&r));
                let hhh = f.mul(&h, &hh);
                a.x = f.mul(&a.x, &hh);
                a.y = f.mul(&a.y, &hhh);
                CoZSum {
                    sum: co_z_sum(f, a, &hhh, &r, &rr),
                    ratio: h,
                    ratio_powers: [hh, hhh],
                }
            },
        )
    }

    /// a + b and a − b for points that share a Z, or are both affine: 5M + 3S (ADI11, Section 5).
    /// The results have Z = 1 in place of that shared Z.
    pub fn sum_and_difference(
        &self,
        a: &Affine<F::Elem>,
        b: &Affine<F::Elem>,
    ) -> [Point<F::Elem>; 2] {
        let f = &self.f;
        let ys = (a.y, b.y);
        let mut a = *a;
        let first = self.add_co_z(&mut a, b);
        let difference = f.enter(
            #[inline(always)]
            || {
                let r = f.normalize(&f.neg(&f.add(&ys.0, &ys.1)));
                co_z_sum(f, &a, &first.ratio_powers[1], &r, &f.sqr_loose(&r))
            },
        );
        let z = first.ratio;
        [first.sum, difference].map(|Affine { x, y }| Point { x, y, z })
    }
}

/// The sum's X = r² − h³ − 2v and the run v − X, where v is the first point's X on the new Z.
#[inline(always)]
fn chord_x<F: Field>(f: &F, v: &F::Elem, hhh: &F::Elem, rr: &F::Elem) -> (F::Elem, F::Elem) {
    let x = f.sub(&f.sub(rr, hhh), &f.double(v));
    (f.normalize(&x), f.normalize(&f.sub(v, &x)))
}

/// Adds to p the point that has p's Z and whose X and Y are greater by h and r.
#[inline(always)]
fn follow_chord<F: Field>(f: &F, p: &mut Point<F::Elem>, h: &F::Elem, r: &F::Elem) {
    let hh = f.sqr(h);
    let rr = f.sqr_loose(r);
    let hhh = f.mul(h, &hh);
    let v = f.mul_loose(&p.x, &hh);
    p.z = f.mul(&p.z, h);
    let run;
    (p.x, run) = chord_x(f, &v, &hhh, &rr);
    p.y = f.mul_sub_mul(r, &run, &p.y, &hhh);
}

/// The sum, from its first point already on the new Z.
#[inline(always)]
fn co_z_sum<F: Field>(
    f: &F,
    a: &Affine<F::Elem>,
    hhh: &F::Elem,
    r: &F::Elem,
    rr: &F::Elem,
) -> Affine<F::Elem> {
    let (x, run) = chord_x(f, &a.x, hhh, rr);
    let y = f.normalize(&f.sub(&f.mul_loose(r, &run), &a.y));
    Affine { x, y }
}
