//! `mul --batch` and `mul --points`: a point for each row.

use std::borrow::Cow;
use std::ops::AddAssign;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use escalar::internal::{Encoding, integer_from_file, point_from_file};
use escalar::{Curve, Integer, Point};
use escalar_chain::internal::{magnitude, quoted, recoder};

use super::args::Settings;
use super::{Readable, coordinates, is_at_infinity};
use crate::args::Common;
use crate::output::{Output, Status, note, printable};
use crate::rows::{Batch, Column, Curves, Field, Job, Row, Schema};

/// A short cell can stand for a scalar of 2^20 bits, so a chunk's are not all expanded together.
const SCALAR_BITS_AT_ONCE: u64 = 1 << 22;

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
        (Some(recoder), Some(k)) => recoder.check(&[magnitude(k)])?,
        (Some(recoder), None) => recoder.check_count(1)?,
        (None, _) => {}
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

/// The columns of a point's coordinates on this curve.
fn columns(curve: &Curve) -> &'static [Column] {
    match curve.coordinate_names().len() {
        2 => &[Column::X, Column::Y],
        _ => &[Column::S, Column::C, Column::D],
    }
}

/// Refuses a row with a cell such as `scalar2`, since its first product alone would be a wrong sum.
fn check_one_term(row: &Row<'_>) -> Result<()> {
    let is_of_another_term = |name: &&Cow<'_, str>| {
        let letters = name
            .to_lowercase()
            .replace(|c: char| !c.is_alphabetic(), "");
        let is_numbered = name.contains(|c: char| c.is_ascii_digit());
        matches!(&*letters, "scalar" | "point" | "k" if is_numbered)
            || matches!(
                &*letters,
                "scalarb" | "pointb" | "secondscalar" | "secondpoint"
            )
    };
    match row.unknown.iter().find(is_of_another_term) {
        Some(name) => bail!(
            "{} looks like a second term, but a row is one product; remove or rename it",
            quoted(name)
        ),
        None => Ok(()),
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
        for (row, point) in rows.iter().zip(self.points(curve, rows)) {
            accepted.push(self.own_scalar(row).context("scalar").and_then(|scalar| {
                let point = point.context("point")?;
                check_one_term(row)?;
                points.push(point);
                bits += scalar.as_ref().map_or(0, Integer::bits);
                scalars.extend(scalar);
                Ok(())
            }));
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

    /// `None` where all rows share one.
    fn own_scalar(&self, row: &Row<'_>) -> Result<Option<Integer>> {
        let own = row
            .text(Column::Scalar)?
            .map(integer_from_file)
            .transpose()?;
        match (own, &self.scalar) {
            (Some(own), Some(shared)) if own != *shared => bail!("the row's contradicts K"),
            (_, Some(_)) => Ok(None),
            (own, None) => {
                let own = own.context("it is blank")?;
                recoder(&self.settings.method)
                    .map_or(Ok(()), |method| method.check(&[magnitude(&own)]))?;
                Ok(Some(own))
            }
        }
    }

    fn point_from_text(&self, curve: &Curve, row: &Row<'_>) -> Result<Point> {
        let cells = columns(curve).iter().map(|column| row.text(*column));
        let cells: Vec<&str> = cells.filter_map(Result::transpose).collect::<Result<_>>()?;
        let names = || curve.coordinate_names().join(" and ");
        let others = [
            Column::Key,
            Column::R,
            Column::X,
            Column::Y,
            Column::S,
            Column::C,
            Column::D,
        ];
        let text = match (row.text(Column::Point)?, cells.len()) {
            (Some(text), 0) => text,
            (None, len) if len == columns(curve).len() => &cells.join(";"),
            // The command itself prints null coordinates, for the identity.
            (None, 0)
                if (columns(curve).iter().chain([&Column::Point])).any(|own| row.is_null(*own)) =>
            {
                bail!("it is null; write O for the identity, or G for the generator")
            }
            (None, 0)
                if self.scalar.is_some() || columns(curve).iter().any(|own| row.names(*own)) =>
            {
                bail!("it is blank")
            }
            // G must not stand in for a point under another name.
            (None, 0)
                if !row.has(Column::Point)
                    && (!row.unknown.is_empty()
                        || row.has_unknown_null
                        || others.iter().any(|other| row.names(*other))) =>
            {
                bail!(
                    "there is no column point, nor {}; add one, and leave it blank for G",
                    names()
                )
            }
            (None, 0) => "G",
            _ => bail!(
                "give either point, or {} {}",
                if columns(curve).len() == 2 {
                    "both"
                } else {
                    "all of"
                },
                names()
            ),
        };
        Ok(point_from_file(curve, text)?)
    }

    /// Points in hex are decoded together, so that compressed ones use the lanes.
    fn points(&self, curve: &Curve, rows: &[&Row<'_>]) -> Vec<Result<Point>> {
        let as_bytes = |row: &&Row<'_>| {
            let text = row
                .text(Column::Point)
                .ok()?
                .filter(|text| text.bytes().all(|c| c.is_ascii_hexdigit()))?;
            let is_alone = !columns(curve).iter().any(|column| row.has(*column));
            Encoding::Hex.decode(text).ok().filter(|_| is_alone)
        };
        let encodings: Vec<_> = rows.iter().map(as_bytes).collect();
        let bytes: Vec<&[u8]> = encodings.iter().flatten().map(Vec::as_slice).collect();
        let mut decoded = Point::from_sec1_batch(curve, &bytes).into_iter();
        let point = |(row, encoding): (&&Row<'_>, &Option<_>)| match encoding
            .as_ref()
            .and_then(|_| decoded.next())
        {
            Some(point) => Ok(point?),
            None => self.point_from_text(curve, row),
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
