//! Names for clauses that outlast edits to their relation, so that a trained guide does too.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::data::{Atom, Value};
use crate::engine::compile::Goal;

/// How far into a term a name is looked for.
const PARTS_SEARCHED: usize = 16;

/// Makes names unique by numbering the repeats: `a`, `a#2`, `a#3`.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, usize>);

impl Names {
    pub(super) fn unique(&mut self, name: String) -> Arc<str> {
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name.into() } else { format!("{name}#{count}").into() }
    }
}

/// A word for a clause, from its first goal: the first atom that it mentions, or what it calls.
pub(super) fn describe(first_goal: &Goal) -> String {
    let terms = first_goal.terms();
    let parts = terms.iter().flat_map(|term| term.parts().take(PARTS_SEARCHED));
    let atom = parts.filter_map(Value::as_atom).find(|atom| !matches!(atom, Atom::Unknown(_)));
    match (first_goal, atom) {
        (Goal::Call { name, .. }, _) => name.to_string(),
        (Goal::Equal(..), Some(atom)) => atom.to_string(),
        (Goal::Equal(..), None) => "==".into(),
        (Goal::Differ(..), _) => "=/=".into(),
        (Goal::Absent(..), _) => "absento".into(),
        (Goal::Typed(atom_type, _), _) => format!("{atom_type:?}o").to_lowercase(),
        _ => "conde".into(),
    }
}
