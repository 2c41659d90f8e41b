//! The order in which Racket runs the definitions and checks of a file.

use annai_kanren::{Form, Value};
use rustc_hash::FxHashMap;

use super::outline::{Outline, Site};
use crate::model::{Definition, Dependencies, Step};

/// `latest` holds, for the name of each definition, the last site of any that it may need.
#[derive(Default)]
pub(super) struct Schedule {
    steps: Vec<(Site, Step)>,
    latest: FxHashMap<String, Site>,
    /// Whether some step may fail.
    is_risky: bool,
}

impl Schedule {
    pub(super) fn of(definitions: &[Definition], outline: &Outline) -> Self {
        let sites: Vec<Site> = definitions.iter().map(|it| outline.site(it)).collect();
        let latest = Dependencies::of(definitions).greatest_used(&sites);
        let mut schedule = Self::default();
        for ((definition, site), latest) in definitions.iter().zip(sites).zip(latest) {
            let is_settled = definition.constant.is_some() && latest == site;
            schedule.is_risky |= !definition.is_function && !is_settled;
            schedule.steps.push((site, Step::Define(definition.name().into())));
            schedule.latest.insert(definition.name().into(), latest);
        }
        schedule
    }

    /// Adds the function that only the checks imply, just before the first of them.
    pub(super) fn add_implied(&mut self, site: Site, name: &str) {
        self.steps.insert(0, (site, Step::Define(name.into())));
    }

    /// Adds an expression at `site` if it may need a later definition. `close` binds its locals.
    pub(super) fn add_use(&mut self, site: Site, form: Form, close: impl Fn(&Value) -> Value) {
        let mut names = form.value().parts().filter_map(Value::as_symbol);
        if names.any(|name| self.latest.get(name).is_some_and(|&latest| latest > site)) {
            self.steps.push((site, Step::Use(close(form.value()), form.place())));
            self.is_risky = true;
        }
    }

    /// The steps in Racket's order, or none if none can fail.
    pub(super) fn into_steps(mut self) -> Vec<Step> {
        self.steps.sort_by_key(|&(site, _)| site);
        self.steps.into_iter().filter(|_| self.is_risky).map(|(_, step)| step).collect()
    }
}
