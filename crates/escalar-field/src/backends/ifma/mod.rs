//! Eight lanes of modular arithmetic on AVX-512 IFMA, in L limbs of 52 bits.
//!
//! # Bounds
//!
//! R = 2^(52L), and P is p shifted up to 52L − 4 bits, so that R > 16P. The instructions ignore
//! whatever is above a limb's 52 bits, so an element is in one of two states:
//!
//! | State | Limbs | Value | Made by |
//! |---|---|---|---|
//! | normalized | in [0, 2^52) | in [0, 3P) | `normalize`, products |
//! | loose | signed, below 2^62 in size | in (−64P, 64P) | `add`, `sub`, `half`, `mul_loose`, `sqr_loose` |
//!
//! A product takes normalized operands and is below (9/16)P + p < 1.6P; a fused difference of
//! products adds P to stay positive, and is below 2.6P. A loose product's limbs are below 2^58, so
//! `normalize` takes any sum of 16 terms. Debug builds check every operand.
//!
//! A prime with a [`LanePrime::FOLD`] leaves its loose products as large as their limbs allow, and
//! `normalize` takes those too.

mod across;
mod limbs;
mod primes;
#[cfg_attr(test, path = "plain_vector.rs")]
mod vector;

use core::marker::PhantomData;

pub(crate) use primes::{Any, LanePrime, Secp256k1};
pub(crate) use vector::Ifma;

use crate::AnyWidth;
use crate::field::Field;
use crate::lanes::{Lanes, Mask};
use crate::words::{bit_length, for_const, invert_word};
use limbs::{BITS, MASK, split};
use vector::{LANES, V};

#[derive(Clone, Debug)]
pub(crate) struct LaneField<P, const L: usize> {
    cpu: Ifma,
    p: [u64; L],
    /// P.
    shifted: [u64; L],
    /// 2^62 over P's top limb.
    reciprocal: u64,
    /// c, then the size of each d[j]; see [`LanePrime`].
    digits: [u64; L],
    /// 1/c mod 2^52.
    c_inverse: u64,
    /// How 1 is held, and the square of that mod p: R and R², or else 1.
    one: [u64; L],
    r_squared: [u64; L],
    /// For the one inversion that serves all lanes.
    scalar: AnyWidth,
    form: PhantomData<P>,
}

/// The columns of a double-width value, as what is added and what is subtracted: the instructions
/// only add.
struct Columns<const L: usize> {
    plus: [[V; L]; 2],
    minus: [[V; L]; 2],
}

impl<P: LanePrime<L>, const L: usize> LaneField<P, L> {
    /// The longest prime.
    pub(crate) const MAX_BITS: usize = 52 * L - 4;

    /// Each product of five limbs is 100 instructions; wider ones are called.
    const INLINE: bool = L <= 5 && !cfg!(debug_assertions);

    pub(crate) fn new(cpu: Ifma, prime: &[u64]) -> Self {
        let p: [u64; L] = split(prime, 0);
        let shifted: [u64; L] = split(prime, Self::MAX_BITS - bit_length(prime));
        let mut digits = [p[0].wrapping_neg() & MASK; L];
        let mut carry = 1;
        for j in 1..L {
            let digit = p[j] + carry;
            carry = if P::SIGNS[j] < 0 { 1 } else { digit >> BITS };
            digits[j] = digit.abs_diff(carry << BITS);
            debug_assert!(P::SIGNS[j] != 0 || digits[j] == 0, "p lacks this form");
        }
        let scalar = AnyWidth::new(prime);
        let unit_bits = if P::FOLD.is_some() { 0 } else { 52 * L };
        Self {
            cpu,
            p,
            shifted,
            reciprocal: (1 << 62) / shifted[L - 1],
            c_inverse: invert_word(digits[0]) & MASK,
            digits,
            one: split(&scalar.power_of_two(unit_bits), 0),
            r_squared: split(&scalar.power_of_two(2 * unit_bits), 0),
            scalar,
            form: PhantomData,
        }
    }

    #[inline(always)]
    fn splat(&self, limbs: &[u64; L]) -> [V; L] {
        let mut out = self.zero();
        for i in 0..L {
            out[i] = self.cpu.splat(limbs[i]);
        }
        out
    }

    #[inline(always)]
    fn inline_if_small(&self, operation: impl FnOnce() -> [V; L]) -> [V; L] {
        if Self::INLINE {
            operation()
        } else {
            self.enter(operation)
        }
    }

    fn is_normalized(&self, a: &[V; L]) -> bool {
        let lane = |i: usize| {
            a.iter().all(|limb| limb.lanes()[i] <= MASK)
                && a[L - 1].lanes()[i] <= 3 * self.shifted[L - 1]
        };
        (0..LANES).all(lane)
    }

    fn is_loose(&self, a: &[V; L]) -> bool {
        let below = |limb: &V, bound: u64| {
            limb.lanes()
                .iter()
                .all(|x| x.cast_signed().unsigned_abs() < bound)
        };
        a.iter().all(|limb| below(limb, 1 << 62))
            && (P::FOLD.is_some() || below(&a[L - 1], 64 * self.shifted[L - 1]))
    }

    #[inline(always)]
    fn product(&self, a: &[V; L], b: &[V; L]) -> [[V; L]; 2] {
        debug_assert!(self.is_normalized(a) && self.is_normalized(b));
        let mut columns = [self.zero(); 2];
        let t = columns.as_flattened_mut();
        for_const!(I in 0..L, {
            for j in 0..L {
                t[I + j] = t[I + j].plus_low(a[I], b[j]);
                t[I + j + 1] = t[I + j + 1].plus_high(a[I], b[j]);
            }
        });
        columns
    }

    #[inline(always)]
    fn square(&self, a: &[V; L]) -> [[V; L]; 2] {
        debug_assert!(self.is_normalized(a));
        let mut columns = [self.zero(); 2];
        let t = columns.as_flattened_mut();
        for_const!(I in 0..L, {
            for j in I + 1..L {
                t[I + j] = t[I + j].plus_low(a[I], a[j]);
                t[I + j + 1] = t[I + j + 1].plus_high(a[I], a[j]);
            }
            t[2 * I] = t[2 * I].plus(t[2 * I]).plus_low(a[I], a[I]);
            t[2 * I + 1] = t[2 * I + 1].plus(t[2 * I + 1]).plus_high(a[I], a[I]);
        });
        columns
    }

    /// (columns + Q·p)/R for the Q < R that makes it exact; loose.
    ///
    /// Each round takes q = t/c, so that the low half of −q·c cancels the column's low 52 bits.
    #[inline(always)]
    fn reduce(&self, mut columns: Columns<L>) -> [V; L] {
        let plus = columns.plus.as_flattened_mut();
        let minus = columns.minus.as_flattened_mut();
        let digits = self.splat(&self.digits);
        let mut carry = self.cpu.splat(0);
        for_const!(I in 0..L, {
            let t = plus[I].plus(carry).minus(minus[I]);
            let mut q = t;
            if !P::C_IS_ONE {
                q = self.cpu.splat(0).plus_low(t, self.cpu.splat(self.c_inverse));
                minus[I + 1] = minus[I + 1].plus_high(q, digits[0]);
            }
            for j in 1..L {
                let side = if P::SIGNS[j] > 0 { &mut *plus } else { &mut *minus };
                if P::SIGNS[j] != 0 {
                    side[I + j] = side[I + j].plus_low(q, digits[j]);
                    side[I + j + 1] = side[I + j + 1].plus_high(q, digits[j]);
                }
            }
            carry = t.shift_right(BITS);
        });
        plus[L] = plus[L].plus(carry);
        self.sub(&columns.plus[1], &columns.minus[1])
    }

    #[inline(always)]
    fn divide_by_r(&self, plus: [[V; L]; 2]) -> [V; L] {
        let minus = [self.zero(); 2];
        self.reduce(Columns { plus, minus })
    }

    /// low + high·(R mod p); loose. Unlike Montgomery's rounds, no column waits for another.
    #[inline(always)]
    fn fold(&self, [mut low, high]: [[V; L]; 2], factor: u64) -> [V; L] {
        let factor = self.cpu.splat(factor);
        let above = |sum: V, column: V| {
            sum.plus_high(column, factor)
                .plus_low(column.shift_right(BITS), factor)
        };
        // The top column is a single high half, so it has no bits above 52.
        let top = self.cpu.splat(0).plus_high(high[L - 1], factor);
        for_const!(I in 0..L, low[I] = low[I].plus_low(high[I], factor));
        for i in 1..L {
            low[i] = above(low[i], high[i - 1]);
        }
        (low[0], low[1]) = (low[0].plus_low(top, factor), low[1].plus_high(top, factor));
        low
    }

    #[inline(always)]
    fn reduce_product(&self, columns: [[V; L]; 2]) -> [V; L] {
        match P::FOLD {
            Some(factor) => self.fold(columns, factor),
            None => self.divide_by_r(columns),
        }
    }

    /// Normalizes one loose product.
    #[inline(always)]
    fn settle(&self, product: [V; L]) -> [V; L] {
        match P::FOLD {
            Some(_) => self.normalize(&product),
            None => self.propagate(product),
        }
    }

    /// P keeps the result positive.
    #[inline(always)]
    fn reduce_difference(&self, plus: [[V; L]; 2], minus: [[V; L]; 2]) -> [V; L] {
        if P::FOLD.is_some() {
            return self
                .normalize(&self.sub(&self.reduce_product(plus), &self.reduce_product(minus)));
        }
        let plus = [plus[0], self.add(&plus[1], &self.splat(&self.shifted))];
        self.propagate(self.reduce(Columns { plus, minus }))
    }

    /// Settles the carries of a value in [0, R).
    #[inline(always)]
    fn propagate(&self, mut a: [V; L]) -> [V; L] {
        for i in 1..L {
            a[i] = a[i].plus(a[i - 1].shift_right(BITS));
            a[i - 1] = a[i - 1].and(self.cpu.splat(MASK));
        }
        a
    }

    /// The plain value, in [0, p).
    fn value(&self, a: &[V; L]) -> [V; L] {
        debug_assert!(self.is_normalized(a));
        self.enter(
            #[inline(always)]
            || {
                let a = match P::FOLD {
                    Some(factor) => self.mul(a, &self.splat(&split(&[factor], 0))),
                    None => *a,
                };
                // a/R is below 1, so this is at most p.
                let value = self.propagate(self.divide_by_r([a, self.zero()]));
                self.select(
                    self.same_limbs(&value, &self.splat(&self.p)),
                    &self.zero(),
                    &value,
                )
            },
        )
    }

    #[inline(always)]
    fn same_limbs(&self, a: &[V; L], b: &[V; L]) -> Mask {
        let mut mask = Self::ALL;
        for i in 0..L {
            mask &= a[i].equals(b[i]);
        }
        mask
    }

    /// Exchanges each lane i with lane i xor `distance`, then multiplies by b.
    fn swap_and_mul(&self, a: &[V; L], distance: u64, b: &[V; L]) -> [V; L] {
        let indices = self
            .cpu
            .vector(core::array::from_fn(|i| i as u64 ^ distance));
        self.enter(
            #[inline(always)]
            || {
                let mut swapped = *a;
                for limb in &mut swapped {
                    *limb = limb.permute(indices);
                }
                self.mul(&swapped, b)
            },
        )
    }
}

impl<P: LanePrime<L>, const L: usize> Field for LaneField<P, L> {
    type Elem = [V; L];

    #[inline(always)]
    fn enter<R>(&self, kernel: impl FnOnce() -> R) -> R {
        self.cpu.enter(kernel)
    }

    #[inline(always)]
    fn zero(&self) -> [V; L] {
        [self.cpu.splat(0); L]
    }

    #[inline(always)]
    fn one(&self) -> [V; L] {
        self.splat(&self.one)
    }

    #[inline(always)]
    fn add(&self, a: &[V; L], b: &[V; L]) -> [V; L] {
        let mut sum = *a;
        for i in 0..L {
            sum[i] = a[i].plus(b[i]);
        }
        sum
    }

    #[inline(always)]
    fn sub(&self, a: &[V; L], b: &[V; L]) -> [V; L] {
        let mut difference = *a;
        for i in 0..L {
            difference[i] = a[i].minus(b[i]);
        }
        difference
    }

    #[inline(always)]
    fn half(&self, a: &[V; L]) -> [V; L] {
        let even = self.select(a[0].odd(), &self.add(a, &self.splat(&self.p)), a);
        let mut half = even;
        for i in 0..L {
            half[i] = even[i].shift_right(1);
            if i + 1 < L {
                // The low half of a product by 2^51 is the next limb's lowest bit, in place.
                half[i] = half[i].plus_low(even[i + 1], self.cpu.splat(1 << (BITS - 1)));
            }
        }
        half
    }

    /// Estimates a/P from the top limb, and subtracts one P less than that, which leaves a value
    /// within a hundredth of [P, 2P].
    #[inline(always)]
    fn normalize(&self, a: &[V; L]) -> [V; L] {
        debug_assert!(self.is_loose(a));
        let cpu = self.cpu;
        let (mut a, top) = (*a, a[L - 1]);
        if P::SHORTFALL.is_empty() {
            let estimate = top
                .shift_right(24)
                .times_small(cpu.splat(self.reciprocal))
                .shift_right(38);
            let q = estimate.minus(cpu.splat(1));
            for (limb, &of_shifted) in a.iter_mut().zip(&self.shifted) {
                *limb = limb.minus(q.times(cpu.splat(of_shifted)));
            }
            return self.propagate(a);
        }
        let q = top.shift_right(48).minus(cpu.splat(1));
        a[L - 1] = top.minus(q.shift_left(48));
        for &(limb, shift, factor) in P::SHORTFALL {
            a[limb] = match factor {
                1 => a[limb].plus(q.shift_left(shift)),
                -1 => a[limb].minus(q.shift_left(shift)),
                _ => a[limb].plus(q.times_small(cpu.splat(factor as u64)).shift_left(shift)),
            };
        }
        self.propagate(a)
    }

    #[inline(always)]
    fn mul_loose(&self, a: &[V; L], b: &[V; L]) -> [V; L] {
        self.inline_if_small(
            #[inline(always)]
            move || self.reduce_product(self.product(a, b)),
        )
    }

    #[inline(always)]
    fn sqr_loose(&self, a: &[V; L]) -> [V; L] {
        self.inline_if_small(
            #[inline(always)]
            move || self.reduce_product(self.square(a)),
        )
    }

    #[inline(always)]
    fn mul(&self, a: &[V; L], b: &[V; L]) -> [V; L] {
        self.settle(self.mul_loose(a, b))
    }

    #[inline(always)]
    fn sqr(&self, a: &[V; L]) -> [V; L] {
        self.settle(self.sqr_loose(a))
    }

    #[inline(always)]
    fn mul_sub_mul(&self, a: &[V; L], b: &[V; L], c: &[V; L], d: &[V; L]) -> [V; L] {
        self.inline_if_small(
            #[inline(always)]
            move || {
                let minus = self.product(c, d);
                self.reduce_difference(self.product(a, b), minus)
            },
        )
    }

    #[inline(always)]
    fn mul_sub_sqr(&self, a: &[V; L], b: &[V; L], c: &[V; L]) -> [V; L] {
        self.inline_if_small(
            #[inline(always)]
            move || {
                let minus = self.square(c);
                self.reduce_difference(self.product(a, b), minus)
            },
        )
    }
}
