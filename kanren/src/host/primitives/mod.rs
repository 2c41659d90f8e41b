//! The procedures that are written in Rust. Those that build long lists or call other procedures
//! are in the library instead, where the evaluator can count their time and memory.

mod data;
mod effects;
mod numbers;
mod text;

use std::fmt::Write;

pub(crate) use text::{format, written};

use super::{Context, Interruption};
use crate::data::{Kind, Value};
use crate::host::LoadErrorKind::{Unsupported, WrongType};

type Outcome<T = Value> = Result<T, Interruption>;
pub(super) type Compute = fn(&mut Context, &[Value]) -> Outcome;

/// No bound on the number of arguments.
const MANY: usize = usize::MAX;

/// A procedure, which is only called with a number of arguments within `arity`.
pub(crate) struct Builtin {
    pub(super) name: &'static str,
    pub(super) arity: (usize, usize),
    pub(super) sight: Sight,
    pub(super) action: Action,
}

/// What a procedure's result depends on, which decides whether it can be called ahead of time.
#[derive(Clone, Copy)]
pub(super) enum Sight {
    /// It passes a logic variable on untouched, or fails on it.
    Blind,
    /// What its arguments are, but not what they contain.
    Surface,
    /// All that its arguments contain.
    Depth,
    /// When it is called.
    World,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Compute(Compute),
    Apply,
    Run,
}

static CONTROL: [Builtin; 2] = [
    Builtin { name: "apply", arity: (2, MANY), sight: Sight::Blind, action: Action::Apply },
    Builtin { name: "%run", arity: (2, 2), sight: Sight::World, action: Action::Run },
];

static TABLES: [&[Builtin]; 5] =
    [&CONTROL, data::TABLE, numbers::TABLE, text::TABLE, effects::TABLE];

/// The procedure with this name.
pub(crate) fn builtin(name: &str) -> Option<Value> {
    TABLES.iter().zip(0..).find_map(|(rows, table)| {
        let row = rows.iter().position(|builtin| builtin.name == name)?;
        Some(Value::object(Kind::Builtin([table, row as u8])))
    })
}

impl Builtin {
    #[inline]
    pub(super) fn at([table, row]: [u8; 2]) -> &'static Self {
        &TABLES[usize::from(table)][usize::from(row)]
    }
}

impl Sight {
    const fn of(self, name: &'static str, arity: (usize, usize), compute: Compute) -> Builtin {
        Builtin { name, arity, sight: self, action: Action::Compute(compute) }
    }
}

/// A complaint about an argument. The evaluator fills in the procedure's name.
fn expected(expected: &'static str, found: &Value) -> Interruption {
    WrongType { name: String::new(), expected, found: excerpt(found) }.into()
}

/// A refusal of a call that has a result in Racket.
fn unsupported(name: &str, given: &[Value]) -> Interruption {
    let call = Value::cons(Value::symbol(name), Value::list(given.iter().cloned()));
    Unsupported(excerpt(&call)).into()
}

pub(super) fn list_argument(list: &Value) -> Outcome<Vec<&Value>> {
    let (mut items, mut rest) = (Vec::new(), list);
    while let Some((item, tail)) = rest.as_data_pair() {
        items.push(item);
        rest = tail;
    }
    if rest.is_nil() { Ok(items) } else { Err(expected("a list", list)) }
}

fn index_argument(index: &Value) -> Outcome<usize> {
    let natural = index.as_i64().and_then(|index| index.try_into().ok());
    natural.ok_or_else(|| expected("an integer, 0 or more", index))
}

/// The start of a value's written form, for a message.
pub(crate) fn excerpt(value: &Value) -> String {
    const MAX_BYTES: usize = 200;
    struct Start(String);
    impl Write for Start {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            let fitting = text.floor_char_boundary(MAX_BYTES - self.0.len());
            self.0.push_str(&text[..fitting]);
            if fitting == text.len() { Ok(()) } else { Err(std::fmt::Error) }
        }
    }
    let mut start = Start(String::new());
    if write!(start, "{value}").is_err() { start.0 + "..." } else { start.0 }
}
