//! Values, the library and the evaluator with which the search tries expressions.
//!
//! They are built for millions of tiny evaluations whose results are mostly thrown away, and they
//! can run a program that still has holes. The host Scheme does neither, and so serves as the second
//! route by which each answer is checked.

mod code;
mod datum;
mod environment;
mod evaluator;
mod fault;
mod heap;
mod host;
mod library;
mod lists;
mod loops;
mod numbers;
mod unknowns;

pub(super) use code::{Code, Course, Form, HoleId, Lane, Lanes, Name, Node, NodeId, Parameters};
pub(super) use datum::{Datum, Procedure, fingerprint, mix};
pub(super) use environment::Environment;
pub(super) use evaluator::Halt;
pub(super) use fault::Diagnosis;
pub(super) use heap::Heap;
pub(super) use library::Function;
pub(super) use lists::{RUNS, reverse};
pub(super) use loops::Loop;
pub(super) use numbers::{DIGITS, FROM_DIGITS, common_divisor};
pub(super) use unknowns::{Undo, Usage, Visit};

use annai_kanren::Value;
use rustc_hash::FxHashMap;

use super::compile::Hole;

/// Keeps the globals of the prelude apart from the problem's.
pub(super) const PRELUDE_PREFIX: &str = " prelude ";

/// All that one search evaluates with.
pub(super) struct Runtime {
    pub(super) heap: Heap,
    pub(super) code: Code,
    pub(super) holes: Vec<Hole>,
    pub(super) unknowns: unknowns::Unknowns,
    pub(super) host: host::Host,
    /// The nodes behind the table expressions that have been written out, to spare compiling them.
    pub(super) written: FxHashMap<Value, NodeId>,
    /// The steps of all evaluations so far.
    pub(super) steps: usize,
    /// An evaluation runs out of fuel when the heap has this many cells.
    pub(super) max_cells: usize,
    /// The step at which the present one runs out of fuel.
    last_step: usize,
    /// Why the present one has failed, once it has.
    fault: fault::Fault,
    frames: Vec<evaluator::Frame>,
    values: Vec<Datum>,
}

impl Runtime {
    pub(super) fn new() -> Self {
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
    pub(super) fn global(&mut self, node: NodeId) -> Option<Datum> {
        const FUEL: usize = 1_000_000;
        self.evaluate(node, Environment::EMPTY, &[], FUEL).ok().filter(|value| value.is_known())
    }

    /// How many arguments a procedure needs, if that is known.
    pub(super) fn arity(&self, procedure: Datum) -> Option<usize> {
        let lambda = match procedure.as_procedure() {
            Some(Procedure::Library(number)) => {
                let arity = &Function::numbered(number).arity;
                return (arity.start() == arity.end()).then_some(*arity.start());
            }
            Some(Procedure::Global(lambda)) => lambda,
            None if procedure.is_closure() => {
                self.heap.cell(procedure.address())[0].as_count()? as NodeId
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
