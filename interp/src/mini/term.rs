//! From postfix code to a term of `mini`, in which functions take their arguments one by one.

use annai_kanren::{Atom, Value};
use annai_problem::ProblemErrorKind::{Expected, OutsideMini};
use annai_problem::{Access, Definition, ProblemError};

use super::code::Instruction;
use super::compiler::locate;
use super::plan::Plan;
use super::scope::{Scope, Scopes};

/// A function's body, inside the bindings of its helpers. Its scope is the list of its arguments.
pub(super) struct Translation {
    /// `Unknown(n)` stands for `holes[n]`.
    pub(super) term: Value,
    pub(super) holes: Vec<Hole>,
    pub(super) scopes: Scopes,
}

/// A `??` that starts `offset` bytes into the definition with this index.
pub(super) struct Hole {
    pub(super) definition: usize,
    pub(super) offset: usize,
    pub(super) scope: Scope,
}

/// A term, and how many arguments Racket passes to its value at once.
struct Operand {
    term: Value,
    arity: usize,
}

#[derive(Default)]
struct Translator {
    holes: Vec<Hole>,
    scopes: Scopes,
    scope: Scope,
    /// The binding of each definition that is in scope, by its index in the problem.
    globals: Vec<Option<usize>>,
    /// The bindings of the variables of the definition at hand, innermost last.
    locals: Vec<usize>,
    /// The number of parameters of each `lambda` that is open.
    arities: Vec<usize>,
    stack: Vec<Operand>,
    /// The de Bruijn indices built so far, in order. Each is the tail of the next.
    indices: Vec<Value>,
}

impl Translation {
    pub(super) fn new(plan: &Plan, definitions: &[Definition]) -> Result<Self, ProblemError> {
        let main = &definitions[plan.main];
        let (parameters, body) = match &plan.module.code[plan.main][..] {
            [Instruction::Lambda { parameters, length }, body @ .., _] if *length > body.len() => {
                (parameters, body)
            }
            _ => return Err(Expected("a function with parameters").at(main.place().clone())),
        };
        let mut translator =
            Translator { globals: vec![None; definitions.len()], ..Translator::default() };
        parameters.iter().for_each(|_| _ = translator.bind(None, 1));
        let mut helpers = Vec::new();
        for &number in &plan.helpers {
            let helper = translator.translate(&plan.module.code[number], number, definitions)?;
            translator.bind_helper(number, name_for_holes(&definitions[number]), helper.arity);
            helpers.push(helper);
        }
        // The same levels again, as the function itself sees them.
        translator.bind_parameters(parameters);
        for (&number, helper) in plan.helpers.iter().zip(&helpers) {
            let is_visible = |name: &&str| !parameters.iter().any(|parameter| parameter == name);
            let name = name_for_holes(&definitions[number]).filter(is_visible);
            translator.bind_helper(number, name, helper.arity);
        }
        let body = translator.translate(body, plan.main, definitions)?.term;
        let term = helpers.into_iter().rfold(body, |body, helper| app(lambda(body), helper.term));
        Ok(Self { term, holes: translator.holes, scopes: translator.scopes })
    }
}

fn name_for_holes(helper: &Definition) -> Option<&str> {
    (helper.access == Access::Offered).then(|| helper.name())
}

impl Translator {
    fn bind(&mut self, name: Option<&str>, arity: usize) -> usize {
        let binding = self.scopes.bind(self.scope, name.map(str::to_owned), arity);
        self.scope = Some(binding);
        binding
    }

    fn bind_helper(&mut self, number: usize, name: Option<&str>, arity: usize) {
        self.globals[number] = Some(self.bind(name, arity));
    }

    /// Starts a new scope, in which the first parameter is innermost.
    fn bind_parameters(&mut self, parameters: &[String]) {
        self.scope = None;
        self.locals = parameters.iter().rev().map(|name| self.bind(Some(name), 1)).collect();
        self.locals.reverse();
    }

    fn bind_local(&mut self, name: &str, arity: usize) {
        let binding = self.bind(Some(name), arity);
        self.locals.push(binding);
    }

    fn translate(
        &mut self,
        code: &[Instruction],
        number: usize,
        definitions: &[Definition],
    ) -> Result<Operand, ProblemError> {
        let definition = &definitions[number];
        for instruction in code {
            match instruction {
                Instruction::Splice(place) => {
                    return Err(OutsideMini(",@".into()).at(locate(definition, place)));
                }
                Instruction::Lambda { parameters, .. } if parameters.is_empty() => {
                    let expected = Expected("at least one parameter for each helper and `lambda`");
                    return Err(expected.at(definition.place().clone()));
                }
                Instruction::Call(0) => {
                    let expected = Expected("at least one argument in each call");
                    return Err(expected.at(definition.place().clone()));
                }
                _ => self.step(instruction, number),
            }
        }
        Ok(self.pop())
    }

    fn step(&mut self, instruction: &Instruction, definition: usize) {
        match instruction {
            Instruction::Constant(value) => self.push(form("quote", [value.clone()])),
            Instruction::Local(index) => self.variable(self.locals[self.locals.len() - 1 - index]),
            Instruction::Global(number) => {
                self.variable(self.globals[*number].expect("a helper is bound before its users"));
            }
            Instruction::Hole(place) => {
                self.push(Atom::Unknown(self.holes.len() as u32).into());
                self.holes.push(Hole { definition, offset: place.span().start, scope: self.scope });
            }
            Instruction::Car => self.combine("car", 1),
            Instruction::Cdr => self.combine("cdr", 1),
            Instruction::Cons | Instruction::Splice(_) => self.combine("cons", 2),
            Instruction::List(count) => self.combine("list", *count),
            Instruction::Lambda { parameters, .. } => {
                parameters.iter().for_each(|name| self.bind_local(name, 1));
                self.arities.push(parameters.len());
            }
            Instruction::Return => {
                let arity = self.arities.pop().unwrap_or_default();
                let term = self.close_function(arity);
                self.stack.push(Operand { term, arity });
            }
            Instruction::Call(count) => {
                let arguments = self.pop_terms(*count);
                let function = self.pop().term;
                self.push(arguments.into_iter().fold(function, app));
            }
            Instruction::Let(names) => {
                for (name, position) in names.iter().zip(self.stack.len() - names.len()..) {
                    self.bind_local(name, self.stack[position].arity);
                }
            }
            Instruction::EndLet(count) => {
                let function = self.close_function(*count);
                let term = self.pop_terms(*count).into_iter().fold(function, app);
                self.push(term);
            }
        }
    }

    fn variable(&mut self, binding: usize) {
        let innermost = self.scopes.binding(self.scope.unwrap_or(binding));
        let binding = self.scopes.binding(binding);
        let skipped = innermost.level - binding.level;
        while self.indices.len() <= skipped {
            let longer = |index: &Value| Value::cons(Value::symbol("s"), index.clone());
            self.indices.push(self.indices.last().map_or(Value::NIL, longer));
        }
        let term = Value::cons(Value::symbol("var"), self.indices[skipped].clone());
        self.stack.push(Operand { term, arity: binding.arity });
    }

    /// Ends the scope of `count` variables, and makes the top term a function of them.
    fn close_function(&mut self, count: usize) -> Value {
        let mut term = self.pop().term;
        for binding in self.locals.drain(self.locals.len() - count..).rev() {
            self.scope = self.scopes.binding(binding).outer;
            term = lambda(term);
        }
        term
    }

    fn combine(&mut self, name: &str, count: usize) {
        let operands = self.pop_terms(count);
        self.push(form(name, operands));
    }

    fn push(&mut self, term: Value) {
        self.stack.push(Operand { term, arity: 1 });
    }

    fn pop(&mut self) -> Operand {
        self.stack.pop().expect("compiled code pushes every operand")
    }

    fn pop_terms(&mut self, count: usize) -> Vec<Value> {
        self.stack.drain(self.stack.len() - count..).map(|operand| operand.term).collect()
    }
}

fn form(
    name: &str,
    operands: impl IntoIterator<Item = Value, IntoIter: DoubleEndedIterator>,
) -> Value {
    Value::cons(Value::symbol(name), Value::list(operands))
}

fn lambda(body: Value) -> Value {
    form("lambda", [body])
}

fn app(function: Value, argument: Value) -> Value {
    form("app", [function, argument])
}
