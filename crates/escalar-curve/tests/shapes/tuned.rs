//! What only the tuned Jacobian formulas do: repairs in place, and tables with one inversion.

use escalar_chain::internal::{magnitude, recoder};
use escalar_chain::{Integer, Method, Order};
use escalar_curve::form::Form;
use escalar_curve::jacobian::{Affine, Jacobian, Point};
use escalar_curve::{Group, PointOps, sum};
use escalar_field::{Counts, Field};

use crate::oracle::{F, Oracle, Plain, big};

type Elem = <F as Field>::Elem;

struct Tuned(Oracle, Jacobian<F>);

impl Tuned {
    fn new(p: i64, a: i64, b: i64) -> Option<Self> {
        let oracle = Oracle::small(Form::Weierstrass, p, [a, b])?;
        let curve = Jacobian::new(oracle.f, oracle.equation.twin()[0].value);
        Some(Self(oracle, curve))
    }

    fn affine(&self, u: &Plain) -> Option<Affine<Elem>> {
        let [x, y, _] = self.0.native(u)?.map(|coordinate| coordinate.value);
        Some(Affine { x, y })
    }

    fn jacobian(&self, u: &Plain, z: u32) -> Point<Elem> {
        let (x, y) = u.clone().unwrap_or((1u8.into(), 1u8.into()));
        let scaled = [
            x * z.pow(2),
            y * z.pow(3),
            (z * u32::from(u.is_some())).into(),
        ];
        let [x, y, z] = scaled.map(|value| self.0.number(&value).value);
        Point { x, y, z }
    }

    fn plain(&self, point: &Point<Elem>) -> Plain {
        let value = |element| big(self.0.number(&0u8.into()).with(element));
        self.1.to_affine(point).map(|p| (value(p.x), value(p.y)))
    }
}

#[test]
fn additions_are_right_or_give_z_zero_only_where_documented() {
    // One curve for each kind of a, each with points of order 2 and 3.
    for a in [-3, 0, 2] {
        let mut curves = (1..31).filter_map(|b| Tuned::new(31, a, b));
        let tuned = curves
            .find(|tuned| tuned.0.all_points().len() % 6 == 0)
            .unwrap();
        let (Tuned(oracle, curve), points) = (&tuned, tuned.0.all_points());
        for (u, v) in points
            .iter()
            .flat_map(|u| points.iter().map(move |v| (u, v)))
        {
            let fails = u.is_none() || v.is_none() || u == v;
            let mut sum = tuned.jacobian(u, 5);
            curve.add(&mut sum, &tuned.jacobian(v, 7));
            assert_eq!(tuned.plain(&sum), oracle.add(u, v).filter(|_| !fails));

            let mut exact = tuned.jacobian(u, 2);
            curve.add_point(&mut exact, &tuned.jacobian(v, 9));
            assert_eq!(tuned.plain(&exact), oracle.add(u, v));

            let Some(q) = tuned.affine(v) else { continue };
            let signed = [v.clone(), oracle.times(-1, v)];
            for (negate, v) in [false, true].into_iter().zip(&signed) {
                let mut sum = tuned.jacobian(u, 3);
                let repaired = curve.accumulate(&mut sum, &q, negate, false);
                assert_eq!(tuned.plain(&sum), oracle.add(u, v));
                assert_eq!(repaired, u.is_none() || u == v);
            }

            let Some(p) = tuned.affine(u) else { continue };
            oracle.f.0.take();
            let both = curve.sum_and_difference(&p, &q);
            assert_eq!(
                oracle.f.0.take(),
                Counts {
                    m: 5,
                    s: 3,
                    i: 0,
                    d: 0
                }
            );
            let expected = signed.map(|v| oracle.add(u, &v).filter(|_| p.x != q.x));
            assert_eq!(both.map(|r| tuned.plain(&r)), expected);
        }
    }
}

#[test]
fn tables_hold_the_right_points_or_are_refused() {
    let tuned = Tuned::new(101, 2, 3).unwrap();
    let (Tuned(oracle, curve), mut built) = (&tuned, 0);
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
        for (k, pair) in (1000..).step_by(7).zip(oracle.all_points().windows(4)) {
            let (u, v) = (&pair[0], &pair[3]);
            let (Some(p), Some(q)) = (tuned.affine(u), tuned.affine(v)) else {
                continue;
            };
            let scalars = [k, if count == 2 { 500 - k } else { 0 }];
            let integers = scalars.map(Integer::from);
            let terms = [(magnitude(&integers[0]), p), (magnitude(&integers[1]), q)];
            let Some(sum) = sum(curve, recoder, Order::LeftToRight, &terms[..count]) else {
                continue;
            };
            built += 1;
            let expected = oracle.add(&oracle.times(k, u), &oracle.times(scalars[1], v));
            assert_eq!(tuned.plain(&sum.point), expected, "{spec}");
        }
    }
    assert!(
        (400..550).contains(&built),
        "most tables exist and some do not: {built}"
    );
}
