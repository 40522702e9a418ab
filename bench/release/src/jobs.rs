// The jobs of the main benchmark, on the public API of `escalar`.

use escalar::ecdsa::{Item, Signature, VerifyingKey, verify_batch};
use escalar::{Curve, Integer, Multiplier, Point};
use num_bigint::BigUint;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::{Contender, Job};

const SINGLE: &str = "P-192 P-224 P-256 P-384 P-521 secp256k1 BN254 BLS12-381 brainpoolP256r1 \
                      brainpoolP384r1 brainpoolP512r1 custom";
const BATCHES: &str = "P-256 P-384 P-521 secp256k1 brainpoolP256r1";
const METHODS: &str = "wnaf:w=5 naf hbtf:w=36 lookahead jsf interleave";
const SHAPES: &str = "edwards25519 adi11-p192 adi11-p256 adi11-p384 adi11-p521 jacobian jacobian-3 \
                      jacobian-0 3dik edwards twisted-edwards edwards448 jacobi-quartic \
                      jacobi-intersection hessian twisted-hessian";

fn curve(name: &str, backend: &str) -> Curve {
    let spec = if name == "custom" {
        include_str!("../../src/custom-curve.txt")
    } else {
        name
    };
    let curve: Curve = spec.parse().unwrap();
    curve.with_backend(backend.parse().unwrap()).unwrap()
}

fn big(value: &Integer) -> BigUint {
    BigUint::from_bytes_be(&value.to_be_bytes(1))
}

fn integer(value: &BigUint) -> Integer {
    Integer::from_be_bytes(&value.to_bytes_be())
}

fn scalars(curve: &Curve, count: usize) -> Vec<Integer> {
    let (mut rng, n) = (
        SmallRng::seed_from_u64(1),
        big(curve.order().unwrap_or(curve.prime())),
    );
    let scalar = |_| integer(&(BigUint::from_bytes_be(&rng.random::<[u8; 80]>()) % &n));
    (0..count).map(scalar).collect()
}

/// k, P and \[k\]P, which plain double and add computes.
fn products(
    curve: &Curve,
    count: usize,
    same_scalar: Option<&Integer>,
) -> Vec<(Integer, Point, Point)> {
    let binary = Multiplier::new(curve).method("binary".parse().unwrap());
    let product = |pair: &[Integer]| {
        let (k, point) = (
            same_scalar.unwrap_or(&pair[0]),
            curve.generator().unwrap().mul_vartime(&pair[1]),
        );
        let product = binary.sum_vartime(&[(k, &point)]).unwrap();
        (k.clone(), point, product)
    };
    scalars(curve, 2 * count).chunks(2).map(product).collect()
}

/// Keys, digests and valid signatures.
fn signed(curve: &Curve, count: usize) -> Vec<(VerifyingKey, Vec<u8>, Signature)> {
    let (g, n) = (curve.generator().unwrap(), big(curve.order().unwrap()));
    let sign = |own: &[Integer]| {
        let digest = own[2].to_be_bytes(80)[80 - n.bits() as usize / 8..].to_vec();
        let r = big(g.mul_vartime(&own[1]).x().unwrap()) % &n;
        let s = (BigUint::from_bytes_be(&digest) + &r * big(&own[0]))
            * big(&own[1]).modinv(&n).unwrap()
            % &n;
        let key = VerifyingKey::new(g.mul_vartime(&own[0])).unwrap();
        (key, digest, Signature::new(integer(&r), integer(&s)))
    };
    scalars(curve, 3 * count).chunks(3).map(sign).collect()
}

fn verify(curve: &Curve, is_prepared: bool) -> Contender<'static> {
    let mut cases = signed(curve, if is_prepared { 16 } else { 512 });
    for (key, ..) in cases.iter_mut().filter(|_| is_prepared) {
        *key = key.prepare();
    }
    Contender::new("verify", cases, |(key, digest, signature)| {
        key.verify_digest(digest, signature).is_ok()
    })
}

/// From encoded keys, of which each batch has `keys`.
fn verify_many(curve: &Curve, size: usize, keys: usize, compressed: bool) -> Contender<'static> {
    let encode = |(key, digest, signature): (VerifyingKey, _, _)| {
        (key.point().to_sec1(compressed), digest, signature)
    };
    let rows: Vec<_> = signed(curve, 1024).into_iter().map(encode).collect();
    let batch = |rows: &[_]| {
        rows[..keys]
            .iter()
            .cycle()
            .take(size)
            .cloned()
            .collect::<Vec<_>>()
    };
    let (batches, curve): (Vec<_>, _) =
        (rows.chunks_exact(size).map(batch).collect(), curve.clone());
    let job = move |rows: &Vec<(Vec<u8>, Vec<u8>, Signature)>| {
        let items = rows
            .iter()
            .map(|(key, digest, signature)| Item::from_sec1(&curve, key, digest, signature));
        verify_batch(&items.collect::<Vec<_>>())
            .iter()
            .all(Result::is_ok)
    };
    Contender::new("verify", batches, job).per(size)
}

/// A joint method gets sums of two.
fn multiply(curve: &Curve, method: &str, coordinates: Option<&str>) -> Contender<'static> {
    let mut multiplier = Multiplier::new(curve).method(method.parse().unwrap());
    if let Some(name) = coordinates {
        multiplier = multiplier.coordinates(name.parse().unwrap());
    }
    let (products, each) = (
        products(curve, 256, None),
        if ["jsf", "interleave"].contains(&method) {
            2
        } else {
            1
        },
    );
    let with_sum = |own: &[(Integer, Point, Point)]| {
        let add = |sum: Point, term: &(_, _, Point)| sum.add_vartime(&term.2).unwrap();
        (own.to_vec(), own.iter().fold(curve.identity(), add))
    };
    Contender::new(
        "mul",
        products.windows(each).map(with_sum),
        move |(own, sum)| {
            let terms = [0, each - 1].map(|i| (&own[i].0, &own[i].1));
            multiplier.sum_vartime(&terms[..each]).unwrap() == *sum
        },
    )
}

fn multiply_many(curve: &Curve, count: usize, same_scalar: Option<Integer>) -> Contender<'static> {
    let inputs: (Vec<_>, Vec<_>, Vec<_>) = products(curve, count, same_scalar.as_ref())
        .into_iter()
        .collect();
    let multiplier = Multiplier::new(curve);
    let job = move |(scalars, points, products): &(Vec<_>, Vec<_>, _)| {
        let ours = match &same_scalar {
            Some(k) => multiplier.mul_points_vartime(k, points),
            None => multiplier.mul_each_vartime(&scalars.iter().zip(points).collect::<Vec<_>>()),
        };
        ours.unwrap() == *products
    };
    Contender::new("mul", [inputs], job).per(count)
}

pub fn jobs() -> Vec<Job> {
    let mut jobs: Vec<Job> = Vec::new();
    let mut add = |job: &str,
                   curves: &'static str,
                   backend: &'static str,
                   make: std::rc::Rc<dyn Fn(&Curve) -> Contender<'static>>| {
        for name in curves.split(' ') {
            let make = make.clone();
            jobs.push((
                format!("{job}, {name}"),
                Box::new(move || make(&curve(name, backend))),
            ));
        }
    };
    macro_rules! job {
        ($job:expr, $curves:expr, |$curve:ident| $make:expr) => {
            job!($job, $curves, "auto", |$curve| $make)
        };
        ($job:expr, $curves:expr, $backend:expr, |$curve:ident| $make:expr) => {
            add(
                &$job,
                $curves,
                $backend,
                std::rc::Rc::new(move |$curve: &Curve| $make),
            )
        };
    }

    job!("Verify", SINGLE, |c| verify(c, false));
    job!("[k]P", SINGLE, |c| multiply(c, "auto", None));
    job!("Portable verify", SINGLE, "portable", |c| verify(c, false));
    job!("Portable [k]P", SINGLE, "portable", |c| multiply(
        c, "auto", None
    ));
    job!("Portable [k]P", "edwards25519", "portable", |c| multiply(
        c, "auto", None
    ));
    job!("Prepare a key", SINGLE, |c| Contender::new(
        "prepare",
        signed(c, 16),
        |(key, ..)| key.prepare() == *key
    ));
    job!("Verify with it", SINGLE, |c| verify(c, true));
    job!("[k]G", SINGLE, |c| {
        let g = c.generator().unwrap();
        Contender::new("[k]G", scalars(c, 512), move |k| {
            !g.mul_vartime(k).is_identity()
        })
    });

    for size in [512, 64] {
        job!(format!("Batch of {size}"), BATCHES, |c| verify_many(
            c, size, size, false
        ));
    }
    for size in [1, 2, 3, 4, 5, 8, 9, 16] {
        job!(format!("Batch of {size}"), "P-256", |c| verify_many(
            c, size, size, false
        ));
    }
    job!("Batch of compressed keys", "P-256", |c| verify_many(
        c, 512, 512, true
    ));
    job!("Batch under one key", "P-256", |c| verify_many(
        c, 512, 1, false
    ));
    let each = "P-256 secp256k1 edwards25519";
    job!("Batch with one scalar", each, |c| multiply_many(
        c,
        2048,
        scalars(c, 1).pop()
    ));
    job!("Batch with a scalar each", each, |c| multiply_many(
        c, 512, None
    ));
    job!("Batch of cofactors", "BLS12-381", |c| multiply_many(
        c,
        2048,
        c.cofactor().cloned()
    ));

    for method in METHODS.split(' ') {
        job!(
            format!("By `{method}`"),
            "P-256 P-384 secp256k1 BLS12-381 custom",
            |c| multiply(c, method, None)
        );
    }
    // A release that lacks a method runs `auto` in its place.
    for method in ["glv", "eisenstein"] {
        let own = if method.parse::<escalar::Method>().is_ok() {
            method
        } else {
            "auto"
        };
        job!(format!("By `{method}`"), "secp256k1 BN254", |c| multiply(
            c, own, None
        ));
    }
    job!("Shape by `auto`", SHAPES, |c| multiply(c, "auto", None));
    for name in SHAPES.split(' ') {
        for system in "std-jacobian jacobian affine extended projective inverted".split(' ') {
            let multiplier =
                Multiplier::new(&curve(name, "auto")).coordinates(system.parse().unwrap());
            if multiplier.sum_vartime(&[]).is_ok() {
                job!(format!("Shape in `{system}`"), name, |c| multiply(
                    c,
                    "wnaf:w=5",
                    Some(system)
                ));
            }
        }
    }
    jobs
}
