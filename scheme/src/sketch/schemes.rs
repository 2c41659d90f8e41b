//! The ways of taking an argument apart that recursive functions and folds start with.

use annai_kanren::Value;
use indexmap::IndexSet;

use super::calls::are_trees;
use super::{Case, Sketch};
use crate::Library;
use crate::compile::{Role, Scope};
use crate::goal::Goal;
use crate::names::{fresh_name, item_names};
use crate::print::quoted;
use crate::print::template::instantiate;
use crate::rules::Cursor;
use crate::runtime::{Datum, Environment, Heap, HoleId, Name};
use crate::search::Search;
use crate::table::{Sorts, TableId};

const MAX_SUBJECTS: usize = 3;
const MAX_SHAPES: usize = 8;
const MAX_FIELDS: usize = 4;
const LOOP_LENGTH: f32 = 3.0;

/// A template, in which `$0` is the subject and `$1` and `$2` are items, with its score and length.
type Template = (&'static str, f32, f32);

const LIST: Template = ("(match $0 ['() ??base] [(cons $1 $3) ??])", 0.0, 8.0);
const FULL_LIST: Template = ("(match $0 [(list $1) ??base] [(cons $1 $3) ??])", 0.3, 8.0);
const TWO_ITEMS: Template =
    ("(match $0 ['() ??base] [(list $1) ??base] [(list* $1 $2 $3) ??])", 1.0, 10.0);
const PAIRS: Template = ("(match $0 ['() ??base] [(cons $1 $3) ??] [_ ??base])", 0.3, 8.0);
const NESTED_LISTS: Template = ("(if (list? $0) ?? ??base)", 0.0, 7.0);
const NATURAL: Template = ("(if (zero? $0) ??base ??)", 0.0, 8.0);
/// Unlike `zero?`, these tests end the recursion on any integer.
const INTEGERS: [Template; 3] = [
    ("(if (<= $0 0) ??base ??)", 0.5, 10.0),
    ("(if (<= $0 1) ??base ??)", 1.5, 11.0),
    ("(if (< $0 10) ??base ??)", 1.0, 11.0),
];
const FOLD: Template = ("(for/fold ([$4 ??base]) ([$1 $0]) ??base)", 0.5, 7.0);
const REDUCTION: Template = ("(for/fold ([$4 (car $0)]) ([$1 (cdr $0)]) ??base)", 1.2, 11.0);

/// A template with its names, and whether its holes may recurse.
pub(super) struct Scheme {
    pub(super) text: Value,
    pub(super) score: f32,
    pub(super) length: f32,
    subject: Name,
    pub(super) is_fold: bool,
}

/// A tag, if any, and the number of fields after it.
type Shape = (Option<Datum>, usize);

/// The shapes of a tagged or a positional tree, and the sorts of its leaves.
fn shapes(heap: &Heap, trees: &[Datum], is_tagged: bool) -> Option<(IndexSet<Shape>, u8)> {
    let shape_of = |list: Datum| {
        let (length, head) = (heap.length(list)?, heap.items(list).next()?);
        let is_tag =
            heap.atom(head).is_some_and(|atom| matches!(atom, annai_kanren::Atom::Symbol(_)));
        let shape = if is_tagged { (Some(head), length - 1) } else { (None, length) };
        Some(shape).filter(|_| (is_tag || !is_tagged) && shape.1 <= MAX_FIELDS)
    };
    let (mut shapes, mut leaves) = (IndexSet::new(), 0);
    for &tree in trees {
        match tree.is_pair() {
            true => _ = shapes.insert(shape_of(tree)?),
            false => leaves |= Sorts::bit(tree),
        }
    }
    let mut pending = trees.to_vec();
    for _ in 0..512 {
        let Some(tree) = pending.pop() else { break };
        leaves |= Sorts::bit(tree) & Sorts::NIL;
        if let Some(shape) = shape_of(tree) {
            shapes.insert(shape);
            pending.extend(heap.items(tree));
        }
    }
    let is_fitting = if is_tagged {
        (1..=MAX_SHAPES).contains(&shapes.len())
    } else {
        shapes.len() == 1 && shapes[0].1 > 1
    };
    is_fitting.then_some((shapes, leaves))
}

impl Search {
    /// The schemes for the variables of a table, judged by their values in `rows`.
    pub(super) fn schemes(&mut self, table: TableId, rows: &[usize]) -> Vec<Scheme> {
        let variables = self.tables[table].variables().filter(|(_, leaf)| leaf.length <= 2);
        let subjects: Vec<(Name, Vec<Datum>)> = variables
            .map(|(name, leaf)| (name, rows.iter().map(|&row| leaf.values[row]).collect()))
            .collect();
        let scope = self.tables[table].scope.clone();
        let all =
            subjects.iter().rev().map(|(name, values)| self.schemes_over(*name, values, &scope));
        all.filter(|schemes| !schemes.is_empty()).take(MAX_SUBJECTS).flatten().collect()
    }

    fn schemes_over(&mut self, subject: Name, values: &[Datum], scope: &Scope) -> Vec<Scheme> {
        let (heap, library) = (&self.runtime.heap, self.tables.grammar.library);
        let (sorts, is_tree) =
            (Sorts::of(heap, values.iter().copied()), are_trees(heap, values.iter().copied()));
        let (is_list, is_full) =
            (sorts.only(Sorts::ANY_LIST) && sorts.has(Sorts::LIST), sorts.only(Sorts::LIST));
        let is_natural = values.iter().all(|value| value.as_count().is_some());
        let is_standard = library == Library::Standard;
        let offers = [
            (LIST, is_list),
            (FULL_LIST, is_full),
            (TWO_ITEMS, is_list),
            (PAIRS, is_tree),
            (NESTED_LISTS, is_tree && is_standard),
            (NATURAL, is_natural && !is_standard),
            (FOLD, is_list && is_standard),
            (REDUCTION, is_full && is_standard),
        ];
        let offers = offers
            .into_iter()
            .chain(INTEGERS.map(|template| (template, is_natural && is_standard)));
        let names =
            self.names_for(subject, Sorts { values: sorts.items, items: 0 }, is_tree, scope);
        let offered =
            offers.filter(|((text, ..), fits)| *fits && self.tables.grammar.can_write(text));
        let scheme = |((text, score, length), _): (Template, bool)| Scheme {
            text: instantiate(text, &names),
            score: score + if is_list && !is_tree { self.recursion_surcharge } else { 0.0 },
            length,
            subject,
            is_fold: text.starts_with("(for"),
        };
        let mut schemes: Vec<Scheme> = offered.map(scheme).collect();
        schemes.extend(
            [true, false]
                .into_iter()
                .filter(|&is_tagged| is_tagged || is_tree)
                .filter_map(|is_tagged| self.dispatch(subject, values, is_tagged, scope)),
        );
        schemes
    }

    /// The subject, two of its items, the rest of it, and an accumulator.
    fn names_for(
        &mut self,
        subject: Name,
        item_sorts: Sorts,
        is_tree: bool,
        scope: &Scope,
    ) -> Vec<Value> {
        let node = self.runtime.code.variable(subject);
        let items = if is_tree {
            vec!["head".into(), "x".into()]
        } else {
            item_names(&self.runtime.code, node, item_sorts)
        };
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let wishes = [
            items,
            owned(&["next", "y"]),
            owned(&["more", "tail", "others"]),
            owned(&["acc", "result"]),
        ];
        [self.runtime.code.symbol(subject)]
            .into_iter()
            .chain(self.fresh_names(&wishes, scope))
            .collect()
    }

    fn fresh_names(&mut self, wishes: &[Vec<String>], scope: &Scope) -> Vec<Value> {
        let (mut scope, code) = (scope.clone(), &mut self.runtime.code);
        let fresh = wishes.iter().map(|wishes| {
            let name = fresh_name(wishes, &scope, &self.tables.grammar, code);
            scope.bind(name, Role::Data);
            code.symbol(name)
        });
        fresh.collect()
    }

    /// A `lambda` with a hole for its body, for a hole that is called with `count` arguments, or with
    /// any number.
    pub(super) fn function_for(&mut self, hole: HoleId, count: Option<usize>) -> Value {
        let wishes = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
        let wishes = count.map_or(vec![wishes(&["items"])], |count| {
            vec![wishes(&["x", "y", "z", "u", "v"]); count]
        });
        let mut names = self.fresh_names(&wishes, &self.runtime.holes[hole as usize].scope.clone());
        instantiate(
            "(lambda $0 ??base)",
            &[if count.is_some() { Value::list(names) } else { names.remove(0) }],
        )
    }

    /// A `match` with a clause for each shape that the values have.
    fn dispatch(
        &mut self,
        subject: Name,
        values: &[Datum],
        is_tagged: bool,
        scope: &Scope,
    ) -> Option<Scheme> {
        let (shapes, leaves) = shapes(&self.runtime.heap, values, is_tagged)?;
        let mut clauses = Vec::new();
        let (atoms, numbers) = (leaves & (Sorts::ATOM | Sorts::BOOLEAN), leaves & Sorts::INTEGER);
        clauses.extend((leaves & Sorts::NIL != 0).then(|| instantiate("('() ??base)", &[])));
        for &(tag, count) in &shapes {
            let tag = tag.and_then(|tag| self.runtime.heap.export(tag));
            // A single letter is a stand-in for any symbol, and not a tag.
            let is_stand_in = |name: &str| name.len() == 1 && name.starts_with(char::is_alphabetic);
            tag.as_ref()
                .and_then(Value::as_symbol)
                .is_none_or(|name| !is_stand_in(name))
                .then_some(())?;
            let fields = self.fresh_names(&self.field_names(values, is_tagged, count), scope);
            let pattern = [Value::symbol("list")].into_iter().chain(tag.map(quoted)).chain(fields);
            clauses.push(instantiate("($0 ??)", &[Value::list(pattern)]));
        }
        clauses
            .extend((numbers != 0 && atoms != 0).then(|| instantiate("((? number?) ??base)", &[])));
        clauses.extend((numbers | atoms != 0).then(|| instantiate("(_ ??base)", &[])));
        // Tags that come up only once are more likely data.
        (!is_tagged
            || shapes.len() < values.len()
            || are_trees(&self.runtime.heap, values.iter().copied()))
        .then_some(())?;
        let length = 3.0 + 2.0 * clauses.len() as f32;
        let text = Value::list(
            [Value::symbol("match"), self.runtime.code.symbol(subject)].into_iter().chain(clauses),
        );
        Some(Scheme { text, score: -1.0, length, subject, is_fold: false })
    }

    fn field_names(&self, trees: &[Datum], is_tagged: bool, count: usize) -> Vec<Vec<String>> {
        let heap = &self.runtime.heap;
        let is_branch = |field| {
            trees.iter().any(|&tree| heap.items(tree).nth(field).is_some_and(Datum::is_list))
        };
        let (mut branches, mut labels) =
            (["left", "right", "c", "d"].into_iter(), ["value", "label", "u", "v"].into_iter());
        let name = |field| match is_tagged {
            true => ["a", "b", "c", "d"][field],
            false => if is_branch(field) { branches.next() } else { labels.next() }.unwrap_or("x"),
        };
        (0..count)
            .map(name)
            .map(|name| vec![name.to_owned(), "p".into(), "q".into(), "r".into()])
            .collect()
    }

    /// Proposes folds, and recursions in a named `let`, for a goal that is not a whole function.
    pub(crate) fn propose_local_schemes(&mut self, goal: &Goal, cursor: &mut Cursor) {
        let rows: Vec<usize> = goal.wants.iter().map(|want| want.row as usize).collect();
        let scope = self.tables[goal.table].scope.clone();
        let name = self.fresh_names(&[vec!["loop".into(), "walk".into()]], &scope).remove(0);
        for Scheme { text, score, length, subject, is_fold } in self.schemes(goal.table, &rows) {
            let operands = [name.clone(), self.runtime.code.symbol(subject), text.clone()];
            match is_fold {
                true => cursor.propose_template(text, score, length),
                false => cursor.propose_template(
                    instantiate("(let $0 ([$1 $1]) $2)", &operands),
                    score + 0.5,
                    length + LOOP_LENGTH,
                ),
            }
        }
    }

    /// The sketch in which `template` must give what a closed goal wants.
    pub(crate) fn local_sketch(&mut self, goal: &Goal, template: &Value) -> Option<Value> {
        let (template, table) = (self.runtime.number_holes(template), &self.tables[goal.table]);
        let node = self
            .runtime
            .compile(&template, &Scope { function: None, ..table.scope.clone() }, false)
            .ok()?;
        let heap = &mut self.runtime.heap;
        let cases = goal.wants.iter().map(|want| {
            let values =
                || table.variables().map(|(name, leaf)| (name, leaf.values[want.row as usize]));
            let size = values().map(|(_, value)| Case::size_of(heap, value)).sum();
            let environment = values()
                .fold(Environment::EMPTY, |outer, (name, value)| outer.with(heap, name, value));
            Case { node, environment, expected: want.value, size, example: 0 }
        });
        let (cases, mut unused) = (cases.collect(), super::unused::Unused::default());
        unused.add(&template, table.scope.bindings.len(), &self.runtime);
        let sketch = Sketch::new(cases, template, unused, goal.depth + 8);
        self.observe(sketch)
    }
}
