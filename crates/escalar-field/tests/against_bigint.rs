//! Every field against num-bigint, on values that make carries run far.

use escalar_field::words::padded;
use escalar_field::{
    AnyWidth, Backend, Counting, Counts, Field, FieldVisitor, PrimeField, SquareRoots, invert_all,
    with_field,
};
use num_bigint::BigUint;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

fn two_to(exponent: usize) -> BigUint {
    BigUint::from(1u8) << exponent
}

fn big(words: &[u64]) -> BigUint {
    (words.iter().rev()).fold(BigUint::ZERO, |high, &word| (high << 64) + word)
}

/// The first probable prime among start, start + step, …
fn prime_from(start: BigUint, step: impl Fn(BigUint) -> BigUint) -> BigUint {
    let passes = |n: &BigUint| {
        (3..200u32).all(|d| n % d != BigUint::ZERO)
            && [2u8, 3, 5]
                .map(BigUint::from)
                .iter()
                .all(|a| a.modpow(n, n) == *a)
    };
    std::iter::successors(Some(start), |n| Some(step(n.clone())))
        .find(passes)
        .unwrap()
}

fn special_primes() -> Vec<BigUint> {
    vec![
        two_to(192) - two_to(64) - 1u8,
        two_to(224) - two_to(96) + 1u8,
        two_to(256) - two_to(224) + two_to(192) + two_to(96) - 1u8,
        two_to(384) - two_to(128) - two_to(96) + two_to(32) - 1u8,
        two_to(521) - 1u8,
        two_to(256) - two_to(32) - 977u32,
        two_to(256) - 189u8,
        // The two sides of the largest c that gets its own reduction.
        prime_from(two_to(256) - two_to(33) + 1u8, |n| n + 2u8),
        prime_from(two_to(256) - two_to(33) - 1u8, |n| n - 2u8),
    ]
}

/// For each width: a full-width prime, one that barely enters its top word, and one with a large
/// power of two in p − 1. The odd sizes sit at the edges of the inverter's 62-bit limbs.
fn general_primes() -> Vec<BigUint> {
    let mut primes = [5u32, 7, 13, 17, 23, 97, 257, 65537]
        .map(BigUint::from)
        .to_vec();
    for words in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16] {
        let bits = 64 * words;
        primes.push(prime_from(two_to(bits) - 1u8, |n| n - 2u8));
        primes.push(prime_from(two_to(bits) + 1u8, |n| n + 2u8));
        primes.push(prime_from(two_to(bits - 1) + 1u8, |n| n + two_to(bits / 2)));
    }
    for bits in [60, 61, 62, 63, 122, 124, 246, 247, 248] {
        primes.push(prime_from(two_to(bits) - 1u8, |n| n - 2u8));
    }
    primes
}

/// A value below p whose half-words are mostly 0, 1 or all ones, or such a distance from p.
fn carry_heavy(p: &BigUint, rng: &mut SmallRng) -> BigUint {
    let mut halves = p.to_u32_digits();
    let (keep, fill) = (rng.random_range(0..=halves.len()), rng.random_bool(0.5));
    for (i, half) in halves.iter_mut().enumerate() {
        let edges = [
            0,
            0,
            1,
            1 << 31,
            u32::MAX - 1,
            u32::MAX,
            u32::MAX,
            rng.random(),
        ];
        *half = match (i < keep, fill) {
            (true, _) => *edges.choose(rng).unwrap(),
            (false, true) => u32::MAX,
            (false, false) => 0,
        };
    }
    let value = BigUint::new(halves) % two_to(p.bits() as usize) % p;
    if rng.random() { value } else { p - 1u8 - value }
}

struct Check<'a> {
    p: &'a BigUint,
    rounds: usize,
}

impl FieldVisitor for Check<'_> {
    type Output = Backend;

    fn visit<F: PrimeField>(self, f: F, backend: Backend) -> Backend {
        let p = self.p;
        let mut rng = SmallRng::seed_from_u64(p.bits());
        let element = |value: &BigUint| f.element(&value.to_u64_digits());
        // The reductions see the held form, so that is the one to make carry-heavy.
        let unit = big(f.one().as_ref());
        let per_unit = unit.modinv(p).unwrap();
        let same = |got: F::Elem, want: BigUint, what: &str| {
            let want = want % p;
            assert_eq!(big(got.as_ref()), &want * &unit % p, "{what} mod {p:x}");
            assert_eq!(big(f.value(&got).as_ref()), want, "{what} mod {p:x}");
        };
        let roots = SquareRoots::new(&f);

        for round in 0..self.rounds {
            let [a, mut b, c, d] = [(); 4].map(|()| carry_heavy(p, &mut rng) * &per_unit % p);
            if round % 4 == 1 {
                // Make the product carry-heavy instead of a factor.
                b = b * a.modinv(p).unwrap_or_default() % p;
            }
            let [w, x, y, z] = [&a, &b, &c, &d].map(element);
            same(f.add(&w, &x), &a + &b, "add");
            same(f.sub(&w, &x), &a + p - &b, "sub");
            same(f.neg(&w), p - &a, "neg");
            same(f.double(&w), &a * 2u8, "double");
            same(f.triple(&w), &a * 3u8, "triple");
            same(f.half(&w), &a * ((p + 1u8) >> 1), "half");
            same(f.mul(&w, &x), &a * &b, "mul");
            same(f.sqr(&w), &a * &a, "sqr");
            same(
                f.mul_sub_mul(&w, &x, &y, &z),
                &a * &b + p * p - &c * &d,
                "ab - cd",
            );
            same(
                f.mul_sub_sqr(&w, &x, &y),
                &a * &b + p * p - &c * &c,
                "ab - cc",
            );
            assert_eq!(f.is_zero(&w), a == BigUint::ZERO);
            if round % 4 == 0 {
                same(f.invert(&w), a.modinv(p).unwrap_or_default(), "invert");
            }
            if round % 32 == 0 {
                let is_square = a.modpow(&(p >> 1), p) != p - 1u8;
                let (root, found) = roots.sqrt(&f, &w);
                assert_eq!(found == 1, is_square, "sqrt of {a:x} mod {p:x}");
                if is_square {
                    assert_eq!(big(f.value(&root).as_ref()).pow(2) % p, a);
                }
            }
        }
        assert_eq!(roots.sqrt(&f, &f.zero()), (f.zero(), 1));
        backend
    }
}

fn check(primes: &[BigUint], rounds: usize) {
    for p in primes {
        for backend in [Backend::Portable, Backend::Adx] {
            let used = with_field(&p.to_u64_digits(), backend, Check { p, rounds });
            let served = backend.is_available() && p.bits() <= 576;
            assert_eq!(used, if served { backend } else { Backend::Portable });
        }
    }
}

#[test]
fn special_reductions() {
    check(&special_primes(), 6000);
}

#[test]
fn general_reduction_at_every_width() {
    check(&general_primes(), 400);
}

#[test]
fn quotients_take_unreduced_dividends() {
    for p in general_primes() {
        let f = AnyWidth::new(&p.to_u64_digits());
        let ones = vec![u64::MAX; p.to_u64_digits().len()];
        let divisor = &p - 2u8;
        let mut reciprocals = [padded(&[3]), padded(&divisor.to_u64_digits()), padded(&[2])];
        f.reciprocals(&mut reciprocals);
        let quotient = f.mul(&reciprocals[1], &padded(&ones));
        assert_eq!(
            big(&quotient),
            big(&ones) * divisor.modinv(&p).unwrap() % &p
        );
    }
}

#[test]
fn simultaneous_inversion_costs_one_inversion_and_keeps_zero() {
    let f = Counting::new(AnyWidth::new(&[101]));
    let mut elements = [2, 3, 50, 100].map(|value| f.element(&[value]));
    assert!(invert_all(&f, &mut elements));
    assert_eq!(elements.map(|x| f.value(&x)[0]), [51, 34, 99, 100]);
    assert_eq!(
        f.take(),
        Counts {
            m: 9,
            s: 0,
            i: 1,
            d: 0
        }
    );

    let mut with_zero = [2, 0, 3].map(|value| f.element(&[value]));
    assert!(!invert_all(&f, &mut with_zero));
    assert_eq!(with_zero.map(|x| f.value(&x)[0]), [51, 0, 34]);
    assert!(invert_all(&f, &mut []));
}
