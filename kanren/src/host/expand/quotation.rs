//! `quote` and `quasiquote`.

use super::scope::{as_alias, is_named, strip};
use super::{Expander, Outcome, Task, standard};
use crate::data::Value;
use crate::data::code::Operation;

impl Expander<'_, '_> {
    pub(super) fn quote(&mut self, datum: &Value) -> Outcome {
        let (mut size, mut has_alias) = (0, false);
        for part in datum.parts() {
            self.context.tick()?;
            size += 1;
            has_alias |= part.as_atom().and_then(as_alias).is_some();
        }
        if has_alias {
            self.grow(size)?;
            self.emit_constant(datum.map_atoms(|atom| strip(atom).clone().into()));
        } else {
            self.emit_constant(datum.clone());
        }
        Ok(())
    }

    pub(super) fn template(&mut self, form: &Value, depth: usize) -> Outcome {
        let Some((head, tail)) = form.as_pair() else { return self.quote(form) };
        let tail_depth = match (marked("unquote", form), marked("unquote-splicing", form)) {
            (Some(operand), _) if depth == 1 => return self.expression(operand.clone(), false),
            (_, Some(_)) if depth == 1 => return Err(self.expected("a list around `,@`", form)),
            (None, None) => depth + usize::from(marked("quasiquote", form).is_some()),
            _ => depth - 1,
        };
        let rest = Task::Template(tail.clone(), tail_depth);
        match marked("unquote-splicing", head).filter(|_| tail_depth == 1) {
            Some(items) if tail.is_nil() => self.schedule([Task::value_of(items)]),
            Some(items) => {
                self.visit(head);
                let (append, call) = (standard("append"), Task::Emit(Operation::Call(2)));
                self.schedule([Task::value_of(&append), Task::value_of(items), rest, call]);
            }
            None => {
                let first = Task::Template(head.clone(), tail_depth);
                self.schedule([first, rest, Task::Emit(Operation::Cons)]);
            }
        }
        Ok(())
    }
}

/// The operand, if `form` is `(mark operand)`.
pub(super) fn marked<'a>(mark: &str, form: &'a Value) -> Option<&'a Value> {
    let (head, tail) = form.as_pair()?;
    let (operand, rest) = tail.as_pair()?;
    (is_named(head, mark) && rest.is_nil()).then_some(operand)
}
