//! Schoolbook products, built from the one primitive that differs between CPUs.

use crate::words::{BY_HALVES, adc, for_const, mul_add_assign, mul_wide, opaque};

/// A way to multiply a row of words by one word.
pub(crate) trait WordOps: Copy + Send + Sync + 'static {
    /// See [`crate::Field::enter`].
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// acc[..N − FROM] += a[FROM..]·b; returns the word that carries out.
    fn mul_add_row<const N: usize, const FROM: usize>(
        self,
        acc: &mut [u64],
        a: &[u64; N],
        b: u64,
    ) -> u64;
}

/// Plain Rust, for any CPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl WordOps for Portable {
    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn mul_add_row<const N: usize, const FROM: usize>(
        self,
        acc: &mut [u64],
        a: &[u64; N],
        b: u64,
    ) -> u64 {
        if BY_HALVES {
            return mul_add_assign(&mut acc[..N - FROM], &a[FROM..], b);
        }
        // Two whole carry chains take half the additions of one that is interrupted at each word.
        let mut row = [0; N];
        let top = mul_row::<N, FROM>(&mut row, a, b);
        let mut carry = false;
        for i in FROM..N {
            (acc[i - FROM], carry) = adc(acc[i - FROM], row[i - FROM], carry);
        }
        adc(top, 0, carry).0
    }
}

/// out[..N − FROM] = a[FROM..]·b; returns the word that carries out.
#[inline(always)]
pub(crate) fn mul_row<const N: usize, const FROM: usize>(
    out: &mut [u64],
    a: &[u64; N],
    b: u64,
) -> u64 {
    if BY_HALVES {
        out[..N - FROM].fill(0);
        return mul_add_assign(&mut out[..N - FROM], &a[FROM..], b);
    }
    let (low, mut high) = mul_wide(a[FROM], b);
    out[0] = low;
    let mut carry = false;
    for i in FROM + 1..N {
        let (low, next_high) = mul_wide(a[i], b);
        (out[i - FROM], carry) = adc(low, high, carry);
        high = next_high;
    }
    adc(high, 0, carry).0
}

/// A double-width integer: the low half, then the high half.
pub(crate) type Wide<const N: usize> = [[u64; N]; 2];

#[inline(always)]
pub(crate) fn product<const N: usize>(m: impl WordOps, a: &[u64; N], b: &[u64; N]) -> Wide<N> {
    let mut wide = [[0; N]; 2];
    let w = wide.as_flattened_mut();
    w[N] = mul_row::<N, 0>(w, a, b[0]);
    for_const!(I in 1..N, w[N + I] = m.mul_add_row::<N, 0>(&mut w[I..], a, b[I]));
    wide
}

/// a², as twice the products a[i]·a[j] with i < j, plus the squares.
#[inline(always)]
pub(crate) fn square<const N: usize>(m: impl WordOps, a: &[u64; N]) -> Wide<N> {
    let mut wide = [[0; N]; 2];
    let w = wide.as_flattened_mut();
    w[N] = mul_row::<N, 1>(&mut w[1..], a, a[0]);
    for_const!(I in 1..N - 1, {
        w[N + I] = m.mul_add_row::<N, { I + 1 }>(&mut w[2 * I + 1..], a, a[I]);
    });

    // A zero that the compiler can see would make it rebuild the carry flag below.
    w[2 * N - 1] = opaque(0);
    let mut carry = false;
    for word in &mut w[1..] {
        (*word, carry) = adc(*word, *word, carry);
    }
    let (low, high) = mul_wide(a[0], a[0]);
    w[0] = low;
    (w[1], carry) = adc(w[1], high, false);
    for i in 1..N {
        let (low, high) = mul_wide(a[i], a[i]);
        (w[2 * i], carry) = adc(w[2 * i], low, carry);
        (w[2 * i + 1], carry) = adc(w[2 * i + 1], high, carry);
    }
    wide
}
