//! Where a file's definitions and checks stand, and so which definitions Racket lets an answer use.

use annai_kanren::Value;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::{Statement, Submodule};
use crate::model::{Definition, Dependencies, Parts};

/// A module, by its index, and a position among the file's statements. Racket runs the lesser first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    /// False in a `module` form, which runs before whatever requires it.
    waits: bool,
    pub(super) module: usize,
    position: usize,
}

/// The file itself is module 0, and a submodule comes after the module around it.
#[derive(Default)]
pub(super) struct Outline {
    /// Each submodule, by the module around it and its name, with whether it sees that module.
    submodules: IndexMap<(usize, Value), bool>,
    definitions: FxHashMap<String, Site>,
    checks: Vec<(Value, Site)>,
    /// Where each statement stands.
    pub(super) sites: Vec<Site>,
    /// Where a function is written if only the checks imply it.
    pub(super) home: Option<Site>,
}

impl Outline {
    pub(super) fn of(statements: &[Statement]) -> Self {
        let (mut outline, mut blocks) = (Self::default(), 0);
        // Each open submodule, with the module that would take an implied function.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut independent = FxHashSet::default();
        for (position, statement) in statements.iter().enumerate() {
            let (module, home) = open.last().copied().unwrap_or_default();
            let at = |module| Site { waits: !independent.contains(&module), module, position };
            let (site, home_site) = (at(module), at(home));
            outline.sites.push(site);
            match statement {
                Statement::Require(_) | Statement::Provide(_) => {}
                Statement::BeginModule(submodule) => {
                    let inner = outline.enter(module, submodule);
                    if submodule.keyword == "module" {
                        independent.insert(inner);
                    }
                    let takes_function = submodule.keyword == "module" && home == module;
                    open.push((inner, if takes_function { inner } else { home }));
                }
                Statement::EndModule => _ = open.pop(),
                Statement::BeginBlock(_) => blocks += 1,
                Statement::EndBlock => blocks -= 1,
                Statement::Definition(form) => {
                    let parts = Parts::of(*form).ok().filter(|_| blocks == 0);
                    outline.definitions.extend(parts.map(|parts| (parts.name.to_owned(), site)));
                }
                Statement::Check(check) => {
                    outline.home.get_or_insert(home_site);
                    outline.checks.push((check.form.value().clone(), site));
                }
            }
        }
        outline
    }

    /// The index of a submodule of `outer`. All `module+` forms of one name are one module.
    fn enter(&mut self, outer: usize, submodule: &Submodule) -> usize {
        let key = (outer, submodule.name.value().clone());
        1 + self.submodules.insert_full(key, submodule.sees_outside).0
    }

    /// Whether the code of module `inner` can use what module `outer` defines or requires.
    pub(super) fn sees(&self, inner: usize, outer: usize) -> bool {
        let around = |&module: &usize| {
            let (&(around, _), &sees_outside) =
                self.submodules.get_index(module.checked_sub(1)?)?;
            sees_outside.then_some(around)
        };
        std::iter::successors(Some(inner), around).any(|module| module == outer)
    }

    pub(super) fn site(&self, definition: &Definition) -> Site {
        let implied = Site { position: 0, ..self.home.unwrap_or_default() };
        self.definitions.get(definition.name()).copied().unwrap_or(implied)
    }

    /// The indices of the definitions that an answer must not use: those that some sketch cannot
    /// see, and those that are or need one that is not yet defined when a sketch first runs.
    pub(super) fn unavailable(&self, definitions: &[Definition]) -> Vec<usize> {
        let graph = &Dependencies::of(definitions);
        let (is_seen, first_runs) = (self.seen(definitions), self.first_runs(definitions, graph));
        let site = |number: usize| self.site(&definitions[number]);
        let (visible, hidden): (Vec<usize>, Vec<usize>) =
            (0..definitions.len()).partition(|&number| is_seen[site(number).module]);
        let is_late = |&number: &usize| site(number).position >= first_runs[site(number).module];
        hidden.into_iter().chain(graph.users_of(visible.into_iter().filter(is_late))).collect()
    }

    /// For each module, whether all sketches see its definitions.
    fn seen(&self, definitions: &[Definition]) -> Vec<bool> {
        let mut viewers = vec![0; 1 + self.submodules.len()];
        let sketches = || definitions.iter().filter(|definition| definition.has_hole());
        sketches().for_each(|sketch| viewers[self.site(sketch).module] += 1);
        for (index, (&(outer, _), &sees_outside)) in self.submodules.iter().enumerate().rev() {
            viewers[outer] += if sees_outside { viewers[1 + index] } else { 0 };
        }
        let all = sketches().count();
        viewers.into_iter().map(|count| count == all).collect()
    }

    /// For each module, the position of its first statement that may reach a hole. A submodule
    /// that sees the module around it runs after all of that.
    fn first_runs(&self, definitions: &[Definition], graph: &Dependencies) -> Vec<usize> {
        let open = graph.open();
        let checks = self
            .checks
            .iter()
            .filter(|(check, _)| graph.mentioned_in(check).any(|number| open.contains(&number)));
        let values = open.iter().map(|&number| &definitions[number]).filter(|it| !it.is_function);
        let mut first_runs = vec![usize::MAX; 1 + self.submodules.len()];
        for site in checks.map(|&(_, site)| site).chain(values.map(|value| self.site(value))) {
            first_runs[site.module] = first_runs[site.module].min(site.position);
        }
        first_runs
    }
}
