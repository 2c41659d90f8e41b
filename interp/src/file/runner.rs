//! Runs a term through `evalo`.

use annai_kanren::{Atom, Limits, Relation, Stop, Value};
use annai_problem::Example;
use annai_synth::{Allowance, Miss, Runner};

use super::row;

const BRIEF_STEPS: u64 = 50_000;
/// A term that has not finished in this many steps is taken to run for ever.
const USUAL_STEPS: u64 = 1_000_000;
const MAX_MEMORY: usize = 256 << 20;

/// `term` is `None` if the program could not be read, and then it has no results.
pub(crate) struct TermRunner<'a> {
    evalo: &'a Relation,
    term: Option<Value>,
    limits: Limits,
}

impl<'a> TermRunner<'a> {
    pub(crate) fn new(
        evalo: &'a Relation,
        program: &str,
        limits: &Limits,
        allowance: Allowance,
    ) -> Self {
        let steps = match allowance {
            Allowance::Brief => Some(BRIEF_STEPS),
            Allowance::Usual => Some(USUAL_STEPS),
            Allowance::Unlimited => None,
        };
        let limits = Limits { steps, memory: Some(MAX_MEMORY), ..limits.clone() };
        Self { evalo, term: program.parse().ok(), limits }
    }

    /// The first output on an example's input under the interleaving search, or `wanted` if that is
    /// among the outputs.
    fn output(&self, example: &Example, wanted: Option<&Value>) -> Result<Value, Miss> {
        let term = self.term.clone().ok_or(Miss::Wrong(None))?;
        let input = row(example).map_err(|_| Miss::Wrong(None))?.0;
        let output = wanted.cloned().unwrap_or(Atom::Unknown(0).into());
        let query = self.evalo.query(output.clone(), vec![vec![term, input, output]]);
        for answer in query.map_err(|_| Miss::Wrong(None))?.answers(self.limits.clone()) {
            match answer {
                Ok(answer) if answer.waiting.is_empty() => return Ok(answer.term),
                Ok(_) => {}
                Err(Stop::Fault) => break,
                Err(_) => return Err(Miss::Unfinished),
            }
        }
        Err(Miss::Wrong(None))
    }
}

impl Runner for TermRunner<'_> {
    fn run(&mut self, example: &Example) -> Result<Value, Miss> {
        self.output(example, None)
    }

    /// A relation may have several outputs, and any of them will do.
    fn check(&mut self, example: &Example) -> Result<(), Miss> {
        match self.output(example, Some(&example.result)) {
            Err(Miss::Wrong(_)) => match self.run(example)? {
                result if result == example.result => Ok(()),
                other => Err(Miss::Wrong(Some(other))),
            },
            settled => settled.map(drop),
        }
    }
}
