//! What a row of the library holds, and the words that rows are written in.

use std::ops::RangeInclusive;

use super::signature::{Agreement, Operand};
use super::{Inverse, Loop};
use crate::value::{Datum, Heap, Sort};

/// It is given only as many arguments as its row allows. `None` stands for an error.
pub(super) type Implementation = fn(&mut Heap, &[Datum]) -> Option<Datum>;

pub(super) const MANY: usize = usize::MAX;

/// All that is known of a function. Tables use it only if it has a `signature`.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    /// Racket's name, or an idiom in which `$0`, `$1` and so on stand for the operands. An idiom is
    /// one row, since programmers reach for it as one. Guide files know a row by this text.
    pub(crate) text: &'static str,
    /// What provides the name that the text starts with.
    pub(crate) module: Module,
    pub(crate) signature: &'static [Operand],
    /// Its description length, in units of about half a nat. A variable has 2.
    pub(crate) length: u8,
    /// How early a table tries it, unless a guide says otherwise.
    pub(crate) price: u8,
    pub(crate) code: Code,
    /// The least and the most arguments that the code takes.
    pub(crate) arity: [usize; 2],
    pub(crate) strictness: Strictness,
    pub(crate) inverse: Inverse,
    pub(crate) agreement: Agreement,
    pub(crate) dependence: Dependence,
    /// It is tried only if the examples' lists hold one of these sorts, unless there are none.
    pub(crate) needs: Sort,
    flags: Flag,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Module {
    Base,
    Functions,
    Lists,
    Match,
    Math,
}

#[derive(Clone, Copy)]
pub(crate) enum Code {
    Apply(Implementation),
    /// That of the function which the text starts with, for one number of arguments.
    Variant,
    /// A loop whose body is the one operand. In a sketch, the prelude's function stands for it.
    Loop(Loop),
    And,
    Or,
    If,
    /// The compiler or the prelude has it.
    Elsewhere,
}

/// How much of its arguments a function needs, which matters while holes leave parts unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    Lazy,
    /// The outermost pairs of the first.
    Shallow,
    Strict,
}

/// How a result depends on the first operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dependence {
    Whole,
    /// On only some of the items.
    SomeItems,
    /// On no item.
    NoItem,
    /// It counts items, or gives their positions.
    Count,
    /// It tells whether a number divides another, which arithmetic makes true or false at random.
    Divisibility,
    /// It is a product or a ratio, which may well be of an item and a count.
    Scaled,
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct Flag: u16 {
        /// `--library core` has it.
        const CORE = 1;
        /// Loops over its results are tried unasked.
        const ITERABLE = 1 << 1;
        /// It puts its operands together in a list.
        const BUILDS = 1 << 2;
        /// It divides integers.
        const ROUNDS = 1 << 3;
        const COMPARES = 1 << 4;
        /// Racket's takes any numbers, so the host Scheme computes it for those that the code lacks.
        const ARITHMETIC = 1 << 5;
        /// It is tried only if some result holds a string.
        const MAKES_STRINGS = 1 << 6;
    }
}

impl Module {
    /// What a `require` calls it, unless every file has it.
    pub(super) fn path(self) -> Option<&'static str> {
        match self {
            Self::Base => None,
            Self::Functions => Some("racket/function"),
            Self::Lists => Some("racket/list"),
            Self::Match => Some("racket/match"),
            Self::Math => Some("racket/math"),
        }
    }
}

/// A row of any kind.
pub(super) const fn form(
    text: &'static str,
    module: Module,
    signature: &'static [Operand],
    length: u8,
    code: Code,
) -> Function {
    Function {
        text,
        module,
        signature,
        length,
        price: length,
        code,
        arity: [signature.len(); 2],
        strictness: Strictness::Strict,
        inverse: Inverse::Unknown,
        agreement: Agreement::Free,
        dependence: Dependence::Whole,
        needs: Sort::empty(),
        flags: Flag::empty(),
    }
}

/// A function that answers are built from.
pub(super) const fn row(
    text: &'static str,
    module: Module,
    signature: &'static [Operand],
    length: u8,
    code: Implementation,
) -> Function {
    form(text, module, signature, length, Code::Apply(code))
}

/// A function that only sketches and helpers call.
pub(super) const fn unlisted(
    text: &'static str,
    module: Module,
    count: usize,
    code: Implementation,
) -> Function {
    row(text, module, &[], 0, code).taking(count..=count)
}

pub(super) fn truth(holds: bool) -> Option<Datum> {
    Some(Datum::boolean(holds))
}

impl Function {
    pub(super) const fn taking(self, arity: RangeInclusive<usize>) -> Self {
        Self { arity: [*arity.start(), *arity.end()], ..self }
    }

    pub(super) const fn with(self, flag: Flag) -> Self {
        Self { flags: self.flags.union(flag), ..self }
    }

    pub(super) const fn priced(self, price: u8) -> Self {
        Self { price, ..self }
    }

    pub(super) const fn strict_in(self, strictness: Strictness) -> Self {
        Self { strictness, ..self }
    }

    pub(super) const fn undone(self, inverse: Inverse) -> Self {
        Self { inverse, ..self }
    }

    pub(super) const fn agreeing(self, agreement: Agreement) -> Self {
        Self { agreement, ..self }
    }

    pub(super) const fn on(self, dependence: Dependence) -> Self {
        Self { dependence, ..self }
    }

    pub(super) const fn needing(self, needs: Sort) -> Self {
        Self { needs, ..self }
    }

    #[inline]
    pub(crate) fn is(&self, flag: Flag) -> bool {
        self.flags.contains(flag)
    }

    pub(crate) fn is_idiom(&self) -> bool {
        self.text.starts_with('(')
    }

    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.code, Code::Apply(_))
    }

    pub(crate) fn is_loop(&self) -> bool {
        matches!(self.code, Code::Loop(_))
    }

    #[inline]
    pub(crate) fn takes(&self, count: usize) -> bool {
        (self.arity[0]..=self.arity[1]).contains(&count)
    }

    /// The result for as many arguments as it [takes](Self::takes), or `None` for an error.
    #[inline]
    pub(crate) fn apply(&self, heap: &mut Heap, arguments: &[Datum]) -> Option<Datum> {
        if let Code::Apply(code) = self.code { code(heap, arguments) } else { None }
    }
}
