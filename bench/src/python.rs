//! Runs `bench/python.py`, and takes the Rust library's turns in its race.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use cpu_time::ThreadTime;

use crate::batches::{encodings, verify_all};
use crate::command::ROOT;
use crate::table::Table;
use crate::{Options, inputs};

pub fn run(options: &Options) {
    let curve = inputs::curve("P-256");
    let cases = inputs::cases(&curve, 4096);
    let (keys, signatures) = encodings(&curve, &cases, false);
    let mut script = Command::new(format!("{ROOT}/python/.venv/bin/python"))
        .arg(format!("{ROOT}/bench/python.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("python/test has installed the package");
    let mut answers = script.stdin.take().unwrap();
    let mut table = Table::new(options, "python", "Python | Against | Speed over it");
    for line in BufReader::new(script.stdout.take().unwrap()).lines() {
        match line.unwrap().as_str() {
            "turn" => {
                let start = ThreadTime::now();
                assert!(verify_all(&curve, &cases, &keys, &signatures));
                let time = start.elapsed().as_secs_f64() * 1e6 / cases.len() as f64;
                writeln!(answers, "{time}").unwrap();
            }
            row => {
                let mut cells = row.split(" | ").map(String::from);
                table.row(&cells.next().unwrap(), cells);
            }
        }
    }
    assert!(script.wait().unwrap().success());
    table.finish();
}
