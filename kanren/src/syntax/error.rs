//! What can be wrong with the text of an s-expression.

use crate::data::Place;

/// Text that is not a well-formed s-expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {kind}")]
pub struct ReadError {
    /// The offending text.
    pub place: Place,
    /// What is wrong with it.
    pub kind: ReadErrorKind,
}

/// The cause of a [`ReadError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ReadErrorKind {
    #[error("this {0} is never closed")]
    Unclosed(&'static str),
    #[error("`{0}` closes nothing")]
    StrayCloser(char),
    #[error("expected `{expected}` to close the list from line {opened_on_line}, found `{found}`")]
    WrongCloser { expected: char, found: char, opened_on_line: usize },
    #[error("a `.` belongs in a list, between its elements and one last value")]
    MisplacedDot,
    #[error("a value must follow this")]
    MissingValue,
    #[error("expected one value, and this is a second")]
    ExtraValue,
    #[error("unknown escape in a string")]
    UnknownEscape,
    #[error("unknown character name")]
    UnknownCharacter,
    #[error("this `#` syntax is not supported")]
    UnsupportedHash,
    #[error(
        "Racket takes this for a number, of a kind that is not supported; for a symbol, put it in |bars|"
    )]
    UnsupportedNumber,
    #[error("a control character cannot stand here; is the file UTF-8 text?")]
    ControlCharacter,
    #[error("the text is longer than {0} MiB")]
    TooLong(usize),
    #[error("the text holds more than {0} numbers, words and lists")]
    TooManyWords(usize),
    #[error("a value is nested more than {0} levels deep")]
    TooDeep(usize),
    #[error("this number is longer than {0} digits")]
    NumberTooLong(usize),
}
