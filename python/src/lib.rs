//! `escalar._native`: the library, the lab and the command for Python. No mathematics.

mod batch;
mod buffer;
mod cells;
mod chain;
mod claim;
mod convert;
mod curve;
mod key;
mod lab;
mod padding;
mod point;
mod rows;
mod work;

use pyo3::prelude::*;

/// The native part of escalar. Import `escalar` instead.
#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        batch::verify_rows,
        chain::{Chain, recode, search},
        convert::Error,
        curve::{Curve, curves},
        key::{VerifyingKey, verify},
        lab::{analyze, compare, tune},
        point::Point,
        rows::read_rows,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }

    /// The one spelling of a hash's name.
    #[pyfunction]
    fn hash_name(hash: crate::convert::HashName) -> String {
        hash.0.to_string()
    }

    /// Runs the command line, whose first item is the program's name, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| escalar_cli::run(args))
    }
}
