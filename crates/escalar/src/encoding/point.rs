//! Points as bytes (SEC 1, Section 2.3.3; Zcash's form on BLS12-381; RFC 8032) and as text.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use escalar_chain::internal::{from_bigint, magnitude, to_bigint};
use escalar_curve::form::Form;
use escalar_engine::{Place, Xy};

use super::hints::{self, Input};
use super::text::Encoding;
use crate::error::{Error, Result, bail, error};
use crate::{Curve, Integer, Point};

/// What a point without affine coordinates starts with in text.
const AT_INFINITY: &str = "infinity:";

impl Point {
    /// Reads SEC 1's encodings (`00`, compressed, uncompressed, hybrid) or bare x‖y. On BLS12-381
    /// it also reads the 48- and 96-byte forms of Zcash.
    ///
    /// Other forms than Weierstrass's have `00`, and their coordinates with or without `04` in front.
    /// edwards25519 and edwards448 also have RFC 8032's encoding.
    ///
    /// # Errors
    ///
    /// If the length or first byte is wrong, a coordinate is not below p, or the point is not on
    /// the curve.
    pub fn from_sec1(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        from_bytes(curve, bytes)
    }

    /// [`Point::from_sec1`] on each encoding. Compressed ones take their square roots in lanes.
    pub fn from_sec1_batch(curve: &Curve, encodings: &[&[u8]]) -> Vec<Result<Self>> {
        many_from_bytes(curve, encodings)
    }

    /// The SEC 1 encoding.
    ///
    /// On other forms than Weierstrass's, only edwards25519 and edwards448 are compressed, as in
    /// RFC 8032. A point at infinity other than the identity has no encoding, and gives no bytes.
    pub fn to_sec1(&self, compressed: bool) -> Vec<u8> {
        to_sec1(self, compressed)
    }
}

impl Curve {
    /// Reads `G`, `O`, the integers `x,y` or `s,c,d` (a negative one counts back from p), the hex of
    /// an encoding that [`Point::from_sec1`] takes, or whatever a [`Point`] prints.
    ///
    /// # Errors
    ///
    /// If the text is none of these, or the point is not on the curve.
    pub fn parse_point(&self, text: &str) -> Result<Point> {
        read_text(self, text, |text| Ok(text.parse()?))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (prefix, xy) = match self.place() {
            Place::Identity => return f.write_str("O"),
            Place::Affine(xy) => ("", xy),
            Place::AtInfinity(image) => (AT_INFINITY, image),
        };
        write!(f, "{prefix}{:#x}", xy.x)?;
        xy.values()
            .skip(1)
            .try_for_each(|value| write!(f, ",{value:#x}"))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point({self} on {})", self.curve())
    }
}

/// Whether `len` bytes could be a point of this curve.
pub(super) fn is_point_length(curve: &Curve, len: usize) -> bool {
    let coordinate = curve.parameters().coordinate_len();
    [1, coordinate + 1, 2 * coordinate, 2 * coordinate + 1].contains(&len)
        || has_zcash_form(curve) && len == coordinate
        || rfc8032_len(curve) == Some(len)
}

fn has_zcash_form(curve: &Curve) -> bool {
    curve.name() == Some("BLS12-381")
}

fn rfc8032_len(curve: &Curve) -> Option<usize> {
    matches!(curve.name(), Some("edwards25519" | "edwards448"))
        .then(|| curve.prime().bits() as usize / 8 + 1)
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
    /// With the x of the curve, or of its twin.
    Compressed(Integer, Root),
}

/// Which of the two points is meant.
#[derive(Clone, Copy)]
enum Root {
    Odd(bool),
    Larger(bool),
    /// Of the Edwards curve's own x.
    OddX(bool),
}

pub(crate) fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Point> {
    complete(curve, parse(curve, bytes)?, |x| {
        curve.dispatcher().ys_for(&[x]).pop()?
    })
}

/// Only the encodings whose first byte says what follows, as in a SubjectPublicKeyInfo.
pub(super) fn from_prefixed(curve: &Curve, bytes: &[u8]) -> Result<Point> {
    let is_bare = bytes.len() == 2 * curve.parameters().coordinate_len() && !is_sec1(curve, bytes);
    if is_bare || !matches!(bytes, [0 | 2..=4 | 6 | 7, ..]) {
        bail!("the key's point is not SEC 1: it lacks the first byte 02, 03 or 04");
    }
    from_bytes(curve, bytes)
}

/// [`from_bytes`] for many, with their square roots in lanes.
pub(crate) fn many_from_bytes(curve: &Curve, encodings: &[&[u8]]) -> Vec<Result<Point>> {
    let parsed: Vec<_> = encodings.iter().map(|bytes| parse(curve, bytes)).collect();
    let xs = parsed.iter().filter_map(|parsed| match parsed {
        Ok(Parsed::Compressed(x, _)) => Some(x),
        _ => None,
    });
    let mut ys = curve
        .dispatcher()
        .ys_for(&xs.collect::<Vec<_>>())
        .into_iter();
    parsed
        .into_iter()
        .map(|parsed| complete(curve, parsed?, |_| ys.next()?))
        .collect()
}

fn parse(curve: &Curve, bytes: &[u8]) -> Result<Parsed> {
    if curve.parameters().form != Form::Weierstrass {
        return parse_on_other_form(curve, bytes);
    }
    let len = curve.parameters().coordinate_len();
    let both = |xy: &[u8]| {
        let (x, y) = xy.split_at(len);
        at(curve, &[x, y].map(Integer::from_be_bytes)).map(Parsed::Whole)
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
        _ => {
            let error = error!(
                "a point on {} takes {} bytes (compressed), {} (uncompressed) or {} (bare x and y), not {}",
                curve.label(),
                len + 1,
                2 * len + 1,
                2 * len,
                bytes.len()
            );
            Err(hints::explain(Input::Bytes, bytes, error))
        }
    }
}

fn at(curve: &Curve, coordinates: &[Integer]) -> Result<Point> {
    let point = curve.point_at(coordinates.iter().cloned());
    point.map_err(|error| hints::explain_coordinates(curve, coordinates, error))
}

fn parse_on_other_form(curve: &Curve, bytes: &[u8]) -> Result<Parsed> {
    let len = curve.parameters().coordinate_len();
    let all = len * curve.coordinate_names().len();
    let whole = |bytes: &[u8]| {
        curve
            .point_at(bytes.chunks(len).map(Integer::from_be_bytes))
            .map(Parsed::Whole)
    };
    match (bytes, rfc8032_len(curve)) {
        ([0], _) => Ok(Parsed::Whole(curve.identity())),
        ([4, rest @ ..], _) if rest.len() == all => whole(rest),
        _ if bytes.len() == all => whole(bytes),
        (_, Some(own)) if bytes.len() == own => from_rfc8032(curve, bytes),
        (_, own) => bail!(
            "a point on {} takes {}{} bytes (04 and its coordinates) or {all} (without the 04), not {}",
            curve.label(),
            own.map(|own| format!("{own} bytes (RFC 8032), "))
                .unwrap_or_default(),
            all + 1,
            bytes.len()
        ),
    }
}

/// y in little-endian, with the parity of x in the top bit.
fn from_rfc8032(curve: &Curve, bytes: &[u8]) -> Result<Parsed> {
    let mut y: Vec<u8> = bytes.iter().rev().copied().collect();
    let is_odd = y[0] >> 7 == 1;
    y[0] &= 0x7f;
    let y = Integer::from_be_bytes(&y);
    curve.check_coordinate("y", &y)?;
    match curve.dispatcher().maps().x_for_edwards_y(&y) {
        Some(x) => Ok(Parsed::Compressed(x, Root::OddX(is_odd))),
        None if is_odd => Err(no_such_point(curve, Root::OddX(true))),
        None => Ok(Parsed::Whole(curve.identity())),
    }
}

fn no_such_point(curve: &Curve, root: Root) -> Error {
    let [missing, given] = if matches!(root, Root::OddX(_)) {
        ['x', 'y']
    } else {
        ['y', 'x']
    };
    error!(
        "the point is not on {}: no such {missing} goes with its {given}",
        curve.label()
    )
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
    // A point with y = 0 is its own opposite, and counts as even.
    let wants_odd = matches!(root, Root::Odd(true) | Root::OddX(true));
    let y = y_for(&x).filter(|y| !(y.is_zero() && wants_odd));
    let xy = Xy::new(x, y.ok_or_else(|| no_such_point(curve, root))?);
    let mut place = Place::Affine(xy);
    if let Root::OddX(_) = root {
        place = curve.dispatcher().maps().back(&place);
    }
    let point = Point::trusted(curve, place);
    let is_meant = match root {
        Root::Odd(odd) => point.y().is_some_and(is_odd) == odd,
        Root::Larger(larger) => (point.y() > (-&point).y()) == larger,
        Root::OddX(odd) => point.x().is_some_and(is_odd) == odd,
    };
    Ok(if is_meant { point } else { -point })
}

pub(super) fn decompress(curve: &Curve, x: Integer, odd: bool) -> Result<Point> {
    if curve.parameters().form != Form::Weierstrass {
        bail!(
            "a point of the form {} cannot be given by its x",
            curve.form()
        );
    }
    complete(curve, compressed(curve, x, Root::Odd(odd))?, |x| {
        curve.dispatcher().ys_for(&[x]).pop()?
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

fn to_sec1(point: &Point, compressed: bool) -> Vec<u8> {
    let (curve, parameters) = (point.curve(), point.curve().parameters());
    if let (true, Some(len), Some(Xy { x, y, .. })) =
        (compressed, rfc8032_len(curve), point.affine())
    {
        let mut bytes = y.to_be_bytes(len);
        bytes[0] |= u8::from(is_odd(x)) << 7;
        bytes.reverse();
        return bytes;
    }
    let len = parameters.coordinate_len();
    match point.xy() {
        None => point.is_identity().then_some(0).into_iter().collect(),
        Some(Xy { x, y, .. }) if compressed && parameters.form == Form::Weierstrass => {
            [vec![2 + u8::from(is_odd(y))], x.to_be_bytes(len)].concat()
        }
        Some(xy) => [4]
            .into_iter()
            .chain(xy.values().flat_map(|value| value.to_be_bytes(len)))
            .collect(),
    }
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
    if let Some(image) = text
        .strip_prefix(AT_INFINITY)
        .filter(|image| !image.contains(':'))
    {
        let image = read_text(&curve.as_weierstrass(), image, integer)?;
        let point = Point::trusted(curve, curve.dispatcher().maps().back(image.place()));
        if point.is_identity() || point.xy().is_some() {
            bail!("{} has no such point at infinity", curve.label());
        }
        return Ok(point);
    }
    let is_apart = |(x, _): &(&str, &str)| !x.ends_with(',');
    let separators = match text.split_once([';', '\t']).filter(is_apart) {
        Some(_) => &[';', '\t'][..],
        None => &[','],
    };
    let mut parts: Vec<&str> = text
        .split(separators)
        .filter(|part| separators == [','] || !part.is_empty())
        .collect();
    let [first, .., last] = &mut parts[..] else {
        let bytes = Encoding::Hex.decode(text);
        return from_bytes(
            curve,
            &bytes.map_err(|e| e.within("a point is G, O, x,y or hex"))?,
        );
    };
    // "(x, y)", as opposed to "(1+2)*3, (4)".
    if first.matches('(').count() > first.matches(')').count()
        && let (Some(left), Some(right)) = (first.strip_prefix('('), last.strip_suffix(')'))
    {
        (*first, *last) = (left, right);
    }
    let coordinate = |text: &str| -> Result<Integer> {
        let value = integer(text)?;
        if !value.is_negative() {
            return Ok(value);
        }
        Ok(from_bigint(&(to_bigint(&value) + to_bigint(curve.prime()))))
    };
    // One more than any form has is enough to refuse.
    let coordinates = parts.into_iter().take(4).map(coordinate);
    at(curve, &coordinates.collect::<Result<Vec<_>>>()?)
}
