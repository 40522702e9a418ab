//! Opening what the arguments name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use escalar::internal::MAX_FILE_BYTES;
use escalar::{Backend, Curve, Point};

use crate::output::printable;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether an argument is PEM or a JWK, as in `--key "$KEY"`.
pub fn is_key_text(argument: &str) -> bool {
    argument.contains("-----BEGIN ") || argument.contains("\"kty\"")
}

/// How errors speak of the file.
pub fn label(what: &str, path: &Path) -> String {
    match is_stdin(path) {
        true => format!("{what} on standard input"),
        false => format!("{what} {}", printable(&path.to_string_lossy())),
    }
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(match is_stdin(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path)?),
    })
}

/// A small file, whole.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_FILE_BYTES,
        "it is larger than the limit of 16 MiB"
    );
    Ok(bytes)
}

/// Reads a small file and decodes it. An error names the file.
pub fn decode<T>(what: &str, path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    read(path)
        .and_then(|bytes| decode(&bytes))
        .with_context(|| label(what, path))
}

pub fn check_one_stdin<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let readers = paths.into_iter().filter(|path| is_stdin(path)).count();
    ensure!(readers <= 1, "only one file can be standard input (-)");
    Ok(())
}

/// Whether an argument that failed as a value was meant as a file.
fn names_file(argument: &str) -> bool {
    let path = Path::new(argument);
    let has_extension = path
        .extension()
        .is_some_and(|e| e.to_string_lossy().chars().all(char::is_alphabetic));
    let looks_like_path =
        (argument.contains('/') || has_extension) && !argument.contains(['=', ',']);
    is_stdin(path) || path.is_file() || looks_like_path
}

/// A name or a spec, or else a file.
pub fn curve(argument: &str, backend: Backend) -> Result<Curve> {
    let curve = match argument.parse::<Curve>() {
        Err(_) if names_file(argument) => {
            decode("curve", argument.as_ref(), |file| Ok(Curve::decode(file)?))?
        }
        parsed => parsed?,
    };
    Ok(curve.with_backend(backend)?)
}

/// A point as text, or else a key file.
pub fn point(argument: &str, curve: &Curve) -> Result<Point> {
    match curve.parse_point(argument) {
        Err(_) if names_file(argument) => decode("key", argument.as_ref(), |file| {
            Ok(Point::decode(file, Some(curve))?)
        }),
        parsed => Ok(parsed?),
    }
}
