//! Runs a relation with clauses chosen at random, aiming at a number of choices.

use annai_kanren::{Answer, Candidate, Limits, Query, SearchSpace, Shape, Stop, TermView};
use rand::RngExt;

use super::forks::{Forks, restrain, waiting_at};
use crate::random::Random;
use crate::sampling::{ClauseId, DrawError, Walker, shuffled};

/// A walk gives up after this many steps, and this many more for each choice that it aims at.
const PATIENCE: usize = 100;
const PATIENCE_PER_CHOICE: usize = 6;
/// A walk that holds this much has met a relation that never ends.
const MAX_CONSTRAINTS: usize = 1000;
const MAX_MEMORY: usize = 64 << 20;
const MAX_PARTS: usize = 4000;

/// A program that has used up its input may go on only by one clause, again and again. It ends
/// early rather than repeat a clause this often.
const MAX_PADDING: usize = 2;

/// What a walk is building.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// The car of the query's term. Only the choices that write a part of it count, and they are
    /// shared out among its holes.
    Program,
    /// Every choice counts. The walk is left alone between its bounds, since most of a fixed
    /// structure would otherwise take whichever clause is shortest.
    Input,
}

/// A walk avoids ending before `least` choices, and closes what is open from `most` on.
pub(super) struct SizedWalk<'a> {
    pub(super) walker: &'a Walker,
    pub(super) subject: Subject,
    pub(super) least: usize,
    pub(super) most: usize,
    /// A weight for each clause.
    pub(super) weights: &'a [f32],
}

/// A candidate on a walk, with the choices that have counted so far.
struct WalkState {
    candidate: Candidate,
    choices: usize,
    known_parts: usize,
    holes: usize,
    is_finished: bool,
    /// The last clause, and how many times in a row it has been taken since its first.
    run: (ClauseId, usize),
}

impl SizedWalk<'_> {
    /// An answer of `query`, and the number of choices that made it.
    pub(super) fn walk(
        &self,
        query: &Query,
        random: &mut Random,
    ) -> Result<(Answer, usize), DrawError> {
        let limits = Limits { memory: Some(MAX_MEMORY), ..Limits::default() };
        let mut space = SearchSpace::new(query, limits);
        let root = space.root()?.ok_or(DrawError::Fails)?;
        let (mut path, mut dead_ends) = (vec![self.state(&mut space, root, None)?], 0);
        let (mut not_lists, mut forks) = (Vec::new(), Forks::default());
        for _ in 0..PATIENCE + PATIENCE_PER_CHOICE * self.most {
            let latest = path.last().ok_or(DrawError::Fails)?;
            let Some(site) = space.next_site(&latest.candidate)? else {
                let answer = space.answer(&latest.candidate)?;
                let is_done = answer.waiting.is_empty();
                return is_done.then_some((answer, latest.choices)).ok_or(DrawError::Waits);
            };
            let next = match self.tree_weights(&mut space, latest, site, &mut forks)? {
                Some(weights) => self.next(&mut space, latest, site, &weights, random)?,
                None => match self.lengthened(&mut space, latest, site, &mut not_lists, random)? {
                    None => self.next(&mut space, latest, site, self.weights_at(site), random)?,
                    longer => longer,
                },
            };
            match next {
                Some(next) => path.push(next),
                None => {
                    dead_ends += 1;
                    path.truncate(path.len().saturating_sub(random.random_range(1..=dead_ends)));
                }
            }
        }
        Err(DrawError::Endless)
    }

    fn weights_at(&self, site: usize) -> &[f32] {
        &self.weights[self.walker.clauses_at(site)]
    }

    /// The weights of the clauses of `site`, if that makes a tree of an input.
    fn tree_weights(
        &self,
        space: &mut SearchSpace,
        parent: &WalkState,
        site: usize,
        forks: &mut Forks,
    ) -> Result<Option<Vec<f32>>, Stop> {
        if self.subject != Subject::Input {
            return Ok(None);
        }
        let forks = forks.at(space, &parent.candidate, site, self.weights_at(site).len())?;
        Ok(forks.contains(&true).then(|| {
            let mut weights = self.weights_at(site).to_vec();
            restrain(&mut weights, forks, parent.holes, self.most.saturating_sub(parent.choices));
            weights
        }))
    }

    /// A child that makes a list of an input longer, often enough to share the choices that are left
    /// among all its lists. The last would otherwise get them all. A site is a list's if one of its
    /// clauses comes back to it just once, and `not_lists` holds those that have turned out not to be.
    fn lengthened(
        &self,
        space: &mut SearchSpace,
        parent: &WalkState,
        site: usize,
        not_lists: &mut Vec<usize>,
        random: &mut Random,
    ) -> Result<Option<WalkState>, DrawError> {
        let left = self.least.saturating_sub(parent.choices);
        let applies = self.subject == Subject::Input && left > 0 && !not_lists.contains(&site);
        if !applies || random.random_range(0..left) < parent.holes {
            return Ok(None);
        }
        let (clauses, before) =
            (self.walker.clauses_at(site), waiting_at(site, space, &parent.candidate)?);
        for clause in shuffled(self.weights_at(site).iter().copied(), random) {
            let Some(child) = space.child(&parent.candidate, clause)? else { continue };
            if waiting_at(site, space, &child)? == before {
                return self.state(space, child, Some((parent, clauses.start + clause))).map(Some);
            }
        }
        not_lists.push(site);
        Ok(None)
    }

    /// The first child in a random order that suits the size, or else the one with the fewest holes.
    fn next(
        &self,
        space: &mut SearchSpace,
        parent: &WalkState,
        site: usize,
        weights: &[f32],
        random: &mut Random,
    ) -> Result<Option<WalkState>, DrawError> {
        let closes = self.must_close(parent, random);
        let mut fallback: Option<WalkState> = None;
        let clauses = self.walker.clauses_at(site);
        for clause in shuffled(weights.iter().copied(), random) {
            let Some(child) = space.child(&parent.candidate, clause)? else { continue };
            let child = self.state(space, child, Some((parent, clauses.start + clause)))?;
            let suits_size = if closes {
                child.choices == parent.choices || child.holes < parent.holes
            } else {
                let is_padding = self.subject == Subject::Program && child.run.1 >= MAX_PADDING;
                let is_early = child.is_finished && child.choices < self.least;
                !(is_early || is_padding && fallback.is_some())
            };
            if suits_size {
                return Ok(Some(child));
            } else if fallback.as_ref().is_none_or(|best| child.holes < best.holes) {
                fallback = Some(child);
            }
        }
        Ok(fallback)
    }

    /// A hole is closed early about as often as in a tree that is drawn evenly from all of its size.
    /// The first hole would otherwise use up all the choices.
    fn must_close(&self, state: &WalkState, random: &mut Random) -> bool {
        let left = self.most.saturating_sub(state.choices);
        match self.subject {
            Subject::Input => left == 0,
            Subject::Program => left <= state.holes || random.random_range(1..=left) < state.holes,
        }
    }

    fn state(
        &self,
        space: &mut SearchSpace,
        candidate: Candidate,
        origin: Option<(&WalkState, ClauseId)>,
    ) -> Result<WalkState, DrawError> {
        let parent = origin.map(|origin| origin.0);
        let run = origin.map_or((ClauseId::MAX, 0), |(parent, clause)| {
            (clause, if parent.run.0 == clause { parent.run.1 + 1 } else { 0 })
        });
        let is_finished = space.next_site(&candidate)?.is_none();
        let view = space.view(&candidate)?;
        let constraints = view.constraints().len();
        let (known_parts, variables) = match (self.subject, view.program().shape()) {
            (Subject::Program, Shape::Pair(program, _)) => count_parts(program),
            _ => (parent.map_or(0, |parent| parent.known_parts + 1), constraints),
        };
        if constraints > MAX_CONSTRAINTS || known_parts >= MAX_PARTS {
            return Err(DrawError::Endless);
        }
        let choices = parent.map_or(0, |it| it.choices + usize::from(known_parts > it.known_parts));
        // A variable without a constraint is a constant, or a branch that this input never takes.
        let holes = variables.min(constraints);
        Ok(WalkState { candidate, choices, known_parts, holes, is_finished, run })
    }
}

/// The pairs and atoms of a term, up to a bound, and its variables.
pub(super) fn count_parts(term: TermView<'_>) -> (usize, usize) {
    let (mut known, mut variables, mut pending) = (0, 0, vec![term]);
    while let Some(part) = pending.pop().filter(|_| known < MAX_PARTS) {
        let shape = part.shape();
        *(if matches!(shape, Shape::Variable) { &mut variables } else { &mut known }) += 1;
        if let Shape::Pair(car, cdr) = shape {
            pending.extend([cdr, car]);
        }
    }
    (known, variables)
}
