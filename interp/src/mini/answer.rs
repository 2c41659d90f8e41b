//! From the term that fills a hole to a Racket expression.

use std::collections::BTreeMap;

use annai_kanren::{Atom, Value};
use annai_problem::{FreshNames, Shape, Tokens};

use super::code::Builtin;
use super::scope::{Scope, Scopes};

enum Task<'a> {
    Expression(&'a Value, Scope),
    Open(&'static str, Shape),
    Word(String),
    Close,
}

/// Writes the fillings of one answer. Each variable that it binds gets a name of its own.
pub(super) struct Writer<'a> {
    scopes: Scopes,
    names: FreshNames,
    variables: usize,
    /// The builtins whose names mean something else in the definition at hand.
    pub(super) shadowed: Vec<Builtin>,
    /// The name under which each shadowed builtin that was needed must be imported.
    imports: BTreeMap<&'static str, String>,
    /// What remains to be written, last first.
    tasks: Vec<Task<'a>>,
    tokens: Tokens,
}

impl<'a> Writer<'a> {
    pub(super) fn new(scopes: Scopes, names: FreshNames) -> Self {
        let (shadowed, imports, tasks, tokens) = Default::default();
        Self { scopes, names, variables: 0, shadowed, imports, tasks, tokens }
    }

    /// The expression for `term`, unless it uses a variable that Racket cannot see from `scope`.
    pub(super) fn expression(&mut self, term: &'a Value, scope: Scope) -> Option<Tokens> {
        self.tasks.push(Task::Expression(term, scope));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Expression(term, scope) => self.begin(term, scope)?,
                Task::Open(bracket, shape) => self.tokens.open(bracket, shape),
                Task::Word(word) => self.tokens.word(word),
                Task::Close => self.tokens.close(),
            }
        }
        Some(std::mem::take(&mut self.tokens))
    }

    /// The line that imports the shadowed builtins, if any was needed.
    pub(super) fn imports(&self) -> Option<String> {
        let renamings = self.imports.iter().map(|(name, alias)| format!(" [{name} {alias}]"));
        let renamings: String = renamings.collect();
        (!renamings.is_empty()).then(|| format!("(local-require (only-in racket/base{renamings}))"))
    }

    /// Writes the start of `term`, and leaves tasks for the rest.
    fn begin(&mut self, term: &'a Value, scope: Scope) -> Option<()> {
        let (head, operands) = split(term);
        match (head, &operands[..]) {
            (Some("var" | "app"), _) => self.application(term, scope)?,
            (Some("quote"), [datum]) => self.constant(&datum.map_atoms(fill_unknown)),
            (Some("car"), _) => self.builtin_call(Builtin::Car, &operands, scope),
            (Some("cdr"), _) => self.builtin_call(Builtin::Cdr, &operands, scope),
            (Some("cons"), _) => self.builtin_call(Builtin::Cons, &operands, scope),
            (Some("list"), [_, ..]) => self.list(&operands, scope),
            (Some("lambda"), [body]) => {
                let name = self.open_lambda();
                let inner = self.scopes.bind(scope, Some(name), 1);
                self.tasks.push(Task::Expression(body, Some(inner)));
            }
            // The empty `list`, or an expression that was left open because it is never evaluated.
            _ => self.constant(&Value::NIL),
        }
        Some(())
    }

    fn constant(&mut self, value: &Value) {
        let mut tokens = std::mem::take(&mut self.tokens);
        tokens.literal(value, || self.spelling(Builtin::Quote));
        self.tokens = tokens;
    }

    fn builtin_call(&mut self, builtin: Builtin, operands: &[&'a Value], scope: Scope) {
        let name = self.spelling(builtin);
        self.open(name, Shape::Call);
        self.schedule(operands, scope);
    }

    /// `list` is a common name for a parameter, and `cons` reads better than an import.
    fn list(&mut self, items: &[&'a Value], scope: Scope) {
        if !self.shadowed.contains(&Builtin::List) {
            return self.builtin_call(Builtin::List, items, scope);
        }
        let cons = self.spelling(Builtin::Cons);
        self.tasks.extend(items.iter().map(|_| Task::Close));
        self.tasks.push(Task::Expression(&LEFT_OPEN, scope));
        for item in items.iter().rev() {
            let word = Task::Word(cons.clone());
            self.tasks.extend([Task::Expression(item, scope), word, Task::Open("(", Shape::Call)]);
        }
    }

    /// Writes a function that is applied to any number of arguments, one after another.
    fn application(&mut self, mut function: &'a Value, scope: Scope) -> Option<()> {
        let mut arguments = Vec::new();
        while let (Some("app"), operands) = split(function) {
            function = operands.first()?;
            arguments.push(*operands.get(1)?);
        }
        arguments.reverse();
        match (split(function), arguments.split_first()) {
            ((Some("var"), index), _) => {
                let (name, arity) = self.scopes.visible(scope, index.len())?;
                self.variable_call(Value::symbol(&name).to_string(), arity, &arguments, scope);
            }
            ((Some("lambda"), body), Some((value, later))) => {
                self.open_calls(later, scope);
                self.let_form(value, body.first()?, scope);
            }
            _ => {
                self.open_calls(&arguments, scope);
                self.tasks.push(Task::Expression(function, scope));
            }
        }
        Some(())
    }

    /// A function of several parameters takes them at once, and `lambda` stands for any missing.
    fn variable_call(&mut self, name: String, arity: usize, arguments: &[&'a Value], scope: Scope) {
        if arity == 1 {
            self.open_calls(arguments, scope);
            return self.tokens.word(name);
        }
        let (given, later) = arguments.split_at(arity.min(arguments.len()));
        self.open_calls(later, scope);
        let missing: Vec<String> = (given.len()..arity).map(|_| self.open_lambda()).collect();
        self.open(name, Shape::Call);
        self.tasks.extend(missing.into_iter().rev().map(Task::Word));
        self.schedule(given, scope);
    }

    /// Surrounds what is written next with a call for each argument.
    fn open_calls(&mut self, arguments: &[&'a Value], scope: Scope) {
        for argument in arguments.iter().rev() {
            self.tokens.open("(", Shape::Call);
            self.tasks.extend([Task::Close, Task::Expression(argument, scope)]);
        }
    }

    /// Writes all of a `lambda` but its body, and returns the name of its parameter.
    fn open_lambda(&mut self) -> String {
        let (keyword, name) = (self.spelling(Builtin::Lambda), self.new_variable());
        self.open(keyword, Shape::Binder);
        self.tokens.word(format!("({name})"));
        name
    }

    fn let_form(&mut self, value: &'a Value, body: &'a Value, scope: Scope) {
        let (keyword, name) = (self.spelling(Builtin::Let), self.new_variable());
        let inner = self.scopes.bind(scope, Some(name.clone()), 1);
        self.open(keyword, Shape::Binder);
        self.tokens.open("(", Shape::Column);
        self.tokens.open("[", Shape::Call);
        self.tokens.word(name);
        let (value, body) = (Task::Expression(value, scope), Task::Expression(body, Some(inner)));
        self.tasks.extend([body, Task::Close, Task::Close, value]);
    }

    /// Starts a list with `head`. It ends when the tasks that are added next are done.
    fn open(&mut self, head: String, shape: Shape) {
        self.tokens.open("(", shape);
        self.tokens.word(head);
        self.tasks.push(Task::Close);
    }

    fn schedule(&mut self, operands: &[&'a Value], scope: Scope) {
        self.tasks.extend(operands.iter().rev().map(|operand| Task::Expression(operand, scope)));
    }

    fn new_variable(&mut self) -> String {
        self.variables += 1;
        self.names.variable(self.variables - 1)
    }

    fn spelling(&mut self, builtin: Builtin) -> String {
        let name = builtin.name();
        if !self.shadowed.contains(&builtin) {
            return name.to_owned();
        }
        self.imports.entry(name).or_insert_with(|| self.names.like(&format!("base:{name}"))).clone()
    }
}

/// A term that may be any expression. It is written as the empty list.
static LEFT_OPEN: Value = Value::Atom(Atom::Unknown(0));

/// The name of a term's form, and its operands. A tail that was left open ends the list.
fn split(term: &Value) -> (Option<&str>, Vec<&Value>) {
    let mut items = std::iter::successors(term.as_pair(), |(_, rest)| rest.as_pair());
    (items.next().and_then(|(head, _)| head.as_symbol()), items.map(|(item, _)| item).collect())
}

fn fill_unknown(atom: &Atom) -> Value {
    if matches!(atom, Atom::Unknown(_)) { Value::NIL } else { atom.clone().into() }
}
