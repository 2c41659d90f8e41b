//! Relational interpreters, and the search for their programs.
//!
//! An [`Interpreter`] turns a problem into a query of its `evalo` relation, and each answer back into
//! a program, which it checks by plain evaluation.
//!
//! ```
//! use annai_interp::Interpreter;
//! use annai_kanren::{Limits, Source};
//! use annai_problem::Problem;
//! use annai_synth::{Aims, Strategy, Synthesis};
//!
//! let file = Source::new("second.rkt", "(check-equal? (second '(a b)) 'b)
//!                                       (check-equal? (second '(1 2 3)) 2)");
//! let (problem, language) = (&Problem::read(&file, &[])?, &Interpreter::mini()?);
//! let synthesis = Synthesis { problem, language, aims: Aims::default() };
//! let outcome = synthesis.run(Strategy::Interleaving, Limits::default(), &mut ())?;
//! assert_eq!(outcome.program.as_deref(), Some("(define (second x) (car (cdr x)))"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encoding;
mod file;
mod finder;
mod interpreter;
mod measured;
mod mini;

pub use encoding::Encoding;
pub use interpreter::{Interpreter, InterpreterError};
