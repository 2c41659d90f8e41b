//! The seam between the search and whatever steers it.

use smallvec::{SmallVec, smallvec};

use super::Oracle;
use super::record::Parts;
use super::view::{CandidateView, Site, Surroundings};
use crate::engine::store::{Tag, Term};

/// A goal with more parts than this is taken to grow at every choice, to spare the look.
const MAX_GOAL_PARTS: usize = 4096;

/// A candidate whose next constraint is about to be unfolded into its clauses.
pub struct Choice<'a> {
    candidate: CandidateView<'a>,
    /// What the candidate's group must determine.
    goal: Term,
    focus: usize,
    /// The record of each clause's child, if that survives propagation.
    children: Vec<Option<Term>>,
    /// The work of propagation in all children.
    pub(super) unfoldings: usize,
    pub(super) score: f32,
}

impl<'a> Choice<'a> {
    pub(super) fn new(
        surroundings: Surroundings<'a>,
        record: Term,
        focus: usize,
        children: Vec<Option<Term>>,
        unfoldings: usize,
    ) -> Self {
        let (candidate, goal) =
            (CandidateView::new(surroundings, record), Parts::of(surroundings.heap, record).goal);
        Self { candidate, goal, focus, children, unfoldings, score: 0.0 }
    }

    /// Whether every open clause leaves the program as it is.
    pub(super) fn is_idle(&self) -> bool {
        let heap = self.candidate.surroundings.heap;
        let is_written = |hole: Term| {
            let mut children = self.children.iter().flatten();
            children.any(|&child| Parts::of(heap, child).state.walk(heap, hole) != hole)
        };
        let mut pending: SmallVec<[Term; 16]> = smallvec![self.goal];
        for _ in 0..MAX_GOAL_PARTS {
            let Some(part) = pending.pop() else { return true };
            let part = self.candidate.state.walk(heap, part);
            if part.is(Tag::Pair) {
                pending.extend(heap.load::<2>(part));
            } else if part.is_variable() && is_written(part) {
                return false;
            }
        }
        false
    }

    /// The partial program and its pending constraints.
    pub fn candidate(&self) -> &CandidateView<'a> {
        &self.candidate
    }

    /// The index, among the candidate's constraints, of the one that is unfolded.
    pub fn focus(&self) -> usize {
        self.focus
    }

    /// The disjunction that is unfolded.
    pub fn site(&self) -> Site<'a> {
        let surroundings = self.candidate.surroundings;
        let (site, _) = surroundings.heap.site_and_label(self.candidate.constraints[self.focus]);
        Site::new(surroundings.code, site)
    }

    /// The clauses that all examples allow, as far as propagation can tell.
    pub fn open_clauses(&self) -> impl Iterator<Item = usize> {
        (0..self.children.len()).filter(|&clause| self.children[clause].is_some())
    }

    /// The candidate that an open clause leads to.
    pub fn child(&self, clause: usize) -> Option<CandidateView<'a>> {
        let record = self.children.get(clause).copied().flatten()?;
        Some(CandidateView::new(self.candidate.surroundings, record))
    }

    /// The sum of the scores that led to the candidate, within its group.
    pub fn score(&self) -> f32 {
        self.score
    }
}

/// What taking a clause adds to a candidate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Orders the search, lowest sum first. To keep the search complete, keep it above some
    /// positive amount, and finite: an infinite score closes the clause. Where no clause adds to
    /// the program, only the differences count, and the search adds a price for its own work.
    pub score: f32,
    /// Adds to the program's description length, which is reported and does not order the search.
    pub length: f32,
}

/// Why a scorer could not score.
pub type ScoreError = Box<dyn std::error::Error + Send + Sync>;

/// Steers a [`Frontier`](super::Frontier).
pub trait Scorer {
    /// Sets the cost of each open clause. `costs` has an entry for each of the site's clauses, which
    /// starts as a score and a length of 1.
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError>;

    /// What answers the goals that are written in Rust. Without one, they have no answers.
    fn oracle(&mut self) -> Option<&mut dyn Oracle> {
        None
    }

    /// Whether constraints that share no variable are solved apart. A scorer that judges whole
    /// candidates against each other needs them kept together.
    fn wants_groups_apart(&self) -> bool {
        true
    }
}

/// A scorer that looks at nothing but the clause.
#[derive(Clone, Debug, Default)]
pub struct ConstantCosts {
    /// By site and clause. A clause without an entry costs 1.
    scores: Vec<Vec<f32>>,
}

impl ConstantCosts {
    /// Gives every clause the same cost, so that programs are tried in order of size.
    pub fn uniform() -> Self {
        Self::default()
    }

    /// Gives each clause of `relation` the score that `score_of` returns for its name.
    pub fn new(relation: &crate::Relation, score_of: impl Fn(&str) -> f32) -> Self {
        Self {
            scores: relation.sites().map(|site| site.clauses().map(&score_of).collect()).collect(),
        }
    }
}

impl Scorer for ConstantCosts {
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        let scores = self.scores.get(choice.site().index()).into_iter().flatten();
        costs.iter_mut().zip(scores).for_each(|(cost, &score)| cost.score = score);
        Ok(())
    }
}
