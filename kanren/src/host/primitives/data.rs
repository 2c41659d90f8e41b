//! Pairs, vectors, records, predicates and equality.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::Sight::{Blind, Depth, Surface, World};
use super::{Builtin, MANY, Outcome, expected, index_argument};
use crate::data::{Atom, Kind, Mutable, Role, Value};
use crate::host::{Context, PAIR_BYTES};

macro_rules! atom_predicate {
    ($name:literal, $pattern:pat) => {
        Surface.of($name, (1, 1), |_, given| Ok(matches!(given[0], Value::Atom($pattern)).into()))
    };
}

pub(super) static TABLE: &[Builtin] = &[
    Blind.of("cons", (2, 2), |_, given| Ok(Value::cons(given[0].clone(), given[1].clone()))),
    Blind.of("car", (1, 1), |_, given| Ok(halves(&given[0])?.0.clone())),
    Blind.of("cdr", (1, 1), |_, given| Ok(halves(&given[0])?.1.clone())),
    Blind.of("list", (0, MANY), |_, given| Ok(Value::list(given.iter().cloned()))),
    Blind.of("length", (1, 1), |context, given| {
        let (length, end) = spine(context, &given[0])?;
        if end.is_nil() { Ok(length.into()) } else { Err(expected("a list", &given[0])) }
    }),
    Blind.of("%list?", (1, 1), |context, given| Ok(is_list(context, &given[0])?.into())),
    Blind.of("identity", (1, 1), |_, given| Ok(given[0].clone())),
    Blind.of("void", (0, MANY), |_, _| Ok(Value::VOID)),
    atom_predicate!("null?", Atom::Nil),
    atom_predicate!("not", Atom::Boolean(false)),
    atom_predicate!("boolean?", Atom::Boolean(_)),
    atom_predicate!("number?", Atom::Number(_)),
    atom_predicate!("char?", Atom::Character(_)),
    atom_predicate!("string?", Atom::String(_)),
    atom_predicate!("symbol?", Atom::Symbol(_) | Atom::Unique(_)),
    atom_predicate!("var?", Atom::Unknown(_)),
    Surface.of("pair?", (1, 1), |_, given| Ok(given[0].as_data_pair().is_some().into())),
    Surface.of("procedure?", (1, 1), |_, given| Ok(given[0].is_procedure().into())),
    Surface.of("%takes?", (2, 2), |_, given| {
        let count = index_argument(&given[1])?;
        Ok(arity(&given[0]).is_some_and(|(least, most)| (least..=most).contains(&count)).into())
    }),
    Surface.of("%takes-more?", (2, 2), |_, given| {
        let count = index_argument(&given[1])?;
        Ok(arity(&given[0]).is_some_and(|(_, most)| count < most).into())
    }),
    Surface.of("%goal?", (1, 1), |_, given| Ok(given[0].is_goal().into())),
    Surface.of("eq?", (2, 2), |_, given| Ok(given[0].is_identical(&given[1]).into())),
    Surface.of("eqv?", (2, 2), |_, given| Ok(given[0].is_identical(&given[1]).into())),
    Depth.of("equal?", (2, 2), |context, given| Ok(equal(context, &given[0], &given[1])?.into())),
    Depth.of("equal-hash", (1, 1), |context, given| Ok(equal_hash(context, &given[0])?.into())),
    Surface
        .of("vector?", (1, 1), |_, given| Ok(given[0].as_mutable(Role::Vector).is_some().into())),
    World.of("vector", (0, MANY), |_, given| Ok(Value::mutable(Role::Vector, given.to_vec()))),
    World.of("make-vector", (1, 2), make_vector),
    Blind.of("vector-length", (1, 1), |_, given| Ok(row(&given[0])?.items().len().into())),
    World.of("vector-ref", (2, 2), |_, given| with_item(given, |item| item.clone())),
    World.of("vector-set!", (3, 3), |context, given| {
        context.changed.add(&given[0]);
        with_item(given, |item| std::mem::replace(item, given[2].clone())).map(|_| Value::VOID)
    }),
    World.of("%record", (1, MANY), |_, given| Ok(Value::mutable(Role::Record, given.to_vec()))),
    Surface.of("%record-type", (1, 1), |_, given| {
        let record = given[0].as_mutable(Role::Record);
        Ok(record.and_then(|record| record.items().first().cloned()).unwrap_or(false.into()))
    }),
];

fn halves(pair: &Value) -> Outcome<(&Value, &Value)> {
    pair.as_data_pair().ok_or_else(|| expected("a pair", pair))
}

/// The number of pairs along the cdrs, and what ends them.
fn spine<'a>(context: &mut Context, mut list: &'a Value) -> Outcome<(usize, &'a Value)> {
    let mut length = 0;
    while let Some((_, rest)) = list.as_data_pair() {
        (length, list) = (length + 1, rest);
    }
    context.tick_for(length * PAIR_BYTES)?;
    Ok((length, list))
}

/// Racket's `first` and `rest` ask this at each step along a list, so a list that was lately seen, or
/// its cdr, is known at once. Without that, a walk along 10,000 items takes 130 ms.
fn is_list(context: &mut Context, value: &Value) -> Outcome<bool> {
    if value.is_nil() {
        return Ok(true);
    }
    let vouches = |list: &Value| {
        list.is_identical(value) || list.as_pair().is_some_and(|(_, rest)| rest.is_identical(value))
    };
    let index = match context.known_lists.iter().position(vouches) {
        Some(index) => index,
        None => match spine(context, value)?.1 {
            Value::Atom(Atom::Nil) => context.known_lists.len() - 1,
            unknown @ Value::Atom(Atom::Unknown(_)) => return Err(expected("a list", unknown)),
            _ => return Ok(false),
        },
    };
    context.known_lists[index] = value.clone();
    context.known_lists[..=index].rotate_right(1);
    Ok(true)
}

/// The least and the most arguments that a procedure takes.
fn arity(procedure: &Value) -> Option<(usize, usize)> {
    match procedure.as_closure()?.0 {
        Kind::Builtin(builtin) => Some(Builtin::at(*builtin).arity),
        Kind::Code(code) => {
            let function = code.function();
            Some((function.required, if function.has_rest { MANY } else { function.required }))
        }
        _ => None,
    }
}

fn row(vector: &Value) -> Outcome<&Mutable> {
    let row = vector.as_mutable(Role::Vector).or_else(|| vector.as_mutable(Role::Record));
    row.ok_or_else(|| expected("a vector", vector))
}

fn with_item(given: &[Value], action: impl FnOnce(&mut Value) -> Value) -> Outcome {
    let index = index_argument(&given[1])?;
    let result = row(&given[0])?.items().get_mut(index).map(action);
    result.ok_or_else(|| expected("an index within the vector", &given[1]))
}

fn make_vector(context: &mut Context, given: &[Value]) -> Outcome {
    let length = index_argument(&given[0])?;
    context.make_room(length.saturating_mul(size_of::<Value>()))?;
    Ok(Value::mutable(Role::Vector, vec![given.get(1).cloned().unwrap_or(0.into()); length]))
}

/// Leaves out objects, which would hash by their addresses and so differ from run to run.
fn equal_hash(context: &mut Context, value: &Value) -> Outcome<u32> {
    const MAX_PARTS: usize = 256;
    let mut hasher = FxHasher::default();
    for part in value.parts().take(MAX_PARTS) {
        context.keep_time(part.as_atom().map_or(0, Atom::payload_bytes))?;
        part.as_atom().filter(|_| part.as_object().is_none()).hash(&mut hasher);
    }
    Ok(hasher.finish() as u32)
}

/// Counts its work, since shared parts and cycles can make it endless.
fn equal(context: &mut Context, left: &Value, right: &Value) -> Outcome<bool> {
    let mut pending = smallvec::SmallVec::<[_; 8]>::from_iter([(left.clone(), right.clone())]);
    while let Some((left, right)) = pending.pop() {
        context.tick()?;
        context.keep_time(left.as_atom().map_or(0, Atom::payload_bytes))?;
        let contents = |value: &Value| Some(value.as_mutable(Role::Vector)?.items().clone());
        if left.is_identical(&right) {
        } else if let Some((left, right)) = left.as_data_pair().zip(right.as_data_pair()) {
            pending.extend([(left.1.clone(), right.1.clone()), (left.0.clone(), right.0.clone())]);
        } else if let Some((left, right)) = contents(&left).zip(contents(&right))
            && left.len() == right.len()
        {
            context.make_room((pending.len() + left.len()) * 2 * size_of::<Value>())?;
            pending.extend(left.into_iter().zip(right));
        } else {
            return Ok(false);
        }
    }
    Ok(true)
}
