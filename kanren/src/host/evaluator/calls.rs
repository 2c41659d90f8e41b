//! Calls of each kind of procedure.

use super::lift::{Strictness, lift_query};
use super::{Evaluator, Frame, Outcome, Running, Search, answer_count};
use crate::data::code::Code;
use crate::data::{Atom, Kind, Value};
use crate::host::LoadErrorKind::{NotAProcedure, NotFirstOrder, WrongArity, WrongType};
use crate::host::census::own_bytes;
use crate::host::primitives::{Action, Builtin, Compute, Sight, excerpt, list_argument};
use crate::host::{Interruption, PAIR_BYTES};

impl Evaluator<'_, '_> {
    /// Calls the procedure under the top `count` values. Only a closure replaces the caller's frame.
    pub(super) fn call(&mut self, mut count: usize, is_tail: bool) -> Outcome {
        loop {
            self.count_call()?;
            let callee = &self.stack[self.stack.len() - count - 1];
            match callee.as_closure() {
                Some((Kind::Code(code), _)) if code.function().goal.is_none() => {
                    return self.enter(code.clone(), count, is_tail);
                }
                Some((&Kind::Builtin(builtin), _)) => {
                    let builtin = Builtin::at(builtin);
                    self.check_call(builtin, count)?;
                    match builtin.action {
                        Action::Compute(function) => return self.compute(function, count),
                        Action::Apply => count = self.spread(count)?,
                        Action::Run => return self.start_query(),
                    }
                }
                Some((Kind::Relation(constraint), _)) if constraint.arity() == count => {
                    let code = Kind::Goal(constraint.clone());
                    let arguments = self.gather(count)?;
                    self.pop();
                    self.stack.push(Value::closure(code, arguments));
                    return Ok(());
                }
                Some((Kind::Relation(constraint), _)) => {
                    return Err(wrong_arity(constraint.name(), constraint.arity(), count));
                }
                // The state that a goal is applied to is only a token.
                Some((Kind::Code(_) | Kind::Goal(_), _)) if count == 1 => {
                    self.pop();
                    return Ok(());
                }
                _ => {
                    if is_unknown(callee) {
                        self.refuse_to_guess()?;
                    }
                    return Err(NotAProcedure(excerpt(callee)).into());
                }
            }
        }
    }

    #[inline]
    fn count_call(&mut self) -> Outcome {
        if let Some(left) = &mut self.guess_calls {
            *left = left.checked_sub(1).ok_or(NotFirstOrder)?;
        }
        self.context.tick()
    }

    pub(super) fn enter(&mut self, code: Code, mut count: usize, is_tail: bool) -> Outcome {
        let function = code.function();
        if !function.accepts(count) {
            return Err(wrong_arity(&code.name(), function.required, count));
        }
        if is_tail {
            self.leave(count + 1);
            if self.frames.is_empty() && self.guess_calls.is_some() {
                let arguments = self.gather(count)?;
                self.stack.push(arguments);
                return Ok(());
            }
        }
        if function.has_rest {
            let rest = self.gather(count - function.required)?;
            self.stack.push(rest);
            count = function.required + 1;
        }
        let base = self.stack.len() - count;
        let captures = base + function.slots as usize;
        self.stack.resize(captures, Value::NIL);
        if let Some((_, captured)) = self.stack[base - 1].as_pair() {
            let captured = captured.clone();
            self.stack.extend(captured.items().cloned());
        }
        let frame_bytes = (self.stack.len() - base + 4) * size_of::<Value>();
        self.allocate(2 * frame_bytes)?;
        let next = function.operations.start;
        self.frames.push(Frame { code, next, base, captures });
        Ok(())
    }

    #[inline]
    fn check_call(&self, builtin: &Builtin, count: usize) -> Outcome {
        let (least, most) = builtin.arity;
        if !(least..=most).contains(&count) {
            return Err(wrong_arity(builtin.name, count.clamp(least, most), count));
        }
        let arguments = &self.stack[self.stack.len() - count..];
        let is_foreseeable = || match builtin.sight {
            Sight::Blind => true,
            Sight::Surface => !arguments.iter().any(is_unknown),
            Sight::Depth => arguments.iter().all(is_small_and_ground),
            Sight::World => false,
        };
        if self.guess_calls.is_none() || is_foreseeable() { Ok(()) } else { self.refuse_to_guess() }
    }

    #[inline]
    fn compute(&mut self, function: Compute, count: usize) -> Outcome {
        let first = self.stack.len() - count;
        let result = function(self.context, &self.stack[first..]);
        let result = result.map_err(|interruption| self.name_culprit(interruption, first - 1))?;
        let bytes = own_bytes(&result) + count * PAIR_BYTES;
        let operands = self.stack[first..].iter().filter_map(Value::as_atom);
        self.context.keep_time(bytes + operands.map(Atom::payload_bytes).sum::<usize>())?;
        self.stack.truncate(first - 1);
        self.stack.push(result);
        self.context.tick_for(bytes)?;
        // The next object may be larger still, and its room is judged by the latest census.
        if bytes > self.context.meter.max_memory() / 16 {
            self.take_census()
        } else {
            self.allocate(bytes)
        }
    }

    /// Adds the name of the built-in procedure at `index` to its complaint about an argument.
    #[cold]
    fn name_culprit(&self, interruption: Interruption, index: usize) -> Interruption {
        match (interruption.as_fault(), self.stack[index].as_object()) {
            (Some(WrongType { expected, found, .. }), Some(&Kind::Builtin(builtin))) => {
                let name = Builtin::at(builtin).name.into();
                WrongType { name, expected, found: found.clone() }.into()
            }
            _ => interruption,
        }
    }

    /// Turns a call of `apply` into the call that it stands for, and returns that one's count.
    fn spread(&mut self, count: usize) -> Outcome<usize> {
        let (index, list) = (self.stack.len() - count - 1, self.pop());
        let items = list_argument(&list).map_err(|error| self.name_culprit(error, index))?;
        self.stack.remove(index);
        self.stack.extend(items.iter().copied().cloned());
        self.context.tick_for(items.len() * PAIR_BYTES)?;
        self.allocate(items.len() * size_of::<Value>())?;
        Ok(count - 2 + items.len())
    }

    fn start_query(&mut self) -> Outcome {
        let (procedure, count, _) = (self.pop(), self.pop(), self.pop());
        let wanted = answer_count(&count)?;
        let query = lift_query(self.globals, self.context, &procedure, Strictness::Lenient)?;
        let search = Search::new(&query, self.context.remaining());
        self.allocate(search.bytes())?;
        self.pursue(Running { search, wanted, answers: Vec::new(), floor: self.frames.len() })
    }
}

fn is_unknown(value: &Value) -> bool {
    matches!(value, Value::Atom(Atom::Unknown(_)))
}

fn is_small_and_ground(value: &Value) -> bool {
    const MAX_PARTS: usize = 10_000;
    let is_open =
        |part: &Value| is_unknown(part) || matches!(part.as_object(), Some(Kind::Mutable(_)));
    value.parts().enumerate().all(|(count, part)| count < MAX_PARTS && !is_open(part))
}

fn wrong_arity(name: &str, expected: usize, found: usize) -> Interruption {
    WrongArity { name: name.into(), expected, found }.into()
}
