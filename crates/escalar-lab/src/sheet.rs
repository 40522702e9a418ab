//! A table of results as text, LaTeX or HTML. Whatever its cells hold stays text.

use crate::sample::Estimate;

/// Headings and rows, under some lines that say how they were made.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub(crate) captions: Vec<String>,
    pub(crate) headings: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
    /// How many columns, from the left, hold words and not numbers.
    pub(crate) labels: usize,
}

impl Sheet {
    pub(crate) fn new(caption: impl Into<String>, labels: usize, headings: &[&str]) -> Self {
        Self {
            captions: vec![caption.into()],
            headings: headings.iter().map(|&heading| heading.into()).collect(),
            rows: Vec::new(),
            labels,
        }
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.headings].into_iter().chain(&self.rows)
    }

    /// In aligned columns, for a terminal.
    pub fn to_text(&self) -> String {
        let width = |i: usize| self.lines().map(|row| plain(&row[i]).chars().count()).max();
        let widths: Vec<usize> = (0..self.headings.len()).filter_map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = (row.iter().zip(&widths).enumerate()).map(|(i, (cell, &width))| {
                match i < self.labels {
                    true => format!("{:width$}", plain(cell)),
                    false => format!("{:>width$}", plain(cell)),
                }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
        };
        let captions = self.captions.iter().map(|caption| plain(caption) + "\n");
        captions
            .chain(["\n".into()])
            .chain(self.lines().map(line))
            .collect()
    }

    /// A `table` that needs no package.
    pub fn to_latex(&self) -> String {
        // The braces keep `\\` from taking a row's leading `[` or `*` for its own.
        let line = |row: &Vec<String>| {
            let cells: Vec<String> = row.iter().map(|cell| latex(cell)).collect();
            format!("{{}}{} \\\\\n", cells.join(" & "))
        };
        format!(
            "\\begin{{table}}\n\\centering\n\\caption{{{}.}}\n\\begin{{tabular}}{{{}{}}}\n\\hline\n\
             {}\\hline\n{}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
            latex(&self.captions.join(". ")),
            "l".repeat(self.labels),
            "r".repeat(self.headings.len() - self.labels),
            line(&self.headings),
            self.rows.iter().map(line).collect::<String>(),
        )
    }

    pub(crate) fn to_html(&self) -> String {
        let line = |tag: &str, row: &Vec<String>| {
            let cells = row.iter().enumerate().map(|(i, cell)| {
                let class = if i < self.labels { " class=label" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", wrappable(cell))
            });
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        format!(
            "<p class=caption>{}</p><div class=scroll \
             tabindex=0><table><thead>{}</thead>{}</table></div>\n",
            html(&self.captions.join(" ")),
            line("th", &self.headings),
            self.rows
                .iter()
                .map(|row| line("td", row))
                .collect::<String>()
        )
    }
}

/// `2253.8 ± 0.7`, or the bare mean where every case gave the same.
pub(crate) fn with_error(Estimate { mean, error }: Estimate, decimals: usize) -> String {
    match error > 0.0 {
        true => format!("{mean:.decimals$} ± {error:.decimals$}"),
        false => trimmed(mean, decimals),
    }
}

/// With no zeros at the end of its decimals.
pub(crate) fn trimmed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    // Adding zero turns −0 into 0.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Anyone's text, with escapes for whatever could end a line, steer a terminal or break XML.
pub(crate) fn plain(text: &str) -> String {
    let escape = |c: char| match c.is_ascii_graphic() {
        true => c.to_string(),
        false => c.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}

pub(crate) fn html(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
    ];
    (entities.iter()).fold(plain(text), |text, (c, entity)| text.replace(*c, entity))
}

/// The same, where a long spec may break after a colon or a comma.
pub(crate) fn wrappable(text: &str) -> String {
    html(text).replace(':', ":<wbr>").replace(',', ",<wbr>")
}

fn latex(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        '±' => "$\\pm$".into(),
        'µ' => "$\\mu$".into(),
        c => c.into(),
    };
    plain(text).chars().map(escape).collect()
}

/// A text cell of a CSV file, which no spreadsheet will take for a formula.
pub(crate) fn inert(text: &str) -> String {
    let text = plain(text);
    match text.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{text}"),
        false => text,
    }
}

pub(crate) fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| writer.write_record(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}
