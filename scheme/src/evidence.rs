//! How much the examples say, against how much an answer claims.
//!
//! There are about `e^(length / 2)` programs of a length. One fits by chance with a probability of
//! `e^-information`. Where the first outweighs the second, a program that fits proves little.

use annai_kanren::{Atom, Value};
use annai_problem::{Argument, Example};
use annai_synth::Trust;
use rustc_hash::FxHashSet;

use super::Library;

const NATS_PER_LENGTH: f32 = 0.5;
/// The share of that which the few operators of `core` come to.
const CORE_BREADTH: f32 = 0.7;
/// The search goes on until it has done between these multiples of the work of its best answer.
const PATIENCE: [u64; 2] = [4, 1000];
/// Within them, it goes on for an answer that may be a fluke, up to what it takes to try all shorter.
const WORK_AT_EVEN_ODDS: f32 = 1e8;
const WORK_PER_PROGRAM: f32 = 1.1e4;
const MAX_WORK_ON_DOUBT: f32 = 4e9;
/// Few people ask for a program beyond this length, so however well it fits, it may be a detour.
const LENGTH_OF_SPRAWL: f32 = 40.0;
const WORK_PER_SPRAWL: f32 = 1.5e7;
/// The first answers come so early that their work says nothing of the problem.
const WORK_OF_START: u64 = 1_000_000;
/// A test rests on one bit for each row, however much the rest of the results say.
const DOUBT_PER_CONDITIONAL: f32 = 4.0;
/// The information in an item that was copied along with the one before it.
const COPIED_ITEM: f32 = 0.2;
const FEW_ARGUMENTS: usize = 4;
const MAX_PARTS: usize = 4096;

/// The information in the results of some examples, given their arguments, in nats.
#[derive(Clone, Copy)]
pub(super) struct Evidence(f32);

fn atoms(value: &Value) -> FxHashSet<&Atom> {
    value.parts().take(MAX_PARTS).filter_map(Value::as_atom).collect()
}

/// The atoms that are next to each other in a list within `value`.
fn neighbours(value: &Value) -> impl Iterator<Item = [&Atom; 2]> {
    value.parts().take(MAX_PARTS).filter_map(|part| {
        let (first, rest) = part.as_pair()?;
        Some([first.as_atom()?, rest.as_pair()?.0.as_atom()?])
    })
}

fn information(example: &Example) -> f32 {
    let arguments = || example.arguments.iter().filter_map(Argument::as_data);
    let inputs: FxHashSet<&Atom> = arguments().flat_map(atoms).collect();
    let of_part = |part: &Value| match (part.as_atom(), part.as_i64()) {
        (None, _) => 0.1,
        (Some(Atom::Nil | Atom::Boolean(_)), _) => 0.7,
        (Some(atom), _) if inputs.contains(atom) => (inputs.len() as f32).ln().clamp(0.7, 1.6),
        (_, Some(number)) => (2.0 + number.unsigned_abs() as f32).ln().min(4.0) + 0.3,
        _ => 1.1,
    };
    // An item that follows the same one as in an argument was likely copied along with it.
    let copied: FxHashSet<[&Atom; 2]> = arguments().flat_map(neighbours).collect();
    let runs = neighbours(&example.result).filter(|pair| copied.contains(pair));
    let discount = runs.map(|[_, item]| (of_part(&item.clone().into()) - COPIED_ITEM).max(0.0));
    match arguments().any(|argument| *argument == example.result) {
        true => 1.0,
        false => {
            example.result.parts().take(MAX_PARTS).map(of_part).sum::<f32>() - discount.sum::<f32>()
        }
    }
}

/// Whether an answer is little more than a table of the examples, if each of the `recited` constants
/// is there for one of them. Symbols may be labels, of which each is rightly checked just once.
pub(super) fn is_recital(examples: &[Example], recited: &[Value]) -> bool {
    let labels = recited.iter().filter(|constant| constant.as_symbol().is_some()).count();
    let others = recited.len() - labels;
    others >= 2 && 2 * others >= examples.len()
        || recited.len() >= 3 && 4 * recited.len() >= 3 * examples.len()
}

impl Evidence {
    pub(super) fn of(examples: &[Example]) -> Self {
        Self(examples.iter().map(information).sum())
    }

    /// How far an answer can be trusted that took `work` to find, and the work up to which a
    /// shorter one is worth looking for.
    pub(super) fn weigh(
        self,
        library: Library,
        length: f32,
        conditionals: usize,
        work: u64,
    ) -> (Trust, u64) {
        let nats =
            NATS_PER_LENGTH * length * if library == Library::Core { CORE_BREADTH } else { 1.0 };
        // The logarithm of the number of programs of this length that fit by chance.
        let doubt = nats - self.0;
        let trust = match doubt {
            15.0.. if length > 55.0 && conditionals > 1 => Trust::None,
            3.0.. if nats > 8.0 => Trust::Doubtful,
            _ if doubt + 3.0 * conditionals as f32 > 0.0 && nats > 10.0 => Trust::Doubtful,
            _ => Trust::Sound,
        };
        let of_tests = DOUBT_PER_CONDITIONAL * conditionals as f32;
        let to_rule_out = WORK_PER_PROGRAM * nats.exp();
        let worthwhile = WORK_AT_EVEN_ODDS * (0.5 * (doubt + of_tests)).exp();
        let sprawl = WORK_PER_SPRAWL * (length + of_tests - LENGTH_OF_SPRAWL);
        let wanted = to_rule_out.min(worthwhile).max(sprawl).min(MAX_WORK_ON_DOUBT) as u64;
        (trust, wanted.clamp(PATIENCE[0] * work, PATIENCE[1].saturating_mul(work + WORK_OF_START)))
    }

    /// What an answer's length gains for an argument that it ignores. Examples that say much rule
    /// such answers out by themselves, or else the argument really does not matter.
    /// Of many arguments, it is no surprise that some do not.
    pub(super) fn price_of_neglect(self, arguments: usize) -> f32 {
        let price = if self.0 < 16.0 { 10.0 } else { 3.0 };
        if arguments > FEW_ARGUMENTS { price / arguments as f32 } else { price }
    }
}
