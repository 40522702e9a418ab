//! Lines of UTF-8, as the bytes arrive, from a stream in UTF-8 or UTF-16.

use std::io::{self, Cursor, ErrorKind, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
use escalar::internal::utf16_order;
use memchr::memchr2;

use super::MAX_ROW_BYTES;

const READ_BYTES: usize = 1 << 18;

pub struct Lines {
    source: Box<dyn Read + Send>,
    /// `storage[start..end]` has arrived and has not been used.
    storage: Vec<u8>,
    start: usize,
    end: usize,
    at_end: bool,
    /// Whether the rest of a line that was too long is still to be dropped.
    skipping: bool,
}

impl Lines {
    pub fn new(mut source: Box<dyn Read + Send>) -> io::Result<Self> {
        // Four bytes tell the encoding, but a slow pipe's first line may be shorter.
        let mut head = Vec::new();
        while head.len() < 4
            && !matches!(head[..], [1..=127, b'\n', ..])
            && (&mut source).take(1).read_to_end(&mut head)? > 0
        {}
        let utf16 = utf16_order(&head).map(|unit| match unit([1, 0]) {
            1 => encoding_rs::UTF_16LE,
            _ => encoding_rs::UTF_16BE,
        });
        let head = Cursor::new(head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&head).to_vec());
        let mut source: Box<dyn Read + Send> = Box::new(head.chain(source));
        if utf16.is_some() {
            source = Box::new(
                DecodeReaderBytesBuilder::new()
                    .encoding(utf16)
                    .strip_bom(true)
                    .build(source),
            );
        }
        Ok(Self {
            source,
            storage: Vec::new(),
            start: 0,
            end: 0,
            at_end: false,
            skipping: false,
        })
    }

    /// The bytes that spans refer to, until the next read.
    pub fn text(&self) -> &[u8] {
        &self.storage[..self.end]
    }

    pub fn at_end(&self) -> bool {
        self.at_end
    }

    /// Waits for one read, however short, and drops the bytes that have been used.
    pub fn read_more(&mut self) -> io::Result<()> {
        self.storage.copy_within(self.start..self.end, 0);
        self.end -= std::mem::take(&mut self.start);
        self.storage
            .resize(self.storage.len().max(self.end + READ_BYTES), 0);
        let read = loop {
            match self
                .source
                .read(&mut self.storage[self.end..][..READ_BYTES])
            {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += read;
        self.at_end = read == 0;
        Ok(())
    }

    /// The line from `start`, if it is all here. CR and LF each end one: blank lines mean nothing.
    pub fn line_at(&self, start: usize) -> Option<Range<usize>> {
        let rest = self.text().get(start..).filter(|rest| !rest.is_empty())?;
        let len = memchr2(b'\n', b'\r', rest).or(self.at_end.then_some(rest.len()))?;
        Some(start..start + len)
    }

    /// The next line, which stays unused. One that is too long is cut somewhere past the limit.
    pub fn peek(&mut self) -> Option<Range<usize>> {
        if self.skipping {
            let line = self.line_at(self.start);
            self.skipping = line.is_none();
            self.start = line.map_or(self.end, |line| line.end);
        }
        let overflows = self.end - self.start > MAX_ROW_BYTES;
        self.line_at(self.start)
            .or(overflows.then_some(self.start..self.end))
    }

    pub fn use_up(&mut self, line: &Range<usize>) {
        self.skipping = line.end == self.end && !self.at_end;
        self.start = self.end.min(line.end + 1);
    }
}
