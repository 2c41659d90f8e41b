//! From a solution of the relation to an answer: pruned, printed and weighed.

use annai_kanren::Value;
use annai_problem::{HOLE, Problem};
use annai_synth::{Aims, Found, Length, Note, Size, Trust, Work};

use super::Search;
use crate::print::{Tidier, complete};
use crate::rank::{CONVENTIONS, Feature, Features, WEIGHTS};
use crate::sketch::Solution;

/// An answer nests no deeper than this, which the recursion of printing relies on.
const MAX_NESTING: usize = 700;

/// `term` is the number of examples that were given up, and then the fillings. `length` is what the
/// scheduler has counted for it, if it counts.
pub(super) fn found(
    search: &mut Search,
    problem: &Problem,
    aims: &Aims,
    term: &Value,
    length: Option<Length>,
) -> Option<Found> {
    let (given_up, unpruned) = term.as_pair().filter(|_| nesting(term) < MAX_NESTING)?;
    let (start, given_up) = (&search.sketches.start, given_up.as_i64()? as f32);
    let mut solution = Solution::new(&mut search.tables.runtime, start, unpruned)?;
    if aims.draws.is_none() {
        solution.prune();
    }
    let (recited, fillings) = (solution.recited(problem), solution.fillings);
    let mut tidier = Tidier::new(&search.tables.grammar);
    let tidy = |filling| {
        if filling == &start.unreached { Value::symbol(HOLE) } else { tidier.tidy(filling) }
    };
    let texts: Vec<Value> = fillings.iter().map(tidy).collect();
    let cost = |prior| texts.iter().map(|text| CONVENTIONS.cost(prior, text)).sum::<f32>();
    let (size, labels) =
        (cost(&Size) as usize, recited.iter().filter_map(Value::as_symbol).count());
    let derivation = length.map_or(CONVENTIONS.length_of_size(size), |all| {
        all - CONVENTIONS.error_length(aims) * given_up
    });
    let features = Features::from_iter([
        (Feature::Derivation, derivation.0),
        (
            Feature::IgnoredHelpers,
            Features::ignored_helpers(problem, &Value::list(fillings.clone())) as f32,
        ),
        (Feature::Nodes, size as f32),
        // Even one that has been pruned may have fitted by chance.
        (Feature::Conditionals, Features::conditionals(unpruned) as f32),
        (Feature::RecitedLabels, labels as f32),
        (Feature::RecitedValues, (recited.len() - labels) as f32),
        (Feature::GivenUp, given_up),
        (Feature::Examples, problem.examples().len() as f32),
        (Feature::Evidence, start.evidence.0),
    ]);
    let nats = aims.prior.map_or(features.length().0 * CONVENTIONS.nats_per_length, cost);
    let trust = features.trust(search.tables.grammar.library);
    let patience = match length {
        // An answer that will not be given is no reason to stop.
        _ if trust == Trust::None => Work::MAX,
        Some(_) => patience(search, aims, &features),
        None => Work::ZERO,
    };
    let (program, notes) =
        (complete(problem, &texts)?, notes(trust, fillings.contains(&start.unreached), &recited));
    Some(Found {
        program,
        length: Length(nats / CONVENTIONS.nats_per_length),
        nats,
        size,
        patience,
        trust,
        notes,
    })
}

fn nesting(value: &Value) -> usize {
    let (mut deepest, mut pending) = (0, vec![(value, 0)]);
    while let Some((part, depth)) = pending.pop() {
        deepest = deepest.max(depth);
        pending.extend(
            part.as_pair().into_iter().flat_map(|(car, cdr)| [(car, depth + 1), (cdr, depth)]),
        );
    }
    deepest
}

fn patience(Search { tables, .. }: &Search, aims: &Aims, features: &Features) -> Work {
    let (weights, of_error) = (WEIGHTS.patience, CONVENTIONS.error_length(aims));
    // An answer that gives examples up must stand against longer ones that give up none.
    let length = Length(features[Feature::Derivation]) + of_error * features[Feature::GivenUp];
    let patience = features.patience(length, tables.grammar.library, tables.work());
    if aims.noise && length > of_error + weights.noisy_length {
        // Each example that might be given up has a search of its own.
        let searches = 1 + weights.noisy_per_conditional * features[Feature::Conditionals] as u64;
        (patience * weights.noisy_factor).max(weights.noisy_least * searches)
    } else if tables.grammar.is_advised {
        patience / WEIGHTS.advice.speed
    } else {
        patience
    }
}

fn notes(trust: Trust, has_unreached_hole: bool, recited: &[Value]) -> Vec<Note> {
    const UNREACHED: &str =
        "no check reaches some hole, which is left as `??`; add a check that does";
    const DOUBT: &str =
        "this answer is long for so few checks, and may fit them by chance; add a check";
    let copied = recited.iter().find(|constant| constant.as_symbol().is_none());
    let texts = [
        has_unreached_hole.then(|| UNREACHED.into()),
        (trust == Trust::Doubtful).then(|| DOUBT.into()),
        copied.map(|own| {
            format!("this answer copies {own} from the result of one check; add another like it")
        }),
    ];
    texts.into_iter().flatten().map(|text| Note { text, place: None }).collect()
}
