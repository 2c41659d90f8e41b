//! The stack code that Scheme compiles to.

use std::sync::Arc;

use super::{AtomType, Kind, Place, Primitive, Shared, Slot, Value};

/// One top-level form. Its functions lie side by side, so that dropping it never nests.
#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) functions: Vec<Function>,
    pub(crate) operations: Vec<Operation>,
    /// Where each operation was written. The library's code has no places.
    pub(crate) places: Vec<Option<Place>>,
    pub(crate) constants: Vec<Value>,
    pub(crate) variables: Vec<Variable>,
}

/// A function of a unit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    pub(crate) unit: Shared<Unit>,
    pub(crate) index: u32,
}

/// A call's frame holds the closure, `slots` values that start with the arguments, and then the
/// `captures`. Every path through `operations` ends in a return or a tail call.
#[derive(Default)]
pub(crate) struct Function {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) place: Option<Place>,
    /// The function that it was written in.
    pub(crate) parent: u32,
    pub(crate) required: usize,
    pub(crate) has_rest: bool,
    pub(crate) slots: u32,
    pub(crate) captures: usize,
    pub(crate) operations: std::ops::Range<usize>,
    /// Set if a closure of this function is a goal. It then takes the goal's new variables, and
    /// returns a list with a procedure of no arguments for each subgoal.
    pub(crate) goal: Option<GoalForm>,
    /// Whether this is a goal that stands directly in another, and so is compiled along with it.
    pub(crate) is_subgoal: bool,
}

#[derive(Clone)]
pub(crate) enum GoalForm {
    Fresh,
    /// With the number of goals in each clause.
    Clauses(Choice, Box<[usize]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice {
    Conde,
    Conda,
    Condu,
}

/// A goal without subgoals.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Constraint {
    Equal,
    Differ,
    Absent,
    Typed(AtomType),
    Primitive(Shared<Primitive>),
}

pub(crate) struct Variable {
    pub(crate) name: Arc<str>,
    pub(crate) storage: Storage,
}

/// Closures copy what they capture, so a variable that gets its value afterwards needs a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Storage {
    Plain,
    /// In a cell, because it is mentioned before its definition.
    Late,
    /// In a cell, because of a `set!`.
    Assigned,
}

#[derive(Clone, Copy)]
pub(crate) enum Location {
    Slot(u32),
    Captured(u32),
    /// A function that was defined along with the running one, and so has the same captures.
    /// Recursion thus needs no cycle in memory.
    Sibling(u32),
}

/// Each operation pops its operands and pushes its result, if it has one.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Constant(u32),
    Load {
        from: Location,
        variable: u32,
    },
    /// Loads a variable's cell, if it has one, in place of its value.
    Capture(Location),
    /// Makes an empty cell for a variable that is defined further on, if it needs one.
    Reserve {
        slot: u32,
        variable: u32,
    },
    Bind {
        slot: u32,
        variable: u32,
    },
    Assign(Location),
    Global(Slot),
    Define(Slot),
    AssignGlobal(Slot),
    /// Makes a closure from a list of captures.
    Close(u32),
    Duplicate,
    Pop,
    Cons,
    List(u32),
    Skip(u32),
    SkipIfFalse(u32),
    Call(u32),
    TailCall(u32),
    Return,
}

impl Code {
    #[inline]
    pub(crate) fn function(&self) -> &Function {
        &self.unit.0.functions[self.index as usize]
    }

    pub(crate) fn sibling(&self, index: u32) -> Self {
        Self { unit: self.unit.clone(), index }
    }

    pub(crate) fn operations(&self) -> &[Operation] {
        &self.unit.0.operations[self.function().operations.clone()]
    }

    pub(crate) fn name(&self) -> Arc<str> {
        self.function().name.clone().unwrap_or_else(|| "lambda".into())
    }

    /// Where a closure was written.
    pub(crate) fn place_of(closure: &Value) -> Option<&Place> {
        Self::of(closure)?.function().place.as_ref()
    }

    /// The code of a closure.
    pub(crate) fn of(closure: &Value) -> Option<&Self> {
        match closure.as_closure()? {
            (Kind::Code(code), _) => Some(code),
            _ => None,
        }
    }
}

impl Function {
    pub(crate) fn accepts(&self, count: usize) -> bool {
        count == self.required || (self.has_rest && count > self.required)
    }
}

impl Constraint {
    pub(crate) const BUILT_IN: [Self; 6] = [
        Self::Equal,
        Self::Differ,
        Self::Absent,
        Self::Typed(AtomType::Symbol),
        Self::Typed(AtomType::Number),
        Self::Typed(AtomType::String),
    ];

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Equal => "==",
            Self::Differ => "=/=",
            Self::Absent => "absento",
            Self::Typed(AtomType::Number) => "numbero",
            Self::Typed(AtomType::String) => "stringo",
            Self::Typed(_) => "symbolo",
            Self::Primitive(primitive) => &primitive.0.name,
        }
    }

    pub(crate) fn arity(&self) -> usize {
        match self {
            Self::Equal | Self::Differ | Self::Absent => 2,
            Self::Typed(_) => 1,
            Self::Primitive(primitive) => primitive.0.inputs as usize + 1,
        }
    }
}
