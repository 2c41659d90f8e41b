//! Why an evaluation has failed, and whether it would fail in Racket too.

use annai_kanren::{Atom, LoadErrorKind, Program};

use super::{Name, NodeId, PRELUDE_PREFIX, Runtime};
use crate::library::FunctionId;
use crate::value::Datum;

/// How much of a value is looked at.
const MAX_PARTS: usize = 80;

/// What has ended an evaluation. It is cheap to record, since most that a search tries fails.
pub(super) enum Fault {
    Raised,
    /// The function has failed on the values from this index on.
    Library(FunctionId, usize),
    /// What a function of the host has raised, if it could be called at all.
    Host(Name, Option<Box<LoadErrorKind>>),
    /// A `lambda` is given this many arguments.
    Arity(NodeId, usize),
    NoFunction(Datum),
    NoList(Datum),
}

/// What went wrong, as a phrase.
#[derive(Clone)]
pub(crate) enum Diagnosis {
    /// It goes wrong in Racket as well.
    Certain(String),
    /// It may be this library that falls short.
    Gap(String),
    /// It has not ended with this much fuel, which proves nothing.
    Slow(usize),
}

use Diagnosis::{Certain, Gap};

impl Runtime {
    /// Explains the latest evaluation, which has given `result` and should have given something else.
    pub(crate) fn diagnose(&mut self, result: Option<Datum>) -> Diagnosis {
        match (result, std::mem::replace(&mut self.fault, Fault::Raised)) {
            (_, fault) if self.may_blame_currying(result, &fault) => {
                Gap("`curry` gives a function that takes all other arguments in one call".into())
            }
            (Some(result), _) if result.is_known() => {
                Certain(format!("at best it gives {}", self.show(result)))
            }
            (Some(_), _) => Certain("no result of the sketch has this form".into()),
            (_, Fault::Raised) => Certain(
                "it raises an error, finds no clause of a `match`, or uses a name too early".into(),
            ),
            (_, Fault::Library(function, first)) => self.replay(function, first),
            (_, Fault::Host(name, error)) => {
                judge(self.code.spelling(name), error.map(|error| *error))
            }
            (_, Fault::Arity(lambda, count)) => self.wrong_arity(lambda, count),
            (_, Fault::NoFunction(value)) => Certain(format!("it calls {}", self.show(value))),
            (_, Fault::NoList(value)) if matches!(self.heap.atom(value), Some(Atom::Object(_))) => {
                Gap("a sketch can loop only over lists, numbers and strings".into())
            }
            (_, Fault::NoList(value)) => {
                Certain(format!("it takes {} for a list", self.show(value)))
            }
        }
    }

    /// Racket's `curry` goes by a function's arity, and the prelude's does not.
    fn may_blame_currying(&mut self, result: Option<Datum>, fault: &Fault) -> bool {
        let names =
            ["curry", "curryr"].map(|name| self.code.name(&format!("{PRELUDE_PREFIX}{name}")));
        let holds_function = |value| self.heap.parts(value).take(MAX_PARTS).any(Datum::is_closure);
        names.iter().any(|name| self.code.globals.contains_key(name))
            && result
                .map_or(matches!(fault, Fault::NoFunction(_) | Fault::Arity(..)), holds_function)
    }

    /// Asks the host whether a call that has failed here fails there.
    fn replay(&mut self, function: FunctionId, first: usize) -> Diagnosis {
        if function.is_idiom() {
            return Certain(
                "it maps over lists of different lengths, or over what is no list".into(),
            );
        }
        let (name, arguments) = (self.code.name(function.text), self.values[first..].to_vec());
        judge(function.text, self.ask_host(name, &arguments).err().flatten())
    }

    fn wrong_arity(&self, lambda: NodeId, count: usize) -> Diagnosis {
        let spelling = self.code.global_spelling(lambda);
        let complaint = |name: &str| format!("{name} does not take {count} argument(s)");
        match spelling.map(|whole| (whole, whole.strip_prefix(PRELUDE_PREFIX))) {
            Some((_, Some(name))) => Gap(complaint(&format!("`{name}`"))),
            Some((name, None)) => Certain(complaint(&format!("`{name}`"))),
            None => Certain(complaint("a function")),
        }
    }

    fn show(&self, value: Datum) -> String {
        let is_short = self.heap.size(value, MAX_PARTS) < MAX_PARTS;
        match self.heap.export(value) {
            Some(value) if is_short => format!("`{value}`"),
            Some(_) => "another long list".into(),
            None => "something that holds a function".into(),
        }
    }
}

/// What it means that the host's function `name` has raised `error`, or else could not help.
fn judge(name: &str, error: Option<LoadErrorKind>) -> Diagnosis {
    let Some(error) = error else {
        return Gap(format!("a sketch cannot call `{name}` on these arguments"));
    };
    match &error {
        // Racket has more optional arguments, and complex numbers.
        LoadErrorKind::WrongArity { name, expected, found }
            if found > expected && Program::is_racket_name(name) =>
        {
            Gap(error.to_string())
        }
        LoadErrorKind::WrongType { name, .. } if name == "sqrt" => Gap(error.to_string()),
        LoadErrorKind::UnboundVariable(_) | LoadErrorKind::Unsupported(_) => Gap(error.to_string()),
        _ => Certain(error.to_string()),
    }
}
