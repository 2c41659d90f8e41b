//! A language, a guide and aims, ready for any number of problems.

use std::sync::Arc;

use annai_synth::{Aims, Draws, Prior, Synthesis, SynthesisError, Watcher};

use crate::{Grammar, Guide, GuideError, Language, Limits, Method, Problem, Report};

/// What a [`Synthesizer`] searches for, and how.
#[derive(Clone, Default)]
pub struct Options {
    /// What programs are written in. The default is `scheme`.
    pub language: Option<Arc<Language>>,
    /// One of the [`Guide::NAMES`], or a guide file. The default is the language's best.
    pub guide: Option<String>,
    /// How a learned guide is put to work.
    pub method: Method,
    /// What ranks programs, in place of the language's own description length.
    pub prior: Option<Grammar>,
    /// How many programs are wanted beside the best, each of which behaves unlike the others.
    pub alternatives: usize,
    /// Whether an answer may get examples wrong, at a price for each.
    pub noise: bool,
    /// Whether to search on until no cheaper candidate is left.
    pub optimal: bool,
    /// Programs to draw at random, in place of the best.
    pub draws: Option<Draws>,
    /// What each problem may spend.
    pub limits: Limits,
}

/// Finds programs. Threads can share it, and no problem affects another.
#[derive(Clone)]
pub struct Synthesizer {
    language: Arc<Language>,
    guide: Guide,
    guide_label: String,
    options: Options,
}

impl Synthesizer {
    /// Loads what `options` name.
    pub fn new(options: Options) -> Result<Self, GuideError> {
        let language = match &options.language {
            Some(language) => language.clone(),
            None => Language::by_name(Language::NAMES[0])?.into(),
        };
        let Options { guide, method, prior, .. } = &options;
        let name = guide.clone().unwrap_or_else(|| Guide::default_name(&language, *method));
        let guide = Guide::for_method(&name, &language, *method)?.with_grammar(prior.as_ref());
        Ok(Self { language, guide, guide_label: method.label(&name), options })
    }

    /// What its programs are written in.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// What orders its searches, and what a table calls that.
    pub fn guide(&self) -> (&Guide, &str) {
        (&self.guide, &self.guide_label)
    }

    /// Searches until the answer is good enough or a limit is reached.
    pub fn solve(&self, problem: &Problem) -> Result<Report, SynthesisError> {
        self.solve_with(problem, self.options.limits.clone(), &mut (), |report| report)
    }

    /// As [`Self::solve`], with other limits and a watcher. `then` gets the report before the
    /// search is freed, which takes a noticeable time after a long one.
    pub fn solve_with<T>(
        &self,
        problem: &Problem,
        limits: Limits,
        watcher: &mut dyn Watcher,
        then: impl FnOnce(Report) -> T,
    ) -> Result<T, SynthesisError> {
        let Options { alternatives, noise, optimal, draws, ref prior, .. } = self.options;
        let aims = Aims { alternatives, noise, optimal, draws, prior: None };
        let (examples, conventions) = (problem.examples().len(), self.language.conventions());
        let report =
            |outcome| then(Report { outcome, coverage: None, aims, examples, conventions });
        let aims = Aims { prior: prior.as_ref().map(|grammar| grammar as &dyn Prior), ..aims };
        let synthesis = Synthesis { problem, language: &**self.language, aims };
        // A clone's cache is empty.
        synthesis.run_then(self.guide.clone().strategy(), limits, watcher, report)
    }
}
