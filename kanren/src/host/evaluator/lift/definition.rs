//! Builds one relation's tree of goals.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{APPLY, Body, EVALUATE, Job, Lifter, Outcome, Resolved, placeholders};
use crate::data::code::{Choice, Code, Constraint, GoalForm};
use crate::data::{Atom, Kind, Value};
use crate::engine::compile::{Callee, Definition, Goal, GoalId};
use crate::host::LoadErrorKind::{EscapedVariable, NotFirstOrder, TermTooLarge};
use crate::host::PAIR_BYTES;
use crate::host::evaluator::Guess;

/// Values that are built from one another can double at each step, and a term shares nothing.
const MAX_PAIRS: usize = 1 << 23;

enum Pending {
    Ready(Goal),
    Resolved(Resolved),
    /// A conjunction with host goals in it.
    Hosted(Vec<Resolved>),
    /// The clauses of a `conda` or `condu` that are left, last first.
    Committed(Choice, Vec<Vec<Value>>),
}

/// Goals are built in the order of their ids: `queue` holds those after the finished ones.
struct Builder<'a, 'b, 'c> {
    lifter: &'a mut Lifter<'b, 'c>,
    queue: VecDeque<Pending>,
    next_id: GoalId,
    /// The variable of the definition that each placeholder is.
    variables: FxHashMap<u32, u32>,
}

impl Lifter<'_, '_> {
    pub(super) fn define(&mut self, Job { name, parameters, body }: Job) -> Outcome<Callee> {
        let root = match body {
            Body::Primitive(primitive) => return Ok(Callee::Primitive(primitive)),
            Body::Resolved(resolved) => resolved,
            Body::Guess(Guess::Value(goal)) => Resolved::Goal(goal),
            Body::Guess(Guess::Call(callee, arguments)) => self.resolve_call(&callee, arguments)?,
        };
        let (queue, variables) = (VecDeque::from([Pending::Resolved(root)]), FxHashMap::default());
        let mut builder = Builder { lifter: self, queue, next_id: 1, variables };
        let (arity, mut goals) = (builder.declare(&parameters).end, Vec::new());
        while let Some(pending) = builder.queue.pop_front() {
            builder.lifter.count_parts(8)?;
            goals.push(builder.goal(pending)?);
        }
        let variable_count = builder.variables.len() as u32;
        Ok(Callee::Relation(Definition { name, arity, variable_count, goals }))
    }

    fn count_parts(&mut self, parts: usize) -> Outcome {
        self.size += parts;
        self.evaluator.context.make_room(self.size * PAIR_BYTES / 4)?;
        self.evaluator.context.tick()
    }
}

impl Builder<'_, '_, '_> {
    fn declare(&mut self, placeholders: &[u32]) -> Range<u32> {
        let first = self.variables.len() as u32;
        self.variables.extend(placeholders.iter().copied().zip(first..));
        first..self.variables.len() as u32
    }

    fn enqueue(&mut self, pending: Pending) -> GoalId {
        self.queue.push_back(pending);
        self.next_id += 1;
        self.next_id - 1
    }

    fn goal(&mut self, pending: Pending) -> Outcome<Goal> {
        match pending {
            Pending::Ready(goal) => Ok(goal),
            Pending::Resolved(Resolved::Goal(goal)) => match goal.as_closure() {
                Some((Kind::Goal(constraint), terms)) => self.constraint(constraint, terms),
                _ => self.goal_form(&goal).map_err(|error| error.at(Code::place_of(&goal))),
            },
            Pending::Resolved(Resolved::Call { callee, name, arguments }) => {
                Ok(Goal::Call { callee, name, arguments: self.terms(&arguments)? })
            }
            Pending::Resolved(Resolved::Host(call) | Resolved::HostInTurn(call)) => {
                self.hosted(vec![Resolved::Host(call)])
            }
            Pending::Hosted(conjunction) => self.hosted(conjunction),
            Pending::Committed(choice, clauses) => self.committed(choice, clauses),
        }
    }

    fn constraint(&mut self, constraint: &Constraint, terms: &Value) -> Outcome<Goal> {
        let terms = self.terms(terms.items())?;
        let term = |index: usize| terms[index].clone();
        Ok(match constraint {
            Constraint::Equal => Goal::Equal(term(0), term(1)),
            Constraint::Differ => Goal::Differ(term(0), term(1)),
            Constraint::Absent => Goal::Absent(term(0), term(1)),
            Constraint::Typed(atom_type) => Goal::Typed(*atom_type, term(0)),
            Constraint::Primitive(primitive) => {
                let callee = self.lifter.primitive(primitive);
                Goal::Call { callee, name: primitive.0.name.clone(), arguments: terms }
            }
        })
    }

    fn goal_form(&mut self, goal: &Value) -> Outcome<Goal> {
        let function = Code::of(goal).ok_or(NotFirstOrder)?.function();
        let new = self.lifter.new_placeholders(function.required);
        let variables = self.declare(&new);
        let (Guess::Value(subgoals) | Guess::Call(subgoals, _)) =
            self.lifter.evaluator.guess(goal, &placeholders(&new))?;
        let mut subgoals = subgoals.items().cloned();
        let Some(GoalForm::Clauses(choice, lengths)) = &function.goal else {
            return Ok(Goal::Fresh { variables, body: self.conjunction(subgoals.collect())? });
        };
        let clauses = lengths.iter().map(|&length| subgoals.by_ref().take(length).collect());
        if *choice == Choice::Conde {
            let clauses = clauses.map(|clause| self.conjunction(clause));
            return Ok(Goal::Conde(clauses.collect::<Outcome<_>>()?));
        }
        let mut clauses: Vec<Vec<Value>> = clauses.collect();
        clauses.reverse();
        Ok(Goal::Fresh {
            variables,
            body: vec![self.enqueue(Pending::Committed(*choice, clauses))],
        })
    }

    fn conjunction(&mut self, procedures: Vec<Value>) -> Outcome<Vec<GoalId>> {
        let resolved = procedures.iter().map(|procedure| self.lifter.resolve(procedure));
        let resolved: Vec<Resolved> = resolved.collect::<Outcome<_>>()?;
        if resolved.iter().any(|goal| matches!(goal, Resolved::Host(_))) {
            return Ok(vec![self.enqueue(Pending::Hosted(resolved))]);
        }
        Ok(resolved.into_iter().map(|goal| self.enqueue(Pending::Resolved(goal))).collect())
    }

    /// As in Scheme, all the goal expressions of a conjunction are evaluated before any goal runs.
    fn hosted(&mut self, conjunction: Vec<Resolved>) -> Outcome<Goal> {
        self.lifter.has_host_goals = true;
        let first = self.variables.len() as u32;
        let (mut body, mut goals) = (Vec::new(), Vec::new());
        for resolved in conjunction {
            let Resolved::Host(call) = resolved else {
                goals.push(Pending::Resolved(resolved));
                continue;
            };
            let placeholder = self.lifter.new_placeholders(1);
            let goal = Value::from(Atom::Unknown(self.declare(&placeholder).start));
            let host = |callee, arguments| {
                Pending::Ready(Goal::Call { callee, name: "host".into(), arguments })
            };
            let arguments = vec![self.term(&call)?, goal.clone()];
            body.push(self.enqueue(host(EVALUATE, arguments)));
            goals.push(host(APPLY, vec![goal]));
        }
        body.extend(goals.into_iter().map(|goal| self.enqueue(goal)));
        Ok(Goal::Local { variables: first..self.variables.len() as u32, body })
    }

    fn committed(&mut self, choice: Choice, mut clauses: Vec<Vec<Value>>) -> Outcome<Goal> {
        let Some(clause) = clauses.pop() else { return Ok(Goal::Differ(Value::NIL, Value::NIL)) };
        let mut goals = Vec::new();
        for procedure in &clause {
            let resolved = self.lifter.resolve(procedure)?;
            goals.push(self.enqueue(Pending::Resolved(resolved)));
        }
        if goals.len() == 1 {
            goals.push(self.enqueue(Pending::Ready(Goal::Equal(Value::NIL, Value::NIL))));
        }
        let otherwise = self.enqueue(Pending::Committed(choice, clauses));
        let test = goals.remove(0);
        Ok(Goal::Commit { once: choice == Choice::Condu, test, then: goals, otherwise })
    }

    fn terms<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Outcome<Vec<Value>> {
        values.into_iter().map(|value| self.term(value)).collect()
    }

    /// The value with the definition's variables for placeholders.
    fn term(&mut self, value: &Value) -> Outcome<Value> {
        let (mut parts, mut is_ground) = (0, true);
        for part in value.parts() {
            parts += 1;
            match part {
                _ if parts > 2 * MAX_PAIRS + 1 => return Err(TermTooLarge(MAX_PAIRS).into()),
                Value::Atom(Atom::Unknown(it)) if !self.variables.contains_key(it) => {
                    return Err(EscapedVariable.into());
                }
                Value::Atom(Atom::Unknown(_)) => is_ground = false,
                Value::Atom(Atom::Object(_)) => self.lifter.reach.add(part),
                _ => {}
            }
        }
        self.lifter.count_parts(parts)?;
        let rename = |atom: &Atom| match atom {
            Atom::Unknown(placeholder) => Atom::Unknown(self.variables[placeholder]).into(),
            _ => atom.clone().into(),
        };
        Ok(if is_ground { value.clone() } else { value.map_atoms(rename) })
    }
}
