//! From a candidate's constraints to the parts that a network reads. Nothing here knows a language.

mod layout;
mod matches;
mod whole;
mod window;

use annai_kanren::{CandidateView, Choice, Constraint, Relation};
use serde::{Deserialize, Serialize};

use crate::features::Features;
use crate::terms::{self, Terms};
use crate::{Config, Head, Kind, NetworkError, Part, Vocabulary};
use matches::Counterparts;
use window::{Window, WindowBuilder};

/// How much of a candidate is shown. A guide file keeps these, since its weights depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The examples that are compared with each other, spread evenly over all.
    compared_examples: usize,
    /// How many of those the network reads.
    shown_examples: usize,
    /// The constraints shown for each example.
    constraints: usize,
    /// The top of an argument is shown down to this depth, and up to this many places.
    depth: u32,
    places: usize,
    /// Whether the variables about to be bound are shown, however deep they lie.
    shows_hole: bool,
    /// Whether matches are looked for, and tokens say more than what kind of term they are.
    annotated: bool,
    /// Whether a GNN sees whole examples in place of windows. Only `shown_examples` then applies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    whole: bool,
}

impl Settings {
    /// The settings that suit a network.
    pub fn for_network(config: &Config) -> Self {
        let windowed = Self {
            compared_examples: 16,
            shown_examples: 4,
            constraints: 3,
            depth: 3,
            places: 15,
            shows_hole: false,
            annotated: true,
            whole: false,
        };
        let deep = Self { depth: u32::MAX, places: 31, ..windowed };
        match (config.head, config.kind) {
            (Head::Candidates, _) => Self {
                compared_examples: 5,
                shown_examples: 5,
                constraints: 6,
                annotated: false,
                ..deep
            },
            (Head::Clauses, Kind::ProgramLstm) => Self { shows_hole: true, ..deep },
            (Head::Clauses, Kind::Lstm | Kind::Gnn) => windowed,
        }
    }

    /// The settings that suit a network when nothing is known of the language. They show more, and
    /// so cost more, if the network is a GNN that scores clauses.
    pub fn for_any_language(config: &Config) -> Self {
        let whole = (config.kind, config.head) == (Kind::Gnn, Head::Clauses);
        Self { whole, ..Self::for_network(config) }
    }
}

/// Turns the choices of one relation into parts for one kind of network.
#[derive(Clone, Debug)]
pub struct Encoder {
    config: Config,
    settings: Settings,
    features: Features,
    /// Whether the relation has goals that may compute with numbers.
    computes: bool,
}

impl Encoder {
    /// An encoder whose vocabulary is that of `relation`.
    pub fn new(
        relation: &Relation,
        config: Config,
        settings: Settings,
    ) -> Result<Self, NetworkError> {
        // A damaged file may ask for whole graphs for a network that cannot read them.
        let whole = settings.whole && Settings::for_any_language(&config).whole;
        let settings = Settings { whole, ..settings };
        let features = if whole {
            whole::features(relation)?
        } else {
            Features::new(relation, Features::ordinals(!settings.annotated))?
        };
        Ok(Self { config, settings, features, computes: relation.has_primitives() })
    }

    /// The names of the features and the clauses.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.features.vocabulary
    }

    /// How much of a candidate is shown.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The index in the vocabulary of one of the choice's clauses.
    pub fn clause_index(&self, choice: &Choice<'_>, clause: usize) -> usize {
        self.features.clause_index(choice.site(), clause)
    }

    /// What the network sees of a choice among clauses.
    pub fn choice(&self, choice: &Choice<'_>) -> Vec<Part> {
        if self.settings.whole {
            return whole::parts(
                choice,
                &self.features,
                self.settings.shown_examples,
                self.computes,
            );
        }
        self.parts(choice.candidate(), choice.focus())
    }

    /// What the network sees of a candidate that it scores by itself. Empty if nothing is pending.
    pub fn candidate(&self, candidate: &CandidateView<'_>) -> Vec<Part> {
        self.parts(candidate, 0)
    }

    fn parts(&self, candidate: &CandidateView<'_>, focus: usize) -> Vec<Part> {
        let constraints: Vec<Constraint<'_>> = match self.config.kind {
            Kind::ProgramLstm => candidate.calls().collect(),
            Kind::Lstm | Kind::Gnn => candidate.constraints().skip(focus).collect(),
        };
        let examples = self.windows(&constraints, candidate.constraints().nth(focus));
        match (self.config.kind, self.config.head) {
            (Kind::Gnn, Head::Clauses) => examples.into_iter().map(layout::graph).collect(),
            (Kind::Gnn, Head::Candidates) => {
                examples.into_iter().flatten().map(|window| layout::graph([window])).collect()
            }
            (Kind::Lstm | Kind::ProgramLstm, _) => {
                examples.into_iter().flatten().map(layout::sequence).collect()
            }
        }
    }

    /// The windows of each example that is shown.
    fn windows<'a>(
        &self,
        constraints: &[Constraint<'a>],
        focus: Option<Constraint<'a>>,
    ) -> Vec<Vec<Window>> {
        let examples: Vec<_> =
            constraints.chunk_by(|left, right| left.example() == right.example()).collect();
        let compared = self.settings.compared_examples.max(1).min(examples.len());
        let mut terms = Terms::new();
        let in_focus_below = {
            focus.into_iter().flat_map(Constraint::arguments).for_each(|term| _ = terms.add(term));
            terms.len()
        };
        // Constraints are counterparts if they have the same position in their examples and site.
        let mut columns: Vec<((usize, usize), Counterparts)> = Vec::new();
        let mut matched = Vec::new();
        for example in (0..compared).map(|index| examples[index * examples.len() / compared]) {
            let shown = example.iter().take(self.settings.constraints.max(1)).enumerate();
            let row = shown.map(|(position, &constraint)| {
                let key = (position, constraint.site().index());
                let column =
                    columns.iter().position(|column| column.0 == key).unwrap_or_else(|| {
                        columns.push((key, Counterparts::new()));
                        columns.len() - 1
                    });
                (column, columns[column].1.add(&mut terms, constraint, self.settings.annotated))
            });
            matched.push(row.collect::<Vec<_>>());
        }
        let is_in_focus =
            |id| id < in_focus_below && terms.node(id as u32).kind == terms::Kind::Variable;
        let in_focus: Vec<bool> = (0..terms.len()).map(is_in_focus).collect();
        let builder = WindowBuilder {
            settings: &self.settings,
            features: &self.features,
            terms: &terms,
            in_focus: &in_focus,
        };
        let windows = matched.iter().take(self.settings.shown_examples.max(1)).map(|row| {
            let row = row.iter().enumerate();
            row.map(|(position, (column, constraint))| {
                builder.window(constraint, &columns[*column].1, position == 0)
            })
            .collect()
        });
        windows.collect()
    }
}
