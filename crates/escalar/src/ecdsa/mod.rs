//! ECDSA verification (FIPS 186-5, Section 6.4.2), in variable time. There is no signing.
//!
//! A failure is an [`Error`](crate::Error), whose
//! [`is_invalid_signature`](crate::Error::is_invalid_signature) tells a wrong signature from input
//! that could not be read.

mod algorithm;
mod batch;
pub(crate) mod certificate;
mod group;
mod hash;
pub(crate) mod key;
mod scheme;
mod signature;
mod traits;

pub use self::signature::Signature;
#[cfg(feature = "parallel")]
pub use batch::par_verify_batch;
pub use batch::verify_batch;
pub use certificate::Certificate;
pub use hash::{Hash, Hasher};
pub use key::VerifyingKey;
pub use scheme::Item;
