//! Adds a level to a table: every operator on all operands whose prices add up to it.

use super::grammar::Offer;
use super::helpers::Trials;
use super::operators::{Action, Bond};
use super::{
    Bucket, Entry, EntryId, Grammar, Leaf, MAX_FULLNESS, Sorts, Table, TableId, Tables, Traits,
    Uses,
};
use crate::budget::Budget;
use crate::runtime::{Code, Datum, Form, Function, Heap, NodeId, Runtime, fingerprint, mix};

/// An expression becomes an operand this many levels later if it raises new errors, and so is of use
/// only under a conditional. So does one whose items are like none in the examples, or that is odd.
const DELAY: u8 = 2;
const WORK_PER_TRY: usize = 40;
const WORK_PER_ROW: usize = 9;
const WORK_PER_CELL: usize = 6;
/// After an entry that has taken this much, it is worth asking whether the memory is full.
const LARGE_WORK: usize = 100_000;
const WORK_PER_LEVEL: usize = 1500;

/// A level under way. The table and its buckets are taken out of `others` meanwhile.
pub(super) struct Growth<'a> {
    pub(super) table: &'a mut Table,
    pub(super) others: &'a [Table],
    pub(super) grammar: &'a Grammar,
    pub(super) runtime: &'a mut Runtime,
    pub(super) budget: &'a mut Budget,
    pub(super) trials: &'a mut Trials,
    pub(super) level: usize,
}

/// An expression whose column has been put at the end of the table's values, with all that it
/// allocated after `mark`.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub(super) mark: usize,
    pub(super) traits: Traits,
    /// The most rows in which an operand fails.
    pub(super) failures: u16,
}

/// Calls `visit` with each way to give `count` operands, which `accepts` passes one by one, levels
/// that add up to `total`. One at least is inner.
pub(super) fn each_bucket_tuple<'a>(
    buckets: &'a [Vec<Bucket>],
    (count, total): (usize, usize),
    accepts: &impl Fn(usize, Sorts) -> bool,
    chosen: &mut Vec<&'a Bucket>,
    visit: &mut impl FnMut(&[&'a Bucket]) -> Option<()>,
) -> Option<()> {
    let is_last = chosen.len() + 1 == count;
    let must_be_inner = is_last && !chosen.iter().any(|bucket| bucket.is_inner);
    for level in if is_last { total..total + 1 } else { 1..total } {
        for bucket in buckets.get(level).into_iter().flatten() {
            if accepts(chosen.len(), bucket.sorts) && (bucket.is_inner || !must_be_inner) {
                chosen.push(bucket);
                match is_last {
                    true => visit(chosen)?,
                    false => {
                        each_bucket_tuple(buckets, (count, total - level), accepts, chosen, visit)?
                    }
                }
                chosen.pop();
            }
        }
    }
    Some(())
}

/// Calls `visit` with each way to take one entry from each bucket.
#[inline]
pub(super) fn each_entry_tuple<const N: usize>(
    buckets: &[&Bucket],
    mut visit: impl FnMut([EntryId; N]) -> Option<()>,
) -> Option<()> {
    let mut positions = [0; N];
    loop {
        visit(std::array::from_fn(|index| buckets[index].entries[positions[index]]))?;
        let Some(index) =
            (0..N).rfind(|&index| positions[index] + 1 < buckets[index].entries.len())
        else {
            return Some(());
        };
        positions[index] += 1;
        positions[index + 1..].fill(0);
    }
}

impl Tables {
    /// Adds one level to a table, and what that needs to those around it.
    pub(crate) fn grow(&mut self, id: TableId, runtime: &mut Runtime, budget: &mut Budget) {
        let (level, start) = (self[id].levels(), budget.work(runtime));
        if let Some(parent) = self[id].binder.as_ref().map(|binder| binder.parent) {
            self.grow_through(parent, level, runtime, budget);
        }
        self.prepare_loops(id, runtime, budget);
        if self[id].levels() > level {
            return;
        }
        let mut table = std::mem::take(&mut self.tables[id]);
        let (first_new, buckets) = (table.entries.len(), std::mem::take(&mut table.buckets));
        let (others, grammar, trials) = (&self.tables[..], &self.grammar, &mut self.helper_trials);
        runtime.heap.max_items = grammar.max_items;
        Growth { table: &mut table, others, grammar, runtime, budget, trials, level }
            .add_level(&buckets);
        runtime.heap.max_items = Heap::MAX_ITEMS;
        table.buckets = buckets;
        table.file_entries(first_new);
        table.last_level_work = (budget.work(runtime) - start).max(table.last_level_work * 2 / 3);
        self.tables[id] = table;
    }

    /// The recursion is as deep as loops nest.
    pub(super) fn grow_through(
        &mut self,
        id: TableId,
        level: usize,
        runtime: &mut Runtime,
        budget: &mut Budget,
    ) {
        while self[id].levels() <= level {
            self.grow(id, runtime, budget);
        }
    }
}

impl Table {
    /// The key of a column in the index, and whether goals seek such a column, so that entries are
    /// kept apart by what they read.
    #[inline]
    fn key_of(&self, column: &[Datum], traits: &Traits, has_contexts: bool) -> (u64, bool) {
        let fingerprint = fingerprint(column.iter().copied());
        let is_test =
            column.iter().find(|&&value| value != Datum::FAILED).is_some_and(|it| it.is_boolean());
        let is_sought = is_test || self.wanted == Some(fingerprint);
        let distinction = match is_sought {
            true => mix(traits.uses, traits.reads.rotate_left(32)),
            false => traits.uses & self.speculative,
        };
        let key = mix(fingerprint, distinction);
        let head = traits.head.filter(|_| has_contexts && self.index.contains_key(&key));
        (head.map_or(key, |head| mix(fingerprint, mix(distinction, head.into()))), is_sought)
    }

    fn file_entries(&mut self, first_new: usize) {
        let inner = self.binder.as_ref().map_or(Uses::MAX, |binder| binder.uses);
        for (entry, id) in self.entries[first_new..].iter().zip(first_new as EntryId..) {
            let (level, is_inner) = (usize::from(entry.level), entry.traits.uses & inner != 0);
            self.buckets.resize_with(self.buckets.len().max(level + 1), Vec::new);
            let buckets = &mut self.buckets[level];
            match buckets.iter_mut().find(|it| (it.sorts, it.is_inner) == (entry.sorts, is_inner)) {
                Some(bucket) => bucket.entries.push(id),
                None => buckets.push(Bucket { sorts: entry.sorts, is_inner, entries: vec![id] }),
            }
        }
        self.level_ends.push(self.entries.len());
    }
}

impl Growth<'_> {
    /// `None` if a limit cut the level short.
    fn add_level(&mut self, buckets: &[Vec<Bucket>]) -> Option<()> {
        let leaves = std::mem::take(&mut self.table.leaves);
        let fixed = if self.table.binder.is_none() { &self.grammar.fixed[..] } else { &[] };
        for leaf in leaves.iter().chain(fixed) {
            if usize::from(if self.table.is_advised { leaf.price } else { leaf.length })
                == self.level
                && self.is_own(leaf)
            {
                self.add_leaf(leaf);
            }
        }
        self.table.leaves = leaves;
        self.import()?;
        self.call_procedures(buckets)?;
        for offer in &self.grammar.offers {
            let price = usize::from(offer.prices[self.table.tariff()]);
            let Some(total) = self.level.checked_sub(price).filter(|&total| total > 0) else {
                continue;
            };
            match (offer.operator.action, offer.operator.operands.len()) {
                (Action::Lift(kind), _) => self.lift(offer, kind, total)?,
                // Elsewhere, a rule finds conditionals from the rows that they must tell apart.
                (Action::If, _) if self.table.binder.is_none() => {}
                (_, 1) => self.combine::<1>(offer, buckets, total)?,
                (_, 2) => self.combine::<2>(offer, buckets, total)?,
                _ => self.combine::<3>(offer, buckets, total)?,
            }
        }
        self.budget.spend(WORK_PER_LEVEL, self.runtime).then_some(())
    }

    /// The table of a loop lists the outer variables too, but imports their entries.
    fn is_own(&self, leaf: &Leaf) -> bool {
        self.table.binder.as_ref().is_none_or(|binder| leaf.uses & binder.uses != 0)
    }

    fn add_leaf(&mut self, leaf: &Leaf) {
        self.table.values.extend(leaf.values.iter().cycle().take(self.table.rows));
        let Leaf { length, uses, origin, .. } = *leaf;
        let traits = Traits {
            length: length.into(),
            uses,
            reads: uses,
            origin,
            is_source: true,
            ..Traits::default()
        };
        self.admit(self.draft(traits, &[]), |_| leaf.node);
    }

    #[inline]
    pub(super) fn draft(&self, traits: Traits, operands: &[&Entry]) -> Draft {
        let failures = operands.iter().map(|operand| operand.failures).max().unwrap_or(u16::MAX);
        Draft { mark: self.runtime.heap.mark(), traits, failures }
    }

    fn combine<const N: usize>(
        &mut self,
        offer: &Offer,
        buckets: &[Vec<Bucket>],
        total: usize,
    ) -> Option<()> {
        let (operator, has_booleans) = (offer.operator, self.grammar.has_booleans);
        let accepts = |index: usize, sorts| operator.operands[index].accepts(sorts, has_booleans);
        let is_symmetric = matches!(operator.bond, Bond::Symmetric | Bond::Alike);
        each_bucket_tuple(buckets, (N, total), &accepts, &mut Vec::new(), &mut |chosen| {
            if !operator
                .accepts_together(&std::array::from_fn::<_, N, _>(|index| chosen[index].sorts))
            {
                return Some(());
            }
            each_entry_tuple::<N>(chosen, |operands| {
                match is_symmetric && operands[0] > operands[N - 1] {
                    true => Some(()),
                    false => self.apply(offer, operands),
                }
            })
        })
    }

    #[inline]
    fn apply<const N: usize>(&mut self, offer: &Offer, operands: [EntryId; N]) -> Option<()> {
        let entries = operands.map(|operand| &self.table.entries[operand as usize]);
        let (draft, nodes) =
            (self.draft(Traits::of_offer(offer, &entries), &entries), entries.map(|it| it.node));
        let (Table { values, rows, .. }, heap) = (&mut *self.table, &mut self.runtime.heap);
        let (start, function) = (values.len(), Function::numbered(offer.function).apply);
        values.resize(start + *rows, Datum::FAILED);
        let (earlier, results) = values.split_at_mut(start);
        let columns = operands.map(|operand| &earlier[operand as usize * *rows..][..*rows]);
        let last_cell = draft.mark + self.grammar.max_cells();
        for (row, result) in results.iter_mut().enumerate() {
            if heap.mark() > last_cell {
                break;
            }
            let arguments = columns.map(|column| column[row]);
            *result = match offer.operator.action {
                Action::And if arguments[0] == Datum::TRUE => arguments[N - 1],
                Action::Or if arguments[0] == Datum::FALSE => arguments[N - 1],
                Action::If if arguments[0].is_boolean() => {
                    arguments[N - 1 - usize::from(arguments[0] == Datum::TRUE)]
                }
                Action::And | Action::Or | Action::If => arguments[0],
                _ if arguments.contains(&Datum::FAILED) => continue,
                _ => function(heap, &arguments).unwrap_or(Datum::FAILED),
            };
        }
        let form = match offer.operator.action {
            Action::And => Form::And,
            Action::Or => Form::Or,
            Action::If => Form::If,
            _ => Form::Apply(offer.function),
        };
        self.admit(draft, |code| code.add(form, &nodes))
    }

    /// Keeps a draft if it behaves like no other entry, or is shorter than the one that it does.
    #[inline]
    pub(super) fn admit(
        &mut self,
        draft: Draft,
        node: impl FnOnce(&mut Code) -> NodeId,
    ) -> Option<()> {
        let (table, Runtime { heap, code, .. }) = (&mut *self.table, &mut *self.runtime);
        let (start, traits) = (table.entries.len() * table.rows, draft.traits);
        let cells = heap.mark() - draft.mark;
        let work = WORK_PER_TRY + WORK_PER_ROW * table.rows + WORK_PER_CELL * cells;
        let (key, is_sought) =
            table.key_of(&table.values[start..], &traits, self.grammar.has_contexts);
        match table.index.get(&key).map(|&id| &mut table.entries[id as usize]) {
            _ if cells > self.grammar.max_cells() => {}
            Some(known) if known.traits.length <= traits.length => {}
            Some(known) if !is_sought => *known = Entry { node: node(code), traits, ..*known },
            // What a goal may have scanned past is added again, so that it is seen.
            _ if self.grammar.allows_column(&table.values[start..]) => {
                let node = node(code);
                return self.keep(key, node, draft, 2 * work);
            }
            _ => {}
        }
        table.values.truncate(start);
        heap.release(draft.mark);
        self.budget.spend(work, self.runtime).then_some(())
    }

    /// Makes an entry of a draft.
    fn keep(&mut self, key: u64, node: NodeId, draft: Draft, work: usize) -> Option<()> {
        let (table, traits) = (&mut *self.table, draft.traits);
        let column = &table.values[table.entries.len() * table.rows..];
        let failures = column.iter().filter(|&&value| value == Datum::FAILED).count();
        let failures = u16::try_from(failures).unwrap_or(u16::MAX);
        let is_record =
            column.windows(2).all(|pair| pair[0].short_length() == pair[1].short_length());
        let sorts = Sorts::of(&self.runtime.heap, column.iter().copied());
        let is_new = draft.failures != u16::MAX;
        let is_foreign =
            !traits.is_source && sorts.items & !(self.grammar.inner_sorts | Sorts::INTEGER) != 0;
        let delays =
            [failures > draft.failures, is_new && is_foreign, is_new && traits.is_doubtful];
        let level = self.level as u8 + DELAY * delays.map(u8::from).iter().sum::<u8>();
        table.index.insert(key, table.entries.len() as EntryId);
        table.entries.push(Entry { node, sorts, traits, failures, level, is_record });
        self.budget.bytes += size_of_val(column) + size_of::<Entry>() + 48;
        let has_room = table.entries.len() % 1024 != 0 && work < LARGE_WORK
            || self.budget.fullness(self.runtime) < MAX_FULLNESS;
        (self.budget.spend(work, self.runtime) && has_room).then_some(())
    }
}
