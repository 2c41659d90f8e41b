//! Compiles the top-level definitions of a problem, and says where one is at fault.

use annai_kanren::{Atom, Document, Form as Syntax, Place, Source, Value};
use annai_problem::ProblemErrorKind::{MisplacedHole, OutsideScheme, Undefined};
use annai_problem::{Definition, HOLE, ProblemError};

use super::Refusal;
use crate::eval::{Form, NodeId, Runtime};

/// The place of the first form within `outer` that reads as `value`.
fn locate(outer: &Place, value: &Value) -> Place {
    let Ok(document) = Document::read(&Source::new("<form>", outer.text())) else {
        return outer.clone();
    };
    let mut pending: Vec<Syntax> = document.forms().collect();
    let wanted = value.map_atoms(|atom| match atom {
        Atom::Unknown(_) => Value::symbol(HOLE),
        _ => atom.clone().into(),
    });
    while let Some(form) = pending.pop() {
        if *form.value() == wanted {
            let (offset, span) = (outer.span().start, form.place().span());
            return outer.source().place(offset + span.start..offset + span.end);
        }
        pending.extend(form.as_pair().into_iter().flat_map(|(car, cdr)| [cdr, car]));
    }
    outer.clone()
}

impl Refusal {
    pub(crate) fn within(self, outer: &Place) -> ProblemError {
        match self {
            Self::Undefined(name) => Undefined(name.to_string()).at(locate(outer, &name)),
            Self::Unsupported(form @ Value::Atom(Atom::Unknown(_))) => {
                MisplacedHole.at(locate(outer, &form))
            }
            Self::Unsupported(form) => OutsideScheme.at(locate(outer, &form)),
        }
    }
}

impl Runtime {
    /// Makes each of `definitions` a global, and returns their nodes. `on_compiled` is shown each
    /// form that has been compiled, with its holes numbered.
    pub(crate) fn load(
        &mut self,
        definitions: &[Definition],
        mut on_compiled: impl FnMut(&Value, &Self),
    ) -> Result<Vec<NodeId>, ProblemError> {
        self.host.definitions = definitions
            .iter()
            .filter(|definition| !definition.has_hole())
            .map(Definition::to_string)
            .collect();
        for definition in definitions {
            let (name, placeholder) =
                (self.code.name(definition.name()), self.code.add(Form::Fail, &[]));
            self.code.globals.insert(name, placeholder);
        }
        let define = |definition: &Definition| {
            let (name, node) =
                (self.code.name(definition.name()), self.define(definition, &mut on_compiled)?);
            self.code.globals.insert(name, node);
            Ok(node)
        };
        definitions.iter().map(define).collect()
    }

    /// A definition without holes that cannot be compiled is left to the host Scheme, if that can run it.
    fn define(
        &mut self,
        definition: &Definition,
        on_compiled: &mut impl FnMut(&Value, &Self),
    ) -> Result<NodeId, ProblemError> {
        if let Some(constant) = &definition.constant {
            let value = self.heap.import(constant);
            return Ok(self.code.constant(value));
        }
        let (form, name) =
            (self.number_holes(definition.value()), self.code.name(definition.name()));
        self.compile_definition(&form).inspect(|_| on_compiled(&form, self)).or_else(|refusal| {
            let is_for_host = !definition.has_hole() && matches!(refusal, Refusal::Unsupported(_));
            let value = is_for_host.then(|| self.host_constant(name)).flatten();
            let value = value.ok_or_else(|| refusal.within(definition.place()))?;
            Ok(self.code.constant(value))
        })
    }
}
