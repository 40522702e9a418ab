//! Python's values and exceptions, to and from ours.

use std::fmt::Display;
use std::str::FromStr;

use escalar::ecdsa::{Hash, Signature};
use escalar::{Curve, Integer};
use escalar_chain::internal::{from_bigint, to_bigint};
use num_bigint::BigInt;
use pyo3::create_exception;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyMemoryView, PyString};

create_exception!(
    escalar,
    Error,
    PyValueError,
    "Bad input. The text names the cause. An invalid signature is a verdict, never an Error."
);

pub fn error(message: impl Display) -> PyErr {
    // The alternate form keeps the causes of an `anyhow::Error`.
    Error::new_err(format!("{message:#}"))
}

pub trait OrRaise<T> {
    /// Turns a failure into `escalar.Error`.
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Display> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(error)
    }
}

pub fn wrong_type(what: impl Display, wanted: &str, value: &Bound<'_, PyAny>) -> PyErr {
    match value.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{what} must be {wanted}, not {name}")),
        Err(error) => error,
    }
}

/// `bytes`, or a copy of any other buffer of bytes.
pub fn bytes(what: impl Display, value: &Bound<'_, PyAny>) -> PyResult<PyBackedBytes> {
    if let Ok(bytes) = value.extract() {
        return Ok(bytes);
    }
    Ok(byte_view(what, value)?.call_method0("tobytes")?.extract()?)
}

/// A `memoryview` of any buffer of bytes.
pub fn byte_view<'py>(
    what: impl Display,
    value: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    if value.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(format!(
            "{what} must be bytes, not str: use str.encode for text, or bytes.fromhex for hex"
        )));
    }
    let view = PyMemoryView::from(value).map_err(|_| wrong_type(&what, "bytes", value))?;
    // Other buffers hold numbers, addresses or UTF-32.
    let format = view.getattr("format")?;
    if !format
        .extract::<&str>()?
        .ends_with(['B', 'b', 'c', 's', 'x'])
    {
        return Err(wrong_type(what, "bytes", value));
    }
    Ok(view.into_any())
}

/// An `int`, or anything with `__index__`.
pub struct Int(pub Integer);

impl<'py> FromPyObject<'_, 'py> for Int {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(from_bigint(&value.extract()?)))
    }
}

/// Each `int` of an ordered iterable. Bytes would pass for small ones, and a table for its headings.
pub fn ints(what: &str, wanted: &str, all: &Bound<'_, PyAny>) -> PyResult<Vec<Integer>> {
    let is_misleading = all.extract::<PyBackedBytes>().is_ok()
        || all.is_instance_of::<PyMemoryView>()
        || all.is_instance_of::<PyString>()
        || all.is_instance_of::<PyDict>()
        || all.hasattr("isdisjoint")?
        || all.hasattr("columns")?;
    let each = all.try_iter().ok().filter(|_| !is_misleading);
    let each = each.ok_or_else(|| wrong_type(what, wanted, all))?;
    each.map(|k| Ok(k?.extract::<Int>()?.0)).collect()
}

pub fn int(value: &Integer) -> BigInt {
    to_bigint(value)
}

/// A setting that counts something. Out of range it is an `Error`, not an `OverflowError`.
pub struct Count<T>(pub T);

impl<'py, T: TryFrom<BigInt>> FromPyObject<'_, 'py> for Count<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let count = T::try_from(value.extract()?);
        count
            .map(Self)
            .map_err(|_| error("a setting is negative or too large"))
    }
}

/// A name or spec, as the command reads it.
pub struct Named<T>(pub T);

impl<'py, T: FromStr<Err: Display>> FromPyObject<'_, 'py> for Named<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.extract::<&str>()?.parse().map(Self).or_raise()
    }
}

/// A hash's name, or an object that has one, as those of `hashlib` and `cryptography` do.
pub struct HashName(pub Hash);

impl<'py> FromPyObject<'_, 'py> for HashName {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let name = match value.is_instance_of::<PyString>() {
            true => Ok(value.to_owned()),
            false => value.getattr("name"),
        };
        let name = name.ok().filter(|name| name.is_instance_of::<PyString>());
        let name = name.ok_or_else(|| wrong_type("hash", "a name such as 'sha256'", &value))?;
        Ok(Self(name.extract::<Named<Hash>>()?.0))
    }
}

/// The keyword `signature_format`.
#[derive(Clone, Copy)]
pub enum SignatureFormat {
    Der,
    Raw,
}

impl SignatureFormat {
    /// With no format, DER or else raw.
    pub fn read(format: Option<Self>, curve: &Curve, bytes: &[u8]) -> anyhow::Result<Signature> {
        Ok(match format {
            Some(Self::Der) => Signature::from_der(bytes),
            Some(Self::Raw) => Signature::from_raw(curve, bytes),
            None => Signature::from_bytes(curve, bytes),
        }?)
    }
}

impl<'py> FromPyObject<'_, 'py> for SignatureFormat {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match value.extract()? {
            "der" => Ok(Self::Der),
            "raw" => Ok(Self::Raw),
            _ => Err(error("signature_format must be 'der' or 'raw'")),
        }
    }
}

/// `name('text')`, with Python's own quoting.
pub fn call_repr(py: Python<'_>, name: &str, text: impl Display) -> PyResult<String> {
    let text = PyString::new(py, &text.to_string()).repr()?;
    Ok(format!("{name}({text})"))
}
