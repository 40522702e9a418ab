//! The recoders, a file per family. None allocates for scalars of up to 521 bits.

pub(crate) mod hybrid;
pub(crate) mod jsf;
pub(crate) mod rule;
mod window;

pub use window::{Row, interleave};
pub(crate) use window::{binary, wnaf};
