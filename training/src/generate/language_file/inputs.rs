//! Draws inputs by running `inputo` with random choices.

use annai_kanren::{Atom, Value};
use rand::RngExt;

use super::sized_walk::{SizedWalk, Subject};
use crate::random::{Purpose, Random, stream};
use crate::sampling::{Alphabet, DrawError, Walker, holds, substitute};

/// The choices that an input may take beyond those that it aims at and those that it needs.
const SLACK: usize = 16;
/// How many inputs are drawn to learn how many choices one needs, and the most that it may.
const CALIBRATION_DRAWS: u64 = 15;
const MAX_NEEDED: usize = 1000;

/// A walker of `inputo`, with about the fewest choices that an input takes.
pub(super) struct Inputs {
    walker: Walker,
    needed: usize,
}

/// What the inputs of one problem have in common.
pub(super) struct InputDistribution {
    pub(super) alphabet: Alphabet,
    weights: Vec<f32>,
    /// The most choices that an input aims at.
    reach: usize,
}

impl Inputs {
    pub(super) fn new(walker: Walker) -> Result<Self, DrawError> {
        let mut inputs = Self { walker, needed: 0 };
        let (walker, weights) = (&inputs.walker, &vec![1.0; inputs.walker.clause_count()]);
        let query = walker.relation.query(Value::NIL, vec![vec![Atom::Unknown(0).into()]]);
        let query = query.map_err(|_| DrawError::Fails)?;
        let trial = |most| -> Vec<Result<usize, DrawError>> {
            let sized_walk = SizedWalk { walker, subject: Subject::Input, least: 0, most, weights };
            let walk = |index| sized_walk.walk(&query, &mut stream(Purpose::Calibration, 0, index));
            (0..CALIBRATION_DRAWS).map(|index| Ok(walk(index)?.1)).collect()
        };
        let mut walks = trial(SLACK);
        if walks.iter().all(|walk| *walk == Err(DrawError::Endless)) {
            walks = trial(MAX_NEEDED);
        }
        inputs.needed = walks.iter().flatten().copied().min().map_or(walks[0], Ok)?;
        Ok(inputs)
    }

    /// A distribution for a program of `size` choices, which may well need an input to match.
    pub(super) fn distribution(
        &self,
        size: usize,
        alphabet: Alphabet,
        random: &mut Random,
    ) -> InputDistribution {
        let weights = self.walker.weights_of_spread(random.random_range(0..=2), random);
        let reach = if random.random_bool(0.25) { 0 } else { 3 * size + 8 };
        InputDistribution { alphabet, weights, reach: random.random_range(reach / 4..=reach) }
    }

    /// A ground instance of `pattern`.
    pub(super) fn draw(
        &self,
        pattern: &Value,
        distribution: &InputDistribution,
        random: &mut Random,
    ) -> Result<Value, DrawError> {
        let least = random.random_range(distribution.reach / 2..=distribution.reach);
        let most = least + SLACK + 2 * self.needed;
        let InputDistribution { weights, alphabet, .. } = distribution;
        let walker = &self.walker;
        let sized_walk = SizedWalk { walker, subject: Subject::Input, least, most, weights };
        let query = |input: &Value| walker.relation.query(input.clone(), vec![vec![input.clone()]]);
        let (answer, _) =
            sized_walk.walk(&query(pattern).map_err(|_| DrawError::Fails)?, random)?;
        let input = substitute(&answer.term, &alphabet.fill(&answer, 0.0, random));
        let is_free = answer.disequalities.is_empty() && answer.absences.is_empty();
        let is_valid = is_free || query(&input).is_ok_and(|query| holds(&query));
        is_valid.then_some(input).ok_or(DrawError::Fails)
    }
}

/// `input` with an unknown in place of about this share of its atoms.
pub(super) fn blanked(input: &Value, share: f64, random: &mut Random) -> Value {
    let mut unknowns = 0;
    input.map_atoms(|atom| {
        unknowns += 1;
        let is_blank = *atom != Atom::Nil && random.random_bool(share);
        if is_blank { Atom::Unknown(unknowns) } else { atom.clone() }.into()
    })
}
