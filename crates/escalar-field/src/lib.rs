//! Variable-time arithmetic modulo a prime.
//!
//! **Internal to escalar.** Anything here may change in any release; depend on `escalar`.
//!
//! A field is a context value that holds the modulus (or a counter), and its elements are bare
//! limbs. [`with_field`] picks the fastest implementation for a prime and a back end. Integers
//! cross the boundary as little-endian `u64` words.

#![cfg_attr(not(test), no_std)]

extern crate alloc;
#[cfg(test)]
extern crate self as escalar_field;

#[cfg(test)]
#[path = "../tests/lanes.rs"]
mod lanes_on_plain_integers;

mod any_width;
mod backends;
mod counting;
mod either;
mod emulated;
mod field;
mod fixed_width;
mod lanes;
mod modulus;
mod out_of_line;
mod power;
mod safegcd;
mod word_ops;
pub mod words;

pub use any_width::AnyWidth;
pub use backends::{
    Backend, FieldVisitor, VectorVisitor, with_field, with_general_field, with_narrow_field,
    with_narrow_vectors, with_vectors,
};
pub use counting::{Counting, Counts};
pub use emulated::Emulated;
pub use field::{Field, MAX_TERMS, PrimeField};
pub use lanes::{Lanes, MAX_LANES, Mask, PerLane, Vector, invert_all};
pub use out_of_line::OutOfLine;
pub use power::SquareRoots;

/// The most words in a modulus: a 1,024-bit prime can carry a group of 1,025-bit order.
pub const MAX_WORDS: usize = 17;
