//! Every form, coordinate system and order through the public API, against each form's textbook
//! affine law and against OpenSSL's EdDSA keys.

mod common;

use common::*;
use escalar::ecdsa::VerifyingKey;
use escalar::internal::rare_cases;
use escalar::{Coordinates, Curve, Integer, Method, Multiplier, Point};
use escalar_chain::internal::{Arity, METHODS, from_bigint, recoder, to_bigint};
use num_bigint::BigInt;
use num_integer::Integer as _;
use openssl::hash::{MessageDigest, hash, hash_xof};
use openssl::pkey::{Id, PKey};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// P + Q by the form's own law; `None` where that divides by zero, or a point is at infinity.
fn textbook_sum(first: &Point, second: &Point) -> Option<Point> {
    let curve = first.curve();
    let p = &to_bigint(curve.prime());
    let values = |point: &Point| Some(point.coordinates()?.map(to_bigint).collect::<Vec<_>>());
    let coefficient = |name| {
        curve
            .coefficients()
            .find(|(own, _)| *own == name)
            .map_or(1.into(), |(_, value)| to_bigint(value))
    };
    let (u, v, a, d) = (
        values(first)?,
        values(second)?,
        &coefficient("a"),
        &coefficient("d"),
    );
    let (x1, y1, x2, y2) = (&u[0], &u[1], &v[0], &v[1]);
    let over =
        |above: BigInt, below: BigInt| Some((above * below.mod_floor(p).modinv(p)?).mod_floor(p));
    let sum = match curve.form() {
        "weierstrass" | "3dik" => {
            let (a2, a4) = match curve.form() {
                "3dik" => (coefficient("u") * 3, coefficient("u") * 6),
                _ => (BigInt::ZERO, a.clone()),
            };
            let slope = match u == v {
                true => over(x1 * x1 * 3 + &a2 * x1 * 2 + a4, y1 * 2)?,
                false => over(y2 - y1, x2 - x1)?,
            };
            let x3 = (&slope * &slope - a2 - x1 - x2).mod_floor(p);
            vec![x3.clone(), (slope * (x1 - x3) - y1).mod_floor(p)]
        }
        "edwards" | "twisted-edwards" => {
            let e = d * x1 * x2 * y1 * y2;
            vec![
                over(x1 * y2 + y1 * x2, &e + 1)?,
                over(y1 * y2 - a * x1 * x2, 1 - e)?,
            ]
        }
        "jacobi-quartic" => {
            let (xx, below) = (x1 * x2, BigInt::from(1) - (x1 * x2).pow(2));
            let y3 = (xx.pow(2) + 1) * (y1 * y2 + a * &xx * 2) + xx * 2 * (x1 * x1 + x2 * x2);
            vec![
                over(x1 * y2 + y1 * x2, below.clone())?,
                over(y3, below.pow(2))?,
            ]
        }
        "jacobi-intersection" => {
            let (d1, d2) = (&u[2], &v[2]);
            let above = [
                y2 * x1 * d2 + d1 * x2 * y1,
                y2 * y1 - d1 * x2 * x1 * d2,
                d1 * d2 - a * x1 * y1 * x2 * y2,
            ];
            above
                .into_iter()
                .map(|above| over(above, y2 * y2 + (d1 * x2).pow(2)))
                .collect::<Option<_>>()?
        }
        "hessian" if u == v => {
            let below = x1.pow(3) - y1.pow(3);
            vec![
                over(y1 * (1 - x1.pow(3)), below.clone())?,
                over(x1 * (y1.pow(3) - 1), below)?,
            ]
        }
        "hessian" => {
            let below = x2 * y2 - x1 * y1;
            vec![
                over(y1 * y1 * x2 - y2 * y2 * x1, below.clone())?,
                over(x1 * x1 * y2 - x2 * x2 * y1, below)?,
            ]
        }
        _ => {
            let below = a * x1 * y1 * x2 * x2 - y2;
            vec![
                over(x1 - y1 * y1 * x2 * y2, below.clone())?,
                over(y1 * y2 * y2 - a * x1 * x1 * x2, below)?,
            ]
        }
    };
    Some(curve.point_at(sum.iter().map(from_bigint)).unwrap())
}

/// Each method, with the number of scalars to give it.
fn methods() -> Vec<(Method, usize)> {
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
        .chain(["hbtf:w=9", "wnaf:w=3"]);
    let with_count = |spec: &str| {
        let method: Method = spec.parse().unwrap();
        let is_single = recoder(&method).is_none_or(|recoder| recoder.arity() == Arity::Exactly(1));
        (method, if is_single { 1 } else { 2 })
    };
    specs
        .map(with_count)
        .chain([(Method::AUTO, 2), ("naf".parse().unwrap(), 2)])
        .collect()
}

const TINY: [&str; 13] = [
    "weierstrass:p=13:a=1:b=1",
    "3dik:p=13:u=2",
    "edwards:p=13:d=2",
    "edwards:p=13:d=4",
    "twisted-edwards:p=13:a=-1:d=5",
    "twisted-edwards:p=11:a=-1:d=3",
    "twisted-edwards:p=11:a=3:d=2",
    "jacobi-quartic:p=13:a=3",
    "jacobi-intersection:p=13:a=4",
    "hessian:p=13:d=2",
    "hessian:p=11:d=0",
    "twisted-hessian:p=13:a=2:d=4",
    "twisted-hessian:p=13:a=5:d=1",
];

/// Every point: the affine ones by trying all coordinates, and the rest as their sums.
fn all_points(curve: &Curve) -> Vec<Point> {
    let p: u32 = curve.prime().to_string().parse().unwrap();
    let len = curve.coordinate_names().len() as u32;
    let at = |i: u32| {
        curve
            .point_at((0..len).map(|place| (i / p.pow(place) % p).into()))
            .ok()
    };
    let mut points: Vec<_> = (0..p.pow(len)).filter_map(at).collect();
    let affine = points.clone();
    for (u, v) in affine
        .iter()
        .flat_map(|u| affine.iter().map(move |v| (u, v)))
    {
        let sum = u.add_vartime(v).unwrap();
        assert!(
            textbook_sum(u, v).is_none_or(|expected| expected == sum),
            "{u:?} + {v}"
        );
        if !points.contains(&sum) {
            points.push(sum);
        }
    }
    points
}

#[test]
fn every_point_of_tiny_curves_by_every_method_system_and_order() {
    let (rng, methods, mut at_infinity) = (&mut SmallRng::seed_from_u64(1), methods(), 0);
    for spec in TINY {
        let curve: Curve = spec.parse().unwrap();
        let points = all_points(&curve);
        // The curve checks this order against its own count of the twin's points.
        format!("{spec}:n={}:h=1", points.len())
            .parse::<Curve>()
            .unwrap();
        let times = |k: i64, point: &Point| {
            let count = k.rem_euclid(points.len() as i64);
            (0..count).fold(curve.identity(), |sum, _| sum.add_vartime(point).unwrap())
        };
        for point in &points {
            at_infinity += u32::from(point.coordinates().is_none() && !point.is_identity());
            assert_eq!(curve.parse_point(&point.to_string()).as_ref(), Ok(point));
            assert!(point.add_vartime(&-point).unwrap().is_identity());
            for (method, count) in &methods {
                let other = &points[rng.random_range(0..points.len())];
                let [k, l] = [
                    rng.random_range(-3000..3000),
                    if *count == 2 {
                        rng.random_range(-40..40)
                    } else {
                        0
                    },
                ];
                let expected = times(k, point).add_vartime(&times(l, other)).unwrap();
                let terms = [(&k.into(), point), (&l.into(), other)];
                for multiplier in settings(&curve) {
                    let multiplier = multiplier.method(method.clone());
                    assert_eq!(
                        multiplier.sum_vartime(&terms[..*count]).as_ref(),
                        Ok(&expected),
                        "{multiplier:?} {terms:?}"
                    );
                    assert_eq!(
                        multiplier.count_vartime(&terms[..*count]).unwrap().0,
                        expected
                    );
                }
            }
        }
        for (curve, k) in on_each_batch_backend(&curve)
            .iter()
            .flat_map(|curve| [0, -7, 1000].map(|k| (curve, k)))
        {
            let scalars: Vec<_> = (0..points.len() as i64).map(|i| k + i).collect();
            let each: Vec<_> = scalars
                .iter()
                .zip(&points)
                .map(|(k, point)| times(*k, point))
                .collect();
            let scalars: Vec<_> = scalars.into_iter().map(Integer::from).collect();
            let same: Vec<_> = points.iter().map(|point| times(k, point)).collect();
            for (method, _) in methods.iter().filter(|(_, count)| *count == 1) {
                let multiplier = Multiplier::new(curve).method(method.clone());
                assert_eq!(
                    multiplier.mul_points_vartime(&k.into(), &points).as_ref(),
                    Ok(&same),
                    "{method}"
                );
            }
            for multiplier in settings(curve) {
                assert_eq!(
                    multiplier.mul_points_vartime(&k.into(), &points).as_ref(),
                    Ok(&same)
                );
                let terms: Vec<_> = scalars.iter().zip(&points).collect();
                assert_eq!(multiplier.mul_each_vartime(&terms).as_ref(), Ok(&each));
            }
        }
    }
    assert!(at_infinity >= 10, "{at_infinity}");
}

fn textbook_product(k: &Integer, point: &Point) -> Point {
    let k = to_bigint(k);
    (0..k.bits() - 1).rfold(point.clone(), |sum, bit| {
        let double = textbook_sum(&sum, &sum).unwrap();
        if k.bit(bit) {
            textbook_sum(&double, point).unwrap()
        } else {
            double
        }
    })
}

fn shapes() -> impl Iterator<Item = Curve> {
    Curve::catalog().filter(|curve| curve.form() != "weierstrass" || curve.is_for_benchmarks_only())
}

#[test]
fn the_catalog_by_every_method_system_and_order() {
    let (rng, methods) = (&mut SmallRng::seed_from_u64(2), methods());
    // Wider than any fixed width. With d = 2^2 + 2^-2 - 1, it holds (2, 1/2).
    let wide: Curve = "edwards:p=2^607-1:d=3+2^605:g=2,2^606".parse().unwrap();
    for curve in shapes().chain([wide]) {
        let g = curve.generator().unwrap();
        let [k, l] = [(); 2].map(|()| Integer::from_be_bytes(&rng.random::<[u8; 20]>()));
        let q = textbook_product(&77.into(), &g);
        let first = textbook_product(&k, &g);
        let expected = [
            first.clone(),
            textbook_sum(&first, &textbook_product(&l, &q)).unwrap(),
        ];
        let backends = on_each_backend(&curve);
        for ((method, count), curve) in methods.iter().zip(backends.iter().cycle()) {
            for multiplier in settings(curve) {
                let (multiplier, terms) = (
                    multiplier.method(method.clone()),
                    &[(&k, &g), (&l, &q)][..*count],
                );
                assert_eq!(
                    multiplier.sum_vartime(terms).as_ref(),
                    Ok(&expected[count - 1]),
                    "{multiplier:?}"
                );
            }
        }
        for multiplier in settings(&curve) {
            assert_eq!(
                rare_cases(&multiplier, &[(&k, &g), (&l, &q)]),
                Ok(0),
                "{multiplier:?}"
            );
            if let Some(n) = curve.order() {
                assert!(multiplier.sum_vartime(&[(n, &q)]).unwrap().is_identity());
            }
        }
    }
}

#[test]
fn batches_equal_single_products_on_large_curves() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for curve in shapes()
        .filter(|curve| curve.prime().bits() <= 448)
        .flat_map(|curve| on_each_batch_backend(&curve))
    {
        let mut random = || {
            let k = Integer::from_be_bytes(&rng.random::<[u8; 32]>()[rng.random_range(0..3)..]);
            if rng.random() { k } else { -k }
        };
        let mut points: Vec<_> = (0..10)
            .map(|_| curve.generator().unwrap().mul_vartime(&random()))
            .collect();
        points.insert(4, curve.identity());
        let scalars: Vec<_> = points.iter().map(|_| random()).collect();
        let (multiplier, terms) = (
            Multiplier::new(&curve),
            scalars.iter().zip(&points).collect::<Vec<_>>(),
        );
        let each: Vec<_> = terms
            .iter()
            .map(|(k, point)| point.mul_vartime(k))
            .collect();
        assert_eq!(multiplier.mul_each_vartime(&terms), Ok(each));
        let same: Vec<_> = points
            .iter()
            .map(|point| point.mul_vartime(&scalars[0]))
            .collect();
        for method in ["auto", "hbtf:w=18", "mbns", "greedy-dbns"] {
            let multiplier = multiplier.clone().method(method.parse().unwrap());
            assert_eq!(
                multiplier.mul_points_vartime(&scalars[0], &points).as_ref(),
                Ok(&same)
            );
        }
    }
}

/// RFC 8032, Sections 5.1.5 and 5.2.5.
#[test]
fn eddsa_public_keys_match_openssl() {
    for (name, id, len, seed) in (0..12).flat_map(|seed| {
        [
            ("Ed25519", Id::ED25519, 32, seed),
            ("Ed448", Id::ED448, 57, seed),
        ]
    }) {
        let private = vec![seed; len];
        let public = PKey::private_key_from_raw_bytes(&private, id)
            .unwrap()
            .raw_public_key()
            .unwrap();
        let mut scalar = vec![0; len];
        if id == Id::ED25519 {
            scalar.copy_from_slice(&hash(MessageDigest::sha512(), &private).unwrap()[..32]);
            (scalar[0], scalar[31]) = (scalar[0] & 0xf8, scalar[31] & 0x7f | 0x40);
        } else {
            hash_xof(MessageDigest::shake_256(), &private, &mut scalar).unwrap();
            (scalar[0], scalar[55], scalar[56]) = (scalar[0] & 0xfc, scalar[55] | 0x80, 0);
        }
        scalar.reverse();
        for curve in on_each_batch_backend(&Curve::named(name).unwrap()) {
            let point = curve
                .generator()
                .unwrap()
                .mul_vartime(&Integer::from_be_bytes(&scalar));
            assert_eq!(point.to_sec1(true), public);
            assert_eq!(
                Point::from_sec1_batch(&curve, &[&public[..]; 3]),
                vec![Ok(point.clone()); 3]
            );
            assert_eq!(Point::from_sec1(&curve, &point.to_sec1(false)), Ok(point));
        }
    }
}

#[test]
fn rfc_8032_encodings_of_small_points() {
    let curve = Curve::named("edwards25519").unwrap();
    let read = |first: &str, middle: &str, last: &str| {
        curve.parse_point(&format!("{first}{}{last}", middle.repeat(30)))
    };
    assert_eq!(read("01", "00", "00"), Ok(curve.identity()));
    assert_eq!(read("ec", "ff", "7f"), curve.parse_point("0,-1"));
    let fourth = read("00", "00", "80").unwrap();
    assert_eq!(
        (fourth.y(), fourth.mul_vartime(&2.into())),
        (Some(&0.into()), curve.parse_point("0,-1").unwrap())
    );
    for (point, cause) in [
        (read("01", "00", "80"), "no such x"),
        (read("ec", "ff", "ff"), "no such x"),
        (read("02", "00", "00"), "no such x"),
        (read("ed", "ff", "7f"), "y is out of range"),
    ] {
        assert!(point.unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn bad_input_says_what_is_wrong() {
    for (spec, cause) in [
        ("3dik:p=13:u=-1", "singular: u(4u - 9)"),
        ("edwards:p=13:d=1", "singular: d(d - 1)"),
        ("twisted-edwards:p=13:a=5:d=5", "singular"),
        ("jacobi-quartic:p=13:a=-1", "singular"),
        ("jacobi-intersection:p=13:a=0", "singular"),
        ("hessian:p=13:d=3", "singular"),
        ("twisted-hessian:p=13:a=1:d=3", "singular"),
        ("edwards:p=13:a=1:d=2", "no parameter \"a\""),
        ("hessian:p=13", "needs d="),
        ("edward:p=13:d=2", "nearest: edwards"),
        ("edwards:p=13:d=2:g=0,1", "generator is the identity"),
        ("edwards:p=13:d=2:g=2,2", "not on"),
        ("edwards:p=13:d=2:g=1,0:n=2", "wrong order"),
        ("jacobi-intersection:p=13:a=4:g=0,1", "coordinates s,c,d"),
    ] {
        let error = spec.parse::<Curve>().unwrap_err().to_string();
        assert!(error.contains(cause), "{spec}: {error}");
    }
    let g = Curve::named("hessian").unwrap().generator().unwrap();
    let affine = Multiplier::new(g.curve()).coordinates(Coordinates::Affine);
    let error = affine
        .sum_vartime(&[(&1.into(), &g)])
        .unwrap_err()
        .to_string();
    assert_eq!(
        error,
        "affine coordinates do not suit the form hessian; it takes projective"
    );
    assert!(
        VerifyingKey::new(g.clone())
            .unwrap_err()
            .to_string()
            .contains("needs a weierstrass curve")
    );
    for text in ["1,2,3", "infinity:G", "infinity:O", "02ff"] {
        assert!(g.curve().parse_point(text).is_err(), "{text}");
    }
}
