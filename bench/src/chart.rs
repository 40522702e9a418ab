//! Draws the README's chart from the tables in `docs/speed.md`.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::table::{DOCS, block};

const CURVES: [&str; 5] = ["P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1"];
const GREY: RGBColor = RGBColor(0xb0, 0xb0, 0xb0);
const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);

/// Our time, the peer's name and time, and the ratio, from the first row with this name.
fn row<'a>(page: &'a str, name: &str) -> (f64, &'a str, f64, &'a str) {
    let line = page
        .lines()
        .find_map(|line| line.strip_prefix(&format!("| {name} | ")));
    let cells: Vec<&str> = line.expect("the page has the row").split(" | ").collect();
    let (peer, time) = cells[1].rsplit_once(' ').unwrap();
    (
        cells[0].parse().unwrap(),
        peer,
        time.parse().unwrap(),
        cells[2].trim_matches(['*', ' ', '|']),
    )
}

pub fn draw() -> Result<(), Box<dyn std::error::Error>> {
    let page = std::fs::read_to_string(format!("{DOCS}/speed.md"))?;
    let path = format!("{DOCS}/speed.svg");
    let root = SVGBackend::new(&path, (880, 380)).into_drawing_area();
    root.fill(&WHITE)?;
    let panels = [
        ("One signature at a time", "verify", ""),
        (
            "In batches, with AVX-512 IFMA",
            "batches on ifma",
            "Verify ",
        ),
    ];
    let text = |anchor| TextStyle::from(("sans-serif", 15)).pos(Pos::new(anchor, VPos::Center));
    for (area, (title, table, prefix)) in root.split_evenly((1, 2)).iter().zip(panels) {
        let rows = CURVES.map(|curve| row(&page[block(&page, table)], &format!("{prefix}{curve}")));
        let most = rows.iter().map(|row| 1000.0 / row.0).fold(0.0, f64::max);
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 19))
            .margin(10)
            .x_label_area_size(44)
            .y_label_area_size(108)
            .build_cartesian_2d(0.0..most * 1.5, 5.0..0.0)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .y_labels(0)
            .x_labels(5)
            .x_label_formatter(&|x| format!("{x:.0}"))
            .label_style(("sans-serif", 15))
            .x_desc("thousands of verifications a second, one core")
            .draw()?;
        for ((top, curve), (ours, peer, theirs, ratio)) in
            (0..).map(f64::from).zip(CURVES).zip(rows)
        {
            let (x, y) = chart.backend_coord(&(0.0, top + 0.5));
            root.draw(&Text::new(curve, (x - 8, y), text(HPos::Right)))?;
            let bars = [
                (0.12, ours, BLUE, format!("escalar, {ratio}×")),
                (0.5, theirs, GREY, peer.into()),
            ];
            for (offset, time, colour, label) in bars {
                let (rate, top) = (1000.0 / time, top + offset);
                let bar = Rectangle::new([(0.0, top), (rate, top + 0.36)], colour.filled());
                chart.plotting_area().draw(&bar)?;
                chart.plotting_area().draw(&Text::new(
                    label,
                    (rate + most / 40.0, top + 0.18),
                    text(HPos::Left),
                ))?;
            }
        }
    }
    Ok(root.present()?)
}
