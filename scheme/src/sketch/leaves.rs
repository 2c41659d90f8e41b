//! The leaves of a hole's table: its variables, and the expressions that the user's sketch already
//! holds, which what fills its holes tends to use again.

use annai_kanren::Value;
use annai_problem::{HOLE, Problem};
use indexmap::IndexSet;

use crate::eval::{Environment, Form, HoleId, NodeId, Role, Runtime, Visit};
use crate::library::{FunctionId, as_call, function, instantiate};
use crate::rank::WEIGHTS;
use crate::table::{Leaf, Origin, Tables};
use crate::value::Datum;

/// Each variable has a bit of its own among a leaf's uses, up to this many. Any others share the last.
const VARIABLE_BITS: usize = 24;
/// The expressions that a table gets, and those of the problem that they are chosen from.
const MAX_EXPRESSIONS: usize = 8;
const MAX_CANDIDATES: usize = 64;
const FUEL: usize = 64;

/// A leaf for each variable that a hole can see, with its value at each of `visits`.
pub(super) fn variables(runtime: &mut Runtime, hole: HoleId, visits: &[Visit]) -> Vec<Leaf> {
    let (Runtime { heap, unknowns, holes, code, .. }, lengths) = (runtime, WEIGHTS.leaf);
    let (scope, visible) = (&holes[hole].scope, holes[hole].scope.visible().collect::<Vec<_>>());
    let tested = scope.function.as_ref().and_then(|function| function.tested);
    let is_recursive = !holes[hole].is_base_case && tested.is_some();
    let parts: Vec<Role> =
        visible.iter().map(|(_, binding)| binding.role).filter(Role::is_part).collect();
    let mut leaves = Vec::new();
    for (index, binding) in visible {
        let value = |visit: &Visit| unknowns.current(visit.environment.get(heap, binding.name));
        let values: Vec<Datum> = visits.iter().map(value).collect();
        let (is_part, is_list) =
            (binding.role.is_part(), values.iter().all(|value| value.is_list()));
        let is_taken_apart =
            parts.contains(&Role::PartOf(index)) || is_part && is_list && is_recursive;
        let is_constant = tested == Some(index)
            && values.iter().all(|&value| value == Datum::NIL || value == Datum::count(0));
        let surcharge = match index < scope.own_bindings {
            true => lengths.outer_variable + lengths.outer_list * u8::from(is_list),
            false => {
                lengths.taken_apart * u8::from(is_taken_apart)
                    + lengths.known_constant * u8::from(is_constant)
            }
        };
        let origin = if is_part || values.iter().any(|value| value.is_pair()) {
            Origin::Item
        } else {
            Origin::Any
        };
        let (uses, variable) = (1 << leaves.len().min(VARIABLE_BITS - 1), Some(binding.name));
        let leaf = Leaf::new(code.variable(binding.name), lengths.variable + surcharge, values);
        leaves.push(Leaf { uses, origin, variable, ..leaf });
    }
    leaves
}

/// The small calls of library functions in the sketches, whose operands are names and numbers.
pub(super) fn expressions(problem: &Problem) -> Vec<Value> {
    let is_plain = |operand: &&Value| {
        operand.as_i64().is_some() || operand.as_symbol().is_some_and(|name| name != HOLE)
    };
    let is_small = |form: &&Value| {
        let Some((head, operands)) = as_call(form) else { return false };
        FunctionId::named(head).is_some_and(|own| own != function!("list"))
            && matches!(operands.len(), 1 | 2)
            && operands.iter().all(is_plain)
    };
    let sketches = problem.definitions().iter().filter(|definition| definition.has_hole());
    let items = sketches
        .flat_map(|sketch| sketch.value().parts().filter_map(|part| Some(part.as_pair()?.0)));
    let distinct: IndexSet<&Value> = items.filter(is_small).take(MAX_CANDIDATES).collect();
    distinct.into_iter().cloned().collect()
}

/// If `node` is a quotient, the remainder that goes with it, as a head goes with a tail.
fn remainder_of(tables: &Tables, node: NodeId) -> Option<Value> {
    let (node, modulo) = (&tables.runtime.code[node], function!("modulo").text);
    if !matches!(node.form, Form::Apply(own) if own == function!("quotient"))
        || !tables.grammar.can_write(modulo)
    {
        return None;
    }
    let operands = node.operands.iter().map(|&operand| tables.runtime.write(operand));
    Some(instantiate(modulo, &operands.collect::<Option<Vec<_>>>()?))
}

/// Adds a leaf for each of `expressions` whose variables are all among `leaves`.
pub(super) fn add_expressions(
    tables: &mut Tables,
    expressions: &[Value],
    hole: HoleId,
    leaves: &mut Vec<Leaf>,
) {
    let calls = leaves.iter().filter(|leaf| leaf.is_call);
    let arguments = calls.flat_map(|call| &tables.runtime.code[call.node].operands);
    let remainders: Vec<Value> =
        arguments.filter_map(|&argument| remainder_of(tables, argument)).collect();
    // A name that the problem has taken is not the library's, and may be the function to find.
    let is_library =
        |text: &&Value| as_call(text).is_some_and(|(name, _)| tables.grammar.can_write(name));
    let texts: Vec<&Value> = remainders.iter().chain(expressions).filter(is_library).collect();
    let found =
        texts.into_iter().filter_map(|text| leaf_of(&mut tables.runtime, text, hole, leaves));
    let found: Vec<Leaf> = found.take(MAX_EXPRESSIONS).collect();
    leaves.extend(found);
}

fn leaf_of(runtime: &mut Runtime, text: &Value, hole: HoleId, leaves: &[Leaf]) -> Option<Leaf> {
    let named = |spelling| {
        leaves
            .iter()
            .find(|leaf| leaf.variable.is_some_and(|name| runtime.code.spelling(name) == spelling))
    };
    let variables: Vec<&Leaf> =
        text.as_pair()?.1.parts().filter_map(Value::as_symbol).map(named).collect::<Option<_>>()?;
    let rows = variables.first()?.values.len();
    let node = runtime.compile_once(text, &runtime.holes[hole].scope.clone())?;
    let values = (0..rows).map(|row| {
        let bindings = variables.iter().filter_map(|leaf| Some((leaf.variable?, leaf.values[row])));
        let environment = Environment::of(&mut runtime.heap, bindings);
        runtime.evaluate(node, environment, &[], FUEL).unwrap_or(Datum::FAILED)
    });
    let uses = variables.iter().fold(0, |uses, leaf| uses | leaf.uses);
    Some(Leaf { uses, ..Leaf::new(node, WEIGHTS.leaf.sketch_expression, values.collect()) })
}
