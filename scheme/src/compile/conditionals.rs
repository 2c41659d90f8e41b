//! `if`, `cond`, `case`, `when`, `unless`, `and` and `or`.

use annai_kanren::Value;

use super::{Compiled, Compiler, Position, Scope, items, unsupported};
use crate::eval::{Form, NodeId};
use crate::library::function;
use crate::value::Datum;

impl Compiler<'_> {
    pub(super) fn conditional(
        &mut self,
        form: &Value,
        parts: &[&Value],
        scope: &Scope,
        position: Position,
    ) -> Compiled {
        match (parts[0].as_symbol().unwrap_or_default(), &parts[1..]) {
            ("if", [test, yes, no]) => {
                let inner = scope.after_test(&mut self.runtime.code, test);
                let test = self.later_at(test, scope, Position::Test);
                let [yes, no] = [yes, no].map(|branch| self.later_at(branch, &inner, position));
                Ok(self.add(Form::If, &[test, yes, no]))
            }
            (keyword @ ("when" | "unless"), [test, body @ ..]) => {
                let test = self.later_at(test, scope, Position::Test);
                let mut branches = [self.later_body(body, scope), self.void()?];
                branches.rotate_left(usize::from(keyword == "unless"));
                Ok(self.add(Form::If, &[test, branches[0], branches[1]]))
            }
            ("and", operands) => Ok(self.connective(Form::And, operands, scope, position)),
            ("or", operands) => Ok(self.connective(Form::Or, operands, scope, position)),
            ("cond", clauses) => self.cond(clauses, scope),
            ("case", [subject, clauses @ ..]) => self.case(subject, clauses, scope),
            _ => Err(unsupported(form)),
        }
    }

    /// What a conditional gives when no branch is taken. No check can expect it.
    fn void(&mut self) -> Compiled {
        self.literal(&annai_kanren::Atom::Keyword("void".into()).into())
    }

    fn connective(
        &mut self,
        form: Form,
        operands: &[&Value],
        scope: &Scope,
        position: Position,
    ) -> NodeId {
        let is_and = matches!(form, Form::And);
        let (mut scope, mut nodes) = (scope.clone(), Vec::new());
        for (index, operand) in operands.iter().enumerate() {
            let is_test = is_and && index + 1 < operands.len();
            nodes.push(self.later_at(
                operand,
                &scope,
                if is_test { Position::Test } else { position },
            ));
            scope = scope.after_test(&mut self.runtime.code, operand);
        }
        self.connect(form, nodes)
    }

    /// The `and` or the `or` of any number of nodes.
    pub(super) fn connect(&mut self, form: Form, nodes: Vec<NodeId>) -> NodeId {
        let joined =
            nodes.into_iter().rev().reduce(|rest, node| self.add(form.clone(), &[node, rest]));
        joined.unwrap_or_else(|| self.constant(Datum::boolean(matches!(form, Form::And))))
    }

    /// The branch of the first test that holds, or else `otherwise`. A test without a branch is
    /// its own.
    pub(super) fn first_branch(
        &mut self,
        arms: &[(NodeId, Option<NodeId>)],
        otherwise: NodeId,
    ) -> NodeId {
        arms.iter().rfold(otherwise, |others, &(test, branch)| match branch {
            Some(branch) => self.add(Form::If, &[test, branch, others]),
            None => self.add(Form::Or, &[test, others]),
        })
    }

    fn cond(&mut self, clauses: &[&Value], scope: &Scope) -> Compiled {
        let (mut scope, mut arms) = (scope.clone(), Vec::new());
        for clause in clauses {
            let parts = items(clause)?;
            let (&test, body) = parts.split_first().ok_or_else(|| unsupported(clause))?;
            let inner = scope.after_test(&mut self.runtime.code, test);
            arms.push(match body {
                _ if test.as_symbol() == Some("else") => {
                    (self.constant(Datum::TRUE), Some(self.later_body(body, &scope)))
                }
                [] => (self.later(test, &scope), None),
                [arrow, receiver] if arrow.as_symbol() == Some("=>") => {
                    // The test is pure, so the receiver may be given a second evaluation of it.
                    let (test, receiver) = (self.later(test, &scope), self.later(receiver, &inner));
                    (test, Some(self.add(Form::Call, &[receiver, test])))
                }
                _ => (
                    self.later_at(test, &scope, Position::Test),
                    Some(self.later_body(body, &inner)),
                ),
            });
            scope = inner;
        }
        let otherwise = self.void()?;
        Ok(self.first_branch(&arms, otherwise))
    }

    fn case(&mut self, subject: &Value, clauses: &[&Value], scope: &Scope) -> Compiled {
        let (name, inner) =
            (self.runtime.code.temporary(), scope.after_test(&mut self.runtime.code, subject));
        let (variable, mut arms) = (self.runtime.code.variable(name), Vec::new());
        for clause in clauses {
            let parts = items(clause)?;
            let (&data, body) = parts.split_first().ok_or_else(|| unsupported(clause))?;
            let test = match data.as_symbol() {
                Some("else") => self.constant(Datum::TRUE),
                _ => {
                    let data = self.literal(data)?;
                    self.library(function!("member"), &[variable, data])
                }
            };
            arms.push((test, Some(self.later_body(body, &inner))));
        }
        let (subject, otherwise) = (self.later(subject, scope), self.void()?);
        let branches = self.first_branch(&arms, otherwise);
        Ok(self.bound(&[(name, subject)], branches))
    }
}
