//! What guides achieved on suites, as a table and as a plot.

use std::fmt;

use indexmap::IndexSet;

use super::Record;
use crate::plot::{Panel, Plot, Scale};

/// The records of one guide on one suite.
pub struct Cell {
    /// The guide's name.
    pub guide: String,
    /// The suite's name.
    pub suite: String,
    /// For a family, the N of each of its problems. Its records end at the first failure.
    pub sizes: Option<Vec<usize>>,
    /// In the suite's order.
    pub records: Vec<Record>,
}

impl Cell {
    fn correct(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.correct)
    }

    /// The number correct, or for a family the largest N, with a `+` if no N was too large.
    fn summary(&self) -> String {
        let Some(sizes) = &self.sizes else {
            return format!("{}/{}", self.correct().count(), self.records.len());
        };
        match self.correct().last() {
            None if self.records.is_empty() => "not run".into(),
            None => "none".into(),
            Some(last) if self.correct().count() == self.records.len() => {
                format!("{}+", sizes[last.index])
            }
            Some(last) => sizes[last.index].to_string(),
        }
    }

    /// Seconds against N for a family, and otherwise against the number solved within that time.
    fn line(&self) -> Vec<(f64, f64)> {
        if let Some(sizes) = &self.sizes {
            return self
                .correct()
                .map(|record| (sizes[record.index] as f64, record.outcome.seconds))
                .collect();
        }
        let mut seconds: Vec<f64> = self.correct().map(|record| record.outcome.seconds).collect();
        seconds.sort_by(f64::total_cmp);
        (1..).map(f64::from).zip(seconds).collect()
    }
}

/// A row for each guide and a column for each suite, in order of first appearance. It prints as a
/// Markdown table.
#[derive(Default)]
pub struct Results(pub Vec<Cell>);

impl Results {
    /// The time that each guide took, with a panel for each suite.
    pub fn plot(&self) -> Plot {
        let panels = self.distinct(|cell| &cell.suite).into_iter().map(|suite| {
            let cells: Vec<&Cell> = self.0.iter().filter(|cell| cell.suite == suite).collect();
            let (x_label, scale) = match cells[0].sizes {
                Some(_) => ("N", Scale::Logarithmic),
                None => ("problems solved", Scale::LogarithmicY),
            };
            let lines = cells.iter().map(|cell| (cell.guide.clone(), cell.line())).collect();
            Panel { title: suite.into(), x_label, y_label: "seconds", scale, lines }
        });
        Plot(panels.collect())
    }

    fn distinct(&self, name: fn(&Cell) -> &str) -> IndexSet<&str> {
        self.0.iter().map(name).collect()
    }
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suites = self.distinct(|cell| &cell.suite);
        let mut rows =
            vec![["guide"].iter().chain(&suites).map(ToString::to_string).collect::<Vec<_>>()];
        for guide in self.distinct(|cell| &cell.guide) {
            let cell = |suite: &&str| {
                self.0.iter().find(|cell| cell.guide == guide && cell.suite == *suite)
            };
            let summaries =
                suites.iter().map(|suite| cell(suite).map(Cell::summary).unwrap_or_default());
            rows.push([guide.to_owned()].into_iter().chain(summaries).collect());
        }
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..=suites.len()).map(width).collect();
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        for row in rows {
            row.iter()
                .zip(&widths)
                .try_for_each(|(text, &width)| write!(out, "| {text:width$} "))?;
            writeln!(out, "|")?;
        }
        Ok(())
    }
}
