//! A problem as a term with unknowns, and the way back from the term's completion to Racket.

use annai_kanren::{Atom, Value};
use annai_problem::ProblemErrorKind::{HelperFails, NotData};
use annai_problem::{
    Argument, Checker, Definition, Example, FreshNames, HOLE, Problem, ProblemError, Tokens,
};
use rustc_hash::FxHashMap;

use super::answer::Writer;
use super::code::{Builtin, Instruction};
use super::plan::Plan;
use super::scope::Scope;
use super::term::Translation;

/// The term and scope that fill a hole, by the index of its definition and its offset there.
type Fillings<'a> = FxHashMap<(usize, usize), (&'a Value, Scope)>;

/// A problem in the terms of `evalo`.
pub(crate) struct Sketch<'a> {
    problem: &'a Problem,
    plan: Plan,
    translation: Translation,
}

impl<'a> Sketch<'a> {
    /// The sketch, with the scope and the value for each example of the function to find.
    pub(crate) fn with_rows(
        problem: &'a Problem,
    ) -> Result<(Self, Vec<(Value, Value)>), ProblemError> {
        let plan = Plan::new(problem)?;
        let translation = Translation::new(&plan, problem.definitions())?;
        let function = problem.definitions()[plan.main].name();
        let (mut rows, mut helper_checks) = (Vec::new(), Vec::new());
        for example in problem.examples() {
            let row = row(example)?;
            if example.function == function { rows.push(row) } else { helper_checks.push(example) }
        }
        let sketch = Self { problem, plan, translation };
        match sketch.failing_helper_check(helper_checks) {
            Some(check) => Err(HelperFails.at(check.place.clone())),
            None => Ok((sketch, rows)),
        }
    }

    /// Left to the search, a check that no hole affects would reject every answer in turn.
    fn failing_helper_check(&self, checks: Vec<&'a Example>) -> Option<&'a Example> {
        checks.first()?;
        Checker::load(self.problem, &self.print(&Fillings::default())?).ok()?.first_failure(checks)
    }

    /// The program, with an unknown for each hole.
    pub(crate) fn term(&self) -> &Value {
        &self.translation.term
    }

    /// The sketches as Racket, with the holes filled as in `answer`, an instance of the term.
    pub(crate) fn complete(&self, answer: &Value) -> Option<String> {
        let mut fillings = Fillings::default();
        let mut pending = vec![(self.term(), answer)];
        while let Some((part, filled)) = pending.pop() {
            if let Some(&Atom::Unknown(number)) = part.as_atom() {
                let hole = self.translation.holes.get(number as usize)?;
                fillings.insert((hole.definition, hole.offset), (filled, hole.scope));
            } else if let Some(((car, cdr), halves)) = part.as_pair().zip(filled.as_pair()) {
                pending.extend([(car, halves.0), (cdr, halves.1)]);
            }
        }
        self.print(&fillings)
    }

    fn print(&self, fillings: &Fillings) -> Option<String> {
        let definitions = self.problem.definitions();
        let names = FreshNames::avoiding(definitions.iter().flat_map(Definition::symbols));
        let mut writer = Writer::new(self.translation.scopes.clone(), names);
        let mut lines = Vec::new();
        for (number, definition) in definitions.iter().enumerate() {
            if definition.has_hole() {
                writer.shadowed = self.shadowed_builtins(number);
                lines.push(self.print_definition(number, fillings, &mut writer)?);
            }
        }
        lines.extend(writer.imports());
        Some(lines.join("\n"))
    }

    fn print_definition<'b>(
        &self,
        number: usize,
        fillings: &Fillings<'b>,
        writer: &mut Writer<'b>,
    ) -> Option<String> {
        annai_problem::complete(self.problem.definitions()[number].place().text(), |offset| {
            match fillings.get(&(number, offset)) {
                Some((Value::Atom(Atom::Unknown(_)), _)) | None => {
                    let mut hole = Tokens::default();
                    hole.word(HOLE.into());
                    Some(hole)
                }
                Some(&(term, scope)) => writer.expression(term, scope),
            }
        })
    }

    /// The builtins whose names the problem defines, or binds anywhere in this definition.
    fn shadowed_builtins(&self, number: usize) -> Vec<Builtin> {
        let binds = |name: &str, instruction: &Instruction| match instruction {
            Instruction::Lambda { parameters: names, .. } | Instruction::Let(names) => {
                names.iter().any(|bound| bound == name)
            }
            _ => false,
        };
        let module = &self.plan.module;
        let is_shadowed = |builtin: &Builtin| {
            module.globals.contains_key(builtin.name())
                || module.code[number].iter().any(|step| binds(builtin.name(), step))
        };
        Builtin::ALL.into_iter().filter(is_shadowed).collect()
    }
}

fn row(example: &Example) -> Result<(Value, Value), ProblemError> {
    let data = |argument: &Argument| match argument {
        Argument::Data(value) => Ok(value.clone()),
        Argument::Function(expression, place) => {
            Err(NotData(expression.as_symbol().unwrap_or("lambda").into()).at(place.clone()))
        }
    };
    let scope: Vec<Value> = example.arguments.iter().map(data).collect::<Result<_, _>>()?;
    Ok((Value::list(scope), example.result.clone()))
}
