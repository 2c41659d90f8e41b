//! Compiled expressions.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use annai_kanren::Value;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Datum, Loop};

pub(crate) type NodeId = u32;
pub(crate) type HoleId = u32;
/// A variable, by the number of its spelling. So one node means the same wherever its text would.
pub(crate) type Name = u32;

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
    /// The arguments of the library function with this number.
    Apply(u32),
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
    /// The start of each lane, then the initial value of a fold, and then a body.
    Loop(Loop, Arc<Lanes>),
}

pub(crate) struct Parameters {
    pub(crate) required: Vec<Name>,
    pub(crate) rest: Option<Name>,
}

/// The variables of a loop. It ends with its shortest lane.
pub(crate) struct Lanes {
    pub(crate) lanes: Vec<Lane>,
    pub(crate) accumulator: Option<Name>,
}

#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub(crate) name: Name,
    pub(crate) course: Course,
}

/// What a lane runs through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Course {
    /// A list, or the naturals below an integer.
    Items,
    /// A list that may outlast the first lane.
    LongerList,
    /// The integers from its start on.
    Naturals,
}

/// All expressions of one search.
#[derive(Default)]
pub(crate) struct Code {
    nodes: Vec<Node>,
    spellings: IndexSet<Arc<str>, FxBuildHasher>,
    variables: FxHashMap<Name, NodeId>,
    pub(crate) globals: FxHashMap<Name, NodeId>,
}

impl Node {
    pub(crate) fn new(form: Form, operands: &[NodeId]) -> Self {
        Self { form, operands: operands.into() }
    }
}

impl Code {
    pub(crate) fn add(&mut self, form: Form, operands: &[NodeId]) -> NodeId {
        self.nodes.push(Node::new(form, operands));
        self.nodes.len() as NodeId - 1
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
        known.unwrap_or_else(|| self.spellings.insert_full(spelling.into()).0) as Name
    }

    /// A name that no other variable has.
    pub(crate) fn temporary(&mut self) -> Name {
        self.name(&format!(" {}", self.nodes.len() + self.spellings.len()))
    }

    pub(crate) fn spelling(&self, name: Name) -> &str {
        &self.spellings[name as usize]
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
        size_of_val(&self.nodes[..])
    }
}

impl Index<NodeId> for Code {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }
}

impl IndexMut<NodeId> for Code {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node as usize]
    }
}
