//! `annai suite`: measure guides on many problems.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use annai::training::{Cell, Family, PaperSuites, Record, Results, Runner, Shard};
use annai::{Guide, Language, Limits, Method, Status, Stop, SuiteEntry, synthesize};
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::ending::Failure;
use super::input::read_source;
use super::search::{Reply, SearchOptions, print_json};

#[derive(Args)]
#[command(after_help = "Example:\n  annai suite drop-last --guide gnn --plot drop-last.svg")]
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
    #[arg(long, value_name = "N", default_value_t = 1000)]
    largest: usize,
    /// The seed of generated problems
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw the times as an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

/// One suite of the table. A family has `sizes`, and ends at its first failure.
struct Column {
    name: String,
    entries: Vec<SuiteEntry>,
    sizes: Option<Vec<usize>>,
    default_steps: Option<u64>,
}

/// What `--json` prints for a problem.
#[derive(Serialize)]
struct Line<'a> {
    name: &'a str,
    guide: &'a str,
    correct: bool,
    #[serde(flatten)]
    reply: Reply<'a>,
}

impl Column {
    fn of_family(family: Family, problems: Vec<(usize, SuiteEntry)>) -> Self {
        let (sizes, entries) = problems.into_iter().unzip();
        Self { name: family.name().into(), entries, sizes: Some(sizes), default_steps: None }
    }
}

impl Suite {
    pub fn execute(&self) -> Result<(), Failure> {
        let language = self.search.language.load()?;
        let (guides, columns) = (self.guides(&language)?, self.columns(&language)?);
        let limits = self.search.limits.limits();
        let mut results = Results::default();
        for (name, guide) in &guides {
            for column in &columns {
                let limits =
                    Limits { steps: limits.steps.or(column.default_steps), ..limits.clone() };
                let records = self.measure(&language, (name, guide), column, &limits)?;
                let (guide, suite, sizes) =
                    (name.clone(), column.name.clone(), column.sizes.clone());
                results.0.push(Cell { guide, suite, sizes, records });
            }
        }
        if !self.search.json {
            write!(io::stdout(), "{}{results}", if self.is_paper() { "" } else { "\n" })?;
        }
        self.write_plot(&results)
    }

    fn is_paper(&self) -> bool {
        self.suite == Path::new("paper")
    }

    /// The rows of the table: the paper's five and its own method, unless one guide is asked for.
    fn guides(&self, language: &Language) -> Result<Vec<(String, Guide)>, Failure> {
        let mut rows = vec![(self.search.guide_name(language), self.search.method)];
        if self.is_paper() && self.search.guide.is_none() && self.search.method == Method::Annai {
            rows = Guide::NAMES.map(|name| (name.to_owned(), Method::Annai)).into();
            rows.push((Guide::default_name(language, Method::Paper), Method::Paper));
        }
        let guides = rows.into_iter().map(|(name, method)| {
            let guide = Guide::for_method(&name, language, method)?;
            Ok((
                if method == Method::Paper { format!("{name} --method paper") } else { name },
                guide,
            ))
        });
        guides.collect()
    }

    fn columns(&self, language: &Language) -> Result<Vec<Column>, Failure> {
        if self.is_paper() {
            let PaperSuites { test, families } = self.paper_suites(language)?;
            let default_steps = Some(PaperSuites::TEST_STEPS);
            let test = Column { name: "test".into(), entries: test, sizes: None, default_steps };
            let families = Family::ALL
                .into_iter()
                .zip(families)
                .map(|(family, problems)| Column::of_family(family, problems));
            return Ok([test].into_iter().chain(families).collect());
        }
        if self.folder.is_some() {
            return Err(Failure::Refused("only `annai suite paper` takes a folder".into()));
        }
        if let Some(family) =
            Family::ALL.into_iter().find(|family| self.suite == Path::new(family.name()))
        {
            return Ok(vec![Column::of_family(family, family.problems(self.largest, self.seed))]);
        }
        let source = read_source(&self.suite)?;
        let entries = SuiteEntry::read_all(&source)?;
        if entries.is_empty() {
            return Err(Failure::Refused(format!("{} holds no `(problem ...)`", source.name())));
        }
        // A problem that the language lacks the means for is found before any time is spent.
        entries.iter().try_for_each(|entry| language.encode(&entry.problem).map(drop))?;
        let name = self.suite.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(vec![Column { name, entries, sizes: None, default_steps: None }])
    }

    fn paper_suites(&self, language: &Language) -> Result<PaperSuites, Failure> {
        let Some(folder) = &self.folder else {
            return Ok(PaperSuites::generate(language, self.largest, self.seed)?);
        };
        let folder =
            Some(folder.join("data")).filter(|data| data.is_dir()).unwrap_or(folder.clone());
        let [test, repeat, drop_last, bring_to_front] =
            PaperSuites::FILES.map(|name| read_source(&folder.join(name)));
        Ok(PaperSuites::read(language, &[test?, repeat?, drop_last?, bring_to_front?])?)
    }

    fn measure(
        &self,
        language: &Language,
        (name, guide): (&str, &Guide),
        column: &Column,
        limits: &Limits,
    ) -> Result<Vec<Record>, Failure> {
        let runner =
            Runner { language, shard: self.shard.unwrap_or(Shard::WHOLE), jobs: self.jobs };
        // Each problem gets a guide with an empty cache, so its time is what `synth` would take.
        let solve =
            |problem: &_| synthesize(problem, language, guide.clone().strategy(), limits.clone());
        let progress = if self.is_paper() && !self.search.json {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        let mut records = Vec::new();
        let ending = runner.run(&column.entries, &solve, |record| {
            progress.set_message(format!("{name}: {}", record.name));
            if record.outcome.status == Status::Stopped(Stop::Interrupted) {
                return ControlFlow::Break(Err(Failure::Stopped(Stop::Interrupted)));
            } else if let Err(error) = self.print(name, &record) {
                return ControlFlow::Break(Err(error.into()));
            }
            let goes_on = record.correct || column.sizes.is_none();
            records.push(record);
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(Ok(())) }
        });
        progress.finish_and_clear();
        ending?.unwrap_or(Ok(())).map(|()| records)
    }

    fn print(&self, guide: &str, Record { name, outcome, correct, .. }: &Record) -> io::Result<()> {
        if self.search.json {
            return print_json(&Line { name, guide, correct: *correct, reply: outcome.into() });
        } else if self.is_paper() {
            return Ok(());
        }
        let verdict = match outcome.status {
            Status::Solved if *correct => "correct",
            Status::Solved => "overfitted",
            status => status.name(),
        };
        let name = name.escape_debug().to_string();
        writeln!(
            io::stdout(),
            "{name:32} {verdict:12} {:9.4} s {:9} steps",
            outcome.seconds,
            outcome.steps
        )
    }

    fn write_plot(&self, results: &Results) -> Result<(), Failure> {
        let Some(path) = &self.plot else { return Ok(()) };
        results
            .plot()
            .write(path)
            .map_err(|error| Failure::Refused(format!("cannot write {}: {error}", path.display())))
    }
}
