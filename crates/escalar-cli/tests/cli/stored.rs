//! Files as each release wrote them. They are never edited: a new format gets a new folder.

use crate::support::*;

const FORMAT_1: &str = "crates/escalar-cli/tests/stored/format-1";

/// Each chain file, the points to run it on, and the multiple of G that it then gives.
const CHAINS: [(&str, &str, &str); 12] = [
    ("terms", "G", "841232"),
    ("unchained", "G", "841232"),
    ("program", "G", "841232"),
    ("product", "G", "16*49*1073"),
    ("two-scalars", "G G", "1225+723"),
    ("three-scalars", "G G G", "1225-723+841232"),
    ("large-bases", "G", "30030*841232"),
    ("zero", "G", "0"),
    ("exact", "G", "-841232"),
    ("with-code", "G", "727"),
    ("searched-table", "G", "3^50+5^30"),
    ("searched-pair", "G G", "1225^5-723^4"),
];

fn sample(file: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1");
    std::fs::read_to_string(format!("{folder}/{file}.json")).unwrap()
}

#[test]
fn chain_files_of_format_1_give_their_multiples() {
    for (file, points, terms) in CHAINS {
        let expected = run_line(&format!("mul --curve P-256 --method binary {terms}")).stdout;
        for order in ["left-to-right", "right-to-left"] {
            let chain = format!("--chain {FORMAT_1}/{file}.json --order {order}");
            run_line(&format!("mul --curve P-256 {chain} {points}")).prints(expected.trim());
        }
    }
}

/// `reopened` has what the release wrote back. It drops what a search claimed, and counts afresh.
#[test]
fn chain_files_of_format_1_open_whole_and_are_written_back_alike() {
    for (file, ..) in CHAINS {
        let again = run_line(&format!("recode --json --chain {FORMAT_1}/{file}.json"));
        assert_eq!(again.stdout, sample(&format!("reopened/{file}")));
        let first: serde_json::Value = sample(file).parse().unwrap();
        for key in ["method", "scalars", "bases", "terms", "chains", "program"] {
            assert_eq!(again.lines()[0][key], first[key], "{key} of {file}");
        }
    }
}

/// Searches with a table are left out, since a later one may find a cheaper chain.
#[test]
fn the_same_commands_write_the_same_bytes() {
    let search = "search --costs bblp07-jacobian-3 --table-size 0";
    for (file, command) in [
        ("terms", "recode --method hbtf:w=18 841232"),
        ("unchained", "recode --method greedy-dbns 841232"),
        ("two-scalars", "recode --method hbtjf 1225 723"),
        (
            "three-scalars",
            "recode --method interleave 1225 -723 841232",
        ),
        (
            "large-bases",
            "recode --method mbns:bases=2,3,5,7,11,13 30030*841232",
        ),
        ("zero", "recode --method naf 0"),
        ("exact", &format!("{search} -841232")),
        ("with-code", &format!("{search} --emit python 727")),
    ] {
        assert_eq!(run_line(&format!("{command} --json")).stdout, sample(file));
    }
}

#[test]
fn curve_files_of_format_1_give_their_curve() {
    for file in ["curve-spec.txt", "curve-fields.json"] {
        run_line(&format!("mul --curve {FORMAT_1}/{file} 2")).prints("7,12");
    }
}
