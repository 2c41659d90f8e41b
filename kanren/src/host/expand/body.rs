//! Bodies, in which definitions and expressions may alternate.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::functions::Member;
use super::rules::Macro;
use super::scope::{as_identifier, is_named, name_of};
use super::{Expander, Meaning, Outcome, Special, Task, prepend, standard};
use crate::data::code::{Operation, Storage};
use crate::data::{Atom, Place, Value};
use crate::host::LoadErrorKind::EndsInDefinition;
use crate::host::walk;

/// An expression, with the variable that it defines, if any.
struct Item {
    variable: Option<u32>,
    form: Value,
    place: Option<Place>,
}

impl Expander<'_, '_> {
    pub(super) fn body(&mut self, forms: &Value, is_tail: bool) -> Outcome {
        self.scopes.enter();
        let mut items = self.scan(forms)?;
        if items.last().is_none_or(|item| item.variable.is_some()) {
            if self.is_strict() {
                self.place = items.pop().and_then(|item| item.place).or(self.place.take());
                return Err(EndsInDefinition.into());
            }
            items.push(Item { variable: None, form: Value::VOID, place: None });
        }
        let (last, mut tasks) = (items.len() - 1, Vec::new());
        for (index, Item { variable, mut form, place }) in items.into_iter().enumerate() {
            self.place = place;
            let next = match variable {
                Some(variable) if self.expand_head(&mut form)? == Some(Special::Lambda) => {
                    let member = self.member(variable, &form)?;
                    if let Some((Task::BeginGroup(group), _)) = tasks.last_mut() {
                        group.push(member);
                        continue;
                    }
                    vec![Task::BeginGroup(vec![member])]
                }
                Some(variable) => vec![Task::value_of(&form), Task::Initialize(variable)],
                None if index == last => vec![Task::Expression { form, is_tail }, Task::LeaveScope],
                None => vec![Task::value_of(&form), Task::Emit(Operation::Pop)],
            };
            tasks.extend(next.into_iter().map(|task| (task, self.place.clone())));
        }
        self.tasks.extend(tasks.into_iter().rev());
        Ok(())
    }

    /// Finds and declares what a body defines, since each definition is visible throughout it.
    fn scan(&mut self, forms: &Value) -> Outcome<Vec<Item>> {
        let (mut items, mut lists) = (Vec::new(), vec![(forms.clone(), self.place.clone())]);
        while let Some((list, place)) = lists.pop() {
            let Some((form, rest)) = list.as_pair() else { continue };
            lists.push((rest.clone(), place.clone()));
            self.place = place;
            self.grow(1)?;
            let mut form = form.clone();
            match (self.expand_head(&mut form)?, form.as_pair()) {
                (Some(Special::Begin), Some((_, inner))) => {
                    lists.push((inner.clone(), self.place.clone()));
                }
                (Some(Special::DefineSyntax), _) => {
                    let (name, meaning) = self.syntax_definition(&form)?;
                    self.scopes.bind(name, meaning);
                }
                (Some(Special::Define), _) => {
                    let (name, form) = self.definition(&form)?;
                    let (variable, slot, is_new) = self.declare(&name, false);
                    if !is_new && self.is_strict() {
                        return Err(self.repeated(&name));
                    }
                    self.emit(Operation::Reserve { slot, variable });
                    items.push(Item { variable: Some(variable), form, place: self.place.clone() });
                }
                _ => items.push(Item { variable: None, form, place: self.place.clone() }),
            }
        }
        Ok(items)
    }

    fn member(&mut self, variable: u32, lambda: &Value) -> Outcome<Member> {
        let name = self.unit.variables[variable as usize].name.clone();
        if self.is_assigned(&name) {
            self.require_storage(variable, Storage::Assigned);
        }
        Ok(Member { name: Some(name), variable: Some(variable), ..self.lambda(lambda)? })
    }

    fn is_assigned(&self, name: &str) -> bool {
        let find_all = || {
            let mut names = FxHashSet::default();
            walk(&self.form, &mut Default::default(), |part| {
                if let Some((_, operands)) = part.as_pair().filter(|it| is_named(it.0, "set!")) {
                    names.extend(operands.items().next().and_then(as_identifier).map(name_of));
                }
            });
            names
        };
        self.assigned.get_or_init(find_all).contains(name)
    }

    /// The name that a `define` binds, and the expression for its value.
    pub(super) fn definition(&mut self, form: &Value) -> Outcome<(Atom, Value)> {
        let read = || {
            let (mut target, body) = form.as_pair()?.1.as_pair()?;
            let mut body = body.clone();
            while let Some((inner, parameters)) = target.as_pair() {
                body.as_pair()?;
                body = Value::list([prepend([standard("lambda"), parameters.clone()], body)]);
                target = inner;
            }
            let value = match body.as_list()?[..] {
                [] => Value::VOID,
                [value] => value.clone(),
                _ => return None,
            };
            Some((as_identifier(target)?.clone(), value))
        };
        let usage = "`(define NAME VALUE)` or `(define (NAME PARAMETER ...) BODY ...)`";
        read().ok_or_else(|| self.expected(usage, form))
    }

    /// The name that a `define-syntax` binds, and its meaning. A macro of another kind is an error
    /// only where it is used.
    pub(super) fn syntax_definition(&mut self, form: &Value) -> Outcome<(Atom, Meaning)> {
        let read = || {
            let (target, transformer) = (form.items().nth(1)?, form.items().nth(2)?);
            let name = as_identifier(target.items().next().unwrap_or(target))?.clone();
            let is_rules =
                transformer.items().next().is_some_and(|it| is_named(it, "syntax-rules"));
            if !is_rules {
                return Some((name, Meaning::Special(Special::Procedural)));
            }
            Some((name, Meaning::Macro(Arc::new(Macro::read(transformer, self.site())?))))
        };
        let usage = "`(define-syntax NAME (syntax-rules (LITERAL ...) (PATTERN TEMPLATE) ...))`";
        read().ok_or_else(|| self.expected(usage, form))
    }
}
