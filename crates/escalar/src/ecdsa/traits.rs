//! The traits of the `signature` crate.

use alloc::vec::Vec;

use der::asn1::AnyRef;
use der::{Encode, Tag};
use escalar_chain::internal::to_bigint;
use signature::digest::{Digest, Update};
use signature::hazmat::PrehashVerifier;
use signature::{DigestVerifier, Error, MultipartVerifier, SignatureEncoding, Verifier};

use super::key::agreed_hash;
use super::{Hash, Signature, VerifyingKey};
use crate::error::error;

impl PrehashVerifier<Signature> for VerifyingKey {
    fn verify_prehash(&self, digest: &[u8], signature: &Signature) -> Result<(), Error> {
        VerifyingKey::verify_digest(self, digest, signature).map_err(Error::from_source)
    }
}

impl MultipartVerifier<Signature> for VerifyingKey {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature) -> Result<(), Error> {
        let hash = agreed_hash(self, self.traits_hash).map_err(Error::from_source)?;
        let mut hasher = hash.unwrap_or(Hash::Sha256).hasher();
        parts.iter().for_each(|part| hasher.update(part));
        self.verify_prehash(&hasher.finish(), signature)
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.multipart_verify(&[message], signature)
    }
}

impl<D: Digest + Update> DigestVerifier<D, Signature> for VerifyingKey {
    fn verify_digest<F>(&self, feed: F, signature: &Signature) -> Result<(), Error>
    where
        F: Fn(&mut D) -> Result<(), Error>,
    {
        // A type has no name to compare, but its digest of the empty message tells which hash it is.
        if let Some(hash) = self.required_hash()
            && hash.digest(&[]) != D::digest([])[..]
        {
            let cause = error!("the key's alg is for {hash}, and the digest is of another hash");
            return Err(Error::from_source(cause));
        }
        let mut hasher = D::new();
        feed(&mut hasher)?;
        self.verify_prehash(&hasher.finalize(), signature)
    }
}

impl SignatureEncoding for Signature {
    type Repr = Vec<u8>;
}

/// Reads strict DER.
impl TryFrom<&[u8]> for Signature {
    type Error = Error;

    fn try_from(der: &[u8]) -> Result<Self, Error> {
        Self::from_der(der).map_err(Error::from_source)
    }
}

/// Writes DER, which fails only past its limit on length.
impl TryFrom<Signature> for Vec<u8> {
    type Error = Error;

    fn try_from(signature: Signature) -> Result<Self, Error> {
        let item = |tag, value: &[u8]| AnyRef::new(tag, value)?.to_der();
        let integer = |value| item(Tag::Integer, &to_bigint(value).to_signed_bytes_be());
        let der = || {
            item(
                Tag::Sequence,
                &[integer(signature.r())?, integer(signature.s())?].concat(),
            )
        };
        der().map_err(Error::from_source)
    }
}
