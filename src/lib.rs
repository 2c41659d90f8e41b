//! A miniKanren engine whose search is steered by a learned guide: examples in, program out.
//!
//! ```
//! use annai::{Guide, Language, Limits, Problem, Source, synthesize};
//!
//! let file = Source::new("swap.rkt", include_str!("../examples/problems/swap.rkt"));
//! let problem = Problem::read(&file, &[])?;
//! let language = Language::by_name("mini")?;
//! let mut guide = Guide::by_name("lstm", &language)?;
//! let outcome = synthesize(&problem, &language, guide.strategy(), Limits::default())?;
//! let expected = "(define (swap pair) (cons (cdr pair) (car pair)))";
//! assert_eq!(outcome.program.as_deref(), Some(expected));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grammar;
mod guide;
mod method;
mod report;
mod synthesizer;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust-api.md")]
struct DocumentationPage;

pub use annai_interp::{Encoding, Interpreter, InterpreterError};
pub use annai_kanren::{
    Answer, Answers, Cancel, Console, Document, FromValue, Goal, Limits, LoadError, Observer,
    OpenGoal, Place, Program, Query, ReadErrorKind, Relation, Run, RunError, Scorer, Source, Stop,
    Term, Value, goal, term,
};
pub use annai_problem::{
    Argument, Checker, Coverage, Definition, Example, FillError, Format, ImportError, Problem,
    ProblemError, ProblemErrorKind, SuiteEntry,
};
pub use annai_scheme::Library;
pub use annai_synth::{
    Aims, Alternative, Draws, Note, Outcome, Prior, Rejection, Status, Strategy, Synthesis,
    SynthesisError, Watcher,
};
pub use annai_training::{Language, LanguageError, synthesize};
pub use grammar::Grammar;
pub use guide::{Guide, GuideError};
pub use method::Method;
pub use report::{Report, Summary};
pub use synthesizer::{Options, Synthesizer};

/// Generating problems, training guides and running suites.
pub mod training {
    pub use annai_guide::{Config, Device, GuideFile, Head, Kind};
    pub use annai_training::{
        Budget, Cell, Distribution, DrawError, Ending, Extent, Family, Files, GenerateError,
        Generated, Generator, Paper, PaperDataError, Plot, Point, Recipe, Record, Results, Runner,
        Shard, ShardError, Solver, Suite, TrainError, Trainer, scheme_suite,
    };
}
