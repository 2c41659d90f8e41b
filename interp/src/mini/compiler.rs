//! From forms to postfix code, with every name resolved.

use annai_kanren::{Document, Form, Place, Source};
use annai_problem::ProblemErrorKind::{DefinedTwice, Expected, MisplacedHole, OutsideMini};
use annai_problem::{Definition, HOLE, ProblemError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Builtin, Globals, Instruction, Meaning};

/// The code that computes what is defined.
pub(super) fn compile(
    definition: &Definition,
    globals: &Globals,
) -> Result<Vec<Instruction>, ProblemError> {
    if let Some(constant) = &definition.constant {
        return Ok(vec![Instruction::Constant(constant.clone())]);
    }
    // Forms borrow their document, so a definition keeps its text and is read again.
    compile_text(definition.place().text(), globals)
        .map_err(|error| error.kind.at(locate(definition, &error.place)))
}

/// The place in the problem of a place in the code from [`compile`].
pub(super) fn locate(definition: &Definition, place: &Place) -> Place {
    let (offset, span) = (definition.place().span().start, place.span());
    definition.place().source().place(offset + span.start..offset + span.end)
}

fn compile_text(text: &str, globals: &Globals) -> Result<Vec<Instruction>, ProblemError> {
    let document = Document::read(&Source::new("<definition>", text))?;
    let form = document.only_form()?;
    let items = form.as_list().unwrap_or_default();
    let [_, header, body] = items[..] else {
        let second = items.get(3).unwrap_or(&form).place();
        return Err(Expected("one expression in a definition, and this is a second").at(second));
    };
    let mut compiler = Compiler::new(globals);
    match header.as_pair() {
        Some((_, parameters)) => compiler.function(parameters, body)?,
        None => compiler.tasks.push(Task::Expression(body)),
    }
    compiler.finish()
}

enum Task<'a> {
    Expression(Form<'a>),
    /// A part of a quasiquoted datum.
    Template(Form<'a>),
    Emit(Instruction),
    BeginLet(Vec<&'a str>),
    EndLet(Vec<&'a str>),
    /// Ends the function whose `Lambda` is at this index of the code.
    EndFunction(Vec<&'a str>, usize),
}

/// `tasks` is done from its end. There are `depth` variables in scope, and `levels` lists, for
/// each name, the depths at which it is bound, innermost last.
struct Compiler<'a> {
    globals: &'a Globals,
    tasks: Vec<Task<'a>>,
    code: Vec<Instruction>,
    levels: FxHashMap<&'a str, Vec<usize>>,
    depth: usize,
}

impl<'a> Compiler<'a> {
    fn new(globals: &'a Globals) -> Self {
        Self { globals, tasks: Vec::new(), code: Vec::new(), levels: Default::default(), depth: 0 }
    }

    fn finish(mut self) -> Result<Vec<Instruction>, ProblemError> {
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Expression(form) => self.expression(form)?,
                Task::Template(form) => self.template(form)?,
                Task::Emit(instruction) => self.code.push(instruction),
                Task::BeginLet(names) => {
                    let names = self.bind(&names);
                    self.code.push(Instruction::Let(names));
                }
                Task::EndLet(names) => {
                    self.unbind(&names);
                    self.code.push(Instruction::EndLet(names.len()));
                }
                Task::EndFunction(names, start) => self.end_function(&names, start),
            }
        }
        Ok(self.code)
    }

    fn expression(&mut self, form: Form<'a>) -> Result<(), ProblemError> {
        if let Some(name) = form.as_symbol() {
            let variable = self.variable(name, form)?;
            self.code.push(variable);
        } else if let Some((operator, operands)) = form.as_pair() {
            let operands = operands.as_list().ok_or_else(|| expected("an expression", form))?;
            match operator.as_symbol().and_then(|name| self.builtin(name)) {
                Some(builtin) => self.builtin_form(builtin, &operands, form)?,
                None => {
                    self.schedule(&operands, Task::Emit(Instruction::Call(operands.len())));
                    self.tasks.push(Task::Expression(operator));
                }
            }
        } else if form.value().is_nil() {
            return Err(expected("an expression; the empty list is written `'()`", form));
        } else {
            self.code.push(Instruction::Constant(form.value().clone()));
        }
        Ok(())
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.levels.get(name)?.last().map(|level| self.depth - 1 - level)
    }

    fn builtin(&self, name: &str) -> Option<Builtin> {
        match Meaning::of(name, self.globals) {
            Some(Meaning::Builtin(builtin)) if self.local(name).is_none() => Some(builtin),
            _ => None,
        }
    }

    fn variable(&self, name: &str, form: Form) -> Result<Instruction, ProblemError> {
        if name == HOLE {
            return Ok(Instruction::Hole(form.place()));
        }
        match (self.local(name), Meaning::of(name, self.globals)) {
            (Some(index), _) => Ok(Instruction::Local(index)),
            (None, Some(Meaning::Constant(value))) => Ok(Instruction::Constant(value)),
            (None, Some(Meaning::Definition(number))) => Ok(Instruction::Global(number)),
            (None, Some(Meaning::Builtin(builtin))) => Err(expected(builtin.usage(), form)),
            (None, None) => Err(OutsideMini(name.into()).at(form.place())),
        }
    }

    fn builtin_form(
        &mut self,
        builtin: Builtin,
        operands: &[Form<'a>],
        form: Form,
    ) -> Result<(), ProblemError> {
        match (builtin, operands) {
            (Builtin::Quote, &[datum]) => self.quote(datum)?,
            (Builtin::Quasiquote, &[datum]) => self.tasks.push(Task::Template(datum)),
            (Builtin::Lambda, &[parameters, body]) => self.function(parameters, body)?,
            (Builtin::Let, &[bindings, body]) => self.let_form(bindings, body)?,
            (Builtin::Car, [_]) => self.schedule(operands, Task::Emit(Instruction::Car)),
            (Builtin::Cdr, [_]) => self.schedule(operands, Task::Emit(Instruction::Cdr)),
            (Builtin::Cons, [_, _]) => self.schedule(operands, Task::Emit(Instruction::Cons)),
            (Builtin::List, _) => {
                self.schedule(operands, Task::Emit(Instruction::List(operands.len())));
            }
            _ => return Err(expected(builtin.usage(), form)),
        }
        Ok(())
    }

    /// Arranges for `operands` to be compiled in order, and then for `last` to be done.
    fn schedule(&mut self, operands: &[Form<'a>], last: Task<'a>) {
        self.tasks.push(last);
        self.tasks.extend(operands.iter().rev().copied().map(Task::Expression));
    }

    fn quote(&mut self, datum: Form) -> Result<(), ProblemError> {
        if datum.value().parts().any(|part| part.as_symbol() == Some(HOLE)) {
            return Err(MisplacedHole.at(datum.place()));
        }
        self.code.push(Instruction::Constant(datum.value().clone()));
        Ok(())
    }

    fn template(&mut self, datum: Form<'a>) -> Result<(), ProblemError> {
        let Some((head, tail)) = datum.as_pair() else { return self.quote(datum) };
        if marked("quasiquote", datum).is_some() {
            return Err(expected(Builtin::Quasiquote.usage(), datum));
        } else if marked("unquote-splicing", datum).is_some() {
            return Err(expected("a list around this `,@`", datum));
        } else if let Some(expression) = marked("unquote", datum) {
            self.tasks.push(Task::Expression(expression));
            return Ok(());
        }
        let (first, join) = match marked("unquote-splicing", head) {
            Some(items) => (Task::Expression(items), Instruction::Splice(head.place())),
            None => (Task::Template(head), Instruction::Cons),
        };
        self.tasks.extend([Task::Emit(join), Task::Template(tail), first]);
        Ok(())
    }

    fn function(&mut self, parameters: Form<'a>, body: Form<'a>) -> Result<(), ProblemError> {
        let fixed = parameters.as_list();
        let names = distinct_names(&fixed.ok_or_else(|| expected("a list of names", parameters))?)?;
        let (start, parameters) = (self.code.len(), self.bind(&names));
        self.code.push(Instruction::Lambda { parameters, length: 0 });
        self.schedule(&[body], Task::EndFunction(names, start));
        Ok(())
    }

    fn end_function(&mut self, names: &[&'a str], start: usize) {
        self.unbind(names);
        self.code.push(Instruction::Return);
        let body_length = self.code.len() - start - 1;
        if let Instruction::Lambda { length, .. } = &mut self.code[start] {
            *length = body_length;
        }
    }

    fn let_form(&mut self, bindings: Form<'a>, body: Form<'a>) -> Result<(), ProblemError> {
        let halves = |binding: Form<'a>| match binding.as_list()?[..] {
            [name, value] => Some((name, value)),
            _ => None,
        };
        let (names, values): (Vec<_>, Vec<_>) = bindings
            .as_list()
            .and_then(|bindings| bindings.into_iter().map(halves).collect())
            .ok_or_else(|| expected(Builtin::Let.usage(), bindings))?;
        let names = distinct_names(&names)?;
        self.schedule(&[body], Task::EndLet(names.clone()));
        self.schedule(&values, Task::BeginLet(names));
        Ok(())
    }

    /// Brings `names` into scope, and returns copies for the instruction that binds them.
    fn bind(&mut self, names: &[&'a str]) -> Vec<String> {
        for name in names {
            self.levels.entry(name).or_default().push(self.depth);
            self.depth += 1;
        }
        names.iter().map(|&name| name.to_owned()).collect()
    }

    fn unbind(&mut self, names: &[&'a str]) {
        for name in names {
            self.levels.entry(name).or_default().pop();
        }
        self.depth -= names.len();
    }
}

/// The operand, if `form` is `(mark operand)`.
fn marked<'a>(mark: &str, form: Form<'a>) -> Option<Form<'a>> {
    let (head, tail) = form.as_pair()?;
    let (operand, rest) = tail.as_pair()?;
    (head.as_symbol() == Some(mark) && rest.value().is_nil()).then_some(operand)
}

fn distinct_names<'a>(forms: &[Form<'a>]) -> Result<Vec<&'a str>, ProblemError> {
    let mut seen = FxHashSet::default();
    let name = |form: &Form<'a>| match form.as_symbol() {
        None => Err(expected("a name", *form)),
        Some(HOLE) => Err(MisplacedHole.at(form.place())),
        Some(name) if seen.insert(name) => Ok(name),
        Some(name) => Err(DefinedTwice(name.into()).at(form.place())),
    };
    forms.iter().map(name).collect()
}

fn expected(what: &'static str, form: Form) -> ProblemError {
    Expected(what).at(form.place())
}
