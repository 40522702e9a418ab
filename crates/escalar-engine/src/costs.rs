//! A curve's formulas with their counted costs, for listing and for searching.

use alloc::vec::Vec;

use escalar_chain::internal::{Costs, Operation as Priced, magnitude};
use escalar_curve::systems::{Formulas, Kind, Line, Operation, Picks, Weights};
use escalar_field::{AnyWidth, Counting, OutOfLine};

use crate::parameters::Parameters;

/// What S and I take on the listed formulas' fields, in hundredths of M, by words in p.
const WEIGHTS: [(usize, u64, u64); 4] = [
    (4, 90, 6000),
    (6, 90, 4000),
    (9, 85, 3500),
    (usize::MAX, 100, 1300),
];
/// What D takes if every constant is a small integer.
const SMALL_CONSTANT: u64 = 50;

pub(crate) fn counting_field(parameters: &Parameters) -> Counting<AnyWidth> {
    Counting::new(AnyWidth::new(magnitude(&parameters.p).words))
}

/// Runs `work` on the system's formulas over the counting field, with their real weights.
pub(crate) fn with_counted_formulas<T>(
    parameters: &Parameters,
    kind: Kind,
    work: impl FnOnce(&Formulas<'_, OutOfLine<'_, Counting<AnyWidth>>>, Weights) -> T,
) -> T {
    let field = counting_field(parameters);
    let constants = kind.constants(&parameters.equation_over(OutOfLine(&field)));
    let words = magnitude(&parameters.p).words.len();
    let (_, square, inversion) = WEIGHTS[WEIGHTS.partition_point(|row| row.0 < words)];
    let all_small = constants.iter().all(|constant| constant.small.is_some());
    let constant = if all_small { SMALL_CONSTANT } else { 100 };
    let weights = Weights {
        square,
        inversion,
        constant,
    };
    work(&Formulas::new(OutOfLine(&field), kind, &constants), weights)
}

fn census_with_weights(parameters: &Parameters, kind: Kind) -> (Vec<Line>, Weights) {
    with_counted_formulas(parameters, kind, |formulas, weights| {
        (formulas.census(&Picks::new(formulas, weights)), weights)
    })
}

/// Every formula of one of the curve's systems.
pub fn census(parameters: &Parameters, kind: Kind) -> Vec<Line> {
    census_with_weights(parameters, kind).0
}

/// See [`crate::Dispatcher::costs`].
pub(crate) fn count_costs(parameters: &Parameters, kind: Kind) -> Costs {
    let (lines, weights) = census_with_weights(parameters, kind);
    let weights = Weights {
        square: 80,
        ..weights
    };
    let picked = |operation| {
        lines
            .iter()
            .find(|line| line.operation == operation && line.is_picked)
    };
    let to_extend = picked(Operation::Multiple(2)).map_or(0, |line| 100 * line.to_extend);
    let price = |priced: Priced| {
        let (operation, extra) = match priced {
            Priced::Add => (Operation::Add, to_extend),
            Priced::Readd => (Operation::Readd, to_extend),
            Priced::Madd => (Operation::Mixed, to_extend),
            Priced::DblAdd => (Operation::Merged(2), 0),
            _ => (Operation::Multiple(priced.base()?), 0),
        };
        Some((
            priced,
            (weights.weigh(picked(operation)?.counts) + extra) as f64 / 100.0,
        ))
    };
    Priced::ALL.into_iter().filter_map(price).collect()
}
