//! A problem whose program is known, and the training samples that following that program gives.

use std::sync::Arc;

use annai_guide::{Head, NeuralScorer, Part, Sample};
use annai_kanren::{
    Candidate, Choice, Cost, Frontier, Limits, Relation, ScoreError, Scorer, SearchError,
    SearchSpace, Value,
};
use serde::{Deserialize, Serialize};

use super::TrainError;
use super::text::{Text, rows};
use crate::derivation::Derivation;
use crate::sampling::{Generated, Row, is_refuted, synthesis_query};

/// The steps that a replay may take.
const REPLAY_STEPS: u64 = 1000;
/// The paper's method compares the right candidate with at most this many wrong ones.
const MAX_NEGATIVES: usize = 12;

/// All that is needed to make the same samples again, whatever the network has become since.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Episode {
    program: Text,
    rows: Vec<(Text, Text)>,
    /// For the paper's method: at each step, the wrong candidate that the network liked best.
    #[serde(rename = "detours")]
    best_negatives: Vec<usize>,
}

/// The program that a scorer finds for `rows` within `steps`, if it leaves nothing open.
pub(super) fn attempt(
    evalo: &Relation,
    rows: &[Row],
    scorer: &mut dyn Scorer,
    steps: u64,
) -> Result<Option<Value>, TrainError> {
    let limits = Limits { steps: Some(steps), ..Limits::default() };
    let found = match Frontier::new(&synthesis_query(evalo, rows), limits).next_solution(scorer) {
        Err(SearchError::Scorer(error)) => return Err(TrainError::Scorer(error)),
        found => found.ok().flatten().map(|solution| solution.answer.term),
    };
    Ok(found.filter(|program| program.unknowns().next().is_none()))
}

/// A guide that also takes any clause that finishes at once. A guide alone would never try the
/// short way that it has not learned yet.
struct Eager<'a>(&'a mut NeuralScorer);

impl Scorer for Eager<'_> {
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        self.0.score(choice, costs)?;
        let finishes = |&clause: &usize| {
            choice.child(clause).is_some_and(|child| child.constraints().len() == 0)
        };
        for clause in choice.open_clauses().filter(finishes) {
            costs[clause].score = costs[clause].score.min(0.0);
        }
        Ok(())
    }

    fn wants_groups_apart(&self) -> bool {
        self.0.wants_groups_apart()
    }
}

impl Episode {
    /// Searches with the current guide, on the held-out examples too. Its own program is taught if
    /// that is no longer than the generator's, so it learns to prefer one way, and a short one.
    /// Also says whether it found a program.
    pub(super) fn new(
        evalo: &Relation,
        problem: Generated,
        scorer: &mut NeuralScorer,
        steps: u64,
    ) -> Result<(Self, bool), TrainError> {
        let rows = [&problem.given[..], &problem.held_out].concat();
        let found = attempt(evalo, &rows, &mut Eager(scorer), steps)?;
        let was_solved = found.is_some();
        let shorter =
            found.filter(|found| found.parts().count() <= problem.program.parts().count());
        let program = shorter.unwrap_or(problem.program);
        Ok((Self::of(program, problem.given), was_solved))
    }

    pub(super) fn of(program: Value, rows: Vec<Row>) -> Self {
        let rows = rows.into_iter().map(|(input, output)| (Text(input), Text(output)));
        Self { program: Text(program), rows: rows.collect(), best_negatives: Vec::new() }
    }

    /// Says so if the program no longer fits its examples.
    pub(super) fn refutation(&self, evalo: &Relation) -> Option<String> {
        let program = &self.program.0;
        let has_changed = rows(&self.rows).iter().any(|row| is_refuted(evalo, program, row));
        has_changed.then(|| format!("it gives other results for `{program}`"))
    }

    /// One sample for each real choice on the way to the program.
    pub(super) fn samples(
        &mut self,
        evalo: &Relation,
        scorer: &mut NeuralScorer,
    ) -> Result<Vec<Sample>, TrainError> {
        let limits = Limits { steps: Some(REPLAY_STEPS), ..Limits::default() };
        let space = SearchSpace::new(&synthesis_query(evalo, &rows(&self.rows)), limits);
        let mut replay = Replay { episode: self, space, scorer, samples: Vec::new() };
        let ending = match replay.scorer.network().config().head {
            Head::Clauses => replay.follow_clauses(),
            Head::Candidates => replay.follow_candidates(),
        };
        match ending {
            // A replay that runs out of steps has still made good samples.
            Ok(()) | Err(TrainError::Stopped(_)) => Ok(replay.samples),
            Err(error) => Err(error),
        }
    }
}

struct Replay<'a> {
    episode: &'a mut Episode,
    space: SearchSpace,
    scorer: &'a mut NeuralScorer,
    samples: Vec<Sample>,
}

/// A candidate, with what the paper's method shows of it.
type Shown = (Candidate, Vec<Arc<Part>>);

impl Replay<'_> {
    /// Takes the right clause at each choice, with groups solved apart as in a search.
    fn follow_clauses(&mut self) -> Result<(), TrainError> {
        let Some(root) = self.space.root()? else { return Ok(()) };
        let encoder = self.scorer.encoder();
        let mut derivation = Derivation::new(&mut self.space, root, &self.episode.program.0);
        let ending = derivation.follow(|choice| {
            let open: Vec<usize> =
                choice.open_clauses().map(|clause| encoder.clause_index(choice, clause)).collect();
            let first_index = encoder.clause_index(choice, 0);
            (open.len() > 1).then(|| (shared(encoder.choice(choice)), open, first_index))
        });
        self.samples.extend(derivation.decisions.into_iter().filter_map(|(shown, clause)| {
            let (parts, open, first_index) = shown?;
            Some(Sample::Clauses { parts, open, right: vec![first_index + clause] })
        }));
        Ok(ending.map(drop)?)
    }

    /// Expands two candidates a step, the right one and the best wrong one, as the paper does. So
    /// the network also meets candidates that lie off the right path.
    fn follow_candidates(&mut self) -> Result<(), TrainError> {
        let (mut right, mut negatives) = (self.space.root()?, Vec::<Shown>::new());
        for step in 0.. {
            let Some(parent) = right.take() else { break };
            let mut right_parts = Vec::new();
            for (child, parts) in self.children(&parent)? {
                if right.is_none() && self.space.admits(&child, &self.episode.program.0)? {
                    (right, right_parts) = (Some(child), parts);
                } else if !parts.is_empty() {
                    negatives.push((child, parts));
                }
            }
            negatives.drain(..negatives.len().saturating_sub(MAX_NEGATIVES));
            if right_parts.is_empty() || negatives.is_empty() {
                continue;
            }
            let wrong_parts = negatives.iter().map(|(_, parts)| parts.clone());
            let candidates = [right_parts].into_iter().chain(wrong_parts).collect();
            self.samples.push(Sample::Candidates { candidates, right: vec![0] });
            let (best, _) = negatives.remove(self.best_negative(step, &negatives)?);
            negatives.extend(self.children(&best)?.into_iter().filter(|child| !child.1.is_empty()));
        }
        Ok(())
    }

    fn children(&mut self, parent: &Candidate) -> Result<Vec<Shown>, TrainError> {
        let Some(choice) = self.space.choice(parent)? else { return Ok(Vec::new()) };
        let shown = |clause| {
            Some((clause, shared(self.scorer.encoder().candidate(&choice.child(clause)?))))
        };
        let open: Vec<_> = choice.open_clauses().filter_map(shown).collect();
        let mut children = Vec::new();
        for (clause, parts) in open {
            children.extend(self.space.child(parent, clause)?.map(|child| (child, parts)));
        }
        Ok(children)
    }

    fn best_negative(&mut self, step: usize, negatives: &[Shown]) -> Result<usize, TrainError> {
        if step >= self.episode.best_negatives.len() {
            let mut best = (f32::MIN, 0);
            for (index, (_, parts)) in negatives.iter().enumerate() {
                let score = self.scorer.candidate_score(parts)?;
                best = if score > best.0 { (score, index) } else { best };
            }
            self.episode.best_negatives.resize(step + 1, best.1);
        }
        Ok(self.episode.best_negatives[step].min(negatives.len() - 1))
    }
}

fn shared(parts: Vec<Part>) -> Vec<Arc<Part>> {
    parts.into_iter().map(Arc::new).collect()
}
