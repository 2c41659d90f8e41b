//! What a file in `#lang racket` or `racket/base` must require for an answer and its checks to run.

use std::collections::BTreeSet;

use annai_kanren::{Document, Source, Value};
use indexmap::IndexSet;

use super::outline::Outline;
use super::scopes::free_names;
use super::statement::{Statement, statements};
use crate::model::Problem;

/// The names that checks and helpers may use and `racket/base` lacks, by their module.
const BEYOND_BASE: [(&str, &str); 7] = [
    ("racket/bool", "false false? symbol=? true xor"),
    ("racket/format", "~a ~s"),
    ("racket/function", "const curry curryr identity negate thunk"),
    (
        "racket/list",
        "add-between append* append-map argmax argmin cartesian-product check-duplicates \
         combinations cons? count drop drop-right dropf eighth empty empty? fifth filter-map \
         filter-not first flatten fourth group-by inclusive-range index-of index-where indexes-of \
         indexes-where last last-pair list-prefix? list-set list-update make-list ninth partition \
         range remf remf* remove-duplicates rest second seventh sixth split-at take take-right \
         takef tenth third",
    ),
    ("racket/match", "define/match match match* match-define match-lambda match-let match-let*"),
    ("racket/math", "natural? sgn sqr"),
    ("racket/string", "string-join"),
];

/// The language that the `#lang` line of `file` names, and the offset of the end of that line.
pub(super) fn language_line(file: &str) -> Option<(&str, usize)> {
    let is_line = |&start: &usize| {
        let before = file[..start].rsplit(['\n', '\r']).next().unwrap_or_default();
        before.trim_matches([' ', '\t', '\u{feff}']).is_empty()
    };
    let start = file.match_indices("#lang ").map(|(start, _)| start).find(is_line)?;
    let line = file[start..].split(['\n', '\r']).next()?;
    Some((line.split([' ', '\t', ';']).nth(1)?, start + line.len()))
}

pub(super) fn require_form(modules: BTreeSet<&str>) -> Option<String> {
    (!modules.is_empty()).then(|| format!("(require {})", Vec::from_iter(modules).join(" ")))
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
        require_form(self.missing_for_answer(file, program, module_of)?)
    }

    pub(super) fn missing_for_answer(
        &self,
        file: &Source,
        program: &str,
        module_of: impl Fn(&str) -> Option<&'static str>,
    ) -> Option<BTreeSet<&'static str>> {
        language_line(file.text()).filter(|&(language, _)| language == "racket/base")?;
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
        Some(names.into_iter().filter_map(module_of).filter(|it| !is_required(it)).collect())
    }

    /// The modules that the file's own checks and helpers need, and that it does not require. There
    /// are none if it requires a module that might stand in for them.
    pub(super) fn missing_for_file(
        &self,
        file: &Source,
        document: &Document,
    ) -> Option<BTreeSet<&'static str>> {
        let (language, _) = language_line(file.text())?;
        if !matches!(language, "racket" | "racket/base") {
            return None;
        }
        let statements = statements(document.forms().collect()).ok()?;
        let outline = Outline::of(&statements);
        let located = || statements.iter().zip(outline.sites.iter().map(|site| site.module));
        let mut required = vec![(language, 0)];
        for (statement, module) in located() {
            let Statement::Require(form) = statement else { continue };
            for operand in form.value().as_list()?.into_iter().skip(1) {
                let name = operand.as_symbol()?;
                if !matches!(name.split('/').next(), Some("racket" | "rackunit")) {
                    return None;
                }
                required.push((name, module));
            }
        }
        let defined: IndexSet<&str> = self.definitions.iter().map(|it| it.name()).collect();
        let mut missing = BTreeSet::new();
        for (statement, module) in located().filter(|&(_, module)| outline.sees(module, 0)) {
            let has = |wanted: &str| {
                required.iter().any(|&(name, at)| name == wanted && outline.sees(module, at))
            };
            if matches!(statement, Statement::Check(check) if check.comparison != "expect")
                && !has("rackunit")
            {
                missing.insert("rackunit");
            }
            let (Some(form), false) = (statement.code(), has("racket")) else { continue };
            let names = free_names(form.value());
            let is_used = |name: &str| names.contains(name) && !defined.contains(name);
            let used = BEYOND_BASE.iter().filter(|(_, names)| names.split(' ').any(is_used));
            missing.extend(used.map(|&(name, _)| name).filter(|name| !has(name)));
        }
        Some(missing)
    }
}
