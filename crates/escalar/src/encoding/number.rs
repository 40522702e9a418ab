//! Integers in files, which a spreadsheet may have rewritten.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use escalar_chain::internal::quoted;

use crate::Integer;
use crate::error::{Result, bail};

/// A spreadsheet keeps this many significant digits, and pads with zeros after them.
const KEPT_DIGITS: usize = 15;

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text has the shape of `(1225)`, `1,225` or `8.41E+05`.
pub(super) fn is_rewritten(text: &str) -> bool {
    let is_formatted = |text: &str| {
        let is_part = |c: char| c.is_ascii_digit() || ",.' \u{a0}\u{202f}".contains(c);
        text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(is_part)
    };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    match (
        text.strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')')),
        unsigned.split_once(['E', 'e']),
    ) {
        (Some(inside), _) => is_formatted(inside),
        (None, Some((mantissa, exponent))) => {
            is_formatted(mantissa) && is_digits(exponent.trim_start_matches(['+', '-']))
        }
        (None, None) => is_formatted(unsigned) && !is_digits(unsigned),
    }
}

/// Whether the text has the shape of `2024-01-05`, `5-1-24`, `2024-01`, `5-Jan` or `1/5/2024`, with
/// or without a time after it. Some of these would pass for subtractions.
fn is_date(text: &str) -> bool {
    let date = text.split([' ', 'T']).next().unwrap_or(text);
    let parts: Vec<&str> = date.split(['-', '/']).take(4).collect();
    let is_name = |part: &&str| part.len() == 3 && part.chars().all(char::is_alphabetic);
    let is_number = |part: &&str| is_digits(part) && matches!(part.len(), 1 | 2 | 4);
    let is_month = |part: &str| matches!(part.parse(), Ok(1..=12u8));
    let is_year = |part: &str| matches!(part.parse(), Ok(1900..=2099u16));
    let is_padded = |part: &str| part.len() == 2 && part.starts_with('0');
    parts.iter().all(|part| is_number(part) || is_name(part))
        && match parts[..] {
            [_, _] | [_, _, _] if parts.iter().any(is_name) => parts.iter().any(is_number),
            [a, b] => is_padded(a) || is_padded(b) || is_year(a) && is_month(b),
            [a, b, c] => (is_month(a) || is_month(b)) && (a.len() == 4 || c.len() > 1),
            _ => false,
        }
}

/// The digits of a rewritten number, if it shows them all and can be read in one way only.
fn exact_digits(text: &str) -> Option<String> {
    if let Some((mantissa, exponent)) = text.split_once(['E', 'e']) {
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let (units, rest) = fraction.split_at_checked(exponent.parse().ok()?)?;
        let digits = format!("{whole}{units}");
        let is_exact = whole.len() == 1
            && digits.len() <= KEPT_DIGITS
            && rest.bytes().all(|digit| digit == b'0');
        return Some(digits).filter(|digits| is_exact && is_digits(digits));
    }
    // Three digits after a lone mark could be thousands or decimals.
    let (whole, has_decimals) = match text.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|digit| digit == b'0') => {
            (whole, true)
        }
        _ => (text, false),
    };
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(whole.into());
    };
    let digits = whole.replace(mark, "");
    let mut groups = whole.split(mark);
    let is_grouped = groups.next()?.len() <= 3 && groups.all(|group| group.len() == 3);
    let is_ambiguous = matches!(mark, '.' | ',') && digits.len() <= 6 && !has_decimals;
    Some(digits).filter(|digits| {
        is_grouped && !is_ambiguous && digits.len() <= KEPT_DIGITS && is_digits(digits)
    })
}

/// An integer or an expression, as a cell of a file holds it.
pub fn from_file(text: &str) -> Result<Integer> {
    let text = text.trim();
    if is_date(text) {
        bail!(
            "{} looks like a date, which a spreadsheet may have made of a number; save the column \
             as text, or write a subtraction with spaces",
            quoted(text)
        );
    }
    if !is_rewritten(text) {
        return Ok(text.parse()?);
    }
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    match exact_digits(unsigned) {
        Some(digits) => Ok(format!("{sign}{digits}").parse()?),
        None => bail!(
            "{} looks like a number that a spreadsheet rewrote, and its exact value is lost or \
             ambiguous; save the column as text",
            quoted(text)
        ),
    }
}
