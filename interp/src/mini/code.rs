//! Compiled expressions, and what a name can mean.

use annai_kanren::{Place, Value};
use annai_problem::Definition;
use rustc_hash::FxHashMap;

/// One step of an expression in postfix order: it pops its operands and pushes its result.
/// `Lambda` and `Return` nest in pairs, as do `Let` and `EndLet`.
#[derive(Clone)]
pub(super) enum Instruction {
    Constant(Value),
    /// The variable that lies this many bindings out. A later parameter is further in.
    Local(usize),
    /// The top-level definition with this number.
    Global(usize),
    Hole(Place),
    Car,
    Cdr,
    Cons,
    /// Appends two lists, for the `,@` at this place.
    Splice(Place),
    List(usize),
    /// A function whose body is the next `length` instructions, of which the last is `Return`.
    Lambda {
        parameters: Vec<String>,
        length: usize,
    },
    Return,
    /// Calls the function that lies under this many arguments.
    Call(usize),
    Let(Vec<String>),
    EndLet(usize),
}

/// A form or function of Racket that needs no definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    Quote,
    Quasiquote,
    Lambda,
    Let,
    Car,
    Cdr,
    Cons,
    List,
}

impl Builtin {
    pub(super) const ALL: [Self; 8] = {
        use Builtin::{Car, Cdr, Cons, Lambda, Let, List, Quasiquote, Quote};
        [Quote, Quasiquote, Lambda, Let, Car, Cdr, Cons, List]
    };

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Quote => "quote",
            Self::Quasiquote => "quasiquote",
            Self::Lambda => "lambda",
            Self::Let => "let",
            Self::Car => "car",
            Self::Cdr => "cdr",
            Self::Cons => "cons",
            Self::List => "list",
        }
    }

    /// How it is written, for messages.
    pub(super) fn usage(self) -> &'static str {
        match self {
            Self::Quote => "`(quote DATUM)`",
            Self::Quasiquote => "`(quasiquote DATUM)`, with no other quasiquote inside",
            Self::Lambda => "`(lambda (NAME ...) EXPRESSION)`",
            Self::Let => "`(let ([NAME EXPRESSION] ...) EXPRESSION)`",
            Self::Car => "`(car PAIR)`",
            Self::Cdr => "`(cdr PAIR)`",
            Self::Cons => "`(cons HEAD TAIL)`",
            Self::List => "`(list ITEM ...)`",
        }
    }
}

/// What a name stands for outside every function.
#[derive(Clone)]
pub(super) enum Meaning {
    Builtin(Builtin),
    Constant(Value),
    Definition(usize),
}

impl Meaning {
    pub(super) fn of(name: &str, globals: &Globals) -> Option<Self> {
        globals.get(name).cloned().or_else(|| Self::standard(name))
    }

    pub(super) fn of_definition(definition: &Definition, number: usize) -> Self {
        definition.constant.clone().map_or(Self::Definition(number), Self::Constant)
    }

    /// What `name` means in Racket before anything is defined.
    fn standard(name: &str) -> Option<Self> {
        match name {
            "null" | "empty" => Some(Self::Constant(Value::NIL)),
            "true" | "false" => Some(Self::Constant((name == "true").into())),
            "λ" => Some(Self::Builtin(Builtin::Lambda)),
            _ => Builtin::ALL.into_iter().find(|builtin| builtin.name() == name).map(Self::Builtin),
        }
    }
}

/// The names that a problem defines. They shadow the standard ones.
pub(super) type Globals = FxHashMap<String, Meaning>;
