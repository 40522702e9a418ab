//! `glv`, `eisenstein`, subgroup checks and long sums on real curves, against OpenSSL.

mod common;

use common::*;
use escalar::internal::rare_cases;
use escalar::{Curve, Integer, Multiplier, Order, Point};
use escalar_chain::internal::{from_bigint, to_bigint};
use num_bigint::BigInt;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

const CURVES: [&str; 4] = ["secp256k1", "BN254", "BLS12-381", "secp160k1"];
const METHODS: [&str; 4] = ["auto", "glv", "glv:w=2", "eisenstein"];

fn random(oracle: &Oracle, rng: &mut SmallRng) -> Integer {
    integer(&oracle.random(rng))
}

/// 0, ±1, n, both λ, λ + 1, large powers of 3 and of 2, and their neighbours.
fn edge_scalars(curve: &Curve) -> Vec<Integer> {
    let n = to_bigint(curve.order().unwrap());
    let mut roots = (2u32..).map(|base| BigInt::from(base).modpow(&(&n / 3u32), &n));
    let lambda = roots.find(|root| *root != 1.into()).unwrap();
    let powers = [(3, 80), (3, 160), (3, 161), (3, 700), (2, 128), (2, 255)]
        .map(|(base, e)| BigInt::from(base).pow(e));
    let middles = [
        0.into(),
        n.clone(),
        &n / 2u32,
        &lambda * &lambda % &n,
        lambda,
    ];
    let around = |k: BigInt| [&k - 1u32, &k + 1u32, -&k, k];
    middles
        .into_iter()
        .chain(powers)
        .flat_map(around)
        .map(|k| from_bigint(&k))
        .collect()
}

/// The first points of the curve, which are outside the subgroup if there is a cofactor.
fn any_points(curve: &Curve) -> impl Iterator<Item = Point> {
    let len = curve.prime().bits().div_ceil(8) as usize;
    let encoding = move |x: u32| [vec![2], Integer::from(x).to_be_bytes(len)].concat();
    (0..).filter_map(move |x| Point::from_sec1(curve, &encoding(x)).ok())
}

/// Points of order 3, 11 and 10177, which divide the cofactor.
fn of_small_order(oracle: &Oracle) -> Vec<Point> {
    let curve = &oracle.curve;
    let all = to_bigint(curve.order().unwrap()) * to_bigint(curve.cofactor().unwrap());
    let point = any_points(curve).nth(3).unwrap();
    let mut points = vec![curve.parse_point("0,2").unwrap()];
    points
        .extend([11u32, 10177].map(|q| oracle.times_any(&from_bigint(&(&all / (q * q))), &point)));
    assert!(points.iter().all(|point| !point.is_identity()));
    points
}

#[test]
fn edge_scalars_on_every_kind_of_point() {
    let rng = &mut SmallRng::seed_from_u64(1);
    for name in CURVES {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let mut points = vec![oracle.curve.generator().unwrap(), oracle.curve.identity()];
        points.extend(any_points(&oracle.curve).skip(1).take(2));
        if name == "BLS12-381" {
            points.extend(of_small_order(&oracle));
        }
        let mut scalars = edge_scalars(&oracle.curve);
        scalars.extend((0..8).map(|_| random(&oracle, rng)));
        let terms: Vec<_> = scalars
            .iter()
            .flat_map(|k| points.iter().map(move |point| (k, point)))
            .collect();
        let expected: Vec<_> = terms
            .iter()
            .map(|(k, point)| oracle.times_any(k, point))
            .collect();
        for (method, curve) in METHODS.iter().flat_map(|method| {
            on_each_batch_backend(&oracle.curve)
                .into_iter()
                .map(move |curve| (method, curve))
        }) {
            let multiplier = multiplier(&curve, method);
            assert_eq!(
                multiplier.mul_each_vartime(&terms).unwrap(),
                expected,
                "{multiplier:?}"
            );
        }
        for multiplier in METHODS.map(|method| multiplier(&oracle.curve, method)) {
            for (term, product) in terms.iter().zip(&expected) {
                assert_eq!(
                    &multiplier.sum_vartime(&[*term]).unwrap(),
                    product,
                    "{multiplier:?}"
                );
            }
        }
        // This many points earn a search.
        let multiplier = multiplier(&oracle.curve, "eisenstein");
        let many: Vec<_> = points.iter().cycle().take(2 * 256).cloned().collect();
        for (k, expected) in scalars.iter().zip(expected.chunks(points.len())).step_by(3) {
            let products = multiplier.mul_points_vartime(k, &many).unwrap();
            assert!(
                products.iter().eq(expected.iter().cycle().take(many.len())),
                "{k} on {name}"
            );
        }
    }
}

#[test]
fn a_multiple_of_g_follows_the_chain() {
    let rng = &mut SmallRng::seed_from_u64(2);
    for name in CURVES {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let (g, q) = (
            oracle.curve.generator().unwrap(),
            oracle.times_g(&oracle.random(rng)),
        );
        let mut scalars = edge_scalars(&oracle.curve);
        scalars.extend((0..40).map(|_| random(&oracle, rng)));
        for (i, u) in scalars.iter().enumerate() {
            let is_random = i >= scalars.len() - 40;
            for k in [
                &scalars[rng.random_range(0..scalars.len())],
                &random(&oracle, rng),
            ] {
                let expected = oracle.sum(&oracle.reduce(&big(u)), &oracle.reduce(&big(k)), &q);
                for multiplier in METHODS.map(|method| multiplier(&oracle.curve, method)) {
                    assert_eq!(
                        multiplier.sum_vartime(&[(u, &g), (k, &q)]).unwrap(),
                        expected,
                        "{u}, {k}, {multiplier:?}"
                    );
                    assert!(
                        !is_random
                            || rare_cases(&multiplier, &[(u, &g), (&random(&oracle, rng), &q)])
                                == Ok(0)
                    );
                }
            }
        }
    }
}

/// Xu, Han and Tian report a gain above 11% for a chain of this kind (ePrint 2024/1906).
#[test]
fn the_second_base_saves_a_tenth_of_the_products() {
    let rng = &mut SmallRng::seed_from_u64(3);
    let oracle = Oracle::new(&Curve::named("secp256k1").unwrap());
    let (q, scalars) = (
        oracle.times_g(&oracle.random(rng)),
        [(); 50].map(|()| random(&oracle, rng)),
    );
    let [glv, eisenstein] = ["glv", "eisenstein"].map(|method| {
        let cost = |k| {
            let (product, counts) = multiplier(&oracle.curve, method)
                .count_vartime(&[(k, &q)])
                .unwrap();
            assert_eq!((product, counts.inversions), (oracle.times_any(k, &q), 1));
            10 * counts.multiplications + 8 * counts.squarings
        };
        scalars.iter().map(cost).sum::<u64>()
    });
    assert!(110 * eisenstein < 100 * glv, "{eisenstein} against {glv}");
}

#[test]
fn other_curves_and_settings_are_refused_with_the_reason() {
    let refusal = |multiplier: Multiplier| multiplier.sum_vartime(&[]).unwrap_err().to_string();
    let on = |spec: &str| multiplier(&spec.parse().unwrap(), "eisenstein");
    assert!(refusal(on("P-256")).contains("a is not 0"));
    assert!(refusal(on("weierstrass:p=23:a=0:b=1")).contains("p is not 1 mod 3"));
    assert!(refusal(on("edwards25519")).contains("form"));
    assert!(refusal(on("BN254").order(Order::RightToLeft)).contains("left to right"));
    assert!(refusal(on("BN254").coordinates("affine".parse().unwrap())).contains("std-jacobian"));
    let recoded = "glv"
        .parse::<escalar::Method>()
        .unwrap()
        .recode(&[5.into()]);
    assert!(recoded.unwrap_err().to_string().contains("needs a curve"));
}

#[test]
fn a_member_plus_a_point_of_small_order_is_no_member() {
    let rng = &mut SmallRng::seed_from_u64(4);
    for name in ["BLS12-381", "secp112r2", "secp256k1"] {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let mut points: Vec<_> = (0..9)
            .map(|_| oracle.times_g(&oracle.random(rng)))
            .collect();
        points.extend(
            any_points(&oracle.curve)
                .take(9)
                .chain([oracle.curve.identity()]),
        );
        if name == "BLS12-381" {
            let both = |small: Point| [points[0].add_vartime(&small).unwrap(), small];
            points.extend(
                of_small_order(&oracle)
                    .into_iter()
                    .flat_map(both)
                    .collect::<Vec<_>>(),
            );
        }
        let n = oracle.curve.order().unwrap();
        let expected: Vec<_> = points
            .iter()
            .map(|point| oracle.times_any(n, point).is_identity())
            .collect();
        assert_eq!(expected.contains(&false), name != "secp256k1");
        for curve in on_each_batch_backend(&oracle.curve) {
            assert_eq!(curve.in_subgroup(&points).unwrap(), expected, "{name}");
            for (point, &expected) in points.chunks(1).zip(&expected) {
                assert_eq!(curve.in_subgroup(point).unwrap(), [expected], "{point:?}");
            }
        }
    }
}

#[test]
fn long_sums_of_repeated_opposite_and_identity_points() {
    let rng = &mut SmallRng::seed_from_u64(5);
    for (name, len) in [
        ("secp256k1", 300),
        ("BLS12-381", 64),
        ("brainpoolP256r1", 41),
        ("secp112r1", 9000),
    ] {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let (few, one) = ([(); 12].map(|()| oracle.random(rng)), random(&oracle, rng));
        let logs: Vec<_> = few
            .iter()
            .flat_map(|log| [log.as_ref().to_owned().unwrap(), &oracle.n - log])
            .chain([big(&0.into())])
            .collect();
        let points: Vec<_> = logs.iter().map(|log| oracle.times_g(log)).collect();
        let scalar = |i: usize| match i % 4 {
            0 => one.clone(),
            1 => -random(&oracle, rng),
            2 => Integer::from(i as u32 % 3),
            _ => random(&oracle, rng),
        };
        let scalars: Vec<_> = (0..len).map(scalar).collect();
        let total = scalars
            .iter()
            .zip(logs.iter().cycle())
            .fold(big(&0.into()), |sum, (k, log)| &sum + &(&big(k) * log));
        let terms: Vec<_> = scalars.iter().zip(points.iter().cycle()).collect();
        let cancelling: Vec<_> = points[..24]
            .iter()
            .cycle()
            .take(96)
            .map(|point| (&one, point))
            .collect();
        for curve in on_each_batch_backend(&oracle.curve) {
            let multiplier = Multiplier::new(&curve).parallel(true);
            assert_eq!(
                multiplier.sum_vartime(&terms).unwrap(),
                oracle.times_g(&oracle.reduce(&total)),
                "{name}"
            );
            assert!(multiplier.sum_vartime(&cancelling).unwrap().is_identity());
        }
    }
}

/// Its buckets are on the twin.
#[test]
fn a_long_sum_on_an_edwards_curve() {
    let g = Curve::named("edwards25519").unwrap().generator().unwrap();
    let scalars: Vec<_> = (1..=600u32).map(Integer::from).collect();
    let points: Vec<_> = scalars.iter().map(|k| g.mul_vartime(k)).collect();
    let sum =
        Multiplier::new(g.curve()).sum_vartime(&scalars.iter().zip(&points).collect::<Vec<_>>());
    assert_eq!(sum.unwrap(), g.mul_vartime(&(600 * 601 * 1201 / 6).into()));
}

#[test]
fn eip_196_products() {
    let Some(path) = shared("vectors/ethereum/eip196-mul.csv") else {
        return;
    };
    let (curve, text) = (
        Curve::named("BN254").unwrap(),
        std::fs::read_to_string(path).unwrap(),
    );
    let point = |x: &str, y: &str| match (hex(x), hex(y)) {
        (x, y) if x.is_zero() && y.is_zero() => curve.identity(),
        (x, y) => curve.point(x, y).unwrap(),
    };
    let row = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        (
            (hex(cells[3]), point(cells[1], cells[2])),
            point(cells[4], cells[5]),
        )
    };
    let (terms, expected): (Vec<_>, Vec<_>) = text.lines().skip(1).map(row).unzip();
    let terms: Vec<_> = terms.iter().map(|(k, point)| (k, point)).collect();
    assert_eq!(terms.len(), 19);
    for curve in on_each_batch_backend(&curve) {
        for multiplier in METHODS.map(|method| multiplier(&curve, method)) {
            assert_eq!(multiplier.mul_each_vartime(&terms).unwrap(), expected);
            let singly = terms
                .chunks(1)
                .map(|term| multiplier.sum_vartime(term).unwrap());
            assert!(singly.eq(expected.iter().cloned()));
        }
    }
}

#[test]
fn eip_2537_sums() {
    let Some(path) = shared("vectors/ethereum/eip2537-g1-msm.json") else {
        return;
    };
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let curve = Curve::named("BLS12-381").unwrap();
    let number = |value: &serde_json::Value| hex(value.as_str().unwrap());
    let point = |value: &serde_json::Value| match value.is_null() {
        true => curve.identity(),
        false => curve
            .point(number(&value["x"]), number(&value["y"]))
            .unwrap(),
    };
    let sums = file["sums"].as_array().unwrap();
    assert_eq!(sums.len(), 18);
    for curve in on_each_batch_backend(&curve) {
        for case in sums {
            let terms = case["terms"].as_array().unwrap().iter();
            let (scalars, points): (Vec<_>, Vec<_>) = terms
                .map(|term| (number(&term["scalar"]), point(&term["point"])))
                .unzip();
            let (terms, expected): (Vec<_>, _) =
                (scalars.iter().zip(&points).collect(), point(&case["sum"]));
            assert!(!curve.in_subgroup(&points).unwrap().contains(&false));
            for multiplier in METHODS.map(|method| multiplier(&curve, method)) {
                assert_eq!(
                    multiplier.sum_vartime(&terms).unwrap(),
                    expected,
                    "{}",
                    case["name"]
                );
            }
            // Enough terms for buckets.
            let repeated = Multiplier::new(&curve)
                .sum_vartime(&terms.repeat(41))
                .unwrap();
            assert_eq!(
                repeated,
                expected.mul_vartime(&41.into()),
                "{}",
                case["name"]
            );
        }
        let outside = point(&file["outside_subgroup"][0]);
        assert_eq!(
            curve
                .in_subgroup(&[outside.clone(), outside.clone(), outside])
                .unwrap(),
            [false; 3]
        );
    }
}
