//! What a file in `#lang racket/base` must require for an answer to run.

use annai_kanren::{Source, Value};
use indexmap::IndexSet;

use super::Problem;

/// The names that an answer may bring in, by the module that `racket/base` lacks.
const MODULES: [(&str, &str); 4] = [
    ("racket/function", "curry identity"),
    (
        "racket/list",
        "add-between append* append-map argmax argmin cartesian-product check-duplicates \
         combinations count drop drop-right dropf flatten group-by index-of index-where indexes-of \
         indexes-where last list-prefix? list-set make-list range remove-duplicates take take-right \
         takef",
    ),
    ("racket/match", "match"),
    ("racket/math", "sqr"),
];

/// The offset of the end of the line `#lang racket/base`, if `file` has one.
pub(super) fn end_of_base_line(file: &str) -> Option<usize> {
    const LINE: &str = "#lang racket/base";
    let is_line = |&start: &usize| {
        let before = file[..start].rsplit(['\n', '\r']).next().unwrap_or_default();
        before.trim_matches([' ', '\t', '\u{feff}']).is_empty()
    };
    let start = file.match_indices(LINE).map(|(start, _)| start).find(is_line)?;
    Some(file[start..].find(['\n', '\r']).map_or(file.len(), |length| start + length))
}

impl Problem {
    /// The `require` that `program` needs in `file`, from which this problem was read, if any.
    pub fn missing_require(&self, file: &Source, program: &str) -> Option<String> {
        end_of_base_line(file.text())?;
        let program: Value = format!("({program}\n)").parse().ok()?;
        let heads = program.parts().filter_map(|part| part.as_pair());
        let quoted: IndexSet<_> = heads
            .filter(|it| it.0.as_symbol() == Some("quote"))
            .flat_map(|it| it.1.parts())
            .map(std::ptr::from_ref)
            .collect();
        let code = program.parts().filter(|&part| !quoted.contains(&std::ptr::from_ref(part)));
        let mut names: IndexSet<&str> = code.filter_map(Value::as_symbol).collect();
        for name in self
            .definitions
            .iter()
            .flat_map(|it| it.bound_names())
            .chain(self.imported.iter().map(|it| &**it))
        {
            names.swap_remove(name);
        }
        let is_required = |module: &str| {
            self.requires
                .iter()
                .any(|it| it.is_whole_module("racket") || it.is_whole_module(module))
        };
        let missing = MODULES.iter().filter(|(module, provided)| {
            provided.split(' ').any(|name| names.contains(name)) && !is_required(module)
        });
        let missing: Vec<&str> = missing.map(|(module, _)| *module).collect();
        (!missing.is_empty()).then(|| format!("(require {})", missing.join(" ")))
    }
}
