//! From forms to stack code, in one pass that expands macros hygienically and resolves each name.
//!
//! Forms are plain values. A name that a macro introduces is an [`Alias`](crate::data::Alias), which means what the
//! name meant where the macro was defined, unless the expansion itself binds it.

mod body;
mod expressions;
mod functions;
mod goals;
mod library;
mod namespace;
mod patterns;
mod quotation;
mod rules;
mod scope;
mod top_level;

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use functions::{Level, Local, Member};
pub(crate) use library::is_racket_name;
pub(crate) use namespace::{Dialect, Namespace};
use namespace::{Meaning, Special};
use scope::Scopes;
pub(crate) use scope::standard;
pub(crate) use top_level::Statement;

use super::{Context, Interruption, PAIR_BYTES};
use crate::data::code::{Operation, Unit};
use crate::data::{Atom, Place, Realm, Value};
use crate::host::LoadErrorKind::Expected;
use crate::syntax::Places;

type Outcome<T = ()> = Result<T, Interruption>;

/// What remains to be compiled. `is_tail` marks an expression whose value the function returns.
enum Task {
    Expression {
        form: Value,
        is_tail: bool,
    },
    Body {
        forms: Value,
        is_tail: bool,
    },
    /// Data under this many quasiquotes.
    Template(Value, usize),
    Emit(Operation),
    /// The three points of a conditional: after its test, between its branches, and at its end.
    Branch,
    Else,
    Join,
    /// Enters a scope that binds these names to the values on the stack.
    Let(Vec<Atom>),
    LeaveScope,
    /// Pops the value of a variable that a body defines.
    Initialize(u32),
    /// Starts functions that share their captures. With no variables, one closure is pushed.
    BeginGroup(Vec<Member>),
    BeginFunction(u32, Member),
    EndFunction,
    EndGroup(Vec<u32>),
}

/// Compiles one top-level form. `tasks` is done from its end, each at its own place.
pub(crate) struct Expander<'a, 'b> {
    namespace: &'a mut Namespace,
    context: &'a mut Context<'b>,
    places: &'a Places,
    realm: Realm,
    form: Value,
    /// The names that follow a `set!` anywhere in `form`.
    assigned: OnceCell<FxHashSet<Arc<str>>>,
    place: Option<Place>,
    tasks: Vec<(Task, Option<Place>)>,
    scopes: Scopes,
    levels: Vec<Level>,
    /// One for each of the unit's variables.
    locals: Vec<Local>,
    /// The skips whose distances are not known yet.
    skips: Vec<usize>,
    unit: Unit,
    /// The pairs that macros have made and the operations that have been emitted.
    size: usize,
}

impl<'a, 'b> Expander<'a, 'b> {
    pub(crate) fn new(
        namespace: &'a mut Namespace,
        context: &'a mut Context<'b>,
        places: &'a Places,
        form: Value,
    ) -> Self {
        let (assigned, place, tasks, scopes, levels, locals, skips, unit) = Default::default();
        let (realm, size) = (Realm::User, 0);
        Self {
            namespace,
            context,
            places,
            realm,
            form,
            assigned,
            place,
            tasks,
            scopes,
            levels,
            locals,
            skips,
            unit,
            size,
        }
    }

    fn perform_tasks(&mut self) -> Outcome {
        while let Some((task, place)) = self.tasks.pop() {
            self.place = place;
            self.perform(task)?;
        }
        Ok(())
    }

    fn perform(&mut self, task: Task) -> Outcome {
        self.grow(1)?;
        match task {
            Task::Expression { form, is_tail } => self.expression(form, is_tail)?,
            Task::Body { forms, is_tail } => self.body(&forms, is_tail)?,
            Task::Template(form, depth) => self.template(&form, depth)?,
            Task::Emit(operation) => self.emit(operation),
            Task::Branch => self.begin_skip(Operation::SkipIfFalse(0)),
            Task::Else => {
                self.end_skip(1);
                self.begin_skip(Operation::Skip(0));
            }
            Task::Join => self.end_skip(0),
            Task::Let(names) => self.bind_values(names)?,
            Task::LeaveScope => self.scopes.leave(),
            Task::Initialize(variable) => self.initialize(variable),
            Task::BeginGroup(members) => self.begin_group(members),
            Task::BeginFunction(index, member) => self.begin_function(index, member)?,
            Task::EndFunction => self.end_function(),
            Task::EndGroup(variables) => self.end_group(&variables),
        }
        Ok(())
    }

    /// Arranges for `tasks` to be done next, in order.
    fn schedule(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        self.tasks.extend(tasks.into_iter().rev().map(|task| (task, self.place.clone())));
    }

    /// Counts work and memory, since a macro may expand for ever.
    fn grow(&mut self, size: usize) -> Outcome {
        self.size += size;
        self.context.make_room(self.size * PAIR_BYTES / 2)?;
        self.context.tick()
    }

    /// Whether to refuse what Racket does. Files for other Schemes may rely on their leniency.
    fn is_strict(&self) -> bool {
        self.namespace.dialect == Dialect::Racket
    }

    /// Moves to the place of `form`, if it was written and not generated.
    fn visit(&mut self, form: &Value) {
        if let Some(place) = self.places.of(form) {
            self.place = Some(place);
        }
    }

    fn expected(&mut self, what: &'static str, form: &Value) -> Interruption {
        self.visit(form);
        Expected(what).into()
    }
}

impl Task {
    fn value_of(form: &Value) -> Self {
        Self::Expression { form: form.clone(), is_tail: false }
    }
}

/// A list of `items` that goes on with `rest`.
fn prepend(
    items: impl IntoIterator<Item = Value, IntoIter: DoubleEndedIterator>,
    rest: Value,
) -> Value {
    items.into_iter().rfold(rest, |rest, item| Value::cons(item, rest))
}
