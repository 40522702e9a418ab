//! One column of a batch, as Python gave it.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Result, bail};
use escalar::internal::Encoding;
use escalar_cli::rows::Column;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;

use crate::buffer::Buffer;
use crate::convert::Error;
use crate::key::GivenKey;
use crate::padding::{is_cast_nan, without_zeros};

/// The cells that are read before other threads, and signals, get a turn.
const TURN: usize = 1 << 14;

pub enum Cells {
    /// Rows of one width, one after another. With NumPy's dtype S, a blank is all zeros.
    Packed {
        rows: Buffer,
        width: usize,
        is_dtype_s: bool,
    },
    Each(Vec<Object>),
}

/// What a cell's Python object held.
pub enum Object {
    Missing,
    Unreadable(String),
    Bytes(Buffer),
    Text(PyBackedStr),
    Key(GivenKey),
}

/// Some rows of a column, which can be read without the GIL.
pub enum Part<'a> {
    Packed(Cow<'a, [u8]>, usize, bool),
    Each(&'a [Object]),
}

/// A cell that is there, even if blank.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    /// Its last zeros may be padding.
    Packed(&'a [u8]),
    Bytes(&'a Buffer),
    Text(&'a str),
    Key(&'a GivenKey),
}

impl Cells {
    /// Reads a `Packed` of `_columns.py`, or a list. Only a dataframe may hold text, and there a cell
    /// of the wrong type is the fault of its row, not of the caller.
    pub fn read(column: Column, given: &Bound<'_, PyAny>, is_frame: bool) -> PyResult<Self> {
        let (py, name) = (given.py(), column.name());
        let Ok(list) = given.cast::<PyList>() else {
            let (rows, width, is_dtype_s) = given.extract()?;
            let rows = Buffer::new(name, &rows)?;
            return Ok(Self::Packed {
                rows,
                width,
                is_dtype_s,
            });
        };
        let mut objects = Vec::with_capacity(list.len());
        for (i, value) in list.iter().enumerate() {
            let object = match is_frame {
                true => value
                    .extract()
                    .map(Object::Text)
                    .or_else(|_| Object::read(column, name, &value)),
                false => Object::read(column, format_args!("{name}s[{i}]"), &value),
            };
            objects.push(object.or_else(|error| {
                // One of `cryptography`, such as an RSA key.
                let is_foreign_key = column == Column::Key && value.hasattr("public_bytes")?;
                let is_rows_fault = error.is_instance_of::<Error>(py)
                    || error.is_instance_of::<PyTypeError>(py) && (is_frame || is_foreign_key);
                match is_rows_fault {
                    true => Ok(Object::Unreadable(error.value(py).to_string())),
                    false => Err(error),
                }
            })?);
            if (i + 1) % TURN == 0 {
                py.detach(|| ());
                py.check_signals()?;
            }
        }
        Ok(Self::Each(objects))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Packed { rows, width, .. } => rows.len().checked_div(*width).unwrap_or(0),
            Self::Each(objects) => objects.len(),
        }
    }

    /// Its bytes in all.
    pub fn size(&self) -> usize {
        let size = |object: &Object| match object {
            Object::Bytes(bytes) => bytes.len(),
            Object::Text(text) => text.len(),
            _ => 0,
        };
        match self {
            Self::Packed { rows, .. } => rows.len(),
            Self::Each(objects) => objects.iter().map(size).sum(),
        }
    }

    /// The bytes that [`Self::part`] copies for each row, under the GIL.
    pub fn copied_per_row(&self) -> usize {
        match self {
            Self::Packed {
                rows: Buffer::View { .. },
                width,
                ..
            } => *width,
            _ => 0,
        }
    }

    pub fn part(&self, range: Range<usize>) -> Result<Part<'_>> {
        Ok(match *self {
            Self::Packed {
                ref rows,
                width,
                is_dtype_s,
            } => {
                let bytes = rows.get(range.start * width..range.end * width)?;
                Part::Packed(bytes, width, is_dtype_s)
            }
            Self::Each(ref objects) => Part::Each(&objects[range]),
        })
    }
}

impl Object {
    fn read(
        column: Column,
        what: impl std::fmt::Display,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        if value.is_none() {
            return Ok(Self::Missing);
        }
        let object = match column {
            Column::Key => GivenKey::read(what, value).map(|key| match key {
                GivenKey::File(file) => Self::Bytes(Buffer::Bytes(file)),
                key => Self::Key(key),
            }),
            _ => Buffer::new(what, value).map(Self::Bytes),
        };
        object.or_else(|error| is_na(value).then_some(Self::Missing).ok_or(error))
    }
}

/// What pandas puts in the place of None.
fn is_na(value: &Bound<'_, PyAny>) -> bool {
    let name = value.get_type().name();
    value.extract().is_ok_and(f64::is_nan)
        || name.is_ok_and(|name| name == "NAType" || name == "NaTType")
}

impl Part<'_> {
    pub fn cell(&self, row: usize) -> Result<Option<Cell<'_>>> {
        Ok(match self {
            Self::Packed(rows, width, is_dtype_s) => match &rows[row * width..][..*width] {
                cell if *is_dtype_s && is_cast_nan(cell) => None,
                cell if *is_dtype_s && without_zeros(cell).is_empty() => Some(Cell::Packed(&[])),
                cell => Some(Cell::Packed(cell)),
            },
            Self::Each(objects) => match &objects[row] {
                Object::Missing => None,
                Object::Unreadable(reason) => bail!("{reason}"),
                Object::Bytes(bytes) => Some(Cell::Bytes(bytes)),
                Object::Text(text) => Some(Cell::Text(text)),
                Object::Key(key) => Some(Cell::Key(key)),
            },
        })
    }
}

impl<'a> Cell<'a> {
    /// White space is blank too, except in `message_text`.
    pub fn is_filled(self, column: Column) -> bool {
        match self {
            Self::Packed(bytes) => !bytes.is_empty(),
            Self::Bytes(bytes) => bytes.len() > 0,
            Self::Text(text) if column == Column::MessageText => !text.is_empty(),
            Self::Text(text) => !text.trim().is_empty(),
            Self::Key(_) => true,
        }
    }

    /// Text is decoded, or with no `encoding` taken as UTF-8.
    pub fn bytes(self, encoding: Option<Encoding>) -> Result<Cow<'a, [u8]>> {
        match (self, encoding) {
            (Self::Packed(bytes), _) => Ok(bytes.into()),
            (Self::Bytes(bytes), _) => bytes.all(),
            (Self::Text(text), Some(encoding)) => Ok(encoding.decode(text)?.into()),
            (Self::Text(text), None) => Ok(text.as_bytes().into()),
            (Self::Key(_), _) => bail!("it is a key"),
        }
    }
}
