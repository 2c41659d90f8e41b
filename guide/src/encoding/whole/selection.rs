//! Chooses the examples and the constraints that are shown.

use annai_kanren::{Choice, Constraint, Identity, Shape, Site};

use crate::terms::{NodeId, Terms};

/// A slot names an argument by its position and by its constraint's [`Rank`]. The last but one
/// stands for all arguments of the less important constraints.
pub(super) const SLOTS: usize = 16;
pub(super) const OTHER_SLOT: usize = 14;
/// The slot whose features say where two compared terms differ.
pub(super) const DIFFERENCE_SLOT: usize = 15;

/// The constraints that are shown before the lead, and after it besides the last.
const BEFORE: usize = 2;
const AFTER: usize = 5;
/// The arguments of a constraint that are looked at.
const ARGUMENTS: usize = 12;

/// Where a constraint stands in its example.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rank {
    /// The first that waits on the choice.
    Lead,
    /// It usually holds the goal.
    Last,
    Next,
    Later,
    Earlier,
}

pub(super) struct Shown<'a> {
    pub(super) site: Site<'a>,
    pub(super) rank: Rank,
    pub(super) arguments: Vec<NodeId>,
}

/// What is shown of one example. The lead comes first.
pub(super) struct Selection<'a> {
    pub(super) example: usize,
    pub(super) constraints: Vec<Shown<'a>>,
}

impl Rank {
    pub(super) fn slot(self, position: usize) -> usize {
        match self {
            Self::Lead => position.min(5),
            Self::Last => 6 + position.min(3),
            Self::Next => 10 + position.min(3),
            Self::Later | Self::Earlier => OTHER_SLOT,
        }
    }
}

impl Selection<'_> {
    /// Whether a term is an argument of the example's last constraint, which may be the lead.
    pub(super) fn is_in_last(&self, term: NodeId) -> bool {
        let last = self.constraints.iter().find(|shown| shown.rank == Rank::Last);
        last.unwrap_or(&self.constraints[0]).arguments.contains(&term)
    }

    /// The slot and the term of each argument, the lead's first.
    pub(super) fn arguments(&self) -> impl Iterator<Item = (usize, NodeId)> {
        self.constraints.iter().flat_map(|shown| {
            let numbered = shown.arguments.iter().enumerate();
            numbered.map(|(position, &node)| (shown.rank.slot(position), node))
        })
    }
}

/// The selections of up to `most` examples that wait on the choice. Those that wait on nothing
/// before it come first, since their state is known.
pub(super) fn selections<'a>(
    choice: &'a Choice<'_>,
    most: usize,
    terms: &mut Terms<'a>,
) -> Vec<Selection<'a>> {
    let constraints: Vec<Constraint<'a>> = choice.candidate().constraints().collect();
    let holes: Vec<Identity> = variables(constraints[choice.focus()]).collect();
    let is_lead = |&constraint: &Constraint<'_>| {
        constraint.site().index() == choice.site().index()
            && (holes.is_empty() || variables(constraint).any(|hole| holes.contains(&hole)))
    };
    let examples = constraints.chunk_by(|left, right| left.example() == right.example());
    let mut led: Vec<(usize, &[Constraint<'a>])> =
        examples.filter_map(|example| Some((example.iter().position(is_lead)?, example))).collect();
    led.sort_by_key(|&(lead, _)| lead);
    led.into_iter()
        .take(most.max(1))
        .map(|(lead, example)| selection(example, lead, terms))
        .collect()
}

fn variables(constraint: Constraint<'_>) -> impl Iterator<Item = Identity> {
    let open = constraint.arguments().filter(|term| matches!(term.shape(), Shape::Variable));
    open.map(|term| term.identity())
}

fn selection<'a>(example: &[Constraint<'a>], lead: usize, terms: &mut Terms<'a>) -> Selection<'a> {
    let last = example.len() - 1;
    let after = (lead + 1..last).take(AFTER);
    let ranked = [(lead, Rank::Lead)]
        .into_iter()
        .chain((last > lead).then_some((last, Rank::Last)))
        .chain(after.map(|index| (index, if index == lead + 1 { Rank::Next } else { Rank::Later })))
        .chain((lead.saturating_sub(BEFORE)..lead).map(|index| (index, Rank::Earlier)));
    let shown = ranked.map(|(index, rank)| {
        let arguments = example[index].arguments().take(ARGUMENTS).map(|term| terms.add(term));
        Shown { site: example[index].site(), rank, arguments: arguments.collect() }
    });
    Selection { example: example[lead].example(), constraints: shown.collect() }
}
