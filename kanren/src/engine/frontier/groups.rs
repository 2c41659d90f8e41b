//! Splits constraints into groups that share no variable, and so can be solved apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::store::{Store, Tag, Term};

/// Some constraints, with the variables of the goal that they can reach.
#[derive(Default)]
pub(super) struct Group {
    pub(super) constraints: Vec<Term>,
    pub(super) holes: Vec<Term>,
}

/// A union-find over constraints, in which a leader is the first constraint of its group.
///
/// `owners` gives the first constraint that reached each variable and each pair with a variable in
/// it, and `None` for a pair whose variables have all been bound, since sharing that links nothing.
struct Partition {
    leaders: Vec<usize>,
    owners: FxHashMap<Term, Option<usize>>,
}

enum Visit {
    Enter(Term),
    /// Leaves a pair, which was entered when this many open parts had been met.
    Leave(Term, usize),
}

/// The groups in order of their first constraints, or nothing if there is just one.
pub(super) fn independent_groups(store: &Store, goal: Term, constraints: &[Term]) -> Vec<Group> {
    if constraints.len() < 2 {
        return Vec::new();
    }
    let mut partition =
        Partition { leaders: (0..constraints.len()).collect(), owners: FxHashMap::default() };
    for (index, &constraint) in constraints.iter().enumerate() {
        partition.claim(store, index, constraint);
    }
    let mut groups: Vec<Group> = Vec::new();
    let mut group_of = vec![0; constraints.len()];
    for (index, &constraint) in constraints.iter().enumerate() {
        let leader = partition.leader(index);
        if leader == index {
            group_of[leader] = groups.len();
            groups.push(Group::default());
        }
        group_of[index] = group_of[leader];
        groups[group_of[index]].constraints.push(constraint);
    }
    if groups.len() < 2 {
        return Vec::new();
    }
    for hole in variables_in(store, goal) {
        if let Some(&Some(owner)) = partition.owners.get(&hole) {
            groups[group_of[owner]].holes.push(hole);
        }
    }
    groups
}

impl Partition {
    /// Joins a constraint with those that reach any of its variables. Disequalities and absences
    /// lead on from a variable to others.
    fn claim(&mut self, store: &Store, index: usize, constraint: Term) {
        let inputs = store.heap.suspended_inputs(constraint);
        let mut pending: Vec<Visit> = inputs.iter().map(|&input| Visit::Enter(input)).collect();
        let mut open_parts = 0;
        while let Some(visit) = pending.pop() {
            let part = match visit {
                Visit::Enter(part) => store.walk(part),
                Visit::Leave(pair, before) => {
                    self.owners.insert(pair, (open_parts > before).then_some(index));
                    continue;
                }
            };
            if part.is_ground() {
                continue;
            }
            match self.owners.get(&part) {
                Some(None) => continue,
                Some(&Some(owner)) => self.unite(owner, index),
                None if part.is_variable() => {
                    self.owners.insert(part, Some(index));
                    pending.extend(linked_to(store, part).map(Visit::Enter));
                }
                None => {
                    let [car, cdr] = store.heap.load(part);
                    pending.extend([
                        Visit::Leave(part, open_parts),
                        Visit::Enter(cdr),
                        Visit::Enter(car),
                    ]);
                    continue;
                }
            }
            open_parts += 1;
        }
    }

    fn leader(&mut self, mut index: usize) -> usize {
        while self.leaders[index] != index {
            self.leaders[index] = self.leaders[self.leaders[index]];
            index = self.leaders[index];
        }
        index
    }

    fn unite(&mut self, left: usize, right: usize) {
        let (left, right) = (self.leader(left), self.leader(right));
        self.leaders[left.max(right)] = left.min(right);
    }
}

/// The terms that hold an unbound variable's disequalities and absences.
fn linked_to(store: &Store, variable: Term) -> impl Iterator<Item = Term> {
    store.heap.fields_after(store.entry(variable), 0).iter().copied()
}

/// The unbound variables of a term, once each. Those that their constraints mention count too,
/// since a value for one of them changes what an answer must say.
pub(super) fn variables_in(store: &Store, term: Term) -> Vec<Term> {
    let (mut variables, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![term]);
    while let Some(part) = pending.pop().map(|part| store.walk(part)) {
        if part.is(Tag::Pair) && seen.insert(part) {
            pending.extend(store.heap.load::<2>(part));
        } else if part.is_variable() && seen.insert(part) {
            variables.push(part);
            pending.extend(linked_to(store, part));
        }
    }
    variables
}
