//! Lengths and prices from a prior that was learned from somebody's own programs.

use annai_kanren::{Atom, Value};
use annai_problem::evaluates_to_itself;
use annai_synth::{Prior, VARIABLE, form_of, productions};

use crate::library::{FunctionId, head, instantiate};
use crate::rank::WEIGHTS;
use crate::table::{Grammar, Tables};

const MAX_OPERANDS: usize = 3;

/// What a function's own forms cost, without its operands and whatever it stands in.
fn nats(prior: &dyn Prior, function: FunctionId) -> f32 {
    let operands = [const { Value::Atom(Atom::Unknown(0)) }; MAX_OPERANDS];
    let productions = productions(&instantiate(function.text, &operands), true);
    let own = productions.iter().filter(|production| !production.form.is_empty());
    own.map(|own| {
        prior.cost((!own.parent.is_empty()).then_some((&own.parent, own.position)), &own.form)
    })
    .sum()
}

fn scaled(nats: f32, per_nat: f32) -> u8 {
    (nats * per_nat).round().clamp(WEIGHTS.prior.lengths[0], WEIGHTS.prior.lengths[1]) as u8
}

/// Takes lengths from `prior`, each operand's in the context of its operator.
pub(crate) fn measure_by(prior: &dyn Prior, Tables { grammar, runtime, .. }: &mut Tables) {
    let per_nat = WEIGHTS.prior.length_per_nat;
    for leaf in &mut grammar.fixed {
        let form = match &runtime.heap.export(leaf.values[0]) {
            Some(value @ Value::Atom(atom)) if evaluates_to_itself(value) => form_of(atom, true),
            Some(_) => "quote".into(),
            None => VARIABLE.into(),
        };
        leaf.length = scaled(prior.cost(None, &form), per_nat);
    }
    let heads: Vec<&str> =
        grammar.operators.iter().map(|operator| head(operator.function.text)).collect();
    for (operator, &parent) in grammar.operators.iter_mut().zip(&heads) {
        operator.length = scaled(nats(prior, operator.function), per_nat);
        let change =
            |position, form| prior.cost(Some((parent, position)), form) - prior.cost(None, form);
        let changes = |position| {
            heads.iter().map(|form| (per_nat * change(position, form)).round() as i8).collect()
        };
        operator.contexts = (0..MAX_OPERANDS).map(changes).collect();
    }
    grammar.has_contexts = true;
}

/// Takes prices from `prior`.
pub(crate) fn order_by(prior: &dyn Prior, grammar: &mut Grammar) {
    for operator in &mut grammar.operators {
        let price = scaled(nats(prior, operator.function), WEIGHTS.prior.price_per_nat);
        operator.prices.fill(price.min(WEIGHTS.prior.most_price));
    }
    grammar.is_advised = true;
}
