//! Runs the text of a program, in any language, on examples.

use annai_kanren::{Atom, Limits, Relation, RunError, Stop, Value};

use crate::checker::Checker;
use crate::file::row;
use crate::language::Language;
use crate::problem::{Example, Problem};

/// A term that has not finished in this many steps is taken to run for ever.
const MAX_STEPS: u64 = 1_000_000;
const MAX_MEMORY: usize = 256 << 20;

/// A program that is ready to run, or else one that could not be loaded and so has no results.
pub(crate) enum Runner<'a> {
    Racket(Box<Checker>),
    Term(&'a Relation, Value, Limits),
    Broken,
}

/// Why a program has not passed an example.
pub(crate) enum Miss {
    /// It gives this other result, or raises an error.
    Wrong(Option<Value>),
    /// A limit came first, which shows nothing.
    Unfinished,
}

impl Language {
    /// Whether `program`, an answer to `problem`, gives the result of each of `examples` under
    /// plain evaluation. One that raises an error or runs for millions of steps does not.
    pub fn passes(&self, problem: &Problem, program: &str, examples: &[Example]) -> bool {
        let mut runner = self.runner(problem, program, &Limits::default());
        examples.iter().all(|example| runner.judge(example).is_ok())
    }

    /// `program`, ready to run within the time and the cancel flag of `limits`.
    pub(crate) fn runner(&self, problem: &Problem, program: &str, limits: &Limits) -> Runner<'_> {
        if self.path().is_none() {
            let checker = Checker::load(problem, program);
            return checker.map_or(Runner::Broken, |it| Runner::Racket(it.within(limits).into()));
        }
        let limits = Limits { steps: Some(MAX_STEPS), memory: Some(MAX_MEMORY), ..limits.clone() };
        program.parse().map_or(Runner::Broken, |term| Runner::Term(self.evalo(), term, limits))
    }
}

impl Runner<'_> {
    /// The same, for inputs on which the program may well run for ever.
    pub(crate) fn impatient(self) -> Self {
        const STEPS: u64 = 50;
        match self {
            Self::Racket(checker) => Self::Racket(checker.taking_at_most(STEPS).into()),
            Self::Term(evalo, term, limits) => {
                Self::Term(evalo, term, Limits { steps: Some(1000 * STEPS), ..limits })
            }
            Self::Broken => self,
        }
    }

    /// The same, without a limit on steps.
    pub(crate) fn patient(self) -> Self {
        match self {
            Self::Racket(checker) => Self::Racket(checker.taking_at_most(u64::MAX).into()),
            Self::Term(evalo, term, limits) => {
                Self::Term(evalo, term, Limits { steps: None, ..limits })
            }
            Self::Broken => self,
        }
    }

    /// What the call of `example` returns, unless it raises an error or does not end.
    pub(crate) fn result(&mut self, example: &Example) -> Option<Value> {
        self.run(example).ok()
    }

    fn run(&mut self, example: &Example) -> Result<Value, Miss> {
        match self {
            Self::Racket(checker) => checker.result(example).map_err(|error| match error {
                RunError::Stopped(_) => Miss::Unfinished,
                _ => Miss::Wrong(None),
            }),
            Self::Term(evalo, term, limits) => output(evalo, term, example, None, limits),
            Self::Broken => Err(Miss::Wrong(None)),
        }
    }

    pub(crate) fn judge(&mut self, example: &Example) -> Result<(), Miss> {
        // A relation may have several outputs, and any of them will do.
        if let Self::Term(evalo, term, limits) = self {
            match output(evalo, term, example, Some(&example.result), limits) {
                Err(Miss::Wrong(_)) => {}
                settled => return settled.map(drop),
            }
        }
        match self.run(example)? {
            result if result == example.result => Ok(()),
            other => Err(Miss::Wrong(Some(other))),
        }
    }
}

/// The first output of `program` on an example's input under the interleaving search, or `wanted`
/// if that is among its outputs.
fn output(
    evalo: &Relation,
    program: &Value,
    example: &Example,
    wanted: Option<&Value>,
    limits: &Limits,
) -> Result<Value, Miss> {
    let input = row(example).map_err(|_| Miss::Wrong(None))?.0;
    let output = wanted.cloned().unwrap_or(Atom::Unknown(0).into());
    let query = evalo.query(output.clone(), vec![vec![program.clone(), input, output]]);
    for answer in query.map_err(|_| Miss::Wrong(None))?.answers(limits.clone()) {
        match answer {
            Ok(answer) if answer.waiting.is_empty() => return Ok(answer.term),
            Ok(_) => {}
            Err(Stop::Fault) => break,
            Err(_) => return Err(Miss::Unfinished),
        }
    }
    Err(Miss::Wrong(None))
}
