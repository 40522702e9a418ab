//! `compare`, `tune` and `reproduce`.

use std::fs;

use tempfile::TempDir;

use crate::support::*;

fn chains(method: &str, scalars: &[&str]) -> String {
    let chain = |k| run_line(&format!("recode --json --method {method} {k}")).stdout;
    scalars.iter().map(chain).collect()
}

#[test]
fn counts_follow_from_the_seed_alone() {
    for command in [
        "compare --samples 99 wnaf mbns:bases=2,3:select=rnd",
        "tune --bits 64 --samples 32 --table-size 2",
    ] {
        let with = |options: &str| {
            run_line(&format!(
                "{command} --costs bblp07-hessian --json {options}"
            ))
            .lines()
        };
        let first = with("--seed 4 --threads 1");
        assert_eq!(first, with("--seed 4 --threads 3"));
        assert_ne!(first[0]["cost"], with("--seed 5")[0]["cost"]);
    }
}

#[test]
fn every_format_names_its_accounting() {
    for format in ["table", "csv", "json", "latex"] {
        let result = run_line(&format!(
            "compare --costs di06 --accounting DI06 --samples 5 --format {format} naf"
        ));
        assert!(
            result.stdout.contains("the table is free") && result.stdout.contains("dbl=8.8"),
            "{result:?}"
        );
    }
}

#[test]
fn a_curve_adds_times_that_add_up() {
    let folder = Folder::new();
    let plot = folder.file("");
    for options in [
        "--curve P-256 wnaf naf greedy-dbns window-chain",
        "--curve edwards25519 --coords inverted hbtjf interleave wnaf",
        "--curve 3dik --order right-to-left mbns wnaf",
        "--curve weierstrass:p=23:a=1:b=1:g=3,10 hbtf lookahead",
    ] {
        let rows = run_line(&format!(
            "compare --json --samples 4 --rounds 1 --plot {plot} {options}"
        ))
        .lines();
        assert!(
            rows.len() >= 2 && fs::read_to_string(&plot).unwrap().contains("time in µs"),
            "{options}"
        );
        for row in rows {
            let [recoding, table, main, total] =
                ["recoding_us", "table_us", "main_loop_us", "total_us"]
                    .map(|key| row[key].as_f64().unwrap());
            assert!(
                total > 0.0 && (recoding + table + main - total).abs() < 1e-3,
                "{row}"
            );
        }
    }
    let untimed = run_line("compare --json --curve weierstrass:p=23:a=1:b=1 naf");
    assert!(untimed.stderr.contains("no generator") && untimed.lines()[0]["total_us"].is_null());
}

#[test]
fn given_chains_run_beside_ours_on_their_scalars() {
    let (folder, scalars) = (Folder::new(), ["3^100", "0", "-7^50"]);
    let text = chains("naf", &scalars) + &chains("hbtf:w=6", &scalars);
    for file in [
        folder.file(&text),
        folder.file(utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ] {
        let result = run_line(&format!(
            "compare --json --curve P-256 --rounds 1 --chains {file} hbtf:w=6"
        ));
        assert_eq!(result.column("method"), ["hbtf:w=6", "naf", "hbtf:w=6"]);
        let rows = result.lines();
        assert!(rows[0]["cost"] == rows[2]["cost"] && rows[0]["cost"] != rows[1]["cost"]);
        assert!(rows[2]["recoding_us"].is_null() && rows[2]["total_us"].is_number());
    }

    let with =
        |text: String| run_with_input(&["compare", "--costs", "di06", "--chains", "-"], text);
    with(String::new()).fails("there are no chains");
    with(text.clone() + "{").fails("line 7");
    with(text.replacen("\"0\"", "\"1\"", 1)).fails("chain 2: its terms do not make its scalar");
    with(text.clone() + &chains("binary", &["5"]))
        .fails("\"binary\": it has 1 chains, where the comparison has 3");
    with(chains("interleave", &["5", "6 7"])).fails("chain 2 has 2 scalars");
}

#[test]
fn chains_of_several_methods_on_other_scalars_are_called_a_mix() {
    let methods = |text: String| {
        let args = [
            "compare", "--json", "--costs", "di06", "--chains", "-", "jsf",
        ];
        run_with_input(&args, text).column("method")
    };
    let first = chains("hbtjf", &["5 6", "7 8"]);
    assert_eq!(methods(first.clone()), ["jsf", "hbtjf"]);
    assert_eq!(
        methods(first + &chains("rhbtjf", &["9 10"])),
        ["jsf", "2 methods mixed, in given chains"]
    );
}

#[test]
fn bad_input_is_named() {
    for (line, cause) in [
        ("compare --costs di06 wnfa", "nearest: wnaf"),
        (
            "compare --costs bblp07-jacobain naf",
            "nearest: bblp07-jacobian",
        ),
        (
            "compare --costs di06 --accounting dl06 naf",
            "nearest: di06",
        ),
        ("compare --costs di06 --format tex naf", "latex"),
        (
            "compare --costs di06 --format csv --json naf",
            "--json cannot go with",
        ),
        ("compare --costs di06 naf mbns", "the costs lack qpl"),
        ("compare --costs dbl=7:madd=10 wnaf", "the costs lack readd"),
        (
            "compare --costs di06 mbns:bases=2,13",
            "multiplication by 13",
        ),
        ("compare naf", "give --curve or --costs"),
        (
            "compare --costs di06 --samples 0 naf",
            "samples must be from 1",
        ),
        ("compare --costs di06 --bits 0 naf", "bits must be from 1"),
        (
            "compare --costs di06 --bits 1000000 --samples 1000000 naf",
            "limit",
        ),
        (
            "compare --costs di06 --bits 5000 greedy-chain",
            "up to 2048 bits",
        ),
        ("compare --costs di06 --scalars 1 jsf", "takes 2 scalars"),
        ("compare --curve P-256 --coords inverted naf", "do not suit"),
        (
            "compare --costs di06 --plot README.md/plot.svg optimal",
            "cannot write the plot README.md/plot.svg",
        ),
        (
            "tune --costs dbl=7:add=15:readd=13:madd=10",
            "the costs lack tpl",
        ),
        ("tune --costs di06 --bits 2000", "from 1 to 1024 bits"),
        ("tune --auto-table README.md/auto.csv", "cannot write"),
        (
            "reproduce --out README.md/report",
            "cannot make the folder README.md/report",
        ),
        ("reproduce --out README.md/report ADI12", "nearest: ADI11"),
    ] {
        run_line(line).fails(cause);
    }
}

#[test]
fn tune_rewrites_only_its_curves_rows() {
    let folder = Folder::new();
    let kept = "curve,coords,one,halves,two,width\nP-192,std-jacobian,naf,jsf,jsf,4\n";
    let table = folder.file(format!("{kept}secp160k1,old\n"));
    // Its order has 161 bits, so the signatures that it times need their digests cut.
    let result = run_line(&format!(
        "tune --curve secp160k1 --rounds 1 --auto-table {table}"
    ));
    assert!(
        result.stdout.starts_with("secp160k1,std-jacobian,"),
        "{result:?}"
    );
    assert_eq!(
        fs::read_to_string(&table).unwrap(),
        kept.to_owned() + &result.stdout
    );

    let other = folder.file("my notes\n");
    run_line(&format!("tune --curve P-256 --auto-table {other}")).fails("its first line is not");
    run_line(&format!(
        "tune --curve weierstrass:p=23:a=1:b=1 --auto-table {table}"
    ))
    .fails("only named curves");
    assert_eq!(fs::read_to_string(&other).unwrap(), "my notes\n");
}

#[test]
fn reproduce_writes_its_two_files() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("new/report");
    let line = format!("reproduce --quick --json ct13 --out {}", out.display());
    let result = run_line(&line);
    let summary = &result.lines()[0];
    assert_eq!(
        (result.status, &summary["within_tolerance"]),
        (0, &summary["checked"])
    );
    let results = fs::read_to_string(out.join("results.csv")).unwrap();
    assert!(results.starts_with("paper,table,method,params,bits,quantity,published,ours,status\n"));
    assert!(
        results
            .contains("\nCT13,Table III,exact_division,base=3;word=12,,inverse,2731,2731,agrees\n")
    );
    // Table X only adds up the paper's own costs, in eight cells.
    assert_eq!(summary["status"]["recomputed"], 8);
    assert!(results.contains("shape=Jacobian;points=3,,table_cost_M,49.4,49.4,recomputed\n"));
    assert!(
        fs::read_to_string(out.join("report.html"))
            .unwrap()
            .contains("<svg")
    );
    assert_eq!(fs::read_dir(&out).unwrap().count(), 2);

    fs::remove_file(out.join("report.html")).unwrap();
    fs::create_dir(out.join("report.html")).unwrap();
    run_line(&line).fails("cannot write");
    assert_eq!(
        fs::read_to_string(out.join("results.csv")).unwrap(),
        results
    );
}
