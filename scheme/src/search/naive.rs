//! The same relation and oracles under miniKanren's own interleaving search, which has no costs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use annai_kanren::{Answers, Limits, Oracle, Program, Question, Reply, Source, Stop, Value};

use super::oracles::{Search, oracles};
use crate::SOURCE;

/// An oracle as a stream. Rust replies with an answer in a list, or with `()` after a piece of work.
const STREAM: &str = "
(defrel (repliso name inputs index answer)
  (fresh (reply next)
    (consulto name inputs index (cons reply next))
    (conde ((== reply (list answer))) ((repliso name inputs next answer)))))";

pub(super) struct Interleaved {
    search: Arc<Mutex<Search>>,
    answers: Answers,
}

fn lock(search: &Mutex<Search>) -> MutexGuard<'_, Search> {
    search.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Interleaved {
    pub(super) fn new(search: Search, limits: Limits) -> Self {
        let (search, mut program) = (Arc::new(Mutex::new(search)), Program::new());
        let shared = search.clone();
        program.define_primitive("consulto", 3, move |given| {
            let (inputs, index): (Vec<Value>, _) =
                (given[1].as_list()?.into_iter().cloned().collect(), given[2].as_i64()?);
            match lock(&shared).consult(&Question::new(
                given[0].as_symbol()?,
                &inputs,
                index as usize,
            )) {
                Reply::Answer(answer, _) => {
                    Some(Value::cons(Value::list([answer]), (index + 1).into()))
                }
                Reply::Later(_) => Some(Value::cons(Value::NIL, index.into())),
                Reply::Exhausted => None,
            }
        });
        let definitions = oracles().map(|(name, inputs)| {
            let inputs = ["goal", "expression"][..inputs.into()].join(" ");
            format!("(defrel ({name} {inputs} answer) (repliso '{name} (list {inputs}) 0 answer))")
        });
        let source =
            Source::new("scheme.scm", [STREAM, &definitions.collect::<String>(), SOURCE].concat());
        let relation = program
            .load(&source)
            .and_then(|_| program.relation("programo"))
            .expect("the built-in source loads");
        Self { search, answers: super::query(&relation).answers(limits) }
    }

    pub(super) fn search(&self) -> MutexGuard<'_, Search> {
        lock(&self.search)
    }

    pub(super) fn next(&mut self) -> Result<Option<Value>, Stop> {
        Ok(self.answers.next().transpose()?.map(|answer| answer.term))
    }

    pub(super) fn steps(&self) -> u64 {
        self.answers.steps()
    }
}
