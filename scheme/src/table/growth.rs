//! Adds a level to a table: every operator on all operands whose prices add up to it.

use annai_kanren::Stop;
use annai_synth::Work;
use index_vec::{Idx, IndexVec};

use super::helpers::Misses;
use super::{
    Bucket, Budget, Entry, EntryId, Grammar, Leaf, Operator, PriceList, Table, TableId, Tables,
    Traits, Uses,
};
use crate::eval::{self, Form, NodeId, Runtime};
use crate::library::Code;
use crate::rank::WEIGHTS;
use crate::value::{Datum, Heap, Sort, Sorts, fingerprint, mix};

/// It is worth asking whether the memory is full after this many entries, or one that took this much.
const ENTRIES_PER_LOOK: usize = 1024;
const LARGE_WORK: Work = Work(100_000);
/// An entry's place in the index and in its bucket.
const BYTES_OF_FILING: usize = 48;

/// It is an error if a limit cuts a level short.
pub(super) type Grown<T = ()> = Result<T, Stop>;

/// A level under way. The table and its buckets are taken out of `others` meanwhile.
pub(super) struct Growth<'a> {
    pub(super) table: &'a mut Table,
    pub(super) others: &'a IndexVec<TableId, Table>,
    pub(super) grammar: &'a Grammar,
    pub(super) runtime: &'a mut Runtime,
    pub(super) budget: &'a mut Budget,
    pub(super) misses: &'a mut Misses,
    pub(super) level: usize,
}

/// An expression whose column is being put at the end of the table's values, with all that it
/// allocates after `mark`.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub(super) mark: usize,
    traits: Traits,
    /// The most rows in which an operand fails, if it has operands.
    failures: Option<u16>,
}

/// Calls `visit` with each way to give `count` operands, which `accepts` passes one by one, levels
/// that add up to `total`. One at least is inner.
pub(super) fn each_bucket_tuple<'a>(
    buckets: &'a [Vec<Bucket>],
    (count, total): (usize, usize),
    accepts: &impl Fn(usize, Sorts) -> bool,
    chosen: &mut Vec<&'a Bucket>,
    visit: &mut impl FnMut(&[&'a Bucket]) -> Grown,
) -> Grown {
    let is_last = chosen.len() + 1 == count;
    let must_be_inner = is_last && !chosen.iter().any(|bucket| bucket.is_inner);
    for level in if is_last { total..total + 1 } else { 1..total } {
        for bucket in buckets.get(level).into_iter().flatten() {
            if accepts(chosen.len(), bucket.sorts) && (bucket.is_inner || !must_be_inner) {
                chosen.push(bucket);
                if is_last {
                    visit(chosen)?;
                } else {
                    each_bucket_tuple(buckets, (count, total - level), accepts, chosen, visit)?;
                }
                chosen.pop();
            }
        }
    }
    Ok(())
}

/// Calls `visit` with each way to take one entry from each bucket.
#[inline]
pub(super) fn each_entry_tuple<const N: usize, E>(
    buckets: &[&Bucket],
    mut visit: impl FnMut([EntryId; N]) -> Result<(), E>,
) -> Result<(), E> {
    let mut positions = [0; N];
    loop {
        visit(std::array::from_fn(|index| buckets[index].entries[positions[index]]))?;
        let Some(index) =
            (0..N).rfind(|&index| positions[index] + 1 < buckets[index].entries.len())
        else {
            return Ok(());
        };
        positions[index] += 1;
        positions[index + 1..].fill(0);
    }
}

impl Tables {
    /// Adds one level to a table, and what that needs to those around it.
    pub(crate) fn grow(&mut self, id: TableId) {
        let (level, start) = (self[id].levels(), self.work());
        if let Some(parent) = self[id].body.as_ref().map(|body| body.parent) {
            self.grow_through(parent, level);
        }
        self.prepare_loops(id);
        if self[id].levels() > level {
            return;
        }
        let mut table = std::mem::take(&mut self.all[id]);
        let (first_new, buckets) = (table.entries.next_idx(), std::mem::take(&mut table.buckets));
        let Self { all: others, grammar, runtime, budget, helper_misses: misses, .. } = self;
        runtime.heap.max_items = grammar.max_items;
        _ = Growth { table: &mut table, others, grammar, runtime, budget, misses, level }
            .add_level(&buckets);
        runtime.heap.max_items = Heap::MAX_ITEMS;
        table.buckets = buckets;
        table.file_entries(first_new);
        // A level that happens to be empty says little of the next.
        table.last_level_work = (self.work() - start).max(table.last_level_work * 2_u64 / 3);
        self.all[id] = table;
    }

    /// The recursion is as deep as loops nest.
    pub(super) fn grow_through(&mut self, id: TableId, level: usize) {
        while self[id].levels() <= level {
            self.grow(id);
        }
    }
}

impl Table {
    /// The column that is being added.
    fn new_column(&self) -> &[Datum] {
        &self.values[self.entries.len() * self.rows..]
    }

    /// The key of the new column in the index, and whether goals seek such a column, so that entries
    /// are kept apart by what they read.
    #[inline]
    fn key_of(&self, traits: &Traits, has_contexts: bool) -> (u64, bool) {
        let mut values = self.new_column().iter().copied();
        let fingerprint = fingerprint(values.clone());
        let is_test = values.find(|&value| value != Datum::FAILED).is_some_and(Datum::is_boolean);
        let is_sought = is_test || self.wanted == Some(fingerprint);
        let distinction = match is_sought {
            true => mix(traits.uses, traits.reads.rotate_left(Uses::BITS / 2)),
            false => traits.uses & self.speculative,
        };
        let key = mix(fingerprint, distinction);
        match traits.head {
            Some(head) if has_contexts && self.index.contains_key(&key) => {
                (mix(fingerprint, mix(distinction, head.into())), is_sought)
            }
            _ => (key, is_sought),
        }
    }

    fn file_entries(&mut self, first_new: EntryId) {
        let inner = self.body.as_ref().map_or(Uses::MAX, |body| body.uses);
        for (id, entry) in self.entries.iter_enumerated().skip(first_new.index()) {
            let (level, is_inner) = (usize::from(entry.level), entry.traits.uses & inner != 0);
            self.buckets.resize_with(self.buckets.len().max(level + 1), Vec::new);
            let buckets = &mut self.buckets[level];
            match buckets
                .iter_mut()
                .find(|own| (own.sorts, own.is_inner) == (entry.sorts, is_inner))
            {
                Some(bucket) => bucket.entries.push(id),
                None => buckets.push(Bucket { sorts: entry.sorts, is_inner, entries: vec![id] }),
            }
        }
        self.level_ends.push(self.entries.len());
    }
}

impl Growth<'_> {
    fn add_level(&mut self, buckets: &[Vec<Bucket>]) -> Grown {
        self.add_leaves();
        self.import()?;
        self.call_procedures(buckets)?;
        for operator in &self.grammar.operators {
            let total =
                self.level.saturating_sub(operator.prices[self.table.prices as usize].into());
            match (operator.function.code, operator.function.signature.len()) {
                _ if total == 0 => {}
                (Code::Loop(kind), _) => self.lift(operator, kind, total)?,
                // Elsewhere, a rule finds conditionals from the rows that they must tell apart.
                (Code::If, _) if self.table.body.is_none() => {}
                (_, 1) => self.combine::<1>(operator, buckets, total)?,
                (_, 2) => self.combine::<2>(operator, buckets, total)?,
                _ => self.combine::<3>(operator, buckets, total)?,
            }
        }
        self.budget.spend(WEIGHTS.work.level, self.runtime)
    }

    /// The table of a loop lists the outer variables too, but imports their entries.
    fn add_leaves(&mut self) {
        let leaves = std::mem::take(&mut self.table.leaves);
        let inner = self.table.body.as_ref().map(|body| body.uses);
        let fixed = if inner.is_none() { &self.grammar.fixed[..] } else { &[] };
        for leaf @ &Leaf { length, uses, origin, .. } in leaves.iter().chain(fixed) {
            let price = if self.table.prices == PriceList::Plain { length } else { leaf.price };
            if usize::from(price) == self.level && inner.is_none_or(|inner| uses & inner != 0) {
                self.table.values.extend(leaf.values.iter().cycle().take(self.table.rows));
                let traits = Traits {
                    uses,
                    reads: uses,
                    origin,
                    is_iterable: true,
                    ..Traits::of_call(length, &[])
                };
                _ = self.admit(self.attempt(traits, &[]), |_| leaf.node);
            }
        }
        self.table.leaves = leaves;
    }

    #[inline]
    pub(super) fn attempt(&self, traits: Traits, operands: &[&Entry]) -> Attempt {
        let failures = operands.iter().map(|operand| operand.failures).max();
        Attempt { mark: self.runtime.heap.mark(), traits, failures }
    }

    /// Whether an attempt has allocated more than a column may.
    #[inline]
    pub(super) fn is_too_large(&self, attempt: Attempt) -> bool {
        self.runtime.heap.mark() - attempt.mark > self.grammar.max_cells()
    }

    fn combine<const N: usize>(
        &mut self,
        operator: &Operator,
        buckets: &[Vec<Bucket>],
        total: usize,
    ) -> Grown {
        let (function, has_booleans) = (&*operator.function, self.grammar.has_booleans);
        let accepts = |index: usize, sorts| function.signature[index].accepts(sorts, has_booleans);
        let is_symmetric = function.is_symmetric();
        each_bucket_tuple(buckets, (N, total), &accepts, &mut Vec::new(), &mut |chosen| {
            if !function
                .accepts_together(&std::array::from_fn::<_, N, _>(|index| chosen[index].sorts))
            {
                return Ok(());
            }
            each_entry_tuple::<N, _>(chosen, |operands| {
                if is_symmetric && operands[0] > operands[N - 1] {
                    Ok(())
                } else {
                    self.apply(operator, operands)
                }
            })
        })
    }

    #[inline]
    fn apply<const N: usize>(&mut self, operator: &Operator, operands: [EntryId; N]) -> Grown {
        let entries = operands.map(|operand| &self.table.entries[operand]);
        let attempt = self.attempt(Traits::of_operator(operator, &entries), &entries);
        let (nodes, procedure) = (entries.map(|entry| entry.node), operator.function.procedure());
        let (Table { values, rows, .. }, heap) = (&mut *self.table, &mut self.runtime.heap);
        let (start, code, last_cell) =
            (values.len(), procedure.code, attempt.mark + self.grammar.max_cells());
        values.resize(start + *rows, Datum::FAILED);
        let (earlier, results) = values.split_at_mut(start);
        let columns = operands.map(|operand| &earlier[operand.index() * *rows..][..*rows]);
        for (row, result) in results.iter_mut().enumerate() {
            let arguments = columns.map(|column| column[row]);
            *result = match code {
                Code::Apply(_) if arguments.contains(&Datum::FAILED) || heap.mark() > last_cell => {
                    continue;
                }
                Code::Apply(apply) => apply(heap, &arguments).unwrap_or(Datum::FAILED),
                Code::And if arguments[0] == Datum::TRUE => arguments[N - 1],
                Code::Or if arguments[0] == Datum::FALSE => arguments[N - 1],
                Code::If if arguments[0].is_boolean() => {
                    arguments[N - 1 - usize::from(arguments[0] == Datum::TRUE)]
                }
                _ => arguments[0],
            };
        }
        self.admit(attempt, |all| all.add(Form::of(procedure), &nodes))
    }

    /// Keeps an attempt if it behaves like no other entry, or is shorter than the one that it does.
    #[inline]
    pub(super) fn admit(
        &mut self,
        attempt: Attempt,
        node: impl FnOnce(&mut eval::Code) -> NodeId,
    ) -> Grown {
        let (is_too_large, traits) = (self.is_too_large(attempt), attempt.traits);
        let (table, Runtime { heap, code, .. }) = (&mut *self.table, &mut *self.runtime);
        let work = WEIGHTS.work.column
            + WEIGHTS.work.row * table.rows
            + WEIGHTS.work.cell * (heap.mark() - attempt.mark);
        let (key, is_sought) = table.key_of(&traits, self.grammar.has_contexts);
        match table.index.get(&key).copied() {
            _ if is_too_large => {}
            Some(known) if table.entries[known].traits.length <= traits.length => {}
            Some(known) if !is_sought => {
                table.entries[known] = Entry { node: node(code), traits, ..table.entries[known] }
            }
            // What a goal may have scanned past is added again, so that it is seen.
            _ if self.grammar.allows_column(table.new_column()) => {
                let node = node(code);
                return self.keep(key, node, attempt, work + work);
            }
            _ => {}
        }
        table.values.truncate(table.entries.len() * table.rows);
        heap.release(attempt.mark);
        self.budget.spend(work, self.runtime)
    }

    /// Makes an entry. It becomes an operand later if it raises new errors, and so is of use only
    /// under a conditional, if its items are like none in the examples, or if it is doubtful.
    fn keep(&mut self, key: u64, node: NodeId, attempt: Attempt, work: Work) -> Grown {
        let (column, traits) = (self.table.new_column(), attempt.traits);
        let failures = column.iter().filter(|&&value| value == Datum::FAILED).count();
        let failures = u16::try_from(failures).unwrap_or(u16::MAX);
        let is_record =
            column.windows(2).all(|pair| pair[0].short_length() == pair[1].short_length());
        let sorts = Sorts::of(&self.runtime.heap, column.iter().copied());
        let is_foreign = !traits.is_iterable
            && !(self.grammar.inner_sorts | Sort::INTEGER).contains(sorts.items);
        let delays = attempt.failures.map_or(0, |before| {
            u8::from(failures > before) + u8::from(is_foreign) + u8::from(traits.is_doubtful)
        });
        let level = self.level as u8 + WEIGHTS.oddity.delay * delays;
        self.budget.bytes += size_of_val(column) + size_of::<Entry>() + BYTES_OF_FILING;
        let id = self.table.entries.push(Entry { node, sorts, traits, failures, level, is_record });
        self.table.index.insert(key, id);
        self.budget.spend(work, self.runtime)?;
        let is_due =
            self.table.entries.len().is_multiple_of(ENTRIES_PER_LOOK) || work >= LARGE_WORK;
        if is_due && !self.budget.has_room_for_tables(self.runtime) {
            Err(Stop::MemoryLimit)
        } else {
            Ok(())
        }
    }
}
