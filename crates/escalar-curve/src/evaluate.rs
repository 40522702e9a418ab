//! Horner's rule on a chain, in any coordinate system.

use escalar_chain::Chain;
use escalar_chain::internal::Layout;

/// What the evaluator needs from a coordinate system.
pub trait Coordinates {
    /// The running sum.
    type Point;
    /// A table entry.
    type Addend;

    /// The neutral element.
    fn identity(&self) -> Self::Point;

    /// ±`addend` as a running sum.
    fn load(&self, addend: &Self::Addend, negate: bool) -> Self::Point;

    /// Multiplies `point` by base^count, for a count of at least 1.
    fn scale(&self, point: &mut Self::Point, base: u32, count: u32);

    /// Adds ±`addend` to `point`. Returns whether the fast formula failed and had to be repaired.
    /// Batches leave a mark in the lane instead.
    fn accumulate(&self, point: &mut Self::Point, addend: &Self::Addend, negate: bool) -> bool;
}

/// The table for the next one or two digits of each term.
#[derive(Clone, Copy, Debug)]
pub struct Addends<'a, A> {
    /// The points, by slot.
    pub points: &'a [A],
    /// The slot for each digit.
    pub layout: Layout,
}

/// The value of a chain.
#[derive(Debug)]
pub struct Evaluation<P> {
    /// The sum.
    pub point: P,
    /// How many additions were repaired. On large curves, random inputs need none.
    pub repairs: u32,
}

/// Runs `chain` from its most significant term down. `tables` cover its digits, in order.
pub fn evaluate<C: Coordinates>(
    curve: &C,
    chain: &Chain,
    tables: &[Addends<'_, C::Addend>],
) -> Evaluation<C::Point> {
    let mut point = curve.identity();
    let mut started = false;
    let mut repairs = 0;
    let mut terms = chain.terms().peekable();
    while let Some(term) = terms.next() {
        let mut digits = term.digits();
        for table in tables {
            if let Some((slot, negate)) = table.layout.locate(digits) {
                let addend = &table.points[slot];
                if started {
                    repairs += u32::from(curve.accumulate(&mut point, addend, negate));
                } else {
                    point = curve.load(addend, negate);
                    started = true;
                }
            }
            digits = &digits[table.layout.scalars()..];
        }
        let next = terms.peek().map(|next| next.exponents());
        for (i, (&base, exponent)) in chain.bases().iter().zip(term.exponents()).enumerate() {
            let count = exponent - next.map_or(0, |next| next[i]);
            if count > 0 {
                curve.scale(&mut point, base, count);
            }
        }
    }
    Evaluation { point, repairs }
}
