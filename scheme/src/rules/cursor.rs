//! How far a rule has scanned for one goal. One that has used the work `w` goes on at a score of `ln w`.

use annai_kanren::{Question, Reply};
use annai_synth::Work;

use super::{Proposals, Queue, Rule, Task};
use crate::rank::WEIGHTS;
use crate::table::{EntryId, PriceList};

/// A cursor, whatever its rule. It is dispatched once for each question, and not for each entry.
pub(super) trait AnyCursor: Send {
    fn reply(&mut self, task: &mut Task, question: &Question) -> Reply;
}

/// The entries before `position` have been inspected, which has taken `spent`.
struct Cursor<R: Rule> {
    rule: R,
    queue: Queue<R>,
    position: EntryId,
    spent: Work,
}

impl Task<'_> {
    /// Sets `rule` to work on the goal.
    pub(super) fn start<R: Rule>(&mut self, mut rule: R) -> Box<dyn AnyCursor> {
        let mut queue = Proposals::new(R::SCANS);
        rule.begin(self, &mut queue);
        Box::new(Cursor { rule, queue, position: EntryId(0), spent: Work::ZERO })
    }
}

impl<R: Rule> AnyCursor for Cursor<R> {
    fn reply(&mut self, task: &mut Task, question: &Question) -> Reply {
        let bytes = self.queue.bytes();
        let reply = self.queue.known(question).unwrap_or_else(|| self.go_on(task, question));
        task.tables.budget.bytes += self.queue.bytes().saturating_sub(bytes);
        reply
    }
}

impl<R: Rule> Cursor<R> {
    /// Answers or scans, whichever has the lower score.
    fn go_on(&mut self, task: &mut Task, question: &Question) -> Reply {
        let score = self.score_of_scan(task);
        if score >= self.queue.next_score() {
            return self.queue.next(question, |witness| {
                task.tables.spend(WEIGHTS.work.answer);
                self.rule.answer(task, witness)
            });
        }
        if score <= question.allowance {
            self.scan(task);
        }
        Reply::Later(score)
    }

    /// It is infinite if to scan on would be in vain.
    fn score_of_scan(&self, task: &Task) -> f32 {
        let table = task.table();
        let must_grow = self.position == table.entries.next_idx();
        let beyond_level = if task.clause.is_leaf { -1.0 } else { task.own_length.0 + 1.0 };
        let ahead = if table.prices == PriceList::Plain {
            0.0
        } else {
            WEIGHTS.rule.levels_ahead_if_advised.0
        };
        if !self.queue.is_open
            || table.level_of(self.position) as f32 + (beyond_level - ahead) >= task.max_length.0
            || must_grow && !task.tables.can_grow(task.goal.table)
        {
            return f32::INFINITY;
        }
        let work = self.spent + if must_grow { table.next_level_work() } else { Work::ZERO };
        (work.0 as f32 / task.free_work.0 as f32).max(1.0).ln()
    }

    /// Scans until it has used half as much work again.
    fn scan(&mut self, task: &mut Task) {
        let start = task.tables.work();
        let end = start + self.spent.max(task.free_work) / 2;
        if self.position == task.table().entries.next_idx() {
            task.tables.grow(task.goal.table);
        }
        if self.rule.look_up(task, &mut self.queue) {
            self.position = task.table().entries.next_idx();
        }
        while self.position < task.table().entries.next_idx() {
            let rows = self.rule.inspect(task, &mut self.queue, self.position);
            self.position.0 += 1;
            let may_go_on =
                task.tables.spend(WEIGHTS.work.scanned_entry + WEIGHTS.work.scanned_row * rows);
            if !may_go_on || task.tables.work() > end {
                break;
            }
        }
        self.spent += task.tables.work() - start;
    }
}
