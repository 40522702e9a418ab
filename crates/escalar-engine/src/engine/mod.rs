//! The boundary between run-time curves and code that is compiled for one field.
//!
//! There is one dynamic call per job, never one per field operation.

pub(crate) mod lanes;
pub(crate) mod listed;
pub(crate) mod serial;
mod shared_chain;

use alloc::vec::Vec;

use escalar_chain::Integer;

use crate::job::{Job, Outcome, Summand};
use crate::place::Xy;

/// One way to run jobs in one coordinate system. The defaults decline.
///
/// The sums of a batch have the same table sources, and no summand that is plainly the identity.
pub(crate) trait Engine {
    /// How many of the batch's first sums it runs well.
    fn takes(&self, _: &Job<'_>) -> usize {
        0
    }

    /// Writes an outcome for each sum, and returns how many failures it repaired by itself. An engine
    /// of one lane also runs any sum that stands alone.
    fn run(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32;

    /// Whether coordinates in [0, p) satisfy the equation.
    fn contains(&self, _: &Xy) -> Option<bool> {
        None
    }

    /// One of the y that go with each x in [0, p), for as many of the first as it runs well.
    fn ys_for(&self, _: &[&Integer]) -> Vec<Option<Integer>> {
        Vec::new()
    }

    /// Builds the summand's stored table now.
    fn prepare(&self, _: &Summand<'_>) {}
}
