//! What the tables of one problem are built from, and at what price.

use annai_kanren::Value;
use annai_problem::{Argument, Problem};
use rustc_hash::FxHashSet;

use super::constants::constants;
use super::operators::{Action, OPERATORS, Operator};
use super::{Leaf, Sorts};
use crate::Library;
use crate::print::template;
use crate::runtime::{Datum, Form, Function, Heap, Node, Runtime};

/// A helper costs less than any function of the library, since it was given to be used.
const HELPER_LENGTH: u8 = 2;

/// An operator that this problem may use.
///
/// Its *length* ranks answers. Its *price* only says how early a table tries it, and a guide may
/// change that. There is a guide's price outside any loop, its price inside one, and the plain price.
pub(crate) struct Offer {
    pub(crate) operator: &'static Operator,
    pub(super) function: u32,
    pub(crate) length: u8,
    /// Under a prior, what an operand's length gains in each position, by the offer that it starts with.
    pub(crate) contexts: Vec<Vec<i8>>,
    /// Its own index among the offers.
    pub(super) index: u8,
    pub(crate) prices: [u8; 3],
}

pub(crate) struct Grammar {
    pub(crate) offers: Vec<Offer>,
    /// Constants and helpers, whose one value stands for all rows.
    pub(crate) fixed: Vec<Leaf>,
    pub(crate) library: Library,
    /// The names that the problem gives a meaning of its own, somewhere that a hole can see.
    pub(crate) shadowed: FxHashSet<String>,
    /// Whether lengths depend on context, so that a table keeps an entry for each outermost form.
    pub(crate) has_contexts: bool,
    /// What a guide adds to the price of a loop's index.
    pub(crate) index_surcharge: i8,
    /// The sorts inside the examples' lists.
    pub(super) inner_sorts: u8,
    pub(super) has_booleans: bool,
    /// No value in a table is larger than these, which are far above those of the examples.
    pub(super) max_integer: u64,
    pub(super) max_items: usize,
    /// The atoms in the arguments of all examples.
    pub(super) input_items: usize,
}

impl Grammar {
    pub(crate) fn new(
        problem: &Problem,
        library: Library,
        shadowed: FxHashSet<String>,
        runtime: &mut Runtime,
    ) -> Self {
        let mut grammar = Self {
            offers: Vec::new(),
            fixed: Vec::new(),
            library,
            shadowed,
            has_contexts: false,
            index_surcharge: 0,
            inner_sorts: 0,
            has_booleans: false,
            max_integer: 1 << 14,
            max_items: 48,
            input_items: 0,
        };
        for example in problem.examples() {
            for argument in example.arguments.iter().filter_map(Argument::as_data) {
                grammar.survey(&mut runtime.heap, argument, true);
            }
            grammar.survey(&mut runtime.heap, &example.result, false);
        }
        let offered = OPERATORS.iter().filter(|operator| grammar.allows(operator));
        grammar.offers = offered.zip(0..).map(Offer::new).collect();
        grammar.add_fixed_leaves(problem, runtime);
        grammar
    }

    fn survey(&mut self, heap: &mut Heap, value: &Value, is_input: bool) {
        let (mark, value) = (heap.mark(), heap.import(value));
        let mut atoms = 0;
        for part in heap.parts(value) {
            let magnitude = part.as_integer().map_or(0, i64::unsigned_abs);
            self.max_integer = self.max_integer.max(magnitude.saturating_mul(256));
            self.max_items = self.max_items.max(magnitude.min(128) as usize + 2);
            self.has_booleans |= part.is_boolean() && (is_input || part != value);
            self.inner_sorts |= heap.halves(part).map_or(0, |[item, _]| Sorts::bit(item));
            self.inner_sorts |= if self.inner_sorts & Sorts::LIST != 0 { Sorts::NIL } else { 0 };
            atoms += usize::from(!part.is_pair());
        }
        self.max_items = self.max_items.max(2 * atoms).min(Heap::MAX_ITEMS);
        self.input_items += if is_input { atoms } else { 0 };
        heap.release(mark);
    }

    fn allows(&self, operator: &Operator) -> bool {
        (operator.is_core || self.library == Library::Standard)
            && (operator.needs == 0 || operator.needs & self.inner_sorts != 0)
            && self.can_write(operator.name)
    }

    /// The most cells that one column may take up, or that the lists of its operands may hold.
    /// Without it, a loop over a long list could spend the square of its length on one expression.
    pub(super) fn max_cells(&self) -> usize {
        const BASE: usize = 1 << 19;
        const PER_ITEM: usize = 4;
        BASE + PER_ITEM * self.input_items
    }

    /// Whether an expression has a value in some row, and no huge number in any.
    #[inline]
    pub(super) fn allows_column(&self, column: &[Datum]) -> bool {
        let is_huge =
            |it: &Datum| it.as_integer().is_some_and(|it| it.unsigned_abs() > self.max_integer);
        column.iter().any(|&value| value != Datum::FAILED) && !column.iter().any(is_huge)
    }

    /// Whether each name in `text` still means what it does in Racket.
    pub(crate) fn can_write(&self, text: &str) -> bool {
        !text.split([' ', '(', ')']).any(|name| self.shadowed.contains(name))
    }

    /// The length of the operator with this name, if the problem may use it.
    pub(crate) fn length_of(&self, name: &str) -> Option<f32> {
        let offer = self.offers.iter().find(|offer| offer.operator.name == name)?;
        Some(offer.length.into())
    }

    /// The offers that can have made `node`.
    pub(crate) fn offers_of(&self, node: &Node) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter(|offer| match (offer.operator.action, &node.form) {
            (Action::Apply, Form::Apply(function)) => {
                offer.function == *function && offer.operator.operands.len() == node.operands.len()
            }
            (Action::Lift(own), Form::Loop(kind, _)) => own == *kind,
            (action, form) => matches!(
                (action, form),
                (Action::And, Form::And) | (Action::Or, Form::Or) | (Action::If, Form::If)
            ),
        })
    }

    fn add_fixed_leaves(&mut self, problem: &Problem, runtime: &mut Runtime) {
        for definition in problem.definitions().iter().filter(|it| it.is_offered()) {
            let name = runtime.code.name(definition.name());
            let node = runtime.code.add(Form::Global(name), &[]);
            let is_usable = runtime.holes.iter().all(|hole| hole.scope.find(name).is_none());
            if let Some(value) = runtime.global(node).filter(|_| is_usable) {
                self.fixed.push(Leaf::new(node, HELPER_LENGTH, vec![value]));
            }
        }
        for (value, length) in constants(problem) {
            let value = runtime.heap.import(&value);
            self.fixed.push(Leaf::new(runtime.code.constant(value), length, vec![value]));
        }
    }

    /// The length of writing `value` out.
    pub(crate) fn literal_length(&self, heap: &Heap, value: Datum) -> f32 {
        const UNLISTED_ATOM: u8 = 9;
        let length = |part| {
            let listed = self.fixed.iter().find(|leaf| leaf.values[0] == part);
            listed.map_or(if part.is_pair() { 0 } else { UNLISTED_ATOM }, |leaf| leaf.length)
        };
        heap.parts(value).take(4096).map(|part| f32::from(length(part))).sum()
    }
}

impl Offer {
    /// The number of an operator's function, if it applies one.
    pub(super) fn function_of(operator: &Operator) -> u32 {
        // A template such as `(list $0 $1)` may only fix the arity of a function.
        let function = Function::number(operator.name).or_else(|| {
            let is_plain = operator.action == Action::Apply;
            Function::number(template::head(operator.name)).filter(|_| is_plain)
        });
        function.unwrap_or_default()
    }

    fn new((operator, index): (&'static Operator, u8)) -> Self {
        Self {
            operator,
            function: Self::function_of(operator),
            length: operator.length,
            contexts: Vec::new(),
            index,
            prices: [operator.price; 3],
        }
    }
}
