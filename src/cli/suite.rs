//! `annai suite`: measure guides on many problems.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annai::training::{self, Family, Paper, Record, Results, Runner, Shard};
use annai::{Guide, GuideError, Language, Method, Options, Status, Stop, Summary, Synthesizer};
use annai_output::{OutputError, Replace};
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::ending::Failure;
use super::input::read_source;
use super::search::{SearchOptions, print_json};

#[derive(Args)]
#[command(after_help = "Example:\n  annai suite drop-last --guide gnn --plot drop-last.svg")]
#[command(mut_arg("name", |language| language.help(
    "The language of the programs: scheme, mini, or a file that defines evalo \
     [default: mini for a built-in suite, and scheme for a file]"
)))]
#[command(mut_arg("max_memory", |memory| memory.help(
    "Stop a search when its own data takes this much, such as 512M. The examples and the other \
     jobs do not count"
)))]
pub struct Suite {
    /// paper, repeat, drop-last, bring-to-front, or a suite file
    #[arg(value_name = "NAME|FILE")]
    suite: PathBuf,
    /// For `paper`: the folder of its authors' data files, to use in place of generated problems
    folder: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    /// How many problems to solve at a time
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Take only every Nth problem, from the Ith, for a job array
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Stop raising a family's N here
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    largest: u32,
    /// The seed of generated problems
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw the times as an SVG file
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
}

/// What `--json` prints for a problem.
#[derive(Serialize)]
struct Line<'a> {
    name: &'a str,
    suite: &'a str,
    guide: &'a str,
    correct: bool,
    #[serde(flatten)]
    summary: Summary<'a>,
}

impl Suite {
    pub fn execute(&self) -> Result<(), Failure> {
        // The built-in suites are the paper's, and so is their language.
        let is_built_in = self.is_paper() || self.family().is_some();
        let language = self.search.language.load_or(if is_built_in { "mini" } else { "scheme" })?;
        let language = Arc::new(language);
        let (rows, suites) = (self.synthesizers(&language)?, self.suites(&language)?);
        self.on_plot(annai_output::check)?;
        let (shard, limits) = (self.shard.unwrap_or(Shard::WHOLE), self.search.limits.limits());
        let runner = Runner { language: &language, shard, jobs: self.jobs, limits };
        // A whole table has too many problems to list.
        let spinner = (suites.len() > 1 && !self.search.json).then(ProgressBar::new_spinner);
        let mut results = Results::default();
        let cells = rows.iter().flat_map(|row| suites.iter().map(move |suite| (row, suite)));
        for (row, suite) in cells.take_while(|_| !runner.limits.cancel.is_cancelled()) {
            let (_, name) = row.guide();
            let solve =
                |problem: &_, limits| row.solve_with(problem, limits, &mut (), |it| it.outcome);
            results.0.push(runner.measure(suite, name, &solve, |record| match &spinner {
                Some(spinner) => {
                    spinner.set_message(format!("{name}: {}", record.name));
                    Ok(())
                }
                None => self.print(&suite.name, name, record),
            })?);
        }
        spinner.inspect(ProgressBar::finish_and_clear);
        if !self.search.json {
            write!(io::stdout(), "{}{results}", if suites.len() > 1 { "" } else { "\n" })?;
        }
        self.on_plot(|path| {
            annai_output::write(path, results.plot().to_svg()?.as_bytes(), Replace::Anything)
        })?;
        if runner.limits.cancel.is_cancelled() {
            Err(Failure::Stopped(Stop::Interrupted))
        } else {
            Ok(())
        }
    }

    fn is_paper(&self) -> bool {
        self.suite == Path::new("paper")
    }

    fn family(&self) -> Option<Family> {
        Family::ALL.into_iter().find(|family| self.suite == Path::new(family.name()))
    }

    /// One for each row of the table. The paper's has its five guides, and then its own method.
    fn synthesizers(&self, language: &Arc<Language>) -> Result<Vec<Synthesizer>, GuideError> {
        let given = self.search.options(language);
        if !self.is_paper() || given.guide.is_some() || given.method != Method::Annai {
            return Ok(vec![Synthesizer::new(given)?]);
        }
        let names = Guide::NAMES.into_iter().filter(|&name| name != "pcfg");
        let rows = names.map(|name| Options { guide: Some(name.into()), ..given.clone() });
        let published = Options { method: Method::Paper, ..given.clone() };
        rows.chain([published]).map(Synthesizer::new).collect()
    }

    fn suites(&self, language: &Language) -> Result<Vec<training::Suite>, Failure> {
        let largest = self.largest as usize;
        let refusal = || Failure::Refused("the paper's suite needs `--lang mini`".into());
        let interpreter = || language.interpreter().ok_or_else(refusal);
        match (&self.folder, self.family()) {
            (None, _) if self.is_paper() => {
                Ok(Paper::generate(interpreter()?, largest, self.seed)?)
            }
            (Some(folder), _) if self.is_paper() => {
                let folder = Some(folder.join("data"))
                    .filter(|data| data.is_dir())
                    .unwrap_or(folder.clone());
                let [test, repeat, drop_last, bring_to_front] =
                    Paper::FILES.map(|name| read_source(&folder.join(name)));
                Ok(Paper::read(
                    interpreter()?,
                    &[test?, repeat?, drop_last?, bring_to_front?],
                    largest,
                )?)
            }
            (Some(_), _) => Err(Failure::Refused("only `annai suite paper` takes a folder".into())),
            (None, Some(family)) => {
                Ok(vec![training::Suite::of_family(family, family.problems(largest, self.seed))])
            }
            (None, None) => Ok(vec![self.suite_file(language)?]),
        }
    }

    fn suite_file(&self, language: &Language) -> Result<training::Suite, Failure> {
        let refuse = |cause| Err(Failure::Refused(format!("{} {cause}", self.suite.display())));
        if self.suite != Path::new("-") && !self.suite.exists() {
            return refuse(
                "is neither a file nor one of paper, repeat, drop-last and bring-to-front",
            );
        }
        let name = self.suite.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let suite = training::Suite::read(name, &read_source(&self.suite)?, language)?;
        if suite.entries.is_empty() { refuse("holds no `(problem ...)`") } else { Ok(suite) }
    }

    fn print(&self, suite: &str, guide: &str, record: &Record) -> Result<(), Failure> {
        let Record { name, outcome, correct, .. } = record;
        if self.search.json {
            let summary = outcome.into();
            return Ok(print_json(&Line { name, suite, guide, correct: *correct, summary })?);
        }
        let result = match outcome.status {
            Status::Solved if *correct => "correct",
            Status::Solved => "overfitted",
            status => status.name(),
        };
        let (name, seconds, steps) =
            (name.escape_debug().to_string(), outcome.seconds, outcome.steps);
        Ok(writeln!(io::stdout(), "{name:32} {result:12} {seconds:9.4} s {steps:9} steps")?)
    }

    /// Does something with the plot's path, if one was asked for.
    fn on_plot(
        &self,
        action: impl FnOnce(&Path) -> Result<(), OutputError>,
    ) -> Result<(), Failure> {
        self.plot.as_ref().map_or(Ok(()), |path| action(path).map_err(Failure::unwritable(path)))
    }
}

/// Only an SVG file may be replaced by a plot, so that a slip cannot destroy a suite.
fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
    Some(PathBuf::from(text)).filter(is_svg).ok_or("expected a name that ends in .svg")
}
