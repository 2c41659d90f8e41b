//! `annai synth --trace`.

use std::path::PathBuf;

use annai::{Limits, Method, Options, Problem, Report, Synthesizer};
use clap::Args;

use super::{check_traceable, page, record};
use crate::cli::ending::Failure;

#[derive(Args)]
pub struct TraceOptions {
    /// Write a page that shows the search, step by step
    #[arg(long, value_name = "FILE.html")]
    trace: Option<PathBuf>,
    /// Search with this guide too, and show the two side by side
    #[arg(long, value_name = "GUIDE", requires = "trace")]
    compare: Option<String>,
}

/// A trace that has been asked for, and that can be made.
pub struct Tracing {
    path: PathBuf,
    first: Synthesizer,
    compared: Option<Synthesizer>,
}

impl TraceOptions {
    /// `first` has been made from `options`.
    pub fn prepare(
        &self,
        first: &Synthesizer,
        options: &Options,
    ) -> Result<Option<Tracing>, Failure> {
        let Some(path) = &self.trace else { return Ok(None) };
        let other =
            Options { guide: self.compare.clone(), method: Method::Annai, ..options.clone() };
        let compared = self.compare.is_some().then(|| Synthesizer::new(other)).transpose()?;
        compared.iter().chain([first]).try_for_each(check_traceable)?;
        page::check(path).map_err(Failure::unwritable(path))?;
        Ok(Some(Tracing { path: path.clone(), first: first.clone(), compared }))
    }
}

impl Tracing {
    /// Writes the page, and returns the first report. Each search gets all of `limits`.
    pub fn run(&mut self, problem: &Problem, limits: Limits) -> Result<Report, Failure> {
        let (report, trace) = record(&self.first, problem, limits.clone())?;
        let mut traces = vec![trace];
        if let Some(compared) = &self.compared {
            traces.push(record(compared, problem, limits)?.1);
        }
        page::write(&self.path, &traces).map_err(Failure::unwritable(&self.path))?;
        Ok(report)
    }
}
