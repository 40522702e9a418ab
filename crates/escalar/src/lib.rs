//! Multiplies elliptic-curve points by **public** scalars, and verifies ECDSA signatures.
//!
//! Everything runs in variable time, so timing reveals the scalar. Never give this crate a private
//! key or a nonce. It offers no signing and no key agreement.
//!
//! ```
//! use escalar::ecdsa::{Hash, Signature, VerifyingKey};
//! use escalar::{Curve, Integer};
//!
//! // RFC 6979, appendix A.2.5.
//! let curve = Curve::named("P-256")?;
//! let key = VerifyingKey::new(curve.parse_point(
//!     "0360fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6",
//! )?)?;
//! let signature = Signature::from_hex(
//!     &curve,
//!     "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716
//!      f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8",
//! )?;
//! key.verify(Hash::Sha256, b"sample", &signature)?;
//!
//! let order = curve.order().unwrap();
//! assert!(key.point().mul_vartime(order).is_identity());
//! assert_eq!(key.point().mul_vartime(&Integer::from(-1)), -key.point());
//! # Ok::<(), escalar::Error>(())
//! ```
//!
//! Without the default features `std` and `parallel` the crate needs only `alloc`.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod backend;
mod coordinates;
mod curve;
pub mod ecdsa;
mod encoding;
mod error;
mod formulas;
mod multiplier;
mod point;
mod primality;
mod subgroup;
mod threads;
mod verify;

pub use escalar_chain as chain;
#[doc(no_inline)]
pub use escalar_chain::{Integer, Method, Order};
#[doc(no_inline)]
pub use signature;

pub use backend::Backend;
pub use coordinates::Coordinates;
pub use curve::Curve;
pub use error::Error;
pub use multiplier::{FieldCounts, Multiplier};
pub use point::Point;

/// For escalar's command and benchmarks. Not part of the public API: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use escalar_engine::Choices;

    pub use crate::backend::backends;
    pub use crate::curve::{with_choices, with_emulated_lanes};
    pub use crate::ecdsa::certificate::links;
    pub use crate::ecdsa::key::{agreed_hash, decode_binary_key, key_with_backend, require_hash};
    #[cfg(feature = "encoding_rs")]
    pub use crate::encoding::charset::decode_id;
    pub use crate::encoding::charset::{decode_text, utf16_order};
    pub use crate::encoding::hints::refuse_container;
    pub use crate::encoding::number::from_file as integer_from_file;
    pub use crate::encoding::point::{from_file as point_from_file, is_sec1};
    pub use crate::encoding::text::Encoding;
    pub use crate::encoding::wrapping::read_any;
    pub use crate::encoding::x509::{ComparableName, Links};
    pub use crate::encoding::{MAX_FILE_BYTES, json::parse as parse_json};
    pub use crate::formulas::{census, costs, systems};
    pub use crate::multiplier::{rare_cases, split_chain};
    pub use crate::point::on_twin;
    pub use crate::verify::BatchVerifier;
}
