//! The evaluator with which the search tries expressions. It can run a program that still has holes.
//!
//! What it lacks, such as most functions on strings and floats, it asks of the host Scheme.

mod code;
mod environment;
mod evaluator;
mod fault;
mod host;
mod scope;
mod unknowns;
mod writing;

use annai_kanren::Value;
use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;

pub(crate) use code::{
    Code, ForClause, Form, HoleId, LoopHead, Name, Node, NodeId, Parameters, Sequence, holes_in,
};
pub(crate) use environment::Environment;
pub(crate) use evaluator::Halt;
pub(crate) use fault::Diagnosis;
pub(crate) use scope::{Enclosing, Hole, Role, Scope};
pub(crate) use unknowns::{Usage, Visit};

use crate::library::FunctionId;
use crate::value::{Datum, Heap, Procedure};

/// Keeps the globals of the prelude apart from the problem's.
pub(crate) const PRELUDE_PREFIX: &str = " prelude ";

/// All that one search evaluates with.
pub(crate) struct Runtime {
    pub(crate) heap: Heap,
    pub(crate) code: Code,
    pub(crate) holes: IndexVec<HoleId, Hole>,
    pub(crate) unknowns: unknowns::Unknowns,
    pub(crate) host: host::Host,
    /// The nodes behind the table expressions that have been written out, to spare compiling them.
    pub(crate) written: FxHashMap<Value, NodeId>,
    /// The steps of all evaluations so far.
    pub(crate) steps: usize,
    /// An evaluation runs out of fuel when the heap has this many cells.
    pub(crate) max_cells: usize,
    /// The step at which the present one runs out of fuel.
    last_step: usize,
    /// Why the present one has failed, once it has.
    fault: fault::Fault,
    frames: Vec<evaluator::Frame>,
    values: Vec<Datum>,
}

impl Runtime {
    pub(crate) fn new() -> Self {
        let (code, holes, unknowns, host, written, frames, values) = Default::default();
        Self {
            heap: Heap::new(),
            code,
            holes,
            unknowns,
            host,
            written,
            steps: 0,
            max_cells: usize::MAX,
            last_step: 0,
            fault: fault::Fault::Raised,
            frames,
            values,
        }
    }

    /// The value of an expression that needs no variable, such as the name of a definition.
    pub(crate) fn global(&mut self, node: NodeId) -> Option<Datum> {
        const FUEL: usize = 1_000_000;
        self.evaluate(node, Environment::EMPTY, &[], FUEL).ok().filter(|value| value.is_known())
    }

    /// The values of the variables that a visit's hole can see.
    pub(crate) fn seen_by(&self, visit: &Visit) -> impl Iterator<Item = Datum> {
        self.holes[visit.hole].variables.iter().map(|&name| visit.environment.get(&self.heap, name))
    }

    /// How many arguments a procedure needs, if that is known.
    pub(crate) fn arity(&self, procedure: Datum) -> Option<usize> {
        let lambda = match procedure.as_procedure() {
            Some(Procedure::Library(number)) => {
                let [least, most] = FunctionId::from_index(number).arity;
                return (least == most).then_some(least);
            }
            Some(Procedure::Global(lambda)) => NodeId(lambda),
            None if procedure.is_closure() => {
                self.heap.cell(procedure.address())[0].as_count().map(NodeId::from_usize)?
            }
            _ => return None,
        };
        match &self.code[lambda].form {
            Form::Lambda(parameters) if parameters.rest.is_none() => {
                Some(parameters.required.len())
            }
            _ => None,
        }
    }
}
