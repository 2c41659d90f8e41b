//! Identifiers, and the local scopes that give them meanings.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Expander, Meaning, Realm, Special};
use crate::data::{Alias, Atom, Kind, Object, Shared, Site, Value};

/// What an identifier refers to.
pub(super) enum Referent {
    /// A local binding, with its identifier and depth, which tell it from all others.
    Bound(Meaning, Atom, usize),
    Free(Realm, Arc<str>),
}

/// The scopes around the form at hand. `bindings` holds each identifier's meanings by increasing
/// depth, and `names` lists what each scope binds.
#[derive(Default)]
pub(super) struct Scopes {
    bindings: FxHashMap<Atom, SmallVec<[(usize, Meaning); 1]>>,
    names: Vec<SmallVec<[Atom; 2]>>,
}

/// An identifier for `name` in the library, whatever a program has defined.
pub(crate) fn standard(name: &str) -> Value {
    rename(&Atom::Symbol(name.into()), Site { depth: 0, realm: Realm::Library })
}

/// A new identifier that means what `identifier` means at `site`.
pub(super) fn rename(identifier: &Atom, site: Site) -> Value {
    let original = as_alias(identifier).map(|_| identifier.clone());
    let alias = Alias { symbol: strip(identifier).clone(), original, site };
    Value::object(Kind::Alias(Shared::new(alias)))
}

pub(super) fn as_alias(atom: &Atom) -> Option<&Alias> {
    match atom {
        Atom::Object(Object(Kind::Alias(alias))) => Some(&alias.0),
        _ => None,
    }
}

/// The atom as it was written.
pub(super) fn strip(atom: &Atom) -> &Atom {
    as_alias(atom).map_or(atom, |alias| &alias.symbol)
}

pub(super) fn as_identifier(form: &Value) -> Option<&Atom> {
    form.as_atom().filter(|atom| matches!(strip(atom), Atom::Symbol(_) | Atom::Unique(_)))
}

pub(super) fn name_of(identifier: &Atom) -> Arc<str> {
    match strip(identifier) {
        Atom::Symbol(name) => name.clone(),
        other => other.to_string().into(),
    }
}

/// Whether `form` is an identifier that was written as `name`.
pub(super) fn is_named(form: &Value, name: &str) -> bool {
    matches!(form.as_atom().map(strip), Some(Atom::Symbol(written)) if **written == *name)
}

impl Scopes {
    pub(super) fn depth(&self) -> usize {
        self.names.len()
    }

    pub(super) fn enter(&mut self) {
        self.names.push(SmallVec::new());
    }

    pub(super) fn leave(&mut self) {
        for name in self.names.pop().unwrap_or_default() {
            self.bindings.get_mut(&name).and_then(SmallVec::pop);
        }
    }

    /// Binds a name in the innermost scope, and says whether it is new there.
    pub(super) fn bind(&mut self, name: Atom, meaning: Meaning) -> bool {
        let depth = self.depth();
        let meanings = self.bindings.entry(name.clone()).or_default();
        let is_new = meanings.last().is_none_or(|(bound_at, _)| *bound_at < depth);
        meanings.push((depth, meaning));
        self.names[depth - 1].push(name);
        is_new
    }

    pub(super) fn look_up(&self, mut identifier: &Atom, mut site: Site) -> Referent {
        loop {
            let meanings = self.bindings.get(identifier).map_or(&[][..], |meanings| meanings);
            let visible = meanings.partition_point(|(depth, _)| *depth <= site.depth);
            if let Some((depth, meaning)) = meanings[..visible].last() {
                return Referent::Bound(meaning.clone(), identifier.clone(), *depth);
            }
            let Some(alias) = as_alias(identifier) else {
                return Referent::Free(site.realm, name_of(identifier));
            };
            identifier = alias.original.as_ref().unwrap_or(&alias.symbol);
            site = Site { depth: site.depth.min(alias.site.depth), ..alias.site };
        }
    }
}

impl Referent {
    /// Keywords such as `else` match by name, whether or not either realm defines them.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bound(_, left, left_depth), Self::Bound(_, right, right_depth)) => {
                left == right && left_depth == right_depth
            }
            (Self::Free(_, left), Self::Free(_, right)) => left == right,
            _ => false,
        }
    }
}

impl Expander<'_, '_> {
    pub(super) fn site(&self) -> Site {
        Site { depth: self.scopes.depth(), realm: self.realm }
    }

    pub(super) fn meaning(&mut self, identifier: &Atom) -> Meaning {
        match self.scopes.look_up(identifier, self.site()) {
            Referent::Bound(meaning, ..) => meaning,
            Referent::Free(realm, name) => self.namespace.meaning(realm, &name),
        }
    }

    /// What the identifier at the head of `form` means, if there is one.
    pub(super) fn head_meaning(&mut self, form: &Value) -> Option<Meaning> {
        Some(self.meaning(as_identifier(form.as_pair()?.0)?))
    }

    /// Expands `form` until it is no use of a macro, and returns the special form that it then is.
    pub(super) fn expand_head(&mut self, form: &mut Value) -> super::Outcome<Option<Special>> {
        loop {
            self.visit(form);
            *form = match self.head_meaning(form) {
                Some(Meaning::Macro(rules)) => self.expand_macro(&rules, form)?,
                Some(Meaning::Special(Special::Matche)) => self.expand_matche(form)?,
                Some(Meaning::Special(Special::Pattern)) => self.expand_pattern(form)?,
                Some(Meaning::Special(Special::PatternNames)) => self.expand_pattern_names(form)?,
                Some(Meaning::Special(Special::Run)) => {
                    self.namespace.prepare_for_goals();
                    return Ok(Some(Special::Run));
                }
                Some(Meaning::Special(special)) => return Ok(Some(special)),
                _ => return Ok(None),
            };
        }
    }
}
