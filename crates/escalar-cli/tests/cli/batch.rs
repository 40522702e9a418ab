use openssl::ec::PointConversionForm;
use openssl::nid::Nid;

use crate::support::*;

fn batch(file: impl AsRef<[u8]>, flags: &str) -> Run {
    let args = format!("verify --json --batch - {flags}");
    run_with_input(&args.split_whitespace().collect::<Vec<_>>(), file.as_ref())
}

fn verdicts(file: impl AsRef<[u8]>, flags: &str) -> String {
    batch(file, flags).column("verdict").join(" ")
}

/// A header and three rows, on two curves. The second is invalid.
fn table() -> Vec<Vec<String>> {
    let mut rows = vec![
        ["id", "curve", "key", "signature", "message_text"]
            .map(String::from)
            .to_vec(),
    ];
    for (id, name, nid, signed) in [
        ("007", "P-256", P256, "hello"),
        ("1e5", "secp256k1", Nid::SECP256K1, "other"),
        ("=é", "P-256", P256, "hello"),
    ] {
        let signer = Signer::new(nid);
        rows.push(vec![
            id.into(),
            name.into(),
            hex(signer.sec1()),
            hex(signer.sign(signed)),
            "hello".into(),
        ]);
    }
    rows
}

fn join(rows: &[Vec<String>], delimiter: &str, end: &str) -> String {
    rows.iter().map(|row| row.join(delimiter) + end).collect()
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let rows = table();
    let clean = join(&rows, ",", "\n");
    let expected = batch(&clean, "");
    assert_eq!(expected.column("verdict"), ["valid", "invalid", "valid"]);
    assert_eq!(expected.column("id"), ["007", "1e5", "=é"]);
    assert_eq!(
        (expected.status, &expected.lines()[2]["row"]),
        (1, &3.into())
    );
    assert_eq!(expected.stderr, "2 valid, 1 invalid, 0 errors\n");

    let each =
        |change: fn(&Vec<String>) -> Vec<String>| rows.iter().map(change).collect::<Vec<_>>();
    let json_lines = rows[1..].iter().map(|row| {
        let object: serde_json::Value = rows[0]
            .iter()
            .zip(row)
            .map(|(k, v)| (k.to_uppercase(), v.as_str()))
            .collect();
        format!("{object}\r\n\r\n")
    });
    let texts = [
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        join(&rows, ",", "\r\n"),
        join(&rows, ",", "\r"),
        join(&rows, ";", "\n"),
        join(&rows, "\t", "\n"),
        join(&rows, " , ", "  \n"),
        join(&rows, ",", "\n\n,,,,\n  \n\"\",\"\"\n"),
        join(&rows, ",", ",,\n"),
        format!("sep=,\nSignature\n\"Report, 2024\",,\n\n{clean}"),
        clean.replacen(
            "id,curve,key,signature,message_text",
            "ID,Curve, KEY ,Signature,Message Text",
            1,
        ),
        join(&each(|row| row.iter().rev().cloned().collect()), ",", "\n"),
        join(
            &each(|row| row.iter().map(|cell| format!("\"{cell}\"")).collect()),
            ", ",
            "\n",
        ),
        join(
            &each(|row| [&["\"a \"\"note\"\", b\"".into()], &row[..]].concat()),
            ",",
            "\n",
        ),
        json_lines.collect(),
    ];
    let encoded = [
        utf16(
            &format!("\u{feff}{}", join(&rows, "\t", "\r\n")),
            u16::to_le_bytes,
        ),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        clean.chars().map(|c| c as u8).collect(),
    ];
    for file in texts.map(String::into_bytes).iter().chain(&encoded) {
        assert_eq!(
            batch(file, "").stdout,
            expected.stdout,
            "{}",
            String::from_utf8_lossy(file)
        );
    }
}

#[test]
fn a_bad_row_spoils_no_other() {
    let rows = table();
    let good = rows[1].join(",");
    for (bad, cause) in [
        (good.replace("P-256", "P-257"), "unknown curve"),
        (good.replace(",04", ",zz"), "key: not hex"),
        (good.replace(",04", ",4"), "odd number of digits"),
        (format!("{good},more"), "too many cells"),
        (
            good.replace(",hello", ",\"hello"),
            "an unclosed quote in cell 5",
        ),
        (format!("\"{good}"), "an unclosed quote in cell 1"),
        (
            good.replace(",hello", ",\"hel\"lo"),
            "text after a closing quote",
        ),
        (
            good.replace(",hello", ""),
            "no digest, message or message_text",
        ),
        (good.replace(&rows[1][2], "samples/key.pem"), "key: not hex"),
        (format!("{good}{}", "o".repeat(3 << 20)), "1 MiB"),
    ] {
        let quoted = good.replace(",hello", ",\"hello\"");
        let run = batch(
            [&rows[0].join(","), &good, &bad, &good, &bad, &quoted, &bad]
                .map(|row| format!("{row}\n"))
                .concat(),
            "",
        );
        assert_eq!(
            run.column("verdict").join(" "),
            "valid error valid error valid error",
            "{cause}"
        );
        assert!(
            run.status == 2 && run.column("reason")[1].contains(cause),
            "{run:?}"
        );
    }
}

#[test]
fn a_message_keeps_its_spaces_quotes_and_line_breaks() {
    let signer = Signer::new(P256);
    let mut file = String::from("key,message_text,signature\n");
    let key = signer.pem();
    for (message, cell) in [
        (" padded ", " padded "),
        ("", ""),
        ("5\" disk", "5\" disk"),
        ("say \"hi\"", "\"say \"\"hi\"\"\""),
        (
            "one\r\n\r\ntwo, three, four\nend",
            "\"one\r\n\r\ntwo, three, four\nend\"",
        ),
    ] {
        file += &format!("\"{key}\",{cell},{}\n", hex(signer.sign(message)));
    }
    assert_eq!(verdicts(file, ""), "valid valid valid valid valid");
}

#[test]
fn flags_fill_blanks_and_may_not_be_contradicted() {
    let (signer, other) = (Signer::new(P256), Signer::new(P256));
    let (signature, digest) = (base64url(&signer.sign("hi")), base64(&sha256("hi")));
    let rows = [
        format!("{signature},{digest},,,,"),
        format!(
            "{signature},,aGk=,{},prime256v1,SHA-256",
            base64(&signer.spki())
        ),
        format!("{signature},{digest},,{},,", base64(&other.sec1())),
        format!("{signature},{digest},,,P-384,"),
        format!("{signature},{digest},,,,sha1"),
        format!("{signature},{digest},aGk=,,,"),
        format!("{signature},aGk=,,,,"),
        format!("{signature},,,,,"),
    ];
    let folder = Folder::new();
    let flags = format!(
        "--encoding base64 --hash sha256 --key {}",
        folder.file(signer.pem())
    );
    let reasons = batch(
        format!(
            "signature,digest,message,key,curve,hash\n{}",
            rows.join("\n")
        ),
        &flags,
    )
    .column("reason");
    let expected = [
        "-",
        "-",
        "contradicts --key",
        "contradicts --key",
        "contradicts --hash",
        "more than one",
        "has 2 bytes",
        "digest is empty",
    ];
    assert!(
        reasons.len() == 8
            && reasons
                .iter()
                .zip(expected)
                .all(|(reason, part)| reason.contains(part)),
        "{reasons:?}"
    );
}

#[test]
fn json_lines_with_bad_rows() {
    let signer = Signer::new(P256);
    let good = format!(
        r#"{{"id":12345678901234567890123,"key":"{}","signature":"{}","message":""}}"#,
        hex(signer.spki()),
        hex(signer.sign(""))
    );
    let run = batch(
        [
            &good,
            &good[..40],
            "[1]",
            &good.replace(r#":"""#, ":5"),
            &good,
        ]
        .join("\n"),
        "",
    );
    assert_eq!(
        run.column("verdict").join(" "),
        "valid error error error valid"
    );
    assert_eq!(run.column("id")[0], "12345678901234567890123");
}

#[test]
fn a_file_that_checks_nothing_fails() {
    batch("", "").fails("it is empty");
    batch("key,signature,digest\n", "").fails("no signature was checked");
    batch("04aa,3044,00\n", "").fails("neither a header with the column signature");
    batch("signature,digest\n30,00\n", "").fails("no column key");
    batch("key,signature\n", "").fails("no column digest");
    batch("key,signature,Key,digest\n", "").fails("the column key twice");
}

#[test]
fn an_id_cannot_forge_a_line() {
    let file = join(&table()[..2], ",", "\n").replace("007", "\"x): valid\nrow 2 (y\"");
    run_with_input(&["verify", "--batch", "-"], file).prints("row 1 (x): valid\\nrow 2 (y): valid");
}

#[test]
fn a_stray_quote_swallows_no_row_even_if_a_later_one_closes_it() {
    let signer = Signer::new(P256);
    let row = |id: &str, cell: &str, message: &str| {
        format!(
            "{id},{},{},{cell}\n",
            hex(signer.spki()),
            hex(signer.sign(message))
        )
    };
    let header = "id,key,signature,message_text\n";
    let last = [
        header,
        &row("1", "\"a", "a"),
        &row("2", "disk 5\"", "disk 5\""),
        &row("3", "c", "c"),
    ];
    assert_eq!(verdicts(last.concat(), ""), "error valid valid");
    let first = [
        header,
        &row("\"1", "a", "a"),
        &row("2\"", "b", "b"),
        &row("3", "c", "c"),
    ];
    assert_eq!(verdicts(first.concat(), ""), "error valid valid");
    let unsigned = format!("2,{},N/A,disk 5\"\n", hex(signer.spki()));
    assert_eq!(
        verdicts([header, &row("1", "\"a", "a"), &unsigned].concat(), ""),
        "error error"
    );
    let prose = "Note\nHello, dear, everybody\nSincerely";
    assert_eq!(
        verdicts(
            [header, &row("1", &format!("\"{prose}\""), prose)].concat(),
            ""
        ),
        "valid"
    );
}

#[test]
fn a_message_that_could_be_read_in_two_ways_is_an_error() {
    let signer = Signer::new(P256);
    let (key, signature) = (hex(signer.spki()), hex(signer.sign("pay")));
    let file = format!(
        "key,signature,message_text\n{key},{signature} ,pay  \n{key},{signature},pay,\n{key},{signature} ,pay\n"
    );
    assert_eq!(verdicts(file, ""), "error error valid");
    let line = format!(r#"{{"key":"{key}","signature":"{signature}","message_text":"pay"}}"#);
    let twice = line.replace('{', r#"{"message_text":"other","#);
    assert_eq!(
        verdicts(["# export", &line[1..], &twice, &line].join("\n"), ""),
        "error error valid"
    );
    batch(format!("[{line}]"), "").fails("JSON array");
}

#[test]
fn six_curves_on_every_back_end_with_one_thread_and_two() {
    let curves = [
        ("P-256", P256),
        ("P-224", Nid::SECP224R1),
        ("P-384", Nid::SECP384R1),
        ("P-521", Nid::SECP521R1),
        ("secp256k1", Nid::SECP256K1),
        ("brainpoolP256r1", Nid::BRAINPOOL_P256R1),
    ];
    let row = |i: usize| {
        let (name, nid) = curves[i * i % 11 % 6];
        let signer = Signer::new(nid);
        let key = hex(signer.point(
            [
                PointConversionForm::COMPRESSED,
                PointConversionForm::UNCOMPRESSED,
            ][i % 2],
        ));
        let (digest, verdict) = [
            ("01", "valid"),
            ("01", "valid"),
            ("01", "valid"),
            ("02", "invalid"),
            ("0", "error"),
        ][i % 5];
        (
            format!(
                "{name},{key},{},{digest}\n",
                hex(signer.sign_digest(&[1]).to_der().unwrap())
            ),
            verdict,
        )
    };
    let rows: Vec<_> = (0..77).map(row).collect();
    let available = escalar::internal::backends().filter(|backend| backend.is_available());
    for flags in available
        .flat_map(|name| [1, 2].map(|threads| format!("--backend {name} --threads {threads}")))
    {
        for size in (0..=17).chain([2500]) {
            let (file, expected): (String, Vec<_>) =
                rows.iter().cycle().skip(size).take(size).cloned().unzip();
            let run = batch(format!("curve,key,signature,digest\n{file}"), &flags);
            assert_eq!(run.column("verdict"), expected, "{flags}");
            assert!(
                run.lines()
                    .iter()
                    .zip(1..)
                    .all(|(line, row)| line["row"] == row)
            );
        }
    }
}

#[test]
fn no_row_vanishes_above_the_header_or_is_judged_cut_short() {
    let mut rows = table();
    let titles = format!(
        "Signatures of 2024\n{}\nExported,2024-01-05\n",
        "-".repeat(70)
    );
    let clean = titles.clone() + &join(&rows, ",", "\n");
    assert_eq!(verdicts(&clean, ""), "valid invalid valid");
    // From a file with other columns and delimiters.
    let other = format!("{};{}\n", rows[2][3], rows[2][2]);
    assert_eq!(verdicts(other + &clean, ""), "error valid invalid valid");
    rows.swap(0, 2);
    let sorted = batch(titles + &join(&rows, ",", "\n"), "");
    assert_eq!(sorted.column("verdict"), ["error", "error", "valid"]);
    assert_eq!(sorted.column("id"), ["1e5", "007", "=é"]);

    let [_, _, key, signature, _] = &rows[1][..] else {
        panic!()
    };
    let cut = batch(
        format!("key,signature,message_text,id\n{key},{signature},hel"),
        "--curve P-256",
    );
    assert!(cut.column("reason")[0].contains("cut short"), "{cut:?}");
}

#[test]
fn r_and_s_stand_for_the_signature() {
    let signer = Signer::new(P256);
    let signature = signer.sign_until(|raw| (1..16).contains(&raw[0]));
    let (raw, der) = (
        hex(signer.raw(&signature)),
        hex(signature.to_der().unwrap()),
    );
    let (r, s) = raw.split_at(64);
    let (decimal_r, decimal_s) = (signature.r().to_string(), signature.s().to_string());
    let folder = Folder::new();
    let flags = format!("--key {}", folder.file(signer.pem()));
    let alone = format!("R,S,message_text\n{r},{s},{MESSAGE}");
    assert_eq!(
        verdicts(alone, &format!("{flags} --encoding base64")),
        "valid"
    );
    for (cells, verdict, cause) in [
        (format!(",{},0x{s}", &r[1..]), "valid", "-"),
        (
            format!(",0x{},00{}", &r[1..], s.to_uppercase()),
            "valid",
            "-",
        ),
        (format!("{der},{r},{s}"), "valid", "-"),
        (format!("{der},{decimal_r},{decimal_s}"), "valid", "-"),
        (format!("{der},,other"), "valid", "-"),
        (format!(",{s},{r}"), "invalid", "does not match"),
        (format!(",0,{s}"), "invalid", "r is zero"),
        (
            format!("{der},{s},{r}"),
            "error",
            "contradict its signature",
        ),
        (format!(",{decimal_r},{s}"), "error", "r: it looks decimal"),
        (format!(",{r},"), "error", "s: it is blank"),
        (format!(",{r},0x"), "error", "s: it has no digits"),
        (format!(",-{r},{s}"), "error", "r: not hex"),
        (",,".into(), "error", "no signature"),
    ] {
        let run = batch(
            format!("signature,r,s,message_text\n{cells},{MESSAGE}"),
            &flags,
        );
        assert_eq!(run.column("verdict"), [verdict], "{cells}");
        assert!(run.column("reason")[0].contains(cause), "{run:?}");
    }
    let number = batch(format!(r#"{{"r":10,"s":"{s}","message":""}}"#), &flags);
    assert!(number.column("reason")[0].contains("decimal"));
}

#[test]
fn bytes_as_postgresql_and_python_write_them() {
    let signer = Signer::new(P256);
    let row = |prefix: &str, message: &str| {
        let cells = [signer.spki(), signer.sign(message), message.into()];
        cells
            .map(|bytes| format!("{prefix}{}", hex(bytes)))
            .join("\t")
    };
    let rows = [
        row(r"\x", "hi"),
        row(r"\\x", "hi"),
        row(r"\x", ""),
        row("b'", "hi"),
    ];
    let run = batch(format!("key\tsignature\tmessage\n{}", rows.join("\n")), "");
    assert_eq!(run.column("verdict"), ["valid", "valid", "valid", "error"]);
    assert!(run.column("reason")[3].contains("Python"));
}
