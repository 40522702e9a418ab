//! The curve of each row.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};
use escalar::{Backend, Curve};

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

/// Checking a spec takes milliseconds, so all threads share the recent ones.
pub struct Curves {
    flag: Option<Curve>,
    backend: Backend,
    specs: Mutex<HashMap<String, Result<Curve, escalar::Error>>>,
}

impl Curves {
    pub fn new(flag: Option<Curve>, backend: Backend) -> Self {
        Self {
            flag,
            backend,
            specs: Mutex::default(),
        }
    }

    fn parse(&self, text: &str) -> Result<Curve, escalar::Error> {
        let parse = || text.parse::<Curve>()?.with_backend(self.backend);
        if !text.contains(':') {
            return parse();
        }
        let specs = || self.specs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(curve) = specs().get(text) {
            return curve.clone();
        }
        let (curve, mut specs) = (parse(), specs());
        if specs.len() == CACHED_SPECS {
            specs.clear();
        }
        specs.insert(text.into(), curve.clone());
        curve
    }

    /// Calls `work` on runs of rows, with each row's curve, if it or the flag gives one. A run has
    /// only a few custom curves, so that their tables are never all alive at once.
    pub fn for_runs(
        &self,
        mut rows: &[Row<'_>],
        mut work: impl FnMut(&[Row<'_>], Vec<Result<Option<Curve>>>) -> Result<()>,
    ) -> Result<()> {
        while !rows.is_empty() {
            let mut seen = HashMap::new();
            let (mut curves, mut specs) = (Vec::with_capacity(rows.len()), 0);
            for row in rows {
                if specs == CACHED_SPECS / 2 {
                    break;
                }
                curves.push(row.check().and_then(|()| {
                    let parse = |text| {
                        let first = || {
                            specs += usize::from(str::contains(text, ':'));
                            self.parse(text)
                        };
                        seen.entry(text).or_insert_with(first).clone()
                    };
                    fill(
                        "curve",
                        row.text(Column::Curve)?.map(parse).transpose()?,
                        self.flag.clone(),
                    )
                }));
            }
            let run;
            (run, rows) = rows.split_at(curves.len());
            work(run, curves)?;
        }
        Ok(())
    }
}
