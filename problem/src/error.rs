//! What can be wrong with a problem.

use annai_kanren::{LoadErrorKind, Place, ReadError, ReadErrorKind, Stop};

/// A problem that cannot be read, or that a language cannot express.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {kind}{}", .conflicts_with.as_ref().map_or_else(String::new, |other| format!(" (see {other})")))]
pub struct ProblemError {
    /// The offending text.
    pub place: Place,
    /// What is wrong with it.
    pub kind: ProblemErrorKind,
    /// The other text, when two disagree.
    pub conflicts_with: Option<Place>,
}

/// The cause of a [`ProblemError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ProblemErrorKind {
    #[error(transparent)]
    Read(ReadErrorKind),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("there are no examples; add a check such as `(check-equal? (f '(a b)) 'a)`")]
    NoExamples,
    #[error("there is nothing to find; write `??` where an expression is missing")]
    NoHole,
    #[error("`??` stands for an expression in a definition, and cannot be used here")]
    MisplacedHole,
    #[error("this check stands inside another form; is a closing bracket missing before it?")]
    BuriedCheck,
    #[error("`{0}` is used here before its definition has run; move that further up")]
    UsedEarly(String),
    #[error("`{0}` is defined in another module, and cannot be seen from here")]
    OutOfSight(String),
    #[error("no check calls a function that has a hole; add one that does")]
    NoHoleChecked,
    #[error(
        "this check takes over {0} steps before any hole is filled, or never ends; \
         add a quicker one"
    )]
    TooSlow(usize),
    #[error("these examples give different results for the same arguments")]
    Contradiction,
    #[error(
        "`{0}` asks for the very same object, which an example cannot say of this result; \
         use `check-equal?`"
    )]
    Identity(String),
    #[error("`{function}` takes {expected} argument(s), and is given {found} here")]
    ArgumentCount { function: String, expected: usize, found: usize },
    #[error("`{0}` is defined twice")]
    DefinedTwice(String),
    #[error("`{0}` is not defined, and is not the function to find")]
    UndefinedFunction(String),
    #[error("values in an example are plain data, written without quotes or commas")]
    QuotedExample,
    #[error("`{0}` is not data, and this language takes no function as an argument")]
    NotData(String),
    #[error("`{0}` is not defined, here or in the part of Racket that checks may use")]
    Undefined(String),
    #[error("this expression does not evaluate: {0}")]
    Fails(LoadErrorKind),
    #[error("this expression does not evaluate: it takes too much time or memory")]
    Endless,
    #[error("this expression does not evaluate to data")]
    NoValue,
    #[error("the examples hold more than {0} atoms and pairs")]
    TooMuchData(usize),
    #[error("there are more than {0} examples")]
    TooManyExamples(usize),
    #[error("this example has more than {0} arguments; pass them as one list")]
    TooManyArguments(usize),
    #[error("there are no examples in this data file")]
    NoRows,
    #[error("bad JSON: {0}")]
    Json(String),
    #[error("in column {column}: {cause}")]
    Cell { column: usize, cause: Box<Self> },
    #[error(
        "column {column} is {state} here, unlike in the first row; \
         every cell needs a value, and quotes if it holds the separator"
    )]
    Columns { column: usize, state: &'static str },
    #[error(
        "this row could be a header or an example; \
         start the file with a header whose last column is `output`"
    )]
    AmbiguousHeader,
    #[error("`{0}` is not defined, and mini has only lambda, let, quote, list, cons, car and cdr")]
    OutsideMini(String),
    #[error("this form is malformed, or is one that a sketch cannot use")]
    OutsideScheme,
    #[error("this check needs a part of Racket that annai may lack: {0}")]
    BeyondLibrary(String),
    #[error(
        "this function has no result for lists, integers, symbols, strings or booleans like those in the checks"
    )]
    NoInputs,
    #[error("{0} while this function was being run")]
    Stopped(Stop),
    #[error("mini has no recursion, and `{0}` depends on itself")]
    Recursion(String),
    #[error("mini finds one function at a time, and these checks call two")]
    TwoFunctions,
    #[error("this check fails, whatever fills the holes")]
    HelperFails,
}

impl ProblemErrorKind {
    /// The error with this cause at `place`.
    pub fn at(self, place: Place) -> ProblemError {
        ProblemError { place, kind: self, conflicts_with: None }
    }

    /// The error with this cause at `place`, which disagrees with `other`.
    pub fn between(self, place: &Place, other: &Place) -> ProblemError {
        ProblemError { place: place.clone(), kind: self, conflicts_with: Some(other.clone()) }
    }
}

impl From<ReadError> for ProblemError {
    fn from(error: ReadError) -> Self {
        ProblemErrorKind::Read(error.kind).at(error.place)
    }
}
