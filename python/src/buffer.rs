//! Python's buffers, read in pieces so that the GIL is never held for long.
//!
//! The stable ABI of Python 3.10 lends the memory of `bytes` alone. Any other buffer has to be
//! copied, under the GIL.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use escalar::ecdsa::Hash;
use escalar_lab::threads::Stop;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PySlice};

use crate::convert::byte_view;

/// A buffer of up to this many bytes is copied at once.
const SMALL: usize = 1 << 16;

/// The bytes that are hashed between two looks at a signal. They take a millisecond to copy.
pub const PIECE: usize = 1 << 22;

pub enum Buffer {
    Bytes(PyBackedBytes),
    /// A `memoryview` of `len` bytes, which can be sliced at multiples of `step`.
    View {
        view: Py<PyAny>,
        len: usize,
        step: usize,
    },
}

impl Buffer {
    pub fn new(what: impl Display, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = value.cast::<PyBytes>() {
            return Ok(Self::Bytes(bytes.clone().into()));
        }
        let mut view = byte_view(what, value)?;
        let len: usize = view.getattr("nbytes")?.extract()?;
        if len <= SMALL {
            return Ok(Self::Bytes(view.call_method0("tobytes")?.extract()?));
        }
        if view.getattr("c_contiguous")?.is_truthy()? {
            view = view.call_method1("cast", ("B",))?;
        }
        let step = len / view.len()?;
        let view = view.unbind();
        Ok(Self::View { view, len, step })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::View { len, .. } => *len,
        }
    }

    pub fn get(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        let (view, step) = match self {
            Self::Bytes(bytes) => return Ok(bytes[range].into()),
            Self::View { view, step, .. } => (view, *step),
        };
        let (first, end) = (range.start / step, range.end.div_ceil(step));
        let copy = Python::try_attach(|py| -> PyResult<Vec<u8>> {
            let slice = PySlice::new(py, first.try_into()?, end.try_into()?, 1);
            let piece = view.bind(py).get_item(slice)?.call_method0("tobytes")?;
            Ok(piece.cast::<PyBytes>()?.as_bytes()[range.start % step..][..range.len()].into())
        });
        Ok(copy.context("Python is shutting down")??.into())
    }

    pub fn all(&self) -> Result<Cow<'_, [u8]>> {
        self.get(0..self.len())
    }

    pub fn digest(&self, hash: Hash, stop: &Stop) -> Result<Vec<u8>> {
        let mut hasher = hash.hasher();
        for start in (0..self.len()).step_by(PIECE) {
            ensure!(!stop.is_requested(), "interrupted");
            hasher.update(&self.get(start..self.len().min(start + PIECE))?);
        }
        Ok(hasher.finish())
    }
}
