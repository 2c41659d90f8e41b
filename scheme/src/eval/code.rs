//! Compiled expressions.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use annai_kanren::{Atom, Value};
use index_vec::{Idx, IndexVec};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::library::{self, FunctionId, Loop};
use crate::value::Datum;

id!(NodeId);
id!(HoleId);
id!(
    /// A variable, by the number of its spelling. So one node means the same wherever its text would.
    Name
);

impl HoleId {
    /// What stands for it in the text of a sketch.
    pub(crate) fn term(self) -> Value {
        Atom::Unknown(self.0).into()
    }
}

pub(crate) fn holes_in(text: &Value) -> impl Iterator<Item = HoleId> {
    text.unknowns().map(HoleId)
}

/// An expression. Its operands are listed with each [`Form`].
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) form: Form,
    pub(crate) operands: SmallVec<[NodeId; 4]>,
}

#[derive(Clone)]
pub(crate) enum Form {
    Constant(Datum),
    Variable(Name),
    Global(Name),
    Hole(HoleId),
    Fail,
    /// The arguments of a function of the library.
    Apply(FunctionId),
    /// A procedure and its arguments.
    Call,
    /// The same, but the last argument is a list of more.
    Spread,
    /// A test and two branches.
    If,
    /// Two expressions.
    And,
    Or,
    /// A body.
    Lambda(Arc<Parameters>),
    /// An expression for each name, all of which see all the names, and then a body.
    Recursive(Arc<Vec<Name>>),
    /// The start of each clause, then the initial value of a fold, and then a body.
    Loop(Loop, Arc<LoopHead>),
}

pub(crate) struct Parameters {
    pub(crate) required: Vec<Name>,
    pub(crate) rest: Option<Name>,
}

/// The variables of a loop. It ends with its shortest sequence.
pub(crate) struct LoopHead {
    pub(crate) clauses: Vec<ForClause>,
    pub(crate) accumulator: Option<Name>,
}

#[derive(Clone, Copy)]
pub(crate) struct ForClause {
    pub(crate) name: Name,
    pub(crate) sequence: Sequence,
}

/// What the variable of a clause runs through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sequence {
    /// A list, or the naturals below an integer.
    Items,
    /// A list that may outlast the first sequence.
    LongerList,
    /// The integers from its start on.
    Naturals,
}

/// All expressions of one search.
#[derive(Default)]
pub(crate) struct Code {
    nodes: IndexVec<NodeId, Node>,
    spellings: IndexSet<Arc<str>, FxBuildHasher>,
    variables: FxHashMap<Name, NodeId>,
    pub(crate) globals: FxHashMap<Name, NodeId>,
}

impl Form {
    /// That of a call of a row of the library.
    #[inline]
    pub(crate) fn of(function: FunctionId) -> Self {
        match function.code {
            library::Code::And => Self::And,
            library::Code::Or => Self::Or,
            library::Code::If => Self::If,
            _ => Self::Apply(function),
        }
    }
}

impl Code {
    pub(crate) fn add(&mut self, form: Form, operands: &[NodeId]) -> NodeId {
        self.nodes.push(Node { form, operands: operands.into() })
    }

    pub(crate) fn constant(&mut self, value: Datum) -> NodeId {
        self.add(Form::Constant(value), &[])
    }

    pub(crate) fn variable(&mut self, name: Name) -> NodeId {
        let known = self.variables.get(&name).copied();
        let node = known.unwrap_or_else(|| self.add(Form::Variable(name), &[]));
        *self.variables.entry(name).or_insert(node)
    }

    pub(crate) fn name(&mut self, spelling: &str) -> Name {
        let known = self.spellings.get_index_of(spelling);
        Name::from_usize(known.unwrap_or_else(|| self.spellings.insert_full(spelling.into()).0))
    }

    /// A name that no other variable has.
    pub(crate) fn temporary(&mut self) -> Name {
        self.name(&format!(" {}", self.nodes.len() + self.spellings.len()))
    }

    pub(crate) fn spelling(&self, name: Name) -> &str {
        &self.spellings[name.index()]
    }

    /// The spelling of a global whose expression is `node`.
    pub(super) fn global_spelling(&self, node: NodeId) -> Option<&str> {
        let names = self.globals.iter().filter(|(_, own)| **own == node).map(|(name, _)| *name);
        Some(self.spelling(names.min()?))
    }

    pub(crate) fn symbol(&self, name: Name) -> Value {
        Value::symbol(self.spelling(name))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.nodes.raw[..])
    }
}

impl Index<NodeId> for Code {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<NodeId> for Code {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}
