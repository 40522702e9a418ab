//! Files whose bytes may be written in hex or base64.

use alloc::borrow::Cow;

use super::charset::decode_text;
use super::hints::{self, Input};
use super::pem;
use super::text::{Encoding, hex_symbols};
use crate::error::{Result, error};

/// Parses the bytes of a file that is hex, base64 or binary. A failure names the likeliest cause.
pub fn read_any<T>(file: &[u8], parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    parse(&unwrap_any(file)?).map_err(|error| {
        let text = decode_text(file);
        if let Some(block) = pem::blocks(&text).next() {
            return block
                .der()
                .err()
                .unwrap_or_else(|| error!("it is a PEM block, which does not belong here"));
        }
        let is_almost_hex = strays(&text) <= text.len() / 16;
        let stray = Encoding::Hex.decode(&text).err().filter(|_| is_almost_hex);
        let error = hints::explain(Input::Text, text.as_bytes(), stray.unwrap_or(error));
        hints::explain(Input::File, file, error)
    })
}

/// The bytes of a file that is hex, or else base64, or else binary.
///
/// Text made of hex digits alone is hex even if one is missing, which is then the error.
pub(crate) fn unwrap_any(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    let text = decode_text(file);
    if !text.is_empty() && strays(&text) == 0 {
        return Encoding::Hex.decode(&text).map(Cow::Owned);
    }
    let decoded = Encoding::Base64
        .decode(&text)
        .ok()
        .filter(|bytes| !bytes.is_empty());
    Ok(decoded.map_or(Cow::Borrowed(file), Cow::Owned))
}

/// How many characters do not belong in hex.
fn strays(text: &str) -> usize {
    hex_symbols(text).filter(|c| !c.is_ascii_hexdigit()).count()
}
