use crate::support::*;

const CLASSROOM: &str = "weierstrass:p=23:a=1:b=1";

#[test]
fn names_aliases_and_oids() {
    let doubled = |curve| run(&["mul", "--curve", curve, "2"]).stdout;
    for name in ["p_256", "prime256v1", "SECP256R1", "1.2.840.10045.3.1.7"] {
        assert_eq!(doubled(name), doubled("P-256"));
    }
    assert_eq!(doubled("brainpool256r1"), doubled("brainpoolP256r1"));
    run_line("mul --curve BN254 1").prints("0x1,0x2");
    run_line("mul --curve P-265 1").fails("nearest: P-256");
}

#[test]
fn files_with_and_without_the_optional_parts() {
    let folder = Folder::new();
    let parameters = |seed: &[u8], g: &[u8], cofactor: &[u8]| {
        let field = tlv(
            0x30,
            &[&[6, 7, 0x2a, 0x86, 0x48, 0xce, 0x3d, 1, 1], &[2, 1, 23]],
        );
        let equation = tlv(0x30, &[&[4, 1, 1, 4, 1, 1], seed]);
        tlv(
            0x30,
            &[
                &[2, 1, 1],
                &field,
                &equation,
                &tlv(4, &[g]),
                &[2, 1, 28],
                cofactor,
            ],
        )
    };
    let json = r#"{"field": {"type": "Prime", "p": "0x17"}, "form": "Weierstrass",
        "params": {"a": {"raw": "1"}, "b": {"raw": "0x01"}},
        "generator": {"x": {"raw": "3"}, "y": {"raw": "0x0a"}}, "order": "28", "cofactor": "1"}"#;
    let files = [
        parameters(&[], &[4, 3, 10], &[]),
        parameters(&[3, 2, 0, 0xaa], &[2, 3], &[2, 1, 1]),
        pem("EC PARAMETERS", &parameters(&[], &[2, 3], &[])).into(),
        json.into(),
        utf16(
            &format!("\u{feff}{{\"curves\": [{json}]}}"),
            u16::to_le_bytes,
        ),
        format!("{CLASSROOM}:g=3,10\n").into(),
    ];
    for file in files {
        run(&["mul", "--curve", &folder.file(file), "2"]).prints("7,12");
    }
    let by_oid = folder.file([6, 5, 0x2b, 0x81, 4, 0, 10]);
    assert_eq!(
        run(&["mul", "--curve", &by_oid, "2"]).stdout,
        run_line("mul --curve secp256k1 2").stdout
    );
    run(&[
        "mul",
        "--curve",
        &folder.file(format!(r#"{{"curves": [{json}, {json}]}}"#)),
        "2",
    ])
    .fails("lists 2 curves");
    run_line("mul --curve missing.json 2").fails("curve missing.json");
}

#[test]
fn each_bad_parameter_is_named() {
    for (spec, cause) in [
        ("p=21:a=1:b=1", "composite"),
        ("p=2^127+1:a=1:b=1", "composite"),
        ("p=3:a=1:b=1", "at least 5"),
        ("p=2^1279-1:a=1:b=1", "limit is 1,024"),
        ("p=23:a=-3:b=2", "singular"),
        ("p=23:a=1", "needs b="),
        ("p=23:a=1:b=1:g=3,11", "generator: the point is not on"),
        ("p=23:a=1:b=1:g=O", "generator is the identity"),
        ("p=23:a=1:b=1:g=3,10:n=27", "wrong order"),
        ("p=23:a=1:b=1:g=7,12:n=28", "already the identity"),
        ("p=23:a=1:b=1:g=7,12:n=14:h=1", "has 28 points"),
        ("p=2^127-1:a=1:b=0:n=2^127+2", "wrong order"),
    ] {
        run_line(&format!("mul --curve weierstrass:{spec} 1 O")).fails(cause);
    }
    run_line("mul --curve weierstras:p=23:a=1:b=1 1").fails("nearest: weierstrass");
    run_line(&format!("mul --curve {CLASSROOM} 1")).fails("no generator");
}
