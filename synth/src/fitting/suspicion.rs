//! Looks for one wrong example, where none was allowed.

use super::{Candidate, Fitting};
use crate::{Aims, Length, Rejection, SynthesisError, Trust, Work};

/// An example is suspected if a program that fails only that is shorter by its price.
/// Looking for one takes this work at most.
const SUSPICION_WORK: Work = Work(300_000_000);
/// If the answer in hand seems sound, it takes this work, and one part in so many of that so far.
const SOUND_WORK: Work = Work(3_000_000);
const SOUND_SHARE: u64 = 8;
/// Among fewer examples, none can be told to be the wrong one.
const MIN_EXAMPLES: usize = 4;
/// No program is shorter than this share of an error's price.
const MIN_LENGTH: f32 = 0.3;
/// The share of the time for searches, where the answer must also be checked on many examples.
const SEARCH_SHARE: f64 = 0.8;

impl Fitting<'_, '_> {
    /// The example to blame, if a program that is to be trusted fits all but that one.
    pub(super) fn suspect(&mut self) -> Result<Option<Rejection>, SynthesisError> {
        if self.task.problem.examples().len() < MIN_EXAMPLES || self.clock.check().is_err() {
            return Ok(None);
        }
        let price = self.price_of_error();
        let (longest, work) = match self.candidates.first().map(|best| &best.found) {
            Some(best) if best.trust == Trust::Sound => {
                (best.length - price, self.work / SOUND_SHARE + SOUND_WORK)
            }
            best => (best.map_or(Length::INFINITY, |best| best.length - price), SUSPICION_WORK),
        };
        // Only a language whose answers can patch an example is asked when it has one.
        if longest < price * MIN_LENGTH
            || longest < Length::INFINITY && !self.conventions().gives_up
        {
            return Ok(None);
        }
        self.max_cost = longest + price;
        self.task.aims = Aims { noise: true, prior: self.task.aims.prior, ..Aims::default() };
        (self.candidates, self.share) =
            (Vec::new(), if self.verifier.sees_all() { 1.0 } else { SEARCH_SHARE });
        let steps = self.clock.steps;
        let (_, tally) = self.fit_noisy(work)?;
        let total = self.task.problem.examples().len();
        let rejections = tally.filter(|it| it.passed + 1 == total).map(|it| it.rejections);
        self.clock.steps = steps;
        let is_better =
            |best: &Candidate| best.found.trust == Trust::Sound && best.found.length <= longest;
        let is_blamed =
            |it: &Vec<_>| it.len() == 1 && self.candidates.first().is_some_and(is_better);
        Ok(rejections.filter(is_blamed).and_then(|mut only| only.pop()))
    }
}
