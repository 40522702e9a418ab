//! Variable-time curve formulas, generic over the field, and the evaluators that run chains on them.
//!
//! **Internal to escalar.** Anything here may change in any release; depend on `escalar`.
//!
//! [`jacobian`] and [`extended`] are tuned: they inline their field and run in lanes. [`systems`]
//! lists every formula of every coordinate system, theirs included, and picks among them by cost.
//!
//! Costs are in field multiplications M, squarings S, inversions I and multiplications by a curve
//! constant D. Formula names such as `dbl-2004-hmv` are entries of Bernstein and Lange's
//! Explicit-Formulas Database.

#![no_std]

extern crate alloc;

pub mod affine_batch;
mod constant;
pub mod eisenstein;
mod evaluate;
pub mod extended;
pub mod form;
mod group;
pub mod interleaved;
pub mod jacobian;
mod number;
pub mod regular;
mod right_to_left;
pub mod systems;
mod tables;

pub use constant::Constant;
pub use evaluate::{Evaluation, PointOps, evaluate};
pub use group::{Group, sum};
pub use number::{Handle, Number};
pub use tables::{Addends, Tables};
