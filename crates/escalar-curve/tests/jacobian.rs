//! Each formula against schoolbook affine arithmetic on every point of tiny curves, and its cost.

use escalar_chain::internal::{Table, recoder};
use escalar_chain::{Integer, Method};
use escalar_curve::jacobian::{Affine, Jacobian, Point, Tables};
use escalar_curve::{Coordinates, evaluate};
use escalar_field::{AnyWidth, Counting, Counts, Field, PrimeField};

type Plain = Option<(i64, i64)>;
type Elem = <AnyWidth as Field>::Elem;

struct Tiny {
    p: i64,
    a: i64,
    points: Vec<Plain>,
    curve: Jacobian<Counting<AnyWidth>>,
}

impl Tiny {
    fn new(p: i64, a: i64, b: i64) -> Self {
        let f = Counting::new(AnyWidth::new(&[p as u64]));
        let on_curve = |&(x, y): &(i64, i64)| (y * y - x * x * x - a * x - b) % p == 0;
        let pairs = (0..p).flat_map(|x| (0..p).map(move |y| (x, y)));
        Self {
            p,
            a,
            points: pairs.filter(on_curve).map(Some).chain([None]).collect(),
            curve: Jacobian::new(f.clone(), f.element(&[a.rem_euclid(p) as u64])),
        }
    }

    fn add(&self, u: Plain, v: Plain) -> Plain {
        let (Some((x1, y1)), Some((x2, y2))) = (u, v) else {
            return u.or(v);
        };
        let p = self.p;
        let (rise, run) = if u == v {
            (3 * x1 * x1 + self.a, 2 * y1)
        } else {
            (y2 - y1, x2 - x1)
        };
        let slope = (0..p).find(|slope| run % p != 0 && (slope * run - rise) % p == 0)?;
        let x = (slope * slope - x1 - x2).rem_euclid(p);
        Some((x, (slope * (x1 - x) - y1).rem_euclid(p)))
    }

    fn neg(&self, u: Plain) -> Plain {
        u.map(|(x, y)| (x, (self.p - y) % self.p))
    }

    fn times(&self, k: i64, u: Plain) -> Plain {
        let u = if k < 0 { self.neg(u) } else { u };
        (0..k.abs()).fold(None, |sum, _| self.add(sum, u))
    }

    fn element(&self, value: i64) -> Elem {
        self.curve.f.element(&[value.rem_euclid(self.p) as u64])
    }

    fn affine(&self, (x, y): (i64, i64)) -> Affine<Elem> {
        Affine {
            x: self.element(x),
            y: self.element(y),
        }
    }

    fn jacobian(&self, u: Plain, z: i64) -> Point<Elem> {
        let (x, y) = u.unwrap_or((1, 1));
        let Affine { x, y } = self.affine((x * z * z, y * z * z * z));
        Point {
            x,
            y,
            z: self.element(if u.is_some() { z } else { 0 }),
        }
    }

    fn plain(&self, point: &Point<Elem>) -> Plain {
        let value = |e| self.curve.f.value(&e)[0] as i64;
        self.curve
            .to_affine(point)
            .map(|p| (value(p.x), value(p.y)))
    }

    fn cost<T>(&self, work: impl FnOnce(&Jacobian<Counting<AnyWidth>>) -> T) -> [u64; 4] {
        self.curve.f.take();
        work(&self.curve);
        let Counts { m, s, i, d } = self.curve.f.take();
        [m, s, i, d]
    }
}

/// One curve for each kind of a, each with points of order 2 and 3.
fn curves() -> [Tiny; 3] {
    [-3, 0, 2].map(|a| {
        let smooth = (1..31).filter(|b| (4 * a * a * a + 27 * b * b) % 31 != 0);
        let mut curves = smooth.map(|b| Tiny::new(31, a, b));
        curves.find(|tiny| tiny.points.len() % 6 == 0).unwrap()
    })
}

#[test]
fn doubling_and_tripling_never_fail() {
    for tiny in curves() {
        for &u in &tiny.points {
            for (base, count) in [(2, 1), (2, 2), (2, 3), (3, 1), (3, 2)] {
                let mut point = tiny.jacobian(u, 5);
                tiny.curve.scale(&mut point, base, count);
                assert_eq!(tiny.plain(&point), tiny.times(base.pow(count).into(), u));
            }
        }
    }
}

#[test]
fn additions_are_right_or_give_z_zero_only_where_documented() {
    for tiny in curves() {
        for &u in &tiny.points {
            for &v in &tiny.points {
                let fails = u.is_none() || v.is_none() || u == v;
                let mut sum = tiny.jacobian(u, 5);
                tiny.curve.add(&mut sum, &tiny.jacobian(v, 7));
                assert_eq!(tiny.plain(&sum), tiny.add(u, v).filter(|_| !fails));

                let exact = tiny
                    .curve
                    .add_exact(&tiny.jacobian(u, 2), &tiny.jacobian(v, 9));
                assert_eq!(tiny.plain(&exact), tiny.add(u, v));

                let Some(q) = v.map(|v| tiny.affine(v)) else {
                    continue;
                };
                for (negate, v) in [(false, v), (true, tiny.neg(v))] {
                    let mut sum = tiny.jacobian(u, 3);
                    let repaired = tiny.curve.accumulate(&mut sum, &q, negate);
                    assert_eq!(tiny.plain(&sum), tiny.add(u, v));
                    assert_eq!(repaired, u.is_none() || u == v);
                }

                let Some(p) = u.map(|u| tiny.affine(u)) else {
                    continue;
                };
                let both = tiny
                    .curve
                    .sum_and_difference(&p, &q)
                    .map(|r| tiny.plain(&r));
                let expected = [tiny.add(u, v), tiny.add(u, tiny.neg(v))];
                assert_eq!(both, expected.map(|r| r.filter(|_| p.x != q.x)));
            }
        }
    }
}

#[test]
fn tables_hold_the_right_points_or_are_refused() {
    let tiny = Tiny::new(101, 2, 3);
    let mut built = 0;
    for spec in [
        "wnaf:w=4",
        "hbtf:w=36",
        "hbtf:w=9",
        "jsf",
        "hbtjf",
        "interleave:w=3,4",
    ] {
        let method: Method = spec.parse().unwrap();
        let recoder = recoder(&method).unwrap();
        let count = if recoder.check_count(1).is_ok() { 1 } else { 2 };
        for (k, pair) in (1000..).step_by(7).zip(tiny.points.windows(4)) {
            let (Some(u), Some(v)) = (pair[0], pair[3]) else {
                continue;
            };
            let inputs = [tiny.affine(u), tiny.affine(v)];
            let Some(tables) = Tables::build(&tiny.curve, &recoder.tables(count), &inputs) else {
                continue;
            };
            built += 1;
            let scalars = [k, if count == 2 { 500 - k } else { 0 }];
            let chain = method.recode(&scalars.map(Integer::from)[..count]).unwrap();
            let sum = evaluate(&tiny.curve, &chain, &tables.addends().collect::<Vec<_>>());
            let expected = tiny.add(tiny.times(k, Some(u)), tiny.times(scalars[1], Some(v)));
            assert_eq!(tiny.plain(&sum.point), expected, "{spec}");
        }
    }
    assert!(
        (400..550).contains(&built),
        "most tables exist and some do not: {built}"
    );
}

/// [M, S, I, D]. The additions and the first and third doublings are BBLP07's Std-Jac rows.
#[test]
fn costs() {
    let doublings = [[4, 4, 0, 0], [3, 4, 0, 0], [3, 6, 0, 1]];
    let five_doublings = [[20, 20, 0, 0], [15, 20, 0, 0], [19, 22, 0, 1]];
    let triplings = [[9, 5, 0, 0], [6, 4, 0, 0], [8, 7, 0, 1]];
    for (i, a) in [-3, 0, 2].into_iter().enumerate() {
        let tiny = Tiny::new(1009, a, 11);
        let (u, v) = (tiny.points[0], tiny.points[9]);
        let (mut p, q) = (tiny.jacobian(u, 2), tiny.jacobian(v, 3));
        let [r, s] = [u, v].map(|point| tiny.affine(point.unwrap()));
        assert_eq!(tiny.cost(|c| c.double(&mut p, 1)), doublings[i]);
        assert_eq!(tiny.cost(|c| c.double(&mut p, 5)), five_doublings[i]);
        assert_eq!(tiny.cost(|c| c.triple(&mut p)), triplings[i]);
        assert_eq!(tiny.cost(|c| c.add(&mut p, &q)), [12, 4, 0, 0]);
        let cached = tiny.curve.cache(&q);
        assert_eq!(tiny.cost(|c| c.readd(&mut p, &cached)), [11, 3, 0, 0]);
        assert_eq!(tiny.cost(|c| c.add_mixed(&mut p, &s, true)), [8, 3, 0, 0]);
        assert_eq!(tiny.cost(|c| c.sum_and_difference(&r, &s)), [5, 3, 0, 0]);
        // Longa and Miri's I + (9k − 9)M + (2k + 4)S at k = 8, with one S spent as an M.
        let table = tiny.cost(|c| Tables::build(c, &[Table::for_width(5)], &[s]).unwrap());
        assert_eq!(table, [64, 19, 1, 0]);
    }
}
