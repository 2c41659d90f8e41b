//! `annai synth --write`: replaces a problem file with its completed text.

use std::path::Path;

use annai::{Format, Language, Problem, Source};
use annai_output::{OutputError, Replace};

use crate::cli::ending::Failure;

/// Refuses at once what could not be replaced after the search.
pub fn check(path: &Path) -> Result<(), Failure> {
    if path == Path::new("-") {
        Err(Failure::unwritable(path)(OutputError::NotAFile))
    } else if Format::of(path) != Format::Racket {
        Err(refusal(path, "it is a data file, which has no holes"))
    } else {
        annai_output::check(path).map_err(Failure::unwritable(path))
    }
}

/// Puts `program` in the holes of the file, if that still holds the text of `original`.
pub fn fill(
    path: &Path,
    original: &Source,
    problem: &Problem,
    program: &str,
    language: &Language,
) -> Result<(), Failure> {
    let filled = problem.fill(original, program, |name| language.module_of(name));
    let text = filled.map_err(Failure::unwritable(path))?;
    match annai_output::write(path, text.as_bytes(), Replace::Only(original.text().as_bytes())) {
        Err(OutputError::Changed) => {
            Err(refusal(path, "it changed during the search, and has been left as it is"))
        }
        written => written.map_err(Failure::unwritable(path)),
    }
}

fn refusal(path: &Path, cause: &str) -> Failure {
    Failure::Unwritable(path.into(), cause.into())
}
