//! Deals a batch out to threads. The engines know none.

use alloc::vec::Vec;

/// Runs `work` on consecutive parts of at most `most` inputs, on rayon's threads if asked.
pub(crate) fn spread<T: Sync, R: Send>(
    inputs: &[T],
    parallel: bool,
    most: usize,
    work: impl Fn(&[T]) -> Vec<R> + Sync,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if parallel {
        use rayon::prelude::*;
        let parts = inputs.len().div_ceil(most);
        let parts = parts.next_multiple_of(rayon::current_num_threads());
        let len = inputs.len().div_ceil(parts.max(1)).max(1);
        let len = len.next_multiple_of(escalar_field::MAX_LANES);
        return inputs.par_chunks(len).flat_map_iter(&work).collect();
    }
    let _ = (parallel, most);
    work(inputs)
}
