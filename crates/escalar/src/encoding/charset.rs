//! Text as editors and spreadsheets save it.

use alloc::borrow::Cow;
use alloc::string::String;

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

/// An `id` that is not UTF-8 is what Excel's plain CSV writes: Windows-1252.
#[cfg(feature = "encoding_rs")]
pub fn decode_id(bytes: &[u8]) -> Cow<'_, str> {
    let legacy = || {
        encoding_rs::WINDOWS_1252
            .decode_without_bom_handling(bytes)
            .0
    };
    core::str::from_utf8(bytes).map_or_else(|_| legacy(), Cow::Borrowed)
}
