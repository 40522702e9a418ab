//! The recoders, a file per family. Those that `auto` may choose do not allocate for scalars of up
//! to 521 bits.

pub(crate) mod digits;
mod dividing;
pub(crate) mod greedy;
pub(crate) mod hybrid;
pub(crate) mod jdbc;
pub(crate) mod jsf;
pub(crate) mod lookahead;
pub(crate) mod mbns;
mod natural;
pub(crate) mod radix;
mod regular;
pub(crate) mod rule;
mod split;
pub(crate) mod tree;
pub(crate) mod unchained;
pub(crate) mod window;
pub(crate) mod wmbnaf;

pub use regular::Regular;
pub use split::Split;
pub use window::wnaf_digits;
