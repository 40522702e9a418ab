//! One row's cells, by column, and its line of output.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Result, anyhow, bail};
use escalar::internal::parse_json;
use serde_json::Value;

use super::delimited::cells;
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
}

const COLUMNS: [(Column, &str); 8] = [
    (Column::Id, "id"),
    (Column::Curve, "curve"),
    (Column::Hash, "hash"),
    (Column::Key, "key"),
    (Column::Signature, "signature"),
    (Column::Digest, "digest"),
    (Column::Message, "message"),
    (Column::MessageText, "message_text"),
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

/// How a file's rows are written.
#[derive(Debug)]
pub(super) enum Format {
    JsonLines,
    Delimited(Header),
}

#[derive(Debug)]
pub(super) struct Header {
    pub delimiter: u8,
    pub columns: Vec<Option<Column>>,
    pub is_padded: bool,
}

/// A data row.
pub struct Row<'a> {
    /// From 1, counting data rows only.
    number: u64,
    cells: [Option<Cow<'a, [u8]>>; COLUMNS.len()],
    /// Why the row as a whole cannot be read. Its `id` may still be there.
    fault: Option<String>,
}

impl<'a> Row<'a> {
    pub(super) fn new(number: u64, record: &'a [u8], format: &Format, fault: Option<&str>) -> Self {
        let mut row = Self {
            number,
            cells: Default::default(),
            fault: None,
        };
        let filled = match format {
            Format::JsonLines => row.fill_from_json(record),
            Format::Delimited(header) => row.fill_from_cells(record, header),
        };
        row.fault = fault
            .map(String::from)
            .or(filled.err().map(|error| error.to_string()));
        row
    }

    fn fill_from_cells(&mut self, record: &'a [u8], header: &Header) -> Result<()> {
        let mut is_padded = header.is_padded;
        let mut message_is_bare = false;
        for (i, cell) in cells(record, header.delimiter).enumerate() {
            let cell = cell.map_err(|fault| anyhow!("{} in cell {}", fault.cause(), i + 1))?;
            let column = match header.columns.get(i) {
                None if cell.bytes.trim_ascii().is_empty() => continue,
                None => bail!("too many cells: the header has {}", header.columns.len()),
                Some(column) => *column,
            };
            match column {
                Some(Column::MessageText) => message_is_bare = !cell.is_quoted,
                Some(Column::Id) | None => {}
                Some(_) => is_padded |= cell.is_padded,
            }
            if let Some(column) = column {
                self.cells[column as usize] = Some(cell.bytes);
            }
            if column == Some(Column::Id) && !cell.is_quoted {
                self.trim(Column::Id);
            }
        }
        // Spaces around a message are part of it, unless the file pads its other cells too.
        if is_padded && message_is_bare {
            self.trim(Column::MessageText);
        }
        Ok(())
    }

    fn trim(&mut self, column: Column) {
        if let Some(Cow::Borrowed(bytes)) = &mut self.cells[column as usize] {
            *bytes = bytes.trim_ascii();
        }
    }

    fn fill_from_json(&mut self, record: &[u8]) -> Result<()> {
        let text = std::str::from_utf8(record).map_err(|_| anyhow!("the row is not UTF-8"))?;
        let Value::Object(members) = parse_json(text.trim_start_matches('\u{feff}'))? else {
            bail!("the row is not a JSON object");
        };
        let mut fault = None;
        for (name, value) in members {
            let Some(column) = Column::named(name.as_bytes()) else {
                continue;
            };
            let text = match (value, column) {
                (Value::Null, _) => continue,
                (Value::String(text), _) => text,
                (value, Column::Id) | (value @ Value::Object(_), Column::Key) => value.to_string(),
                _ => {
                    fault = Some(anyhow!("{} must be a string", column.name()));
                    continue;
                }
            };
            if self.cells[column as usize]
                .replace(text.into_bytes().into())
                .is_some()
            {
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

    /// An `id` that is not UTF-8 is what Excel's plain CSV writes: Windows-1252.
    fn id(&self) -> Option<Cow<'_, str>> {
        let bytes = self.cells[Column::Id as usize].as_deref()?;
        let legacy = || {
            encoding_rs::WINDOWS_1252
                .decode_without_bom_handling(bytes)
                .0
        };
        Some(std::str::from_utf8(bytes).map_or_else(|_| legacy(), Cow::Borrowed))
    }

    /// Appends the row's line: its number and `id`, then the `fields` that have a value as JSON
    /// strings, or else `readable`.
    pub fn write_result(
        &self,
        out: &mut Vec<u8>,
        json: bool,
        fields: &[(&str, Option<&str>)],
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
        for (name, value) in fields.iter().filter(|(_, value)| value.is_some()) {
            [",\"", name, "\":"]
                .iter()
                .for_each(|part| out.extend(part.as_bytes()));
            serde_json::to_writer(&mut *out, value)?;
        }
        out.write_all(b"}\n")
    }
}
