//! ECDSA's part in a verification: its checks, u = e/s and v = r/s, and its verdict.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use escalar_chain::internal::{from_words, magnitude};
use escalar_engine::{KeyTables, Outcome, Place};
use escalar_field::words::padded;
use escalar_field::{Field, MAX_WORDS};

use super::group::{check_keys, prime_order};
use super::hash::Hash;
use super::signature::Signature;
use crate::encoding::point::many_from_bytes;
use crate::error::{Error, Result, bail};
use crate::verify::{Equation, PerItem, Scheme};
use crate::{Curve, Integer, Point};

/// One signature of a batch, with its key and the digest of its message.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub(super) key: Key<'a>,
    pub(super) digest: &'a [u8],
    pub(super) signature: &'a Signature,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Key<'a> {
    /// With its tables, and the only hash that it takes.
    Checked(&'a Point, Option<&'a KeyTables>, Option<Hash>),
    Encoded(&'a Curve, &'a [u8]),
}

pub(super) struct Ecdsa;

impl Scheme for Ecdsa {
    type Item<'a> = Item<'a>;
    type Output = ();

    fn curve<'a>(item: &Self::Item<'a>) -> &'a Curve {
        match item.key {
            Key::Checked(point, ..) => point.curve(),
            Key::Encoded(curve, _) => curve,
        }
    }

    fn equations<'a>(curve: &Curve, items: &[Self::Item<'a>]) -> PerItem<Result<Equation<'a>>> {
        let n = match prime_order(curve) {
            Ok(n) => n,
            Err(error) => return items.iter().map(|_| Err(error.clone())).collect(),
        };
        let mut decoded = decode_keys(curve, n, items);
        let mut divisors = PerItem::new();
        let mut equation = |item: &Item<'a>| {
            let (key, tables, hash) = match item.key {
                Key::Checked(point, tables, hash) => (Cow::Borrowed(point.place()), tables, hash),
                Key::Encoded(..) => (
                    Cow::Owned(decoded.next().expect("one for each")?),
                    None,
                    None,
                ),
            };
            check_inputs(n, hash, item.digest, item.signature)?;
            divisors.push(padded(magnitude(item.signature.s()).words));
            let (u, v, x_mod_n) = (
                Integer::default(),
                Integer::default(),
                Some(item.signature.r()),
            );
            Ok(Equation {
                u,
                v,
                key,
                tables,
                x_mod_n,
            })
        };
        let mut equations: PerItem<_> = items.iter().map(&mut equation).collect();

        let field = curve.scalars(n);
        field.reciprocals(&mut divisors);
        let pending = items.iter().zip(&mut equations);
        let pending = pending.filter_map(|(item, equation)| Some((item, equation.as_mut().ok()?)));
        for ((item, equation), inverse) in pending.zip(&divisors) {
            let (e, r) = (
                leftmost_bits(item.digest, n.bits()),
                magnitude(item.signature.r()),
            );
            [equation.u, equation.v] =
                [e, padded(r.words)].map(|x| from_words(&field.mul(inverse, &x)));
        }
        equations
    }

    fn judge(_: &Item<'_>, outcome: &Outcome) -> Result<()> {
        match outcome {
            Outcome::Holds(true) => Ok(()),
            _ => Err(Error::invalid(
                "the signature does not match the key and the data",
            )),
        }
    }
}

/// The keys that are still encoded, read and validated together.
fn decode_keys(
    curve: &Curve,
    n: &Integer,
    items: &[Item<'_>],
) -> impl Iterator<Item = Result<Place>> + use<> {
    let encoded = items.iter().filter_map(|item| match item.key {
        Key::Encoded(_, bytes) => Some(bytes),
        Key::Checked(..) => None,
    });
    let (encoded, mut points) = (encoded.collect::<Vec<_>>(), Vec::new());
    if !encoded.is_empty() {
        points = many_from_bytes(curve, &encoded);
        check_keys(curve, n, &mut points);
    }
    let place = |point: Result<Point>| {
        point
            .map(Point::into_place)
            .map_err(|error| error.within("key"))
    };
    points.into_iter().map(place)
}

/// All that a verification checks before its equation.
fn check_inputs(
    n: &Integer,
    required: Option<Hash>,
    digest: &[u8],
    signature: &Signature,
) -> Result<()> {
    let in_range = |value: &Integer| !value.is_zero() && !value.is_negative() && value < n;
    if digest.is_empty() {
        bail!("the digest is empty");
    }
    if let Some(hash) = required.filter(|hash| hash.output_len() != digest.len()) {
        bail!(
            "the digest has {} bytes, but the key's alg is for {hash}, which makes {}",
            digest.len(),
            hash.output_len()
        );
    }
    if !in_range(signature.r()) {
        return Err(Error::invalid("r is zero or not below the order"));
    }
    if !in_range(signature.s()) {
        return Err(Error::invalid("s is zero or not below the order"));
    }
    Ok(())
}

fn leftmost_bits(digest: &[u8], bits: u64) -> [u64; MAX_WORDS] {
    let bytes = &digest[..digest.len().min(bits.div_ceil(8) as usize)];
    let excess = (8 * bytes.len() as u32).saturating_sub(bits as u32);
    let value = Integer::from_be_bytes(bytes);
    core::array::from_fn(|i| magnitude(&value).window(64 * i as u32 + excess))
}
