//! Runs sums of multiples on a curve that is known only at run time, in variable time.
//!
//! **Internal to escalar.** Anything here may change in any release; depend on `escalar`.
//!
//! A caller describes its work as a [`Job`], and gives that to the curve's [`Dispatcher`]. Inputs
//! are trusted: points are on the curve, and scalars suit the method.

#![no_std]

extern crate alloc;

mod auto;
pub mod catalog;
mod costs;
mod dispatch;
mod engine;
mod job;
mod model;
mod parameters;
mod place;
mod shortcuts;
mod stored;
mod system;
mod twin;

pub use auto::Choices;
pub use costs::census;
pub use dispatch::{Dispatcher, Tally};
pub use job::{Ask, Few, Job, Outcome, Route, Summand, TableSource};
pub use parameters::{Parameters, form_named, hasse_interval};
pub use place::{Place, Xy};
pub use stored::KeyTables;
pub use twin::Maps;
