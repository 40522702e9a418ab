//! Reductions: one for any prime, and one for each prime whose form makes a faster one.
//!
//! Throughout, R = 2^(64N), and every result is fully reduced. The special primes are so close to
//! a power of two that a top word usually settles the comparison with p; they branch to an exact
//! path in the other cases, which random values meet less than once in 2^31.

mod montgomery;
mod nist;
mod p25519;
mod pseudo_mersenne;

use core::hint::select_unpredictable;

pub(crate) use montgomery::Montgomery;
#[cfg(target_arch = "x86_64")]
pub(crate) use nist::{P192, P224};
pub(crate) use nist::{P256, P384, P521};
pub(crate) use p25519::P25519;
pub(crate) use pseudo_mersenne::PseudoMersenne;

use crate::word_ops::{Wide, WordOps};
use crate::words::{add, masked, rare, sub};

/// An odd prime p of at most N words, and how to reduce by it.
pub(crate) trait Modulus<const N: usize>: Clone + Send + Sync + 'static {
    /// Whether `reduce` also divides by R, so that an element a is held as a·R.
    const MONTGOMERY: bool;

    /// Whether `reduce` takes anything below p·R, and not only products of two elements.
    const TAKES_ANY_WIDE: bool = true;

    fn p(&self) -> &[u64; N];

    /// `wide` mod p, divided by R if `MONTGOMERY`.
    fn reduce(&self, m: impl WordOps, wide: &Wide<N>) -> [u64; N];

    /// `sum` + `carry`·R mod p, for a total below 2p.
    #[inline(always)]
    fn reduce_sum(&self, sum: &[u64; N], carry: bool) -> [u64; N] {
        subtract_once(sum, carry, self.p())
    }

    /// `difference` − `borrow`·R mod p, for a total in [−p, p).
    #[inline(always)]
    fn reduce_difference(&self, difference: &[u64; N], borrow: bool) -> [u64; N] {
        add(difference, &masked(self.p(), borrow)).0
    }
}

/// Subtracts p from `sum` + `carry`·R unless that would make it negative.
#[inline(always)]
fn subtract_once<const N: usize>(sum: &[u64; N], carry: bool, p: &[u64; N]) -> [u64; N] {
    let (mut difference, borrow) = sub(sum, p);
    let (_, negative) = crate::words::sbb(carry.into(), 0, borrow);
    for i in 0..N {
        difference[i] = select_unpredictable(negative, sum[i], difference[i]);
    }
    difference
}

/// Reduces a sum below 2p, where `overflow` says that it reached the power of two just above p.
#[inline(always)]
fn subtract_on_overflow<const N: usize>(sum: &[u64; N], overflow: bool, p: &[u64; N]) -> [u64; N] {
    let (reduced, _) = sub(sum, &masked(p, overflow));
    if reduced[N - 1] >= p[N - 1] {
        rare();
        return subtract_once(&reduced, false, p);
    }
    reduced
}

/// `any` + `small` mod p, where p's top word is all ones and `small`'s is zero.
#[inline(always)]
fn add_small<const N: usize>(any: &[u64; N], small: &[u64; N], p: &[u64; N]) -> [u64; N] {
    debug_assert!(p[N - 1] == u64::MAX && small[N - 1] == 0);
    if any[N - 1] >= u64::MAX - 1 {
        rare();
        let (sum, carry) = add(any, small);
        return subtract_once(&sum, carry, p);
    }
    add(any, small).0
}
