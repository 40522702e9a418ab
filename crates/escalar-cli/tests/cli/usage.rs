use std::process::{Command, Stdio};

use crate::support::*;

#[test]
fn the_sample_verifies_on_each_back_end_that_the_cpu_has() {
    let command = "verify --key samples/key.pem --signature samples/message.sig";
    for backend in escalar::internal::backends() {
        let run = run_line(&format!(
            "{command} samples/message.txt --backend {backend}"
        ));
        match backend.is_available() {
            true => run.is_valid(),
            false => run.fails("lacks"),
        }
    }
    run_line(&format!("{command} samples/key.pem")).is_invalid("does not match");
    run_line(&format!("{command} absent.txt")).fails("message absent.txt");
}

#[test]
fn help_has_examples_and_unknown_names_get_near_ones() {
    for command in ["mul", "verify", "recode", "list"] {
        let help = run(&[command, "--help"]);
        assert!(help.status == 0 && help.stdout.contains(&format!("  escalar {command} ")));
    }
    run_line("recode --method hbft 1").fails("nearest: hbtf");
    run_line("list curves --backend portible").fails("nearest: portable");
    run_line("verify --key - --signature - x").fails("only one file");
}

#[test]
fn lists_name_what_the_other_commands_take() {
    let curves = run_line("list curves --json").column("name");
    assert!(
        curves.len() > 30
            && curves
                .iter()
                .all(|name| escalar::Curve::named(name).is_ok())
    );
    let methods = run_line("list methods --json").column("spec");
    assert!(methods.contains(&"hbtf:w=18".into()));
}

#[test]
fn a_closed_pipe_is_quiet_and_never_a_valid_verdict() {
    let verify = "verify --key samples/key.pem --signature samples/message.sig samples/message.txt";
    for (line, status) in [("list curves", 0), (verify, 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_escalar"));
        command
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
            .args(line.split(' '));
        let output = command
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(status), &[][..])
        );
    }
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&["completions", shell]);
        assert!(script.status == 0 && script.stdout.contains("signature-format"));
    }
    assert!(run(&["man"]).stdout.contains(".TH escalar 1"));
    let folder = tempfile::tempdir().unwrap();
    run(&["man", "--out", folder.path().to_str().unwrap()]).prints("");
    let page = std::fs::read_to_string(folder.path().join("escalar-verify.1")).unwrap();
    assert!(page.contains(r"\-\-low\-s"));
    run_line("man --out samples/key.pem").fails("cannot write into samples/key.pem");
}
