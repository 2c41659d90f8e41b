//! The forms, procedures and relations that ship with the engine, written in Scheme.
//!
//! The text is read when a name is first looked for, and a definition is compiled when a program
//! first mentions it.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::Macro;
use crate::data::{Realm, Site, Source, Value};
use crate::syntax::Document;

static SCHEME: LazyLock<Library> = LazyLock::new(|| {
    let texts = [
        include_str!("../../../library/syntax.scm"),
        include_str!("../../../library/procedures.scm"),
        include_str!("../../../library/loops.scm"),
        include_str!("../../../library/tables.scm"),
        include_str!("../../../library/testing.scm"),
        include_str!("../../../library/goals.scm"),
        include_str!("../../../library/arithmetic.scm"),
    ];
    Library::read(&texts, Realm::Library)
});

static RACKET: LazyLock<Library> = LazyLock::new(|| {
    let texts = [
        include_str!("../../../library/racket/base.scm"),
        include_str!("../../../library/racket/lists.scm"),
    ];
    Library::read(&texts, Realm::Racket)
});

pub(super) enum Entry {
    Macro(Arc<Macro>),
    Definition(Value),
}

/// `exports` holds the names that it passes on from another library.
#[derive(Default)]
struct Library {
    entries: FxHashMap<String, Entry>,
    exports: FxHashSet<String>,
}

impl Library {
    fn read(texts: &[&str], realm: Realm) -> Self {
        let mut library = Self::default();
        for &text in texts {
            let document = Document::read(&Source::new("<library>", text));
            for form in document.expect("the library reads").forms() {
                library.add(form.value(), realm).expect("the library holds only definitions");
            }
        }
        library
    }

    fn add(&mut self, form: &Value, realm: Realm) -> Option<()> {
        let (keyword, name) = header(form)?;
        let entry = match keyword {
            "export" => {
                let names = form.items().skip(1).filter_map(Value::as_symbol);
                self.exports.extend(names.map(str::to_owned));
                return Some(());
            }
            "define-syntax" => {
                Entry::Macro(Arc::new(Macro::read(form.items().nth(2)?, Site { depth: 0, realm })?))
            }
            _ => Entry::Definition(form.clone()),
        };
        self.entries.insert(name.to_owned(), entry);
        Some(())
    }
}

/// The Scheme library's own definition of `name`.
pub(super) fn entry(name: &str) -> Option<&'static Entry> {
    SCHEME.entries.get(name)
}

/// The Racket library's own definition of `name`.
pub(super) fn racket_entry(name: &str) -> Option<&'static Entry> {
    RACKET.entries.get(name)
}

/// Whether the Racket library offers `name` to programs.
pub(crate) fn is_racket_name(name: &str) -> bool {
    RACKET.exports.contains(name) || (racket_entry(name).is_some() && !name.starts_with('%'))
}

/// The keyword and the name, if `form` is `(keyword name ...)` or `(keyword (name ...) ...)`.
pub(super) fn header(form: &Value) -> Option<(&str, &str)> {
    let mut items = form.items();
    let (keyword, target) = (items.next()?, items.next()?);
    Some((keyword.as_symbol()?, target.items().next().unwrap_or(target).as_symbol()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, LoadErrorKind, Program, RunError};

    #[test]
    fn every_definition_compiles_and_mentions_only_what_is_defined() {
        for (mut program, library) in [(Program::new(), &*SCHEME), (Program::racket(), &*RACKET)] {
            let names = library.entries.keys().chain(&library.exports);
            let is_racket = !library.exports.is_empty();
            for name in names.filter(|name| !is_racket || is_racket_name(name)) {
                match program.evaluate(&Value::symbol(name), Limits::default()) {
                    Err(RunError::Fault(fault)) => {
                        assert_eq!(fault.kind, LoadErrorKind::SyntaxAsValue(name.clone()));
                    }
                    other => drop(other.expect(name)),
                }
            }
            let globals = &program.namespace.globals;
            let undefined = (0..globals.len()).filter(|&slot| globals.get(slot).is_none());
            assert_eq!(undefined.map(|slot| globals.name(slot)).collect::<Vec<_>>(), [""; 0]);
        }
    }
}
