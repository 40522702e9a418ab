//! Points.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Neg;

use escalar_chain::internal::{from_words, magnitude};
use escalar_field::MAX_WORDS;
use escalar_field::words::{padded, sub_assign};

use crate::curve::Xy;
use crate::engine::Summand;
use crate::error::Result;
use crate::{Backend, Curve, Integer, Multiplier, encoding};

/// A point of a [`Curve`]. The identity is an ordinary value.
///
/// It prints as `O` or `x,y` in hex, which [`Curve::parse_point`] reads back.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Point {
    curve: Curve,
    xy: Option<Xy>,
}

impl Point {
    /// `xy` must be on the curve.
    pub(crate) fn trusted(curve: &Curve, xy: Option<Xy>) -> Self {
        let curve = curve.clone();
        Self { curve, xy }
    }

    /// Reads SEC 1's encodings (`00`, compressed, uncompressed, hybrid) or bare x‖y. On BLS12-381
    /// it also reads the 48- and 96-byte forms of Zcash.
    ///
    /// # Errors
    ///
    /// If the length or first byte is wrong, a coordinate is not below p, or the point is not on
    /// the curve.
    pub fn from_sec1(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        encoding::point::from_bytes(curve, bytes)
    }

    /// [`Point::from_sec1`] on each encoding. Compressed ones take their square roots in lanes.
    pub fn from_sec1_batch(curve: &Curve, encodings: &[&[u8]]) -> Vec<Result<Self>> {
        encoding::point::many_from_bytes(curve, encodings)
    }

    /// Reads a public key in any form: SPKI or a certificate (PEM or DER), JWK, COSE, or what
    /// [`Point::from_sec1`] takes. The binary forms may be written in hex or base64, and a
    /// bare point also as `x,y`.
    ///
    /// With a `curve`, a bare point is read on it, and so is a key whose explicit parameters are
    /// not in the catalog.
    ///
    /// # Errors
    ///
    /// If the file is malformed or holds anything but one public key, if the key is on a curve
    /// other than `curve`, or if it needs a `curve` and has none.
    pub fn decode(file: &[u8], curve: Option<&Curve>) -> Result<Self> {
        encoding::key::from_file(file, curve)
    }

    /// The SEC 1 encoding.
    pub fn to_sec1(&self, compressed: bool) -> Vec<u8> {
        encoding::point::to_sec1(self, compressed)
    }

    /// Its curve.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    /// The same point, with its curve on another back end.
    ///
    /// # Errors
    ///
    /// If this CPU lacks that back end.
    pub fn with_backend(self, backend: Backend) -> Result<Self> {
        let curve = self.curve.with_backend(backend)?;
        Ok(Self { curve, ..self })
    }

    /// Whether it is the point at infinity.
    pub fn is_identity(&self) -> bool {
        self.xy.is_none()
    }

    /// The affine x, in [0, p); `None` for the identity.
    pub fn x(&self) -> Option<&Integer> {
        self.xy().map(|xy| &xy.x)
    }

    /// The affine y, in [0, p); `None` for the identity.
    pub fn y(&self) -> Option<&Integer> {
        self.xy().map(|xy| &xy.y)
    }

    /// \[k\]P for any integer k, by the fastest measured method. **The time taken reveals k.**
    ///
    /// [`Multiplier`] offers other methods, sums, and a limit on the length of k.
    ///
    /// # Panics
    ///
    /// If k has 2^31 bits or more.
    #[must_use]
    pub fn mul_vartime(&self, k: &Integer) -> Self {
        assert!(k.bits() < 1 << 31, "the scalar has 2^31 bits or more");
        let sum = self.curve.engine().sum(None, &[self.times(k)]);
        Self::trusted(&self.curve, sum.point)
    }

    /// P + Q, in variable time.
    ///
    /// # Errors
    ///
    /// If the points are on different curves.
    pub fn add_vartime(&self, other: &Self) -> Result<Self> {
        let one = Integer::from(1);
        Multiplier::new(&self.curve).sum_vartime(&[(&one, self), (&one, other)])
    }

    pub(crate) fn xy(&self) -> Option<&Xy> {
        self.xy.as_ref()
    }

    pub(crate) fn times<'a>(&'a self, k: &'a Integer) -> Summand<'a> {
        Summand {
            k,
            point: self.xy(),
        }
    }
}

impl Neg for &Point {
    type Output = Point;

    fn neg(self) -> Point {
        -self.clone()
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(mut self) -> Self {
        if let Some(xy) = self.xy.as_mut().filter(|xy| !xy.y.is_zero()) {
            let [mut y, subtrahend] = [self.curve.prime(), &xy.y]
                .map(|value| padded::<MAX_WORDS>(magnitude(value).words));
            sub_assign(&mut y, &subtrahend);
            xy.y = from_words(&y);
        }
        self
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.xy {
            Some(Xy { x, y }) => write!(f, "{x:#x},{y:#x}"),
            None => f.write_str("O"),
        }
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point({self} on {})", self.curve)
    }
}
