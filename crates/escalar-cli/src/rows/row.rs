//! One row's cells, by column, and its line of output.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Result, anyhow, bail};
use escalar::internal::decode_id;

use super::delimited::cells;
use super::header::{DELIMITERS, Format, Header};
use super::json::{self, Value};
use crate::output::printable;

/// The columns that any command reads. Others are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Id,
    Curve,
    Hash,
    Key,
    Signature,
    Digest,
    Message,
    MessageText,
    Scalar,
    Point,
    X,
    Y,
    S,
    C,
    D,
}

const COLUMNS: [(Column, &str); 15] = [
    (Column::Id, "id"),
    (Column::Curve, "curve"),
    (Column::Hash, "hash"),
    (Column::Key, "key"),
    (Column::Signature, "signature"),
    (Column::Digest, "digest"),
    (Column::Message, "message"),
    (Column::MessageText, "message_text"),
    (Column::Scalar, "scalar"),
    (Column::Point, "point"),
    (Column::X, "x"),
    (Column::Y, "y"),
    (Column::S, "s"),
    (Column::C, "c"),
    (Column::D, "d"),
];

impl Column {
    pub fn name(self) -> &'static str {
        COLUMNS[self as usize].1
    }

    /// Case and padding are ignored, and a space or `-` equals `_`.
    pub(super) fn named(heading: &[u8]) -> Option<Self> {
        let heading = std::str::from_utf8(heading).ok()?.trim();
        let fold = |c: u8| {
            if matches!(c, b' ' | b'-') {
                b'_'
            } else {
                c.to_ascii_lowercase()
            }
        };
        let found = COLUMNS
            .iter()
            .find(|(_, name)| heading.bytes().map(fold).eq(name.bytes()));
        found.map(|(column, _)| *column)
    }
}

/// A value in a line of JSON.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Text(&'a str),
    Raw(&'static str),
}

/// A data row.
pub struct Row<'a> {
    /// From 1, counting data rows only.
    number: u64,
    cells: [Option<Cow<'a, [u8]>>; COLUMNS.len()],
    /// Whether it has a cell under a name that no command reads.
    pub has_unknown: bool,
    /// Why the row as a whole cannot be read. Its `id` may still be there.
    fault: Option<String>,
}

impl<'a> Row<'a> {
    pub(super) fn new(number: u64, record: &'a [u8], format: &Format, fault: Option<&str>) -> Self {
        let mut row = Self {
            number,
            cells: Default::default(),
            has_unknown: false,
            fault: None,
        };
        let filled = match format {
            Format::JsonLines => row.fill_from_json(record),
            Format::Delimited(header) => row.fill_from_cells(record, header),
            Format::Bare => {
                // A spreadsheet quotes a cell that holds a comma, and may add empty columns.
                let is_margin = |c: &u8| DELIMITERS.contains(c) || matches!(c, b' ' | b'"');
                let start = record.iter().take_while(|c| is_margin(c)).count();
                let end = record
                    .iter()
                    .rposition(|c| !is_margin(c))
                    .map_or(start, |end| end + 1);
                let point = record[start..end].iter().filter(|&&c| c != b'"');
                row.cells[Column::Point as usize] = Some(point.copied().collect());
                Ok(())
            }
        };
        row.fault = fault
            .map(String::from)
            .or(filled.err().map(|error| error.to_string()));
        row
    }

    fn fill_from_cells(&mut self, record: &'a [u8], header: &Header) -> Result<()> {
        let (mut others_are_padded, mut message_is_padded) = (false, false);
        // An unquoted message in the last column may have owned a delimiter that follows it.
        let mut ends_in_bare_message = false;
        for (i, cell) in cells(record, header.delimiter).enumerate() {
            let cell = cell.map_err(|fault| anyhow!("{} in cell {}", fault.cause(), i + 1))?;
            let column = match header.columns.get(i) {
                None if cell.bytes.trim_ascii().is_empty() && !ends_in_bare_message => continue,
                None => bail!(
                    "too many cells: the header has {}; a cell that holds {:?} needs quotes",
                    header.columns.len(),
                    char::from(header.delimiter)
                ),
                Some(column) => *column,
            };
            ends_in_bare_message = column == Some(Column::MessageText) && !cell.is_quoted;
            message_is_padded |= ends_in_bare_message && cell.is_padded;
            self.has_unknown |= column.is_none() && !cell.bytes.trim_ascii().is_empty();
            let Some(column) = column else { continue };
            others_are_padded |=
                cell.is_padded && !matches!(column, Column::MessageText | Column::Id);
            self.cells[column as usize] = Some(cell.bytes);
            if column == Column::Id && !cell.is_quoted {
                self.trim(Column::Id);
            }
        }
        // Spaces around a message are part of it, unless the header shows that the file pads its cells.
        if message_is_padded && header.is_padded {
            self.trim(Column::MessageText);
        } else if message_is_padded && others_are_padded {
            bail!("the spaces around message_text may be padding or part of it; put it in quotes");
        }
        Ok(())
    }

    fn trim(&mut self, column: Column) {
        if let Some(Cow::Borrowed(bytes)) = &mut self.cells[column as usize] {
            *bytes = bytes.trim_ascii();
        }
    }

    fn fill_from_json(&mut self, record: &'a [u8]) -> Result<()> {
        let text = std::str::from_utf8(record).map_err(|_| anyhow!("the row is not UTF-8"))?;
        let mut fault = None;
        for (name, value) in json::members(text.trim_start_matches('\u{feff}'))? {
            let Value::String(name) = name else { continue };
            let Some(column) = Column::named(name.as_bytes()) else {
                self.has_unknown = true;
                continue;
            };
            let bytes = match (value, column) {
                (Value::Null, _) => continue,
                (Value::String(Cow::Owned(text)), _) => text.into_bytes().into(),
                (Value::String(Cow::Borrowed(text)), _)
                | (
                    Value::Other(text),
                    Column::Id
                    | Column::Scalar
                    | Column::X
                    | Column::Y
                    | Column::S
                    | Column::C
                    | Column::D
                    | Column::Key,
                ) => text.as_bytes().into(),
                (Value::Other(_), _) => {
                    fault = Some(anyhow!("{} must be a string", column.name()));
                    continue;
                }
            };
            if self.cells[column as usize].replace(bytes).is_some() {
                fault = Some(anyhow!("{} is given twice", column.name()));
            }
        }
        fault.map_or(Ok(()), Err)
    }

    /// Fails if the row as a whole could not be read.
    pub fn check(&self) -> Result<()> {
        self.fault
            .as_ref()
            .map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }

    /// Whether the cell is there, even if blank.
    pub fn has(&self, column: Column) -> bool {
        self.cells[column as usize].is_some()
    }

    /// The cell with any outer white space; `None` if it is absent or empty.
    pub fn exact_text(&self, column: Column) -> Result<Option<&str>> {
        let bytes = self.cells[column as usize]
            .as_deref()
            .filter(|bytes| !bytes.is_empty());
        let text = bytes.map(std::str::from_utf8).transpose();
        text.map_err(|_| {
            anyhow!(
                "{} is not UTF-8; save the file as UTF-8 or UTF-16",
                column.name()
            )
        })
    }

    /// The cell without padding; `None` if it is absent or blank.
    pub fn text(&self, column: Column) -> Result<Option<&str>> {
        Ok(self
            .exact_text(column)?
            .map(str::trim)
            .filter(|text| !text.is_empty()))
    }

    pub fn id(&self) -> Option<Cow<'_, str>> {
        self.cells[Column::Id as usize].as_deref().map(decode_id)
    }

    /// Appends the row's line: its number and `id`, then the `fields` in JSON, or else `readable`.
    pub fn write_result<'f>(
        &self,
        out: &mut Vec<u8>,
        json: bool,
        fields: impl IntoIterator<Item = (&'f str, Field<'f>)>,
        readable: impl Display,
    ) -> io::Result<()> {
        let id = self.id();
        if !json {
            return match id.filter(|id| !id.is_empty()) {
                Some(id) => writeln!(out, "row {} ({}): {readable}", self.number, printable(&id)),
                None => writeln!(out, "row {}: {readable}", self.number),
            };
        }
        write!(out, "{{\"row\":{},\"id\":", self.number)?;
        serde_json::to_writer(&mut *out, &id)?;
        for (name, value) in fields {
            [",\"", name, "\":"]
                .iter()
                .for_each(|part| out.extend(part.as_bytes()));
            match value {
                Field::Text(text) => serde_json::to_writer(&mut *out, text)?,
                Field::Raw(text) => out.extend(text.as_bytes()),
            }
        }
        out.write_all(b"}\n")
    }
}
