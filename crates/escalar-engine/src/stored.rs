//! Room for *stored* tables, which are built on first use and then kept: G's, and prepared keys'.

use alloc::boxed::Box;
use core::any::Any;

use once_cell::race::OnceBox;

/// How many pieces a table has, and the bits that index one piece's odd multiples.
#[derive(Clone, Copy)]
pub(crate) struct TableSize {
    pub pieces: u32,
    pub index_bits: u32,
}

impl TableSize {
    /// Beside a fresh point, G shares that point's doublings, which the endomorphism halves.
    pub(crate) const BESIDE_A_POINT: Self = Self::new(1, 11);
    pub(crate) const BESIDE_HALVES: Self = Self::new(2, 11);
    pub(crate) const GENERATOR_ALONE: Self = Self::new(8, 8);
    pub(crate) const PREPARED_KEY: Self = Self::new(8, 5);

    const fn new(pieces: u32, index_bits: u32) -> Self {
        Self { pieces, index_bits }
    }
}

/// One engine's tables of G.
#[derive(Default)]
pub(crate) struct GeneratorTables {
    pub beside_a_point: Slot,
    pub alone: Slot,
}

/// The kinds of engine, each of which has its own table for a key.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Serial,
    Lanes,
}

/// A key's tables. They serve the engines of one dispatcher.
#[derive(Debug, Default)]
pub struct KeyTables([Slot; 2]);

impl KeyTables {
    pub(crate) fn slot(&self, holder: Holder) -> &Slot {
        &self.0[holder as usize]
    }
}

/// Room for a table of any type.
#[derive(Debug, Default)]
pub(crate) struct Slot(OnceBox<Box<dyn Any + Send + Sync>>);

impl Slot {
    /// `None` if `build` finds the point's order too small.
    pub(crate) fn get<T: Send + Sync + 'static>(
        &self,
        build: impl FnOnce() -> Option<T>,
    ) -> Option<&T> {
        let table = self.0.get_or_init(|| Box::new(Box::new(build())));
        table.downcast_ref::<Option<T>>()?.as_ref()
    }
}
