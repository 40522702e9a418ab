//! Public keys: telling the forms apart, SubjectPublicKeyInfo, and refusing what is not one.

use alloc::vec::Vec;

use der::Tag;

use super::asn1::Item;
use super::charset::decode_text;
use super::hints::{self, Input, other_kind_of_key};
use super::public_key::PublicKey;
use super::wrapping::read_any;
use super::x509::CertificateParts;
use super::{check_size, cose, curve, jwk, pem, point};
use crate::error::{Result, bail, error};
use crate::{Curve, Point};

impl Point {
    /// Reads a public key in any form: SPKI or a certificate (PEM or DER), JWK, COSE, or what
    /// [`Point::from_sec1`] takes. The binary forms may be written in hex or base64, and a
    /// bare point also as `x,y`.
    ///
    /// With a `curve`, a bare point is read on it, and so is a key whose explicit parameters are
    /// not in the catalog. A key's `alg`, `use` and `key_ops` do not bind a point; see
    /// [`VerifyingKey::decode`](crate::ecdsa::VerifyingKey::decode).
    ///
    /// # Errors
    ///
    /// If the file is malformed or holds anything but one public key, if the key is on a curve
    /// other than `curve`, or if it needs a `curve` and has none.
    pub fn decode(file: &[u8], curve: Option<&Curve>) -> Result<Self> {
        from_file(file, curve).map(|key| key.point)
    }
}

pub(crate) const EC_PUBLIC_KEY: &str = "1.2.840.10045.2.1";

pub(crate) fn from_file(file: &[u8], curve: Option<&Curve>) -> Result<PublicKey> {
    check_size(file)?;
    // DER may hold any text in a name, PEM's armour included.
    if is_structure(file) {
        return from_binary(file, curve);
    }
    let text = decode_text(file);
    let is_text = !text.contains(char::REPLACEMENT_CHARACTER);
    if text.starts_with('{') && is_text && (!pem::is_pem(&text) || text.ends_with('}')) {
        jwk::from_text(&text, curve)
    } else if pem::is_pem(&text) {
        from_pem(&text, curve)
    } else if is_text
        && text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(',')
        && text.len() > 4
    {
        let curve =
            curve.ok_or_else(|| error!("a point written as x,y needs its curve: give it"))?;
        point::from_file(curve, &text).map(PublicKey::from)
    } else {
        read_any(file, |bytes| from_binary(bytes, curve))
    }
}

fn is_structure(bytes: &[u8]) -> bool {
    bytes.first() == Some(&0x30) && Item::only(bytes).is_ok_and(Item::is_structure)
}

/// A key in any binary form. Bare x‖y may begin with any byte, so structured forms go first.
pub(crate) fn from_binary(bytes: &[u8], curve: Option<&Curve>) -> Result<PublicKey> {
    let structured = match bytes.first() {
        Some(0x30) => Some(from_der(bytes, curve).map(PublicKey::from)),
        Some(0xa0..=0xbf) => Some(cose::from_bytes(bytes, curve)),
        _ => None,
    };
    let bare = |curve| point::from_bytes(curve, bytes).map(PublicKey::from);
    let error = match (structured, curve) {
        (Some(Ok(key)), _) => return Ok(key),
        (Some(Err(error)), Some(curve)) if point::is_point_length(curve, bytes.len()) => {
            return bare(curve).map_err(|other| if is_structure(bytes) { error } else { other });
        }
        (None, Some(curve)) => return bare(curve),
        (Some(Err(error)), Some(_)) => error,
        (Some(Err(error)), None) if is_structure(bytes) || cose::is_map(bytes) => error,
        (Some(Err(error)), None) => error!("{error}; if this is a bare point, give its curve"),
        (None, None) => {
            error!("not SPKI, a certificate, JWK or COSE; if this is a bare point, give its curve")
        }
    };
    Err(hints::explain(Input::Bytes, bytes, error))
}

pub(crate) fn from_pem(text: &str, curve: Option<&Curve>) -> Result<PublicKey> {
    let mut keys = Vec::new();
    for block in pem::blocks(text) {
        let der = block.der()?;
        match block.label {
            // OpenSSL writes these before a key, which names its curve again.
            "EC PARAMETERS" => {}
            "PUBLIC KEY" | "EC PUBLIC KEY" | "RSA PUBLIC KEY" => keys.push(der),
            // Trust settings may follow a certificate.
            _ if block.is_certificate() => {
                let first = Item::split(&der).map(|(first, _)| first.bytes.to_vec());
                keys.push(first.map_err(|error| hints::explain(Input::Bytes, &der, error))?);
            }
            _ => return Err(block.unexpected("a PUBLIC KEY or a CERTIFICATE")),
        }
    }
    match &keys[..] {
        [bytes] => from_binary(bytes, curve),
        _ => bail!(
            "the PEM holds {} public keys or certificates; it must hold one",
            keys.len()
        ),
    }
}

/// SPKI or a certificate.
pub(crate) fn from_der(der: &[u8], curve: Option<&Curve>) -> Result<Point> {
    let point = Item::only(der).and_then(|item| match item.members()?[..] {
        [first, _] if first.tag == Tag::Integer => {
            bail!("this is an RSA key or a signature, not an ECDSA key")
        }
        [_, _] => from_spki(item, curve),
        [_, _, _] => from_spki(CertificateParts::new(item)?.key, curve),
        _ => bail!("the DER is neither a public key nor a certificate"),
    });
    point.map_err(|error| hints::explain(Input::Bytes, der, error))
}

/// RFC 5480.
pub(crate) fn from_spki(spki: Item<'_>, curve: Option<&Curve>) -> Result<Point> {
    let [algorithm, bits] = spki.members()?[..] else {
        bail!("bad DER: malformed public key");
    };
    let (oid, parameters) = algorithm.algorithm()?;
    let kind = match oid.as_str() {
        EC_PUBLIC_KEY => {
            return point::from_prefixed(&curve::of_key(parameters, curve)?, bits.bits()?);
        }
        "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.10" => "an RSA",
        "1.2.840.10040.4.1" => "a DSA",
        "1.3.101.110" => "an X25519",
        "1.3.101.111" => "an X448",
        "1.3.101.112" => "an EdDSA (Ed25519)",
        "1.3.101.113" => "an EdDSA (Ed448)",
        _ => bail!("this is a key of the algorithm {oid}, not an ECDSA key"),
    };
    Err(other_kind_of_key(kind))
}
