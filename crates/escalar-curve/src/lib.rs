//! Variable-time curve formulas, generic over the field, and the evaluator that runs chains on them.
//!
//! **Internal to escalar.** Anything here may change in any release; depend on `escalar`.
//!
//! Costs are in field multiplications M, squarings S, inversions I and multiplications by a curve
//! constant D. Formula names such as `dbl-2004-hmv` are entries of Bernstein and Lange's
//! Explicit-Formulas Database.

#![no_std]

extern crate alloc;

pub mod affine;
mod evaluate;
pub mod jacobian;
pub mod regular;

pub use evaluate::{Addends, Coordinates, Evaluation, evaluate};
