//! Methods by name, and what every recoder offers to an evaluator.

mod family;
pub(crate) mod parameters;
mod registry;

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use smallvec::{SmallVec, smallvec};

pub use family::Arity;
pub(crate) use family::Family;
pub use registry::{METHODS, MethodInfo, Recoder};

use crate::costs::Costs;
use crate::error::{Error, error};
use crate::integer::{Magnitude, magnitude};
use crate::moves::Move;
use crate::spec::{Spec, same_name, unknown_name};
use crate::table::Table;
use crate::{Chain, Integer};

/// A way to recode scalars, parsed from a spec such as `wnaf:w=5`.
///
/// | Spec | Scalars | Form |
/// |---|---|---|
/// | `auto` (the default) | any | On a curve, the fastest measured method; here, `wnaf` or `interleave` |
/// | `binary`, `naf`, `wnaf:w=5` | 1 | Base 2; w from 2 to 14 |
/// | `fixed-window:w=4`, `sliding-window:w=4`, `frac-wnaf:m=13` | 1 | Other windows in base 2 |
/// | `wnaf3:w=2`, `wmbnaf:bases=2,3:w=4` | 1 | The wNAF in radix 3, and in several bases |
/// | `hbtns`, `hbtf:w=18`, `binary-ternary` | 1 | Bases 2 and 3; w = 2^b·3^t |
/// | `greedy-chain:a0=120:b0=51:digits=1,5,7`, `window-chain:w1=1:w2=1` | 1 | The closest term first |
/// | `greedy-dbns` | 1 | The same, but [not chained](Chain::is_chained) |
/// | `mbns:bases=2,3,5:select=approx`, `tree:width=4` | 1 | Any bases, and no table |
/// | `jsf`, `hbtjf`, `rhbtjf`, `jdbc` | 2 | Joint forms: one addition serves both scalars |
/// | `interleave:w=5` | any | A wNAF per scalar; `w=5,4` gives each its own width |
/// | `glv:w=5`, `eisenstein` | any | Only on a curve y² = x³ + b, whose endomorphism splits each scalar |
/// | `lookahead:table-size=0` | 1 | Bases 2 and 3, steered by the costs, at a wNAF's speed |
/// | `optimal:bases=2,3:table-size=32` | 1 or 2 | What [`Search`](crate::Search) finds |
///
/// In names, case is ignored and `_` equals `-`. `mbns:select=rnd` chooses its digits at random,
/// which does *not* make it safe for secret scalars.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Method(Option<Recoder>);

impl Method {
    /// The default method.
    pub const AUTO: Self = Self(None);

    /// Recodes `scalars` together. A negative scalar gets the negated digits of its absolute value.
    ///
    /// # Errors
    ///
    /// If the method takes another number of scalars, one is past its limit (at most 2^20 bits), or
    /// its bounds on the exponents are far too small.
    pub fn recode(&self, scalars: &[Integer]) -> Result<Chain, Error> {
        let recoder = self.0.clone().unwrap_or(Recoder::usual(scalars.len()));
        let scalars: SmallVec<[_; 4]> = scalars.iter().map(magnitude).collect();
        recoder.check(&scalars)?;
        let mut chain = Chain::default();
        recoder.recode_into(&scalars, &mut chain);
        Ok(chain)
    }
}

/// The recoder that `method` names; `None` for `auto`.
pub fn recoder(method: &Method) -> Option<&Recoder> {
    method.0.as_ref()
}

/// Sets the seed of a method that makes random choices. Any other stays as it is.
pub fn set_seed(method: &mut Method, seed: u64) {
    match &mut method.0 {
        Some(Recoder::Mbns(form)) => form.set_seed(seed),
        Some(Recoder::Optimal(form)) => form.set_seed(seed),
        _ => (),
    }
}

/// The method that names `recoder`.
pub fn method_of(recoder: Recoder) -> Method {
    Method(Some(recoder))
}

impl Recoder {
    /// What `auto` means where there is no curve to measure.
    pub fn usual(scalars: usize) -> Self {
        match scalars {
            1 => Self::Wnaf(5),
            _ => Self::Interleave(smallvec![5]),
        }
    }

    /// This recoder under `costs`, or `None`, without calling it, if it takes no costs or its spec
    /// gave some. Costs that lack an operation which it needs are an error.
    pub fn with_costs(&self, costs: impl FnOnce() -> Costs) -> Result<Option<Self>, Error> {
        Ok(match self {
            Self::Lookahead(form) => form.with_costs(costs).transpose()?.map(Self::Lookahead),
            Self::Optimal(form) => form.with_costs(costs).transpose()?.map(Self::Optimal),
            _ => None,
        })
    }

    /// How many scalars one chain holds.
    pub fn arity(&self) -> Arity {
        self.visit(|family| family.arity())
    }

    /// The longest scalar that it takes, in bits.
    pub fn max_bits(&self) -> u64 {
        self.visit(|family| family.max_bits())
    }

    /// Refuses a number of scalars that one chain cannot hold.
    pub fn check_count(&self, scalars: usize) -> Result<(), Error> {
        match self.arity() {
            Arity::Exactly(1) if scalars != 1 => Err(error!(
                "{self} takes one scalar, not {scalars}; interleave takes any number, \
                 and jsf, hbtjf, rhbtjf and jdbc take two"
            )),
            Arity::Exactly(count) if scalars != count => {
                Err(error!("{self} takes {count} scalars, not {scalars}"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses scalars that one chain of this recoder cannot hold.
    pub fn check(&self, k: &[Magnitude<'_>]) -> Result<(), Error> {
        self.check_count(k.len())?;
        k.iter().try_for_each(|k| k.check_length())?;
        let (longest, limit) = (k.iter().map(|k| k.bits()).max(), self.max_bits());
        match longest {
            Some(bits) if bits > limit => Err(error!(
                "{self} takes scalars of up to {limit} bits, not {bits}"
            )),
            _ => self.visit(|family| family.check(k)),
        }
    }

    /// Overwrites `chain` with the one that a left-to-right evaluator runs, and returns its tables.
    /// The scalars must have passed `check`.
    pub fn prepare(&self, k: &[Magnitude<'_>], chain: &mut Chain) -> Vec<Table> {
        self.visit(|family| family.prepare(k, chain))
    }

    /// Calls `emit(scalar, move)` with the moves of a right-to-left evaluator, one scalar after
    /// another. The scalars must have passed `check`.
    pub fn stream(&self, k: &[Magnitude<'_>], emit: &mut dyn FnMut(usize, Move)) {
        self.visit(|family| family.stream(k, emit));
    }

    /// Overwrites `chain` with the method's own terms. The scalars must have passed `check`.
    pub fn recode_into(&self, k: &[Magnitude<'_>], chain: &mut Chain) {
        self.visit(|family| family.recode(k, chain));
    }

    /// The tables of the digits that `recode_into` writes for this many scalars, in their order.
    /// A method that chooses its digits for the scalar has none here: see `prepare`.
    pub fn tables(&self, scalars: usize) -> Vec<Table> {
        self.visit(|family| family.tables(scalars))
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let spec = Spec::parse(text)?;
        match METHODS.iter().find(|info| same_name(info.name, spec.name)) {
            Some(info) => (info.parse)(&spec).map(Self),
            None => Err(unknown_name(
                "method",
                spec.name,
                METHODS.iter().map(|info| info.name),
            )),
        }
    }
}

/// The spec, with every parameter.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(recoder) => recoder.fmt(f),
            None => f.write_str("auto"),
        }
    }
}

impl fmt::Display for Recoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visit(|family| family.fmt(f))
    }
}
