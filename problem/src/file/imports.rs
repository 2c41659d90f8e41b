//! The names that a file takes from the user's own modules.

use std::io;
use std::path::{Path, PathBuf};

use annai_kanren::{Atom, Document, Form, Place, Source, Value};
use indexmap::IndexSet;

use super::statement::head_of;
use crate::model::{Problem, Require};

/// Why a function that only the checks imply must not be written into their file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A required module has it, and a definition here would hide that one from its tests.
    #[error(
        "`{function}` comes from the module required at {place}, and a definition here would \
         hide that one from its tests; put the checks and a `??` in that module"
    )]
    Provided {
        /// The function's name.
        function: String,
        /// Where the module is required.
        place: Place,
    },
    /// A required module may have it.
    #[error(
        "`{function}` may come from the module required at {place}, which cannot be read; \
         if it belongs here, add a definition with a `??`"
    )]
    Unreadable {
        /// The function's name.
        function: String,
        /// Where the module is required.
        place: Place,
    },
}

/// The collections whose modules come with Racket, and hold none of the user's functions.
const COLLECTIONS: [&str; 14] = [
    "racket",
    "rackunit",
    "srfi",
    "data",
    "math",
    "json",
    "file",
    "net",
    "lang",
    "htdp",
    "2htdp",
    "test-engine",
    "syntax",
    "typed",
];

impl Require {
    pub(super) fn all_in(form: Form, is_outermost: bool) -> impl Iterator<Item = Self> {
        let operands = form.as_list().into_iter().flatten().skip(1);
        operands.map(move |it| Self {
            specification: it.value().clone(),
            place: it.place(),
            is_outermost,
        })
    }

    /// The names that it brings in, or `None` if it cannot be told. The files that it leads to are
    /// looked for from `folder`.
    fn names(
        &self,
        folder: &Path,
        read: &mut dyn FnMut(&Path) -> io::Result<Source>,
    ) -> Option<IndexSet<String>> {
        let mut walk = Walk::default();
        walk.specifications.push((self.specification.clone(), folder.into(), String::new()));
        while let Some((specification, folder, prefix)) = walk.specifications.pop() {
            walk.follow(&specification, &folder, &prefix, read)?;
        }
        Some(walk.names)
    }
}

/// Each of the `specifications` that are left has the folder of its file, and its names' prefix.
#[derive(Default)]
struct Walk {
    specifications: Vec<(Value, PathBuf, String)>,
    visited: IndexSet<(PathBuf, String)>,
    names: IndexSet<String>,
}

impl Walk {
    /// A module that passes on another's names is followed only so far, since they may form a circle.
    const MAX_FILES: usize = 256;

    fn follow(
        &mut self,
        specification: &Value,
        folder: &Path,
        prefix: &str,
        read: &mut dyn FnMut(&Path) -> io::Result<Source>,
    ) -> Option<()> {
        let items = specification.as_list().unwrap_or_default();
        let (inner, prefix) = match (specification, head_of(specification), &items[..]) {
            (Value::Atom(Atom::String(path)), ..) => {
                let path = folder.join(&**path);
                return self.add_exports(&read(&path).ok()?, path.parent()?, prefix);
            }
            (Value::Atom(Atom::Symbol(path)), ..) => {
                return COLLECTIONS.contains(&path.split('/').next()?).then_some(());
            }
            (_, Some("submod"), [_, base, ..]) if is_own_file(base) => return Some(()),
            (_, Some("quote" | "for-syntax" | "for-label"), _) => return Some(()),
            (_, Some("only-in"), [_, _, names @ ..]) => {
                self.add_names(names, prefix);
                return Some(());
            }
            (_, Some("rename-in"), [_, _, names @ ..]) => {
                self.add_names(names, prefix);
                (&items[1..2], prefix.to_owned())
            }
            (_, Some("prefix-in"), [_, own, _]) => {
                (&items[2..], [prefix, own.as_symbol()?].concat())
            }
            (_, Some("file" | "submod" | "except-in"), [_, _, ..]) => (&items[1..2], prefix.into()),
            (_, Some("combine-in"), _) => (&items[1..], prefix.into()),
            _ => return None,
        };
        let inner = inner.iter().map(|&it| (it.clone(), folder.into(), prefix.clone()));
        self.specifications.extend(inner);
        Some(())
    }

    /// Adds each name, or the last of each `[old new]`.
    fn add_names(&mut self, names: &[&Value], prefix: &str) {
        let names = names.iter().filter_map(|it| it.parts().filter_map(Value::as_symbol).last());
        self.names.extend(names.map(|name| [prefix, name].concat()));
    }

    /// Adds what the `provide` forms of a module and of its submodules may give.
    fn add_exports(&mut self, module: &Source, folder: &Path, prefix: &str) -> Option<()> {
        if !self.visited.insert((module.name().into(), prefix.into())) {
            return Some(());
        }
        let document =
            Document::read(module).ok().filter(|_| self.visited.len() < Self::MAX_FILES)?;
        let (mut defined, mut provided) = (Vec::new(), Vec::new());
        let mut forms: Vec<&Value> = document.forms().map(|form| form.value()).collect();
        while let Some(form) = forms.pop() {
            let items = form.as_list().unwrap_or_default();
            match head_of(form).unwrap_or_default() {
                "provide" => provided.extend(items.into_iter().skip(1)),
                "begin" | "module" | "module+" | "module*" => forms.extend(items),
                head if head.starts_with("define") || head == "struct" => {
                    defined
                        .extend(items.get(1).and_then(|it| it.parts().find_map(Value::as_symbol)));
                }
                _ => {}
            }
        }
        let mut prefixes = vec![prefix.to_owned()];
        let mut names = Vec::new();
        while let Some(item) = provided.pop() {
            match (head_of(item), &item.as_list().unwrap_or_default()[..]) {
                (None, _) => names.extend(item.as_symbol()),
                (Some("all-defined-out"), _) => names.append(&mut defined),
                (Some("all-from-out"), [_, inner @ ..]) => self
                    .specifications
                    .extend(inner.iter().map(|&it| (it.clone(), folder.into(), prefix.into()))),
                (Some("prefix-out"), [_, own, inner]) => {
                    prefixes.push([prefix, own.as_symbol()?].concat());
                    provided.push(inner);
                }
                (Some("contract-out"), [_, clauses @ ..]) => {
                    names.extend(clauses.iter().filter_map(|clause| head_of(clause)));
                }
                (Some("rename-out"), [_, renamings @ ..]) => self.add_names(renamings, prefix),
                (Some("except-out"), [_, inner, ..]) => provided.push(inner),
                (_, items) => provided.extend(items.iter().skip(1)),
            }
        }
        for prefix in &prefixes {
            self.names.extend(names.iter().map(|name| [prefix, *name].concat()));
        }
        Some(())
    }
}

fn is_own_file(base: &Value) -> bool {
    matches!(base, Value::Atom(Atom::String(path)) if matches!(&**path, "." | ".."))
}

impl Problem {
    /// Reads the user's modules that the problem's `file` requires, so that no answer takes a name
    /// of theirs for Racket's. The error says why the function to find cannot be added to the file.
    /// It can still be searched for.
    pub fn read_imports(
        &mut self,
        file: &Path,
        read: &mut dyn FnMut(&Path) -> io::Result<Source>,
    ) -> Result<(), ImportError> {
        let implied = self.definitions.iter().find(|definition| definition.is_implied());
        let (implied, mut refusal) = (implied.map(|it| it.name().to_owned()), None);
        for require in &self.requires {
            let (names, place) =
                (require.names(file.parent().unwrap_or(file), read), require.place.clone());
            refusal = refusal.or(implied.clone().and_then(|function| match &names {
                None => Some(ImportError::Unreadable { function, place }),
                Some(names) => {
                    names.contains(&function).then_some(ImportError::Provided { function, place })
                }
            }));
            self.imported.extend(names.into_iter().flatten());
        }
        refusal.map_or(Ok(()), Err)
    }
}
