//! The five NIST primes (FIPS 186-4, appendix D.1.2).

use super::{Modulus, add_small, subtract_on_overflow, subtract_once};
use crate::word_ops::{Wide, WordOps, mul_row};
use crate::words::{add, add_assign, masked, mul_wide, rare, sub};

const ONES: u64 = u64::MAX;

/// 2^192 − 2^64 − 1.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) struct P192;

impl Modulus<3> for P192 {
    const MONTGOMERY: bool = false;

    #[inline(always)]
    fn p(&self) -> &[u64; 3] {
        &[ONES, ONES - 1, ONES]
    }

    /// R ≡ 2^64 + 1, which moves whole words (Solinas).
    #[inline(always)]
    fn reduce(&self, _: impl WordOps, &[[l0, l1, l2], [h0, h1, h2]]: &Wide<3>) -> [u64; 3] {
        let (t, _) = add(&[l0, l1, l2, 0], &[h0, h0, h1, 0]);
        let (t, _) = add(&t, &[h2, h2, h2, 0]);
        let ([t1, t2, top], _) = add(&[t[1], t[2], t[3]], &[h1, 0, 0]);
        add_small(&[t[0], t1, t2], &[top, top, 0], self.p())
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 3], carry: bool) -> [u64; 3] {
        subtract_on_overflow(sum, carry, self.p())
    }
}

/// 2^224 − 2^96 + 1.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) struct P224;

impl Modulus<4> for P224 {
    const MONTGOMERY: bool = true;

    #[inline(always)]
    fn p(&self) -> &[u64; 4] {
        &[1, ONES << 32, ONES, ONES >> 32]
    }

    /// Subtracts Q·p, where Q·p ≡ `low` mod R. With S = Q·2^32, what remains is
    /// `wide` + S·2^64 − S·2^192 − Q, so Q is the low half of the first three terms. Each word of
    /// Q needs only the words of S below it.
    #[inline(always)]
    fn reduce(&self, _: impl WordOps, &[l, h]: &Wide<4>) -> [u64; 4] {
        let s0 = l[0] << 32;
        // s0's low half is zero, so Q's second word has the low half of l[1].
        let s1 = l[0] >> 32 | l[1] << 32;
        let ([q1, q2], _) = add(&[l[1], l[2]], &[s0, s1]);
        let s2 = q1 >> 32 | q2 << 32;
        let ([_, _, t3], _) = add(&[l[1], l[2], l[3]], &[s0, s1, s2]);
        let q3 = t3.wrapping_sub(s0);
        let (s3, s4) = (q2 >> 32 | q3 << 32, q3 >> 32);

        let ([_, _, t @ ..], _) = add(
            &[l[1], l[2], l[3], h[0], h[1], h[2], h[3]],
            &[s0, s1, s2, s3, s4, 0, 0],
        );
        let ([_, difference @ ..], borrow) = sub(&t, &[s0, s1, s2, s3, s4]);
        self.reduce_difference(&difference, borrow)
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 4], _: bool) -> [u64; 4] {
        subtract_on_overflow(sum, sum[3] >> 32 != 0, self.p())
    }
}

/// 2^256 − 2^224 + 2^192 + 2^96 − 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct P256;

impl P256 {
    const TOP: u64 = 0xffff_ffff_0000_0001;

    /// (t + q·p) / 2^64 for q = t[0], as p ≡ −1 mod 2^64. p's two low words are 2^96 − 1.
    #[inline(always)]
    fn shift_out_word([q, t1, t2, t3]: [u64; 4]) -> [u64; 4] {
        let (low, high) = mul_wide(q, Self::TOP);
        add(&[t1, t2, t3, high], &[q << 32, q >> 32, low, 0]).0
    }
}

impl Modulus<4> for P256 {
    const MONTGOMERY: bool = true;

    #[inline(always)]
    fn p(&self) -> &[u64; 4] {
        &[ONES, ONES >> 32, 0, Self::TOP]
    }

    #[inline(always)]
    fn reduce(&self, _: impl WordOps, [low, high]: &Wide<4>) -> [u64; 4] {
        let t = Self::shift_out_word(Self::shift_out_word(*low));
        let t = Self::shift_out_word(Self::shift_out_word(t));
        let (sum, carry) = add(&t, high);
        self.reduce_sum(&sum, carry)
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 4], carry: bool) -> [u64; 4] {
        subtract_on_overflow(sum, carry, self.p())
    }
}

/// 2^384 − 2^128 − 2^96 + 2^32 − 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct P384;

impl P384 {
    /// R − p, whose third word is 1.
    const C: [u64; 2] = [0xffff_ffff_0000_0001, 0xffff_ffff];
}

impl Modulus<6> for P384 {
    const MONTGOMERY: bool = false;

    #[inline(always)]
    fn p(&self) -> &[u64; 6] {
        &[ONES >> 32, ONES << 32, ONES - 1, ONES, ONES, ONES]
    }

    /// R ≡ 2^128 + C, twice.
    #[inline(always)]
    fn reduce(&self, m: impl WordOps, &[l, high]: &Wide<6>) -> [u64; 6] {
        let [c0, c1] = Self::C;
        let mut t = [l[0], l[1], l[2], l[3], l[4], l[5], 0, 0];
        t[6] = m.mul_add_row::<6, 0>(&mut t, &high, c0);
        t[7] = m.mul_add_row::<6, 0>(&mut t[1..], &high, c1);
        let overflow = add_assign(&mut t[2..], &high);
        let [kept @ .., u0, u1] = t;

        let mut fold = [0; 6];
        fold[2] = mul_row::<2, 0>(&mut fold, &Self::C, u0);
        fold[3] = m.mul_add_row::<2, 0>(&mut fold[1..], &Self::C, u1);
        add_assign(&mut fold[2..5], &[u0, u1, 0]);
        if overflow {
            rare();
            add_assign(&mut fold[2..5], &[c0, c1, 1]);
        }
        add_small(&kept, &fold, self.p())
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 6], carry: bool) -> [u64; 6] {
        subtract_on_overflow(sum, carry, self.p())
    }
}

/// 2^521 − 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct P521;

impl P521 {
    const TOP: u64 = 0x1ff;
}

impl Modulus<9> for P521 {
    const MONTGOMERY: bool = false;
    const TAKES_ANY_WIDE: bool = false;

    #[inline(always)]
    fn p(&self) -> &[u64; 9] {
        &[ONES, ONES, ONES, ONES, ONES, ONES, ONES, ONES, Self::TOP]
    }

    /// 2^521 ≡ 1. Below p², the bits from 521 up make less than p.
    #[inline(always)]
    fn reduce(&self, _: impl WordOps, wide: &Wide<9>) -> [u64; 9] {
        let w = wide.as_flattened();
        let mut high = [w[16] >> 9; 9];
        for i in 0..8 {
            high[i] = w[8 + i] >> 9 | w[9 + i] << 55;
        }
        let mut low = wide[0];
        low[8] &= Self::TOP;
        self.reduce_sum(&add(&low, &high).0, false)
    }

    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; 9], _: bool) -> [u64; 9] {
        // Both a carry out of the low word and a sum equal to p need a low word of all ones.
        if sum[0] == ONES {
            rare();
            return subtract_once(sum, false, self.p());
        }
        let mut reduced = *sum;
        reduced[0] += sum[8] >> 9;
        reduced[8] &= Self::TOP;
        reduced
    }

    #[inline(always)]
    fn reduce_difference(&self, difference: &[u64; 9], borrow: bool) -> [u64; 9] {
        if difference[0] == 0 {
            rare();
            return add(difference, &masked(self.p(), borrow)).0;
        }
        let mut reduced = *difference;
        reduced[0] -= u64::from(borrow);
        reduced[8] &= Self::TOP;
        reduced
    }
}
