//! From nodes back to text. This recurses, but only over what the search has built, whose depth is
//! bounded.

use annai_kanren::Value;

use super::{ForClause, Form, NodeId, Runtime, Sequence};
use crate::library::{Loop, instantiate, keyword, quoted};

impl Runtime {
    /// The text of a node. If it `will_be_compiled`, the node is remembered for that.
    pub(crate) fn write_for(&mut self, node: NodeId, will_be_compiled: bool) -> Option<Value> {
        let text = self.write(node)?;
        if will_be_compiled && text.as_pair().is_some() {
            self.written.insert(text.clone(), node);
        }
        Some(text)
    }

    pub(crate) fn write(&self, node: NodeId) -> Option<Value> {
        let node = &self.code[node];
        let operands: Vec<Value> =
            node.operands.iter().map(|&operand| self.write(operand)).collect::<Option<_>>()?;
        Some(match &node.form {
            Form::Constant(value) => quoted(self.heap.export(*value)?),
            Form::Variable(name) | Form::Global(name) => self.code.symbol(*name),
            Form::Apply(function) => instantiate(function.text, &operands),
            Form::Call => Value::list(operands),
            Form::And => instantiate("and", &operands),
            Form::Or => instantiate("or", &operands),
            Form::If => instantiate("if", &operands),
            Form::Loop(Loop::Fold, head) => {
                let names = [head.accumulator?, head.clauses.first()?.name]
                    .map(|name| self.code.symbol(name));
                instantiate("(for/fold ([$0 $3]) ([$1 $2]) $4)", &[&names[..], &operands].concat())
            }
            Form::Loop(kind, head) => self.write_loop(*kind, &head.clauses, operands)?,
            _ => return None,
        })
    }

    pub(crate) fn write_clause(&self, clause: ForClause, start: Value) -> Value {
        let sequence = match clause.sequence {
            Sequence::Items => start,
            Sequence::LongerList => instantiate("in-list", &[start]),
            Sequence::Naturals if start.as_i64() == Some(0) => instantiate("in-naturals", &[]),
            Sequence::Naturals => instantiate("in-naturals", &[start]),
        };
        Value::list([self.code.symbol(clause.name), sequence])
    }

    fn write_loop(
        &self,
        kind: Loop,
        clauses: &[ForClause],
        mut operands: Vec<Value>,
    ) -> Option<Value> {
        let (body, item, list) =
            (operands.pop()?, self.code.symbol(clauses.first()?.name), operands.first()?.clone());
        let mut clauses: Vec<Value> = clauses
            .iter()
            .zip(operands)
            .map(|(&clause, start)| self.write_clause(clause, start))
            .collect();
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
                return Some(instantiate(kind.function()?.text, &[function, list]));
            }
        };
        Some(instantiate(template, &[Value::list(clauses), result]))
    }
}
