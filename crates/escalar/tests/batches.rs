//! Batches against OpenSSL, on every back end and at every small size.

mod common;

use common::*;
use escalar::ecdsa::{Hash, Item, Signature, VerifyingKey, par_verify_batch, verify_batch};
use escalar::internal::BatchVerifier;
use escalar::{Curve, Error, Integer, Point};
use openssl::bn::BigNum;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

/// A reduction of each kind, an isomorphism, an endomorphism, a cofactor, and a hard square root.
const CURVES: [&str; 8] = [
    "P-256",
    "P-384",
    "P-521",
    "secp256k1",
    "brainpoolP256r1",
    "BLS12-381",
    "P-224",
    "brainpoolP512r1",
];

#[derive(Clone)]
struct Row {
    curve: &'static str,
    key: Vec<u8>,
    digest: Vec<u8>,
    signature: Signature,
    expected: &'static str,
}

fn name(result: &Result<(), Error>) -> &'static str {
    match result {
        Ok(()) => "valid",
        Err(error) if error.is_invalid_signature() => "invalid",
        Err(_) => "error",
    }
}

/// Valid rows, and one of each kind of corrupted, rare and unreadable row.
fn rows(curve: &'static str, valid: usize, rng: &mut SmallRng) -> Vec<Row> {
    let oracle = Oracle::new(&Curve::named(curve).unwrap());
    let row = |private: &BigNum, nonce: &BigNum, signed: &[u8], digest: &[u8]| {
        let (key, signature) = (oracle.times_g(private), oracle.sign(private, nonce, signed));
        let expected = if oracle.accepts(&key, digest, &signature) {
            "valid"
        } else {
            "invalid"
        };
        Row {
            curve,
            key: key.to_sec1(nonce.is_bit_set(0)),
            digest: digest.into(),
            signature,
            expected,
        }
    };
    let mut random = || oracle.random(rng);
    let mut rows: Vec<Row> = (0..valid as u8)
        .map(|i| row(&random(), &random(), &[i; 32], &[i; 32]))
        .collect();
    rows.push(row(&random(), &random(), &[1; 32], &[2; 32]));

    // u1·G = ±u2·Q, and keys whose multiples are G's own.
    let [one, two] = [1, 2].map(|value| BigNum::from_u32(value).unwrap());
    for (private, nonce) in [(random(), random()), (one, two)] {
        let e = oracle.reduce(&(&big(oracle.times_g(&nonce).x().unwrap()) * &private));
        let (equal, opposite) = (oracle.digest_for(&e), oracle.digest_for(&(&oracle.n - &e)));
        rows.extend([
            row(&private, &nonce, &equal, &equal),
            row(&private, &nonce, &equal, &opposite),
        ]);
    }

    let good = rows[1].clone();
    let signature = Signature::new(good.signature.r().clone(), 0.into());
    let mut off_curve = oracle.times_g(&random()).to_sec1(false);
    off_curve[5] ^= 1;
    let len = off_curve.len() / 2;
    let compressed = (0u32..).map(|x| [vec![2], Integer::from(x).to_be_bytes(len)].concat());
    let bad_keys = compressed
        .filter(|key| VerifyingKey::from_sec1(&oracle.curve, key).is_err())
        .take(2);
    rows.extend(
        bad_keys
            .chain([off_curve, vec![0], vec![4, 1]])
            .map(|key| Row {
                key,
                expected: "error",
                ..good.clone()
            }),
    );
    rows.push(Row {
        digest: vec![],
        expected: "error",
        ..good.clone()
    });
    rows.push(Row {
        signature,
        expected: "invalid",
        ..good
    });
    rows
}

fn check(rows: &[Row], sizes: impl Iterator<Item = usize> + Clone) {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    let copies = CURVES.map(|name| on_each_batch_backend(&Curve::named(name).unwrap()));
    for (backend, _) in copies[0].iter().enumerate() {
        let curve = |row: &Row| {
            &copies[CURVES.iter().position(|name| *name == row.curve).unwrap()][backend]
        };
        let curves: Vec<&Curve> = rows.iter().map(curve).collect();
        let items = rows
            .iter()
            .zip(&curves)
            .map(|(row, curve)| Item::from_sec1(curve, &row.key, &row.digest, &row.signature));
        let items: Vec<_> = items.collect();
        for size in sizes.clone() {
            let start = size * 7 % (rows.len() - size + 1);
            let expected: Vec<_> = rows[start..][..size]
                .iter()
                .map(|row| row.expected)
                .collect();
            let items = &items[start..][..size];
            for results in [
                verify_batch(items),
                pool.install(|| par_verify_batch(items)),
            ] {
                assert_eq!(
                    results.iter().map(name).collect::<Vec<_>>(),
                    expected,
                    "{size} on back end {backend}"
                );
            }
        }
    }
}

#[test]
fn shuffled_rows_get_the_same_verdicts_everywhere() {
    let rng = &mut SmallRng::seed_from_u64(1);
    let mut all = Vec::new();
    for curve in CURVES {
        let mut rows = rows(curve, 60, rng);
        rows.shuffle(rng);
        check(&rows, 0..=17);
        all.extend(rows);
    }
    all = [all.clone(), all].concat();
    all.shuffle(rng);
    check(&all, (0..=17).chain([all.len()]));
}

#[test]
fn random_rows_are_never_redone_and_a_busy_key_earns_a_table() {
    let rng = &mut SmallRng::seed_from_u64(2);
    for name in CURVES {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let (digest, private) = (Hash::Sha256.digest(b"m"), oracle.random(rng));
        let busy: Vec<_> = (0..11)
            .map(|_| oracle.sign(&private, &oracle.random(rng), &digest))
            .collect();
        let others: Vec<_> = (0..21)
            .map(|_| oracle.signed(rng, Hash::Sha256, b"m"))
            .collect();
        for curve in on_each_batch_backend(&oracle.curve) {
            let keys: Vec<_> = others
                .iter()
                .map(|(key, _)| key.point().to_sec1(false))
                .collect();
            let key = oracle.times_g(&private).to_sec1(false);
            let pairs = keys
                .iter()
                .zip(others.iter().map(|pair| &pair.1))
                .chain(busy.iter().map(|signature| (&key, signature)));
            let mut items: Vec<_> = pairs
                .map(|(key, signature)| Item::from_sec1(&curve, key, &digest, signature))
                .collect();
            items.push(Item::from_sec1(&curve, &key, b"another digest", &busy[0]));

            let mut verifier = BatchVerifier::default();
            for with_table in [0, 12, 24] {
                let valid: Vec<bool> = verifier.verify(&items).iter().map(Result::is_ok).collect();
                assert_eq!(valid, [vec![true; 32], vec![false]].concat());
                assert_eq!(
                    (verifier.with_key_table, verifier.redone),
                    (with_table, 0),
                    "{name}"
                );
            }
        }
    }
}

/// Multiples of G with known logarithms, among them the identity and G itself.
fn known_points(oracle: &Oracle, count: u32, rng: &mut SmallRng) -> Vec<(BigNum, Point)> {
    let logs = (0..count).map(|i| {
        if i % 5 < 2 {
            BigNum::from_u32(i % 5).unwrap()
        } else {
            oracle.random(rng)
        }
    });
    logs.map(|log| (log.to_owned().unwrap(), oracle.times_g(&log)))
        .collect()
}

#[test]
fn one_scalar_many_points() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for name in CURVES {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let known = known_points(&oracle, 13, rng);
        let (random, n) = (oracle.random(rng), &oracle.n);
        let sparse = BigNum::from_hex_str("d201000000010001").unwrap();
        let dense = BigNum::from_hex_str("fffffffffff").unwrap();
        // Long lists take affine coordinates where those are cheaper.
        let jobs = [
            (&random, "auto", 13),
            (&random, "hbtf", 10),
            (&-&random, "auto", 300),
            (n, "auto", 90),
            (n, "naf", 13),
            (&sparse, "auto", 3),
            (&dense, "binary", 2600),
        ];
        for (k, method, count) in jobs {
            let expected: Vec<_> = known
                .iter()
                .map(|(log, _)| oracle.times_g(&oracle.reduce(&(log * k))))
                .collect();
            let points: Vec<_> = known
                .iter()
                .map(|(_, point)| point.clone())
                .cycle()
                .take(count)
                .collect();
            for curve in on_each_batch_backend(&oracle.curve) {
                let multiplier = multiplier(&curve, method).parallel(count == 90);
                let products = multiplier.mul_points_vartime(&integer(k), &points).unwrap();
                assert!(
                    products.iter().eq(expected.iter().cycle().take(count)),
                    "{multiplier:?}"
                );
            }
        }
    }
}

#[test]
fn many_scalars_many_points() {
    let rng = &mut SmallRng::seed_from_u64(4);
    for name in CURVES {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let known = known_points(&oracle, 45, rng);
        let scalar = |i: i32| match (i % 7, oracle.random(rng)) {
            (0, k) => -&k,
            (1, k) => &k >> (5 * i),
            (2, k) => &k * &oracle.n,
            (3, k) => &k << (100 * i),
            (_, k) => k,
        };
        let scalars: Vec<BigNum> = (0..45).map(scalar).collect();
        let expected: Vec<_> = scalars
            .iter()
            .zip(&known)
            .map(|(k, (log, _))| oracle.times_g(&oracle.reduce(&(k * log))))
            .collect();
        let scalars: Vec<Integer> = scalars.iter().map(|k| integer(k)).collect();
        let terms: Vec<_> = scalars
            .iter()
            .zip(known.iter().map(|(_, point)| point))
            .collect();
        for curve in on_each_batch_backend(&oracle.curve) {
            for (method, parallel, count) in [
                ("auto", false, 45),
                ("auto", true, 45),
                ("auto", false, 0),
                ("hbtf", true, 9),
            ] {
                let multiplier = multiplier(&curve, method).parallel(parallel);
                assert_eq!(
                    multiplier.mul_each_vartime(&terms[..count]).unwrap(),
                    expected[..count],
                    "{multiplier:?}"
                );
            }
        }
    }
}

#[test]
fn batches_refuse_what_single_sums_refuse() {
    let [p, q] = ["P-256", "P-384"].map(|name| Curve::named(name).unwrap().generator().unwrap());
    let (k, points) = (Integer::from(5), [p.clone(), q]);
    let error = |result: Result<Vec<Point>, Error>| result.unwrap_err().to_string();
    assert!(
        error(multiplier(p.curve(), "auto").mul_points_vartime(&k, &points))
            .contains("is on P-384")
    );
    assert!(
        error(multiplier(p.curve(), "jsf").mul_each_vartime(&[(&k, &p)]))
            .contains("takes 2 scalars")
    );
}
