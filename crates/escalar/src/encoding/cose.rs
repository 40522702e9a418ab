//! COSE keys (RFC 9052, Section 7, and RFC 9053, Section 7.1), as WebAuthn returns them.

use alloc::collections::BTreeMap;

use minicbor::Decoder;
use minicbor::data::Type;

use super::hints::{PRIVATE_KEY, other_kind_of_key};
use super::public_key::{Algorithm, PublicKey};
use super::{curve, point};
use crate::error::{Result, bail, error};
use crate::{Curve, Integer};

const KEY_TYPE: i64 = 1;
const ALGORITHM: i64 = 3;
const OPERATIONS: i64 = 4;
const CURVE: i64 = -1;
const X: i64 = -2;
const Y: i64 = -3;
const PRIVATE_SCALAR: i64 = -4;

/// Among the key's operations.
const VERIFY: i64 = 2;

/// Each value is a decoder that stands before it.
type Values<'a> = BTreeMap<i64, Decoder<'a>>;

/// The values under the labels from −4 to 4, other than null.
fn read_map(bytes: &[u8]) -> Result<Values<'_>> {
    let malformed = |cause: minicbor::decode::Error| match cause.position() {
        Some(position) if !cause.is_end_of_input() => error!("bad CBOR at byte {position}"),
        _ => error!("the CBOR is cut short"),
    };
    let mut decoder = Decoder::new(bytes);
    let mut values = BTreeMap::new();
    for _ in 0..decoder.map().map_err(malformed)?.unwrap_or(u64::MAX) {
        if decoder.datatype().map_err(malformed)? == Type::Break {
            decoder.set_position(decoder.position() + 1);
            break;
        }
        let label = decoder.probe().i64().ok();
        decoder.skip().map_err(malformed)?;
        if let Some(label @ PRIVATE_SCALAR..=OPERATIONS) = label
            && values.insert(label, decoder.clone()).is_some()
        {
            bail!("the COSE key has the label {label} twice");
        }
        decoder.skip().map_err(malformed)?;
    }
    if decoder.position() < bytes.len() {
        bail!(
            "{} trailing bytes after the COSE key",
            bytes.len() - decoder.position()
        );
    }
    values.retain(|_, value| value.clone().null().is_err());
    Ok(values)
}

pub(super) fn is_map(bytes: &[u8]) -> bool {
    read_map(bytes).is_ok()
}

pub(crate) fn from_bytes(bytes: &[u8], given: Option<&Curve>) -> Result<PublicKey> {
    let values = read_map(bytes)?;
    if values.contains_key(&PRIVATE_SCALAR) {
        bail!("{PRIVATE_KEY}");
    }
    let integer = |label| {
        values
            .get(&label)
            .and_then(|value| value.clone().i64().ok())
    };
    match integer(KEY_TYPE) {
        Some(2) => {}
        Some(1) => return Err(other_kind_of_key("an EdDSA or X25519")),
        Some(3) => return Err(other_kind_of_key("an RSA")),
        _ => bail!("the COSE key's type is not EC2"),
    }
    let name = match integer(CURVE) {
        Some(1) => "P-256",
        Some(2) => "P-384",
        Some(3) => "P-521",
        Some(8) => "secp256k1",
        Some(256) => "brainpoolP256r1",
        Some(257) => "brainpoolP320r1",
        Some(258) => "brainpoolP384r1",
        Some(259) => "brainpoolP512r1",
        _ => bail!("the COSE key's curve is missing or unknown"),
    };
    let curve = curve::agreeing(Curve::named(name)?, given)?;
    let coordinate = |label, name: &str| {
        let bytes = values
            .get(&label)
            .and_then(|value| value.clone().bytes().ok());
        bytes
            .map(Integer::from_be_bytes)
            .ok_or_else(|| error!("the COSE key has no {name}"))
    };
    let point = match values.get(&Y).and_then(|value| value.clone().bool().ok()) {
        Some(odd) => point::decompress(&curve, coordinate(X, "x")?, odd),
        None => curve.point(coordinate(X, "x")?, coordinate(Y, "y")?),
    };
    Ok(PublicKey {
        point: point?,
        algorithm: algorithm(&values),
    })
}

fn algorithm(values: &Values<'_>) -> Result<Option<Algorithm>> {
    if let Some(operations) = values.get(&OPERATIONS)
        && find_verify(operations.clone()).is_none()
    {
        bail!("the key is not for verifying: its key_ops is not a list with verify ({VERIFY})");
    }
    let read = |value: &Decoder<'_>| match (value.clone().i64(), value.clone().str()) {
        (Ok(number), _) => Ok(Algorithm::Number(number)),
        (_, Ok(name)) => Ok(Algorithm::Name(name.into())),
        _ => bail!("the COSE key's alg is neither a number nor a name"),
    };
    values.get(&ALGORITHM).map(read).transpose()
}

/// Looks through an array of numbers and names.
fn find_verify(mut operations: Decoder<'_>) -> Option<()> {
    for _ in 0..operations.array().ok()?.unwrap_or(u64::MAX) {
        if operations.datatype().ok()? == Type::Break {
            break;
        }
        if operations
            .probe()
            .i64()
            .is_ok_and(|number| number == VERIFY)
            || operations.probe().str().is_ok_and(|name| name == "verify")
        {
            return Some(());
        }
        operations.skip().ok()?;
    }
    None
}
