//! The names that macros introduce.

use std::sync::Arc;

use super::{Atom, Kind, Object, Shared};

/// One expansion's copy of an identifier in a macro's template.
pub(crate) struct Alias {
    /// The symbol under all renamings.
    pub(crate) symbol: Atom,
    /// The identifier in the template, unless it is `symbol` itself.
    pub(crate) original: Option<Atom>,
    pub(crate) site: Site,
}

/// Where an identifier is looked up: in the outermost `depth` scopes, and then in `realm`.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) depth: usize,
    pub(crate) realm: Realm,
}

/// A program sees the library's names until it defines them. The library never sees a program's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Realm {
    User,
    Library,
    /// The Racket library, which sees the Scheme library's names as a program does.
    Racket,
}

/// Macros that define macros can chain aliases to any length.
impl Drop for Alias {
    fn drop(&mut self) {
        while let Some(Atom::Object(Object(Kind::Alias(Shared(next))))) = self.original.take() {
            self.original = Arc::into_inner(next).and_then(|mut next| next.original.take());
        }
    }
}
