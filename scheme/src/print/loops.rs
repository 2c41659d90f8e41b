//! Rewrites comprehensions as `map`, `filter` and their kin, where those say the same.

use annai_kanren::{Atom, Value};

use super::tidy::{Tidier, mentions};
use crate::library::{as_call, instantiate, keyword};

/// A comprehension's clause: a variable and its sequence.
type Clause<'a> = [&'a Value; 2];

fn is_list(clause: &Clause) -> bool {
    !matches!(as_call(clause[1]), Some(("in-naturals" | "in-list", _)))
}

impl Tidier<'_> {
    pub(super) fn rewrite_loop(&self, expression: &Value) -> Option<Value> {
        match as_call(expression).filter(|(head, _)| self.grammar.can_write(head))? {
            (head @ ("for/list" | "for/sum" | "for/and" | "for/or"), operands)
                if operands.len() == 2 =>
            {
                self.comprehension(head, &operands[0].as_list()?, operands[1])
            }
            ("lambda", operands) if operands.len() == 2 && operands[0].as_symbol().is_some() => {
                let (_, applied) = as_call(operands[1]).filter(|(head, _)| *head == "apply")?;
                (applied[1..] == [operands[0]]).then(|| applied[0].clone())
            }
            ("lambda", operands) if operands.len() == 2 => {
                // `(lambda (x) (f x))` is `f`, unless that is syntax.
                let (function, arguments) = operands[1].as_pair()?;
                let is_procedure = !matches!(function.as_symbol()?, "and" | "or" | "if" | "quote");
                (is_procedure && arguments == operands[0] && !mentions(operands[0], function))
                    .then(|| function.clone())
            }
            ("let", operands) if operands.len() == 3 => {
                (!mentions(operands[2], operands[0])).then(|| operands[2].clone())
            }
            _ => None,
        }
    }

    fn comprehension(&self, head: &str, clauses: &[&Value], body: &Value) -> Option<Value> {
        let (clauses, guard) = match clauses {
            [all @ .., Value::Atom(Atom::Keyword(_)), guard] => (all, Some(*guard)),
            _ => (clauses, None),
        };
        let all: Vec<Clause> = clauses
            .iter()
            .map(|clause| clause.as_list()?.try_into().ok())
            .collect::<Option<_>>()?;
        let is_used = |clause: &Clause| {
            mentions(body, clause[0]) || guard.is_some_and(|guard| mentions(guard, clause[0]))
        };
        let used: Vec<Clause> = all
            .iter()
            .enumerate()
            .filter(|(index, clause)| *index == 0 || is_used(clause))
            .map(|(_, clause)| *clause)
            .collect();
        let (function, result) = match (head, guard) {
            ("for/list", None) => ("map", body),
            ("for/and", None) => ("andmap", body),
            ("for/or", None) => ("ormap", body),
            ("for/sum", Some(guard)) => ("count", guard),
            ("for/list", Some(guard)) if used.len() == 1 && body == used[0][0] => ("filter", guard),
            ("for/list", Some(guard))
                if used.len() == 1 && self.may_write(&instantiate("(map filter)", &[])) =>
            {
                let operands = [used[0][0], used[0][1], guard, body].map(Value::clone);
                return Some(instantiate(
                    "(map (lambda ($0) $3) (filter (lambda ($0) $2) $1))",
                    &operands,
                ));
            }
            _ => ("", body),
        };
        if used.iter().all(is_list)
            && !function.is_empty()
            && self.may_write(&Value::symbol(function))
        {
            let lambda = instantiate(
                "lambda",
                &[Value::list(used.iter().map(|clause| clause[0].clone())), result.clone()],
            );
            let lists = used.iter().map(|clause| clause[1].clone());
            return Some(instantiate(
                function,
                &[lambda].into_iter().chain(lists).collect::<Vec<_>>(),
            ));
        }
        let kept = used.iter().map(|clause| Value::list(clause.map(Value::clone)));
        let clauses =
            kept.chain(guard.into_iter().flat_map(|guard| [keyword("when"), guard.clone()]));
        (used.len() < all.len())
            .then(|| instantiate(head, &[Value::list(clauses.collect::<Vec<_>>()), body.clone()]))
    }
}
