//! Keys, signatures, certificates and curve files: a point that is read must be on its curve.

#![no_main]

use escalar::ecdsa::{Certificate, Signature, VerifyingKey};
use escalar::{Curve, Point};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let curve = Curve::named("P-256").unwrap();
    for point in [None, Some(&curve)]
        .into_iter()
        .flat_map(|curve| Point::decode(file, curve))
    {
        assert_eq!(
            Point::from_sec1(point.curve(), &point.to_sec1(false)).as_ref(),
            Ok(&point)
        );
    }
    if let Ok(key) = VerifyingKey::decode(file, None) {
        assert!(!key.curve().is_for_benchmarks_only());
    }
    if let Ok(signature) = Signature::decode(&curve, file) {
        assert!(!signature.r().is_negative() && !signature.s().is_negative());
    }
    for certificate in Certificate::decode_all(file).into_iter().flatten() {
        assert!(escalar::internal::links(&certificate, str::to_lowercase).is_ok());
        let key = certificate
            .public_key(None)
            .ok()
            .flatten()
            .map(VerifyingKey::new);
        if let Some(Ok(key)) = key
            && certificate.verify(&key).is_ok()
        {
            assert!(certificate.is_signed_with_ecdsa());
        }
    }
    if let Ok(curve) = Curve::decode(file) {
        assert_eq!(curve.to_string().parse(), Ok(curve));
    }
});
