//! The quick reproduction.

use escalar_lab::reproduce::{Part, Report, Settings, Status, reproduce};

fn quick(parts: &[Part], threads: usize) -> Report {
    let settings = Settings {
        is_quick: true,
        ..Settings::default()
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(8 << 20)
        .build();
    pool.unwrap()
        .install(|| reproduce(parts, settings, &|_, _| ()).unwrap())
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it runs in the release profile")]
fn every_cell_is_within_its_tolerance_and_the_page_stands_alone() {
    let report = quick(&Part::ALL, 2);
    let misses: Vec<_> = report
        .cells()
        .filter(|cell| cell.is_within == Some(false))
        .map(|cell| cell.to_string())
        .collect();
    assert!(misses.is_empty(), "{misses:#?}");
    let lines = include_str!("../src/reproduce/published.csv")
        .lines()
        .skip(1);
    let tolerances = lines
        .clone()
        .filter(|line| line.split(',').nth(8) != Some(""));
    assert_eq!(report.cells().count(), lines.count());
    assert_eq!(
        report
            .cells()
            .filter(|cell| cell.is_within.is_some())
            .count(),
        tolerances.count()
    );
    assert!(
        report
            .cells()
            .all(|cell| cell.ours.is_some() || cell.status == Status::Quoted)
    );

    // DI06's gains, CT13's Table X, RMD15's Tables 3 and 6, and BBLP07's a0 per bit.
    let recomputed = report
        .cells()
        .filter(|cell| cell.status == Status::Recomputed);
    assert_eq!(recomputed.count(), 37 + 8 + 8 + 12 + 48);
    assert!(report.tally().contains("Another 116 only redo"));
    assert!(
        report
            .cells()
            .all(|cell| cell.margin.is_some() == (cell.status == Status::Machine))
    );

    let page = report.to_html();
    assert!(report.figures().count() >= 12 && page.contains("quick run"));
    for (name, svg) in report.figures() {
        assert!(
            roxmltree::Document::parse(svg).is_ok() && page.contains(svg),
            "{name}"
        );
    }
    for unwanted in ["NaN", "<script", "<link", "src=", "url(", "href=\"http"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
}

#[test]
fn timed_papers_give_errors_and_the_digits_of_each_base() {
    let report = quick(&[Part::Adi11, Part::Rmd15], 1);
    let timed: Vec<_> = report
        .cells()
        .filter(|cell| cell.status == Status::Machine)
        .collect();
    assert!(timed.len() > 100 && timed.iter().all(|cell| cell.margin.is_some()));

    let page = report.to_html();
    // ADI11's 18-HBTF has 0.33544 digits in base 2 per bit, and 0.41929 in base 3.
    let row = page
        .lines()
        .find(|line| line.contains(">hbtf:<wbr>w=18</td>"))
        .unwrap();
    assert!(
        row.contains("<td>85.9</td>") && row.contains("<td>107.3</td>"),
        "{row}"
    );
    for heading in ["base-2 digits per bit", "base-3 digits per bit"] {
        assert_eq!(
            page.matches(heading).count(),
            3,
            "once in each of Tables 1, 3 and 4"
        );
    }
    // Both ways of RMD15's Figure 6 are measured, so each has an error bar for each prime.
    let (_, svg) = report
        .figures()
        .find(|(name, _)| *name == "rmd15-figure-6")
        .unwrap();
    for colour in ["#0072B2", "#D55E00"] {
        assert_eq!(
            svg.matches(&format!(r#"stroke="{colour}" stroke-width="2""#))
                .count(),
            3
        );
    }
}

#[test]
fn counts_do_not_depend_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| quick(&[Part::Di06, Part::Ct13], threads));
    assert!(one.cells().all(|cell| cell.is_within != Some(false)));
    assert_eq!(one.to_csv().unwrap(), three.to_csv().unwrap());
    assert!(one.to_html() == three.to_html());
}
