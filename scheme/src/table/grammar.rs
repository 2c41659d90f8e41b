//! What the tables of one problem are built from, and at what price.

use annai_kanren::Value;
use annai_problem::{Definition, Problem};
use annai_synth::Length;
use rustc_hash::FxHashSet;

use super::Leaf;
use super::constants::constants;
use crate::eval::{Form, Node, Runtime};
use crate::library::{Code, Flag, FunctionId, Library};
use crate::rank::WEIGHTS;
use crate::value::{Datum, Heap, Kind, Sort};

/// A table's integers may reach this, or this many times the greatest in the examples.
const LEAST_MAX_INTEGER: u64 = 1 << 14;
const INTEGER_GROWTH: u64 = 256;
/// Its lists may be this long, or count a little past a small number, or be twice an example's.
const LEAST_MAX_ITEMS: usize = 48;
const SMALL_NUMBER: u64 = 128;
const COLUMN_CELLS: usize = 1 << 19;
const COLUMN_CELLS_PER_ITEM: usize = 4;
const MAX_LITERAL_PARTS: usize = 4096;

/// Which prices a table grows by.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PriceList {
    #[default]
    Plain,
    /// A guide's, outside any loop.
    Advised,
    AdvisedInLoop,
}

/// A function of the library that this problem may use.
///
/// Its *length* ranks answers. Its *price* only says how early a table tries it.
pub(crate) struct Operator {
    pub(crate) function: FunctionId,
    pub(crate) length: u8,
    /// For each [`PriceList`].
    pub(crate) prices: [u8; 3],
    /// Under a prior, what an operand's length gains in each place, by the operator that it starts with.
    pub(crate) contexts: Vec<Vec<i8>>,
    /// Where it stands in the grammar.
    pub(super) position: u16,
}

#[derive(Default)]
pub(crate) struct Grammar {
    pub(crate) operators: Vec<Operator>,
    /// For each row of the library, the position of its operator.
    positions: Vec<Option<u16>>,
    /// Constants and helpers, whose one value stands for all rows.
    pub(crate) fixed: Vec<Leaf>,
    pub(crate) library: Library,
    /// The names that the problem gives a meaning of its own, somewhere that a hole can see.
    pub(super) shadowed: FxHashSet<String>,
    /// Whether lengths depend on context, so that a table keeps an entry for each outermost form.
    pub(crate) has_contexts: bool,
    /// Whether a guide has set prices.
    pub(crate) is_advised: bool,
    /// What a guide adds to the price of a loop's index, and to the score of recursion along a list.
    pub(crate) index_surcharge: i8,
    pub(crate) recursion_surcharge: f32,
    /// The sorts inside the examples' lists.
    pub(super) inner_sorts: Sort,
    pub(super) has_booleans: bool,
    wants_strings: bool,
    /// No value in a table is larger than these, which are far above those of the examples.
    max_integer: u64,
    pub(super) max_items: usize,
    /// The atoms in the arguments of all examples.
    pub(super) input_items: usize,
}

impl Grammar {
    /// `runtime` has compiled the problem.
    pub(crate) fn new(problem: &Problem, library: Library, runtime: &mut Runtime) -> Self {
        let bindings = runtime.holes.iter().flat_map(|hole| &hole.scope.bindings);
        let bound = bindings.map(|binding| runtime.code.spelling(binding.name));
        let names = problem
            .definitions()
            .iter()
            .map(Definition::name)
            .chain(problem.imported.iter().map(String::as_str));
        let shadowed = names.chain(bound).map(str::to_owned).collect();
        let (max_integer, max_items) = (LEAST_MAX_INTEGER, LEAST_MAX_ITEMS);
        let mut grammar = Self { library, shadowed, max_integer, max_items, ..Self::default() };
        for example in problem.examples() {
            example.data().for_each(|argument| grammar.survey(&mut runtime.heap, argument, true));
            grammar.survey(&mut runtime.heap, &example.result, false);
        }
        FunctionId::all().for_each(|function| grammar.add_operator(function));
        grammar.add_fixed_leaves(problem, runtime);
        grammar
    }

    fn survey(&mut self, heap: &mut Heap, value: &Value, is_input: bool) {
        let (mark, value, mut atoms) = (heap.mark(), heap.import(value), 0);
        for part in heap.parts(value) {
            let magnitude = part.as_integer().map_or(0, i64::unsigned_abs);
            self.max_integer = self.max_integer.max(magnitude.saturating_mul(INTEGER_GROWTH));
            self.max_items = self.max_items.max(magnitude.min(SMALL_NUMBER) as usize + 2);
            self.has_booleans |= part.is_boolean() && (is_input || part != value);
            self.wants_strings |= part.is(Kind::String) && !is_input;
            self.inner_sorts.extend(heap.halves(part).map(|[item, _]| Sort::of(item)));
            atoms += usize::from(!part.is_pair());
        }
        if self.inner_sorts.contains(Sort::LIST) {
            self.inner_sorts |= Sort::NIL;
        }
        self.max_items = self.max_items.max(2 * atoms).min(Heap::MAX_ITEMS);
        self.input_items += if is_input { atoms } else { 0 };
        heap.release(mark);
    }

    fn add_operator(&mut self, function: FunctionId) {
        let is_allowed = !function.signature.is_empty()
            && (function.is(Flag::CORE) || self.library == Library::Standard)
            && (function.needs.is_empty() || function.needs.intersects(self.inner_sorts))
            && (!function.is(Flag::MAKES_STRINGS) || self.wants_strings)
            && self.can_write(function.text);
        let position = self.operators.len() as u16;
        self.positions.push(is_allowed.then_some(position));
        if is_allowed {
            let (length, prices) = (function.length, [function.price; 3]);
            self.operators.push(Operator {
                function,
                length,
                prices,
                contexts: Vec::new(),
                position,
            });
        }
    }

    fn add_fixed_leaves(&mut self, problem: &Problem, runtime: &mut Runtime) {
        for definition in problem.definitions().iter().filter(|definition| definition.is_offered())
        {
            let name = runtime.code.name(definition.name());
            let node = runtime.code.add(Form::Global(name), &[]);
            let is_visible = runtime.holes.iter().all(|hole| hole.scope.find(name).is_none());
            if let (Some(value), true) = (runtime.global(node), is_visible) {
                self.fixed.push(Leaf::new(node, WEIGHTS.leaf.helper, vec![value]));
            }
        }
        for (value, length) in constants(problem) {
            let value = runtime.heap.import(&value);
            self.fixed.push(Leaf::new(runtime.code.constant(value), length, vec![value]));
        }
    }

    /// The most cells that one column may take up, or that the lists of its operands may hold.
    /// Without it, a loop over a long list could spend the square of its length on one expression.
    pub(super) fn max_cells(&self) -> usize {
        COLUMN_CELLS + COLUMN_CELLS_PER_ITEM * self.input_items
    }

    /// Whether an expression has a value in some row, and no huge number in any.
    #[inline]
    pub(super) fn allows_column(&self, column: &[Datum]) -> bool {
        let mut integers = column.iter().filter_map(|value| value.as_integer());
        column.iter().any(|&value| value != Datum::FAILED)
            && integers.all(|integer| integer.unsigned_abs() <= self.max_integer)
    }

    /// Whether each name in `text` still means what it does in Racket.
    pub(crate) fn can_write(&self, text: &str) -> bool {
        !text.split([' ', '(', ')']).any(|name| self.shadowed.contains(name))
    }

    /// The length of a function, if the problem may use it.
    #[inline]
    pub(crate) fn length_of(&self, function: FunctionId) -> Option<Length> {
        Some(self.operators[usize::from(self.positions[function.index()]?)].length.into())
    }

    /// The functions that can have made `node`.
    pub(crate) fn functions_of(&self, node: &Node) -> impl Iterator<Item = FunctionId> {
        let functions = self.operators.iter().map(|operator| operator.function);
        functions.filter(|function| match (function.code, &node.form) {
            (_, &Form::Apply(own)) => {
                function.procedure() == own && function.signature.len() == node.operands.len()
            }
            (Code::Loop(kind), Form::Loop(own, _)) => kind == *own,
            forms => matches!(
                forms,
                (Code::And, Form::And) | (Code::Or, Form::Or) | (Code::If, Form::If)
            ),
        })
    }

    /// The length of writing `value` out.
    pub(crate) fn literal_length(&self, heap: &Heap, value: Datum) -> Length {
        let length = |part: Datum| {
            let listed = self.fixed.iter().find(|leaf| leaf.values[0] == part);
            listed.map_or(if part.is_pair() { 0 } else { WEIGHTS.constant.unlisted }, |leaf| {
                leaf.length
            })
        };
        heap.parts(value).take(MAX_LITERAL_PARTS).map(|part| Length::from(length(part))).sum()
    }
}
