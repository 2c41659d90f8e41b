//! The ways of taking an argument apart that recursive functions and folds start with.

use annai_kanren::Value;
use annai_synth::Length;
use indexmap::IndexSet;

use super::calls::are_trees;
use crate::eval::{HoleId, Name, Scope};
use crate::library::{Library, instantiate, is_stand_in, quoted};
use crate::rank::{Charge, WEIGHTS};
use crate::table::{TableId, Tables, item_names};
use crate::value::{Datum, Heap, Kind, Sort, Sorts};

const MAX_SUBJECTS: usize = 3;
const MAX_CONSTRUCTORS: usize = 8;
const MAX_FIELDS: usize = 4;
const MAX_SUBTREES: usize = 512;

/// A form with holes that takes `subject` apart. The holes of a fold do not recurse.
pub(crate) struct Scheme {
    pub(crate) text: Value,
    pub(crate) score: f32,
    pub(crate) length: Length,
    pub(crate) subject: Name,
    pub(crate) is_fold: bool,
}

/// A tag, if any, and the number of fields after it.
type Constructor = (Option<Datum>, usize);

/// The schemes for the variables of a table, judged by their values in `rows`.
pub(crate) fn schemes(tables: &mut Tables, table: TableId, rows: &[usize]) -> Vec<Scheme> {
    let variables =
        tables[table].variables().filter(|(_, leaf)| leaf.length <= WEIGHTS.leaf.variable);
    let subjects: Vec<(Name, Vec<Datum>)> = variables
        .map(|(name, leaf)| (name, rows.iter().map(|&row| leaf.values[row]).collect()))
        .collect();
    let scope = tables[table].scope.clone();
    let all =
        subjects.iter().rev().map(|(name, values)| schemes_over(tables, *name, values, &scope));
    all.filter(|schemes| !schemes.is_empty()).take(MAX_SUBJECTS).flatten().collect()
}

/// The templates that suit these values. `$0` is the subject, `$1` and `$2` are items, `$3` is the
/// rest, and `$4` an accumulator.
fn templates(
    values: &[Datum],
    sorts: Sorts,
    is_tree: bool,
    library: Library,
) -> impl Iterator<Item = (&'static str, Charge)> {
    let (is_list, is_full, is_standard) =
        (sorts.are_lists(), sorts.only(Sort::LIST), library == Library::Standard);
    let (is_natural, charges) =
        (values.iter().all(|value| value.as_count().is_some()), WEIGHTS.recursion);
    let is_count = is_natural && is_standard;
    let all = [
        (is_list, "(match $0 ['() ??base] [(cons $1 $3) ??])", charges.list),
        (is_full, "(match $0 [(list $1) ??base] [(cons $1 $3) ??])", charges.full_list),
        (
            is_list,
            "(match $0 ['() ??base] [(list $1) ??base] [(list* $1 $2 $3) ??])",
            charges.two_items,
        ),
        (is_tree, "(match $0 ['() ??base] [(cons $1 $3) ??] [_ ??base])", charges.pairs),
        (is_tree && is_standard, "(if (list? $0) ?? ??base)", charges.nested_lists),
        (is_natural && !is_standard, "(if (zero? $0) ??base ??)", charges.natural),
        (is_list && is_standard, "(for/fold ([$4 ??base]) ([$1 $0]) ??base)", charges.fold),
        (
            is_full && is_standard,
            "(for/fold ([$4 (car $0)]) ([$1 (cdr $0)]) ??base)",
            charges.reduction,
        ),
        // Unlike `zero?`, these tests end the recursion on any integer.
        (is_count, "(if (<= $0 0) ??base ??)", charges.down_to_zero),
        (is_count, "(if (<= $0 1) ??base ??)", charges.down_to_one),
        (is_count, "(if (< $0 10) ??base ??)", charges.down_to_digit),
    ];
    all.into_iter().filter_map(|(suits, text, charge)| suits.then_some((text, charge)))
}

fn schemes_over(
    tables: &mut Tables,
    subject: Name,
    values: &[Datum],
    scope: &Scope,
) -> Vec<Scheme> {
    let heap = &tables.runtime.heap;
    let (sorts, is_tree) =
        (Sorts::of(heap, values.iter().copied()), are_trees(heap, values.iter().copied()));
    let (node, of_items) = (
        tables.runtime.code.variable(subject),
        Sorts { values: sorts.items, items: Sort::empty() },
    );
    let items = item_names(&tables.runtime.code, node, of_items);
    let items =
        if is_tree { vec!["head", "x"] } else { items.iter().map(String::as_str).collect() };
    let wishes = [&items[..], &["next", "y"], &["more", "tail", "others"], &["acc", "result"]];
    let names =
        [vec![tables.runtime.code.symbol(subject)], fresh_names(tables, &wishes, scope)].concat();
    let grammar = &tables.grammar;
    let surcharge = if sorts.are_lists() && !is_tree { grammar.recursion_surcharge } else { 0.0 };
    let scheme = |(template, Charge(score, length)): (&str, Charge)| {
        let (text, is_fold) = (instantiate(template, &names), template.starts_with("(for"));
        Scheme { text, score: score + surcharge, length, subject, is_fold }
    };
    let usable = templates(values, sorts, is_tree, grammar.library)
        .filter(|(text, _)| grammar.can_write(text));
    let mut schemes: Vec<Scheme> = usable.map(scheme).collect();
    schemes.extend(dispatch(tables, subject, values, true, scope));
    if is_tree {
        schemes.extend(dispatch(tables, subject, values, false, scope));
    }
    schemes
}

/// A new name for each list of wishes.
pub(crate) fn fresh_names<'a>(
    tables: &mut Tables,
    wishes: &[impl AsRef<[&'a str]>],
    scope: &Scope,
) -> Vec<Value> {
    let mut scope = scope.clone();
    let names: Vec<Name> =
        wishes.iter().map(|own| tables.bind_fresh(own.as_ref(), &mut scope)).collect();
    names.into_iter().map(|name| tables.runtime.code.symbol(name)).collect()
}

/// A `lambda` with a hole for its body, for a hole that is called with `count` arguments, or with
/// any number.
pub(super) fn function_for(tables: &mut Tables, hole: HoleId, count: Option<usize>) -> Value {
    let scope = tables.runtime.holes[hole].scope.clone();
    let parameters = match count {
        Some(count) => {
            Value::list(fresh_names(tables, &vec![["x", "y", "z", "u", "v"]; count], &scope))
        }
        None => fresh_names(tables, &[["items"]], &scope).remove(0),
    };
    instantiate("(lambda $0 ??base)", &[parameters])
}

/// The constructors of a tagged or a positional tree, and the sorts of its leaves.
fn constructors(
    heap: &Heap,
    trees: &[Datum],
    is_tagged: bool,
) -> Option<(IndexSet<Constructor>, Sort)> {
    let constructor = |list: Datum| {
        let (length, head) = (heap.length(list)?, heap.items(list).next()?);
        let (tag, fields) = if is_tagged { (Some(head), length - 1) } else { (None, length) };
        (tag.is_none_or(|tag| tag.is(Kind::Symbol)) && fields <= MAX_FIELDS)
            .then_some((tag, fields))
    };
    let mut all: IndexSet<_> = trees
        .iter()
        .filter(|tree| tree.is_pair())
        .map(|&tree| constructor(tree))
        .collect::<Option<_>>()?;
    let mut leaves = Sorts::of(heap, trees.iter().copied()).values - Sort::PAIR;
    let mut pending = trees.to_vec();
    for _ in 0..MAX_SUBTREES {
        let Some(tree) = pending.pop() else { break };
        leaves |= Sort::of(tree) & Sort::NIL;
        if let Some(constructor) = constructor(tree) {
            all.insert(constructor);
            pending.extend(heap.items(tree));
        }
    }
    let is_fitting = if is_tagged {
        (1..=MAX_CONSTRUCTORS).contains(&all.len())
    } else {
        all.len() == 1 && all[0].1 > 1
    };
    is_fitting.then_some((all, leaves))
}

/// A `match` with a clause for each constructor that the values have.
fn dispatch(
    tables: &mut Tables,
    subject: Name,
    values: &[Datum],
    is_tagged: bool,
    scope: &Scope,
) -> Option<Scheme> {
    let heap = &tables.runtime.heap;
    let (constructors, leaves) = constructors(heap, values, is_tagged)?;
    let mut tags = constructors.iter().filter_map(|&(tag, _)| heap.text(tag?, Kind::Symbol));
    // Tags that come up only once are more likely data.
    let are_unique =
        is_tagged && constructors.len() >= values.len() && !are_trees(heap, values.iter().copied());
    if are_unique || tags.any(is_stand_in) {
        return None;
    }
    let mut clauses =
        Vec::from_iter(leaves.contains(Sort::NIL).then(|| instantiate("('() ??base)", &[])));
    for (tag, count) in constructors {
        let wishes = field_names(&tables.runtime.heap, values, is_tagged, count);
        let (fields, tag) = (
            fresh_names(tables, &wishes, scope),
            tag.and_then(|tag| tables.runtime.heap.export(tag)),
        );
        let pattern = [Value::symbol("list")].into_iter().chain(tag.map(quoted)).chain(fields);
        clauses.push(instantiate("($0 ??)", &[Value::list(pattern)]));
    }
    let (has_atoms, has_numbers) =
        (leaves.intersects(Sort::ATOM | Sort::BOOLEAN), leaves.contains(Sort::INTEGER));
    clauses.extend((has_numbers && has_atoms).then(|| instantiate("((? number?) ??base)", &[])));
    clauses.extend((has_numbers || has_atoms).then(|| instantiate("(_ ??base)", &[])));
    let Charge(score, length) = WEIGHTS.recursion.dispatch;
    let length = length + WEIGHTS.recursion.per_clause * clauses.len() as f32;
    clauses.insert(0, tables.runtime.code.symbol(subject));
    Some(Scheme { text: instantiate("match", &clauses), score, length, subject, is_fold: false })
}

fn field_names(
    heap: &Heap,
    trees: &[Datum],
    is_tagged: bool,
    count: usize,
) -> Vec<[&'static str; 4]> {
    let is_branch =
        |field| trees.iter().any(|&tree| heap.items(tree).nth(field).is_some_and(Datum::is_list));
    let (mut branches, mut labels) =
        (["left", "right", "c", "d"].into_iter(), ["value", "label", "u", "v"].into_iter());
    let name = |field| match field {
        _ if is_tagged => ["a", "b", "c", "d"][field],
        _ if is_branch(field) => branches.next().unwrap_or("x"),
        _ => labels.next().unwrap_or("x"),
    };
    (0..count).map(name).map(|name| [name, "p", "q", "r"]).collect()
}
