//! Functions, their variables and captures, and the emission of their code.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scope::{as_identifier, name_of};
use super::{Expander, Meaning, Outcome, Task};
use crate::data::code::{Function, GoalForm, Location, Operation, Storage, Variable};
use crate::data::{Atom, Place, Value};
use crate::host::Interruption;
use crate::host::LoadErrorKind::RepeatedParameter;

/// A function that is still to be compiled.
pub(super) struct Member {
    pub(super) name: Option<Arc<str>>,
    /// The variable that it is defined as, if it is one of a group.
    pub(super) variable: Option<u32>,
    pub(super) parameters: Value,
    pub(super) body: Vec<Task>,
    pub(super) goal: Option<GoalForm>,
    pub(super) place: Option<Place>,
}

/// A group of functions that is being compiled, and the code of the one that is `current`.
#[derive(Default)]
pub(super) struct Level {
    members: Range<u32>,
    captures: IndexSet<u32, FxBuildHasher>,
    current: u32,
    parameters: Range<u32>,
    code: Vec<(Operation, Option<Place>)>,
}

/// A variable of the function at index `level`.
pub(super) struct Local {
    level: usize,
    slot: u32,
    /// The function that it is defined as, which the others of its group reach without capturing.
    pub(super) function: Option<u32>,
    is_defined: bool,
}

impl Member {
    pub(super) fn anonymous(parameters: Value, body: Vec<Task>, place: Option<Place>) -> Self {
        Self { name: None, variable: None, parameters, body, goal: None, place }
    }
}

impl Expander<'_, '_> {
    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("all code lies in a function")
    }

    fn function(&mut self) -> &mut Function {
        let current = self.level().current;
        &mut self.unit.functions[current as usize]
    }

    /// Starts the function that the whole top-level form becomes.
    pub(super) fn begin_unit(&mut self) {
        self.unit.functions.push(Function::default());
        self.levels.push(Level::default());
        self.scopes.enter();
    }

    pub(super) fn emit(&mut self, operation: Operation) {
        let place = self.place.clone();
        self.level().code.push((operation, place));
    }

    pub(super) fn emit_constant(&mut self, value: Value) {
        self.emit(Operation::Constant(self.unit.constants.len() as u32));
        self.unit.constants.push(value);
    }

    pub(super) fn begin_skip(&mut self, skip: Operation) {
        let index = self.level().code.len();
        self.skips.push(index);
        self.emit(skip);
    }

    /// Makes the latest open skip land `beyond` operations past the end of the code.
    pub(super) fn end_skip(&mut self, beyond: usize) {
        let (index, code) = (self.skips.pop().unwrap_or_default(), &mut self.level().code);
        let landing = code.len() + beyond;
        if let Operation::Skip(count) | Operation::SkipIfFalse(count) = &mut code[index].0 {
            *count = (landing - index - 1) as u32;
        }
    }

    /// Adds a variable to the innermost scope. Returns it, its slot, and whether its name is new.
    pub(super) fn declare(&mut self, name: &Atom, is_defined: bool) -> (u32, u32, bool) {
        let (variable, slot) = (self.locals.len() as u32, self.function().slots);
        self.function().slots += 1;
        self.locals.push(Local { level: self.levels.len() - 1, slot, function: None, is_defined });
        self.unit.variables.push(Variable { name: name_of(name), storage: Storage::Plain });
        (variable, slot, self.scopes.bind(name.clone(), Meaning::Local(variable)))
    }

    pub(super) fn require_storage(&mut self, variable: u32, least: Storage) {
        let storage = &mut self.unit.variables[variable as usize].storage;
        *storage = least.max(*storage);
    }

    /// Where the current function finds a variable. It is captured if need be.
    pub(super) fn locate(&mut self, variable: u32) -> Location {
        let Local { level, slot, function, is_defined } = self.locals[variable as usize];
        if level + 1 == self.levels.len() {
            if !is_defined {
                self.require_storage(variable, Storage::Late);
            }
            return Location::Slot(slot);
        }
        match function.filter(|function| self.level().members.contains(function)) {
            Some(sibling) => Location::Sibling(sibling),
            None => Location::Captured(self.level().captures.insert_full(variable).0 as u32),
        }
    }

    pub(super) fn bind_values(&mut self, names: Vec<Atom>) -> Outcome {
        self.scopes.enter();
        let declared: Vec<_> = names.iter().map(|name| self.declare(name, true)).collect();
        for (name, (variable, slot, is_new)) in names.iter().zip(declared).rev() {
            if !is_new && self.is_strict() {
                return Err(self.repeated(name));
            }
            self.emit(Operation::Bind { slot, variable });
        }
        Ok(())
    }

    pub(super) fn initialize(&mut self, variable: u32) {
        let local = &mut self.locals[variable as usize];
        local.is_defined = true;
        let slot = local.slot;
        self.emit(match self.unit.variables[variable as usize].storage {
            Storage::Plain => Operation::Bind { slot, variable },
            _ => Operation::Assign(Location::Slot(slot)),
        });
    }

    pub(super) fn begin_group(&mut self, members: Vec<Member>) {
        let (first, parent) = (self.unit.functions.len() as u32, self.level().current);
        let is_subgoal = self.level().code.is_empty() && self.is_in_goal();
        let inherited = self.function().name.clone();
        let indices = first..first + members.len() as u32;
        self.schedule([Task::EndGroup(members.iter().filter_map(|it| it.variable).collect())]);
        for (member, index) in members.iter().zip(indices.clone()) {
            let variable = member.variable.map(|variable| variable as usize);
            if let Some(variable) = variable
                && self.unit.variables[variable].storage == Storage::Plain
            {
                self.locals[variable].function = Some(index);
            }
            let name = member.name.clone().or_else(|| inherited.clone());
            self.unit.functions.push(Function { name, parent, is_subgoal, ..Function::default() });
        }
        self.levels.push(Level { members: indices.clone(), ..Level::default() });
        for (member, index) in members.into_iter().rev().zip(indices.rev()) {
            self.tasks.push((Task::BeginFunction(index, member), None));
        }
    }

    /// Whether the current function is the procedure of one subgoal of a goal form.
    fn is_in_goal(&mut self) -> bool {
        let parent = self.function().parent as usize;
        self.unit.functions[parent].goal.is_some()
    }

    pub(super) fn begin_function(&mut self, index: u32, member: Member) -> Outcome {
        (self.level().current, self.place) = (index, member.place.clone());
        self.scopes.enter();
        let first = self.locals.len() as u32;
        let (mut required, mut rest) = (0, &member.parameters);
        while let Some((parameter, others)) = rest.as_pair() {
            // As in faster-miniKanren, `fresh` may name a variable twice.
            self.parameter(parameter, member.goal.is_some())?;
            (required, rest) = (required + 1, others);
        }
        if !rest.is_nil() {
            self.parameter(rest, false)?;
        }
        self.level().parameters = first..self.locals.len() as u32;
        let function = self.function();
        (function.required, function.has_rest) = (required, !rest.is_nil());
        (function.goal, function.place) = (member.goal, member.place);
        self.schedule(member.body.into_iter().chain([Task::EndFunction]));
        Ok(())
    }

    fn parameter(&mut self, form: &Value, may_repeat: bool) -> Outcome {
        let name = as_identifier(form).ok_or_else(|| self.expected("a variable's name", form))?;
        if !self.declare(name, true).2 && !may_repeat {
            return Err(self.repeated(name));
        }
        Ok(())
    }

    pub(super) fn repeated(&mut self, name: &Atom) -> Interruption {
        self.visit(&name.clone().into());
        RepeatedParameter(name.to_string()).into()
    }

    pub(super) fn end_function(&mut self) {
        self.emit(Operation::Return);
        self.scopes.leave();
        let body = std::mem::take(&mut self.level().code);
        self.put_parameters_in_cells();
        let (start, mut code) =
            (self.unit.operations.len(), std::mem::take(&mut self.level().code));
        code.extend(body);
        self.function().operations = start..start + code.len();
        for (operation, place) in code {
            self.unit.operations.push(operation);
            self.unit.places.push(place);
        }
    }

    /// Which parameters are assigned to is known only once the body has been compiled.
    fn put_parameters_in_cells(&mut self) {
        for (variable, slot) in self.level().parameters.clone().zip(0..) {
            if self.unit.variables[variable as usize].storage != Storage::Plain {
                self.emit(Operation::Capture(Location::Slot(slot)));
                self.emit(Operation::Bind { slot, variable });
            }
        }
    }

    pub(super) fn end_group(&mut self, variables: &[u32]) {
        let Level { members, captures, .. } = self.levels.pop().unwrap_or_default();
        for &variable in &captures {
            let location = self.locate(variable);
            self.emit(Operation::Capture(location));
        }
        self.emit(Operation::List(captures.len() as u32));
        for index in members.clone() {
            self.unit.functions[index as usize].captures = captures.len();
            if index + 1 < members.end {
                self.emit(Operation::Duplicate);
            }
            self.emit(Operation::Close(index));
            if let Some(&variable) = variables.get((index - members.start) as usize) {
                self.initialize(variable);
            }
        }
    }
}
