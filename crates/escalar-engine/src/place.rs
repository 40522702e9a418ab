//! Points without their curve.

use alloc::boxed::Box;

use escalar_chain::Integer;
use escalar_chain::internal::{from_words, magnitude};
use escalar_curve::form::{Affine, Form};
use escalar_curve::{Handle, Number};

/// Where a point is on its curve.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The neutral element, whether it has coordinates or not.
    Identity,
    /// Any other point with coordinates.
    Affine(Xy),
    /// One without. These are the coordinates of its image on the twin.
    AtInfinity(Xy),
}

impl Place {
    /// The coordinates, unless it is the identity or at infinity.
    pub fn xy(&self) -> Option<&Xy> {
        match self {
            Self::Affine(xy) => Some(xy),
            _ => None,
        }
    }
}

/// Affine coordinates in [0, p). On a Jacobi intersection they are s, c and d.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Xy {
    pub x: Integer,
    pub y: Integer,
    pub third: Option<Box<Integer>>,
}

impl Xy {
    /// From two.
    pub fn new(x: Integer, y: Integer) -> Self {
        Self { x, y, third: None }
    }

    /// From two or three.
    pub fn from_values(values: impl IntoIterator<Item = Integer>) -> Option<Self> {
        let mut values = values.into_iter();
        let xy = Self::new(values.next()?, values.next()?);
        let third = values.next().map(Box::new);
        Some(Self { third, ..xy })
    }

    /// The two or three, in order.
    pub fn values(&self) -> impl Iterator<Item = &Integer> {
        [&self.x, &self.y].into_iter().chain(self.third.as_deref())
    }

    pub(crate) fn to_numbers<F: Handle>(&self, f: F) -> Affine<F> {
        let third = self.third.as_deref().unwrap_or(&self.x);
        [&self.x, &self.y, third].map(|value| number(f, value))
    }

    pub(crate) fn from_numbers<F: Handle>(form: Form, [x, y, third]: Affine<F>) -> Self {
        let third = (form == Form::Intersection).then(|| integer(third).into());
        Self {
            third,
            ..Self::new(integer(x), integer(y))
        }
    }
}

pub(crate) fn number<F: Handle>(f: F, value: &Integer) -> Number<F> {
    Number::new(f, magnitude(value).words)
}

pub(crate) fn integer<F: Handle>(number: Number<F>) -> Integer {
    from_words(number.f.value(&number.value).as_ref())
}
