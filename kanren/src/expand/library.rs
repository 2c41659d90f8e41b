//! The forms, procedures and relations that ship with the engine, written in Scheme.
//!
//! The text is read when a name is first looked for, and a definition is compiled when a program
//! first mentions it.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::Realm;
use super::rules::Macro;
use super::scope::Site;
use crate::data::Value;
use crate::syntax::{Document, Source};

const TEXTS: [&str; 6] = [
    include_str!("../../library/syntax.scm"),
    include_str!("../../library/procedures.scm"),
    include_str!("../../library/tables.scm"),
    include_str!("../../library/testing.scm"),
    include_str!("../../library/goals.scm"),
    include_str!("../../library/arithmetic.scm"),
];

pub(super) enum Entry {
    Macro(Arc<Macro>),
    Definition(Value),
}

static ENTRIES: LazyLock<FxHashMap<String, Entry>> = LazyLock::new(|| {
    let mut entries = FxHashMap::default();
    for text in TEXTS {
        let document = Document::read(&Source::new("<library>", text)).expect("the library reads");
        let forms = document.forms().map(|form| read(form.value()));
        entries.extend(forms.map(|entry| entry.expect("the library holds only definitions")));
    }
    entries
});

pub(super) fn entry(name: &str) -> Option<&'static Entry> {
    ENTRIES.get(name)
}

/// The keyword and the name, if `form` is `(keyword name ...)` or `(keyword (name ...) ...)`.
pub(super) fn header(form: &Value) -> Option<(&str, &str)> {
    let mut items = form.items();
    let (keyword, target) = (items.next()?, items.next()?);
    Some((keyword.as_symbol()?, target.items().next().unwrap_or(target).as_symbol()?))
}

fn read(form: &Value) -> Option<(String, Entry)> {
    let (keyword, name) = header(form)?;
    let entry = if keyword == "define-syntax" {
        let site = Site { depth: 0, realm: Realm::Library };
        Entry::Macro(Arc::new(Macro::read(form.items().nth(2)?, site)?))
    } else {
        Entry::Definition(form.clone())
    };
    Some((name.to_owned(), entry))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Program};

    #[test]
    fn every_definition_compiles_and_mentions_only_what_is_defined() {
        let mut program = Program::new();
        for (name, entry) in &*ENTRIES {
            if matches!(entry, Entry::Definition(_)) {
                program.evaluate(&Value::symbol(name), Limits::default()).expect(name);
            }
        }
        let globals = &program.namespace.globals;
        let undefined = (0..globals.len()).filter(|&slot| globals.get(slot).is_none());
        assert_eq!(undefined.map(|slot| globals.name(slot)).collect::<Vec<_>>(), [""; 0]);
    }
}
