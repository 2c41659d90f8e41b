//! How a set of problems is spread over the variables that matter.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Generated;

const BAR_WIDTH: usize = 40;
const MAX_BINS: usize = 16;

/// Counts of problems by program size, input depth and length, number of examples, and the forms
/// that they use. It prints as bar charts.
pub struct Histograms(Vec<(&'static str, Vec<(String, usize)>)>);

impl Histograms {
    /// The histograms of `problems`.
    pub fn of(problems: &[Generated]) -> Self {
        let by = |measure: fn(&Generated) -> usize| {
            binned(&problems.iter().map(measure).collect::<Vec<_>>())
        };
        let mut forms = BTreeMap::<String, usize>::new();
        for name in problems.iter().flat_map(|problem| BTreeSet::from_iter(&problem.clauses)) {
            *forms.entry(name.clone()).or_default() += 1;
        }
        Self(vec![
            ("program size", by(|problem| problem.clauses.len())),
            ("input depth", by(|problem| problem.shape.depth)),
            ("input length", by(|problem| problem.shape.length)),
            ("examples", by(|problem| problem.given.len())),
            ("problems that use each form", forms.into_iter().collect()),
        ])
    }
}

fn binned(values: &[usize]) -> Vec<(String, usize)> {
    let (Some(&least), Some(&most)) = (values.iter().min(), values.iter().max()) else {
        return Vec::new();
    };
    let width = (most - least + 1).div_ceil(MAX_BINS);
    let bins = (least..=most).step_by(width).map(|start| {
        let label =
            if width == 1 { start.to_string() } else { format!("{start}-{}", start + width - 1) };
        (label, values.iter().filter(|value| (start..start + width).contains(value)).count())
    });
    bins.collect()
}

impl fmt::Display for Histograms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, bins) in &self.0 {
            writeln!(out, "{title}")?;
            let label_width = bins.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
            let tallest = bins.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
            for (label, count) in bins {
                let bar = "#".repeat((count * BAR_WIDTH).div_ceil(tallest));
                writeln!(out, "  {label:>label_width$} {bar} {count}")?;
            }
        }
        Ok(())
    }
}
