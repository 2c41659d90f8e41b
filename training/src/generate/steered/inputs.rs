//! Draws inputs by running `inputo` with random choices.

use annai_kanren::{Atom, Value};
use rand::RngExt;

use super::course::{Course, Subject};
use crate::random::{Purpose, Random, stream};
use crate::sampling::{Alphabet, Miss, Walker, holds, substitute};

/// The choices that an input may take beyond those that it aims at and those that it needs.
const SLACK: usize = 16;
/// How many inputs are drawn to learn how many choices one needs, and the most that it may.
const SURVEYED: u64 = 15;
const MAX_NEEDED: usize = 1000;

/// A walker of `inputo`, with about the fewest choices that an input takes.
pub(super) struct Inputs {
    walker: Walker,
    needed: usize,
}

/// What the inputs of one problem have in common.
pub(super) struct Manner {
    pub(super) alphabet: Alphabet,
    style: Vec<f32>,
    /// The most choices that an input aims at.
    reach: usize,
}

impl Inputs {
    pub(super) fn new(walker: Walker) -> Result<Self, Miss> {
        let mut inputs = Self { walker, needed: 0 };
        let style = vec![1.0; inputs.walker.clause_count()];
        let query = inputs.walker.relation.query(Value::NIL, vec![vec![Atom::Unknown(0).into()]]);
        let query = query.map_err(|_| Miss::Fails)?;
        let survey = |most| -> Vec<Result<usize, Miss>> {
            let walker = &inputs.walker;
            let course = Course { walker, subject: Subject::Input, least: 0, most, style: &style };
            let walk = |index| course.walk(&query, &mut stream(Purpose::Calibration, 0, index));
            (0..SURVEYED).map(|index| Ok(walk(index)?.1)).collect()
        };
        let mut walks = survey(SLACK);
        if walks.iter().all(|walk| *walk == Err(Miss::Endless)) {
            walks = survey(MAX_NEEDED);
        }
        inputs.needed = walks.iter().flatten().copied().min().map_or(walks[0], Ok)?;
        Ok(inputs)
    }

    /// A manner for a program of `size` choices, which may well need an input to match.
    pub(super) fn manner(&self, size: usize, alphabet: Alphabet, random: &mut Random) -> Manner {
        let style = self.walker.style_of_spread(random.random_range(0..=2), random);
        let reach = if random.random_bool(0.25) { 0 } else { 3 * size + 8 };
        Manner { alphabet, style, reach: random.random_range(reach / 4..=reach) }
    }

    /// A ground instance of `pattern`.
    pub(super) fn draw(
        &self,
        pattern: &Value,
        manner: &Manner,
        random: &mut Random,
    ) -> Result<Value, Miss> {
        let least = random.random_range(manner.reach / 2..=manner.reach);
        let most = least + SLACK + 2 * self.needed;
        let Manner { style, alphabet, .. } = manner;
        let course = Course { walker: &self.walker, subject: Subject::Input, least, most, style };
        let query =
            |input: &Value| self.walker.relation.query(input.clone(), vec![vec![input.clone()]]);
        let (answer, _) = course.walk(&query(pattern).map_err(|_| Miss::Fails)?, random)?;
        let input = substitute(&answer.term, &alphabet.fill(&answer, 0.0, random));
        let is_free = answer.disequalities.is_empty() && answer.absences.is_empty();
        let is_valid = is_free || query(&input).is_ok_and(|query| holds(&query));
        is_valid.then_some(input).ok_or(Miss::Fails)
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
