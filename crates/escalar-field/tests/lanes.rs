//! The lanes against the portable field, with operands at their bounds.
//!
//! The library's unit tests include this file, and there IFMA's instructions are plain integers.

#[path = "common/mod.rs"]
mod common;

use std::io::Write;

use common::{big, carry_heavy, general_primes, p25519, special_primes};
use escalar_field::{
    AnyWidth, Backend, Emulated, Field, MAX_LANES, MAX_TERMS, PrimeField, SquareRoots, Vector,
    VectorVisitor, invert_all, with_narrow_vectors, with_vectors,
};
use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::SmallRng;

/// The longest sums that `normalize` takes, in both directions, and every other operation. Each
/// round feeds on the one before, so that lanes hold every multiple of p that the bounds allow.
fn round<F: Field>(f: &F, [a, b, c, d]: &[F::Elem; 4]) -> [F::Elem; 10] {
    let fused = f.mul_sub_mul(a, b, c, d);
    let longest = |x: F::Elem| f.times(&x, MAX_TERMS);
    [
        f.normalize(&longest(fused)),
        f.normalize(&f.neg(&longest(f.mul_loose(a, b)))),
        f.mul_sub_sqr(&fused, &fused, c),
        f.normalize(&f.half(&f.sub(&f.sqr_loose(a), &f.triple(d)))),
        f.normalize(&f.neg(&longest(fused))),
        f.normalize(&f.sub(a, b)),
        f.mul_sub_mul(&f.zero(), a, &fused, &fused),
        f.mul(a, b),
        f.sqr(a),
        fused,
    ]
}

struct Check<'a>(&'a BigUint);

impl VectorVisitor for Check<'_> {
    type Output = ();

    fn visit<F: Vector>(self, f: F) {
        let p = self.0;
        let portable = AnyWidth::new(&p.to_u64_digits());
        let rng = &mut SmallRng::seed_from_u64(p.bits());
        let values = |a: &F::Elem| {
            let mut values = Vec::new();
            f.store(a, |_, words| values.push(big(words)));
            values
        };
        let same = |got: &F::Elem, want: &dyn Fn(usize) -> <AnyWidth as Field>::Elem| {
            let want: Vec<_> = (0..F::LANES)
                .map(|lane| big(&portable.value(&want(lane))))
                .collect();
            assert_eq!(values(got), want, "mod {p:x}");
            let zeros = (0..F::LANES)
                .filter(|&lane| want[lane] == BigUint::ZERO)
                .map(|lane| 1 << lane);
            assert_eq!(f.zeros(got), zeros.sum());
        };
        // It is the held form, a·R, that must be carry-heavy. R is a power of 2^52.
        let limbs = [5, 8, 10, 11]
            .into_iter()
            .find(|limbs| p.bits() <= 52 * limbs - 4)
            .unwrap();
        let per_unit = (BigUint::from(1u8) << (52 * limbs)).modinv(p).unwrap();
        let (roots, portable_roots) = (SquareRoots::new(&f), SquareRoots::new(&portable));

        for trial in 0..40 {
            let words = [(); 4].map(|()| {
                [(); MAX_LANES].map(|()| (carry_heavy(p, rng) * &per_unit % p).to_u64_digits())
            });
            let mut lanes = words.each_ref().map(|words| f.load(|lane| &words[lane]));
            let mut plain: [_; MAX_LANES] = std::array::from_fn(|lane| {
                words.each_ref().map(|words| portable.element(&words[lane]))
            });

            let mut inverses = lanes;
            invert_all(&f, &mut inverses);
            (0..4).for_each(|i| same(&inverses[i], &|lane| portable.invert(&plain[lane][i])));
            if trial < 2 {
                let (root, found) = roots.sqrt(&f, &lanes[0]);
                assert_eq!(
                    found,
                    (0..F::LANES)
                        .map(|lane| portable_roots.sqrt(&portable, &plain[lane][0]).1 << lane)
                        .sum()
                );
                same(&f.select(found, &f.sqr(&root), &lanes[0]), &|lane| {
                    plain[lane][0]
                });
            }
            let mirror = |lane: usize| F::LANES - 1 - lane;
            let singles = F::per_lane(|lane| f.extract(&lanes[lane % 4], mirror(lane)));
            same(&f.gather(singles.each_ref()), &|lane| {
                plain[mirror(lane)][lane % 4]
            });
            same(
                &f.pick(std::array::from_fn(|lane| &lanes[lane % 3])),
                &|lane| plain[lane][lane % 3],
            );

            for depth in 0..3 {
                let (got, want) = (
                    round(&f, &lanes),
                    plain.map(|operands| round(&portable, &operands)),
                );
                (0..10).for_each(|i| same(&got[i], &|lane| want[lane][i]));
                let next = [0, 1, 2, 3].map(|i| (3 * i + trial + depth) % 10);
                (lanes, plain) = (
                    next.map(|i| got[i]),
                    want.map(|results| next.map(|i| results[i])),
                );
            }
        }
    }
}

#[test]
fn lanes_equal_the_portable_field() {
    // The longest primes of 8, 10 and 11 limbs.
    let longest = [(412, 183), (516, 689), (568, 645)]
        .map(|(bits, less): (u32, u32)| (BigUint::from(1u8) << bits) - less);
    for backend in Backend::ALL.into_iter().filter(|own| own.has_lanes()) {
        let narrow = with_narrow_vectors(&p25519().to_u64_digits(), backend, Check(&p25519()));
        if narrow.is_none() {
            assert!(!backend.is_available());
            // Unlike `eprintln!`, this is not captured.
            writeln!(std::io::stderr(), "skipped: this CPU lacks {backend:?}").unwrap();
            continue;
        }
        for p in special_primes()
            .iter()
            .chain(&general_primes())
            .chain(&longest)
        {
            let ran = with_vectors(&p.to_u64_digits(), backend, Check(p)).is_some();
            assert_eq!(ran, backend.for_prime(p.bits()) == backend);
        }
    }
}

#[test]
fn emulated_lanes_equal_it_too() {
    let (p, words) = (p25519(), p25519().to_u64_digits());
    Check(&p).visit(Emulated::<4>::new(&words));
    Check(&p).visit(Emulated::<8>::new(&words));
}

#[test]
#[should_panic = "a sum of 17 terms"]
fn emulated_lanes_refuse_a_long_sum_of_small_values() {
    let f = Emulated::<4>::new(&[101]);
    f.add(&f.times(&f.one(), 16), &f.one());
}

#[test]
#[should_panic = "not normalized"]
fn emulated_lanes_refuse_pending_carries() {
    let f = Emulated::<8>::new(&[101]);
    f.sqr(&f.double(&f.one()));
}
