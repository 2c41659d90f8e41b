//! The patterns of Racket's `match`, which become tests and bindings.
//!
//! A pattern under `or`, `not` or `...` is left as a `%pattern` form of its own, for the expander to
//! come back to, so nothing here recurses.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::quotation::marked;
use super::scope::{as_identifier, is_named, name_of};
use super::{Expander, Outcome, prepend, standard};
use crate::data::{Atom, Value};

const USAGE: &str = "a pattern: a name, a literal, a quotation, `cons`, `list`, `list*`, `?`, \
                     `and`, `or` or `not`, with at most one `...` in a list";

/// The outermost layer of a pattern.
enum Pattern {
    Name(Atom),
    /// Whatever is `equal?` to this datum.
    Datum(Value),
    Pair(Value, Value),
    /// What passes the predicate, if there is one, and matches all of the patterns.
    All(Option<Value>, Vec<Value>),
    Any(Vec<Value>),
    Not(Vec<Value>),
    /// A list of at least `least` of `item`, and then of `count` items that match `rest`.
    Repeat {
        item: Value,
        least: usize,
        count: usize,
        rest: Value,
    },
}

/// What must happen before the rest of a pattern is tried.
enum Step {
    Test(Value),
    Bind(Value, Value),
}

/// `pending` holds expressions and the patterns that they must still match, last first.
#[derive(Default)]
struct Matcher {
    pending: Vec<(Value, Value)>,
    steps: Vec<Step>,
    bound: FxHashSet<Atom>,
}

impl Expander<'_, '_> {
    /// Rewrites `(%pattern NAME PATTERN YES NO)`. `NO` is copied, so it should be short.
    pub(super) fn expand_pattern(&mut self, form: &Value) -> Outcome<Value> {
        let Some(&[_, subject, pattern, yes, no]) = form.as_list().as_deref() else {
            return Err(self.expected(USAGE, form));
        };
        let mut matcher = Matcher::default();
        matcher.pending.push((subject.clone(), pattern.clone()));
        while let Some((subject, pattern)) = matcher.pending.pop() {
            let layer = self.layer(&pattern)?;
            let names = match &layer {
                Pattern::Any(_) => self.pattern_names(&pattern)?,
                Pattern::Repeat { item, .. } => self.pattern_names(item)?,
                _ => Vec::new(),
            };
            matcher.add(subject, layer, names);
        }
        Ok(matcher.steps.into_iter().rfold(yes.clone(), |yes, step| match step {
            Step::Test(test) => call("if", [test, yes, no.clone()]),
            Step::Bind(name, value) => {
                call("let", [Value::list([Value::list([name, value])]), yes])
            }
        }))
    }

    /// Rewrites `(%pattern-names PATTERN (ITEM ...))` as the items and then the pattern's names.
    pub(super) fn expand_pattern_names(&mut self, form: &Value) -> Outcome<Value> {
        let Some(&[_, pattern, items]) = form.as_list().as_deref() else {
            return Err(self.expected(USAGE, form));
        };
        let items: Vec<Value> = items.items().cloned().collect();
        Ok(prepend(items, Value::list(self.pattern_names(pattern)?)))
    }

    fn layer(&mut self, pattern: &Value) -> Outcome<Pattern> {
        self.grow(1)?;
        Pattern::read(pattern).ok_or_else(|| self.expected(USAGE, pattern))
    }

    fn pattern_names(&mut self, pattern: &Value) -> Outcome<Vec<Value>> {
        let mut names = IndexSet::<Atom, FxBuildHasher>::default();
        let mut pending = vec![pattern.clone()];
        while let Some(pattern) = pending.pop() {
            match self.layer(&pattern)? {
                Pattern::Name(name) => drop(names.insert(name)),
                Pattern::Pair(item, rest) | Pattern::Repeat { item, rest, .. } => {
                    pending.extend([rest, item]);
                }
                Pattern::All(_, parts) | Pattern::Any(parts) => pending.extend(parts),
                Pattern::Datum(_) | Pattern::Not(_) => {}
            }
        }
        Ok(names.into_iter().map(Value::from).collect())
    }
}

impl Pattern {
    fn read(form: &Value) -> Option<Self> {
        let Some((head, operands)) = form.as_pair() else {
            return match as_identifier(form) {
                _ if form.is_nil() || least_repeats(form).is_some() => None,
                Some(_) if is_named(form, "_") => Some(Self::All(None, Vec::new())),
                Some(name) => Some(Self::Name(name.clone())),
                None => Some(Self::Datum(form.clone())),
            };
        };
        let all = |forms: &Value| Some(forms.as_list()?.into_iter().cloned().collect());
        let others = |rest: &Value| Value::cons(head.clone(), rest.clone());
        Some(match (&*name_of(as_identifier(head)?), operands.as_pair()) {
            ("quote", _) => Self::Datum(marked("quote", form)?.clone()),
            ("quasiquote", _) => Self::read_template(marked("quasiquote", form)?),
            ("cons", Some((car, rest))) => match rest.as_pair()? {
                (cdr, end) if end.is_nil() => Self::Pair(car.clone(), cdr.clone()),
                _ => return None,
            },
            ("list", None) if operands.is_nil() => Self::Datum(Value::NIL),
            ("list", Some((item, rest))) => Self::read_items(item.clone(), rest, others),
            ("list*" | "list-rest", Some((last, end))) if end.is_nil() => Self::just(last),
            ("list*" | "list-rest", Some((item, rest))) => Self::Pair(item.clone(), others(rest)),
            ("?", Some((predicate, rest))) => Self::All(Some(predicate.clone()), all(rest)?),
            ("and", _) => Self::All(None, all(operands)?),
            ("or", _) => Self::Any(all(operands)?),
            ("not", _) => Self::Not(all(operands)?),
            _ => return None,
        })
    }

    fn read_template(template: &Value) -> Self {
        let quoted = |part: &Value| call("quasiquote", [part.clone()]);
        match (marked("unquote", template), template.as_pair()) {
            (Some(pattern), _) => Self::just(pattern),
            (None, None) => Self::Datum(template.clone()),
            (None, Some((item, rest))) => match marked("unquote-splicing", item) {
                Some(pattern) if rest.is_nil() => Self::just(pattern),
                // No pattern has this head, so a splice before the end is refused.
                Some(_) => Self::just(item),
                None => Self::read_items(quoted(item), rest, quoted),
            },
        }
    }

    /// A list that starts with `item`. `pattern_of` makes a pattern of a tail of `rest`.
    fn read_items(item: Value, rest: &Value, pattern_of: impl Fn(&Value) -> Value) -> Self {
        match rest.as_pair().and_then(|(mark, rest)| Some((least_repeats(mark)?, rest))) {
            None => Self::Pair(item, pattern_of(rest)),
            Some((least, rest)) => match rest.items().find(|it| least_repeats(it).is_some()) {
                // An ellipsis is no pattern, so a second one is refused.
                Some(second) => Self::just(second),
                None => Self::Repeat {
                    item,
                    least,
                    count: rest.items().count(),
                    rest: pattern_of(rest),
                },
            },
        }
    }

    fn just(pattern: &Value) -> Self {
        Self::All(None, vec![pattern.clone()])
    }
}

/// The number of items that an ellipsis, such as `...` or `..2`, needs.
fn least_repeats(mark: &Value) -> Option<usize> {
    match &*name_of(as_identifier(mark)?) {
        "..." | "___" => Some(0),
        name => name.strip_prefix("..")?.parse::<u16>().ok().map(usize::from),
    }
}

impl Matcher {
    /// Adds the steps for one layer. `names` are those that its `or` or its `...` binds.
    fn add(&mut self, subject: Value, layer: Pattern, names: Vec<Value>) {
        match layer {
            Pattern::Name(name) if self.bound.insert(name.clone()) => {
                self.steps.push(Step::Bind(name.into(), subject));
            }
            Pattern::Name(name) => self.test("equal?", [subject, name.into()]),
            Pattern::Datum(Value::Atom(Atom::Nil)) => self.test("null?", [subject]),
            Pattern::Datum(datum) => self.test("equal?", [subject, call("quote", [datum])]),
            Pattern::Pair(car, cdr) => {
                let pair = self.hold(subject);
                self.test("pair?", [pair.clone()]);
                self.pending
                    .extend([(call("cdr", [pair.clone()]), cdr), (call("car", [pair]), car)]);
            }
            Pattern::All(predicate, parts) => {
                let tested = predicate.map(|predicate| Value::list([predicate, subject.clone()]));
                self.steps.extend(tested.map(Step::Test));
                self.pending.extend(parts.into_iter().rev().map(|part| (subject.clone(), part)));
            }
            Pattern::Any(parts) => self.bind_all(first_match(&subject, parts, &names), names),
            Pattern::Not(parts) => self.test("not", [first_match(&subject, parts, &[])]),
            Pattern::Repeat { item, least, count, rest } => {
                let list = self.hold(subject);
                self.test("%list?", [list.clone()]);
                let repeats = self.hold(call("-", [call("length", [list.clone()]), count.into()]));
                self.test(">=", [repeats.clone(), least.into()]);
                self.pending.push((call("list-tail", [list.clone(), repeats.clone()]), rest));
                self.repeat(call("list-head", [list, repeats]), item, names);
            }
        }
    }

    fn repeat(&mut self, items: Value, pattern: Value, names: Vec<Value>) {
        if as_identifier(&pattern).is_some() {
            return self.pending.push((items, pattern));
        }
        let item = standard("item");
        let attempt = first_match(&item, vec![pattern], &names);
        let attempt = call("lambda", [Value::list([item]), attempt]);
        self.bind_all(call("%match-each", [attempt, items, names.len().into()]), names);
    }

    /// Fails if `values` is false, and otherwise matches its items with `names`.
    fn bind_all(&mut self, values: Value, names: Vec<Value>) {
        self.pending.push((values, Value::cons(standard("list"), Value::list(names))));
    }

    fn test<const N: usize>(&mut self, predicate: &str, operands: [Value; N]) {
        self.steps.push(Step::Test(call(predicate, operands)));
    }

    /// A name for the value of `expression`.
    fn hold(&mut self, expression: Value) -> Value {
        if as_identifier(&expression).is_some() {
            return expression;
        }
        let name = standard("part");
        self.steps.push(Step::Bind(name.clone(), expression));
        name
    }
}

/// The expression for the list of `names` as the first of `patterns` that matches binds them, or `#f`.
fn first_match(subject: &Value, patterns: Vec<Value>, names: &[Value]) -> Value {
    let values = prepend([standard("list")], Value::list(names.to_vec()));
    let attempt =
        |pattern| call("%pattern", [subject.clone(), pattern, values.clone(), false.into()]);
    prepend([standard("or")], Value::list(patterns.into_iter().map(attempt)))
}

fn call<const N: usize>(name: &str, operands: [Value; N]) -> Value {
    Value::cons(standard(name), Value::list(operands))
}
