//! Replaces calls of small straight-line relations by their bodies. The caller's `conde` can then
//! pre-test them, and they need no frame.

use super::Callee;
use crate::data::{Atom, Value};
use crate::engine::compile::{Definition, Goal};

/// The most goals and parts of terms that one call may grow to, in its body and in an argument.
const MAX_SIZE: usize = 32;

/// `definition` with its small calls expanded. They must have the right numbers of arguments.
pub(super) fn inline_calls(callees: &[Callee], definition: &Definition) -> Definition {
    let mut caller = definition.clone();
    for (id, goal) in definition.goals.iter().enumerate() {
        if let Goal::Call { callee, arguments, .. } = goal
            && let Callee::Relation(callee) = &callees[*callee]
            && is_small_and_straight(callee)
            && arguments.iter().all(|argument| argument.parts().nth(MAX_SIZE).is_none())
        {
            // The callee's body takes the call's id, and its other goals go at the end.
            let renaming = Renaming {
                arguments,
                first_variable: caller.variable_count,
                goal_offset: caller.goals.len() - 1,
            };
            caller.goals[id] = renaming.goal(&callee.goals[0]);
            caller.goals.extend(callee.goals[1..].iter().map(|goal| renaming.goal(goal)));
            caller.variable_count += callee.variable_count - callee.arity;
        }
    }
    caller
}

fn is_small_and_straight(callee: &Definition) -> bool {
    let is_straight = |goal: &Goal| goal.is_immediate() || matches!(goal, Goal::Fresh { .. });
    let mut parts = callee.goals.iter().flat_map(Goal::terms).flat_map(Value::parts);
    callee.goals.len() <= MAX_SIZE
        && callee.goals.iter().all(is_straight)
        && parts.nth(MAX_SIZE).is_none()
}

/// Moves a callee's goals and variables into its caller's numbering.
struct Renaming<'a> {
    arguments: &'a [Value],
    first_variable: u32,
    goal_offset: usize,
}

impl Renaming<'_> {
    fn goal(&self, goal: &Goal) -> Goal {
        match goal {
            Goal::Equal(left, right) => Goal::Equal(self.term(left), self.term(right)),
            Goal::Differ(left, right) => Goal::Differ(self.term(left), self.term(right)),
            Goal::Absent(absent, term) => Goal::Absent(self.term(absent), self.term(term)),
            Goal::Typed(atom_type, term) => Goal::Typed(*atom_type, self.term(term)),
            Goal::Fresh { variables, body } => Goal::Fresh {
                variables: self.local(variables.start)..self.local(variables.end),
                body: body.iter().map(|id| id + self.goal_offset).collect(),
            },
            _ => unreachable!("the callee is straight"),
        }
    }

    fn local(&self, variable: u32) -> u32 {
        variable - self.arguments.len() as u32 + self.first_variable
    }

    fn term(&self, term: &Value) -> Value {
        term.map_atoms(|atom| match *atom {
            Atom::Unknown(variable) => match self.arguments.get(variable as usize) {
                Some(argument) => argument.clone(),
                None => Atom::Unknown(self.local(variable)).into(),
            },
            _ => atom.clone().into(),
        })
    }
}
