//! The expressions within a filling, and the fillings that are left when one is cut out.

use std::sync::LazyLock;

use annai_kanren::{Atom, Value};

use crate::library::{FunctionId, as_call};

/// The library's idioms, each of which counts as one form.
static IDIOMS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let idioms = FunctionId::all().filter(|function| function.is_idiom() && function.is_computed());
    idioms.filter_map(|idiom| idiom.text.parse().ok()).collect()
});

/// The positions that lead from a form to one of its parts.
type Path = Vec<usize>;

/// The paths to the gaps of `idiom`, if `form` is an instance of it.
fn gaps(idiom: &Value, form: &Value) -> Option<Vec<Path>> {
    let (mut gaps, mut pending) = (Vec::new(), vec![(idiom, form, Path::new())]);
    while let Some((pattern, part, path)) = pending.pop() {
        if pattern.as_symbol().is_some_and(|name| name.starts_with('$')) {
            gaps.push(path);
        } else if pattern.as_pair().is_some() {
            let (patterns, parts) = (pattern.as_list()?, part.as_list()?);
            if patterns.len() != parts.len() {
                return None;
            }
            let inner = patterns.into_iter().zip(parts).enumerate().rev();
            pending.extend(
                inner.map(|(at, (pattern, part))| (pattern, part, [&path[..], &[at]].concat())),
            );
        } else if pattern != part {
            return None;
        }
    }
    Some(gaps)
}

/// The paths from `form` to its operands, which are the parts that are expressions.
fn operands(form: &Value) -> Vec<Path> {
    if let Some(gaps) = IDIOMS.iter().find_map(|idiom| gaps(idiom, form)) {
        return gaps;
    }
    let items = form.as_list().unwrap_or_default();
    let last = items.len().saturating_sub(1);
    let clauses = |at: usize| {
        let all = items.get(at).and_then(|list| list.as_list()).unwrap_or_default();
        let is_guard =
            |index: usize| index > 0 && matches!(all[index - 1], Value::Atom(Atom::Keyword(_)));
        let of_clause = |index: usize| match part_at(all[index], &[1, 0]).and_then(Value::as_symbol)
        {
            _ if is_guard(index) => vec![at, index],
            Some("in-list" | "in-naturals") => vec![at, index, 1, 1],
            _ => vec![at, index, 1],
        };
        (0..all.len())
            .filter(|&index| is_guard(index) || all[index].as_pair().is_some())
            .map(of_clause)
            .collect::<Vec<_>>()
    };
    match items.first().and_then(|head| head.as_symbol()).unwrap_or_default() {
        "quote" => Vec::new(),
        "lambda" | "let" => vec![vec![last]],
        "match" => [vec![1]].into_iter().chain((2..=last).map(|clause| vec![clause, 1])).collect(),
        "for/fold" => [clauses(1), clauses(2), vec![vec![last]]].concat(),
        head if head.starts_with("for/") => [clauses(1), vec![vec![last]]].concat(),
        _ => (1..=last).map(|operand| vec![operand]).collect(),
    }
}

fn part_at<'a>(form: &'a Value, path: &[usize]) -> Option<&'a Value> {
    path.iter().try_fold(form, |form, &index| form.as_list()?.get(index).copied())
}

/// `form` and the expressions in it, outermost first, but for the arguments of the `opaque` functions.
pub(super) fn expressions<'a>(form: &'a Value, opaque: &[&Value]) -> Vec<(Path, &'a Value)> {
    let (mut found, mut done) = (vec![(Path::new(), form)], 0);
    while let Some((path, outer)) = found.get(done).cloned() {
        done += 1;
        if outer.as_pair().is_some_and(|(head, _)| !opaque.contains(&head)) {
            let inner = operands(outer).into_iter();
            found
                .extend(inner.filter_map(|step| {
                    Some(([&path[..], &step].concat(), part_at(outer, &step)?))
                }));
        }
    }
    found
}

/// `form` with `part` at `path`, or without the part that is there. A path is as long as an answer
/// is deep, which is bounded.
pub(super) fn replaced(form: &Value, path: &[usize], part: Option<&Value>) -> Value {
    let Some((&position, rest)) = path.split_first() else { return part.unwrap_or(form).clone() };
    let items = form.as_list().unwrap_or_default().into_iter().enumerate();
    let items = items.filter_map(|(index, item)| match rest {
        _ if index != position => Some(item.clone()),
        [] => part.cloned(),
        _ => Some(replaced(item, rest, part)),
    });
    Value::list(items.collect::<Vec<_>>())
}

/// The variants of `filling` in which a form gives way to an expression within it, or a `match` has
/// lost a clause. What makes a recursion end stays: the arguments of its calls, and its first test.
pub(super) fn smaller_forms<'a>(
    filling: &'a Value,
    function: Option<&'a Value>,
) -> impl Iterator<Item = Value> {
    let loops = filling
        .parts()
        .filter_map(|part| as_call(part).filter(|call| call.0 == "let")?.1.first().copied());
    let recursive: Vec<&Value> = loops.chain(function).collect();
    expressions(filling, &recursive).into_iter().flat_map(move |(path, form)| {
        let (head, operands) = as_call(form).unwrap_or_default();
        let outer = path.split_last().and_then(|(_, outer)| part_at(filling, outer));
        let is_first_test =
            head == "if" && outer.is_none_or(|outer| matches!(as_call(outer), Some(("let", _))));
        let recurs = |part: &Value| part.parts().any(|name| recursive.contains(&name));
        let inner = expressions(form, &recursive).into_iter().skip(1).map(|(_, inner)| inner);
        let inner = inner.filter(|inner| !(is_first_test && recurs(inner)));
        let mut edits: Vec<_> = inner.map(|inner| (path.clone(), Some(inner))).collect();
        if head == "match" && operands.len() > 2 {
            edits
                .extend((2..=operands.len()).map(|clause| ([&path[..], &[clause]].concat(), None)));
        }
        edits.into_iter().map(move |(path, part)| replaced(filling, &path, part))
    })
}
