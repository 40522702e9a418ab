use alloc::string::String;
use core::fmt;

/// Bad input: a number, a spec, or scalars that a method cannot take. The text names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Error {}

macro_rules! error {
    ($($format:tt)*) => {
        $crate::Error(alloc::format!($($format)*))
    };
}
pub(crate) use error;
