//! A complete Edwards curve in extended coordinates. No formula fails on one.

use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::internal::Table;
use escalar_curve::extended::{Addend, Extended, Point};
use escalar_curve::jacobian::Affine;
use escalar_curve::{Constant, Tables};
use escalar_field::{Lanes, Mask};

use super::{Model, element};
use crate::shortcuts::Shortcuts;

pub(crate) struct Edwards<F: Lanes>(Extended<F>);

impl<F: Lanes + 'static> Model for Edwards<F> {
    type Field = F;
    type Ops = Extended<F>;

    #[inline(never)]
    fn new(f: F, shortcuts: &Shortcuts, _: bool) -> Self {
        let both = shortcuts.parameters.edwards_coefficients();
        let both = both.expect("the curve is an Edwards one");
        let [a, d] = both.map(|value| Constant::new(&f, element(&f, &|_| &value)));
        Self(Extended { f, a, d })
    }

    fn field(&self) -> &F {
        &self.0.f
    }

    fn ops(&self) -> &Extended<F> {
        &self.0
    }

    fn leave(&self, p: &Point<F::Elem>) -> [F::Elem; 3] {
        [p.x, p.y, p.z]
    }

    fn powers(&self, z: &F::Elem) -> [F::Elem; 2] {
        [*z; 2]
    }

    fn build_tables(
        &self,
        plans: &[Table],
        inputs: &[Affine<F::Elem>],
    ) -> (Tables<Addend<F::Elem>>, Vec<Mask>) {
        (self.0.build_tables(plans, inputs), vec![0; plans.len()])
    }
}
