//! `escalar recode`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use escalar::chain::StoredChain;
use escalar::internal::decode_text;
use escalar::{Integer, Method};
use escalar_chain::internal::{method_of, recoder, store};

use crate::args::Common;
use crate::files;
use crate::output::{Output, Status, note};
use crate::search::CostSource;
use crate::show::Show;

#[derive(Args)]
pub struct Recode {
    /// See `escalar list methods`
    #[arg(long, default_value_t)]
    pub method: Method,
    /// Decimal, 0x hex, or an expression such as 2^255-19
    #[arg(required_unless_present = "chain", value_name = "K")]
    pub scalars: Vec<String>,
    /// Check and show this chain file instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "scalars", "curve", "costs"])]
    chain: Option<PathBuf>,
    #[command(flatten)]
    costs: CostSource,
    #[command(flatten)]
    show: Show,
}

pub fn run(args: &Recode, common: &Common, out: &mut Output) -> Result<Status> {
    args.show.check(out)?;
    if let Some(path) = &args.chain {
        return args.show.print(&read_chain(path)?, out);
    }
    let mut method = args.method.clone();
    if let Some(costs) = args.costs.read(common)? {
        let bound = recoder(&method).map(|recoder| recoder.with_costs(|| costs));
        match bound.transpose()?.flatten() {
            Some(bound) => method = method_of(bound),
            None => note(format_args!(
                "note: {method} does not use --costs or --curve"
            )),
        }
    }
    args.show
        .print(&store(&method, &integers(&args.scalars)?)?, out)
}

pub fn integers(texts: &[String]) -> Result<Vec<Integer>> {
    Ok(texts.iter().map(|k| k.parse()).collect::<Result<_, _>>()?)
}

/// Reads and checks a chain file, however it was saved.
pub fn read_chain(path: &Path) -> Result<StoredChain> {
    files::decode("chain", path, |file| Ok(decode_text(file).parse()?))
}
