//! Reduces k modulo an Eisenstein integer m that kills a point, to halves a + bω that are half as long
//! as m's norm (Gallant, Lambert and Vanstone).

use escalar_chain::Integer;
use escalar_chain::internal::{from_bigint, from_words, magnitude, to_bigint};
use escalar_field::MAX_WORDS;
use escalar_field::words::{mul_add_assign, padded, sub_assign, trimmed};
use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Signed, Zero};

type Words = [u64; MAX_WORDS];

/// a + bω, where ω² + ω + 1 = 0.
#[derive(Clone)]
pub(crate) struct Eisenstein(pub BigInt, pub BigInt);

fn nearest(dividend: BigInt, divisor: &BigInt) -> BigInt {
    (dividend * 2u32 + divisor).div_floor(&(divisor * 2u32))
}

impl Eisenstein {
    pub(super) fn times(&self, Self(c, d): &Self) -> Self {
        let Self(a, b) = self;
        Self(a * c - b * d, a * d + b * (c - d))
    }

    pub(super) fn conjugate(&self) -> Self {
        Self(&self.0 - &self.1, -&self.1)
    }

    fn norm(&self) -> BigInt {
        self.times(&self.conjugate()).0
    }

    pub(super) fn gcd(mut self, mut other: Self) -> Self {
        while !(other.0.is_zero() && other.1.is_zero()) {
            let (Self(a, b), norm) = (self.times(&other.conjugate()), other.norm());
            let Self(a, b) = other.times(&Self(nearest(a, &norm), nearest(b, &norm)));
            (self, other) = (other, Self(self.0 - a, self.1 - b));
        }
        self
    }

    pub(crate) fn coordinates(&self) -> [Integer; 2] {
        [&self.0, &self.1].map(from_bigint)
    }

    /// z and the index of u, if it is a unit times z² + u, where u is one of ω, ω², −ω and −ω².
    pub(crate) fn as_square_plus_unit(&self) -> Option<(Integer, usize)> {
        let turn = Self(BigInt::one(), BigInt::one());
        let mut associates =
            core::iter::successors(Some(self.clone()), |own| Some(own.times(&turn))).take(6);
        associates.find_map(|Self(a, b)| {
            let units = [(1, 0, 1), (2, -1, -1), (4, 0, -1), (5, 1, 1)].into_iter();
            units
                .filter(|(.., own)| b == (*own).into())
                .find_map(|(unit, own, _)| {
                    let square: BigInt = &a - own;
                    let z = square.is_positive().then(|| square.sqrt())?;
                    (&z * &z == square).then(|| (from_bigint(&z), unit))
                })
        })
    }
}

/// The multiples of m, with the basis m and mω.
pub(crate) struct Lattice {
    modulus: Eisenstein,
    norm: BigInt,
    /// For each basis vector, the size of its coefficient in (1, 0), times 2^(64·`shift_len`).
    weights: [Integer; 2],
    /// The vectors, signed so that adding them shortens (k, 0), in two's complement.
    vectors: [[Words; 2]; 2],
    /// Enough words for the norm.
    shift_len: usize,
    /// Enough words for a half and its sign.
    half_len: usize,
}

impl Lattice {
    pub(super) fn new(modulus: Eisenstein) -> Self {
        // 1 = m·(the conjugate of m)/norm.
        let (Eisenstein(a, b), norm) = (modulus.conjugate(), modulus.norm());
        let (numerators, turned) = (
            [a, b],
            modulus.times(&Eisenstein(BigInt::ZERO, BigInt::one())),
        );
        // Spare bits make the rounding all but exact.
        let shift_len = (norm.bits() as usize + 8).div_ceil(64);
        let basis = [modulus.clone(), turned].map(|Eisenstein(a, b)| [a, b]);
        // Rounding errs by at most 1 in each coefficient, so a half is at most two entries' sum.
        let longest = basis.iter().flatten().map(BigInt::bits).max().unwrap_or(0);
        let half_len = (longest as usize + 2).div_ceil(64);
        let wrap = BigInt::one() << (64 * half_len);
        let vector = |i: usize| {
            let sign = -numerators[i].signum();
            let words = |entry: &BigInt| from_bigint(&(entry * &sign).mod_floor(&wrap));
            basis[i]
                .each_ref()
                .map(|entry| padded(magnitude(&words(entry)).words))
        };
        let weight =
            |numerator: &BigInt| from_bigint(&nearest(numerator.abs() << (64 * shift_len), &norm));
        Self {
            weights: numerators.each_ref().map(weight),
            vectors: [0, 1].map(vector),
            shift_len,
            half_len,
            modulus,
            norm,
        }
    }

    pub(crate) fn modulus(&self) -> &Eisenstein {
        &self.modulus
    }

    /// The length of m's norm.
    pub(super) fn bits(&self) -> u64 {
        self.norm.bits()
    }

    /// Subtracts from (k, 0) the nearest lattice point.
    pub(super) fn split(&self, k: &Integer) -> [Integer; 2] {
        if k.bits() > self.bits() {
            return self.split(&from_bigint(&to_bigint(k).mod_floor(&self.norm)));
        }
        let k = magnitude(k);
        let (words, len) = (trimmed(k.words), self.half_len);
        let mut halves: [Words; 2] = [padded(words), [0; MAX_WORDS]];
        let size = halves[0];
        for (weight, vector) in self.weights.iter().zip(&self.vectors) {
            let mut product = [0; 2 * MAX_WORDS];
            // Starting from one half makes the shift below round to nearest.
            product[self.shift_len - 1] = 1 << 63;
            for (i, &word) in magnitude(weight).words.iter().enumerate() {
                let window = &mut product[i..][..self.shift_len];
                product[i + self.shift_len] = mul_add_assign(window, &size[..self.shift_len], word);
            }
            for (half, entry) in halves.iter_mut().zip(vector) {
                for (i, &word) in product[self.shift_len..][..len].iter().enumerate() {
                    mul_add_assign(&mut half[i..len], &entry[..len - i], word);
                }
            }
        }
        halves.each_ref().map(|half| {
            let negative = half[len - 1] >> 63 == 1;
            let mut opposite = [0; MAX_WORDS];
            sub_assign(&mut opposite[..len], &half[..len]);
            let size = from_words(&(if negative { &opposite } else { half })[..len]);
            if negative == k.negative { size } else { -size }
        })
    }
}
