//! The `escalar` command, start to finish, by the wall clock.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use const_hex::encode as hex;
use escalar::Curve;
use tempfile::NamedTempFile;

use crate::Options;
use crate::batches::{block, encodings, verify_all};
use crate::inputs::{self, Case};
use crate::table::Table;
use crate::timing::summarize;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn escalar() -> Command {
    Command::new(Path::new(ROOT).join("target/release/escalar"))
}

fn succeeds(command: &mut Command) {
    let quiet = command
        .current_dir(ROOT)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    assert!(quiet.status().unwrap().success(), "{command:?} failed");
}

/// Microseconds for each job, run in turn.
fn race<const N: usize>(mut jobs: [&mut dyn FnMut(); N], rounds: usize) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (job, samples) in jobs.iter_mut().zip(&mut samples) {
            let start = Instant::now();
            job();
            samples.push(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    summarize(&samples).try_into().unwrap()
}

pub fn run(options: &Options) {
    let [key, signature, message] = [
        "samples/key.pem",
        "samples/message.sig",
        "samples/message.txt",
    ];
    let [ours, theirs] = race(
        [
            &mut || {
                succeeds(escalar().args([
                    "verify",
                    "--key",
                    key,
                    "--signature",
                    signature,
                    message,
                ]))
            },
            &mut || {
                succeeds(Command::new("openssl").args([
                    "dgst",
                    "-sha256",
                    "-verify",
                    key,
                    "-signature",
                    signature,
                    message,
                ]))
            },
        ],
        5 * options.rounds,
    );
    let mut table = Table::new(
        options,
        "command",
        "One signature | escalar verify | openssl dgst -verify | Ratio",
    );
    table.row(
        "P-256",
        [
            format!("{ours:.0}"),
            format!("{theirs:.0}"),
            format!("**{:.2}**", theirs / ours),
        ],
    );
    table.finish();

    rates(options);
}

fn verify_batch(curve: &Curve, file: &NamedTempFile, flags: &str) -> Command {
    let mut command = escalar();
    command
        .args(["verify", "--json", "--curve", &curve.to_string()])
        .args(flags.split(' '));
    command.arg("--batch").arg(file.path());
    command
}

/// A file with `rows` rows, which repeats `cases`.
fn file_of(cases: &[Case], rows: usize) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    let mut out = BufWriter::new(file.as_file());
    writeln!(out, "id,key,signature,digest").unwrap();
    for (id, case) in (0..rows).zip(cases.iter().cycle()) {
        writeln!(
            out,
            "{id},{},{},{}",
            hex(&case.key),
            hex(case.raw_signature()),
            hex(&case.digest)
        )
        .unwrap();
    }
    out.flush().unwrap();
    drop(out);
    // Writing it to disk must not compete with the run.
    file.as_file().sync_all().unwrap();
    file
}

/// The keys come round too seldom to earn tables.
const DISTINCT_KEYS: usize = 1 << 14;

fn rates(options: &Options) {
    let curve = inputs::curve("P-256");
    let cases = inputs::cases(&curve, DISTINCT_KEYS);
    let (keys, signatures) = encodings(&curve, &cases, false);
    let passes = 2;
    let file = file_of(&cases, passes * DISTINCT_KEYS);
    let on = |threads: u32| {
        succeeds(&mut verify_batch(
            &curve,
            &file,
            &format!("--threads {threads}"),
        ))
    };
    let mut library =
        || (0..passes).for_each(|_| assert!(verify_all(&curve, &cases, &keys, &signatures)));
    let [library, one, two] = race(
        [&mut library, &mut || on(1), &mut || on(2)],
        options.rounds / 4,
    );
    let heading = "A file of rows | Share of the library's rate | Speed-up on two threads";
    let mut table = Table::new(options, &block("rows"), heading);
    table.row(
        "P-256",
        [
            format!("**{:.0}%**", 100.0 * library / one),
            format!("**{:.2}**", one / two),
        ],
    );
    table.finish();
}

/// Peak memory as the file grows, on every core. The largest file is 3.3 GB.
pub fn scale(options: &Options) {
    let mut table = Table::new(options, "memory", "Rows | Peak memory (MiB)");
    let curve = inputs::curve("P-256");
    let cases = inputs::cases(&curve, DISTINCT_KEYS);
    for rows in [100_000, 1_000_000, 10_000_000] {
        let file = file_of(&cases, rows);
        let mut command = verify_batch(&curve, &file, "--backend auto");
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut peak_kib = 0.0;
        while child.try_wait().unwrap().is_none() {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak_kib = line
                .and_then(|line| line.trim_end_matches("kB").trim().parse().ok())
                .unwrap_or(peak_kib);
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(child.wait().unwrap().success());
        table.row(&rows.to_string(), [format!("{:.1}", peak_kib / 1024.0)]);
    }
    table.finish();
}
