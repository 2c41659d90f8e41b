//! Generated problems.
//!
//! Programs are drawn from a table over random arguments. An entry is the shortest expression of
//! its behaviour, so none has a part that is constant or changes nothing. Longer programs come from
//! later tables, each of which favours a few operators and may count one entry as a variable, and
//! from putting entries together.

mod composing;
mod inputs;

use annai_kanren::{Limits, Value};
use annai_problem::{Example, Problem};
use annai_synth::Work;
use indexmap::{IndexMap, IndexSet};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::advice::Rated;
use crate::eval::{Environment, Form, NodeId, Sequence};
use crate::library::{Library, Loop, function};
use crate::print::{Tidier, complete};
use crate::rank::WEIGHTS;
use crate::sketch::Start;
use crate::table::{Entry, EntryId, Leaf, PriceList, Table, TableId, Tables, Uses};
use crate::value::{Datum, Sort};
use inputs::Style;

/// The table over the arguments alone.
const FIRST: TableId = TableId(0);
const FUEL: usize = 100_000;
const HELD_OUT: usize = 4;
const TABLE_WORK: Work = Work(2_000_000);
const PROGRAMS_PER_TABLE: usize = 16;
const LATER_TABLES: usize = 3;
/// Tries, of which fewer than half give a problem.
const COMPOSITIONS: usize = 130;
const FOLDS: usize = 200;
/// What the price of an operator gains in a later table that does not favour it.
const SURCHARGE: u8 = 7;
/// A larger program would not be found with any guide.
const MAX_LENGTH: u16 = 26;
const MAX_OPTIONS: usize = 7;

/// A generated problem of `scheme`, with the program that it was drawn from.
#[derive(Clone, Debug)]
pub struct Drawn {
    /// The examples that a search is given.
    pub given: Vec<Example>,
    /// Further examples.
    pub held_out: Vec<Example>,
    /// A definition that fits them all.
    pub program: String,
    /// The options of a guide that the program takes.
    pub options: Vec<String>,
}

/// Some dozens of problems that share their arguments.
pub fn draw(random: &mut impl Rng) -> Vec<Drawn> {
    let (style, count) = (Style::draw(random), HELD_OUT + random.random_range(4..=8));
    let rows: IndexSet<Vec<Value>> = (0..2 * count).map(|_| style.arguments(random)).collect();
    let rows = rows
        .into_iter()
        .take(count)
        .map(|row| (row.clone(), row.into_iter().last().unwrap_or(Value::NIL)));
    let drawn = |problem: Problem| {
        let (mut start, mut tables) =
            Start::with_tables(&problem, &[], Library::Standard, &Limits::default()).ok()?;
        start.variants(&mut tables, None).ok()?;
        let mut generator = Generator { tables, random };
        Some(
            generator
                .programs()
                .into_iter()
                .filter_map(|node| generator.drawn(&problem, node))
                .collect(),
        )
    };
    Problem::from_rows(rows)
        .ok()
        .filter(|own| own.examples().len() > HELD_OUT + 2)
        .and_then(drawn)
        .unwrap_or_default()
}

/// Draws programs from tables that all have the rows of the [`FIRST`], or lie inside one that does.
struct Generator<'a, R> {
    tables: Tables,
    random: &'a mut R,
}

impl<R: Rng> Generator<'_, R> {
    fn programs(&mut self) -> Vec<NodeId> {
        const LONGEST_INNER: u16 = 13;
        const SHARE_WITH_INNER: f64 = 0.3;
        let mut inners = self.draw_entries(FIRST, 0);
        let mut programs: Vec<NodeId> =
            inners.iter().map(|&id| self.tables[FIRST].entries[id].node).collect();
        programs.extend((0..COMPOSITIONS).filter_map(|_| self.composition()));
        programs.extend(self.folds(FOLDS).unwrap_or_default());
        inners.retain(|&id| {
            let entry = &self.tables[FIRST].entries[id];
            entry.traits.length <= LONGEST_INNER && !entry.sorts.only(Sort::BOOLEAN)
        });
        for _ in 0..LATER_TABLES {
            let inner = inners.pop().filter(|_| self.random.random_bool(SHARE_WITH_INNER));
            let (table, needed) = self.table_with(inner);
            self.draw_prices();
            let entries = self.draw_entries(table, needed);
            programs.extend(entries.into_iter().map(|id| self.tables[table].entries[id].node));
        }
        programs
    }

    /// Grows a table until that has taken `work`, or it has that many `levels`.
    fn grow_for(&mut self, table: TableId, work: Work, levels: usize) {
        let last_work = self.tables.work() + work;
        while self.tables.work() < last_work
            && self.tables[table].levels() < levels
            && self.tables.can_grow(table)
        {
            self.tables.grow(table);
        }
    }

    /// A new table like the first, in which `inner` counts as a variable, and that variable.
    fn table_with(&mut self, inner: Option<EntryId>) -> (TableId, Uses) {
        let (first, bit) = (&self.tables[FIRST], 1 << self.tables[FIRST].leaves.len());
        let leaf = inner.map(|inner| {
            let Entry { node, traits, .. } = first.entries[inner];
            let leaf = Leaf::new(node, WEIGHTS.leaf.variable, first.column(inner).to_vec());
            Leaf { uses: bit | traits.uses, origin: traits.origin, ..leaf }
        });
        let leaves = first.leaves.iter().cloned().chain(leaf).collect();
        let table =
            Table::new(first.scope.clone(), leaves, vec![0; first.rows], PriceList::Advised);
        (self.tables.add(table), inner.map_or(0, |_| bit))
    }

    /// Makes a few operators and constants cheap and the others dear, so that a table of the same
    /// size holds longer programs. Those with short lengths are likelier to be among the few.
    fn draw_prices(&mut self) {
        let Self { tables: Tables { grammar, .. }, random } = self;
        let is_for_loops = random.random_bool(0.4);
        let mut price = |length: u8, share: f64, cheap: u8| {
            let is_cheap =
                random.random_bool((share * 0.7f64.powi(i32::from(length) - 3)).min(0.9));
            if is_cheap { cheap } else { length + SURCHARGE }
        };
        for operator in &mut grammar.operators {
            let (function, length, is_loop) =
                (operator.function, operator.length, operator.function.is_loop());
            let share = match (is_for_loops, is_loop) {
                (true, true) => 0.5,
                (true, false) => 0.1,
                (false, true) => 0.05,
                (false, false) => 0.45,
            };
            let cheap = if function.signature.len() == 1 && !is_loop { 4 } else { 2 };
            let share_in_loop = if function == function!("if") { 1.0 } else { 0.4 };
            operator.prices =
                [length, price(length, share, cheap), price(length, share_in_loop, cheap)];
        }
        for leaf in grammar.fixed.iter_mut().filter(|leaf| leaf.values[0].as_integer().is_some()) {
            leaf.price = price(leaf.length, 0.3, 2);
        }
        grammar.index_surcharge = if random.random_bool(0.25) { -3 } else { 3 };
    }

    /// Grows a table, and draws entries that use `needed`. Each is drawn for one of its options, so
    /// that a rare operator is seen too, and short ones are likelier.
    fn draw_entries(&mut self, id: TableId, needed: Uses) -> Vec<EntryId> {
        self.grow_for(id, TABLE_WORK, usize::MAX);
        let (table, mut by_option) = (&self.tables[id], IndexMap::<_, Vec<EntryId>>::new());
        for (index, entry) in table.entries.iter_enumerated() {
            if entry.traits.uses & needed == needed
                && entry.traits.length <= MAX_LENGTH
                && !entry.traits.is_doubtful
                && (!table.is_delayed(index) || self.random.random_bool(0.2))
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
    fn is_telling(&self, column: &[Datum]) -> bool {
        let is_most = |holds: &dyn Fn(usize, Datum) -> bool, share: f32| {
            column.iter().enumerate().filter(|&(row, &value)| holds(row, value)).count() as f32
                > share * column.len() as f32
        };
        let is_alike = |row: usize| {
            is_most(
                &|_, value| value.equals(column[row]),
                if column[row].is_boolean() { 0.75 } else { 0.45 },
            )
        };
        let is_unchanged = |leaf: &Leaf| is_most(&|row, value| value.equals(leaf.values[row]), 0.6);
        let is_sound = |value: &Datum| {
            *value != Datum::FAILED
                && value.as_integer().is_none_or(|number| number.abs() < 3000)
                && value.short_length() < 30
        };
        column.iter().all(is_sound)
            && !(0..column.len().min(6)).any(is_alike)
            && !self.tables[FIRST].leaves.iter().any(is_unchanged)
    }

    /// Calls `visit` with each option that an expression takes, and whether that is inside a loop.
    fn visit_options(&self, node: NodeId, mut visit: impl FnMut(Rated, bool)) {
        let mut pending = vec![(node, false)];
        while let Some((node, is_inside)) = pending.pop() {
            let node = &self.tables.runtime.code[node];
            match &node.form {
                // The body of a recursion takes no advice.
                Form::Loop(Loop::Fold, _) => {
                    visit(Rated::Recursion, is_inside);
                    continue;
                }
                Form::Constant(value) => value
                    .as_integer()
                    .into_iter()
                    .for_each(|number| visit(Rated::Constant(number), is_inside)),
                Form::Loop(_, head)
                    if head.clauses.iter().any(|clause| clause.sequence == Sequence::Naturals) =>
                {
                    visit(Rated::Index, is_inside)
                }
                _ => {}
            }
            self.tables
                .grammar
                .functions_of(node)
                .for_each(|function| visit(Rated::Function(function), is_inside));
            let (operands, body) = match (&node.form, &node.operands[..]) {
                (Form::Loop(..), [list, .., body]) => (std::slice::from_ref(list), Some(*body)),
                (_, operands) => (operands, None),
            };
            pending.extend(
                operands
                    .iter()
                    .map(|&operand| (operand, is_inside))
                    .chain(body.map(|body| (body, true))),
            );
        }
    }

    /// The values of an expression in the rows of the first table, if it has them all.
    fn column(&mut self, node: NodeId) -> Option<Vec<Datum>> {
        let (first, runtime) = (&self.tables.all[FIRST], &mut self.tables.runtime);
        let value = |row| {
            let environment = Environment::of(&mut runtime.heap, first.bindings(row));
            runtime.evaluate(node, environment, &[], FUEL).ok()
        };
        (0..first.rows).map(value).collect()
    }

    fn drawn(&mut self, problem: &Problem, node: NodeId) -> Option<Drawn> {
        let (column, first) = (self.column(node)?, &self.tables[FIRST]);
        let is_needless = first
            .find(column.iter().copied())
            .is_some_and(|shortest| first.entries[shortest].node != node);
        let mut options = IndexSet::new();
        self.visit_options(node, |option, is_inside| match option {
            Rated::Function(function) if is_inside => {
                _ = options.insert(Rated::InLoop(function).to_string())
            }
            _ => _ = options.insert(option.to_string()),
        });
        if is_needless || options.len() > MAX_OPTIONS || !self.is_telling(&column) {
            return None;
        }
        let text = Tidier::new(&self.tables.grammar).tidy(&self.tables.runtime.write(node)?);
        // An idiom can raise an error where its pattern does not, as `=` does on a symbol.
        let tidied =
            self.tables.runtime.compile(&text, &self.tables.all[FIRST].scope, false).ok()?;
        let (column, program) = (self.column(tidied)?, complete(problem, &[text])?);
        let (first, heap) = (&self.tables[FIRST], &self.tables.runtime.heap);
        let example = |(row, result)| {
            let arguments = first.bindings(row).map(|(_, value)| heap.export(value));
            Some(Example::new(arguments.collect::<Option<_>>()?, heap.export(result)?))
        };
        let examples: Vec<Example> =
            column.into_iter().enumerate().map(example).collect::<Option<_>>()?;
        // Rows are in order of size, so those that are held out are spread among them.
        let stride = examples.len() / HELD_OUT;
        let (held_out, given): (Vec<_>, Vec<_>) = examples
            .into_iter()
            .enumerate()
            .partition(|(row, _)| row % stride == stride - 1 && row / stride < HELD_OUT);
        let [given, held_out] =
            [given, held_out].map(|rows| rows.into_iter().map(|(_, example)| example).collect());
        Some(Drawn { given, held_out, program, options: options.into_iter().collect() })
    }
}
