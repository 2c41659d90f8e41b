//! `match`: each pattern becomes tests on paths into the subject, and names for some of them.

use annai_kanren::Value;

use super::{Compiled, Compiler, Position, Role, Scope, as_call, as_keyword, items, unsupported};
use crate::eval::{Form, Name, NodeId};
use crate::library::function;

/// A pattern that is being taken apart. `tests` are in an order that makes each path safe.
struct Matcher {
    tests: Vec<NodeId>,
    bindings: Vec<(Name, NodeId)>,
    /// The patterns still to match, last first, each with the path to its value.
    pending: Vec<(Value, NodeId)>,
}

fn form(
    head: &str,
    operands: impl IntoIterator<Item = Value, IntoIter: DoubleEndedIterator>,
) -> Value {
    Value::cons(Value::symbol(head), Value::list(operands))
}

fn is_ellipsis(pattern: &Value) -> bool {
    matches!(pattern.as_symbol(), Some("..." | "___"))
}

/// The plain pattern for the outermost layer of a quasiquoted one.
fn unquoted(template: &Value) -> Value {
    let again = |part: &Value| form("quasiquote", [part.clone()]);
    match (as_call(template), template.as_pair()) {
        (Some(("unquote", operands)), _) if operands.len() == 1 => operands[0].clone(),
        (_, Some((car, cdr))) => match (as_call(car), cdr.as_list().as_deref()) {
            (Some(("unquote-splicing", operands)), Some([])) if operands.len() == 1 => {
                operands[0].clone()
            }
            (Some(("unquote", operands)), Some([dots]))
                if operands.len() == 1 && is_ellipsis(dots) =>
            {
                form("list", [operands[0].clone(), (*dots).clone()])
            }
            _ => form("cons", [again(car), again(cdr)]),
        },
        _ if is_ellipsis(template) => template.clone(),
        _ => form("quote", [template.clone()]),
    }
}

impl Compiler<'_> {
    pub(super) fn match_form(
        &mut self,
        subject: &Value,
        clauses: &[&Value],
        scope: &Scope,
    ) -> Compiled {
        let code = &mut self.runtime.code;
        let (name, origin) = (code.temporary(), scope.origin(code, subject));
        let (root, tested) = (code.variable(name), scope.after_test(code, subject));
        let mut arms = Vec::new();
        for clause in clauses {
            let parts = items(clause)?;
            let (pattern, mut body) = parts.split_first().ok_or_else(|| unsupported(clause))?;
            let Matcher { mut tests, bindings, .. } = self.pattern(pattern, root, scope)?;
            let mut inner = tested.clone();
            for &(name, path) in &bindings {
                let whole = origin.filter(|&(_, is_inside)| is_inside || path != root);
                inner.bind(name, whole.map_or(Role::Data, |(whole, _)| Role::PartOf(whole)));
            }
            if let [keyword, guard, rest @ ..] = body
                && as_keyword(keyword) == Some("when")
            {
                let guard = self.later_at(guard, &inner, Position::Test);
                tests.push(self.bound(&bindings, guard));
                body = rest;
            }
            let body = self.later_body(body, &inner);
            arms.push((self.connect(Form::And, tests), Some(self.bound(&bindings, body))));
        }
        let (subject, no_match) = (self.later(subject, scope), self.add(Form::Fail, &[]));
        let branches = self.first_branch(&arms, no_match);
        Ok(self.bound(&[(name, subject)], branches))
    }

    fn pattern(&mut self, pattern: &Value, root: NodeId, scope: &Scope) -> Compiled<Matcher> {
        let pending = vec![(pattern.clone(), root)];
        let mut matcher = Matcher { tests: Vec::new(), bindings: Vec::new(), pending };
        while let Some((pattern, path)) = matcher.pending.pop() {
            self.layer(&mut matcher, &pattern, path, scope)?;
        }
        Ok(matcher)
    }

    /// Adds what the outermost layer of `pattern` demands of the value at `path`.
    fn layer(
        &mut self,
        matcher: &mut Matcher,
        pattern: &Value,
        path: NodeId,
        scope: &Scope,
    ) -> Compiled<()> {
        let Some((head, operands)) = as_call(pattern) else {
            return self.leaf(matcher, pattern, path);
        };
        let all = |patterns: &[&Value]| {
            patterns.iter().rev().map(|&pattern| (pattern.clone(), path)).collect::<Vec<_>>()
        };
        match (head, &operands[..]) {
            ("quote", [datum]) => matcher.tests.push(self.equality(path, datum)?),
            ("quasiquote", [template]) => matcher.pending.push((unquoted(template), path)),
            ("and", patterns) => matcher.pending.extend(all(patterns)),
            ("?", [predicate, patterns @ ..]) => {
                let predicate = self.later(predicate, scope);
                matcher.tests.push(self.add(Form::Call, &[predicate, path]));
                matcher.pending.extend(all(patterns));
            }
            ("or", alternatives) => {
                let tests = alternatives.iter().map(|&pattern| match as_call(pattern) {
                    Some(("quote", datum)) if datum.len() == 1 => self.equality(path, datum[0]),
                    None if pattern.as_symbol().is_none() => self.equality(path, pattern),
                    _ => Err(unsupported(pattern)),
                });
                let tests = tests.collect::<Compiled<_>>()?;
                matcher.tests.push(self.connect(Form::Or, tests));
            }
            ("list", [items @ .., tail, dots])
                if is_ellipsis(dots) && tail.as_symbol().is_some() =>
            {
                let tail = form("?", [Value::symbol("list?"), (*tail).clone()]);
                self.spine(matcher, items, tail, path);
            }
            ("list", items) => self.spine(matcher, items, form("quote", [Value::NIL]), path),
            ("cons" | "list*" | "list-rest", [items @ .., tail]) => {
                self.spine(matcher, items, (*tail).clone(), path);
            }
            _ => return Err(unsupported(pattern)),
        }
        Ok(())
    }

    fn leaf(&mut self, matcher: &mut Matcher, pattern: &Value, path: NodeId) -> Compiled<()> {
        match pattern.as_symbol() {
            _ if is_ellipsis(pattern) || pattern.as_pair().is_some() => {
                return Err(unsupported(pattern));
            }
            None => matcher.tests.push(self.equality(path, pattern)?),
            Some("_") => {}
            Some(spelling) => {
                let name = self.runtime.code.name(spelling);
                match matcher.bindings.iter().find(|(other, _)| *other == name) {
                    Some(&(_, earlier)) => {
                        matcher.tests.push(self.library(function!("equal?"), &[earlier, path]))
                    }
                    None => matcher.bindings.push((name, path)),
                }
            }
        }
        Ok(())
    }

    fn spine(&mut self, matcher: &mut Matcher, items: &[&Value], tail: Value, mut path: NodeId) {
        let first_new = matcher.pending.len();
        for &item in items {
            matcher.tests.push(self.library(function!("pair?"), &[path]));
            matcher.pending.push((item.clone(), self.library(function!("car"), &[path])));
            path = self.library(function!("cdr"), &[path]);
        }
        matcher.pending.push((tail, path));
        matcher.pending[first_new..].reverse();
    }

    fn equality(&mut self, path: NodeId, datum: &Value) -> Compiled {
        if datum.is_nil() {
            return Ok(self.library(function!("null?"), &[path]));
        }
        let datum = self.literal(datum)?;
        Ok(self.library(function!("equal?"), &[path, datum]))
    }
}
