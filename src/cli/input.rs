//! Reads the file that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use annai::{Document, Format, Problem, Source, SuiteEntry};
use annai_kanren::Form;

use super::ending::Failure;

/// The text of a file, or of standard input for `-`.
pub fn read_source(path: &Path) -> Result<Source, Failure> {
    let (name, source) = if path == Path::new("-") {
        let text = read_text(io::stdin(), Format::Racket);
        ("<stdin>".to_owned(), text.map(|text| Source::new("<stdin>", text)))
    } else {
        (path.display().to_string(), read_file(path))
    };
    source.map_err(|error| Failure::Input(name, error))
}

/// The problems of a suite file, or the one of a problem file.
pub fn read_problems(path: &Path) -> Result<Vec<SuiteEntry>, Failure> {
    let source = read_source(path)?;
    let is_entry =
        |form: Form| form.as_pair().is_some_and(|it| it.0.as_symbol() == Some("problem"));
    if Document::read(&source).is_ok_and(|document| document.forms().any(is_entry)) {
        return Ok(SuiteEntry::read_all(&source)?);
    }
    let (name, problem) = (source.name().to_owned(), Problem::read(&source, &[])?);
    Ok(vec![SuiteEntry { name, problem, held_out: Vec::new() }])
}

pub fn read_file(path: &Path) -> io::Result<Source> {
    let (file, format) = (File::open(path)?, Format::of(path));
    check_length(file.metadata()?.len(), format)?;
    Ok(Source::new(path.display().to_string(), read_text(file, format)?))
}

/// Stops just past the longest text, since the input may be endless.
fn read_text(input: impl Read, format: Format) -> io::Result<String> {
    let allowed = format.max_bytes() as u64 + 1;
    let mut limited = input.take(allowed);
    let text = io::read_to_string(&mut limited);
    check_length(allowed - limited.limit(), format)?;
    text
}

fn check_length(bytes: u64, format: Format) -> io::Result<()> {
    if bytes > format.max_bytes() as u64 {
        let message = format!("it is longer than {} MiB", format.max_bytes() >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}
