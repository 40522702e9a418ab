//! The papers' table cells, and how ours are judged against them.
//!
//! `published.csv` restates the cells, with credit to the papers' authors. A `tolerance` is absolute:
//! half a printed digit, or for a mean about four standard errors of 1,000 scalars. It is centred on
//! `published`, unless there is a `target`: a value worked out apart from this code, for a cell that
//! is wrong or is no mean. A target is only ever checked against. `note` is a key of [`NOTES`].
//!
//! [`NOTES`]: super::notes::NOTES

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Context, Result};

use super::notes::{NOTES, Note};
use crate::interval::Interval;
use crate::sample::Estimate;
use crate::sheet::trimmed;

/// How many of its own standard errors a quick run adds to a tolerance.
pub(super) const QUICK_ERRORS: f64 = 3.0;

/// A cell as a paper prints it.
#[derive(Debug)]
#[allow(missing_docs, reason = "these are the columns of `results.csv`")]
pub struct Published {
    pub paper: &'static str,
    pub table: &'static str,
    pub method: &'static str,
    pub params: &'static str,
    pub bits: &'static str,
    pub quantity: &'static str,
    pub value: &'static str,
    pub(super) target: Option<f64>,
    tolerance: Option<f64>,
    pub(super) note: Option<&'static Note>,
}

/// A decimal or a fraction.
fn number(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}

impl Published {
    /// The cells of one paper.
    pub(super) fn of(paper: &str) -> impl Iterator<Item = &'static Self> {
        static ALL: LazyLock<Vec<Published>> = LazyLock::new(|| {
            let lines = include_str!("published.csv").lines().skip(1);
            lines
                .map(|line| Published::parse(line).expect("a test reads every cell"))
                .collect()
        });
        ALL.iter().filter(move |cell| cell.paper == paper)
    }

    fn parse(line: &'static str) -> Option<Self> {
        let cells: [_; 10] = line.split(',').collect::<Vec<_>>().try_into().ok()?;
        let [
            paper,
            table,
            method,
            params,
            bits,
            quantity,
            value,
            target,
            tolerance,
            key,
        ] = cells;
        let note = NOTES.iter().find(|note| note.key == key);
        let (target, tolerance) = (number(target), number(tolerance));
        (note.is_some() || key.is_empty()).then_some(Self {
            paper,
            table,
            method,
            params,
            bits,
            quantity,
            value,
            target,
            tolerance,
            note,
        })
    }

    pub(super) fn number(&self) -> Result<f64> {
        number(self.value).with_context(|| format!("{} is no number", self.value))
    }

    /// Whether ours only redoes the paper's arithmetic, and so tests none of escalar.
    pub(super) fn is_arithmetic(&self) -> bool {
        self.note.is_some_and(|note| note.is_arithmetic)
    }

    pub(super) fn length(&self) -> Result<u64> {
        self.bits.parse().context("the cell has no size")
    }

    fn pairs(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.params
            .split(';')
            .filter_map(|pair| pair.split_once('='))
    }

    /// A parameter, or nothing.
    pub(super) fn text(&self, key: &str) -> &'static str {
        self.pairs()
            .find(|(own, _)| *own == key)
            .map_or("", |(_, value)| value)
    }

    pub(super) fn get<T: FromStr>(&self, key: &str) -> Result<T> {
        self.text(key)
            .parse()
            .ok()
            .with_context(|| format!("the cell has no {key}"))
    }

    pub(super) fn list(&self, key: &str) -> Result<Vec<u32>> {
        self.text(key)
            .split(' ')
            .map(|item| Ok(item.parse()?))
            .collect()
    }

    /// Our spec for its method.
    pub(super) fn spec(&self) -> String {
        let name = match self.method {
            "wnaf_radix3" => "wnaf3",
            "interleaved_wnaf" => "interleave",
            "joint_double_base_chain" => "jdbc",
            other => other,
        };
        let own = self
            .pairs()
            .filter(|(key, _)| !["shape", "source", "against"].contains(key));
        own.fold(name.into(), |spec, (key, value)| {
            format!("{spec}:{key}={}", value.replace(' ', ","))
        })
    }

    pub(super) fn judge(&'static self, ours: Option<Ours>, is_quick: bool) -> Cell {
        let slack = ours
            .as_ref()
            .filter(|_| is_quick)
            .map_or(0.0, |ours| QUICK_ERRORS * ours.error);
        // Decimal fractions are not exact in binary.
        let reach = self.tolerance.unwrap_or(0.0) + slack + 1e-9;
        let is_near = |centre: Option<f64>| {
            centre
                .zip(ours.as_ref())
                .is_some_and(|(centre, ours)| (ours.value - centre).abs() <= reach)
        };
        let printed = number(self.value);
        let is_within = self.tolerance.map(|_| is_near(self.target.or(printed)));
        let status = match self.note.and_then(|note| note.status) {
            _ if is_within == Some(false) => Status::Differs,
            Some(status) => status,
            None if !is_near(printed.or(self.target)) => Status::Differs,
            None if self.is_arithmetic() => Status::Recomputed,
            None => Status::Agrees,
        };
        Cell {
            published: self,
            margin: ours.as_ref().and_then(|ours| ours.margin.clone()),
            ours: ours.map(|ours| ours.text),
            status,
            is_within,
        }
    }
}

/// What this run found for a cell.
pub(super) struct Ours {
    pub value: f64,
    pub error: f64,
    pub text: String,
    /// Of a timing.
    pub margin: Option<String>,
}

impl Ours {
    pub fn rounded(value: f64, decimals: usize) -> Self {
        Self {
            value,
            error: 0.0,
            text: format!("{value:.decimals$}"),
            margin: None,
        }
    }

    pub fn timed(interval: Interval, decimals: usize) -> Self {
        Self {
            margin: Some(interval.margin_text(decimals)),
            ..Self::rounded(interval.mean, decimals)
        }
    }
}

impl From<f64> for Ours {
    fn from(value: f64) -> Self {
        Self {
            value,
            error: 0.0,
            text: trimmed(value, 6),
            margin: None,
        }
    }
}

/// It is printed to about a tenth of its error.
impl From<Estimate> for Ours {
    fn from(Estimate { mean, error }: Estimate) -> Self {
        match error > 0.0 {
            true => Self {
                error,
                ..Self::rounded(mean, (1.0 - error.log10().floor()).clamp(1.0, 5.0) as usize)
            },
            false => mean.into(),
        }
    }
}

/// How a published cell stands beside ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Within its tolerance, or equal if it has none.
    Agrees,
    /// The same, but ours only redoes the paper's arithmetic on the paper's own numbers.
    Recomputed,
    /// The paper is wrong, for a known reason.
    Misprint,
    /// It is a timing.
    Machine,
    /// The paper takes it from elsewhere.
    Quoted,
    /// None of these.
    Differs,
}

impl Status {
    /// Every one.
    pub const ALL: [Self; 6] = [
        Self::Agrees,
        Self::Recomputed,
        Self::Misprint,
        Self::Machine,
        Self::Quoted,
        Self::Differs,
    ];

    /// As `results.csv` has it.
    pub fn name(self) -> &'static str {
        [
            "agrees",
            "recomputed",
            "misprint",
            "depends on the machine",
            "quoted",
            "differs",
        ][self as usize]
    }
}

/// A published cell beside ours.
#[derive(Debug)]
pub struct Cell {
    /// What the paper prints.
    pub published: &'static Published,
    /// `None` for a method of other authors that escalar lacks.
    pub ours: Option<String>,
    /// For a timing, half the width of its 95% confidence interval.
    pub margin: Option<String>,
    /// The verdict.
    pub status: Status,
    /// `None` if the cell has no tolerance.
    pub is_within: Option<bool>,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Published {
            paper,
            table,
            method,
            params,
            bits,
            quantity,
            value,
            ..
        } = self.published;
        let ours = self.ours.as_deref().unwrap_or("none");
        write!(
            f,
            "{paper} {table}, {method} {params} {bits}, {quantity}: published {value}, ours {ours}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(line: &'static str, mean: f64, is_quick: bool) -> (Status, Option<bool>) {
        let published = Box::leak(Box::new(Published::parse(line).unwrap()));
        let cell = published.judge(Some(Estimate { mean, error: 1.0 }.into()), is_quick);
        (cell.status, cell.is_within)
    }

    #[test]
    fn a_wrong_value_of_ours_is_never_excused() {
        let plain = "P,T,m,,,q,100,,2,";
        assert_eq!(judge(plain, 102.0, false), (Status::Agrees, Some(true)));
        assert_eq!(judge(plain, 102.1, false), (Status::Differs, Some(false)));
        assert_eq!(judge(plain, 104.9, true), (Status::Agrees, Some(true)));
        assert_eq!(judge(plain, 105.1, true), (Status::Differs, Some(false)));
        assert_eq!(judge(plain, f64::NAN, true), (Status::Differs, Some(false)));

        let misprint = "P,T,m,,,q,100,110,2,swapped";
        assert_eq!(
            judge(misprint, 110.0, false),
            (Status::Misprint, Some(true))
        );
        assert_eq!(
            judge(misprint, 100.0, false),
            (Status::Differs, Some(false))
        );
        assert_eq!(
            judge("P,T,m,,,q,100,,2,quoted", 90.0, false),
            (Status::Differs, Some(false))
        );
        assert_eq!(
            judge("P,T,m,,,q,100,110,2,closed-form", 110.0, false),
            (Status::Differs, Some(true))
        );
    }

    #[test]
    fn the_papers_own_arithmetic_is_not_called_agreement() {
        let sum = "P,T,m,,,q,100,,2,printed-rows";
        assert_eq!(judge(sum, 100.0, false), (Status::Recomputed, Some(true)));
        assert_eq!(judge(sum, 103.0, false), (Status::Differs, Some(false)));
    }

    #[test]
    fn every_note_is_used() {
        let cells = || {
            crate::reproduce::Part::ALL
                .into_iter()
                .flat_map(|part| Published::of(part.name()))
        };
        assert_eq!(
            cells().count() + 1,
            include_str!("published.csv").lines().count()
        );
        for note in NOTES {
            assert!(
                cells().any(|cell| cell.note.is_some_and(|own| own.key == note.key)),
                "{}",
                note.key
            );
        }
    }
}
