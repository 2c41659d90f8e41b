//! How much the examples say, against how much an answer claims.
//!
//! There are about `e^(length / 2)` programs of a length. One fits by chance with a probability of
//! `e^-information`. Where the first outweighs the second, a program that fits proves little.

use annai_kanren::{Atom, Value};
use annai_problem::Example;
use annai_synth::{Length, Trust, Work};
use rustc_hash::FxHashSet;

use super::{CONVENTIONS, Feature, Features, WEIGHTS};
use crate::library::Library;

const MAX_PARTS: usize = 4096;

/// The information in the results of some examples, given their arguments, in nats.
#[derive(Clone, Copy)]
pub(crate) struct Evidence(pub(crate) f32);

fn atoms(value: &Value) -> impl Iterator<Item = &Atom> {
    value.parts().take(MAX_PARTS).filter_map(Value::as_atom)
}

/// The atoms that are next to each other in a list within `value`.
fn neighbours(value: &Value) -> impl Iterator<Item = [&Atom; 2]> {
    value.parts().take(MAX_PARTS).filter_map(|part| {
        let (first, rest) = part.as_pair()?;
        Some([first.as_atom()?, rest.as_pair()?.0.as_atom()?])
    })
}

fn information(example: &Example) -> f32 {
    let nats = WEIGHTS.information;
    if example.data().any(|argument| *argument == example.result) {
        return nats.whole_argument;
    }
    let inputs: FxHashSet<&Atom> = example.data().flat_map(atoms).collect();
    let of_input = (inputs.len() as f32).ln().clamp(nats.input_atom[0], nats.input_atom[1]);
    let of_part = |part: &Value| match (part.as_atom(), part.as_i64()) {
        (None, _) => nats.pair,
        (Some(Atom::Nil | Atom::Boolean(_)), _) => nats.bit,
        (Some(atom), _) if inputs.contains(atom) => of_input,
        (_, Some(number)) => {
            (2.0 + number.unsigned_abs() as f32).ln().min(nats.most_of_magnitude) + nats.new_number
        }
        _ => nats.new_atom,
    };
    let copied: FxHashSet<[&Atom; 2]> = example.data().flat_map(neighbours).collect();
    let runs = neighbours(&example.result).filter(|pair| copied.contains(pair));
    let discount =
        runs.map(|[_, item]| (of_part(&item.clone().into()) - nats.copied_item).max(0.0));
    example.result.parts().take(MAX_PARTS).map(of_part).sum::<f32>() - discount.sum::<f32>()
}

impl Evidence {
    pub(crate) fn of(examples: &[Example]) -> Self {
        Self(examples.iter().map(information).sum())
    }

    /// What an answer's length gains for an argument that it ignores.
    pub(crate) fn price_of_neglect(self, examples: &[Example]) -> Length {
        let weights = WEIGHTS.neglect;
        if examples.len() > 1 && examples.iter().all(|example| example.result == examples[0].result)
        {
            return Length::ZERO;
        }
        let is_little = self.0 < weights.much_evidence;
        let price =
            if is_little { weights.with_little_evidence } else { weights.with_much_evidence };
        match examples.iter().map(|example| example.arguments.len()).max() {
            Some(count) if count > weights.few_arguments => Length(price.0 / count as f32),
            _ => price,
        }
    }
}

/// The logarithm of the number of programs of this length.
fn nats(length: Length, library: Library) -> f32 {
    let breadth = if library == Library::Core { WEIGHTS.answer.core_breadth } else { 1.0 };
    CONVENTIONS.nats_per_length * length.0 * breadth
}

impl Features {
    pub(crate) fn trust(&self, library: Library) -> Trust {
        let (weights, length) = (WEIGHTS.trust, Length(self[Feature::Derivation]));
        let (nats, conditionals) = (nats(length, library), self[Feature::Conditionals]);
        let doubt = nats - self[Feature::Evidence];
        let is_hopeless = doubt >= weights.hopeless_doubt
            && length > weights.hopeless_length
            && conditionals > 1.0;
        let is_long = doubt >= weights.doubt && nats > weights.doubtful_nats;
        let is_branchy = doubt + weights.doubt_per_conditional * conditionals > 0.0
            && nats > weights.doubtful_nats_with_conditionals;
        match () {
            () if is_hopeless || self.is_recital() => Trust::None,
            () if is_long || is_branchy => Trust::Doubtful,
            () => Trust::Sound,
        }
    }

    /// The work up to which a shorter answer is worth looking for, if this one took `work`. It is
    /// what it takes to try all shorter ones, as far as this one may be a fluke.
    pub(crate) fn patience(&self, length: Length, library: Library, work: Work) -> Work {
        let (weights, nats) = (WEIGHTS.patience, nats(length, library));
        let of_tests = weights.doubt_per_conditional * self[Feature::Conditionals];
        let doubt = nats - self[Feature::Evidence] + of_tests;
        let to_rule_out = weights.per_shorter_program * nats.exp();
        let worthwhile = weights.at_even_odds * (weights.growth_per_doubt * doubt).exp();
        let unusual = weights.per_unusual_length * (length.0 + of_tests - weights.longest_usual.0);
        let wanted = Work(to_rule_out.min(worthwhile).max(unusual).min(weights.most) as u64);
        wanted.clamp(work * weights.factors[0], (work + weights.start) * weights.factors[1])
    }
}
