//! Text as editors save it, and bytes written as text.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use crate::error::{Result, bail, error};

/// How to read two bytes if `start` begins UTF-16 text: it has a byte-order mark, or is ASCII with
/// every other byte zero.
pub fn utf16_order(start: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match start {
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// A file as text, from UTF-8 or UTF-16, without its byte-order mark or outer white space.
/// Whatever is not text becomes U+FFFD.
pub fn decode_text(file: &[u8]) -> Cow<'_, str> {
    let text = match (utf16_order(file), file.as_chunks()) {
        (Some(unit), (pairs, [])) => {
            let chars = char::decode_utf16(pairs.iter().copied().map(unit));
            Cow::Owned(
                chars
                    .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
                    .collect(),
            )
        }
        _ => String::from_utf8_lossy(file),
    };
    // Ctrl-Z ends some files from DOS.
    let is_margin = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
    match text {
        Cow::Borrowed(text) => Cow::Borrowed(text.trim_matches(is_margin)),
        Cow::Owned(text) => Cow::Owned(text.trim_matches(is_margin).into()),
    }
}

/// A way to write bytes as text. Errors give a position, never the text: it may be a private key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Either case, with any colons, white space and `0x` prefixes.
    Hex,
    /// Standard or URL-safe, padded or not, with any white space.
    Base64,
}

impl Encoding {
    /// The bytes that `text` stands for.
    pub fn decode(self, text: &str) -> Result<Vec<u8>> {
        match self {
            Self::Hex => const_hex::decode(text).or_else(|_| untidy_hex(text)),
            Self::Base64 => STANDARD_PAD_INDIFFERENT
                .decode(text)
                .or_else(|_| untidy_base64(text)),
        }
    }

    /// Parses the bytes of a file that is hex, base64 or binary. If that fails on text that is almost hex, the
    /// stray character is the likelier cause.
    pub fn read_any<T>(file: &[u8], parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        parse(&Self::unwrap_any(file)?).map_err(|error| {
            let text = decode_text(file);
            if let Some(block) = super::pem::blocks(&text).next() {
                return block
                    .der()
                    .err()
                    .unwrap_or_else(|| error!("it is a PEM block, which does not belong here"));
            }
            let strays = hex_groups(&text)
                .flat_map(str::chars)
                .filter(|c| !c.is_ascii_hexdigit());
            let is_almost_hex = strays.count() <= text.len() / 16;
            Self::Hex
                .decode(&text)
                .err()
                .filter(|_| is_almost_hex)
                .unwrap_or(error)
        })
    }

    /// The bytes of a file that is hex, or else base64, or else binary.
    ///
    /// Text made of hex digits alone is hex even if one is missing, which is then the error.
    pub(crate) fn unwrap_any(file: &[u8]) -> Result<Cow<'_, [u8]>> {
        let text = decode_text(file);
        if !text.is_empty() && hex_groups(&text).all(is_hex) {
            return Self::Hex.decode(&text).map(Cow::Owned);
        }
        let decoded = Self::Base64
            .decode(&text)
            .ok()
            .filter(|bytes| !bytes.is_empty());
        Ok(decoded.map_or(Cow::Borrowed(file), Cow::Owned))
    }
}

fn hex_groups(text: &str) -> impl Iterator<Item = &str> {
    let groups = text.split(|c: char| c == ':' || c.is_whitespace());
    groups.map(|group| {
        group
            .strip_prefix("0x")
            .or(group.strip_prefix("0X"))
            .unwrap_or(group)
    })
}

fn is_hex(group: &str) -> bool {
    group.bytes().all(|byte| byte.is_ascii_hexdigit())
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
