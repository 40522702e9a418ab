//! Montgomery reduction, for any odd modulus.

use super::{Modulus, subtract_once};
use crate::word_ops::{Wide, WordOps};
use crate::words::{add, for_const, invert_word, mul_wide, padded, rare, sub};

#[derive(Clone, Debug)]
pub(crate) struct Montgomery<const N: usize> {
    /// 0 and p. Indexing by a carry takes fewer instructions and registers than masking.
    multiples: [[u64; N]; 2],
    /// −1/p mod 2^128.
    factor: [u64; 2],
}

impl<const N: usize> Montgomery<N> {
    pub(crate) fn new(p: &[u64]) -> Self {
        let p: [u64; N] = padded(p);
        let (low, inverse) = (
            u128::from(p[0]) | u128::from(p[1]) << 64,
            u128::from(invert_word(p[0])),
        );
        let factor = inverse.wrapping_mul(low.wrapping_mul(inverse).wrapping_sub(2));
        Self {
            multiples: [[0; N], p],
            factor: [factor as u64, (factor >> 64) as u64],
        }
    }

    /// Adds the multiple of p that clears the words I and I + 1, or the last one. Finding two
    /// quotient words at once halves the chain of dependent products.
    #[inline(always)]
    fn clear_words<const I: usize>(&self, m: impl WordOps, t: &mut [u64]) {
        let [f0, f1] = self.factor;
        let (q0, carried) = mul_wide(t[I], f0);
        let q1 = carried
            .wrapping_add(t[I].wrapping_mul(f1))
            .wrapping_add(t[I + 1].wrapping_mul(f0));
        t[I + N] = m.mul_add_row::<N, 0>(&mut t[I..], self.p(), q0);
        if I + 1 < N {
            t[I + N + 1] = m.mul_add_row::<N, 0>(&mut t[I + 1..], self.p(), q1);
        }
    }
}

impl<const N: usize> Modulus<N> for Montgomery<N> {
    const MONTGOMERY: bool = true;

    #[inline(always)]
    fn p(&self) -> &[u64; N] {
        &self.multiples[1]
    }

    /// Reducing the low half alone gives at most p and never carries out, even where p fills its
    /// top word. The high half is below p.
    #[inline(always)]
    fn reduce(&self, m: impl WordOps, [low, high]: &Wide<N>) -> [u64; N] {
        let mut t = [*low, [0; N]];
        for_const!(I in 0..N, if I.is_multiple_of(2) { self.clear_words::<I>(m, t.as_flattened_mut()) });
        let (sum, carry) = add(&t[1], high);
        self.reduce_sum(&sum, carry)
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; N], carry: bool) -> [u64; N] {
        let p = self.p();
        // Up to four words, the wait for a load costs more than the instructions that it saves.
        if N <= 4 {
            return subtract_once(sum, carry, p);
        }
        if sum[N - 1] == p[N - 1] {
            rare();
            return subtract_once(sum, carry, p);
        }
        sub(
            sum,
            &self.multiples[usize::from(carry | (sum[N - 1] > p[N - 1]))],
        )
        .0
    }

    #[inline(always)]
    fn reduce_difference(&self, difference: &[u64; N], borrow: bool) -> [u64; N] {
        add(difference, &self.multiples[usize::from(borrow)]).0
    }
}
