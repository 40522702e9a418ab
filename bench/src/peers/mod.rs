//! The other libraries. Each parses its inputs beforehand, and ends [k]P in affine coordinates.

pub mod arkworks;
mod aws_lc;
pub mod blst;
pub mod crypto_mb;
pub mod edwards;
pub mod openssl;
mod rust;

use escalar::Curve;

use crate::inputs::Case;
use crate::timing::Contender;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Verify,
    Mul,
}

/// Every peer that has the curve.
pub fn all<'a>(curve: &Curve, job: Job, cases: &'a [Case]) -> Vec<Contender<'a>> {
    let mut peers = vec![
        aws_lc::contender(curve, job, cases),
        openssl::contender(curve, job, cases),
    ];
    peers.extend(rust::contenders(
        curve.name().unwrap_or_default(),
        job,
        cases,
    ));
    peers
}

/// p, a, b, the generator's x and y, n and h, big-endian.
fn parameters(curve: &Curve) -> [Vec<u8>; 7] {
    let g = curve.generator().unwrap();
    let mut coefficients = curve.coefficients().map(|(_, value)| value);
    let (a, b) = (coefficients.next(), coefficients.next());
    let numbers = [
        Some(curve.prime()),
        a,
        b,
        g.x(),
        g.y(),
        curve.order(),
        curve.cofactor(),
    ];
    numbers.map(|number| number.unwrap().to_be_bytes(1))
}
