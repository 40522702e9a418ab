//! Public keys: telling the forms apart, SubjectPublicKeyInfo, and refusing what is not one.

use alloc::vec::Vec;

use der::Tag;
use escalar_chain::internal::quoted;

use super::asn1::{CertificateParts, Item};
use super::text::{Encoding, decode_text};
use super::{check_size, cose, curve, jwk, pem, point};
use crate::error::{Error, Result, bail, error};
use crate::{Curve, Point};

pub(crate) const EC_PUBLIC_KEY: &str = "1.2.840.10045.2.1";

pub(super) fn private_key_error() -> Error {
    error!("this is a private key; escalar runs in variable time and takes public keys only")
}

pub(super) fn other_kind_error(kind: &str) -> Error {
    error!("this is {kind} key, not an ECDSA key")
}

pub(crate) fn from_file(file: &[u8], curve: Option<&Curve>) -> Result<Point> {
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
    } else if ["ssh-", "ecdsa-sha2-", "sk-"]
        .iter()
        .any(|kind| text.starts_with(kind))
        && text.contains(' ')
    {
        bail!("this is an OpenSSH key; convert an ECDSA one with ssh-keygen -e -m PKCS8")
    } else if is_text
        && text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(',')
        && text.len() > 4
    {
        let curve =
            curve.ok_or_else(|| error!("a point written as x,y needs its curve: give it"))?;
        point::from_file(curve, &text)
    } else {
        Encoding::read_any(file, |bytes| from_binary(bytes, curve))
    }
}

/// Whether `bytes` is one SEQUENCE of several well-formed members, which a point hardly ever is.
fn is_structure(bytes: &[u8]) -> bool {
    let members = || Item::only(bytes).and_then(Item::members);
    bytes.first() == Some(&0x30) && members().is_ok_and(|members| members.len() >= 2)
}

/// A key in any binary form. Bare x‖y may begin with any byte, so structured forms go first.
pub fn from_binary(bytes: &[u8], curve: Option<&Curve>) -> Result<Point> {
    let structured = match bytes.first() {
        Some(0x30) => Some(from_der(bytes, curve)),
        Some(0xa0..=0xbf) => Some(cose::from_bytes(bytes, curve)),
        _ => None,
    };
    match (structured, curve) {
        (Some(Ok(point)), _) => Ok(point),
        (Some(Err(error)), Some(curve)) if point::is_point_length(curve, bytes.len()) => {
            point::from_bytes(curve, bytes)
                .map_err(|other| if is_structure(bytes) { error } else { other })
        }
        (Some(Err(error)), Some(_)) => Err(error),
        (Some(Err(error)), None) if is_structure(bytes) || cose::is_map(bytes) => Err(error),
        (Some(Err(error)), None) => bail!("{error}; if this is a bare point, give its curve"),
        (None, Some(curve)) => point::from_bytes(curve, bytes),
        (None, None) => {
            bail!("not SPKI, a certificate, JWK or COSE; if this is a bare point, give its curve")
        }
    }
}

pub(crate) fn from_pem(text: &str, curve: Option<&Curve>) -> Result<Point> {
    let mut keys = Vec::new();
    for block in pem::blocks(text) {
        let der = block.der()?;
        match block.label {
            // OpenSSL writes these before a key, which names its curve again.
            "EC PARAMETERS" => {}
            "PUBLIC KEY" | "EC PUBLIC KEY" | "RSA PUBLIC KEY" => keys.push(der),
            // Trust settings may follow a certificate.
            _ if block.is_certificate() => keys.push(Item::split(&der)?.0.bytes.to_vec()),
            other => bail!(
                "expected a PUBLIC KEY or a CERTIFICATE, found {}",
                quoted(other)
            ),
        }
    }
    match &keys[..] {
        [der] => from_der(der, curve),
        _ => bail!(
            "the PEM holds {} public keys or certificates; it must hold one",
            keys.len()
        ),
    }
}

/// SPKI or a certificate.
pub(crate) fn from_der(der: &[u8], curve: Option<&Curve>) -> Result<Point> {
    let item = Item::only(der)?;
    refuse_other_keys(item)?;
    match item.members()?.len() {
        2 => from_spki(item, curve),
        3 => from_spki(CertificateParts::new(item)?.key, curve),
        _ => bail!("the DER is neither a public key nor a certificate"),
    }
}

/// Knows private keys (PKCS #8, plain or encrypted; SEC 1; PKCS #1; PKCS #12) and bare RSA keys by shape.
pub(crate) fn refuse_other_keys(item: Item<'_>) -> Result<()> {
    use Tag::{Integer, OctetString, Sequence};
    let tags: Vec<Tag> = item
        .members()
        .unwrap_or_default()
        .iter()
        .map(|m| m.tag)
        .collect();
    match tags[..] {
        [Integer, Sequence, OctetString, ..]
        | [Integer | Sequence, OctetString, ..]
        | [Integer, Sequence]
        | [Integer, Sequence, Sequence]
        | [Integer, Integer, Integer, ..] => Err(private_key_error()),
        [Integer, Integer] => bail!("this is an RSA key or a signature, not an ECDSA key"),
        _ => Ok(()),
    }
}

/// RFC 5480.
pub(crate) fn from_spki(spki: Item<'_>, curve: Option<&Curve>) -> Result<Point> {
    let [algorithm, bits] = spki.members()?[..] else {
        bail!("bad DER: malformed public key");
    };
    let (oid, parameters) = algorithm.algorithm()?;
    let kind = match oid.as_str() {
        EC_PUBLIC_KEY => {
            return point::from_bytes(&curve::of_key(parameters, curve)?, bits.bits()?);
        }
        "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.10" => "an RSA",
        "1.2.840.10040.4.1" => "a DSA",
        "1.3.101.110" => "an X25519",
        "1.3.101.111" => "an X448",
        "1.3.101.112" => "an EdDSA (Ed25519)",
        "1.3.101.113" => "an EdDSA (Ed448)",
        _ => bail!("this is a key of the algorithm {oid}, not an ECDSA key"),
    };
    Err(other_kind_error(kind))
}
