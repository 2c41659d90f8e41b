//! Grows the inputs of a problem's examples, by running `inputo` with random choices.

use annai_kanren::{Answer, Value};
use rand::RngExt;

use crate::random::Random;
use crate::sampling::{Alphabet, Extent, HELD_OUT_EXAMPLES, Target, Walker, substitute};

/// The fewest templates that are drawn in search of one of the target's extent.
const ATTEMPTS: usize = 32;

/// A walker of `inputo`.
pub(super) struct Inputs(pub(super) Walker);

/// An input whose atoms are still open, with the clause weights that made it.
struct Template {
    answer: Answer,
    weights: Vec<f32>,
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
        let first = self.template_near(least, target, random)?;
        let varies = !target.is_aimed_at || random.random_bool(0.5);
        let inputs = (0..target.examples + HELD_OUT_EXAMPLES).map(|index| {
            let other = (varies && index > 0)
                .then(|| self.template_like(&first, least, target, random))
                .flatten();
            let template = other.as_ref().unwrap_or(&first.answer);
            substitute(&template.term, &alphabet.fill(template, 0.0, random))
        });
        Some(inputs.collect())
    }

    fn template_near(
        &self,
        least: &Value,
        target: &Target,
        random: &mut Random,
    ) -> Option<Template> {
        let mut best: Option<(usize, Template)> = None;
        for attempt in 0..ATTEMPTS + 4 * target.extent.length {
            let weights = if target.is_aimed_at {
                self.0.draw_weights(None, random)
            } else {
                vec![1.0; self.0.clause_count()]
            };
            let Some(answer) = self.template(least, target, &weights, random) else {
                continue;
            };
            let distance = if target.is_aimed_at {
                Extent::of(&answer.term).distance(target.extent)
            } else {
                0
            };
            if best.as_ref().is_none_or(|best| distance < best.0) {
                best = Some((distance, Template { answer, weights }));
            }
            // An extent that the program rules out is not chased for long.
            if best.as_ref().is_some_and(|best| best.0 <= attempt / 8) {
                break;
            }
        }
        best.map(|(_, template)| template)
    }

    /// Another template by the same weights, with as many arguments.
    fn template_like(
        &self,
        first: &Template,
        least: &Value,
        target: &Target,
        random: &mut Random,
    ) -> Option<Answer> {
        let width = |answer: &Answer| answer.term.as_list().map(|elements| elements.len());
        let mut others =
            (0..4).filter_map(|_| self.template(least, target, &first.weights, random));
        others.find(|other| width(other) == width(&first.answer))
    }

    fn template(
        &self,
        least: &Value,
        target: &Target,
        weights: &[f32],
        random: &mut Random,
    ) -> Option<Answer> {
        let query = self.0.relation.query(least.clone(), vec![vec![least.clone()]]).ok()?;
        let most =
            8 + (target.extent.length + 2) * (target.extent.depth + 1) + least.parts().count();
        // Short walks are by far the likeliest, and cannot make a long list.
        let least_choices = if target.is_aimed_at { target.extent.length } else { 0 };
        let walk =
            self.0.walk(&query, least_choices..=most, |_, clause| weights[clause], random)?;
        Some(walk.answer).filter(|answer| Extent::of(&answer.term).is_within(target.largest))
    }
}
