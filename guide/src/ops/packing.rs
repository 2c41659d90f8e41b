//! The layout of a batch of sequences of different lengths, with no padding.

use std::cmp::Reverse;
use std::ops::Range;

use super::Segments;

/// The order in which a sequence is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// Gives each item of each sequence a row: first items first, then second items, and so on.
///
/// Invariant: within a step, sequences are ranked longest first. A sequence therefore has the same
/// rank in every step, and those that have ended are missing from the end.
pub(crate) struct Packing {
    /// The rows of the items at each position.
    steps: Vec<Range<usize>>,
    /// The sequence of each rank.
    ranking: Vec<usize>,
}

impl Packing {
    pub fn new(lengths: &[usize]) -> Self {
        let mut ranking: Vec<usize> = (0..lengths.len()).collect();
        ranking.sort_by_key(|&sequence| Reverse(lengths[sequence]));
        let mut end = 0;
        let steps = (0..lengths.iter().copied().max().unwrap_or(0)).map(|position| {
            let start = end;
            end += ranking.partition_point(|&sequence| lengths[sequence] > position);
            start..end
        });
        Self { steps: steps.collect(), ranking }
    }

    /// The sequence and the position of each row.
    pub fn items(&self) -> impl Iterator<Item = (usize, usize)> {
        self.steps.iter().enumerate().flat_map(|(position, rows)| {
            self.ranking[..rows.len()].iter().map(move |&sequence| (sequence, position))
        })
    }

    /// The rows of each sequence.
    pub fn sequences(&self) -> Segments {
        let mut ranks: Vec<usize> = (0..self.ranking.len()).collect();
        ranks.sort_by_key(|&rank| self.ranking[rank]);
        let rows = |rank| {
            let steps = self.steps.iter().take_while(move |rows| rank < rows.len());
            steps.map(move |rows| rows.start + rank)
        };
        ranks.into_iter().map(rows).collect()
    }

    /// The rows of each step, in reading order.
    pub(super) fn steps(&self, direction: Direction) -> Vec<Range<usize>> {
        match direction {
            Direction::Forward => self.steps.clone(),
            Direction::Backward => self.steps.iter().rev().cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_go_by_position_and_then_by_length() {
        let packing = Packing::new(&[1, 3, 2]);
        let items: Vec<_> = packing.items().collect();
        assert_eq!(items, [(1, 0), (2, 0), (0, 0), (1, 1), (2, 1), (1, 2)]);
        let sequences = packing.sequences();
        assert_eq!(sequences.iter().collect::<Vec<_>>(), [&[2][..], &[0, 3, 5], &[1, 4]]);
    }
}
