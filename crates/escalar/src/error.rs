use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use core::fmt;

/// Bad input, or the verdict that a signature is invalid. The text names the cause.
///
/// A problem of format is never an invalid signature. No error repeats the contents of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: Cow<'static, str>,
    invalid_signature: bool,
}

impl Error {
    /// Whether the input was well formed, and the signature is wrong.
    pub fn is_invalid_signature(&self) -> bool {
        self.invalid_signature
    }

    pub(crate) fn input(message: String) -> Self {
        Self {
            message: message.into(),
            invalid_signature: false,
        }
    }

    pub(crate) fn invalid(reason: impl Into<Cow<'static, str>>) -> Self {
        Self {
            message: reason.into(),
            invalid_signature: true,
        }
    }

    /// Says where it happened.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self {
            message: alloc::format!("{place}: {}", self.message).into(),
            ..self
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

impl From<escalar_chain::Error> for Error {
    fn from(error: escalar_chain::Error) -> Self {
        Self::input(error.to_string())
    }
}

pub(crate) type Result<T> = core::result::Result<T, Error>;

macro_rules! error {
    ($($format:tt)*) => {
        $crate::Error::input(alloc::format!($($format)*))
    };
}

macro_rules! bail {
    ($($format:tt)*) => {
        return Err($crate::error::error!($($format)*))
    };
}

pub(crate) use {bail, error};
