//! Runs compiled expressions on a stack of its own, holes and all.

use index_vec::Idx;

use super::fault::Fault;
use super::{Environment, Form, HoleId, LoopHead, Name, NodeId, Runtime, Sequence, Usage};
use crate::library::{FunctionId, Loop, Strictness};
use crate::value::{Datum, Procedure};

/// An evaluation may allocate this many cells for each unit of fuel.
const CELLS_PER_STEP: usize = 8;

/// Why an evaluation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Error,
    OutOfFuel,
}

/// A node that waits for a value. It keeps what it has so far on the value stack, from `base` on.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    node: NodeId,
    environment: Environment,
    base: u32,
    /// For a loop, whether it has started.
    is_turning: bool,
}

enum Control {
    Evaluate(NodeId, Environment),
    Return(Datum),
}

impl Runtime {
    /// The value of `node`, in which each hole without one of the `fillings` gives an unknown.
    pub(crate) fn evaluate(
        &mut self,
        node: NodeId,
        environment: Environment,
        fillings: &[(HoleId, NodeId)],
        fuel: usize,
    ) -> Result<Datum, Halt> {
        self.values.clear();
        self.last_step = self.steps + fuel;
        self.run(Control::Evaluate(node, environment), fillings)
    }

    /// The result of calling the first of `call` with the others.
    pub(crate) fn call(&mut self, call: &[Datum], fuel: usize) -> Result<Datum, Halt> {
        self.values.clear();
        self.values.extend(call);
        self.last_step = self.steps + fuel;
        let control = self.enter(0).ok_or_else(|| self.cause_of_failure())?;
        self.run(control, &[])
    }

    fn run(&mut self, mut control: Control, fillings: &[(HoleId, NodeId)]) -> Result<Datum, Halt> {
        self.frames.clear();
        self.fault = Fault::Raised;
        let last_cell =
            self.heap.mark() + self.last_step.saturating_sub(self.steps) * CELLS_PER_STEP;
        let last_cell = last_cell.min(self.max_cells);
        while self.steps < self.last_step && self.heap.mark() < last_cell {
            self.steps += 1;
            let next = match control {
                Control::Evaluate(node, environment) => self.begin(node, environment, fillings),
                Control::Return(value) => match self.frames.pop() {
                    Some(frame) => self.resume(frame, value),
                    None => return Ok(value),
                },
            };
            control = next.ok_or_else(|| self.cause_of_failure())?;
        }
        Err(Halt::OutOfFuel)
    }

    #[inline]
    fn begin(
        &mut self,
        node: NodeId,
        mut environment: Environment,
        fillings: &[(HoleId, NodeId)],
    ) -> Option<Control> {
        let value = match &self.code[node].form {
            Form::Constant(value) => *value,
            Form::Variable(name) => environment.get(&self.heap, *name),
            Form::Global(name) => {
                return Some(Control::Evaluate(*self.code.globals.get(name)?, Environment::EMPTY));
            }
            Form::Hole(hole) => match fillings.iter().find(|(filled, _)| filled == hole) {
                Some(&(_, filling)) => return Some(Control::Evaluate(filling, environment)),
                None => {
                    let names = &self.holes[*hole].variables;
                    self.unknowns.visit(&self.heap, *hole, names, environment)
                }
            },
            Form::Fail => return None,
            Form::Lambda(_) if environment == Environment::EMPTY => {
                Datum::procedure(Procedure::Global(node.0))
            }
            Form::Lambda(_) => Datum::closure(
                self.heap.allocate([Datum::count(node.index()), environment.to_datum()]),
            ),
            form => {
                if let Form::Recursive(names) = form {
                    for &name in names.iter() {
                        environment = environment.with(&mut self.heap, name, Datum::FAILED);
                    }
                }
                let base = self.values.len() as u32;
                return self.next_operand(Frame { node, environment, base, is_turning: false });
            }
        };
        (value != Datum::FAILED).then_some(Control::Return(value))
    }

    #[inline]
    fn resume(&mut self, frame: Frame, value: Datum) -> Option<Control> {
        if let Form::Recursive(names) = &self.code[frame.node].form {
            let name = names[self.values.len() - frame.base as usize];
            frame.environment.set(&mut self.heap, name, value);
        }
        self.values.push(value);
        if frame.is_turning { self.turn(frame) } else { self.next_operand(frame) }
    }

    /// Evaluates the next operand that the node needs before it can act, or else lets it act.
    #[inline]
    fn next_operand(&mut self, frame: Frame) -> Option<Control> {
        let (node, base) = (&self.code[frame.node], frame.base as usize);
        let needed = match node.form {
            Form::If | Form::And | Form::Or => 1,
            Form::Recursive(_) | Form::Loop(..) => node.operands.len() - 1,
            _ => node.operands.len(),
        };
        for &operand in &node.operands[self.values.len() - base..needed] {
            let value = match self.code[operand].form {
                _ if matches!(node.form, Form::Recursive(_)) => Datum::FAILED,
                Form::Constant(value) => value,
                Form::Variable(name) => frame.environment.get(&self.heap, name),
                _ => Datum::FAILED,
            };
            // Only operands that are at hand can do without a frame.
            if value == Datum::FAILED {
                self.frames.push(frame);
                return Some(Control::Evaluate(operand, frame.environment));
            }
            self.values.push(value);
        }
        self.act(frame)
    }

    #[inline]
    fn act(&mut self, frame: Frame) -> Option<Control> {
        let (node, base) = (&self.code[frame.node], frame.base as usize);
        let go_on = |operand: usize| Control::Evaluate(node.operands[operand], frame.environment);
        match &node.form {
            Form::Apply(function) => self.apply(*function, base, base),
            Form::Call => self.enter(base),
            Form::Spread => {
                let list = self.values.pop()?;
                // No one number of arguments will do for a hole that is applied to a list.
                self.unknowns.note_call(self.values[base], usize::MAX);
                self.unknowns.note_call(self.values[base], 0);
                if !list.is_list() && !list.is_known() {
                    return self.block(base);
                }
                let Some(items) = self.heap.proper(list) else {
                    return self.fail(Fault::NoList(list));
                };
                self.values.extend(items);
                self.enter(base)
            }
            Form::Recursive(names) => {
                self.values.truncate(base);
                Some(go_on(names.len()))
            }
            Form::Loop(_, head) => {
                let clauses = base..base + head.clauses.len();
                for clause in clauses.clone() {
                    let start = self.values[clause];
                    if start.as_atom().is_some() && start != Datum::NIL {
                        self.values[clause] = self.items_of(start, frame.node, clause - base);
                    }
                }
                // The first clause's list is kept beneath the results, for loops that return items.
                self.values.insert(clauses.end, self.values[base]);
                self.turn(Frame { is_turning: true, ..frame })
            }
            form => match (form, self.values.pop()?) {
                (form, test) if test.is_unknown() => {
                    self.unknowns.note(
                        test,
                        if matches!(form, Form::If) { Usage::Tested } else { Usage::Needed },
                    );
                    self.block(base)
                }
                (Form::If, test) => Some(go_on(1 + usize::from(test == Datum::FALSE))),
                (Form::And, Datum::FALSE) => Some(Control::Return(Datum::FALSE)),
                (Form::Or, test) if test != Datum::FALSE => Some(Control::Return(test)),
                _ => Some(go_on(1)),
            },
        }
    }

    /// Only the host can overdraw the fuel, and it does so when it is cut off.
    fn cause_of_failure(&self) -> Halt {
        if self.steps > self.last_step { Halt::OutOfFuel } else { Halt::Error }
    }

    #[cold]
    fn fail(&mut self, fault: Fault) -> Option<Control> {
        self.fault = fault;
        None
    }

    /// What a clause of the loop `node` runs through, if it starts with an atom.
    #[cold]
    fn items_of(&mut self, start: Datum, node: NodeId, clause: usize) -> Datum {
        match &self.code[node].form {
            Form::Loop(_, own) if own.clauses[clause].sequence == Sequence::Items => {
                self.characters(start).unwrap_or(start)
            }
            _ => start,
        }
    }

    fn block(&mut self, base: usize) -> Option<Control> {
        self.values.truncate(base);
        Some(Control::Return(self.unknowns.blocked()))
    }

    /// Applies a library function to the values from `first` on, and drops those from `base` on.
    #[inline]
    fn apply(&mut self, function: FunctionId, first: usize, base: usize) -> Option<Control> {
        let arguments = &self.values[first..];
        let is_usual = function.takes(arguments.len());
        let value = if arguments.iter().all(|argument| argument.is_known()) {
            let result = is_usual.then(|| function.apply(&mut self.heap, arguments)).flatten();
            result.or_else(|| self.compute_by_host(function, first))?
        } else if is_usual {
            let can_try = function.strictness == Strictness::Lazy
                || function.strictness == Strictness::Shallow && !arguments[0].is_unknown();
            let result = can_try.then(|| function.apply(&mut self.heap, arguments)).flatten();
            result.unwrap_or_else(|| self.unknowns.derived(function, arguments))
        } else {
            return self.block(base);
        };
        self.values.truncate(base);
        Some(Control::Return(value))
    }

    /// Calls the procedure at `base` with the values above it.
    fn enter(&mut self, base: usize) -> Option<Control> {
        let procedure = *self.values.get(base)?;
        let (lambda, mut environment) = match procedure.as_procedure() {
            Some(Procedure::Library(number)) => {
                return self.apply(FunctionId::from_index(number), base + 1, base);
            }
            Some(Procedure::Global(lambda)) => (NodeId(lambda), Environment::EMPTY),
            Some(Procedure::Host(name))
                if self.values[base..].iter().all(|value| value.is_known()) =>
            {
                let (name, arguments) = (Name(name), self.values.split_off(base));
                return match self.ask_host(name, &arguments[1..]) {
                    Ok(result) => Some(Control::Return(result)),
                    Err(error) => self.fail(Fault::Host(name, error.map(Box::new))),
                };
            }
            None if procedure.is_closure() => {
                let [lambda, environment] = self.heap.cell(procedure.address());
                (lambda.as_count().map(NodeId::from_usize)?, Environment::from_datum(environment))
            }
            None if !procedure.is_unknown() => return self.fail(Fault::NoFunction(procedure)),
            _ => {
                self.unknowns.note_call(procedure, self.values.len() - base - 1);
                return self.block(base);
            }
        };
        let Form::Lambda(parameters) = &self.code[lambda].form else { return None };
        let split = self.values[base + 1..].split_at_checked(parameters.required.len());
        let Some((required, others)) =
            split.filter(|parts| parts.1.is_empty() || parameters.rest.is_some())
        else {
            return self.fail(Fault::Arity(lambda, self.values.len() - base - 1));
        };
        for (&name, &value) in parameters.required.iter().zip(required) {
            environment = environment.with(&mut self.heap, name, value);
        }
        if let Some(name) = parameters.rest {
            let others = self.heap.prepend(others, Datum::NIL)?;
            environment = environment.with(&mut self.heap, name, others);
        }
        self.values.truncate(base);
        Some(Control::Evaluate(self.code[lambda].operands[0], environment))
    }

    /// Starts a loop's next turn, or ends it. The stack holds what is left of each clause, then the
    /// first clause as it was, and then the results so far.
    fn turn(&mut self, frame: Frame) -> Option<Control> {
        let node = &self.code[frame.node];
        let Form::Loop(kind, variables) = &node.form else { return None };
        let (LoopHead { clauses, accumulator }, base) = (&**variables, frame.base as usize);
        let (rests, results) = self.values[base..].split_at_mut(clauses.len() + 1);
        let (turns, last) = (results.len() - usize::from(accumulator.is_some()), results.last());
        let has_stopped = last.is_some_and(|&last| last.is_known() && kind.stops_at(last));
        let mut environment = frame.environment;
        for (clause, rest) in clauses.iter().zip(rests) {
            let item = match (clause.sequence, rest.as_count(), self.heap.halves(*rest)) {
                _ if has_stopped || *rest == Datum::NIL => return self.finish(*kind, frame),
                (Sequence::Naturals, Some(start), _) => Datum::count(start + turns),
                (Sequence::Items, Some(end), _) if turns < end => Datum::count(turns),
                (Sequence::Items, Some(_), _) => return self.finish(*kind, frame),
                (Sequence::Items | Sequence::LongerList, _, Some([item, tail])) => {
                    *rest = tail;
                    item
                }
                _ if rest.is_unknown() => {
                    self.unknowns.note(*rest, Usage::Needed);
                    return self.block(base);
                }
                _ => {
                    self.fault = Fault::NoList(*rest);
                    return None;
                }
            };
            environment = environment.with(&mut self.heap, clause.name, item);
        }
        if let Some((name, &value)) = accumulator.zip(last) {
            environment = environment.with(&mut self.heap, name, value);
        }
        self.frames.push(frame);
        Some(Control::Evaluate(*node.operands.last()?, environment))
    }

    fn finish(&mut self, kind: Loop, frame: Frame) -> Option<Control> {
        let clauses = self.code[frame.node].operands.len() - 1 - usize::from(kind == Loop::Fold);
        let base = frame.base as usize;
        let (&list, results) = self.values[base + clauses..].split_first()?;
        if !matches!(kind, Loop::Map | Loop::Fold)
            && !results.iter().all(|result| result.is_known())
        {
            results.iter().for_each(|&result| self.unknowns.note(result, Usage::Needed));
            return self.block(base);
        }
        let value = kind.combine(&mut self.heap, list, results)?;
        self.values.truncate(base);
        Some(Control::Return(value))
    }
}
