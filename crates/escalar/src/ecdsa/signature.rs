//! Signatures and their encodings.

use der::Tag;
use escalar_chain::internal::to_bigint;

use super::group::prime_order;
use crate::encoding::asn1::Item;
use crate::encoding::check_size;
use crate::encoding::text::Encoding;
use crate::encoding::wrapping::read_any;
use crate::error::{Result, bail};
use crate::{Curve, Integer};

/// An ECDSA signature (r, s). Their range is checked when it is verified, since it depends on the
/// curve.
///
/// Its `SignatureEncoding` is strict DER, the one form that needs no curve.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    r: Integer,
    s: Integer,
}

impl Signature {
    /// The signature with these two values.
    pub fn new(r: Integer, s: Integer) -> Self {
        Self { r, s }
    }

    /// Reads strict DER, as in X.509 and OpenSSL.
    ///
    /// # Errors
    ///
    /// If it is anything else. The error names the defect, such as a negative integer, a needless
    /// zero or trailing bytes.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let (r, rest) = Item::split(Item::only(der)?.expect(Tag::Sequence)?)?;
        let integer = |name: &str, item: Item<'_>| match item.expect(Tag::Integer)? {
            [] => bail!("bad DER: {name} has no digits"),
            [0x80..=0xff, ..] => {
                bail!("bad DER: {name} is negative (it lacks a leading zero byte)")
            }
            [0, 0..=0x7f, ..] => bail!("bad DER: {name} has a needless leading zero"),
            bytes => Ok(Integer::from_be_bytes(bytes)),
        };
        Ok(Self::new(
            integer("r", r)?,
            integer("s", Item::only(rest)?)?,
        ))
    }

    /// Reads r‖s, as in JOSE, COSE and IEEE P1363. Each half has as many bytes as the order n.
    ///
    /// # Errors
    ///
    /// If the length is wrong, or the curve has no generator of prime order.
    pub fn from_raw(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        let half = prime_order(curve)?.bits().div_ceil(8) as usize;
        if bytes.len() != 2 * half {
            bail!(
                "a raw signature on {} has {} bytes, not {}",
                curve.label(),
                2 * half,
                bytes.len()
            );
        }
        let (r, s) = bytes.split_at(half);
        Ok(Self::new(
            Integer::from_be_bytes(r),
            Integer::from_be_bytes(s),
        ))
    }

    /// Reads strict DER, or else r‖s, which may begin with DER's first byte by chance.
    ///
    /// # Errors
    ///
    /// If it is neither.
    pub fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        if bytes.first() != Some(&0x30) {
            return Self::from_raw(curve, bytes);
        }
        Self::from_der(bytes).or_else(|not_der| {
            Self::from_raw(curve, bytes).or_else(|not_raw| bail!("{not_der}; and {not_raw}"))
        })
    }

    /// [`Signature::from_bytes`] on hex, which may have colons, white space and `0x`.
    ///
    /// # Errors
    ///
    /// If it is not hex, or not a signature.
    pub fn from_hex(curve: &Curve, text: &str) -> Result<Self> {
        Self::from_bytes(curve, &Encoding::Hex.decode(text)?)
    }

    /// [`Signature::from_bytes`] on base64 or base64url, padded or not.
    ///
    /// # Errors
    ///
    /// If it is not base64, or not a signature.
    pub fn from_base64(curve: &Curve, text: &str) -> Result<Self> {
        Self::from_bytes(curve, &Encoding::Base64.decode(text)?)
    }

    /// [`Signature::from_bytes`] on a file that is hex, or else base64, or else binary.
    ///
    /// # Errors
    ///
    /// If it holds no signature.
    pub fn decode(curve: &Curve, file: &[u8]) -> Result<Self> {
        check_size(file)?;
        read_any(file, |bytes| Self::from_bytes(curve, bytes))
    }

    /// r.
    pub fn r(&self) -> &Integer {
        &self.r
    }

    /// s.
    pub fn s(&self) -> &Integer {
        &self.s
    }

    /// Whether s ≤ n/2. Both s and n − s verify, and Bitcoin and Ethereum allow only the lower.
    pub fn is_low_s(&self, curve: &Curve) -> bool {
        curve
            .order()
            .is_some_and(|n| to_bigint(&self.s) * 2u32 <= to_bigint(n))
    }
}
