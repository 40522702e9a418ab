//! `escalar mul`.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use escalar::{Integer, Multiplier, Point};
use serde_json::{Value, json};

use crate::args::{Common, Mul};
use crate::files;
use crate::output::{Output, Status};

pub fn run(args: &Mul, common: &Common, out: &mut Output) -> Result<Status> {
    files::check_one_stdin(args.terms.iter().chain([&args.curve]).map(AsRef::as_ref))?;
    let curve = files::curve(&args.curve, common.backend)?;
    let term = |(i, pair): (usize, &[String])| -> Result<(Integer, Point)> {
        let point = match pair {
            [_, point] => point.as_str(),
            _ if i == 0 => "G",
            _ => bail!("scalar {} has no point: give K P L Q ...", i + 1),
        };
        Ok((
            pair[0]
                .parse()
                .with_context(|| format!("scalar {}", i + 1))?,
            files::point(point, &curve).with_context(|| format!("point {}", i + 1))?,
        ))
    };
    let terms: Vec<_> = args
        .terms
        .chunks(2)
        .enumerate()
        .map(term)
        .collect::<Result<_>>()?;
    let terms: Vec<_> = terms.iter().map(|(k, point)| (k, point)).collect();

    let multiplier = Multiplier::new(&curve).method(args.method.clone());
    if !args.count {
        let sum = multiplier.sum_vartime(&terms)?;
        out.result(to_json(&sum), readable(&sum))?;
        return Ok(Status::Success);
    }
    let (sum, counts) = multiplier.count_vartime(&terms)?;
    let (mut json, mut text) = (to_json(&sum), readable(&sum));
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

fn to_json(point: &Point) -> Value {
    let [x, y] = [point.x(), point.y()].map(|value| value.map(|value| format!("{value:#x}")));
    json!({"identity": point.is_identity(), "x": x, "y": y})
}

/// As the command reads points. Classroom curves get decimal.
fn readable(point: &Point) -> String {
    match (point.x(), point.y()) {
        (Some(x), Some(y)) if point.curve().prime().bits() <= 32 => format!("{x},{y}"),
        _ => point.to_string(),
    }
}
