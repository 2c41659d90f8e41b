//! Shows all that is pending in an example as one graph, for a language of which nothing is known.
//!
//! A window suits an interpreter that takes its output apart, so that one constraint says what is
//! left to do. In most others the present state and the goal lie in different constraints. Here
//! each term is labelled with its places in all of them, terms that look alike are compared, and
//! each open clause comes with a summary of its child.

mod alignment;
mod builder;
mod comparison;
mod labels;
mod lookahead;
mod numbers;
mod occurrences;
mod selection;

use annai_kanren::{CandidateView, Choice, Relation};

use crate::features::Features;
use crate::terms::Terms;
use crate::{Graph, NetworkError, Part};
use builder::Builder;
use labels::Labels;
use occurrences::{Occurrences, TermSizes};

/// The vocabulary that [`parts`] needs.
pub(super) fn features(relation: &Relation) -> Result<Features, NetworkError> {
    Features::new(relation, labels::names(relation))
}

/// One graph for each of up to `examples` examples that the choice bears on. Numbers are plain
/// atoms unless the language `computes` with them.
pub(super) fn parts(
    choice: &Choice<'_>,
    features: &Features,
    examples: usize,
    computes: bool,
) -> Vec<Part> {
    let children: Vec<(usize, CandidateView<'_>)> =
        choice.open_clauses().filter_map(|clause| Some((clause, choice.child(clause)?))).collect();
    let mut terms = Terms::new();
    let selections = selection::selections(choice, examples, &mut terms);
    let sizes = TermSizes::of(&terms);
    let by_example: Vec<Occurrences> =
        selections.iter().map(|selection| Occurrences::of(selection, &mut terms)).collect();
    let everywhere = occurrences::common_slots(&by_example);
    let labels = Labels(features);
    let graphs = selections.iter().zip(&by_example).map(|(selection, occurrences)| {
        let mut builder = Builder::new(labels, &terms, &sizes, occurrences, computes);
        builder.show_constraints(selection);
        alignment::add_all(&mut builder, selection);
        builder.show_arguments(selection, &everywhere);
        comparison::add_all(&mut builder, selection);
        builder.finish()
    });
    let mut graphs: Vec<_> = graphs.collect();
    let shown: Vec<usize> = selections.iter().map(|selection| selection.example).collect();
    lookahead::add_all(&mut graphs, &shown, choice, &children, labels, &mut terms);
    // Training keeps tens of thousands of them.
    graphs.iter_mut().for_each(Graph::shrink_to_fit);
    graphs.into_iter().map(Part::Graph).collect()
}
