//! blst, on BLS12-381's G1.

use blst::*;
use escalar::{Integer, Point};

use crate::timing::Contender;

/// RFC 9380's h_eff.
pub const COFACTOR: u64 = 0xd201_0000_0001_0001;

fn affine(point: &Point) -> blst_p1_affine {
    let [x, y] = [point.x(), point.y()].map(|value| {
        let (bytes, mut element) = (value.unwrap().to_be_bytes(48), blst_fp::default());
        // SAFETY: it reads 48 bytes.
        unsafe { blst_fp_from_bendian(&mut element, bytes.as_ptr()) };
        element
    });
    blst_p1_affine { x, y }
}

/// `by_chain` doubles and adds along the sparse scalar, as blst's own hash-to-curve does.
fn clear(point: &blst_p1_affine, by_chain: bool) -> blst_p1 {
    let mut product = blst_p1::default();
    let sum = &raw mut product;
    // SAFETY: all pointers are to live values, blst lets an output be an input, and the scalar has
    // the 64 bits stated.
    unsafe {
        blst_p1_from_affine(sum, point);
        if !by_chain {
            blst_p1_mult(sum, sum, COFACTOR.to_le_bytes().as_ptr(), 64);
            return product;
        }
        for bit in (0..63).rev() {
            blst_p1_double(sum, sum);
            if COFACTOR >> bit & 1 == 1 {
                blst_p1_add_affine(sum, sum, point);
            }
        }
    }
    product
}

/// Clearing the cofactor. Results become affine with one shared inversion.
pub fn contenders(points: &[Point], products: &[Point]) -> [Contender<'static>; 2] {
    [
        ("blst, double and add", true),
        ("blst, blst_p1_mult", false),
    ]
    .map(|(name, by_chain)| {
        let [points, products] =
            [points, products].map(|all| all.iter().map(affine).collect::<Vec<_>>());
        let len = points.len();
        let contender = Contender::new(name, [(points, products)], move |(points, products)| {
            let cleared: Vec<_> = points.iter().map(|point| clear(point, by_chain)).collect();
            let mut out = vec![blst_p1_affine::default(); len];
            // SAFETY: a null second pointer says that the `len` points are consecutive.
            unsafe {
                blst_p1s_to_affine(
                    out.as_mut_ptr(),
                    [cleared.as_ptr(), std::ptr::null()].as_ptr(),
                    len,
                )
            };
            out == *products
        });
        contender.per(len)
    })
}

pub fn in_subgroup(points: &[Point]) -> Contender<'static> {
    // SAFETY: it reads one live point.
    let check = |point: &blst_p1_affine| unsafe { blst_p1_affine_in_g1(point) };
    Contender::new("blst", points.iter().map(affine), check)
}

/// Pippenger's method, on one thread.
pub fn sum(scalars: &[Integer], points: &[Point], sum: &Point) -> Contender<'static> {
    let bytes = scalars
        .iter()
        .flat_map(|k| k.to_be_bytes(32).into_iter().rev());
    let (bytes, points): (Vec<_>, Vec<_>) = (bytes.collect(), points.iter().map(affine).collect());
    let (len, null) = (points.len(), std::ptr::null::<u8>());
    let job = move |sum: &blst_p1_affine| {
        let (mut total, mut out) = (blst_p1::default(), blst_p1_affine::default());
        let (points, scalars) = ([points.as_ptr(), null.cast()], [bytes.as_ptr(), null]);
        // SAFETY: a null second pointer says that the `len` values are consecutive, a scalar of 255 bits
        // has 32 bytes, and the scratch has the size that blst asks for.
        unsafe {
            let mut scratch = vec![0; blst_p1s_mult_pippenger_scratch_sizeof(len).div_ceil(8)];
            blst_p1s_mult_pippenger(
                &mut total,
                points.as_ptr(),
                len,
                scalars.as_ptr(),
                255,
                scratch.as_mut_ptr(),
            );
            blst_p1_to_affine(&mut out, &total);
        }
        out == *sum
    };
    Contender::new("blst", [affine(sum)], job).per(len)
}
