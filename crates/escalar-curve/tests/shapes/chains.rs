//! Whole chains, by every method, in every system and both orders.

use escalar_chain::internal::{Arity, METHODS, Recoder, magnitude, recoder};
use escalar_chain::{Integer, Method, Order};
use escalar_curve::jacobian::{Affine, Jacobian};
use escalar_curve::systems::{Formulas, ListedOps, Picks, Weights};
use escalar_curve::{Group, PointOps, sum};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::oracle::{F, Oracle, Plain, big, large_curves, tiny_curves};

/// Inversions from nearly free to dear, so that every composite is picked somewhere.
const WEIGHTS: [Weights; 3] = [
    Weights {
        square: 80,
        inversion: 8000,
        constant: 100,
    },
    Weights {
        square: 40,
        inversion: 900,
        constant: 0,
    },
    Weights {
        square: 100,
        inversion: 300,
        constant: 30,
    },
];

fn recoders() -> Vec<Recoder> {
    let others = [
        "hbtf:w=9",
        "hbtf:w=36",
        "wnaf:w=3",
        "interleave:w=3,4",
        "mbns:bases=2,11,13",
    ];
    // The methods that split scalars need a curve with the endomorphism, and have their own tests.
    let specs = METHODS
        .iter()
        .filter(|info| !["glv", "eisenstein"].contains(&info.name))
        .map(|info| {
            if info.name == "optimal" {
                "optimal:effort=0:table-size=2"
            } else {
                info.name
            }
        })
        .chain(others);
    specs
        .filter_map(|spec| recoder(&spec.parse::<Method>().unwrap()).cloned())
        .collect()
}

/// Calls `check` with each system of the curve, at each of the weights.
fn for_each_shape(oracle: &Oracle, mut check: impl FnMut(&ListedOps<'_, F>, String)) {
    for &kind in oracle.form.info().systems {
        let constants = kind.constants(&oracle.equation);
        for weights in WEIGHTS {
            let formulas = Formulas::new(oracle.f, kind, &constants);
            let picks = &Picks::new(&formulas, weights);
            check(
                &ListedOps { formulas, picks },
                format!("{kind:?} on {}", oracle.label),
            );
        }
    }
}

/// How many sums were right, and how many signalled a failure.
fn check_sums(oracle: &Oracle, points: &[Plain], rng: &mut SmallRng) -> [u32; 2] {
    let points: Vec<_> = points
        .iter()
        .filter_map(|u| Some((u, oracle.native(u)?)))
        .collect();
    let (mut tally, recoders) = ([0; 2], recoders());
    for_each_shape(oracle, |shape, label| {
        for recoder in &recoders {
            let count = match recoder.arity() {
                Arity::Exactly(2) => 2,
                _ => rng.random_range(1..=2),
            };
            let scalars: Vec<_> = (0..count)
                .map(|_| rng.random::<i64>() >> rng.random_range(20..44))
                .collect();
            let chosen: Vec<_> = points.choose_multiple(rng, count).collect();
            let products = scalars
                .iter()
                .zip(&chosen)
                .map(|(k, (u, _))| oracle.times(*k, u));
            let expected = products.fold(None, |sum, product| oracle.add(&sum, &product));
            let integers: Vec<_> = scalars.iter().map(|&k| Integer::from(k)).collect();
            let terms: Vec<_> = integers
                .iter()
                .map(magnitude)
                .zip(chosen.iter().map(|(_, p)| *p))
                .collect();
            for order in [Order::LeftToRight, Order::RightToLeft] {
                let value = sum(shape, recoder, order, &terms).unwrap().point;
                let read = oracle.read(&shape.formulas, &value);
                assert!(
                    read.as_ref().is_none_or(|read| *read == expected),
                    "{recoder} {order} {scalars:?}, {label}"
                );
                tally[usize::from(read.is_none())] += 1;
            }
        }
    });
    tally
}

#[test]
fn sums_on_tiny_curves_are_right_or_signal() {
    let rng = &mut SmallRng::seed_from_u64(2);
    let tallies = tiny_curves()
        .into_iter()
        .map(|oracle| check_sums(&oracle, &oracle.all_points(), rng));
    let [right, failed] = tallies.fold([0; 2], |[a, b], [c, d]| [a + c, b + d]);
    assert!(
        right > failed / 2 && failed > 0,
        "{right} right, {failed} failed"
    );
}

#[test]
fn sums_on_random_curves_are_right_and_hardly_ever_fail() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for oracle in large_curves().iter().filter(|oracle| oracle.p.bits() < 128) {
        let points = [(); 2].map(|()| oracle.random_point(rng));
        let [right, failed] = check_sums(oracle, &points, rng);
        // A short chain may add a point to itself.
        assert!(
            failed <= right / 20,
            "{right} right, {failed} failed on {}",
            oracle.label
        );
    }
}

#[test]
fn every_base_and_run_is_right() {
    let rng = &mut SmallRng::seed_from_u64(5);
    for oracle in large_curves().iter().filter(|oracle| oracle.p.bits() == 61) {
        let u = oracle.random_point(rng);
        let runs =
            (2..=128)
                .map(|base| (base, 1))
                .chain([(2, 9), (2, 20), (3, 7), (5, 4), (11, 3)]);
        let runs: Vec<_> = runs
            .map(|(base, count)| (base, count, oracle.times(i64::from(base).pow(count), &u)))
            .collect();
        for_each_shape(oracle, |shape, label| {
            let start = shape.start(&oracle.native(&u).unwrap());
            for (base, count, expected) in &runs {
                let mut p = start;
                shape.scale(&mut p, *base, *count, true);
                shape.add_point(&mut p, &start);
                let read = oracle.read(&shape.formulas, &p);
                assert_eq!(
                    read,
                    Some(oracle.add(expected, &u)),
                    "{base}^{count}, {label}"
                );
            }
        });
    }
}

/// The engine that others fall back on must itself never fail.
#[test]
fn tuned_jacobian_sums_are_exact_on_every_point() {
    let (rng, recoders) = (&mut SmallRng::seed_from_u64(6), recoders());
    for oracle in tiny_curves() {
        let curve = Jacobian::new(oracle.f, oracle.equation.twin()[0].value);
        let zero = oracle.number(&0u8.into());
        let read = |p: &_| {
            curve
                .to_affine(p)
                .map(|p| (big(zero.with(p.x)), big(zero.with(p.y))))
        };
        for u in oracle.all_points() {
            let input = u.as_ref().map(|(x, y)| Affine {
                x: oracle.number(x).value,
                y: oracle.number(y).value,
            });
            for (base, count) in [
                (2, 3),
                (3, 2),
                (5, 2),
                (7, 1),
                (11, 1),
                (12, 1),
                (13, 2),
                (127, 1),
            ] {
                let mut p = input.map_or(curve.identity(), |input| curve.start(&input));
                curve.scale(&mut p, base, count, false);
                assert_eq!(
                    read(&p),
                    oracle.times(i64::from(base).pow(count), &u),
                    "{base}^{count}"
                );
            }
            let (Some(input), k) = (input, rng.random_range(-99_999..99_999)) else {
                continue;
            };
            for recoder in recoders
                .iter()
                .filter(|recoder| recoder.arity() == Arity::Exactly(1))
            {
                let integer = Integer::from(k);
                let run = |order| {
                    sum(&curve, recoder, order, &[(magnitude(&integer), input)])
                        .map(|sum| read(&sum.point))
                };
                assert_eq!(
                    run(Order::RightToLeft),
                    Some(oracle.times(k, &u)),
                    "{recoder}"
                );
                assert!(
                    run(Order::LeftToRight).is_none_or(|sum| sum == oracle.times(k, &u)),
                    "{recoder}"
                );
            }
        }
    }
}
