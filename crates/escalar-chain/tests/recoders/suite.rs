//! The suite that every method passes.

use escalar_chain::internal::{Arity, MAX_SCALAR_BITS, MAX_TABLE_POINTS, METHODS, Recoder};
use escalar_chain::internal::{from_bigint, magnitude};
use escalar_chain::{Chain, Integer};
use num_bigint::BigInt;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::integers::{Stock, left_to_right, right_to_left};
use crate::support::*;

/// `optimal` takes a second per scalar, and `glv` and `eisenstein` need a curve. They have their own tests.
fn defaults() -> impl Iterator<Item = &'static str> {
    METHODS
        .iter()
        .map(|info| info.name)
        .filter(|&name| !["auto", "optimal", "glv", "eisenstein"].contains(&name))
}

/// Every listed method, and the ends of each parameter's range.
pub fn specs() -> Vec<String> {
    let mut specs: Vec<String> = defaults().map(String::from).collect();
    let variants = [
        ("wnaf:w=", "2 3 8 14"),
        (
            "hbtf:w=",
            "2 3 4 6 9 12 16 24 27 36 144 6561 13122 16384 24576",
        ),
        ("interleave:w=", "5,4 2,14,3"),
        ("wnaf3:w=", "1 3 6"),
        ("fixed-window:w=", "1 2 9"),
        ("sliding-window:w=", "1 13"),
        ("frac-wnaf:m=", "1 5 4097 8191"),
        (
            "wmbnaf:bases=",
            "2:w=1 2,3,5,7:w=14 3,4:w=2 6,7:w=2 127,128:w=1",
        ),
        (
            "greedy-chain:bases=",
            "2 2,5 2,3,5:digits=1,2,3,5,7 2,127:a0=0",
        ),
        (
            "greedy-chain:",
            "digits=1,8191 digits=1,6,10,77:tie=larger b0=0 a0=0 a0=9999:b0=9999",
        ),
        (
            "greedy-dbns:",
            "digits=1,5,7 bases=2,3,5:b0=40:c0=30 bases=2 a0=30:lookup=scan",
        ),
        ("window-chain:", "w1=0:w2=0 w1=4:w2=0 w1=2:w2=3 w1=12:w2=8"),
        (
            "mbns:select=",
            "unsigned min max-nb-div min2 rnd rnd:seed=2^64-1",
        ),
        (
            "mbns:bases=",
            "2 2,3,5,7,11:word=1 11 3,5:select=min2 4,9:select=max-nb-div",
        ),
        ("mbns:select=rnd:bases=", "3 5,6"),
        (
            "lookahead:",
            "table-size=7 table-size=42 digits=1,3,127 dbl=99:tpl=1:madd=0.001",
        ),
        ("tree:", "width=1 width=16:bases=2,3,5 bases=2"),
    ];
    for (start, ends) in variants {
        specs.extend(ends.split(' ').map(|end| format!("{start}{end}")));
    }
    specs
}

fn awkward_scalars(rng: &mut SmallRng) -> Vec<BigInt> {
    let mut scalars: Vec<BigInt> = (-40..=150).map(BigInt::from).collect();
    for exponents in [
        [31, 0, 0, 0],
        [32, 18, 0, 0],
        [64, 0, 0, 0],
        [0, 40, 0, 0],
        [64, 36, 0, 0],
        [256, 0, 0, 0],
        [0, 330, 0, 0],
        [0, 0, 55, 0],
        [0, 0, 0, 23],
        [70, 9, 9, 9],
    ] {
        let smooth = weight(&[2, 3, 5, 7], &exponents);
        scalars.extend((-2..=2).map(|offset| &smooth + offset));
    }
    for bits in [60, 61, 64, 65, 128, 256, 521, 1024, 5000] {
        scalars.extend((0..12).map(|i| random(rng, bits) * if i < 8 { 1 } else { -1 }));
    }
    scalars
}

pub fn count(recoder: &Recoder) -> usize {
    match recoder.arity() {
        Arity::Exactly(count) => count,
        Arity::Any => 4,
    }
}

/// The method's terms, its prepared chain and its moves must each give the scalars.
pub fn assert_exact(recoder: &Recoder, scalars: &[BigInt], stock: &mut Stock) {
    let integers: Vec<Integer> = scalars.iter().map(from_bigint).collect();
    let k: Vec<_> = integers.iter().map(magnitude).collect();
    let context = || format!("{recoder} on {scalars:#x?}");
    recoder.check(&k).unwrap();

    let mut chain = Chain::default();
    recoder.recode_into(&k, &mut chain);
    assert_eq!(chain.scalars(), integers, "{}", context());
    let may_be_unchained =
        recoder.to_string().starts_with("greedy-dbns") || matches!(recoder, Recoder::Stored(_));
    assert!(chain.is_chained() || may_be_unchained, "{}", context());
    assert!(chain.bases().is_sorted_by(|a, b| a < b));
    assert!((chain.terms()).all(|term| term.digits().iter().any(|&digit| digit != 0)));
    // Weighing each term apart is plain, but slow on long scalars.
    if scalars.iter().all(|k| k.bits() <= 256) {
        for (i, k) in scalars.iter().enumerate() {
            let terms = chain.terms();
            let terms =
                terms.map(|term| weight(chain.bases(), term.exponents()) * term.digits()[i]);
            assert_eq!(terms.sum::<BigInt>(), *k, "{}", context());
        }
    }

    let tables = recoder.prepare(&k, &mut chain);
    assert!((tables.iter()).all(|table| table.points() <= MAX_TABLE_POINTS as usize));
    stock.fill(tables);
    assert_eq!(left_to_right(&chain, stock), scalars, "{}", context());
    assert_eq!(right_to_left(recoder, &k), scalars, "{}", context());
}

#[test]
fn every_method_writes_every_scalar() {
    let mut rng = SmallRng::seed_from_u64(1);
    let pool = awkward_scalars(&mut rng);
    for spec in specs() {
        let (recoder, mut stock) = (named(&spec), Stock::default());
        assert_eq!(named(&recoder.to_string()), recoder);
        // The slower methods meet their longest scalars in the next test.
        let longest = if recoder.max_bits() == MAX_SCALAR_BITS {
            5000
        } else {
            530
        };
        let pool: Vec<_> = pool.iter().filter(|k| k.bits() <= longest).collect();
        for &first in &pool {
            let mut scalars = vec![first.clone()];
            let other = || pool[rng.random_range(0..pool.len())].clone();
            scalars.resize_with(count(&recoder), other);
            assert_exact(&recoder, &scalars, &mut stock);
        }
    }
}

#[test]
fn every_method_reaches_its_limit_and_refuses_more() {
    let mut rng = SmallRng::seed_from_u64(4);
    for spec in defaults().chain(["greedy-chain:bases=2,3,5", "greedy-dbns:bases=2,3,5"]) {
        let recoder = named(spec);
        let limit = recoder.max_bits() as usize;
        assert!(limit >= 1024, "{spec}");
        let all_ones = |bits: usize| (BigInt::from(1) << bits) - 1;
        let check = |bits: usize| {
            let k = from_bigint(&all_ones(bits));
            recoder.check(&vec![magnitude(&k); count(&recoder)])
        };
        check(limit).unwrap();
        let refusal = check(limit + 1).unwrap_err().to_string();
        assert!(refusal.contains(&format!("{}", limit + 1)), "{refusal}");

        // Running a chain in integers takes quadratic time, which is too long at 2^20 bits.
        let bits = limit.min(1 << 14);
        for k in [all_ones(bits), -random(&mut rng, bits)] {
            let mut scalars = vec![k];
            scalars.resize_with(count(&recoder), || random(&mut rng, bits));
            assert_exact(&recoder, &scalars, &mut Stock::default());
        }
        // For one scalar in base 2, a few ones make a few terms, even at full length.
        if count(&recoder) == 1 && recode(spec, &[5.into()]).bases() == [2] {
            let sparse = (all_ones(70) << (limit - 70)) + 5;
            assert_exact(&recoder, &[sparse], &mut Stock::default());
        }
    }
}

#[test]
fn joint_methods_write_every_small_pair() {
    for recoder in defaults().map(named).filter(|recoder| count(recoder) == 2) {
        let mut stock = Stock::default();
        for (k, l) in (-9..28).flat_map(|k| (-9..28).map(move |l| (k, l))) {
            assert_exact(&recoder, &[k.into(), l.into()], &mut stock);
        }
    }
}
