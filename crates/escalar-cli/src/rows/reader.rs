//! Finds the ends of a batch file's rows, and hands the rows out in chunks.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use memchr::memchr;

use super::delimited::{QuoteFault, cells, closing_quote};
use super::header::{self, Format, Header, Schema, is_blank};
use super::lines::Lines;
use super::row::Flaw;
use super::{Column, MAX_ROW_BYTES, Row};

const MAX_CHUNK_ROWS: usize = 2048;
/// More cells with line breaks than this are not one row. It keeps the search for its end short.
const MAX_BROKEN_CELLS: usize = 16;

/// Consecutive rows.
pub struct Chunk {
    format: Arc<Format>,
    first_row: u64,
    text: Vec<u8>,
    records: Vec<Record>,
}

struct Record {
    span: Range<usize>,
    flaw: Option<Flaw>,
}

impl Chunk {
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (self.first_row..)
            .zip(&self.records)
            .map(|(number, record)| {
                Row::new(
                    number,
                    &self.text[record.span.clone()],
                    &self.format,
                    record.flaw,
                )
            })
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    fn push(&mut self, record: &[u8], flaw: Option<Flaw>) {
        let span = self.text.len()..self.text.len() + record.len();
        self.text.extend_from_slice(record);
        self.records.push(Record { span, flaw });
    }
}

pub struct Reader {
    lines: Lines,
    schema: Schema,
    format: Arc<Format>,
    /// Rows that were read while looking for a header.
    early_rows: Vec<Vec<u8>>,
    rows: u64,
}

impl Reader {
    /// Reads up to the first row.
    pub fn new(source: Box<dyn Read + Send>, schema: Schema) -> Result<Self> {
        let mut lines = Lines::new(source)?;
        let (format, early_rows) = header::read(&mut lines, schema)?;
        Ok(Self {
            lines,
            schema,
            format: Arc::new(format),
            early_rows,
            rows: 0,
        })
    }

    /// Whether rows may have this column.
    pub fn may_have(&self, column: Column) -> bool {
        match &*self.format {
            Format::Delimited(header) => header.columns.contains(&Some(column)),
            _ => true,
        }
    }

    /// The rows that have arrived, up to about `bytes` of them. It waits only if there is none.
    /// `None` at the end.
    pub fn next_chunk(&mut self, bytes: usize) -> Result<Option<Chunk>> {
        let mut chunk = Chunk {
            format: self.format.clone(),
            first_row: self.rows + 1,
            text: Vec::new(),
            records: Vec::new(),
        };
        let is_delimited = matches!(*self.format, Format::Delimited(_));
        for row in self.early_rows.drain(..) {
            chunk.push(&row, is_delimited.then_some(Flaw::AboveHeader));
        }
        // A full chunk also fills its last lanes.
        while chunk.records.len() < MAX_CHUNK_ROWS
            && chunk.bytes()
                < bytes + bytes / 8 * usize::from(!chunk.records.len().is_multiple_of(8))
        {
            match self.next_record() {
                Some(Record { span, flaw }) => chunk.push(&self.lines.text()[span], flaw),
                None if chunk.records.is_empty() && !self.lines.at_end() => {
                    self.lines.read_more()?
                }
                None => break,
            }
        }
        self.rows += chunk.records.len() as u64;
        Ok((!chunk.records.is_empty()).then_some(chunk))
    }

    fn next_record(&mut self) -> Option<Record> {
        loop {
            let mut span = self.lines.peek()?;
            let line = &self.lines.text()[span.clone()];
            let flaw = (line.len() > MAX_ROW_BYTES).then_some(Flaw::TooLong);
            if flaw.is_none() && is_blank(line) {
                self.lines.use_up(&span);
                continue;
            }
            if let (Format::Delimited(header), None) = (&*self.format, flaw)
                && let Some(open) = open_cell(line, header)
            {
                span.end = self.end_of_quoted(header, &span, open)?;
            }
            self.lines.use_up(&span);
            let is_unended = span.end == self.lines.text().len();
            let flaw = flaw.or(is_unended.then_some(Flaw::Unended));
            return Some(Record { span, flaw });
        }
    }

    /// Where a record ends whose `first` line stops inside the quotes of the cell `open`; `None`
    /// if that is not yet known.
    ///
    /// The quote is unclosed, and the record is its first line alone, if it never closes properly
    /// or if what it would enclose holds a row.
    fn end_of_quoted(&self, header: &Header, first: &Range<usize>, open: usize) -> Option<usize> {
        let text = self.lines.text();
        // Whether a line, split without regard to quotes, has data in a telltale cell from `skip` on.
        let holds_row = |line: &[u8], skip: usize| {
            let mut cells = line
                .split(|&c| c == header.delimiter)
                .zip(&header.columns)
                .skip(skip);
            let is_alone = header.columns.len() > 1 && !line.contains(&header.delimiter);
            !is_alone
                && cells.any(|(cell, column)| {
                    let cell = cell.trim_ascii();
                    column.is_some_and(|column| self.schema.telltales().contains(&column))
                        && self
                            .schema
                            .is_plausible(cell.strip_prefix(b"\"").unwrap_or(cell))
                })
        };
        if holds_row(&text[first.clone()], open) {
            return Some(first.end);
        }
        let (mut end, mut broken_cells) = (first.end, 1);
        while broken_cells <= MAX_BROKEN_CELLS {
            let Some(line) = self.lines.line_at(end + 1) else {
                let is_hopeless = self.lines.at_end() || text.len() - first.start > MAX_ROW_BYTES;
                return is_hopeless.then_some(first.end);
            };
            end = line.end;
            let line = &text[line];
            let quote = closing_quote(line);
            if end - first.start > MAX_ROW_BYTES
                || holds_row(&line[..quote.unwrap_or(line.len())], 0)
            {
                break;
            }
            let Some(after) = quote.map(|quote| &line[quote + 1..]) else {
                continue;
            };
            let padding = memchr(header.delimiter, after).unwrap_or(after.len());
            if !after[..padding].trim_ascii().is_empty() {
                break;
            }
            if open_cell(after, header).is_none() {
                return Some(end);
            }
            broken_cells += 1;
        }
        Some(first.end)
    }
}

/// The index of the cell inside whose quotes the line stops, if it does.
fn open_cell(line: &[u8], header: &Header) -> Option<usize> {
    memchr(b'"', line)?;
    cells(line, header.delimiter).position(|cell| matches!(cell, Err(QuoteFault::Unclosed)))
}
