//! Lengths and prices from a prior that was learned from somebody's own programs.

use annai_kanren::Value;
use annai_synth::{Prior, VARIABLE, form_of, productions};

use crate::print::template::{head, instantiate};
use crate::search::Search;
use crate::table::{Offer, Traits};

const LENGTH_PER_NAT: f32 = 2.0;
/// A prior costs about twice what the usual lengths do, and levels must stay few.
const PRICE_PER_NAT: f32 = 1.0;

/// What an operator's own forms cost, without its operands and whatever it stands in.
fn nats(prior: &dyn Prior, offer: &Offer) -> f32 {
    let operands = [const { Value::Atom(annai_kanren::Atom::Unknown(0)) }; 3];
    let own = productions(&instantiate(offer.operator.name, &operands), true);
    own.iter()
        .filter(|it| !it.form.is_empty())
        .map(|it| {
            prior.cost((!it.parent.is_empty()).then_some((&it.parent, it.position)), &it.form)
        })
        .sum()
}

fn scaled(nats: f32, per_nat: f32) -> u8 {
    (nats * per_nat).round().clamp(2.0, 40.0) as u8
}

impl Search {
    /// The form of each constant and helper, as a prior names it.
    fn fixed_forms(&self) -> Vec<String> {
        let form = |value: Option<Value>| match value {
            Some(Value::Atom(atom)) if annai_problem::evaluates_to_itself(&atom.clone().into()) => {
                form_of(&atom, true)
            }
            Some(_) => "quote".into(),
            None => VARIABLE.into(),
        };
        self.tables
            .grammar
            .fixed
            .iter()
            .map(|leaf| form(self.runtime.heap.export(leaf.values[0])))
            .collect()
    }

    /// Takes lengths from `prior`, each operand's in the context of its operator.
    pub(crate) fn measure_by(&mut self, prior: &dyn Prior) {
        let forms = self.fixed_forms();
        let grammar = &mut self.tables.grammar;
        for (leaf, form) in grammar.fixed.iter_mut().zip(forms) {
            leaf.length = scaled(prior.cost(None, &form), LENGTH_PER_NAT);
        }
        let heads: Vec<&str> =
            grammar.offers.iter().map(|offer| head(offer.operator.name)).collect();
        for (offer, &parent) in grammar.offers.iter_mut().zip(&heads) {
            offer.length = scaled(nats(prior, offer), LENGTH_PER_NAT);
            let change = |position, form| {
                (LENGTH_PER_NAT
                    * (prior.cost(Some((parent, position)), form) - prior.cost(None, form)))
                .round() as i8
            };
            let of_position = |position| heads.iter().map(|form| change(position, form)).collect();
            offer.contexts = (0..Traits::MAX_OPERANDS).map(of_position).collect();
        }
        grammar.has_contexts = true;
        self.lengths = Self::clause_lengths(grammar);
    }

    /// Takes prices from `prior`.
    pub(crate) fn order_by(&mut self, prior: &dyn Prior) {
        for offer in &mut self.tables.grammar.offers {
            offer.prices = [scaled(nats(prior, offer), PRICE_PER_NAT).min(12); 3];
        }
        self.is_advised = true;
    }
}
