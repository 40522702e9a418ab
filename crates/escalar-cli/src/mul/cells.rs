//! The scalar and the point of a row.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use escalar::internal::{Encoding, integer_from_file, point_from_file};
use escalar::{Curve, Integer, Point};
use escalar_chain::internal::quoted;

use super::args::Settings;
use crate::rows::{Column, Row};

/// A short cell can stand for a scalar of 2^20 bits, so a chunk's are not all expanded together.
pub(super) const SCALAR_BITS_AT_ONCE: u64 = 1 << 22;

/// The columns of a point's coordinates on this curve.
fn columns(curve: &Curve) -> &'static [Column] {
    match curve.coordinate_names().len() {
        2 => &[Column::X, Column::Y],
        _ => &[Column::S, Column::C, Column::D],
    }
}

/// Refuses a row with a cell such as `scalar2`, since its first product alone would be a wrong sum.
pub(super) fn check_one_term(row: &Row<'_>) -> Result<()> {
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

/// `None` where all rows share one.
pub(super) fn own_scalar(
    row: &Row<'_>,
    shared: Option<&Integer>,
    settings: &Settings,
) -> Result<Option<Integer>> {
    let own = row
        .text(Column::Scalar)?
        .map(integer_from_file)
        .transpose()?;
    match (own, shared) {
        (Some(own), Some(shared)) if own != *shared => bail!("the row's contradicts K"),
        (_, Some(_)) => Ok(None),
        (own, None) => {
            let own = own.context("it is blank")?;
            settings.check(&own)?;
            Ok(Some(own))
        }
    }
}

fn point_from_text(curve: &Curve, row: &Row<'_>, blank_is_g: bool) -> Result<Point> {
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
        (None, 0) if !blank_is_g || columns(curve).iter().any(|own| row.names(*own)) => {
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
pub fn points(curve: &Curve, rows: &[&Row<'_>], blank_is_g: bool) -> Vec<Result<Point>> {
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
        None => point_from_text(curve, row, blank_is_g),
    };
    rows.iter().zip(&encodings).map(point).collect()
}
