//! A verdict for each row of three columns.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use escalar::Curve;
use escalar::ecdsa::{self, Hash, Signature};
use escalar::internal::{Encoding, is_sec1};
use escalar_cli::shared::{Claim, Key, Signed, Verdict, judge, verifier};
use escalar_lab::threads::Stop;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyList;

use crate::convert::{Count, HashName, OrRaise, bytes, error};
use crate::curve::AnyCurve;
use crate::key::GivenKey;
use crate::work::{self, sized};

/// The rows that a thread takes at a time.
const PART: usize = 512;

/// Up to this many rows, with this many bytes to hash, stay on the caller's thread.
const FEW: usize = 128;
const FEW_BYTES: usize = 1 << 22;

enum Cell {
    Missing,
    Bytes(PyBackedBytes),
    /// From a dataframe's column of hex or base64.
    Text(PyBackedStr, Encoding),
    Key(GivenKey),
}

/// None, or what pandas puts in its place.
fn is_missing(value: &Bound<'_, PyAny>) -> bool {
    value.is_none()
        || value.extract().is_ok_and(f64::is_nan)
        || value.get_type().name().is_ok_and(|name| name == "NAType")
}

enum Column {
    /// Rows of this width, one after another.
    Packed(PyBackedBytes, usize),
    Cells(Vec<Cell>),
}

impl Column {
    /// Reads `(bytes, width)`, or a list.
    fn read(name: &str, column: &Bound<'_, PyAny>, encoding: Option<Encoding>) -> PyResult<Self> {
        let Ok(list) = column.cast::<PyList>() else {
            let (packed, width) = column.extract()?;
            return Ok(Self::Packed(packed, width));
        };
        let mut cells = Vec::with_capacity(list.len());
        for (i, value) in list.iter().enumerate() {
            let what = format_args!("{name}[{i}]");
            let text = || Some(Cell::Text(value.extract().ok()?, encoding?));
            let cell = match name {
                "keys" => GivenKey::read(what, &value).map(Cell::Key),
                _ => bytes(what, &value).map(Cell::Bytes),
            };
            let missing = || is_missing(&value).then_some(Cell::Missing);
            cells.push(cell.or_else(|error| text().or_else(missing).ok_or(error))?);
            if i % PART == 0 {
                column.py().check_signals()?;
            }
        }
        Ok(Self::Cells(cells))
    }

    fn len(&self) -> usize {
        match self {
            Self::Packed(packed, width) => packed.len().checked_div(*width).unwrap_or(0),
            Self::Cells(cells) => cells.len(),
        }
    }

    /// Its bytes in all.
    fn size(&self) -> usize {
        let size = |cell: &Cell| match cell {
            Cell::Bytes(bytes) => bytes.len(),
            Cell::Text(text, _) => text.len(),
            _ => 0,
        };
        match self {
            Self::Packed(packed, _) => packed.len(),
            Self::Cells(cells) => cells.iter().map(size).sum(),
        }
    }

    fn bytes(&self, row: usize, name: &'static str) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::Packed(packed, width) => packed[row * width..][..*width].into(),
            Self::Cells(cells) => match &cells[row] {
                Cell::Bytes(bytes) | Cell::Key(GivenKey::File(bytes)) => bytes[..].into(),
                Cell::Text(text, encoding) => encoding.decode(text).context(name)?.into(),
                _ => anyhow::bail!("the row has no {name}"),
            },
        })
    }
}

enum Keys {
    One(Box<ecdsa::VerifyingKey>),
    Each(Column),
}

struct Rows {
    keys: Keys,
    signatures: Column,
    data: Column,
    is_digest: bool,
    hash: Option<Hash>,
    curve: Option<Curve>,
    low_s: bool,
}

impl Rows {
    fn key(&self, row: usize) -> Result<Key> {
        let curve = self.curve.as_ref();
        let keys = match &self.keys {
            Keys::One(key) => return Ok(Key::Parsed(key.clone())),
            Keys::Each(keys) => keys,
        };
        if let Column::Cells(cells) = keys
            && let Cell::Key(key) = &cells[row]
            && !matches!(key, GivenKey::File(_))
        {
            return Ok(Key::Parsed(key.validate(curve)?.into()));
        }
        let bytes = keys.bytes(row, "key")?;
        Ok(match curve {
            Some(curve) if is_sec1(curve, &bytes) => Key::Encoded(curve.clone(), bytes.into()),
            _ => Key::Parsed(
                ecdsa::VerifyingKey::decode(&bytes, curve)
                    .context("key")?
                    .into(),
            ),
        })
    }

    fn claim(&self, row: usize) -> Result<Claim> {
        let key = self.key(row)?;
        let bytes = self.signatures.bytes(row, "signature")?;
        let signature = Signature::from_bytes(key.curve(), &bytes).or_else(|error| {
            let is_packed = matches!(self.signatures, Column::Packed(..));
            is_packed.then(|| padded_der(&bytes)).flatten().ok_or(error)
        });
        let signature = signature.context("signature")?;
        let signed = match self.is_digest {
            true => Signed::Digest(self.data.bytes(row, "digest")?.into()),
            false => Signed::Message(self.data.bytes(row, "message")?),
        };
        Claim::new(key, signature, signed, self.hash)
    }

    /// Takes parts from `next` until none is left. Returns the rows that are not valid.
    fn work(&self, next: &AtomicUsize, threads: usize, stop: &Stop) -> Vec<(usize, Verdict)> {
        let (mut verifier, mut faults) = (verifier(threads), Vec::new());
        let len = self.signatures.len();
        let part = len.div_ceil(threads).next_multiple_of(8).min(PART);
        loop {
            let start = next.fetch_add(part, Ordering::Relaxed);
            if start >= len || stop.is_requested() {
                return faults;
            }
            let rows = start..len.min(start + part);
            let wanted = rows.clone().take_while(|_| !stop.is_requested());
            let claims: Vec<_> = wanted.map(|row| self.claim(row)).collect();
            let verdicts = rows.zip(judge(&mut verifier, &claims, self.low_s));
            faults.extend(verdicts.filter(|(_, verdict)| *verdict != Verdict::Valid));
        }
    }
}

/// DER in a row of fixed width, with zeros after it.
fn padded_der(row: &[u8]) -> Option<Signature> {
    let len = match *row {
        [0x30, len @ ..=0x7f, ..] => 2 + usize::from(len),
        [0x30, 0x81, len, ..] => 3 + usize::from(len),
        [0x30, 0x82, high, low, ..] => 4 + usize::from(u16::from_be_bytes([high, low])),
        _ => return None,
    };
    let (der, padding) = row.split_at_checked(len)?;
    Signature::from_der(der)
        .ok()
        .filter(|_| padding.iter().all(|&byte| byte == 0))
}

/// A `u32` for each row, and the verdict and reason that each number stands for. 0 is valid.
type Coded = (Vec<u8>, Vec<(&'static str, Option<String>)>);

fn coded(len: usize, mut faults: Vec<(usize, Verdict)>) -> Coded {
    faults.sort_unstable_by_key(|(row, _)| *row);
    let (mut codes, mut known) = (vec![[0; 4]; len], HashMap::new());
    let mut table = vec![(Verdict::Valid.name(), None)];
    for (row, verdict) in faults {
        codes[row] = *known
            .entry(verdict)
            .or_insert_with_key(|verdict: &Verdict| {
                table.push((verdict.name(), verdict.reason().map(String::from)));
                (table.len() as u32 - 1).to_ne_bytes()
            });
    }
    (codes.into_flattened(), table)
}

/// The work of `verify_many`, on columns that it has put in order.
#[pyfunction]
#[pyo3(signature = (keys, signatures, data, *, is_digest, hash, curve, low_s, threads, encoding))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn verify_rows(
    keys: &Bound<'_, PyAny>,
    signatures: &Bound<'_, PyAny>,
    data: &Bound<'_, PyAny>,
    is_digest: bool,
    hash: Option<HashName>,
    curve: Option<AnyCurve>,
    low_s: bool,
    threads: Option<Count<usize>>,
    encoding: Option<&str>,
) -> PyResult<Coded> {
    let (py, curve) = (keys.py(), curve.map(|curve| curve.0));
    let encoding = match encoding {
        None => None,
        Some("hex") => Some(Encoding::Hex),
        Some("base64") => Some(Encoding::Base64),
        Some(_) => return Err(error("encoding must be 'hex' or 'base64'")),
    };
    let data_name = if is_digest { "digests" } else { "messages" };
    let rows = Rows {
        keys: match keys.is_instance_of::<crate::key::VerifyingKey>() {
            true => Keys::One(
                GivenKey::read("keys", keys)?
                    .validate(curve.as_ref())
                    .or_raise()?
                    .into(),
            ),
            false => Keys::Each(Column::read("keys", keys, encoding)?),
        },
        signatures: Column::read("signatures", signatures, encoding)?,
        data: Column::read(data_name, data, encoding)?,
        is_digest,
        hash: hash.map(|hash| hash.0),
        curve,
        low_s,
    };
    let len = rows.signatures.len();
    let keys = match &rows.keys {
        Keys::One(_) => len,
        Keys::Each(keys) => keys.len(),
    };
    for (name, own) in [("keys", keys), (data_name, rows.data.len())] {
        if own != len {
            return Err(error(format!(
                "there are {own} {name} for {len} signatures"
            )));
        }
    }
    let threads = work::threads(threads)?;
    let is_long = len > FEW || rows.data.size() > FEW_BYTES;
    sized(py, is_long, threads, move |stop| {
        let next = AtomicUsize::new(0);
        let faults = match is_long {
            true => rayon::broadcast(|_| rows.work(&next, threads, stop)).concat(),
            false => rows.work(&next, 1, stop),
        };
        Ok(coded(len, faults))
    })
}
