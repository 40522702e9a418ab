//! Points as bytes (SEC 1, Section 2.3.3; Zcash's form on BLS12-381) and as text.

use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::internal::{from_bigint, magnitude, to_bigint};

use super::text::Encoding;
use crate::batch::deal;
use crate::curve::Xy;
use crate::error::{Result, bail, error};
use crate::{Curve, Integer, Point};

/// Whether `len` bytes could be a point of this curve.
pub(super) fn is_point_length(curve: &Curve, len: usize) -> bool {
    let coordinate = curve.parameters().coordinate_len();
    [1, coordinate + 1, 2 * coordinate, 2 * coordinate + 1].contains(&len)
        || has_zcash_form(curve) && len == coordinate
}

fn has_zcash_form(curve: &Curve) -> bool {
    curve.name() == Some("BLS12-381")
}

/// Whether the first byte and the length are those of a compressed or uncompressed SEC 1 point.
pub fn is_sec1(curve: &Curve, bytes: &[u8]) -> bool {
    let len = curve.parameters().coordinate_len();
    matches!(bytes, [2 | 3, x @ ..] if x.len() == len)
        || matches!(bytes, [4, xy @ ..] if xy.len() == 2 * len)
}

/// An encoding, read as far as its square root.
enum Parsed {
    Whole(Point),
    Compressed(Integer, Root),
}

/// Which of the two y is meant.
#[derive(Clone, Copy)]
enum Root {
    Odd(bool),
    Larger(bool),
}

pub(crate) fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Point> {
    complete(curve, parse(curve, bytes)?, |x| {
        curve.engine().ys_for(&[x]).pop()?
    })
}

/// The same for many, with their square roots in lanes.
pub(crate) fn many_from_bytes(curve: &Curve, encodings: &[&[u8]]) -> Vec<Result<Point>> {
    let parsed: Vec<_> = encodings.iter().map(|bytes| parse(curve, bytes)).collect();
    let xs = parsed.iter().filter_map(|parsed| match parsed {
        Ok(Parsed::Compressed(x, _)) => Some(x),
        _ => None,
    });
    let mut ys = deal(curve, &xs.collect::<Vec<_>>(), |engine, xs| {
        engine.ys_for(xs)
    })
    .into_iter();
    parsed
        .into_iter()
        .map(|parsed| complete(curve, parsed?, |_| ys.next()?))
        .collect()
}

fn parse(curve: &Curve, bytes: &[u8]) -> Result<Parsed> {
    let len = curve.parameters().coordinate_len();
    let both = |xy: &[u8]| {
        let (x, y) = xy.split_at(len);
        curve
            .point(Integer::from_be_bytes(x), Integer::from_be_bytes(y))
            .map(Parsed::Whole)
    };
    match *bytes {
        [0] => Ok(Parsed::Whole(curve.identity())),
        [flags, ..]
            if has_zcash_form(curve) && flags >> 5 != 0 && bytes.len().is_multiple_of(len) =>
        {
            from_zcash(curve, bytes)
        }
        [tag @ (2 | 3), ref x @ ..] if x.len() == len => {
            compressed(curve, Integer::from_be_bytes(x), Root::Odd(tag == 3))
        }
        [tag @ (4 | 6 | 7), ref xy @ ..] if xy.len() == 2 * len => {
            if tag != 4 && tag & 1 != xy[2 * len - 1] & 1 {
                bail!("a hybrid point whose first byte contradicts its y");
            }
            both(xy)
        }
        _ if bytes.len() == 2 * len => both(bytes),
        _ if is_point_length(curve, bytes.len()) => {
            bail!(
                "the first byte does not suit a point of {} bytes",
                bytes.len()
            )
        }
        _ => bail!(
            "a point on {} takes {} bytes (compressed), {} (uncompressed) or {} (bare x and y), not {}",
            curve.label(),
            len + 1,
            2 * len + 1,
            2 * len,
            bytes.len()
        ),
    }
}

fn is_odd(value: &Integer) -> bool {
    magnitude(value).window(0) & 1 == 1
}

fn compressed(curve: &Curve, x: Integer, root: Root) -> Result<Parsed> {
    curve.check_coordinate("x", &x)?;
    Ok(Parsed::Compressed(x, root))
}

fn complete(
    curve: &Curve,
    parsed: Parsed,
    y_for: impl FnOnce(&Integer) -> Option<Integer>,
) -> Result<Point> {
    let (x, root) = match parsed {
        Parsed::Whole(point) => return Ok(point),
        Parsed::Compressed(x, root) => (x, root),
    };
    let Some(y) = y_for(&x).filter(|y| !(y.is_zero() && matches!(root, Root::Odd(true)))) else {
        bail!(
            "the point is not on {}: no such y goes with its x",
            curve.label()
        );
    };
    let point = Point::trusted(curve, Some(Xy { x, y }));
    let is_meant = match root {
        Root::Odd(odd) => point.y().is_some_and(is_odd) == odd,
        Root::Larger(larger) => (point.y() > (-&point).y()) == larger,
    };
    Ok(if is_meant { point } else { -point })
}

pub(super) fn decompress(curve: &Curve, x: Integer, odd: bool) -> Result<Point> {
    complete(curve, compressed(curve, x, Root::Odd(odd))?, |x| {
        curve.engine().ys_for(&[x]).pop()?
    })
}

/// The top three bits say: compressed, identity, the larger y.
fn from_zcash(curve: &Curve, bytes: &[u8]) -> Result<Parsed> {
    let mut rest = bytes.to_vec();
    rest[0] &= 0x1f;
    let x = Integer::from_be_bytes(&rest);
    match (bytes[0] >> 5, bytes.len()) {
        (0b110, 48) | (0b010, 96) if x.is_zero() => Ok(Parsed::Whole(curve.identity())),
        (flags @ (0b100 | 0b101), 48) => compressed(curve, x, Root::Larger(flags == 0b101)),
        _ => bail!("the flag bits do not suit this BLS12-381 point"),
    }
}

pub(crate) fn to_sec1(point: &Point, compressed: bool) -> Vec<u8> {
    let len = point.curve().parameters().coordinate_len();
    match point.xy() {
        None => vec![0],
        Some(Xy { x, y }) if compressed => {
            [vec![2 + u8::from(is_odd(y))], x.to_be_bytes(len)].concat()
        }
        Some(Xy { x, y }) => [vec![4], x.to_be_bytes(len), y.to_be_bytes(len)].concat(),
    }
}

pub(crate) fn from_text(curve: &Curve, text: &str) -> Result<Point> {
    read_text(curve, text, |text| Ok(text.parse()?))
}

/// A point as a file holds it, where a spreadsheet may have rewritten the coordinates.
pub fn from_file(curve: &Curve, text: &str) -> Result<Point> {
    read_text(curve, text, super::number::from_file)
}

fn read_text(curve: &Curve, text: &str, integer: fn(&str) -> Result<Integer>) -> Result<Point> {
    let text = text.trim();
    match text {
        "O" | "o" => return Ok(curve.identity()),
        "G" | "g" => {
            let missing =
                || error!("the curve has no generator: give a point, or g=x,y in its spec");
            return curve.generator().ok_or_else(missing);
        }
        _ => {}
    }
    let Some((mut x, mut y)) = text
        .split_once([';', '\t'])
        .filter(|(x, _)| !x.ends_with(','))
        .or(text.split_once(','))
    else {
        let bytes = Encoding::Hex.decode(text);
        return from_bytes(
            curve,
            &bytes.map_err(|e| e.within("a point is G, O, x,y or hex"))?,
        );
    };
    // "(x, y)", as opposed to "(1+2)*3, (4)".
    if x.matches('(').count() > x.matches(')').count()
        && let (Some(left), Some(right)) = (x.strip_prefix('('), y.strip_suffix(')'))
    {
        (x, y) = (left, right);
    }
    let coordinate = |text: &str| -> Result<Integer> {
        let value = integer(text)?;
        if !value.is_negative() {
            return Ok(value);
        }
        Ok(from_bigint(&(to_bigint(&value) + to_bigint(curve.prime()))))
    };
    curve.point(coordinate(x)?, coordinate(y)?)
}
