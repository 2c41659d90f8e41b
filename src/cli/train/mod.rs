//! `annai train`: train a guide on generated problems.

mod corpus;
mod model;
mod provenance;
mod unfinished;

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use annai::training::{Budget, Device, Ending, Files, Kind, Recipe, TrainError, Trainer};
use annai::{Cancel, Guide, Language, Method};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::ending::Failure;
use super::generate::{DistributionOptions, SCHEME_HAS_NO_RANGES};
use super::input::read_problems;
use super::limits::{cancel_on_interrupt, minutes};
use super::search::LanguageOption;
use model::ModelOptions;
use provenance::command_line;
use unfinished::unfinished_run;

const BAR_STEPS: u64 = 1000;

#[derive(Args)]
#[command(
    after_help = "Example:\n  annai train --guide lstm --minutes 1 --out mine.safetensors\n  \
                        annai synth --guide mine.safetensors -e '(a b) -> b' -e '(1 2 3) -> 2'"
)]
pub struct Train {
    #[command(flatten)]
    language: LanguageOption,
    /// What to train: gnn, lstm, program-lstm or pcfg [default: gnn, or lstm for scheme]
    #[arg(long, value_name = "KIND", value_parser = learner)]
    guide: Option<Learner>,
    /// For pcfg: a file or a folder of your own programs [default: generated programs]
    #[arg(long, value_name = "PATH", conflicts_with_all = ["resume", "problems"])]
    corpus: Option<PathBuf>,
    /// How the network is put to work: annai, or paper for the method as published
    #[arg(long, default_value_t)]
    method: Method,
    /// Train for this long; 0 writes untrained weights [default: 5]
    #[arg(long, value_name = "M", value_parser = minutes, allow_hyphen_values = true)]
    minutes: Option<Duration>,
    /// Train for this many steps instead, which on the CPU is reproducible to the bit
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    steps: Option<u32>,
    /// The seed of the first weights and of the problems
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also try the problems of this suite or problem file, and learn from those that get solved
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    problems: Option<PathBuf>,
    /// Where the network is trained: cpu, cuda or metal
    #[arg(long, default_value_t)]
    device: Device,
    /// The guide file to write [default: mine.safetensors beside mine.scm, or
    /// LANGUAGE-KIND.safetensors for a built-in language]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Carry on with the run that was writing that file, in the language and under the settings that it
    /// began with
    #[arg(long)]
    resume: bool,
    /// Replace the file, and any unfinished run, if it exists
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    distribution: DistributionOptions,
}

impl Train {
    pub fn execute(&self) -> Result<(), Failure> {
        let files = if self.resume { self.resume()? } else { self.start()? };
        let guide = files.guide();
        if guide != files.requested() {
            return Err(Failure::Refused(format!(
                "another run or program took the name {} during this run; both are kept, and this \
                 guide is in {}",
                files.requested().display(),
                guide.display()
            )));
        }
        Ok(writeln!(io::stderr(), "wrote {}", guide.display())?)
    }

    fn start(&self) -> Result<Files, Failure> {
        let language = &self.language.load()?;
        self.check_options(language)?;
        let mut files = Files::create(self.out(language), self.force)?;
        if self.learner(language) == Learner::Pcfg {
            corpus::learn(language, self.corpus.as_deref(), self.seed, &mut files)?;
            return Ok(files);
        }
        let cancel = cancel_on_interrupt();
        let problems = self.problems.as_deref().map(read_problems).transpose()?;
        let mut trainer = Trainer::new(language, self.recipe(language), self.device)?;
        trainer.add_problems(&problems.unwrap_or_default())?;
        run(trainer, files, &cancel)
    }

    fn resume(&self) -> Result<Files, Failure> {
        let out = match &self.out {
            Some(out) => out.clone(),
            None => unfinished_run(self.out(&self.language.load()?))?,
        };
        let (files, checkpoint) = Files::resume(out)?;
        let language = &self.language.load_or(files.language_of(&checkpoint))?;
        self.check_options(language)?;
        let cancel = cancel_on_interrupt();
        let trainer = Trainer::resume(language, &checkpoint, self.device);
        let trainer = trainer.map_err(TrainError::in_file(&files.checkpoint()))?;
        self.check_unchanged(trainer.recipe(), language)?;
        run(trainer, files, &cancel)
    }

    fn out(&self, language: &Language) -> PathBuf {
        let built_in = || format!("{}-{}.safetensors", language.name(), self.learner(language));
        let path = self.out.clone().or_else(|| Guide::path_beside(language));
        path.unwrap_or_else(|| built_in().into())
    }

    fn check_options(&self, language: &Language) -> Result<(), Failure> {
        if self.learner(language) == Learner::Pcfg {
            Ok(())
        } else if self.corpus.is_some() {
            Err(Failure::Refused("only `--guide pcfg` learns from a corpus".into()))
        } else if language.interpreter().is_none()
            && (self.problems.is_some() || self.distribution.is_given())
        {
            Err(Failure::Refused(SCHEME_HAS_NO_RANGES.into()))
        } else {
            Ok(())
        }
    }

    fn check_unchanged(&self, saved: &Recipe, language: &Language) -> Result<(), Failure> {
        let usual = self.usual_recipe(language, Method::default());
        let other_kind = self.guide.filter(|&it| it != Learner::Network(saved.network.kind));
        match other_kind.map(|_| "guide").or(saved.conflict(&self.recipe(language), &usual)) {
            None => Ok(()),
            Some(setting) => Err(Failure::Refused(format!(
                "--resume cannot change the {setting} of a run that began as `{}`",
                saved.command
            ))),
        }
    }

    fn learner(&self, language: &Language) -> Learner {
        self.guide.unwrap_or(Learner::Network(self.kind(language)))
    }

    fn kind(&self, language: &Language) -> Kind {
        match self.guide {
            Some(Learner::Network(kind)) => kind,
            _ if language.interpreter().is_none() => Kind::Lstm,
            _ => Kind::Gnn,
        }
    }

    fn usual_recipe(&self, language: &Language, method: Method) -> Recipe {
        Recipe::new(self.kind(language), method.head(), self.device).for_language(language)
    }

    fn recipe(&self, language: &Language) -> Recipe {
        let usual = self.model.resolve(self.usual_recipe(language, self.method));
        let steps = self.steps.map(|steps| Budget::Steps(steps.into()));
        Recipe {
            problems: self.distribution.resolve(usual.problems),
            grows: usual.grows && !self.distribution.names_sizes(),
            budget: steps.or(self.minutes.map(Budget::Time)).unwrap_or(usual.budget),
            seed: self.seed,
            command: command_line(),
            ..usual
        }
    }
}

/// Trains, with a bar of progress on a terminal.
fn run(mut trainer: Trainer, mut files: Files, cancel: &Cancel) -> Result<Files, Failure> {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {eta:>4} left  {wide_msg}");
    let bar = ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid"));
    let ending = trainer.run(&mut files, cancel, |trainer| {
        bar.set_position((trainer.spent() * BAR_STEPS as f64) as u64);
        bar.set_message(trainer.status());
    });
    bar.finish_and_clear();
    if ending? == Ending::Interrupted {
        return Err(Failure::Suspended(files.checkpoint()));
    }
    writeln!(io::stderr(), "{}", trainer.status())?;
    Ok(files)
}

/// What can be trained.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Learner {
    Network(Kind),
    Pcfg,
}

impl fmt::Display for Learner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Network(kind) = self { kind.fmt(out) } else { out.pad("pcfg") }
    }
}

fn learner(text: &str) -> Result<Learner, &'static str> {
    let mut learners = [Kind::Gnn, Kind::Lstm, Kind::ProgramLstm]
        .map(Learner::Network)
        .into_iter()
        .chain([Learner::Pcfg]);
    learners
        .find(|it| it.to_string() == text)
        .ok_or("the guides that learn are gnn, lstm, program-lstm and pcfg")
}
