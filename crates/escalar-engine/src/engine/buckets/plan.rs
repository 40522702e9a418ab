//! Pippenger's method, as rounds of independent additions that know no field.
//!
//! For each window of the scalars, a point goes to the bucket of its signed digit. A bucket's weight is
//! then cut in two, and each half into bits, so that only sums of groups remain: of buckets, of their
//! rows and columns, and of those that have a bit. Horner's rule on these bits ends it.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use escalar_chain::internal::Magnitude;

/// A point of the pool, by twice its index, plus 1 for its opposite.
pub(super) type Signed = u32;

/// Windows are taken together up to this many points, so that short sums share their inversions too.
const POINTS_TOGETHER: usize = 1 << 13;

/// Affine points other than the identity. The first are the scalars' own.
pub(super) trait Pool {
    /// Stores each sum of two at its index, which may be the next new one. Notes the place in `sums` of
    /// each that is the identity.
    fn add(&mut self, sums: &[([Signed; 2], usize)], vanished: &mut Vec<usize>);

    /// Keeps only this many.
    fn truncate(&mut self, len: usize);

    /// Doubles the total, and adds a point to it.
    fn double_and_add(&mut self, point: Option<Signed>);
}

struct Planner<'a> {
    pool: &'a mut dyn Pool,
    len: usize,
}

/// Leaves the sum of the scalars times the pool's points in its total.
pub(super) fn run(scalars: &[Magnitude<'_>], pool: &mut dyn Pool) {
    // The longest first, so that a window can stop at the first scalar that does not reach it.
    let mut order: Vec<_> = (0..)
        .zip(scalars)
        .map(|(point, k): (Signed, _)| (k.bits() as usize, point, k))
        .collect();
    order.sort_by_key(|(bits, ..)| Reverse(bits.div_ceil(64)));
    let (len, lengths) = (order.len(), order.iter().map(|(bits, ..)| *bits));
    let (bits, all_bits) = (
        lengths.clone().max().unwrap_or(0),
        lengths.map(|bits| bits as u64).sum::<u64>(),
    );
    // A window takes an addition for each point but a bucket's first, and two for each bucket.
    let windows_of = |width: usize| bits / width + 1;
    let additions = |&width: &usize| {
        let (overhead, mean_bits) = (
            (1u64 << (width - 1)) + (width << (width / 2)) as u64,
            all_bits / len.max(1) as u64,
        );
        (mean_bits / width as u64 + 1) * len as u64 + windows_of(width) as u64 * overhead
    };
    let width = (2..=18).min_by_key(additions).unwrap_or(2);
    let (buckets, low_bits, together) = (
        1 << (width - 1),
        width / 2,
        (POINTS_TOGETHER / len.max(1)).max(1),
    );
    let (columns, lines) = (1 << low_bits, (1 << low_bits) + (buckets >> low_bits) + 1);

    let mut entries = Vec::new();
    for first in (0..windows_of(width)).step_by(together).rev() {
        let (mut planner, windows) = (
            Planner { pool, len },
            together.min(windows_of(width) - first),
        );
        for &(_, point, &k) in order
            .iter()
            .take_while(|(bits, ..)| bits.next_multiple_of(64) >= first * width)
        {
            for window in 0..windows {
                let digit = digit(k, (first + window) * width, width);
                if digit != 0 {
                    let bucket = window * buckets + digit.unsigned_abs() as usize - 1;
                    entries.push((
                        bucket as u32,
                        2 * point + Signed::from((digit < 0) != k.negative),
                    ));
                }
            }
        }
        for (bucket, sum) in planner.sum_groups(&mut entries, windows * buckets) {
            let (start, weight) = (bucket / buckets * lines, bucket % buckets + 1);
            let [column, row] = [weight % columns, weight >> low_bits];
            entries.extend((column > 0).then_some(((start + column) as u32, sum)));
            entries.extend((row > 0).then_some(((start + columns + row) as u32, sum)));
        }
        for (line, sum) in planner.sum_groups(&mut entries, windows * lines) {
            let (start, own) = (line / lines * width, line % lines);
            let weight = own.checked_sub(columns).map_or(own, |row| row << low_bits);
            let bits = (0..width).filter(|bit| weight >> bit & 1 == 1);
            entries.extend(bits.map(|bit| ((start + bit) as u32, sum)));
        }
        let mut of_bits = planner.sum_groups(&mut entries, windows * width);
        for bit in (0..windows * width).rev() {
            pool.double_and_add(of_bits.pop_if(|(own, _)| *own == bit).map(|(_, sum)| sum));
        }
        pool.truncate(len);
    }
}

/// The digit of |k| at this position, from −2^(width − 1) to 2^(width − 1), with no carry (Booth).
#[inline]
fn digit(k: Magnitude<'_>, position: usize, width: usize) -> i32 {
    let bits = (position as u32)
        .checked_sub(1)
        .map_or(k.window(0) << 1, |below| k.window(below));
    let bits = (bits & ((2 << width) - 1)) as i32;
    ((bits + 1) >> 1) - (bits >> width << width)
}

impl Planner<'_> {
    /// Uses up `entries`, each a group and a point, and gives each group's sum that is not the identity,
    /// in order. A round adds neighbours in pairs, so even one large group needs few rounds.
    fn sum_groups(
        &mut self,
        entries: &mut Vec<(u32, Signed)>,
        groups: usize,
    ) -> Vec<(usize, Signed)> {
        let mut starts = vec![0u32; groups + 1];
        entries
            .iter()
            .for_each(|&(group, _)| starts[group as usize + 1] += 1);
        (0..groups).for_each(|group| starts[group + 1] += starts[group]);
        let mut sorted = vec![(0, 0); entries.len()];
        for entry @ (group, _) in entries.drain(..) {
            sorted[starts[group as usize] as usize] = entry;
            starts[group as usize] += 1;
        }

        let (first_own, mut done) = (self.len, Vec::new());
        let (mut sums, mut places, mut vanished) = (Vec::new(), Vec::new(), Vec::new());
        while !sorted.is_empty() {
            let (mut next, mut kept) = (0, 0);
            while let Some(&(group, first)) = sorted.get(next) {
                let Some(&(_, second)) = sorted.get(next + 1).filter(|(own, _)| *own == group)
                else {
                    if kept > 0 && sorted[kept - 1].0 == group {
                        (sorted[kept], kept) = ((group, first), kept + 1);
                    } else {
                        done.push((group as usize, first));
                    }
                    next += 1;
                    continue;
                };
                // A sum that was made here is read only once, so the next may take its place.
                let is_own = first as usize / 2 >= first_own;
                let index = if is_own { first as usize / 2 } else { self.len };
                self.len += usize::from(!is_own);
                sums.push(([first, second], index));
                places.push(kept);
                (sorted[kept], kept, next) = ((group, 2 * index as Signed), kept + 1, next + 2);
            }
            self.pool.add(&sums, &mut vanished);
            sorted.truncate(kept);
            if !vanished.is_empty() {
                vanished
                    .drain(..)
                    .for_each(|sum| sorted[places[sum]].0 = u32::MAX);
                sorted.retain(|(group, _)| *group != u32::MAX);
            }
            sums.clear();
            places.clear();
        }
        done.sort_unstable();
        done
    }
}
