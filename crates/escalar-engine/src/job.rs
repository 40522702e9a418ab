//! What a caller asks of a curve.

use alloc::vec::Vec;
use core::ops::Range;

use escalar_chain::internal::{Recoder, Split};
use escalar_chain::{Integer, Order};
use escalar_curve::systems::Kind;
use smallvec::SmallVec;

use crate::place::{Place, Xy};
use crate::stored::KeyTables;

/// A list that stays on the stack for a job of one sum.
pub type Few<T> = SmallVec<[T; 4]>;

/// \[k\]P.
#[derive(Clone, Copy)]
pub struct Summand<'a> {
    /// Any integer.
    pub k: &'a Integer,
    /// P.
    pub point: &'a Place,
    /// Whether P is known to be a multiple of G.
    pub in_subgroup: bool,
    /// Where `auto` finds P's multiples.
    pub table: TableSource<'a>,
}

/// Where the multiples of a point come from. Only a multiple of G can have stored ones.
#[derive(Clone, Copy)]
pub enum TableSource<'a> {
    /// They are computed for this sum.
    Fresh,
    /// The curve keeps them, since the point is G.
    Generator,
    /// The caller keeps them, and the first job fills them in.
    Key(&'a KeyTables),
}

impl<'a> Summand<'a> {
    /// With a point about which the caller knows nothing.
    pub fn new(k: &'a Integer, point: &'a Place) -> Self {
        Self {
            k,
            point,
            in_subgroup: false,
            table: TableSource::Fresh,
        }
    }

    pub(crate) fn is_fresh(&self) -> bool {
        matches!(self.table, TableSource::Fresh)
    }

    /// Whether it is plainly the identity.
    pub(crate) fn is_trivial(&self) -> bool {
        self.k.is_zero() || matches!(self.point, Place::Identity)
    }
}

/// What the user has chosen. The default leaves everything to `auto`.
#[derive(Clone, Copy, Default)]
pub struct Route<'a> {
    /// It has passed `check` for the scalars. One that splits them needs the curve's endomorphism, and
    /// the default for the other two.
    pub recoder: Option<&'a Recoder>,
    /// One of the curve's systems.
    pub kind: Option<Kind>,
    /// The order of evaluation.
    pub order: Order,
}

impl Route<'_> {
    /// Whether shortcuts are allowed: the curve and the scalars need not run as given.
    pub(crate) fn is_free(self) -> bool {
        self.split().is_some()
            || self.recoder.is_none() && self.kind.is_none() && self.order == Order::LeftToRight
    }

    pub(crate) fn split(self) -> Option<Split> {
        match self.recoder? {
            Recoder::Split(split) => Some(*split),
            _ => None,
        }
    }
}

/// What the caller wants to know of each sum.
#[derive(Clone, Copy)]
pub enum Ask<'a> {
    /// The sum itself.
    Point,
    /// Whether it is the identity.
    IsIdentity,
    /// Whether its x, modulo n, is this sum's value in [0, n). That needs no inversion. The curve
    /// must be a Weierstrass one.
    XModN(&'a [&'a Integer]),
}

/// The answer for one sum.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a point is the usual outcome")]
pub enum Outcome {
    /// To [`Ask::Point`].
    Point(Place),
    /// To the other questions.
    Holds(bool),
    /// None yet, or a formula failed. A dispatcher never returns it.
    Redo,
}

/// One sum or many.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The summands of one sum after another.
    pub summands: &'a [Summand<'a>],
    /// How many each sum has.
    pub per_sum: usize,
    /// Whether every sum is one summand, and all have one scalar.
    pub same_scalar: bool,
    /// How to compute them.
    pub route: Route<'a>,
    /// What to tell of them.
    pub ask: Ask<'a>,
}

impl<'a> Job<'a> {
    /// Asks for the points.
    pub fn new(summands: &'a [Summand<'a>], per_sum: usize, route: Route<'a>) -> Self {
        Self {
            summands,
            per_sum,
            same_scalar: false,
            route,
            ask: Ask::Point,
        }
    }

    /// How many sums it has. A sum of nothing stands alone.
    pub fn sums(&self) -> usize {
        self.summands.len().checked_div(self.per_sum).unwrap_or(1)
    }

    /// The summands of one.
    pub(crate) fn sum(&self, index: usize) -> &'a [Summand<'a>] {
        &self.summands[index * self.per_sum..][..self.per_sum]
    }

    /// The job of only these sums.
    pub(crate) fn part(&self, sums: Range<usize>) -> Self {
        Self {
            summands: &self.summands[sums.start * self.per_sum..sums.end * self.per_sum],
            same_scalar: self.same_scalar && sums.len() > 1,
            ask: match self.ask {
                Ask::XModN(values) => Ask::XModN(&values[sums]),
                other => other,
            },
            ..*self
        }
    }

    /// Consecutive parts of at most `most` sums, each with its outcomes.
    pub(crate) fn in_parts(
        self,
        out: &mut [Outcome],
        most: usize,
    ) -> impl Iterator<Item = (Self, &mut [Outcome])> {
        let parts = out.chunks_mut(most).enumerate();
        parts.map(move |(i, out)| (self.part(i * most..i * most + out.len()), out))
    }

    /// The coordinates of each summand's point, in a batch.
    pub(crate) fn points(&self) -> Vec<&'a Xy> {
        self.summands
            .iter()
            .filter_map(|summand| summand.point.xy())
            .collect()
    }

    /// Whether it is one sum by `auto`, of at least this many summands.
    pub(crate) fn is_long_sum(&self, summands: usize) -> bool {
        self.per_sum >= summands
            && self.sums() == 1
            && self.route.is_free()
            && self.route.recoder.is_none()
    }

    /// Whether an engine may run its sums side by side: they share one chain, or `auto` chooses theirs.
    pub(crate) fn is_batch(&self) -> bool {
        let shares_a_chain = self.same_scalar && self.route.order == Order::LeftToRight;
        self.sums() > 1 && (shares_a_chain || self.route.is_free())
    }
}
