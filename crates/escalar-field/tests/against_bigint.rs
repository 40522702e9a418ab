//! Every field against num-bigint, on values that make carries run far.

mod common;

use common::{big, carry_heavy, general_primes, p25519, special_primes};
use escalar_field::words::padded;
use escalar_field::{
    AnyWidth, Backend, Counting, Counts, Field, FieldVisitor, PrimeField, SquareRoots, invert_all,
    with_field, with_general_field, with_narrow_field,
};
use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::SmallRng;

struct Check<'a> {
    p: &'a BigUint,
    rounds: usize,
}

impl FieldVisitor for Check<'_> {
    /// The field's type.
    type Output = &'static str;

    fn visit<F: PrimeField>(self, f: F) -> Self::Output {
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
            same(f.times(&w, 11), &a * 11u8, "times");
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
        std::any::type_name::<F>()
    }
}

fn check(primes: &[BigUint], rounds: usize) {
    for p in primes {
        for backend in [Backend::Portable, Backend::Adx] {
            let used = with_field(&p.to_u64_digits(), backend, Check { p, rounds });
            let served = backend.is_available() && p.bits() <= 576;
            // A wide field's type has both kinds of product.
            let is_shared = used.contains("Either");
            assert_eq!(
                used.contains("Adx"),
                is_shared || served && backend == Backend::Adx
            );
            assert!(!is_shared || (257..=576).contains(&p.bits()));
            assert_eq!(
                backend.for_prime(p.bits()) == Backend::Adx,
                p.bits() <= 576 && backend == Backend::Adx
            );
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
fn the_fields_of_the_other_shapes() {
    for backend in [Backend::Portable, Backend::Adx] {
        let (p, rounds) = (&p25519(), 20_000);
        with_narrow_field(&p.to_u64_digits(), backend, Check { p, rounds });
        for p in &general_primes() {
            let (words, rounds) = (p.to_u64_digits(), if p.bits() / 64 == 7 { 400 } else { 8 });
            with_general_field(&words, backend, Check { p, rounds });
            if p.bits() <= 256 {
                with_narrow_field(&words, backend, Check { p, rounds });
            }
        }
    }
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
