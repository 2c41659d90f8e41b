//! Finds and compiles every goal that a host goal might evaluate to.

use rustc_hash::FxHashSet;

use super::{Body, Lifter, Outcome, Resolved, placeholders};
use crate::data::code::{Code, Location, Operation};
use crate::data::{Globals, Kind, Value};
use crate::host::walk;

/// A walk over values, the code in them, and the values that this code mentions.
#[derive(Default)]
pub(super) struct Reach {
    values: Vec<Value>,
    addresses: FxHashSet<usize>,
    objects: Vec<Kind>,
    seen: FxHashSet<Kind>,
}

impl Reach {
    pub(super) fn add(&mut self, value: &Value) {
        self.values.push(value.clone());
    }

    /// The code of another goal that is within reach, and the number of its captures.
    fn next_goal(&mut self, globals: &Globals) -> Option<(Kind, usize)> {
        loop {
            while let Some(value) = self.values.pop() {
                walk(&value, &mut self.addresses, |it| {
                    self.objects.extend(it.as_object().cloned())
                });
            }
            let object = match self.objects.pop()? {
                Kind::Relation(constraint) => Kind::Goal(constraint),
                other => other,
            };
            let captures = match &object {
                _ if !self.seen.insert(object.clone()) => None,
                Kind::Goal(constraint) => Some(constraint.arity()),
                Kind::Code(code) => {
                    self.add_mentions(code, globals);
                    let function = code.function();
                    (function.goal.is_some() && !function.is_subgoal).then_some(function.captures)
                }
                _ => None,
            };
            if let Some(captures) = captures {
                return Some((object, captures));
            }
        }
    }

    fn add_mentions(&mut self, code: &Code, globals: &Globals) {
        for operation in code.operations() {
            match *operation {
                Operation::Global(slot) => self.values.extend(globals.get(slot).cloned()),
                Operation::Constant(index) => self.add(&code.unit.0.constants[index as usize]),
                Operation::Close(index)
                | Operation::Capture(Location::Sibling(index))
                | Operation::Load { from: Location::Sibling(index), .. } => {
                    self.objects.push(Kind::Code(code.sibling(index)));
                }
                _ => {}
            }
        }
    }
}

impl Lifter<'_, '_> {
    /// The code of each goal that a host goal might return, with a relation over its captures.
    pub(super) fn add_host_entries(&mut self) -> Outcome<Vec<(Kind, usize)>> {
        let mut entries = Vec::new();
        // Most of these will never run.
        self.strictness = super::Strictness::Lenient;
        let globals = &*self.evaluator.globals;
        self.reach.values.extend(globals.adapter.and_then(|slot| globals.get(slot)).cloned());
        while self.has_host_goals
            && let Some((code, captures)) = self.reach.next_goal(self.evaluator.globals)
        {
            let parameters = self.new_placeholders(captures);
            let goal = Value::closure(code.clone(), Value::list(placeholders(&parameters)));
            let name = Code::of(&goal).map_or_else(|| "constraint".into(), Code::name);
            let body = Body::Resolved(Resolved::Goal(goal));
            entries.push((code, self.add_job(name, parameters, body)));
            self.finish_jobs()?;
        }
        Ok(entries)
    }
}
