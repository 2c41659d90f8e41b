//! Tables of small expressions, one for each behaviour on the rows of a scope.
//!
//! A table grows a *level* at a time, where an expression's level is the sum of its prices. The
//! body of a loop has a table of its own, with a row for each item of the list that it runs over.

mod constants;
mod grammar;
mod growth;
mod helpers;
mod lifting;
mod operators;
mod probes;
mod sorts;
mod traits;

use rustc_hash::FxHashMap;

pub(super) use grammar::{Grammar, Offer};
pub(super) use lifting::Binder;
pub(super) use operators::{OPERATORS, Operator};
pub(super) use probes::{Probe, probes};
pub(super) use sorts::Sorts;
pub(super) use traits::{Origin, Traits};

use super::budget::Budget;
use super::compile::Scope;
use super::runtime::{Datum, Name, NodeId, Runtime, fingerprint, mix};

pub(super) type TableId = usize;
pub(super) type EntryId = u32;
/// A set of the variables and recursive calls of a table.
pub(super) type Uses = u64;

/// No table grows past this level, which only one with nearly nothing in it reaches.
const MAX_LEVEL: usize = 64;
/// Tables stop growing at this share of the memory limit, and leave the rest to goals.
const MAX_FULLNESS: f32 = 0.85;

/// An expression without operands, and its value in each row.
#[derive(Clone)]
pub(super) struct Leaf {
    pub(super) node: NodeId,
    pub(super) length: u8,
    pub(super) price: u8,
    pub(super) uses: Uses,
    pub(super) origin: Origin,
    /// Its name, if it is a variable.
    pub(super) variable: Option<Name>,
    /// Whether it calls the function that it is in.
    pub(super) is_call: bool,
    pub(super) values: Vec<Datum>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) node: NodeId,
    pub(super) sorts: Sorts,
    pub(super) traits: Traits,
    /// The number of rows in which it raises an error.
    failures: u16,
    /// The level at which it serves as an operand.
    level: u8,
    /// Whether its lists all have one length.
    pub(super) is_record: bool,
}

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
pub(super) struct Table {
    pub(super) rows: usize,
    pub(super) scope: Scope,
    pub(super) leaves: Vec<Leaf>,
    /// For each row, the leaves whose values there are made up, since a hole stands in the way.
    /// Such values only tell expressions apart. `speculative` is their union.
    pub(super) guessed: Vec<Uses>,
    pub(super) speculative: Uses,
    pub(super) entries: Vec<Entry>,
    /// The fingerprint of the column that the table was made to find. Entries that have this column
    /// or a boolean one are kept apart by the leaves that they read, since chance makes many agree.
    wanted: Option<u64>,
    /// Whether it grows by the prices that a guide has set.
    pub(super) is_advised: bool,
    pub(super) binder: Option<Binder>,
    values: Vec<Datum>,
    index: FxHashMap<u64, EntryId>,
    level_ends: Vec<usize>,
    buckets: Vec<Vec<Bucket>>,
    /// The tables of the loops over some entries, and which of those are tried unasked.
    bodies: FxHashMap<EntryId, Option<TableId>>,
    lifted: Vec<TableId>,
    last_level_work: u64,
}

/// All tables of one search. A table's parent comes before it.
pub(super) struct Tables {
    pub(super) grammar: Grammar,
    tables: Vec<Table>,
    by_leaves: FxHashMap<u64, TableId>,
    helper_trials: helpers::Trials,
}

impl Leaf {
    /// The first bit that none of `leaves` uses, or 0 if none is left.
    pub(super) fn free_bit(leaves: &[Self]) -> Uses {
        let used = leaves.iter().fold(0, |used, leaf| used | leaf.uses);
        Uses::checked_shl(1, Uses::BITS - used.leading_zeros()).unwrap_or(0)
    }

    pub(super) fn new(node: NodeId, length: u8, values: Vec<Datum>) -> Self {
        Self {
            node,
            length,
            price: length,
            uses: 0,
            origin: Origin::Any,
            variable: None,
            is_call: false,
            values,
        }
    }
}

impl Table {
    #[inline]
    pub(super) fn column(&self, entry: EntryId) -> &[Datum] {
        &self.values[entry as usize * self.rows..][..self.rows]
    }

    /// The entry that has these values and rests on no guess.
    pub(super) fn find(&self, column: impl IntoIterator<Item = Datum>) -> Option<EntryId> {
        self.index.get(&mix(fingerprint(column), 0)).copied()
    }

    /// Whether [`Self::find`] would know of a column like this.
    pub(super) fn is_indexed(&self, column: impl IntoIterator<Item = Datum>, sorts: Sorts) -> bool {
        !sorts.has(Sorts::BOOLEAN) && self.wanted != Some(fingerprint(column))
    }

    /// Which of an offer's prices holds here.
    pub(super) fn tariff(&self) -> usize {
        if self.is_advised { self.binder.is_some().into() } else { 2 }
    }

    /// The number of levels that are complete.
    pub(super) fn levels(&self) -> usize {
        self.level_ends.len()
    }

    /// The level of the entry at `position`, which may be the next to be added.
    pub(super) fn level_at(&self, position: usize) -> usize {
        self.level_ends.partition_point(|&end| end <= position)
    }

    /// Whether an entry is of a kind that is seldom needed.
    pub(super) fn is_delayed(&self, entry: EntryId) -> bool {
        usize::from(self.entries[entry as usize].level) > self.level_at(entry as usize)
    }

    pub(super) fn next_level_work(&self) -> u64 {
        self.last_level_work * 3 / 2
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (Name, &Leaf)> {
        self.leaves.iter().filter_map(|leaf| Some((leaf.variable?, leaf)))
    }
}

impl Tables {
    pub(super) fn new(grammar: Grammar) -> Self {
        let (tables, by_leaves, helper_trials) = Default::default();
        Self { grammar, tables, by_leaves, helper_trials }
    }

    /// The table over `leaves`, which is shared with any other hole that sees the same.
    pub(super) fn intern(
        &mut self,
        scope: &Scope,
        leaves: Vec<Leaf>,
        guessed: Vec<Uses>,
        is_advised: bool,
        budget: &mut Budget,
    ) -> TableId {
        let of_leaf = |leaf: &Leaf| mix(fingerprint(leaf.values.iter().copied()), leaf.node.into());
        let key =
            leaves.iter().map(of_leaf).chain(guessed.iter().copied()).fold(is_advised.into(), mix);
        if let Some(&table) = self.by_leaves.get(&key) {
            return table;
        }
        self.by_leaves.insert(key, self.tables.len());
        self.add(scope.clone(), leaves, guessed, is_advised, budget)
    }

    /// Says what a table that has not grown yet is made to find.
    pub(super) fn want(&mut self, table: TableId, column: impl IntoIterator<Item = Datum>) {
        if self[table].levels() == 0 {
            self.tables[table].wanted = Some(fingerprint(column));
        }
    }

    /// A new table over `leaves`.
    pub(super) fn add(
        &mut self,
        scope: Scope,
        leaves: Vec<Leaf>,
        guessed: Vec<Uses>,
        is_advised: bool,
        budget: &mut Budget,
    ) -> TableId {
        const BYTES_WHEN_SMALL: usize = 4096;
        let (rows, speculative) = (guessed.len(), guessed.iter().fold(0, |all, row| all | row));
        budget.bytes += BYTES_WHEN_SMALL + (leaves.len() + 2) * rows * size_of::<Datum>();
        self.tables.push(Table {
            rows,
            scope,
            leaves,
            guessed,
            speculative,
            is_advised,
            ..Table::default()
        });
        self.tables.len() - 1
    }

    pub(super) fn are_full(&self, runtime: &Runtime, budget: &Budget) -> bool {
        budget.fullness(runtime) >= MAX_FULLNESS
    }

    pub(super) fn can_grow(&self, table: TableId, runtime: &Runtime, budget: &Budget) -> bool {
        let has_room = !self.are_full(runtime, budget) || self[table].last_level_work < 100_000;
        self[table].levels() < MAX_LEVEL && has_room && budget.stop.is_none()
    }
}

impl std::ops::Index<TableId> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, table: TableId) -> &Table {
        &self.tables[table]
    }
}
