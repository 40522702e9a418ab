//! What an input that cannot be read really is, so that its refusal names the cause.

use alloc::vec::Vec;

use der::Tag::{self, GeneralizedTime, Integer, OctetString, Sequence, UtcTime};

use super::asn1::Item;
use crate::Curve;
use crate::error::{Error, Result, error};

pub(super) const PRIVATE_KEY: &str =
    "this is a private key; escalar runs in variable time and takes public keys only";

/// How far an input had been read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    /// The start of a file, as it is stored.
    File,
    /// Text that should have been hex or base64.
    Text,
    /// Bytes, out of any hex, base64 or PEM.
    Bytes,
}

/// How a kind of input is known.
enum Sign {
    StartsWith(&'static [u8]),
    At(usize, &'static [u8]),
    Holds(&'static [u8]),
    Passes(fn(&[u8]) -> bool),
}

use Input::{Bytes, File, Text};
use Sign::{At, Holds, Passes, StartsWith};

/// The first row that fits counts. A `File` sign must be one that no batch of text can have.
#[rustfmt::skip]
const HINTS: &[(Input, &[Sign], &str)] = &[
    (File, &[StartsWith(b"\x1f\x8b\x08")], "it is compressed with gzip; decompress it first"),
    (File, &[StartsWith(b"\x28\xb5\x2f\xfd")], "it is compressed with zstd; decompress it first"),
    (File, &[StartsWith(b"\xfd7zXZ\0")], "it is compressed with xz; decompress it first"),
    (File, &[At(4, b"1AY&SY")], "it is compressed with bzip2; decompress it first"),
    (File, &[StartsWith(b"\x04\x22\x4d\x18")], "it is compressed with LZ4; decompress it first"),
    (File, &[StartsWith(b"7z\xbc\xaf\x27\x1c")], "it is a compressed 7z archive; unpack it first"),
    (File, &[At(257, b"ustar\0"), At(257, b"ustar  \0")], "it is a tar archive; unpack it first"),
    (File, &[StartsWith(b"PK\x03\x04")],
        "it is a compressed zip archive or a spreadsheet (Excel's xlsx, or ods); unpack it, or save it as CSV"),
    (File, &[StartsWith(b"\xd0\xcf\x11\xe0")], "it is an Excel spreadsheet (xls); save it as CSV"),
    (File, &[StartsWith(b"PAR1\x15")], "it is Parquet; export it as CSV, or read it with Python's escalar.dask"),
    (File, &[StartsWith(b"ARROW1\0")], "it is an Arrow (Feather) file; export it as CSV"),
    (File, &[StartsWith(b"Obj\x01")], "it is an Avro file; export it as CSV"),
    (File, &[StartsWith(b"SQLite format 3\0")], "it is an SQLite database; export its table as CSV"),

    (Text, &[Holds(b"Private-Key:"), Holds(b"priv:")], PRIVATE_KEY),
    (Text, &[Holds(b"Public-Key:"), Holds(b"pub:"), Holds(b"ASN1 OID:"), Holds(b"Signature Algorithm:")],
        "this is the dump that openssl -text prints; give the PEM that it describes"),
    (Text, &[StartsWith(b"ssh-"), StartsWith(b"ecdsa-sha2-"), StartsWith(b"sk-ecdsa-"), StartsWith(b"sk-ssh-"), StartsWith(b"---- BEGIN SSH2")],
        "this is an OpenSSH key; convert an ECDSA one with ssh-keygen -e -m PKCS8"),
    (Text, &[Holds(b"\"kty\"")], "it holds a JWK, which is read only as a key, and with no text around it"),
    (Text, &[Passes(is_projective)], "this looks like Sage's projective (x : y : z); write x,y, or O for the identity"),
    (Text, &[StartsWith(b"b'"), StartsWith(b"b\"")], "this is how Python prints bytes; write their .hex()"),

    (Bytes, &[Passes(is_private_key)], PRIVATE_KEY),
    (Bytes, &[Passes(is_revocation_list)], "this is a revocation list (CRL), not a certificate or a key"),
    (Bytes, &[Passes(is_request)], "this is a certificate request (CSR, PKCS #10), not a certificate or a key"),
    (Bytes, &[Passes(is_pkcs7)],
        "this is a PKCS #7 (CMS) bundle; take its certificates out with openssl pkcs7 -print_certs"),
    (Bytes, &[Passes(is_wrapped_point)],
        "this is a point in a DER OCTET STRING, like PKCS #11's CKA_EC_POINT; give the point without that header"),
    (Bytes, &[StartsWith(b"-----BEGIN ")], "this is PEM inside base64 or hex; decode it first"),
    (Bytes, &[StartsWith(b"{\""), StartsWith(b"{\n"), StartsWith(b"{\r\n")],
        "this is JSON where bytes belong; if it is a JWK inside base64 or hex, decode it first"),
];

fn find(input: Input, bytes: &[u8]) -> Option<Error> {
    let fits = |sign: &Sign| match *sign {
        StartsWith(start) => bytes.starts_with(start),
        At(offset, part) => bytes
            .get(offset..)
            .is_some_and(|rest| rest.starts_with(part)),
        Holds(part) => bytes.windows(part.len()).any(|window| window == part),
        Passes(test) => test(bytes),
    };
    let mut rows = HINTS.iter().filter(|row| row.0 == input);
    let (.., hint) = rows.find(|(_, signs, _)| signs.iter().any(fits))?;
    Some(error!("{hint}"))
}

/// What `bytes` really is, or else the `error` that reading it gave.
pub(crate) fn explain(input: Input, bytes: &[u8], error: Error) -> Error {
    find(input, bytes).unwrap_or(error)
}

/// Refuses the start of an archive, a workbook or a database, in which text could pass for rows.
pub fn refuse_container(start: &[u8]) -> Result<()> {
    find(File, start).map_or(Ok(()), Err)
}

pub(super) fn other_kind_of_key(kind: &str) -> Error {
    error!("this is {kind} key, not an ECDSA key")
}

/// Adds to the `error` of coordinates that are not a point what they were probably meant to be.
pub(super) fn explain_coordinates(curve: &Curve, values: &[crate::Integer], error: Error) -> Error {
    let [x, y] = values else { return error };
    // On a small curve, any change to the coordinates may give a point by chance.
    let is_point = |x: &crate::Integer, y: &crate::Integer| {
        curve.prime().bits() > 64 && curve.point(x.clone(), y.clone()).is_ok()
    };
    let [reversed_x, reversed_y] = [x, y].map(|value| {
        let mut bytes = value.to_be_bytes(curve.parameters().coordinate_len());
        bytes.reverse();
        crate::Integer::from_be_bytes(&bytes)
    });
    let hint = if x.is_zero() && y.is_zero() {
        "if zeros stand for the identity, as in Ethereum, write O or 00"
    } else if is_point(&reversed_x, &reversed_y) || is_point(&reversed_y, &reversed_x) {
        "its bytes are little-endian, and must be reversed"
    } else if is_point(y, x) {
        "x and y are swapped"
    } else {
        return error;
    };
    error!("{error}; {hint}")
}

fn is_projective(text: &[u8]) -> bool {
    let colons = text.iter().filter(|&&c| c == b':').count();
    colons == 2 && (text.starts_with(b"(") || text.starts_with(b"[") || text.ends_with(b": 1"))
}

/// The members of the SEQUENCE that `der` starts with.
fn members(der: &[u8]) -> Vec<Item<'_>> {
    let members = Item::split(der).and_then(|(first, _)| first.members());
    members.unwrap_or_default()
}

fn tags(der: &[u8]) -> Vec<Tag> {
    members(der).iter().map(|member| member.tag).collect()
}

/// The tags in the first member, which in X.509's structures is the signed one.
fn signed_tags(der: &[u8]) -> Vec<Tag> {
    (members(der).first().map(|signed| tags(signed.bytes))).unwrap_or_default()
}

/// PKCS #8, plain or encrypted; SEC 1; PKCS #12; PKCS #1.
fn is_private_key(der: &[u8]) -> bool {
    matches!(
        tags(der)[..],
        [Integer, Sequence, OctetString, ..]
            | [Integer | Sequence, OctetString, ..]
            | [Integer, Sequence]
            | [Integer, Sequence, Sequence]
            | [Integer, Integer, Integer, ..]
    )
}

/// RFC 5280, Section 5.1: a time follows the issuer. Version 1 leaves its version out.
fn is_revocation_list(der: &[u8]) -> bool {
    matches!(
        signed_tags(der)[..],
        [Integer, Sequence, Sequence, UtcTime | GeneralizedTime, ..]
            | [Sequence, Sequence, UtcTime | GeneralizedTime, ..]
    )
}

/// RFC 2986, Section 4.1: a version, a subject, a key and perhaps attributes.
fn is_request(der: &[u8]) -> bool {
    matches!(
        signed_tags(der)[..],
        [Integer, Sequence, Sequence] | [Integer, Sequence, Sequence, Tag::ContextSpecific { .. }]
    )
}

/// An OID under 1.2.840.113549.1.7 comes first. The length before it is often not DER's.
fn is_pkcs7(ber: &[u8]) -> bool {
    const ARC: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07";
    matches!(ber, [0x30, rest @ ..] if rest.windows(ARC.len()).take(6).any(|start| start == ARC))
}

fn is_wrapped_point(der: &[u8]) -> bool {
    let content = Item::only(der).and_then(|item| item.expect(OctetString));
    matches!(content, Ok([2..=4, _, ..]))
}
