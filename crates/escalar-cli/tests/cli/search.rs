//! `search`, and chain files as people save them.

use serde_json::{Value, json};

use crate::support::{Folder, run, run_line, run_with_input};

const SAMPLE: &str = include_str!("../../../../samples/chain.json");

fn search(rest: &str) -> Value {
    let run = run_line(&format!("search --costs bblp07-jacobian-3 --json {rest}"));
    assert_eq!((run.status, &run.stderr[..]), (0, ""));
    run.lines().remove(0)
}

#[test]
fn search_writes_the_chain_file_with_its_cost() {
    // A tripling, a doubling and a mixed addition: 12.6 + 7 + 10.2.
    let file = search("--table-size 0 -0x7");
    let expected = json!({
        "format": 1, "scalars": ["-7"], "terms": [[[-1], [1, 1]], [[-1], [0, 0]]],
        "cost": 29.8, "exact": true, "space": "bases 2,3, no table",
        "program": [["mul", 3, 0], ["mul", 2, 1], ["add", 2, 0], ["neg", 3]],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&file[key], value, "{key}");
    }
    let text = run_line("search --costs di06 --table-size 0 7").stdout;
    assert!(
        text.starts_with("7 = 2*3 + 1\n") && text.contains("proved cheapest"),
        "{text}"
    );

    assert_eq!(search("1225 723")["exact"], false);
    let product = search("--factors -7,1009,2^5");
    assert_eq!(
        (&product["scalars"], &product["chains"][1]["scalars"]),
        (&json!(["-226016"]), &json!(["1009"]))
    );
    assert_eq!(
        search("--time-limit 0 --effort 1000000 3^161+2")["exact"],
        false
    );
}

#[test]
fn operations_name_only_the_bases_in_use() {
    let operations = |k| {
        run_line(&format!("recode --method mbns:bases=2,3,5,13 --json {k}")).lines()[0]["operations"].take()
    };
    assert_eq!(operations("8"), json!({"dbl": 3, "tpl": 0, "add": 0}));
    assert_eq!(
        operations("25*13"),
        json!({"dbl": 0, "tpl": 0, "qpl": 2, "mul13": 1, "add": 0})
    );
}

#[test]
fn recode_takes_costs_for_the_methods_that_use_them() {
    let optimal =
        &run_line("recode --method optimal --costs bblp07-jacobian-3 --json 841232").lines()[0];
    assert_eq!(optimal, &search("841232"));
    let terms = |costs| {
        run_line(&format!(
            "recode --method lookahead --costs {costs} --json 3^9"
        ))
        .lines()[0]["terms"]
            .take()
    };
    assert_eq!(terms("di06"), json!([[[1], [0, 9]]]));
    assert_eq!(terms("di06:tpl=999")[0][1][1], 0);
    assert!(
        run_line("recode --method naf --costs di06 5")
            .stderr
            .contains("does not use")
    );
}

#[test]
fn a_chain_file_reads_the_same_however_it_was_saved() {
    let show = |file: Vec<u8>| run_with_input(&["recode", "--chain", "-"], file);
    let expected = show(SAMPLE.into()).stdout;
    assert!(expected.starts_with("76329603384216526031706109802092473003 = "));
    let mut parsed: Value = serde_json::from_str(SAMPLE).unwrap();
    parsed["cycles"] = 77.into();
    let pretty = format!("\u{feff}{parsed:#}\n").replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| pretty.encode_utf16().flat_map(order).collect();
    for file in [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        pretty.clone().into(),
    ] {
        show(file).prints(expected.trim_end());
    }
    show(SAMPLE.replace("473003", "473004").into()).fails("does not make its scalar");
    show(SAMPLE[..99].into()).fails("chain on standard input: bad JSON");
}

#[test]
fn code_and_figures_come_from_a_search_or_a_file() {
    let folder = Folder::new();
    let figure = folder.file("");
    let nowhere = format!("{figure}/chain.svg");
    let code = run(&[
        "recode",
        "--chain",
        "samples/chain.json",
        "--emit",
        "C",
        "--name",
        "clear",
        "--svg",
        &figure,
    ]);
    assert!(
        code.stdout
            .contains("void clear(point *r, const point *p) {"),
        "{code:?}"
    );
    assert!(std::fs::read_to_string(figure).unwrap().starts_with("<svg"));
    assert!(
        search("--emit python 5")["code"]
            .as_str()
            .unwrap()
            .contains("def multiply(p):")
    );
    assert!(
        run_line("recode --svg - 727")
            .stdout
            .trim_end()
            .ends_with("</svg>")
    );
    run(&["recode", "--svg", &nowhere, "727"]).fails("figure ");
}

#[test]
fn bad_searches_name_their_fault() {
    for (line, cause) in [
        ("search 5", "needs --curve or --costs"),
        ("search --costs di06", "required"),
        ("search --costs di06 1 2 3", "one scalar or two"),
        ("search --costs di06 2^9000", "up to 8192 bits"),
        ("search --costs di06 --bases 2,5 9", "lack qpl"),
        ("search --costs di06 --factors 3,,5", "expected a number"),
        ("search --costs di06 --factors 3 5", "cannot be used with"),
        (
            "search --costs di06 --time-limit soon 5",
            "number of seconds",
        ),
        ("search --costs di06 --emit rsut 5", "nearest: rust"),
        (
            "search --costs di06 --emit c --name a(b 5",
            "not a letter followed by",
        ),
        ("search --curve P-255 5", "unknown curve"),
    ] {
        run_line(line).fails(cause);
    }
}

#[test]
fn what_cannot_be_shown_is_found_before_the_search() {
    for (flags, cause) in [
        (
            "--svg absent/chain.svg",
            "cannot write the figure absent/chain.svg",
        ),
        ("--emit python --name lambda", "lambda is taken in Python"),
        ("--emit c --name point_dbl", "point_dbl is taken"),
        ("--emit go --name init", "init is taken in Go"),
        ("--emit c --name asm", "asm is taken in C: it is a keyword"),
        ("--emit go --package func", "func is taken"),
        ("--curve P-256 --coords inverted", "inverted"),
    ] {
        run_line(&format!("search --costs di06 --effort 100000 {flags} 7^90")).fails(cause);
    }
}
