//! Bytes written as text.

use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::hints::{self, Input};
use crate::error::{Result, bail, error};

/// A way to write bytes as text. Errors give a position, never the text: it may be a private key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Either case, with any colons, white space, and `0x` or PostgreSQL's `\x` as prefixes.
    Hex,
    /// Standard or URL-safe, padded or not, with any white space.
    Base64,
}

impl Encoding {
    /// The bytes that `text` stands for.
    pub fn decode(self, text: &str) -> Result<Vec<u8>> {
        let bytes = match self {
            Self::Hex => const_hex::decode(text).or_else(|_| untidy_hex(text)),
            Self::Base64 => STANDARD_PAD_INDIFFERENT
                .decode(text)
                .or_else(|_| untidy_base64(text)),
        };
        bytes.map_err(|error| hints::explain(Input::Text, text.as_bytes(), error))
    }
}

fn hex_groups(text: &str) -> impl Iterator<Item = &str> {
    let groups = text.split(|c: char| c == ':' || c.is_whitespace());
    groups.map(|group| {
        // PostgreSQL's COPY doubles the backslash, except in CSV.
        let mut prefixes = ["0x", "0X", "\\x", "\\\\x"].into_iter();
        prefixes
            .find_map(|prefix| group.strip_prefix(prefix))
            .unwrap_or(group)
    })
}

/// The digits of untidy hex, and whatever else stands among them.
pub(super) fn hex_symbols(text: &str) -> impl Iterator<Item = char> {
    hex_groups(text).flat_map(str::chars)
}

fn untidy_hex(text: &str) -> Result<Vec<u8>> {
    if text.contains(['.', ',', '+']) && super::number::is_rewritten(text.trim()) {
        bail!(
            "not hex: it looks like a number that a spreadsheet rewrote; save the column as text"
        );
    }
    let digits: String = hex_groups(text).collect();
    if let Some(position) = digits.chars().position(|c| !c.is_ascii_hexdigit()) {
        bail!("not hex: what follows digit {position} is not a hex digit");
    }
    if digits.len() % 2 == 1 {
        bail!("hex with an odd number of digits ({})", digits.len());
    }
    // "a:b" has lost zeros; it does not mean "ab".
    if text
        .split(':')
        .any(|part| hex_groups(part).map(str::len).sum::<usize>() % 2 == 1)
    {
        bail!("hex with an odd number of digits between two colons");
    }
    const_hex::decode(digits).map_err(|_| error!("not hex"))
}

fn untidy_base64(text: &str) -> Result<Vec<u8>> {
    let standard = |c: char| match c {
        '-' => '+',
        '_' => '/',
        _ => c,
    };
    let symbols: String = text
        .chars()
        .filter(|c| !c.is_whitespace())
        .map(standard)
        .collect();
    STANDARD_PAD_INDIFFERENT
        .decode(symbols)
        .map_err(|error| match error {
            base64::DecodeError::InvalidByte(position, _) => {
                error!("not base64: what follows symbol {position} is not a base64 symbol")
            }
            _ => error!("not base64: it is cut short, or its padding is wrong"),
        })
}
