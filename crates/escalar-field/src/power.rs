//! Powers and square roots.

use alloc::vec::Vec;

use crate::field::Field;
use crate::lanes::{Lanes, Mask};
use crate::words::{bit_length, halve, trimmed};

/// x^(2^count).
fn square_repeatedly<F: Field>(f: &F, x: &F::Elem, count: usize) -> F::Elem {
    f.enter(
        #[inline(always)]
        || {
            let mut x = *x;
            for _ in 0..count {
                x = f.sqr(&x);
            }
            x
        },
    )
}

/// x^exponent, by sliding windows of up to five bits.
pub(crate) fn pow<F: Field>(f: &F, x: &F::Elem, exponent: &[u64]) -> F::Elem {
    const WIDTH: usize = 5;
    let bit = |i: usize| (exponent[i / 64] >> (i % 64) & 1) as usize;
    let squared = square_repeatedly(f, x, 1);
    let mut odd_powers = [*x; 1 << (WIDTH - 1)];
    for i in 1..odd_powers.len() {
        odd_powers[i] = f.mul_cold(&odd_powers[i - 1], &squared);
    }

    let mut power = None;
    // The bits from `done` up are in `power`.
    let mut done = bit_length(exponent);
    while let Some(top) = (0..done).rfind(|&i| bit(i) == 1) {
        let window = top.saturating_sub(WIDTH - 1)..top;
        let bottom = window.into_iter().find(|&i| bit(i) == 1).unwrap_or(top);
        let odd = (bottom..=top).rfold(0, |value, i| 2 * value + bit(i));
        power = Some(power.map_or(odd_powers[odd / 2], |power| {
            let shifted = square_repeatedly(f, &power, done - bottom);
            f.mul_cold(&shifted, &odd_powers[odd / 2])
        }));
        done = bottom;
    }
    power.map_or(f.one(), |power| square_repeatedly(f, &power, done))
}

/// Square roots in one field, for any odd prime p = 2^s·q + 1 with q odd.
///
/// This is Tonelli and Shanks's method. Its discrete logarithm in the subgroup of order 2^s is
/// found by halves (Pohlig and Hellman), in O(s log s) products: P-224 has s = 96.
#[derive(Clone, Debug)]
pub struct SquareRoots<E> {
    /// (q − 1)/2.
    exponent: Vec<u64>,
    /// g^(2^i) for i < s, where g has order 2^s.
    powers: Vec<E>,
}

impl<E: Copy> SquareRoots<E> {
    /// Prepares for `f`, whose modulus must really be prime.
    pub fn new<F: Lanes<Elem = E>>(f: &F) -> Self {
        let mut q = trimmed(f.prime()).to_vec();
        q[0] -= 1;
        let mut s = 0;
        while q[0] & 1 == 0 {
            halve(&mut q, false);
            s += 1;
        }

        // g is the q-th power of a non-square, so its last power is −1 and not 1.
        let minus_one = f.normalize(&f.neg(&f.one()));
        let mut powers = alloc::vec![minus_one];
        let mut candidate = f.one();
        while powers.len() < s || f.equal(&powers[s - 1], &minus_one) == 0 {
            candidate = f.normalize(&f.add(&candidate, &f.one()));
            let squares = |x: &E| Some(square_repeatedly(f, x, 1));
            let g = pow(f, &candidate, &q);
            powers = core::iter::successors(Some(g), squares).take(s).collect();
        }
        halve(&mut q, false);
        Self {
            exponent: q,
            powers,
        }
    }

    /// A square root of `a`, and the lanes in which it has one.
    pub fn sqrt<F: Lanes<Elem = E>>(&self, f: &F, a: &E) -> (E, Mask) {
        let w = pow(f, a, &self.exponent);
        // root² = a·excess, and the order of excess = a^q divides 2^(s − 1) if a is a square.
        let root = f.mul_cold(a, &w);
        let excess = f.mul_cold(&root, &w);
        let mut bits = Vec::new();
        self.cancel(f, &excess, self.powers.len() - 1, &mut bits);
        let root = times_powers(f, root, &self.powers, &bits);
        (root, f.equal(&square_repeatedly(f, &root, 1), a))
    }

    /// Appends the n bits of the e for which x·h^e = 1, where h = g^(2^(s − n)). If the order of x
    /// does not divide 2^n, the bits mean nothing.
    fn cancel<F: Lanes<Elem = E>>(&self, f: &F, x: &E, n: usize, bits: &mut Vec<Mask>) {
        if n <= 1 {
            bits.extend((n == 1).then(|| F::ALL ^ f.equal(x, &f.one())));
            return;
        }
        let (low, start) = (n / 2, bits.len());
        self.cancel(f, &square_repeatedly(f, x, n - low), low, bits);
        let powers_of_h = &self.powers[self.powers.len() - n..];
        let rest = times_powers(f, *x, powers_of_h, &bits[start..]);
        self.cancel(f, &rest, n - low, bits);
    }
}

/// x times each power, in the lanes of its bit.
fn times_powers<F: Lanes>(f: &F, x: F::Elem, powers: &[F::Elem], bits: &[Mask]) -> F::Elem {
    let set = powers.iter().zip(bits).filter(|(_, bit)| **bit != 0);
    set.fold(x, |x, (power, &bit)| {
        let product = f.mul_cold(&x, power);
        f.enter(
            #[inline(always)]
            || f.select(bit, &product, &x),
        )
    })
}
