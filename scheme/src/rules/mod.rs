//! The oracles of `evalo`: each undoes one form.
//!
//! A rule first makes *proposals*, which are cheap, mostly by scanning a table for a *witness*: an
//! entry that can be one operand. A proposal becomes an answer, with its goals, when its turn comes.

mod cases;
mod conditionals;
mod cursor;
mod division;
mod filters;
mod lookup;
mod loops;
mod operands;
mod positions;
mod structure;

pub(super) use cursor::{Cursor, Proposal, RANK_WEIGHT};

use super::goal::{Goal, MAX_DEPTH};
use super::runtime::Undo;
use super::search::Search;
use super::table::Sorts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Table,
    Cons,
    Snoc,
    Reverse,
    Undo(Undo),
    Divide,
    Map,
    Splice,
    Filter,
    Sum,
    Select,
    Repeat,
    Range,
    Update,
    Cover,
    Split,
    Cases,
    Call,
    Scheme,
}

/// A rule, with its oracle's name, the operator that it needs, and the score of trying it.
pub(super) struct Clause {
    pub(super) rule: Rule,
    pub(super) oracle: &'static str,
    pub(super) operator: Option<&'static str>,
    pub(super) score: f32,
}

const fn clause(
    rule: Rule,
    oracle: &'static str,
    operator: Option<&'static str>,
    score: f32,
) -> Clause {
    Clause { rule, oracle, operator, score }
}

/// In the order of the clauses of `evalo`.
pub(super) const CLAUSES: [Clause; 24] = [
    clause(Rule::Table, "tableo", None, 0.0),
    clause(Rule::Cons, "unconso", Some("cons"), 0.1),
    clause(Rule::Snoc, "unsnoco", Some("(append $1 (list $0))"), 0.7),
    clause(Rule::Reverse, "unreverseo", Some("reverse"), 2.0),
    clause(Rule::Undo(Undo::Prefix), "prefixo", Some("append"), 0.7),
    clause(Rule::Undo(Undo::Suffix), "suffixo", Some("append"), 1.0),
    clause(Rule::Undo(Undo::Addend), "addendo", Some("+"), 1.2),
    clause(Rule::Undo(Undo::Minuend), "minuendo", Some("-"), 1.8),
    clause(Rule::Undo(Undo::Subtrahend), "subtrahendo", Some("-"), 1.8),
    clause(Rule::Undo(Undo::Factor), "factoro", Some("*"), 1.0),
    clause(Rule::Divide, "divisoro", Some("modulo"), 0.7),
    clause(Rule::Map, "unmapo", Some("map"), 0.2),
    clause(Rule::Splice, "unspliceo", Some("append-map"), 0.5),
    clause(Rule::Filter, "unfiltero", Some("filter"), 0.2),
    clause(Rule::Sum, "unsumo", Some(filters::SUM), 0.5),
    clause(Rule::Select, "unselecto", Some("take"), 1.2),
    clause(Rule::Repeat, "unrepeato", Some("make-list"), 0.2),
    clause(Rule::Range, "unrangeo", Some("(range $0 (add1 $1))"), 0.0),
    clause(Rule::Update, "unseto", Some("list-set"), 0.5),
    clause(Rule::Cover, "covero", None, 0.7),
    clause(Rule::Split, "splito", None, 2.0),
    clause(Rule::Cases, "caseso", None, 0.3),
    clause(Rule::Call, "callo", None, 1.0),
    clause(Rule::Scheme, "schemeo", None, 2.0),
];

/// A set of rules.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules(u32);

impl Rule {
    pub(super) fn index(self) -> usize {
        CLAUSES.iter().position(|clause| clause.rule == self).unwrap_or_default()
    }
}

impl Rules {
    pub(super) fn bits(self) -> u64 {
        self.0.into()
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().fold(0, |bits, rule| bits | 1 << rule.index()))
    }
}

impl Search {
    /// The length of each clause's own form, or `None` if the problem may not use it.
    pub(super) fn clause_lengths(grammar: &super::table::Grammar) -> [Option<f32>; CLAUSES.len()] {
        CLAUSES.map(|clause| clause.operator.map_or(Some(0.0), |name| grammar.length_of(name)))
    }

    /// The score of trying a clause on `goal`, which is infinite if it cannot apply.
    pub(super) fn clause_score(&self, goal: &Goal, index: usize) -> f32 {
        /// Most forms are seldom needed where a sketch is open, and each costs a run of the examples.
        const OPEN_SURCHARGE: f32 = 1.0;
        let (rule, sorts) = (CLAUSES[index].rule, goal.sorts);
        let is_list = sorts.only(Sorts::ANY_LIST) && sorts.has(Sorts::LIST);
        let is_test =
            goal.opening.is_some_and(|(_, hole)| self.runtime.holes[hole as usize].is_test);
        let applies = match rule {
            Rule::Table => return 0.0,
            Rule::Cons => sorts.only(Sorts::PAIR) || sorts.values == 0 && !is_test,
            Rule::Select => goal.is_closed() && goal.wants.len() > 2 && !sorts.has(Sorts::BOOLEAN),
            Rule::Snoc => sorts.only(Sorts::LIST),
            Rule::Filter
            | Rule::Splice
            | Rule::Reverse
            | Rule::Repeat
            | Rule::Range
            | Rule::Update => is_list && goal.is_closed(),
            Rule::Undo(Undo::Prefix | Undo::Suffix) | Rule::Map => is_list,
            Rule::Undo(_) => sorts.only(Sorts::INTEGER),
            Rule::Divide | Rule::Sum => {
                sorts.only(Sorts::INTEGER) && goal.is_closed() && goal.wants.len() > 2
            }
            Rule::Cover => goal.wants.len() > 1 && sorts.values != 0,
            Rule::Split => goal.wants.len() > if goal.is_closed() { 3 } else { 1 },
            Rule::Cases => goal.wants.len() > 4,
            Rule::Call => !goal.is_closed(),
            Rule::Scheme => goal.is_closed() && goal.wants.len() > 1,
        };
        let is_allowed = goal.barred.0 >> index & 1 == 0 && goal.depth < MAX_DEPTH;
        let is_base_case = !goal.is_closed()
            && sorts.values != 0
            && self.tables[goal.table].speculative == 0
            && self.tables[goal.table].leaves.iter().all(|it| !it.is_call);
        let is_usual = goal.is_closed()
            || matches!(rule, Rule::Cons | Rule::Cover | Rule::Split | Rule::Cases | Rule::Call);
        match applies && is_allowed && self.lengths[index].is_some() {
            true => {
                self.scores[self.tables[goal.table].tariff()][index]
                    + OPEN_SURCHARGE
                        * f32::from(
                            u8::from(!is_usual) + 2 * u8::from(is_base_case && rule != Rule::Cons),
                        )
            }
            false => f32::INFINITY,
        }
    }

    /// The length of the form that `rule` undoes.
    fn length_of(&self, rule: Rule) -> f32 {
        self.lengths[rule.index()].unwrap_or_default()
    }
}
