//! Integers as people type them.

use escalar_chain::Integer;

fn parse(text: &str) -> Result<Integer, String> {
    text.parse::<Integer>().map_err(|error| error.to_string())
}

#[test]
fn literals_and_expressions() {
    for (text, value) in [
        ("0", 0i128),
        ("-0", 0),
        (" +007 ", 7),
        ("1_000", 1000),
        ("0XfF", 255),
        ("-0x10", -16),
        ("0x01:02 03\n04 + 1", 0x0102_0305),
        ("2^3^2", 512),
        ("-2^2", -4),
        ("(-2)^3", -8),
        ("2*-3+10-1", 3),
        ("10 \u{2212} 3 - 2", 5),
        ("2^126-1", (1 << 126) - 1),
        ("0^0", 1),
        ("(-1)^(2^99+1) + 0^(2^99)", -1),
    ] {
        assert_eq!(parse(text), Ok(value.into()), "{text}");
    }
}

#[test]
fn faults_are_named_and_placed() {
    for (text, cause) in [
        ("", "expected a number"),
        ("12 34", "character 4: expected an operator"),
        ("ff", "hex needs the prefix 0x"),
        ("0x", "expected hex digits"),
        ("1,225", "thousands separator"),
        ("8.41E+05", "decimal point"),
        ("(1+2", "expected ')'"),
        ("2^-1", "negative exponent"),
        ("9^9^9", "limit of 2^20 bits"),
        ("2^(2^20)", "limit of 2^20 bits"),
        ("2^1000000*2^1000000", "limit of 2^20 bits"),
        (&"9".repeat(5_000_000), "limit of 2^20 bits"),
        (
            &format!("{}1{}", "(".repeat(65), ")".repeat(65)),
            "64 levels",
        ),
        (&format!("{}1", "-".repeat(257)), "256 operators"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(cause) && error.len() < 200, "{error}");
    }
}

#[test]
fn the_limits_themselves_are_accepted() {
    assert_eq!(parse("2^(2^20-1)").unwrap().bits(), 1 << 20);
    assert_eq!(
        parse(&format!("{}1{}", "(".repeat(64), ")".repeat(64))),
        Ok(1.into())
    );
    assert_eq!(parse(&format!("{}1", "1+".repeat(256))), Ok(257.into()));
}

#[test]
fn order_and_bytes_match_the_primitives() {
    let values = [
        i128::MIN,
        -(1 << 64),
        -2,
        -1,
        0,
        1,
        256,
        1 << 64,
        (1 << 64) + 1,
        i128::MAX,
    ];
    for a in values {
        let integer = Integer::from(a);
        assert_eq!(integer.to_string(), a.to_string());
        assert_eq!(integer.to_be_bytes(16), a.unsigned_abs().to_be_bytes());
        for b in values {
            assert_eq!(integer.cmp(&b.into()), a.cmp(&b));
        }
    }
    assert_eq!(Integer::from(256).to_be_bytes(0), [1, 0]);
}
