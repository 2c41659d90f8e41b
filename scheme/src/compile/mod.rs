//! From Racket to nodes. Each form reserves nodes for its parts and leaves them as jobs, so
//! nothing recurses.

mod bindings;
mod conditionals;
mod definitions;
mod derived;
mod loops;
mod patterns;

use std::sync::LazyLock;

use annai_kanren::{Atom, Document, Program, Source, Value};
use annai_problem::HOLE;

use crate::eval::{Form, Hole, HoleId, Name, NodeId, PRELUDE_PREFIX, Role, Runtime, Scope};
use crate::library::{FunctionId, as_call, function};
use crate::value::{Datum, Procedure};

/// Marks a hole that must not recurse, in the templates of the search itself.
const BASE_HOLE: &str = "??base";

static PRELUDE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let source = Source::new("prelude.scm", include_str!("../../languages/scheme-prelude.scm"));
    let forms = |document: Document| document.forms().map(|form| form.value().clone()).collect();
    Document::read(&source).map(forms).unwrap_or_default()
});

/// A form that cannot be compiled.
#[derive(Debug)]
pub(crate) enum Refusal {
    Undefined(Value),
    Unsupported(Value),
}

type Compiled<T = NodeId> = Result<T, Refusal>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Value,
    Test,
    Quasiquoted,
}

enum Job {
    Form(Value, Position),
    Body(Vec<Value>),
}

struct Compiler<'a> {
    runtime: &'a mut Runtime,
    /// The nodes that are reserved, with what is to go in each.
    jobs: Vec<(NodeId, Job, Scope)>,
}

impl Runtime {
    /// `form` with a new hole, as an [`Atom::Unknown`], in place of each `??`.
    pub(crate) fn number_holes(&mut self, form: &Value) -> Value {
        form.map_atoms(|atom| match atom {
            Atom::Symbol(name) if [HOLE, BASE_HOLE].contains(&&**name) => self
                .holes
                .push(Hole { is_base_case: &**name == BASE_HOLE, ..Hole::default() })
                .term(),
            _ => atom.clone().into(),
        })
    }

    /// Compiles an expression whose holes are numbered.
    pub(crate) fn compile(&mut self, form: &Value, scope: &Scope, is_test: bool) -> Compiled {
        let mut compiler = Compiler { runtime: self, jobs: Vec::new() };
        let position = if is_test { Position::Test } else { Position::Value };
        let node = compiler.later_at(form, scope, position);
        compiler.finish().map(|()| node)
    }

    /// The same for one without holes, which gets the same node whenever it is compiled.
    pub(crate) fn compile_once(&mut self, form: &Value, scope: &Scope) -> Option<NodeId> {
        let node = self.compile(form, scope, false).ok()?;
        Some(*self.written.entry(form.clone()).or_insert(node))
    }

    /// Compiles what a top-level `define` gives its name.
    fn compile_definition(&mut self, definition: &Value) -> Compiled {
        let mut compiler = Compiler { runtime: self, jobs: Vec::new() };
        let node = compiler.definition(definition, &Scope::default())?;
        compiler.finish().map(|()| node)
    }
}

fn unsupported(form: &Value) -> Refusal {
    Refusal::Unsupported(form.clone())
}

fn items(form: &Value) -> Compiled<Vec<&Value>> {
    form.as_list().ok_or_else(|| unsupported(form))
}

fn as_keyword(form: &Value) -> Option<&str> {
    if let Value::Atom(Atom::Keyword(name)) = form { Some(name) } else { None }
}

impl Compiler<'_> {
    fn finish(&mut self) -> Compiled<()> {
        while let Some((slot, part, scope)) = self.jobs.pop() {
            let node = match part {
                Job::Form(form, Position::Quasiquoted) => self.quasiquoted(&form, &scope)?,
                Job::Form(form, position) => self.expression(&form, &scope, position)?,
                Job::Body(forms) => self.body(&forms, &scope)?,
            };
            // The node may itself be reserved, in which case its job moves to this slot.
            match self.jobs.last_mut().filter(|job| job.0 == node) {
                Some(job) => job.0 = slot,
                None => self.runtime.code[slot] = self.runtime.code[node].clone(),
            }
        }
        Ok(())
    }

    fn reserve(&mut self, part: Job, scope: &Scope) -> NodeId {
        let slot = self.add(Form::Fail, &[]);
        self.jobs.push((slot, part, scope.clone()));
        slot
    }

    fn later(&mut self, form: &Value, scope: &Scope) -> NodeId {
        self.later_at(form, scope, Position::Value)
    }

    fn later_at(&mut self, form: &Value, scope: &Scope, position: Position) -> NodeId {
        self.reserve(Job::Form(form.clone(), position), scope)
    }

    fn later_body(&mut self, forms: &[&Value], scope: &Scope) -> NodeId {
        self.reserve(Job::Body(forms.iter().map(|&form| form.clone()).collect()), scope)
    }

    fn add(&mut self, form: Form, operands: &[NodeId]) -> NodeId {
        self.runtime.code.add(form, operands)
    }

    fn constant(&mut self, value: Datum) -> NodeId {
        self.runtime.code.constant(value)
    }

    /// A call of a function of the library, whatever its name means in the program.
    fn library(&mut self, function: FunctionId, operands: &[NodeId]) -> NodeId {
        self.add(Form::Apply(function), operands)
    }

    fn name(&mut self, form: &Value) -> Compiled<Name> {
        Ok(self.runtime.code.name(form.as_symbol().ok_or_else(|| unsupported(form))?))
    }

    /// Adds a variable that holds data.
    fn bind(&self, scope: &mut Scope, name: Name, role: Role) {
        let is_private = self.runtime.code.spelling(name).starts_with(derived::PRIVATE);
        scope.bind(name, if is_private { Role::Hidden } else { role });
    }

    fn literal(&mut self, value: &Value) -> Compiled {
        if value.unknowns().next().is_some() {
            return Err(unsupported(value));
        }
        let value = self.runtime.heap.import(value);
        Ok(self.constant(value))
    }

    /// Whether the program gives `spelling` a meaning of its own.
    fn is_bound(&mut self, spelling: &str, scope: &Scope) -> bool {
        let name = self.runtime.code.name(spelling);
        scope.find(name).is_some()
            || !scope.is_prelude && self.runtime.code.globals.contains_key(&name)
    }

    fn expression(&mut self, form: &Value, scope: &Scope, position: Position) -> Compiled {
        match form {
            Value::Atom(Atom::Symbol(spelling)) => return self.reference(spelling, scope),
            Value::Atom(Atom::Unknown(hole)) => {
                return Ok(self.hole(HoleId(*hole), scope, position));
            }
            Value::Atom(Atom::Nil | Atom::Keyword(_)) => return Err(unsupported(form)),
            Value::Atom(_) => return self.literal(form),
            Value::Pair(_) => {}
        }
        let written = &self.runtime.written;
        if let Some(&node) =
            (!scope.is_prelude && !written.is_empty()).then(|| written.get(form)).flatten()
        {
            return Ok(node);
        }
        let items = items(form)?;
        let head = items[0].as_symbol().filter(|head| !self.is_bound(head, scope));
        if let Some(form) = head.and_then(|head| derived::rewritten(head, &items[1..])) {
            return Ok(self.later_at(&form, scope, position));
        }
        match (head.unwrap_or_default(), &items[1..]) {
            ("quote", [datum]) => self.literal(datum),
            ("quasiquote", [template]) => Ok(self.later_at(template, scope, Position::Quasiquoted)),
            ("lambda" | "λ", [parameters, body @ ..]) => {
                self.lambda(None, parameters, body, scope)
            }
            ("begin", body) => Ok(self.later_body(body, scope)),
            ("let" | "let*" | "letrec" | "letrec*" | "local", _) => {
                self.binder(form, &items, scope)
            }
            ("if" | "cond" | "case" | "when" | "unless" | "and" | "or", _) => {
                self.conditional(form, &items, scope, position)
            }
            ("match", [subject, clauses @ ..]) => self.match_form(subject, clauses, scope),
            ("not", [test]) => {
                let test = self.later_at(test, scope, Position::Test);
                Ok(self.library(function!("not"), &[test]))
            }
            ("error" | "raise" | "raise-argument-error", _) if form.unknowns().next().is_none() => {
                Ok(self.add(Form::Fail, &[]))
            }
            ("apply", [_, _, ..]) => Ok(self.call(Form::Spread, &items[1..], scope)),
            ("sort", [list, order, option, key]) if as_keyword(option) == Some("key") => {
                Ok(self.call(Form::Call, &[items[0], list, order, key], scope))
            }
            ("remove-duplicates", [list, option, key]) if as_keyword(option) == Some("key") => {
                let function = self
                    .prelude_function("remove-duplicates-by")?
                    .ok_or_else(|| unsupported(form))?;
                let call = [function, self.later(key, scope), self.later(list, scope)];
                Ok(self.add(Form::Call, &call))
            }
            (name, _) if name.starts_with("for/") || name.starts_with("for*/") => {
                self.comprehension(form, name, &items[1..], scope)
            }
            (name, _) => self.application(name, &items, scope),
        }
    }

    /// A call, whose head is `name` if that means what it does in Racket.
    fn application(&mut self, name: &str, items: &[&Value], scope: &Scope) -> Compiled {
        let (Some(function), arguments) = (FunctionId::named(name), &items[1..]) else {
            return Ok(self.call(Form::Call, items, scope));
        };
        if function.takes(arguments.len()) {
            return Ok(self.call(Form::Apply(function), arguments, scope));
        }
        let variant = format!("%{name}/{}", arguments.len());
        Ok(match self.prelude_function(&variant)? {
            Some(_) => {
                self.call(Form::Call, &[&[&Value::symbol(&variant)], arguments].concat(), scope)
            }
            None => self.call(Form::Call, items, scope),
        })
    }

    /// The first operand is compiled first, so that an unknown form is named before its parts are.
    fn call(&mut self, form: Form, operands: &[&Value], scope: &Scope) -> NodeId {
        let mut nodes: Vec<NodeId> =
            operands.iter().rev().map(|operand| self.later(operand, scope)).collect();
        nodes.reverse();
        self.add(form, &nodes)
    }

    fn hole(&mut self, number: HoleId, scope: &Scope, position: Position) -> NodeId {
        let hole = &mut self.runtime.holes[number];
        let data = scope.visible().filter(|(_, binding)| binding.role != Role::Procedure);
        hole.variables = data.map(|(_, binding)| binding.name).collect();
        (hole.scope, hole.is_test) = (scope.clone(), position == Position::Test);
        self.add(Form::Hole(number), &[])
    }

    fn reference(&mut self, spelling: &str, scope: &Scope) -> Compiled {
        let name = self.runtime.code.name(spelling);
        if self.is_bound(spelling, scope) {
            let is_local = scope.find(name).is_some();
            return Ok(
                self.add(if is_local { Form::Variable(name) } else { Form::Global(name) }, &[])
            );
        }
        let value = match (spelling, FunctionId::named(spelling)) {
            ("null" | "empty", _) => Datum::NIL,
            (_, Some(function)) => Datum::procedure(Procedure::Library(function.index() as u32)),
            _ => match self.prelude_function(spelling)? {
                Some(node) => return Ok(node),
                None if !Program::is_racket_name(spelling) => {
                    return Err(Refusal::Undefined(Value::symbol(spelling)));
                }
                None => self
                    .runtime
                    .host_constant(name)
                    .ok_or_else(|| unsupported(&Value::symbol(spelling)))?,
            },
        };
        Ok(self.constant(value))
    }

    fn prelude_function(&mut self, spelling: &str) -> Compiled<Option<NodeId>> {
        let name = self.runtime.code.name(&format!("{PRELUDE_PREFIX}{spelling}"));
        if !self.runtime.code.globals.contains_key(&name) {
            let defines_it = |form: &&Value| bindings::defined_name(form) == Some(spelling);
            let Some(definition) = PRELUDE.iter().find(defines_it) else { return Ok(None) };
            let node =
                self.definition(definition, &Scope { is_prelude: true, ..Scope::default() })?;
            self.runtime.code.globals.insert(name, node);
        }
        Ok(Some(self.add(Form::Global(name), &[])))
    }

    fn quasiquoted(&mut self, template: &Value, scope: &Scope) -> Compiled {
        let operand_of = |form: &'_ Value, keyword: &str| {
            let (_, rest) = form.as_pair().filter(|(head, _)| head.as_symbol() == Some(keyword))?;
            rest.as_pair().filter(|(_, end)| end.is_nil()).map(|(operand, _)| operand.clone())
        };
        if let Some(operand) = operand_of(template, "unquote") {
            return Ok(self.later(&operand, scope));
        }
        let Some((car, cdr)) = template.as_pair() else { return self.literal(template) };
        let (function, front) = match operand_of(car, "unquote-splicing") {
            Some(operand) => (function!("append"), self.later(&operand, scope)),
            None => (function!("cons"), self.later_at(car, scope, Position::Quasiquoted)),
        };
        let back = self.later_at(cdr, scope, Position::Quasiquoted);
        Ok(self.library(function, &[front, back]))
    }
}
