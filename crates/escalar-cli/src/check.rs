//! `escalar check`: is each point in G's subgroup?

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use escalar::{Curve, Point};

use crate::args::Common;
use crate::files;
use crate::mul::cells;
use crate::output::{Output, Status};
use crate::rows::{Batch, Curves, Job, Row, Schema};
use crate::verify::{Tally, Verdict};

#[derive(Args)]
pub struct Check {
    /// A name, a file, or a spec with a generator and its order
    #[arg(long)]
    curve: String,
    /// The points, one per line or in a column, as for `mul --points`
    #[arg(long, value_name = "FILE")]
    points: PathBuf,
}

struct Flags {
    curve: Curve,
    curves: Curves,
    json: bool,
}

pub fn run(args: &Check, common: &Common, out: &mut Output) -> Result<Status> {
    files::check_one_stdin([Path::new(&args.curve), &args.points])?;
    let curve = files::curve(&args.curve, common.backend)?;
    // A curve that suits no row fails here, and not on every row.
    curve.in_subgroup(curve.generator().as_slice())?;
    let curves = Curves::new(Some(curve.clone()), common.backend);
    let (batch, json) = (
        Batch::open("points", &args.points, Schema::Points)?,
        common.json,
    );
    let tally = batch.run(
        Flags {
            curve,
            curves,
            json,
        },
        common.threads(),
        out,
    )?;
    Ok(tally.finish("point"))
}

impl Job for Flags {
    type Worker = ();
    type Tally = Tally;

    fn worker(&self, _: usize) {}

    fn run(&self, (): &mut (), rows: &[Row<'_>], lines: &mut Vec<u8>) -> Result<Tally> {
        let points = cells::points(&self.curve, &rows.iter().collect::<Vec<_>>(), false);
        let own =
            |(row, point): (_, Result<Point>)| self.curves.of(row).and(point.context("point"));
        let points: Vec<_> = rows.iter().zip(points).map(own).collect();
        let readable: Vec<_> = points.iter().flatten().cloned().collect();
        let (mut members, mut tally) = (
            self.curve.in_subgroup(&readable)?.into_iter(),
            Tally::default(),
        );
        for (row, point) in rows.iter().zip(points) {
            let verdict = match point.map(|_| members.next()) {
                Ok(Some(true)) => Verdict::Valid,
                Ok(_) => Verdict::Invalid(
                    "the point is on the curve, but outside the subgroup of G".into(),
                ),
                Err(error) => error.into(),
            };
            tally.count(&verdict);
            verdict.write(row, self.json, lines)?;
        }
        Ok(tally)
    }
}
