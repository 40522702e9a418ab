//! The parts of an X.509 certificate that its signature involves (RFC 5280).

use alloc::string::String;
use alloc::vec::Vec;

use der::Tag;

use super::asn1::Item;
use crate::error::{Result, bail};

const SUBJECT_KEY_IDENTIFIER: &str = "2.5.29.14";
const AUTHORITY_KEY_IDENTIFIER: &str = "2.5.29.35";

/// Section 4.1.
pub(crate) struct CertificateParts<'a> {
    pub signed: Item<'a>,
    /// As stated inside the signed part, and outside it.
    pub algorithms: [Item<'a>; 2],
    pub issuer: Item<'a>,
    pub subject: Item<'a>,
    pub key: Item<'a>,
    extensions: Option<Item<'a>>,
    pub signature: Item<'a>,
}

/// What ties a certificate to its issuer's.
pub struct Links {
    /// Its own name.
    pub subject: ComparableName,
    /// Its issuer's name.
    pub issuer: ComparableName,
    /// The identifier of its own key.
    pub subject_key: Option<Vec<u8>>,
    /// The identifier of the key that signed it.
    pub issuer_key: Option<Vec<u8>>,
}

/// A name in a form in which those that match are equal (Section 7.1).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ComparableName(Vec<Vec<Attribute>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Attribute {
    /// The DER of its type, and its prepared value.
    Text(Vec<u8>, String),
    /// Anything else must match byte for byte.
    Other(Vec<u8>),
}

impl<'a> CertificateParts<'a> {
    pub(crate) fn new(certificate: Item<'a>) -> Result<Self> {
        let [signed, outer_algorithm, signature] = certificate.members()?[..] else {
            bail!("not a certificate");
        };
        let fields = signed.members()?;
        // Version 1 leaves its version out.
        let has_version = fields
            .first()
            .is_some_and(|first| first.tag.is_context_specific());
        let [
            serial,
            algorithm,
            issuer,
            validity,
            subject,
            key,
            ref rest @ ..,
        ] = fields[has_version.into()..]
        else {
            bail!("not a certificate: it has too few fields");
        };
        // Other signed structures, such as revocation lists, have as many fields.
        let sequences = [algorithm, issuer, validity, subject, key];
        if serial.tag != Tag::Integer || sequences.iter().any(|field| field.tag != Tag::Sequence) {
            bail!("not a certificate: its fields have other types");
        }
        Ok(Self {
            signed,
            algorithms: [algorithm, outer_algorithm],
            issuer,
            subject,
            key,
            // [3], constructed.
            extensions: rest.iter().find(|field| field.bytes[0] == 0xa3).copied(),
            signature,
        })
    }

    /// `prepare` maps the text of a name's attribute to the form in which it is compared.
    pub(crate) fn links(&self, prepare: fn(&str) -> String) -> Links {
        let own = self.extension(SUBJECT_KEY_IDENTIFIER);
        // Its keyIdentifier is [0], and optional.
        let authority = (self.extension(AUTHORITY_KEY_IDENTIFIER))
            .and_then(|fields| fields.contents().next()?.ok())
            .filter(|field| field.bytes[0] == 0x80);
        Links {
            subject: ComparableName::new(self.subject, prepare),
            issuer: ComparableName::new(self.issuer, prepare),
            subject_key: own.map(|identifier| identifier.value.into()),
            issuer_key: authority.map(|identifier| identifier.value.into()),
        }
    }

    /// The value of an extension, if it is there and well formed.
    fn extension(&self, oid: &str) -> Option<Item<'a>> {
        let list = Item::only(self.extensions?.value).ok()?;
        list.contents()
            .find_map(|extension| match extension.ok()?.members().ok()?[..] {
                [id, .., value] if id.oid().ok()? == oid => Item::only(value.value).ok(),
                _ => None,
            })
    }
}

impl ComparableName {
    /// A name is a sequence of sets of attributes.
    fn new(name: Item<'_>, prepare: fn(&str) -> String) -> Self {
        let attribute = |item: Item<'_>| match type_and_text(item) {
            Some((kind, text)) => Attribute::Text(kind.into(), prepare(&text)),
            None => Attribute::Other(item.bytes.into()),
        };
        let set = |set: Result<Item<'_>>| {
            let attributes = set?.contents().map(|item| item.map(attribute));
            let mut attributes = attributes.collect::<Result<Vec<_>>>()?;
            attributes.sort();
            Ok(attributes)
        };
        let sets = name.contents().map(set).collect::<Result<_>>();
        Self(sets.unwrap_or_else(|_| [[Attribute::Other(name.bytes.into())].into()].into()))
    }
}

/// An attribute's type and, whichever of ASN.1's kinds of string holds it, its text.
fn type_and_text(attribute: Item<'_>) -> Option<(&[u8], String)> {
    let (kind, value) = Item::split(attribute.value).ok()?;
    // The `der` crate lacks UniversalString, so each string is read as an OCTET STRING.
    let (tag, untagged) = value.split_first()?;
    let retagged = [&[0x04], untagged].concat();
    let bytes = Item::only(&retagged).ok()?.value;
    let text = match (tag, bytes.as_chunks(), bytes.as_chunks()) {
        // UTF8String, NumericString, PrintableString, IA5String and VisibleString.
        (0x0c | 0x12 | 0x13 | 0x16 | 0x1a, ..) => String::from_utf8(bytes.into()).ok(),
        // TeletexString, which in practice holds Latin-1.
        (0x14, ..) => Some(bytes.iter().copied().map(char::from).collect()),
        // BMPString.
        (0x1e, (pairs, []), _) => char::decode_utf16(pairs.iter().copied().map(u16::from_be_bytes))
            .map(|c| c.ok())
            .collect(),
        // UniversalString.
        (0x1c, _, (quads, [])) => (quads.iter().copied().map(u32::from_be_bytes))
            .map(char::from_u32)
            .collect(),
        _ => None,
    };
    Some((kind.bytes, text?))
}
