//! escalar's side of each race.

use escalar::{Curve, Multiplier};

use crate::inputs::Case;
use crate::timing::Contender;

pub fn verify<'a>(name: &str, curve: &Curve, cases: &'a [Case]) -> Contender<'a> {
    let inputs = cases.iter().map(|case| case.for_verify(curve));
    Contender::new(name, inputs, |(key, digest, signature)| {
        key.verify_digest(digest, signature).is_ok()
    })
}

/// [k]P by `method`, with recoding, table and affine result.
pub fn mul(name: &str, curve: &Curve, method: &str, cases: &[Case]) -> Contender<'static> {
    let multiplier = Multiplier::new(curve).method(method.parse().unwrap());
    let inputs = cases.iter().map(|case| case.for_mul(curve));
    Contender::new(name, inputs, move |(k, point, product)| {
        multiplier.sum_vartime(&[(k, point)]).unwrap() == *product
    })
}

/// [k]P + [l]Q by `method`.
pub fn sum(name: &str, curve: &Curve, method: &str, cases: &[Case]) -> Contender<'static> {
    let multiplier = Multiplier::new(curve).method(method.parse().unwrap());
    let inputs = cases.windows(2).map(|pair| {
        let [(k, p, kp), (l, q, lq)] = [0, 1].map(|i| pair[i].for_mul(curve));
        (k, p, l, q, kp.add_vartime(&lq).unwrap())
    });
    Contender::new(name, inputs, move |(k, p, l, q, sum)| {
        multiplier.sum_vartime(&[(k, p), (l, q)]).unwrap() == *sum
    })
}
