//! The command's reader of batch files, for Dask's partitions.

use std::io::Cursor;

use anyhow::Result;
use escalar_cli::rows::{Column, Reader, Row, Schema};
use escalar_cli::shared::half_cell;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::convert::OrRaise;

const COLUMNS: [Column; 10] = [
    Column::Id,
    Column::Curve,
    Column::Hash,
    Column::Key,
    Column::Signature,
    Column::R,
    Column::S,
    Column::Digest,
    Column::Message,
    Column::MessageText,
];

type Cells = Vec<Option<String>>;

/// `None` if it is absent, and empty if it is blank.
fn cell(row: &Row<'_>, column: Column) -> Result<Option<String>> {
    let text = match column {
        Column::Id => return Ok(row.id().map(String::from)),
        Column::MessageText => row.exact_text(column)?,
        Column::R | Column::S => half_cell(row, column)?,
        _ => row.text(column)?,
    };
    Ok(row.has(column).then(|| text.unwrap_or_default().into()))
}

fn read(file: PyBackedBytes) -> Result<Vec<(&'static str, Cells)>> {
    let mut reader = Reader::new(Box::new(Cursor::new(file)), Schema::Signatures)?;
    let known = COLUMNS.into_iter().filter(|&one| reader.may_have(one));
    let mut columns: Vec<_> = known.map(|column| (column, Cells::new())).collect();
    let mut faults = Cells::new();
    while let Some(chunk) = reader.next_chunk(1 << 20)? {
        for row in chunk.rows() {
            let mut fault = row.check().err();
            for (column, cells) in &mut columns {
                cells.push(cell(&row, *column).unwrap_or_else(|error| {
                    fault.get_or_insert(error);
                    None
                }));
            }
            faults.push(fault.map(|error| error.to_string()));
        }
    }
    let named = (columns.into_iter()).map(|(column, cells)| (column.name(), cells));
    Ok(named.chain([("unreadable", faults)]).collect())
}

/// Each column that the file has, and then why each row cannot be read, if it cannot.
#[pyfunction]
pub fn read_rows(py: Python<'_>, file: PyBackedBytes) -> PyResult<Vec<(&'static str, Cells)>> {
    py.detach(|| read(file)).or_raise()
}
