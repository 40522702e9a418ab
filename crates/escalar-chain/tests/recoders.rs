//! The suite that every recoder passes, and the figures of ADI11.

use std::collections::BTreeSet;

use escalar_chain::internal::{Arity, METHODS, Table, from_bigint, recoder};
use escalar_chain::{Chain, Integer, Method};
use num_bigint::BigInt;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

fn method(spec: &str) -> Method {
    spec.parse().unwrap()
}

fn recode(spec: &str, scalars: &[BigInt]) -> Chain {
    let scalars: Vec<Integer> = scalars.iter().map(from_bigint).collect();
    method(spec).recode(&scalars).unwrap()
}

fn random(rng: &mut SmallRng, bits: usize) -> BigInt {
    let words = bits.div_ceil(32);
    BigInt::new(
        num_bigint::Sign::Plus,
        (0..words).map(|_| rng.random()).collect(),
    ) >> (32 * words - bits)
}

/// Every listed method, and the ends of each parameter's range.
fn specs() -> Vec<String> {
    let mut specs: Vec<String> = METHODS[1..].iter().map(|info| info.name.into()).collect();
    specs.extend([2, 3, 8, 14].map(|w| format!("wnaf:w={w}")));
    let windows = [
        2, 3, 4, 6, 9, 12, 16, 24, 27, 36, 144, 6561, 13122, 16384, 24576,
    ];
    specs.extend(windows.map(|w| format!("hbtf:w={w}")));
    specs.extend(["interleave:w=5,4".into(), "interleave:w=2,14,3".into()]);
    specs
}

fn awkward_scalars(rng: &mut SmallRng) -> Vec<BigInt> {
    let mut scalars: Vec<BigInt> = (-40..=150).map(BigInt::from).collect();
    for (twos, threes) in [
        (31, 0),
        (32, 18),
        (64, 0),
        (0, 40),
        (64, 36),
        (256, 0),
        (0, 330),
    ] {
        let smooth = BigInt::from(3).pow(threes) << twos;
        scalars.extend((-2..=2).map(|offset| &smooth + offset));
    }
    for bits in [60, 61, 64, 65, 128, 256, 521, 1024, 5000] {
        scalars.extend((0..12).map(|i| random(rng, bits) * if i < 8 { 1 } else { -1 }));
    }
    scalars
}

fn slots(table: &Table) -> BTreeSet<usize> {
    match table {
        Table::OddMultiples {
            largest,
            skip_threes,
        } => (1..=*largest as usize)
            .filter(|d| d % 2 == 1 && !(*skip_threes && d % 3 == 0))
            .map(|d| d / 2)
            .collect(),
        Table::Program(program) => program.entries.iter().map(|entry| entry.0).collect(),
    }
}

#[test]
fn every_recoder_passes_the_shared_suite() {
    let mut rng = SmallRng::seed_from_u64(1);
    let pool = awkward_scalars(&mut rng);
    for spec in specs() {
        let parsed = method(&spec);
        assert_eq!(method(&parsed.to_string()), parsed);
        let recoder = recoder(&parsed).unwrap();
        let count = match recoder.arity() {
            Arity::Exactly(count) => count,
            Arity::Any => 4,
        };
        let tables = recoder.tables(count);
        let stocked: Vec<_> = tables.iter().map(slots).collect();
        for (table, slots) in tables.iter().zip(&stocked) {
            assert_eq!(
                table.points() + table.layout().scalars(),
                slots.len(),
                "{spec}"
            );
        }

        for first in &pool {
            let mut scalars = vec![first.clone()];
            scalars.resize_with(count, || pool[rng.random_range(0..pool.len())].clone());
            let chain = recode(&spec, &scalars);
            let context = format!("{spec} on {scalars:?}");

            let mut sums = vec![BigInt::ZERO; count];
            let mut above: Option<&[u32]> = None;
            for term in chain.terms() {
                let powers = chain.bases().iter().zip(term.exponents());
                let weight: BigInt = powers
                    .map(|(&base, &e)| BigInt::from(base).pow(e))
                    .product();
                for (sum, &digit) in sums.iter_mut().zip(term.digits()) {
                    *sum += &weight * digit;
                }
                assert!(term.digits().iter().any(|&digit| digit != 0), "{context}");
                if let Some(above) = above.replace(term.exponents()) {
                    assert!(
                        above.iter().zip(term.exponents()).all(|(a, b)| a >= b),
                        "{context}"
                    );
                }
                let mut digits = term.digits();
                for (table, slots) in tables.iter().zip(&stocked) {
                    let own = digits.split_off(..table.layout().scalars()).unwrap();
                    let found = table.layout().locate(own);
                    assert!(
                        found.is_none_or(|(slot, _)| slots.contains(&slot)),
                        "{context}"
                    );
                }
            }
            assert_eq!(sums, scalars, "{context}");
            let expected: Vec<Integer> = scalars.iter().map(from_bigint).collect();
            assert_eq!(chain.scalars(), expected, "{context}");
        }
    }
}

fn terms(spec: &str, scalars: &[i32]) -> String {
    let chain = recode(spec, &scalars.iter().map(|&k| k.into()).collect::<Vec<_>>());
    let terms = chain
        .terms()
        .map(|t| format!("{:?}{:?}", t.digits(), t.exponents()));
    terms.collect::<Vec<_>>().join(" ").replace(", ", ",")
}

/// Each term is [digits][exponents].
#[test]
fn worked_examples_of_adi11() {
    assert_eq!(terms("hbtns", &[703]), "[1][3,4] [1][1,3] [1][0,0]");
    assert_eq!(terms("wnaf:w=4", &[727]), "[3][8] [-3][4] [7][0]");
    assert_eq!(terms("wnaf:w=5", &[727]), "[1][10] [-9][5] [-9][0]");
    assert_eq!(terms("hbtf:w=12", &[727]), "[5][4,2] [1][2,1] [-5][0,0]");
    assert_eq!(terms("hbtf:w=18", &[727]), "[5][4,2] [7][0,0]");
    assert_eq!(terms("wnaf:w=5", &[1225]), "[1][11] [-13][6] [9][0]");
    assert_eq!(terms("wnaf:w=4", &[723]), "[3][8] [-3][4] [3][0]");
    let pair = [1225, 723];
    assert_eq!(
        terms("interleave:w=5,4", &pair),
        "[1,0][11] [0,3][8] [-13,0][6] [0,-3][4] [9,3][0]"
    );
    assert_eq!(terms("hbtjf", &pair), "[3,2][4,3] [-1,-2][3,2] [1,3][0,0]");
    assert_eq!(
        terms("jsf", &pair),
        "[1,1][10] [1,-1][8] [-1,0][6] [0,-1][5] [1,-1][3] [0,-1][2] [1,-1][0]"
    );
    assert_eq!(
        terms("rhbtjf", &pair),
        "[1,0][3,5] [-1,1][3,4] [-1,1][3,2] [0,1][0,1] [1,0][0,0]"
    );
}

/// Per bit: doublings, triplings and terms, from the Markov chains of ADI11's Sections 3 and 4.
/// Then the table's size, from its Tables 1 to 4.
#[test]
fn densities_and_table_sizes_match_the_analysis() {
    let expected = [
        ("binary", 1, [1.0, 0.0, 0.5], 0),
        ("naf", 1, [1.0, 0.0, 1.0 / 3.0], 0),
        ("wnaf:w=5", 1, [1.0, 0.0, 1.0 / 6.0], 7),
        ("hbtns", 1, [0.67774, 0.20332, 0.33887], 0),
        ("hbtf:w=6", 1, [0.45689, 0.34267, 0.22844], 0),
        ("hbtf:w=12", 1, [0.55789, 0.27894, 0.18596], 1),
        ("hbtf:w=18", 1, [0.33544, 0.41929, 0.16772], 2),
        ("hbtf:w=24", 1, [0.62721, 0.23520, 0.15680], 3),
        ("hbtf:w=36", 1, [0.43089, 0.35907, 0.14363], 5),
        ("jsf", 2, [1.0, 0.0, 0.5], 2),
        ("hbtjf", 2, [0.42784, 0.36099, 0.32088], 14),
        ("rhbtjf", 2, [0.47484, 0.33134, 0.42676], 2),
    ];
    let bits = 200_000;
    let mut rng = SmallRng::seed_from_u64(2);
    for (spec, count, densities, points) in expected {
        let scalars: Vec<_> = (0..count).map(|_| random(&mut rng, bits)).collect();
        let chain = recode(spec, &scalars);
        let top = chain.terms().next().unwrap().exponents();
        let found = [
            top[0],
            *top.get(1).unwrap_or(&0),
            chain.terms().len() as u32,
        ];
        for (found, density) in found.into_iter().zip(densities) {
            assert!(
                (f64::from(found) / bits as f64 - density).abs() < 0.004,
                "{spec}"
            );
        }
        assert_eq!(
            recoder(&method(spec)).unwrap().tables(count)[0].points(),
            points
        );
    }
}

#[test]
fn bad_specs_name_their_fault() {
    for (spec, cause) in [
        ("wnfa", "nearest: wnaf"),
        ("wnaf:w=1", "from 2 to 14"),
        ("wnaf:w=15", "4096 points"),
        ("wnaf:w=-5", "from 2 to 14"),
        ("wnaf:w", "expected key=value"),
        ("wnaf:w=4:w=5", "given twice"),
        ("wnaf:m=4", "no parameter \"m\""),
        ("naf:w=4", "it takes none"),
        ("hbtf:w=0", "2^b*3^t"),
        ("hbtf:w=1", "2^b*3^t"),
        ("hbtf:w=10", "2^b*3^t"),
        ("hbtf:w=2^14*3", "4096 table points"),
        ("interleave:w=5,", "expected a number"),
    ] {
        let error = spec.parse::<Method>().unwrap_err().to_string();
        assert!(error.contains(cause), "{spec}: {error}");
    }
    assert_eq!(method("HBTF:W=2^2*3").to_string(), "hbtf:w=12");
}

#[test]
fn scalars_that_do_not_suit_the_method_are_refused() {
    let error = |spec, scalars: &[Integer]| method(spec).recode(scalars).unwrap_err().to_string();
    assert!(error("jsf", &[1.into()]).contains("takes 2 scalars, not 1"));
    assert!(error("naf", &[1.into(), 2.into()]).contains("takes one scalar"));
    let huge = Integer::from_be_bytes(&vec![1; (1 << 17) + 1]);
    assert!(error("naf", &[huge]).contains("limit of 2^20 bits"));
}
