//! Draws entries of a table, at prices that are drawn too.

use annai_synth::Work;
use indexmap::{IndexMap, IndexSet};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{FIRST, Generator};
use crate::library::function;
use crate::table::{EntryId, Leaf, TableId, Tables, Uses};
use crate::value::Datum;

const TABLE_WORK: Work = Work(2_000_000);
const PROGRAMS_PER_TABLE: usize = 16;
/// A larger program would not be found with any guide.
const MAX_LENGTH: u16 = 26;

/// The price of what a table favours, and what all else gains.
const CHEAP: u8 = 2;
const SURCHARGE: u8 = 7;
const INDEX_SURCHARGE: i8 = 3;
/// The shares of tables that favour loops, and indices.
const SHARE_FOR_LOOPS: f64 = 0.4;
const SHARE_FOR_INDICES: f64 = 0.25;
/// The shares of other functions and of loops that are favoured: in other tables, and in those for loops.
const SHARES: [[f64; 2]; 2] = [[0.45, 0.05], [0.1, 0.5]];
const SHARE_IN_LOOP: f64 = 0.4;
const SHARE_OF_CONSTANTS: f64 = 0.3;
/// Those hold at the usual length, and fall with each unit past it.
const USUAL_LENGTH: i32 = 3;
const SHARE_PER_LENGTH: f64 = 0.7;
const MAX_SHARE: f64 = 0.9;
const SHARE_OF_DELAYED: f64 = 0.2;

/// The shares of a problem's results that may equal one of the first few, or an argument.
const MAX_ALIKE: f32 = 0.45;
const MAX_ALIKE_BOOLEANS: f32 = 0.75;
const ROWS_COMPARED: usize = 6;
const MAX_UNCHANGED: f32 = 0.6;
const INTEGER_BOUND: i64 = 3000;
const ITEM_BOUND: usize = 30;

impl<R: Rng> Generator<'_, R> {
    /// Makes a few operators and constants cheap and the others dear, so that a table of the same
    /// size holds longer programs. Those with short lengths are likelier to be among the few.
    pub(super) fn draw_prices(&mut self) {
        let Self { tables: Tables { grammar, .. }, random } = self;
        let is_for_loops = random.random_bool(SHARE_FOR_LOOPS);
        let mut price = |length: u8, share: f64, cheap: u8| {
            let is_cheap = random.random_bool(
                (share * SHARE_PER_LENGTH.powi(i32::from(length) - USUAL_LENGTH)).min(MAX_SHARE),
            );
            if is_cheap { cheap } else { length + SURCHARGE }
        };
        for operator in &mut grammar.operators {
            let (function, length, is_loop) =
                (operator.function, operator.length, operator.function.is_loop());
            let share = SHARES[usize::from(is_for_loops)][usize::from(is_loop)];
            let cheap = if function.signature.len() == 1 && !is_loop { 2 * CHEAP } else { CHEAP };
            let share_in_loop = if function == function!("if") { 1.0 } else { SHARE_IN_LOOP };
            operator.prices =
                [length, price(length, share, cheap), price(length, share_in_loop, cheap)];
        }
        for leaf in grammar.fixed.iter_mut().filter(|leaf| leaf.values[0].as_integer().is_some()) {
            leaf.price = price(leaf.length, SHARE_OF_CONSTANTS, CHEAP);
        }
        grammar.index_surcharge =
            if random.random_bool(SHARE_FOR_INDICES) { -INDEX_SURCHARGE } else { INDEX_SURCHARGE };
    }

    /// Grows a table, and draws entries that use `needed`. Each is drawn for one of its options, so
    /// that a rare operator is seen too, and short ones are likelier.
    pub(super) fn draw_entries(&mut self, id: TableId, needed: Uses) -> Vec<EntryId> {
        self.grow_for(id, TABLE_WORK, usize::MAX);
        let (table, mut by_option) = (&self.tables[id], IndexMap::<_, Vec<EntryId>>::new());
        for (index, entry) in table.entries.iter_enumerated() {
            if entry.traits.uses & needed == needed
                && entry.traits.length <= MAX_LENGTH
                && !entry.traits.is_doubtful
                && (!table.is_delayed(index) || self.random.random_bool(SHARE_OF_DELAYED))
                && self.is_telling(table.column(index))
            {
                self.visit_options(entry.node, |option, _| {
                    by_option.entry(option).or_default().push(index)
                });
            }
        }
        let lists: Vec<&Vec<EntryId>> = by_option.values().collect();
        let draw = |_| {
            let entries = lists
                .choose_weighted(self.random, |entries| (entries.len() as f32).powf(0.5))
                .ok()?;
            entries
                .get((entries.len() as f32 * self.random.random::<f32>().powi(2)) as usize)
                .copied()
        };
        (0..PROGRAMS_PER_TABLE).filter_map(draw).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Whether results are sound, and not mostly empty, unchanged or alike.
    pub(super) fn is_telling(&self, column: &[Datum]) -> bool {
        let is_most = |holds: &dyn Fn(usize, Datum) -> bool, share: f32| {
            column.iter().enumerate().filter(|&(row, &value)| holds(row, value)).count() as f32
                > share * column.len() as f32
        };
        let is_alike = |row: usize| {
            is_most(
                &|_, value| value.equals(column[row]),
                if column[row].is_boolean() { MAX_ALIKE_BOOLEANS } else { MAX_ALIKE },
            )
        };
        let is_unchanged =
            |leaf: &Leaf| is_most(&|row, value| value.equals(leaf.values[row]), MAX_UNCHANGED);
        let is_sound = |value: &Datum| {
            *value != Datum::FAILED
                && value.as_integer().is_none_or(|number| number.abs() < INTEGER_BOUND)
                && value.short_length() < ITEM_BOUND
        };
        column.iter().all(is_sound)
            && !(0..column.len().min(ROWS_COMPARED)).any(is_alike)
            && !self.tables[FIRST].leaves.iter().any(is_unchanged)
    }
}
