//! The top of a batch file: its titles, its header, and so its format.

use anyhow::{Result, bail, ensure};
use escalar::internal::{integer_from_file, refuse_container};

use super::delimited::cells;
use super::lines::Lines;
use super::{Column, MAX_ROW_BYTES};

const MAX_TITLE_LINES: usize = 50;
/// Only so much of a line above the header is kept. No title is as long.
const MAX_TITLE_BYTES: usize = 4096;
pub const DELIMITERS: [u8; 4] = *b",\t;|";

/// What a command expects of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    /// `verify --batch`.
    Signatures,
    /// `mul --batch`.
    Products,
    /// `mul --points`, which needs no header.
    Points,
}

impl Schema {
    /// The column that marks the header.
    fn anchor(self) -> &'static str {
        match self {
            Self::Signatures => "signature (or r and s)",
            Self::Products => "scalar",
            Self::Points => "point",
        }
    }

    /// The columns by which a row can be told from prose.
    pub(super) fn telltales(self) -> &'static [Column] {
        match self {
            Self::Signatures => &[Column::Signature, Column::R, Column::Key, Column::Digest],
            Self::Products => &[Column::Scalar],
            Self::Points => &[Column::Point, Column::X, Column::S],
        }
    }

    /// Whether a cell looks like their data.
    pub(super) fn is_plausible(self, cell: &[u8]) -> bool {
        let consists_of = |more: &[u8]| {
            !cell.is_empty()
                && cell
                    .iter()
                    .all(|c| c.is_ascii_hexdigit() || more.contains(c))
        };
        let is_base64 = || {
            cell.iter()
                .all(|c| c.is_ascii_alphanumeric() || b"+/-_=:".contains(c))
        };
        match self {
            Self::Signatures => {
                cell.len() >= 36 && is_base64() || cell.len() >= 16 && consists_of(b"\\x: ")
            }
            Self::Products => cell.iter().any(u8::is_ascii_digit) && consists_of(b"xX+-*^() "),
            Self::Points => {
                let cell = cell.strip_prefix(b"infinity:").unwrap_or(cell);
                let is_pair = cell.iter().any(|c| DELIMITERS.contains(c));
                is_pair && consists_of(b"xX+-*^(),.;\t\" ") || consists_of(b"xXgGoO:\" ")
            }
        }
    }
}

/// How a file's rows are written.
#[derive(Debug)]
pub(super) enum Format {
    JsonLines,
    Delimited(Header),
    /// Each line is a point.
    Bare,
}

#[derive(Debug)]
pub(super) struct Header {
    pub delimiter: u8,
    pub columns: Vec<Option<Column>>,
    pub headings: Vec<String>,
    pub is_padded: bool,
}

impl Header {
    /// Whether a line above the header is a row, as sorting or joining files leaves there.
    fn is_row(&self, line: &[u8], schema: Schema) -> bool {
        let is_data = |cell: &[u8]| match schema {
            // Unlike a date or a word made of hex digits.
            Schema::Products => {
                let text = std::str::from_utf8(cell);
                text.is_ok_and(|text| integer_from_file(text).is_ok())
            }
            _ => {
                schema.is_plausible(cell)
                    && (cell.len() == 1 || cell.iter().any(u8::is_ascii_digit))
            }
        };
        let mut by_column = cells(line, self.delimiter).flatten().zip(&self.columns);
        // The other file may have had other columns, but only data has 256 bits in a cell.
        let is_long_data = |cell: &[u8]| {
            cell.len() >= 64
                && Schema::Signatures.is_plausible(cell)
                && cell.iter().any(u8::is_ascii_digit)
        };
        let mut anywhere = line.split(|c| DELIMITERS.contains(c) || *c == b'"');
        line.len() == MAX_TITLE_BYTES
            || anywhere.any(|cell| is_long_data(cell.trim_ascii()))
            || by_column.any(|(cell, column)| {
                column.is_some_and(|column| schema.telltales().contains(&column))
                    && is_data(cell.bytes.trim_ascii())
            })
    }
}

/// Whether a line holds nothing but padding and empty cells.
pub(super) fn is_blank(line: &[u8]) -> bool {
    let is_filler =
        |c: &u8| c.is_ascii_whitespace() || DELIMITERS.contains(c) || matches!(c, b'"' | 0x1a);
    (line.iter().all(is_filler) || line == "\u{a0}".as_bytes())
        && line.iter().filter(|&&c| c == b'"').count() % 2 == 0
}

/// Reads up to the first row, and returns the lines above it that may be rows. Above a header those
/// are the ones that look so; where there is none, all are, but comments (`# …`).
pub(super) fn read(lines: &mut Lines, schema: Schema) -> Result<(Format, Vec<Vec<u8>>)> {
    while lines.peek().is_none() && !lines.at_end() {
        lines.read_more()?;
    }
    if let Some(first) = lines.peek() {
        refuse_container(&lines.text()[first])?;
    }
    let mut titles = Vec::<Vec<u8>>::new();
    // A lone heading is the header unless a fuller one follows.
    let mut lone_heading = None;
    let (format, has_header) = loop {
        let span = match lines.peek() {
            Some(span) if titles.len() <= MAX_TITLE_LINES && span.len() <= MAX_ROW_BYTES => span,
            None if !lines.at_end() => {
                lines.read_more()?;
                continue;
            }
            _ if lone_heading.is_some() => break (lone_heading.unwrap_or(Format::Bare), true),
            None if titles.is_empty() => bail!("it is empty"),
            Some(span) if lines.text()[span.clone()].starts_with(b"{") => {
                break (Format::JsonLines, false);
            }
            _ if schema == Schema::Points => break (Format::Bare, false),
            _ => bail!(
                "found neither a header with the column {} nor a JSON object on a line",
                schema.anchor()
            ),
        };
        let whole = &lines.text()[span.clone()];
        let line = whole.trim_ascii();
        if is_blank(line) {
            lines.use_up(&span);
            continue;
        }
        let is_array = titles.is_empty() && (line == b"[" || line.starts_with(b"[{"));
        ensure!(
            !is_array,
            "it is a JSON array; write one object per line (JSON Lines)"
        );
        if let Some(format) = as_header(whole, schema)? {
            let is_lone = !line.iter().any(|c| DELIMITERS.contains(c));
            lines.use_up(&span);
            if !is_lone {
                break (format, true);
            }
            lone_heading = Some(format);
            continue;
        }
        if let Some(format) = lone_heading {
            break (format, true);
        }
        if line
            .strip_prefix(b"{")
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
        {
            break (Format::JsonLines, false);
        }
        if schema == Schema::Points && schema.is_plausible(line) {
            break (Format::Bare, false);
        }
        titles.push(whole[..whole.len().min(MAX_TITLE_BYTES)].to_vec());
        lines.use_up(&span);
    };
    // Spreadsheets write `sep=;` on top, but a failed formula as `#N/A`.
    titles.retain(|title| {
        let start = title.trim_ascii();
        !start.starts_with(b"# ") && !start.starts_with(b"sep=")
    });
    match &format {
        Format::Delimited(header) => titles.retain(|title| header.is_row(title, schema)),
        // A point there would have ended the search.
        _ if has_header => titles.clear(),
        _ => {}
    }
    Ok((format, titles))
}

fn as_header(line: &[u8], schema: Schema) -> Result<Option<Format>> {
    let letters = line
        .iter()
        .filter(|c| !b",;\t\" ".contains(c))
        .map(u8::to_ascii_lowercase);
    if schema == Schema::Points
        && matches!(
            &letters.take(6).collect::<Vec<_>>()[..],
            b"point" | b"xy" | b"scd"
        )
    {
        return Ok(Some(Format::Bare));
    }
    let with = |delimiter: u8| {
        let headings: Vec<_> = cells(line, delimiter).collect::<Result<_, _>>().ok()?;
        Some(Header {
            delimiter,
            columns: headings
                .iter()
                .map(|cell| Column::named(&cell.bytes))
                .collect(),
            headings: (headings
                .iter()
                .map(|cell| String::from_utf8_lossy(&cell.bytes).trim().into()))
            .collect(),
            is_padded: 2 * headings.iter().filter(|cell| cell.is_padded).count() >= headings.len(),
        })
    };
    let is_header = |header: &Header| {
        let has = |column| header.columns.contains(&Some(column));
        match schema {
            Schema::Signatures => {
                has(Column::Signature) && header.columns.iter().flatten().count() > 1
                    || has(Column::R) && has(Column::S)
            }
            Schema::Products => has(Column::Scalar),
            Schema::Points => {
                has(Column::Point)
                    || has(Column::X) && has(Column::Y)
                    || has(Column::S) && has(Column::C) && has(Column::D)
            }
        }
    };
    let Some(header) = DELIMITERS.into_iter().filter_map(with).find(is_header) else {
        return Ok(None);
    };
    let mut seen = Vec::new();
    for column in header.columns.iter().flatten() {
        ensure!(
            !seen.contains(column),
            "the header has the column {} twice",
            column.name()
        );
        seen.push(*column);
    }
    Ok(Some(Format::Delimited(header)))
}
