//! `mul --sum`: one point from all the rows, in bounded memory.

use std::mem::take;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow};
use escalar::{Curve, Integer, Multiplier, Point};
use escalar_chain::internal::{Recoder, recoder};

use super::args::Settings;
use super::cells::{self, SCALAR_BITS_AT_ONCE, check_one_term, own_scalar};
use crate::args::Common;
use crate::output::{Output, note};
use crate::rows::{Batch, Curves, Job, Row, Schema};

/// The terms that all threads hold together. Longer parts would need fewer additions per term.
const TERMS_AT_ONCE: usize = 1 << 15;
/// A named method has a table for each term, and no gain from more.
const TERMS_BY_NAME: usize = 64;

struct Sum {
    curve: Curve,
    curves: Curves,
    settings: Settings,
    multiplier: Multiplier,
    label: String,
    /// How many terms make a part.
    most: usize,
    waiting: Mutex<Part>,
    total: Mutex<Point>,
}

#[derive(Default)]
struct Part {
    terms: Vec<(Integer, Point)>,
    /// Those of its scalars that are far longer than any prime.
    excess_bits: u64,
}

pub(super) fn run(
    path: &Path,
    curve: Curve,
    settings: Settings,
    common: &Common,
    out: &mut Output,
) -> Result<Point> {
    let multiplier = settings.multiplier(&curve)?;
    let named = recoder(&settings.method);
    named.map_or(Ok(()), |recoder| recoder.check_count(1))?;
    let batch = Batch::open("sum", path, Schema::Products)?;
    let sum = Arc::new(Sum {
        most: match named {
            None => (TERMS_AT_ONCE / common.threads()).max(TERMS_BY_NAME),
            // Its search takes at most two.
            Some(Recoder::Optimal(_)) => 1,
            Some(_) => TERMS_BY_NAME,
        },
        curves: Curves::new(Some(curve.clone()), common.backend),
        total: Mutex::new(curve.identity()),
        waiting: Mutex::default(),
        label: batch.label.clone(),
        curve,
        settings,
        multiplier,
    });
    let terms = batch.run(sum.clone(), common.threads(), out)?;
    sum.add(take(&mut locked(&sum.waiting)))?;
    note(format_args!(
        "{terms} term{}",
        if terms == 1 { "" } else { "s" }
    ));
    Ok(locked(&sum.total).clone())
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sum {
    fn add(&self, part: Part) -> Result<()> {
        if part.terms.is_empty() {
            return Ok(());
        }
        let terms: Vec<_> = part.terms.iter().map(|(k, point)| (k, point)).collect();
        let sum = self.multiplier.sum_vartime(&terms)?;
        let mut total = locked(&self.total);
        *total = total.add_vartime(&sum)?;
        Ok(())
    }

    fn term(&self, row: &Row<'_>, point: Result<Point>) -> Result<(Integer, Point)> {
        self.curves.of(row)?;
        let k = own_scalar(row, None, &self.settings).context("scalar")?;
        let term = (k.context("scalar: it is blank")?, point.context("point")?);
        check_one_term(row).map(|()| term)
    }
}

impl Job for Arc<Sum> {
    type Worker = ();
    type Tally = u64;

    fn worker(&self, _: usize) {}

    /// Writes no lines.
    fn run(&self, (): &mut (), rows: &[Row<'_>], _: &mut Vec<u8>) -> Result<u64> {
        // If a blank were G, a spreadsheet's row of totals would change the sum unseen.
        let points = cells::points(&self.curve, &rows.iter().collect::<Vec<_>>(), false);
        for (row, point) in rows.iter().zip(points) {
            let term = self
                .term(row, point)
                .map_err(|error| anyhow!("{}: {}: {error:#}", self.label, row.place()))?;
            let mut waiting = locked(&self.waiting);
            waiting.excess_bits += term.0.bits().saturating_sub(2048);
            waiting.terms.push(term);
            if waiting.terms.len() >= self.most || waiting.excess_bits > SCALAR_BITS_AT_ONCE {
                let part = take(&mut *waiting);
                drop(waiting);
                self.add(part)?;
            }
        }
        Ok(rows.len() as u64)
    }
}
