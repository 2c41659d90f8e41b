//! `for/list` and its kin.

use std::sync::Arc;

use annai_kanren::Value;

use super::bindings::pairs;
use super::{Compiled, Compiler, Position, Role, Scope, as_call, as_keyword, items, unsupported};
use crate::eval::{ForClause, Form, LoopHead, Name, NodeId, Sequence};
use crate::library::{Loop, function, instantiate};
use crate::value::{Datum, Procedure};

/// What stands between a comprehension and its body, outermost first.
enum Layer {
    /// Clauses that run side by side, each with its start.
    Clauses(Vec<(ForClause, NodeId)>),
    Guard(NodeId),
}

impl Compiler<'_> {
    pub(super) fn comprehension(
        &mut self,
        form: &Value,
        keyword: &str,
        operands: &[&Value],
        scope: &Scope,
    ) -> Compiled {
        let (is_nested, mut inner) = (keyword.starts_with("for*"), scope.clone());
        let result = keyword.split_once('/').map_or("", |(_, result)| result);
        let (accumulator, clauses, body) = match (result, operands) {
            ("fold", [accumulators, clauses, body @ ..]) => {
                let [[name, initial]] = pairs(accumulators)?[..] else {
                    return Err(unsupported(accumulators));
                };
                (Some((self.name(name)?, self.later(initial, scope))), clauses, body)
            }
            ("list" | "sum" | "product" | "and" | "or", [clauses, body @ ..]) => {
                (None, clauses, body)
            }
            _ => return Err(unsupported(form)),
        };
        inner.own_bindings =
            if accumulator.is_some() { scope.bindings.len() } else { scope.own_bindings };
        let layers = self.layers(&items(clauses)?, is_nested, &mut inner)?;
        accumulator.iter().for_each(|&(name, _)| self.bind(&mut inner, name, Role::Data));
        let body = self.later_body(body, &inner);
        let kind = match result {
            "fold" => Loop::Fold,
            "and" => Loop::All,
            "or" => Loop::Any,
            _ => Loop::Map,
        };
        let node = self.nest(kind, layers, accumulator, body);
        Ok(match result {
            "sum" | "product" => {
                let function = if result == "sum" { function!("+") } else { function!("*") };
                let function =
                    self.constant(Datum::procedure(Procedure::Library(function.index() as u32)));
                self.add(Form::Spread, &[function, node])
            }
            _ => node,
        })
    }

    /// Reads the clauses, and adds their variables to `scope`.
    fn layers(
        &mut self,
        mut clauses: &[&Value],
        is_nested: bool,
        scope: &mut Scope,
    ) -> Compiled<Vec<Layer>> {
        let (mut layers, mut outer) = (Vec::new(), scope.clone());
        while let [clause, rest @ ..] = clauses {
            if let (Some(keyword @ ("when" | "unless")), [test, rest @ ..]) =
                (as_keyword(clause), rest)
            {
                let test = self.later_at(test, scope, Position::Test);
                layers.push(Layer::Guard(if keyword == "when" {
                    test
                } else {
                    self.library(function!("not"), &[test])
                }));
                clauses = rest;
                continue;
            }
            if is_nested || !matches!(layers.last(), Some(Layer::Clauses(_))) {
                layers.push(Layer::Clauses(Vec::new()));
                outer = scope.clone();
            }
            let [name, source] = items(clause)?[..] else { return Err(unsupported(clause)) };
            let (name, (sequence, start)) = (self.name(name)?, self.sequence(source, &outer));
            if let Some(Layer::Clauses(parallel)) = layers.last_mut() {
                parallel.push((ForClause { name, sequence }, start));
            }
            let origin = outer.origin(&mut self.runtime.code, source);
            scope.bind(name, origin.map_or(Role::Data, |(whole, _)| Role::PartOf(whole)));
            clauses = rest;
        }
        Ok(layers)
    }

    fn sequence(&mut self, sequence: &Value, scope: &Scope) -> (Sequence, NodeId) {
        let (head, operands) = as_call(sequence).unwrap_or_default();
        match (head, &operands[..]) {
            ("in-naturals", []) => (Sequence::Naturals, self.constant(Datum::count(0))),
            ("in-naturals", [start]) => (Sequence::Naturals, self.later(start, scope)),
            ("in-list", [list]) => (Sequence::LongerList, self.later(list, scope)),
            ("in-range", bounds) => {
                let bounds: Vec<NodeId> =
                    bounds.iter().map(|bound| self.later(bound, scope)).collect();
                (Sequence::Items, self.library(function!("range"), &bounds))
            }
            ("in-string" | "in-inclusive-range", _) => {
                let function = if head == "in-string" { "string->list" } else { "inclusive-range" };
                let operands: Vec<Value> = operands.into_iter().cloned().collect();
                (Sequence::Items, self.later(&instantiate(function, &operands), scope))
            }
            _ => (Sequence::Items, self.later(sequence, scope)),
        }
    }

    /// Wraps `body` in its layers, from the inside out.
    fn nest(
        &mut self,
        mut kind: Loop,
        layers: Vec<Layer>,
        accumulator: Option<(Name, NodeId)>,
        mut body: NodeId,
    ) -> NodeId {
        if kind == Loop::Map && !matches!(layers.last(), Some(Layer::Clauses(_))) {
            (kind, body) = (Loop::AppendMap, self.library(function!("list"), &[body]));
        }
        let skipped = match (kind, accumulator) {
            (_, Some((name, _))) => self.runtime.code.variable(name),
            (Loop::All | Loop::Any, _) => self.constant(Datum::boolean(kind == Loop::All)),
            _ => self.constant(Datum::NIL),
        };
        for (depth, layer) in layers.into_iter().enumerate().rev() {
            body = match layer {
                Layer::Guard(test) => self.add(Form::If, &[test, body, skipped]),
                Layer::Clauses(clauses) => {
                    let (clauses, mut operands): (Vec<ForClause>, Vec<NodeId>) =
                        clauses.into_iter().unzip();
                    operands.extend(
                        accumulator.map(|(_, initial)| if depth == 0 { initial } else { skipped }),
                    );
                    operands.push(body);
                    let head = LoopHead { clauses, accumulator: accumulator.map(|(name, _)| name) };
                    self.add(Form::Loop(kind, Arc::new(head)), &operands)
                }
            };
            kind = if kind == Loop::Map { Loop::AppendMap } else { kind };
        }
        body
    }
}
