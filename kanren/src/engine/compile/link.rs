//! Gathers the relations that a query can reach, and compiles them together.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::emit::emit_relation;
use super::inline::inline_calls;
use super::names::Names;
use super::{Block, Clause, Code, Exit, Selector, Site, SiteId};
use crate::data::{Atom, Primitive, Value};
use crate::engine::compile::{Definition, Goal};
use crate::engine::store::Heap;

/// The indices of the callees that are compiled, in the order of their entry points from
/// [`Code::ENTRY`] on.
pub(super) type Callees = IndexSet<usize, FxBuildHasher>;

/// What a call can go to.
#[derive(Clone)]
pub(crate) enum Callee {
    Relation(Definition),
    Primitive(Primitive),
    /// A step of a host goal, with its name and arity.
    Host(&'static str, u32),
}

/// Compiles the `roots` among `all`, with what they call, and returns their entry points. The
/// first is [`Code::ENTRY`].
pub(crate) fn link(all: &[Callee], roots: impl Iterator<Item = usize>) -> (Code, Vec<SiteId>) {
    let mut callees: Callees = roots.collect();
    let entries = (Code::ENTRY..).take(callees.len()).collect();
    let prepared = reachable(all, &mut callees);
    let mut code = Code {
        blocks: Vec::new(),
        sites: Vec::new(),
        templates: Vec::new(),
        constants: Heap::new(),
        atoms: Vec::new(),
        register_count: 0,
        host: None,
    };
    add_entry(&mut code, "succeed".into(), 0, |_| Exit::Succeed);
    for callee in &prepared {
        match callee {
            Callee::Relation(it) => {
                add_entry(&mut code, it.name.clone(), it.arity, |_| Exit::Succeed)
            }
            Callee::Host(name, arity) => add_entry(&mut code, (*name).into(), *arity, Exit::Host),
            Callee::Primitive(it) => {
                add_entry(&mut code, it.name.clone(), it.inputs + 1, Exit::Primitive);
                code.sites
                    .last_mut()
                    .into_iter()
                    .for_each(|site| site.primitive = Some(it.clone()));
            }
        }
    }
    let mut atoms = IndexSet::<_, FxBuildHasher>::default();
    for (callee, entry) in prepared.iter().zip(Code::ENTRY..) {
        if let Callee::Relation(definition) = callee {
            atoms.extend(atoms_of(definition).map(|atom| code.constants.atoms.intern(atom)));
            emit_relation(&mut code, &callees, definition, entry);
        }
    }
    code.atoms = atoms.into_iter().collect();
    code.constants.freeze();
    (code, entries)
}

/// Adds what `callees` call to them, and returns each with its small calls expanded. Copies of one
/// relation, and local ones, may share a name, so names are made unique.
fn reachable(all: &[Callee], callees: &mut Callees) -> Vec<Callee> {
    let (mut prepared, mut names) = (Vec::new(), Names::default());
    while let Some(&index) = callees.get_index(prepared.len()) {
        let Callee::Relation(definition) = &all[index] else {
            prepared.push(all[index].clone());
            continue;
        };
        let name = names.unique(definition.name.to_string());
        let caller = Definition { name, ..inline_calls(all, definition) };
        callees.extend(caller.goals.iter().filter_map(|goal| match goal {
            Goal::Call { callee, .. } => Some(*callee),
            _ => None,
        }));
        prepared.push(Callee::Relation(caller));
    }
    prepared
}

/// Adds a block and a site of one number. A relation's block is filled in later.
fn add_entry(code: &mut Code, name: Arc<str>, arity: u32, exit: fn(SiteId) -> Exit) {
    let block = code.blocks.len() as u32;
    let exit = exit(block);
    code.blocks.push(Block { inputs: (0..arity).collect(), body: Box::default(), exit });
    code.sites.push(Site {
        name: format!("call {name}").into(),
        inputs: (0..arity).collect(),
        clauses: Box::new([Clause { name, block, pauses: 0, later_pauses: 0 }]),
        selectors: Box::new([Selector::passing(1)]),
        primitive: None,
    });
    code.register_count = code.register_count.max(arity as usize);
}

fn atoms_of(definition: &Definition) -> impl Iterator<Item = &Atom> {
    let parts = definition.goals.iter().flat_map(Goal::terms).flat_map(Value::parts);
    parts.filter_map(Value::as_atom).filter(|atom| !matches!(atom, Atom::Unknown(_)))
}
