//! What a file in `#lang racket/base` must require for an answer to run.

use std::collections::BTreeSet;

use annai_kanren::{Source, Value};
use indexmap::IndexSet;

use crate::model::Problem;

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
    /// `module_of` gives the module of a name that `racket/base` lacks.
    pub fn missing_require(
        &self,
        file: &Source,
        program: &str,
        module_of: impl Fn(&str) -> Option<&'static str>,
    ) -> Option<String> {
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
            let outermost = self.requires.iter().filter(|it| it.is_outermost);
            outermost
                .filter_map(|it| it.specification.as_symbol())
                .any(|it| it == "racket" || it == module)
        };
        let needed: BTreeSet<&str> = names.into_iter().filter_map(module_of).collect();
        let missing: Vec<&str> = needed.into_iter().filter(|it| !is_required(it)).collect();
        (!missing.is_empty()).then(|| format!("(require {})", missing.join(" ")))
    }
}
