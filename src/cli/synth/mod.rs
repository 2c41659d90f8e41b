//! `annai synth`: find a program.

mod aims;
mod ask;
mod print;
mod rewrite;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annai::{
    Coverage, Language, Note, Observer, Options, Outcome, Problem, ProblemError, ProblemErrorKind,
    Report, Source, Status, Stop, Summary, Synthesizer, Watcher,
};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::ending::{Failure, exit};
use super::input::{read_file, read_source};
use super::limits::Budget;
use super::search::{SearchOptions, print_json};
use super::trace::TraceOptions;
use aims::AimOptions;
use ask::ask;
use print::{print_notes, print_programs};

#[derive(Args)]
#[command(after_help = "Example:\n  annai synth -e '(a b) -> b' -e '(1 2 3) -> 3'")]
pub struct Synth {
    /// A Racket test file with ?? for what is missing, - for standard input, or a data file
    /// (.json, .jsonl, .csv)
    #[arg(required_unless_present = "examples")]
    file: Option<PathBuf>,
    /// An example as unquoted data, such as '2 (a b c) -> (c)'; may be repeated
    #[arg(short, long = "example", value_name = "ARGS -> RESULT", allow_hyphen_values = true)]
    examples: Vec<String>,
    /// Also fill the holes in FILE, and leave the rest of it as it is
    #[arg(long, requires = "file")]
    write: bool,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    trace: TraceOptions,
    #[command(flatten)]
    aims: AimOptions,
}

/// Shows on a terminal how far a program has been checked.
#[derive(Default)]
struct Progress(Option<ProgressBar>);

impl Observer for Progress {}

impl Watcher for Progress {
    fn checked(&mut self, done: usize, total: usize) {
        let style = || {
            ProgressStyle::with_template("checking {human_pos} of {human_len} examples {bar:24}")
                .expect("the template is valid")
        };
        let bar = self.0.get_or_insert_with(|| ProgressBar::new(total as u64).with_style(style()));
        bar.set_position(done as u64);
        self.0.take_if(|_| done == total).inspect(ProgressBar::finish_and_clear);
    }
}

impl Synth {
    pub fn execute(&self) -> Result<(), Failure> {
        let language = Arc::new(self.search.language.load()?);
        let options = self.aims.options(self.search.options(&language), &language)?;
        let synthesizer = Synthesizer::new(options.clone())?;
        let target = self.file.as_deref().filter(|_| self.write);
        target.map(rewrite::check).transpose()?;
        let mut tracing = self.trace.prepare(&synthesizer, &options)?;
        let budget = self.search.limits.start();
        let file = self.read_text(&budget)?;
        // The time that a pipe takes is not the search's.
        let mut budget = budget.restarted();
        let (mut given, coverage) = self.read(&file, &budget)?;
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        if let Err(refusal) = given.read_imports(path, &mut read_file)
            && self.write
        {
            return Err(Failure::unwritable(path)(refusal));
        }
        for row in given.skipped_rows() {
            _ = writeln!(io::stderr(), "note: {row}: this row is read as a title or a header");
        }
        let mut extended = None;
        loop {
            let problem = extended.as_ref().unwrap_or(&given);
            let conclude = |mut report: Report| {
                if self.aims.ask
                    && let Some(alternative) = report.outcome.alternatives.first()
                    && let Some(example) = ask(alternative)?
                {
                    return Ok(example);
                }
                if let Status::Stopped(stop) = &mut report.outcome.status {
                    *stop = budget.blame(*stop);
                }
                report.coverage = coverage.clone();
                let written = deliver(&mut report.outcome, target, &file, &given, &language);
                // An answer that could not be written is still printed.
                exit(written.and(self.print(&report)).and(ending(&report, &options, &language)))
            };
            let (limits, progress) = (budget.remaining(), &mut Progress::default());
            let example: io::Result<_> = match &mut tracing {
                Some(tracing) => conclude(tracing.run(problem, limits)?),
                None => synthesizer.solve_with(problem, limits, progress, conclude)?,
            };
            let example = example?;
            _ = writeln!(io::stderr(), "{example}");
            // The time that the user takes is not the search's.
            (extended, budget) = (Some(problem.with_example(example)), budget.restarted());
        }
    }

    fn read_text(&self, budget: &Budget) -> Result<Source, Failure> {
        let Some(path) = self.file.clone() else { return Ok(Source::new("-e", "")) };
        budget
            .wait_for(None, move || read_source(&path))
            .unwrap_or_else(|stop| self.stopped(stop, budget))
    }

    fn stopped<T>(&self, stop: Stop, budget: &Budget) -> Result<T, Failure> {
        let (stop, seconds) = (budget.blame(stop), budget.elapsed().as_secs_f64());
        if self.search.json {
            print_json(&Summary::from(&Outcome::unsolved(Status::Stopped(stop), seconds)))?;
        }
        Err(Failure::Stopped(stop))
    }

    fn read(&self, file: &Source, budget: &Budget) -> Result<(Problem, Option<Coverage>), Failure> {
        let numbered = self.examples.iter().zip(1..);
        let examples: Vec<Source> = numbered
            .map(|(text, number)| Source::new(format!("<example {number}>"), text))
            .collect();
        let (file, reference, is_noisy, limits) =
            (file.clone(), self.aims.reference.clone(), self.aims.noise, budget.remaining());
        let read = budget.wait_for(limits.time, move || match reference {
            Some(name) => Problem::read_with_reference(&file, &name, &limits)
                .map(|(problem, coverage)| (problem, Some(coverage))),
            None if is_noisy => Ok((Problem::read_noisy(&file, &examples)?, None)),
            None => Ok((Problem::read(&file, &examples)?, None)),
        });
        match read {
            Err(stop) | Ok(Err(ProblemError { kind: ProblemErrorKind::Stopped(stop), .. })) => {
                self.stopped(stop, budget)
            }
            Ok(read) => Ok(read?),
        }
    }

    fn print(&self, report: &Report) -> Result<(), Failure> {
        if self.search.json {
            return Ok(print_json(report)?);
        }
        print_programs(&report.outcome)?;
        print_notes(report);
        Ok(())
    }
}

/// Writes the answer into `target`. Without one, it notes the modules that `file` lacks.
fn deliver(
    outcome: &mut Outcome,
    target: Option<&Path>,
    file: &Source,
    problem: &Problem,
    language: &Language,
) -> Result<(), Failure> {
    const UNCHECKED: &str = "the answer is not written, since some checks have not been run";
    let Some(program) = &outcome.program else { return Ok(()) };
    match target {
        Some(_) if outcome.unchecked > 0 => Err(Failure::Refused(UNCHECKED.into())),
        Some(target) => rewrite::fill(target, file, problem, program, language),
        None => {
            let require = problem.missing_require(file, program, |name| language.module_of(name));
            let text = require.map(|it| format!("under racket/base, this answer needs {it}"));
            outcome.notes.extend(text.map(|text| Note { text, place: None }));
            Ok(())
        }
    }
}

/// The failure that a report amounts to, if any.
fn ending(report: &Report, options: &Options, language: &Language) -> Result<(), Failure> {
    let is_refuted = report.outcome.notes.iter().any(|note| note.place.is_some());
    Err(match (report.outcome.status, options.draws) {
        (Status::Solved, _) => return Ok(()),
        (Status::Impossible, _) if is_refuted => Failure::Impossible,
        (Status::Impossible, Some(draws)) => Failure::NoneSoSmall(draws.max_size),
        (Status::Impossible, None) if language.conventions().is_complete => Failure::Impossible,
        (Status::Impossible, None) => Failure::NoneProposed,
        (Status::Stopped(stop @ Stop::Timeout), _) => {
            Failure::Noted(Failure::Stopped(stop).into(), report.advice())
        }
        (Status::Stopped(stop), _) => Failure::Stopped(stop),
    })
}
