//! The rule that starts a fold, or a recursion in a named `let`, for a goal that is not a whole function.

use annai_kanren::Value;

use super::{Clause, Queue, Rule, Task};
use crate::goal::{Goal, Part};
use crate::library::instantiate;
use crate::rank::{Charge, WEIGHTS};
use crate::sketch::{Scheme, fresh_names, schemes};
use crate::table::Tables;

pub(super) const CLAUSES: &[Clause] =
    &[Clause::new("schemeo", WEIGHTS.recursion.scheme_clause, applies, |task| {
        task.start(Schemes::default())
    })];

/// The forms with holes that have been proposed.
#[derive(Default)]
struct Schemes(Vec<Value>);

fn applies(_: &Tables, goal: &Goal) -> bool {
    goal.is_closed() && goal.part != Part::Body && goal.wants.len() > 1
}

impl Rule for Schemes {
    type Witness = usize;
    const SCANS: bool = false;

    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        let (rows, scope): (Vec<_>, _) =
            (task.goal.wants.iter().map(|want| want.row).collect(), task.table().scope.clone());
        let name = fresh_names(task.tables, &[["loop", "walk"]], &scope).remove(0);
        for Scheme { mut text, mut score, mut length, subject, is_fold } in
            schemes(task.tables, task.goal.table, &rows)
        {
            if !is_fold {
                let Charge(own_score, own_length) = WEIGHTS.recursion.local;
                text = instantiate(
                    "(let $0 ([$1 $1]) $2)",
                    &[name.clone(), task.tables.runtime.code.symbol(subject), text],
                );
                (score, length) = (score + own_score, length + own_length);
            }
            queue.propose(self.0.len(), length, score);
            self.0.push(text);
        }
    }

    fn answer(&self, task: &mut Task, index: usize) -> Option<Value> {
        task.sketches.local(task.tables, task.goal, &self.0[index])
    }
}
