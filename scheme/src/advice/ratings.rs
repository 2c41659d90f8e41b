//! From a guide's ratings to the prices of tables and the scores of rules.

use rustc_hash::FxHashMap;

use super::Rated;
use crate::library::{FunctionId, Library};
use crate::rank::WEIGHTS;
use crate::rules::Rules;
use crate::table::{Grammar, PriceList};

/// For each option, the logarithm of how much likelier the examples make it.
#[derive(Default)]
pub(crate) struct Ratings(pub(crate) FxHashMap<String, f32>);

fn levels(rating: f32) -> f32 {
    (-rating).clamp(WEIGHTS.advice.levels[0], WEIGHTS.advice.levels[1])
}

fn repriced(price: u8, rating: f32) -> u8 {
    (f32::from(price) + levels(rating)).round().max(WEIGHTS.advice.least_price) as u8
}

fn surcharge(rating: f32, [least, most]: [f32; 2]) -> f32 {
    (-WEIGHTS.advice.score_per_nat * rating).clamp(least, most)
}

impl Ratings {
    /// How far the rating of an option lies above `centre`, which is not at all if it has none.
    fn above(&self, centre: f32, option: Rated) -> f32 {
        self.0
            .get(&option.to_string())
            .filter(|rating| rating.is_finite())
            .map_or(0.0, |rating| rating - centre)
    }

    /// The rating that would leave the operators as likely in all as their own prices make them.
    fn centre(&self, grammar: &Grammar, option: fn(FunctionId) -> Rated) -> f32 {
        let (mut total, mut rated) = (0.0, 0.0);
        for operator in &grammar.operators {
            let weight =
                (-WEIGHTS.advice.nats_per_level * f32::from(operator.function.price)).exp();
            total += weight;
            rated += weight * self.above(0.0, option(operator.function)).exp();
        }
        f32::ln(rated / total)
    }

    pub(crate) fn apply(&self, grammar: &mut Grammar, rules: &mut Rules) {
        let [outside, inside] =
            [Rated::Function, Rated::InLoop].map(|option| self.centre(grammar, option));
        for operator in &mut grammar.operators {
            let price =
                |centre, option| repriced(operator.function.price, self.above(centre, option));
            operator.prices[PriceList::Advised as usize] =
                price(outside, Rated::Function(operator.function));
            operator.prices[PriceList::AdvisedInLoop as usize] =
                price(inside, Rated::InLoop(operator.function));
        }
        let of_rule = |centre, option: Option<Rated>| {
            surcharge(
                option.map_or(0.0, |option| self.above(centre, option)),
                WEIGHTS.advice.rule_scores,
            )
        };
        rules.surcharge(PriceList::Advised, |clause| {
            of_rule(0.0, clause.rated_as.map(Rated::Function))
        });
        rules.surcharge(PriceList::AdvisedInLoop, |clause| {
            of_rule(inside, clause.rated_as.map(Rated::InLoop))
        });
        for leaf in &mut grammar.fixed {
            if let Some(number) = leaf.values[0].as_integer() {
                leaf.price = repriced(leaf.price, self.above(0.0, Rated::Constant(number)));
            }
        }
        grammar.index_surcharge = levels(self.above(inside, Rated::Index)).round() as i8;
        // The guide has learned when the library makes recursion needless, and `core` has no loops.
        let rating = if grammar.library == Library::Core {
            f32::INFINITY
        } else {
            self.above(0.0, Rated::Recursion)
        };
        grammar.recursion_surcharge = surcharge(rating, WEIGHTS.advice.recursion_scores);
        grammar.is_advised = !self.0.is_empty();
    }
}
