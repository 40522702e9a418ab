//! Curves, points, keys and certificates in the forms in which people bring them.

pub(crate) mod asn1;
pub(crate) mod charset;
mod claims;
pub(crate) mod cose;
pub(crate) mod curve;
pub(crate) mod hints;
pub(crate) mod json;
pub(crate) mod jwk;
pub(crate) mod key;
pub(crate) mod number;
pub(crate) mod pem;
pub(crate) mod point;
pub(crate) mod public_key;
pub(crate) mod text;
pub(crate) mod wrapping;
pub(crate) mod x509;

use crate::error::{Result, bail};

/// The largest key, signature, certificate or curve file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

pub(crate) fn check_size(file: &[u8]) -> Result<()> {
    match file.len() {
        0 => bail!("it is empty"),
        1..=MAX_FILE_BYTES => Ok(()),
        _ => bail!("it is larger than the limit of 16 MiB"),
    }
}
