//! Runs top-level forms in order, and the files that they load.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::LoadErrorKind::{Raised, Unreadable};
use super::evaluator::lift::{Strictness, lift_query, lift_query_by_goals};
use super::evaluator::{Evaluator, Search, answer_count};
use super::expand::{Dialect, Expander, Namespace, Statement};
use super::{Context, Interruption, PAIR_BYTES, Run, RunError, builtin, files, format, written};
use crate::data::{Place, Source, Value};
use crate::engine::frontier::{Frontier, ScoreError, Scorer, SearchError};
use crate::engine::{Answer, Relation};
use crate::syntax::{Document, Places};

/// Files that load each other would do so for ever.
const MAX_NESTED_FILES: usize = 100;
/// The first answers are shown at once, since the next may never come. Later ones go in batches.
const PROMPT_ANSWERS: usize = 32;

type Outcome<T = ()> = Result<T, Interruption>;

/// Makes the scorer for a query's relation.
pub type Guidance<'a> = dyn Fn(&Relation) -> Result<Box<dyn Scorer>, ScoreError> + 'a;

/// A file that is being run. `forms` holds those that are left, last first.
struct File {
    places: Places,
    forms: Vec<(Value, Place)>,
}

/// `files` starts with the main one, whose queries are printed, and ends with the current one.
pub(super) struct Session<'a> {
    namespace: &'a mut Namespace,
    pub(super) context: Context<'a>,
    /// If set, top-level queries are collected here instead of being run.
    pub(super) deferred: Option<Vec<Run>>,
    /// If set, the queries that are printed are searched best first.
    pub(super) guidance: Option<&'a Guidance<'a>>,
    files: Vec<File>,
    required: FxHashSet<PathBuf>,
    prints_values: bool,
    /// Whether a top-level query is an expression like any other, and prints nothing.
    keeps_answers: bool,
    last_value: Value,
}

impl<'a> Session<'a> {
    pub(super) fn new(namespace: &'a mut Namespace, context: Context<'a>) -> Self {
        let (deferred, files, required) = Default::default();
        let prints_values = context.console.prints_values();
        Self {
            namespace,
            context,
            deferred,
            guidance: None,
            files,
            required,
            prints_values,
            keeps_answers: false,
            last_value: Value::VOID,
        }
    }

    pub(super) fn run_source(&mut self, source: &Source) -> Result<(), RunError> {
        let is_racket = source.has_lang_line();
        // A Racket module prints the value of each of its expressions.
        self.prints_values |= is_racket;
        if is_racket {
            self.namespace.dialect = self.namespace.dialect.max(Dialect::PrefersRacket);
        }
        self.open(source)?;
        self.finish()
    }

    /// The value of a form that was never written.
    pub(super) fn evaluate(&mut self, form: Value) -> Result<Value, RunError> {
        self.files.push(File { places: Places::default(), forms: vec![(form, Place::nowhere())] });
        self.keeps_answers = true;
        self.finish()?;
        Ok(std::mem::replace(&mut self.last_value, Value::VOID))
    }

    fn open(&mut self, source: &Source) -> Result<(), RunError> {
        let document = Document::read_while(source, |bytes| {
            Ok::<_, RunError>(self.context.allow_reading(bytes)?)
        })?;
        document.forms().for_each(|form| self.namespace.foresee(form.value()));
        let forms = document.forms().rev().map(|form| (form.value().clone(), form.place()));
        self.files.push(File { places: Places::new(&document), forms: forms.collect() });
        Ok(())
    }

    fn finish(&mut self) -> Result<(), RunError> {
        while let Some(file) = self.files.last_mut() {
            match file.forms.pop() {
                Some((form, place)) => {
                    self.top_level(form, &place).map_err(|error| error.into_error(&place))?;
                }
                None => drop(self.files.pop()),
            }
        }
        Ok(())
    }

    fn top_level(&mut self, form: Value, place: &Place) -> Outcome {
        self.context.tick()?;
        let current = self.files.len() - 1;
        let File { places, forms } = &mut self.files[current];
        let expander = Expander::new(self.namespace, &mut self.context, places, form);
        match expander.statement(Some(place.clone()))? {
            Statement::Splice(inner) => {
                let place_of = |form: &Value| places.of(form).unwrap_or_else(|| place.clone());
                forms.extend(inner.into_iter().rev().map(|form| (form.clone(), place_of(&form))));
                self.context.make_room(forms.len() * 4 * PAIR_BYTES)
            }
            Statement::Load { name, is_required } => self.load(&name, is_required, place),
            Statement::Query(procedure) => self.query(procedure, place),
            Statement::Evaluate(procedure) => {
                self.last_value = self.evaluator().apply([procedure])?;
                if self.prints_values && current == 0 && !self.last_value.is_void() {
                    let text =
                        format(&mut self.context, "~s\n", std::slice::from_ref(&self.last_value))?;
                    self.context.console.print(&text)?;
                }
                Ok(())
            }
        }
    }

    pub(super) fn evaluator(&mut self) -> Evaluator<'_, 'a> {
        Evaluator::new(&mut self.namespace.globals, &mut self.context)
    }

    fn load(&mut self, name: &str, is_required: bool, place: &Place) -> Outcome {
        if files::is_built_in(name) {
            return Ok(());
        }
        let refusal = |reason: String| Unreadable { name: name.into(), reason };
        if self.files.len() == MAX_NESTED_FILES {
            return Err(refusal("files load each other without end".into()).into());
        }
        let source = files::read(self.context.console, name, place.source());
        let source = source.map_err(|error| refusal(error.to_string()))?;
        if !is_required || self.required.insert(files::identity(&source)) {
            self.open(&source)?;
        }
        Ok(())
    }

    fn query(&mut self, procedure: Value, place: &Place) -> Outcome {
        let parts = self.evaluator().apply([procedure])?;
        let part = |index| parts.items().nth(index).cloned().unwrap_or(Value::VOID);
        if self.keeps_answers || (self.files.len() > 1 && self.deferred.is_none()) {
            self.last_value =
                self.evaluator().apply(builtin("%run").into_iter().chain([part(0), part(1)]))?;
            return Ok(());
        }
        let count = answer_count(&part(0))?;
        if let Some(guidance) = self.guidance {
            return self.guided_query(&part(1), count.unwrap_or(usize::MAX), guidance);
        }
        let strictness =
            if self.deferred.is_some() { Strictness::Strict } else { Strictness::Lenient };
        let query =
            lift_query(&mut self.namespace.globals, &mut self.context, &part(1), strictness)?;
        if let Some(runs) = &mut self.deferred {
            runs.push(Run { query, count, place: place.clone() });
            return Ok(());
        }
        let mut search = Search::new(&query, self.context.remaining());
        let next = |session: &mut Self| session.evaluator().next_answer(&mut search);
        self.print_answers(next, count.unwrap_or(usize::MAX), !query.relation.is_first_order())
    }

    fn guided_query(&mut self, procedure: &Value, count: usize, guidance: &Guidance) -> Outcome {
        let failure = |error| Interruption::from(Raised(SearchError::Scorer(error).to_string()));
        let query = lift_query_by_goals(&mut self.namespace.globals, &mut self.context, procedure)?;
        let mut scorer = guidance(&query.relation).map_err(failure)?;
        let mut frontier = Frontier::new(&query, self.context.remaining());
        if scorer.wants_groups_apart() {
            frontier = frontier.postponing_repeats();
        }
        let next = |session: &mut Self| {
            let before = frontier.steps();
            let found = frontier.next_solution(scorer.as_mut()).map_err(|error| match error {
                SearchError::Stopped(stop) => stop.into(),
                SearchError::Scorer(error) => failure(error),
            })?;
            session.context.meter.count_steps(frontier.steps() - before)?;
            Ok(found.map(|solution| solution.answer))
        };
        self.print_answers(next, count, false)
    }

    /// Prints the answers as one list on one line, which is closed even if the search is stopped.
    /// If the query may print too, they are held back until it ends.
    fn print_answers(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Outcome<Option<Answer>>,
        count: usize,
        holds_back: bool,
    ) -> Outcome {
        self.context.console.flush()?;
        let (mut text, mut found) = (String::new(), 0);
        let ending = loop {
            let next = if found == count { Ok(None) } else { next(self) };
            let next =
                next.and_then(|next| next.map(|it| written(&mut self.context, &it)).transpose());
            let Ok(Some(answer)) = next else { break next.map(drop) };
            text += if found == 0 { "(" } else { " " };
            text += &answer;
            found += 1;
            if !holds_back {
                self.context.console.print(&std::mem::take(&mut text))?;
            } else if let Err(full) = self.context.make_room(text.len()) {
                break Err(full);
            }
            if found <= PROMPT_ANSWERS {
                self.context.console.flush()?;
            }
        };
        let is_fault = ending.as_ref().is_err_and(|error| error.as_fault().is_some());
        if found > 0 || !is_fault {
            self.context.console.print(&(text + if found == 0 { "()\n" } else { ")\n" }))?;
        }
        self.context.console.flush()?;
        ending
    }
}
