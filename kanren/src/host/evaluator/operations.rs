//! What each operation does.

use super::{Evaluator, Frame, Outcome};
use crate::data::code::{Location, Operation, Storage, Variable};
use crate::data::{Atom, Kind, Role, Slot, Value};
use crate::host::LoadErrorKind::{UnboundVariable, Unsupported, UsedBeforeDefinition};
use crate::host::PAIR_BYTES;

/// Well-known procedures and forms that this Scheme lacks.
const MISSING: &str = "call/cc call-with-current-continuation call-with-escape-continuation \
    dynamic-wind eval set-car! set-cdr! string-set! read open-input-file open-output-file \
    with-input-from-file with-output-to-file make-engine random with-exception-handler";

impl Evaluator<'_, '_> {
    #[inline]
    pub(super) fn frame(&self) -> &Frame {
        self.frames.last().expect("an operation runs in a frame")
    }

    /// Runs the newest frame up to a call or its return.
    pub(super) fn run_frame(&mut self) -> Outcome {
        let depth = self.frames.len() - 1;
        loop {
            let frame = &mut self.frames[depth];
            let operation = frame.code.unit.0.operations[frame.next];
            frame.next += 1;
            match operation {
                Operation::Call(count) => return self.call(count as usize, false),
                Operation::TailCall(count) => return self.call(count as usize, true),
                Operation::Return => {
                    self.leave(1);
                    return Ok(());
                }
                Operation::Skip(count) => frame.next += count as usize,
                Operation::SkipIfFalse(count) => match self.pop() {
                    Value::Atom(Atom::Boolean(false)) => self.frames[depth].next += count as usize,
                    Value::Atom(Atom::Unknown(_)) => self.refuse_to_guess()?,
                    _ => {}
                },
                _ => self.execute(operation)?,
            }
        }
    }

    /// Drops the newest frame, and keeps the `kept` values on top of it.
    #[inline]
    pub(super) fn leave(&mut self, kept: usize) {
        if let Some(frame) = self.frames.pop() {
            self.stack.drain(frame.base - 1..self.stack.len() - kept);
        }
    }

    #[inline]
    fn execute(&mut self, operation: Operation) -> Outcome {
        let result = match operation {
            Operation::Constant(index) => {
                self.frame().code.unit.0.constants[index as usize].clone()
            }
            Operation::Load { from, variable } => self.load(from, variable)?,
            Operation::Capture(from) => self.fetch(from),
            Operation::Global(slot) => self.global(slot)?,
            Operation::Close(function) => {
                let captured = self.pop();
                Value::closure(Kind::Code(self.frame().code.sibling(function)), captured)
            }
            Operation::Duplicate => self.stack.last().cloned().unwrap_or(Value::VOID),
            Operation::Cons => {
                self.allocate(PAIR_BYTES)?;
                let cdr = self.pop();
                Value::cons(self.pop(), cdr)
            }
            Operation::List(count) => self.gather(count as usize)?,
            _ => return self.store(operation),
        };
        self.stack.push(result);
        Ok(())
    }

    /// Executes an operation that has no result.
    fn store(&mut self, operation: Operation) -> Outcome {
        match operation {
            Operation::Reserve { slot, variable } => self.bind(slot, variable, None)?,
            Operation::Bind { slot, variable } => {
                let value = self.pop();
                self.bind(slot, variable, Some(value))?;
            }
            Operation::Assign(location) => {
                self.refuse_to_guess()?;
                let cell = self.fetch(location);
                self.context.changed.add(&cell);
                if let Some(cell) = cell.as_mutable(Role::Cell) {
                    *cell.items() = vec![self.pop()];
                }
            }
            Operation::AssignGlobal(slot) | Operation::Define(slot) => {
                self.refuse_to_guess()?;
                if matches!(operation, Operation::AssignGlobal(_)) {
                    self.global(slot)?;
                }
                let value = self.pop();
                self.globals.set(slot, value);
            }
            _ => drop(self.pop()),
        }
        Ok(())
    }

    /// Pops a list of `count` values.
    pub(super) fn gather(&mut self, count: usize) -> Outcome<Value> {
        self.allocate((count + 1) * PAIR_BYTES)?;
        Ok(Value::list(self.stack.drain(self.stack.len() - count..)))
    }

    fn variable(&self, variable: u32) -> &Variable {
        &self.frame().code.unit.0.variables[variable as usize]
    }

    fn bind(&mut self, slot: u32, variable: u32, value: Option<Value>) -> Outcome {
        let index = self.frame().base + slot as usize;
        self.stack[index] = if self.variable(variable).storage == Storage::Plain {
            value.unwrap_or(Value::VOID)
        } else {
            self.refuse_to_guess()?;
            self.allocate(4 * PAIR_BYTES)?;
            Value::mutable(Role::Cell, value.into_iter().collect())
        };
        Ok(())
    }

    #[inline]
    fn fetch(&self, location: Location) -> Value {
        let frame = self.frame();
        let own = &self.stack[frame.base - 1];
        match location {
            Location::Slot(slot) => self.stack[frame.base + slot as usize].clone(),
            Location::Captured(index) => self.stack[frame.captures + index as usize].clone(),
            Location::Sibling(index) if index == frame.code.index => own.clone(),
            Location::Sibling(index) => {
                let captured = own.as_pair().map_or(Value::NIL, |(_, captured)| captured.clone());
                Value::closure(Kind::Code(frame.code.sibling(index)), captured)
            }
        }
    }

    #[inline]
    fn load(&self, location: Location, variable: u32) -> Outcome<Value> {
        let (held, Variable { name, storage }) = (self.fetch(location), self.variable(variable));
        if *storage == Storage::Plain {
            return Ok(held);
        }
        let value = held.as_mutable(Role::Cell).and_then(|cell| cell.items().first().cloned());
        if *storage == Storage::Assigned || value.is_none() {
            self.refuse_to_guess()?;
        }
        value.ok_or_else(|| UsedBeforeDefinition(name.to_string()).into())
    }

    #[inline]
    fn global(&self, slot: Slot) -> Outcome<Value> {
        if self.guess_calls.is_some() && self.globals.is_volatile(slot) {
            self.refuse_to_guess()?;
        }
        self.globals.get(slot).cloned().ok_or_else(|| {
            let name = self.globals.name(slot);
            let is_missing = MISSING.split(' ').any(|missing| missing == name);
            if is_missing { Unsupported(name.into()) } else { UnboundVariable(name.into()) }.into()
        })
    }
}
