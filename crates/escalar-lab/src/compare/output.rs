//! A comparison as a table, CSV, JSON, LaTeX or a plot. Each names its accounting.

use std::str::FromStr;

use anyhow::Result;
use escalar::internal::systems;
use escalar_chain::Error;
use escalar_chain::internal::{Operation, same_name, unknown_name};
use serde_json::{Map, Value, json};

use super::{Comparison, Row, Times};
use crate::plot::{self, Series};
use crate::sample::Estimate;
use crate::sheet::{Sheet, inert, to_csv, trimmed, with_error};

/// How to print a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns.
    #[default]
    Table,
    /// A heading, and a line per row.
    Csv,
    /// A line per row.
    Json,
    /// A `table` environment.
    Latex,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = ["table", "csv", "json", "latex"];
        let found = names.iter().position(|known| same_name(known, name));
        let formats = [Self::Table, Self::Csv, Self::Json, Self::Latex];
        found
            .map(|i| formats[i])
            .ok_or_else(|| unknown_name("format", name, names))
    }
}

type Column<'a> = (&'a str, Box<dyn Fn(&Row) -> String>);

impl Comparison {
    /// The whole output.
    pub fn render(&self, format: Format) -> Result<String> {
        Ok(match format {
            Format::Table => self.sheet().to_text(),
            Format::Latex => self.sheet().to_latex(),
            Format::Json => self
                .records()
                .iter()
                .map(|record| format!("{}\n", json!(record)))
                .collect(),
            Format::Csv => {
                let records = self.records();
                let cell = |value: &Value| match value {
                    Value::String(text) => inert(text),
                    Value::Null => String::new(),
                    other => other.to_string(),
                };
                let heading = records
                    .first()
                    .map(|record| record.keys().cloned().collect());
                let rows = records
                    .iter()
                    .map(|record| record.values().map(cell).collect());
                to_csv(heading.into_iter().chain(rows))?
            }
        })
    }

    /// The fields of CSV and JSON, for each row. Every row has the same keys.
    pub fn records(&self) -> Vec<Map<String, Value>> {
        let setup = &self.setup;
        let rounded = |value: f64| (value * 1e4).round() / 1e4 + 0.0;
        let record = |row: &Row| {
            let mut fields = vec![("method".to_owned(), json!(row.name))];
            fields.extend(row.role.as_ref().map(|role| ("role".into(), json!(role))));
            let means = [("terms", row.terms), ("additions", row.additions)].into_iter();
            let operations = Operation::ALL
                .into_iter()
                .filter(|&one| one != Operation::DblAdd);
            let means = means
                .chain(operations.map(|one| (one.name(), row.count(one))))
                .chain([
                    ("table_points", row.table_points),
                    ("table_cost", row.table_cost),
                    ("cost", row.cost),
                    ("over_first", row.over_first),
                ])
                .chain(self.has_thetas().then_some(("theta", row.thetas)));
            for (key, Estimate { mean, error }) in means {
                fields.push((key.into(), json!(rounded(mean))));
                fields.push((format!("{key}_se"), json!(rounded(error))));
            }
            if let Some(times) = row.times {
                let parts = [
                    times.recoding,
                    times.table,
                    times.main_loop,
                    Some(times.total),
                ];
                let keys = ["recoding_us", "table_us", "main_loop_us", "total_us"];
                fields.extend(
                    keys.into_iter()
                        .zip(parts)
                        .map(|(key, time)| (key.into(), json!(time.map(rounded)))),
                );
                fields.push(("table_us_estimated".into(), json!(times.is_table_estimated)));
            }
            let context = [
                ("accounting", Some(setup.accounting.to_string())),
                ("rules", Some(setup.accounting.rules(setup.order).into())),
                ("costs", Some(setup.costs.to_string())),
                ("scalars", Some(self.sample.clone())),
                ("timed_on", self.timed_on()),
            ];
            fields.extend(
                context
                    .into_iter()
                    .filter_map(|(key, text)| Some((key.into(), json!(text?)))),
            );
            fields.into_iter().collect()
        };
        self.rows.iter().map(record).collect()
    }

    fn has_thetas(&self) -> bool {
        self.rows.iter().any(|row| row.thetas.mean > 0.0)
    }

    fn timed_on(&self) -> Option<String> {
        let curve = self.setup.curve.as_ref()?;
        let chosen = self.setup.coordinates.map(|system| system.to_string());
        let system = chosen.or(systems(curve).next().map(String::from))?;
        Some(format!(
            "{curve}, {system} coordinates, {} back end",
            curve.backend()
        ))
    }

    fn sheet(&self) -> Sheet {
        let setup = &self.setup;
        let mut captions = vec![
            format!(
                "Accounting {}: {}",
                setup.accounting,
                setup.accounting.rules(setup.order)
            ),
            format!("Costs in M: {}", setup.costs),
            format!("Scalars: {}; means ± standard errors", self.sample),
        ];
        let any = |test: &dyn Fn(&Row) -> bool| self.rows.iter().any(test);
        let mut columns: Vec<Column<'_>> = vec![("method", Box::new(|row| row.name.clone()))];
        if any(&|row| row.role.is_some()) {
            columns.insert(
                0,
                ("best", Box::new(|row| row.role.clone().unwrap_or_default())),
            );
        }
        let labels = columns.len();
        columns.push(("terms", Box::new(|row| with_error(row.terms, 2))));
        for one in Operation::ALL
            .into_iter()
            .filter(|&one| any(&|row| row.count(one).mean > 0.0))
        {
            columns.push((
                one.name(),
                Box::new(move |row| trimmed(row.count(one).mean, 1)),
            ));
        }
        if self.has_thetas() {
            columns.push(("theta", Box::new(|row| trimmed(row.thetas.mean, 1))));
        }
        columns.push(("points", Box::new(|row| trimmed(row.table_points.mean, 1))));
        if any(&|row| row.table_cost.mean > 0.0) {
            columns.push(("table M", Box::new(|row| trimmed(row.table_cost.mean, 1))));
        }
        columns.push(("cost M", Box::new(|row| with_error(row.cost, 1))));
        if self.rows.len() > 1 {
            columns.push(("over first", Box::new(|row| with_error(row.over_first, 1))));
        }
        if let Some(curve) = self.timed_on() {
            captions.push(format!("Times on {curve}"));
            if any(&|row| row.times.is_some_and(|times| times.is_table_estimated)) {
                captions.push(
                    "A table marked * depends on the scalar, so its time is its share by cost"
                        .into(),
                );
            }
            let time = |part: fn(Times) -> Option<f64>,
                        is_marked: bool|
             -> Box<dyn Fn(&Row) -> String> {
                Box::new(move |row| {
                    let mark =
                        if is_marked && row.times.is_some_and(|times| times.is_table_estimated) {
                            "*"
                        } else {
                            ""
                        };
                    row.times
                        .and_then(part)
                        .map_or("-".into(), |time| format!("{mark}{time:.1}"))
                })
            };
            columns.extend([
                ("recode µs", time(|times| times.recoding, false)),
                ("table µs", time(|times| times.table, true)),
                ("loop µs", time(|times| times.main_loop, false)),
                ("total µs", time(|times| Some(times.total), false)),
            ]);
        }
        Sheet {
            captions,
            headings: columns
                .iter()
                .map(|(heading, _)| (*heading).into())
                .collect(),
            rows: (self.rows.iter())
                .map(|row| columns.iter().map(|(_, cell)| cell(row)).collect())
                .collect(),
            labels,
        }
    }

    /// Each row's cost, and below it any times, in SVG.
    pub fn plot(&self) -> Result<String> {
        let name = |row: &Row| match &row.role {
            Some(role) => format!("{role}: {}", row.name.split(':').next().unwrap_or_default()),
            None => row.short_name(),
        };
        let names: Vec<String> = self.rows.iter().map(name).collect();
        let costs = Series::of_rows("cost", self.rows.iter().map(|row| row.cost.mean));
        let axis = format!("cost in M, {} accounting", self.setup.accounting);
        let mut charts = vec![plot::dots(&axis, &names, &[costs])?];
        if self.setup.curve.is_some() {
            let series = |name: &str, part: fn(Times) -> Option<f64>| {
                Series::of_rows(
                    name,
                    self.rows
                        .iter()
                        .map(|row| row.times.and_then(part).unwrap_or(f64::NAN)),
                )
            };
            let series = [
                series("total", |times| Some(times.total)),
                series("main loop", |times| times.main_loop),
                series("table", |times| times.table),
                series("recoding", |times| times.recoding),
            ];
            charts.push(plot::dots("time in µs", &names, &series)?);
        }
        Ok(plot::stacked(&charts))
    }
}
