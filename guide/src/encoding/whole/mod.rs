//! Shows all that is pending in an example as one graph, for a language of which nothing is known.
//!
//! A window suits an interpreter that takes its output apart, so that one constraint says what is
//! left to do. In most others the present state and the goal lie in different constraints. Here
//! each term is labelled with its places in all of them, terms that look alike are compared, and
//! each open clause comes with a summary of its child.

mod alignment;
mod builder;
mod census;
mod comparison;
mod labels;
mod numbers;
mod outlook;
mod scene;

use annai_kanren::{CandidateView, Choice, Relation};

use crate::features::Features;
use crate::terms::Terms;
use crate::{Graph, NetworkError, Part};
use builder::Builder;
use census::{Census, Measures};
use labels::Labels;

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
    let scenes = scene::scenes(choice, examples, &mut terms);
    let measures = Measures::of(&terms);
    let censuses: Vec<Census> = scenes.iter().map(|scene| Census::of(scene, &mut terms)).collect();
    let everywhere = census::common_slots(&censuses);
    let labels = Labels(features);
    let graphs = scenes.iter().zip(&censuses).map(|(scene, census)| {
        let mut builder = Builder::new(labels, &terms, &measures, census, computes);
        builder.show_constraints(scene);
        alignment::add_all(&mut builder, scene);
        builder.show_arguments(scene, &everywhere);
        comparison::add_all(&mut builder, scene);
        builder.finish()
    });
    let mut graphs: Vec<_> = graphs.collect();
    let shown: Vec<usize> = scenes.iter().map(|scene| scene.example).collect();
    outlook::add_all(&mut graphs, &shown, choice, &children, labels, &mut terms);
    // Training keeps tens of thousands of them.
    graphs.iter_mut().for_each(Graph::shrink_to_fit);
    graphs.into_iter().map(Part::Graph).collect()
}
