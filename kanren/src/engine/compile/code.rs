//! The register code that relations compile to.
//!
//! A call puts its arguments in the first registers. Each other variable of the relation has a
//! register of its own, and temporaries come after those.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Selector;
use crate::data::{AtomType, Globals, Kind, Primitive};
use crate::engine::store::{Heap, Tag, Term};

pub(crate) type Register = u32;
pub(crate) type BlockId = u32;
pub(crate) type SiteId = u32;

/// A relation and all that it calls. It never changes, so searches on any thread can share it.
pub(crate) struct Code {
    pub(crate) blocks: Vec<Block>,
    pub(crate) sites: Vec<Site>,
    /// What each [`Match::Split`] builds. A pattern shares one stretch with its parts.
    pub(crate) templates: Vec<Cons>,
    /// The heap that each search starts from.
    pub(crate) constants: Heap,
    /// The atoms that the source mentions, in order of appearance.
    pub(crate) atoms: Vec<Term>,
    pub(crate) register_count: usize,
    /// Present if there are host goals.
    pub(crate) host: Option<Linkage>,
}

/// What compiled code with host goals needs besides.
pub(crate) struct Linkage {
    /// The relation over the captures of each goal that a host goal may return.
    pub(crate) entries: FxHashMap<Kind, SiteId>,
    /// The top-level variables as they were when the code was compiled.
    pub(crate) globals: Globals,
}

impl Code {
    /// The block, and the site, that do nothing but succeed.
    pub(crate) const SUCCEED: u32 = 0;
    /// The block, and the site, that start the relation that was compiled.
    pub(crate) const ENTRY: u32 = 1;

    /// A rough measure of the memory that the code holds.
    pub(crate) fn bytes(&self) -> usize {
        4096 + 512 * self.blocks.len()
    }
}

/// Instructions that run in a row, unless one fails.
#[derive(Default)]
pub(crate) struct Block {
    /// The registers that a frame saves in order to continue here.
    pub(crate) inputs: Box<[Register]>,
    pub(crate) body: Box<[Instruction]>,
    pub(crate) exit: Exit,
}

/// A point where a search can pause: a `conde`, or a relation's entry, which has one clause.
#[derive(Default)]
pub(crate) struct Site {
    pub(crate) name: Arc<str>,
    /// The registers that the clauses use, in order of declaration.
    pub(crate) inputs: Box<[Register]>,
    pub(crate) clauses: Box<[Clause]>,
    /// One for every [`Selector::WIDTH`] clauses.
    pub(crate) selectors: Box<[Selector]>,
    pub(crate) primitive: Option<Primitive>,
}

pub(crate) struct Clause {
    pub(crate) name: Arc<str>,
    pub(crate) block: BlockId,
    /// The pauses that the clause takes before its first test, and so before it fails if doomed.
    pub(crate) pauses: u32,
    /// The sum of `pauses` over the clauses after this one.
    pub(crate) later_pauses: u32,
}

/// A ground term, or a register in the guise of a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operand(pub(crate) Term);

impl Operand {
    pub(crate) fn register(register: Register) -> Self {
        Self(Term::new(Tag::Variable, register))
    }

    #[inline]
    pub(crate) fn as_register(self) -> Option<usize> {
        self.0.is_variable().then(|| self.0.address())
    }
}

pub(crate) enum Instruction {
    /// A `fresh`: one pause, and a number for each variable. Cells are made only when needed.
    Declare {
        first: Register,
        count: u32,
    },
    /// Declares variables, without the pause.
    Reserve {
        first: Register,
        count: u32,
    },
    /// An `==` without pairs.
    Equate(Operand, Operand),
    /// An `==` with pairs.
    Match(Box<[Match]>),
    Build(Box<[Cons]>),
    Differ(Operand, Operand),
    Absent(Operand, Operand),
    Typed(AtomType, Operand),
    /// Gives cells to variables that a goal shares with its continuation, and pushes that.
    Push {
        shared: Box<[Register]>,
        continuation: Continuation,
    },
    /// Moves many variables into one record, so that each later frame saves only that.
    Pack {
        record: Register,
        fields: Box<[Register]>,
    },
    /// Loads each numbered field of a packed record into its register.
    Unpack {
        record: Register,
        fields: Box<[(u32, Register)]>,
    },
}

/// One step of an `==`, taken in the order of a walk over the pattern.
pub(crate) enum Match {
    Unify(Operand, Operand),
    /// If `source` is a pair, takes it apart. If it is a variable, binds it to what `template`
    /// builds last, and skips the steps that would have matched the pair's insides.
    Split {
        source: Operand,
        car: Slot,
        cdr: Slot,
        template: std::ops::Range<u32>,
        skip: u32,
    },
}

/// What becomes of half a pair that is taken apart.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Unify(Operand),
    Load(Register),
}

/// Builds a pair. The `size - 1` conses before it build its parts.
#[derive(Clone, Copy)]
pub(crate) struct Cons {
    pub(crate) target: Register,
    pub(crate) car: Operand,
    pub(crate) cdr: Operand,
    pub(crate) size: u32,
}

/// The rest of a conjunction, which has `stages` goals that can each take a stream of answers.
#[derive(Clone, Copy)]
pub(crate) struct Continuation {
    pub(crate) block: BlockId,
    pub(crate) stages: u32,
}

#[derive(Default)]
pub(crate) enum Exit {
    /// Goes on with the newest continuation.
    #[default]
    Succeed,
    /// A relation's entry is both the block and the site numbered `relation`.
    Call {
        relation: u32,
        arguments: Box<[Operand]>,
        then: Option<Continuation>,
    },
    Choose(SiteId),
    Primitive(SiteId),
    /// Hands the arguments to the host Scheme.
    Host(SiteId),
    /// Runs the first of the site's two clauses as a test. If that has no answer, the newest frame
    /// is dropped and the second runs.
    Commit {
        site: SiteId,
        once: bool,
    },
}
