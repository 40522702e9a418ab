//! JSON Web Keys (RFC 7517 and RFC 7518, Section 6.2).

use escalar_chain::internal::quoted;
use serde_json::Value;

use super::hints::{PRIVATE_KEY, other_kind_of_key};
use super::public_key::{Algorithm, PublicKey};
use super::text::Encoding;
use super::{curve, json};
use crate::error::{Result, bail, error};
use crate::{Curve, Integer};

/// A key, or a set that holds one. Coordinates may have lost their leading zeros.
pub(crate) fn from_text(text: &str, given: Option<&Curve>) -> Result<PublicKey> {
    let document = json::parse(text)?;
    let key = json::only_item(&document, "keys")?;
    if is_set(&key["d"]) {
        bail!("{PRIVATE_KEY}");
    }
    match string(key, "kty")? {
        // Azure Key Vault marks the keys that it holds in hardware.
        "EC" | "EC-HSM" => {}
        "RSA" | "RSA-HSM" => return Err(other_kind_of_key("an RSA")),
        "OKP" | "OKP-HSM" => return Err(other_kind_of_key("an EdDSA or X25519")),
        "oct" | "oct-HSM" => return Err(other_kind_of_key("a symmetric")),
        _ => bail!("the JWK's \"kty\" is not \"EC\""),
    }
    let curve = curve::agreeing(Curve::named(string(key, "crv")?)?, given)?;
    let coordinate = |name: &str| -> Result<Integer> {
        let bytes = Encoding::Base64.decode(string(key, name)?);
        Ok(Integer::from_be_bytes(
            &bytes.map_err(|e| e.within(format_args!("JWK {name:?}")))?,
        ))
    };
    Ok(PublicKey {
        point: curve.point(coordinate("x")?, coordinate("y")?)?,
        algorithm: algorithm(key),
    })
}

/// RFC 7517, Sections 4.2 to 4.4.
fn algorithm(key: &Value) -> Result<Option<Algorithm>> {
    let optional = |name| is_set(&key[name]).then(|| string(key, name)).transpose();
    if let Some(other) = optional("use")?.filter(|purpose| *purpose != "sig") {
        bail!(
            "the key is not for signatures: its \"use\" is {}",
            quoted(other)
        );
    }
    match &key["key_ops"] {
        Value::Null => {}
        Value::Array(operations) if operations.contains(&"verify".into()) => {}
        _ => bail!("the key is not for verifying: its \"key_ops\" is not a list with \"verify\""),
    }
    Ok(optional("alg")?.map(|name| Algorithm::Name(name.into())))
}

/// Some servers write the members that they do not use as null or "".
fn is_set(member: &Value) -> bool {
    !member.is_null() && member != ""
}

fn string<'a>(key: &'a Value, name: &str) -> Result<&'a str> {
    key[name]
        .as_str()
        .ok_or_else(|| error!("the JWK has no string {name:?}"))
}
