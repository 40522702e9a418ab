//! Times escalar beside the fastest other libraries, and prints Markdown tables in microseconds.

mod batches;
mod chains;
mod chart;
mod command;
mod inputs;
mod methods;
mod ours;
mod peers;
mod python;
mod search;
mod shapes;
mod single;
mod split;
mod table;

use clap::{Parser, ValueEnum};
use escalar_lab::timing;

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Verification and [k]P, one at a time, beside the peers.
    Single,
    /// Batches, beside crypto_mb and the other peers.
    Batches,
    /// The recodings against each other.
    Methods,
    /// `lookahead` and stored chains against the wNAF, in time.
    Chains,
    /// `eisenstein` against `glv`, and subgroup checks beside blst.
    Split,
    /// Sums of up to 2^20 points, beside blst and arkworks.
    Sums,
    /// The costs that the search reaches, and its time.
    Search,
    /// edwards25519 beside its peers, ADI11's 3DIK curves, and each coordinate system.
    Shapes,
    /// The command beside `openssl` and beside the library.
    Command,
    /// The Python package beside cryptography and beside the library. Run python/test first.
    Python,
    /// The command's time and memory on up to ten million rows.
    Scale,
    /// Redraws the README's chart from `docs/speed.md`.
    Chart,
}

#[derive(Parser)]
#[command(name = "bench/run")]
struct Options {
    /// What to run.
    #[arg(default_values = ["single", "batches", "methods", "chains", "split", "sums", "shapes", "command"])]
    suites: Vec<Suite>,
    /// Only these curves; `custom` is a random 256-bit one.
    #[arg(long, value_delimiter = ',')]
    curves: Vec<String>,
    /// Slices of time per contender.
    #[arg(long, default_value_t = 40)]
    rounds: usize,
    /// Also writes the tables into docs/speed.md.
    #[arg(long, conflicts_with = "curves")]
    write: bool,
}

impl Options {
    fn curves_or<'a>(&'a self, usual: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let usual = usual.iter().copied().filter(|_| self.curves.is_empty());
        usual.chain(self.curves.iter().map(String::as_str))
    }
}

fn main() {
    let options = Options::parse();
    println!("{}", openssl::version::version());
    for suite in &options.suites {
        match suite {
            Suite::Single => single::run(&options),
            Suite::Batches => batches::run(&options),
            Suite::Methods => methods::compare(&options),
            Suite::Command => command::run(&options),
            Suite::Python => python::run(&options),
            Suite::Scale => command::scale(&options),
            Suite::Chart => chart::draw().unwrap(),
            Suite::Shapes => shapes::run(&options),
            Suite::Chains => chains::run(&options),
            Suite::Split => split::run(&options),
            Suite::Sums => split::sums(&options),
            Suite::Search => search::run(&options),
        }
    }
}
