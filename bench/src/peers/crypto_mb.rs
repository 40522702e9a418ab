//! Intel's crypto_mb, eight items to a call. It needs AVX-512 IFMA, and its [k]P gives x only.

use std::ptr::{null, null_mut};

use escalar::{Backend, Curve};

use crate::inputs::Case;
use crate::timing::Contender;

type Bytes = *const *const u8;
type Limbs = *const *const u64;
type Verify = unsafe extern "C" fn(Bytes, Bytes, Bytes, Limbs, Limbs, Limbs, *mut u8) -> u32;

unsafe extern "C" {
    fn mbx_nistp256_ecdsa_verify_mb8(
        r: Bytes,
        s: Bytes,
        e: Bytes,
        x: Limbs,
        y: Limbs,
        z: Limbs,
        scratch: *mut u8,
    ) -> u32;
    fn mbx_nistp384_ecdsa_verify_mb8(
        r: Bytes,
        s: Bytes,
        e: Bytes,
        x: Limbs,
        y: Limbs,
        z: Limbs,
        scratch: *mut u8,
    ) -> u32;
    fn mbx_nistp521_ecdsa_verify_mb8(
        r: Bytes,
        s: Bytes,
        e: Bytes,
        x: Limbs,
        y: Limbs,
        z: Limbs,
        scratch: *mut u8,
    ) -> u32;
    fn mbx_nistp256_ecdh_mb8(
        out: *const *mut u8,
        k: Limbs,
        x: Limbs,
        y: Limbs,
        z: Limbs,
        scratch: *mut u8,
    ) -> u32;
}

fn limbs(big_endian: &[u8]) -> Vec<u64> {
    let limb = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |limb, &byte| limb << 8 | u64::from(byte))
    };
    big_endian.rchunks(8).map(limb).collect()
}

fn coordinates(case: &Case) -> [Vec<u64>; 2] {
    let (x, y) = case.key[1..].split_at(case.key.len() / 2);
    [x, y].map(limbs)
}

fn eight<T>(cases: &[Case], value: impl Fn(&Case) -> T) -> [T; 8] {
    std::array::from_fn(|i| value(&cases[i]))
}

pub fn verify<'a>(curve: &Curve, cases: &'a [Case]) -> Option<Contender<'a>> {
    let verify: Verify = match curve.name().filter(|_| Backend::Ifma.is_available())? {
        "P-256" => mbx_nistp256_ecdsa_verify_mb8,
        "P-384" => mbx_nistp384_ecdsa_verify_mb8,
        "P-521" => mbx_nistp521_ecdsa_verify_mb8,
        _ => return None,
    };
    let padded = |case: &Case| {
        [
            vec![0; case.r.len() - case.digest.len()],
            case.digest.clone(),
        ]
        .concat()
    };
    let inputs = cases
        .chunks_exact(8)
        .map(|cases| (cases, eight(cases, padded), eight(cases, coordinates)));
    let contender = Contender::new("crypto_mb", inputs, move |(cases, digests, keys)| {
        let (r, s) = (
            eight(cases, |case| case.r.as_ptr()),
            eight(cases, |case| case.s.as_ptr()),
        );
        let e = digests.each_ref().map(|digest| digest.as_ptr());
        let [x, y] = [0, 1].map(|i| keys.each_ref().map(|key| key[i].as_ptr()));
        // SAFETY: each array has eight live pointers to numbers of the curve's length. Z and the
        // scratch space are optional.
        unsafe {
            verify(
                r.as_ptr(),
                s.as_ptr(),
                e.as_ptr(),
                x.as_ptr(),
                y.as_ptr(),
                null(),
                null_mut(),
            ) == 0
        }
    });
    Some(contender.per(8))
}

/// On P-256. It is constant-time, so a scalar per point costs no more than one for all.
pub fn mul(cases: &[Case]) -> Option<Contender<'_>> {
    let inputs = cases.chunks_exact(8).map(|cases| {
        (
            cases,
            eight(cases, |case| limbs(&case.scalar)),
            eight(cases, coordinates),
        )
    });
    let contender = Contender::new("crypto_mb", inputs, |(cases, scalars, keys)| {
        let mut products = [[0; 32]; 8];
        let out = products.each_mut().map(|product| product.as_mut_ptr());
        let k = scalars.each_ref().map(|k| k.as_ptr());
        let [x, y] = [0, 1].map(|i| keys.each_ref().map(|key| key[i].as_ptr()));
        // SAFETY: as for `verify`, with 32 bytes behind each of `out`.
        let status = unsafe {
            mbx_nistp256_ecdh_mb8(
                out.as_ptr(),
                k.as_ptr(),
                x.as_ptr(),
                y.as_ptr(),
                null(),
                null_mut(),
            )
        };
        status == 0
            && products
                .iter()
                .zip(*cases)
                .all(|(x, case)| x[..] == case.product[1..33])
    });
    Backend::Ifma.is_available().then(|| contender.per(8))
}
