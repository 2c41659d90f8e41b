//! Grows the inputs of a problem's examples, by running `inputo` with random choices.

use annai_kanren::{Answer, Value};
use rand::RngExt;

use crate::random::Random;
use crate::sampling::{Alphabet, HELD_OUT_EXAMPLES, Shape, Target, Walker, substitute};

/// The fewest outlines that are drawn in search of one of the target's shape.
const ATTEMPTS: usize = 32;

/// A walker of `inputo`.
pub(super) struct Inputs(pub(super) Walker);

/// An input whose atoms are still open, with the style that made it.
struct Outline {
    answer: Answer,
    style: Vec<f32>,
}

impl Inputs {
    /// The inputs of the given and the held-out examples, each an instance of `least`. In half of
    /// all problems they differ in their atoms alone.
    pub(super) fn draw(
        &self,
        least: &Value,
        alphabet: &Alphabet,
        target: &Target,
        random: &mut Random,
    ) -> Option<Vec<Value>> {
        let first = self.outline_near(least, target, random)?;
        let varies = !target.is_aimed_at || random.random_bool(0.5);
        let inputs = (0..target.examples + HELD_OUT_EXAMPLES).map(|index| {
            let other = (varies && index > 0)
                .then(|| self.outline_like(&first, least, target, random))
                .flatten();
            let outline = other.as_ref().unwrap_or(&first.answer);
            substitute(&outline.term, &alphabet.fill(outline, 0.0, random))
        });
        Some(inputs.collect())
    }

    fn outline_near(&self, least: &Value, target: &Target, random: &mut Random) -> Option<Outline> {
        let mut best: Option<(usize, Outline)> = None;
        for attempt in 0..ATTEMPTS + 4 * target.shape.length {
            let style = if target.is_aimed_at {
                self.0.style(None, random)
            } else {
                vec![1.0; self.0.clause_count()]
            };
            let Some(answer) = self.outline(least, target, &style, random) else { continue };
            let distance =
                if target.is_aimed_at { Shape::of(&answer.term).distance(target.shape) } else { 0 };
            if best.as_ref().is_none_or(|best| distance < best.0) {
                best = Some((distance, Outline { answer, style }));
            }
            // A shape that the program rules out is not chased for long.
            if best.as_ref().is_some_and(|best| best.0 <= attempt / 8) {
                break;
            }
        }
        best.map(|(_, outline)| outline)
    }

    /// Another outline in the same style, with as many elements at the top: a function's arguments.
    fn outline_like(
        &self,
        first: &Outline,
        least: &Value,
        target: &Target,
        random: &mut Random,
    ) -> Option<Answer> {
        let width = |answer: &Answer| answer.term.as_list().map(|elements| elements.len());
        let mut others = (0..4).filter_map(|_| self.outline(least, target, &first.style, random));
        others.find(|other| width(other) == width(&first.answer))
    }

    fn outline(
        &self,
        least: &Value,
        target: &Target,
        style: &[f32],
        random: &mut Random,
    ) -> Option<Answer> {
        let query = self.0.relation.query(least.clone(), vec![vec![least.clone()]]).ok()?;
        let most = 8 + (target.shape.length + 2) * (target.shape.depth + 1) + least.parts().count();
        // Short walks are by far the likeliest, and cannot make a long list.
        let least_choices = if target.is_aimed_at { target.shape.length } else { 0 };
        let walk = self.0.walk(&query, least_choices..=most, |_, clause| style[clause], random)?;
        Some(walk.answer).filter(|answer| Shape::of(&answer.term).is_within(target.largest))
    }
}
