//! The rule that takes off the text that all wanted strings start or end with.

use annai_kanren::Value;

use super::task::gap;
use super::{Clause, Queue, Rule, Task};
use crate::goal::{Goal, Part};
use crate::library::{FunctionId, function, instantiate};
use crate::table::Tables;
use crate::value::{Kind, Sort};

pub(super) const CLAUSES: &[Clause] =
    &[Clause::new("affixo", 0.0, applies, |task| task.start(Affix)).undoing(APPEND)];

const APPEND: FunctionId = function!("(string-append $0 $1)");

struct Affix;

fn applies(_: &Tables, goal: &Goal) -> bool {
    goal.is_closed() && goal.sorts.only(Sort::ATOM) && goal.has_several_values()
}

/// The longest start that the wanted strings share, or the longest end, unless that is all of each.
fn shared(task: &Task, is_end: bool) -> Option<String> {
    let texts: Vec<&str> = task
        .goal
        .definite()
        .map(|want| task.heap().text(want.value, Kind::String))
        .collect::<Option<_>>()?;
    let mut affix = texts.first()?.chars();
    let has = |text: &str, affix: &str| {
        if is_end { text.ends_with(affix) } else { text.starts_with(affix) }
    };
    for text in &texts {
        while !has(text, affix.as_str()) {
            _ = if is_end { affix.next() } else { affix.next_back() };
        }
    }
    Some(affix.as_str().to_owned())
        .filter(|affix| !affix.is_empty() && texts.iter().any(|text| text != affix))
}

impl Rule for Affix {
    /// Whether it is at the end.
    type Witness = bool;
    const SCANS: bool = false;

    fn begin(&mut self, task: &mut Task, queue: &mut Queue<Self>) {
        for is_end in [false, true] {
            if let Some(affix) =
                shared(task, is_end).and_then(|text| task.tables.runtime.heap.string(&text))
            {
                queue.propose(is_end, task.own_length + task.literal_length(affix), 0.0);
            }
        }
    }

    /// The expression with a gap for the rest, then that gap, and then its goal.
    fn answer(&self, task: &mut Task, is_end: bool) -> Option<Value> {
        let (affix, heap) = (shared(task, is_end)?, &mut task.tables.runtime.heap);
        let rests = task.goal.map(|want| {
            let text = heap.text(want.value, Kind::String)?.to_owned();
            heap.string(if is_end { text.strip_suffix(&affix) } else { text.strip_prefix(&affix) }?)
        })?;
        let mut operands = [Value::string(&affix), gap(0)];
        operands.rotate_left(is_end.into());
        Some(Value::list([
            instantiate(APPEND.text, &operands),
            gap(0),
            task.subgoal(task.goal.table, rests, Part::Any, 0),
        ]))
    }
}
