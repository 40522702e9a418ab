//! Batch files: the rows must not depend on how the bytes arrive or are cut into chunks.

#![no_main]

use std::io::{self, Cursor, Read};

use escalar_cli::rows::{Column, Reader, Schema};

/// Yields at most this many bytes per read.
struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

fn rows(file: &[u8], schema: Schema, bytes: usize) -> Option<Vec<u8>> {
    let mut reader =
        Reader::new(Box::new(Trickle(Cursor::new(file.into()), bytes)), schema).ok()?;
    let mut lines = Vec::new();
    while let Some(chunk) = reader.next_chunk(bytes).unwrap() {
        for row in chunk.rows() {
            let columns = [
                Column::Signature,
                Column::MessageText,
                Column::Scalar,
                Column::Point,
            ];
            let cells = columns.map(|column| row.exact_text(column).ok());
            let cells = (cells, columns.map(|column| row.names(column)), &row.unknown);
            let fault = row.check().err().map(|error| error.to_string());
            row.write_result(&mut lines, false, [], format_args!("{fault:?} {cells:?}"))
                .unwrap();
        }
    }
    Some(lines)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [choice, file @ ..] = input {
        let schema =
            [Schema::Signatures, Schema::Products, Schema::Points][usize::from(choice % 3)];
        assert_eq!(
            rows(file, schema, 1 + usize::from(choice % 7)),
            rows(file, schema, 1 << 20)
        );
    }
});
