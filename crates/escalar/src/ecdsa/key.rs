//! Public keys.

use alloc::sync::Arc;
use core::fmt;

use escalar_engine::KeyTables;

use super::algorithm::hash_of;
use super::group::{check_keys, prime_order};
use super::scheme::{Ecdsa, Item, Key};
use super::{Hash, Signature};
use crate::encoding::public_key::PublicKey;
use crate::encoding::{cose, jwk, key};
use crate::error::{Error, Result, bail};
use crate::{Backend, Curve, Point, verify};

/// A validated ECDSA public key: a multiple of G, other than the identity, where G has prime order.
///
/// A JWK or COSE key keeps its own limits: it is refused unless its `use`, `key_ops` and `alg` allow
/// verifying with ECDSA, and its `alg` is then the [only hash](Self::required_hash) that it takes.
///
/// ```
/// use escalar::ecdsa::{Hash, Signature, VerifyingKey};
///
/// # let pem = "-----BEGIN PUBLIC KEY-----
/// # MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE4StY1ale5/SlLUnjf1cGRJIuy6KJ
/// # zBRNnK6Pbks/qB9xAXjXhXx9wauKmLWxH1QIweNF5KC93+7kPn8CQ9ambg==
/// # -----END PUBLIC KEY-----";
/// # let der = &const_hex::decode(concat!(
/// #     "30450220485a8ccec03dfdb27136a23b2b1104ec437a84b99daa0ff8e4f77dd3b5d270ca",
/// #     "022100b37b5391d2aa9c9d916d613d64d4ecd6cf41dea15cb1888b4a19f36fd72c936e",
/// # )).unwrap();
/// # let message = b"escalar multiplies public scalars quickly.\n";
/// let key = VerifyingKey::from_pem(pem)?;
/// let signature = Signature::from_der(der)?;
/// key.verify(Hash::Sha256, message, &signature)?;
///
/// let error = key.verify(Hash::Sha256, b"something else", &signature).unwrap_err();
/// assert!(error.is_invalid_signature());
/// # Ok::<(), escalar::Error>(())
/// ```
///
/// # RustCrypto's traits
///
/// It implements the [`signature`] crate's `Verifier`, `MultipartVerifier`, `DigestVerifier` and
/// `PrehashVerifier`. The first two use the hash of [`Self::with_hash`], or else of the key's `alg`,
/// or else SHA-256. Generic code calls them as usual. On this type itself, `key.verify` and
/// `key.verify_digest` are its own methods, so name the trait.
///
/// ```
/// use escalar::ecdsa::{Signature, VerifyingKey};
/// use escalar::signature::{Error, SignatureEncoding, Verifier};
///
/// fn check<S>(key: &impl Verifier<S>, message: &[u8], encoded: &[u8]) -> Result<(), Error>
/// where
///     S: SignatureEncoding,
/// {
///     let signature = S::try_from(encoded).map_err(|_| Error::new())?;
///     key.verify(message, &signature)
/// }
///
/// // RFC 6979, appendix A.2.5.
/// let curve = escalar::Curve::named("P-256")?;
/// let key = VerifyingKey::new(curve.parse_point(
///     "0360fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6",
/// )?)?;
/// let signature = Signature::from_hex(
///     &curve,
///     "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716
///      f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8",
/// )?;
/// check::<Signature>(&key, b"sample", &signature.to_bytes())?;
/// assert!(check::<Signature>(&key, b"other", &signature.to_bytes()).is_err());
///
/// Verifier::verify(&key, b"sample", &signature)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct VerifyingKey {
    point: Point,
    tables: Option<Arc<KeyTables>>,
    /// What `with_hash` set.
    pub(super) traits_hash: Option<Hash>,
    required_hash: Option<Hash>,
}

impl VerifyingKey {
    /// Validates a point as a key.
    ///
    /// # Errors
    ///
    /// If it is the identity or outside G's subgroup, or the curve has no G of prime order. Every
    /// other constructor checks the same.
    pub fn new(point: Point) -> Result<Self> {
        let (curve, mut checked) = (point.curve().clone(), [Ok(point)]);
        check_keys(&curve, prime_order(&curve)?, &mut checked);
        let [point] = checked;
        Ok(Self {
            point: point?,
            tables: None,
            traits_hash: None,
            required_hash: None,
        })
    }

    fn within_limits(PublicKey { point, algorithm }: PublicKey) -> Result<Self> {
        let hash = algorithm?.map(|algorithm| hash_of(&algorithm, point.curve()));
        require_hash(Self::new(point)?, hash.transpose()?)
    }

    /// Reads a point as [`Point::from_sec1`] does.
    ///
    /// # Errors
    ///
    /// If it is not a valid key on `curve`.
    pub fn from_sec1(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        Self::new(Point::from_sec1(curve, bytes)?)
    }

    /// Reads SubjectPublicKeyInfo, or takes the key of a certificate, in DER.
    ///
    /// # Errors
    ///
    /// If it is not a valid key on a named curve. Explicit parameters may describe that curve.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        Self::new(key::from_der(der, None)?)
    }

    /// Reads one `PUBLIC KEY` or `CERTIFICATE` block, among any other text.
    ///
    /// # Errors
    ///
    /// As for [`VerifyingKey::from_der`], and if there are more keys, or a private one.
    pub fn from_pem(text: &str) -> Result<Self> {
        Self::within_limits(key::from_pem(text, None)?)
    }

    /// Reads a JSON Web Key.
    ///
    /// # Errors
    ///
    /// If it is not a valid public key of type `EC`, or its limits forbid verifying with ECDSA.
    pub fn from_jwk(json: &str) -> Result<Self> {
        Self::within_limits(jwk::from_text(json, None)?)
    }

    /// Reads a COSE key.
    ///
    /// # Errors
    ///
    /// If it is not a valid public key of type `EC2`, or its limits forbid verifying with ECDSA.
    pub fn from_cose(cbor: &[u8]) -> Result<Self> {
        Self::within_limits(cose::from_bytes(cbor, None)?)
    }

    /// Reads a key in any form, as [`Point::decode`] does.
    ///
    /// # Errors
    ///
    /// If it is not one valid key, on `curve` if that is given, or its limits forbid verifying
    /// with ECDSA.
    pub fn decode(file: &[u8], curve: Option<&Curve>) -> Result<Self> {
        Self::within_limits(key::from_file(file, curve)?)
    }

    /// The key as a point.
    pub fn point(&self) -> &Point {
        &self.point
    }

    /// Its curve.
    pub fn curve(&self) -> &Curve {
        self.point.curve()
    }

    /// The hash that the key's `alg` names, if it came from a JWK or COSE key that has one. Any other
    /// hash, or a digest of another length, is then an error.
    pub fn required_hash(&self) -> Option<Hash> {
        self.required_hash
    }

    /// The same key with a table of 256 of its multiples (16 KiB at 256 bits), which clones share.
    ///
    /// It takes about as long as two verifications, and makes each later one two to three times as
    /// fast.
    #[must_use]
    pub fn prepare(&self) -> Self {
        let tables = self.tables.clone().unwrap_or_default();
        self.curve()
            .dispatcher()
            .prepare(self.point.place(), &tables);
        Self {
            tables: Some(tables),
            ..self.clone()
        }
    }

    /// Sets the hash for the `signature` crate's traits, which have no way to name one.
    #[must_use]
    pub fn with_hash(self, hash: Hash) -> Self {
        Self {
            traits_hash: Some(hash),
            ..self
        }
    }

    /// Verifies a signature on `message`. A high s is valid; see [`Signature::is_low_s`].
    ///
    /// # Errors
    ///
    /// If the signature is invalid, or the key [requires](Self::required_hash) another hash.
    pub fn verify(&self, hash: Hash, message: &[u8], signature: &Signature) -> Result<()> {
        agreed_hash(self, Some(hash))?;
        let verdict = self.verify_digest(&hash.digest(message), signature);
        verdict.map_err(|reason| Error::invalid(alloc::format!("{reason} (hash: {hash})")))
    }

    /// Verifies a signature on a digest of any length, of which the leftmost bits count.
    ///
    /// Compute the digest yourself: anyone can sign a digest that they may choose.
    ///
    /// # Errors
    ///
    /// If the signature is invalid, or the digest is empty or not as long as the
    /// [required hash](Self::required_hash) makes it.
    pub fn verify_digest(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        verify::run::<Ecdsa>(Item::new(self, digest, signature))
    }
}

impl<'a> Item<'a> {
    /// The arguments of [`VerifyingKey::verify_digest`].
    pub fn new(key: &'a VerifyingKey, digest: &'a [u8], signature: &'a Signature) -> Self {
        let key = Key::Checked(&key.point, key.tables.as_deref(), key.required_hash);
        Self {
            key,
            digest,
            signature,
        }
    }

    /// The same with a key as [`VerifyingKey::from_sec1`] takes it. The batch decompresses and
    /// validates such keys together, and a bad one is that item's error.
    pub fn from_sec1(
        curve: &'a Curve,
        key: &'a [u8],
        digest: &'a [u8],
        signature: &'a Signature,
    ) -> Self {
        let key = Key::Encoded(curve, key);
        Self {
            key,
            digest,
            signature,
        }
    }
}

/// The hash that was `named`, or else the one that the key requires. They must not differ.
pub fn agreed_hash(key: &VerifyingKey, named: Option<Hash>) -> Result<Option<Hash>> {
    match (key.required_hash, named) {
        (Some(required), Some(named)) if required != named => {
            bail!("the key's alg is for {required}, which contradicts the hash {named}")
        }
        (required, named) => Ok(named.or(required)),
    }
}

/// The key, limited to `hash` as by an `alg`.
pub fn require_hash(key: VerifyingKey, hash: Option<Hash>) -> Result<VerifyingKey> {
    Ok(VerifyingKey {
        required_hash: agreed_hash(&key, hash)?,
        ..key
    })
}

/// The key with its limits, and without tables, on another back end.
pub fn key_with_backend(key: VerifyingKey, backend: Backend) -> Result<VerifyingKey> {
    Ok(VerifyingKey {
        point: key.point.with_backend(backend)?,
        tables: None,
        ..key
    })
}

/// [`VerifyingKey::decode`] for bytes that are not text.
pub fn decode_binary_key(bytes: &[u8], curve: Option<&Curve>) -> Result<VerifyingKey> {
    VerifyingKey::within_limits(key::from_binary(bytes, curve)?)
}

/// Keys are equal if their points are.
impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        self.point == other.point
    }
}

impl Eq for VerifyingKey {}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VerifyingKey").field(&self.point).finish()
    }
}
