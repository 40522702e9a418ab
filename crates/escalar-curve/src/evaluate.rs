//! Horner's rule on a chain, in any coordinate system.

use escalar_chain::Chain;

use crate::Addends;

/// What the evaluator needs from a coordinate system.
///
/// `extend` says that the result will be an operand of an addition. Extended Edwards coordinates
/// compute T only then.
pub trait PointOps {
    /// The running sum.
    type Point;
    /// A table entry.
    type Addend;

    /// The neutral element.
    fn identity(&self) -> Self::Point;

    /// ±`addend` as a running sum.
    fn load(&self, addend: &Self::Addend, negate: bool, extend: bool) -> Self::Point;

    /// Multiplies `point` by base^count, for a count of at least 1. For a base above 3, `point`
    /// must have been extended.
    fn scale(&self, point: &mut Self::Point, base: u32, count: u32, extend: bool);

    /// Adds ±`addend` to `point`. Returns whether the fast formula failed and had to be repaired.
    /// Batches leave a mark in the lane instead.
    fn accumulate(
        &self,
        point: &mut Self::Point,
        addend: &Self::Addend,
        negate: bool,
        extend: bool,
    ) -> bool;

    /// One after the other, unless the system has a merged formula.
    #[inline(always)]
    fn scale_and_accumulate(
        &self,
        point: &mut Self::Point,
        (base, count): (u32, u32),
        addend: &Self::Addend,
        negate: bool,
        extend: bool,
    ) -> bool {
        self.scale(point, base, count, true);
        self.accumulate(point, addend, negate, extend)
    }
}

/// Whether multiplying by `base` may add the point to a multiple of itself.
pub(crate) fn may_add(base: u32) -> bool {
    base > 3
}

/// The value of a chain.
#[derive(Debug)]
pub struct Evaluation<P> {
    /// The sum.
    pub point: P,
    /// How many additions were repaired. On large curves, random inputs need none.
    pub repairs: u32,
}

/// A running sum that delays its last doublings and addition until the next step is known, so that
/// it can merge them or skip T.
struct Horner<'a, C: PointOps> {
    curve: &'a C,
    sum: Evaluation<C::Point>,
    is_started: bool,
    run: Option<(u32, u32)>,
    addend: Option<(&'a C::Addend, bool)>,
}

impl<C: PointOps> Horner<'_, C> {
    #[inline(always)]
    fn catch_up(&mut self, extend: bool) {
        let (curve, point) = (self.curve, &mut self.sum.point);
        let repaired = match (self.run.take(), self.addend.take()) {
            (_, Some((addend, negate))) if !self.is_started => {
                (*point, self.is_started) = (curve.load(addend, negate, extend), true);
                false
            }
            (Some(run), Some((addend, negate))) => {
                curve.scale_and_accumulate(point, run, addend, negate, extend)
            }
            (None, Some((addend, negate))) => curve.accumulate(point, addend, negate, extend),
            (Some((base, count)), None) if self.is_started => {
                curve.scale(point, base, count, extend);
                false
            }
            (_, None) => false,
        };
        self.sum.repairs += u32::from(repaired);
    }
}

/// Runs `chain` from its most significant term down. `tables` cover its digits, in order.
pub fn evaluate<C: PointOps>(
    curve: &C,
    chain: &Chain,
    tables: &[Addends<'_, C::Addend>],
) -> Evaluation<C::Point> {
    evaluate_and_extend(curve, chain, tables, false)
}

pub(crate) fn evaluate_and_extend<C: PointOps>(
    curve: &C,
    chain: &Chain,
    tables: &[Addends<'_, C::Addend>],
    extend: bool,
) -> Evaluation<C::Point> {
    let (point, repairs) = (curve.identity(), 0);
    let mut horner = Horner {
        curve,
        sum: Evaluation { point, repairs },
        is_started: false,
        run: None,
        addend: None,
    };
    let mut terms = chain.terms().peekable();
    while let Some(term) = terms.next() {
        let mut digits = term.digits();
        for table in tables {
            if let Some((slot, negate)) = table.layout.locate(digits) {
                if horner.addend.is_some() {
                    horner.catch_up(true);
                }
                horner.addend = Some((&table.points[slot], negate));
            }
            digits = &digits[table.layout.scalars()..];
        }
        // Doublings go last: they merge with an addition, or extend for it, most cheaply.
        let next = terms.peek().map(|next| next.exponents());
        for (i, (&base, exponent)) in chain.bases().iter().zip(term.exponents()).enumerate().rev() {
            let count = exponent - next.map_or(0, |next| next[i]);
            if count > 0 {
                horner.catch_up(may_add(base));
                horner.run = Some((base, count));
            }
        }
    }
    horner.catch_up(extend);
    horner.sum
}
