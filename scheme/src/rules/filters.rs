//! The rules that find which items of a list were kept, from a list of them or from their sum.

use annai_kanren::{Atom, Value};

use super::{Cursor, Proposal, Rule};
use crate::goal::{Goal, Want};
use crate::print::keyword;
use crate::print::template::instantiate;
use crate::runtime::{Datum, Heap};
use crate::search::Search;
use crate::table::{EntryId, Sorts};

pub(super) const SUM: &str = "(apply + $0)";
/// Among more items, some have nearly any sum.
const MAX_ADDENDS: usize = 9;
const MAX_ADDENDS_LENGTH: u16 = 10;

/// Which items are taken to have been kept, where several choices give the same result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alignment {
    Earliest,
    Latest,
}

/// Whether each item of `source` is kept, if `result` is a subsequence of it.
fn kept(heap: &Heap, source: Datum, result: Datum, alignment: Alignment) -> Option<Vec<bool>> {
    let [mut source, mut result] =
        [source, result].map(|list| heap.items(list).collect::<Vec<_>>());
    if alignment == Alignment::Latest {
        source.reverse();
        result.reverse();
    }
    let mut result = result.into_iter().peekable();
    let mut kept: Vec<bool> =
        source.iter().map(|item| result.next_if(|it| it.equals(*item)).is_some()).collect();
    if alignment == Alignment::Latest {
        kept.reverse();
    }
    result.next().is_none().then_some(kept)
}

/// The same, if `result` is the sum of some of them.
fn added(heap: &Heap, source: Datum, result: Datum, alignment: Alignment) -> Option<Vec<bool>> {
    let count = heap.length(source).filter(|&count| count <= MAX_ADDENDS)?;
    // The index of a sum has a bit for each item in it.
    let mut sums = vec![0_i128];
    for item in heap.items(source) {
        let item = i128::from(item.as_integer()?);
        (0..sums.len()).for_each(|subset| sums.push(sums[subset] + item));
    }
    let total = i128::from(result.as_integer()?);
    let subset = match alignment {
        Alignment::Earliest => sums.iter().position(|&sum| sum == total),
        Alignment::Latest => sums.iter().rposition(|&sum| sum == total),
    }?;
    Some((0..count).map(|item| subset >> item & 1 == 1).collect())
}

fn is_subsequence(heap: &Heap, source: Datum, result: Datum) -> bool {
    let mut source_items = heap.items(source);
    source.is_list() && heap.items(result).all(|item| source_items.any(|other| other.equals(item)))
}

impl Search {
    #[inline]
    pub(super) fn try_filtering(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        let (table, heap) = (&self.tables[goal.table], &self.runtime.heap);
        let (entry, column) = (&table.entries[id as usize], table.column(id));
        if entry.sorts.items & goal.sorts.items == 0 || entry.traits.is_built && entry.is_record {
            return 0;
        }
        let rows = || goal.definite().map(|want| (column[want.row as usize], want.value));
        if !rows().all(|(source, result)| is_subsequence(heap, source, result))
            || rows().all(|(source, result)| source.equals(result))
        {
            return 6;
        }
        self.propose_filter(
            Rule::Filter,
            goal,
            cursor,
            id,
            if goal.is_record() { 3.0 } else { 0.0 },
        );
        60 * goal.wants.len()
    }

    #[inline]
    pub(super) fn try_summing(&mut self, goal: &Goal, cursor: &mut Cursor, id: EntryId) -> usize {
        let entry = &self.tables[goal.table].entries[id as usize];
        if !entry.sorts.holds_only(Sorts::INTEGER)
            || entry.is_record
            || entry.traits.is_built
            || entry.traits.length > MAX_ADDENDS_LENGTH
        {
            return 0;
        }
        let keeps = self.keeps(Rule::Sum, goal, id, Alignment::Earliest).unwrap_or_default();
        let is_several = |kept: &Vec<bool>| kept.iter().filter(|&&is_kept| is_kept).count() > 1;
        if keeps.iter().any(is_several) && keeps.concat().contains(&false) {
            self.propose_filter(Rule::Sum, goal, cursor, id, 0.0);
        }
        60 * goal.wants.len()
    }

    /// For each want, which items of the entry `list` make it up.
    fn keeps(
        &self,
        rule: Rule,
        goal: &Goal,
        list: EntryId,
        alignment: Alignment,
    ) -> Option<Vec<Vec<bool>>> {
        let (heap, column) = (&self.runtime.heap, self.tables[goal.table].column(list));
        let select = if rule == Rule::Sum { added } else { kept };
        goal.definite()
            .map(|it| select(heap, column[it.row as usize], it.value, alignment))
            .collect()
    }

    fn propose_filter(
        &self,
        rule: Rule,
        goal: &Goal,
        cursor: &mut Cursor,
        id: EntryId,
        score: f32,
    ) {
        let table = &self.tables[goal.table];
        let entry = &table.entries[id as usize];
        let [earliest, latest] =
            [Alignment::Earliest, Alignment::Latest].map(|it| self.keeps(rule, goal, id, it));
        let of_sum = if rule == Rule::Sum { self.length_of(rule) } else { 0.0 };
        let length = of_sum + self.length_of(Rule::Filter) + f32::from(entry.traits.length);
        // The test may look at the items from before a `map`, which can tell it more.
        let source = table.unmap(entry, &self.runtime.code).map_or(id, |(source, _)| source);
        for variant in 0..=u32::from(earliest != latest) {
            let score = score + 0.3 * f32::from(entry.traits.length - 2) + variant as f32;
            let witnesses = [id, source];
            cursor.propose(Proposal { score, length, witnesses, variant, is_sure: false });
        }
    }

    /// The expression with an unknown for its test, then that unknown, and then its goal.
    pub(super) fn filtering_answer(
        &mut self,
        rule: Rule,
        goal: &Goal,
        proposal: Proposal,
    ) -> Option<Value> {
        let [list, source] = proposal.witnesses;
        let alignment = [Alignment::Earliest, Alignment::Latest][proposal.variant as usize];
        let body = self.tables.body(goal.table, source, &mut self.runtime, &mut self.budget)?;
        let (binder, mut wants) = (self.tables[body].binder.as_ref()?, Vec::new());
        for (want, kept) in goal.definite().zip(self.keeps(rule, goal, list, alignment)?) {
            let rows = binder.starts[want.row as usize] as u32..;
            wants.extend(
                rows.zip(kept).map(|(row, is_kept)| Want { row, value: Datum::boolean(is_kept) }),
            );
        }
        let (table, code) = (&self.tables[goal.table], &mut self.runtime.code);
        let mapped = table.unmap(&table.entries[list as usize], code).filter(|_| list != source);
        let item =
            mapped.map_or_else(|| code.variable(binder.lanes[0].lane.name), |(_, body)| body);
        let (item, test) = (self.write(item, false)?, Value::from(Atom::Unknown(0)));
        let clauses = self.lanes(goal, body)?.into_iter().chain([keyword("when"), test.clone()]);
        let items = Value::list([Value::symbol("for/list"), Value::list(clauses), item]);
        let expression = if rule == Rule::Sum { instantiate(SUM, &[items]) } else { items };
        let tests = self.part(goal, body, wants, &[], self.traits(goal, list));
        Some(Value::list([expression, test, tests]))
    }
}
