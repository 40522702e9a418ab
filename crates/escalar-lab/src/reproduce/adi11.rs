//! ADI11: exact densities, two staircases, and times as ratios.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use escalar::{Integer, Method, Multiplier};
use escalar_chain::internal::{Analysis, Fraction, Table, store};
use num_traits::ToPrimitive;

use super::{Ours, Published, Run, extremes};
use crate::compare::time::{Job, tables, whole};
use crate::compare::{Entrant, bound};
use crate::plot::{self, Series};
use crate::staircase::staircase;
use crate::timing::race;

const SIZES: [u64; 5] = [192, 224, 256, 384, 521];
const SHAPES: [&str; 2] = ["3DIK", "Weierstrass"];

/// Each hybrid form's rival in base 2, for the figures.
const PAIRS: [[&str; 2]; 4] = [
    ["naf", "hbtf:w=6"],
    ["wnaf:w=5", "hbtf:w=36"],
    ["interleave:w=5", "hbtjf"],
    ["jsf", "rhbtjf"],
];

/// Microseconds by shape, size and spec.
struct Times(HashMap<(&'static str, u64, String), f64>);

impl Times {
    fn ratio(&self, cell: &Published) -> Result<f64> {
        let (shape, bits) = (cell.text("shape"), cell.length()?);
        Ok(self.0[&(shape, bits, cell.spec())]
            / self.0[&(shape, bits, cell.text("against").into())])
    }
}

fn timed_cells() -> impl Iterator<Item = &'static Published> {
    Published::of("ADI11").filter(|cell| cell.quantity == "time_ratio")
}

fn scalars_of(method: &Method) -> usize {
    Entrant::scalars_for(&[Entrant::Method(method.clone())])
}

fn measure(run: &Run<'_>) -> Result<Times> {
    let specs: BTreeSet<String> = timed_cells()
        .flat_map(|cell| [cell.spec(), cell.text("against").into()])
        .collect();
    let mut times = HashMap::new();
    for (i, (shape, bits)) in SHAPES
        .into_iter()
        .flat_map(|shape| SIZES.map(|bits| (shape, bits)))
        .enumerate()
    {
        let curve = run.curve(&format!(
            "{}{bits}",
            if shape == "3DIK" { "adi11-p" } else { "P-" }
        ))?;
        (run.progress)(i as f64 / 10.0, &format!("timing on {curve}"));
        let jobs = |scalars| {
            Job::random(
                &curve,
                scalars,
                run.settings.pick(128, 16),
                run.settings.seed,
            )
        };
        let (jobs, multiplier) = ([jobs(1)?, jobs(2)?], Multiplier::new(&curve));
        let mut contenders = Vec::new();
        for spec in &specs {
            let method: Method = spec.parse()?;
            contenders.push(whole(
                spec,
                multiplier.clone().method(method.clone()),
                &jobs[scalars_of(&method) - 1],
            ));
            if spec.starts_with("interleave") {
                contenders.extend([
                    tables(&multiplier, &method, &jobs[1])?,
                    tables(&multiplier, &method, &jobs[0])?,
                ]);
            }
        }
        let mut measured = race(&mut contenders, run.settings.rounds()).into_iter();
        let mut next = || measured.next().expect("each contender has a time");
        for spec in &specs {
            let total = next();
            // The paper knows P beforehand, so it does not time the first of the two tables.
            let offline = if spec.starts_with("interleave") {
                next() - next()
            } else {
                0.0
            };
            times.insert((shape, bits, spec.clone()), total - offline.max(0.0));
        }
    }
    Ok(Times(times))
}

fn density(cell: &Published) -> Result<Ours> {
    let spec = cell.spec();
    let method: Method = spec.parse()?;
    let scalars = scalars_of(&method);
    if cell.quantity == "stored_points" {
        let tables = bound(&method, scalars, &Default::default())?.tables(scalars);
        return Ok((tables.iter().map(Table::points).sum::<usize>() as f64).into());
    }
    // Interleaving adds for each scalar's own wNAF.
    let (analysis, copies) = match spec.strip_prefix("interleave") {
        Some(width) => (
            Analysis::of(&format!("wnaf{width}").parse()?)?,
            scalars as f64,
        ),
        None => (Analysis::of(&method)?, 1.0),
    };
    let exact = |share: Fraction| Ours {
        text: share.to_string(),
        ..share.to_f64().unwrap_or(f64::NAN).into()
    };
    Ok(match cell.quantity.trim_end_matches("_per_bit") {
        "p2" => exact(analysis.p_base(2)),
        "p3" => exact(analysis.p_base(3)),
        "p_nonzero" => exact(analysis.p_nonzero()),
        "p_zero" => exact(analysis.p_zero()),
        "average_base" => analysis.average_base().into(),
        "columns" => analysis.columns_per_bit().into(),
        "base2_columns" => analysis.per_bit(&analysis.p_base(2)).into(),
        "base3_columns" => analysis.per_bit(&analysis.p_base(3)).into(),
        "nonzero" => (copies * analysis.per_bit(&analysis.p_nonzero())).into(),
        other => bail!("no rule for {other}"),
    })
}

pub(super) fn run(run: &mut Run<'_>) -> Result<()> {
    let times = measure(run)?;
    run.cells(1.0, |_, cell| match cell.quantity {
        "time_ratio" => Ok(Some(Ours::rounded(times.ratio(cell)?, 2))),
        _ => density(cell).map(Some),
    })?;

    run.text(
        "The paper divides a scalar by 2 or by 3, whichever it can, and so writes it in fewer \
         columns. Its densities are solved here in fractions, from the recoders themselves. Its \
         timings are redone on its own 3DIK curve and on the NIST curves, with recoding and \
         table. As in the paper, interleaving is not charged for the table of its first point.",
    );
    for (number, spec, scalars, what) in [
        (
            1,
            "hbtns",
            &[703][..],
            "703 as a staircase. Each dot is a term; evaluation walks down from the top right.",
        ),
        (
            2,
            "hbtjf",
            &[1225, 723],
            "1225 and 723 share one staircase, so one addition serves both.",
        ),
    ] {
        let scalars: Vec<Integer> = scalars.iter().map(|&k| Integer::from(k)).collect();
        run.figure(
            &format!("figure-{number}"),
            format!("Figure {number}. {what}"),
            staircase(&store(&spec.parse()?, &scalars)?)?,
        );
    }

    let mut ranges = Vec::new();
    for (shape, numbers) in SHAPES
        .into_iter()
        .zip(["5, 11, 13 and 15", "6, 12, 14 and 16"])
    {
        let (mut series, mut all) = (Vec::new(), [Vec::new(), Vec::new()]);
        for [rival, hybrid] in PAIRS {
            let own = timed_cells().filter(|cell| {
                [cell.text("shape"), &cell.spec(), cell.text("against")] == [shape, rival, hybrid]
            });
            let own =
                own.map(|cell| Ok((cell.length()? as f64, [times.ratio(cell)?, cell.number()?])));
            let own = own.collect::<Result<Vec<_>>>()?;
            let line = |i: usize| own.iter().map(move |(bits, ratios)| (*bits, ratios[i]));
            series.push(Series::new(format!("{rival} / {hybrid}"), line(0)));
            series.push(Series::new("published", line(1)).reference());
            (0..2).for_each(|i| all[i].extend(line(i).map(|(_, ratio)| ratio)));
        }
        run.figure(
            &format!("times-{}", shape.to_lowercase()),
            format!(
                "From Tables {numbers}: {shape} curves. Above 1, the hybrid form is faster. \
                 Solid lines are ours."
            ),
            plot::lines(
                ["size of the prime in bits", "time in base 2 / hybrid time"],
                &series,
            )?,
        );
        let [ours, theirs] = all.map(extremes);
        ranges.push(format!(
            "{:.2} to {:.2} times as long on {shape} curves (published: {:.2} to {:.2})",
            ours.0, ours.1, theirs.0, theirs.1
        ));
    }
    run.section.finding = format!(
        "Beside its hybrid forms, their rivals in base 2 take {}.",
        ranges.join(", and ")
    );
    Ok(())
}
