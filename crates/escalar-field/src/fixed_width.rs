//! The fast fields: N words, word operations for the CPU and a reduction for the prime.

use crate::AnyWidth;
use crate::field::{Field, PrimeField};
use crate::modulus::Modulus;
use crate::safegcd::Divider;
use crate::word_ops::{Wide, WordOps, product, square};
use crate::words::{BY_HALVES, add, halve, masked, padded, sub, sub_assign};

#[derive(Clone, Debug)]
pub(crate) struct FixedWidth<M, P, const N: usize> {
    ops: M,
    modulus: P,
    /// How 1 is held: R mod p in Montgomery form, else 1.
    one: [u64; N],
    /// The square of `one` as integers, mod p.
    one_squared: [u64; N],
    divider: Divider,
}

impl<M: WordOps, P: Modulus<N>, const N: usize> FixedWidth<M, P, N> {
    /// Wider products, inlined, overflow the instruction cache and slow the build for no gain.
    /// Debug builds keep their stack frames small.
    const INLINE: bool = N <= 4 && !BY_HALVES && !cfg!(debug_assertions);

    pub(crate) fn new(ops: M, modulus: P) -> Self {
        let words = if P::MONTGOMERY { N } else { 0 };
        let residues = AnyWidth::new(modulus.p());
        Self {
            ops,
            one: padded(&residues.power_of_two(64 * words)),
            one_squared: padded(&residues.power_of_two(128 * words)),
            divider: Divider::new(modulus.p()),
            modulus,
        }
    }

    #[inline(always)]
    fn inline_if_small<R>(&self, operation: impl FnOnce() -> R) -> R {
        if Self::INLINE {
            operation()
        } else {
            self.enter(operation)
        }
    }

    /// Reduces x − y, after adding p·R if it is negative.
    #[inline(always)]
    fn reduce_wide_difference(&self, mut x: Wide<N>, y: &Wide<N>) -> [u64; N] {
        let borrow = sub_assign(x.as_flattened_mut(), y.as_flattened());
        x[1] = self.modulus.reduce_difference(&x[1], borrow);
        self.modulus.reduce(self.ops, &x)
    }
}

impl<M: WordOps, P: Modulus<N>, const N: usize> Field for FixedWidth<M, P, N> {
    type Elem = [u64; N];

    #[inline(always)]
    fn enter<R>(&self, kernel: impl FnOnce() -> R) -> R {
        self.ops.enter(kernel)
    }

    #[inline(always)]
    fn zero(&self) -> [u64; N] {
        [0; N]
    }

    #[inline(always)]
    fn one(&self) -> [u64; N] {
        self.one
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (sum, carry) = add(a, b);
        self.modulus.reduce_sum(&sum, carry)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sub(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (difference, borrow) = sub(a, b);
        self.modulus.reduce_difference(&difference, borrow)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn half(&self, a: &[u64; N]) -> [u64; N] {
        let (mut even, carry) = add(a, &masked(self.modulus.p(), a[0] & 1 == 1));
        halve(&mut even, carry);
        even
    }

    #[inline(always)]
    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let m = self.ops;
        self.inline_if_small(
            #[inline(always)]
            move || self.modulus.reduce(m, &product(m, a, b)),
        )
    }

    #[inline(always)]
    fn sqr(&self, a: &[u64; N]) -> [u64; N] {
        let m = self.ops;
        self.inline_if_small(
            #[inline(always)]
            move || self.modulus.reduce(m, &square(m, a)),
        )
    }

    #[inline(always)]
    fn mul_sub_mul(&self, a: &[u64; N], b: &[u64; N], c: &[u64; N], d: &[u64; N]) -> [u64; N] {
        if !P::TAKES_ANY_WIDE {
            return self.sub(&self.mul(a, b), &self.mul(c, d));
        }
        let m = self.ops;
        self.inline_if_small(
            #[inline(always)]
            move || {
                let subtrahend = product(m, c, d);
                self.reduce_wide_difference(product(m, a, b), &subtrahend)
            },
        )
    }

    #[inline(always)]
    fn mul_sub_sqr(&self, a: &[u64; N], b: &[u64; N], c: &[u64; N]) -> [u64; N] {
        if !P::TAKES_ANY_WIDE {
            return self.sub(&self.mul(a, b), &self.sqr(c));
        }
        let m = self.ops;
        self.inline_if_small(
            #[inline(always)]
            move || {
                let subtrahend = square(m, c);
                self.reduce_wide_difference(product(m, a, b), &subtrahend)
            },
        )
    }
}

impl<M: WordOps, P: Modulus<N>, const N: usize> PrimeField for FixedWidth<M, P, N> {
    fn modulus(&self) -> &[u64] {
        self.modulus.p()
    }

    fn element(&self, value: &[u64]) -> [u64; N] {
        let value = padded(value);
        debug_assert!(sub(&value, self.modulus.p()).1, "not below the prime");
        if !P::MONTGOMERY {
            return value;
        }
        self.mul_cold(&value, &self.one_squared)
    }

    fn value(&self, a: &[u64; N]) -> [u64; N] {
        if !P::MONTGOMERY {
            return *a;
        }
        self.modulus.reduce(self.ops, &[*a, [0; N]])
    }

    fn invert(&self, a: &[u64; N]) -> [u64; N] {
        // R² / (a·R) = R / a.
        padded(&self.divider.divide(&self.one_squared, a))
    }
}
