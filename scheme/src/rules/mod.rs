//! The oracles of `evalo`: each undoes one form.
//!
//! A rule first makes *proposals*, which are cheap, mostly by scanning a table for a *witness*: an
//! entry that can be one operand. A proposal becomes an answer, with its goals, when its turn comes.
//!
//! A new rule is a file here, its name in `rules!`, and its clause in `scheme.scm`.

mod clause;
mod cursor;
mod proposals;
mod task;

use annai_kanren::{Question, Reply};
use annai_synth::{Length, Work};
use rustc_hash::FxHashMap;

pub(crate) use clause::Clause;
pub(crate) use proposals::{Proposal, Proposals};

use crate::goal::{Goal, GoalId};
use crate::rank::WEIGHTS;
use crate::sketch::{Sketches, Start};
use crate::table::{PriceList, Tables};
use clause::{Frequency, Queue, Rule};
use cursor::AnyCursor;
use task::Task;

macro_rules! rules {
    ($($rule:ident,)*) => {
        $(mod $rule;)*
        const SECTIONS: &[&[Clause]] = &[$($rule::CLAUSES),*];
    };
}

// In the order of the clauses of `evalo`.
rules! {
    lookup,
    structure,
    operand,
    division,
    map,
    filter,
    selection,
    repetition,
    range,
    update,
    cover,
    split,
    cases,
    call,
    scheme,
    affix,
}

const BYTES_PER_CURSOR: usize = 600;

pub(crate) fn clauses() -> impl Iterator<Item = &'static Clause> {
    SECTIONS.iter().copied().flatten()
}

/// The clauses of one search, and how far each has come on each goal.
pub(crate) struct Rules {
    /// Each with the score of trying it, for each [`PriceList`].
    clauses: Vec<(&'static Clause, [f32; 3])>,
    cursors: FxHashMap<(GoalId, usize), Box<dyn AnyCursor>>,
    /// How much longer than the shortest so far a solution of a goal may be.
    pub(crate) slack: Length,
    /// The work that a cursor may do at no score, which is about what its goal has cost already.
    free_work: Work,
}

impl Rules {
    pub(crate) fn new(start: &Start) -> Self {
        let clauses = clauses().map(|clause| (clause, [clause.score; 3])).collect();
        let free_work = WEIGHTS.work.least_free.max(WEIGHTS.work.free_per_part * start.size());
        Self { clauses, cursors: FxHashMap::default(), slack: Length::ZERO, free_work }
    }

    /// Adds to the score of each clause, in the tables that have these `prices`.
    pub(crate) fn surcharge(&mut self, prices: PriceList, surcharge: impl Fn(&Clause) -> f32) {
        for (clause, scores) in &mut self.clauses {
            scores[prices as usize] = (clause.score + surcharge(clause)).max(0.0);
        }
    }

    /// The score of trying each clause on `goal`, which is infinite if it cannot apply.
    pub(crate) fn scores(&self, tables: &Tables, goal: &Goal) -> impl Iterator<Item = f32> {
        let table = &tables[goal.table];
        let is_base_case = !goal.is_closed()
            && !goal.sorts.values.is_empty()
            && table.speculative == 0
            && table.leaves.iter().all(|leaf| !leaf.is_call);
        self.clauses.iter().map(move |(clause, scores)| {
            if !clause.applies_to(tables, goal) {
                return f32::INFINITY;
            }
            let is_rare = !goal.is_closed() && clause.in_sketch == Frequency::Seldom;
            let is_misplaced = is_base_case && clause.in_sketch != Frequency::EvenInBaseCase;
            let surcharge = WEIGHTS.rule.in_open_sketch * f32::from(is_rare)
                + WEIGHTS.rule.in_base_case * f32::from(is_misplaced);
            scores[table.prices as usize] + surcharge
        })
    }

    /// Replies to a question for the oracle of a clause, about a goal.
    pub(crate) fn ask(
        &mut self,
        tables: &mut Tables,
        sketches: &mut Sketches,
        question: &Question,
    ) -> Option<Reply> {
        let index = self.clauses.iter().position(|(clause, _)| clause.oracle == question.name)?;
        let ((id, goal), (clause, _)) =
            (sketches.goals.named(question.inputs.first()?)?, self.clauses[index]);
        let (own_length, max_length) =
            (clause.length(&tables.grammar)?, Length(question.max_length));
        let (slack, free_work) = (self.slack, self.free_work);
        let task = &mut Task {
            tables,
            sketches,
            goal: &goal,
            clause,
            own_length,
            max_length,
            slack,
            free_work,
        };
        let cursor = self.cursors.entry((id, index)).or_insert_with(|| {
            task.tables.budget.bytes += BYTES_PER_CURSOR;
            (clause.start)(task)
        });
        Some(cursor.reply(task, question))
    }
}

#[test]
fn the_rules_are_in_the_order_of_their_clauses() {
    let places: Vec<_> =
        clauses().map(|clause| crate::SOURCE.find(&format!("({} goal", clause.oracle))).collect();
    assert!(places[0].is_some() && places.is_sorted(), "{places:?}");
}
