//! The languages that programs are found in.

use annai_kanren::{Atom, ConstantCosts, LoadError, Program, Query, Relation, Source, Value};

use crate::error::ProblemError;
use crate::mini::{self, Sketch};
use crate::problem::{Example, Problem};

/// A relational interpreter, with the translations between its terms and what a user writes.
pub struct Language {
    name: String,
    program: Program,
    evalo: Relation,
}

/// A language that cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LanguageError {
    /// No language has this name.
    #[error("there is no language `{0}`; the languages are: mini")]
    Unknown(String),
    /// Its source is not valid miniKanren.
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl Language {
    /// The built-in language with this name: `mini`.
    pub fn by_name(name: &str) -> Result<Self, LanguageError> {
        if name != "mini" {
            return Err(LanguageError::Unknown(name.into()));
        }
        let mut program = Program::new();
        program.load(&Source::new("mini.scm", mini::SOURCE))?;
        let evalo = program.relation("evalo")?;
        Ok(Self { name: name.into(), program, evalo })
    }

    /// What the language is called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All the relations of its source.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Its interpreter, `(evalo program input output)`.
    pub fn evalo(&self) -> &Relation {
        &self.evalo
    }

    /// What a user who has found no program should know of the language.
    pub fn shortcomings(&self) -> &'static str {
        "`mini` has no conditionals, arithmetic or recursion: it only rearranges parts of its input"
    }

    /// The best costs that look at nothing but the clause, for the `heuristic` guide.
    pub fn constant_costs(&self) -> ConstantCosts {
        ConstantCosts::new(&self.evalo, mini::clause_cost)
    }

    /// The example that `(evalo program input output)` stands for, unless a user could not write it.
    pub fn example(&self, input: &Value, output: &Value) -> Option<Example> {
        let is_hidden = |atom: &Atom| matches!(atom, Atom::Unique(_) | Atom::Unknown(_));
        let mut atoms = input.parts().chain(output.parts()).filter_map(Value::as_atom);
        let arguments = input.as_list().filter(|_| !atoms.any(is_hidden))?;
        Some(Example::new(arguments.into_iter().cloned().collect(), output.clone()))
    }

    /// The problem in the terms of `evalo`, or the first thing in it that the language lacks.
    pub fn encode<'a>(&'a self, problem: &'a Problem) -> Result<Encoding<'a>, ProblemError> {
        Ok(Encoding { language: self, problem, sketch: Sketch::new(problem)? })
    }

    /// Whether `program`, an answer to `problem`, gives the result of each of `examples` under
    /// plain evaluation. One that raises an error or runs for millions of steps does not.
    pub fn passes(&self, problem: &Problem, program: &str, examples: &[Example]) -> bool {
        mini::passes(problem, program, examples)
    }
}

/// A problem in the terms of a language's `evalo`.
pub struct Encoding<'a> {
    language: &'a Language,
    problem: &'a Problem,
    sketch: Sketch<'a>,
}

impl Encoding<'_> {
    /// The program, with an unknown for each hole.
    pub fn term(&self) -> &Value {
        self.sketch.term()
    }

    /// The query whose answers are the instances of [`Self::term`] that fit the examples.
    pub fn query(&self) -> Query {
        let query = self.language.evalo.query(self.term().clone(), self.sketch.calls());
        query.expect("evalo takes a program, an input and an output")
    }

    /// The text of the program that an answer's term stands for, if that passes every example.
    pub fn decode(&self, answer: &Value) -> Option<String> {
        let passes =
            |program: &String| self.language.passes(self.problem, program, self.problem.examples());
        self.sketch.complete(answer).filter(passes)
    }
}
