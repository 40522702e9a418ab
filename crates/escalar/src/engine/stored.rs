//! Tables that are built on first use and then kept: those of G, and those of prepared keys.

use alloc::boxed::Box;
use core::any::Any;

use once_cell::race::OnceBox;

use super::Setup;
use crate::curve::Xy;

/// How many pieces a table has, and the bits that index one piece's odd multiples.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub pieces: u32,
    pub index_bits: u32,
}

const fn shape(pieces: u32, index_bits: u32) -> Shape {
    Shape { pieces, index_bits }
}

/// Beside a variable point, G shares that point's doublings, which the endomorphism halves.
const BESIDE_A_POINT: Shape = shape(1, 11);
const BESIDE_HALVES: Shape = shape(2, 11);
const GENERATOR_ALONE: Shape = shape(8, 8);
const PREPARED_KEY: Shape = shape(8, 5);

/// G's table for use beside a variable point, and for use without one.
pub(super) struct GeneratorTables<T>([OnceBox<Option<T>>; 2]);

impl<T> GeneratorTables<T> {
    pub(super) fn new() -> Self {
        Self(Default::default())
    }

    /// `None` if there is no G, or `build` finds its order too small.
    pub(super) fn get(
        &self,
        setup: &Setup,
        alone: bool,
        build: impl FnOnce(&Xy, Shape) -> Option<T>,
    ) -> Option<&T> {
        let shape = match (alone, &setup.endomorphism) {
            (true, _) => GENERATOR_ALONE,
            (false, Some(_)) => BESIDE_HALVES,
            (false, None) => BESIDE_A_POINT,
        };
        let generator = setup.parameters.generator.as_ref()?;
        self.0[usize::from(alone)]
            .get_or_init(|| Box::new(build(generator, shape)))
            .as_ref()
    }
}

/// A key's tables. Each kind of engine has its own.
#[derive(Default)]
pub(crate) struct KeyTables {
    pub(super) scalar: KeyTable,
    pub(super) lanes: KeyTable,
}

#[derive(Default)]
pub(super) struct KeyTable(OnceBox<Box<dyn Any + Send + Sync>>);

impl KeyTable {
    /// `None` if `build` finds the key's order too small.
    pub(super) fn get<T: Send + Sync + 'static>(
        &self,
        build: impl FnOnce(Shape) -> Option<T>,
    ) -> Option<&T> {
        let table = self
            .0
            .get_or_init(|| Box::new(Box::new(build(PREPARED_KEY))));
        table.downcast_ref::<Option<T>>()?.as_ref()
    }
}
