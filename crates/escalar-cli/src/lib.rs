//! The `escalar` command: arguments, files and printing.
//!
//! **Internal to escalar.** The command line is stable; this Rust interface is not.

mod analyze;
mod args;
mod check;
mod compare;
mod files;
mod list;
mod manual;
mod mul;
mod output;
mod recode;
mod reproduce;
#[doc(hidden)]
pub mod rows;
mod search;
mod show;
mod tune;
mod verify;

/// What the Python package reads and says in the same way.
pub mod shared {
    pub use crate::analyze::analysis;
    pub use crate::files::{curve, is_key_text};
    pub use crate::show::Summary;
    pub use crate::verify::Verdict;
    pub use crate::verify::claim::{
        Claim, DEFAULT_HASH, Key, Misfit, Signed, half_cell, judge, row_key, row_signature,
        signed_column, verifier,
    };
}

use std::ffi::OsString;
use std::io::Write;

use args::{Cli, Command};
use output::{Output, Status, is_closed_pipe, note};

/// Runs the command line `args`, whose first item is the program's name. Returns the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<OsString> = args.into_iter().collect();
    // Errors repeat their arguments, so this one must come first.
    if args
        .iter()
        .any(|arg| files::is_key_text(&arg.to_string_lossy()))
    {
        note(
            "error: an argument holds the text of a key; give the name of a file, or - for standard input",
        );
        return Status::BadInput as u8;
    }
    let cli = match Cli::parse_with_negatives(args) {
        Ok(cli) => cli.seeded(),
        Err(error) => {
            // Nothing more can be said if even this fails.
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let is_verify = matches!(cli.command, Command::Verify(_) | Command::Check(_));
    let mut out = Output::new(cli.common.json);
    let result = dispatch(&cli, &mut out).and_then(|status| {
        out.flush()?;
        Ok(status)
    });
    let status = match result {
        Ok(status) => status,
        // A verdict that nobody read must not pass for success.
        Err(error) if is_closed_pipe(&error) && is_verify => Status::BadInput,
        Err(error) if is_closed_pipe(&error) => Status::Success,
        Err(error) => {
            if is_verify && out.json {
                let verdict = verify::Verdict::Error(format!("{error:#}"));
                let _ = out.result(verdict.to_json(), &verdict);
            }
            let _ = out.flush();
            note(format_args!("error: {error:#}"));
            Status::BadInput
        }
    };
    status as u8
}

fn dispatch(cli: &Cli, out: &mut Output) -> anyhow::Result<Status> {
    let common = &cli.common;
    anyhow::ensure!(
        common.backend.is_available(),
        "this CPU lacks the instructions of the {} back end",
        common.backend
    );
    match &cli.command {
        Command::Mul(args) => mul::run(args, common, out),
        Command::Verify(args) => verify::run(args, common, out),
        Command::Check(args) => check::run(args, common, out),
        Command::Recode(args) => recode::run(args, common, out),
        Command::Search(args) => search::run(args, common, out),
        Command::Analyze(args) => analyze::run(args, out),
        Command::Compare(args) => compare::run(args, common, out),
        Command::Tune(args) => tune::run(args, common, out),
        Command::Reproduce(args) => reproduce::run(args, common, out),
        Command::List(args) => list::run(args, out),
        Command::Completions(args) => manual::completions(args, out),
        Command::Man(args) => manual::man(args, out),
    }
}
