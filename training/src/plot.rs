//! Line charts, as SVG.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::train::Point;

const PANEL_SIZE: (u32, u32) = (480, 360);
/// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// Charts side by side.
pub struct Plot(pub(crate) Vec<Panel>);

pub(crate) struct Panel {
    pub(crate) title: String,
    pub(crate) x_label: &'static str,
    pub(crate) y_label: &'static str,
    pub(crate) is_logarithmic: bool,
    pub(crate) lines: Vec<(String, Vec<(f64, f64)>)>,
}

pub(crate) fn learning_curve(curve: &[Point]) -> Plot {
    let line = |name: &str, value: fn(&Point) -> f64| {
        (name.to_owned(), curve.iter().map(|point| (point.step as f64, value(point))).collect())
    };
    let panel = |title: &str, y_label, lines| Panel {
        title: title.into(),
        x_label: "step",
        y_label,
        is_logarithmic: false,
        lines,
    };
    let solved = vec![
        line("training problems", |point| 100.0 * point.training_solved),
        line("larger validation problems", |point| 100.0 * point.validation_solved),
    ];
    Plot(vec![
        panel("Loss", "nats a choice", vec![line("training", |point| point.loss)]),
        panel("Solved", "%", solved),
    ])
}

impl Plot {
    /// The plot as an SVG document.
    pub fn to_svg(&self) -> io::Result<String> {
        let mut svg = String::new();
        let size = (PANEL_SIZE.0 * self.0.len().max(1) as u32, PANEL_SIZE.1);
        self.draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area())
            .map_err(io::Error::other)?;
        Ok(svg)
    }

    /// Replaces the file at `path` atomically.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        let svg = self.to_svg()?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(svg.as_bytes())?;
        file.commit()
    }

    fn draw(&self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Drawn {
        area.fill(&WHITE)?;
        for (panel, area) in self.0.iter().zip(area.split_evenly((1, self.0.len().max(1)))) {
            let y = panel.extent(|point| point.1);
            if panel.is_logarithmic {
                panel.draw(&area, (y.start / 2.0..y.end * 2.0).log_scale())?;
            } else {
                panel.draw(&area, 0.0..y.end * 1.05)?;
            }
        }
        area.present()
    }
}

impl Panel {
    /// The range of one coordinate over all points. It is positive and not empty.
    fn extent(&self, coordinate: fn(&(f64, f64)) -> f64) -> Range<f64> {
        let values = self
            .lines
            .iter()
            .flat_map(|(_, points)| points)
            .map(coordinate)
            .filter(|&value| value > 0.0);
        let most = values.clone().reduce(f64::max).unwrap_or(1.0);
        values.fold(most, f64::min)..most
    }

    fn draw<Y>(&self, area: &DrawingArea<SVGBackend<'_>, Shift>, y: Y) -> Drawn
    where
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, ("sans-serif", 20))
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(60)
            .build_cartesian_2d(0.0..self.extent(|point| point.0).end, y)?;
        let label = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(("sans-serif", 14))
            .x_labels(8);
        mesh.x_desc(self.x_label)
            .y_desc(self.y_label)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .draw()?;
        for ((name, points), colour) in self.lines.iter().zip(COLOURS.into_iter().cycle()) {
            let line = LineSeries::new(points.iter().copied(), colour.filled().stroke_width(2))
                .point_size(2);
            let swatch =
                move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2));
            chart.draw_series(line)?.label(name).legend(swatch);
        }
        if self.lines.len() < 2 {
            return Ok(());
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE.mix(0.8))
            .label_font(("sans-serif", 14))
            .draw()
    }
}
