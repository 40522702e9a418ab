//! Montgomery arithmetic whose width is a run-time value.
//!
//! One compiled copy serves the primes above 576 bits, the counting field, and the few operations
//! modulo a group's order that a verification needs.

use crate::MAX_WORDS;
use crate::field::{Field, PrimeField};
use crate::lanes::divide_all;
use crate::safegcd::Divider;
use crate::words::{
    add_assign, bit_length, halve, invert_word, mul_add_assign, padded, sub_assign, trimmed,
};

type Words = [u64; MAX_WORDS];

/// The integers modulo an odd prime of up to [`MAX_WORDS`] words.
#[derive(Clone, Debug)]
pub struct AnyWidth {
    p: Words,
    len: usize,
    /// −1/p mod 2^64.
    factor: u64,
    /// R mod p, for R = 2^(64·len).
    one: Words,
    r_squared: Words,
    divider: Divider,
}

impl AnyWidth {
    /// The field of the odd prime `p`.
    pub fn new(p: &[u64]) -> Self {
        let p = trimmed(p);
        let mut field = Self {
            p: padded(p),
            len: p.len(),
            factor: invert_word(p[0]).wrapping_neg(),
            one: [0; MAX_WORDS],
            r_squared: [0; MAX_WORDS],
            divider: Divider::new(p),
        };
        field.one = field.power_of_two(64 * p.len());
        field.r_squared = field.power_of_two(128 * p.len());
        field
    }

    /// The plain value of 2^`exponent` mod p.
    pub(crate) fn power_of_two(&self, exponent: usize) -> Words {
        let start = exponent.min(bit_length(&self.p) - 1);
        let mut power = [0; MAX_WORDS];
        power[start / 64] = 1 << (start % 64);
        (start..exponent).fold(power, |power, _| self.double(&power))
    }

    /// dividend/divisor, for plain values below p.
    pub(crate) fn divide(&self, dividend: &[u64], divisor: &[u64]) -> Words {
        self.divider.divide(dividend, divisor)
    }

    /// Replaces each plain divisor in [1, p) by the element that is its inverse, with one inversion
    /// for all. The product of such an element and a plain x is the plain quotient; x need only
    /// fit in as many words as p has.
    pub fn reciprocals(&self, divisors: &mut [Words]) {
        let nonzero = divide_all(self, divisors, |product| self.divide(&self.one, product));
        debug_assert!(nonzero);
    }

    /// `sum` + `carry`·R mod p, for a total below 2p.
    fn reduce_sum(&self, sum: Words, carry: bool) -> Words {
        let mut difference = sum;
        let borrow = sub_assign(&mut difference[..self.len], self.modulus());
        if borrow && !carry { sum } else { difference }
    }
}

impl Field for AnyWidth {
    type Elem = Words;

    #[inline(never)]
    fn enter<R>(&self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    fn zero(&self) -> Words {
        [0; MAX_WORDS]
    }

    fn one(&self) -> Words {
        self.one
    }

    fn add(&self, a: &Words, b: &Words) -> Words {
        let mut sum = *a;
        let carry = add_assign(&mut sum[..self.len], &b[..self.len]);
        self.reduce_sum(sum, carry)
    }

    fn sub(&self, a: &Words, b: &Words) -> Words {
        let mut difference = *a;
        if sub_assign(&mut difference[..self.len], &b[..self.len]) {
            add_assign(&mut difference[..self.len], self.modulus());
        }
        difference
    }

    fn half(&self, a: &Words) -> Words {
        let mut even = *a;
        let carry = a[0] & 1 == 1 && add_assign(&mut even[..self.len], self.modulus());
        halve(&mut even[..self.len], carry);
        even
    }

    fn mul(&self, a: &Words, b: &Words) -> Words {
        let len = self.len;
        let mut wide = [0; 2 * MAX_WORDS];
        let mut carry = false;
        for i in 0..len {
            let window = &mut wide[i..i + len];
            let product_top = mul_add_assign(window, &a[..len], b[i]);
            let q = window[0].wrapping_mul(self.factor);
            let multiple_top = mul_add_assign(window, self.modulus(), q);
            (wide[i + len], carry) = product_top.carrying_add(multiple_top, carry);
        }
        self.reduce_sum(padded(&wide[len..2 * len]), carry)
    }

    fn sqr(&self, a: &Words) -> Words {
        self.mul(a, a)
    }
}

impl PrimeField for AnyWidth {
    fn modulus(&self) -> &[u64] {
        &self.p[..self.len]
    }

    fn element(&self, value: &[u64]) -> Words {
        self.mul(&padded(value), &self.r_squared)
    }

    fn value(&self, a: &Words) -> Words {
        self.mul(a, &padded(&[1]))
    }

    fn invert(&self, a: &Words) -> Words {
        // R² / (a·R) = R / a.
        self.divider.divide(&self.r_squared, a)
    }
}
