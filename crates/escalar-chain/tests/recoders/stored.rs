//! Chain files: what any method writes runs again, and a file that lies is refused.

use escalar_chain::internal::{contents, from_bigint, recoder, store};
use escalar_chain::{Integer, StoredChain};
use num_bigint::BigInt;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use serde_json::{Value, json};

use crate::integers::Stock;
use crate::suite::{assert_exact, count, specs};
use crate::support::*;

const SAMPLE: &str = include_str!("../../../../samples/chain.json");

fn assert_runs(file: &str, scalars: &[BigInt]) -> StoredChain {
    let loaded: StoredChain = file
        .parse()
        .unwrap_or_else(|error| panic!("{error}: {file}"));
    assert_exact(
        recoder(&loaded.method()).unwrap(),
        scalars,
        &mut Stock::default(),
    );
    loaded
}

#[test]
fn the_file_of_every_method_runs() {
    let mut rng = SmallRng::seed_from_u64(9);
    for spec in specs() {
        for (bits, sign) in [(0, 1), (3, -1), (200, 1)] {
            let scalars: Vec<_> = (0..count(&named(&spec)))
                .map(|_| random(&mut rng, bits) * sign)
                .collect();
            let integers: Vec<Integer> = scalars.iter().map(from_bigint).collect();
            let written = store(&method(&spec), &integers).unwrap();
            let loaded = assert_runs(&written.to_json(), &scalars);
            let [before, after] = [&written, &loaded].map(|stored| &contents(stored).stages[0]);
            assert_eq!(
                [before.chain(), after.chain()],
                [(); 2].map(|()| recode(&spec, &scalars))
            );
            assert!(bits < 200 || after.additions <= before.additions, "{spec}");
        }
    }
}

#[test]
fn the_sample_is_the_cofactor_of_bls12_381_and_of_nothing_else() {
    // The cofactor is (z − 1)²/3, for z = −0xd201000000010000.
    let cofactor = BigInt::from(0xd201_0000_0001_0001u64).pow(2) / 3;
    let loaded = assert_runs(SAMPLE, std::slice::from_ref(&cofactor));
    assert_eq!((loaded.cost(), loaded.is_exact()), (None, false));
    for other in [&cofactor + 1, -cofactor] {
        let refusal = loaded.method().recode(&[from_bigint(&other)]).unwrap_err();
        assert!(refusal.to_string().contains("another scalar"));
    }
}

/// 87 = 3·2⁵ − 3², by a program that has nothing to do with those terms.
fn eighty_seven() -> Value {
    json!({
        "format": 1, "scalars": ["87"], "bases": [2, 3], "terms": [[[3], [5, 0]], [[-9], [0, 0]]],
        "program": [["mul", 11, 0], ["neg", 1], ["mul", 8, 2], ["add", 0, 3], ["mul", 5, 0], ["neg", 4]],
    })
}

fn nested(levels: usize) -> Value {
    (0..levels).fold(json!(0), |inner, _| json!([inner]))
}

fn with(mut file: Value, changes: Value) -> String {
    for (key, value) in changes.as_object().unwrap() {
        file[key] = value.clone();
    }
    file.to_string()
}

#[test]
fn files_from_other_hands_run() {
    for changes in [
        json!({"cycles": 31, "method": 5, "cost": "free", "operations": []}),
        json!({"scalars": [87], "program": null}),
        json!({"unknown": nested(63), "method": {"format": 2}}),
        json!({"format": 1.0, "bases": ["2", 3.0], "program": [[" MUL", 87.0, "0"]]}),
        json!({"scalars": ["0x57"], "terms": [[[0], [9, 0]], [[87], [0, 0]]], "program": null}),
        json!({"terms": [[[-1], [0, 2]], [[1], [5, 1]]], "program": null}),
    ] {
        assert_runs(
            &format!("\u{feff}{}\r\n", with(eighty_seven(), changes)),
            &[87.into()],
        );
    }
    // Members come in any order, a key may have escapes, and of two alike the last counts.
    let shuffled = r#" { "terms" : [ [ [ 87 ] , [ 0 ] ] ] , "scalars" : [ "5" ] , "bases" : [ 2 ] ,
        "sc\u0061lars" : [ "87" ] , "program" : null , "format" : 1 } "#;
    assert_runs(shuffled, &[87.into()]);
    let plain = json!({"scalars": ["-5"], "bases": [2], "terms": [[[-3], [1]], [[1], [0]]]});
    let product = json!({"format": 1, "scalars": ["37845"], "chains": [plain, eighty_seven(), plain, {
        "scalars": ["87"], "bases": [2, 3], "terms": [[[-1], [0, 2]], [[1], [5, 1]]]
    }]});
    assert_runs(
        &with(product, json!({"scalars": ["189225"]})),
        &[(435 * 435).into()],
    );
}

#[test]
fn files_that_lie_or_pass_a_limit_are_refused() {
    let doublings: Vec<_> = (0..99).map(|u| json!(["mul", 2, u])).collect();
    let digits: Vec<_> = (2..4099).map(|digit| json!([[digit], [0, 0]])).collect();
    let twice = json!([eighty_seven(), eighty_seven()]);
    for (changes, cause) in [
        (json!({"format": 2}), "it has format 2"),
        (json!({"format": null}), "not a chain file"),
        (
            json!({"scalars": ["88"]}),
            "program does not make its scalar",
        ),
        (
            json!({"scalars": ["88"], "program": null}),
            "terms do not make its scalar",
        ),
        (json!({"terms": []}), "terms do not make its scalar"),
        (json!({"program": []}), "program does not make its scalar"),
        (json!({"scalars": []}), "is empty"),
        (
            json!({"scalars": vec![0; 262_145]}),
            "more than 262144 scalars",
        ),
        (json!({"chains": {}}), "needs \"chains\", as a list"),
        (json!({"chains": [], "terms": null}), "from 1 to 65536"),
        (json!({"unknown": nested(64)}), "nested more than 64 levels"),
        (
            json!({"scalars": [8.7e1]}),
            "scalar 1: it must be an integer",
        ),
        (json!({"scalars": ["9^9^9"]}), "scalar 1: "),
        (json!({"scalars": ["87", "1"]}), "term 1: expected"),
        (json!({"scalars": ["2^20000"]}), "up to 16384 bits"),
        (json!({"terms": null}), "needs \"terms\""),
        (json!({"terms": [[[1], [0, 0], 0]]}), "term 1: expected"),
        (
            json!({"terms": [[[1], [0, 0]], [[1], [4_000_000_000u32, 0]]]}),
            "term 2: the exponent of 2",
        ),
        (
            json!({"terms": [[[1], [-1, 0]]]}),
            "term 1: the exponent of 2",
        ),
        (
            json!({"terms": [[[1], [70, 70]]]}),
            "term 1: it is far larger",
        ),
        (json!({"terms": [[[i32::MIN], [0, 0]]]}), "term 1: a digit"),
        (json!({"terms": digits}), "4097 table points"),
        (json!({"terms": [[[86.5], [0, 0]]]}), "term 1: a digit"),
        (json!({"bases": [3, 2]}), "increasing order"),
        (json!({"bases": [1, 2]}), "base 1: "),
        (json!({"bases": [2, 129]}), "base 2: "),
        (
            json!({"program": [["add", 0, 1]]}),
            "instruction 1: an operand",
        ),
        (
            json!({"program": [["mul", 0, 0]]}),
            "instruction 1: the base",
        ),
        (
            json!({"program": [["neg", 0], ["dbl", 1]]}),
            "instruction 2: expected",
        ),
        (
            json!({"program": doublings}),
            "instruction 71: it is far larger",
        ),
        (json!({"chains": twice}), "either \"terms\" or"),
        (
            json!({"chains": twice, "terms": null}),
            "product of its chains",
        ),
        (
            json!({"chains": twice, "terms": null, "scalars": ["7569"]}),
            "not the programs of its chains",
        ),
        (
            json!({"chains": [{"scalars": ["2^70000"]}], "terms": null}),
            "chain 1: the product exceeds",
        ),
    ] {
        let error = with(eighty_seven(), changes)
            .parse::<StoredChain>()
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}: {error}");
    }
    for text in [
        "",
        "[]",
        "87",
        &SAMPLE[..SAMPLE.len() / 2],
        &SAMPLE.repeat(2),
    ] {
        assert!(text.parse::<StoredChain>().is_err());
    }
}
