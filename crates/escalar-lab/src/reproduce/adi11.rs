//! ADI11: exact densities, two staircases, and times as ratios.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use escalar::{Integer, Method, Multiplier};
use escalar_chain::internal::{Analysis, Fraction, Table, Workload, store};
use num_traits::ToPrimitive;

use super::{Ours, Published, Run, saving, verdicts};
use crate::compare::time::{Job, tables, whole};
use crate::compare::{Entrant, bound};
use crate::interval::Interval;
use crate::plot::{self, Series};
use crate::sample::{Draw, Estimate};
use crate::sheet::{Sheet, with_error};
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

/// One repeat's microseconds, by shape, size and spec.
struct Times(HashMap<(&'static str, u64, String), f64>);

impl Times {
    /// The time of the cell's method, over that of the method that it stands against.
    fn ratio(&self, cell: &Published) -> Result<f64> {
        let (shape, bits) = (cell.text("shape"), cell.length()?);
        Ok(self.0[&(shape, bits, cell.spec())]
            / self.0[&(shape, bits, cell.text("against").into())])
    }
}

fn mean_over(cells: &[&Published], value: impl Fn(&Published) -> Result<f64>) -> Result<f64> {
    Ok(cells.iter().map(|cell| value(cell)).sum::<Result<f64>>()? / cells.len() as f64)
}

fn over_repeats(times: &[Times], value: impl Fn(&Times) -> Result<f64>) -> Result<Interval> {
    times
        .iter()
        .map(value)
        .collect::<Result<Vec<_>>>()
        .map(Interval::of)
}

fn timed_cells() -> impl Iterator<Item = &'static Published> {
    Published::of("ADI11").filter(|cell| cell.quantity == "time_ratio")
}

fn scalars_of(method: &Method) -> usize {
    Entrant::scalars_for(&[Entrant::Method(method.clone())])
}

fn measure(run: &Run<'_>, seed: u64) -> Result<Times> {
    let specs: BTreeSet<String> = timed_cells()
        .flat_map(|cell| [cell.spec(), cell.text("against").into()])
        .collect();
    let mut times = HashMap::new();
    for (shape, bits) in SHAPES
        .into_iter()
        .flat_map(|shape| SIZES.map(|bits| (shape, bits)))
    {
        let curve = run.curve(&format!(
            "{}{bits}",
            if shape == "3DIK" { "adi11-p" } else { "P-" }
        ))?;
        let jobs = |scalars| Job::random(&curve, scalars, run.settings.timed_cases(), seed);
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

/// That of interleaving is that of each scalar's wNAF.
fn analysis(spec: &str) -> Result<Analysis> {
    Ok(Analysis::of(&spec.replace("interleave", "wnaf").parse()?)?)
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
    let copies = if spec.starts_with("interleave") {
        scalars as f64
    } else {
        1.0
    };
    let analysis = analysis(&spec)?;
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

/// The digits of each base in the forms of Tables 1, 3 and 4, by analysis and by recoding.
fn digits_per_base(run: &mut Run<'_>) -> Result<()> {
    let draw = run.for_figure(256);
    let mut sheet = Sheet::new(
        format!(
            "The digits of each base in Tables 1, 3 and 4, for scalars of {} bits. The analysis \
             gives digits per bit of an endless scalar, and is multiplied by that size. Beside it \
             are the doublings and triplings counted on {} recodings. The leading \
             digits cost none.",
            draw.bits, draw.cases
        ),
        1,
        &[
            "form",
            "base-2 digits",
            "doublings",
            "base-3 digits",
            "triplings",
        ],
    );
    let cells = Published::of("ADI11").filter(|cell| cell.quantity.starts_with("base2_columns"));
    for spec in cells.map(Published::spec) {
        let (method, analysis): (Method, _) = (spec.parse()?, analysis(&spec)?);
        let sample = Draw {
            scalars: scalars_of(&method),
            ..draw
        }
        .sample()?;
        let mut counts = Vec::new();
        for case in sample.cases() {
            let chain = method.recode(case)?;
            counts.push([2, 3].map(|base| chain.scalings(base) as f64));
        }
        let mut row = vec![method.to_string()];
        for (i, base) in [2, 3].into_iter().enumerate() {
            let digits = analysis.per_bit(&analysis.p_base(base)) * draw.bits as f64;
            let counted = Estimate::of(counts.iter().map(|counts| counts[i]));
            row.extend([format!("{digits:.1}"), with_error(counted, 2)]);
        }
        sheet.rows.push(row);
    }
    run.sheet(sheet);
    Ok(())
}

/// Draws one shape's times, and says how they came out.
fn compare_times(run: &mut Run<'_>, times: &[Times], shape: &str, tables: &str) -> Result<String> {
    let (mut series, mut all, mut savings) = (Vec::new(), Vec::new(), Vec::new());
    for [rival, hybrid] in PAIRS {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for cell in timed_cells().filter(|cell| {
            [cell.text("shape"), &cell.spec(), cell.text("against")] == [shape, rival, hybrid]
        }) {
            let bits = cell.length()? as f64;
            ours.push((bits, over_repeats(times, |times| times.ratio(cell))?));
            theirs.push((bits, cell.number()?));
            savings.push(over_repeats(times, |times| {
                Ok(saving(1.0, times.ratio(cell)?))
            })?);
            all.push(cell);
        }
        series.push(Series::measured(format!("{rival} / {hybrid}"), ours));
        series.push(Series::new("published", theirs).reference());
    }
    run.figure(
        &format!("times-{}", shape.to_lowercase()),
        format!(
            "From Tables {tables}: {shape} curves. Above 1, the hybrid form is faster. Solid lines \
             are ours."
        ),
        plot::lines(
            ["size of the prime in bits", "time in base 2 / hybrid time"],
            &series,
        )?,
    );
    Ok(format!(
        "On {shape} curves, the rivals in base 2 take {:.2} times as long as the hybrid forms, as a \
         mean of {} comparisons (published: {:.2}). The hybrid form is {}.",
        over_repeats(times, |times| mean_over(&all, |cell| times.ratio(cell)))?,
        all.len(),
        mean_over(&all, Published::number)?,
        verdicts(savings)
    ))
}

pub(super) fn run(run: &mut Run<'_>) -> Result<()> {
    let times = run.repeat(0.0..1.0, |seed| measure(run, seed))?;
    run.cells(1.0, |_, cell| match cell.quantity {
        "time_ratio" => {
            over_repeats(&times, |times| times.ratio(cell)).map(|ratio| Some(Ours::timed(ratio, 2)))
        }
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

    digits_per_base(run)?;
    let findings = [
        compare_times(run, &times, SHAPES[0], "5, 11, 13 and 15")?,
        compare_times(run, &times, SHAPES[1], "6, 12, 14 and 16")?,
    ];
    run.section.finding = findings.join(" ");
    Ok(())
}
