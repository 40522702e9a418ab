//! The tables of multiples that every engine builds.

use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::internal::Table;
use escalar_curve::jacobian::Affine;
use escalar_curve::{Addends, Group, PointOps, Tables};
use escalar_field::{Field, Lanes, Mask};

use super::answer::to_affine;
use super::{Addend, Elem, Model};
use crate::place::Xy;

/// A table for each element, which holds a point per lane.
pub(crate) struct FreshTables<A> {
    own: Tables<A>,
    /// For the second part of each scalar, if there is one.
    images: Option<Tables<A>>,
    /// For each element, the lanes whose table means nothing.
    pub failed: Vec<Mask>,
}

impl<A> FreshTables<A> {
    /// For scalars of one part or two.
    #[inline(never)]
    pub(crate) fn new<M>(model: &M, points: &[&Xy], plan: &Table, parts: usize) -> Self
    where
        M: Model<Ops: PointOps<Addend = A>>,
    {
        let inputs = load_all(model, points);
        let (own, failed) = model.build_tables(&vec![plan.clone(); inputs.len()], &inputs);
        let images = (parts > 1).then(|| own.map(|entry| model.image(entry)));
        Self {
            own,
            images,
            failed,
        }
    }

    /// For the regular Eisenstein form.
    pub(crate) fn for_radix_eight<M>(model: &M, points: &[&Xy]) -> Self
    where
        M: Model<Ops: PointOps<Addend = A>>,
    {
        let ((own, failed), images) = (model.build_residue_tables(&load_all(model, points)), None);
        Self {
            own,
            images,
            failed,
        }
    }

    pub(crate) fn get(&self, element: usize, part: usize) -> Addends<'_, A> {
        let images = self.images.as_ref().filter(|_| part > 0);
        images.unwrap_or(&self.own).get(element)
    }
}

fn load_all<M: Model>(model: &M, points: &[&Xy]) -> Vec<Affine<Elem<M>>> {
    let mut inputs = Vec::with_capacity(points.len().div_ceil(M::Field::LANES));
    for points in points.chunks(M::Field::LANES) {
        inputs.push(model.load(points));
    }
    inputs
}

/// The tables of P, 2^span·P, 2^(2·span)·P, …, a piece per lane. `None` if P's order is too small.
pub(crate) fn spaced_tables<M: Model>(
    model: &M,
    point: &Xy,
    pieces: u32,
    span: u32,
    plan: &Table,
) -> Option<Tables<Addend<M>>> {
    let (f, ops) = (model.field(), model.ops());
    let mut shifted = vec![ops.start(&model.load(&[point])); pieces as usize];
    for i in 1..shifted.len() {
        shifted[i] = shifted[i - 1];
        ops.scale(&mut shifted[i], 2, span, false);
    }
    let shifted = to_affine(model, &shifted);
    let mut inputs = Vec::new();
    for pieces in shifted.points.chunks(M::Field::LANES) {
        let Affine { mut x, mut y } = pieces[0];
        for (lane, piece) in pieces.iter().enumerate().skip(1) {
            f.enter(
                #[inline(always)]
                || {
                    (x, y) = (
                        f.select(1 << lane, &piece.x, &x),
                        f.select(1 << lane, &piece.y, &y),
                    )
                },
            );
        }
        inputs.push(model.enter(Affine { x, y }));
    }
    let (tables, failed) = model.build_tables(&vec![plan.clone(); inputs.len()], &inputs);
    let mut failures = failed.iter().chain(&shifted.identity);
    failures.all(|&lanes| lanes == 0).then_some(tables)
}
