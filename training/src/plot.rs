//! Line charts, as SVG.

use std::io;
use std::ops::Range;

use indexmap::IndexSet;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

const PANEL_SIZE: (u32, u32) = (480, 340);
const PANELS_ACROSS: usize = 2;
/// The room for one name in the legend.
const KEY_SIZE: (u32, u32) = (220, 24);
const FONT: (&str, u32) = ("sans-serif", 15);
/// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

#[derive(Clone, Copy)]
pub(crate) enum Scale {
    Linear,
    LogarithmicY,
    Logarithmic,
}

/// Charts in a grid, over one legend. A line's name decides its colour.
pub struct Plot(pub(crate) Vec<Panel>);

pub(crate) struct Panel {
    pub(crate) title: String,
    pub(crate) x_label: &'static str,
    pub(crate) y_label: &'static str,
    pub(crate) scale: Scale,
    pub(crate) lines: Vec<(String, Vec<(f64, f64)>)>,
}

impl Plot {
    /// The plot as an SVG document.
    pub fn to_svg(&self) -> io::Result<String> {
        let mut svg = String::new();
        let (rows, columns) = self.grid();
        let (width, height) = (PANEL_SIZE.0 * columns as u32, PANEL_SIZE.1 * rows as u32);
        let legend_rows = (self.names().len() as u32).div_ceil(width / KEY_SIZE.0);
        let backend = SVGBackend::with_string(&mut svg, (width, height + KEY_SIZE.1 * legend_rows));
        self.draw(backend.into_drawing_area(), height).map_err(io::Error::other)?;
        Ok(svg)
    }

    fn grid(&self) -> (usize, usize) {
        (self.0.len().div_ceil(PANELS_ACROSS).max(1), self.0.len().clamp(1, PANELS_ACROSS))
    }

    fn names(&self) -> IndexSet<&str> {
        self.0.iter().flat_map(|panel| &panel.lines).map(|(name, _)| name.as_str()).collect()
    }

    fn draw(&self, area: Area<'_>, legend_top: u32) -> Drawn {
        area.fill(&WHITE)?;
        let (names, (panels, legend)) = (self.names(), area.split_vertically(legend_top));
        for (panel, area) in self.0.iter().zip(panels.split_evenly(self.grid())) {
            let (x, y) = (panel.extent(|point| point.0), panel.extent(|point| point.1));
            let widened = |range: Range<f64>| (range.start / 1.5..range.end * 1.5).log_scale();
            match panel.scale {
                Scale::Linear => panel.draw(&area, 0.0..x.end, 0.0..y.end * 1.05, &names)?,
                Scale::LogarithmicY => panel.draw(&area, 0.0..x.end, widened(y), &names)?,
                Scale::Logarithmic => {
                    // Only powers of ten get a label, so the axis runs from one to another.
                    let decades = 1.0..10_f64.powf(x.end.log10().ceil().max(1.0));
                    panel.draw(&area, decades.log_scale(), widened(y), &names)?;
                }
            }
        }
        let across = (legend.dim_in_pixel().0 / KEY_SIZE.0) as usize;
        for (index, name) in names.into_iter().enumerate() {
            let x = 30 + (index % across) as i32 * KEY_SIZE.0 as i32;
            let y = (index / across) as i32 * KEY_SIZE.1 as i32;
            legend.draw(&PathElement::new([(x, y + 6), (x + 20, y + 6)], stroke(index)))?;
            legend.draw(&Text::new(name, (x + 26, y), FONT))?;
        }
        area.present()
    }
}

fn stroke(index: usize) -> ShapeStyle {
    COLOURS[index % COLOURS.len()].filled().stroke_width(2)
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

    fn draw<X, Y>(&self, area: &Area<'_>, x: X, y: Y, names: &IndexSet<&str>) -> Drawn
    where
        X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT.0, 20))
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(64)
            .build_cartesian_2d(x, y)?;
        let label = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).label_style(FONT).x_labels(8);
        mesh.x_desc(self.x_label)
            .y_desc(self.y_label)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .draw()?;
        for (name, points) in &self.lines {
            let style = stroke(names.get_index_of(name.as_str()).unwrap_or(0));
            chart.draw_series(LineSeries::new(points.iter().copied(), style).point_size(2))?;
        }
        Ok(())
    }
}
