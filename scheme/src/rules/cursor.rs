//! How far a rule has come on a goal, and when it may go on.
//!
//! Scores are logarithms of shares of the search's work. A cursor that has used `w` goes on at a
//! score of `ln w`, and its `k`th answer costs `ln k`. So the work is divided as a probability
//! distribution would divide it, however many goals there are.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use annai_kanren::{Cost, Question, Reply, Value};

use super::conditionals::Branches;
use super::{CLAUSES, Rule};
use crate::goal::{Goal, GoalId};
use crate::search::Search;
use crate::table::{EntryId, Traits};

pub(crate) const RANK_WEIGHT: f32 = 1.1;
/// A cursor keeps this many proposals. More would never have their turn.
const MAX_PENDING: usize = 4096;
const WORK_PER_ENTRY: usize = 4;
const WORK_PER_ANSWER: usize = 4000;

/// A possible answer. The meaning of `witnesses` and `variant` is up to its rule.
#[derive(Clone, Copy, Default)]
pub(crate) struct Proposal {
    /// Orders a cursor's proposals. What is below 0 adds nothing to the search's score.
    pub(crate) score: f32,
    pub(crate) length: f32,
    /// Whether it is known to lead to a solution, so that it need not wait for its rank.
    pub(crate) is_sure: bool,
    pub(crate) witnesses: [EntryId; 2],
    pub(crate) variant: u32,
}

/// Every caller of one rule on one goal gets the same `answers` in the same order. The table has
/// been scanned up to `position`.
#[derive(Default)]
pub(crate) struct Cursor {
    answers: Vec<(Value, Cost)>,
    /// How many of the answers were not sure.
    rank: usize,
    pending: BinaryHeap<Proposal>,
    pub(super) position: usize,
    spent: u64,
    pub(crate) is_scanning: bool,
    /// The least length of a whole solution that a sure proposal has had.
    shortest: Option<f32>,
    pub(super) proposed: usize,
    pub(crate) templates: Vec<Value>,
    pub(super) branches: Option<Box<Branches>>,
}

impl Cursor {
    pub(crate) fn propose(&mut self, proposal: Proposal) {
        self.proposed += 1;
        if proposal.is_sure || self.pending.len() < MAX_PENDING {
            self.pending.push(proposal);
        }
    }

    /// Proposes what leads to a solution of `whole_length`, unless a shorter one has been.
    pub(super) fn propose_sure(&mut self, proposal: Proposal, whole_length: f32, slack: f32) {
        if self.shortest.is_none_or(|shortest| whole_length < shortest + slack) {
            self.shortest = Some(self.shortest.unwrap_or(whole_length).min(whole_length));
            self.propose(Proposal { score: -1e6 + whole_length, is_sure: true, ..proposal });
        }
    }

    pub(crate) fn propose_template(&mut self, template: Value, score: f32, length: f32) {
        let variant = self.templates.len() as u32;
        self.templates.push(template);
        self.propose(Proposal { score, length, variant, ..Proposal::default() });
    }

    fn score_of(&self, proposal: &Proposal) -> f32 {
        match proposal.is_sure {
            true => proposal.score.max(0.0),
            false => proposal.score.max(0.0) + RANK_WEIGHT * (self.rank as f32).ln_1p(),
        }
    }
}

impl Search {
    /// Replies to a question for the oracle of the clause with this index.
    pub(crate) fn ask(&mut self, clause: usize, id: GoalId, question: &Question) -> Reply {
        let (rule, goal) = (CLAUSES[clause].rule, self.goals[id].clone());
        let mut cursor = self.cursors.remove(&(id, clause)).unwrap_or_else(|| {
            self.budget.bytes += 2 * size_of::<Cursor>() + 256;
            self.start(rule, &goal)
        });
        let held = |cursor: &Cursor| {
            cursor.pending.capacity() * size_of::<Proposal>() + 256 * cursor.answers.len()
        };
        let held_before = held(&cursor);
        let reply = self.draw(
            &mut cursor,
            question,
            |search, cursor, proposal| search.answer(rule, &goal, cursor, proposal),
            Some((rule, &goal)),
        );
        self.budget.bytes += held(&cursor).saturating_sub(held_before);
        self.cursors.insert((id, clause), cursor);
        reply
    }

    /// The cursor's next answer, if that or the `scan` that finds it can be afforded.
    pub(crate) fn draw(
        &mut self,
        cursor: &mut Cursor,
        question: &Question,
        answer: impl Fn(&mut Self, &Cursor, Proposal) -> Option<Value>,
        scan: Option<(Rule, &Goal)>,
    ) -> Reply {
        loop {
            if let Some((value, cost)) = cursor.answers.get(question.index) {
                let is_due = cost.score <= question.allowance;
                return if is_due {
                    Reply::Answer(value.clone(), *cost)
                } else {
                    Reply::Later(cost.score)
                };
            }
            let effort = scan.map_or(f32::INFINITY, |(rule, goal)| {
                self.effort(rule, goal, cursor, question.max_length)
            });
            let score =
                cursor.pending.peek().map_or(f32::INFINITY, |proposal| cursor.score_of(proposal));
            match (effort.min(score), scan) {
                (f32::INFINITY, _) => return Reply::Exhausted,
                (needed, _) if needed > question.allowance => return Reply::Later(needed),
                (_, Some((rule, goal))) if effort < score => {
                    self.scan(rule, goal, cursor, question.max_length);
                    return Reply::Later(question.allowance.min(effort));
                }
                _ => {
                    let Some(proposal) = cursor.pending.pop() else { continue };
                    self.budget.spend(WORK_PER_ANSWER, &self.runtime);
                    let Some(value) = answer(self, cursor, proposal) else {
                        return Reply::Later(score);
                    };
                    cursor.rank += usize::from(!proposal.is_sure);
                    cursor.answers.push((value, Cost { score, length: proposal.length }));
                }
            }
        }
    }

    /// The score at which the cursor may scan on, which is infinite if that would be in vain.
    fn effort(&self, rule: Rule, goal: &Goal, cursor: &Cursor, max_length: f32) -> f32 {
        let table = &self.tables[goal.table];
        let must_grow = cursor.position == table.entries.len();
        let least_rest = if rule == Rule::Table { -1.0 } else { self.length_of(rule) + 1.0 };
        // A guide moves levels away from lengths.
        let least_rest = least_rest - if table.is_advised { 2.0 } else { 0.0 };
        if !cursor.is_scanning
            || table.level_at(cursor.position) as f32 + least_rest >= max_length
            || must_grow && !self.tables.can_grow(goal.table, &self.runtime, &self.budget)
        {
            return f32::INFINITY;
        }
        let work = cursor.spent + if must_grow { table.next_level_work() } else { 0 };
        (work as f32 / self.free_work as f32).max(1.0).ln()
    }

    /// Scans until the cursor has used half as much work again, or has something sure.
    fn scan(&mut self, rule: Rule, goal: &Goal, cursor: &mut Cursor, max_length: f32) {
        let start = self.budget.work(&self.runtime);
        let end = start + (cursor.spent / 2).max(self.free_work / 2);
        if cursor.position == self.tables[goal.table].entries.len() {
            self.tables.grow(goal.table, &mut self.runtime, &mut self.budget);
        }
        if rule == Rule::Table
            && !self.tables.grammar.has_contexts
            && goal.is_whole(&self.tables[goal.table])
        {
            self.look_up(goal, cursor);
        }
        while cursor.position < self.tables[goal.table].entries.len() {
            let entry = cursor.position as EntryId;
            cursor.position += 1;
            let rows_read = self.inspect(rule, goal, cursor, entry, max_length);
            let may_go_on = self.budget.spend(WORK_PER_ENTRY + 3 * rows_read, &self.runtime);
            if !may_go_on || self.budget.work(&self.runtime) > end {
                break;
            }
        }
        cursor.spent += self.budget.work(&self.runtime) - start;
    }

    fn start(&mut self, rule: Rule, goal: &Goal) -> Cursor {
        let mut cursor = Cursor::default();
        match rule {
            Rule::Cons | Rule::Snoc | Rule::Reverse => {
                self.propose_structure(rule, goal, &mut cursor)
            }
            Rule::Repeat => self.propose_repetition(goal, &mut cursor),
            Rule::Range => self.propose_range(goal, &mut cursor),
            Rule::Call => self.propose_calls(goal, &mut cursor),
            Rule::Scheme => self.propose_local_schemes(goal, &mut cursor),
            _ => cursor.is_scanning = true,
        }
        if rule == Rule::Table {
            self.propose_literal(goal, &mut cursor);
        }
        cursor
    }

    /// Makes what proposals an entry allows, and says about how many rows it had to read.
    #[inline]
    fn inspect(
        &mut self,
        rule: Rule,
        goal: &Goal,
        cursor: &mut Cursor,
        entry: EntryId,
        max_length: f32,
    ) -> usize {
        match rule {
            Rule::Table => self.try_entry(goal, cursor, entry, max_length),
            Rule::Undo(undo) => self.try_operand(undo, goal, cursor, entry),
            Rule::Map | Rule::Splice => self.try_mapping(rule, goal, cursor, entry),
            Rule::Filter => self.try_filtering(goal, cursor, entry),
            Rule::Sum => self.try_summing(goal, cursor, entry),
            Rule::Cases => self.try_cases(goal, cursor, entry),
            Rule::Select => self.try_selecting(goal, cursor, entry),
            Rule::Update => self.try_updating(goal, cursor, entry),
            Rule::Divide => self.try_dividing(goal, cursor, entry),
            Rule::Cover => self.try_covering(goal, cursor, entry),
            _ => self.try_splitting(goal, cursor, entry),
        }
    }

    fn answer(
        &mut self,
        rule: Rule,
        goal: &Goal,
        cursor: &Cursor,
        proposal: Proposal,
    ) -> Option<Value> {
        let template = cursor.templates.get(proposal.variant as usize);
        match rule {
            Rule::Table => self.table_answer(goal, proposal),
            Rule::Cons | Rule::Snoc | Rule::Reverse => self.structure_answer(rule, goal),
            Rule::Undo(undo) => self.operand_answer(undo, goal, proposal),
            Rule::Map | Rule::Splice => self.mapping_answer(rule, goal, proposal),
            Rule::Filter | Rule::Sum => self.filtering_answer(rule, goal, proposal),
            Rule::Cover | Rule::Split => self.conditional_answer(rule, goal, proposal),
            Rule::Cases => self.cases_answer(goal, proposal),
            Rule::Select => self.selecting_answer(goal, proposal),
            Rule::Repeat => self.repetition_answer(goal),
            Rule::Range => self.range_answer(goal),
            Rule::Update => self.updating_answer(goal, proposal),
            Rule::Divide => self.dividing_answer(goal, proposal),
            Rule::Call => template.cloned(),
            Rule::Scheme => self.local_sketch(goal, template?),
        }
    }

    pub(super) fn traits(&self, goal: &Goal, entry: EntryId) -> Option<Traits> {
        Some(self.tables[goal.table].entries[entry as usize].traits)
    }

    /// The expression of an entry of the goal's table.
    pub(super) fn written(&mut self, goal: &Goal, entry: EntryId) -> Option<Value> {
        let node = self.tables[goal.table].entries[entry as usize].node;
        self.write(node, !goal.is_closed())
    }
}

/// The greatest proposal has the lowest score, and then the earliest witness.
impl Ord for Proposal {
    fn cmp(&self, other: &Self) -> Ordering {
        other
            .score
            .total_cmp(&self.score)
            .then((other.witnesses, other.variant).cmp(&(self.witnesses, self.variant)))
    }
}

impl PartialOrd for Proposal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Proposal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Proposal {}
