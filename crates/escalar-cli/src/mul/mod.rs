//! `escalar mul`.

mod args;
mod batch;
pub mod cells;
mod sum;

use std::fmt::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use escalar::chain::StoredChain;
use escalar::{Curve, Integer, Point};
use serde_json::{Value, json};

pub use args::Mul;
use args::Settings;

use crate::args::Common;
use crate::files;
use crate::output::{Output, Status, note};
use crate::recode::read_chain;

pub fn run(args: &Mul, common: &Common, out: &mut Output) -> Result<Status> {
    let texts = args.terms.iter().chain(&args.curve).map(Path::new);
    files::check_one_stdin(
        texts
            .chain(args.chain.as_deref())
            .chain(args.points.as_deref())
            .chain(args.batch.as_deref())
            .chain(args.sum.as_deref()),
    )?;
    let curve = args
        .curve
        .as_ref()
        .map(|curve| files::curve(curve, common.backend))
        .transpose()?;
    let chain = args.chain.as_deref().map(read_chain).transpose()?;
    let settings = args.settings(chain.as_ref());
    let stored = chain.as_ref().map(StoredChain::scalars);
    if let Some(path) = &args.batch {
        return batch::run(path, None, curve, settings, common, out);
    }
    if let Some(path) = &args.points {
        let k = match (stored, &args.terms[..]) {
            (None, [k]) => k.parse().context("scalar")?,
            (Some([k]), []) => k.clone(),
            _ => bail!("--points takes one scalar, as K or in --chain, and no point"),
        };
        return batch::run(path, Some(k), curve, settings, common, out);
    }
    let curve = curve.context("give --curve")?;
    if let Some(path) = &args.sum {
        return print(&sum::run(path, curve, settings, common, out)?, out);
    }
    let terms = match stored {
        Some(scalars) => stored_terms(&curve, scalars, &args.terms)?,
        None => terms(&curve, &args.terms)?,
    };
    one(&curve, &terms, &settings, args.count, out)
}

fn point(curve: &Curve, text: &str, i: usize) -> Result<Point> {
    files::point(text, curve).with_context(|| format!("point {}", i + 1))
}

/// From P Q …, or nothing for G.
fn stored_terms(
    curve: &Curve,
    scalars: &[Integer],
    points: &[String],
) -> Result<Vec<(Integer, Point)>> {
    let only_g = ["G".to_owned()];
    let points = if points.is_empty() { &only_g } else { points };
    let (wanted, given) = (scalars.len(), points.len());
    ensure!(
        wanted == given,
        "give a point for each of the chain's scalars, and no K: it has {wanted}, not {given}"
    );
    let term =
        |(i, (k, text)): (usize, (&Integer, &String))| Ok((k.clone(), point(curve, text, i)?));
    scalars.iter().zip(points).enumerate().map(term).collect()
}

/// From K P L Q …, or K alone for G.
fn terms(curve: &Curve, texts: &[String]) -> Result<Vec<(Integer, Point)>> {
    let term = |(i, pair): (usize, &[String])| -> Result<(Integer, Point)> {
        let text = match pair {
            [_, point] => point.as_str(),
            _ if i == 0 => "G",
            _ => bail!("scalar {} has no point: give K P L Q ...", i + 1),
        };
        let k = pair[0]
            .parse()
            .with_context(|| format!("scalar {}", i + 1))?;
        Ok((k, point(curve, text, i)?))
    };
    texts.chunks(2).enumerate().map(term).collect()
}

fn one(
    curve: &Curve,
    terms: &[(Integer, Point)],
    settings: &Settings,
    count: bool,
    out: &mut Output,
) -> Result<Status> {
    let terms: Vec<_> = terms.iter().map(|(k, point)| (k, point)).collect();
    let multiplier = settings.multiplier(curve)?;
    if !count {
        return print(&multiplier.sum_vartime(&terms)?, out);
    }
    let (sum, counts) = multiplier.count_vartime(&terms)?;
    explain(&sum);
    let (mut json, mut text) = (to_json(&sum), Readable(&sum).to_string());
    let [m, s, i, d] = [
        counts.multiplications,
        counts.squarings,
        counts.inversions,
        counts.constant_multiplications,
    ];
    json["field"] = json!({"M": m, "S": s, "I": i, "D": d});
    write!(text, "\nfield operations: {m} M + {s} S + {i} I + {d} D")?;
    out.result(json, text)?;
    Ok(Status::Success)
}

fn print(sum: &Point, out: &mut Output) -> Result<Status> {
    explain(sum);
    out.result(to_json(sum), Readable(sum))?;
    Ok(Status::Success)
}

/// Whether it is one of the few points besides the identity that have no affine coordinates.
fn is_at_infinity(point: &Point) -> bool {
    !point.is_identity() && point.coordinates().is_none()
}

fn explain(point: &Point) {
    if is_at_infinity(point) {
        note(
            "the result is a point at infinity: it is not the identity, and has no affine coordinates",
        );
    }
}

/// Each coordinate's name and its value in hex, if there is one.
fn coordinates(point: &Point) -> impl Iterator<Item = (&'static str, Option<String>)> {
    let mut values = point.coordinates().into_iter().flatten();
    let names = point.curve().coordinate_names().iter();
    names.map(move |name| (*name, values.next().map(|value| format!("{value:#x}"))))
}

fn to_json(point: &Point) -> Value {
    let mut json = json!({"identity": point.is_identity()});
    coordinates(point).for_each(|(name, value)| json[name] = value.into());
    if is_at_infinity(point) {
        json["at_infinity"] = point.to_string().into();
    }
    json
}

/// As the command reads points. Classroom curves get decimal.
struct Readable<'a>(&'a Point);

impl fmt::Display for Readable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_decimal = self.0.curve().prime().bits() <= 32 && !self.0.is_identity();
        match self.0.coordinates().filter(|_| is_decimal) {
            Some(values) => {
                f.write_str(&values.map(Integer::to_string).collect::<Vec<_>>().join(","))
            }
            None => self.0.fmt(f),
        }
    }
}
