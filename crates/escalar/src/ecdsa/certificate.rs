//! The signatures on X.509 certificates.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use der::Decode;
use x509_cert::name::Name;

use super::{Hash, Signature, VerifyingKey};
use crate::encoding::asn1::Item;
use crate::encoding::charset::decode_text;
use crate::encoding::hints::{self, Input};
use crate::encoding::wrapping::unwrap_any;
use crate::encoding::x509::{CertificateParts, Links};
use crate::encoding::{check_size, key, pem};
use crate::error::{Result, bail, error};
use crate::{Curve, Point};

/// An X.509 certificate, read only as far as its signature needs.
///
/// This is not path validation: dates, extensions and revocation are not looked at.
#[derive(Clone, Debug)]
pub struct Certificate {
    der: Vec<u8>,
    subject: String,
    issuer: String,
    /// The OID of the signature's algorithm.
    algorithm: String,
}

impl Certificate {
    /// Reads one certificate in DER.
    ///
    /// # Errors
    ///
    /// If it is not one, or its two statements of the signature's algorithm differ. A revocation
    /// list, a request or a PKCS #7 bundle is named as such.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let parts = Item::only(der).and_then(CertificateParts::new);
        let parts = parts.map_err(|error| hints::explain(Input::Bytes, der, error))?;
        // RFC 5280, Section 4.1.1.2. The outer one is not signed.
        let [inner, outer] = parts.algorithms;
        if inner.bytes != outer.bytes {
            bail!(
                "the certificate names two different signature algorithms, or their parameters differ"
            );
        }
        let (algorithm, _) = inner.algorithm()?;
        let name = |item: Item<'_>| match Name::from_der(item.bytes) {
            Ok(name) => name.to_string(),
            Err(_) => alloc::format!("#{}", const_hex::encode(item.bytes)),
        };
        Ok(Self {
            der: der.to_vec(),
            subject: name(parts.subject),
            issuer: name(parts.issuer),
            algorithm,
        })
    }

    /// Reads a file of PEM blocks, or of DER certificates back to back, with a result for each.
    pub fn decode_all(file: &[u8]) -> Vec<Result<Self>> {
        if let Err(error) = check_size(file) {
            return vec![Err(error)];
        }
        let text = decode_text(file);
        let is_der = Item::split(file).is_ok_and(|(first, _)| first.is_structure());
        if !is_der && pem::is_pem(&text) {
            return pem::blocks(&text)
                .map(|block| Self::from_block(&block))
                .collect();
        }
        let bytes = unwrap_any(file).unwrap_or(file.into());
        let mut certificates = Vec::new();
        let mut rest = &bytes[..];
        let error = loop {
            match Item::split(rest) {
                Ok((item, after)) if rest[0] == 0x30 => {
                    certificates.push(Self::from_der(item.bytes));
                    rest = after.trim_ascii_start();
                }
                Err(error) if rest.first() == Some(&0x30) => break error,
                _ => {
                    let error = error!("not a certificate in PEM or DER");
                    let error = hints::explain(Input::Text, text.as_bytes(), error);
                    break hints::explain(Input::File, file, error);
                }
            }
            if rest.is_empty() {
                return certificates;
            }
        };
        certificates.push(Err(hints::explain(Input::Bytes, rest, error)));
        certificates
    }

    fn from_block(block: &pem::Block<'_>) -> Result<Self> {
        if !block.is_certificate() {
            return Err(block.unexpected("a CERTIFICATE"));
        }
        let der = block.der()?;
        // OpenSSL's trust settings follow the certificate.
        let trusted = block.label.starts_with("TRUSTED");
        Self::from_der(if trusted {
            Item::split(&der)?.0.bytes
        } else {
            &der
        })
    }

    fn parts(&self) -> Result<CertificateParts<'_>> {
        CertificateParts::new(Item::only(&self.der)?)
    }

    /// The subject's name, as RFC 4514 writes it.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The issuer's name, as RFC 4514 writes it.
    pub fn issuer(&self) -> &str {
        &self.issuer
    }

    /// Whether the issuer signed it with ECDSA.
    pub fn is_signed_with_ecdsa(&self) -> bool {
        // X9.62, BSI's plain format, and RFC 8692's SHAKEs. `verify` refuses those that it lacks.
        let arcs = ["1.2.840.10045.4.", "0.4.0.127.0.7.1.1.4.1."];
        self.hash().is_some()
            || arcs.iter().any(|arc| self.algorithm.starts_with(arc))
            || matches!(
                &*self.algorithm,
                "1.3.6.1.5.5.7.6.32" | "1.3.6.1.5.5.7.6.33"
            )
    }

    fn hash(&self) -> Option<Hash> {
        Some(match self.algorithm.as_str() {
            "1.2.840.10045.4.1" => Hash::Sha1,
            "1.2.840.10045.4.3.1" => Hash::Sha224,
            "1.2.840.10045.4.3.2" => Hash::Sha256,
            "1.2.840.10045.4.3.3" => Hash::Sha384,
            "1.2.840.10045.4.3.4" => Hash::Sha512,
            "2.16.840.1.101.3.4.3.9" => Hash::Sha3_224,
            "2.16.840.1.101.3.4.3.10" => Hash::Sha3_256,
            "2.16.840.1.101.3.4.3.11" => Hash::Sha3_384,
            "2.16.840.1.101.3.4.3.12" => Hash::Sha3_512,
            _ => return None,
        })
    }

    /// The subject's key; `None` if it is not an elliptic-curve key of the kind that ECDSA uses.
    ///
    /// # Errors
    ///
    /// As for [`Point::decode`].
    pub fn public_key(&self, curve: Option<&Curve>) -> Result<Option<Point>> {
        let spki = self.parts()?.key;
        let algorithm = spki
            .members()?
            .first()
            .map(|item| item.algorithm())
            .transpose()?;
        if algorithm.is_some_and(|(oid, _)| oid != key::EC_PUBLIC_KEY) {
            return Ok(None);
        }
        key::from_spki(spki, curve).map(Some)
    }

    /// The issuer's signature.
    ///
    /// # Errors
    ///
    /// If it is not an ECDSA signature in strict DER.
    pub fn signature(&self) -> Result<Signature> {
        Signature::from_der(self.parts()?.signature.bits()?).map_err(|e| e.within("signature"))
    }

    /// Checks that `issuer` signed the certificate's bytes as they stand.
    ///
    /// # Errors
    ///
    /// If the signature is invalid or malformed, or its algorithm is not ECDSA with SHA-1, SHA-2
    /// or SHA-3, or not the one that the issuer's key requires.
    pub fn verify(&self, issuer: &VerifyingKey) -> Result<()> {
        let Some(hash) = self.hash() else {
            bail!(
                "the signature algorithm {} is not supported",
                self.algorithm
            );
        };
        issuer.verify(hash, self.parts()?.signed.bytes, &self.signature()?)
    }
}

/// Its names and key identifiers. `prepare` maps a name's text to the form in which it is compared.
pub fn links(certificate: &Certificate, prepare: fn(&str) -> String) -> Result<Links> {
    Ok(certificate.parts()?.links(prepare))
}
