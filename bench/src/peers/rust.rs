//! The peers with safe Rust interfaces: RustCrypto, crrl and libsecp256k1.
//! Each multiplies by its variable-time routine where it has one.

use ecdsa::elliptic_curve::PrimeField;
use ecdsa::elliptic_curve::ops::MulVartime;
use ecdsa::signature::hazmat::PrehashVerifier;

use super::Job;
use crate::inputs::Case;
use crate::timing::Contender;

macro_rules! rustcrypto {
    ($curve:ty, $job:ident, $cases:ident) => {{
        let key = |bytes| ecdsa::VerifyingKey::<$curve>::from_sec1_bytes(bytes).unwrap();
        let inputs = $cases.iter().map(|case| {
            let signature = ecdsa::Signature::<$curve>::from_slice(&case.raw_signature()).unwrap();
            let k = case.scalar[..].try_into().unwrap();
            let k = ecdsa::elliptic_curve::Scalar::<$curve>::from_repr(k).unwrap();
            (case, key(&case.key), signature, k, key(&case.product))
        });
        Contender::new(
            "RustCrypto",
            inputs,
            move |(case, key, signature, k, product)| match $job {
                Job::Verify => key.verify_prehash(&case.digest, signature).is_ok(),
                Job::Mul => {
                    let point =
                        ecdsa::elliptic_curve::ProjectivePoint::<$curve>::from(*key.as_affine());
                    MulVartime::mul_vartime(point, k).to_affine() == *product.as_affine()
                }
            },
        )
    }};
}

/// crrl's constant-time [k]P is sometimes its faster one, so both run.
macro_rules! crrl {
    ($module:ident, $job:ident, $cases:ident) => {{
        use crrl::$module::{PublicKey, Scalar};
        let contender = |vartime: bool| {
            let inputs = $cases.iter().map(|case| {
                let k: Vec<u8> = case.scalar.iter().rev().copied().collect();
                let key = PublicKey::decode(&case.key).unwrap();
                (case, key, case.raw_signature(), Scalar::decode(&k).unwrap())
            });
            let name = if vartime || $job == Job::Verify {
                "crrl"
            } else {
                "crrl (constant time)"
            };
            Contender::new(name, inputs, move |(case, key, signature, k)| {
                let product = match $job {
                    Job::Verify => return key.verify_hash(signature, &case.digest),
                    Job::Mul if vartime => key.point.mul_add_mulgen_vartime(k, &Scalar::ZERO),
                    Job::Mul => key.point * k,
                };
                product.encode_uncompressed()[..] == case.product
            })
        };
        let mut contenders = vec![contender(true)];
        contenders.extend(($job == Job::Mul).then(|| contender(false)));
        contenders
    }};
}

fn libsecp256k1(job: Job, cases: &[Case]) -> Contender<'_> {
    use secp256k1::{Message, PublicKey, Scalar, ecdsa::Signature};
    let inputs = cases.iter().map(|case| {
        (
            PublicKey::from_slice(&case.key).unwrap(),
            Message::from_digest(case.digest[..].try_into().unwrap()),
            Signature::from_compact(&case.raw_signature()).unwrap(),
            Scalar::from_be_bytes(case.scalar[..].try_into().unwrap()).unwrap(),
            &case.product,
        )
    });
    Contender::new(
        "libsecp256k1",
        inputs,
        move |(key, digest, signature, k, product)| match job {
            Job::Verify => key.verify(*digest, signature).is_ok(),
            Job::Mul => key.mul_tweak(k).unwrap().serialize_uncompressed()[..] == product[..],
        },
    )
}

pub fn contenders<'a>(curve: &str, job: Job, cases: &'a [Case]) -> Vec<Contender<'a>> {
    let mut contenders = match curve {
        "P-192" => vec![rustcrypto!(p192::NistP192, job, cases)],
        "P-224" => vec![rustcrypto!(p224::NistP224, job, cases)],
        "P-256" => vec![rustcrypto!(p256::NistP256, job, cases)],
        "P-384" => vec![rustcrypto!(p384::NistP384, job, cases)],
        "P-521" => vec![rustcrypto!(p521::NistP521, job, cases)],
        "secp256k1" => vec![
            rustcrypto!(k256::Secp256k1, job, cases),
            libsecp256k1(job, cases),
        ],
        "brainpoolP256r1" => vec![rustcrypto!(bp256::BrainpoolP256r1, job, cases)],
        "brainpoolP384r1" => vec![rustcrypto!(bp384::BrainpoolP384r1, job, cases)],
        _ => vec![],
    };
    match curve {
        "P-256" => contenders.extend(crrl!(p256, job, cases)),
        "secp256k1" => contenders.extend(crrl!(secp256k1, job, cases)),
        _ => {}
    }
    contenders
}
