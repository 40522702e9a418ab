//! Many verifications at once, each with its own exact verdict.

use alloc::sync::Arc;
use alloc::vec::Vec;

use escalar_chain::internal::{Magnitude, magnitude};
use escalar_field::Field;
use escalar_field::words::padded;

use super::key::{check_inputs, check_key, leftmost_bits, mismatch};
use super::key_cache::KeyCache;
use super::order::prime_order;
use super::{Signature, VerifyingKey};
use crate::batch::{deal, multiples};
use crate::curve::Xy;
use crate::encoding::point::many_from_bytes;
use crate::engine::{KeyTables, Outcome, Task};
use crate::error::Result;
use crate::{Curve, Integer, Point};

/// The items whose working memory is held at once.
const CHUNK: usize = 1024;

/// One signature of a batch, with its key and the digest of its message.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    key: Key<'a>,
    digest: &'a [u8],
    signature: &'a Signature,
}

#[derive(Clone, Copy, Debug)]
enum Key<'a> {
    Parsed(&'a VerifyingKey),
    Encoded(&'a Curve, &'a [u8]),
}

impl<'a> Item<'a> {
    /// The arguments of [`VerifyingKey::verify_digest`].
    pub fn new(key: &'a VerifyingKey, digest: &'a [u8], signature: &'a Signature) -> Self {
        let key = Key::Parsed(key);
        Self {
            key,
            digest,
            signature,
        }
    }

    /// The same with a key as [`VerifyingKey::from_sec1`] takes it. The batch decompresses and
    /// validates such keys together, and a bad one is that item's error.
    pub fn from_sec1(
        curve: &'a Curve,
        key: &'a [u8],
        digest: &'a [u8],
        signature: &'a Signature,
    ) -> Self {
        let key = Key::Encoded(curve, key);
        Self {
            key,
            digest,
            signature,
        }
    }

    fn curve(&self) -> &'a Curve {
        match self.key {
            Key::Parsed(key) => key.curve(),
            Key::Encoded(curve, _) => curve,
        }
    }
}

/// The result of [`VerifyingKey::verify_digest`] for each item, in order, on the caller's thread.
///
/// Every verdict is exact, and items may be on different curves. The batch runs in eight lanes
/// where the CPU has them, shares inversions, and builds a table for a key that it meets often.
///
/// ```
/// use escalar::ecdsa::{Hash, Item, Signature, VerifyingKey, verify_batch};
///
/// # let pem = "-----BEGIN PUBLIC KEY-----
/// # MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE4StY1ale5/SlLUnjf1cGRJIuy6KJ
/// # zBRNnK6Pbks/qB9xAXjXhXx9wauKmLWxH1QIweNF5KC93+7kPn8CQ9ambg==
/// # -----END PUBLIC KEY-----";
/// # let der = &const_hex::decode(concat!(
/// #     "30450220485a8ccec03dfdb27136a23b2b1104ec437a84b99daa0ff8e4f77dd3b5d270ca",
/// #     "022100b37b5391d2aa9c9d916d613d64d4ecd6cf41dea15cb1888b4a19f36fd72c936e",
/// # )).unwrap();
/// # let message = b"escalar multiplies public scalars quickly.\n";
/// let (key, signature) = (VerifyingKey::from_pem(pem)?, Signature::from_der(der)?);
/// let digests = [Hash::Sha256.digest(message), Hash::Sha256.digest(b"something else")];
/// let items: Vec<_> = digests.iter().map(|digest| Item::new(&key, digest, &signature)).collect();
///
/// let verdicts = verify_batch(&items);
/// assert!(verdicts[0].is_ok() && verdicts[1].is_err());
/// # Ok::<(), escalar::Error>(())
/// ```
pub fn verify_batch(items: &[Item<'_>]) -> Vec<Result<()>> {
    BatchVerifier::default().verify(items)
}

/// [`verify_batch`] on the threads of the current `rayon` pool.
#[cfg(feature = "parallel")]
pub fn par_verify_batch(items: &[Item<'_>]) -> Vec<Result<()>> {
    crate::batch::spread(items, true, 4 * CHUNK, verify_batch)
}

/// Verifies batch after batch, and remembers the keys that it meets often.
#[derive(Default)]
pub struct BatchVerifier {
    cache: KeyCache,
    /// How many items so far ran with a table for their key.
    pub with_key_table: usize,
    /// How many met a rare case, and were redone on the exact path.
    pub redone: usize,
}

/// An item that passed every check but the last.
struct Pending<'a> {
    index: usize,
    key: &'a Xy,
    tables: Option<Arc<KeyTables>>,
}

impl BatchVerifier {
    /// A verifier that keeps tables for at most this many keys, of up to 80 KiB each.
    pub fn with_room_for(keys: usize) -> Self {
        let cache = KeyCache::new(keys);
        Self {
            cache,
            ..Self::default()
        }
    }

    /// See [`verify_batch`].
    pub fn verify(&mut self, items: &[Item<'_>]) -> Vec<Result<()>> {
        let mut results = Vec::with_capacity(items.len());
        for items in items.chunks(CHUNK) {
            let start = results.len();
            // Only a solved equation makes an item valid.
            results.resize(start + items.len(), Err(mismatch()));
            let mut waiting: Vec<usize> = (0..items.len()).collect();
            while let Some(curve) = waiting.first().map(|&i| items[i].curve()) {
                let now: Vec<usize>;
                (now, waiting) = waiting
                    .into_iter()
                    .partition(|&i| items[i].curve().shares_engines(curve));
                self.verify_on(curve, items, &now, &mut results[start..]);
            }
        }
        results
    }

    fn verify_on(
        &mut self,
        curve: &Curve,
        items: &[Item<'_>],
        indices: &[usize],
        results: &mut [Result<()>],
    ) {
        let n = match prime_order(curve) {
            Ok(n) => n,
            Err(error) => {
                return indices
                    .iter()
                    .for_each(|&i| results[i] = Err(error.clone()));
            }
        };
        let encoded = indices.iter().filter_map(|&i| match items[i].key {
            Key::Encoded(_, bytes) => Some(bytes),
            Key::Parsed(_) => None,
        });
        let decoded = decode_keys(curve, n, &encoded.collect::<Vec<_>>());
        let mut decoded = decoded.iter();

        let mut pending = Vec::with_capacity(indices.len());
        for &index in indices {
            let Item {
                key,
                digest,
                signature,
            } = items[index];
            let (point, tables, hash) = match key {
                Key::Parsed(key) => (
                    Some(Ok(key.point())),
                    key.tables.clone(),
                    key.required_hash(),
                ),
                Key::Encoded(..) => (decoded.next().map(Result::as_ref), None, None),
            };
            match (point, check_inputs(n, hash, digest, signature)) {
                (Some(Err(error)), _) => results[index] = Err(error.clone().within("key")),
                (_, Err(error)) => results[index] = Err(error),
                (point, Ok(())) => {
                    let key = point.and_then(|point| point.ok()?.xy());
                    pending.extend(key.map(|key| Pending { index, key, tables }));
                }
            }
        }
        let without_tables = pending.iter_mut().filter(|item| item.tables.is_none());
        self.cache.supply(
            curve,
            without_tables.map(|item| (item.key, &mut item.tables)),
        );

        pending.sort_by_key(|item| item.tables.is_some());
        let (plain, prepared) =
            pending.split_at(pending.partition_point(|item| item.tables.is_none()));
        self.with_key_table += prepared.len();
        for kind in [plain, prepared] {
            self.solve(curve, n, items, kind, results);
        }
    }

    /// Checks the equation of items that all have tables for their keys, or all have none.
    fn solve(
        &mut self,
        curve: &Curve,
        n: &Integer,
        items: &[Item<'_>],
        pending: &[Pending<'_>],
        results: &mut [Result<()>],
    ) {
        let order = magnitude(n).words;
        let field = curve.scalars(order);
        let signature = |item: &Pending<'_>| items[item.index].signature;
        let mut inverses: Vec<_> = pending
            .iter()
            .map(|item| padded(magnitude(signature(item).s()).words))
            .collect();
        field.reciprocals(&mut inverses);
        let mut scalars = Vec::with_capacity(2 * order.len() * pending.len());
        for (item, inverse) in pending.iter().zip(&inverses) {
            let e = leftmost_bits(items[item.index].digest, n.bits());
            for dividend in [e, padded(magnitude(signature(item).r()).words)] {
                scalars.extend_from_slice(&field.mul(inverse, &dividend)[..order.len()]);
            }
        }

        let tasks = pending
            .iter()
            .zip(scalars.chunks(2 * order.len()))
            .map(|(item, scalars)| {
                let (u1, u2) = scalars.split_at(order.len());
                Task {
                    u: Some(Magnitude::of(u1)),
                    other: Some((Magnitude::of(u2), item.key)),
                    tables: item.tables.as_deref(),
                }
            });
        let tasks: Vec<_> = tasks.collect();
        let sums = match tasks.len() {
            // Alone, the exact path needs one inversion less.
            1 => alloc::vec![Outcome::Redo],
            _ => deal(curve, &tasks, |engine, tasks| engine.sums(tasks, true)),
        };
        for ((item, task), sum) in pending.iter().zip(&tasks).zip(sums) {
            let r = signature(item).r();
            let holds = match sum {
                Outcome::Done(xy) => xy.is_some_and(|xy| curve.parameters().is_congruent(&xy.x, r)),
                Outcome::Redo => {
                    self.redone += usize::from(tasks.len() > 1);
                    curve.engine().x_is_congruent(task, r)
                }
            };
            if holds {
                results[item.index] = Ok(());
            }
        }
    }
}

/// The points, validated as keys.
fn decode_keys(curve: &Curve, n: &Integer, encoded: &[&[u8]]) -> Vec<Result<Point>> {
    let mut points = many_from_bytes(curve, encoded);
    let doubtful: Vec<&Point> = points
        .iter()
        .flatten()
        .filter(|_| !curve.parameters().is_prime_order_group())
        .collect();
    let mut products = (!doubtful.is_empty())
        .then(|| multiples(curve, None, n, &doubtful))
        .into_iter()
        .flatten();
    for result in &mut points {
        if let Ok(point) = result
            && let Err(error) = check_key(point, n, products.next())
        {
            *result = Err(error);
        }
    }
    points
}
