//! From a guide's ratings to the prices of tables and the scores of rules.

use annai_kanren::ScoreError;
use annai_problem::Problem;
use annai_synth::Rater;
use rustc_hash::FxHashMap;

use super::{IN_LOOP, INDEX, RECURSION, constant_option, describe};
use crate::Library;
use crate::rules::{CLAUSES, Clause, Rule};
use crate::search::Search;
use crate::table::Offer;

/// An option moves by a level for each nat of its rating, within these bounds.
const LEVELS: [f32; 2] = [-2.0, 4.0];
const LEAST_PRICE: f32 = 2.0;
/// A rule that is rated highly gains little, or it would find long flukes before short answers.
const RULE_SCORES: [f32; 2] = [-0.25, 2.5];
const RECURSION_SCORES: [f32; 2] = [-0.25, 1.5];
const SCORE_PER_NAT: f32 = 1.2;
const NATS_PER_LEVEL: f32 = 0.5;

/// For each option, the logarithm of how much likelier the examples make it.
struct Ratings(FxHashMap<String, f32>);

impl Ratings {
    fn get(&self, name: &str, suffix: &str) -> Option<f32> {
        self.0.get(&[name, suffix].concat()).copied().filter(|rating| rating.is_finite())
    }

    /// The rating that would leave `offers` as likely in all as their own prices make them.
    fn centre(&self, offers: &[Offer], suffix: &str) -> f32 {
        let (mut total, mut rated) = (0.0, 0.0);
        for Offer { operator, .. } in offers {
            let weight = (-NATS_PER_LEVEL * f32::from(operator.price)).exp();
            total += weight;
            rated += weight * self.get(operator.name, suffix).map_or(1.0, f32::exp);
        }
        f32::ln(rated / total)
    }

    /// How far the rating of an option lies above `centre`, which is not at all if it has none.
    fn above(&self, centre: f32, name: &str, suffix: &str) -> f32 {
        self.get(name, suffix).map_or(0.0, |rating| rating - centre)
    }
}

fn levels(rating: f32) -> f32 {
    (-rating).clamp(LEVELS[0], LEVELS[1])
}

fn repriced(price: u8, rating: f32) -> u8 {
    (f32::from(price) + levels(rating)).round().max(LEAST_PRICE) as u8
}

fn surcharge(rating: f32, [least, most]: [f32; 2]) -> f32 {
    (-SCORE_PER_NAT * rating).clamp(least, most)
}

/// The operator whose rating stands for that of a rule.
fn operator_of(clause: &Clause) -> Option<&'static str> {
    clause
        .operator
        .or(matches!(clause.rule, Rule::Cover | Rule::Split | Rule::Cases).then_some("if"))
}

impl Search {
    /// Sets the prices by what `guide` makes of the problem's examples.
    pub(crate) fn take_advice(
        &mut self,
        guide: Option<&dyn Rater>,
        problem: &Problem,
    ) -> Result<(), ScoreError> {
        // The examples of a sketch show what its fixed parts do, and little of its holes.
        if self.start.bare_hole.is_none() {
            return Ok(());
        }
        let ratings = guide.map(|it| it.rate(&describe(problem.examples()))).transpose()?;
        let ratings = Ratings(ratings.into_iter().flatten().collect());
        self.is_advised = !ratings.0.is_empty();
        let [outside, inside] =
            ["", IN_LOOP].map(|suffix| ratings.centre(&self.tables.grammar.offers, suffix));
        self.price_operators(0, |name| ratings.above(outside, name, ""));
        self.price_operators(1, |name| ratings.above(inside, name, IN_LOOP));
        self.score_rules(0, |name| ratings.above(0.0, name, ""));
        self.score_rules(1, |name| ratings.above(inside, name, IN_LOOP));
        let grammar = &mut self.tables.grammar;
        for leaf in &mut grammar.fixed {
            if let number @ Some(_) = leaf.values[0].as_integer() {
                leaf.price = repriced(leaf.price, ratings.above(0.0, &constant_option(number), ""));
            }
        }
        grammar.index_surcharge = levels(ratings.above(inside, INDEX, "")).round() as i8;
        // The guide has learned when the library makes recursion needless, and `core` has no loops.
        let rating = match grammar.library {
            Library::Standard => ratings.above(0.0, RECURSION, ""),
            Library::Core => f32::INFINITY,
        };
        self.recursion_surcharge = surcharge(rating, RECURSION_SCORES);
        Ok(())
    }

    fn price_operators(&mut self, tariff: usize, rating: impl Fn(&str) -> f32) {
        for Offer { operator, prices, .. } in &mut self.tables.grammar.offers {
            prices[tariff] = repriced(operator.price, rating(operator.name));
        }
    }

    fn score_rules(&mut self, tariff: usize, rating: impl Fn(&str) -> f32) {
        for (score, clause) in self.scores[tariff].iter_mut().zip(&CLAUSES) {
            let rating = operator_of(clause).map_or(0.0, &rating);
            *score = (*score + surcharge(rating, RULE_SCORES)).max(0.0);
        }
    }
}
