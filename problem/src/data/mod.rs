//! Examples from data files. Their limits are checked on the text, before values take up memory.

mod cell;
mod column;
mod csv;
mod header;
mod json;
mod python;
mod sharing;

use std::ffi::OsStr;
use std::path::Path;

use annai_kanren::ReadErrorKind::{TooLong, TooManyWords};
use annai_kanren::{Document, Place, Source, Value};

use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{Read, TooManyExamples};
use crate::model::Example;
use sharing::Sharing;

const MAX_BYTES: usize = 512 << 20;
const MAX_EXAMPLES: usize = 10_000_000;
const MAX_WORDS: usize = 60_000_000;

/// How a problem is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A test file, with definitions and checks.
    Racket,
    /// Objects with an `"input"` or `"args"` and an `"output"`, in an array or one after another.
    Json,
    /// Rows of arguments and then a result.
    Csv,
}

impl Format {
    /// The format of the file with this name.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let extension = path.as_ref().extension().and_then(OsStr::to_str);
        match extension.map(str::to_ascii_lowercase).as_deref() {
            Some("json" | "jsonl" | "ndjson") => Self::Json,
            Some("csv" | "tsv") => Self::Csv,
            _ => Self::Racket,
        }
    }

    /// The longest text that is read, in bytes.
    pub fn max_bytes(self) -> usize {
        if self == Self::Racket { Document::MAX_BYTES } else { MAX_BYTES }
    }
}

/// What has been read of a data file.
pub(crate) struct Table<'a> {
    source: &'a Source,
    sharing: Sharing,
    pub(crate) examples: Vec<Example>,
    /// The rows that were taken for titles or a header, and might have been meant as examples.
    pub(crate) skipped: Vec<Place>,
}

impl<'a> Table<'a> {
    /// `None` if the name of `source` is not that of a data file.
    pub(crate) fn read(source: &'a Source) -> Result<Option<Self>, ProblemError> {
        let read = match Format::of(source.name()) {
            Format::Racket => return Ok(None),
            Format::Json => json::read,
            Format::Csv => csv::read,
        };
        if source.text().len() > MAX_BYTES {
            return Err(Read(TooLong(MAX_BYTES >> 20)).at(source.place(0..0)));
        } else if source.text().len() > MAX_WORDS && words(source.text()) > MAX_WORDS {
            return Err(Read(TooManyWords(MAX_WORDS)).at(source.place(0..0)));
        }
        let (sharing, examples, skipped) = Default::default();
        let mut table = Self { source, sharing, examples, skipped };
        read(&mut table)?;
        Ok(Some(table))
    }

    /// The text after any byte-order mark.
    fn text(&self) -> &'a str {
        self.source.text().trim_start_matches('\u{feff}')
    }

    /// The place of `part`, which is a slice of the source's text.
    fn place(&self, part: &str) -> Place {
        let start = part.as_ptr().addr() - self.source.text().as_ptr().addr();
        self.source.place(start..start + part.len())
    }

    /// Whether the rows need counting, given that one of `marks` starts or ends each.
    fn may_have_too_many_rows(&self, marks: &[u8]) -> bool {
        let count = |mark: &u8| self.text().bytes().filter(|byte| byte == mark).count();
        marks.iter().map(count).sum::<usize>() >= MAX_EXAMPLES
    }

    fn count_row(&self, count: &mut usize, row: &str) -> Result<(), ProblemError> {
        *count += 1;
        if *count > MAX_EXAMPLES {
            return Err(TooManyExamples(MAX_EXAMPLES).at(self.place(row)));
        }
        Ok(())
    }

    fn add(&mut self, arguments: Vec<Value>, result: Value, row: &str) {
        self.examples.push(Example::at(self.place(row), arguments, result));
    }
}

/// The numbers, words, opening brackets and quotation marks in `text`. Each makes a pair or two.
fn words(text: &str) -> usize {
    let (mut count, mut is_in_word) = (0, false);
    for byte in text.bytes() {
        let opens = matches!(byte, b'(' | b'[' | b'{' | b'\'' | b'`');
        let parts = byte <= b' ' || matches!(byte, b')' | b']' | b'}' | b',' | b';' | b':' | b'|');
        count += usize::from(opens || !parts && !is_in_word);
        is_in_word = !opens && !parts;
    }
    count
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_counted_in_either_format() {
        assert_eq!(super::words("{\"input\": [12, []], \"output\": -3.5}"), 7);
        assert_eq!(super::words("(ab 'c),12\r\n"), 5);
    }
}
