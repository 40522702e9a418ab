//! The methods that split a scalar with a curve's endomorphism. Only their names live here: their
//! digits are no integers, so the curve's engine writes their chains.

use alloc::vec::Vec;
use core::fmt;

use crate::Chain;
use crate::error::{Error, error};
use crate::integer::Magnitude;
use crate::method::{Arity, Family};
use crate::table::Table;

/// What to do with the two halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Interleave a NAF of this width for each.
    Glv(u32),
    /// Write them as one chain in the bases 2 and √−3.
    Eisenstein,
}

impl Family for Split {
    fn check(&self, _: &[Magnitude<'_>]) -> Result<(), Error> {
        Err(error!(
            "{self} has no chain of integers: it splits the scalar with a curve's endomorphism, so it \
             needs a curve y^2 = x^3 + b"
        ))
    }

    fn arity(&self) -> Arity {
        Arity::Any
    }

    fn recode(&self, _: &[Magnitude<'_>], _: &mut Chain) {
        unreachable!("no scalar passes the check")
    }

    fn tables(&self, _: usize) -> Vec<Table> {
        Vec::new()
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Glv(width) => write!(f, "glv:w={width}"),
            Self::Eisenstein => f.write_str("eisenstein"),
        }
    }
}
