//! Branch and bound on description length.

use super::Frontier;

impl Frontier {
    /// Drops each candidate that is `slack` or more longer than the shortest solution of its group.
    /// With a slack of 0, each solution of a group is shorter than the one before.
    pub fn keeping_lengths_within(self, slack: f32) -> Self {
        Self { slack, ..self }
    }

    /// From now on, drops each candidate whose length is `length` or more. Once the search is
    /// exhausted, no shorter answer exists.
    pub fn limit_length(&mut self, length: f32) {
        self.length_limit = length;
    }

    /// The length that a candidate of the current group must stay below.
    pub(super) fn max_length(&self) -> f32 {
        self.levels.last().map_or(self.length_limit, |level| level.max_length)
    }

    /// The same for `group`, which completes a candidate of the current one that is `spent` long.
    pub(super) fn max_length_in(&self, group: usize, spent: f32) -> f32 {
        let lengths = self.groups[group].solutions.iter().map(|found| found.tally.length);
        lengths.map(|length| length + self.slack).fold(self.max_length() - spent, f32::min)
    }
}
