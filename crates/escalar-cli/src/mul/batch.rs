//! `mul --batch` and `mul --points`: a point for each row.

use std::ops::AddAssign;
use std::path::Path;

use anyhow::{Context, Result};
use escalar::internal::{Encoding, integer_from_file, point_from_file};
use escalar::{Curve, Integer, Method, Multiplier, Point};

use super::{Readable, coordinates};
use crate::args::{Common, Mul};
use crate::output::{Output, Status, note, printable};
use crate::rows::{Batch, Column, Curves, Field, Job, Row, Schema};

struct Flags {
    curves: Curves,
    method: Method,
    /// The one scalar of `--points`.
    scalar: Option<Integer>,
    json: bool,
}

#[derive(Default)]
struct Tally {
    points: u64,
    errors: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.points += other.points;
        self.errors += other.errors;
    }
}

pub(super) fn run(
    path: &Path,
    scalar: Option<Integer>,
    curve: Option<Curve>,
    args: &Mul,
    common: &Common,
    out: &mut Output,
) -> Result<Status> {
    // A method that cannot take one scalar fails here, and not on every row.
    args.method.recode(&[1.into()])?;
    let batch = match scalar {
        Some(_) => Batch::open("points", path, Schema::Points)?,
        None => Batch::open("batch", path, Schema::Products)?,
    };
    let flags = Flags {
        curves: Curves::new(curve, common.backend),
        method: args.method.clone(),
        scalar,
        json: common.json,
    };
    let Tally { points, errors } = batch.run(flags, common.threads(), out)?;
    let plural = |count| if count == 1 { "" } else { "s" };
    note(format_args!(
        "{points} point{}, {errors} error{}",
        plural(points),
        plural(errors)
    ));
    Ok(if errors == 0 {
        Status::Success
    } else {
        Status::BadInput
    })
}

impl Job for Flags {
    type Worker = ();
    type Tally = Tally;

    fn worker(&self, _: usize) {}

    fn run(&self, (): &mut (), rows: &[Row<'_>], lines: &mut Vec<u8>) -> Result<Tally> {
        let mut tally = Tally::default();
        self.curves.for_runs(rows, |rows, curves| {
            let mut by_curve = Vec::<(Curve, Vec<usize>)>::new();
            let mut results = Vec::with_capacity(rows.len());
            for (i, curve) in curves.into_iter().enumerate() {
                let curve = curve.and_then(|curve| {
                    curve.context("the row has no curve, and there is no --curve")
                });
                match (
                    &curve,
                    by_curve
                        .iter_mut()
                        .find(|(known, _)| curve.as_ref().ok() == Some(known)),
                ) {
                    (Ok(_), Some((_, indices))) => indices.push(i),
                    (Ok(curve), None) => by_curve.push((curve.clone(), vec![i])),
                    (Err(_), _) => {}
                }
                results.push(curve.map(|curve| curve.identity()));
            }
            for (curve, indices) in by_curve {
                let own: Vec<_> = indices.iter().map(|&i| &rows[i]).collect();
                indices
                    .iter()
                    .zip(self.products(&curve, &own)?)
                    .for_each(|(&i, product)| results[i] = product);
            }
            rows.iter()
                .zip(results)
                .try_for_each(|(row, result)| self.write(row, result, lines, &mut tally))
        })?;
        Ok(tally)
    }
}

impl Flags {
    fn products(&self, curve: &Curve, rows: &[&Row<'_>]) -> Result<Vec<Result<Point>>> {
        let (mut scalars, mut points) = (Vec::new(), Vec::new());
        let mut accept = |(row, point): (&&Row<'_>, Result<Point>)| {
            let scalar = || {
                anyhow::Ok(integer_from_file(
                    row.text(Column::Scalar)?.context("it is blank")?,
                )?)
            };
            let scalar = self
                .scalar
                .is_none()
                .then(scalar)
                .transpose()
                .context("scalar")?;
            points.push(point.context("point")?);
            scalars.extend(scalar);
            Ok(())
        };
        let accepted: Vec<Result<()>> = rows
            .iter()
            .zip(self.points(curve, rows))
            .map(&mut accept)
            .collect();

        let multiplier = Multiplier::new(curve).method(self.method.clone());
        let products = match &self.scalar {
            Some(k) => multiplier.mul_points_vartime(k, &points)?,
            None => {
                multiplier.mul_each_vartime(&scalars.iter().zip(&points).collect::<Vec<_>>())?
            }
        };
        let mut products = products.into_iter();
        let product = |accepted: Result<()>| {
            accepted.and_then(|()| products.next().context("a product is missing"))
        };
        Ok(accepted.into_iter().map(product).collect())
    }

    /// Points in hex are decoded together, so that compressed ones use the lanes.
    fn points(&self, curve: &Curve, rows: &[&Row<'_>]) -> Vec<Result<Point>> {
        let as_bytes = |row: &&Row<'_>| {
            let text = row
                .text(Column::Point)
                .ok()?
                .filter(|text| text.bytes().all(|c| c.is_ascii_hexdigit()))?;
            Encoding::Hex.decode(text).ok()
        };
        let encodings: Vec<_> = rows.iter().map(as_bytes).collect();
        let bytes: Vec<&[u8]> = encodings.iter().flatten().map(Vec::as_slice).collect();
        let mut decoded = Point::from_sec1_batch(curve, &bytes).into_iter();
        let point = |(row, encoding): (&&Row<'_>, &Option<_>)| {
            if let Some(point) = encoding.as_ref().and_then(|_| decoded.next()) {
                return Ok(point?);
            }
            let default = self.scalar.is_none().then_some("G");
            Ok(point_from_file(
                curve,
                row.text(Column::Point)?
                    .or(default)
                    .context("it is blank")?,
            )?)
        };
        rows.iter().zip(&encodings).map(point).collect()
    }

    fn write(
        &self,
        row: &Row<'_>,
        result: Result<Point>,
        lines: &mut Vec<u8>,
        tally: &mut Tally,
    ) -> Result<()> {
        match result {
            Ok(point) => {
                tally.points += 1;
                let hex = self.json.then(|| coordinates(&point)).flatten();
                let [x, y] = hex.as_ref().map_or([Field::Raw("null"); 2], |xy| {
                    xy.each_ref().map(|text| Field::Text(text))
                });
                let identity = Field::Raw(if point.is_identity() { "true" } else { "false" });
                row.write_result(
                    lines,
                    self.json,
                    [("identity", identity), ("x", x), ("y", y)],
                    Readable(&point),
                )?;
            }
            Err(error) => {
                tally.errors += 1;
                let cause = format!("{error:#}");
                let readable = format_args!("error: {}", printable(&cause));
                row.write_result(lines, self.json, [("error", Field::Text(&cause))], readable)?;
            }
        }
        Ok(())
    }
}
