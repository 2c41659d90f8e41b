//! What a program with holes computes, and what its expected results say of the holes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Environment, HoleId, Name};
use crate::library::{Flag, FunctionId, Inverse};
use crate::value::{Datum, Heap, Kind, fingerprint, mix};

/// Undoing a call walks its result, so undoing a recursion along a list takes the square of its
/// length. Past this many items, the rest is left to be tested.
const MAX_INVERTED_ITEMS: usize = 1 << 18;

/// An evaluation has reached a hole.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub(crate) hole: HoleId,
    pub(crate) environment: Environment,
    pub(crate) result: Datum,
}

struct Unknown {
    /// The library function whose result this is, with its arguments.
    source: Option<(FunctionId, SmallVec<[Datum; 2]>)>,
    value: Option<Datum>,
    usage: Usage,
}

/// The most that evaluation has done with an unknown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usage {
    Passed,
    Needed,
    Tested,
}

/// The values that wait for holes. An unknown's number is its index in `unknowns`. Visits of a hole
/// that see the same values share their result, by way of `results`.
#[derive(Default)]
pub(crate) struct Unknowns {
    unknowns: Vec<Unknown>,
    pub(crate) visits: Vec<Visit>,
    results: FxHashMap<u64, Datum>,
    /// Whether something is demanded of the holes that the values of their visits do not express.
    is_loose: bool,
    /// Whether an evaluation was cut short, so that some visits are missing.
    pub(crate) is_blocked: bool,
    /// The first hole whose result was called, with the number of arguments unless that varies.
    pub(crate) called: Option<(HoleId, Option<usize>)>,
    /// Whether a hole is taken to give no number but a small integer. That prunes, and proves nothing.
    pub(crate) keeps_to_integers: bool,
}

impl Unknowns {
    pub(crate) fn clear(&mut self) {
        self.unknowns.clear();
        self.visits.clear();
        self.results.clear();
        self.called = None;
        (self.is_loose, self.is_blocked) = (false, false);
    }

    /// Whether any filling that gives each visit its value makes all unifications so far hold.
    pub(crate) fn are_exact(&self) -> bool {
        !self.is_loose && self.unknowns.iter().all(|unknown| unknown.value.is_some())
    }

    fn add(&mut self, source: Option<(FunctionId, SmallVec<[Datum; 2]>)>) -> Datum {
        self.unknowns.push(Unknown { source, value: None, usage: Usage::Passed });
        Datum::unknown(self.unknowns.len() as u32 - 1)
    }

    /// The result of something that cannot go on until a hole is filled.
    pub(super) fn blocked(&mut self) -> Datum {
        (self.is_loose, self.is_blocked) = (true, true);
        self.add(None)
    }

    pub(super) fn note(&mut self, value: Datum, usage: Usage) {
        if let Some(unknown) = value.as_unknown().map(|number| &mut self.unknowns[number]) {
            unknown.usage = unknown.usage.max(usage);
        }
    }

    pub(crate) fn usage(&self, visit: &Visit) -> Usage {
        let unknown = visit.result.as_unknown().map(|number| &self.unknowns[number]);
        unknown
            .filter(|unknown| unknown.value.is_none())
            .map_or(Usage::Needed, |unknown| unknown.usage)
    }

    /// Notes that `procedure` has been given `count` arguments, if it is the result of a hole.
    pub(super) fn note_call(&mut self, procedure: Datum, count: usize) {
        let visits = self.visits.iter().rev().take_while(|_| procedure.is_unknown());
        let Some(visit) = visits.into_iter().find(|visit| visit.result == procedure) else {
            return;
        };
        let (hole, earlier) = self.called.get_or_insert((visit.hole, Some(count)));
        earlier.take_if(|earlier| *hole == visit.hole && *earlier != count);
    }

    pub(super) fn derived(&mut self, function: FunctionId, arguments: &[Datum]) -> Datum {
        arguments.iter().for_each(|&argument| self.note(argument, Usage::Needed));
        self.add(Some((function, arguments.into())))
    }

    /// The result of `hole`, which can see the variables in `names`.
    pub(super) fn visit(
        &mut self,
        heap: &Heap,
        hole: HoleId,
        names: &[Name],
        environment: Environment,
    ) -> Datum {
        let values: SmallVec<[Datum; 8]> =
            names.iter().map(|&name| self.current(environment.get(heap, name))).collect();
        self.is_loose |= !values.iter().all(|value| value.is_known());
        let key = mix(fingerprint(values), hole.0.into());
        if let Some(&result) = self.results.get(&key) {
            return self.current(result);
        }
        let result = self.add(None);
        self.results.insert(key, result);
        self.visits.push(Visit { hole, environment, result });
        result
    }

    /// The value that an unknown has been given, or else `value` itself.
    pub(crate) fn current(&self, value: Datum) -> Datum {
        value.as_unknown().and_then(|number| self.unknowns[number].value).unwrap_or(value)
    }

    /// Each visit, with the value that it has been given or else its unknown.
    pub(crate) fn wants(&self) -> Vec<(Visit, Datum)> {
        self.visits.iter().map(|&visit| (visit, self.current(visit.result))).collect()
    }

    /// Gives the unknowns in `value` what makes it `expected`, or finds that nothing can.
    pub(crate) fn unify(&mut self, heap: &mut Heap, value: Datum, expected: Datum) -> Option<()> {
        let (mut pending, mut items): (Equations, _) = (smallvec::smallvec![(value, expected)], 0);
        while let Some((value, expected)) = pending.pop() {
            let value = self.current(value);
            if value.is_known() {
                if !value.equals(expected) {
                    return None;
                }
            } else if let Some(number) = value.as_unknown() {
                self.unknowns[number].value = Some(expected);
                let Some((function, arguments)) = self.unknowns[number].source.take() else {
                    continue;
                };
                items += heap.length(expected).unwrap_or(0);
                if items > MAX_INVERTED_ITEMS {
                    self.is_loose = true;
                } else {
                    self.undo(heap, (function, &arguments), expected, &mut pending)?;
                }
            } else {
                pending.extend(heap.halves(value)?.into_iter().zip(heap.halves(expected)?));
            }
        }
        Some(())
    }

    /// Adds to `pending` what follows from a call having `result`, or finds that it cannot.
    fn undo(
        &mut self,
        heap: &mut Heap,
        (function, arguments): (FunctionId, &[Datum]),
        result: Datum,
        pending: &mut Equations,
    ) -> Option<()> {
        let arguments: SmallVec<[Datum; 4]> =
            arguments.iter().map(|&argument| self.current(argument)).collect();
        if function.inverse == Inverse::Concatenation
            && arguments.iter().filter(|list| !list.is_list()).count() < 2
        {
            pending.extend(arguments.iter().copied().zip(segments(heap, &arguments, result)?));
            return Some(());
        }
        match invert(heap, function, &arguments, result) {
            Some(equation) if equation.1 != Datum::ANY => pending.push(equation),
            None if self.keeps_to_integers || !is_numerical(function, &arguments, result) => {
                return None;
            }
            _ => self.is_loose = true,
        }
        Some(())
    }
}

/// Values, each with what it must be.
type Equations = SmallVec<[(Datum, Datum); 8]>;

/// What each of `lists` must be for their concatenation to be `whole`. All but one at most are
/// proper lists, and so have a known length.
fn segments(heap: &mut Heap, lists: &[Datum], mut whole: Datum) -> Option<SmallVec<[Datum; 4]>> {
    let known: usize = lists.iter().filter_map(|&list| heap.length(list)).sum();
    let other = heap.items(whole).count().checked_sub(known)?;
    let mut segments = SmallVec::new();
    for &list in &lists[..lists.len().checked_sub(1)?] {
        let length = heap.length(list).unwrap_or(other);
        segments.push(heap.take(whole, length)?);
        whole = heap.drop(whole, length)?;
    }
    segments.push(whole);
    Some(segments)
}

/// Whether a call might give `result` by way of fractions, floats or large integers.
fn is_numerical(function: FunctionId, arguments: &[Datum], result: Datum) -> bool {
    function.is(Flag::ARITHMETIC)
        && arguments.iter().all(|argument| argument.is_unknown() || argument.is_number())
        && (result.is_number() || arguments.iter().all(|argument| argument.is_known()))
}

/// A value and what it must be for a call to give `result`, which is [`Datum::ANY`] if that is not
/// settled. `None` if no arguments like these give it, as far as small integers go.
fn invert(
    heap: &mut Heap,
    function: FunctionId,
    arguments: &[Datum],
    result: Datum,
) -> Option<(Datum, Datum)> {
    let mut open = (0..arguments.len()).filter(|&index| !arguments[index].is_known());
    let Some(position) = open.next() else {
        return Some((function.apply(heap, arguments)?, result));
    };
    let is_unsettled = open.next().is_some()
        || arguments.iter().chain([&result]).any(|value| value.is(Kind::Number));
    let wanted = if is_unsettled {
        Datum::ANY
    } else {
        function.inverse.argument(heap, arguments, position, result)?
    };
    Some((arguments[position], wanted))
}
