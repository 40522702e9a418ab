//! Points. `multiplier.rs` has their arithmetic, and `encoding/` reads and prints them.

use core::ops::Neg;

use escalar_chain::internal::{from_words, magnitude};
use escalar_curve::form::Form;
use escalar_engine::{Place, Xy};
use escalar_field::MAX_WORDS;
use escalar_field::words::{padded, sub_assign};

use crate::error::{Result, bail};
use crate::{Backend, Curve, Integer};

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

impl Curve {
    /// The generator G, if one was given.
    pub fn generator(&self) -> Option<Point> {
        Some(Point::trusted(self, self.parameters().generator.clone()?))
    }

    /// The identity, O.
    pub fn identity(&self) -> Point {
        Point::trusted(self, Place::Identity)
    }

    /// The point (x, y). It need not be in the generator's subgroup.
    ///
    /// # Errors
    ///
    /// If a coordinate is not in [0, p), or the point is not on the curve.
    pub fn point(&self, x: Integer, y: Integer) -> Result<Point> {
        self.point_at([x, y])
    }

    /// The point with these affine coordinates, in the order of [`Curve::coordinate_names`].
    ///
    /// # Errors
    ///
    /// If their number is wrong, one is not in [0, p), or the point is not on the curve.
    pub fn point_at(&self, coordinates: impl IntoIterator<Item = Integer>) -> Result<Point> {
        let (mut values, names) = (coordinates.into_iter(), self.coordinate_names());
        let xy = Xy::from_values(values.by_ref());
        let Some(xy) =
            xy.filter(|xy| xy.values().count() == names.len() && values.next().is_none())
        else {
            bail!(
                "a point of the form {} has the coordinates {}",
                self.form(),
                names.join(",")
            );
        };
        (names.iter().zip(xy.values()))
            .try_for_each(|(name, value)| self.check_coordinate(name, value))?;
        if !self.dispatcher().contains(&xy) {
            bail!("the point is not on {}", self.label());
        }
        Ok(Point::trusted(self, self.parameters().place(xy)))
    }

    pub(crate) fn check_own(&self, point: &Point) -> Result<()> {
        if point.curve != *self {
            bail!("a point is on {}, not on {self}", point.curve);
        }
        Ok(())
    }
}

impl Point {
    /// `place` must be on the curve.
    pub(crate) fn trusted(curve: &Curve, place: Place) -> Self {
        let curve = curve.clone();
        Self { curve, place }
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

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    pub(crate) fn into_place(self) -> Place {
        self.place
    }

    /// The coordinates, unless it is the identity or at infinity.
    pub(crate) fn xy(&self) -> Option<&Xy> {
        self.place.xy()
    }

    /// The coordinates, unless it is at infinity.
    pub(crate) fn affine(&self) -> Option<&Xy> {
        self.curve.parameters().affine(&self.place)
    }
}

/// The point's image on its curve's Weierstrass twin, for a curve of another form.
pub fn on_twin(point: &Point) -> Point {
    let image = point.curve.dispatcher().maps().there(&point.place);
    Point::trusted(&point.curve.as_weierstrass(), image)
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
                let opposite = -on_twin(&self);
                let place = self.curve.dispatcher().maps().back(&opposite.place);
                return Self { place, ..self };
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
