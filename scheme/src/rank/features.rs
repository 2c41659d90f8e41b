//! An answer as a vector of numbers, from which its rank and the trust in it are computed.

use annai_kanren::Value;
use annai_problem::{Definition, Problem};
use annai_synth::Length;

use super::WEIGHTS;
use crate::library::{as_call, is_atom_pattern};

/// A file with more functions than this was not written for the one to find.
const MAX_HELPERS: usize = 6;
const MAX_IGNORED_HELPERS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) enum Feature {
    /// The sum of the lengths of the rules and table entries that made it.
    Derivation,
    IgnoredHelpers,
    /// Its forms, variables and constants.
    Nodes,
    /// Its `if`s, and the clauses that take their place in a `match` on atoms.
    Conditionals,
    /// The examples for each of which it has a symbol, and then any other constant.
    RecitedLabels,
    RecitedValues,
    GivenUp,
    Examples,
    /// The information in their results, in nats.
    Evidence,
}

/// A number for each [`Feature`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Features([f32; Feature::Evidence as usize + 1]);

/// What each feature adds to an answer's length.
const LENGTHS: [(Feature, f32); 2] =
    [(Feature::Derivation, 1.0), (Feature::IgnoredHelpers, WEIGHTS.neglect.of_helper)];

impl std::ops::Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl FromIterator<(Feature, f32)> for Features {
    fn from_iter<I: IntoIterator<Item = (Feature, f32)>>(values: I) -> Self {
        let mut features = Self::default();
        values.into_iter().for_each(|(feature, value)| features.0[feature as usize] = value);
        features
    }
}

impl Features {
    pub(crate) fn length(&self) -> Length {
        Length(LENGTHS.iter().map(|&(feature, weight)| weight * self[feature]).sum())
    }

    /// Whether the answer is little more than a table of the examples. Symbols may be labels, each
    /// of which is rightly checked just once.
    pub(super) fn is_recital(&self) -> bool {
        let (values, examples) = (self[Feature::RecitedValues], self[Feature::Examples]);
        let all = values + self[Feature::RecitedLabels];
        values >= 2.0 && 2.0 * values >= examples || all >= 3.0 && 4.0 * all >= 3.0 * examples
    }

    pub(crate) fn conditionals(fillings: &Value) -> usize {
        let is_by_atom = |clause: &&&Value| {
            clause.as_pair().is_some_and(|(pattern, _)| is_atom_pattern(pattern))
        };
        let of_form = |part: &Value| match as_call(part) {
            Some(("if", _)) => 1,
            Some(("match", clauses)) => clauses.iter().skip(2).filter(is_by_atom).count(),
            _ => 0,
        };
        fillings.parts().map(of_form).sum()
    }

    /// How many helpers neither these fillings nor anything else in the problem mention.
    pub(crate) fn ignored_helpers(problem: &Problem, fillings: &Value) -> usize {
        let definitions = problem.definitions();
        let is_ignored = |helper: &&Definition| {
            let others = definitions.iter().filter(|other| other.name() != helper.name());
            let mut texts =
                others.map(Definition::value).chain(problem.passed_functions()).chain([fillings]);
            !texts.any(|text| text.parts().any(|part| part.as_symbol() == Some(helper.name())))
        };
        let helpers = definitions.iter().filter(|own| own.is_offered() && own.constant.is_none());
        if helpers.clone().count() > MAX_HELPERS {
            return 0;
        }
        helpers.filter(is_ignored).count().min(MAX_IGNORED_HELPERS)
    }
}
