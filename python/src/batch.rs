//! A verdict for each row of a batch, from all threads.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use escalar::Curve;
use escalar::internal::{Encoding, agreed_hash};
use escalar_cli::rows::{Column, fill};
use escalar_cli::shared::{Verdict, judge, verifier};
use escalar_lab::threads::Stop;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::buffer::PIECE;
use crate::cells::{Cells, Part};
use crate::claim::{COLUMNS, Row, Settings, contradiction};
use crate::convert::{Count, HashName, OrRaise, SignatureFormat, error};
use crate::curve::AnyCurve;
use crate::key::GivenKey;
use crate::work::{self, sized};

/// The rows that a thread takes at a time.
const PART: usize = 512;

/// Up to this many rows, with a `PIECE` to hash, stay on the caller's thread.
const FEW: usize = 128;

struct Batch {
    columns: Vec<(Column, Cells)>,
    len: usize,
    settings: Settings,
}

impl Batch {
    /// Takes parts from `next` until none is left. Returns the rows that are not valid.
    fn work(&self, next: &AtomicUsize, threads: usize, stop: &Stop) -> Result<Faults> {
        let (mut verifier, mut faults) = (verifier(threads), Vec::new());
        let copied: usize = self
            .columns
            .iter()
            .map(|(_, cells)| cells.copied_per_row())
            .sum();
        let most = (PIECE / copied.max(1)).clamp(1, PART);
        let part = self.len.div_ceil(threads).next_multiple_of(8).min(most);
        loop {
            let start = next.fetch_add(part, Ordering::Relaxed);
            if start >= self.len || stop.is_requested() {
                return Ok(faults);
            }
            let range = start..self.len.min(start + part);
            let fetch = || -> Result<Vec<(Column, Part<'_>)>> {
                (self.columns.iter())
                    .map(|(column, cells)| Ok((*column, cells.part(range.clone())?)))
                    .collect()
            };
            // One wait for the GIL serves all columns.
            let together = (copied > 0).then(|| Python::try_attach(|_| fetch()));
            let parts = together.flatten().unwrap_or_else(fetch)?;

            let row = |index| Row::new(&parts, index, &self.settings, stop);
            let wanted = (0..range.len()).take_while(|_| !stop.is_requested());
            let claims: Vec<_> = wanted.map(|index| row(index).claim()).collect();
            let verdicts = judge(&mut verifier, &claims, self.settings.low_s);
            for (index, verdict) in verdicts.into_iter().enumerate() {
                let verdict = match verdict {
                    Verdict::Valid => continue,
                    Verdict::Invalid(_) => row(index).damaged_digest().unwrap_or(verdict),
                    _ => verdict,
                };
                faults.push((start + index, verdict));
            }
        }
    }
}

type Faults = Vec<(usize, Verdict)>;

/// A `u32` for each row, and the verdict and reason that each number stands for. 0 is valid.
type Coded = (Vec<u8>, Vec<(&'static str, Option<String>)>);

fn coded(len: usize, mut faults: Faults) -> Coded {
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

/// The work of `verify_many` and `dask.verify`, on `columns` with the names of a batch file's.
///
/// A dataframe has an `encoding`. Its rows come grouped by their `curve_cell`, so that each custom
/// curve is built once, and only one is alive.
#[pyfunction]
#[pyo3(signature = (
    columns, rows, *, key, hash, curve, signature_format, low_s, threads, encoding = None,
    curve_cell = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn verify_rows(
    columns: &Bound<'_, PyDict>,
    rows: usize,
    key: Option<&Bound<'_, PyAny>>,
    hash: Option<HashName>,
    curve: Option<AnyCurve>,
    signature_format: Option<SignatureFormat>,
    low_s: bool,
    threads: Option<Count<usize>>,
    encoding: Option<&str>,
    curve_cell: Option<&[u8]>,
) -> PyResult<Coded> {
    let (hash, curve) = (hash.map(|hash| hash.0), curve.map(|curve| curve.0));
    let threads = work::threads(threads)?;
    let encoding = match encoding {
        None => None,
        Some("hex") => Some(Encoding::Hex),
        Some("base64") => Some(Encoding::Base64),
        Some(_) => return Err(error("encoding must be 'hex' or 'base64'")),
    };
    let key = key.map(|key| {
        let key = GivenKey::read("key", key)?.validate(curve.as_ref());
        // A hash that suits no row fails here, and not on every row.
        key.and_then(|key| Ok(agreed_hash(&key, hash).map(|_| key)?))
            .or_raise()
    });
    let key = key.transpose()?;

    let mut read = Vec::new();
    for column in COLUMNS {
        let name = column.name();
        if let Some(given) = columns.get_item(name)? {
            let cells = Cells::read(column, &given, encoding.is_some())?;
            if cells.len() != rows {
                let own = cells.len();
                return Err(error(format!(
                    "there are {own} {name}s for {rows} signatures"
                )));
            }
            read.push((column, cells));
        }
    }

    // A cell is read as a name or a spec, and never as a path.
    let own = curve_cell.map(Curve::decode).transpose();
    let curve = own
        .map_err(Into::into)
        .and_then(|own| fill("curve", own, curve).map_err(|_| contradiction(Column::Curve)));
    let curve = match curve {
        Ok(curve) => curve,
        Err(cause) => {
            let verdict = Verdict::from(cause);
            return Ok(coded(
                rows,
                (0..rows).map(|row| (row, verdict.clone())).collect(),
            ));
        }
    };

    let size: usize = read.iter().map(|(_, cells)| cells.size()).sum();
    let is_long = rows > FEW || size > PIECE;
    let batch = Batch {
        columns: read,
        len: rows,
        settings: Settings {
            key,
            hash,
            curve,
            signature_format,
            encoding,
            low_s,
        },
    };
    sized(columns.py(), is_long, threads, move |stop| {
        let next = AtomicUsize::new(0);
        let faults = match is_long {
            true => rayon::broadcast(|_| batch.work(&next, threads, stop)),
            false => vec![batch.work(&next, 1, stop)],
        };
        let faults: Vec<_> = faults.into_iter().collect::<Result<_>>()?;
        Ok(coded(rows, faults.concat()))
    })
}
