//! Passes terms between a search and the evaluator, in the middle of a branch.

use rustc_hash::FxHashMap;

use crate::data::{Atom, Value};
use crate::engine::Stop;
use crate::engine::store::{Store, Term};
use crate::host::LoadErrorKind::EscapedVariable;
use crate::host::{Interruption, PAIR_BYTES};

/// An unbound variable goes out as the [`Atom::Unknown`] of its number, and is in `variables` until
/// the next call.
#[derive(Default)]
pub(super) struct Exchange {
    variables: FxHashMap<u32, Term>,
}

/// Most calls are small enough to cross without a stack on the heap.
type Stack<T> = smallvec::SmallVec<[T; 16]>;

/// What remains of a copy, last first.
enum Step<T> {
    Copy(T),
    /// Joins the last two copies, which are the halves of this pair.
    Join(T),
}

impl Exchange {
    pub(super) fn export(&mut self, store: &mut Store, term: Term) -> Result<Value, Stop> {
        self.variables.clear();
        let (mut steps, mut copies, mut bytes) =
            (Stack::from_iter([Step::Copy(term)]), Stack::new(), 0);
        while let Some(step) = steps.pop() {
            let copy = match step {
                Step::Copy(term) => match store.walk(term) {
                    term if term.is_variable() => {
                        self.variables.insert(store.heap.number_of(term), term);
                        Atom::Unknown(store.heap.number_of(term)).into()
                    }
                    term if term.is_atom() => store.heap.atoms.resolve(term).into(),
                    term => match store.heap.origins.value_of(term) {
                        Some(value) => value.clone(),
                        None => {
                            let [car, cdr] = store.heap.load(term);
                            steps.extend([Step::Join(term), Step::Copy(cdr), Step::Copy(car)]);
                            continue;
                        }
                    },
                },
                Step::Join(term) => {
                    bytes += PAIR_BYTES;
                    if bytes > store.meter.max_memory() / 2 || !store.tick() {
                        return Err(store.meter.halt(Stop::MemoryLimit));
                    }
                    let [car, cdr] = last_two(&mut copies);
                    let pair = Value::cons(car, cdr);
                    store.heap.origins.add(term, &pair);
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
        let (mut steps, mut copies) = (Stack::from_iter([Step::Copy(value)]), Stack::new());
        while let Some(step) = steps.pop() {
            let copy = match step {
                Step::Copy(Value::Atom(Atom::Unknown(number))) => {
                    *self.variables.get(number).ok_or(EscapedVariable)?
                }
                Step::Copy(Value::Atom(atom)) => store.heap.atoms.intern(atom),
                Step::Copy(value @ Value::Pair(pair)) => {
                    let Some(term) = store.heap.origins.term_of(value) else {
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
                    store.heap.origins.add(pair, value);
                    pair
                }
            };
            copies.push(copy);
        }
        Ok(copies[0])
    }
}

fn last_two<T>(copies: &mut Stack<T>) -> [T; 2] {
    let (second, first) = (copies.pop(), copies.pop());
    [first, second].map(|half| half.expect("both halves were copied"))
}
