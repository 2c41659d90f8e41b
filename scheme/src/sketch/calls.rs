//! The recursive calls that a hole may make. Each terminates by construction.
//!
//! The function has tested one parameter on the way to the hole. A call passes something smaller
//! for that one, and is then free with the others. Or it passes the same, and a smaller list for
//! another, which keeps the pair of them falling in lexicographic order.

use std::ops::RangeInclusive;
use std::rc::Rc;

use annai_kanren::Value;
use annai_problem::HOLE;
use rustc_hash::FxHashMap;

use crate::Library;
use crate::compile::{Role, Scope};
use crate::goal::Goal;
use crate::names::fresh_name;
use crate::print::template::instantiate;
use crate::rules::Cursor;
use crate::runtime::{Datum, Environment, Heap, HoleId, Name, NodeId};
use crate::search::Search;
use crate::table::Sorts;

const MAX_CALLS: usize = 16;
const CALL_LENGTH: u8 = 2;
const PARTS: [(&str, u8); 6] =
    [("cdr", 1), ("car", 1), ("cddr", 3), ("cadr", 2), ("caddr", 2), ("cadddr", 3)];
const SMALLER_NUMBERS: [(&str, u8, RangeInclusive<i64>); 4] = [
    ("sub1", 0, 0..=150),
    ("(quotient $0 10)", 1, 20..=i64::MAX),
    ("(quotient $0 2)", 3, 4..=i64::MAX),
    ("(- $0 2)", 3, 3..=40),
];

pub(super) struct Call {
    pub(super) node: NodeId,
    pub(super) length: u8,
    /// A number that must be positive for the call to come closer to an end.
    pub(super) counter: Option<Name>,
}

/// The calls of each hole in one run of the examples.
#[derive(Default)]
pub(super) struct Calls(FxHashMap<HoleId, Rc<[Call]>>);

/// An expression that may be passed, and what it adds to the call's length.
#[derive(Clone)]
struct Argument {
    text: Value,
    length: u8,
}

/// A hole inside a function, with what its visits have seen.
struct Site<'a> {
    search: &'a mut Search,
    scope: Scope,
    own: Vec<Environment>,
    all: Vec<Environment>,
}

/// Whether lists like these hold others of their own kind, and not just items or records.
pub(super) fn are_trees(heap: &Heap, values: impl Iterator<Item = Datum>) -> bool {
    let (mut sorts, mut is_deep) = (0, false);
    for item in values.flat_map(|value| heap.items(value).take(64)) {
        sorts |= Sorts::bit(item);
        is_deep |= item.is_list()
            && heap.items(item).take(64).any(|inner| inner.is_pair() && inner.is_list());
    }
    is_deep || sorts & Sorts::ANY_LIST != 0 && sorts & !(Sorts::ANY_LIST | Sorts::DOTTED) != 0
}

impl Calls {
    pub(super) fn of(&mut self, search: &mut Search, hole: HoleId) -> Rc<[Call]> {
        let calls = || {
            let visits = &search.runtime.unknowns.visits;
            let all = visits.iter().take(64).map(|visit| visit.environment).collect();
            let own = visits
                .iter()
                .filter(|it| it.hole == hole)
                .take(32)
                .map(|it| it.environment)
                .collect();
            let hole = &search.runtime.holes[hole as usize];
            let (scope, is_base_case) = (hole.scope.clone(), hole.is_base_case);
            let calls = (!is_base_case).then(|| Site { search, scope, own, all }.calls()).flatten();
            calls.unwrap_or_default().into()
        };
        self.0.entry(hole).or_insert_with(calls).clone()
    }
}

impl Site<'_> {
    fn calls(&mut self) -> Option<Vec<Call>> {
        let function = self.scope.function.clone()?;
        let (tested, first) = (function.tested?, function.parameters.start);
        let same: Vec<Value> =
            function.parameters.clone().map(|index| self.symbol(index)).collect();
        let is_visible =
            |index: usize| self.scope.find(self.scope.bindings[index].name) == Some(index);
        function
            .parameters
            .clone()
            .all(|index| index == tested || is_visible(index))
            .then_some(())?;
        let (name, tested_is_visible) =
            (self.search.runtime.code.symbol(function.name), is_visible(tested));
        let call = |changes: &[(usize, &Value)]| {
            let mut arguments = same.clone();
            changes.iter().for_each(|&(index, text)| arguments[index - first] = text.clone());
            Value::cons(name.clone(), Value::list(arguments))
        };
        let others: Vec<usize> = function.parameters.filter(|&index| index != tested).collect();
        let variations: Vec<(usize, Argument)> = others
            .iter()
            .flat_map(|&other| {
                self.variations(other, tested).into_iter().map(move |it| (other, it))
            })
            .collect();
        let mut texts = Vec::new();
        let mut offer = |smaller: &Value, length: u8, wrap: &dyn Fn(Value) -> Value| {
            texts.push((wrap(call(&[(tested, smaller)])), length));
            for (other, varied) in &variations {
                texts.push((
                    wrap(call(&[(tested, smaller), (*other, &varied.text)])),
                    length + varied.length,
                ));
            }
        };
        for smaller in self.smaller(tested, tested_is_visible) {
            offer(&smaller.text, smaller.length, &|call| call);
        }
        for (item, children) in self.children(tested, tested_is_visible) {
            offer(&item, children.length, &|call| {
                instantiate("(for/list ([$0 $1]) $2)", &[item.clone(), children.text.clone(), call])
            });
        }
        for &other in others.iter().filter(|_| tested_is_visible) {
            texts.extend(
                self.parts(other, true)
                    .iter()
                    .take(1)
                    .map(|part| (call(&[(other, &part.text)]), part.length + 3)),
            );
        }
        texts.sort_by_key(|&(_, length)| length);
        let counter =
            self.sorts(tested).only(Sorts::INTEGER).then_some(self.scope.bindings[tested].name);
        let compiled = texts.into_iter().take(MAX_CALLS).map(|(text, length)| {
            Some(Call { node: self.compile(text)?, length: CALL_LENGTH + length, counter })
        });
        compiled.collect()
    }

    fn compile(&mut self, text: Value) -> Option<NodeId> {
        let node = self.search.runtime.compile(&text, &self.scope, false).ok()?;
        Some(*self.search.runtime.written.entry(text).or_insert(node))
    }

    fn symbol(&self, binding: usize) -> Value {
        self.search.runtime.code.symbol(self.scope.bindings[binding].name)
    }

    /// The values of a parameter at all holes.
    fn values(&self, binding: usize) -> impl Iterator<Item = Datum> {
        let name = self.scope.bindings[binding].name;
        self.all.iter().map(move |environment| environment.get(&self.search.runtime.heap, name))
    }

    fn sorts(&self, binding: usize) -> Sorts {
        Sorts::of(&self.search.runtime.heap, self.values(binding))
    }

    /// The sorts that an expression has at this hole.
    fn sorts_of(&mut self, text: &Value) -> Sorts {
        let Some(node) = self.compile(text.clone()) else { return Sorts::default() };
        let runtime = &mut self.search.runtime;
        let values: Vec<Datum> =
            self.own.iter().filter_map(|&it| runtime.evaluate(node, it, &[], 16).ok()).collect();
        Sorts::of(&runtime.heap, values)
    }

    fn applied(&self, templates: &[(&str, u8)], operands: &[Value]) -> Vec<Argument> {
        let grammar = &self.search.tables.grammar;
        let is_core = |template: &str| !template.starts_with('(') || template.starts_with("(cons");
        let allowed = templates.iter().filter(|(it, _)| {
            grammar.can_write(it) && (is_core(it) || grammar.library == Library::Standard)
        });
        allowed
            .map(|&(template, length)| Argument { text: instantiate(template, operands), length })
            .collect()
    }

    /// The variables that name parts of a parameter, and then the ways to reach its parts.
    fn all_parts(&self, whole: usize, is_visible: bool) -> Vec<Argument> {
        let named = self.scope.visible().filter(|(_, binding)| binding.role == Role::PartOf(whole));
        let mut parts: Vec<Argument> =
            named.map(|(index, _)| Argument { text: self.symbol(index), length: 0 }).collect();
        // With two items named, `(cdr xs)` still lies between them and the whole.
        let reachable = match parts.len() {
            _ if !is_visible => &[][..],
            0 => &PARTS[..],
            3 if !are_trees(&self.search.runtime.heap, self.values(whole)) => &PARTS[..1],
            _ => &[],
        };
        parts.extend(self.applied(reachable, &[self.symbol(whole)]));
        parts
    }

    /// The parts of a parameter that are of its own kind.
    fn parts(&mut self, whole: usize, is_visible: bool) -> Vec<Argument> {
        let (sorts, is_tree) =
            (self.sorts(whole), are_trees(&self.search.runtime.heap, self.values(whole)));
        let mut parts =
            if sorts.has(Sorts::PAIR) { self.all_parts(whole, is_visible) } else { Vec::new() };
        parts.retain(|part| {
            let own = self.sorts_of(&part.text);
            match is_tree {
                true => part.length == 0 || own.has(sorts.values | Sorts::ANY_LIST),
                false => own.only(Sorts::ANY_LIST) && own.items & !sorts.items == 0,
            }
        });
        parts
    }

    fn smaller(&mut self, tested: usize, is_visible: bool) -> Vec<Argument> {
        let is_compared = self.scope.function.as_ref().is_some_and(|it| it.is_compared);
        match self.sorts(tested).only(Sorts::INTEGER) && is_visible && is_compared {
            true => {
                // Checks of a function that counts down use small numbers, and of one on digits large ones.
                let most = self.values(tested).filter_map(Datum::as_integer).max().unwrap_or(0);
                let fitting = SMALLER_NUMBERS.iter().filter(|(_, _, range)| range.contains(&most));
                self.applied(
                    &fitting.map(|&(template, length, _)| (template, length)).collect::<Vec<_>>(),
                    &[self.symbol(tested)],
                )
            }
            false => self.parts(tested, is_visible),
        }
    }

    /// The lists of subtrees that a call may be mapped over, each with a name for one subtree.
    fn children(&mut self, tested: usize, is_visible: bool) -> Vec<(Value, Argument)> {
        let Search { tables, runtime, .. } = &*self.search;
        if tables.grammar.library == Library::Core || !are_trees(&runtime.heap, self.values(tested))
        {
            return Vec::new();
        }
        let mut lists = self.all_parts(tested, is_visible);
        match lists.iter().any(|list| list.length == 0) {
            true => lists.retain(|list| self.sorts_of(&list.text).holds_only(Sorts::LIST)),
            false if is_visible => {
                lists.insert(0, Argument { text: self.symbol(tested), length: 0 })
            }
            false => {}
        }
        lists.truncate(2);
        let Search { tables, runtime, .. } = &mut *self.search;
        let item = fresh_name(&["child", "item"], &self.scope, &tables.grammar, &mut runtime.code);
        lists
            .into_iter()
            .map(|list| (runtime.code.symbol(item), Argument { length: list.length + 1, ..list }))
            .collect()
    }

    /// What else than itself is often passed for a parameter that does not steer the recursion.
    fn variations(&mut self, other: usize, tested: usize) -> Vec<Argument> {
        let (sorts, symbol) = (self.sorts(other), self.symbol(other));
        if sorts.only(Sorts::INTEGER) {
            return self.applied(&[("sub1", 1), ("add1", 2)], &[symbol]);
        }
        let mut variations = self.parts(other, true);
        variations.truncate(if are_trees(&self.search.runtime.heap, self.values(other)) {
            2
        } else {
            1
        });
        if sorts.only(Sorts::ANY_LIST) && !self.sorts(tested).only(Sorts::INTEGER) {
            let parts = self.all_parts(tested, true);
            let head = parts.iter().find(|part| part.length == 0).or(parts.get(1));
            variations.extend(head.into_iter().flat_map(|head| {
                self.applied(&[("(cons $0 $1)", 3)], &[head.text.clone(), symbol.clone()])
            }));
        }
        variations
    }
}

impl Search {
    /// Proposes each plain call of the goal's table, with a hole for one or all of the free arguments.
    pub(crate) fn propose_calls(&mut self, goal: &Goal, cursor: &mut Cursor) {
        let table = &self.tables[goal.table];
        let Some((first, tested)) =
            table.scope.function.as_ref().and_then(|it| Some((it.parameters.start, it.tested?)))
        else {
            return;
        };
        let (parameter, mut seen) =
            (self.runtime.code.symbol(table.scope.bindings[tested].name), Vec::new());
        let calls: Vec<_> = table
            .leaves
            .iter()
            .filter(|leaf| leaf.is_call)
            .map(|leaf| (leaf.node, leaf.length))
            .collect();
        for (node, length) in calls {
            let Some(text) = self.write(node, false) else { continue };
            let Some(items) =
                text.as_list().filter(|items| items[0].as_symbol() != Some("for/list"))
            else {
                continue;
            };
            let steering = 1 + tested - first;
            let free: Vec<usize> = (1..items.len())
                .filter(|&index| index != steering && *items[steering] != parameter)
                .collect();
            for opened in free.chunks(1).chain([&free[..]]).filter(|opened| !opened.is_empty()) {
                let mut items: Vec<Value> = items.iter().map(|&item| item.clone()).collect();
                opened.iter().for_each(|&index| items[index] = Value::symbol(HOLE));
                let template = Value::list(items);
                if !seen.contains(&template) {
                    seen.push(template.clone());
                    cursor.propose_template(
                        template,
                        0.3 * f32::from(length - CALL_LENGTH),
                        f32::from(length),
                    );
                }
            }
        }
    }
}
