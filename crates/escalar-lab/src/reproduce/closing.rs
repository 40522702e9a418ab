//! Every method on every shape, in one accounting and in real time.

use std::cmp::Ordering;

use anyhow::{Context, Result};
use escalar_chain::internal::{Costs, Operation, Recoder, Table};

use super::timed::Timed;
use super::{Run, extremes, saving};
use crate::accounting::Accounting::Bblp07;
use crate::compare::{Row, Setup, rows};
use crate::interval::Interval;
use crate::plot::{self, Series};
use crate::sample::Draw;
use crate::sheet::{Sheet, trimmed};
use crate::timing::fastest;
use crate::tune::knockout::{Contest, winners};
use crate::tune::{grid, recoders};

const BITS: u64 = 256;

/// A name, then the curve and its coordinates.
const SYSTEMS: [[&str; 3]; 13] = [
    ["Jacobian, a = 0", "jacobian-0", "jacobian"],
    ["Std-Jac, a = 0", "jacobian-0", "std-jacobian"],
    ["3DIK", "3dik", "jacobian"],
    ["Twisted Hessian", "twisted-hessian", "projective"],
    ["Hessian", "hessian", "projective"],
    ["Jacobian, any a", "jacobian", "jacobian"],
    ["Jacobian, a = −3", "jacobian-3", "jacobian"],
    ["Std-Jac, a = −3", "jacobian-3", "std-jacobian"],
    ["Jacobi intersection", "jacobi-intersection", "projective"],
    ["Jacobi quartic", "jacobi-quartic", "extended"],
    ["Edwards", "edwards", "projective"],
    ["Inverted Edwards", "edwards", "inverted"],
    ["Twisted Edwards", "twisted-edwards", "extended"],
];

fn family(spec: &str) -> &str {
    match spec.ends_with(":b0=0") {
        true => "greedy-chain, b0 = 0",
        false => spec.split(':').next().unwrap_or(spec),
    }
}

/// The best of each family of methods.
struct Families {
    names: Vec<String>,
    /// How many of the first only double.
    in_base_two: usize,
    /// By system, then by family.
    best: Vec<Vec<Row>>,
}

impl Families {
    /// `optimal` is left to [`searched`].
    fn new(
        run: &Run<'_>,
        setups: &[Setup],
        [base_two, others]: [Vec<String>; 2],
        scalars: usize,
    ) -> Result<Self> {
        let specs: Vec<String> = base_two
            .iter()
            .chain(&others)
            .filter(|spec| family(spec) != "optimal")
            .cloned()
            .collect();
        let mut names: Vec<String> = Vec::new();
        for spec in &specs {
            if !names.iter().any(|name| name == family(spec)) {
                names.push(family(spec).into());
            }
        }
        // Only `lookahead` needs a recoder, and so its own counts, for each system.
        let (mut all, mut contests) = (recoders(&specs, &setups[0].costs)?, Vec::new());
        let mut origins: Vec<usize> = (0..specs.len()).collect();
        for (Setup { costs, .. }, name) in setups
            .iter()
            .flat_map(|setup| names.iter().map(move |name| (setup, name)))
        {
            let mut entrants: Vec<usize> = (0..specs.len())
                .filter(|&i| family(&specs[i]) == name)
                .collect();
            if name == "lookahead" {
                entrants.retain(|&i| [0, 3, 5, 7, 11].contains(&points(&all[i])));
                for i in &mut entrants {
                    all.extend(recoders(&specs[*i..=*i], costs)?);
                    origins.push(std::mem::replace(i, origins.len()));
                }
            }
            contests.push(Contest {
                costs: *costs,
                entrants,
            });
        }
        let draw = Draw {
            scalars,
            ..run.for_figure(BITS)
        };
        let trial = Draw {
            seed: !draw.seed,
            ..draw
        }
        .sample()?;
        let best = winners(&all, contests, (Bblp07, None), trial.cases(), &|_, _| ())?;
        let sample = draw.sample()?;
        let measure = |(setup, best): (&Setup, &[usize])| {
            rows(setup, &sample, best.iter().map(|&i| &specs[origins[i]]))
        };
        Ok(Self {
            in_base_two: names
                .iter()
                .filter(|name| base_two.iter().any(|spec| family(spec) == *name))
                .count(),
            best: setups
                .iter()
                .zip(best.chunks(names.len()))
                .map(measure)
                .collect::<Result<_>>()?,
            names,
        })
    }

    /// A system's cheapest row in base 2, and its cheapest other one.
    fn rivals(&self, system: usize) -> [&Row; 2] {
        let (base_two, others) = self.best[system].split_at(self.in_base_two);
        [base_two, others]
            .map(|rows| &rows[fastest(&rows.iter().map(|row| row.cost.mean).collect::<Vec<_>>())])
    }

    fn savings(&self) -> Vec<f64> {
        let each = (0..self.best.len()).map(|system| self.rivals(system));
        each.map(|[base_two, other]| saving(other.cost.mean, base_two.cost.mean))
            .collect()
    }

    fn sheet(&self, caption: &str) -> Sheet {
        let mut sheet = Sheet::new(
            caption,
            1,
            &[&["method"], &SYSTEMS.map(|[name, ..]| name)[..]].concat(),
        );
        let costs = |i: usize| {
            self.best
                .iter()
                .map(move |rows| format!("{:.0}", rows[i].cost.mean))
        };
        sheet.rows.extend(
            (self.names.iter().enumerate())
                .map(|(i, name)| [name.clone()].into_iter().chain(costs(i)).collect()),
        );
        sheet
    }
}

fn points(recoder: &Recoder) -> usize {
    recoder.tables(1).iter().map(Table::points).sum()
}

/// What the search finds, each beside its like in base 2.
struct Searched {
    no_table: f64,
    no_table_saving: f64,
    with_table: f64,
    with_table_saving: f64,
    in_base_two: f64,
}

fn searched(run: &Run<'_>, setup: &Setup) -> Result<Searched> {
    let plain = rows(
        setup,
        &Draw {
            cases: run.settings.pick(1000, 16),
            ..run.for_figure(BITS)
        }
        .sample()?,
        ["naf", "optimal:table-size=0"],
    )?;
    let (cases, effort) = search_size(run);
    let specs = ["2", "2,3"].map(|bases| format!("optimal:bases={bases}:effort={effort}"));
    let full = rows(
        setup,
        &Draw {
            cases,
            ..run.for_figure(BITS)
        }
        .sample()?,
        specs,
    )?;
    Ok(Searched {
        no_table: plain[1].cost.mean,
        no_table_saving: saving(plain[1].cost.mean, plain[0].cost.mean),
        with_table: full[1].cost.mean,
        with_table_saving: saving(full[1].cost.mean, full[0].cost.mean),
        in_base_two: full[0].cost.mean,
    })
}

/// How many scalars are searched with a table, and with what effort.
fn search_size(run: &Run<'_>) -> (usize, u32) {
    run.settings.pick((16, 1), (3, 0))
}

/// What a bit of the scalar costs by tripling, over what it costs by doubling.
fn tripling_ratio(costs: &Costs) -> Result<f64> {
    Ok(f64::from(costs.require(Operation::Tpl)?)
        / 3f64.log2()
        / f64::from(costs.require(Operation::Dbl)?))
}

/// The shapes where multi-base wins in real time, where it loses, and how many are left.
fn winners_by_time(savings: &[Interval]) -> String {
    let named = |verdict: Ordering| {
        let own = SYSTEMS
            .iter()
            .zip(savings)
            .filter(|(_, saved)| saved.verdict() == verdict);
        let own: Vec<String> = own
            .map(|([name, ..], saved)| {
                format!(
                    "{name} ({:.1}%)",
                    Interval {
                        mean: saved.mean.abs(),
                        ..*saved
                    }
                )
            })
            .collect();
        if own.is_empty() {
            "no shape".into()
        } else {
            own.join("; ")
        }
    };
    format!(
        "it is measurably faster on {}. It is measurably slower on {}. On {} of the {} shapes the two \
         are too close to call.",
        named(Ordering::Greater),
        named(Ordering::Less),
        savings
            .iter()
            .filter(|saved| saved.verdict().is_eq())
            .count(),
        savings.len()
    )
}

fn answer(no_table: &[f64], with_table: &[f64], by_time: &[Interval]) -> String {
    let [bare, tabled] = [no_table, with_table].map(|savings| extremes(savings.iter().copied()));
    format!(
        "It pays most where there is no room for a table, and where tripling is cheap. With no \
         table, the best chain takes {:.0}% to {:.0}% fewer multiplications than the NAF. With \
         tables on both sides, the gain is {:.1}% to {:.1}%. In real time on this machine, for a \
         fresh scalar, {}",
        bare.0,
        bare.1,
        tabled.0,
        tabled.1,
        winners_by_time(by_time)
    )
}

pub(super) fn run(run: &mut Run<'_>) -> Result<()> {
    let setup = |[_, curve, system]: &[&str; 3]| {
        Ok(Setup::new(escalar::internal::costs(
            &run.curve(curve)?,
            Some(system.parse()?),
        )?))
    };
    let setups = SYSTEMS.iter().map(setup).collect::<Result<Vec<_>>>()?;
    (run.progress)(0.0, "the best parameters of each method");
    let others = [
        grid::multi_base(BITS, &setups[0].costs),
        grid::bblp07(BITS, 3),
    ]
    .concat();
    let single = Families::new(run, &setups, [grid::base_two(BITS), others], 1)?;
    let joint = Families::new(run, &setups, grid::joint(), 2)?;
    let mut found = Vec::new();
    for (i, (system, setup)) in SYSTEMS.into_iter().zip(&setups).enumerate() {
        (run.progress)(0.2 + 0.6 * i as f64 / SYSTEMS.len() as f64, system[0]);
        found.push(searched(run, setup).context(system[0])?);
    }
    let mut times = vec![Timed::default(); SYSTEMS.len()];
    run.repeat(0.8..1.0, |seed| {
        let mut all = times.iter_mut().zip(SYSTEMS).zip(&setups);
        all.try_for_each(|((timed, [_, system @ ..]), setup)| {
            timed.repeat(run, system, &setup.costs, seed)
        })
    })?;

    let column = |value: fn(&Searched) -> f64| found.iter().map(value).collect::<Vec<_>>();
    let (no_table, with_table) = (column(|found| found.no_table_saving), single.savings());
    let by_time: Vec<Interval> = times.iter().map(Timed::saving).collect();
    run.section.finding = answer(&no_table, &with_table, &by_time);
    run.text(
        "No paper compares all these methods under one set of rules. Here each gets its best \
         parameters for 256-bit scalars, in BBLP07's accounting, which charges the table. The \
         costs are counted from escalar's own formulas, with S = 0.8M, and with inversions and \
         curve constants at what they really take. Each saving is over the best method in base 2 \
         that is allowed the same.",
    );
    run.text(
        "The counts price each doubling alone. Where a run of doublings is cheaper, as in \
         Jacobian coordinates with any a, they flatter multi-base; affine coordinates are left \
         out for that reason. Times compare methods within one coordinate system, and without \
         shortcuts such as an endomorphism.",
    );
    let names = SYSTEMS.map(|[name, ..]| name.to_owned());
    let series = [
        Series::of_rows("no table, over the NAF", no_table.clone()),
        Series::of_rows("any table, best recoder", with_table.clone()),
        Series::of_rows(
            "any table, both searched",
            column(|found| found.with_table_saving),
        ),
    ];
    run.figure(
        "savings",
        "What a second base saves, by count. Without a table the chain is the cheapest in bases \
         2 and 3.",
        plot::dots("% of M saved over base 2, at 256 bits", &names, &series)?,
    );
    let series = [
        Series::of_rows("by count", with_table.clone()),
        Series::measured_rows("by time", by_time.clone()),
    ];
    run.figure(
        "times",
        "The count beside real time for a fresh scalar, with recoding and table. Left of zero, \
         base 2 wins. A bar that comes near zero names no winner.",
        plot::dots("% saved over base 2", &names, &series)?,
    );

    let mut counted = Sheet::new(
        "The winners by count. “Tripling” is what a bit costs by tripling, over what it costs by \
         doubling.",
        3,
        &[
            "shape",
            "cheapest in base 2",
            "cheapest multi-base recoder",
            "tripling",
            "M saved",
        ],
    );
    let mut timed = Sheet::new(
        "The same by time. The saving is not the ratio of the two means: each repeat compares the two \
         methods that the other repeats find fastest, so that luck picks no winner.",
        4,
        &[
            "shape",
            "winner",
            "fastest in base 2",
            "fastest multi-base",
            "base 2, µs",
            "multi-base, µs",
            "time saved, %",
        ],
    );
    for (i, setup) in setups.iter().enumerate() {
        let cheapest = single.rivals(i).map(|row| row.short_name());
        let figures = [
            format!("{:.2}", tripling_ratio(&setup.costs)?),
            format!("{:.1}%", with_table[i]),
        ];
        counted
            .rows
            .push([&names[i..=i], &cheapest, &figures].concat());
        let winner = match by_time[i].verdict() {
            Ordering::Greater => "multi-base",
            Ordering::Less => "base 2",
            Ordering::Equal => "too close to call",
        };
        let [(base_two, first), (other, second)] = times[i].leaders();
        let figures = [first, second, by_time[i]].map(|figure| figure.to_string());
        timed.rows.push(
            [
                &[names[i].clone(), winner.into(), base_two, other][..],
                &figures,
            ]
            .concat(),
        );
    }
    run.sheet(counted);
    run.sheet(timed);

    let (cases, effort) = search_size(run);
    let mut sheet = single.sheet(&format!(
        "The cost in M of [k]P by every method, at its best parameters. The last two rows are \
         means over only {cases} scalars, searched with effort {effort}."
    ));
    for (name, costs) in [
        ("optimal, no table", column(|found| found.no_table)),
        ("optimal, base 2 alone", column(|found| found.in_base_two)),
        ("optimal", column(|found| found.with_table)),
    ] {
        sheet.rows.push(
            [name.into()]
                .into_iter()
                .chain(costs.into_iter().map(|cost| trimmed(cost, 0)))
                .collect(),
        );
    }
    run.sheet(sheet);
    run.sheet(joint.sheet("The same for [k]P + [l]Q."));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_headline_names_only_winners_beyond_their_error() {
        let savings =
            [(8.0, 1.0), (8.0, 9.0), (-4.0, 0.5)].map(|(mean, margin)| Interval { mean, margin });
        assert_eq!(
            winners_by_time(&savings),
            "it is measurably faster on Jacobian, a = 0 (8.0 ± 1.0%). It is measurably slower on 3DIK \
             (4.0 ± 0.5%). On 1 of the 3 shapes the two are too close to call."
        );
    }
}
