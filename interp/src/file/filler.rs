//! Fills the parts of a language file's program that no example reaches.
//!
//! A language file has no grammar but its `evalo`, so that is asked what it accepts in each place.

use annai_kanren::{Answer, Atom, Limits, Relation, Value};

const MAX_STEPS: u64 = 1000;
const MAX_MEMORY: usize = 32 << 20;
/// How many of the pairs around a hole are tried as programs of their own.
const MAX_SURROUNDINGS: usize = 16;

const INPUT: Atom = Atom::Unknown(u32::MAX);
const OUTPUT: Atom = Atom::Unknown(u32::MAX - 1);

/// `program` with the smallest term that `evalo` accepts in each open place. `input` is an
/// example's, which tells the names that are in scope.
pub(super) fn fill(evalo: &Relation, program: &Value, input: &Value) -> Value {
    let mut filled = program.clone();
    loop {
        let Some(hole) = filled.unknowns().next() else { return filled };
        let filler = filler(evalo, &filled, hole, input).map_or(Value::NIL, |it| close(&it, input));
        filled = substitute(&filled, |unknown| (unknown == hole).then(|| filler.clone()));
    }
}

/// A hole in dead code is judged by the forms just around it, and at last as a whole program.
fn filler(evalo: &Relation, program: &Value, hole: u32, input: &Value) -> Option<Answer> {
    let term = Value::from(Atom::Unknown(hole));
    let contexts = [program.clone()].into_iter().chain(surroundings(program, &term));
    contexts.chain([term.clone()]).find_map(|context| {
        [input.clone(), INPUT.into()].into_iter().find_map(|input| {
            let limits =
                Limits { steps: Some(MAX_STEPS), memory: Some(MAX_MEMORY), ..Limits::default() };
            let call = vec![context.clone(), input, OUTPUT.into()];
            evalo.query(term.clone(), vec![call]).ok()?.smallest_filler(limits)
        })
    })
}

/// The pairs of `program` that hold `hole`, innermost first.
fn surroundings(program: &Value, hole: &Value) -> Vec<Value> {
    let (mut path, mut pending) = (Vec::new(), vec![(program, 0)]);
    while let Some((part, depth)) = pending.pop() {
        path.truncate(depth);
        if part == hole {
            break;
        } else if let Some((car, cdr)) = part.as_pair() {
            path.push(part);
            pending.extend([(cdr, depth + 1), (car, depth + 1)]);
        }
    }
    path.into_iter().rev().take(MAX_SURROUNDINGS).cloned().collect()
}

/// The filler with a constant of the right type wherever the relation takes any.
fn close(filler: &Answer, input: &Value) -> Value {
    let excluded: Vec<Value> =
        filler.disequalities.iter().flatten().map(|it| it.1.clone()).collect();
    let is_allowed = |constant: &Value| {
        !excluded.contains(constant) && filler.absences.iter().all(|absence| absence.0 != *constant)
    };
    substitute(&filler.term, |unknown| {
        let unknown = Value::from(Atom::Unknown(unknown));
        if filler.symbols.contains(&unknown) {
            let names = input.parts().filter(|part| part.as_symbol().is_some()).cloned();
            names.chain((0..).map(|number| Value::symbol(&format!("x{number}")))).find(is_allowed)
        } else if filler.strings.contains(&unknown) {
            (0..).map(|length| Value::string(&"a".repeat(length))).find(is_allowed)
        } else {
            (0_i64..).map(Value::from).find(is_allowed)
        }
    })
}

/// `term` with each unknown replaced that `value_of` has a value for.
pub(super) fn substitute(term: &Value, value_of: impl Fn(u32) -> Option<Value>) -> Value {
    term.map_atoms(|atom| {
        let value = if let Atom::Unknown(unknown) = atom { value_of(*unknown) } else { None };
        value.unwrap_or_else(|| atom.clone().into())
    })
}
