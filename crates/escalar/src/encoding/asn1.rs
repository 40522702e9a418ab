//! A flat view of DER, over the `der` crate.
//!
//! Typed decoders refuse files that exist in the wild (serial 0, explicit parameters, odd dates).
//! Taking only the fields that a signature check needs, by position, reads them all.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier};
use der::{Decode, Reader, SliceReader, Tag, Tagged};

use crate::error::{Error, Result, bail, error};

/// One tag, length and value.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub tag: Tag,
    pub value: &'a [u8],
    /// All three, as they stand in the file.
    pub bytes: &'a [u8],
}

pub(crate) fn malformed(error: der::Error) -> Error {
    match error.kind() {
        der::ErrorKind::Incomplete { .. } => error!("the DER is cut short"),
        _ => error!("bad DER: {error}"),
    }
}

impl<'a> Item<'a> {
    /// The first item, and the bytes after it.
    pub(crate) fn split(bytes: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let mut reader = SliceReader::new(bytes).map_err(malformed)?;
        let first = reader.tlv_bytes().map_err(malformed)?;
        let any = AnyRef::from_der(first).map_err(malformed)?;
        let item = Self {
            tag: any.tag(),
            value: any.value(),
            bytes: first,
        };
        Ok((item, &bytes[first.len()..]))
    }

    /// The item that fills `bytes`.
    pub(crate) fn only(bytes: &'a [u8]) -> Result<Self> {
        match Self::split(bytes)? {
            (item, []) => Ok(item),
            (_, rest) => bail!("{} trailing bytes after the DER", rest.len()),
        }
    }

    /// The value, if the tag is this one.
    pub(crate) fn expect(self, tag: Tag) -> Result<&'a [u8]> {
        if self.tag != tag {
            bail!("bad DER: expected {tag}, found {}", self.tag);
        }
        Ok(self.value)
    }

    /// The items inside it, up to and including the first that is malformed.
    pub(crate) fn contents(self) -> impl Iterator<Item = Result<Self>> {
        let mut rest = self.value;
        core::iter::from_fn(move || {
            let bytes = Some(core::mem::take(&mut rest)).filter(|bytes| !bytes.is_empty())?;
            Some(Self::split(bytes).map(|(item, after)| {
                rest = after;
                item
            }))
        })
    }

    /// The first members of a SEQUENCE. No structure read here has 16.
    pub(crate) fn members(self) -> Result<Vec<Self>> {
        self.expect(Tag::Sequence)?;
        self.contents().take(16).collect()
    }

    /// Whether it is a SEQUENCE of several well-formed members, which text or a point hardly ever is.
    pub(crate) fn is_structure(self) -> bool {
        self.members().is_ok_and(|members| members.len() >= 2)
    }

    /// An OBJECT IDENTIFIER, in dotted form.
    pub(crate) fn oid(self) -> Result<String> {
        let oid = <ObjectIdentifier>::from_der(self.bytes).map_err(malformed)?;
        Ok(oid.to_string())
    }

    /// A BIT STRING of whole bytes.
    pub(crate) fn bits(self) -> Result<&'a [u8]> {
        let bits = BitStringRef::from_der(self.bytes).map_err(malformed)?;
        bits.as_bytes()
            .ok_or_else(|| error!("bad DER: a BIT STRING ends in mid-byte"))
    }

    /// An AlgorithmIdentifier's OID and parameters.
    pub(crate) fn algorithm(self) -> Result<(String, Option<Self>)> {
        match self.members()?[..] {
            [oid] => Ok((oid.oid()?, None)),
            [oid, parameters] => Ok((oid.oid()?, Some(parameters))),
            _ => bail!("bad DER: malformed algorithm identifier"),
        }
    }
}
