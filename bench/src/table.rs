//! Markdown tables, which are printed and may replace their namesakes in `docs/speed.md`.

use crate::Options;
use crate::timing::{Contender, fastest, race};

pub const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");

pub struct Table {
    /// Its name in the page, if it is to be written there.
    block: Option<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// One that the page lacks. The `heading` has " | " between its cells.
    pub fn printed(heading: &str) -> Self {
        let rows = vec![heading.split(" | ").map(String::from).collect()];
        Self { block: None, rows }
    }

    /// The page's table called `block`.
    pub fn new(options: &Options, block: &str, heading: &str) -> Self {
        let block = options.write.then(|| block.into());
        Self {
            block,
            ..Self::printed(heading)
        }
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.rows
            .push([name.into()].into_iter().chain(cells).collect());
    }

    /// Races the contenders, of which the first `ours` are escalar. The row has the first one's time,
    /// the fastest peer, their ratio, our other times, and the other peers if it has their column.
    pub fn race(
        &mut self,
        rounds: usize,
        name: &str,
        ours: usize,
        mut contenders: Vec<Contender<'_>>,
    ) {
        let times = race(&mut contenders, rounds);
        let best = ours + fastest(&times[ours..]);
        let describe = |i: usize| format!("{} {:.1}", contenders[i].name, times[i]);
        let others: Vec<_> = (ours..times.len())
            .filter(|&i| i != best)
            .map(describe)
            .collect();
        let mut cells: Vec<_> = times[..ours]
            .iter()
            .map(|time| format!("{time:.1}"))
            .collect();
        cells.splice(
            1..1,
            [describe(best), format!("**{:.2}**", times[best] / times[0])],
        );
        cells.push(others.join(", "));
        cells.truncate(self.rows[0].len() - 1);
        self.row(name, cells);
    }

    pub fn finish(self) {
        let is_number = |cell: &String| {
            cell.chars()
                .take(1)
                .all(|c| c.is_ascii_digit() || "*+-".contains(c))
        };
        let rule = (0..self.rows[0].len()).map(|i| {
            match i > 0 && self.rows[1..].iter().all(|row| is_number(&row[i])) {
                true => "--:|",
                false => "---|",
            }
        });
        let mut lines: Vec<_> = self
            .rows
            .iter()
            .map(|row| format!("| {} |", row.join(" | ")))
            .collect();
        lines.insert(1, format!("|{}", rule.collect::<String>()));
        let text = format!("\n{}\n\n*{}*\n", lines.join("\n"), cpu());
        println!("{text}");
        if let Some(name) = self.block {
            let path = format!("{DOCS}/speed.md");
            let mut page = std::fs::read_to_string(&path).unwrap();
            page.replace_range(block(&page, &name), &text);
            std::fs::write(path, page).unwrap();
        }
    }
}

/// Where the page has the table of this name.
pub fn block(page: &str, name: &str) -> std::ops::Range<usize> {
    let opening = format!("<!-- {name} -->\n");
    let start = page
        .find(&opening)
        .unwrap_or_else(|| panic!("docs/speed.md lacks {opening}"))
        + opening.len();
    start
        ..start
            + page[start..]
                .find("<!-- end -->")
                .expect("the table has an end")
}

fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").expect("the benchmark runs on Linux");
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(": "));
        fields
            .find(|(own, _)| own.trim() == name)
            .map_or("", |(_, value)| value)
    };
    let is_relevant = |flag: &&str| ["adx", "avx2", "avx512ifma"].contains(flag);
    let flags: Vec<&str> = field("flags").split(' ').filter(is_relevant).collect();
    let [name, family, model] = ["model name", "cpu family", "model"].map(field);
    format!(
        "{name}, family {family}, model {model}, with {}.",
        flags.join(", ")
    )
}
