//! The prime 2^255 − 19.

use super::{Modulus, subtract_once};
use crate::word_ops::{Portable, Wide, WordOps};
use crate::words::{add, mask, rare};

const BELOW_TOP_BIT: u64 = u64::MAX >> 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct P25519;

impl P25519 {
    /// `low` + `top`·R mod p, for a `top` below 24.
    #[inline(always)]
    fn fold(&self, low: &[u64; 4], top: u64) -> [u64; 4] {
        let excess = 19 * (top << 1 | low[3] >> 63);
        let rest = [low[0], low[1], low[2], low[3] & BELOW_TOP_BIT];
        // Both a carry out of the low word and a result in [p, 2^255) need a large low word.
        if low[0] > u64::MAX - 1024 {
            rare();
            return subtract_once(&add(&rest, &[excess, 0, 0, 0]).0, false, self.p());
        }
        [rest[0] + excess, rest[1], rest[2], rest[3]]
    }
}

impl Modulus<4> for P25519 {
    const MONTGOMERY: bool = false;

    #[inline(always)]
    fn p(&self) -> &[u64; 4] {
        &[u64::MAX - 18, u64::MAX, u64::MAX, BELOW_TOP_BIT]
    }

    /// R ≡ 38. The high half is below p, so at most 19 carries out.
    #[inline(always)]
    fn reduce(&self, _: impl WordOps, [low, high]: &Wide<4>) -> [u64; 4] {
        let mut t = *low;
        let top = Portable.mul_add_row::<4, 0>(&mut t, high, 38);
        self.fold(&t, top)
    }

    /// 2p is below R, so there is no carry.
    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 4], _: bool) -> [u64; 4] {
        self.fold(sum, 0)
    }

    /// The top bit is set just where there is a borrow.
    #[inline(always)]
    fn reduce_difference(&self, d: &[u64; 4], borrow: bool) -> [u64; 4] {
        let (low, spreads) = d[0].overflowing_sub(19 & mask(borrow));
        if spreads {
            rare();
            return add(d, self.p()).0;
        }
        [low, d[1], d[2], d[3] & BELOW_TOP_BIT]
    }
}
