//! Points.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Neg;

use escalar_chain::internal::{from_words, magnitude};
use escalar_curve::form::Form;
use escalar_field::MAX_WORDS;
use escalar_field::words::{padded, sub_assign};

use crate::curve::{Maps, Xy};
use crate::engine::Summand;
use crate::error::Result;
use crate::route::Route;
use crate::{Backend, Curve, Integer, Multiplier, encoding};

/// A point of a [`Curve`]. The identity is an ordinary value.
///
/// It prints as `O`, or as its affine coordinates in hex, which [`Curve::parse_point`] reads back.
/// Some curves have a few more points without affine coordinates. Those print as `infinity:X,Y`,
/// with the coordinates of their image on the curve's Weierstrass twin.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Point {
    curve: Curve,
    place: Place,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Identity,
    Affine(Xy),
    /// With the coordinates of its image on the twin.
    AtInfinity(Xy),
}

/// What a point without affine coordinates starts with in text.
pub(crate) const AT_INFINITY: &str = "infinity:";

impl Point {
    /// `xy` must be on the curve, and `None` is the identity.
    pub(crate) fn trusted(curve: &Curve, xy: Option<Xy>) -> Self {
        let place = match xy {
            Some(xy) if curve.parameters().identity.as_ref() != Some(&xy) => Place::Affine(xy),
            _ => Place::Identity,
        };
        let curve = curve.clone();
        Self { curve, place }
    }

    pub(crate) fn at_infinity(curve: &Curve, image: Xy) -> Self {
        let (curve, place) = (curve.clone(), Place::AtInfinity(image));
        Self { curve, place }
    }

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
    /// not in the catalog. A key's `alg`, `use` and `key_ops` do not bind a point; see
    /// [`VerifyingKey::decode`](crate::ecdsa::VerifyingKey::decode).
    ///
    /// # Errors
    ///
    /// If the file is malformed or holds anything but one public key, if the key is on a curve
    /// other than `curve`, or if it needs a `curve` and has none.
    pub fn decode(file: &[u8], curve: Option<&Curve>) -> Result<Self> {
        encoding::key::from_file(file, curve).map(|key| key.point)
    }

    /// The SEC 1 encoding.
    ///
    /// On other forms than Weierstrass's, only edwards25519 and edwards448 are compressed, as in
    /// RFC 8032. A point at infinity other than the identity has no encoding, and gives no bytes.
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

    /// Whether it is the neutral element.
    pub fn is_identity(&self) -> bool {
        self.place == Place::Identity
    }

    /// Its affine coordinates in [0, p), in the order of [`Curve::coordinate_names`]; `None` if it
    /// is at infinity. The identity is, on Weierstrass, 3DIK and untwisted Hessian curves.
    pub fn coordinates(&self) -> Option<impl Iterator<Item = &Integer>> {
        self.affine().map(Xy::values)
    }

    /// The affine x, in [0, p); `None` at infinity, and on a Jacobi intersection.
    pub fn x(&self) -> Option<&Integer> {
        self.affine()
            .filter(|xy| xy.third.is_none())
            .map(|xy| &xy.x)
    }

    /// The affine y, in [0, p); `None` at infinity, and on a Jacobi intersection.
    pub fn y(&self) -> Option<&Integer> {
        self.affine()
            .filter(|xy| xy.third.is_none())
            .map(|xy| &xy.y)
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
        Route::default().sum(&self.curve, &[(k, self)], None).point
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

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    /// The coordinates, unless it is the identity or at infinity.
    pub(crate) fn xy(&self) -> Option<&Xy> {
        match &self.place {
            Place::Affine(xy) => Some(xy),
            _ => None,
        }
    }

    /// The coordinates, unless it is at infinity.
    pub(crate) fn affine(&self) -> Option<&Xy> {
        match &self.place {
            Place::Identity => self.curve.parameters().identity.as_ref(),
            _ => self.xy(),
        }
    }

    /// For a point of a Weierstrass curve.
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
        let (parameters, p) = (self.curve.parameters(), self.curve.prime());
        let flipped = match (&mut self.place, parameters.form) {
            (Place::Identity, _) => return self,
            (Place::AtInfinity(_), _) | (_, Form::Hessian | Form::TwistedHessian) => {
                let maps = Maps::new(&self.curve);
                return maps.back(&-maps.there(&self));
            }
            (Place::Affine(xy), Form::Weierstrass | Form::Dik) => &mut xy.y,
            (Place::Affine(xy), _) => &mut xy.x,
        };
        if !flipped.is_zero() {
            let [mut difference, subtrahend] =
                [p, flipped].map(|value| padded::<MAX_WORDS>(magnitude(value).words));
            sub_assign(&mut difference, &subtrahend);
            *flipped = from_words(&difference);
        }
        self
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::Identity => f.write_str("O"),
            Place::Affine(xy) => xy.fmt(f),
            Place::AtInfinity(image) => write!(f, "{AT_INFINITY}{image}"),
        }
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point({self} on {})", self.curve)
    }
}
