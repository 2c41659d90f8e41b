//! `annai synth`: find a program.

use std::io::{self, Write};
use std::path::PathBuf;

use annai::{Guide, Language, Outcome, Problem, Source, Status, synthesize_then};
use clap::Args;
use serde::Serialize;

use super::ending::{Failure, exit};
use super::input::read_source;
use super::limits::LimitOptions;

#[derive(Args)]
#[command(mut_arg("timeout", |timeout| timeout.default_value("10")))]
#[command(after_help = "Example:\n  annai synth -e '(a b) -> b' -e '(1 2 3) -> 2'")]
pub struct Synth {
    /// A Racket test file with ?? for what is missing, or - for standard input
    #[arg(required_unless_present = "examples")]
    file: Option<PathBuf>,
    /// An example as unquoted data, such as '2 (a b c) -> (c)'; may be repeated
    #[arg(short, long = "example", value_name = "ARGS -> RESULT", allow_hyphen_values = true)]
    examples: Vec<String>,
    /// The language of the program
    #[arg(long, value_name = "LANGUAGE", default_value = "mini")]
    lang: String,
    /// What orders the search: naive or heuristic
    #[arg(long, default_value = "heuristic")]
    guide: String,
    #[command(flatten)]
    limits: LimitOptions,
    /// Print one JSON object with the status, program, steps and seconds
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Reply<'a> {
    status: &'a str,
    program: Option<&'a str>,
    steps: u64,
    seconds: f64,
}

impl Synth {
    pub fn execute(&self) -> Result<(), Failure> {
        let language = Language::by_name(&self.lang)?;
        let mut guide = Guide::by_name(&self.guide)?;
        let file = self.file.as_deref().map_or_else(|| Ok(Source::new("-e", "")), read_source)?;
        let budget = self.limits.start();
        let examples = self.example_sources();
        let problem = match budget.wait_for(move || Problem::read(&file, &examples)) {
            Ok(problem) => problem?,
            Err(stop) => {
                let (status, seconds) = (Status::Stopped(stop), budget.elapsed().as_secs_f64());
                return self.print(&Outcome { status, program: None, steps: 0, seconds });
            }
        };
        let report = |outcome| exit(self.print(&outcome));
        synthesize_then(&problem, &language, guide.strategy(), budget.remaining(), report)?
    }

    fn example_sources(&self) -> Vec<Source> {
        let numbered = self.examples.iter().zip(1..);
        numbered.map(|(text, number)| Source::new(format!("<example {number}>"), text)).collect()
    }

    fn print(&self, outcome: &Outcome) -> Result<(), Failure> {
        let Outcome { status, ref program, steps, seconds } = *outcome;
        let mut out = io::stdout().lock();
        if self.json {
            let reply =
                Reply { status: status.name(), program: program.as_deref(), steps, seconds };
            writeln!(out, "{}", serde_json::to_string(&reply).map_err(io::Error::from)?)?;
        } else if let Some(program) = program {
            writeln!(out, "{program}")?;
        }
        out.flush()?;
        Failure::unless_solved(status)
    }
}
