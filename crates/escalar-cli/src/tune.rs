//! `escalar tune`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use escalar::Curve;
use escalar_lab::compare::Format;
use escalar_lab::tune::{auto, tune};
use serde_json::{Map, Value};

use crate::args::Common;
use crate::compare::{Experiment, check_writable, with_progress, write};
use crate::files;
use crate::output::{Output, Status};

/// Find the best method and parameters for each size of table
#[derive(Args)]
#[command(after_help = "\
Examples:
  escalar tune --costs bblp07-jacobian-3 --bits 200
  escalar tune --curve P-256 --table-size 8
  escalar tune --auto-table crates/escalar-engine/src/auto.csv")]
pub struct Tune {
    /// The most table points besides the inputs
    #[arg(long, value_name = "N", default_value_t = 16)]
    table_size: u32,
    /// Only time the candidates for `auto`, and rewrite their rows in this file: those of --curve,
    /// or of every named curve
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "costs", "coords", "accounting", "order", "bits", "top_bit", "samples", "scalars",
        "table_size", "format", "plot",
    ])]
    auto_table: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
}

fn auto_rows(args: &Tune, curves: &[Curve], common: &Common) -> Result<Vec<String>> {
    with_progress(common, |progress| {
        let mut rows = Vec::new();
        for (i, curve) in curves.iter().enumerate() {
            progress(i as f64 / curves.len() as f64, &format!("auto on {curve}"));
            rows.extend(auto::rows(curve, args.experiment.rounds.into())?);
        }
        Ok(rows)
    })
}

fn rewrite(args: &Tune, path: &Path, common: &Common, out: &mut Output) -> Result<()> {
    ensure!(!files::is_stdin(path), "--auto-table needs a file");
    check_writable("table", path)?;
    let before = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        _ => files::decode("table", path, |file| {
            auto::merged(str::from_utf8(file)?, &[])
        })?,
    };
    let curves: Vec<Curve> = match args.experiment.curve(common)? {
        Some(curve) => vec![curve],
        None => (Curve::catalog().map(|curve| curve.with_backend(common.backend)))
            .collect::<Result<_, _>>()?,
    };
    let rows = auto_rows(args, &curves, common)?;
    write(
        path,
        &auto::merged(&before, &rows).with_context(|| files::label("table", path))?,
    )?;
    for row in rows {
        let fields = auto::HEADING.split(',').zip(row.split(','));
        let fields: Map<_, _> = fields
            .map(|(key, cell)| (key.into(), cell.into()))
            .collect();
        out.result(Value::Object(fields), &row)?;
    }
    Ok(())
}

pub fn run(args: &Tune, common: &Common, out: &mut Output) -> Result<Status> {
    if let Some(path) = &args.auto_table {
        return rewrite(args, path, common, out).map(|()| Status::Success);
    }
    let experiment = &args.experiment;
    let curve = experiment.curve(common)?;
    let (setup, draw) = experiment.read(curve.as_ref(), 1, common)?;
    let best = with_progress(common, |progress| {
        tune(&setup, draw, args.table_size, progress)
    })?;
    experiment.print(&best, common, out)?;
    // The other formats hold one table.
    if let (Some(curve), Format::Table) = (
        curve.filter(|curve| curve.name().is_some()),
        experiment.format(common)?,
    ) {
        out.flush()?;
        let rows = auto_rows(args, &[curve], common)?.join("\n");
        writeln!(
            out,
            "\nFastest for auto, which --auto-table writes:\n{}\n{rows}",
            auto::HEADING
        )?;
    }
    Ok(Status::Success)
}
