//! The forms that make goals out of goals.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::functions::Member;
use super::quotation::marked;
use super::scope::{as_identifier, is_named};
use super::{Expander, Outcome, Special, Task, prepend, standard};
use crate::data::code::{Choice, GoalForm, Operation};
use crate::data::{Atom, Value, ValueBuilder};

/// A clause that starts with one of these lacks a pair of parentheses.
const OPERATORS: [&str; 5] = ["==", "=/=", "absento", "fresh", "conde"];

/// What the patterns of one `matche` clause need. Variables are declared in order of last use.
#[derive(Default)]
struct Needs {
    variables: Vec<Atom>,
    constraints: Vec<Value>,
}

impl Expander<'_, '_> {
    pub(super) fn fresh(&mut self, form: &Value, variables: &Value, goals: &[&Value]) -> Outcome {
        variables.as_list().ok_or_else(|| self.expected(Special::Fresh.usage(), form))?;
        self.goal(GoalForm::Fresh, variables.clone(), goals.iter().copied().cloned().collect());
        Ok(())
    }

    pub(super) fn clauses(&mut self, choice: Choice, clauses: &[&Value]) -> Outcome {
        let (mut lengths, mut goals) = (Vec::new(), Vec::new());
        for clause in clauses {
            let is_goal = |head: &&Value| !OPERATORS.iter().any(|name| is_named(head, name));
            let usage = "a clause, which is a list of goals: `((== x 1) ...)`";
            let items = clause.as_list().filter(|items| items.first().is_some_and(is_goal));
            let items = items.ok_or_else(|| self.expected(usage, clause))?;
            lengths.push(items.len());
            goals.push(if is_named(items[0], "else") {
                standard("succeed")
            } else {
                items[0].clone()
            });
            goals.extend(items[1..].iter().copied().cloned());
        }
        self.goal(GoalForm::Clauses(choice, lengths.into()), Value::NIL, goals);
        Ok(())
    }

    fn goal(&mut self, form: GoalForm, variables: Value, subgoals: Vec<Value>) {
        self.namespace.prepare_for_goals();
        let gather = Task::Emit(Operation::List(subgoals.len() as u32));
        let procedure = |form| {
            let place = self.places.of(&form).or_else(|| self.place.clone());
            let body = vec![Task::Expression { form, is_tail: true }];
            Task::BeginGroup(vec![Member::anonymous(Value::NIL, body, place)])
        };
        let body = subgoals.into_iter().map(procedure).chain([gather]).collect();
        let member = Member::anonymous(variables, body, self.place.clone());
        self.begin_group(vec![Member { goal: Some(form), ..member }]);
    }

    /// Rewrites a `matche` as a `conde`. Each term is unified apart, so that it can be pre-tested.
    pub(super) fn expand_matche(&mut self, form: &Value) -> Outcome<Value> {
        let read = || {
            let (subject, clauses) = form.as_pair()?.1.as_pair()?;
            let clauses = clauses.as_list()?.into_iter().map(Value::as_pair);
            Some((subject, clauses.collect::<Option<Vec<_>>>()?))
        };
        let (subject, clauses) =
            read().ok_or_else(|| self.expected(Special::Matche.usage(), form))?;
        let several = subject.as_list().filter(|terms| {
            let fits =
                |pattern: &Value| pattern.as_list().is_some_and(|it| it.len() == terms.len());
            marked("quasiquote", subject).is_none() && clauses.iter().all(|clause| fits(clause.0))
        });
        let terms = several.clone().unwrap_or(vec![subject]);
        let names: Vec<Value> = terms.iter().map(|_| standard("term")).collect();
        let mut rewritten = Vec::new();
        for (pattern, goals) in clauses {
            let patterns =
                if several.is_some() { pattern.items().collect() } else { vec![pattern] };
            rewritten.push(self.matche_clause(&terms, &names, &patterns, goals)?);
        }
        let bindings =
            names.iter().zip(terms).map(|(name, term)| Value::list([name, term].map(Value::clone)));
        let choice = Value::cons(standard("conde"), Value::list(rewritten));
        Ok(Value::list([standard("let"), Value::list(bindings), choice]))
    }

    fn matche_clause(
        &mut self,
        terms: &[&Value],
        names: &[Value],
        patterns: &[&Value],
        goals: &Value,
    ) -> Outcome<Value> {
        let (mut needs, mut equations) = (Needs::default(), Vec::new());
        for ((&term, name), pattern) in terms.iter().zip(names).zip(patterns) {
            // A pattern that just repeats the name of its term declares nothing.
            let template = match marked("unquote", pattern) == Some(term) {
                true => Value::clone(pattern),
                false => self.matche_pattern(pattern, &mut needs)?,
            };
            let pattern = Value::list([standard("quasiquote"), template]);
            equations.push(Value::list([standard("=="), pattern, name.clone()]));
        }
        let variables: IndexSet<Atom, FxBuildHasher> = needs.variables.into_iter().rev().collect();
        let variables = Value::list(variables.into_iter().rev().map(Value::from));
        let opening = [standard("fresh"), variables].into_iter().chain(needs.constraints);
        Ok(Value::list([prepend(opening.chain(equations), goals.clone())]))
    }

    /// The pattern as a template, with each `,??` and `,(? CONSTRAINT NAME)` made a variable.
    fn matche_pattern(&mut self, pattern: &Value, needs: &mut Needs) -> Outcome<Value> {
        let (mut builder, mut pending) = (ValueBuilder::default(), vec![pattern]);
        while let Some(part) = pending.pop() {
            self.grow(1)?;
            match (marked("unquote", part), part.as_pair()) {
                (Some(hole), _) => {
                    let variable = needs.variable(hole);
                    let variable =
                        variable.ok_or_else(|| self.expected("a variable's name", hole))?;
                    builder.push(Value::list([standard("unquote"), variable]));
                }
                (None, Some((car, cdr))) => {
                    builder.open_pair();
                    pending.extend([cdr, car]);
                }
                (None, None) => builder.push(part.clone()),
            }
        }
        Ok(builder.finish())
    }
}

impl Needs {
    fn variable(&mut self, hole: &Value) -> Option<Value> {
        let variable = match hole.as_list().as_deref() {
            Some(&[mark, constraint, name]) if is_named(mark, "?") => {
                self.constraints.push(Value::list([constraint.clone(), name.clone()]));
                name.clone()
            }
            _ if is_named(hole, "??") => standard("any"),
            _ => hole.clone(),
        };
        self.variables.push(as_identifier(&variable)?.clone());
        Some(variable)
    }
}
