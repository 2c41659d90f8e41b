//! Generated problems.
//!
//! Programs are drawn from a table over random arguments. An entry is the shortest expression of
//! its behaviour, so none has a part that is constant or changes nothing. Longer programs come from
//! later tables, each of which favours a few operators and may count one entry as a variable, and
//! from putting entries together.

use annai_kanren::{Limits, Value};
use annai_problem::{Example, Problem};
use indexmap::{IndexMap, IndexSet};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::composing::{Composer, Kind};
use super::inputs::Style;
use super::{IN_LOOP, INDEX, RECURSION, constant_option};
use crate::Library;
use crate::print::{Tidier, complete};
use crate::runtime::{Course, Datum, Environment, Form, Loop, NodeId};
use crate::search::Search;
use crate::table::{Entry, EntryId, Leaf, Sorts, TableId, Uses};

const HELD_OUT: usize = 4;
const TABLE_WORK: u64 = 2_000_000;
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
pub(crate) fn draw(random: &mut impl Rng) -> Vec<Drawn> {
    let (style, count) = (Style::draw(random), HELD_OUT + random.random_range(4..=8));
    let rows: IndexSet<Vec<Value>> = (0..2 * count).map(|_| style.arguments(random)).collect();
    let rows = rows
        .into_iter()
        .take(count)
        .map(|arguments| (arguments.clone(), arguments.into_iter().last().unwrap_or(Value::NIL)));
    let drawn = Problem::from_rows(rows)
        .ok()
        .filter(|it| it.examples().len() > HELD_OUT + 2)
        .and_then(|problem| {
            let mut search = Search::new(&problem, Library::Standard, &Limits::default()).ok()?;
            search.prepare(None).ok()?;
            let programs = search.draw_programs(random);
            Some(programs.into_iter().filter_map(|node| search.drawn(&problem, node)).collect())
        });
    drawn.unwrap_or_default()
}

impl Search {
    fn draw_programs(&mut self, random: &mut impl Rng) -> Vec<NodeId> {
        let first = self.draw_entries(0, 0, random);
        let mut programs: Vec<NodeId> = self.nodes(0, &first).collect();
        programs.extend((0..COMPOSITIONS).filter_map(|_| self.draw_composition(random)));
        programs.extend(Composer { search: self, random }.folds(FOLDS).unwrap_or_default());
        let is_inner = |id: &EntryId| {
            let entry = &self.tables[0].entries[*id as usize];
            entry.traits.length < 14 && !entry.sorts.only(Sorts::BOOLEAN)
        };
        let mut inners: Vec<EntryId> = first.into_iter().filter(is_inner).collect();
        for _ in 0..LATER_TABLES {
            let inner = inners.pop().filter(|_| random.random_bool(0.3));
            let (table, needed) = self.table_with(inner);
            self.draw_prices(random);
            let entries = self.draw_entries(table, needed, random);
            programs.extend(self.nodes(table, &entries));
        }
        programs
    }

    fn nodes(&self, table: TableId, entries: &[EntryId]) -> impl Iterator<Item = NodeId> {
        entries.iter().map(move |&entry| self.tables[table].entries[entry as usize].node)
    }

    fn draw_composition(&mut self, random: &mut impl Rng) -> Option<NodeId> {
        let variable = self.tables[0].leaves.choose(random)?;
        let sorts = Sorts::of(&self.runtime.heap, variable.values.iter().copied());
        let items = if sorts.items == 0 { sorts.values } else { sorts.items };
        let kind = match random.random_range(0..10) {
            0 => Kind::Test,
            1 => Kind::Item(Sorts::INTEGER),
            2 => Kind::Item(items),
            3 => Kind::List(Sorts::INTEGER),
            _ => Kind::List(items),
        };
        let depth = [1, 1, 2, 2, 2, 3][random.random_range(0..6)];
        Some(Composer { search: self, random }.compose(0, kind, depth)?.node)
    }

    /// Grows a table until that has taken `work`, or it has that many `levels`.
    pub(super) fn grow_for(&mut self, table: TableId, work: u64, levels: usize) {
        let last_work = self.work() + work;
        while self.work() < last_work
            && self.tables[table].levels() < levels
            && self.tables.can_grow(table, &self.runtime, &self.budget)
        {
            self.tables.grow(table, &mut self.runtime, &mut self.budget);
        }
    }

    /// A new table like the first, in which `inner` counts as a variable, and that variable.
    fn table_with(&mut self, inner: Option<EntryId>) -> (TableId, Uses) {
        let (first, bit) = (&self.tables[0], 1 << self.tables[0].leaves.len());
        let leaf = inner.map(|inner| {
            let Entry { node, traits, .. } = first.entries[inner as usize];
            let leaf = Leaf::new(node, 2, first.column(inner).to_vec());
            Leaf { uses: bit | traits.uses, origin: traits.origin, ..leaf }
        });
        let leaves = first.leaves.iter().cloned().chain(leaf).collect();
        let (scope, guessed) = (first.scope.clone(), vec![0; first.rows]);
        (self.tables.add(scope, leaves, guessed, true, &mut self.budget), inner.map_or(0, |_| bit))
    }

    /// Makes a few operators and constants cheap and the others dear, so that a table of the same
    /// size holds longer programs. Those with short lengths are likelier to be among the few.
    fn draw_prices(&mut self, random: &mut impl Rng) {
        let (grammar, is_for_loops) = (&mut self.tables.grammar, random.random_bool(0.4));
        let mut price = |length: u8, share: f64, cheap: u8| {
            let is_cheap =
                random.random_bool((share * 0.7f64.powi(i32::from(length) - 3)).min(0.9));
            if is_cheap { cheap } else { length + SURCHARGE }
        };
        for offer in &mut grammar.offers {
            let (length, is_loop) = (offer.length, offer.operator.is_loop());
            let share = match (is_for_loops, is_loop) {
                (true, true) => 0.5,
                (true, false) => 0.1,
                (false, true) => 0.05,
                (false, false) => 0.45,
            };
            let cheap = if offer.operator.is_unary() && !is_loop { 4 } else { 2 };
            offer.prices = [
                price(length, share, cheap),
                price(length, if offer.operator.name == "if" { 1.0 } else { 0.4 }, cheap),
                length,
            ];
        }
        for leaf in grammar.fixed.iter_mut().filter(|it| it.values[0].as_integer().is_some()) {
            leaf.price = price(leaf.length, 0.3, 2);
        }
        grammar.index_surcharge = if random.random_bool(0.25) { -3 } else { 3 };
    }

    /// Grows a table, and draws entries that use `needed`. Each is drawn for one of its options, so
    /// that a rare operator is seen too, and short ones are likelier.
    fn draw_entries(&mut self, id: TableId, needed: Uses, random: &mut impl Rng) -> Vec<EntryId> {
        self.grow_for(id, TABLE_WORK, usize::MAX);
        let (table, mut by_option) = (&self.tables[id], IndexMap::<_, Vec<EntryId>>::new());
        for (entry, index) in table.entries.iter().zip(0..) {
            if entry.traits.uses & needed == needed
                && entry.traits.length <= MAX_LENGTH
                && !entry.traits.is_doubtful
                && (!table.is_delayed(index) || random.random_bool(0.2))
                && self.is_telling(table.column(index))
            {
                self.visit_options(entry.node, |option, _| {
                    by_option.entry(option).or_default().push(index)
                });
            }
        }
        let lists: Vec<&Vec<EntryId>> = by_option.values().collect();
        let draw = |_| {
            let entries =
                lists.choose_weighted(random, |entries| (entries.len() as f32).powf(0.5)).ok()?;
            entries.get((entries.len() as f32 * random.random::<f32>().powi(2)) as usize).copied()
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
                && value.as_integer().is_none_or(|it| it.abs() < 3000)
                && value.short_length() < 30
        };
        column.iter().all(is_sound)
            && !(0..column.len().min(6)).any(is_alike)
            && !self.tables[0].leaves.iter().any(is_unchanged)
    }

    /// Calls `visit` with each option that an expression takes, and whether that is inside a loop.
    fn visit_options(&self, node: NodeId, mut visit: impl FnMut(Taken, bool)) {
        let mut pending = vec![(node, false)];
        while let Some((node, is_inside)) = pending.pop() {
            let node = &self.runtime.code[node];
            match &node.form {
                // The body of a recursion takes no advice.
                Form::Loop(Loop::Fold, _) => {
                    visit(Taken::Recursion, is_inside);
                    continue;
                }
                Form::Constant(value) => value
                    .as_integer()
                    .into_iter()
                    .for_each(|it| visit(Taken::Constant(it), is_inside)),
                Form::Loop(_, lanes)
                    if lanes.lanes.iter().any(|lane| lane.course == Course::Naturals) =>
                {
                    visit(Taken::Index, is_inside)
                }
                _ => {}
            }
            self.tables
                .grammar
                .offers_of(node)
                .for_each(|offer| visit(Taken::Operator(offer.operator.name), is_inside));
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

    fn drawn(&mut self, problem: &Problem, node: NodeId) -> Option<Drawn> {
        let (mut examples, mut column) = (Vec::new(), Vec::new());
        for row in 0..self.tables[0].rows {
            let (variables, heap) = (
                || self.tables[0].variables().map(|(name, leaf)| (name, leaf.values[row])),
                &mut self.runtime.heap,
            );
            let arguments =
                variables().map(|(_, value)| heap.export(value)).collect::<Option<_>>()?;
            let environment = variables()
                .fold(Environment::EMPTY, |outer, (name, value)| outer.with(heap, name, value));
            column.push(self.runtime.evaluate(node, environment, &[], 100_000).ok()?);
            examples.push(Example::new(arguments, self.runtime.heap.export(column[row])?));
        }
        let shortest = self.tables[0].find(column.iter().copied());
        let is_needless =
            shortest.is_some_and(|it| self.tables[0].entries[it as usize].node != node);
        (self.is_telling(&column) && !is_needless).then_some(())?;
        let mut options = IndexSet::new();
        self.visit_options(node, |taken, is_inside| {
            options.insert(match taken {
                Taken::Operator(name) => format!("{name}{}", if is_inside { IN_LOOP } else { "" }),
                Taken::Constant(number) => constant_option(Some(number)),
                Taken::Index => INDEX.to_owned(),
                Taken::Recursion => RECURSION.to_owned(),
            });
        });
        (options.len() <= MAX_OPTIONS).then_some(())?;
        let text = self.write(node, false)?;
        let program = complete(problem, &[Tidier::new(&self.tables.grammar).tidy(&text)])?;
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Taken {
    Operator(&'static str),
    Constant(i64),
    Index,
    Recursion,
}
