//! A curve's formulas with their counted costs, for listing and for searching.

use alloc::vec::Vec;

use escalar_chain::internal::Costs;
use escalar_curve::systems::{Kind, Line};

use crate::error::Result;
use crate::{Coordinates, Curve};

/// The names of the curve's coordinate systems, the default first.
pub fn systems(curve: &Curve) -> impl Iterator<Item = &'static str> + use<> {
    let kinds = curve.parameters().form.info().systems;
    kinds.iter().map(|kind| kind.name())
}

fn kind(curve: &Curve, coordinates: Option<Coordinates>) -> Result<Kind> {
    let form = curve.parameters().form;
    coordinates.map_or(Ok(form.info().systems[0]), |own| own.on(form))
}

/// Every formula of one system, or of the default one.
pub fn census(curve: &Curve, coordinates: Option<Coordinates>) -> Result<Vec<Line>> {
    Ok(escalar_engine::census(
        curve.parameters(),
        kind(curve, coordinates)?,
    ))
}

/// The costs of the formulas that the evaluator picks, with S = 0.8M.
pub fn costs(curve: &Curve, coordinates: Option<Coordinates>) -> Result<Costs> {
    Ok(curve.dispatcher().costs(kind(curve, coordinates)?))
}
