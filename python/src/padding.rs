//! What rows of a fixed width do to their cells.
//!
//! NumPy's dtype S pads each cell with zeros, and drops all the last zeros when an item is taken
//! out, as pandas does in building a dataframe. So a cell's true length may be in doubt.

use anyhow::Result;
use escalar_cli::shared::Verdict;

/// Those of SHA-1, SHA-2 and SHA-3.
const DIGEST_LENGTHS: [usize; 5] = [20, 28, 32, 48, 64];

/// A cell's own last zeros lie within one number, of at most 1,024 bits.
const MAX_OWN_ZEROS: usize = 128;

pub fn without_zeros(cell: &[u8]) -> &[u8] {
    let zeros = cell.iter().rev().take_while(|&&byte| byte == 0).count();
    &cell[..cell.len() - zeros]
}

/// Whether it is what a cast to dtype S makes of a missing value.
pub fn is_cast_nan(cell: &[u8]) -> bool {
    matches!(without_zeros(cell), b"nan" | b"None" | b"<NA>")
}

/// Parses the whole cell, or else the cell with fewer of its last zeros.
pub fn parse_padded<T>(cell: &[u8], parse: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
    parse(cell).or_else(|error| {
        let shortest = without_zeros(cell).len();
        let mut lengths = (shortest..cell.len()).take(MAX_OWN_ZEROS + 1);
        let shorter = lengths.find_map(|len| parse(&cell[..len]).ok());
        shorter.filter(|_| shortest > 0).ok_or(error)
    })
}

/// An error, if a signature that is invalid for `digest` `holds` for a usual digest with more or
/// fewer last zeros. Which was meant is then unknown, so it can be called neither.
pub fn damaged_digest(
    digest: &[u8],
    is_packed: bool,
    holds: impl Fn(Vec<u8>) -> bool,
) -> Option<Verdict> {
    let may_be = |&len: &usize| match is_packed {
        true => (without_zeros(digest).len()..digest.len()).contains(&len),
        false => len > digest.len() && !DIGEST_LENGTHS.contains(&digest.len()),
    };
    let len = DIGEST_LENGTHS.into_iter().filter(may_be).find(|&len| {
        let mut other = digest.to_vec();
        other.resize(len, 0);
        holds(other)
    })?;
    Some(Verdict::Error(format!(
        "the digest has {} bytes, but the signature is for {len} that differ only by last zeros, \
         which NumPy's dtype S drops or adds; keep digests as bytes, or in dtype V",
        digest.len()
    )))
}
