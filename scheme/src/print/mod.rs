//! From nodes to Racket that a person would write.
//!
//! These functions recurse, but only over what the search has built, whose depth is bounded.

mod layout;
mod loops;
pub(super) mod template;
mod tidy;

use annai_kanren::{Atom, Value};

pub(super) use layout::complete;
use template::instantiate;
pub(super) use tidy::{Tidier, is_atom_pattern};

use super::runtime::{Course, Form, Function, Lane, Loop, NodeId, Runtime};
use super::search::Search;
use super::table::Operator;

/// The expression that evaluates to `value`.
pub(super) fn quoted(value: Value) -> Value {
    match annai_problem::evaluates_to_itself(&value) {
        true => value,
        false => Value::list([Value::symbol("quote"), value]),
    }
}

pub(super) fn keyword(name: &str) -> Value {
    Atom::Keyword(name.into()).into()
}

impl Search {
    /// The text of a table's node. If it `will_be_compiled`, the node is remembered for that.
    pub(super) fn write(&mut self, node: NodeId, will_be_compiled: bool) -> Option<Value> {
        let text = self.runtime.write(node)?;
        if will_be_compiled && text.as_pair().is_some() {
            self.runtime.written.insert(text.clone(), node);
        }
        Some(text)
    }

    /// The clause of a comprehension for one lane.
    pub(super) fn write_lane(
        &mut self,
        lane: Lane,
        start: NodeId,
        will_be_compiled: bool,
    ) -> Option<Value> {
        let start = self.write(start, will_be_compiled)?;
        Some(self.runtime.clause(lane, start))
    }
}

impl Runtime {
    pub(super) fn write(&self, node: NodeId) -> Option<Value> {
        let node = &self.code[node];
        let operands: Vec<Value> =
            node.operands.iter().map(|&it| self.write(it)).collect::<Option<_>>()?;
        Some(match &node.form {
            Form::Constant(value) => quoted(self.heap.export(*value)?),
            Form::Variable(name) | Form::Global(name) => self.code.symbol(*name),
            Form::Apply(function) => instantiate(Function::numbered(*function).name, &operands),
            Form::Call => Value::list(operands),
            Form::And => instantiate("and", &operands),
            Form::Or => instantiate("or", &operands),
            Form::If => instantiate("if", &operands),
            Form::Loop(Loop::Fold, lanes) => {
                let names =
                    [lanes.accumulator?, lanes.lanes.first()?.name].map(|it| self.code.symbol(it));
                instantiate("(for/fold ([$0 $3]) ([$1 $2]) $4)", &[&names[..], &operands].concat())
            }
            Form::Loop(kind, lanes) => self.write_loop(*kind, &lanes.lanes, operands)?,
            _ => return None,
        })
    }

    fn clause(&self, lane: Lane, start: Value) -> Value {
        let sequence = match lane.course {
            Course::Items => start,
            Course::LongerList => instantiate("in-list", &[start]),
            Course::Naturals if start.as_i64() == Some(0) => instantiate("in-naturals", &[]),
            Course::Naturals => instantiate("in-naturals", &[start]),
        };
        Value::list([self.code.symbol(lane.name), sequence])
    }

    fn write_loop(&self, kind: Loop, lanes: &[Lane], mut operands: Vec<Value>) -> Option<Value> {
        let (body, item, list) =
            (operands.pop()?, self.code.symbol(lanes.first()?.name), operands.first()?.clone());
        let mut clauses: Vec<Value> =
            lanes.iter().zip(operands).map(|(&lane, start)| self.clause(lane, start)).collect();
        let (template, result) = match kind {
            Loop::Map => ("for/list", body),
            Loop::AppendMap => ("(append* (for/list $0 $1))", body),
            Loop::All => ("for/and", body),
            Loop::Any => ("for/or", body),
            Loop::Filter | Loop::Count => {
                clauses.extend([keyword("when"), body]);
                if kind == Loop::Filter { ("for/list", item) } else { ("for/sum", 1.into()) }
            }
            _ => {
                let function = instantiate("(lambda ($0) $1)", &[item, body]);
                return Some(instantiate(Operator::of_loop(kind)?.name, &[function, list]));
            }
        };
        Some(instantiate(template, &[Value::list(clauses), result]))
    }
}
