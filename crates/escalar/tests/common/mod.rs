//! What the test files share.

#![allow(dead_code, reason = "each test file uses a part")]

use std::path::PathBuf;

use escalar::ecdsa::{Hash, Item, Signature, VerifyingKey, verify_batch};
use escalar::internal::{backends, systems, with_emulated_lanes};
use escalar::{Backend, Curve, Integer, Method, Multiplier, Order, Point};
use openssl::bn::{BigNum, BigNumContext, BigNumRef};
use openssl::ec::{EcGroup, EcKey, EcPoint, EcPointRef, PointConversionForm};
use openssl::ecdsa::EcdsaSig;
use rand::Rng;
use rand::rngs::SmallRng;

pub const SINGLE_METHODS: [&str; 11] = [
    "auto",
    "binary",
    "naf",
    "wnaf:w=3",
    "wnaf:w=5",
    "hbtns",
    "hbtf:w=6",
    "hbtf:w=9",
    "hbtf:w=16",
    "hbtf:w=18",
    "hbtf:w=48",
];
pub const JOINT_METHODS: [&str; 6] = [
    "auto",
    "jsf",
    "hbtjf",
    "rhbtjf",
    "interleave:w=4,3",
    "hbtf:w=12",
];

/// The curve on each back end that this CPU has.
pub fn on_each_backend(curve: &Curve) -> Vec<Curve> {
    let backends = [Backend::Portable, Backend::Adx];
    backends
        .into_iter()
        .filter_map(|backend| curve.with_backend(backend).ok())
        .collect()
}

/// The same with lanes too, which only batches use: this CPU's, and emulated ones of both widths.
pub fn on_each_batch_backend(curve: &Curve) -> Vec<Curve> {
    let real = backends()
        .skip(1)
        .filter_map(|backend| curve.with_backend(backend).ok());
    real.chain(emulated(curve)).collect()
}

pub fn emulated(curve: &Curve) -> [Curve; 2] {
    [
        with_emulated_lanes::<4>(curve),
        with_emulated_lanes::<8>(curve),
    ]
}

pub fn multiplier(curve: &Curve, method: &str) -> Multiplier {
    Multiplier::new(curve).method(method.parse::<Method>().unwrap())
}

/// The default, then each coordinate system, in both orders.
pub fn settings(curve: &Curve) -> Vec<Multiplier> {
    let named =
        systems(curve).map(|name| Multiplier::new(curve).coordinates(name.parse().unwrap()));
    let all = [Multiplier::new(curve)].into_iter().chain(named);
    all.flat_map(|multiplier| [multiplier.clone(), multiplier.order(Order::RightToLeft)])
        .collect()
}

pub fn hex(digits: &str) -> Integer {
    format!("0x{}", digits.trim_start_matches("0x"))
        .parse()
        .unwrap()
}

pub fn bytes(hex: &str) -> Vec<u8> {
    const_hex::decode(hex).unwrap()
}

/// A file of outside test data, which stands beside the checkout. Says so if it is absent.
pub fn shared(path: &str) -> Option<PathBuf> {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    if !root.join("vectors").is_dir() {
        // Unlike `eprintln!`, this is not captured.
        let note = format!("skipped: ../shared/{path} is absent\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        return None;
    }
    Some(root.join(path))
}

pub fn big(value: &Integer) -> BigNum {
    BigNum::from_dec_str(&value.to_string()).unwrap()
}

pub fn integer(value: &BigNumRef) -> Integer {
    value.to_string().parse().unwrap()
}

/// OpenSSL's view of a curve.
pub struct Oracle {
    pub curve: Curve,
    pub group: EcGroup,
    pub n: BigNum,
}

impl Oracle {
    pub fn new(curve: &Curve) -> Self {
        let context = &mut BigNumContext::new().unwrap();
        let [a, b] = [0, 1].map(|i| big(curve.coefficients().nth(i).unwrap().1));
        let mut group = EcGroup::from_components(big(curve.prime()), a, b, context).unwrap();
        let g = EcPoint::from_bytes(&group, &curve.generator().unwrap().to_sec1(false), context);
        let (n, h) = (curve.order().unwrap(), curve.cofactor().unwrap());
        group.set_generator(g.unwrap(), big(n), big(h)).unwrap();
        Self {
            curve: curve.clone(),
            group,
            n: big(n),
        }
    }

    fn theirs(&self, point: &Point) -> EcPoint {
        EcPoint::from_bytes(
            &self.group,
            &point.to_sec1(false),
            &mut BigNumContext::new().unwrap(),
        )
        .unwrap()
    }

    fn ours(&self, point: &EcPointRef) -> Point {
        let form = PointConversionForm::UNCOMPRESSED;
        let bytes = point.to_bytes(&self.group, form, &mut BigNumContext::new().unwrap());
        Point::from_sec1(&self.curve, &bytes.unwrap()).unwrap()
    }

    pub fn reduce(&self, value: &BigNumRef) -> BigNum {
        let mut residue = BigNum::new().unwrap();
        residue
            .nnmod(value, &self.n, &mut BigNumContext::new().unwrap())
            .unwrap();
        residue
    }

    pub fn divide(&self, dividend: &BigNumRef, divisor: &BigNumRef) -> BigNum {
        let mut inverse = BigNum::new().unwrap();
        inverse
            .mod_inverse(divisor, &self.n, &mut BigNumContext::new().unwrap())
            .unwrap();
        self.reduce(&(dividend * &inverse))
    }

    pub fn random(&self, rng: &mut SmallRng) -> BigNum {
        self.reduce(&BigNum::from_slice(&rng.random::<[u8; 144]>()).unwrap())
    }

    /// [u]G + [v]Q.
    pub fn sum(&self, u: &BigNumRef, v: &BigNumRef, q: &Point) -> Point {
        let mut sum = EcPoint::new(&self.group).unwrap();
        let context = &mut BigNumContext::new().unwrap();
        sum.mul_full(&self.group, u, &self.theirs(q), v, context)
            .unwrap();
        self.ours(&sum)
    }

    /// [k]P, by double and add: OpenSSL's own multiplication reduces k as if P were a multiple of G.
    pub fn times_any(&self, k: &Integer, point: &Point) -> Point {
        let (context, k) = (&mut BigNumContext::new().unwrap(), big(k));
        let (mut sum, point) = (EcPoint::new(&self.group).unwrap(), self.theirs(point));
        for bit in (0..k.num_bits()).rev() {
            let mut next = EcPoint::new(&self.group).unwrap();
            next.add(&self.group, &sum, &sum, context).unwrap();
            match k.is_bit_set(bit) {
                true => sum.add(&self.group, &next, &point, context).unwrap(),
                false => sum = next,
            }
        }
        if k.is_negative() {
            -self.ours(&sum)
        } else {
            self.ours(&sum)
        }
    }

    pub fn times_g(&self, k: &BigNumRef) -> Point {
        self.sum(k, &BigNum::new().unwrap(), &self.curve.generator().unwrap())
    }

    /// The integer that ECDSA takes from a digest.
    pub fn truncate(&self, digest: &[u8]) -> BigNum {
        &BigNum::from_slice(digest).unwrap() >> (8 * digest.len() as i32 - self.n.num_bits()).max(0)
    }

    /// A digest from which ECDSA takes e.
    pub fn digest_for(&self, e: &BigNumRef) -> Vec<u8> {
        let len = self.n.num_bytes();
        (e << (8 * len - self.n.num_bits()))
            .to_vec_padded(len)
            .unwrap()
    }

    pub fn sign(&self, private: &BigNumRef, nonce: &BigNumRef, digest: &[u8]) -> Signature {
        let r = self.reduce(&big(self.times_g(nonce).x().unwrap()));
        let s = self.divide(&(&self.truncate(digest) + &(&r * private)), nonce);
        Signature::new(integer(&r), integer(&s))
    }

    pub fn accepts(&self, key: &Point, digest: &[u8], signature: &Signature) -> bool {
        let key = EcKey::from_public_key(&self.group, &self.theirs(key)).unwrap();
        let signature = EcdsaSig::from_private_components(big(signature.r()), big(signature.s()));
        // OpenSSL reports a sum at infinity as an error.
        signature.unwrap().verify(digest, &key).unwrap_or(false)
    }

    /// A random key, and its signature on a message.
    pub fn signed(
        &self,
        rng: &mut SmallRng,
        hash: Hash,
        message: &[u8],
    ) -> (VerifyingKey, Signature) {
        let private = self.random(rng);
        let key = VerifyingKey::new(self.times_g(&private)).unwrap();
        (
            key,
            self.sign(&private, &self.random(rng), &hash.digest(message)),
        )
    }
}

/// Our verdict, which must be the same on every back end, alone and in a batch, with and
/// without a table for the key.
pub fn verdict(key: &Point, digest: &[u8], signature: &Signature) -> bool {
    let keys = on_each_backend(key.curve()).into_iter().flat_map(|curve| {
        let key = VerifyingKey::from_sec1(&curve, &key.to_sec1(false)).unwrap();
        [key.prepare(), key]
    });
    let verdicts: Vec<bool> = keys
        .map(|key| match key.verify_digest(digest, signature) {
            Err(error) if !error.is_invalid_signature() => panic!("{error}"),
            result => result.is_ok(),
        })
        .collect();
    let verdicts = [verdicts, in_batches(key, digest, signature)].concat();
    assert!(
        verdicts.iter().all(|v| *v == verdicts[0]),
        "{key:?} {signature:?}"
    );
    verdicts[0]
}

/// Three copies are the fewest that run in lanes.
fn in_batches(key: &Point, digest: &[u8], signature: &Signature) -> Vec<bool> {
    let compressed = key.to_sec1(true);
    let on = |curve: Curve| {
        let prepared = VerifyingKey::from_sec1(&curve, &compressed)
            .unwrap()
            .prepare();
        let items = [
            Item::from_sec1(&curve, &compressed, digest, signature),
            Item::new(&prepared, digest, signature),
        ];
        verify_batch(&items.repeat(3))
            .iter()
            .map(Result::is_ok)
            .collect::<Vec<_>>()
    };
    let curves =
        [Backend::Portable, Backend::Auto].map(|own| key.curve().with_backend(own).unwrap());
    curves.into_iter().flat_map(on).collect()
}
