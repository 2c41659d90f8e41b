//! How a set of problems is spread over the variables that matter.

use std::fmt;

use crate::sampling::Generated;

const BAR_WIDTH: usize = 40;
const MAX_BINS: usize = 16;

/// Counts of problems by program size, input depth and length, number of examples, and the forms
/// that they use. It prints as bar charts.
pub struct Histograms(Vec<(&'static str, Vec<(String, usize)>)>);

impl Histograms {
    /// The histograms of `problems`, whose language has these `forms`.
    pub fn of(problems: &[Generated], forms: &[&str]) -> Self {
        let by = |measure: fn(&Generated) -> usize| {
            binned(&problems.iter().map(measure).collect::<Vec<_>>())
        };
        let uses = |form: &str| {
            problems
                .iter()
                .filter(|problem| problem.clauses.iter().any(|clause| clause == form))
                .count()
        };
        let forms = forms.iter().map(|&form| (form.to_owned(), uses(form)));
        Self(vec![
            ("program size", by(|problem| problem.clauses.len())),
            ("input depth", by(|problem| problem.extent.depth)),
            ("input length", by(|problem| problem.extent.length)),
            ("examples", by(|problem| problem.given.len())),
            ("problems that use each clause", forms.collect()),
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
