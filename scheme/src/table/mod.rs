//! Tables of small expressions, one for each behaviour on the rows of a scope.
//!
//! A table grows a *level* at a time, where an expression's level is the sum of its prices. The
//! body of a loop has a table of its own, with a row for each item of the list that it runs over.

mod bodies;
mod budget;
mod constants;
mod entry;
mod grammar;
mod growth;
mod helpers;
mod lifting;
mod names;

use annai_kanren::Limits;
use annai_synth::Work;
use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;

pub(crate) use bodies::Body;
pub(crate) use entry::{Entry, Leaf, Origin, Traits, Uses};
pub(crate) use grammar::{Grammar, Operator, PriceList};
pub(crate) use names::item_names;

use budget::Budget;

use crate::eval::{Name, Runtime, Scope};
use crate::value::{Datum, Sort, Sorts, fingerprint, mix};

id!(TableId);
id!(EntryId);

/// No table grows past this level, which only one with nearly nothing in it reaches.
const MAX_LEVEL: usize = 64;
/// A table whose levels take less than this may grow even when the memory is nearly full.
const SMALL_LEVEL: Work = Work(100_000);
const BYTES_WHEN_SMALL: usize = 4096;

/// The entries of one level that have the same sorts.
struct Bucket {
    sorts: Sorts,
    /// Whether they depend on the loop that the table is for. Outside any loop, whether they
    /// depend on anything.
    is_inner: bool,
    entries: Vec<EntryId>,
}

/// `values` holds each entry's column in turn, and `index` finds an entry by its column. The
/// entries up to `level_ends[level]` are all there are of that level or less.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) rows: usize,
    pub(crate) scope: Scope,
    pub(crate) leaves: Vec<Leaf>,
    /// For each row, the leaves whose values there are made up, since a hole stands in the way.
    /// Such values only tell expressions apart. `speculative` is their union.
    pub(crate) guessed: Vec<Uses>,
    pub(crate) speculative: Uses,
    pub(crate) entries: IndexVec<EntryId, Entry>,
    /// The fingerprint of the column that the table was made to find. Entries that have this column
    /// or a boolean one are kept apart by the leaves that they read, since chance makes many agree.
    wanted: Option<u64>,
    pub(crate) prices: PriceList,
    /// The loop that it is the body of, if any.
    pub(crate) body: Option<Body>,
    values: Vec<Datum>,
    index: FxHashMap<u64, EntryId>,
    level_ends: Vec<usize>,
    buckets: Vec<Vec<Bucket>>,
    /// The tables of the loops over some entries, and which of those are tried unasked.
    bodies: FxHashMap<EntryId, Option<TableId>>,
    lifted: Vec<TableId>,
    last_level_work: Work,
}

impl Table {
    /// An empty table, with a row for each of `guessed`.
    pub(crate) fn new(
        scope: Scope,
        leaves: Vec<Leaf>,
        guessed: Vec<Uses>,
        prices: PriceList,
    ) -> Self {
        let (rows, speculative) = (guessed.len(), guessed.iter().fold(0, |all, row| all | row));
        Self { rows, scope, leaves, guessed, speculative, prices, ..Self::default() }
    }

    #[inline]
    pub(crate) fn column(&self, entry: EntryId) -> &[Datum] {
        &self.values[entry.index() * self.rows..][..self.rows]
    }

    /// The entry that has these values and rests on no guess.
    pub(crate) fn find(&self, column: impl IntoIterator<Item = Datum>) -> Option<EntryId> {
        self.index.get(&mix(fingerprint(column), 0)).copied()
    }

    /// Whether [`Self::find`] would know of a column like this.
    pub(crate) fn is_indexed(&self, column: impl IntoIterator<Item = Datum>, sorts: Sorts) -> bool {
        !sorts.has(Sort::BOOLEAN) && self.wanted != Some(fingerprint(column))
    }

    /// The number of levels that are complete.
    pub(crate) fn levels(&self) -> usize {
        self.level_ends.len()
    }

    /// The level of an entry, which may be the next to be added.
    pub(crate) fn level_of(&self, entry: EntryId) -> usize {
        self.level_ends.partition_point(|&end| entry.index() >= end)
    }

    /// Whether an entry is of a kind that is seldom needed.
    pub(crate) fn is_delayed(&self, entry: EntryId) -> bool {
        usize::from(self.entries[entry].level) > self.level_of(entry)
    }

    /// A level takes about half as much again as the one before.
    pub(crate) fn next_level_work(&self) -> Work {
        self.last_level_work * 3_u64 / 2
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (Name, &Leaf)> {
        self.leaves.iter().filter_map(|leaf| Some((leaf.variable?, leaf)))
    }

    /// The value of each variable in a row.
    pub(crate) fn bindings(&self, row: usize) -> impl Iterator<Item = (Name, Datum)> {
        self.variables().map(move |(name, leaf)| (name, leaf.values[row]))
    }

    /// Whether some value of an entry is made up.
    #[inline]
    pub(crate) fn is_guess(&self, entry: &Entry) -> bool {
        entry.traits.uses & self.speculative != 0
    }
}

/// All tables of one search, with what they are built from, evaluated by and charged to. A table's
/// parent comes before it.
pub(crate) struct Tables {
    pub(crate) grammar: Grammar,
    pub(crate) runtime: Runtime,
    pub(crate) budget: Budget,
    pub(crate) all: IndexVec<TableId, Table>,
    by_leaves: FxHashMap<u64, TableId>,
    helper_misses: helpers::Misses,
}

impl Tables {
    pub(crate) fn new(grammar: Grammar, runtime: Runtime, limits: &Limits) -> Self {
        let budget = Budget::new(limits, grammar.input_items);
        let (all, by_leaves, helper_misses) = Default::default();
        Self { grammar, runtime, budget, all, by_leaves, helper_misses }
    }

    #[inline]
    pub(crate) fn work(&self) -> Work {
        self.budget.work(&self.runtime)
    }

    /// Adds work, and says whether more may be done.
    #[inline]
    pub(crate) fn spend(&mut self, work: Work) -> bool {
        self.budget.spend(work, &self.runtime).is_ok()
    }

    pub(crate) fn add(&mut self, table: Table) -> TableId {
        // Beside its leaves, it has about two words for each row.
        self.budget.bytes +=
            BYTES_WHEN_SMALL + (table.leaves.len() + 2) * table.rows * size_of::<Datum>();
        self.all.push(table)
    }

    /// As [`Self::add`], but the table is shared with any other hole that sees the same.
    pub(crate) fn intern(&mut self, table: Table) -> TableId {
        let of_leaf =
            |leaf: &Leaf| mix(fingerprint(leaf.values.iter().copied()), leaf.node.0.into());
        let words = table.leaves.iter().map(of_leaf).chain(table.guessed.iter().copied());
        let key = words.fold(table.prices as u64, mix);
        let id = *self.by_leaves.entry(key).or_insert(self.all.next_idx());
        if id == self.all.next_idx() { self.add(table) } else { id }
    }

    /// Says what a table that has not grown yet is made to find.
    pub(crate) fn want(&mut self, table: TableId, column: impl IntoIterator<Item = Datum>) {
        if self[table].levels() == 0 {
            self.all[table].wanted = Some(fingerprint(column));
        }
    }

    pub(crate) fn are_full(&self) -> bool {
        !self.budget.has_room_for_tables(&self.runtime)
    }

    pub(crate) fn can_grow(&self, table: TableId) -> bool {
        let has_room = !self.are_full() || self[table].last_level_work < SMALL_LEVEL;
        self[table].levels() < MAX_LEVEL && has_room && self.budget.stop.is_none()
    }
}

impl std::ops::Index<TableId> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, table: TableId) -> &Table {
        &self.all[table]
    }
}
