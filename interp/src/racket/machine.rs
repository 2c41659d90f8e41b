//! Plain evaluation of postfix code. It shares nothing with the relational interpreters, and so
//! is a second route to every answer.
//!
//! Whatever Racket would raise an error for gives `None`, as does running out of steps.

use annai_kanren::Value;

use super::Instruction;

/// The steps that one evaluation may take beyond the length of its code.
const SPARE_STEPS: usize = 2_000_000;

/// An index into [`Machine::bindings`], or `None` outside every function.
type Scope = Option<usize>;

#[derive(Clone)]
enum Object<'a> {
    Data(Value),
    /// An index into [`Machine::pairs`]. Such a pair has a function somewhere inside.
    Pair(usize),
    Function {
        arity: usize,
        body: &'a [Instruction],
        scope: Scope,
    },
}

/// Objects refer to each other by index, so that dropping them never nests.
#[derive(Default)]
pub(crate) struct Machine<'a> {
    /// The values of the definitions that have been evaluated, by number.
    globals: Vec<Object<'a>>,
    /// The total length of their code.
    loaded: usize,
    pairs: Vec<[Object<'a>; 2]>,
    bindings: Vec<(Object<'a>, Scope)>,
    stack: Vec<Object<'a>>,
    /// For each call in progress, the code and scope to go back to.
    callers: Vec<(&'a [Instruction], Scope)>,
    code: &'a [Instruction],
    scope: Scope,
    steps_left: usize,
}

impl<'a> Machine<'a> {
    /// The value of an expression that uses no definition, if that is data.
    pub(crate) fn evaluate(code: &'a [Instruction]) -> Option<Value> {
        Self::default().run(code)?.into_data()
    }

    /// Evaluates the definitions in order, as Racket does a module's.
    pub(crate) fn load(definitions: &'a [Vec<Instruction>]) -> Option<Self> {
        let mut machine = Self::default();
        for code in definitions {
            let value = machine.run(code)?;
            machine.globals.push(value);
            machine.loaded += code.len();
        }
        Some(machine)
    }

    /// What the definition with this number returns for `arguments`, if that is data.
    pub(crate) fn apply(&mut self, function: usize, arguments: Vec<Value>) -> Option<Value> {
        let (pairs, bindings, count) = (self.pairs.len(), self.bindings.len(), arguments.len());
        self.stack = vec![self.globals.get(function)?.clone()];
        self.stack.extend(arguments.into_iter().map(Object::Data));
        (self.code, self.scope) = (&[], None);
        self.call(count)?;
        let result = self.run(self.code);
        self.pairs.truncate(pairs);
        self.bindings.truncate(bindings);
        result?.into_data()
    }

    fn run(&mut self, code: &'a [Instruction]) -> Option<Object<'a>> {
        self.code = code;
        self.steps_left = SPARE_STEPS + self.loaded + code.len();
        while let Some(instruction) = self.code.split_off_first() {
            self.spend(1)?;
            self.execute(instruction)?;
        }
        self.stack.pop()
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn execute(&mut self, instruction: &'a Instruction) -> Option<()> {
        let result = match instruction {
            Instruction::Constant(value) => Object::Data(value.clone()),
            Instruction::Local(index) => {
                let binding = self.scope_out(*index)??;
                self.bindings[binding].0.clone()
            }
            Instruction::Global(number) => self.globals.get(*number)?.clone(),
            Instruction::Hole(_) => return None,
            Instruction::Car => self.pop_pair().map(|[car, _]| car)?,
            Instruction::Cdr => self.pop_pair().map(|[_, cdr]| cdr)?,
            Instruction::Cons => {
                let tail = self.stack.pop()?;
                self.prepend(1, tail)?
            }
            Instruction::Splice(_) => self.splice()?,
            Instruction::List(count) => self.prepend(*count, Object::Data(Value::NIL))?,
            Instruction::Lambda { parameters, length } => {
                let body = self.code.split_off(..*length)?;
                Object::Function { arity: parameters.len(), body, scope: self.scope }
            }
            Instruction::Return => {
                (self.code, self.scope) = self.callers.pop()?;
                return Some(());
            }
            Instruction::Call(count) => return self.call(*count),
            Instruction::Let(names) => return self.bind(names.len()),
            Instruction::EndLet(count) => {
                self.scope = self.scope_out(*count)?;
                return Some(());
            }
        };
        self.stack.push(result);
        Some(())
    }

    /// The scope without its innermost `count` bindings.
    fn scope_out(&mut self, count: usize) -> Option<Scope> {
        self.spend(count)?;
        (0..count).try_fold(self.scope, |scope, _| Some(self.bindings[scope?].1))
    }

    fn pop_pair(&mut self) -> Option<[Object<'a>; 2]> {
        match self.stack.pop()? {
            Object::Data(value) => {
                let (car, cdr) = value.as_pair()?;
                Some([Object::Data(car.clone()), Object::Data(cdr.clone())])
            }
            Object::Pair(index) => Some(self.pairs[index].clone()),
            Object::Function { .. } => None,
        }
    }

    /// Conses the top `count` objects of the stack onto `list`.
    fn prepend(&mut self, count: usize, list: Object<'a>) -> Option<Object<'a>> {
        (0..count).try_fold(list, |tail, _| match [self.stack.pop()?, tail] {
            [Object::Data(car), Object::Data(cdr)] => Some(Object::Data(Value::cons(car, cdr))),
            pair => {
                self.pairs.push(pair);
                Some(Object::Pair(self.pairs.len() - 1))
            }
        })
    }

    fn splice(&mut self) -> Option<Object<'a>> {
        let (tail, front) = (self.stack.pop()?, self.stack.pop()?.into_data()?);
        let items = front.as_list()?;
        self.spend(items.len())?;
        self.stack.extend(items.iter().map(|&item| Object::Data(item.clone())));
        self.prepend(items.len(), tail)
    }

    fn call(&mut self, count: usize) -> Option<()> {
        let callee = self.stack.remove(self.stack.len().checked_sub(count + 1)?);
        let Object::Function { arity, body, scope } = callee else { return None };
        if arity != count {
            return None;
        }
        self.callers.push((self.code, self.scope));
        (self.code, self.scope) = (body, scope);
        self.bind(count)
    }

    /// Moves the top `count` objects of the stack into the scope.
    fn bind(&mut self, count: usize) -> Option<()> {
        for value in self.stack.drain(self.stack.len().checked_sub(count)?..) {
            self.bindings.push((value, self.scope));
            self.scope = Some(self.bindings.len() - 1);
        }
        Some(())
    }
}

impl Object<'_> {
    fn into_data(self) -> Option<Value> {
        match self {
            Self::Data(value) => Some(value),
            Self::Pair(_) | Self::Function { .. } => None,
        }
    }
}
