//! Recomputes the five papers. Only their printed values are data.

mod adders;
mod adi11;
mod affine;
mod bblp07;
mod closing;
mod ct13;
mod di06;
mod notes;
mod published;
mod report;
mod rmd15;
mod shapes;
mod small_product;
mod timed;

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result};
use escalar::{Backend, Curve};
use escalar_chain::Error;
use escalar_chain::internal::{same_name, unknown_name};

use crate::accounting::Accounting;
use crate::compare::{Progress, Row, Setup, rows};
use crate::interval::Interval;
use crate::sample::Draw;
use crate::sheet::Sheet;
use published::Ours;
pub use published::{Cell, Published, Status};
pub use report::Report;

/// A paper, or the closing comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`PARTS` describes each")]
pub enum Part {
    Adi11,
    Di06,
    Ct13,
    Rmd15,
    Bblp07,
    Closing,
}

struct PartInfo {
    name: &'static str,
    title: &'static str,
    authors: &'static str,
    /// About how long it takes, beside the others.
    weight: f64,
    run: fn(&mut Run<'_>) -> Result<()>,
}

const PARTS: [PartInfo; 6] = [
    PartInfo {
        name: "ADI11",
        title: "Hybrid Binary-Ternary Number System for Elliptic Curve Cryptosystems",
        authors: "Adikari, Dimitrov and Imbert",
        weight: 2.0,
        run: adi11::run,
    },
    PartInfo {
        name: "DI06",
        title: "Extended Double-Base Number System with Applications to Elliptic Curve \
                Cryptography",
        authors: "Doche and Imbert",
        weight: 1.5,
        run: di06::run,
    },
    PartInfo {
        name: "CT13",
        title: "On-the-Fly Multi-Base Recoding for ECC Scalar Multiplication without \
                Pre-Computations",
        authors: "Chabrier and Tisserand",
        weight: 0.5,
        run: ct13::run,
    },
    PartInfo {
        name: "RMD15",
        title: "Evaluating Composite EC Operations and their Applicability to the on-the-fly and \
                Non-Window Multiplication Methods",
        authors: "Rasmi, Mimi and Daoud",
        weight: 2.0,
        run: rmd15::run,
    },
    PartInfo {
        name: "BBLP07",
        title: "Optimizing Double-Base Elliptic-Curve Single-Scalar Multiplication",
        authors: "Bernstein, Birkner, Lange and Peters",
        weight: 5.0,
        run: bblp07::run,
    },
    PartInfo {
        name: "closing",
        title: "When does multi-base pay?",
        authors: "",
        weight: 9.0,
        run: closing::run,
    },
];

impl Part {
    /// In the order of the report.
    pub const ALL: [Self; 6] = [
        Self::Adi11,
        Self::Di06,
        Self::Ct13,
        Self::Rmd15,
        Self::Bblp07,
        Self::Closing,
    ];

    fn info(self) -> &'static PartInfo {
        &PARTS[self as usize]
    }

    /// Its key, such as `ADI11`.
    pub fn name(self) -> &'static str {
        self.info().name
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL
            .into_iter()
            .find(|part| same_name(part.name(), name));
        found.ok_or_else(|| unknown_name("paper", name, Self::ALL.map(Self::name)))
    }
}

/// How to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Fewer scalars and shorter timings, with tolerances widened to match.
    pub is_quick: bool,
    /// Of every random scalar.
    pub seed: u64,
    /// For the timings.
    pub backend: Backend,
}

impl Settings {
    fn pick<T>(self, full: T, quick: T) -> T {
        if self.is_quick { quick } else { full }
    }

    /// Scalars for a table cell.
    fn cell_cases(self) -> usize {
        self.pick(10_000, 250)
    }

    /// Scalars for a point of a figure, or for the last round of a search for parameters.
    fn figure_cases(self) -> usize {
        self.pick(1000, 64)
    }

    /// How often everything is timed afresh. The spread between repeats gives each time its error.
    fn repeats(self) -> usize {
        self.pick(6, 4)
    }

    /// Slices of time per method, in one repeat.
    fn rounds(self) -> usize {
        self.pick(5, 1)
    }

    /// Scalars that a repeat takes in turn.
    fn timed_cases(self) -> usize {
        self.pick(128, 16)
    }
}

enum Block {
    Text(String),
    Sheet(Sheet),
    Figure {
        name: String,
        caption: String,
        svg: String,
    },
}

/// One part of the report.
struct Section {
    part: Part,
    /// What the run found, for the summary.
    finding: String,
    blocks: Vec<Block>,
    cells: Vec<Cell>,
}

/// A section under way.
struct Run<'a> {
    settings: Settings,
    section: Section,
    progress: Progress<'a>,
    means: HashMap<(String, Draw), Row>,
}

impl Run<'_> {
    fn curve(&self, name: &str) -> Result<Curve> {
        Ok(Curve::named(name)?.with_backend(self.settings.backend)?)
    }

    fn for_cell(&self, bits: u64) -> Draw {
        Draw::new(bits, self.settings.cell_cases(), self.settings.seed)
    }

    fn for_figure(&self, bits: u64) -> Draw {
        Draw::new(bits, self.settings.figure_cases(), self.settings.seed)
    }

    /// One method's means. Several cells and figures may ask for the same.
    fn mean(&mut self, spec: &str, costs: &str, accounting: Accounting, draw: Draw) -> Result<Row> {
        let key = (format!("{spec} {costs} {accounting}"), draw);
        if !self.means.contains_key(&key) {
            let setup = Setup {
                accounting,
                ..Setup::new(costs.parse()?)
            };
            self.means.insert(
                key.clone(),
                rows(&setup, &draw.sample()?, [spec])?.remove(0),
            );
        }
        Ok(self.means[&key].clone())
    }

    /// Finds our value for each of the paper's cells, which is this `share` of the part's work.
    fn cells(
        &mut self,
        share: f64,
        mut ours: impl FnMut(&mut Self, &Published) -> Result<Option<Ours>>,
    ) -> Result<()> {
        let all: Vec<_> = Published::of(self.section.part.name()).collect();
        for (i, cell) in all.iter().enumerate() {
            (self.progress)(share * i as f64 / all.len() as f64, cell.table);
            let place = || {
                format!(
                    "{}, {} {}, {}",
                    cell.table, cell.method, cell.params, cell.quantity
                )
            };
            let value = ours(self, cell).with_context(place)?;
            self.section
                .cells
                .push(cell.judge(value, self.settings.is_quick));
        }
        Ok(())
    }

    /// Calls `time` once per repeat, with a seed of its own. As each call times everything, the
    /// repeats of one timing lie apart, and so meet the machine's drift. They fill `progress`.
    fn repeat<T>(
        &self,
        progress: Range<f64>,
        mut time: impl FnMut(u64) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.settings.repeats();
        let one = |i: usize| {
            let done = progress.start + (progress.end - progress.start) * i as f64 / count as f64;
            (self.progress)(done, &format!("timing, {} of {count}", i + 1));
            time(self.settings.seed.wrapping_add(i as u64))
        };
        (0..count).map(one).collect()
    }

    fn text(&mut self, text: impl Into<String>) {
        self.section.blocks.push(Block::Text(text.into()));
    }

    fn sheet(&mut self, sheet: Sheet) {
        self.section.blocks.push(Block::Sheet(sheet));
    }

    fn figure(&mut self, name: &str, caption: impl Into<String>, svg: String) {
        let name = format!("{}-{name}", self.section.part.name().to_lowercase());
        self.section.blocks.push(Block::Figure {
            name,
            caption: caption.into(),
            svg,
        });
    }
}

/// How much less `ours` is than `baseline`, in percent.
fn saving(ours: f64, baseline: f64) -> f64 {
    100.0 * (1.0 - ours / baseline)
}

/// How these savings came out, such as "faster in 3, slower in 0 and too close to call in 2".
fn verdicts(savings: impl IntoIterator<Item = Interval>) -> String {
    let all: Vec<Ordering> = savings.into_iter().map(Interval::verdict).collect();
    let [gains, losses, ties] = [Ordering::Greater, Ordering::Less, Ordering::Equal]
        .map(|verdict| all.iter().filter(|own| **own == verdict).count());
    format!("faster in {gains}, slower in {losses} and too close to call in {ties}")
}

/// The least and the greatest.
fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    (values.into_iter()).fold((f64::MAX, f64::MIN), |(least, most), value| {
        (least.min(value), most.max(value))
    })
}

/// Runs these parts. Counts use the threads of the current `rayon` pool, and depend only on the seed.
pub fn reproduce(parts: &[Part], settings: Settings, progress: Progress<'_>) -> Result<Report> {
    let parts = || Part::ALL.into_iter().filter(|part| parts.contains(part));
    let total: f64 = parts().map(|part| part.info().weight).sum();
    let (mut sections, mut done) = (Vec::new(), 0.0);
    for part in parts() {
        let PartInfo { name, weight, .. } = part.info();
        let mut run = Run {
            settings,
            section: Section {
                part,
                finding: String::new(),
                blocks: Vec::new(),
                cells: Vec::new(),
            },
            progress: &|share, what| {
                progress((done + share * weight) / total, &format!("{name}: {what}"))
            },
            means: HashMap::new(),
        };
        (part.info().run)(&mut run).context(*name)?;
        sections.push(run.section);
        done += weight;
    }
    Ok(Report { settings, sections })
}
