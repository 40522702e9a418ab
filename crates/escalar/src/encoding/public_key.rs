//! What a key file says, whatever its form.

use alloc::string::String;

use crate::Point;
use crate::error::Result;

/// A point, and the limits that its file puts on it. They bind verification, not multiplication.
pub(crate) struct PublicKey {
    pub point: Point,
    /// The one algorithm that it is for, if any; an error if it is not for verifying at all.
    pub algorithm: Result<Option<Algorithm>>,
}

/// A key's `alg`.
pub(crate) enum Algorithm {
    /// As in JOSE.
    Name(String),
    /// As in COSE.
    Number(i64),
}

impl From<Point> for PublicKey {
    fn from(point: Point) -> Self {
        let algorithm = Ok(None);
        Self { point, algorithm }
    }
}
