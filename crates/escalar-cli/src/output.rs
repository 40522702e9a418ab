//! Standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use serde_json::Value;

/// The exit status. Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Invalid = 1,
    BadInput = 2,
}

/// Where results go.
pub struct Output {
    pub json: bool,
    stdout: BufWriter<Stdout>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        let stdout = BufWriter::new(io::stdout());
        Self { json, stdout }
    }

    /// Prints one result in the form that was asked for.
    pub fn result(&mut self, json: Value, readable: impl Display) -> io::Result<()> {
        if self.json {
            writeln!(self, "{json}")
        } else {
            writeln!(self, "{readable}")
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// Prints a line on standard error, which unlike `eprintln!` does not panic if that is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    kind == Some(ErrorKind::BrokenPipe)
}

/// Users' text for a readable line: no character of it can end the line or steer the terminal.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}
