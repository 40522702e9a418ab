//! The boundary between run-time curves and code that is compiled for one field.
//!
//! There is one dynamic call per job, never one per field operation.

pub(crate) mod buckets;
pub(crate) mod lanes;
pub(crate) mod listed;
pub(crate) mod serial;
mod shared_chain;
pub(crate) mod split;

use alloc::vec::Vec;

use escalar_chain::Integer;

use crate::job::{Job, Outcome, Summand};
use crate::place::Xy;

/// All the lanes take about as long as two single sums, and on some CPUs they must warm up first.
pub(crate) const FEWEST_IN_LANES: usize = 3;

/// How many of this many inputs to take: all but those too few to be worth their lanes.
fn share_of(count: usize, lanes: usize) -> usize {
    let spare = count % lanes;
    count - if spare < FEWEST_IN_LANES { spare } else { 0 }
}

/// One way to run jobs in one coordinate system. The defaults decline.
///
/// The sums of a batch have the same table sources, and no summand that is plainly the identity.
pub(crate) trait Engine {
    /// How many of the job's first sums it runs well.
    fn takes(&self, job: &Job<'_>) -> usize;

    /// Writes an outcome for each sum that it takes, and returns how many failures it repaired by itself.
    /// It may give the point, whatever is asked.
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
