//! The maps between a curve of another form and its *twin*, the isomorphic short Weierstrass curve.

use escalar_chain::Integer;
use escalar_chain::internal::magnitude;
use escalar_curve::form::{Equation, Form};
use escalar_field::{AnyWidth, OutOfLine};

use crate::parameters::Parameters;
use crate::place::{Place, Xy, integer, number};

/// The field of the maps.
pub(crate) struct Twin(AnyWidth);

impl Twin {
    /// With the twin's parameters.
    pub(crate) fn new(parameters: &Parameters) -> (Self, Parameters) {
        let twin = Self(AnyWidth::new(magnitude(&parameters.p).words));
        let maps = twin.maps(parameters);
        let [a, b] = maps.equation.twin().map(integer);
        let parameters = Parameters {
            form: Form::Weierstrass,
            a,
            b,
            identity: None,
            generator: parameters.generator.as_ref().map(|g| maps.there(g)),
            ..parameters.clone()
        };
        (twin, parameters)
    }

    pub(crate) fn maps<'a>(&'a self, parameters: &'a Parameters) -> Maps<'a> {
        let f = OutOfLine(&self.0);
        let equation = parameters.equation_over(f);
        Maps {
            parameters,
            f,
            equation,
        }
    }
}

/// The maps of one curve. Each takes an inversion, and so does making this.
pub struct Maps<'a> {
    parameters: &'a Parameters,
    f: OutOfLine<'a, AnyWidth>,
    equation: Equation<OutOfLine<'a, AnyWidth>>,
}

impl Maps<'_> {
    pub(crate) fn contains(&self, xy: &Xy) -> bool {
        self.equation.contains(xy.to_numbers(self.f))
    }

    /// The point's image on the twin.
    pub fn there(&self, place: &Place) -> Place {
        match place {
            Place::Identity => Place::Identity,
            Place::AtInfinity(image) => Place::Affine(image.clone()),
            Place::Affine(xy) => match self.equation.to_twin(xy.to_numbers(self.f)) {
                Some([x, y]) => Place::Affine(Xy::new(integer(x), integer(y))),
                None => Place::Identity,
            },
        }
    }

    /// The point that has this image.
    pub fn back(&self, image: &Place) -> Place {
        let Some(xy) = image.xy() else {
            return Place::Identity;
        };
        let [x, y, _] = xy.to_numbers(self.f);
        match self.equation.from_twin([x, y]) {
            Some(point) => self
                .parameters
                .place(Xy::from_numbers(self.parameters.form, point)),
            None => Place::AtInfinity(xy.clone()),
        }
    }

    /// On an Edwards curve, the twin's x for the points with this y; `None` for the identity's.
    pub fn x_for_edwards_y(&self, y: &Integer) -> Option<Integer> {
        // The map to x reads only y, so any nonzero x will do.
        let y = number(self.f, y);
        Some(integer(self.equation.to_twin([y.one(), y, y])?[0]))
    }
}
