//! `check`, `mul --sum`, and the methods that need the endomorphism.

use crate::support::*;

/// y² = x³ + x + 1 mod 23 has 28 points. G = 4·(3, 10) has order 7, and 2G = (13, 16).
const CURVE: &str = "weierstrass:p=23:a=1:b=1:g=17,3:n=7";

fn on_curve(line: &str, file: &str) -> Run {
    let line = format!("{line} --curve {CURVE}");
    run_with_input(&line.split(' ').collect::<Vec<_>>(), file)
}

#[test]
fn each_point_gets_a_verdict() {
    let file = "id,point\na,\"13,16\"\nb,O\nc,\"3,10\"\nd,\"3,11\"\ne,\n";
    let run = on_curve("check --json --points -", file);
    assert_eq!(
        run.column("verdict"),
        ["valid", "valid", "invalid", "error", "error"]
    );
    assert_eq!((run.column("id").concat(), run.status), ("abcde".into(), 2));
    assert_eq!(on_curve("check --points -", "17,3\n3,10\n").status, 1);
    on_curve("check --points -", "17,3\n").prints("row 1: valid");
    on_curve("check --points -", "point\n").fails("no point was checked");
    let args = [
        "check",
        "--curve",
        "weierstrass:p=23:a=1:b=1",
        "--points",
        "-",
    ];
    run_with_input(&args, "3,10\n").fails("generator");
}

/// Loading a curve cannot refute these claims. The first G has the order 8,419, and n is 4,177 times that.
/// The second group is Z/309 × Z/309, so h is 309.
#[test]
fn a_false_claim_makes_no_point_valid() {
    for (curve, point, verdict) in [
        (
            "p=35178019:a=0:b=22:g=25906994,21692029:n=35166163:h=1",
            "2,6557910",
            "error",
        ),
        (
            "p=95791:a=0:b=2:g=3,75800:n=309:h=310",
            "2,60111",
            "invalid",
        ),
    ] {
        let curve = format!("weierstrass:{curve}");
        let run = run_with_input(
            &["check", "--curve", &curve, "--json", "--points", "-"],
            point,
        );
        assert_eq!(run.column("verdict"), [verdict]);
    }
}

/// (0, 2) has order 3.
#[test]
fn bls12_381_refuses_a_point_of_small_order() {
    let run = run_with_input(
        &["check", "--curve", "BLS12-381", "--json", "--points", "-"],
        "G\n0,2\n".repeat(9),
    );
    assert_eq!(run.column("verdict"), ["valid", "invalid"].repeat(9));
}

#[test]
fn a_sum_is_one_point_whatever_its_parts() {
    // 40,001 times (3, 10), of order 28, and the rest cancels: 40,001 + 13 = 28·1,429 + 2.
    let rows = "1,\"3,10\"\n5,O\n2,G\n-8,\"3,10\"\n".repeat(40_001);
    let file = format!("scalar,point\n{rows}13,\"3,10\"\n");
    for flags in ["--threads 1", "--threads 3", "--method hbtf"] {
        on_curve(&format!("mul --sum - {flags}"), &file).prints("7,12");
    }
    on_curve("mul --sum -", "scalar,point\n").prints("O");
    on_curve(
        "mul --sum - --method optimal",
        "scalar,point\n3,G\n5,G\n1,G\n",
    )
    .prints("13,16");
}

#[test]
fn a_bad_row_is_named_and_no_sum_is_printed() {
    for (row, cause) in [
        ("x,1,\"3,11\",", "row 2 (x): point"),
        ("Total,2,,", "row 2 (Total): point"),
        ("x,,G,", "row 2 (x): scalar"),
        ("x,1,G,P-256", "row 2 (x): the row's curve"),
    ] {
        let run = on_curve(
            "mul --json --sum -",
            &format!("id,scalar,point,curve\nw,1,G,\n{row}\ny,1,G,\n"),
        );
        run.fails(cause);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn the_split_methods_run_count_and_compare() {
    let plain = run_line("mul --curve secp256k1 --method binary 3^160+7").stdout;
    for method in ["glv:w=4", "eisenstein"] {
        run_line(&format!("mul --curve secp256k1 --method {method} 3^160+7")).prints(plain.trim());
        let counted = run_line(&format!(
            "mul --curve secp256k1 --method {method} --count --json 3^160+7"
        ));
        assert_eq!(counted.lines()[0]["field"]["I"], 1);
        let batch = format!("mul --curve secp256k1 --method {method} --batch -");
        let batch = run_with_input(&batch.split(' ').collect::<Vec<_>>(), "scalar\n3^160+7\n");
        batch.prints(&format!("row 1: {}", plain.trim()));
        run_line(&format!("mul --curve P-256 --method {method} 5")).fails("a is not 0");
        run_line(&format!("recode --method {method} 5")).fails("needs a curve");
        run_line(&format!("compare --costs bblp07-jacobian {method}")).fails("needs a curve");
    }
    // Two NAFs of 128 bits and width 5 have about 43 digits, and share 127 doublings.
    let rows =
        run_line("compare --curve secp256k1 --samples 40 --rounds 1 --json glv eisenstein").lines();
    let mean = |row: usize, key: &str| rows[row][key].as_f64().unwrap();
    assert!((mean(0, "terms") - 43.0).abs() < 2.0 && (mean(0, "dbl") - 126.0).abs() < 2.0);
    assert_eq!(mean(0, "theta"), 0.0);
    assert!((2.0 * mean(1, "dbl") + 3f64.log2() * mean(1, "theta") - 250.0).abs() < 6.0);
}
