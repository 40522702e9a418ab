//! The results as CSV, and as one page that needs no other file.

use anyhow::Result;

use super::published::QUICK_ERRORS;
use super::{Block, Cell, Part, Published, Section, Settings, Status};
use crate::interval::TIE_PERCENT;
use crate::sheet::{Sheet, html, to_csv, wrappable};

const MEANINGS: [&str; Status::ALL.len()] = [
    "Ours comes from running escalar, and is within the cell's tolerance: half a printed \
     digit, or for a mean about four standard errors of 1,000 scalars.",
    "Ours only redoes the paper's arithmetic on the paper's own numbers, and gets its result. That \
     checks the paper's sum, and none of escalar.",
    "The paper is wrong, and a note gives the reason. Ours is checked against the corrected value.",
    "A timing. Ours is from the machine that made this report, with its error.",
    "The paper takes the value from other authors. Ours stands beside it where escalar has the \
     method.",
    "Ours is not the paper's. A note says why, where the reason is known.",
];

/// What a run found.
pub struct Report {
    pub(super) settings: Settings,
    pub(super) sections: Vec<Section>,
}

/// The distinct items, in the order in which they first come.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}

fn counts<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> [usize; Status::ALL.len()] {
    Status::ALL.map(|status| cells.clone().filter(|cell| cell.status == status).count())
}

impl Report {
    /// Every published cell, beside ours.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.sections.iter().flat_map(|section| &section.cells)
    }

    /// Each figure's name and SVG.
    pub fn figures(&self) -> impl Iterator<Item = (&str, &str)> {
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        blocks.filter_map(|block| match block {
            Block::Figure { name, svg, .. } => Some((name.as_str(), svg.as_str())),
            _ => None,
        })
    }

    /// How many cells passed their check, in words.
    pub fn tally(&self) -> String {
        let checked = self.cells().filter(|cell| cell.is_within.is_some());
        let (sums, runs): (Vec<_>, Vec<_>) =
            checked.partition(|cell| cell.published.is_arithmetic());
        let passed = |cells: &[&Cell], keep: fn(&Published) -> bool| {
            let within = cells.iter().filter(|cell| cell.is_within == Some(true));
            within.filter(|cell| keep(cell.published)).count()
        };
        let mut text = match runs.len() {
            0 => "There are no published cells to check.".into(),
            count => format!(
                "Of the {count} cells that ran escalar and have a tolerance, {} are within it: {} \
                 of the printed value, and {} of a value worked out apart, where the paper has a \
                 misprint or its figure does not follow from its text.",
                passed(&runs, |_| true),
                passed(&runs, |cell| cell.target.is_none()),
                passed(&runs, |cell| cell.target.is_some()),
            ),
        };
        if !sums.is_empty() {
            text += &format!(
                " Another {} only redo a paper's arithmetic on its own numbers: {} get the printed \
                 value, and {} confirm a misprint.",
                sums.len(),
                passed(&sums, |cell| cell.target.is_none()),
                passed(&sums, |cell| cell.target.is_some()),
            );
        }
        let cases = self.settings.cell_cases();
        if self.settings.is_quick {
            text += &format!(
                " This was a quick run: its means are over only {cases} scalars, so their \
                 tolerances are widened by {QUICK_ERRORS} standard errors, and its figures and \
                 timings are rough."
            );
        }
        text
    }

    /// `results.csv`.
    pub fn to_csv(&self) -> Result<String> {
        let heading = [
            "paper",
            "table",
            "method",
            "params",
            "bits",
            "quantity",
            "published",
            "ours",
            "status",
        ];
        let rows = self.cells().map(
            |Cell {
                 published: own,
                 ours,
                 status,
                 ..
             }| {
                let ours = ours.as_deref().unwrap_or_default();
                [
                    own.paper,
                    own.table,
                    own.method,
                    own.params,
                    own.bits,
                    own.quantity,
                    own.value,
                    ours,
                    status.name(),
                ]
            },
        );
        to_csv(
            [heading]
                .into_iter()
                .chain(rows)
                .map(|row| row.map(String::from).into()),
        )
    }

    /// `report.html`.
    pub fn to_html(&self) -> String {
        format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <title>Multi-base scalar multiplication, reproduced</title>\n<style>\n{}</style>\n\
             <h1>Multi-base scalar multiplication, reproduced</h1>\n{}{}</html>\n",
            include_str!("report.css"),
            self.summary(),
            self.sections
                .iter()
                .map(Section::to_html)
                .collect::<String>()
        )
    }

    fn summary(&self) -> String {
        let mut page = String::from(
            "<p>Multiplying an elliptic-curve point by a number k is a long run of doublings and \
             additions. The usual way writes k in signed binary (the NAF), often with a small \
             table of multiples of the point. Writing k with powers of 3 as well needs fewer \
             additions, but triplings cost more. This report recomputes the papers on that \
             trade. Costs are in field multiplications, M. Only the published values are data: \
             every figure of ours was computed in this run. Beside a time, ± and an error bar \
             show its 95% confidence interval.</p>\n",
        );
        let (closing, papers): (Vec<_>, Vec<_>) = self
            .sections
            .iter()
            .partition(|section| section.part == Part::Closing);
        for section in closing {
            page += &format!(
                "<p class=answer><a href=#closing><b>{}</b></a> {}</p>\n",
                section.part.info().title,
                html(&section.finding)
            );
        }
        let headings = [&["paper"], &Status::ALL.map(Status::name)[..]].concat();
        let differing = || self.cells().filter(|cell| cell.status == Status::Differs);
        let explained = differing()
            .filter(|cell| cell.published.note.is_some() && cell.is_within != Some(false));
        let caption = format!(
            "Published cells, by status. Of the {} that differ, {} have a known reason, which a \
             note gives.",
            differing().count(),
            explained.count()
        );
        let mut sheet = Sheet::new(caption, 1, &headings);
        if !papers.is_empty() {
            page += "<ul>\n";
            for section in &papers {
                let name = section.part.name();
                page += &format!(
                    "<li><a href=#{name}><b>{name}</b></a>. {}</li>\n",
                    html(&section.finding)
                );
                let numbers = counts(section.cells.iter()).map(|count| count.to_string());
                sheet
                    .rows
                    .push([name.to_owned()].into_iter().chain(numbers).collect());
            }
            page += &format!("</ul>\n<p><b>{}</b></p>\n", html(&self.tally()));
            for cell in self.cells().filter(|cell| cell.is_within == Some(false)) {
                page += &format!(
                    "<p class=differs>Outside its tolerance: {}</p>\n",
                    html(&cell.to_string())
                );
            }
            page += &sheet.to_html();
        } else if self.settings.is_quick {
            page += "<p><b>This was a quick run, so its figures and timings are rough.</b></p>\n";
        }

        page +=
            "<details><summary>How to read the tables, and how this run was made</summary><dl>\n";
        for (status, meaning) in Status::ALL.iter().zip(MEANINGS) {
            page += &format!("<dt>{}</dt><dd>{meaning}</dd>\n", status.name());
        }
        let Settings { seed, backend, .. } = self.settings;
        page + &format!(
            "</dl><p>S is a field squaring and I an inversion. escalar {}, seed {seed}, \
             {backend} back end on {}. A cell is a mean over {} scalars, and a point of a figure \
             over fewer. The same seed gives the same counts on any machine. Beside a count, ± \
             is its standard error. Times are thread CPU time, in short slices taken in turn. Each \
             is a mean over {} separate repeats, whose spread gives its interval. A method is \
             called faster only if the whole interval of its saving lies above {TIE_PERCENT}%. \
             Another processor, or another load on this one, can move a time by more.</p></details>\n",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::ARCH,
            self.settings.cell_cases(),
            self.settings.repeats()
        )
    }
}

impl Section {
    fn to_html(&self) -> String {
        let info = self.part.info();
        let mut page = match self.part {
            Part::Closing => format!("<h2 id=closing>{}</h2>\n", info.title),
            _ => format!(
                "<h2 id={0}>{0}</h2>\n<p class=source>{1}: {2}</p>\n",
                info.name, info.authors, info.title
            ),
        };
        page += &format!("<p class=answer>{}</p>\n", html(&self.finding));
        let (mut figures, mut sheets) = (String::new(), String::new());
        for block in &self.blocks {
            match block {
                Block::Text(text) => page += &format!("<p>{}</p>\n", html(text)),
                Block::Sheet(sheet) => sheets += &sheet.to_html(),
                Block::Figure { name, caption, svg } => {
                    let caption = html(caption);
                    figures += &format!(
                        "<figure id={name}><div role=img \
                         aria-label=\"{caption}\">{svg}</div><figcaption>{caption}</figcaption></figure>\n"
                    );
                }
            }
        }
        page += &format!("<div class=figures>\n{figures}</div>\n{sheets}");
        if !self.cells.is_empty() {
            page += "<h3>The paper's tables beside ours</h3>\n";
        }
        for table in distinct(self.cells.iter().map(|cell| cell.published.table)) {
            page += &cells_to_html(
                table,
                &self
                    .cells
                    .iter()
                    .filter(|cell| cell.published.table == table)
                    .collect::<Vec<_>>(),
            );
        }
        page
    }
}

/// A quantity of `results.csv` in words. Those of ADI11 are in the paper's, and a formula's column
/// is that of the numbers per bit.
fn heading(quantity: &str) -> String {
    match quantity.trim_end_matches("_per_bit") {
        "columns" => "digits per bit".into(),
        "base2_columns" => "base-2 digits per bit".into(),
        "base3_columns" => "base-3 digits per bit".into(),
        "nonzero" => "nonzero digits per bit".into(),
        _ => quantity.replace('_', " "),
    }
}

/// One of a paper's tables: a row per case, and a column per quantity or, if there is one only, per size.
fn cells_to_html(table: &str, cells: &[&Cell]) -> String {
    let is_by_size = distinct(cells.iter().map(|cell| cell.published.quantity)).len() == 1;
    let place = |cell: &Cell| {
        let own = cell.published;
        // A formula in the length t holds at any size.
        let size = match own.bits {
            "" | "t" => String::new(),
            bits => format!("{bits} bits"),
        };
        let case = format!(
            "{} {}",
            own.method.replace('_', " "),
            own.params.replace(';', "; ")
        );
        let quantity = heading(own.quantity);
        match (is_by_size, size.is_empty()) {
            (_, true) => (case, quantity),
            (true, false) => (case, format!("{quantity}, {size}")),
            (false, false) => (format!("{}, {size}", case.trim_end()), quantity),
        }
    };
    let places: Vec<_> = cells.iter().map(|cell| place(cell)).collect();
    let columns = distinct(places.iter().map(|(_, column)| column));
    let notes = distinct(
        cells
            .iter()
            .filter_map(|cell| Some(cell.published.note?.text)),
    );
    let tally = Status::ALL
        .iter()
        .zip(counts(cells.iter().copied()))
        .filter(|(_, count)| *count > 0);
    let tally: Vec<String> = tally
        .map(|(status, count)| format!("{}: {count}", status.name()))
        .collect();

    let mut page = format!(
        "<details><summary><b>{table}</b> ({})</summary>\n<p class=notes>Each cell has the \
         published value, <b>ours</b>, and a status.</p><div class=scroll \
         tabindex=0><table><thead><tr><th class=label>case</th>{}</tr></thead>\n",
        tally.join("; "),
        columns
            .iter()
            .map(|column| format!("<th>{}</th>", html(column)))
            .collect::<String>()
    );
    for row in distinct(places.iter().map(|(row, _)| row)) {
        page += &format!("<tr><td class=label>{}</td>", wrappable(row));
        for &column in &columns {
            let Some(cell) = places
                .iter()
                .position(|own| (&own.0, &own.1) == (row, column))
                .map(|i| cells[i])
            else {
                page += "<td></td>";
                continue;
            };
            let note = cell
                .published
                .note
                .and_then(|note| notes.iter().position(|text| *text == note.text));
            let status = cell.status.name();
            page += &format!(
                "<td class=\"{}\">{}<br><b>{}</b>{}<small>{status}{}</small></td>",
                status.split(' ').next().unwrap_or(status),
                html(cell.published.value),
                html(cell.ours.as_deref().unwrap_or("none")),
                (cell.margin.as_ref()).map_or(String::new(), |margin| format!(" ± {margin}")),
                note.map_or(String::new(), |i| format!(" <sup>{}</sup>", i + 1))
            );
        }
        page += "</tr>\n";
    }
    let notes: String = notes
        .iter()
        .map(|text| format!("<li>{}</li>", html(text)))
        .collect();
    page + &format!("</table></div><ol class=notes>{notes}</ol></details>\n")
}
