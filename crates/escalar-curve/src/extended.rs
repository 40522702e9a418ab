//! ax² + y² = 1 + dx²y² in extended coordinates (Hisil, Wong, Carter and Dawson): x = X/Z,
//! y = Y/Z and xy = T/Z.
//!
//! Only additions read T, so each formula computes it only if told to extend. If a is a square and
//! d is not, no formula ever fails. On other curves a failure gives Z = 0. Sums have at most 5 terms.

use core::hint::select_unpredictable;

use escalar_chain::Chain;
use escalar_chain::internal::Table;
use escalar_field::{Field, Mask, PerLane, Vector};

use crate::group::multiple;
use crate::jacobian::Affine;
use crate::regular::LaneOps;
use crate::tables::{entries, with_inputs};
use crate::{Constant, Evaluation, Group, PointOps, Tables};

/// Any point.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Point<E> {
    pub x: E,
    pub y: E,
    pub z: E,
    /// Meaningless unless the point was extended.
    pub t: E,
    /// Whether Z is known to be 1.
    pub is_affine: bool,
}

/// A point that is ready to be added.
#[derive(Clone, Copy, Debug)]
pub struct Addend<E> {
    /// For a = −1, (Y + X)/2 and (Y − X)/2. Otherwise X and Y.
    pair: [E; 2],
    z: E,
    /// dT.
    dt: E,
    is_affine: bool,
}

/// The formulas for one field and one curve.
#[derive(Clone, Debug)]
pub struct Extended<F: Field> {
    /// The field.
    pub f: F,
    /// a.
    pub a: Constant<F::Elem>,
    /// d.
    pub d: Constant<F::Elem>,
}

impl<F: Field> Extended<F> {
    fn times(&self, constant: &Constant<F::Elem>, x: &F::Elem) -> F::Elem {
        self.f.enter(
            #[inline(always)]
            || constant.times(&self.f, x),
        )
    }

    /// a·x, normalized or not as x is, where x must be normalized unless a = ±1.
    #[inline(always)]
    fn times_a(&self, x: &F::Elem) -> F::Elem {
        match self.a.small {
            Some(1) => *x,
            Some(-1) => self.f.neg(x),
            _ => self.times(&self.a, &self.f.normalize(x)),
        }
    }

    /// Sets p to (e/g, h/f), for 3M, and 1M more to extend.
    #[inline(always)]
    fn finish(&self, p: &mut Point<F::Elem>, [e, f, g, h]: [&F::Elem; 4], extend: bool) {
        p.x = self.f.mul(e, f);
        p.y = self.f.mul(g, h);
        p.z = self.f.mul(f, g);
        if extend {
            p.t = self.f.mul_cold(e, h);
        }
        p.is_affine = false;
    }

    /// Doubles `count` times, for 3M + 4S each (`dbl-2008-hwcd`).
    #[inline]
    pub fn double(&self, p: &mut Point<F::Elem>, count: u32, extend: bool) {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            move || {
                for remaining in (0..count).rev() {
                    let (xx, yy) = (f.sqr_loose(&p.x), f.sqr_loose(&p.y));
                    let both = f.add(&xx, &yy);
                    let (g, h) = if self.a.is(-1) {
                        (f.sub(&yy, &xx), both)
                    } else {
                        let axx = self.times_a(&xx);
                        (f.add(&yy, &axx), f.sub(&yy, &axx))
                    };
                    let square = f.sqr_loose(&f.normalize(&f.add(&p.x, &p.y)));
                    let zz = f.sqr_loose(&p.z);
                    let e = f.normalize(&f.sub(&square, &both));
                    let below = f.normalize(&f.sub(&f.double(&zz), &g));
                    let (g, h) = (f.normalize(&g), f.normalize(&h));
                    self.finish(p, [&e, &below, &g, &h], extend && remaining == 0);
                }
            },
        );
    }

    /// Triples, for 9M + 3S, and 2M more to extend (`tpl-2015-c`).
    #[inline]
    pub fn triple(&self, p: &mut Point<F::Elem>, extend: bool) {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            move || {
                let (yy, axx) = (f.sqr(&p.y), f.normalize(&self.times_a(&f.sqr_loose(&p.x))));
                let sum = f.normalize(&f.add(&yy, &axx));
                let b = f.double(&f.sqr_loose(&p.z));
                let b = f.normalize(&f.double(&f.normalize(&f.sub(&b, &sum))));
                let both = f.mul_loose(&sum, &f.normalize(&f.sub(&yy, &axx)));
                let (xb, yb) = (f.mul_loose(&axx, &b), f.mul_loose(&yy, &b));
                let e = f.mul(&p.x, &f.normalize(&f.add(&yb, &both)));
                let h = f.mul(&p.y, &f.normalize(&f.sub(&xb, &both)));
                let mut below = f.normalize(&f.sub(&both, &yb));
                let mut g = f.normalize(&f.add(&both, &xb));
                let zf = f.mul(&p.z, &below);
                if extend {
                    (below, g, p.t) = (zf, self.f.mul_cold(&p.z, &g), self.f.mul_cold(&e, &h));
                }
                (p.x, p.y, p.z) = (f.mul(&e, &below), f.mul(&h, &g), f.mul(&zf, &g));
                p.is_affine = false;
            },
        );
    }

    /// dT, for 1D.
    pub fn cache(&self, q: &Point<F::Elem>) -> F::Elem {
        self.times(&self.d, &q.t)
    }

    /// The extended q, with its dT.
    pub fn addend_with(&self, q: &Point<F::Elem>, dt: F::Elem) -> Addend<F::Elem> {
        let (
            f,
            Point {
                x, y, z, is_affine, ..
            },
        ) = (&self.f, *q);
        let mut pair = [x, y];
        if self.a.is(-1) {
            f.enter(
                #[inline(always)]
                || {
                    let above = f.half(&f.add(&y, &x));
                    pair = [f.normalize(&above), f.normalize(&f.sub(&above, &x))];
                },
            );
        }
        Addend {
            pair,
            z,
            dt,
            is_affine,
        }
    }

    /// The extended q, for 1D.
    pub fn addend(&self, q: &Point<F::Elem>) -> Addend<F::Elem> {
        self.addend_with(q, self.cache(q))
    }

    /// p += ±q for an extended p: 7M for a = −1 (`add-2008-hwcd-3`), else 8M + D (`add-2008-hwcd`).
    /// An affine q saves 1M, and extending costs 1M.
    #[inline]
    pub fn add(&self, p: &mut Point<F::Elem>, q: &Addend<F::Elem>, negate: bool, extend: bool) {
        let f = &self.f;
        let [first, second] = &q.pair;
        let general = (!self.a.is(-1)).then(|| self.general_numerators(p, q, negate));
        f.enter(
            #[inline(always)]
            move || {
                let [e, h] = if let Some(numerators) = general {
                    numerators
                } else {
                    let (above, below) =
                        select_unpredictable(negate, (second, first), (first, second));
                    let sums = f.mul_loose(&f.normalize(&f.add(&p.y, &p.x)), above);
                    let differences = f.mul_loose(&f.normalize(&f.sub(&p.y, &p.x)), below);
                    let e = f.normalize(&f.sub(&sums, &differences));
                    [e, f.normalize(&f.add(&sums, &differences))]
                };
                let c = f.mul_loose(&p.t, &q.dt);
                let d = if q.is_affine {
                    p.z
                } else {
                    f.mul_loose(&p.z, &q.z)
                };
                let (less, more) = (&f.normalize(&f.sub(&d, &c)), &f.normalize(&f.add(&d, &c)));
                let (less, more) = select_unpredictable(negate, (more, less), (less, more));
                self.finish(p, [&e, less, more, &h], extend);
            },
        );
    }

    /// X₁Y₂ + Y₁X₂ and Y₁Y₂ − aX₁X₂, for 3M.
    fn general_numerators(
        &self,
        p: &Point<F::Elem>,
        q: &Addend<F::Elem>,
        negate: bool,
    ) -> [F::Elem; 2] {
        let (f, [x, y]) = (&self.f, &q.pair);
        f.enter(
            #[inline(always)]
            || {
                let x = if negate { f.normalize(&f.neg(x)) } else { *x };
                let (xx, yy) = (self.f.mul_cold(&p.x, &x), self.f.mul_cold(&p.y, y));
                let sums = self.f.mul_cold(
                    &f.normalize(&f.add(&p.x, &p.y)),
                    &f.normalize(&f.add(&x, y)),
                );
                let e = f.normalize(&f.sub(&sums, &f.add(&xx, &yy)));
                [e, f.normalize(&f.sub(&yy, &self.times_a(&xx)))]
            },
        )
    }

    /// Runs each plan on the next one or two inputs. An affine entry would save only 1M an
    /// addition, so none is made affine.
    pub fn build_tables(
        &self,
        plans: &[Table],
        inputs: &[Affine<F::Elem>],
    ) -> Tables<Addend<F::Elem>> {
        let addend = |q: &Point<F::Elem>| self.addend(q);
        let each = with_inputs(plans, inputs).map(|(plan, own)| entries(self, plan, own, addend));
        Tables::collect(plans, each, addend)
    }

    fn negated(&self, x: &F::Elem) -> F::Elem {
        self.f.enter(
            #[inline(always)]
            || self.f.normalize(&self.f.neg(x)),
        )
    }
}

impl<F: Field> PointOps for Extended<F> {
    type Point = Point<F::Elem>;
    type Addend = Addend<F::Elem>;

    fn identity(&self) -> Self::Point {
        let (zero, one) = (self.f.zero(), self.f.one());
        Point {
            x: zero,
            y: one,
            z: one,
            t: zero,
            is_affine: true,
        }
    }

    fn load(&self, q: &Self::Addend, negate: bool, extend: bool) -> Self::Point {
        let (
            f,
            Addend {
                pair: [mut x, mut y],
                z,
                is_affine,
                ..
            },
        ) = (&self.f, *q);
        if self.a.is(-1) {
            (x, y) = f.enter(
                #[inline(always)]
                || (f.normalize(&f.sub(&x, &y)), f.normalize(&f.add(&x, &y))),
            );
        }
        let x = if negate { self.negated(&x) } else { x };
        match (extend, is_affine) {
            (false, _) => Point {
                x,
                y,
                z,
                t: z,
                is_affine,
            },
            (true, true) => self.start(&Affine { x, y }),
            (true, false) => {
                let [x, y, z, t] =
                    [(x, z), (y, z), (z, z), (x, y)].map(|(a, b)| self.f.mul_cold(&a, &b));
                Point {
                    x,
                    y,
                    z,
                    t,
                    is_affine,
                }
            }
        }
    }

    #[inline]
    fn scale(&self, p: &mut Self::Point, base: u32, count: u32, extend: bool) {
        match base {
            2 => self.double(p, count, extend),
            3 => (1..=count).for_each(|i| self.triple(p, extend && i == count)),
            _ => (0..count).for_each(|_| *p = multiple(self, p, base).point),
        }
    }

    #[inline]
    fn accumulate(
        &self,
        p: &mut Self::Point,
        q: &Self::Addend,
        negate: bool,
        extend: bool,
    ) -> bool {
        self.add(p, q, negate, extend);
        false
    }
}

/// Right only on curves where no formula fails.
impl<F: Field> Group for Extended<F> {
    type Input = Affine<F::Elem>;

    fn start(&self, &Affine { x, y }: &Self::Input) -> Self::Point {
        let (z, t) = (self.f.one(), self.f.mul_cold(&x, &y));
        Point {
            x,
            y,
            z,
            t,
            is_affine: true,
        }
    }

    fn opposite(&self, p: &Self::Point) -> Self::Point {
        let (x, t) = (self.negated(&p.x), self.negated(&p.t));
        Point { x, t, ..*p }
    }

    fn add_point(&self, p: &mut Self::Point, q: &Self::Point) -> bool {
        self.accumulate(p, &self.addend(q), false, true)
    }

    fn run(
        &self,
        chain: &Chain,
        plans: &[Table],
        inputs: &[Self::Input],
        extend: bool,
    ) -> Option<Evaluation<Self::Point>> {
        Some(self.build_tables(plans, inputs).run(self, chain, extend))
    }
}

impl<F: Vector> Extended<F> {
    /// `join` makes one element of a coordinate per lane.
    fn read<T>(
        &self,
        entries: PerLane<&Addend<T>>,
        negative: Mask,
        join: impl Fn(&F, PerLane<&T>) -> F::Elem,
    ) -> Addend<F::Elem> {
        let f = &self.f;
        let swaps = if self.a.is(-1) { negative } else { 0 };
        let side = |side: usize| {
            F::per_lane(|lane| &entries[lane].pair[side ^ usize::from(swaps >> lane & 1)])
        };
        let (firsts, seconds) = (side(0), side(1));
        let (zs, dts) = (entries.map(|q| &q.z), entries.map(|q| &q.dt));
        f.enter(
            #[inline(always)]
            move || {
                let (mut first, dt) = (join(f, firsts), join(f, dts));
                if swaps != negative {
                    first = f.select(negative, &self.negated(&first), &first);
                }
                Addend {
                    pair: [first, join(f, seconds)],
                    z: join(f, zs),
                    dt: f.select(negative, &f.normalize(&f.neg(&dt)), &dt),
                    is_affine: false,
                }
            },
        )
    }
}

impl<F: Vector> LaneOps for Extended<F> {
    type Field = F;
    type Single = Addend<F::Single>;

    fn select(&self, mask: Mask, p: &Self::Point, q: &Self::Point) -> Self::Point {
        let f = &self.f;
        f.enter(
            #[inline(always)]
            || Point {
                x: f.select(mask, &p.x, &q.x),
                y: f.select(mask, &p.y, &q.y),
                z: f.select(mask, &p.z, &q.z),
                t: f.select(mask, &p.t, &q.t),
                is_affine: false,
            },
        )
    }

    fn extract(&self, entry: &Self::Addend, lane: usize) -> Self::Single {
        let own = |coordinate| self.f.extract(coordinate, lane);
        Addend {
            pair: entry.pair.each_ref().map(own),
            z: own(&entry.z),
            dt: own(&entry.dt),
            is_affine: false,
        }
    }

    fn pick(&self, entries: PerLane<&Self::Addend>, negative: Mask) -> Self::Addend {
        self.read(
            entries,
            negative,
            #[inline(always)]
            |f, own| f.pick(own),
        )
    }

    fn gather(&self, entries: PerLane<&Self::Single>, negative: Mask) -> Self::Addend {
        self.read(
            entries,
            negative,
            #[inline(always)]
            |f, own| f.gather(own),
        )
    }
}
