//! Puts off a candidate whose constraints have been met before.
//!
//! `(car (cons HOLE _))` leaves the same constraints on its hole as the bare hole had, so it adds
//! nothing but another way to write the same program.

use super::Frontier;
use super::agenda::Reached;
use crate::engine::Stop;

/// How many enclosing groups are looked through. A repeat is seldom further away.
const NEARBY_GROUPS: usize = 8;
/// Far more than any one choice costs, so a repeat is tried only when little else is left.
const PENALTY: f32 = 100.0;

impl Frontier {
    /// Adds 100 to the score of a candidate whose pending constraints repeat those of one that was
    /// expanded before, in its own group or one around it. It is not dropped, so no answer is lost.
    pub fn postponing_repeats(self) -> Self {
        Self { postpones_repeats: true, ..self }
    }

    /// The candidate, unless it is a repeat and has been queued for later.
    pub(super) fn unless_repeated(
        &mut self,
        mut reached: Reached,
    ) -> Result<Option<Reached>, Stop> {
        if !self.postpones_repeats {
            return Ok(Some(reached));
        }
        let view = self.space.view(&reached.candidate)?;
        if reached.tally.is_postponed || view.constraints().len() == 0 {
            return Ok(Some(reached));
        }
        let (fingerprint, group) = (view.fingerprint(), self.current_group());
        let around = self.levels.iter().rev().map(|level| level.group).chain([0]);
        if !around.take(NEARBY_GROUPS).any(|group| self.groups[group].seen.contains(&fingerprint)) {
            self.groups[group].seen.insert(fingerprint);
            return Ok(Some(reached));
        }
        reached.tally.score += PENALTY;
        reached.tally.is_postponed = true;
        self.queue_to_settle(group, reached);
        Ok(None)
    }
}
