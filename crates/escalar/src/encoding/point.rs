//! Points as bytes (SEC 1, Section 2.3.3; Zcash's form on BLS12-381) and as text.

use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::internal::{from_bigint, magnitude, to_bigint};

use super::text::Encoding;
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

pub(crate) fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Point> {
    let len = curve.parameters().coordinate_len();
    let both = |xy: &[u8]| {
        let (x, y) = xy.split_at(len);
        curve.point(Integer::from_be_bytes(x), Integer::from_be_bytes(y))
    };
    match *bytes {
        [0] => Ok(curve.identity()),
        [flags, ..]
            if has_zcash_form(curve) && flags >> 5 != 0 && bytes.len().is_multiple_of(len) =>
        {
            from_zcash(curve, bytes)
        }
        [tag @ (2 | 3), ref x @ ..] if x.len() == len => {
            decompress(curve, Integer::from_be_bytes(x), tag == 3)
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

/// One of the points with this x.
fn lift(curve: &Curve, x: Integer) -> Result<Point> {
    curve.check_coordinate("x", &x)?;
    let Some(y) = curve.engine().y_for(&x) else {
        bail!(
            "the point is not on {}: no y goes with its x",
            curve.label()
        );
    };
    Ok(Point::trusted(curve, Some(Xy { x, y })))
}

pub(super) fn decompress(curve: &Curve, x: Integer, odd: bool) -> Result<Point> {
    let point = lift(curve, x)?;
    match point.y() {
        Some(y) if is_odd(y) == odd => Ok(point),
        Some(y) if !y.is_zero() => Ok(-point),
        _ => bail!(
            "the point is not on {}: no odd y goes with its x",
            curve.label()
        ),
    }
}

/// The top three bits say: compressed, identity, the larger y.
fn from_zcash(curve: &Curve, bytes: &[u8]) -> Result<Point> {
    let mut rest = bytes.to_vec();
    rest[0] &= 0x1f;
    let x = Integer::from_be_bytes(&rest);
    match (bytes[0] >> 5, bytes.len()) {
        (0b110, 48) | (0b010, 96) if x.is_zero() => Ok(curve.identity()),
        (flags @ (0b100 | 0b101), 48) => {
            let point = lift(curve, x)?;
            let opposite = -&point;
            let is_larger = point.y() > opposite.y();
            Ok(if is_larger == (flags == 0b101) {
                point
            } else {
                opposite
            })
        }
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
    let Some((mut x, mut y)) = text.split_once([',', ';', '\t']) else {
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
        let value: Integer = text.parse()?;
        if !value.is_negative() {
            return Ok(value);
        }
        Ok(from_bigint(&(to_bigint(&value) + to_bigint(curve.prime()))))
    };
    curve.point(coordinate(x)?, coordinate(y)?)
}
