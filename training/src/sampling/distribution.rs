//! What kind of problems to draw, and the measures by which they are told apart.

use std::ops::RangeInclusive;

use annai_kanren::Value;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::GenerateError;
use crate::random::Random;

/// The ranges that problems are spread over. None is empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distribution {
    /// The number of choices that make the program.
    pub size: RangeInclusive<usize>,
    /// How deeply lists nest in an argument. An atom has depth 0.
    pub depth: RangeInclusive<usize>,
    /// The length of the longest list in an argument.
    pub length: RangeInclusive<usize>,
    /// The number of examples that the search is given.
    pub examples: RangeInclusive<usize>,
    /// The number of distinct atoms. It is spread evenly on a logarithmic scale.
    pub atoms: RangeInclusive<usize>,
    /// Whether each problem aims at its own point in these ranges. If not, every clause is equally
    /// likely and the first draw within the upper bounds is kept, which favours tiny problems.
    pub evened_out: bool,
}

impl Default for Distribution {
    /// The small problems that guides train on.
    fn default() -> Self {
        Self {
            size: 1..=20,
            depth: 0..=8,
            length: 0..=14,
            examples: 1..=6,
            atoms: 2..=100,
            evened_out: true,
        }
    }
}

/// What one problem aims at. Unless it `is_aimed_at`, only the upper bounds matter.
pub(crate) struct Target {
    pub(crate) is_aimed_at: bool,
    pub(crate) sizes: RangeInclusive<usize>,
    pub(crate) extent: Extent,
    pub(crate) largest: Extent,
    pub(crate) examples: usize,
    pub(crate) atoms: usize,
}

impl Distribution {
    /// The most that any range may reach. Drawing time grows with the square of the size.
    pub const MAX: usize = 300;

    /// Problems of these sizes, with whatever inputs a language file's `inputo` gives.
    pub(crate) fn of_any_input(size: RangeInclusive<usize>) -> Self {
        let (depth, length) = (0..=Self::MAX, 0..=Self::MAX);
        Self { size, depth, length, examples: 2..=6, atoms: 4..=100, evened_out: true }
    }

    /// Fails on the first range that is empty, or lies outside what can be drawn.
    pub(crate) fn check(&self) -> Result<(), GenerateError> {
        let Self { size, depth, length, examples, atoms, .. } = self;
        let ranges = [
            ("size", size, 1),
            ("depth", depth, 0),
            ("length", length, 0),
            ("examples", examples, 1),
            ("atoms", atoms, 1),
        ];
        let is_invalid = |range: &RangeInclusive<usize>, least| {
            range.is_empty() || *range.start() < least || *range.end() > Self::MAX
        };
        let invalid = ranges.into_iter().find(|(_, range, least)| is_invalid(range, *least));
        invalid.map_or(Ok(()), |(name, _, least)| Err(GenerateError::Range { name, least }))
    }

    pub(crate) fn target(&self, random: &mut Random) -> Target {
        let mut pick = |range: &RangeInclusive<usize>| {
            if self.evened_out { random.random_range(range.clone()) } else { *range.end() }
        };
        let (size, examples) = (pick(&self.size), pick(&self.examples));
        let extent = Extent { depth: pick(&self.depth), length: pick(&self.length) };
        let (fewest, most) = (*self.atoms.start() as f64, *self.atoms.end() as f64);
        let scale = if self.evened_out { random.random::<f64>() } else { 1.0 };
        let slack = if self.evened_out { size / 8 } else { size };
        Target {
            is_aimed_at: self.evened_out,
            sizes: (size - slack).max(*self.size.start())..=(size + slack).min(*self.size.end()),
            extent,
            largest: Extent { depth: *self.depth.end(), length: *self.length.end() },
            examples,
            atoms: (fewest * (most / fewest).powf(scale)).round() as usize,
        }
    }
}

/// The depth and length of an input, over all its elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// How deeply lists nest.
    pub depth: usize,
    /// The length of the longest list.
    pub length: usize,
}

impl Extent {
    /// The input is itself a list, of arguments, which does not count.
    pub(crate) fn of(input: &Value) -> Self {
        let mut extent = Self::default();
        let mut pending = vec![(input, 0, 0)];
        while let Some((part, depth, position)) = pending.pop() {
            let Some((car, cdr)) = part.as_pair() else { continue };
            if depth > 0 {
                extent = Self {
                    depth: extent.depth.max(depth),
                    length: extent.length.max(position + 1),
                };
            }
            pending.extend([(cdr, depth, position + 1), (car, depth + 1, 0)]);
        }
        extent
    }

    /// The extent of an input that is one value.
    pub(crate) fn of_whole(input: &Value) -> Self {
        Self::of(&Value::list([input.clone()]))
    }

    pub(crate) fn is_within(self, bound: Self) -> bool {
        self.depth <= bound.depth && self.length <= bound.length
    }

    pub(crate) fn distance(self, other: Self) -> usize {
        2 * self.depth.abs_diff(other.depth) + self.length.abs_diff(other.length)
    }
}
