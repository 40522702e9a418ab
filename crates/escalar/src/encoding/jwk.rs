//! JSON Web Keys (RFC 7517 and RFC 7518, Section 6.2).

use super::key::{other_kind_error, private_key_error};
use super::text::Encoding;
use super::{curve, json};
use crate::error::{Result, bail, error};
use crate::{Curve, Integer, Point};

/// A key, or a set that holds one. Coordinates may have lost their leading zeros.
pub(crate) fn from_text(text: &str, given: Option<&Curve>) -> Result<Point> {
    let document = json::parse(text)?;
    let key = json::only_item(&document, "keys")?;
    if key.get("d").is_some() {
        return Err(private_key_error());
    }
    let member = |name: &str| {
        key[name]
            .as_str()
            .ok_or_else(|| error!("the JWK has no string {name:?}"))
    };
    match member("kty")? {
        "EC" => {}
        "RSA" => return Err(other_kind_error("an RSA")),
        "OKP" => return Err(other_kind_error("an EdDSA or X25519")),
        "oct" => return Err(other_kind_error("a symmetric")),
        _ => bail!("the JWK's \"kty\" is not \"EC\""),
    }
    let curve = curve::agreeing(Curve::named(member("crv")?)?, given)?;
    let coordinate = |name: &str| -> Result<Integer> {
        let bytes = Encoding::Base64.decode(member(name)?);
        Ok(Integer::from_be_bytes(
            &bytes.map_err(|e| e.within(format_args!("JWK {name:?}")))?,
        ))
    };
    curve.point(coordinate("x")?, coordinate("y")?)
}
