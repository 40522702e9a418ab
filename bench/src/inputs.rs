//! Seeded keys, signatures and products, computed by OpenSSL.

use escalar::ecdsa::{Signature, VerifyingKey};
use escalar::{Curve, Integer, Multiplier, Point};
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcPoint, PointConversionForm};
use openssl::error::ErrorStack;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// The worst case for a custom curve: a random prime, and an a that no isomorphism turns into −3.
/// Its order was counted with PARI/GP.
const CUSTOM: &str = include_str!("custom-curve.txt");

pub fn curve(name: &str) -> Curve {
    let spec = if name == "custom" { CUSTOM } else { name };
    spec.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// k, P and \[k\]P.
pub type Product = (Integer, Point, Point);

/// Scalars as long as the prime, for a curve of any form. OpenSSL has no other forms, so the
/// products come from plain double and add, which shares no table or tripling with the others.
pub fn products(curve: &Curve, count: usize) -> Vec<Product> {
    let mut rng = SmallRng::seed_from_u64(1);
    let binary = Multiplier::new(curve).method("binary".parse().unwrap());
    let len = curve.prime().bits() as usize / 8;
    let mut random = || Integer::from_be_bytes(&rng.random::<[u8; 128]>()[..len]);
    let product = |_| {
        let (k, point) = (random(), curve.generator().unwrap().mul_vartime(&random()));
        let product = binary.sum_vartime(&[(&k, &point)]).unwrap();
        (k, point, product)
    };
    (0..count).map(product).collect()
}

pub fn scalars_below_order(curve: &Curve, count: usize) -> Vec<Integer> {
    let (mut rng, n) = (SmallRng::seed_from_u64(2), curve.order().unwrap());
    let len = n.bits().div_ceil(8) as usize;
    let draws =
        std::iter::repeat_with(|| Integer::from_be_bytes(&rng.random::<[u8; 128]>()[..len]));
    draws.filter(|k| k < n).take(count).collect()
}

/// One input for every job, with a key of its own. Numbers are big-endian, as long as the order.
#[derive(Clone)]
pub struct Case {
    /// Uncompressed SEC 1.
    pub key: Vec<u8>,
    pub digest: Vec<u8>,
    pub r: Vec<u8>,
    /// The lower of the two, as libsecp256k1 demands.
    pub s: Vec<u8>,
    pub scalar: Vec<u8>,
    /// \[scalar\]key, in uncompressed SEC 1.
    pub product: Vec<u8>,
}

impl Case {
    pub fn raw_signature(&self) -> Vec<u8> {
        [&self.r[..], &self.s].concat()
    }

    pub fn for_verify(&self, curve: &Curve) -> (VerifyingKey, &[u8], Signature) {
        let key = VerifyingKey::from_sec1(curve, &self.key).unwrap();
        (
            key,
            &self.digest,
            Signature::from_raw(curve, &self.raw_signature()).unwrap(),
        )
    }

    pub fn for_mul(&self, curve: &Curve) -> Product {
        let point = |bytes| Point::from_sec1(curve, bytes).unwrap();
        (
            Integer::from_be_bytes(&self.scalar),
            point(&self.key),
            point(&self.product),
        )
    }
}

pub fn cases(curve: &Curve, count: usize) -> Vec<Case> {
    let group = crate::peers::openssl::group(curve).unwrap();
    let mut rng = SmallRng::seed_from_u64(1);
    (0..count)
        .map(|_| case(&group, &mut rng).unwrap())
        .collect()
}

fn case(group: &EcGroup, rng: &mut SmallRng) -> Result<Case, ErrorStack> {
    let context = &mut BigNumContext::new()?;
    let mut n = BigNum::new()?;
    group.order(&mut n, context)?;
    let mut random = || Ok(&BigNum::from_slice(&rng.random::<[u8; 80]>())? % &n);
    let (private, nonce, scalar, digest) = (random()?, random()?, random()?, random()?);
    // Whole bytes, at most a SHA-512 and no longer than the order, so that nothing is cut off.
    let digest = digest.to_vec_padded(n.num_bytes())?;
    let digest = digest[digest.len() - (n.num_bits() as usize / 8).min(64)..].to_vec();

    let mut times_g = |k: &BigNum| {
        let mut point = EcPoint::new(group)?;
        point.mul_generator2(group, k, context)?;
        point.to_bytes(group, PointConversionForm::UNCOMPRESSED, context)
    };
    let key = times_g(&private)?;
    let product = times_g(&(&(&private * &scalar) % &n))?;
    let commitment = times_g(&nonce)?;
    let r = &BigNum::from_slice(&commitment[1..=commitment.len() / 2])? % &n;
    let mut inverse = BigNum::new()?;
    inverse.mod_inverse(&nonce, &n, context)?;
    let s = &(&inverse * &(&BigNum::from_slice(&digest)? + &(&r * &private))) % &n;
    let s = (&n - &s).min(s);
    let bytes = |value: BigNum| value.to_vec_padded(n.num_bytes());
    Ok(Case {
        key,
        digest,
        r: bytes(r)?,
        s: bytes(s)?,
        scalar: bytes(scalar)?,
        product,
    })
}
