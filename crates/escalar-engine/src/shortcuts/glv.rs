//! Splits k into k1 + k2·λ mod n, with halves of half the length (Gallant, Lambert and Vanstone).
//!
//! A curve with a = 0 over p ≡ 1 mod 3 has the endomorphism (x, y) ↦ (βx, y), which multiplies a
//! subgroup of prime order n by a cube root of unity λ.

use escalar_chain::Integer;
use escalar_chain::internal::{Magnitude, from_bigint, from_words, magnitude, to_bigint};
use escalar_field::MAX_WORDS;
use escalar_field::words::{mul_add_assign, padded, sub_assign, trimmed};
use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Signed};

use crate::parameters::Parameters;

type Words = [u64; MAX_WORDS];

/// A short basis of the pairs (k1, k2) with k1 + k2·λ ≡ 0 mod n.
pub(super) struct Lattice {
    /// For each basis vector, the size of its coefficient in (1, 0), times 2^(64·`order_len`).
    weights: [Integer; 2],
    /// The vectors, signed so that adding them shortens (k, 0), in two's complement.
    vectors: [[Words; 2]; 2],
    order_len: usize,
    /// Enough words for a half and its sign.
    half_len: usize,
}

impl Lattice {
    /// λ and its lattice, if the curve has the endomorphism.
    pub(super) fn for_curve(parameters: &Parameters) -> Option<(Integer, Self)> {
        let order = parameters.order.as_ref()?;
        let n = to_bigint(order);
        let is_one_mod_three = |value: &BigInt| (value % 3u32).is_one();
        let applies = parameters.a.is_zero()
            && parameters.order_is_prime
            && is_one_mod_three(&to_bigint(&parameters.p))
            && is_one_mod_three(&n)
            && !parameters.may_have_other_points_of_order(order);
        if !applies {
            return None;
        }
        let mut roots = (2u32..).map(|base| BigInt::from(base).modpow(&(&n / 3u32), &n));
        let lambda = roots.find(|root| !root.is_one())?;
        let order_len = magnitude(order).words.len();
        Some((from_bigint(&lambda), Self::new(&n, lambda, order_len)))
    }

    fn new(n: &BigInt, lambda: BigInt, order_len: usize) -> Self {
        // Lagrange's reduction, from the basis (n, 0), (−λ, 1).
        let dot = |u: &[BigInt; 2], v: &[BigInt; 2]| &u[0] * &v[0] + &u[1] * &v[1];
        let nearest = |a: BigInt, b: &BigInt| (a * 2u32 + b).div_floor(&(b * 2u32));
        let (mut long, mut short) = ([n.clone(), BigInt::ZERO], [-lambda, BigInt::one()]);
        loop {
            let quotient = nearest(dot(&long, &short), &dot(&short, &short));
            long = [0, 1].map(|i| &long[i] - &quotient * &short[i]);
            if dot(&long, &long) >= dot(&short, &short) {
                break;
            }
            core::mem::swap(&mut long, &mut short);
        }

        // By Cramer's rule, (1, 0) = (long[1]·short − short[1]·long) / determinant.
        let determinant = &short[0] * &long[1] - &long[0] * &short[1];
        let numerators = [long[1].clone(), -&short[1]];
        let basis = [short, long];
        // Rounding errs by at most 1 in each coefficient, so a half is at most two entries' sum.
        let longest = basis.iter().flatten().map(BigInt::bits).max().unwrap_or(0);
        let half_len = (longest as usize + 2).div_ceil(64);
        let wrap = BigInt::one() << (64 * half_len);
        let vector = |i: usize| {
            let sign = -(&numerators[i] * &determinant).signum();
            let words = |entry: &BigInt| from_bigint(&(entry * &sign).mod_floor(&wrap));
            basis[i]
                .each_ref()
                .map(|entry| padded(magnitude(&words(entry)).words))
        };
        let weight =
            |numerator: &BigInt| from_bigint(&nearest(numerator.abs() << (64 * order_len), n));
        Self {
            weights: numerators.each_ref().map(weight),
            vectors: [0, 1].map(vector),
            order_len,
            half_len,
        }
    }

    /// Subtracts from (k, 0) the nearest lattice point. k must be below n in size.
    pub(super) fn split(&self, k: Magnitude<'_>) -> [Integer; 2] {
        let (words, len) = (trimmed(k.words), self.half_len);
        let mut halves: [Words; 2] = [padded(words), [0; MAX_WORDS]];
        let size = halves[0];
        for (weight, vector) in self.weights.iter().zip(&self.vectors) {
            let mut product = [0; 2 * MAX_WORDS];
            // Starting from one half makes the shift below round to nearest.
            product[self.order_len - 1] = 1 << 63;
            for (i, &word) in magnitude(weight).words.iter().enumerate() {
                let window = &mut product[i..][..self.order_len];
                product[i + self.order_len] = mul_add_assign(window, &size[..self.order_len], word);
            }
            for (half, entry) in halves.iter_mut().zip(vector) {
                for (i, &word) in product[self.order_len..][..len].iter().enumerate() {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog;

    #[test]
    fn halves_are_short_and_add_up() {
        for name in [
            "secp160k1",
            "secp192k1",
            "secp224k1",
            "secp256k1",
            "BN254",
            "BLS12-381",
        ] {
            let parameters = catalog::find(name).unwrap().parameters();
            let (lambda, lattice) = Lattice::for_curve(parameters).unwrap();
            let (lambda, n) = (
                to_bigint(&lambda),
                to_bigint(parameters.order.as_ref().unwrap()),
            );
            let edges = [
                0.into(),
                1.into(),
                &n - 1u32,
                &n / 2u32,
                lambda.clone(),
                -&lambda,
            ];
            let powers = (1..500u32).map(|e| BigInt::from(-0x1234_5678_9abc_def1i64).pow(e) % &n);
            for k in edges.into_iter().chain(powers) {
                let [k1, k2] = lattice
                    .split(magnitude(&from_bigint(&k)))
                    .each_ref()
                    .map(to_bigint);
                assert!(
                    k1.bits().max(k2.bits()) <= n.bits().div_ceil(2) + 1,
                    "{name}"
                );
                assert!((k1 + k2 * &lambda - k).is_multiple_of(&n), "{name}");
            }
        }
    }
}
