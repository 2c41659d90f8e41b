//! Relational interpreters, and program synthesis from examples.
//!
//! A [`Problem`] holds definitions with holes and the examples that they must fit. A [`Language`]
//! turns it into a query of its `evalo` relation, and each answer back into Racket, which it checks
//! by plain evaluation. [`synthesize`] runs the search between the two.
//!
//! ```
//! use annai_interp::{Language, Problem, Strategy, synthesize};
//! use annai_kanren::{Limits, Source};
//!
//! let file = Source::new("second.rkt", "(check-equal? (second '(a b)) 'b)
//!                                       (check-equal? (second '(1 2 3)) 2)");
//! let problem = Problem::read(&file, &[])?;
//! let mini = Language::by_name("mini")?;
//! let outcome = synthesize(&problem, &mini, Strategy::Interleaving, Limits::default())?;
//! assert_eq!(outcome.program.as_deref(), Some("(define (second x) (car (cdr x)))"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod clock;
mod encoding;
mod error;
mod file;
mod language;
mod mini;
mod prior;
mod problem;
mod racket;
mod runner;
mod scheme;
mod synthesis;

pub use checker::Checker;
pub use encoding::Encoding;
pub use error::{ProblemError, ProblemErrorKind};
pub use language::{Language, LanguageError};
pub use prior::{Prior, Production};
pub use problem::{
    Argument, Coverage, Definition, Example, FillError, Format, ImportError, Problem, SuiteEntry,
};
pub use scheme::{Drawn, Library, Syllabus};
pub use synthesis::{
    Aims, Alternative, Draws, Note, Outcome, Rejection, Status, Strategy, Synthesis,
    SynthesisError, Watcher, synthesize,
};
