//! arkworks, summing multiples of BLS12-381's G1 on one thread.

use ark_bls12_381::{Fq, Fr, G1Affine, G1Projective};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::PrimeField;
use escalar::{Integer, Point};

use crate::timing::Contender;

fn affine(point: &Point) -> G1Affine {
    let [x, y] = [point.x(), point.y()]
        .map(|value| Fq::from_be_bytes_mod_order(&value.unwrap().to_be_bytes(48)));
    G1Affine::new_unchecked(x, y)
}

pub fn sum(scalars: &[Integer], points: &[Point], sum: &Point) -> Contender<'static> {
    let scalar = |k: &Integer| Fr::from_be_bytes_mod_order(&k.to_be_bytes(32)).into_bigint();
    let (scalars, points): (Vec<_>, Vec<_>) = (
        scalars.iter().map(scalar).collect(),
        points.iter().map(affine).collect(),
    );
    let len = points.len();
    let job =
        move |sum: &G1Affine| G1Projective::msm_bigint(&points, &scalars).into_affine() == *sum;
    Contender::new("arkworks", [affine(sum)], job).per(len)
}
