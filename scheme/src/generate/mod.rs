//! Generated problems.
//!
//! Programs are drawn from a table over random arguments. An entry is the shortest expression of
//! its behaviour, so none has a part that is constant or changes nothing. Longer programs come from
//! later tables, each of which favours a few operators and may count one entry as a variable, and
//! from putting entries together.

mod composing;
mod entries;
mod inputs;

use annai_kanren::{Limits, Value};
use annai_problem::{Example, Problem};
use annai_synth::Work;
use indexmap::IndexSet;
use rand::{Rng, RngExt};

use crate::advice::Rated;
use crate::eval::{Environment, Form, NodeId, Sequence};
use crate::library::{Library, Loop};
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
const LATER_TABLES: usize = 3;
/// Tries, of which fewer than half give a problem.
const COMPOSITIONS: usize = 130;
const FOLDS: usize = 200;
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
