//! Every point and every scalar on classroom curves, against schoolbook arithmetic.

mod common;

use common::{JOINT_METHODS, SINGLE_METHODS, multiplier, on_each_backend, on_each_batch_backend};
use escalar::ecdsa::{Item, Signature, VerifyingKey, verify_batch};
use escalar::{Curve, Integer, Point};

type Plain = Option<(i64, i64)>;

struct Tiny {
    p: i64,
    a: i64,
    spec: String,
    points: Vec<Plain>,
}

impl Tiny {
    fn new(p: i64, a: i64, b: i64) -> Self {
        let pairs = (0..p).flat_map(|x| (0..p).map(move |y| (x, y)));
        let on_curve = pairs.filter(|(x, y)| (y * y - x * x * x - a * x - b) % p == 0);
        Self {
            p,
            a,
            spec: format!("weierstrass:p={p}:a={a}:b={b}"),
            points: on_curve.map(Some).chain([None]).collect(),
        }
    }

    fn add(&self, u: Plain, v: Plain) -> Plain {
        let (Some((x1, y1)), Some((x2, y2)), p) = (u, v, self.p) else {
            return u.or(v);
        };
        let (rise, run) = if u == v {
            (3 * x1 * x1 + self.a, 2 * y1)
        } else {
            (y2 - y1, x2 - x1)
        };
        let slope = (0..p).find(|slope| run % p != 0 && (slope * run - rise) % p == 0)?;
        let x = (slope * slope - x1 - x2).rem_euclid(p);
        Some((x, (slope * (x1 - x) - y1).rem_euclid(p)))
    }

    fn times(&self, k: i64, u: Plain) -> Plain {
        (0..k.rem_euclid(self.points.len() as i64)).fold(None, |sum, _| self.add(sum, u))
    }

    fn order(&self, u: Plain) -> i64 {
        (1..).find(|&k| self.times(k, u).is_none()).unwrap()
    }

    /// With a generator of this order.
    fn with_generator(&self, n: i64) -> (Curve, Plain) {
        let g = *self.points.iter().find(|&&u| self.order(u) == n).unwrap();
        let (x, y) = g.unwrap();
        (format!("{}:g={x},{y}:n={n}", self.spec).parse().unwrap(), g)
    }
}

fn point(curve: &Curve, u: Plain) -> Point {
    u.map_or(curve.identity(), |(x, y)| {
        curve.point(x.into(), y.into()).unwrap()
    })
}

/// a = −3, a = 0 and general a, with and without an isomorphism to −3, and the smallest field.
fn curves() -> Vec<Tiny> {
    let smooth = |(p, a): (i64, i64)| {
        let curves = (1..p)
            .filter(|b| (4 * a * a * a + 27 * b * b) % p != 0)
            .map(|b| Tiny::new(p, a, b));
        curves
            .into_iter()
            .find(|tiny| tiny.points.len() % 6 == 0)
            .unwrap()
    };
    let curves = [(19, -3), (19, 0), (19, 1), (19, 2), (17, 3), (5, 0)].map(smooth);
    curves.into_iter().chain([Tiny::new(23, 1, 1)]).collect()
}

#[test]
fn every_multiple_of_every_point() {
    for tiny in curves() {
        let size = tiny.points.len() as i64;
        let largest = tiny.points.iter().map(|&u| tiny.order(u)).max().unwrap();
        let mut curves = on_each_backend(&tiny.spec.parse().unwrap());
        curves.push(tiny.with_generator(largest).0);
        for curve in curves {
            let multipliers = SINGLE_METHODS.map(|method| multiplier(&curve, method));
            for &u in &tiny.points {
                for k in (-size - 1..=2 * size + 1).chain([i64::MAX, i64::MIN + 1, 3i64.pow(39)]) {
                    let expected = point(&curve, tiny.times(k, u));
                    for multiplier in &multipliers {
                        let product = multiplier.sum_vartime(&[(&k.into(), &point(&curve, u))]);
                        assert_eq!(product.unwrap(), expected, "{k} * {u:?}, {multiplier:?}");
                    }
                }
            }
        }
    }
}

/// Nearly every lane meets a rare case here. The long list is enough for affine coordinates.
#[test]
fn batches_of_every_point() {
    for tiny in curves() {
        let size = tiny.points.len() as i64;
        for curve in on_each_batch_backend(&tiny.spec.parse().unwrap()) {
            let times = |k, copies| {
                tiny.points
                    .iter()
                    .cycle()
                    .take(copies)
                    .map(|&u| point(&curve, tiny.times(k, u)))
                    .collect::<Vec<_>>()
            };
            let (few, many) = (times(1, size as usize), times(1, 2048));
            for k in -size..=2 * size {
                for method in SINGLE_METHODS {
                    let products = multiplier(&curve, method).mul_points_vartime(&k.into(), &few);
                    assert_eq!(
                        products.unwrap(),
                        times(k, few.len()),
                        "{k} by {method} on {curve}"
                    );
                }
            }
            for (k, method) in [
                (3, "binary"),
                (7, "binary"),
                (-15, "binary"),
                (2 * size - 1, "binary"),
                (3 * 1365, "hbtns"),
            ] {
                let products = multiplier(&curve, method).mul_points_vartime(&k.into(), &many);
                assert_eq!(
                    products.unwrap(),
                    times(k, many.len()),
                    "{k} by {method} on {curve}"
                );
            }

            let pairs: Vec<_> = (-size..=size)
                .chain([1 << 40])
                .flat_map(|k| tiny.points.iter().map(move |&u| (k, u)))
                .collect();
            let terms: Vec<_> = pairs
                .iter()
                .map(|&(k, u)| (Integer::from(k), point(&curve, u)))
                .collect();
            let terms: Vec<_> = terms.iter().map(|(k, point)| (k, point)).collect();
            let expected: Vec<_> = pairs
                .iter()
                .map(|&(k, u)| point(&curve, tiny.times(k, u)))
                .collect();
            assert_eq!(
                multiplier(&curve, "auto").mul_each_vartime(&terms).unwrap(),
                expected
            );
        }
    }
}

#[test]
fn sums_of_every_pair_of_points() {
    let scalars = [
        (0, 0),
        (1, 1),
        (1, -1),
        (0, 5),
        (2, 3),
        (-7, 11),
        (1225, 723),
        (1 << 62, -(3i64.pow(38))),
    ];
    for tiny in curves() {
        for curve in on_each_backend(&tiny.spec.parse().unwrap()) {
            let multipliers = JOINT_METHODS.map(|method| multiplier(&curve, method));
            for (&u, &v) in tiny
                .points
                .iter()
                .flat_map(|u| tiny.points.iter().map(move |v| (u, v)))
            {
                let (p, q) = (point(&curve, u), point(&curve, v));
                assert_eq!(p.add_vartime(&q).unwrap(), point(&curve, tiny.add(u, v)));
                for (k, l) in scalars {
                    let expected = point(&curve, tiny.add(tiny.times(k, u), tiny.times(l, v)));
                    for multiplier in &multipliers {
                        let sum = multiplier.sum_vartime(&[(&k.into(), &p), (&l.into(), &q)]);
                        assert_eq!(
                            sum.unwrap(),
                            expected,
                            "{k} * {u:?} + {l} * {v:?}, {multiplier:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn every_point_prints_parses_and_compresses() {
    for tiny in curves() {
        let curve: Curve = tiny.spec.parse().unwrap();
        assert_eq!(curve.to_string().parse(), Ok(curve.clone()));
        for &u in &tiny.points {
            let p = point(&curve, u);
            assert_eq!(curve.parse_point(&p.to_string()).unwrap(), p);
            assert_eq!(Point::from_sec1(&curve, &p.to_sec1(true)).unwrap(), p);
            assert_eq!(Point::from_sec1(&curve, &p.to_sec1(false)).unwrap(), p);
            assert_eq!(-&p, point(&curve, tiny.times(-1, u)));
        }
        let encodings = (0..=255).flat_map(|x| [[2, x], [3, x]]);
        let readable = encodings.filter(|bytes| Point::from_sec1(&curve, bytes).is_ok());
        assert_eq!(readable.count(), tiny.points.len() - 1);
    }
}

/// The groups have orders 28 = 4·7, 13 (with an endomorphism) and 9 = 3·3 (not cyclic).
#[test]
fn every_signature_under_every_key() {
    for (tiny, n) in [
        (Tiny::new(23, 1, 1), 7),
        (Tiny::new(7, 0, 3), 13),
        (Tiny::new(7, 0, 2), 3),
    ] {
        let (curve, g) = tiny.with_generator(n);
        let shift = 8 - Integer::from(n).bits();
        for &q in &tiny.points {
            let key = VerifyingKey::new(point(&curve, q));
            assert_eq!(key.is_ok(), (1..n).any(|d| tiny.times(d, g) == q), "{q:?}");
            let Ok(key) = key else { continue };
            for (e, r, s) in
                (0..=n).flat_map(|e| (0..=n).flat_map(move |r| (0..=n).map(move |s| (e, r, s))))
            {
                let expected = (1..n).find(|w| w * s % n == 1).is_some_and(|w| {
                    let sum = tiny.add(tiny.times(e * w, g), tiny.times(r * w, q));
                    r != 0 && sum.is_some_and(|(x, _)| x % n == r)
                });
                let signature = Signature::new(r.into(), s.into());
                let (encoded, digest) = (key.point().to_sec1(true), [(e << shift) as u8]);
                let verdicts =
                    verify_batch(&[Item::from_sec1(&curve, &encoded, &digest, &signature); 3]);
                assert!(verdicts.iter().all(|verdict| verdict.is_ok() == expected));
                for key in [&key, &key.prepare()] {
                    let verdict = key.verify_digest(&[(e << shift) as u8], &signature);
                    assert_eq!(verdict.is_ok(), expected, "{q:?}, e = {e}, {signature:?}");
                }
            }
        }
    }
}

/// With and without a cofactor, with orders 2 and 3, and with a group that is not cyclic.
fn curves_with_the_endomorphism() -> impl Iterator<Item = Tiny> {
    [(7, 3), (7, 2), (13, 1), (19, 4), (37, 5)]
        .into_iter()
        .map(|(p, b)| Tiny::new(p, 0, b))
}

#[test]
fn every_split_form_on_every_point() {
    for tiny in curves_with_the_endomorphism() {
        let size = tiny.points.len() as i64;
        for curve in on_each_batch_backend(&tiny.spec.parse().unwrap()) {
            let times = |k| {
                tiny.points
                    .iter()
                    .map(|&u| point(&curve, tiny.times(k, u)))
                    .collect::<Vec<_>>()
            };
            let (scalars, points) = ((-size..=size).chain([i64::MAX]), times(1));
            for multiplier in
                ["glv", "glv:w=2", "eisenstein"].map(|method| multiplier(&curve, method))
            {
                for k in scalars.clone() {
                    let (expected, k) = (times(k), Integer::from(k));
                    let terms: Vec<_> = points.iter().map(|point| (&k, point)).collect();
                    let singly = terms
                        .chunks(1)
                        .map(|term| multiplier.sum_vartime(term).unwrap());
                    assert_eq!(singly.collect::<Vec<_>>(), expected, "{k}, {multiplier:?}");
                    assert_eq!(
                        multiplier.mul_each_vartime(&terms).unwrap(),
                        expected,
                        "{k}, {multiplier:?}"
                    );
                    assert_eq!(
                        multiplier.mul_points_vartime(&k, &points).unwrap(),
                        expected,
                        "{k}, {multiplier:?}"
                    );
                }
            }
        }
        // This many points earn a search.
        let curve = tiny
            .spec
            .parse::<Curve>()
            .unwrap()
            .with_backend(escalar::Backend::Portable)
            .unwrap();
        let times = |k| {
            tiny.points
                .iter()
                .cycle()
                .take(400)
                .map(|&u| point(&curve, tiny.times(k, u)))
                .collect::<Vec<_>>()
        };
        for k in 1..=size {
            let products =
                multiplier(&curve, "eisenstein").mul_points_vartime(&k.into(), &times(1));
            assert_eq!(products.unwrap(), times(k), "{k} on {curve}");
        }
    }
}

#[test]
fn every_subgroup_and_a_sum_of_every_point() {
    for tiny in curves_with_the_endomorphism().chain(curves()) {
        let orders: std::collections::BTreeSet<_> =
            tiny.points.iter().map(|&u| tiny.order(u)).collect();
        for (curve, g) in orders.into_iter().skip(1).map(|n| tiny.with_generator(n)) {
            let is_member = |&u: &Plain| (0..tiny.order(g)).any(|k| tiny.times(k, g) == u);
            let (expected, many): (Vec<_>, _) = (
                tiny.points.iter().map(is_member).collect(),
                tiny.points.repeat(15),
            );
            let scalars: Vec<i64> = (0..many.len() as i64).map(|i| i * i % 41 - 20).collect();
            let sum = scalars
                .iter()
                .zip(&many)
                .fold(None, |sum, (&k, &u)| tiny.add(sum, tiny.times(k, u)));
            let scalars: Vec<Integer> = scalars.into_iter().map(Integer::from).collect();
            for curve in on_each_batch_backend(&curve) {
                let points: Vec<_> = many.iter().map(|&u| point(&curve, u)).collect();
                assert_eq!(
                    curve.in_subgroup(&points[..expected.len()]).unwrap(),
                    expected,
                    "{curve}"
                );
                let terms: Vec<_> = scalars.iter().zip(&points).collect();
                assert_eq!(
                    multiplier(&curve, "auto").sum_vartime(&terms).unwrap(),
                    point(&curve, sum),
                    "{curve}"
                );
            }
        }
    }
}
