//! Line and dot charts in SVG. Series differ in marker as well as in colour.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::series::DashedLineSeries;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::interval::Interval;
use crate::sheet::{plain, trimmed};

/// Coordinates are whole numbers, so a chart is drawn at twice the size at which it is shown.
const WIDTH: u32 = 1200;
const TEXT: u32 = 37;
/// About the width of a character, and the height of a line.
const LETTER: u32 = 16;
const LINE: u32 = 42;
const LONGEST_NAME: usize = 36;
const GRID: RGBColor = RGBColor(225, 225, 225);

/// Okabe and Ito's colours, without the yellow.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

const MARKERS: [&[(i32, i32)]; 5] = [
    &[
        (-8, -3),
        (-3, -8),
        (3, -8),
        (8, -3),
        (8, 3),
        (3, 8),
        (-3, 8),
        (-8, 3),
    ],
    &[(-7, -7), (7, -7), (7, 7), (-7, 7)],
    &[(0, -10), (10, 8), (-10, 8)],
    &[(0, -11), (9, 0), (0, 11), (-9, 0)],
    &[(0, 10), (10, -8), (-10, -8)],
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// One line, or one kind of dot.
pub(crate) struct Series {
    name: String,
    points: Vec<(f64, f64)>,
    /// Half of each point's error bar, if they have any.
    margins: Vec<f64>,
    is_reference: bool,
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().collect(),
            margins: Vec::new(),
            is_reference: false,
        }
    }

    /// For [`dots`]: a value for each row. One that is NaN is left out.
    pub fn of_rows(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let points = values
            .into_iter()
            .zip(0..)
            .filter(|(value, _)| !value.is_nan());
        Self::new(name, points.map(|(value, row)| (value, -f64::from(row))))
    }

    /// For [`lines`]: measured values, with error bars.
    pub fn measured(
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, Interval)>,
    ) -> Self {
        let points = points.into_iter().map(|(x, y)| ((x, y.mean), y.margin));
        let (points, margins): (Vec<_>, _) = points.unzip();
        Self {
            margins,
            ..Self::new(name, points)
        }
    }

    /// For [`dots`]: a measured value for each row, with error bars.
    pub fn measured_rows(
        name: impl Into<String>,
        values: impl IntoIterator<Item = Interval>,
    ) -> Self {
        let (means, margins): (Vec<_>, _) =
            values.into_iter().map(|own| (own.mean, own.margin)).unzip();
        Self {
            margins,
            ..Self::of_rows(name, means)
        }
    }

    /// The two ends of each error bar. In a chart of rows, the values run from left to right.
    fn bars(&self, in_rows: bool) -> impl Iterator<Item = [(f64, f64); 2]> + Clone {
        (self.points.iter().zip(&self.margins)).map(move |(&(x, y), margin)| {
            [-margin, *margin].map(|reach| {
                if in_rows {
                    (x + reach, y)
                } else {
                    (x, y + reach)
                }
            })
        })
    }

    /// Dashed, in the colour of the series before it.
    pub fn reference(self) -> Self {
        Self {
            is_reference: true,
            ..self
        }
    }
}

/// Lines over two axes, whose titles are `axes`.
pub(crate) fn lines(axes: [&str; 2], series: &[Series]) -> Result<String> {
    draw(axes, series, None)
}

/// A row of dots for each name, over one axis.
pub(crate) fn dots(axis: &str, rows: &[String], series: &[Series]) -> Result<String> {
    draw([axis, ""], series, Some(rows))
}

/// Charts from this module, one below another.
pub(crate) fn stacked(charts: &[String]) -> String {
    let (mut inner, mut top) = (String::new(), 0);
    for chart in charts {
        inner += &format!("<g transform=\"translate(0 {top})\">{chart}</g>\n");
        let height = chart
            .split_once("height=\"")
            .and_then(|(_, rest)| rest.split('"').next()?.parse().ok());
        top += height.unwrap_or(0u32);
    }
    let width = WIDTH / 2;
    format!(
        "<svg width=\"{width}\" height=\"{top}\" viewBox=\"0 0 {width} {top}\" \
         xmlns=\"http://www.w3.org/2000/svg\">\n{inner}</svg>\n"
    )
}

fn font() -> TextStyle<'static> {
    ("sans-serif", TEXT)
        .into_font()
        .color(&RGBColor(30, 30, 30))
}

/// A name that fits, with its middle cut out if need be.
fn fitted(name: &str) -> String {
    let name: Vec<char> = plain(name).chars().collect();
    match name.len() <= LONGEST_NAME {
        true => name.iter().collect(),
        false => {
            let (start, end) = (
                &name[..LONGEST_NAME / 2],
                &name[name.len() + 1 - LONGEST_NAME / 2..],
            );
            start.iter().chain(&['…']).chain(end).collect()
        }
    }
}

fn width_of<'a>(names: impl Iterator<Item = &'a String>) -> u32 {
    LETTER
        * names
            .map(|name| fitted(name).chars().count())
            .max()
            .unwrap_or(0) as u32
}

fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (least, most) = (
        values.clone().fold(f64::MAX, f64::min),
        values.fold(f64::MIN, f64::max),
    );
    let margin = if most > least {
        0.05 * (most - least)
    } else {
        1.0
    };
    least - margin..most + margin
}

fn draw(
    [x_title, y_title]: [&str; 2],
    series: &[Series],
    rows: Option<&[String]>,
) -> Result<String> {
    let names = || series.iter().map(|series| &series.name);
    let columns = (WIDTH / (width_of(names()) + 110)).clamp(1, 5);
    let legend = if series.len() > 1 {
        LINE * (series.len() as u32).div_ceil(columns) + 20
    } else {
        0
    };
    let row_height = LINE.max(16 * series.len() as u32 + 14);
    let height = rows.map_or(720, |rows| 130 + row_height * rows.len() as u32);
    let left = rows.map_or(140, |rows| width_of(rows.iter()) + 50);
    let points = || {
        let ends = series
            .iter()
            .flat_map(|series| series.bars(rows.is_some()).flatten());
        series
            .iter()
            .flat_map(|series| series.points.clone())
            .chain(ends)
    };
    let xs = span(points().map(|point| point.0));
    // Dots get a stem from zero, unless showing zero would squeeze them together.
    let has_stems = rows.is_some() && xs.start < 0.5 * xs.end;
    let xs = if has_stems {
        span(points().map(|point| point.0).chain([0.0]))
    } else {
        xs
    };
    let ys = rows.map_or(span(points().map(|point| point.1)), |rows| {
        0.5 - rows.len() as f64..0.5
    });

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH, height + legend)).into_drawing_area();
    area.fill(&WHITE)?;
    let (above, below) = area.split_vertically(height);
    let mut chart = (ChartBuilder::on(&above).margin(12).margin_right(40))
        .x_label_area_size(100)
        .y_label_area_size(left)
        .build_cartesian_2d(xs.clone(), ys.clone())?;
    let tick = |value: &f64| trimmed(*value, 4);
    (chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(2)))
    .label_style(font())
    .x_labels(if left > 300 { 6 } else { 9 })
    .y_labels(if rows.is_some() { 0 } else { 9 })
    .x_label_formatter(&tick)
    .y_label_formatter(&tick)
    .x_desc(x_title)
    .y_desc(y_title)
    .draw()?;
    for (name, row) in rows.unwrap_or_default().iter().zip(0..) {
        let (y, style) = (
            -f64::from(row),
            font().pos(Pos::new(HPos::Right, VPos::Center)),
        );
        let (x, middle) = chart.backend_coord(&(xs.start, y));
        area.draw_text(&fitted(name), &style, (x - 14, middle))?;
        let band = Rectangle::new(
            [(xs.start, y + 0.5), (xs.end, y - 0.5)],
            BLACK.mix(0.05).filled(),
        );
        chart.draw_series((row % 2 == 0).then_some(band))?;
    }
    if has_stems {
        chart.draw_series(LineSeries::new(
            [(0.0, ys.start), (0.0, ys.end)],
            BLACK.stroke_width(2),
        ))?;
    }

    let mut styles = 0;
    for (own, i) in series.iter().zip(0u32..) {
        styles += usize::from(!own.is_reference);
        let pen = Pen {
            style: styles.saturating_sub(1),
            is_reference: own.is_reference,
            has_line: rows.is_none(),
        };
        // Each series has its own lane in a row, so that equal values stay visible.
        let lane = rows.map_or(0, |_| 16 * i as i32 - 8 * (series.len() as i32 - 1));
        let places = own.points.iter().map(|point| chart.backend_coord(point));
        let places: Vec<_> = places.map(|(x, y)| (x, y + lane)).collect();
        // A stem would hide an error bar.
        for &(x, y) in places
            .iter()
            .filter(|_| has_stems && own.margins.is_empty())
        {
            let zero = chart.backend_coord(&(0.0, 0.0)).0;
            area.draw(&PathElement::new(
                [(zero, y), (x, y)],
                pen.colour().stroke_width(3),
            ))?;
        }
        for ends in own.bars(rows.is_some()) {
            let ends = ends.map(|end| chart.backend_coord(&end));
            pen.draw_bar(&area, ends.map(|(x, y)| (x, y + lane)))?;
        }
        pen.draw(&area, &places, &places)?;
        if legend > 0 {
            let (x, y) = (
                (30 + i % columns * (WIDTH / columns)) as i32,
                (24 + i / columns * LINE) as i32,
            );
            pen.draw(&below, &[(x, y), (x + 56, y)], &[(x + 28, y)])?;
            below.draw_text(
                &fitted(&own.name),
                &font().pos(Pos::new(HPos::Left, VPos::Center)),
                (x + 68, y),
            )?;
        }
    }
    area.present()?;
    drop((chart, below));
    drop((above, area));
    let size = |scale: u32| {
        format!(
            "width=\"{}\" height=\"{}\"",
            WIDTH / scale,
            (height + legend) / scale
        )
    };
    Ok(svg.replacen(&size(1), &size(2), 1))
}

struct Pen {
    style: usize,
    is_reference: bool,
    has_line: bool,
}

impl Pen {
    fn colour(&self) -> RGBColor {
        PALETTE[self.style % PALETTE.len()]
    }

    /// An error bar, with a cap across each end.
    fn draw_bar(&self, area: &Area<'_>, ends: [(i32, i32); 2]) -> Result<()> {
        let (dx, dy) = if self.has_line { (7, 0) } else { (0, 7) };
        let path = ends.map(|(x, y)| [(x, y), (x - dx, y - dy), (x + dx, y + dy), (x, y)]);
        Ok(area.draw(&PathElement::new(
            path.concat(),
            self.colour().stroke_width(2),
        ))?)
    }

    fn draw(&self, area: &Area<'_>, path: &[(i32, i32)], marks: &[(i32, i32)]) -> Result<()> {
        let colour = self.colour();
        let (stroke, path) = (colour.stroke_width(3), path.iter().copied());
        match (self.has_line, self.is_reference) {
            (false, _) => (),
            (true, false) => area.draw(&PathElement::new(path.collect::<Vec<_>>(), stroke))?,
            (true, true) => DashedLineSeries::new(path, 10, 8, stroke)
                .into_iter()
                .try_for_each(|dashes| area.draw(&dashes))?,
        }
        let marker = MARKERS[self.style % MARKERS.len()];
        for (x, y) in marks {
            let corners = marker
                .iter()
                .chain(&marker[..2])
                .map(|(dx, dy)| (x + dx, y + dy));
            let corners: Vec<_> = corners.collect();
            let fill = if self.is_reference { WHITE } else { colour };
            area.draw(&Polygon::new(corners.clone(), fill.filled()))?;
            if self.is_reference {
                area.draw(&PathElement::new(corners, stroke))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_bar_is_drawn_and_the_axis_reaches_its_end() {
        let wide = Interval {
            mean: 1.0,
            margin: 60.0,
        };
        let bar = r##"stroke="#0072B2" stroke-width="2""##;
        let points = [(0.0, wide), (1.0, wide)];
        for svg in [
            lines(["x", "y"], &[Series::measured("a", points)]),
            dots(
                "x",
                &["a".into(), "b".into()],
                &[Series::measured_rows("a", [wide; 2])],
            ),
        ] {
            let svg = svg.unwrap();
            assert_eq!(svg.matches(bar).count(), 2);
            assert!(svg.lines().any(|line| line == "60"), "{svg}");
        }
    }
}
