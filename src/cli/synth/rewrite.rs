//! `annai synth --write`: replaces a problem file with its completed text.

use std::path::{Path, PathBuf};

use annai::{FillError, Format, Language, Problem, Source};
use annai_output::{OutputError, Replace};

use crate::cli::ending::Failure;

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("it is a data file, which has no holes")]
    Data,
    #[error("it changed during the search, and has been left as it is")]
    Changed,
    #[error(transparent)]
    Fill(#[from] FillError),
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// A problem file that can be replaced.
pub struct Target(PathBuf);

impl Target {
    /// Refuses at once what could not be replaced after the search.
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let target = Self(path.into());
        target.check().map_err(Failure::unwritable(path))?;
        Ok(target)
    }

    /// Puts `program` in the holes of the file, if that still holds the text of `original`.
    pub fn fill(
        &self,
        original: &Source,
        problem: &Problem,
        program: &str,
        language: &Language,
    ) -> Result<(), Failure> {
        let filled =
            problem.fill(original, program, |name| language.module_of(name)).map_err(Refusal::from);
        filled.and_then(|text| self.replace(original, &text)).map_err(Failure::unwritable(&self.0))
    }

    fn check(&self) -> Result<(), Refusal> {
        if self.0 == Path::new("-") {
            Err(OutputError::NotAFile.into())
        } else if Format::of(&self.0) != Format::Racket {
            Err(Refusal::Data)
        } else {
            Ok(annai_output::check(&self.0)?)
        }
    }

    fn replace(&self, original: &Source, text: &str) -> Result<(), Refusal> {
        let unchanged = Replace::Only(original.text().as_bytes());
        match annai_output::write(&self.0, text.as_bytes(), unchanged) {
            Err(OutputError::Changed) => Err(Refusal::Changed),
            written => Ok(written?),
        }
    }
}
