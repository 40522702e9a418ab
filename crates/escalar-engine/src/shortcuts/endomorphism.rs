//! Finds the endomorphism ω: (x, y) ↦ (βx, y) of y² = x³ + b over p ≡ 1 mod 3, and the Eisenstein
//! integers that kill its points.

use escalar_chain::Integer;
use escalar_chain::internal::{from_bigint, to_bigint};
use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Zero};

use super::lattice::{Eisenstein, Lattice};
use crate::parameters::Parameters;

pub(crate) struct Endomorphism {
    /// A primitive cube root of 1.
    pub beta: Integer,
    /// That of Frobenius − 1, which kills every point.
    pub whole: Lattice,
    /// That of gcd(n, Frobenius − 1), which kills just the points that n kills.
    pub subgroup: Option<Lattice>,
}

impl Endomorphism {
    pub(super) fn find(parameters: &Parameters) -> Option<Self> {
        parameters.check_endomorphism().ok()?;
        let p = to_bigint(&parameters.p);
        let mut roots = (2u32..).map(|base| BigInt::from(base).modpow(&(&p / 3u32), &p));
        let beta = roots.find(|root| !root.is_one())?;
        let units = [(1, 0), (0, 1), (-1, -1), (-1, 0), (0, -1), (1, 1)];
        let units = units.map(|(a, b)| Eisenstein(a.into(), b.into()));

        // Frobenius is inseparable, so it vanishes where ω is β. That leaves one prime π up to a unit.
        // With π ≡ 2 mod 3 it is −π/χ, where χ is the sextic character of 4b (Ireland and Rosen,
        // Chapter 18, Theorem 4).
        let prime = Eisenstein(p.clone(), BigInt::ZERO).gcd(Eisenstein(-&beta, BigInt::one()));
        let is_primary =
            |Eisenstein(a, b): &Eisenstein| ((a + 1u32) % 3u32).is_zero() && (b % 3u32).is_zero();
        let prime = units
            .iter()
            .map(|unit| unit.times(&prime))
            .find(is_primary)?;
        let power = (to_bigint(&parameters.b) * 4u32).modpow(&(&p / 6u32), &p);
        let character = units
            .iter()
            .find(|Eisenstein(a, b)| (a + b * &beta).mod_floor(&p) == power)?;
        let Eisenstein(a, b) = character.conjugate().times(&prime);
        let whole = Eisenstein(a + 1u32, b);

        let of_order = |n: &Integer| Eisenstein(to_bigint(n), BigInt::ZERO).gcd(whole.clone());
        Some(Self {
            beta: from_bigint(&beta),
            subgroup: parameters.order.as_ref().map(of_order).map(Lattice::new),
            whole: Lattice::new(whole),
        })
    }
}

#[cfg(test)]
mod tests {
    use escalar_curve::form::Form;

    use super::*;
    use crate::catalog;

    fn norm(lattice: &Lattice) -> BigInt {
        let Eisenstein(a, b) = lattice.modulus();
        a * a - a * b + b * b
    }

    #[test]
    fn frobenius_counts_the_points_of_every_twist() {
        for (p, b) in [7i64, 13, 19, 37, 103, 211]
            .into_iter()
            .flat_map(|p| (1..p).map(move |b| (p, b)))
        {
            let pairs = (0..p).flat_map(|x| (0..p).map(move |y| (x, y)));
            let points = 1 + pairs
                .filter(|(x, y)| (y * y - x * x * x - b) % p == 0)
                .count();
            let parameters = Parameters::new(Form::Weierstrass, &p.into(), &[0.into(), b.into()]);
            assert_eq!(
                norm(&Endomorphism::find(&parameters).unwrap().whole),
                points.into()
            );
        }
    }

    #[test]
    fn halves_are_short_and_add_up() {
        for name in [
            "secp160k1",
            "secp192k1",
            "secp224k1",
            "secp256k1",
            "BN254",
            "BLS12-381",
        ] {
            let parameters = catalog::find(name).unwrap().parameters();
            let [n, h] = [&parameters.order, &parameters.cofactor]
                .map(|own| to_bigint(own.as_ref().unwrap()));
            let Endomorphism {
                whole, subgroup, ..
            } = Endomorphism::find(parameters).unwrap();
            let subgroup = subgroup.unwrap();
            assert_eq!((norm(&whole), norm(&subgroup)), (&n * h, n.clone()));
            assert_eq!(
                subgroup.modulus().as_square_plus_unit().is_some(),
                name == "BLS12-381"
            );

            let Eisenstein(a, b) = subgroup.modulus();
            let lambda = (-a * b.mod_floor(&n).modinv(&n).unwrap()).mod_floor(&n);
            let edges = [
                0.into(),
                1.into(),
                &n - 1u32,
                &n / 2u32,
                &n << 700,
                lambda.clone(),
                -&lambda,
            ];
            let powers = (1..500u32).map(|e| BigInt::from(-0x1234_5678_9abc_def1i64).pow(e) % &n);
            for k in edges.into_iter().chain(powers) {
                let [k1, k2] = subgroup.split(&from_bigint(&k)).each_ref().map(to_bigint);
                assert!(
                    k1.bits().max(k2.bits()) <= n.bits().div_ceil(2) + 1,
                    "{name}"
                );
                assert!((k1 + k2 * &lambda - k).is_multiple_of(&n), "{name}");
            }
        }
    }
}
