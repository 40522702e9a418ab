//! Batch files as people save them: CSV, TSV and JSON Lines.
//!
//! CSV libraries let one unclosed quote swallow the rows after it, and no row may be lost here. So
//! [`Reader`] finds the ends of rows itself, and hands out chunks whose cells are read later.

mod column;
mod curves;
mod delimited;
mod header;
mod json;
mod lines;
mod pipeline;
mod reader;
mod row;

pub use column::Column;
pub use curves::{Curves, fill};
pub use header::Schema;
pub use pipeline::{Batch, Job};
pub use reader::{Chunk, Reader};
pub use row::{Field, Row};

/// The longest row.
const MAX_ROW_BYTES: usize = 1 << 20;
