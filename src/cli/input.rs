//! Reads the file that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use annai::{Document, Source};

use super::ending::Failure;

/// The text of a file, or of standard input for `-`.
pub fn read_source(path: &Path) -> Result<Source, Failure> {
    let (name, source) = if path == Path::new("-") {
        ("<stdin>".to_owned(), read_text(io::stdin()).map(|text| Source::new("<stdin>", text)))
    } else {
        (path.display().to_string(), read_file(path))
    };
    source.map_err(|error| Failure::Input(name, error))
}

pub fn read_file(path: &Path) -> io::Result<Source> {
    Ok(Source::new(path.display().to_string(), read_text(File::open(path)?)?))
}

/// Stops just past the longest document, since the input may be endless.
fn read_text(input: impl Read) -> io::Result<String> {
    let mut limited = input.take(Document::MAX_BYTES as u64 + 1);
    let text = io::read_to_string(&mut limited);
    if limited.limit() == 0 {
        let message = format!("it is longer than {} MiB", Document::MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    text
}
