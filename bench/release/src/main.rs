//! Times this checkout beside a release, and prints a Markdown table in microseconds per item.

use escalar_lab::timing::{Contender, race};

/// The same jobs, compiled for each.
macro_rules! jobs_on {
    ($($library:ident),*) => {$(
        mod $library {
            use ::$library as escalar;
            include!("jobs.rs");
        }
    )*};
}
jobs_on!(current, released);

const ROUNDS: usize = 60;

/// A job's name, and what prepares it.
type Job = (String, Box<dyn Fn() -> Contender<'static>>);

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    println!("| Job | Release | Now | Ratio |\n|---|--:|--:|--:|");
    for ((name, now), (_, before)) in current::jobs().into_iter().zip(released::jobs()) {
        if wanted.is_empty() || wanted.iter().any(|part| name.contains(part)) {
            let times = race(&mut [before(), now()], ROUNDS);
            let (before, now) = (times[0], times[1]);
            println!("| {name} | {before:.2} | {now:.2} | {:.3} |", before / now);
        }
    }
}
