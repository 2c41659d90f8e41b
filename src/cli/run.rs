//! `annai run`: run a miniKanren file.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use annai::{Answer, Program, Stop};
use clap::Args;

use super::ending::{Failure, exit};
use super::input::read_source;
use super::limits::LimitOptions;

#[derive(Args)]
#[command(after_help = "Example:\n  echo '(run* (q) (conde ((== q 1)) ((== q 2))))' | annai run -")]
pub struct Run {
    /// A miniKanren file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let source = read_source(&self.file)?;
        let mut budget = self.limits.start();
        let mut out = BufWriter::new(io::stdout().lock());
        let runs = budget.wait_for(move || Program::new().load(&source));
        for run in runs.map_err(Failure::Stopped)?? {
            let mut answers = run.query.answers(budget.remaining());
            let wanted = answers.by_ref().take(run.count.unwrap_or(usize::MAX));
            if let Err(failure) = print_list(wanted, &mut out) {
                exit(Err(failure));
            }
            budget.spend(answers.steps());
        }
        Ok(())
    }
}

/// Prints the answers as one list on one line, which is closed even if the search is stopped.
fn print_list(
    mut answers: impl Iterator<Item = Result<Answer, Stop>>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    write!(out, "(")?;
    let mut separator = "";
    let ending = loop {
        match answers.next() {
            Some(Ok(answer)) => write!(out, "{separator}{answer}")?,
            Some(Err(stop)) => break Err(Failure::Stopped(stop)),
            None => break Ok(()),
        }
        separator = " ";
    };
    writeln!(out, ")")?;
    // The next query may never end.
    out.flush()?;
    ending
}
