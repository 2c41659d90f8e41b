//! Pre-tests: a few read-only looks at a `conde`'s inputs, which rule out doomed clauses together.

use smallvec::SmallVec;

use super::pattern::import;
use super::{Operand, Register};
use crate::data::AtomType;
use crate::engine::compile::Goal;
use crate::engine::store::{Heap, Store, Tag, Term};

const MAX_PROBES: usize = 32;
/// Steps from a register to the deepest part that is looked at.
const MAX_DEPTH: usize = 6;

/// A set of clauses, with the first in the lowest bit.
type Mask = u32;

/// Finds which of up to [`Self::WIDTH`] clauses may succeed. It never rules out one that could.
///
/// `probes` form trees in prefix order: after a probe come those that look inside its pair.
pub(crate) struct Selector {
    all: Mask,
    probes: Box<[Probe]>,
}

/// A look at one part of one input, with the clauses that survive each thing that it can be.
struct Probe {
    source: Source,
    depth: u8,
    /// The number of probes that look inside this part.
    inside: u8,
    /// The clauses that this probe or one inside it can rule out.
    concerns: Mask,
    if_pair: Mask,
    if_atom: SmallVec<[(Term, Mask); 2]>,
    if_other_atom: [Mask; 4],
    comparisons: Box<[Comparison]>,
}

#[derive(Clone, Copy)]
enum Source {
    Register(Register),
    /// The car (0) or cdr (1) of the pair that the latest probe one level up found.
    Half(u8),
}

/// The clauses that survive if a part is the same as another input, and if it cannot be.
struct Comparison {
    register: Register,
    if_same: Mask,
    if_different: Mask,
}

/// What one clause needs of one part. The operand is an atom or an input.
#[derive(Clone, Copy)]
enum Need {
    Pair,
    Type(AtomType),
    Same(Operand),
    Different(Operand),
}

/// An input and the halves that lead from it to a part. Paths sort in prefix order.
type Path = (Register, SmallVec<[u8; MAX_DEPTH]>);
type Needs = std::collections::BTreeMap<Path, Vec<(Mask, Need)>>;

impl Selector {
    /// A mask must fit in the payload of a term.
    pub(crate) const WIDTH: usize = 24;

    pub(super) fn passing(clause_count: usize) -> Self {
        Self { all: (1 << clause_count) - 1, probes: Box::default() }
    }

    /// A selector for clauses that begin with the goals in `heads`.
    pub(super) fn new<'a>(
        constants: &mut Heap,
        inputs: &[Register],
        heads: impl ExactSizeIterator<Item = &'a [&'a Goal]>,
    ) -> Self {
        let all = Self::passing(heads.len()).all;
        let mut survey = Survey { constants, inputs, needs: Needs::new() };
        for (index, head) in heads.enumerate() {
            head.iter().for_each(|goal| survey.goal(1 << index, goal));
        }
        let mut needs: Vec<_> = survey.needs.into_iter().collect();
        // Shallow parts are kept first, so a probe is never kept without the one above it.
        needs.sort_by_key(|(path, _)| path.1.len());
        needs.truncate(MAX_PROBES);
        needs.sort_by(|left, right| left.0.cmp(&right.0));
        let mut probes: Box<[Probe]> =
            needs.iter().map(|(path, needs)| Probe::new(path, needs)).collect();
        for index in 0..probes.len() {
            let depth = probes[index].depth;
            let inside = probes[index + 1..].iter().take_while(|probe| probe.depth > depth);
            probes[index].inside = inside.count() as u8;
        }
        Self { all, probes }
    }

    /// The clauses that may succeed. Testing ends when one is left, since running it tests it too.
    #[inline(always)]
    pub(crate) fn select(&self, store: &Store, registers: &[Term]) -> Mask {
        let mut live = self.all;
        let mut pairs = [[Term::NIL; 2]; 8];
        let mut index = 0;
        while let Some(probe) = self.probes.get(index) {
            index += 1;
            if live & probe.concerns == 0 {
                index += usize::from(probe.inside);
                continue;
            }
            let depth = usize::from(probe.depth);
            let part = store.walk(match probe.source {
                Source::Register(register) => registers[register as usize],
                Source::Half(half) => pairs[depth.wrapping_sub(1) % 8][usize::from(half) % 2],
            });
            if part.is_pair() {
                live &= probe.if_pair;
                pairs[depth % 8] = store.heap.load(part);
            } else {
                index += usize::from(probe.inside);
                if part.is_atom() {
                    live &= probe.survivors_of(part);
                }
            }
            for comparison in &probe.comparisons {
                live &=
                    comparison.survivors(part, store.walk(registers[comparison.register as usize]));
            }
            if live & live.wrapping_sub(1) == 0 {
                break;
            }
        }
        live
    }
}

impl Probe {
    fn new((register, halves): &Path, needs: &[(Mask, Need)]) -> Self {
        let survivors = |fails: &dyn Fn(Need) -> bool| {
            !needs
                .iter()
                .filter(|(_, need)| fails(*need))
                .fold(0, |doomed, (clause, _)| doomed | clause)
        };
        let mut operands: Vec<Operand> = Vec::new();
        for (_, need) in needs {
            if let Need::Same(operand) | Need::Different(operand) = need
                && !operands.contains(operand)
            {
                operands.push(*operand);
            }
        }
        let atoms = operands.iter().filter(|operand| operand.0.is_atom());
        let comparison = |&operand: &Operand| {
            Some(Comparison {
                register: operand.as_register()? as Register,
                if_same: survivors(
                    &|need| matches!(need, Need::Different(other) if other == operand),
                ),
                if_different: survivors(
                    &|need| matches!(need, Need::Same(other) if other == operand),
                ),
            })
        };
        Self {
            source: halves.last().map_or(Source::Register(*register), |&half| Source::Half(half)),
            depth: halves.len() as u8,
            inside: 0,
            concerns: !survivors(&|_| true),
            if_pair: survivors(&Need::rejects_pairs),
            if_atom: atoms
                .map(|atom| {
                    (atom.0, survivors(&|need| need.rejects(atom.0.atom_type(), Some(atom.0))))
                })
                .collect(),
            if_other_atom: AtomType::ALL
                .map(|atom_type| survivors(&|need| need.rejects(atom_type, None))),
            comparisons: operands.iter().filter_map(comparison).collect(),
        }
    }

    #[inline]
    fn survivors_of(&self, atom: Term) -> Mask {
        match self.if_atom.iter().find(|(known, _)| *known == atom) {
            Some(&(_, survivors)) => survivors,
            None => self.if_other_atom[atom.atom_type() as usize],
        }
    }
}

impl Comparison {
    #[inline]
    fn survivors(&self, left: Term, right: Term) -> Mask {
        let both_known = left.tag() <= Tag::Pair && right.tag() <= Tag::Pair;
        if left == right {
            self.if_same
        } else if both_known && (left.is_atom() || right.is_atom()) {
            self.if_different
        } else {
            Mask::MAX
        }
    }
}

impl Need {
    fn rejects_pairs(self) -> bool {
        match self {
            Self::Type(_) => true,
            Self::Same(operand) => operand.0.is_atom(),
            Self::Pair | Self::Different(_) => false,
        }
    }

    /// Whether an atom of this type fails. `atom` is `None` for one that no clause mentions.
    fn rejects(self, atom_type: AtomType, atom: Option<Term>) -> bool {
        match self {
            Self::Pair => true,
            Self::Type(needed) => needed != atom_type,
            Self::Same(operand) => operand.0.is_atom() && atom != Some(operand.0),
            Self::Different(operand) => atom == Some(operand.0),
        }
    }
}

/// Collects what the clauses need of the inputs.
struct Survey<'a> {
    constants: &'a mut Heap,
    inputs: &'a [Register],
    needs: Needs,
}

impl Survey<'_> {
    fn goal(&mut self, clause: Mask, goal: &Goal) {
        let terms: Vec<Term> =
            goal.terms().iter().map(|term| import(self.constants, term)).collect();
        let (subject, other) = match terms[..] {
            [left, right] if self.input(left).is_none() => (right, left),
            [left, right] => (left, right),
            [only] => (only, only),
            _ => return,
        };
        let Some(register) = self.input(subject) else { return };
        let path = (register, SmallVec::new());
        match goal {
            Goal::Equal(..) => self.pattern(clause, path, other),
            Goal::Differ(..) if self.is_comparable(other) => {
                self.note(clause, path, Need::Different(Operand(other)))
            }
            Goal::Typed(atom_type, _) => self.note(clause, path, Need::Type(*atom_type)),
            _ => {}
        }
    }

    fn pattern(&mut self, clause: Mask, path: Path, pattern: Term) {
        let mut pending = vec![(path, pattern)];
        while let Some((path, part)) = pending.pop() {
            if self.is_comparable(part) {
                self.note(clause, path, Need::Same(Operand(part)));
            } else if part.is_pair() {
                if path.1.len() < MAX_DEPTH {
                    for (half, part) in (0..).zip(self.constants.load::<2>(part)) {
                        pending
                            .push(((path.0, path.1.iter().copied().chain([half]).collect()), part));
                    }
                }
                self.note(clause, path, Need::Pair);
            }
        }
    }

    fn note(&mut self, clause: Mask, path: Path, need: Need) {
        let needs = self.needs.entry(path).or_default();
        if needs.len() < 2 * Selector::WIDTH {
            needs.push((clause, need));
        }
    }

    /// The register of a variable that exists before the clause starts.
    fn input(&self, term: Term) -> Option<Register> {
        let register = Operand(term).as_register()? as Register;
        self.inputs.binary_search(&register).is_ok().then_some(register)
    }

    fn is_comparable(&self, term: Term) -> bool {
        term.is_atom() || self.input(term).is_some()
    }
}
