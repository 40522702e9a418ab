use crate::support::*;

/// On y² = x³ + x + 1 mod 23, 2(3, 10) = (7, 12), and (3, 10) has order 28.
fn mul(flags: &str, file: impl AsRef<[u8]>) -> Run {
    let line = format!("mul --curve weierstrass:p=23:a=1:b=1:g=3,10 {flags}");
    run_with_input(&line.split(' ').collect::<Vec<_>>(), file.as_ref())
}

#[test]
fn a_point_per_line_however_it_is_saved() {
    let clean = "3,10\nO\n0203\n4,0\n";
    let expected = "row 1: 7,12\nrow 2: O\nrow 3: 7,12\nrow 4: O";
    let texts = [
        clean.into(),
        clean.replace(',', ";"),
        clean.replace(',', "\t").replace('\n', "\r"),
        clean.replace(',', " , ").replace('\n', " \r\n\r\n"),
        clean.replace('\n', ",,\n,,\n"),
        clean.lines().map(|line| format!("\"{line}\"\n")).collect(),
        format!("\u{feff}Point\n{clean}"),
        format!("Some points\n\nx;y\n{clean}"),
        format!("# comment\n{clean}"),
        format!(
            "note;point\n{}",
            clean
                .lines()
                .map(|line| format!("a;{line}\n"))
                .collect::<String>()
        ),
        clean
            .lines()
            .map(|line| format!("{{\"point\": \"{line}\"}}\n"))
            .collect(),
    ];
    for file in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes)])
    {
        let run = mul("--points - 2", &file);
        run.prints(expected);
        assert_eq!(run.stderr, "4 points, 0 errors\n");
    }
}

#[test]
fn a_bad_point_is_its_own_rows_error() {
    let run = mul(
        "--points - --json -26",
        "what?\n3,11\n\"3,10\n0202\n(3),10\nG\n",
    );
    assert_eq!(run.column("x"), ["-", "-", "0x7", "-", "-", "0x7"]);
    let errors = run.column("error");
    assert!(
        run.status == 2 && errors[1].contains("not on") && errors[4].contains("spreadsheet"),
        "{run:?}"
    );
    mul("--points - 2 G", "G").fails("one scalar");
    mul("--points - --method jsf 2", "G").fails("takes 2 scalars");
}

#[test]
fn rows_of_scalars_and_points() {
    let run = mul(
        "--batch - --json",
        "ID,Point,Scalar\n01,\"3,10\",2\n02,,-26\n03,G,0\n04,3,10,2\n05,G,\n",
    );
    let lines = run.lines();
    assert_eq!(
        lines[0],
        serde_json::json!({"row": 1, "id": "01", "identity": false, "x": "0x7", "y": "0xc"})
    );
    assert_eq!(
        (&lines[1]["x"], &lines[2]["identity"]),
        (&lines[0]["x"], &true.into())
    );
    assert!(
        run.column("error")[3].contains("too many cells")
            && run.column("error")[4].contains("scalar")
    );
    // 28·10^28 + 2 does not survive a double.
    mul("--batch -", r#"{"scalar": 280000000000000000000000000002}"#).prints("row 1: 7,12");
}

#[test]
fn numbers_that_a_spreadsheet_rewrote() {
    // Each is 2 mod 28.
    for exact in [
        "8.41234E+05",
        "8,41234E+05",
        "1,400,002",
        "1.400.002",
        "1 402",
        "1,402.00",
        "30.0",
        "-2.6e1",
    ] {
        mul("--batch -", format!("scalar;point\n{exact};G")).prints("row 1: 7,12");
    }
    for lost in [
        "(1225)",
        "1,225",
        "1.225",
        "1.000",
        "8.41E+05",
        "1.5",
        "1.2345678901234560E+16",
        "1E-2",
    ] {
        let run = mul("--batch - --json", format!("scalar;point\n{lost};G\n2;G"));
        assert!(
            run.column("error")[0].contains("spreadsheet") && run.column("x")[1] == "0x7",
            "{run:?}"
        );
    }
}

#[test]
fn mixed_curves_match_single_products() {
    let curves: Vec<String> = ["P-256".into(), "secp256k1".into()]
        .into_iter()
        .chain((1..20).map(|b| format!("weierstrass:p=1009:a=1:b={b}^2:g=0,{b}")))
        .collect();
    let single = |curve: &String| {
        run(&["mul", "--curve", curve, "--json", "3^150"])
            .column("x")
            .remove(0)
    };
    let expected: Vec<String> = curves.iter().map(single).collect();
    let rows: String = curves
        .iter()
        .map(|curve| format!("{curve}\t3^150\n"))
        .collect();
    let run = run_with_input(
        &["mul", "--json", "--batch", "-"],
        format!("curve\tscalar\n{}", rows.repeat(4)),
    );
    assert_eq!(run.column("x"), [&expected[..]; 4].concat());
    let contradicted = mul("--batch - --json", "curve,scalar\nP-256,1");
    assert!(contradicted.column("error")[0].contains("contradicts --curve"));
}

#[test]
fn a_point_is_never_taken_for_g_and_no_row_for_a_comment() {
    // 2(9, 7) = (6, 19).
    for file in [
        "scalar,x,y\n2,9,7",
        "Scalar\nscalar,point\n2,\"9,7\"",
        "{draft} 1\nscalar,point\n2,\"9,7\"",
        r#"{"scalar":2,"x":"9","y":7}"#,
    ] {
        mul("--batch -", file).prints("row 1: 6,19");
    }
    for file in ["Export\n2024-01-05\nnote,X,Y\na,9,7", "sep=,\n,9,7,"] {
        mul("--points - 2", file).prints("row 1: 6,19");
    }
    mul("--batch -", "scalar\n2").prints("row 1: 7,12");
    for (flags, file, cause) in [
        ("--batch -", "scalar;points\n2;9,7", "no column point"),
        ("--batch -", "scalar;x;y\n2;9;", "both x and y"),
        (
            "--batch -",
            "scalar,point,id\n2,G,\"a\n2 ^ 3,G,b\"",
            "unclosed quote",
        ),
        ("--points - 2", "#N/A\n9,7", "not hex"),
        ("--points - 2", "scalar;point\n3;G", "contradicts K"),
    ] {
        let run = mul(&format!("--json {flags}"), file);
        assert!(run.column("error")[0].contains(cause), "{run:?}");
    }
}

#[test]
fn huge_scalars_keep_their_places_among_small_ones() {
    // 2^1048573 ≡ 16 and 2^1048574 ≡ 4 mod 28.
    let run = mul(
        "--batch - --json",
        format!("scalar\n{}", "2^1048573-14\nx\n2^1048574-4\n2\n".repeat(5)),
    );
    assert_eq!(run.column("x"), ["0x7", "-", "-", "0x7"].repeat(5));
}

#[test]
fn a_point_that_is_missing_or_null_is_not_g() {
    for (file, cause) in [
        ("scalar,point\n2,G\n2", "cut short"),
        ("point,scalar,note\nG,2,a\nG,2", "cut short"),
        ("scalar,x,y\n2,3,10\n2\n", "it is blank"),
        ("scalar,x,y\n2,3,10\n2,3\n", "both x and y"),
        (
            "{\"scalar\":2}\n{\"scalar\":2,\"x\":null,\"y\":null}",
            "it is null",
        ),
        (
            "{\"scalar\":2}\n{\"scalar\":2,\"point\":null}",
            "it is null",
        ),
        (
            "{\"scalar\":2}\n{\"scalar\":2,\"base\":null}",
            "no column point",
        ),
        ("{\"scalar\":2}\n{\"scalar\":2,\"r\":9}", "no column point"),
    ] {
        let run = mul("--batch - --json", file);
        assert_eq!(
            (run.status, run.column("x").join(" ")),
            (2, "0x7 -".into()),
            "{file}"
        );
        assert!(run.column("error")[1].contains(cause), "{run:?}");
    }
    for whole in [
        "scalar,point\n2\n",
        "scalar,point\n2,",
        "scalar,point,,\n2,G",
        r#"{"scalar":2,"point":"G","x":null,"y":null,"scalar2":null}"#,
    ] {
        mul("--batch -", whole).prints("row 1: 7,12");
    }
}

#[test]
fn a_second_term_is_not_dropped() {
    for name in ["scalar2", "Point 2", "scalar.1", "k_2", "second_scalar"] {
        let run = mul(
            "--batch - --json",
            format!("scalar,point,{name}\n2,G,3\n2,G,\n"),
        );
        assert_eq!(run.column("x"), ["-", "0x7"]);
        assert!(run.column("error")[0].contains(name), "{run:?}");
    }
    let run = mul(
        "--batch - --json",
        r#"{"scalar":2,"point":"G","scalar2":3}"#,
    );
    assert!(run.column("error")[0].contains("second term"));
    mul("--batch -", "scalar,point,x2,checkpoint1\n2,G,7,a").prints("row 1: 7,12");
}

#[test]
fn a_date_is_not_a_subtraction() {
    for date in [
        "2024-01-05",
        "2024-11-15 00:00:00",
        "15-11-2024",
        "1-5-24",
        "2024-11",
        "10-03",
        "3-Oct",
        "1/5/2024",
    ] {
        for file in [
            format!("scalar\n{date}"),
            format!("scalar,x,y\n2,{date},10"),
        ] {
            let run = mul("--batch - --json", file);
            assert!(
                run.column("error")[0].contains("looks like a date"),
                "{run:?}"
            );
        }
    }
    // Each is 2 mod 28.
    for difference in ["12-10", "2^5-2", "100-13-1", "9-4-3", "2024 - 1 - 5"] {
        mul("--batch -", format!("scalar\n{difference}")).prints("row 1: 7,12");
    }
}

#[test]
fn rows_above_the_header_are_errors_and_titles_are_not() {
    for (flags, above, table) in [
        ("--batch -", "5,G", "scalar,point\n2,G"),
        ("--batch -", "5", "scalar\n2"),
        ("--batch -", "\t5", "id\tscalar\n\t2"),
        ("--points - 2", "first,9,7", "id,x,y\n,3,10"),
        ("--points - 2", "first;G", "id;point\n;G"),
    ] {
        let titles = "Export\n2024-01-05\n# 5,5\nRows: 2,,\n";
        mul(flags, format!("{titles}{table}")).prints("row 1: 7,12");
        let run = mul(
            &format!("--json {flags}"),
            format!("{titles}{above}\n{table}"),
        );
        assert_eq!(run.column("x"), ["-", "0x7"], "{above}");
        assert!(run.status == 2 && run.column("error")[0].contains("above the header"));
    }
}
