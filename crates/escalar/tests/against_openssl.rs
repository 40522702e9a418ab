//! Products and verdicts on every named curve, against OpenSSL.

mod common;

use common::*;
use escalar::ecdsa::{Hash, Signature, VerifyingKey};
use escalar::internal::rare_cases;
use escalar::{Curve, Integer, Point};
use openssl::base64::encode_block;
use openssl::bn::BigNum;
use openssl::ec::{EcGroup, EcKey};
use openssl::ecdsa::EcdsaSig;
use openssl::hash::MessageDigest;
use openssl::nid::Nid;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

fn small(value: u32) -> BigNum {
    BigNum::from_u32(value).unwrap()
}

/// y² = x³ + x has p + 1 points if p ≡ 3 mod 4. These p = 4n − 1, with n prime, take the widths
/// that no named curve does, up to the limit.
fn supersingular_curves() -> Vec<Curve> {
    [(448, 50733), (576, 149349), (640, 140805), (1024, 536733)]
        .map(|(bits, offset): (u32, u32)| {
            let equation = format!("weierstrass:p=2^{bits}-{offset}:a=1:b=0");
            let bare: Curve = equation.parse().unwrap();
            let len = bits as usize / 8;
            let lift = |x: u32| {
                Point::from_sec1(
                    &bare,
                    &[vec![2], Integer::from(x).to_be_bytes(len)].concat(),
                )
            };
            let g = (2..)
                .find_map(|x| lift(x).ok())
                .unwrap()
                .mul_vartime(&4.into());
            let n = integer(&(&(&big(bare.prime()) + &small(1)) >> 2));
            format!("{equation}:g={g}:n={n}:h=4").parse().unwrap()
        })
        .into()
}

fn oracles() -> impl Iterator<Item = Oracle> {
    Curve::catalog()
        .filter(|curve| curve.form() == "weierstrass")
        .chain(supersingular_curves())
        .map(|curve| Oracle::new(&curve))
}

#[test]
fn the_catalog_matches_openssl_by_oid() {
    let mut compared = 0;
    for curve in Curve::catalog() {
        let nid = curve
            .oid()
            .and_then(|oid| openssl::asn1::Asn1Object::from_str(oid).ok());
        let Some(Ok(mut group)) = nid.map(|oid| openssl::ec::EcGroup::from_curve_name(oid.nid()))
        else {
            continue;
        };
        group.set_asn1_flag(openssl::ec::Asn1Flag::EXPLICIT_CURVE);
        let key = openssl::ec::EcKey::generate(&group)
            .unwrap()
            .public_key_to_der()
            .unwrap();
        assert_eq!(
            VerifyingKey::from_der(&key).unwrap().curve().name(),
            curve.name()
        );
        compared += 1;
    }
    assert!(compared >= 20, "{compared}");
}

#[test]
fn products_by_every_method() {
    let rng = &mut SmallRng::seed_from_u64(1);
    for oracle in oracles() {
        let n = &oracle.n;
        let (private, u, v) = (oracle.random(rng), oracle.random(rng), oracle.random(rng));
        let q = oracle.times_g(&private);
        let mut scalars = vec![
            small(0),
            small(1),
            small(2),
            n - &small(1),
            n + &small(0),
            n + &small(1),
        ];
        scalars.extend([
            -&u,
            -&(n + &u),
            &u * &(&v * n),
            &(&u * &v) * &v,
            &u >> (n.num_bits() / 2),
        ]);
        for curve in on_each_backend(&oracle.curve) {
            let (g, q) = (
                curve.generator().unwrap(),
                curve.parse_point(&q.to_string()).unwrap(),
            );
            for k in &scalars {
                assert_eq!(
                    g.mul_vartime(&integer(k)),
                    oracle.times_g(&oracle.reduce(k)),
                    "{k}"
                );
                let expected = oracle.times_g(&oracle.reduce(&(k * &private)));
                assert_eq!(q.mul_vartime(&integer(k)), expected, "{k}");
            }

            let (k, l) = (integer(&u), -integer(&v));
            let single = (
                SINGLE_METHODS.as_slice(),
                vec![(&k, &q)],
                oracle.sum(&small(0), &u, &q),
            );
            let joint = (
                JOINT_METHODS.as_slice(),
                vec![(&k, &g), (&l, &q)],
                oracle.sum(&u, &(n - &v), &q),
            );
            for (methods, terms, expected) in [single, joint] {
                for method in methods {
                    let multiplier = multiplier(&curve, method);
                    assert_eq!(
                        multiplier.sum_vartime(&terms).unwrap(),
                        expected,
                        "{multiplier:?}"
                    );
                    assert_eq!(rare_cases(&multiplier, &terms), Ok(0), "{multiplier:?}");
                }
            }
        }
    }
}

#[test]
fn long_sums_with_repeated_and_opposite_points() {
    let rng = &mut SmallRng::seed_from_u64(2);
    for name in ["P-256", "secp256k1", "brainpoolP256r1", "BLS12-381"] {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let d = oracle.random(rng);
        let logs = [
            small(1),
            -&d,
            d,
            small(0),
            small(1),
            oracle.random(rng),
            oracle.random(rng),
        ];
        let points = logs.each_ref().map(|d| oracle.times_g(&oracle.reduce(d)));
        let mut scalars = logs.each_ref().map(|_| oracle.random(rng));
        scalars[2] = scalars[1].to_owned().unwrap();
        let integers = scalars.each_ref().map(|k| integer(k));
        for range in (0..=7).map(|end| 0..end).chain([1..3, 5..7]) {
            let total = range
                .clone()
                .fold(small(0), |sum, i| &sum + &(&logs[i] * &scalars[i]));
            let terms: Vec<_> = range.map(|i| (&integers[i], &points[i])).collect();
            for method in ["auto", "interleave", "hbtf"] {
                let multiplier = multiplier(&oracle.curve, method);
                let sum = multiplier.sum_vartime(&terms).unwrap();
                assert_eq!(
                    sum,
                    oracle.times_g(&oracle.reduce(&total)),
                    "{multiplier:?}"
                );
                assert_eq!(multiplier.count_vartime(&terms).unwrap().0, sum);
            }
        }
        let related = [(&integers[1], &points[1]), (&integers[2], &points[2])];
        assert!(rare_cases(&multiplier(&oracle.curve, "jsf"), &related).unwrap() > 0);
    }
}

/// Reducing by n, or splitting with the endomorphism, would be wrong for these.
#[test]
fn points_outside_the_subgroup() {
    let rng = &mut SmallRng::seed_from_u64(3);
    for name in ["BLS12-381", "secp112r2", "secp128r2"] {
        let oracle = Oracle::new(&Curve::named(name).unwrap());
        let (curve, n) = (&oracle.curve, &oracle.n);
        let len = curve.prime().bits().div_ceil(8) as usize;
        let lift = |x: u32| {
            Point::from_sec1(
                curve,
                &[vec![2], Integer::from(x).to_be_bytes(len)].concat(),
            )
        };
        let outside = (0..).filter_map(|x| lift(x).ok());
        for point in outside
            .filter(|p| !oracle.sum(&small(0), n, p).is_identity())
            .take(3)
        {
            for k in [oracle.random(rng), n + &small(0), n + &oracle.random(rng)] {
                assert_eq!(
                    point.mul_vartime(&integer(&k)),
                    oracle.sum(&small(0), &k, &point)
                );
            }
            let error = VerifyingKey::new(point).unwrap_err().to_string();
            assert!(error.contains("outside the subgroup"), "{error}");
        }
    }
}

#[test]
fn verdicts_on_good_and_damaged_signatures() {
    let rng = &mut SmallRng::seed_from_u64(4);
    for oracle in oracles() {
        for len in [1, 20, oracle.n.num_bytes() as usize, 150] {
            let digest: Vec<u8> = (0..len).map(|_| rng.random()).collect();
            let private = oracle.random(rng);
            let key = oracle.times_g(&private);
            let good = oracle.sign(&private, &oracle.random(rng), &digest);
            let (r, s, n) = (big(good.r()), big(good.s()), &oracle.n);
            let with = |r: &BigNum, s: &BigNum| Signature::new(integer(r), integer(s));
            let mut other_digest = digest.clone();
            other_digest[0] ^= 0x80;
            let cases = [
                (&key, &digest, good.clone(), true),
                (&key, &digest, with(&r, &(n - &s)), true),
                (
                    &-&key,
                    &digest,
                    good.clone(),
                    oracle.truncate(&digest).num_bits() == 0,
                ),
                (&key, &other_digest, good.clone(), false),
                (&key, &digest, with(&(&r + &small(1)), &s), false),
                (&key, &digest, with(&(&r + n), &s), false),
                (&key, &digest, with(&r, &(&s + n)), false),
                (&key, &digest, with(&r, &-&s), false),
                (&key, &digest, with(&small(0), &small(0)), false),
            ];
            for (key, digest, signature, expected) in cases {
                assert_eq!(oracle.accepts(key, digest, &signature), expected);
                assert_eq!(
                    verdict(key, digest, &signature),
                    expected,
                    "{}",
                    oracle.curve
                );
            }
        }
    }
}

/// With u1 = e/s and u2 = r/s, choosing e = ±r·d makes u1·G = ±u2·Q.
#[test]
fn signatures_whose_two_multiples_are_equal_or_opposite() {
    let rng = &mut SmallRng::seed_from_u64(5);
    for oracle in oracles() {
        // Under the keys ±G the additions inside the chain meet equal points too.
        for private in [oracle.random(rng), small(1), &oracle.n - &small(1)] {
            for nonce in [oracle.random(rng), small(2)] {
                let key = oracle.times_g(&private);
                let r = oracle.reduce(&big(oracle.times_g(&nonce).x().unwrap()));
                let e = oracle.reduce(&(&r * &private));
                let equal = oracle.digest_for(&e);
                let signature = oracle.sign(&private, &nonce, &equal);
                let opposite = oracle.digest_for(&(&oracle.n - &e));
                let zero = oracle.digest_for(&small(0));
                let of_zero = oracle.sign(&private, &nonce, &zero);
                for (digest, signature, expected) in [
                    (equal, &signature, true),
                    (opposite, &signature, false),
                    (zero, &of_zero, true),
                ] {
                    assert_eq!(oracle.accepts(&key, &digest, signature), expected);
                    assert_eq!(
                        verdict(&key, &digest, signature),
                        expected,
                        "{}",
                        oracle.curve
                    );
                }
            }
        }
    }
}

/// Picks the point R first, and derives the key Q = (s·R − e·G)/r.
#[test]
fn nonces_whose_x_is_at_least_n() {
    let rng = &mut SmallRng::seed_from_u64(6);
    let mut tested = 0;
    for oracle in oracles().filter(|oracle| oracle.curve.order() < Some(oracle.curve.prime())) {
        let (curve, n, p) = (&oracle.curve, &oracle.n, big(oracle.curve.prime()));
        let lift = |x: &BigNum| {
            Point::from_sec1(
                curve,
                &[vec![2], x.to_vec_padded(p.num_bytes()).unwrap()].concat(),
            )
        };
        let in_subgroup = |point: &Point| oracle.sum(&small(0), n, point).is_identity();
        let first =
            |x: &dyn Fn(u32) -> BigNum| (1..200).filter_map(|i| lift(&x(i)).ok()).find(in_subgroup);
        let random = oracle.times_g(&oracle.random(rng));
        let large = Some(random).filter(|point| point.x() >= curve.order());
        let (just_above_n, just_below_p) = (first(&|i| n + &small(i)), first(&|i| &p - &small(i)));
        let valid = [just_above_n, just_below_p, large]
            .into_iter()
            .flatten()
            .map(|point| (point, small(0), true));
        // For a tiny x, r = x + p − n is below n and r + n ≡ x mod p, but x mod n is not r.
        let wraps = first(&small).filter(|_| curve.cofactor() == Some(&1.into()));
        for (point, shift, expected) in valid.chain(wraps.map(|point| (point, &p - n, false))) {
            let r = oracle.reduce(&(&big(point.x().unwrap()) + &shift));
            let (s, e) = (oracle.random(rng), oracle.random(rng));
            let key = oracle.sum(&oracle.divide(&-&e, &r), &oracle.divide(&s, &r), &point);
            let (digest, signature) = (
                oracle.digest_for(&e),
                Signature::new(integer(&r), integer(&s)),
            );
            assert_eq!(oracle.accepts(&key, &digest, &signature), expected);
            assert_eq!(verdict(&key, &digest, &signature), expected, "{curve}");
            tested += 1;
        }
    }
    assert!(tested > 60, "{tested}");
}

#[test]
fn every_hash_matches_openssl() {
    for name in [
        "sha1",
        "SHA-224",
        "sha256",
        "SHA2-384",
        "sha512",
        "sha512-224",
        "SHA512-256",
        "sha3-224",
        "SHA3-256",
        "sha3-384",
        "sha3-512",
    ] {
        let hash: Hash = name.parse().unwrap();
        let digest =
            MessageDigest::from_name(&name.replace("SHA-", "SHA").replace("SHA2-", "SHA")).unwrap();
        assert_eq!(
            hash.digest(b"abc"),
            openssl::hash::hash(digest, b"abc").unwrap().to_vec()
        );
        assert_eq!(hash.output_len(), digest.size());
        assert_eq!(hash.to_string().parse(), Ok(hash));
    }
    assert!(Nid::MD5.short_name().unwrap().parse::<Hash>().is_err());
}

#[test]
fn the_signature_crates_traits() {
    use signature::hazmat::PrehashVerifier;
    use signature::{DigestVerifier, MultipartVerifier, Verifier};

    let rng = &mut SmallRng::seed_from_u64(7);
    let oracle = Oracle::new(&Curve::named("P-384").unwrap());
    let (key, signature) = oracle.signed(rng, Hash::Sha384, b"hello");
    assert!(Verifier::verify(&key, b"hello", &signature).is_err());
    let key = key.with_hash(Hash::Sha384);
    for (message, expected) in [(b"hello", true), (b"hullo", false)] {
        let feed = |hasher: &mut sha2::Sha384| {
            sha2::Digest::update(hasher, message);
            Ok(())
        };
        let verdicts = [
            Verifier::verify(&key, message, &signature),
            key.multipart_verify(&[&message[..2], &message[2..]], &signature),
            key.verify_prehash(&Hash::Sha384.digest(message), &signature),
            DigestVerifier::verify_digest(&key, feed, &signature),
        ];
        assert_eq!(verdicts.map(|verdict| verdict.is_ok()), [expected; 4]);
    }

    // A hash of the right length is still not the one that a key's alg requires.
    for (hash, expected) in [(Hash::Sha384, true), (Hash::Sha3_384, false)] {
        let limited = escalar::internal::require_hash(key.clone(), Some(hash)).unwrap();
        let feed = |hasher: &mut sha2::Sha384| {
            sha2::Digest::update(hasher, b"hello");
            Ok(())
        };
        let verdict = DigestVerifier::verify_digest(&limited, feed, &signature);
        assert_eq!(verdict.is_ok(), expected);
    }
}

#[test]
fn jwk_cose_and_base64_have_their_own_readers() {
    let secret =
        EcKey::generate(&EcGroup::from_curve_name(Nid::X9_62_PRIME256V1).unwrap()).unwrap();
    let key = VerifyingKey::from_der(&secret.public_key_to_der().unwrap()).unwrap();
    let point = key.point().to_sec1(false);
    let (x, y) = point[1..].split_at(32);
    let url = |bytes| {
        encode_block(bytes)
            .replace('+', "-")
            .replace('/', "_")
            .replace('=', "")
    };
    let jwk = format!(
        r#"{{"kty":"EC","crv":"P-256","x":"{}","y":"{}"}}"#,
        url(x),
        url(y)
    );
    assert_eq!(VerifyingKey::from_jwk(&jwk).unwrap(), key);
    // RFC 9053: kty 2, crv 1, and the coordinates under −2 and −3.
    let cose = [
        &[0xa4, 1, 2, 0x20, 1, 0x21, 0x58, 32],
        x,
        &[0x22, 0x58, 32],
        y,
    ]
    .concat();
    assert_eq!(VerifyingKey::from_cose(&cose).unwrap(), key);

    let der = EcdsaSig::sign(&[7; 32], &secret).unwrap().to_der().unwrap();
    let signature = Signature::from_base64(key.curve(), &encode_block(&der)).unwrap();
    key.verify_digest(&[7; 32], &signature).unwrap();
}
