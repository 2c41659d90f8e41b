//! A scorer whose lengths, or lengths and scores, come from a prior.

use annai_kanren::{Choice, Cost, ScoreError, Scorer, TermView};
use annai_synth::{Conventions, Prior, Strategy};

/// What a choice that adds nothing to the program costs when a prior orders the search.
const IDLE_SCORE: f32 = 0.05;
const MAX_PAIRS: usize = 1 << 16;

pub(crate) struct Measured<'a, 'b> {
    pub(crate) strategy: &'a mut Strategy<'b>,
    /// What measures lengths, if they are wanted.
    pub(crate) prior: Option<&'a dyn Prior>,
    pub(crate) conventions: &'a Conventions,
}

impl Measured<'_, '_> {
    /// What each clause adds to the cost of the program under `prior`.
    fn growth(&self, prior: &dyn Prior, choice: &Choice<'_>) -> impl Iterator<Item = f32> {
        let cost = move |term: TermView| {
            term.to_value(MAX_PAIRS).map_or(f32::MAX, |it| self.conventions.cost(prior, &it))
        };
        let before = cost(choice.candidate().program());
        (0..).map(move |clause| {
            choice.child(clause).map_or(0.0, |child| (cost(child.program()) - before).max(0.0))
        })
    }
}

impl Scorer for Measured<'_, '_> {
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        match *self.strategy {
            Strategy::Guided(ref mut guide) => guide.score(choice, costs)?,
            Strategy::Likeliest(prior) => {
                for (cost, growth) in costs.iter_mut().zip(self.growth(prior, choice)) {
                    cost.score = growth + IDLE_SCORE;
                }
            }
            Strategy::Interleaving | Strategy::Advised(_) => {}
        }
        if let Some(prior) = self.prior {
            for (cost, growth) in costs.iter_mut().zip(self.growth(prior, choice)) {
                cost.length = growth;
            }
        }
        Ok(())
    }

    fn wants_groups_apart(&self) -> bool {
        !matches!(&self.strategy, Strategy::Guided(guide) if !guide.wants_groups_apart())
    }
}
