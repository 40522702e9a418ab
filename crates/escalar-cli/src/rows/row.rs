//! One row's cells, by column, and its line of output.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Result, anyhow, bail};
use escalar::internal::decode_id;
use escalar_chain::internal::quoted;

use super::Column;
use super::delimited::cells;
use super::header::{DELIMITERS, Format, Header};
use super::json::{self, Value};
use crate::output::printable;

/// A value in a line of JSON.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Text(&'a str),
    Raw(&'static str),
}

/// What is wrong with a record, if the way it ends or the place where it stands shows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    TooLong,
    AboveHeader,
    /// It is the last, and has no line end. That is a fault only if it also lacks a cell.
    Unended,
}

/// What a row has in a column.
#[derive(Default)]
enum Content<'a> {
    /// The file has no such column.
    #[default]
    Absent,
    /// The row stops before it.
    Missing,
    Null,
    Text(Cow<'a, [u8]>),
    /// JSON that is not a string, as it is written.
    Json(&'a str),
}

/// A data row.
pub struct Row<'a> {
    /// From 1, counting data rows only.
    number: u64,
    cells: [Content<'a>; Column::COUNT],
    /// The names that no command reads, of cells that are not blank.
    pub unknown: Vec<Cow<'a, str>>,
    /// Whether there is a JSON null under such a name.
    pub has_unknown_null: bool,
    /// Why the row as a whole cannot be read. Its `id` may still be there.
    fault: Option<String>,
}

impl<'a> Row<'a> {
    pub(super) fn new(
        number: u64,
        record: &'a [u8],
        format: &'a Format,
        flaw: Option<Flaw>,
    ) -> Self {
        let mut row = Self {
            number,
            cells: Default::default(),
            unknown: Vec::new(),
            has_unknown_null: false,
            fault: None,
        };
        let filled = match format {
            Format::JsonLines => row.fill_from_json(record),
            Format::Delimited(header) => row.fill_from_cells(record, header, flaw),
            Format::Bare => {
                // A spreadsheet quotes a cell that holds a comma, and may add empty columns.
                let is_margin = |c: &u8| DELIMITERS.contains(c) || matches!(c, b' ' | b'"');
                let start = record.iter().take_while(|c| is_margin(c)).count();
                let end = record
                    .iter()
                    .rposition(|c| !is_margin(c))
                    .map_or(start, |end| end + 1);
                let point = record[start..end].iter().filter(|&&c| c != b'"');
                row.cells[Column::Point as usize] = Content::Text(point.copied().collect());
                Ok(())
            }
        };
        row.fault = match flaw {
            Some(Flaw::TooLong) => Some("the row is longer than the limit of 1 MiB".into()),
            Some(Flaw::AboveHeader) => Some(
                "the row is above the header; move the header up, or start a title with \"# \""
                    .into(),
            ),
            _ => filled.err().map(|error| error.to_string()),
        };
        row
    }

    fn fill_from_cells(
        &mut self,
        record: &'a [u8],
        header: &'a Header,
        flaw: Option<Flaw>,
    ) -> Result<()> {
        for &column in header.columns.iter().flatten() {
            self.cells[column as usize] = Content::Missing;
        }
        let mut count = 0;
        let (mut others_are_padded, mut message_is_padded) = (false, false);
        // An unquoted message in the last column may have owned a delimiter that follows it.
        let mut ends_in_bare_message = false;
        for (i, cell) in cells(record, header.delimiter).enumerate() {
            let cell = cell.map_err(|fault| anyhow!("{} in cell {}", fault.cause(), i + 1))?;
            count += 1;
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
            if column.is_none() && !cell.bytes.trim_ascii().is_empty() {
                self.unknown.push(header.headings[i].as_str().into());
            }
            let Some(column) = column else { continue };
            others_are_padded |=
                cell.is_padded && !matches!(column, Column::MessageText | Column::Id);
            self.cells[column as usize] = Content::Text(cell.bytes);
            if column == Column::Id && !cell.is_quoted {
                self.trim(Column::Id);
            }
        }
        // Some writers drop the blank cells at the end of a row, but they do end its line.
        if flaw == Some(Flaw::Unended)
            && let Some(heading) = header
                .headings
                .iter()
                .skip(count)
                .find(|name| !name.is_empty())
        {
            bail!(
                "the file is cut short: its last row lacks a line end and the cell {}",
                quoted(heading)
            );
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
        if let Content::Text(Cow::Borrowed(bytes)) = &mut self.cells[column as usize] {
            *bytes = bytes.trim_ascii();
        }
    }

    fn fill_from_json(&mut self, record: &'a [u8]) -> Result<()> {
        let text = std::str::from_utf8(record).map_err(|_| anyhow!("the row is not UTF-8"))?;
        let mut fault = None;
        for (name, value) in json::members(text.trim_start_matches('\u{feff}'))? {
            let Value::String(name) = name else { continue };
            let Some(column) = Column::named(name.as_bytes()) else {
                match value {
                    Value::Null => self.has_unknown_null = true,
                    _ => self.unknown.push(name),
                }
                continue;
            };
            let content = match (value, column) {
                (Value::Null, _) if self.has(column) => continue,
                (Value::Null, _) => Content::Null,
                (Value::String(Cow::Owned(text)), _) => Content::Text(text.into_bytes().into()),
                (Value::String(Cow::Borrowed(text)), _) => Content::Text(text.as_bytes().into()),
                (
                    Value::Other(_),
                    Column::Curve
                    | Column::Hash
                    | Column::Signature
                    | Column::Digest
                    | Column::Message
                    | Column::MessageText
                    | Column::Point,
                ) => {
                    fault = Some(anyhow!("{} must be a string", column.name()));
                    continue;
                }
                (Value::Other(text), _) => Content::Json(text),
            };
            if self.has(column) {
                fault = Some(anyhow!("{} is given twice", column.name()));
            }
            self.cells[column as usize] = content;
        }
        fault.map_or(Ok(()), Err)
    }

    /// Fails if the row as a whole could not be read.
    pub fn check(&self) -> Result<()> {
        self.fault
            .as_ref()
            .map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }

    fn bytes(&self, column: Column) -> Option<&[u8]> {
        match &self.cells[column as usize] {
            Content::Text(bytes) => Some(bytes),
            Content::Json(text) => Some(text.as_bytes()),
            _ => None,
        }
    }

    /// Whether the cell is there, even if blank.
    pub fn has(&self, column: Column) -> bool {
        self.bytes(column).is_some()
    }

    /// Whether the header or the JSON object names the column, even if the cell is missing or null.
    pub fn names(&self, column: Column) -> bool {
        !matches!(self.cells[column as usize], Content::Absent)
    }

    pub fn is_null(&self, column: Column) -> bool {
        matches!(self.cells[column as usize], Content::Null)
    }

    /// Whether the cell is JSON other than a string, such as a number.
    pub fn is_json(&self, column: Column) -> bool {
        matches!(self.cells[column as usize], Content::Json(_))
    }

    /// The cell with any outer white space; `None` if it is absent or empty.
    pub fn exact_text(&self, column: Column) -> Result<Option<&str>> {
        let bytes = self.bytes(column).filter(|bytes| !bytes.is_empty());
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
        self.bytes(Column::Id).map(decode_id)
    }

    /// Its number, and any `id`.
    pub fn place(&self) -> impl Display {
        std::fmt::from_fn(|f| match self.id().filter(|id| !id.is_empty()) {
            Some(id) => write!(f, "row {} ({})", self.number, printable(&id)),
            None => write!(f, "row {}", self.number),
        })
    }

    /// Appends the row's line: its number and `id`, then the `fields` in JSON, or else `readable`.
    pub fn write_result<'f>(
        &self,
        out: &mut Vec<u8>,
        json: bool,
        fields: impl IntoIterator<Item = (&'f str, Field<'f>)>,
        readable: impl Display,
    ) -> io::Result<()> {
        if !json {
            return writeln!(out, "{}: {readable}", self.place());
        }
        write!(out, "{{\"row\":{},\"id\":", self.number)?;
        serde_json::to_writer(&mut *out, &self.id())?;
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
