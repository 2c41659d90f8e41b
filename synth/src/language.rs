//! What the loop needs of a language.

use annai_kanren::{Limits, Value};
use annai_problem::{Example, Problem, ProblemError};

use crate::runner::racket_runner;
use crate::{
    Aims, Allowance, Finder, Length, Prior, Production, QuickRunner, Request, Runner, Strategy,
    SynthesisError, productions,
};

/// A learned prior's lengths run this many times higher than a language's own.
const PRIOR_SCALE: f32 = 2.0;

/// A language that programs can be found in.
pub trait Language: Send + Sync {
    /// What it is called: a built-in name, or the name of its file.
    fn name(&self) -> &str;

    /// How it measures programs, and what its search can do.
    fn conventions(&self) -> &'static Conventions;

    /// Fails with the first thing in the problem that the language lacks.
    fn accepts(&self, problem: &Problem) -> Result<(), ProblemError>;

    /// Starts a search. Each of its steps is given the same `strategy`.
    fn finder<'a>(
        &'a self,
        request: Request<'a>,
        strategy: &Strategy,
    ) -> Result<Box<dyn Finder + 'a>, SynthesisError>;

    /// `program`, an answer to `problem`, ready to run within the time and the cancel flag of
    /// `limits`. By default it is Racket.
    fn runner(
        &self,
        problem: &Problem,
        program: &str,
        limits: &Limits,
        allowance: Allowance,
    ) -> Box<dyn Runner + '_> {
        racket_runner(problem, program, limits, allowance)
    }

    /// A faster way to run `program` on very many examples, if there is one.
    fn quick_runner(&self, _problem: &Problem, _program: &str) -> Option<Box<dyn QuickRunner>> {
        None
    }

    /// The module that provides a name in an answer, if `racket/base` does not.
    fn module_of(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// Whether `program`, an answer to `problem`, gives the result of each of `examples` under
    /// plain evaluation. One that raises an error or runs for millions of steps does not.
    fn passes(&self, problem: &Problem, program: &str, examples: &[Example]) -> bool {
        let mut runner = self.runner(problem, program, &Limits::default(), Allowance::Usual);
        examples.iter().all(|example| runner.check(example).is_ok())
    }
}

/// How a language measures programs, and what its search can do.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    /// Whether an answer is Racket definitions. If not, it is a bare term.
    pub is_racket: bool,
    /// Whether the search proposes every program, so that running out of them is a proof.
    pub is_complete: bool,
    /// Whether Rust answers goals of the search, which constraints then name by number.
    pub has_oracles: bool,
    /// Whether the search can cheaply give an example up, or patch it with a conditional.
    pub gives_up: bool,
    /// Whether [`Request::probes`] change the search.
    pub uses_probes: bool,
    /// Whether a function that only the checks imply takes `xs` for a list and `n` for a number.
    pub names_parameters: bool,
    /// What a unit of its description length is worth.
    pub nats_per_length: f32,
    /// About how long a form, a variable or a constant is.
    pub length_per_node: Length,
    /// How much longer than its size suggests a program may be.
    pub length_margin: Length,
    /// What a wrong example adds to a program's length. It is a little less than a conditional for
    /// that one example would, and more than a true special case does.
    pub price_of_error: Length,
    /// How many examples a search is shown if some may be wrong. One that cannot give any up needs
    /// a sample that is likely to be clean.
    pub noisy_sample_size: usize,
    /// What a user who has found no program should know of the language.
    pub shortcomings: &'static str,
}

impl Conventions {
    /// The negative logarithm of the probability of a term, as far as it is known.
    pub fn cost(&self, prior: &dyn Prior, term: &Value) -> f32 {
        let cost = |node: &Production| match &*node.form {
            "" => prior.least_cost(),
            form => prior.cost(Some((&node.parent, node.position)), form),
        };
        productions(term, self.is_racket).iter().map(cost).sum()
    }

    /// About how long a program of this size is.
    pub fn length_of_size(&self, size: usize) -> Length {
        self.length_per_node * size as f32
    }

    /// The price of an error, on the scale of whatever ranks programs under `aims`.
    pub fn error_length(&self, aims: &Aims) -> Length {
        self.price_of_error * if aims.prior.is_some() { PRIOR_SCALE } else { 1.0 }
    }
}
