//! Which names a form takes from around it, and whether Racket would find them there.

use annai_kanren::{Form, Program, Value};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::statement::{Statement, head_of};
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{OutOfSight, Undefined};
use crate::model::{DEFAULT_FUNCTION, Parts, Require};

/// Keeps the walk linear where binding forms nest inside patterns.
const MAX_PATTERN_PARTS: usize = 4096;

/// The names that `form` uses and binds nowhere. It may miss some, such as those under a quasiquote.
pub(super) fn free_names(form: &Value) -> IndexSet<&str> {
    let (mut used, mut bound) = (IndexSet::new(), FxHashSet::default());
    let mut pending = vec![form];
    while let Some(part) = pending.pop() {
        used.extend(part.as_symbol());
        let items = part.as_list().unwrap_or_default();
        let (patterns, clauses): (&[&Value], Vec<&Value>) = match (head_of(part), &items[..]) {
            (Some("quote" | "quasiquote"), _) => continue,
            (Some("define" | "lambda" | "λ" | "match-define"), [_, _, ..]) => {
                (&items[1..2], vec![])
            }
            (Some("define/match"), [_, _, clauses @ ..]) => (&items[1..2], clauses.to_vec()),
            (Some("match" | "match*" | "case"), [_, _, clauses @ ..])
            | (Some("match-lambda"), [_, clauses @ ..]) => (&[], clauses.to_vec()),
            (Some("let"), [_, name, bindings, ..]) if name.as_symbol().is_some() => {
                (&items[1..2], bindings.as_list().unwrap_or_default())
            }
            (Some(head), [_, operands @ ..]) if is_binding_form(head) => {
                let groups = operands.iter().take(if head.ends_with("/fold") { 2 } else { 1 });
                (&[], groups.filter_map(|group| group.as_list()).flatten().collect())
            }
            _ => (&[], vec![]),
        };
        let heads = clauses.into_iter().filter_map(|clause| Some(clause.as_pair()?.0));
        for pattern in heads.chain(patterns.iter().copied()) {
            bound.extend(pattern.parts().take(MAX_PATTERN_PARTS).filter_map(Value::as_symbol));
        }
        pending.extend(items.into_iter().rev());
    }
    used.retain(|name| !bound.contains(name));
    used
}

fn is_binding_form(head: &str) -> bool {
    matches!(head.split(['/', '*', '-']).next(), Some("let" | "letrec" | "for" | "do"))
        || head.starts_with("match-let")
}

/// Fails if a statement uses a definition of a module that it cannot see. A file that requires a
/// submodule gets the benefit of the doubt.
pub(super) fn check_sight(
    statements: &[Statement],
    outline: &Outline,
    requires: &[Require],
) -> Result<(), ProblemError> {
    let mut specifications = requires.iter().flat_map(|require| require.specification.parts());
    if outline.sites.iter().all(|site| site.module == 0)
        || specifications.any(|part| matches!(part.as_symbol(), Some("quote" | "submod")))
    {
        return Ok(());
    }
    let located = || statements.iter().zip(&outline.sites);
    let mut homes: FxHashMap<&str, Vec<(usize, Form)>> = FxHashMap::default();
    for (statement, site) in located() {
        if let Statement::Definition(form) = statement {
            homes.entry(Parts::of(*form)?.name).or_default().push((site.module, *form));
        }
    }
    homes.retain(|name, _| !Program::is_racket_name(name));
    for (form, site) in located().filter_map(|(statement, site)| Some((statement.code()?, site))) {
        for name in free_names(form.value()) {
            if let Some(homes) = homes.get(name)
                && !homes.iter().any(|&(module, _)| outline.sees(site.module, module))
            {
                return Err(OutOfSight(name.into()).between(&form.place(), &homes[0].1.place()));
            }
        }
    }
    Ok(())
}

/// Fails if a `provide` has a name that stands nowhere else in the file's `forms`, and that no
/// module can have given it.
pub(super) fn check_provided(
    forms: &[Form],
    statements: &[Statement],
    requires: &[Require],
) -> Result<(), ProblemError> {
    let provides = statements.iter().filter_map(|statement| match statement {
        Statement::Provide(form) => form.as_list(),
        _ => None,
    });
    let provided: Vec<Form> = provides.flat_map(|items| items.into_iter().skip(1)).collect();
    let is_rackunit = |require: &Require| require.specification.as_symbol() == Some("rackunit");
    if provided.is_empty() || !requires.iter().all(is_rackunit) {
        return Ok(());
    }
    let mut mentions: FxHashMap<&str, usize> = FxHashMap::default();
    for name in forms.iter().flat_map(|form| form.value().parts()).filter_map(Value::as_symbol) {
        *mentions.entry(name).or_default() += 1;
    }
    for form in provided {
        // Examples from outside the file may imply the default function.
        if let Some(name) = form.as_symbol().filter(|&name| name != DEFAULT_FUNCTION)
            && mentions[name] == 1
            && !Program::is_racket_name(name)
        {
            return Err(Undefined(name.into()).at(form.place()));
        }
    }
    Ok(())
}
