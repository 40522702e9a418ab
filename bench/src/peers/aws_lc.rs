//! AWS-LC, through its raw bindings: the safe crate has few curves and no [k]P.
//! What is allocated here lives until the benchmark ends.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use aws_lc_sys as sys;
use escalar::Curve;

use super::Job;
use crate::inputs::Case;
use crate::timing::Contender;

fn number(bytes: &[u8]) -> *mut sys::BIGNUM {
    // SAFETY: the pointer and the length come from one slice.
    unsafe { sys::BN_bin2bn(bytes.as_ptr(), bytes.len(), null_mut()) }
}

fn group(curve: &Curve) -> *mut sys::EC_GROUP {
    let oid = CString::new(curve.oid().unwrap_or_default()).unwrap();
    let [p, a, b, x, y, n, h] = super::parameters(curve).map(|bytes| number(&bytes));
    // SAFETY: every argument is a live object of the library, and each result is checked.
    unsafe {
        let named = sys::EC_GROUP_new_by_curve_name(sys::OBJ_txt2nid(oid.as_ptr()));
        if !named.is_null() {
            return named;
        }
        let group = sys::EC_GROUP_new_curve_GFp(p, a, b, null_mut());
        assert!(!group.is_null());
        let g = sys::EC_POINT_new(group);
        assert_eq!(
            sys::EC_POINT_set_affine_coordinates_GFp(group, g, x, y, null_mut()),
            1
        );
        assert_eq!(sys::EC_GROUP_set_generator(group, g, n, h), 1);
        group
    }
}

pub fn contender<'a>(curve: &Curve, job: Job, cases: &'a [Case]) -> Contender<'a> {
    let group = group(curve);
    // SAFETY: `group` is live, as are the objects made here; the key's bytes are one slice.
    let parse = |case: &'a Case| unsafe {
        let (point, key) = (sys::EC_POINT_new(group), sys::EC_KEY_new());
        let signature = sys::ECDSA_SIG_new();
        let statuses = [
            sys::EC_POINT_oct2point(group, point, case.key.as_ptr(), case.key.len(), null_mut()),
            sys::EC_KEY_set_group(key, group),
            sys::EC_KEY_set_public_key(key, point),
            sys::ECDSA_SIG_set0(signature, number(&case.r), number(&case.s)),
        ];
        assert_eq!(statuses, [1; 4]);
        (case, point, key, signature, number(&case.scalar))
    };
    // SAFETY: `group` is live.
    let (product, context) = unsafe { (sys::EC_POINT_new(group), sys::BN_CTX_new()) };
    Contender::new(
        "AWS-LC",
        cases.iter().map(parse),
        move |&(case, point, key, signature, k)| {
            let mut bytes = [0; 133];
            // SAFETY: the objects are never freed, and each buffer goes with its own length.
            unsafe {
                if job == Job::Verify {
                    return sys::ECDSA_do_verify(
                        case.digest.as_ptr(),
                        case.digest.len(),
                        signature,
                        key,
                    ) == 1;
                }
                sys::EC_POINT_mul(group, product, null(), point, k, context);
                let form = sys::point_conversion_form_t::POINT_CONVERSION_UNCOMPRESSED;
                let len = sys::EC_POINT_point2oct(
                    group,
                    product,
                    form,
                    bytes.as_mut_ptr(),
                    bytes.len(),
                    context,
                );
                bytes[..len] == case.product
            }
        },
    )
}
