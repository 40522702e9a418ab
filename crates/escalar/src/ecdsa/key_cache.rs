//! Finds the keys that a stream of batches uses often, in bounded memory, and keeps their tables.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use escalar_chain::internal::magnitude;

use crate::Curve;
use crate::curve::Xy;
use crate::engine::KeyTables;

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

#[derive(Clone, Default)]
struct Slot {
    fingerprint: u64,
    votes: u8,
    earned: Option<Box<(Curve, Xy, Arc<KeyTables>)>>,
}

impl Default for KeyCache {
    fn default() -> Self {
        Self::new(128)
    }
}

fn fingerprint(key: &Xy) -> u64 {
    let [x, y] = [&key.x, &key.y].map(|value| magnitude(value).window(0));
    (x ^ y.rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl KeyCache {
    pub(super) fn new(room: usize) -> Self {
        let slots = Vec::new();
        Self { slots, room }
    }

    /// Counts these uses, and then gives tables to each key that has earned them.
    pub(super) fn supply<'a>(
        &mut self,
        curve: &Curve,
        uses: impl Iterator<Item = (&'a Xy, &'a mut Option<Arc<KeyTables>>)>,
    ) {
        let uses: Vec<_> = uses.collect();
        if self.slots.is_empty() && uses.len() < USES_TO_EARN.into() {
            return;
        }
        self.slots.resize(1 << SLOT_BITS, Slot::default());
        let index = |fingerprint: u64| (fingerprint >> (64 - SLOT_BITS)) as usize;
        for fingerprint in uses.iter().map(|(key, _)| fingerprint(key)) {
            let slot = &mut self.slots[index(fingerprint)];
            if slot.fingerprint == fingerprint {
                slot.votes = slot.votes.saturating_add(1);
            } else if slot.votes > 1 {
                slot.votes -= 1;
            } else {
                self.room += usize::from(slot.earned.take().is_some());
                (slot.fingerprint, slot.votes) = (fingerprint, 1);
            }
        }
        for (key, tables) in uses {
            let slot = &mut self.slots[index(fingerprint(key))];
            let has_earned = slot.fingerprint == fingerprint(key) && slot.votes >= USES_TO_EARN;
            if has_earned && slot.earned.is_none() && self.room > 0 {
                self.room -= 1;
                slot.earned = Some(Box::new((curve.clone(), key.clone(), Arc::default())));
            }
            // Fingerprints can be made to collide, so the whole key decides.
            let own = slot
                .earned
                .as_ref()
                .filter(|own| own.1 == *key && own.0.shares_engines(curve));
            *tables = own.map(|own| own.2.clone());
        }
    }
}
