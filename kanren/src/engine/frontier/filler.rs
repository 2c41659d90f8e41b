//! Finds what a relation accepts in one place of a term, without running the rest of the term.

use std::collections::BTreeMap;

use super::SearchSpace;
use crate::data::{Atom, Value};
use crate::engine::{Answer, Limits, Query, Stop};

/// A term with more pairs than this is no filler.
const MAX_PAIRS: usize = 256;

impl Query {
    /// The smallest value of the query's term that is found within `limits`, by unfolding only the
    /// goals that mention the term. The others are taken to hold, so a test in an interpreted
    /// program may go either way. A branch that says nothing of the term does not count.
    pub fn smallest_filler(&self, limits: Limits) -> Option<Answer> {
        let mut best = None;
        // A loop in the relation makes the search endless, so a limit is an ordinary way to end.
        _ = improve(&mut SearchSpace::new(self, limits), &mut best);
        best.map(|(_, answer)| answer)
    }
}

/// Searches by depth plus size, and leaves each smaller filler in `best`, with its size.
fn improve(space: &mut SearchSpace, best: &mut Option<(usize, Answer)>) -> Result<(), Stop> {
    let (mut agenda, mut pushed) = (BTreeMap::from([((0, 0), (space.start(), 0, 1))]), 0);
    while let Some((_, (candidate, depth, size))) = agenda.pop_first() {
        if best.as_ref().is_some_and(|(least, _)| size >= *least) {
            continue;
        }
        let Some(children) = space.children_about_term(&candidate)? else {
            let answer = space.answer_about_term(&candidate)?;
            if !matches!(answer.to_value(), Value::Atom(Atom::Unknown(_))) {
                *best = Some((size, answer));
            }
            continue;
        };
        for child in children {
            let Some(term) = space.view(&child)?.program().to_value(MAX_PAIRS) else { continue };
            let size = term.parts().count();
            pushed += 1;
            agenda.insert((depth + size, pushed), (child, depth + 1, size));
        }
    }
    Ok(())
}
