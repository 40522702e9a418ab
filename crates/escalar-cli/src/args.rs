//! The command line. Each command keeps its own arguments.

use std::ffi::OsString;

use clap::{Args, Parser, Subcommand};
use escalar::Backend;
use escalar_chain::internal::set_seed;

use crate::analyze::Analyze;
use crate::check::Check;
use crate::compare::Compare;
use crate::list::List;
use crate::manual::{Completions, Man};
use crate::mul::Mul;
use crate::recode::Recode;
use crate::reproduce::Reproduce;
use crate::search::Search;
use crate::tune::Tune;
use crate::verify::Verify;

/// Multiplies elliptic-curve points by public scalars, and verifies ECDSA signatures.
///
/// Everything runs in variable time. Never give it a private key or any other secret scalar.
#[derive(Parser)]
#[command(
    name = "escalar",
    version,
    after_help = "\
Examples:
  escalar verify --key key.pem --signature message.sig message.txt
  escalar mul --curve P-256 '2^128+1'
  escalar recode --method hbtf:w=18 727
  escalar list curves

Exit status: 0 success, 1 an invalid signature or a failed check, 2 bad input or usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Print each result as a line of JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(long, global = true, default_value_t, value_name = "NAME", help = backend_help())]
    pub backend: Backend,
    /// Threads for a batch or an experiment [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The seed of whatever is random, such as mbns:select=rnd
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
}

impl Common {
    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Compute [K]P + [L]Q + ... for public scalars, in variable time
    #[command(after_help = "\
Examples:
  escalar mul --curve P-256 841232
  escalar mul --curve secp256k1 --method hbtjf --count 1225 G 723 key.pem
  escalar mul --curve weierstrass:p=23:a=1:b=1 -5 3,10
  escalar mul --curve edwards25519 --coords inverted --order right-to-left --count 841232
  escalar mul --curve BLS12-381 --points points.txt 0xd201000000010001
  escalar mul --curve BLS12-381 --points points.txt --chain chain.json
  escalar mul --curve P-256 --batch rows.csv --json
  escalar mul --curve BN254 --sum terms.csv")]
    Mul(Mul),
    /// Check that each point of a file is in the subgroup of G
    #[command(after_help = "\
Examples:
  escalar check --curve BLS12-381 --points keys.txt --json")]
    Check(Check),
    /// Verify ECDSA signatures: one, those on certificates, or a file of them
    #[command(after_help = "\
Examples:
  escalar verify --key key.pem --signature message.sig message.txt
  escalar verify --certs chain.pem
  escalar verify --batch rows.csv --curve P-256 --json")]
    Verify(Verify),
    /// Write one or more scalars as a chain
    #[command(after_help = "\
Examples:
  escalar recode --method hbtf:w=18 727
  escalar recode --method hbtjf --json 1225 723
  escalar recode --method lookahead:table-size=3 --curve P-256 --svg chain.svg 3^161
  escalar recode --chain chain.json --emit go")]
    Recode(Recode),
    /// Find the cheapest chain for a fixed scalar, or for two
    #[command(after_help = "\
Examples:
  escalar search --curve BLS12-381 --json 0xd201000000010001 > chain.json
  escalar search --costs bblp07-jacobian-3 --table-size 0 --emit rust 2^255-19
  escalar search --costs ct13-jacobian --bases 2,3,5 --factors 1009,7919")]
    Search(Search),
    /// Find a method's exact densities, by its Markov chain
    #[command(after_help = "\
Examples:
  escalar analyze hbtf:w=18
  escalar analyze --matrix --json rhbtjf")]
    Analyze(Analyze),
    Compare(Compare),
    Tune(Tune),
    Reproduce(Reproduce),
    /// Show the curves, the methods, the papers' cost tables, or the formulas with their counts
    #[command(
        after_help = "Examples:\n  escalar list curves\n  escalar list formulas --curve edwards25519 --coords extended"
    )]
    List(List),
    Completions(Completions),
    Man(Man),
}

impl Cli {
    /// With `--seed` passed on to the command's method.
    pub fn seeded(mut self) -> Self {
        if let Command::Mul(Mul { method, .. }) | Command::Recode(Recode { method, .. }) =
            &mut self.command
            && let Some(seed) = self.common.seed
        {
            set_seed(method, seed);
        }
        self
    }

    /// clap takes `-0x10` and `-(2^8)` for flags. A space in front, which the integer parser
    /// ignores, makes them values, and still lets flags follow.
    pub fn parse_with_negatives(
        args: impl IntoIterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let mut takes_integers = false;
        Self::try_parse_from(args.into_iter().map(|arg| {
            takes_integers |= arg == "mul" || arg == "recode" || arg == "search";
            match arg.as_encoded_bytes() {
                [b'-', b'0'..=b'9' | b'(', ..] if takes_integers => {
                    [" ".into(), arg].into_iter().collect()
                }
                _ => arg,
            }
        }))
    }
}

fn backend_help() -> String {
    let names: Vec<_> = escalar::internal::backends()
        .map(|own| own.to_string())
        .collect();
    format!("Field arithmetic: {}", names.join(", "))
}
