//! The one verifier, for one item or many. Every scheme computes \[u\]G + \[v\]P, and then tests it.

mod key_cache;

use alloc::borrow::Cow;
use alloc::vec::Vec;

use escalar_engine::{
    Ask, Few, Job, KeyTables, Outcome, Place, Route, Summand, TableSource, Tally,
};
use smallvec::{SmallVec, smallvec};

use crate::Integer;
use crate::curve::Curve;
use crate::error::Result;
use key_cache::KeyCache;

/// The items whose working memory is held at once.
pub(crate) const CHUNK: usize = 1024;

/// A list that stays on the stack for one item.
pub(crate) type PerItem<T> = SmallVec<[T; 1]>;

/// \[u\]G + \[v\]P, where P is a multiple of G.
pub(crate) struct Equation<'a> {
    pub u: Integer,
    pub v: Integer,
    /// P.
    pub key: Cow<'a, Place>,
    /// P's own tables, if it was prepared.
    pub tables: Option<&'a KeyTables>,
    /// The value to compare with the sum's x mod n, in place of computing the sum. Either all the
    /// equations of a scheme have one, or none has.
    pub x_mod_n: Option<&'a Integer>,
}

/// What comes before and after the sum.
pub(crate) trait Scheme {
    type Item<'a>: Copy;
    type Output;

    fn curve<'a>(item: &Self::Item<'a>) -> &'a Curve;

    /// For each item, its equation or the reason that it has none. They may share work.
    fn equations<'a>(curve: &Curve, items: &[Self::Item<'a>]) -> PerItem<Result<Equation<'a>>>;

    fn judge(item: &Self::Item<'_>, outcome: &Outcome) -> Result<Self::Output>;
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

/// The result of one item.
pub(crate) fn run<S: Scheme>(item: S::Item<'_>) -> Result<S::Output> {
    let mut results = BatchVerifier::default().run_on::<S>(S::curve(&item), &[item]);
    results.remove(0)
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

    /// The result of each item, in order. They may be on different curves.
    pub(crate) fn run<S: Scheme>(&mut self, items: &[S::Item<'_>]) -> Vec<Result<S::Output>> {
        let mut results = Vec::with_capacity(items.len());
        for start in (0..items.len()).step_by(CHUNK) {
            let mut waiting: Vec<usize> = (start..items.len().min(start + CHUNK)).collect();
            let mut done = Vec::with_capacity(waiting.len());
            while let Some(curve) = waiting.first().map(|&i| S::curve(&items[i])) {
                let is_served =
                    |i: &mut usize| curve.dispatcher().serves(S::curve(&items[*i]).dispatcher());
                let now: Vec<usize> = waiting.extract_if(.., is_served).collect();
                let own: Vec<_> = now.iter().map(|&i| items[i]).collect();
                done.extend(now.into_iter().zip(self.run_on::<S>(curve, &own)));
            }
            done.sort_unstable_by_key(|(i, _)| *i);
            results.extend(done.into_iter().map(|(_, result)| result));
        }
        results
    }

    fn run_on<S: Scheme>(
        &mut self,
        curve: &Curve,
        items: &[S::Item<'_>],
    ) -> PerItem<Result<S::Output>> {
        let equations = S::equations(curve, items);
        let outcomes = self.solve(curve, &equations.iter().flatten().collect::<Few<_>>());
        let mut outcomes = outcomes.iter();
        let judge = |(item, equation): (_, &Result<_>)| {
            equation.as_ref().map_err(Clone::clone)?;
            S::judge(item, outcomes.next().expect("each equation has an outcome"))
        };
        items.iter().zip(&equations).map(judge).collect()
    }

    fn solve(&mut self, curve: &Curve, equations: &[&Equation<'_>]) -> PerItem<Outcome> {
        let unprepared = equations.iter().filter(|own| own.tables.is_none());
        self.cache.count(curve, unprepared.map(|own| &*own.key));
        let (mut summands, mut values) = (Few::with_capacity(2 * equations.len()), Few::new());
        for equation in equations {
            let generator = curve.parameters().generator.as_ref();
            summands.push(Summand::new(
                &equation.u,
                generator.expect("a scheme's curve has a G"),
            ));
            let tables = equation
                .tables
                .or_else(|| self.cache.tables(curve, &equation.key));
            self.with_key_table += usize::from(tables.is_some());
            summands.push(Summand {
                in_subgroup: true,
                table: tables.map_or(TableSource::Fresh, TableSource::Key),
                ..Summand::new(&equation.v, &equation.key)
            });
            values.extend(equation.x_mod_n);
        }
        let ask = if values.is_empty() {
            Ask::Point
        } else {
            Ask::XModN(&values)
        };
        let job = Job {
            ask,
            ..Job::new(&summands, 2, Route::default())
        };
        let (mut outcomes, mut tally) =
            (smallvec![Outcome::Redo; equations.len()], Tally::default());
        curve.dispatcher().run(&job, &mut outcomes, &mut tally);
        self.redone += tally.redone;
        outcomes
    }
}
