//! The curve of each row.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};
use escalar::{Backend, Curve};
use memchr::memchr_iter;

use super::{Column, Row};

/// A custom curve keeps up to 1.5 MiB of tables.
const CACHED_SPECS: usize = 12;

/// The row's value or the flag's, which must agree if there are both.
pub fn fill<T: PartialEq>(name: &str, row: Option<T>, flag: Option<T>) -> Result<Option<T>> {
    match (row, flag) {
        (Some(row), Some(flag)) if row != flag => bail!("the row's {name} contradicts --{name}"),
        (row, flag) => Ok(flag.or(row)),
    }
}

/// Specs and what they parse to, from the least recently used.
type Specs = VecDeque<(String, Result<Curve, escalar::Error>)>;

/// Checking a spec takes milliseconds, so all threads share the recent ones.
pub struct Curves {
    flag: Option<Curve>,
    backend: Backend,
    specs: Mutex<Specs>,
}

impl Curves {
    pub fn new(flag: Option<Curve>, backend: Backend) -> Self {
        Self {
            flag,
            backend,
            specs: Mutex::default(),
        }
    }

    fn specs(&self) -> MutexGuard<'_, Specs> {
        self.specs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_cached(&self, text: &str) -> bool {
        self.specs().iter().any(|(spec, _)| spec == text)
    }

    fn parse(&self, text: &str) -> Result<Curve, escalar::Error> {
        let parse = || text.parse::<Curve>()?.with_backend(self.backend);
        if !text.contains(':') {
            return parse();
        }
        let take =
            |specs: &mut Specs| specs.remove(specs.iter().position(|(spec, _)| spec == text)?);
        let mut specs = self.specs();
        let entry = match take(&mut specs) {
            Some(entry) => entry,
            None => {
                // Other threads go on meanwhile, and may parse the same spec.
                drop(specs);
                let curve = parse();
                specs = self.specs();
                take(&mut specs).unwrap_or_else(|| (text.into(), curve))
            }
        };
        if specs.len() == CACHED_SPECS {
            specs.pop_front();
        }
        specs.push_back(entry.clone());
        entry.1
    }

    /// The curve that the row or the flag gives, if any. It fails if the row cannot be read at all.
    pub fn of(&self, row: &Row<'_>) -> Result<Option<Curve>> {
        let own = cell(row)?.map(|text| self.parse(text));
        fill("curve", own.transpose()?, self.flag.clone())
    }

    /// Calls `work` on each group of rows that share a curve, or the reason why they have none. It
    /// appends a line for each row, and those go to `lines` in the order of `rows`.
    ///
    /// So a spec is checked at most once for all these rows, and only one more is alive than the
    /// cache holds. Cached specs go first, or a cycle of many would evict each just before its use.
    pub fn for_groups(
        &self,
        rows: &[Row<'_>],
        lines: &mut Vec<u8>,
        mut work: impl FnMut(&[&Row<'_>], Result<Option<Curve>>, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let mut groups = Vec::<Vec<usize>>::new();
        let mut by_cell = HashMap::new();
        for (i, row) in rows.iter().enumerate() {
            let cell = cell(row).map_err(|fault| fault.to_string());
            let group = by_cell.entry(cell).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[*group].push(i);
        }
        groups.sort_by_cached_key(
            |group| !matches!(cell(&rows[group[0]]), Ok(Some(text)) if self.is_cached(text)),
        );

        let mut grouped = Vec::new();
        for group in &groups {
            let members: Vec<_> = group.iter().map(|&i| &rows[i]).collect();
            work(&members, self.of(members[0]), &mut grouped)?;
        }
        let (mut spans, mut start) = (vec![0..0; rows.len()], 0);
        for (&i, end) in groups.iter().flatten().zip(memchr_iter(b'\n', &grouped)) {
            (spans[i], start) = (start..end + 1, end + 1);
        }
        ensure!(
            start == grouped.len() && spans.iter().all(|span| !span.is_empty()),
            "the rows and their results differ in number"
        );
        spans
            .into_iter()
            .for_each(|span| lines.extend(&grouped[span]));
        Ok(())
    }
}

fn cell<'a>(row: &'a Row<'_>) -> Result<Option<&'a str>> {
    row.check()?;
    row.text(Column::Curve)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::{Reader, Schema};

    #[test]
    fn a_cycle_of_more_specs_than_the_cache_holds_misses_only_the_excess() {
        let specs: Vec<_> = (0..CACHED_SPECS + 3)
            .map(|b| format!("weierstrass:p=1009:a=1:b={b}"))
            .collect();
        let cycle: String = specs.iter().map(|spec| format!("1,{spec}\n")).collect();
        let file = std::io::Cursor::new(format!("scalar,curve\n{}", cycle.repeat(4)));
        let mut reader = Reader::new(Box::new(file), Schema::Products).unwrap();
        let chunk = reader.next_chunk(1 << 20).unwrap().unwrap();
        let rows: Vec<_> = chunk.rows().collect();

        // A clone of a curve has its prime at the same address. Holding it keeps that address taken.
        let (curves, mut parsed) = (Curves::new(None, Backend::Auto), Vec::<Curve>::new());
        for expected in [specs.len(), specs.len() + 3, specs.len() + 6] {
            let work = |rows: &[&Row<'_>], curve: Result<Option<Curve>>, lines: &mut Vec<u8>| {
                let curve = curve?.unwrap();
                if !parsed
                    .iter()
                    .any(|old| std::ptr::eq(old.prime(), curve.prime()))
                {
                    parsed.push(curve);
                }
                lines.extend(rows.iter().map(|_| b'\n'));
                Ok(())
            };
            curves.for_groups(&rows, &mut Vec::new(), work).unwrap();
            assert_eq!(
                (parsed.len(), curves.specs().len()),
                (expected, CACHED_SPECS)
            );
        }
    }
}
