//! Variable-time modular division by divsteps (Bernstein and Yang, "Fast constant-time gcd
//! computation and modular inversion", 2019), in batches of 62 as libsecp256k1 documents them.
//!
//! A divstep maps (δ, f, g), with f odd, to (1 − δ, g, (g − f)/2) if δ > 0 and g is odd, and
//! otherwise to (1 + δ, f, (g + (g mod 2)·f)/2). From (1/2, p, divisor) it reaches g = 0, f = ±1.
//! Two more integers keep d·divisor ≡ f·dividend and e·divisor ≡ g·dividend, so ±d is the answer.

use core::hint::select_unpredictable;

use crate::MAX_WORDS;
use crate::words::{bit_length, invert_word};

const BITS: usize = 62;
const MASK: i64 = (1 << BITS) - 1;

/// Radix 2^62. The top limb in use is signed and the others lie in [0, 2^62).
type Limbs = [i64; (64 * MAX_WORDS + 2).div_ceil(BITS)];

/// Divides modulo one odd prime.
#[derive(Clone, Debug)]
pub(crate) struct Divider {
    p: Limbs,
    len: usize,
    /// 1/p mod 2^64.
    p_inverse: i64,
}

/// 62 divsteps: 2^62·(f, g) becomes (u·f + v·g, q·f + r·g). |u| + |v| and |q| + |r| are ≤ 2^62.
struct Transition {
    u: i64,
    v: i64,
    q: i64,
    r: i64,
}

impl Divider {
    pub(crate) fn new(p: &[u64]) -> Self {
        // d and e stay in (−2p, p).
        let len = (bit_length(p) + 2).div_ceil(BITS);
        Self {
            p: to_limbs(p, len),
            len,
            p_inverse: invert_word(p[0]).cast_signed(),
        }
    }

    /// dividend/divisor mod p, for values below p. A zero divisor gives zero.
    pub(crate) fn divide(&self, dividend: &[u64], divisor: &[u64]) -> [u64; MAX_WORDS] {
        let (mut f, mut g) = (self.p, to_limbs(divisor, self.len));
        let (mut d, mut e) = (to_limbs(&[], 0), to_limbs(dividend, self.len));
        let mut delta = 0;
        let mut len = self.len;
        while g[..len].iter().any(|&limb| limb != 0) {
            let transition = divsteps(&mut delta, f[0], g[0]);
            transition.apply(&mut f[..len], &mut g[..len], |_| (0, 0));
            self.apply_mod_p(&transition, &mut d, &mut e);
            // f and g shrink; drop a top limb that holds only their signs.
            if len > 1
                && [f[len - 1], g[len - 1]]
                    .iter()
                    .all(|top| matches!(top, -1 | 0))
            {
                len -= 1;
                f[len - 1] |= f[len] << BITS;
                g[len - 1] |= g[len] << BITS;
            }
        }
        self.add_p_if_negative(&mut d, 1);
        let sign = if f[len - 1] < 0 { -1 } else { 1 };
        self.add_p_if_negative(&mut d, sign);
        to_words(&d[..self.len])
    }

    /// Applies a transition to (d, e), adding the multiples of p that make the division by 2^62
    /// exact. Adding p to each negative input first keeps both results in (−2p, p).
    #[inline(always)]
    fn apply_mod_p(&self, t: &Transition, d: &mut Limbs, e: &mut Limbs) {
        let len = self.len;
        let (d_sign, e_sign) = (d[len - 1] >> 63, e[len - 1] >> 63);
        let multiple = |on_d: i64, on_e: i64| {
            let start = (on_d & d_sign) + (on_e & e_sign);
            let low = on_d
                .wrapping_mul(d[0])
                .wrapping_add(on_e.wrapping_mul(e[0]));
            start - (self.p_inverse.wrapping_mul(low).wrapping_add(start) & MASK)
        };
        let (for_d, for_e) = (multiple(t.u, t.v), multiple(t.q, t.r));
        let p = &self.p[..len];
        t.apply(&mut d[..len], &mut e[..len], |i| {
            (wide(for_d, p[i]), wide(for_e, p[i]))
        });
    }

    /// x becomes `sign`·x, plus p if that is negative. For sign −1, x must lie in (−p, p).
    fn add_p_if_negative(&self, x: &mut Limbs, sign: i64) {
        let x = &mut x[..self.len];
        x.iter_mut().for_each(|limb| *limb *= sign);
        propagate(x);
        if x[x.len() - 1] < 0 {
            x.iter_mut().zip(&self.p).for_each(|(limb, p)| *limb += p);
            propagate(x);
        }
    }
}

impl Transition {
    /// (x, y) becomes (u·x + v·y, q·x + r·y) plus `extra`, limb by limb, over 2^62.
    #[inline(always)]
    fn apply(&self, x: &mut [i64], y: &mut [i64], extra: impl Fn(usize) -> (i128, i128)) {
        let column = |x: i64, y: i64, i: usize| {
            let (for_x, for_y) = extra(i);
            (
                wide(self.u, x) + wide(self.v, y) + for_x,
                wide(self.q, x) + wide(self.r, y) + for_y,
            )
        };
        let (mut x_sum, mut y_sum) = column(x[0], y[0], 0);
        debug_assert_eq!((x_sum | y_sum) as i64 & MASK, 0);
        for i in 1..x.len() {
            let (for_x, for_y) = column(x[i], y[i], i);
            x_sum = (x_sum >> BITS) + for_x;
            y_sum = (y_sum >> BITS) + for_y;
            x[i - 1] = x_sum as i64 & MASK;
            y[i - 1] = y_sum as i64 & MASK;
        }
        let top = x.len() - 1;
        x[top] = (x_sum >> BITS) as i64;
        y[top] = (y_sum >> BITS) as i64;
    }
}

/// Runs 62 divsteps on the low limbs. `delta` holds δ − 1/2.
///
/// Each round takes an odd step and all the even steps after it, and only the exit is a branch.
#[inline(always)]
fn divsteps(delta: &mut i64, mut f: i64, mut g: i64) -> Transition {
    let (mut u, mut v, mut q, mut r) = (1i64, 0i64, 0i64, 1i64);
    let mut remaining = BITS as u32;
    loop {
        let zeros = g.trailing_zeros();
        if zeros >= remaining {
            *delta += i64::from(remaining);
            let (u, v) = (u << remaining, v << remaining);
            return Transition { u, v, q, r };
        }
        remaining -= zeros;
        *delta += i64::from(zeros);
        g >>= zeros;
        u <<= zeros;
        v <<= zeros;

        let swap = *delta >= 0;
        let step = |first: i64, second: i64| {
            (
                select_unpredictable(swap, second, first),
                select_unpredictable(swap, second.wrapping_sub(first), second.wrapping_add(first)),
            )
        };
        (f, g) = step(f, g);
        (u, q) = step(u, q);
        (v, r) = step(v, r);
        *delta = select_unpredictable(swap, !*delta, *delta);
    }
}

#[inline(always)]
fn wide(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

fn propagate(x: &mut [i64]) {
    for i in 1..x.len() {
        x[i] += x[i - 1] >> BITS;
        x[i - 1] &= MASK;
    }
}

fn to_limbs(words: &[u64], len: usize) -> Limbs {
    let word = |i: usize| u128::from(words.get(i).copied().unwrap_or(0));
    let mut limbs: Limbs = [0; _];
    for (i, limb) in limbs[..len].iter_mut().enumerate() {
        let (index, shift) = (i * BITS / 64, i * BITS % 64);
        *limb = ((word(index) | word(index + 1) << 64) >> shift) as i64 & MASK;
    }
    limbs
}

fn to_words(limbs: &[i64]) -> [u64; MAX_WORDS] {
    let mut words = [0; MAX_WORDS];
    for (i, &limb) in limbs.iter().enumerate() {
        let (index, shift) = (i * BITS / 64, i * BITS % 64);
        let shifted = (limb as u128) << shift;
        words[index] |= shifted as u64;
        if let Some(next) = words.get_mut(index + 1) {
            *next |= (shifted >> 64) as u64;
        }
    }
    words
}
