//! The `escalar` command, start to finish, by the wall clock.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use const_hex::encode as hex;

use crate::inputs::{self, Case};
use crate::timing::summarize;
use crate::{Options, print_row};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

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

fn csv(cases: &[Case]) -> String {
    let mut text = String::from("id,key,signature,digest\n");
    for (id, case) in cases.iter().enumerate() {
        writeln!(
            text,
            "{id},{},{},{}",
            hex(&case.key),
            hex(case.raw_signature()),
            hex(&case.digest)
        )
        .unwrap();
    }
    text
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
    println!(
        "\n| One signature | escalar verify | openssl dgst -verify | Ratio |\n|---|--:|--:|--:|"
    );
    println!(
        "| P-256 | {ours:.0} | {theirs:.0} | **{:.2}** |",
        theirs / ours
    );

    println!(
        "\n| Per row | Library | verify --batch | Share of the library's rate |\n|---|--:|--:|--:|"
    );
    for name in options.curves_or(&["P-256", "secp256k1"]) {
        let curve = inputs::curve(name);
        let cases = inputs::cases(&curve, 8192);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, csv(&cases)).unwrap();
        let items: Vec<_> = cases.iter().map(|case| case.for_verify(&curve)).collect();
        let [library, command] = race(
            [
                &mut || {
                    assert!(items.iter().all(|(key, digest, signature)| {
                        key.verify_digest(digest, signature).is_ok()
                    }))
                },
                &mut || {
                    succeeds(
                        escalar()
                            .args(["verify", "--json", "--curve", &curve.to_string(), "--batch"])
                            .arg(file.path()),
                    )
                },
            ],
            options.rounds / 2,
        )
        .map(|time| time / cases.len() as f64);
        let cells = [
            format!("{library:.1}"),
            format!("{command:.1}"),
            format!("**{:.0}%**", 100.0 * library / command),
        ];
        print_row(name, cells.into_iter());
    }
}
