//! A fast miniKanren with two searches over the same compiled relations.
//!
//! [`Query::answers`] is miniKanren's interleaving search, which gives faster-miniKanren's answers
//! in the same order. Relations are written in Scheme, or in Rust with [`goal!`]. A [`Frontier`] is
//! a best-first search that a [`Scorer`] steers.
//!
//! ```
//! use annai_kanren::{Limits, Program, Source};
//!
//! let source = Source::new("append.scm", "
//!     (defrel (appendo front back whole)
//!       (conde
//!         ((== front '()) (== back whole))
//!         ((fresh (head front-tail whole-tail)
//!            (== front (cons head front-tail))
//!            (== whole (cons head whole-tail))
//!            (appendo front-tail back whole-tail)))))
//!     (run* (front back) (appendo front back '(a b)))");
//!
//! let runs = Program::new().load(&source)?;
//! let answers = runs[0].query.answers(Limits::default()).collect::<Result<Vec<_>, _>>()?;
//! let printed: Vec<String> = answers.iter().map(ToString::to_string).collect();
//! assert_eq!(printed, ["(() (a b))", "((a) (b))", "((a b) ())"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// In layers: `data` and `syntax`, then `engine`, then `host`. Each uses only those before it.
mod data;
mod engine;
mod host;
mod syntax;

pub use data::{Atom, Number, Object, Pair, Place, Source, Unique, Value};
pub use engine::frontier::{
    Candidate, CandidateView, Choice, ConstantCosts, Constraint, Cost, Frontier, GroundId,
    Identity, Observer, Oracle, Origin, Question, Reply, ScoreError, Scorer, SearchError,
    SearchSpace, Shape, Site, Solution, Step, TermView,
};
pub use engine::{Answer, ArityError, Cancel, Limits, Query, Relation, Stop};
pub use host::embed::{ConversionError, FromValue, Goal, OpenGoal, Term};
pub use host::{Answers, Console, Guidance, LoadError, LoadErrorKind, Program, Run, RunError};
pub use syntax::{Document, Entry, Form, ReadError, ReadErrorKind};
