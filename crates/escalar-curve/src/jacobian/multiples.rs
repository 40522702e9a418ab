//! Doubling and tripling. They are right for every point, the identity and small orders included.
//!
//! Both work with l = (3X² + aZ⁴)/2. That one halving replaces the multiplications by 2, 4 and 8
//! of the usual forms, which give the same point with its coordinates scaled.

use escalar_field::Field;

use super::{Affine, CoefficientA, Jacobian, Point};

impl<F: Field> Jacobian<F> {
    /// Doubles `count` ≥ 1 times.
    ///
    /// Each costs 4M + 4S for a = −3 (`dbl-2004-hmv`) and 3M + 4S for a = 0. Any other a takes
    /// 3M + 6S + D (`dbl-1998-cmo-2`) for the first, then 4M + 4S by carrying aZ⁴ along (Cohen,
    /// Miyaji and Ono). Sums have at most 4 terms.
    #[inline]
    pub fn double(&self, p: &mut Point<F::Elem>, count: u32) {
        let f = &self.f;
        match &self.a {
            CoefficientA::MinusThree => f.enter(
                #[inline(always)]
                move || {
                    for _ in 0..count {
                        let zz = f.sqr(&p.z);
                        let s = f.sqr(&p.y);
                        let l = slope_for_minus_three(f, &p.x, &zz);
                        let t = f.mul_loose(&p.x, &s);
                        p.z = f.mul(&p.y, &p.z);
                        let run = tangent_x(f, p, &l, &t);
                        p.y = f.mul_sub_sqr(&l, &run, &s);
                    }
                },
            ),
            CoefficientA::Zero => f.enter(
                #[inline(always)]
                move || {
                    for _ in 0..count {
                        let l = three_halves(f, &f.sqr_loose(&p.x));
                        let s = f.sqr(&p.y);
                        p.z = f.mul(&p.y, &p.z);
                        let t = f.mul_loose(&p.x, &s);
                        let run = tangent_x(f, p, &l, &t);
                        p.y = f.mul_sub_sqr(&l, &run, &s);
                    }
                },
            ),
            CoefficientA::Any(a) => f.enter(
                #[inline(always)]
                move || {
                    let mut w = f.mul_constant(&f.sqr(&f.sqr(&p.z)), a);
                    for remaining in (0..count).rev() {
                        let l = slope(f, &f.sqr_loose(&p.x), &w);
                        let s = f.sqr(&p.y);
                        p.z = f.mul(&p.y, &p.z);
                        let t = f.mul_loose(&p.x, &s);
                        let ss = f.sqr(&s);
                        let run = tangent_x(f, p, &l, &t);
                        p.y = f.normalize(&f.sub(&f.mul_loose(&l, &run), &ss));
                        if remaining > 0 {
                            w = f.mul(&w, &ss);
                        }
                    }
                },
            ),
        }
    }

    /// 2p, and p again on the same Z, for M + 5S (Longa and Miri). `w` is aZ⁴, and the results have
    /// Z = 1 in place of p's.
    pub(crate) fn double_co_z(
        &self,
        p: &Affine<F::Elem>,
        w: &F::Elem,
    ) -> (Point<F::Elem>, Affine<F::Elem>) {
        let f = &self.f;
        let Affine { x, y } = *p;
        let mut double = Point { x, y, z: y };
        f.enter(
            #[inline(always)]
            move || {
                let (xx, s) = (f.sqr_loose(&x), f.sqr(&y));
                let (l, ss) = (slope(f, &xx, w), f.sqr(&s));
                let square = f.sqr_loose(&f.normalize(&f.add(&x, &s)));
                let t = f.normalize(&f.half(&f.sub(&square, &f.add(&xx, &ss))));
                let run = tangent_x(f, &mut double, &l, &t);
                double.y = f.normalize(&f.sub(&f.mul_loose(&l, &run), &ss));
                (double, Affine { x: t, y: ss })
            },
        )
    }

    /// np by a doubling and co-Z additions: for 5P, 12M + 11S if a = −3 and 12M + 9S if a = 0.
    /// It fails, with X = Z = 0, on some points of small order.
    pub fn small_multiple(&self, &Point { x, y, z }: &Point<F::Elem>, n: u32) -> Point<F::Elem> {
        let (f, mut w) = (&self.f, self.coefficient());
        if !matches!(self.a, CoefficientA::Zero) {
            f.enter(
                #[inline(always)]
                || {
                    let z4 = f.sqr(&f.sqr(&z));
                    w = match self.a {
                        CoefficientA::MinusThree => f.normalize(&f.neg(&f.triple(&z4))),
                        _ => f.mul_constant(&z4, &w),
                    };
                },
            );
        }
        let (mut double, p) = self.double_co_z(&Affine { x, y }, &w);
        double.z = self.f.mul_cold(&double.z, &z);
        self.co_z_multiple(&double, &p, n)
    }

    /// Triples: 9M + 5S for a = −3 and 8M + 7S + D for any a (after `tpl-2005-dim-2`); 6M + 4S for
    /// a = 0, as two 3-isogenies. Sums have at most 9 terms.
    #[inline]
    pub fn triple(&self, p: &mut Point<F::Elem>) {
        let f = &self.f;
        if let CoefficientA::Zero = self.a {
            return f.enter(
                #[inline(always)]
                move || {
                    p.z = f.normalize(&three_isogeny(f, p, false));
                    p.z = f.normalize(&f.triple(&three_isogeny(f, p, false)));
                },
            );
        }
        f.enter(
            #[inline(always)]
            move || {
                let zz = f.sqr(&p.z);
                let s = f.sqr(&p.y);
                let l = match &self.a {
                    CoefficientA::Any(a) => {
                        slope(f, &f.sqr_loose(&p.x), &f.mul_constant(&f.sqr(&zz), a))
                    }
                    _ => slope_for_minus_three(f, &p.x, &zz),
                };
                let t = f.triple(&f.mul_loose(&p.x, &s));
                // e is the third division polynomial, over 4.
                let e = f.normalize(&f.sub(&t, &f.sqr_loose(&l)));
                let ss = f.sqr(&s);
                let u = f.sub(&f.mul_loose(&l, &e), &ss);
                let ee = f.sqr(&e);
                let rest = f.normalize(&f.sub(&ss, &u));
                let u4 = f.normalize(&f.double(&f.double(&u)));
                p.z = f.mul(&p.z, &e);
                let factor = f.mul_sub_mul(&u4, &rest, &e, &ee);
                p.x = f.mul_sub_mul(&p.x, &ee, &s, &u4);
                p.y = f.mul(&p.y, &factor);
            },
        );
    }

    /// Applies θ = √−3 `count` times on a curve with a = 0, for 3M + 2S each. Sums have at most 9 terms.
    ///
    /// θ is the 3-isogeny with Z times s, a square root of −3. One step leaves Z owing s, and the next
    /// pays s²: (X, Y, −3Z) is the point (X, −Y, 3Z). `owes` says which is the first.
    #[inline]
    pub(crate) fn theta(&self, p: &mut Point<F::Elem>, count: u32, mut owes: bool) {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            move || {
                for _ in 0..count {
                    let z = three_isogeny(f, p, owes);
                    p.z = f.normalize(&if owes { f.triple(&z) } else { z });
                    owes = !owes;
                }
            },
        );
    }
}

#[inline(always)]
fn three_halves<F: Field>(f: &F, m: &F::Elem) -> F::Elem {
    f.normalize(&f.add(m, &f.half(m)))
}

/// l, from X² and w = aZ⁴.
#[inline(always)]
fn slope<F: Field>(f: &F, xx: &F::Elem, w: &F::Elem) -> F::Elem {
    f.normalize(&f.add(xx, &f.half(&f.add(xx, w))))
}

/// l = 3(X − Z²)(X + Z²)/2.
#[inline(always)]
fn slope_for_minus_three<F: Field>(f: &F, x: &F::Elem, zz: &F::Elem) -> F::Elem {
    let (difference, sum) = (f.normalize(&f.sub(x, zz)), f.normalize(&f.add(x, zz)));
    three_halves(f, &f.mul_loose(&difference, &sum))
}

/// Sets the double's X = l² − 2t, where t = XY², and returns t − X.
#[inline(always)]
fn tangent_x<F: Field>(f: &F, p: &mut Point<F::Elem>, l: &F::Elem, t: &F::Elem) -> F::Elem {
    let twice = f.double(t);
    let x = f.sub(&f.sqr_loose(l), &twice);
    p.x = f.normalize(&x);
    f.normalize(&f.sub(t, &x))
}

/// Sets (X, Y) to (4Y² − 3X³, ±Y(9X³ − 8Y²)), and returns the loose XZ. That product hides the wait for
/// the sums.
#[inline(always)]
fn three_isogeny<F: Field>(f: &F, p: &mut Point<F::Elem>, negate: bool) -> F::Elem {
    let (xx, yy) = (f.sqr(&p.x), f.sqr_loose(&p.y));
    let cube = f.mul_loose(&p.x, &xx);
    let z = f.mul_loose(&p.z, &p.x);
    let d = f.double(&f.double(&f.normalize(&f.sub(&yy, &cube))));
    let twice = f.double(&d);
    let factor = if negate {
        f.sub(&twice, &cube)
    } else {
        f.sub(&cube, &twice)
    };
    p.x = f.normalize(&f.add(&cube, &d));
    p.y = f.mul(&p.y, &f.normalize(&factor));
    z
}
