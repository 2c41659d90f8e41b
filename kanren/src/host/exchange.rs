//! Passes terms between a search and the evaluator, in the middle of a branch.

use rustc_hash::FxHashMap;

use super::{Interruption, PAIR_BYTES};
use crate::data::{Atom, Value};
use crate::language::LoadErrorKind::EscapedVariable;
use crate::limits::Stop;
use crate::store::{Store, Tag, Term};

/// An unbound variable goes out as the [`Atom::Unknown`] of its number, and is in `variables` until
/// the next call.
///
/// A recursion along a table would copy all that is left of it at each step. So `values` and
/// `terms` pair up the ground pairs that have crossed, until the collector moves them.
#[derive(Default)]
pub(super) struct Exchange {
    variables: FxHashMap<u32, Term>,
    values: FxHashMap<Term, Value>,
    terms: FxHashMap<usize, Term>,
    collections: u64,
}

/// What remains of a copy, last first.
enum Step<T> {
    Copy(T),
    /// Joins the last two copies, which are the halves of this pair.
    Join(T),
}

impl Exchange {
    /// The value of `term`, after this many `collections` in all.
    pub(super) fn export(
        &mut self,
        store: &mut Store,
        term: Term,
        collections: u64,
    ) -> Result<Value, Stop> {
        if collections != self.collections {
            *self = Self { collections, ..Self::default() };
        }
        self.variables.clear();
        let (mut steps, mut copies, mut bytes) = (vec![Step::Copy(term)], Vec::new(), 0);
        while let Some(step) = steps.pop() {
            let copy = match step {
                Step::Copy(term) => match store.walk(term) {
                    term if term.is_variable() => {
                        self.variables.insert(store.heap.number_of(term), term);
                        Atom::Unknown(store.heap.number_of(term)).into()
                    }
                    term if term.is_atom() => store.heap.atoms.resolve(term).into(),
                    term if self.values.contains_key(&term) => self.values[&term].clone(),
                    term => {
                        let [car, cdr] = store.heap.load(term);
                        steps.extend([Step::Join(term), Step::Copy(cdr), Step::Copy(car)]);
                        continue;
                    }
                },
                Step::Join(term) => {
                    bytes += PAIR_BYTES;
                    if bytes > store.meter.max_memory() / 2 || !store.tick() {
                        return Err(store.meter.halt(Stop::MemoryLimit));
                    }
                    let [car, cdr] = last_two(&mut copies);
                    let pair = Value::cons(car, cdr);
                    self.remember(term, &pair);
                    pair
                }
            };
            copies.push(copy);
        }
        Ok(copies.swap_remove(0))
    }

    pub(super) fn import(
        &mut self,
        store: &mut Store,
        value: &Value,
    ) -> Result<Term, Interruption> {
        let (mut steps, mut copies) = (vec![Step::Copy(value)], Vec::new());
        while let Some(step) = steps.pop() {
            let copy = match step {
                Step::Copy(Value::Atom(Atom::Unknown(number))) => {
                    *self.variables.get(number).ok_or(EscapedVariable)?
                }
                Step::Copy(Value::Atom(atom)) => store.heap.atoms.intern(atom),
                Step::Copy(value @ Value::Pair(pair)) => {
                    let known = value.address().and_then(|address| self.terms.get(&address));
                    let Some(&term) = known else {
                        steps.extend([
                            Step::Join(value),
                            Step::Copy(&pair.cdr),
                            Step::Copy(&pair.car),
                        ]);
                        continue;
                    };
                    term
                }
                Step::Join(value) => {
                    store.tick();
                    store.meter.status()?;
                    let [car, cdr] = last_two(&mut copies);
                    let pair = store.heap.cons(car, cdr);
                    self.remember(pair, value);
                    pair
                }
            };
            copies.push(copy);
        }
        Ok(copies[0])
    }

    fn remember(&mut self, term: Term, value: &Value) {
        if let Some(address) = value.address().filter(|_| term.is(Tag::GroundPair)) {
            self.terms.insert(address, term);
            self.values.insert(term, value.clone());
        }
    }
}

fn last_two<T>(copies: &mut Vec<T>) -> [T; 2] {
    let (second, first) = (copies.pop(), copies.pop());
    [first, second].map(|half| half.expect("both halves were copied"))
}
