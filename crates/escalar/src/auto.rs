//! What `auto` means: the fastest measured method for each curve and job.
//!
//! `auto.csv` has a row per named curve, written by the benchmark's `tune`. Any other curve takes
//! the row of the named curve that is nearest in kind and size.

use alloc::vec::Vec;

use escalar_chain::Method;
use escalar_chain::internal::{Recoder, recoder};

use crate::Curve;
use crate::curve::Parameters;

/// The methods for scalars about as long as the curve's prime.
#[derive(Clone, Debug)]
pub struct Choices {
    /// For kP.
    pub one: Recoder,
    /// For the two halves into which an endomorphism splits k.
    pub halves: Recoder,
    /// For kP + lQ.
    pub two: Recoder,
    /// The NAF width for a key beside the generator's stored table, and in longer sums.
    pub width: u32,
}

impl Choices {
    pub(crate) fn for_curve(parameters: &Parameters) -> Self {
        let rows = include_str!("auto.csv").lines().skip(1);
        let distance = |row: &&str| {
            let curve = Curve::named(row.split(',').next()?).ok()?;
            let other = curve.parameters();
            let kind = other.a.is_zero() != parameters.a.is_zero();
            Some((
                other != parameters,
                kind,
                other.p.bits().abs_diff(parameters.p.bits()),
            ))
        };
        let row = rows.min_by_key(distance).and_then(Self::parse);
        row.expect("a test reads every row of auto.csv")
    }

    fn parse(row: &str) -> Option<Self> {
        let [_, one, halves, two, width] = row.split(',').collect::<Vec<_>>()[..] else {
            return None;
        };
        let parse = |spec: &str| recoder(&spec.parse::<Method>().ok()?).cloned();
        Some(Self {
            one: parse(one)?,
            halves: parse(halves)?,
            two: parse(two)?,
            width: width.parse().ok()?,
        })
    }
}

/// The NAF width for scalars much shorter or longer than those measured.
///
/// In units of an addition, a scalar takes bits/(w + 1), each table point one, and the table's
/// inversion about eight.
pub(crate) fn width_for_length(bits: u64) -> u32 {
    let table = |w: u32| if w == 2 { 0 } else { 8 + (1 << (w - 2)) };
    let cheapest = (2..=12).min_by_key(|&w| bits / u64::from(w + 1) + table(w));
    cheapest.unwrap_or(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_curve_has_a_row_whose_methods_suit_their_jobs() {
        let rows: Vec<_> = include_str!("auto.csv").lines().skip(1).collect();
        assert_eq!(rows.len(), Curve::catalog().count());
        for (row, curve) in rows.into_iter().zip(Curve::catalog()) {
            assert_eq!(row.split(',').next(), curve.name());
            let choices = Choices::parse(row).unwrap();
            choices.one.check_count(1).unwrap();
            choices.halves.check_count(2).unwrap();
            choices.two.check_count(2).unwrap();
            assert!((2..=14).contains(&choices.width));
        }
    }
}
