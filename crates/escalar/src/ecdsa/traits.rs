//! The verifier traits of the `signature` crate.

use signature::digest::{Digest, Update};
use signature::hazmat::PrehashVerifier;
use signature::{DigestVerifier, Error, MultipartVerifier, Verifier};

use super::{Signature, VerifyingKey};

impl PrehashVerifier<Signature> for VerifyingKey {
    fn verify_prehash(&self, digest: &[u8], signature: &Signature) -> Result<(), Error> {
        VerifyingKey::verify_digest(self, digest, signature).map_err(Error::from_source)
    }
}

impl MultipartVerifier<Signature> for VerifyingKey {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature) -> Result<(), Error> {
        let mut hasher = self.default_hash.hasher();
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
        let mut hasher = D::new();
        feed(&mut hasher)?;
        self.verify_prehash(&hasher.finalize(), signature)
    }
}
