//! Finds the keys that a stream of batches uses often, in bounded memory, and keeps their tables.

use alloc::boxed::Box;
use alloc::vec::Vec;

use escalar_chain::internal::magnitude;
use escalar_engine::{KeyTables, Place, Xy};

use crate::Curve;

/// A table costs what it saves on 3 signatures, or on about 10 in lanes.
const USES_TO_EARN: u8 = 16;
const SLOT_BITS: u32 = 10;

/// Each slot holds a majority vote among the keys that hash to it: a key's use counts for it if
/// it is the one there, and against it if not. Keys that come once cannot displace a busy one.
pub(super) struct KeyCache {
    slots: Vec<Slot>,
    /// How many more keys may get tables.
    room: usize,
}

#[derive(Default)]
struct Slot {
    fingerprint: u64,
    votes: u8,
    earned: Option<Box<(Curve, Place, KeyTables)>>,
}

impl Default for KeyCache {
    fn default() -> Self {
        Self::new(128)
    }
}

/// With the index of its slot.
fn fingerprint(key: &Place) -> (u64, usize) {
    let low_words = |xy: &Xy| [&xy.x, &xy.y].map(|value| magnitude(value).window(0));
    let [x, y] = key.xy().map(low_words).unwrap_or_default();
    let fingerprint = (x ^ y.rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (fingerprint, (fingerprint >> (64 - SLOT_BITS)) as usize)
}

impl KeyCache {
    pub(super) fn new(room: usize) -> Self {
        let slots = Vec::new();
        Self { slots, room }
    }

    /// Counts these uses, and then makes room for the tables of each key that has earned them.
    pub(super) fn count<'a>(
        &mut self,
        curve: &Curve,
        uses: impl Iterator<Item = &'a Place> + Clone,
    ) {
        if self.slots.is_empty() && uses.clone().count() < USES_TO_EARN.into() {
            return;
        }
        self.slots.resize_with(1 << SLOT_BITS, Slot::default);
        for (fingerprint, index) in uses.clone().map(fingerprint) {
            let slot = &mut self.slots[index];
            if slot.fingerprint == fingerprint {
                slot.votes = slot.votes.saturating_add(1);
            } else if slot.votes > 1 {
                slot.votes -= 1;
            } else {
                self.room += usize::from(slot.earned.take().is_some());
                (slot.fingerprint, slot.votes) = (fingerprint, 1);
            }
        }
        for key in uses {
            let (fingerprint, index) = fingerprint(key);
            let slot = &mut self.slots[index];
            let has_earned = slot.fingerprint == fingerprint && slot.votes >= USES_TO_EARN;
            if has_earned && slot.earned.is_none() && self.room > 0 {
                self.room -= 1;
                slot.earned = Some(Box::new((curve.clone(), key.clone(), KeyTables::default())));
            }
        }
    }

    /// The key's tables, if it has earned any.
    pub(super) fn tables(&self, curve: &Curve, key: &Place) -> Option<&KeyTables> {
        let (own_curve, own_key, tables) = self.slots.get(fingerprint(key).1)?.earned.as_deref()?;
        // Fingerprints can be made to collide, so the whole key decides.
        (own_key == key && own_curve.dispatcher().serves(curve.dispatcher())).then_some(tables)
    }
}
