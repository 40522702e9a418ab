//! `mul --batch` and `mul --points`: a point for each row.

use std::ops::AddAssign;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use escalar::{Curve, Integer, Point};
use escalar_chain::internal::recoder;

use super::args::Settings;
use super::cells::{self, SCALAR_BITS_AT_ONCE, check_one_term, own_scalar};
use super::{Readable, coordinates, is_at_infinity};
use crate::args::Common;
use crate::output::{Output, Status, note, printable};
use crate::rows::{Batch, Curves, Field, Job, Row, Schema};

struct Flags {
    curves: Curves,
    settings: Settings,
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
    settings: Settings,
    common: &Common,
    out: &mut Output,
) -> Result<Status> {
    // Settings that suit no row fail here, and not on every row.
    match (recoder(&settings.method), &scalar) {
        (_, Some(k)) => settings.check(k)?,
        (Some(recoder), None) => recoder.check_count(1)?,
        (None, None) => {}
    }
    curve
        .as_ref()
        .map(|curve| settings.multiplier(curve))
        .transpose()?;
    let batch = match scalar {
        Some(_) => Batch::open("points", path, Schema::Points)?,
        None => Batch::open("batch", path, Schema::Products)?,
    };
    let flags = Flags {
        curves: Curves::new(curve, common.backend),
        settings,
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
        self.curves.for_groups(rows, lines, |rows, curve, lines| {
            let curve = curve
                .and_then(|curve| curve.context("the row has no curve, and there is no --curve"));
            let results = match curve {
                Ok(curve) => self.products(&curve, rows)?,
                Err(error) => rows.iter().map(|_| Err(anyhow!("{error:#}"))).collect(),
            };
            rows.iter()
                .zip(results)
                .try_for_each(|(row, result)| self.write(row, result, lines, &mut tally))
        })?;
        Ok(tally)
    }
}

impl Flags {
    fn products(&self, curve: &Curve, rows: &[&Row<'_>]) -> Result<Vec<Result<Point>>> {
        let multiplier = match self.settings.multiplier(curve) {
            Ok(multiplier) => multiplier,
            Err(error) => return Ok(rows.iter().map(|_| Err(error.clone().into())).collect()),
        };
        let (mut scalars, mut points, mut bits) = (Vec::new(), Vec::new(), 0);
        let (mut accepted, mut products) = (Vec::new(), Vec::new());
        for (row, point) in rows
            .iter()
            .zip(cells::points(curve, rows, self.scalar.is_none()))
        {
            accepted.push(
                own_scalar(row, self.scalar.as_ref(), &self.settings)
                    .context("scalar")
                    .and_then(|scalar| {
                        let point = point.context("point")?;
                        check_one_term(row)?;
                        points.push(point);
                        bits += scalar.as_ref().map_or(0, Integer::bits);
                        scalars.extend(scalar);
                        Ok(())
                    }),
            );
            if bits > SCALAR_BITS_AT_ONCE || accepted.len() == rows.len() {
                products.extend(match &self.scalar {
                    Some(k) => multiplier.mul_points_vartime(k, &points)?,
                    None => multiplier
                        .mul_each_vartime(&scalars.iter().zip(&points).collect::<Vec<_>>())?,
                });
                (scalars, points, bits) = (Vec::new(), Vec::new(), 0);
            }
        }
        let mut products = products.into_iter();
        let product = |accepted: Result<()>| {
            accepted.and_then(|()| products.next().context("a product is missing"))
        };
        Ok(accepted.into_iter().map(product).collect())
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
                let mut values: Vec<_> = coordinates(&point).take_while(|_| self.json).collect();
                values.extend(
                    is_at_infinity(&point).then(|| ("at_infinity", Some(point.to_string()))),
                );
                let values = values.iter().map(|(name, value)| {
                    (
                        *name,
                        value.as_deref().map_or(Field::Raw("null"), Field::Text),
                    )
                });
                let identity = Field::Raw(if point.is_identity() { "true" } else { "false" });
                let fields = [("identity", identity)].into_iter().chain(values);
                row.write_result(lines, self.json, fields, Readable(&point))?;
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
