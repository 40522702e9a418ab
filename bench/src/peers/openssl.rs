//! OpenSSL, built from the source that its Rust crate carries.

use escalar::Curve;
use openssl::asn1::Asn1Object;
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcKey, EcPoint, PointConversionForm};
use openssl::ecdsa::EcdsaSig;
use openssl::error::ErrorStack;

use super::Job;
use crate::inputs::Case;
use crate::timing::Contender;

fn number(bytes: &[u8]) -> BigNum {
    BigNum::from_slice(bytes).unwrap()
}

/// By name where OpenSSL knows it, since that picks its tuned code.
pub fn group(curve: &Curve) -> Result<EcGroup, ErrorStack> {
    let nid = curve
        .oid()
        .and_then(|oid| Asn1Object::from_str(oid).ok())
        .map(|oid| oid.nid());
    if let Some(Ok(group)) = nid.map(EcGroup::from_curve_name) {
        return Ok(group);
    }
    let context = &mut BigNumContext::new()?;
    let [p, a, b, x, y, n, h] = super::parameters(curve).map(|bytes| number(&bytes));
    let mut group = EcGroup::from_components(p, a, b, context)?;
    let mut generator = EcPoint::new(&group)?;
    generator.set_affine_coordinates_gfp(&group, &x, &y, context)?;
    group.set_generator(generator, n, h)?;
    Ok(group)
}

pub fn contender<'a>(curve: &Curve, job: Job, cases: &'a [Case]) -> Contender<'a> {
    let group = group(curve).unwrap();
    let mut context = BigNumContext::new().unwrap();
    let parse = |case: &'a Case| {
        let point = EcPoint::from_bytes(&group, &case.key, &mut context).unwrap();
        let signature = EcdsaSig::from_private_components(number(&case.r), number(&case.s));
        let key = EcKey::from_public_key(&group, &point).unwrap();
        (case, key, signature.unwrap(), number(&case.scalar))
    };
    let inputs: Vec<_> = cases.iter().map(parse).collect();
    let mut product = EcPoint::new(&group).unwrap();
    Contender::new(
        "OpenSSL",
        inputs,
        move |(case, key, signature, k)| match job {
            Job::Verify => signature.verify(&case.digest, key).unwrap(),
            Job::Mul => {
                product
                    .mul2(&group, key.public_key(), k, &mut context)
                    .unwrap();
                let form = PointConversionForm::UNCOMPRESSED;
                product.to_bytes(&group, form, &mut context).unwrap() == case.product
            }
        },
    )
}
