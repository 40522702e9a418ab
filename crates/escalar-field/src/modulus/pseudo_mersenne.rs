//! Primes 2^256 − c with a small c, such as secp256k1's.

use super::{Modulus, add_small, subtract_once};
use crate::word_ops::{Portable, Wide, WordOps};
use crate::words::{add, mask, masked, mul_wide, rare};

#[derive(Clone, Debug)]
pub(crate) struct PseudoMersenne {
    p: [u64; 4],
    c: u64,
}

impl PseudoMersenne {
    /// Takes c < 2^33, so that adding c to a word rarely carries.
    pub(crate) fn new(p: &[u64]) -> Option<Self> {
        let p: [u64; 4] = p.try_into().ok()?;
        let c = p[0].wrapping_neg();
        (p[1..] == [u64::MAX; 3] && c < 1 << 33).then_some(Self { p, c })
    }
}

impl Modulus<4> for PseudoMersenne {
    const MONTGOMERY: bool = false;

    #[inline(always)]
    fn p(&self) -> &[u64; 4] {
        &self.p
    }

    /// R ≡ c, twice.
    #[inline(always)]
    fn reduce(&self, _: impl WordOps, [low, high]: &Wide<4>) -> [u64; 4] {
        let mut t = *low;
        // The high half is in registers, where only the portable row can read it.
        let top = Portable.mul_add_row::<4, 0>(&mut t, high, self.c);
        let (fold_low, fold_high) = mul_wide(top, self.c);
        add_small(&t, &[fold_low, fold_high, 0, 0], &self.p)
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 4], carry: bool) -> [u64; 4] {
        // Both a carry out of the low word and a sum in [p, R) need a low word of at least p's.
        if sum[0] >= self.p[0] {
            rare();
            return subtract_once(sum, carry, &self.p);
        }
        [sum[0] + (self.c & mask(carry)), sum[1], sum[2], sum[3]]
    }

    #[inline(always)]
    fn reduce_difference(&self, d: &[u64; 4], borrow: bool) -> [u64; 4] {
        let (low, spreads) = d[0].overflowing_sub(self.c & mask(borrow));
        if spreads {
            rare();
            return add(d, &masked(&self.p, true)).0;
        }
        [low, d[1], d[2], d[3]]
    }
}
