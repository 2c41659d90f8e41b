//! Turns a term and its constraints into an [`Answer`], in the simplest form that says the same.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Store, Term};
use crate::data::{Atom, AtomType, Pair, Value, ValueBuilder};
use crate::engine::{Answer, Stop};

/// Variables with the terms that they must not all equal at once. There is at least one.
type Disequality = SmallVec<[(Term, Term); 2]>;

/// A term that must not occur in a variable.
#[derive(Clone, Copy)]
struct Absence {
    absent: Term,
    variable: Term,
}

/// `variables` holds the answer's unbound variables, and a variable's index is its printed number.
struct Reifier<'a> {
    store: &'a mut Store,
    variables: IndexSet<Term, FxBuildHasher>,
    pairs_made: usize,
}

impl Store {
    /// The answer that `term` is in the current state, provided that the `waiting` goals hold.
    pub(crate) fn reify(&mut self, term: Term, waiting: &[Term]) -> Result<Answer, Stop> {
        let mut reifier = Reifier { store: self, variables: IndexSet::default(), pairs_made: 0 };
        let mut answer = Answer::new(reifier.export(term)?);
        answer.waiting =
            waiting.iter().map(|&goal| reifier.export(goal)).collect::<Result<_, _>>()?;
        reifier.add_constraints(&mut answer)?;
        answer.sort_constraints();
        self.meter.status().map(|()| answer)
    }

    /// `term` as a value, without its constraints.
    pub(crate) fn export(&mut self, term: Term) -> Result<Value, Stop> {
        Reifier { store: self, variables: IndexSet::default(), pairs_made: 0 }.export(term)
    }
}

impl Reifier<'_> {
    fn export(&mut self, term: Term) -> Result<Value, Stop> {
        let mut builder = ValueBuilder::default();
        let mut pending: SmallVec<[Term; 32]> = SmallVec::from_slice(&[term]);
        while let Some(part) = pending.pop() {
            let part = self.store.walk(part);
            if part.is_pair() {
                self.count_pair()?;
                let [car, cdr] = self.store.heap.load(part);
                pending.extend([cdr, car]);
                builder.open_pair();
            } else if part.is_variable() {
                builder.push(Atom::Unknown(self.variables.insert_full(part).0 as u32).into());
            } else {
                builder.push(self.store.heap.atoms.resolve(part).into());
            }
        }
        Ok(builder.finish())
    }

    /// A term that shares its parts can be far larger written out than the heap that holds it.
    fn count_pair(&mut self) -> Result<(), Stop> {
        self.pairs_made += 1;
        let bytes = self.pairs_made * (size_of::<Pair>() + 4 * size_of::<usize>());
        if bytes > self.store.meter.max_memory() {
            return Err(self.store.meter.halt(Stop::MemoryLimit));
        }
        self.store.tick();
        self.store.meter.status()
    }

    fn add_constraints(&mut self, answer: &mut Answer) -> Result<(), Stop> {
        for (number, &variable) in self.variables.iter().enumerate() {
            answer.add_type(self.store.constraints_on(variable).atom_type, number as u32);
        }
        let absences = self.collect_absences();
        let mut disequalities = self.collect_disequalities();
        disequalities.retain(|disequality| !self.types_satisfy(disequality));
        for disequality in self.drop_implied(disequalities, &absences) {
            let pairs = disequality.iter().map(|&(left, right)| self.export_pair(left, right));
            answer.disequalities.push(pairs.collect::<Result<_, _>>()?);
        }
        let mut printed = Vec::new();
        for Absence { absent, variable } in absences {
            if !self.store.occurs(variable, absent) {
                printed.push(self.export_pair(absent, variable)?);
            }
        }
        answer.absences = drop_weaker_absences(self.store, &printed)?;
        Ok(())
    }

    fn export_pair(&mut self, left: Term, right: Term) -> Result<(Value, Value), Stop> {
        Ok((self.export(left)?, self.export(right)?))
    }

    /// A constraint on a variable outside the answer can always be met, so it is not shown.
    fn is_visible(&mut self, term: Term) -> bool {
        !self.store.any_variable(term, |variable| !self.variables.contains(&variable))
    }

    /// The absences on untyped variables. On a typed one an absence is just a disequality.
    fn collect_absences(&mut self) -> Vec<Absence> {
        let mut absences = Vec::new();
        for &variable in &self.variables {
            let constraints = self.store.constraints_on(variable);
            if constraints.atom_type == AtomType::Any {
                let absent = self.store.heap.items(constraints.absent);
                absences.extend(absent.map(|absent| Absence { absent, variable }));
            }
        }
        absences.retain(|absence| self.is_visible(absence.absent));
        absences
    }

    fn collect_disequalities(&mut self) -> Vec<Disequality> {
        let mut stored: Vec<[Term; 2]> = Vec::new();
        for &variable in self.variables.iter().rev() {
            let (heap, constraints) = (&self.store.heap, self.store.constraints_on(variable));
            stored.extend(heap.items(constraints.disequalities).map(|sides| heap.load(sides)));
            let atoms = heap.items(constraints.absent).filter(|absent| absent.is_atom());
            stored.extend(atoms.map(|atom| [variable, atom]));
        }
        let mut solved = Vec::new();
        for [left, right] in stored {
            if self.store.solve_disequality(left, right).is_some_and(|sides| self.is_visible(sides))
            {
                let bindings = self.store.trial.iter();
                solved.push(bindings.map(|binding| (binding.variable, binding.value)).collect());
            }
        }
        // Of equal ones the last stays. Removing repeats now spares the pairwise comparison.
        let mut seen = FxHashSet::<Disequality>::default();
        solved.reverse();
        solved.retain(|disequality: &Disequality| {
            !disequality.is_empty() && seen.insert(disequality.clone())
        });
        solved.reverse();
        solved
    }

    fn types_satisfy(&self, disequality: &Disequality) -> bool {
        let type_of = |variable| self.store.constraints_on(variable).atom_type;
        disequality.iter().any(|&(variable, value)| {
            let required = type_of(variable);
            let open = value.is_variable() && [AtomType::Any, required].contains(&type_of(value));
            required != AtomType::Any && !open && value.atom_type() != required
        })
    }

    /// Drops each disequality that an absence implies, or another disequality that is still there.
    fn drop_implied(&mut self, all: Vec<Disequality>, absences: &[Absence]) -> Vec<Disequality> {
        let firsts = all.iter().map(|disequality| disequality[0]);
        let absent = absences.iter().map(|absence| (absence.variable, absence.absent));
        let rivals = Rivals::new(self.store, firsts.chain(absent));
        let mut kept = vec![true; all.len()];
        for (index, disequality) in all.iter().enumerate() {
            // Suppose that this one is violated. It is implied if another then is violated too.
            self.store.trial.clear();
            for &(variable, value) in disequality {
                self.store.unify_on_trial(variable, value);
            }
            kept[index] = !rivals.of(self.store).into_iter().any(|rival| match all.get(rival) {
                Some(other) => rival != index && kept[rival] && self.all_identical(other),
                None => {
                    let Absence { absent, variable } = absences[rival - all.len()];
                    self.all_identical(&[(absent, variable)])
                }
            });
            self.store.end_trial();
        }
        all.into_iter()
            .zip(kept)
            .filter_map(|(disequality, kept)| kept.then_some(disequality))
            .collect()
    }

    fn all_identical(&mut self, pairs: &[(Term, Term)]) -> bool {
        self.store.tick() && pairs.iter().all(|&(left, right)| self.store.identical(left, right))
    }
}

/// Finds the constraints that some bindings could violate, by one pair of each: a variable with
/// the atom that it must not be, or with `None` if it is kept from a variable or a pair.
struct Rivals(FxHashMap<(Term, Option<Term>), SmallVec<[usize; 4]>>);

impl Rivals {
    fn new(store: &Store, pairs: impl Iterator<Item = (Term, Term)>) -> Self {
        let mut index = FxHashMap::<_, SmallVec<_>>::default();
        for (position, (variable, value)) in pairs.enumerate() {
            let value = store.walk(value);
            index.entry((variable, value.is_atom().then_some(value))).or_default().push(position);
            if value.is_variable() {
                index.entry((value, None)).or_default().push(position);
            }
        }
        Self(index)
    }

    /// The rivals of the bindings that are on trial.
    fn of(&self, store: &Store) -> SmallVec<[usize; 16]> {
        let variables = store.trial.iter().map(|binding| binding.variable);
        let keys = variables.flat_map(|bound| [(bound, None), (bound, Some(store.walk(bound)))]);
        keys.filter_map(|key| self.0.get(&key)).flatten().copied().collect()
    }
}

/// Drops repeats, and each absence whose term contains another term absent from the same variable.
fn drop_weaker_absences(
    store: &mut Store,
    absences: &[(Value, Value)],
) -> Result<Vec<(Value, Value)>, Stop> {
    let distinct: IndexSet<&(Value, Value), FxBuildHasher> = absences.iter().collect();
    let mut kept = Vec::new();
    for &(absent, variable) in &distinct {
        // Hashing every part of a long term would take quadratic time; comparing fails early.
        let mut others = distinct.iter().filter(|other| other.1 == *variable && other.0 != *absent);
        let mut contains =
            |other: &Value| absent.parts().any(|part| !store.tick() || part == other);
        if absent.as_pair().is_none() || !others.any(|other| contains(&other.0)) {
            kept.push((absent.clone(), variable.clone()));
        }
        store.meter.status()?;
    }
    Ok(kept)
}
