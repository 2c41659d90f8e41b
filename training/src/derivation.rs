//! Follows a known program down the tree of a search.

use annai_kanren::{Candidate, Choice, SearchSpace, Stop, Value};

/// The choices that a derivation may meet. Guesses that fail late could make it wander for ever.
const MAX_STEPS: usize = 4000;

/// One choice on the way: what the caller noted of it, and the clause that was taken.
pub(crate) type Decision<Note> = (Note, usize);

/// A point to come back to. Most clauses write a part of the program, so that one alone agrees with
/// it. But an interpreter may also guess, for one, the result of a test that it has yet to run.
struct ChoicePoint {
    decisions: usize,
    /// The groups that were still to be solved, as indices into the derivation's candidates.
    groups: Vec<usize>,
    /// The clauses that are left to try, each with its child, last first.
    untried: Vec<(usize, usize)>,
}

/// The way from one candidate to a program. It owns all the candidates that it makes.
pub(crate) struct Derivation<'a, Note> {
    space: &'a mut SearchSpace,
    program: &'a Value,
    candidates: Vec<Candidate>,
    groups: Vec<usize>,
    alternatives: Vec<ChoicePoint>,
    /// The choices so far, in the order of a search that solves groups apart.
    pub(crate) decisions: Vec<Decision<Note>>,
}

impl<'a, Note> Derivation<'a, Note> {
    pub(crate) fn new(space: &'a mut SearchSpace, start: Candidate, program: &'a Value) -> Self {
        let (alternatives, decisions) = (Vec::new(), Vec::new());
        Self { space, program, candidates: vec![start], groups: vec![0], alternatives, decisions }
    }

    /// Whether the program can be reached. `note` is shown each choice.
    pub(crate) fn follow(
        &mut self,
        mut note: impl FnMut(&Choice<'_>) -> Note,
    ) -> Result<bool, Stop> {
        let mut steps = 0..MAX_STEPS;
        while let Some(current) = self.groups.pop() {
            let parts = self.space.split(&self.candidates[current])?;
            if !parts.is_empty() {
                self.groups.extend((self.candidates.len()..).take(parts.len()));
                self.candidates.extend(parts);
                continue;
            }
            let Some(choice) = self.space.choice(&self.candidates[current])? else { continue };
            steps.next().ok_or(Stop::StepLimit)?;
            let open: Vec<usize> = choice.open_clauses().collect();
            let noted = note(&choice);
            let untried = self.agreeing(current, &open)?;
            self.decisions.push((noted, 0));
            let (decisions, groups) = (self.decisions.len(), self.groups.clone());
            self.alternatives.push(ChoicePoint { decisions, groups, untried });
            if !self.take_untried() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn agreeing(&mut self, parent: usize, open: &[usize]) -> Result<Vec<(usize, usize)>, Stop> {
        let mut agreeing = Vec::new();
        for &clause in open.iter().rev() {
            let Some(child) = self.space.child(&self.candidates[parent], clause)? else { continue };
            if self.space.admits(&child, self.program)? {
                agreeing.push((clause, self.candidates.len()));
                self.candidates.push(child);
            } else {
                self.space.release(child);
            }
        }
        Ok(agreeing)
    }

    /// Goes on from the latest choice point that has a clause left, if any has.
    fn take_untried(&mut self) -> bool {
        while let Some(point) = self.alternatives.last_mut() {
            if let Some((clause, child)) = point.untried.pop() {
                self.decisions.truncate(point.decisions);
                self.decisions[point.decisions - 1].1 = clause;
                self.groups.clone_from(&point.groups);
                self.groups.push(child);
                return true;
            }
            self.alternatives.pop();
        }
        self.decisions.clear();
        false
    }

    /// Frees the candidates, in a space that lives on.
    pub(crate) fn release(self) {
        self.candidates.into_iter().for_each(|candidate| self.space.release(candidate));
    }
}
