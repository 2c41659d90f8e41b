//! Looks for one wrong example, where none was allowed.

use super::{Candidate, Fitting};
use crate::synthesis::{Aims, Rejection, SynthesisError, Trust};

/// An example is suspected if a program that fails only that is shorter by its price.
/// Looking for one takes this effort at most, and far less if the answer in hand seems sound.
const SUSPICION_EFFORT: u64 = 300_000_000;

impl Fitting<'_, '_> {
    /// The example to blame, if a program that is to be trusted fits all but that one.
    pub(super) fn suspect(&mut self) -> Result<Option<Rejection>, SynthesisError> {
        if self.task.problem.examples().len() < 4 || self.clock.check().is_err() {
            return Ok(None);
        }
        let price = self.task.price_of_error();
        let (longest, effort) = match self.candidates.first().map(|best| &best.found) {
            Some(best) if best.trust == Trust::Sound => {
                (best.length - price, self.effort / 8 + SUSPICION_EFFORT / 100)
            }
            best => (best.map_or(f32::INFINITY, |best| best.length - price), SUSPICION_EFFORT),
        };
        // Only the language whose answers can patch an example is asked when it has one.
        if longest < 0.3 * price || longest.is_finite() && !self.task.language.is_scheme() {
            return Ok(None);
        }
        self.max_cost = longest + price;
        self.task.aims = Aims { noise: true, prior: self.task.aims.prior, ..Aims::default() };
        (self.candidates, self.share) = (Vec::new(), if self.jury.sees_all() { 1.0 } else { 0.8 });
        let steps = self.clock.steps;
        let (_, verdict) = self.fit_noisy(effort)?;
        let total = self.task.problem.examples().len();
        let rejections = verdict.filter(|it| it.passed + 1 == total).map(|it| it.rejections);
        self.clock.steps = steps;
        let is_better =
            |best: &Candidate| best.found.trust == Trust::Sound && best.found.length <= longest;
        let is_blamed =
            |it: &Vec<_>| it.len() == 1 && self.candidates.first().is_some_and(is_better);
        Ok(rejections.filter(is_blamed).and_then(|mut only| only.pop()))
    }
}
