//! The greedy methods against a plain scan of every term, and what their tables cost.

use escalar_chain::Chain;
use escalar_chain::internal::{Instruction, Table, Workload, from_bigint, magnitude};
use num_bigint::BigInt;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::support::*;

const LOOKUPS: [&str; 4] = ["scan", "full", "one-byte", "two-byte"];

/// Every list of exponents up to `bounds`.
fn within(bounds: &[u32]) -> Vec<Vec<u32>> {
    bounds.iter().fold(vec![vec![]], |lists, &bound| {
        let extend = |list: Vec<u32>| (0..=bound).map(move |e| [&list[..], &[e]].concat());
        lists.into_iter().flat_map(extend).collect()
    })
}

/// DI06's Algorithm 1. `allowed` says which of `all` may follow the terms so far.
fn plain_greedy(
    bases: &[u32],
    all: &[Term],
    allowed: impl Fn(&Term, &[Term]) -> bool,
    tie: &str,
) -> impl Fn(i128) -> Vec<Term> {
    let value = |(digit, exponents): &Term| weight(bases, exponents) * digit;
    let fits = |term| Some((term, i128::try_from(value(term)).ok()?));
    let all: Vec<(&Term, i128)> = all.iter().filter_map(fits).collect();
    move |mut rest| {
        let mut terms = Vec::new();
        while rest != 0 {
            let rank = |&&((digit, exponents), z): &&(&Term, i128)| {
                let backwards = [2, 1, 0].map(|i| exponents.get(i).copied());
                let lesser = tie == "larger" && z < rest.abs();
                (z.abs_diff(rest.abs()), lesser, *digit, backwards)
            };
            let allowed = all.iter().filter(|(term, _)| allowed(term, &terms));
            let ((digit, exponents), z) = allowed.min_by_key(rank).unwrap();
            terms.push((digit * rest.signum() as i32, exponents.clone()));
            rest -= z * rest.signum();
        }
        terms
    }
}

fn follows((_, exponents): &Term, above: &[Term]) -> bool {
    (above.last()).is_none_or(|(_, bounds)| exponents.iter().zip(bounds).all(|(e, b)| e <= b))
}

/// Small scalars, which are rich in ties, and random ones.
fn scalars(bits: usize) -> Vec<i128> {
    let mut rng = SmallRng::seed_from_u64(5);
    let mut scalars: Vec<i128> = (-3..80).collect();
    scalars.extend((0..12).map(|i| i128::try_from(random(&mut rng, bits - i)).unwrap()));
    scalars
}

fn assert_every_lookup_gives(spec: &str, k: i128, expected: &[Term]) {
    for lookup in LOOKUPS {
        let spec = format!("{spec}:lookup={lookup}");
        assert_eq!(terms_of(&spec, &k.into()), expected, "{spec} on {k}");
    }
}

fn assert_agrees(spec: &str, bits: usize, expected: impl Fn(i128) -> Vec<Term>) {
    for k in scalars(bits) {
        assert_every_lookup_gives(spec, k, &expected(k));
    }
}

#[test]
fn every_lookup_finds_what_a_plain_scan_finds() {
    let cases = [
        (&[2, 3][..], &[66, 15][..], &[1][..], 88),
        (&[2, 3], &[48, 26], &[1, 5, 7], 90),
        (&[2, 3], &[40, 13], &[1, 2, 3, 5, 7, 9], 66),
        (&[2, 3], &[3, 20], &[1, 6, 40], 40),
        (&[2, 5], &[40, 12], &[1, 3, 5, 10], 68),
        (&[2, 3, 5], &[18, 8, 4], &[1, 7, 15], 42),
        (&[2], &[70], &[1, 3, 4], 70),
    ];
    for (bases, bounds, digits, bits) in cases {
        let terms = |digit: &u32| {
            within(bounds)
                .into_iter()
                .zip([*digit as i32].into_iter().cycle())
        };
        let all: Vec<Term> = digits.iter().flat_map(terms).map(|(e, d)| (d, e)).collect();
        let mut parameters = format!("bases={}:digits={}", list(bases), list(digits));
        for (key, bound) in ["a0", "b0", "c0"].iter().zip(bounds) {
            parameters += &format!(":{key}={bound}");
        }
        for tie in ["least-c-b-a", "larger"] {
            let chained = plain_greedy(bases, &all, follows, tie);
            let spec = format!("greedy-chain:{parameters}:tie={tie}");
            assert_agrees(&spec, bits, chained);
            let unchained = plain_greedy(bases, &all, |_, _| true, tie);
            assert_agrees(&spec.replace("chain", "dbns"), bits, unchained);
        }
    }
}

/// The leading 64 bits cannot tell which neighbour is closer to these.
#[test]
fn scalars_halfway_between_two_terms_are_decided_exactly() {
    let terms = within(&[12, 64]).into_iter();
    let all: Vec<Term> = terms.flat_map(|e| [(1, e.clone()), (5, e)]).collect();
    let value = |(digit, e): &Term| i128::try_from(weight(&[2, 3], e) * digit).unwrap();
    let mut values: Vec<i128> = all.iter().map(value).collect();
    values.sort_unstable();
    for tie in ["least-c-b-a", "larger"] {
        let expected = plain_greedy(&[2, 3], &all, follows, tie);
        for pair in values.windows(2).rev().take(40) {
            for k in [-1, 0, 1].map(|offset| pair[0].midpoint(pair[1]) + offset) {
                let spec = format!("greedy-chain:a0=12:b0=64:digits=1,5:tie={tie}");
                assert_every_lookup_gives(&spec, k, &expected(k));
            }
        }
    }
}

/// Remark 6(v), with the power of 3 kept within b0.
#[test]
fn a_window_chain_lets_one_exponent_pass_its_bound() {
    let (a0, b0) = (40, 16);
    for (w1, w2, tie) in [(1, 0, "larger"), (0, 2, "least-c-b-a"), (3, 3, "larger")] {
        let mut all = Vec::new();
        for exponents in within(&[a0, b0]) {
            let twos = (0..=w1).map(|i| 2i32.pow(i));
            let threes = (1..=w2.min(b0 - exponents[1])).map(|i| 3i32.pow(i));
            all.extend(twos.chain(threes).map(|digit| (digit, exponents.clone())));
        }
        let spec = format!("window-chain:a0={a0}:b0={b0}:w1={w1}:w2={w2}:tie={tie}");
        assert_agrees(&spec, 66, plain_greedy(&[2, 3], &all, follows, tie));
    }
}

/// DI06's Section 5 gives (120, 51) at 200 bits, and its rule gives the other pairs.
#[test]
fn bounds_that_are_left_out_are_fitted_to_the_scalar() {
    let mut rng = SmallRng::seed_from_u64(6);
    for (bits, a0, b0) in [
        (200, 120, 51),
        (300, 180, 76),
        (400, 240, 101),
        (500, 300, 127),
    ] {
        for _ in 0..20 {
            let k = random(&mut rng, bits) | (BigInt::from(1) << (bits - 1));
            let expected = terms_of(&format!("greedy-chain:a0={a0}:b0={b0}"), &k);
            assert_eq!(terms_of("greedy-chain", &k), expected);
            assert_eq!(terms_of(&format!("greedy-chain:a0={a0}"), &k), expected);
        }
    }
}

/// The doublings, triplings and additions of the prepared chain and of its table's program.
fn operations_in_all(spec: &str, k: &BigInt) -> [u64; 3] {
    let mut chain = Chain::default();
    let tables = named(spec).prepare(&[magnitude(&from_bigint(k))], &mut chain);
    let mut counts = chain.operations(&tables);
    let Table::Program(program) = &tables[0] else {
        panic!("{spec} has no program");
    };
    for step in &program.steps {
        match step {
            Instruction::Mul(base, _) => counts[*base as usize - 2] += 1,
            _ => counts[2] += 1,
        }
    }
    counts
}

#[test]
fn a_window_chain_keeps_the_points_that_its_leading_run_passes() {
    // DI06's Example 4.
    let spec = "window-chain:a0=8:b0=8:w1=1:w2=0:tie=larger";
    assert_eq!(operations_in_all(spec, &841232.into()), [7, 8, 3]);
    // The third term must exceed the second's power of 3, and the leading run passes 9P.
    let k = weight(&[2, 3], &[30, 12]) + weight(&[2, 3], &[20, 1]) + weight(&[2, 3], &[2, 3]);
    let spec = "window-chain:a0=30:b0=12:w1=0:w2=2";
    assert_eq!(terms_of(spec, &k)[2], (9, vec![2, 1]));
    assert_eq!(operations_in_all(spec, &k), [30, 12, 2]);
}

#[test]
fn an_unchained_expansion_takes_no_more_than_its_largest_exponents() {
    let mut rng = SmallRng::seed_from_u64(7);
    for _ in 0..20 {
        let k = random(&mut rng, 256);
        let terms = terms_of("greedy-dbns", &k);
        let largest = |i: usize| terms.iter().map(|term| term.1[i].into()).max().unwrap();
        let expected = [largest(0), largest(1), terms.len() as u64 - 1];
        assert_eq!(operations_in_all("greedy-dbns", &k), expected);
        let chain = recode("greedy-dbns", &[k]);
        assert!(!chain.is_chained());
        assert_eq!(chain.operations(&named("greedy-dbns").tables(1)), expected);
    }
}

/// BBLP07 charges a doubling for 2P, and an addition for each of 3P, 5P, 7P, ….
#[test]
fn the_table_of_bblp07_takes_its_operations() {
    let counts = operations_in_all("greedy-chain:digits=1,2,3,5,7,9,11,13", &1.into());
    assert_eq!(counts, [1, 0, 6]);
}
