//! Gathers the relations that a query can reach, and compiles them together.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::emit::emit_relation;
use super::inline::inline_calls;
use super::{Block, Clause, Code, Exit, Selector, Site};
use crate::data::{Atom, Value};
use crate::language::{Definition, Global, Goal, LoadError, Primitive, Program};
use crate::store::Heap;

/// What is to be compiled, in the order of its entry points from [`Code::ENTRY`] on.
pub(super) type Callees = IndexMap<Arc<str>, Callee, FxBuildHasher>;

pub(super) enum Callee {
    Relation(Definition),
    Primitive(Primitive),
}

/// Compiles `entry`, with the meanings that `program` gives to the names that it calls.
pub(crate) fn link(program: &Program, entry: &Arc<Definition>) -> Result<Code, LoadError> {
    let callees = reachable(program, entry)?;
    let mut code = Code {
        blocks: Vec::new(),
        sites: Vec::new(),
        templates: Vec::new(),
        constants: Heap::new(),
        atoms: Vec::new(),
        register_count: 0,
    };
    add_entry(&mut code, "succeed".into(), 0, None);
    for (name, callee) in &callees {
        match callee {
            Callee::Relation(definition) => {
                add_entry(&mut code, name.clone(), definition.arity, None)
            }
            Callee::Primitive(primitive) => {
                add_entry(&mut code, name.clone(), primitive.inputs + 1, Some(primitive.clone()));
            }
        }
    }
    let mut atoms = IndexSet::<_, FxBuildHasher>::default();
    for (callee, entry) in callees.values().zip(Code::ENTRY..) {
        if let Callee::Relation(definition) = callee {
            atoms.extend(atoms_of(definition).map(|atom| code.constants.atoms.intern(atom)));
            emit_relation(&mut code, &callees, definition, entry);
        }
    }
    code.atoms = atoms.into_iter().collect();
    code.constants.freeze();
    Ok(code)
}

fn reachable(program: &Program, entry: &Arc<Definition>) -> Result<Callees, LoadError> {
    let prepare = |definition: &Definition| {
        program
            .check_calls(definition)
            .map(|()| Callee::Relation(inline_calls(program, definition)))
    };
    // The body of a `run` has a name that a relation could also have, so it gets another key.
    let is_global = matches!(program.global(&entry.name), Some(Global::Relation(named)) if Arc::ptr_eq(named, entry));
    let key = if is_global { entry.name.clone() } else { format!("({})", entry.name).into() };
    let mut callees = Callees::from_iter([(key, prepare(entry)?)]);
    let mut visited = 0;
    while let Some((_, caller)) = callees.get_index(visited) {
        visited += 1;
        let Callee::Relation(caller) = caller else { continue };
        let calls = caller.goals.iter().filter_map(|goal| match goal {
            Goal::Call { name, .. } => Some(name.clone()),
            _ => None,
        });
        for name in calls.collect::<Vec<_>>() {
            let callee = match program.global(&name) {
                _ if callees.contains_key(&name) => continue,
                Some(Global::Relation(definition)) => prepare(definition)?,
                Some(Global::Primitive(primitive)) => Callee::Primitive(primitive.clone()),
                _ => continue,
            };
            callees.insert(name, callee);
        }
    }
    Ok(callees)
}

/// Adds a block and a site of one number. A relation's block is filled in later.
fn add_entry(code: &mut Code, name: Arc<str>, arity: u32, primitive: Option<Primitive>) {
    let block = code.blocks.len() as u32;
    let exit = if primitive.is_some() { Exit::Primitive(block) } else { Exit::Succeed };
    code.blocks.push(Block { inputs: (0..arity).collect(), body: Box::default(), exit });
    code.sites.push(Site {
        name: format!("call {name}").into(),
        inputs: (0..arity).collect(),
        clauses: Box::new([Clause { name, block, pauses: 0, later_pauses: 0 }]),
        selectors: Box::new([Selector::passing(1)]),
        primitive,
    });
    code.register_count = code.register_count.max(arity as usize);
}

fn atoms_of(definition: &Definition) -> impl Iterator<Item = &Atom> {
    let parts = definition.goals.iter().flat_map(Goal::terms).flat_map(Value::parts);
    parts.filter_map(Value::as_atom).filter(|atom| !matches!(atom, Atom::Unknown(_)))
}
