//! The checks that users' own curves must pass.

use alloc::vec;

use escalar_chain::internal::{from_bigint, to_bigint};
use escalar_curve::form::Form;
use escalar_engine::{Parameters, Place, Xy, hasse_interval};
use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::Signed;

use crate::error::{Result, bail};
use crate::primality::{factors_by_trial, is_prime};
use crate::{Backend, Curve, Integer, Point};

const MAX_PRIME_BITS: u64 = 1024;

/// What a user says about a curve's group.
#[derive(Debug, Default)]
pub(crate) struct Claims {
    /// Known to be on the curve.
    pub generator: Option<Place>,
    pub order: Option<Integer>,
    pub cofactor: Option<Integer>,
}

impl Claims {
    /// The curve with this equation, about whose group nothing is known.
    pub(crate) fn equation(form: Form, p: &Integer, coefficients: &[Integer]) -> Result<Curve> {
        let modulus = to_bigint(p);
        if modulus < 5.into() {
            bail!("p must be a prime of at least 5");
        }
        if p.bits() > MAX_PRIME_BITS {
            bail!("p has {} bits; the limit is 1,024", p.bits());
        }
        if !is_prime(modulus.magnitude()) {
            bail!("p is composite; it must be prime");
        }
        let curve = Curve::custom(Parameters::new(form, p, coefficients), Backend::Auto);
        let twin = curve.as_weierstrass();
        let [_, a, b] = twin.parameters().equation().map(to_bigint);
        if (a.pow(3) * 4u32 + b.pow(2) * 27u32).is_multiple_of(&modulus) {
            bail!(
                "the curve is singular: {} is 0 mod p",
                form.info().discriminant
            );
        }
        Ok(curve)
    }

    /// The curve with these claims checked; the named one if they describe it.
    pub(crate) fn into_curve(self, equation: &Curve) -> Result<Curve> {
        let parameters = self.check(equation)?;
        let named = Curve::catalog().find(|named| *named.parameters() == parameters);
        Ok(named.unwrap_or_else(|| Curve::custom(parameters, Backend::Auto)))
    }

    fn check(self, equation: &Curve) -> Result<Parameters> {
        let mut parameters = equation.parameters().clone();
        parameters.generator = self.generator;
        let Some(order) = self.order else {
            if self.cofactor.is_some() {
                bail!("a cofactor h needs an order n");
            }
            return Ok(parameters);
        };

        let (n, twin) = (to_bigint(&order), &equation.as_weierstrass());
        let [fewest, most] = hasse_interval(&to_bigint(&parameters.p));
        if !n.is_positive() || n > most {
            bail!("wrong order: n must be positive and at most p + 1 + 2*sqrt(p)");
        }
        parameters.order_is_prime = is_prime(n.magnitude());
        if let Some(g) = &parameters.generator {
            check_order(&Point::trusted(equation, g.clone()), &n)?;
        }

        // A prime order of G divides the number of points, which may leave one candidate.
        let divides = parameters.generator.is_some() && parameters.order_is_prime;
        let only_multiple =
            Some(most.prev_multiple_of(&n)).filter(|top| divides && top - &n < fewest);
        let points = count_points(twin.parameters()).or(only_multiple);
        let cofactor = match (self.cofactor.as_ref().map(to_bigint), &points) {
            (Some(h), _) => Some(h),
            (None, Some(points)) => Some(points / &n),
            (None, None) => parameters.generator.is_none().then(|| 1.into()),
        };
        if let Some(h) = &cofactor {
            let claimed = h * &n;
            match points {
                Some(points) if points != claimed => {
                    bail!("wrong order or cofactor: the curve has {points} points, not n*h")
                }
                None if claimed < fewest || claimed > most || !annihilates(twin, &claimed) => {
                    bail!("wrong order or cofactor: the curve does not have n*h points")
                }
                _ => {}
            }
        }
        parameters.order = Some(order);
        parameters.cofactor = cofactor.as_ref().map(from_bigint);
        Ok(parameters)
    }
}

/// Checks [n]G = O, and that no divisor of n that trial division finds will do as well.
fn check_order(generator: &Point, n: &BigInt) -> Result<()> {
    let kills = |k: &BigInt| generator.mul_vartime(&from_bigint(k)).is_identity();
    if !kills(n) {
        bail!("wrong order: [n]G is not the identity");
    }
    let factors = factors_by_trial(n);
    if let Some(factor) = factors.iter().find(|factor| kills(&(n / *factor))) {
        bail!("wrong order: [n/{factor}]G is already the identity");
    }
    Ok(())
}

/// The number of points, if p is small enough to try every x.
fn count_points(parameters: &Parameters) -> Option<BigInt> {
    let small = |value| u16::try_from(to_bigint(value)).ok().map(u64::from);
    let [p, a, b] = parameters.equation().map(small);
    let (p, a, b) = (p?, a?, b?);
    let mut roots = vec![0u32; p as usize];
    (0..p).for_each(|y| roots[(y * y % p) as usize] += 1);
    let affine: u32 = (0..p)
        .map(|x| roots[((x * x * x + a * x + b) % p) as usize])
        .sum();
    Some((affine + 1).into())
}

/// Whether k kills the first few points of a curve over a large field.
fn annihilates(curve: &Curve, k: &BigInt) -> bool {
    let point = |x: u32| {
        let y = curve.dispatcher().ys_for(&[&x.into()]).pop()??;
        Some(Point::trusted(curve, Place::Affine(Xy::new(x.into(), y))))
    };
    let mut points = (0..1 << 16).filter_map(point).take(8);
    points.all(|point| point.mul_vartime(&from_bigint(k)).is_identity())
}
