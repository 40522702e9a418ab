//! Montgomery reduction, for any odd modulus.

use super::Modulus;
use crate::multiplier::{Multiplier, Wide, for_const};
use crate::words::{add, invert_word, padded};

#[derive(Clone, Debug)]
pub(crate) struct Montgomery<const N: usize> {
    p: [u64; N],
    /// −1/p mod 2^64.
    factor: u64,
}

impl<const N: usize> Montgomery<N> {
    pub(crate) fn new(p: &[u64]) -> Self {
        Self {
            p: padded(p),
            factor: invert_word(p[0]).wrapping_neg(),
        }
    }

    /// (t + q·p) / 2^64, for the q that makes the division exact.
    #[inline(always)]
    fn shift_out_word(&self, m: impl Multiplier, t: &mut [u64; N]) {
        let q = t[0].wrapping_mul(self.factor);
        let top = m.mul_add_row::<N, 0>(t, &self.p, q);
        for i in 1..N {
            t[i - 1] = t[i];
        }
        t[N - 1] = top;
    }
}

impl<const N: usize> Modulus<N> for Montgomery<N> {
    const MONTGOMERY: bool = true;

    #[inline(always)]
    fn p(&self) -> &[u64; N] {
        &self.p
    }

    /// Reducing the low half alone gives at most p and never carries out, even where p fills its
    /// top word. The high half is below p.
    #[inline(always)]
    fn reduce(&self, m: impl Multiplier, [low, high]: &Wide<N>) -> [u64; N] {
        let mut t = *low;
        self.shift_out_word(m, &mut t);
        for_const!(_ROUND in 1..N, self.shift_out_word(m, &mut t));
        let (sum, carry) = add(&t, high);
        self.reduce_sum(&sum, carry)
    }
}
