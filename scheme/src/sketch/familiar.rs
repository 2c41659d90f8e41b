//! Expressions that a user's sketch already holds. What fills its holes tends to use them again.

use annai_kanren::Value;
use annai_problem::Problem;
use indexmap::IndexSet;

use crate::compile::as_call;
use crate::print::template::instantiate;
use crate::runtime::{Datum, Environment, Form, Function, HoleId, NodeId};
use crate::search::Search;
use crate::table::{Leaf, Origin};

const MAX_EXPRESSIONS: usize = 8;
const LENGTH: u8 = 3;

/// The small calls of library functions in the sketches, whose operands are names and numbers.
pub(super) fn expressions(problem: &Problem) -> Vec<Value> {
    let is_simple = |form: &&Value| {
        as_call(form).is_some_and(|(head, operands)| {
            let is_plain = |it: &&Value| {
                it.as_i64().is_some() || it.as_symbol().is_some_and(|it| it != annai_problem::HOLE)
            };
            Function::number(head).is_some()
                && head != "list"
                && (1..=2).contains(&operands.len())
                && operands.iter().all(is_plain)
        })
    };
    let sketches = problem.definitions().iter().filter(|definition| definition.has_hole());
    let items = sketches
        .flat_map(|sketch| sketch.value().parts().filter_map(|part| Some(part.as_pair()?.0)));
    let distinct: IndexSet<&Value> = items.filter(is_simple).take(8 * MAX_EXPRESSIONS).collect();
    distinct.into_iter().cloned().collect()
}

impl Search {
    /// If `node` is a quotient, the remainder that goes with it, as a head goes with a tail.
    fn remainder_of(&self, node: NodeId) -> Option<Value> {
        let node = &self.runtime.code[node];
        matches!(node.form, Form::Apply(function) if Function::numbered(function).name == "quotient").then_some(())?;
        let operands: Vec<Value> =
            node.operands.iter().map(|&it| self.runtime.write(it)).collect::<Option<_>>()?;
        self.tables.grammar.can_write("modulo").then(|| instantiate("modulo", &operands))
    }

    /// Adds a leaf for each of those expressions whose variables are all among `leaves`.
    pub(super) fn add_familiar(&mut self, hole: HoleId, leaves: &mut Vec<Leaf>) {
        let (scope, most) =
            (self.runtime.holes[hole as usize].scope.clone(), leaves.len() + MAX_EXPRESSIONS);
        let calls = leaves
            .iter()
            .filter(|leaf| leaf.is_call)
            .flat_map(|leaf| &self.runtime.code[leaf.node].operands);
        let remainders: Vec<Value> =
            calls.filter_map(|&argument| self.remainder_of(argument)).collect();
        for text in remainders.iter().chain(&self.start.familiar) {
            let (runtime, operands) =
                (&mut self.runtime, text.as_pair().map_or(text, |(_, operands)| operands));
            let leaf_of = |name| {
                leaves
                    .iter()
                    .find(|leaf| leaf.variable.is_some_and(|it| runtime.code.spelling(it) == name))
            };
            let variables: Option<Vec<&Leaf>> =
                operands.parts().filter_map(Value::as_symbol).map(leaf_of).collect();
            let Some(variables) = variables.filter(|it| !it.is_empty() && leaves.len() < most)
            else {
                continue;
            };
            let Ok(node) = runtime.compile(text, &scope, false) else { continue };
            let node = *runtime.written.entry(text.clone()).or_insert(node);
            let values = (0..variables[0].values.len()).map(|row| {
                let bound =
                    variables.iter().filter_map(|leaf| Some((leaf.variable?, leaf.values[row])));
                let environment = bound.fold(Environment::EMPTY, |outer, (name, value)| {
                    outer.with(&mut runtime.heap, name, value)
                });
                runtime.evaluate(node, environment, &[], 64).unwrap_or(Datum::FAILED)
            });
            let uses = variables.iter().fold(0, |uses, leaf| uses | leaf.uses);
            leaves.push(Leaf {
                uses,
                origin: Origin::Any,
                ..Leaf::new(node, LENGTH, values.collect())
            });
        }
    }
}
