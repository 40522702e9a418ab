//! Whether users' moduli and orders are prime.

use alloc::vec::Vec;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use sha2::{Digest, Sha512};

/// The distinct prime factors of a positive n below 2^12, and last what remains, unless that is 1.
pub(crate) fn factors_by_trial(n: &BigInt) -> Vec<BigInt> {
    let (mut rest, mut factors) = (n.clone(), Vec::new());
    for prime in 2..1u32 << 12 {
        while (&rest % prime).is_zero() {
            rest /= prime;
            factors.push(BigInt::from(prime));
        }
    }
    factors.dedup();
    factors.extend(Some(rest).filter(|rest| rest.bits() > 1));
    factors
}

/// Miller and Rabin's test, after trial division.
///
/// The 40 bases come from a hash of n, so the answer is repeatable, and each composite that
/// someone crafts passes with a chance of at most 2^−80.
pub(crate) fn is_prime(n: &BigUint) -> bool {
    if let Some(divisor) = (2..256u32).find(|divisor| (n % divisor).is_zero()) {
        return *n == divisor.into();
    }
    if n.bits() <= 16 {
        return !n.is_one();
    }
    let minus_one = n - 1u32;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let odd = &minus_one >> twos;
    let seed = Sha512::new_with_prefix(n.to_bytes_le());
    (0..40).all(|round| {
        let block = |i: u8| seed.clone().chain_update([round, i]).finalize();
        let bytes: Vec<u8> = (0..3).flat_map(block).collect();
        let base = BigUint::from_bytes_le(&bytes) % (n - 3u32) + 2u32;
        let power = base.modpow(&odd, n);
        let is_one = power.is_one();
        let squares = core::iter::successors(Some(power), |x| Some(x * x % n));
        is_one || squares.take(twos as usize).any(|x| x == minus_one)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trial_division_and_sees_through_pseudoprimes() {
        for n in (0..600u32).chain(65_500..68_200) {
            let expected = n > 1 && (2..=n.isqrt()).all(|d| n % d != 0);
            assert_eq!(is_prime(&n.into()), expected, "{n}");
        }
        // Strong pseudoprimes to every prime base up to 31 and up to 41 (OEIS A014233).
        assert!(!is_prime(&3_825_123_056_546_413_051u64.into()));
        assert!(!is_prime(&3_317_044_064_679_887_385_961_981u128.into()));
        assert!(is_prime(&((1u128 << 127) - 1).into()));
    }
}
