//! The boundary between run-time curves and code compiled for one field.
//!
//! A curve picks its [`Engine`] once. There is one dynamic call per multiplication or signature.

mod arithmetic;
mod fixed_base;
mod glv;
mod weierstrass;

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::any::Any;

use escalar_chain::internal::{Recoder, magnitude};
use escalar_curve::Evaluation;
use escalar_field::{AnyWidth, Counting, Counts, FieldVisitor, PrimeField, with_field};

use crate::auto::Choices;
use crate::curve::{Parameters, Xy};
use crate::{Backend, Integer};

/// \[k\]P, where `None` is the identity.
#[derive(Clone, Copy)]
pub(crate) struct Summand<'a> {
    pub k: &'a Integer,
    pub point: Option<&'a Xy>,
}

/// Stored multiples of a key. Only the kind of engine that made them can read them.
pub(crate) type KeyTable = Arc<dyn Any + Send + Sync>;

/// The claim that x(\[u1\]G + \[u2\]Q) ≡ r mod n, for a Q in G's subgroup and values in [0, n).
pub(crate) struct Equation<'a> {
    pub u1: &'a [u64],
    pub u2: &'a [u64],
    pub key: &'a Xy,
    pub key_table: Option<&'a KeyTable>,
    pub r: &'a Integer,
}

pub(crate) trait Engine: Send + Sync {
    fn backend(&self) -> Backend;

    /// Whether coordinates in [0, p) satisfy the equation.
    fn contains(&self, xy: &Xy) -> bool;

    /// One of the y that go with an x in [0, p).
    fn y_for(&self, x: &Integer) -> Option<Integer>;

    /// The sum by `recoder`, which must suit the number of terms, or else by `auto`.
    fn sum(&self, recoder: Option<&Recoder>, terms: &[Summand<'_>]) -> Evaluation<Option<Xy>>;

    /// `None` if the group is too small for a table.
    fn prepare(&self, key: &Xy) -> Option<KeyTable>;

    fn holds(&self, equation: &Equation<'_>) -> bool;
}

pub(crate) fn build(
    parameters: &Parameters,
    backend: Backend,
    choices: Choices,
) -> Box<dyn Engine> {
    struct Build<'a>(&'a Parameters, Choices);

    impl FieldVisitor for Build<'_> {
        type Output = Box<dyn Engine>;

        fn visit<F>(self, field: F, backend: escalar_field::Backend) -> Box<dyn Engine>
        where
            F: PrimeField<Elem: Send + Sync> + Send + Sync + 'static,
        {
            let backend = match backend {
                escalar_field::Backend::Portable => Backend::Portable,
                escalar_field::Backend::Adx => Backend::Adx,
            };
            let arithmetic = arithmetic::Arithmetic::new(field, self.0, self.1);
            Box::new(weierstrass::Weierstrass::new(arithmetic, backend))
        }
    }

    with_field(
        magnitude(&parameters.p).words,
        backend.field(),
        Build(parameters, choices),
    )
}

/// Runs the engines' code on the counting field.
pub(crate) fn count(
    parameters: &Parameters,
    recoder: Option<&Recoder>,
    terms: &[Summand<'_>],
) -> (Evaluation<Option<Xy>>, Counts) {
    let field = Counting::new(AnyWidth::new(magnitude(&parameters.p).words));
    let choices = Choices::for_curve(parameters);
    let arithmetic = arithmetic::Arithmetic::new(field.clone(), parameters, choices);
    // Setting the curve up is not part of the sum.
    field.take();
    (arithmetic.sum(recoder, terms, |_| None), field.take())
}
