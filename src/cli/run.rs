//! `annai run`: run a miniKanren file.

use std::path::{Path, PathBuf};

use annai::training::GuideFile;
use annai::{Guide, GuideError, Language, Program, Relation, Scorer};
use annai_guide::NeuralScorer;
use annai_kanren::{ConstantCosts, Guidance, RunError};
use clap::Args;

use super::console::Terminal;
use super::ending::{Failure, exit};
use super::input::read_source;
use super::limits::LimitOptions;
use super::search::load_language;

#[derive(Args)]
#[command(after_help = "Example:\n  echo '(run* (q) (conde ((== q 1)) ((== q 2))))' | annai run -")]
pub struct Run {
    /// A miniKanren file, or - for standard input
    file: PathBuf,
    /// What orders each query's search: naive, heuristic for fewest choices first, a guide file, or
    /// the name of a guide that is built in for --lang
    #[arg(long, default_value = "naive")]
    guide: String,
    /// Start with the relations of this language [default: mine.scm if the guide is mine.safetensors]
    #[arg(long = "lang", value_name = "LANGUAGE")]
    language: Option<String>,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let source = read_source(&self.file)?;
        let budget = self.limits.start();
        let language = self.language()?;
        let guidance = self.guidance(language.as_ref())?;
        let mut program = language.map_or_else(Program::new, |it| it.program().clone());
        // Loading a guide takes none of the program's time.
        let (budget, console) = (budget.restarted(), &mut Terminal::for_file());
        let ending =
            program.execute_guided(&source, budget.remaining(), console, guidance.as_deref());
        exit(ending.map_err(|error| match error {
            RunError::Stopped(stop) => Failure::Stopped(budget.blame(stop)),
            other => other.into(),
        }))
    }

    fn guide_file(&self) -> Option<&Path> {
        (!Guide::NAMES.contains(&self.guide.as_str())).then(|| Path::new(&self.guide))
    }

    fn language(&self) -> Result<Option<Language>, Failure> {
        let beside = self.guide_file().map(|guide| guide.with_extension("scm"));
        let named = self.language.as_ref().map(PathBuf::from);
        named.or(beside.filter(|path| path.is_file())).map(load_language).transpose()
    }

    fn guidance(
        &self,
        language: Option<&Language>,
    ) -> Result<Option<Box<Guidance<'static>>>, Failure> {
        let network = match (self.guide.as_str(), language, self.guide_file()) {
            ("naive", ..) => return Ok(None),
            ("heuristic", ..) => None,
            ("pcfg", ..) => return Err(Failure::Refused("`pcfg` cannot steer a query".into())),
            (_, _, Some(path)) if self.language.is_none() && path.exists() => {
                return Ok(Some(from_file(path)?));
            }
            (name, Some(language), _) => {
                let refusal = || {
                    Failure::Refused(format!(
                        "`{name}` cannot steer a query of {}",
                        language.name()
                    ))
                };
                Some(Guide::by_name(name, language)?.network().ok_or_else(refusal)?.clone())
            }
            (name, None, Some(_)) => return Err(GuideError::Unknown(name.into()).into()),
            (name, None, None) => {
                return Err(Failure::Refused(format!("the built-in guide `{name}` needs --lang")));
            }
        };
        Ok(Some(Box::new(move |relation: &Relation| {
            Ok(match &network {
                Some(network) => Box::new(network.for_relation(relation)?) as Box<dyn Scorer>,
                None => Box::new(ConstantCosts::uniform()),
            })
        })))
    }
}

/// A guide for whatever language the file was trained on. It knows relations by their names.
fn from_file(path: &Path) -> Result<Box<Guidance<'static>>, GuideError> {
    let file = GuideFile::read(path)
        .map_err(|source| GuideError::File { path: path.into(), source: source.into() })?;
    Ok(Box::new(move |relation: &Relation| {
        Ok(Box::new(NeuralScorer::from_file(&file, &file.origin.language, relation)?))
    }))
}
