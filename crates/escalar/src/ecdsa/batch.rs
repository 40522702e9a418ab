//! Many verifications at once, each with its own exact verdict.

use alloc::vec::Vec;

use super::scheme::{Ecdsa, Item};
use crate::error::Result;
use crate::verify::BatchVerifier;

/// The result of [`VerifyingKey::verify_digest`](super::VerifyingKey::verify_digest) for each
/// item, in order, on the caller's thread.
///
/// Every verdict is exact, and items may be on different curves. The batch runs in lanes
/// where the CPU has them, shares inversions, and builds a table for a key that it meets often.
///
/// ```
/// use escalar::ecdsa::{Hash, Item, Signature, VerifyingKey, verify_batch};
///
/// # let pem = "-----BEGIN PUBLIC KEY-----
/// # MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE4StY1ale5/SlLUnjf1cGRJIuy6KJ
/// # zBRNnK6Pbks/qB9xAXjXhXx9wauKmLWxH1QIweNF5KC93+7kPn8CQ9ambg==
/// # -----END PUBLIC KEY-----";
/// # let der = &const_hex::decode(concat!(
/// #     "30450220485a8ccec03dfdb27136a23b2b1104ec437a84b99daa0ff8e4f77dd3b5d270ca",
/// #     "022100b37b5391d2aa9c9d916d613d64d4ecd6cf41dea15cb1888b4a19f36fd72c936e",
/// # )).unwrap();
/// # let message = b"escalar multiplies public scalars quickly.\n";
/// let (key, signature) = (VerifyingKey::from_pem(pem)?, Signature::from_der(der)?);
/// let digests = [Hash::Sha256.digest(message), Hash::Sha256.digest(b"something else")];
/// let items: Vec<_> = digests.iter().map(|digest| Item::new(&key, digest, &signature)).collect();
///
/// let verdicts = verify_batch(&items);
/// assert!(verdicts[0].is_ok() && verdicts[1].is_err());
/// # Ok::<(), escalar::Error>(())
/// ```
pub fn verify_batch(items: &[Item<'_>]) -> Vec<Result<()>> {
    BatchVerifier::default().verify(items)
}

/// [`verify_batch`] on the threads of the current `rayon` pool.
#[cfg(feature = "parallel")]
pub fn par_verify_batch(items: &[Item<'_>]) -> Vec<Result<()>> {
    crate::threads::spread(items, true, 4 * crate::verify::CHUNK, verify_batch)
}

impl BatchVerifier {
    /// See [`verify_batch`].
    pub fn verify(&mut self, items: &[Item<'_>]) -> Vec<Result<()>> {
        self.run::<Ecdsa>(items)
    }
}
