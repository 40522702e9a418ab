//! What `auto` means: the fastest measured method for each curve, coordinate system and job.
//!
//! `auto.csv` is written by `escalar tune --auto-table`. A named curve's first row has its fastest system,
//! where `twin` stands for its Weierstrass twin. Any other curve takes the rows of the named curve
//! that is nearest in form, kind and size.

use alloc::vec::Vec;

use escalar_chain::Method;
use escalar_chain::internal::{Costs, Recoder, Split, recoder};
use escalar_curve::systems::Kind;

use crate::catalog;
use crate::parameters::Parameters;

/// The methods for scalars about as long as the curve's prime.
#[derive(Clone, Debug)]
pub struct Choices {
    /// For kP.
    pub one: Recoder,
    /// For the two halves into which an endomorphism splits k.
    pub halves: Split,
    /// For kP + lQ.
    pub two: Recoder,
    /// The NAF width for a key beside the generator's stored table, and in longer sums.
    pub width: u32,
}

/// A row's curve, its system, and the rest.
fn rows() -> impl Iterator<Item = [&'static str; 3]> {
    let cells = |row: &'static str| row.splitn(3, ',').collect::<Vec<_>>().try_into().ok();
    include_str!("auto.csv").lines().skip(1).filter_map(cells)
}

fn parameters_of(name: &str) -> &'static Parameters {
    let entry = catalog::entries().iter().find(|entry| entry.name == name);
    entry
        .expect("a test reads every row of auto.csv")
        .parameters()
}

/// The first row of the nearest curve, among those for `system` if one is given.
fn nearest_row(parameters: &Parameters, system: Option<&str>) -> [&'static str; 3] {
    let distance = |[name, ..]: &[&str; 3]| {
        let other = parameters_of(name);
        (
            other != parameters,
            other.form.info().systems != parameters.form.info().systems,
            other.a.is_zero() != parameters.a.is_zero(),
            other.p.bits().abs_diff(parameters.p.bits()),
        )
    };
    let rows = rows().filter(|[_, own, _]| system.is_none_or(|system| system == *own));
    rows.min_by_key(distance)
        .expect("auto.csv has every system")
}

/// The fastest system for a curve that is not a Weierstrass one; `None` if its twin is faster.
pub(crate) fn fastest_system(parameters: &Parameters) -> Option<Kind> {
    let systems = parameters.form.info().systems;
    // Up to 256 bits, Edwards curves win only on their tuned engine.
    if systems[0] == Kind::Extended && parameters.p.bits() <= 256 {
        return parameters.is_tuned_edwards().then_some(Kind::Extended);
    }
    let [_, name, _] = nearest_row(parameters, None);
    systems.iter().copied().find(|kind| kind.name() == name)
}

impl Choices {
    pub(crate) fn for_system(parameters: &Parameters, kind: Kind) -> Self {
        Self::parse(nearest_row(parameters, Some(kind.name()))[2])
    }

    /// Binds the curve's costs to a method that takes some.
    pub(crate) fn with_costs(mut self, costs: impl FnOnce() -> Costs) -> Self {
        if let Ok(Some(bound)) = self.one.with_costs(costs) {
            self.one = bound;
        }
        self
    }

    /// For the twin of a named curve.
    pub(crate) fn for_twin(parameters: &Parameters) -> Option<Self> {
        let is_own =
            |[name, system, _]: &[&str; 3]| *system == "twin" && parameters_of(name) == parameters;
        let [_, _, choices] = rows().find(is_own)?;
        Some(Self::parse(choices))
    }

    fn parse(cells: &str) -> Self {
        let method = |spec: &str| recoder(&spec.parse::<Method>().ok()?).cloned();
        let parse = |[one, halves, two, width]: [&str; 4]| {
            Some(Self {
                one: method(one)?,
                halves: match method(halves)? {
                    Recoder::Split(split) => split,
                    _ => return None,
                },
                two: method(two)?,
                width: width.parse().ok()?,
            })
        };
        let cells = cells.split(',').collect::<Vec<_>>().try_into().ok();
        cells
            .and_then(parse)
            .expect("a test reads every row of auto.csv")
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
    use escalar_curve::form::Form;

    use super::*;

    #[test]
    fn every_named_curve_and_every_system_has_a_row_whose_methods_suit_their_jobs() {
        assert_eq!(rows().count() + 1, include_str!("auto.csv").lines().count());
        for [name, _, cells] in rows() {
            assert_eq!(catalog::find(name).unwrap().name, name);
            let choices = Choices::parse(cells);
            choices.one.check_count(1).unwrap();
            choices.two.check_count(2).unwrap();
            assert!((2..=14).contains(&choices.width));
        }
        for entry in catalog::entries() {
            let (parameters, name) = (entry.parameters(), entry.name);
            assert_eq!(nearest_row(parameters, None)[0], name);
            assert_eq!(
                Choices::for_twin(parameters).is_some(),
                parameters.form != Form::Weierstrass
            );
            for kind in parameters.form.info().systems {
                let [nearest, ..] = nearest_row(parameters, Some(kind.name()));
                assert_eq!(parameters_of(nearest).form, parameters.form);
            }
        }
    }
}
