//! The `alg` of a JWK or COSE key, which fixes the hash of its signatures.

use alloc::string::ToString;

use escalar_chain::internal::quoted;

use super::Hash::{self, Sha256, Sha384, Sha512};
use crate::Curve;
use crate::encoding::public_key::Algorithm;
use crate::error::{Result, bail};

/// The name, COSE's number, the hash and the curve: RFC 7518, RFC 8812, RFC 9053 and RFC 9864, and
/// gematik's names for the brainpool curves.
const ALGORITHMS: [(&str, Option<i64>, Hash, &str); 14] = [
    ("ES256", Some(-7), Sha256, "P-256"),
    ("ES384", Some(-35), Sha384, "P-384"),
    ("ES512", Some(-36), Sha512, "P-521"),
    ("ES256K", Some(-47), Sha256, "secp256k1"),
    ("ESP256", Some(-9), Sha256, "P-256"),
    ("ESP384", Some(-51), Sha384, "P-384"),
    ("ESP512", Some(-52), Sha512, "P-521"),
    ("ESB256", Some(-265), Sha256, "brainpoolP256r1"),
    ("ESB320", Some(-266), Sha384, "brainpoolP320r1"),
    ("ESB384", Some(-267), Sha384, "brainpoolP384r1"),
    ("ESB512", Some(-268), Sha512, "brainpoolP512r1"),
    ("BP256R1", None, Sha256, "brainpoolP256r1"),
    ("BP384R1", None, Sha384, "brainpoolP384r1"),
    ("BP512R1", None, Sha512, "brainpoolP512r1"),
];

/// The hash of `algorithm`, which must be ECDSA and suit `curve`.
pub(super) fn hash_of(algorithm: &Algorithm, curve: &Curve) -> Result<Hash> {
    let found = ALGORITHMS
        .iter()
        .find(|(name, number, ..)| match algorithm {
            Algorithm::Name(own) => own == name,
            Algorithm::Number(own) => Some(*own) == *number,
        });
    let Some(&(name, _, hash, its_curve)) = found else {
        let own = match algorithm {
            Algorithm::Name(name) => quoted(name),
            Algorithm::Number(number) => number.to_string(),
        };
        bail!("the key is not for ECDSA signatures: its alg is {own}");
    };
    // For its first three, COSE only suggests the curve (RFC 9053, Section 2.1).
    let is_for_any_curve = matches!(algorithm, Algorithm::Number(-7 | -35 | -36));
    if !is_for_any_curve && curve.name() != Some(its_curve) {
        bail!(
            "the key's alg {name} is for {its_curve}, but the key is on {}",
            curve.label()
        );
    }
    Ok(hash)
}
