//! The recursive calls that a hole may make. Each terminates by construction.
//!
//! The function has tested one parameter on the way to the hole. A call passes something smaller
//! for that one, and is then free with the others. Or it passes the same, and a smaller list for
//! another, which keeps the pair of them falling in lexicographic order.

use std::rc::Rc;

use annai_kanren::Value;
use rustc_hash::FxHashMap;

use crate::eval::{Environment, HoleId, Name, NodeId, Role, Scope};
use crate::library::{Library, instantiate};
use crate::rank::WEIGHTS;
use crate::table::Tables;
use crate::value::{Datum, Heap, Sort, Sorts};

const MAX_CALLS: usize = 16;
/// How many visits of all holes, and of the hole itself, tell the sorts of its variables.
const MAX_VISITS: usize = 64;
const MAX_OWN_VISITS: usize = 32;
const MAX_ITEMS: usize = 64;
const MAX_LISTS_OF_CHILDREN: usize = 2;
const FUEL_PER_PART: usize = 16;

pub(super) struct Call {
    pub(super) node: NodeId,
    pub(super) length: u8,
    /// A number that must be positive for the call to come closer to an end.
    pub(super) counter: Option<Name>,
}

/// The calls of each hole in one run of the examples.
#[derive(Default)]
pub(super) struct Calls(FxHashMap<HoleId, Rc<[Call]>>);

/// An expression, and what it adds to the length of a call.
#[derive(Clone)]
struct Piece {
    text: Value,
    length: u8,
}

/// A hole inside a function, with what its visits have seen. A parameter is known by its binding.
struct Site<'a> {
    tables: &'a mut Tables,
    scope: Scope,
    own: Vec<Environment>,
    all: Vec<Environment>,
}

/// Whether lists like these hold others of their own kind, and not just items or records.
pub(super) fn are_trees(heap: &Heap, values: impl Iterator<Item = Datum>) -> bool {
    let (mut sorts, mut is_deep) = (Sort::empty(), false);
    for item in values.flat_map(|value| heap.items(value).take(MAX_ITEMS)) {
        sorts |= Sort::of(item);
        is_deep |= item.is_list()
            && heap.items(item).take(MAX_ITEMS).any(|inner| Sort::of(inner) == Sort::LIST);
    }
    is_deep || sorts.intersects(Sort::ANY_LIST) && !(Sort::ANY_LIST | Sort::DOTTED).contains(sorts)
}

impl Calls {
    pub(super) fn of(&mut self, tables: &mut Tables, hole: HoleId) -> Rc<[Call]> {
        let calls = || {
            let (visits, place) = (&tables.runtime.unknowns.visits, &tables.runtime.holes[hole]);
            if place.is_base_case {
                return Rc::default();
            }
            let all = visits.iter().take(MAX_VISITS).map(|visit| visit.environment).collect();
            let own = visits.iter().filter(|visit| visit.hole == hole).take(MAX_OWN_VISITS);
            let (own, scope) = (own.map(|visit| visit.environment).collect(), place.scope.clone());
            Site { tables, scope, own, all }.calls().unwrap_or_default().into()
        };
        self.0.entry(hole).or_insert_with(calls).clone()
    }
}

impl Site<'_> {
    fn calls(&mut self) -> Option<Vec<Call>> {
        let function = self.scope.function.clone()?;
        let (tested, name) = (function.tested?, self.tables.runtime.code.symbol(function.name));
        let others: Vec<usize> =
            function.parameters.clone().filter(|&index| index != tested).collect();
        if !others.iter().all(|&other| self.is_visible(other)) {
            return None;
        }
        let same: Vec<Value> =
            function.parameters.clone().map(|index| self.symbol(index)).collect();
        let mut calls = self.variants(tested, &others, |changes| {
            let mut arguments = same.clone();
            changes.iter().for_each(|&(index, text)| {
                arguments[index - function.parameters.start] = text.clone()
            });
            Value::cons(name.clone(), Value::list(arguments))
        });
        calls.sort_by_key(|call| call.length);
        let counter =
            self.sorts(tested).only(Sort::INTEGER).then_some(self.scope.bindings[tested].name);
        let compile = |call: Piece| {
            let node = self.tables.runtime.compile_once(&call.text, &self.scope)?;
            Some(Call { node, length: WEIGHTS.call.recursive + call.length, counter })
        };
        calls.into_iter().take(MAX_CALLS).map(compile).collect()
    }

    /// The texts of all calls. `call` writes one from the parameters that it changes.
    fn variants(
        &mut self,
        tested: usize,
        others: &[usize],
        call: impl Fn(&[(usize, &Value)]) -> Value,
    ) -> Vec<Piece> {
        let mut variations = Vec::new();
        for &other in others {
            variations
                .extend(self.variations(other, tested).into_iter().map(|varied| (other, varied)));
        }
        let mut calls = Vec::new();
        let mut add = |smaller: &Value, length: u8, wrap: &dyn Fn(Value) -> Value| {
            calls.push(Piece { text: wrap(call(&[(tested, smaller)])), length });
            for (other, varied) in &variations {
                let text = wrap(call(&[(tested, smaller), (*other, &varied.text)]));
                calls.push(Piece { text, length: length + varied.length });
            }
        };
        for smaller in self.smaller(tested) {
            add(&smaller.text, smaller.length, &|call| call);
        }
        for (item, Piece { text, length }) in self.children(tested) {
            let each =
                |call| instantiate("(for/list ([$0 $1]) $2)", &[item.clone(), text.clone(), call]);
            add(&item, length + WEIGHTS.call.on_children, &each);
        }
        for &other in if self.is_visible(tested) { others } else { &[] } {
            if let Some(Piece { text, length }) = self.parts(other).first() {
                calls.push(Piece {
                    text: call(&[(other, text)]),
                    length: length + WEIGHTS.call.on_second_list,
                });
            }
        }
        calls
    }

    fn is_visible(&self, binding: usize) -> bool {
        self.scope.find(self.scope.bindings[binding].name) == Some(binding)
    }

    fn symbol(&self, binding: usize) -> Value {
        self.tables.runtime.code.symbol(self.scope.bindings[binding].name)
    }

    /// The values of a parameter at all holes.
    fn values(&self, binding: usize) -> impl Iterator<Item = Datum> {
        let name = self.scope.bindings[binding].name;
        self.all.iter().map(move |environment| environment.get(&self.tables.runtime.heap, name))
    }

    fn sorts(&self, binding: usize) -> Sorts {
        Sorts::of(&self.tables.runtime.heap, self.values(binding))
    }

    fn is_tree(&self, binding: usize) -> bool {
        are_trees(&self.tables.runtime.heap, self.values(binding))
    }

    /// The sorts that an expression has at this hole.
    fn sorts_of(&mut self, text: &Value) -> Sorts {
        let runtime = &mut self.tables.runtime;
        let Some(node) = runtime.compile_once(text, &self.scope) else { return Sorts::default() };
        let value = |&environment| runtime.evaluate(node, environment, &[], FUEL_PER_PART).ok();
        let values: Vec<Datum> = self.own.iter().filter_map(value).collect();
        Sorts::of(&runtime.heap, values)
    }

    fn applied(&self, templates: &[(&str, u8)], operands: &[Value]) -> Vec<Piece> {
        let grammar = &self.tables.grammar;
        let is_core = |template: &str| !template.starts_with('(') || template.starts_with("(cons");
        let allowed = templates.iter().filter(|(template, _)| {
            grammar.can_write(template)
                && (is_core(template) || grammar.library == Library::Standard)
        });
        allowed
            .map(|&(template, length)| Piece { text: instantiate(template, operands), length })
            .collect()
    }

    /// The variables that name parts of a parameter, and then the ways to reach its parts.
    fn all_parts(&self, whole: usize, is_visible: bool) -> Vec<Piece> {
        let named = self.scope.visible().filter(|(_, binding)| binding.role == Role::PartOf(whole));
        let mut parts: Vec<Piece> =
            named.map(|(index, _)| Piece { text: self.symbol(index), length: 0 }).collect();
        // With two items and a tail named, `(cdr xs)` still lies between them and the whole.
        let reachable = match parts.len() {
            0 if is_visible => &WEIGHTS.call.parts[..],
            3 if is_visible && !self.is_tree(whole) => &WEIGHTS.call.parts[..1],
            _ => &[],
        };
        parts.extend(self.applied(reachable, &[self.symbol(whole)]));
        parts
    }

    /// The parts of a parameter that are of its own kind.
    fn parts(&mut self, whole: usize) -> Vec<Piece> {
        let (sorts, is_tree) = (self.sorts(whole), self.is_tree(whole));
        if !sorts.has(Sort::PAIR) {
            return Vec::new();
        }
        let mut parts = self.all_parts(whole, self.is_visible(whole));
        parts.retain(|part| match self.sorts_of(&part.text) {
            own if is_tree => part.length == 0 || own.has(sorts.values | Sort::ANY_LIST),
            own => own.only(Sort::ANY_LIST) && sorts.items.contains(own.items),
        });
        parts
    }

    fn smaller(&mut self, tested: usize) -> Vec<Piece> {
        let is_compared = self.scope.function.as_ref().is_some_and(|function| function.is_compared);
        if !(self.sorts(tested).only(Sort::INTEGER) && self.is_visible(tested) && is_compared) {
            return self.parts(tested);
        }
        let greatest = self.values(tested).filter_map(Datum::as_integer).max().unwrap_or(0);
        let fitting = WEIGHTS
            .call
            .smaller_numbers
            .into_iter()
            .filter(|&(.., [least, most])| (least..=most).contains(&greatest));
        let templates: Vec<_> = fitting.map(|(template, length, _)| (template, length)).collect();
        self.applied(&templates, &[self.symbol(tested)])
    }

    /// The lists of subtrees that a call may be mapped over, each with a name for one subtree.
    fn children(&mut self, tested: usize) -> Vec<(Value, Piece)> {
        if self.tables.grammar.library == Library::Core || !self.is_tree(tested) {
            return Vec::new();
        }
        let mut lists = self.all_parts(tested, self.is_visible(tested));
        if lists.iter().any(|list| list.length == 0) {
            lists.retain(|list| self.sorts_of(&list.text).holds_only(Sort::LIST));
        } else if self.is_visible(tested) {
            lists.insert(0, Piece { text: self.symbol(tested), length: 0 });
        }
        let item = self.tables.bind_fresh(&["child", "item"], &mut self.scope.clone());
        let item = self.tables.runtime.code.symbol(item);
        lists.into_iter().take(MAX_LISTS_OF_CHILDREN).map(|list| (item.clone(), list)).collect()
    }

    /// What else than itself is often passed for a parameter that does not steer the recursion.
    fn variations(&mut self, other: usize, tested: usize) -> Vec<Piece> {
        let (sorts, symbol) = (self.sorts(other), self.symbol(other));
        if sorts.only(Sort::INTEGER) {
            return self.applied(&WEIGHTS.call.counters, &[symbol]);
        }
        let mut variations = self.parts(other);
        variations.truncate(if self.is_tree(other) { 2 } else { 1 });
        if sorts.only(Sort::ANY_LIST) && !self.sorts(tested).only(Sort::INTEGER) {
            let parts = self.all_parts(tested, true);
            if let Some(head) = parts.iter().find(|part| part.length == 0).or(parts.get(1)) {
                variations
                    .extend(self.applied(&WEIGHTS.call.accumulation, &[head.text.clone(), symbol]));
            }
        }
        variations
    }
}
