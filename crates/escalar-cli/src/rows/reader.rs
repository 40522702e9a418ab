//! Finds a batch file's header and the ends of its rows, as the bytes arrive.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use escalar::internal::utf16_order;
use memchr::{memchr, memchr2};

use super::MAX_ROW_BYTES;
use super::delimited::{QuoteFault, cells, closing_quote};
use super::row::{Column, Format, Header, Row};
use crate::files;

const READ_BYTES: usize = 1 << 18;
const MAX_TITLE_LINES: usize = 50;
const DELIMITERS: [u8; 4] = *b",\t;|";
const TOO_LONG: &str = "the row is longer than the limit of 1 MiB";

/// What a command expects of its file.
#[derive(Clone, Copy)]
pub struct Schema {
    /// The column that marks the header.
    pub anchor: Column,
    /// Whether a cell could belong to that column. It tells a row from a line inside a quoted cell.
    pub is_plausible: fn(&[u8]) -> bool,
}

/// Consecutive rows.
pub struct Chunk {
    format: Arc<Format>,
    first_row: u64,
    text: Vec<u8>,
    records: Vec<Record>,
}

struct Record {
    span: Range<usize>,
    fault: Option<&'static str>,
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
                    record.fault,
                )
            })
    }
}

pub struct Reader {
    lines: Lines,
    schema: Schema,
    format: Arc<Format>,
    rows: u64,
}

/// UTF-8 bytes, of which those from `start` on have not been used.
struct Lines {
    source: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    start: usize,
    at_end: bool,
    /// Whether the rest of a line that was too long is still to be dropped.
    skipping: bool,
}

impl Lines {
    fn new(source: Box<dyn Read + Send>) -> io::Result<Self> {
        let mut source = BufReader::new(source);
        let utf16 = utf16_order(source.fill_buf()?).map(|unit| match unit([1, 0]) {
            1 => encoding_rs::UTF_16LE,
            _ => encoding_rs::UTF_16BE,
        });
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(utf16).utf8_passthru(true).strip_bom(true);
        Ok(Self {
            source: Box::new(builder.build(source)),
            buffer: Vec::new(),
            start: 0,
            at_end: false,
            skipping: false,
        })
    }

    /// Waits for one read, however short, and drops the bytes that have been used.
    fn read_more(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let len = self.buffer.len();
        self.buffer.resize(len + READ_BYTES, 0);
        let read = loop {
            match self.source.read(&mut self.buffer[len..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.buffer.truncate(len + read);
        self.at_end = read == 0;
        Ok(())
    }

    /// The line from `start`, if it is all here. CR and LF each end one: blank lines mean nothing.
    fn line_at(&self, start: usize) -> Option<Range<usize>> {
        let rest = self.buffer.get(start..).filter(|rest| !rest.is_empty())?;
        let len = memchr2(b'\n', b'\r', rest).or(self.at_end.then_some(rest.len()))?;
        Some(start..start + len)
    }

    /// The next line, which stays unused. One that is too long is cut just past the limit.
    fn peek(&mut self) -> Option<Range<usize>> {
        if self.skipping {
            let line = self.line_at(self.start);
            self.skipping = line.is_none();
            self.start = line.map_or(self.buffer.len(), |line| line.end);
        }
        let overflows = self.buffer.len() - self.start > MAX_ROW_BYTES;
        self.line_at(self.start)
            .or(overflows.then_some(self.start..self.buffer.len()))
    }

    fn use_up(&mut self, line: &Range<usize>) {
        self.skipping = line.end == self.buffer.len() && !self.at_end;
        self.start = self.buffer.len().min(line.end + 1);
    }
}

/// Whether a line holds nothing but padding and empty cells.
fn is_blank(line: &[u8]) -> bool {
    let is_filler =
        |c: &u8| c.is_ascii_whitespace() || DELIMITERS.contains(c) || matches!(c, b'"' | 0x1a);
    line.iter().all(is_filler) && line.iter().filter(|&&c| c == b'"').count() % 2 == 0
}

impl Reader {
    /// Opens the file and reads up to its header.
    pub fn open(path: &Path, schema: Schema) -> Result<Self> {
        Self::new(files::open(path)?, schema)
    }

    pub fn new(source: Box<dyn Read + Send>, schema: Schema) -> Result<Self> {
        let mut lines = Lines::new(source)?;
        let format = Arc::new(read_header(&mut lines, schema.anchor)?);
        Ok(Self {
            lines,
            schema,
            format,
            rows: 0,
        })
    }

    /// Whether rows may have this column.
    pub fn may_have(&self, column: Column) -> bool {
        match &*self.format {
            Format::JsonLines => true,
            Format::Delimited(header) => header.columns.contains(&Some(column)),
        }
    }

    /// All the rows that have arrived; it waits only if there is none. `None` at the end.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        loop {
            let (mut text, mut records) = (Vec::new(), Vec::new());
            while let Some(Record { span, fault }) = self.next_record() {
                let start = text.len();
                text.extend(&self.lines.buffer[span]);
                records.push(Record {
                    span: start..text.len(),
                    fault,
                });
            }
            if !records.is_empty() {
                let (format, first_row) = (self.format.clone(), self.rows + 1);
                self.rows += records.len() as u64;
                return Ok(Some(Chunk {
                    format,
                    first_row,
                    text,
                    records,
                }));
            }
            if self.lines.at_end {
                return Ok(None);
            }
            self.lines.read_more()?;
        }
    }

    fn next_record(&mut self) -> Option<Record> {
        loop {
            let mut span = self.lines.peek()?;
            let line = &self.lines.buffer[span.clone()];
            let fault = (line.len() > MAX_ROW_BYTES).then_some(TOO_LONG);
            if fault.is_none() && is_blank(line) {
                self.lines.use_up(&span);
                continue;
            }
            if let (Format::Delimited(header), None) = (&*self.format, fault)
                && ends_in_quotes(line, header)
            {
                span.end = self.end_of_quoted(header, &span)?;
            }
            self.lines.use_up(&span);
            return Some(Record { span, fault });
        }
    }

    /// Where a record ends whose `first` line stops inside quotes; `None` if that is not yet known.
    ///
    /// The quote is unclosed, and the record is its first line alone, unless a well-formed record
    /// is completed before a line comes that is a row by itself.
    fn end_of_quoted(&self, header: &Header, first: &Range<usize>) -> Option<usize> {
        let buffer = &self.lines.buffer;
        let mut end = first.end;
        loop {
            let Some(line) = self.lines.line_at(end + 1) else {
                let is_hopeless = self.lines.at_end || buffer.len() - first.start > MAX_ROW_BYTES;
                return is_hopeless.then_some(first.end);
            };
            end = line.end;
            let text = &buffer[line];
            if end - first.start > MAX_ROW_BYTES || self.is_row(header, text) {
                return Some(first.end);
            }
            let Some(quote) = closing_quote(text) else {
                continue;
            };
            let after = &text[quote + 1..];
            let padding = memchr(header.delimiter, after).unwrap_or(after.len());
            if !after[..padding].trim_ascii().is_empty() {
                return Some(first.end);
            }
            if !ends_in_quotes(after, header) {
                return Some(end);
            }
        }
    }

    fn is_row(&self, header: &Header, line: &[u8]) -> bool {
        let (mut count, mut is_plausible) = (0, false);
        for cell in cells(line, header.delimiter) {
            // A quote that opens nothing belongs to a cell that began on an earlier line.
            let Some(cell) = cell
                .ok()
                .filter(|cell| cell.is_quoted || !cell.bytes.contains(&b'"'))
            else {
                return false;
            };
            if header.columns.get(count) == Some(&Some(self.schema.anchor)) {
                is_plausible = (self.schema.is_plausible)(cell.bytes.trim_ascii());
            }
            count += 1;
        }
        is_plausible && count <= header.columns.len()
    }
}

fn ends_in_quotes(line: &[u8], header: &Header) -> bool {
    memchr(b'"', line).is_some()
        && matches!(
            cells(line, header.delimiter).last(),
            Some(Err(QuoteFault::Unclosed))
        )
}

/// Passes any titles. A JSON object starts JSON Lines; a line that names `anchor` is the header.
fn read_header(lines: &mut Lines, anchor: Column) -> Result<Format> {
    let mut titles = 0;
    while titles <= MAX_TITLE_LINES {
        let Some(span) = lines.peek() else {
            if lines.at_end {
                break;
            }
            lines.read_more()?;
            continue;
        };
        let line = &lines.buffer[span.clone()];
        if titles == 0 && line.trim_ascii_start().starts_with(b"{") {
            return Ok(Format::JsonLines);
        }
        ensure!(
            line.len() <= MAX_ROW_BYTES,
            "a line before the header is longer than 1 MiB"
        );
        let header = as_header(line, anchor)?;
        titles += usize::from(!is_blank(line));
        lines.use_up(&span);
        if let Some(header) = header {
            return Ok(Format::Delimited(header));
        }
    }
    ensure!(titles > 0, "it is empty");
    bail!(
        "found no header with the column {}, and no JSON object on its first line",
        anchor.name()
    )
}

fn as_header(line: &[u8], anchor: Column) -> Result<Option<Header>> {
    let with = |delimiter: u8| {
        let headings: Vec<_> = cells(line, delimiter).collect::<Result<_, _>>().ok()?;
        Some(Header {
            delimiter,
            columns: headings
                .iter()
                .map(|cell| Column::named(&cell.bytes))
                .collect(),
            is_padded: headings.iter().any(|cell| cell.is_padded),
        })
    };
    // Every job has a second column, so a title that is just the anchor's name is passed.
    let is_header = |header: &Header| {
        header.columns.contains(&Some(anchor)) && header.columns.iter().flatten().count() > 1
    };
    let Some(header) = DELIMITERS.into_iter().filter_map(with).find(is_header) else {
        return Ok(None);
    };
    for (i, column) in header.columns.iter().enumerate() {
        if let Some(known) = column
            && header.columns[..i].contains(column)
        {
            bail!("the header has the column {} twice", known.name());
        }
    }
    Ok(Some(header))
}
