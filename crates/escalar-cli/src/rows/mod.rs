//! Batch files as people save them: CSV, TSV and JSON Lines.
//!
//! CSV libraries let one unclosed quote swallow the rows after it, and no row may be lost here. So
//! [`Reader`] finds the ends of rows itself, and hands out chunks whose cells are read later.

mod delimited;
mod reader;
mod row;

pub use reader::{Reader, Schema};
pub use row::{Column, Row};

/// The longest row.
const MAX_ROW_BYTES: usize = 1 << 20;
