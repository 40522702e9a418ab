//! Recodes *public* scalars into chains of doublings, triplings and additions.
//!
//! Everything here runs in variable time: a chain spells out its scalar. This crate knows only
//! integers; the `escalar` crate runs the chains on curves.
//!
//! ```
//! use escalar_chain::{Integer, Method};
//!
//! // 727 = 5·2⁴·3² + 7
//! let chain = "hbtf:w=18".parse::<Method>()?.recode(&[Integer::from(727)])?;
//! assert_eq!(chain.bases(), [2, 3]);
//! let terms: Vec<_> = chain.terms().map(|t| (t.digits(), t.exponents())).collect();
//! assert_eq!(terms, [(&[5][..], &[4, 2][..]), (&[7], &[0, 0])]);
//! # Ok::<(), escalar_chain::Error>(())
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod analysis;
mod chain;
mod costs;
mod error;
mod expression;
mod integer;
mod method;
mod moves;
mod order;
mod recode;
mod routine;
mod search;
mod spec;
mod stored;
mod table;

pub use chain::{Chain, Term};
pub use error::Error;
pub use integer::Integer;
pub use method::Method;
pub use order::Order;
pub use search::Search;
pub use stored::StoredChain;

/// For escalar's other crates. Not part of the public API: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::{Analysis, Fraction, State};
    pub use crate::chain::Workload;
    pub use crate::costs::{Costs, Operation, PaperCount, PaperTable};
    pub use crate::integer::{Magnitude, from_bigint, from_words, magnitude, to_bigint};
    pub use crate::method::{Arity, METHODS, MethodInfo, Recoder, recoder};
    pub use crate::method::{method_of, set_seed};
    pub use crate::moves::Move;
    pub use crate::recode::greedy::{Stored, sorted_table_bytes};
    pub use crate::recode::{Regular, Split, wnaf_digits};
    pub use crate::routine::{Instruction, Routine};
    pub use crate::search::{Goal, Progress, search};
    pub use crate::spec::{Spec, quoted, same_name, unknown_name};
    pub use crate::stored::{Contents, Stage, Verdict, chains_from_json, contents, store};
    pub use crate::table::{Layout, Program, Table};

    /// The longest scalar, and the longest value inside an expression.
    pub const MAX_SCALAR_BITS: u64 = 1 << 20;

    /// The largest base of a chain.
    pub const MAX_BASE: u32 = 128;

    /// The most points in a table of multiples.
    pub const MAX_TABLE_POINTS: u32 = 4096;
}
