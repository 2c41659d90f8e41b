//! Scheme's core expressions.

use super::functions::Member;
use super::scope::as_identifier;
use super::{Dialect, Expander, Meaning, Outcome, Special, Task, prepend, standard};
use crate::data::code::{Choice, Operation, Storage};
use crate::data::{Atom, Value};
use crate::host::LoadErrorKind::{ProceduralMacro, SyntaxAsValue, Unsupported};

impl Expander<'_, '_> {
    pub(super) fn expression(&mut self, mut form: Value, is_tail: bool) -> Outcome {
        let special = self.expand_head(&mut form)?;
        if let Some(identifier) = as_identifier(&form) {
            return self.variable(identifier);
        } else if form.is_nil() {
            return Err(self.expected("an expression; the empty list is written '()", &form));
        } else if form.as_pair().is_none() {
            self.emit_constant(form);
            return Ok(());
        }
        let items = form.as_list().ok_or_else(|| self.expected("a list with no dot", &form))?;
        match special {
            Some(special) => self.special_form(special, &form, &items[1..], is_tail),
            None => {
                self.call(&items, is_tail);
                Ok(())
            }
        }
    }

    fn call(&mut self, items: &[&Value], is_tail: bool) {
        let count = items.len() as u32 - 1;
        let call = if is_tail { Operation::TailCall(count) } else { Operation::Call(count) };
        self.schedule(items.iter().copied().map(Task::value_of).chain([Task::Emit(call)]));
    }

    fn variable(&mut self, identifier: &Atom) -> Outcome {
        let operation = match self.meaning(identifier) {
            Meaning::Local(variable) => Operation::Load { from: self.locate(variable), variable },
            Meaning::Global(slot) => Operation::Global(slot),
            _ => return Err(SyntaxAsValue(identifier.to_string()).into()),
        };
        self.emit(operation);
        Ok(())
    }

    fn special_form(
        &mut self,
        special: Special,
        form: &Value,
        operands: &[&Value],
        is_tail: bool,
    ) -> Outcome {
        let keyword = || form.items().next().map(Value::to_string).unwrap_or_default();
        match (special, operands) {
            (Special::Quote, [datum]) => self.quote(datum)?,
            (Special::Quasiquote, &[datum]) => self.schedule([Task::Template(datum.clone(), 1)]),
            (Special::Lambda, _) => {
                let member = self.lambda(form)?;
                self.begin_group(vec![member]);
            }
            (Special::If, [test, yes]) if !self.is_strict() => {
                self.conditional([test, yes, &Value::VOID], is_tail);
            }
            (Special::If, [test, yes, no]) => self.conditional([test, yes, no], is_tail),
            (Special::Set, [name, value]) => self.assignment(name, value)?,
            (Special::Begin, _) => self.sequence(operands, is_tail),
            (Special::Let, [first, _, ..]) => self.let_form(form, first, is_tail)?,
            (Special::Fresh, [variables, goals @ ..]) if !goals.is_empty() => {
                self.fresh(form, variables, goals)?;
            }
            (Special::Conde, [_, ..]) => self.clauses(Choice::Conde, operands)?,
            (Special::Conda, [_, ..]) => self.clauses(Choice::Conda, operands)?,
            (Special::Condu, [_, ..]) => self.clauses(Choice::Condu, operands)?,
            (Special::Run, _) => self.call(&[&[&standard("%run")], operands].concat(), is_tail),
            (Special::Ignored, _) => self.emit_constant(Value::VOID),
            (Special::Unsupported, _) => return Err(Unsupported(keyword()).into()),
            (Special::Procedural, _) => return Err(ProceduralMacro(keyword()).into()),
            _ => return Err(self.expected(special.usage(), form)),
        }
        Ok(())
    }

    /// Reads `(lambda PARAMETERS BODY ...)`.
    pub(super) fn lambda(&mut self, form: &Value) -> Outcome<Member> {
        let operands = form.as_pair().and_then(|(_, operands)| operands.as_pair());
        let (parameters, forms) = operands
            .filter(|(_, body)| body.as_pair().is_some())
            .ok_or_else(|| self.expected(Special::Lambda.usage(), form))?;
        let (parameters, forms) = without_defaults(parameters, forms)
            .filter(|_| self.namespace.dialect == Dialect::Racket)
            .unwrap_or_else(|| (parameters.clone(), forms.clone()));
        let body = vec![Task::Body { forms, is_tail: true }];
        Ok(Member::anonymous(parameters, body, self.place.clone()))
    }

    fn conditional(&mut self, [test, yes, no]: [&Value; 3], is_tail: bool) {
        let [yes, no] = [yes, no].map(|form| Task::Expression { form: form.clone(), is_tail });
        self.schedule([Task::value_of(test), Task::Branch, yes, Task::Else, no, Task::Join]);
    }

    fn sequence(&mut self, forms: &[&Value], is_tail: bool) {
        let (&last, earlier) = forms.split_last().unwrap_or((&const { &Value::VOID }, &[]));
        let earlier =
            earlier.iter().flat_map(|it| [Task::value_of(it), Task::Emit(Operation::Pop)]);
        self.schedule(earlier.chain([Task::Expression { form: last.clone(), is_tail }]));
    }

    fn assignment(&mut self, name: &Value, value: &Value) -> Outcome {
        let operation = match as_identifier(name).map(|name| self.meaning(name)) {
            Some(Meaning::Local(variable)) if self.locals[variable as usize].function.is_none() => {
                self.require_storage(variable, Storage::Assigned);
                Operation::Assign(self.locate(variable))
            }
            Some(Meaning::Global(slot)) => {
                if self.levels.len() > 1 {
                    self.namespace.globals.make_volatile(slot);
                }
                Operation::AssignGlobal(slot)
            }
            _ => return Err(self.expected("a variable that can be changed", name)),
        };
        self.schedule([Task::value_of(value), Task::Emit(operation), Task::value_of(&Value::VOID)]);
        Ok(())
    }

    fn let_form(&mut self, form: &Value, first: &Value, is_tail: bool) -> Outcome {
        let operands = form.as_pair().map_or(form, |(_, operands)| operands);
        if as_identifier(first).is_some() {
            let form = prepend([standard("%named-let")], operands.clone());
            self.schedule([Task::Expression { form, is_tail }]);
            return Ok(());
        }
        let binding = |binding: &Value| match binding.as_list()?[..] {
            [name, value] => Some((as_identifier(name)?.clone(), Task::value_of(value))),
            _ => None,
        };
        let bindings = first.as_list().and_then(|all| all.into_iter().map(binding).collect());
        let (names, values): (Vec<_>, Vec<_>) =
            bindings.ok_or_else(|| self.expected(Special::Let.usage(), form))?;
        let forms = operands.as_pair().map_or(Value::NIL, |(_, body)| body.clone());
        let scope = [Task::Let(names), Task::Body { forms, is_tail }, Task::LeaveScope];
        self.schedule(values.into_iter().chain(scope));
        Ok(())
    }
}

/// If a parameter is `[name default]`, the parameters and the body of a function that does the same
/// with a list of its optional arguments.
fn without_defaults(parameters: &Value, body: &Value) -> Option<(Value, Value)> {
    let count = parameters.items().position(|parameter| parameter.as_pair().is_some())?;
    let optional = (0..count).try_fold(parameters, |rest, _| Some(rest.as_pair()?.1))?;
    let required: Vec<Value> = parameters.items().take(count).cloned().collect();
    let given = standard("given");
    let binding =
        prepend([standard("%let-optional"), given.clone(), optional.clone()], body.clone());
    Some((prepend(required, given), Value::list([binding])))
}

impl Special {
    /// What was expected in place of a malformed use.
    pub(super) fn usage(self) -> &'static str {
        match self {
            Self::Quote | Self::Quasiquote => "one quoted value",
            Self::Lambda => "`(lambda (PARAMETER ...) BODY ...)`",
            Self::If => "`(if TEST THEN ELSE)`",
            Self::Set => "`(set! NAME VALUE)`",
            Self::Let => "`(let ((NAME VALUE) ...) BODY ...)`",
            Self::Fresh => "`(fresh (VARIABLE ...) GOAL ...)`",
            Self::Conde | Self::Conda | Self::Condu => "at least one clause: `(GOAL ...)`",
            Self::Matche => "`(matche (TERM ...) ((PATTERN ...) GOAL ...) ...)`",
            Self::Load | Self::Require => "files to be loaded at top level only, by literal names",
            _ => "an expression; a definition belongs at top level or directly in a body",
        }
    }
}
