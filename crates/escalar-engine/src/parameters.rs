//! A curve's numbers.

use escalar_chain::Integer;
use escalar_chain::internal::{from_bigint, magnitude, same_name, to_bigint};
use escalar_curve::Handle;
use escalar_curve::form::{Equation, Form};
use num_bigint::BigInt;
use num_integer::Integer as _;

use crate::place::{Place, Xy, number};

/// The form with this name.
pub fn form_named(name: &str) -> Option<Form> {
    Form::ALL
        .into_iter()
        .find(|form| same_name(form.info().name, name))
}

/// Checked parameters.
#[derive(Clone, Debug)]
pub struct Parameters {
    /// The shape of its equation.
    pub form: Form,
    /// The prime.
    pub p: Integer,
    /// The form's first coefficient.
    pub a: Integer,
    /// Its second, or 0.
    pub b: Integer,
    /// The identity's coordinates, on forms where it has any.
    pub identity: Option<Xy>,
    /// G, which has coordinates.
    pub generator: Option<Place>,
    /// n: the order of G, or without G that of some subgroup.
    pub order: Option<Integer>,
    /// The number of points over n.
    pub cofactor: Option<Integer>,
    /// Whether n is known, and prime.
    pub order_is_prime: bool,
}

impl PartialEq for Parameters {
    fn eq(&self, other: &Self) -> bool {
        (self.form, self.equation()) == (other.form, other.equation())
            && (&self.generator, &self.order) == (&other.generator, &other.order)
    }
}

impl Parameters {
    /// The curve over the prime p, about whose group nothing is known.
    pub fn new(form: Form, p: &Integer, coefficients: &[Integer]) -> Self {
        let reduce = |value: &Integer| from_bigint(&to_bigint(value).mod_floor(&to_bigint(p)));
        let [a, b] = [0, 1].map(|i| coefficients.get(i).map(reduce).unwrap_or_default());
        let mut parameters = Self {
            form,
            p: p.clone(),
            a,
            b,
            identity: None,
            generator: None,
            order: None,
            cofactor: None,
            order_is_prime: false,
        };
        let unit = |unit: i32| reduce(&unit.into());
        let (units, len) = (form.info().identity, form.info().coordinates.len());
        parameters.identity =
            units.and_then(|units| Xy::from_values(units.into_iter().take(len).map(unit)));
        parameters
    }

    /// p, a and b.
    pub fn equation(&self) -> [&Integer; 3] {
        [&self.p, &self.a, &self.b]
    }

    /// The bytes in a coordinate.
    pub fn coordinate_len(&self) -> usize {
        self.p.bits().div_ceil(8) as usize
    }

    /// Whether every point is proved to be a multiple of G: \[n\]G = O for a prime n, and twice n
    /// points cannot exist.
    pub fn is_prime_order_group(&self) -> bool {
        let is_whole = self.cofactor.as_ref().is_some_and(|h| h.bits() == 1);
        self.generator.is_some() && self.order_is_prime && is_whole
    }

    pub(crate) fn equation_over<F: Handle>(&self, f: F) -> Equation<F> {
        Equation::new(self.form, [number(f, &self.a), number(f, &self.b)])
    }

    /// The point of the curve with these coordinates.
    pub fn place(&self, xy: Xy) -> Place {
        match self.identity.as_ref() == Some(&xy) {
            true => Place::Identity,
            false => Place::Affine(xy),
        }
    }

    /// The point's coordinates, unless it is at infinity.
    pub fn affine<'a>(&'a self, place: &'a Place) -> Option<&'a Xy> {
        match place {
            Place::Identity => self.identity.as_ref(),
            _ => place.xy(),
        }
    }

    /// Why the curve lacks the endomorphism (x, y) ↦ (βx, y), if it does.
    pub fn check_endomorphism(&self) -> Result<(), &'static str> {
        let p_mod_three = magnitude(&self.p)
            .words
            .iter()
            .map(|word| word % 3)
            .sum::<u64>()
            % 3;
        match self.form {
            Form::Weierstrass if !self.a.is_zero() => Err("its a is not 0"),
            Form::Weierstrass if p_mod_three != 1 => Err("its p is not 1 mod 3"),
            Form::Weierstrass => Ok(()),
            _ => Err("its form is not weierstrass"),
        }
    }

    /// a and d, on an Edwards curve.
    pub(crate) fn edwards_coefficients(&self) -> Option<[Integer; 2]> {
        match self.form {
            Form::Edwards => Some([1.into(), self.a.clone()]),
            Form::TwistedEdwards => Some([self.a.clone(), self.b.clone()]),
            _ => None,
        }
    }

    /// Whether it is an Edwards curve of up to 256 bits on which no formula fails: a is a square and
    /// d is not.
    pub(crate) fn is_tuned_edwards(&self) -> bool {
        let p = to_bigint(&self.p);
        let is_square = |value: Integer| to_bigint(&value).modpow(&(&p >> 1), &p) == 1.into();
        let is_complete = |both: [Integer; 2]| both.map(is_square) == [true, false];
        p.bits() <= 256 && self.edwards_coefficients().is_some_and(is_complete)
    }

    /// Whether x mod n is r.
    pub(crate) fn is_congruent(&self, x: &Integer, r: &Integer) -> bool {
        let reduces_to_r = |n| x >= n && to_bigint(x) % to_bigint(n) == to_bigint(r);
        x == r || self.order.as_ref().is_some_and(reduces_to_r)
    }
}

/// The least and the greatest number of points that a curve over p can have.
pub fn hasse_interval(p: &BigInt) -> [BigInt; 2] {
    let radius = (p * 4u32).sqrt();
    [p + 1u32 - &radius, p + 1u32 + radius]
}
