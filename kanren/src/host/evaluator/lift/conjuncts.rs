//! Makes each goal of a query a call of its own. A guide takes each call for one example.

use crate::data::{Atom, Value};
use crate::engine::compile::{Definition, Goal, GoalId};

/// A query's definition, rewritten as a relation that runs one of its goals. Its parameters are the
/// query's, then the `shared` variables of the `fresh` forms around the goals, then the goal's index.
pub(super) struct Conjuncts {
    pub(super) definition: Definition,
    pub(super) shared: usize,
    pub(super) count: usize,
}

impl Conjuncts {
    /// `None` if the query has just one goal.
    pub(super) fn of(query: &Definition) -> Option<Self> {
        let (conjuncts, shared) = flatten(query);
        if conjuncts.len() < 2 {
            return None;
        }
        let index = query.arity + shared.len() as u32;
        let renumber = |variable: u32| match shared.binary_search(&variable) {
            _ if variable < query.arity => variable,
            Ok(rank) => query.arity + rank as u32,
            Err(shared_below) => variable + (shared.len() - shared_below) as u32 + 1,
        };
        let mut goals: Vec<Goal> =
            query.goals.iter().map(|goal| renumbered(goal, renumber)).collect();
        let count = conjuncts.len();
        let clauses = conjuncts.into_iter().zip(0_i64..).map(|(conjunct, position)| {
            goals.push(Goal::Equal(Atom::Unknown(index).into(), position.into()));
            vec![goals.len() - 1, conjunct]
        });
        goals[0] = Goal::Conde(clauses.collect());
        let (name, variable_count) = (query.name.clone(), query.variable_count + 1);
        let definition = Definition { name, arity: index + 1, variable_count, goals };
        Some(Self { definition, shared: shared.len(), count })
    }
}

/// The goals that are no `fresh` and inside nothing else, and the variables declared around them.
fn flatten(query: &Definition) -> (Vec<GoalId>, Vec<u32>) {
    let (mut conjuncts, mut shared, mut pending) = (Vec::new(), Vec::new(), vec![0]);
    while let Some(id) = pending.pop() {
        match &query.goals[id] {
            Goal::Fresh { variables, body } | Goal::Local { variables, body } => {
                shared.extend(variables.clone());
                pending.extend(body.iter().rev());
            }
            _ => conjuncts.push(id),
        }
    }
    shared.sort_unstable();
    (conjuncts, shared)
}

fn renumbered(goal: &Goal, renumber: impl Fn(u32) -> u32) -> Goal {
    let term = |term: &mut Value| {
        *term = term.map_atoms(|atom| match *atom {
            Atom::Unknown(variable) => Atom::Unknown(renumber(variable)).into(),
            _ => atom.clone().into(),
        });
    };
    let mut goal = goal.clone();
    match &mut goal {
        Goal::Equal(left, right) | Goal::Differ(left, right) | Goal::Absent(left, right) => {
            [left, right].into_iter().for_each(term);
        }
        Goal::Typed(_, only) => term(only),
        Goal::Call { arguments, .. } => arguments.iter_mut().for_each(term),
        Goal::Fresh { variables, .. } | Goal::Local { variables, .. } => {
            let first = renumber(variables.start);
            *variables = first..first + variables.len() as u32;
        }
        Goal::Conde(_) | Goal::Commit { .. } => {}
    }
    goal
}
