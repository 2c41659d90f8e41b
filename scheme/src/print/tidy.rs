//! Rewrites an answer into the idioms of `scheme-idioms.scm`, and drops the names it does not use.

use std::sync::LazyLock;

use annai_kanren::{Document, Source, Value};

use crate::library::{Library, as_call, is_atom_pattern};
use crate::table::Grammar;

/// Patterns that swap operands must not swap them back for ever.
const MAX_REWRITES: usize = 10_000;

static IDIOMS: LazyLock<Vec<[Value; 2]>> = LazyLock::new(|| {
    let source = Source::new("idioms.scm", include_str!("../../languages/scheme-idioms.scm"));
    let idiom = |form: annai_kanren::Form| {
        Some(<[_; 2]>::try_from(form.value().as_list()?).ok()?.map(Value::clone))
    };
    Document::read(&source)
        .map(|document| document.forms().filter_map(idiom).collect())
        .unwrap_or_default()
});

type Matches<'a> = Vec<(&'a str, &'a Value)>;

/// If all patterns are atoms, the commonest body is taken to stand for any other atom too.
fn with_default(mut clauses: Vec<[Value; 2]>) -> Vec<[Value; 2]> {
    let count = |body: &&Value| clauses.iter().filter(|[_, other]| other == *body).count();
    let commonest = clauses.iter().map(|[_, body]| body).max_by_key(count).cloned();
    if let Some(body) =
        commonest.filter(|_| clauses.iter().all(|[pattern, _]| is_atom_pattern(pattern)))
    {
        clauses.retain(|[_, other]| *other != body);
        clauses.push([Value::symbol("_"), body]);
    }
    clauses
}

pub(crate) struct Tidier<'a> {
    pub(super) grammar: &'a Grammar,
    rewrites: usize,
}

fn matches<'a>(pattern: &'a Value, value: &'a Value, found: &mut Matches<'a>) -> bool {
    match (pattern.as_symbol(), pattern.as_pair().zip(value.as_pair())) {
        (Some("$number"), _) if value.as_i64().is_none() => false,
        (Some("$symbol"), _) if value.as_symbol().is_none() => false,
        (Some(name), _) if name.starts_with('$') => {
            found.push((name, value));
            found.iter().all(|&(other, earlier)| other != name || earlier == value)
        }
        (_, Some((halves, parts))) => {
            matches(halves.0, parts.0, found) && matches(halves.1, parts.1, found)
        }
        _ => pattern.as_atom().is_some_and(|atom| Some(atom) == value.as_atom()),
    }
}

fn substitute(template: &Value, found: &Matches) -> Value {
    let Some((car, cdr)) = template.as_pair() else {
        let found = found.iter().find(|(name, _)| Some(*name) == template.as_symbol());
        return found.map_or(template, |(_, value)| value).clone();
    };
    let rest = substitute(cdr, found);
    match as_call(car) {
        Some(("...", spliced)) => {
            let items = substitute(spliced[0], found);
            items
                .as_list()
                .unwrap_or_default()
                .into_iter()
                .rfold(rest, |rest, item| Value::cons(item.clone(), rest))
        }
        _ => Value::cons(substitute(car, found), rest),
    }
}

/// Whether the variable `name` occurs in `expression`. No answer binds a name twice.
pub(super) fn mentions(expression: &Value, name: &Value) -> bool {
    match (expression.as_pair(), expression.as_list()) {
        (Some((head, _)), _) if head.as_symbol() == Some("quote") => false,
        (Some(_), Some(items)) => items.iter().any(|item| mentions(item, name)),
        _ => expression == name,
    }
}

impl<'a> Tidier<'a> {
    pub(crate) fn new(grammar: &'a Grammar) -> Self {
        Self { grammar, rewrites: 0 }
    }

    pub(crate) fn tidy(&mut self, expression: &Value) -> Value {
        // Idioms may undo each other, as the one that puts a number last does with two numbers.
        let mut forms = vec![self.tidy_parts(expression)];
        while let Some(rewritten) = forms.last().and_then(|form| self.rewrite(form)) {
            let is_spent = self.rewrites >= MAX_REWRITES;
            self.rewrites += 1;
            match (!is_spent).then(|| self.tidy_parts(&rewritten)) {
                Some(form) if !forms.contains(&form) => forms.push(form),
                _ => break,
            }
        }
        forms.pop().unwrap_or(Value::NIL)
    }

    fn tidy_parts(&mut self, expression: &Value) -> Value {
        match (as_call(expression), expression.as_list()) {
            (Some(("quote", _)), _) | (_, None) => expression.clone(),
            (Some(("match", operands)), _) => self.match_form(&operands),
            (_, Some(items)) => {
                Value::list(items.into_iter().map(|item| self.tidy(item)).collect::<Vec<_>>())
            }
        }
    }

    /// Whether an answer may bring in the names of `template`.
    pub(super) fn may_write(&self, template: &Value) -> bool {
        let is_beyond_core = |name| self.grammar.library == Library::Core && name == "list*";
        template
            .parts()
            .filter_map(Value::as_symbol)
            .all(|name| self.grammar.can_write(name) && !is_beyond_core(name))
    }

    fn rewrite(&self, expression: &Value) -> Option<Value> {
        expression.as_pair()?;
        let idiom = IDIOMS.iter().find_map(|[pattern, replacement]| {
            let mut found = Vec::new();
            let fits = matches(pattern, expression, &mut found)
                && self.may_write(pattern)
                && self.may_write(replacement);
            fits.then(|| substitute(replacement, &found))
        });
        idiom.or_else(|| self.rewrite_loop(expression))
    }

    /// Patterns are left as they are, but for `_` in place of the variables that go unused.
    fn match_form(&mut self, operands: &[&Value]) -> Value {
        let (subject, mut clauses) = (self.tidy(operands[0]), Vec::new());
        for clause in &operands[1..] {
            let Some([pattern, body]) =
                clause.as_list().and_then(|items| <[_; 2]>::try_from(items).ok())
            else {
                continue;
            };
            let body = self.tidy(body);
            let pattern = match as_call(pattern) {
                Some((constructor @ ("cons" | "list" | "list*"), fields)) => {
                    let is_unused =
                        |field: &Value| field.as_symbol().is_some() && !mentions(&body, field);
                    let fields = fields.into_iter().map(|field| {
                        if is_unused(field) { Value::symbol("_") } else { field.clone() }
                    });
                    Value::cons(Value::symbol(constructor), Value::list(fields))
                }
                _ => pattern.clone(),
            };
            clauses.push([pattern, body]);
        }
        let clauses = with_default(clauses).into_iter().map(Value::list);
        Value::list(
            [Value::symbol("match"), subject].into_iter().chain(clauses).collect::<Vec<_>>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Runtime;
    use annai_problem::Problem;

    #[test]
    fn idioms_that_undo_each_other_come_to_an_end() {
        let problem = Problem::from_rows([(vec![1.into()], 1.into())]).unwrap();
        let grammar = Grammar::new(&problem, Library::Standard, &mut Runtime::new());
        let mut tidier = Tidier::new(&grammar);
        let tidied = tidier.tidy(&"(equal? 5 8)".parse().unwrap());
        assert_eq!((tidied.to_string(), tidier.rewrites < 10), ("(equal? 8 5)".into(), true));
    }
}
