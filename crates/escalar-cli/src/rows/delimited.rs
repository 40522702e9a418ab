//! The cells of one CSV or TSV record (RFC 4180, with padding allowed around quotes).

use std::borrow::Cow;

use memchr::memchr;

pub struct Cell<'a> {
    /// Without its quotes, or else with any padding.
    pub bytes: Cow<'a, [u8]>,
    pub is_quoted: bool,
    /// Whether there is white space at either end, outside any quotes.
    pub is_padded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuoteFault {
    Unclosed,
    TextAfterClosing,
}

impl QuoteFault {
    pub fn cause(self) -> &'static str {
        match self {
            Self::Unclosed => "an unclosed quote",
            Self::TextAfterClosing => "text after a closing quote",
        }
    }
}

/// The length of a quoted cell's inside, given what follows its opening quote.
pub fn closing_quote(inside: &[u8]) -> Option<usize> {
    let mut start = 0;
    loop {
        let quote = start + memchr(b'"', &inside[start..])?;
        if inside.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        start = quote + 2;
    }
}

/// The cells, up to and including the first fault.
pub fn cells(record: &[u8], delimiter: u8) -> impl Iterator<Item = Result<Cell<'_>, QuoteFault>> {
    let mut rest = Some(record);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let mut up_to_delimiter = |text| match memchr(delimiter, text) {
            Some(end) => {
                rest = Some(&text[end + 1..]);
                end
            }
            None => text.len(),
        };
        let padding = text
            .iter()
            .take_while(|&&c| c != delimiter && matches!(c, b' ' | b'\t'))
            .count();
        let Some(inside) = text[padding..].strip_prefix(b"\"") else {
            let bytes = &text[..up_to_delimiter(text)];
            let is_padded = bytes.trim_ascii().len() < bytes.len();
            return Some(Ok(Cell {
                bytes: bytes.into(),
                is_quoted: false,
                is_padded,
            }));
        };
        let Some(end) = closing_quote(inside) else {
            return Some(Err(QuoteFault::Unclosed));
        };
        let after = &inside[end + 1..];
        let after = &after[..up_to_delimiter(after)];
        if !after.trim_ascii().is_empty() {
            rest = None;
            return Some(Err(QuoteFault::TextAfterClosing));
        }
        let is_padded = padding + after.len() > 0;
        Some(Ok(Cell {
            bytes: unescape(&inside[..end]),
            is_quoted: true,
            is_padded,
        }))
    })
}

/// Turns each doubled quote into one.
fn unescape(inside: &[u8]) -> Cow<'_, [u8]> {
    if memchr(b'"', inside).is_none() {
        return inside.into();
    }
    let mut is_second = true;
    let keep = |&&c: &&u8| {
        is_second ^= c == b'"';
        c != b'"' || is_second
    };
    inside.iter().filter(keep).copied().collect()
}
