//! The choice of field arithmetic.

use core::fmt;
use core::str::FromStr;

use escalar_chain::internal::{same_name, unknown_name};
use escalar_field as field;

use crate::error::{Error, Result, bail};

/// Which field arithmetic a [`Curve`](crate::Curve) uses. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The fastest that this CPU has.
    #[default]
    Auto,
    /// Plain Rust, for any CPU and any prime.
    Portable,
    /// x86-64 with BMI2 and ADX. Primes above 576 bits give way to `Portable`.
    Adx,
    /// `Adx`, and for batches eight lanes of AVX-512 IFMA, on primes of up to 568 bits.
    Ifma,
}

/// Each with its name and its fields, in the order of the enum.
const BACKENDS: [(Backend, &str, Option<field::Backend>); 4] = [
    (Backend::Auto, "auto", None),
    (
        Backend::Portable,
        "portable",
        Some(field::Backend::Portable),
    ),
    (Backend::Adx, "adx", Some(field::Backend::Adx)),
    (Backend::Ifma, "ifma", Some(field::Backend::Ifma)),
];

impl Backend {
    /// Whether this CPU can run it.
    pub fn is_available(self) -> bool {
        self.fields().is_available()
    }

    pub(crate) fn check(self) -> Result<()> {
        if !self.is_available() {
            bail!("this CPU lacks the instructions of the {self} back end");
        }
        Ok(())
    }

    pub(crate) fn fields(self) -> field::Backend {
        BACKENDS[self as usize]
            .2
            .unwrap_or_else(field::Backend::fastest)
    }

    pub(crate) fn of(fields: field::Backend) -> Self {
        let found = BACKENDS.iter().find(|(.., own)| *own == Some(fields));
        found.expect("every back end has a name").0
    }
}

/// Every back end, `Auto` first.
pub fn backends() -> impl Iterator<Item = Backend> {
    BACKENDS.into_iter().map(|(backend, ..)| backend)
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = BACKENDS.map(|(_, name, _)| name);
        let found = backends().find(|&backend| same_name(names[backend as usize], name));
        found.ok_or_else(|| unknown_name("back end", name, names).into())
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(BACKENDS[*self as usize].1)
    }
}
