use serde_json::json;

use crate::support::*;

/// y² = x³ + x + 1 mod 23 has 28 points. By hand: 2(3, 10) = (7, 12), (3, 10) + (9, 7) = (17, 20).
fn classroom(terms: &str) -> Run {
    run_line(&format!("mul --curve weierstrass:p=23:a=1:b=1 {terms}"))
}

#[test]
fn any_integer_on_a_classroom_curve() {
    for k in ["2", "30", "-26", "-0x1a", "-(26)", "2+28*3^1000"] {
        classroom(&format!("{k} 3,10")).prints("7,12");
        classroom(&format!("{k} 3,10 --method hbtf")).prints("7,12");
    }
    classroom("1 3,10 1 (9,7)").prints("17,20");
    classroom("-1 3,-10").prints("3,10");
    classroom("2 4,0").prints("O");
    classroom("1 3,11").fails("point 1: the point is not on");
    classroom("1 26,10").fails("out of range");
    classroom("1 3,10 2").fails("scalar 2 has no point");
    classroom("1,225 3,10").fails("thousands separator");
}

#[test]
fn the_identity_is_an_ordinary_value() {
    let n = "0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551";
    for terms in ["0", n, "5 O", "5 00", "1 G -1 G", &format!("{n}*2^900")] {
        run_line(&format!("mul --curve P-256 {terms}")).prints("O");
    }
    let lines = run_line("mul --curve P-256 --json 0").lines();
    assert_eq!(lines, [json!({"identity": true, "x": null, "y": null})]);
}

#[test]
fn points_as_coordinates_hex_and_key_files() {
    let signer = Signer::new(P256);
    let product = run(&[
        "mul",
        "--curve",
        "P-256",
        &signer.0.private_key().to_string(),
    ])
    .stdout;
    let folder = Folder::new();
    for point in [
        product.trim(),
        &hex(signer.sec1()),
        &folder.file(signer.pem()),
    ] {
        run(&["mul", "--curve", "P-256", "1", point]).prints(product.trim());
    }
}

/// The generator as Zcash writes it.
#[test]
fn bls12_381_in_its_own_form() {
    let x = "f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";
    run_line(&format!("mul --curve BLS12-381 1 97{x} -1 G")).prints("O");
    run_line(&format!("mul --curve BLS12-381 1 b7{x} 1 G")).prints("O");
    run_line(&format!("mul --curve BLS12-381 1 c0{}", "00".repeat(47))).prints("O");
    run_line(&format!("mul --curve BLS12-381 1 d7{x}")).fails("flag bits");
}

#[test]
fn counts_add_up_from_the_formulas() {
    // 703 = 2^3·3^4 + 2·3^3 + 1: 3 doublings, 4 triplings, 2 mixed additions, and the affine result.
    let line = &run_line("mul --curve P-256 --method hbtns --count --json 703").lines()[0];
    let (m, s) = (3 * 4 + 4 * 9 + 2 * 8 + 3, 3 * 4 + 4 * 5 + 2 * 3 + 1);
    assert_eq!(line["field"], json!({"M": m, "S": s, "I": 1, "D": 0}));
    assert_eq!(
        line["x"],
        run_line("mul --curve P-256 --json 703").lines()[0]["x"]
    );

    // A named method runs on the curve as given; `auto` moves to a = −3.
    let constants = |method| {
        run_line(&format!(
            "mul --curve brainpoolP256r1 --method {method} --count --json 4"
        ))
        .lines()[0]["field"]["D"]
            .clone()
    };
    assert_eq!([constants("naf"), constants("auto")], [1, 0]);
}

#[test]
fn the_longest_scalar_and_one_bit_more() {
    // 2^(2^20 − 1) ≡ 8 mod 28.
    classroom("2^(2^20-1) 3,10").prints(classroom("8 3,10").stdout.trim());
    classroom("2^(2^20) 3,10").fails("2^20 bits");
    classroom("9^9^9 3,10").fails("2^20 bits");
    classroom("--method wnaf:w=15 1 3,10").fails("4096 points");
    classroom("--method jsf 1 3,10").fails("takes 2 scalars");
}

#[test]
fn recode_writes_the_chain_file_and_an_expression() {
    let expected = json!({
        "format": 1, "method": "hbtjf", "scalars": ["1225", "723"], "bases": [2, 3],
        "terms": [[[3, 2], [4, 3]], [[-1, -2], [3, 2]], [[1, 3], [0, 0]]],
        "operations": {"dbl": 4, "tpl": 3, "add": 2}, "table_points": 14,
    });
    assert_eq!(
        run_line("recode --method hbtjf --json 1225 723").lines(),
        [expected]
    );
    let interleaved = &run_line("recode --method interleave:w=5,4 --json 1225 723").lines()[0];
    assert_eq!(interleaved["operations"]["add"], 5);
    assert!(
        run_line("recode --method hbtf:w=12 -727")
            .stdout
            .starts_with("-727 = -5*2^4*3^2 - 2^2*3 + 5\n")
    );
    assert_eq!(run_line("recode --json 0").lines()[0]["terms"], json!([]));
}
