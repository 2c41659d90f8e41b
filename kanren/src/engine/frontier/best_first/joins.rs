//! Solves the groups of a split candidate one after another, and combines their solutions.
//!
//! Each group has its own agenda. The split candidate waits on its own group's agenda as a *join*,
//! scored as itself plus the best task of the group that it needs next. So a group without a
//! solution delays the search but cannot stall it, and a group that is solved costs nothing.

use std::ops::Range;

use imbl::OrdMap;

use super::agenda::{Agenda, JoinId, NodeId, Origin, Reached, Tally, Task};
use super::{Frontier, Progress};
use crate::engine::Stop;
use crate::engine::frontier::Candidate;

/// One way to complete the candidate `whole`, by a solution of each of its `groups`.
///
/// It takes a group's first solution unless `ranks` names a later one. The groups before `next`
/// have theirs, and `score` includes what those cost beyond the first.
#[derive(Clone)]
pub(super) struct Join {
    whole: NodeId,
    groups: Range<usize>,
    ranks: OrdMap<usize, usize>,
    next: usize,
    score: f32,
}

/// A group that is being worked on for `join`. It keeps its turn up to a score of `ceiling`, beyond
/// which an enclosing group has something better. Its scores plus `base` are its parent's.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub(super) group: usize,
    join: JoinId,
    base: f32,
    ceiling: f32,
    pub(super) max_length: f32,
}

impl Join {
    fn rank(&self, group: usize) -> usize {
        self.ranks.get(&group).copied().unwrap_or(0)
    }

    /// The solution that a finished join takes from each of its groups.
    fn solutions<'a>(&'a self, agendas: &'a [Agenda]) -> impl Iterator<Item = &'a Reached> {
        self.groups.clone().map(|group| &agendas[group].solutions[self.rank(group)])
    }
}

impl Agenda {
    fn first_score(&self) -> f32 {
        self.solutions.first().map_or(0.0, |first| first.tally.score)
    }

    /// What the solution of this rank costs beyond the first, if it has been found.
    fn surcharge(&self, rank: usize) -> Option<f32> {
        Some((self.solutions.get(rank)?.tally.score - self.first_score()).max(0.0))
    }
}

impl Frontier {
    pub(super) fn start_join(
        &mut self,
        whole: Reached,
        parts: Vec<Candidate>,
    ) -> Result<Progress, Stop> {
        let groups = self.groups.len()..self.groups.len() + parts.len();
        for candidate in parts {
            let tally = Tally { idling: whole.tally.idling.clone(), ..Tally::default() };
            let part = Reached { candidate, tally, origin: whole.origin };
            self.groups.push(Agenda::default());
            self.queue_to_settle(self.groups.len() - 1, part);
        }
        let (score, whole) = (whole.tally.score, self.add_node(whole));
        self.joins.push(Join { whole, next: groups.start, groups, ranks: OrdMap::new(), score });
        self.advance(self.joins.len() as JoinId - 1)
    }

    /// Records a solution of the group at `level`. Its score leaves out the examples given up,
    /// which the join pays for, once each however many groups they reach into.
    pub(super) fn solve_group(
        &mut self,
        level: Level,
        mut solution: Reached,
    ) -> Result<Progress, Stop> {
        solution.tally.score -= self.price_of(solution.tally.given_up.len());
        self.groups[level.group].solutions.push(solution);
        self.advance(level.join)
    }

    fn price_of(&self, examples: usize) -> f32 {
        self.example_price.unwrap_or(0.0) * examples as f32
    }

    /// Turns to the next group whose solution the join lacks, or finishes the join.
    pub(super) fn advance(&mut self, id: JoinId) -> Result<Progress, Stop> {
        let rival = self.best_rival();
        let join = &mut self.joins[id as usize];
        while join.next < join.groups.end {
            let (group, agenda) = (join.next, &self.groups[join.next]);
            let Some(surcharge) = agenda.surcharge(join.rank(group)) else {
                let base = join.score - agenda.first_score();
                // Rounding must not deny the group its first task.
                let ceiling = (rival - base).max(agenda.best_score().unwrap_or(0.0));
                let spent = self.nodes[join.whole as usize].reached.tally.length;
                let max_length = self.max_length_in(group, spent);
                self.levels.push(Level { group, join: id, base, ceiling, max_length });
                return Ok(Progress::None);
            };
            (join.score, join.next) = (join.score + surcharge, group + 1);
        }
        self.finish(id, rival)
    }

    /// The best score that any other task has, on the scale of the current group.
    fn best_rival(&self) -> f32 {
        let ceiling = self.levels.last().map_or(f32::INFINITY, |level| level.ceiling);
        self.groups[self.current_group()].best_score().map_or(ceiling, |best| best.min(ceiling))
    }

    fn finish(&mut self, id: JoinId, rival: f32) -> Result<Progress, Stop> {
        let join = &self.joins[id as usize];
        let whole = &self.nodes[join.whole as usize].reached;
        let solutions = || join.solutions(&self.groups);
        let mut tally = Tally { join: Some(id), ..whole.tally.clone() };
        for solution in solutions() {
            tally.length += solution.tally.length;
            tally.given_up.extend(solution.tally.given_up.iter().copied());
        }
        let newly_given_up = tally.given_up.len() - whole.tally.given_up.len();
        tally.score = join.score + self.price_of(newly_given_up);
        let (group, score) = (self.current_group(), tally.score);
        if score > rival {
            self.queue(group, score, Task::Join(id));
            return Ok(Progress::None);
        }
        let candidate =
            self.space.join(&whole.candidate, solutions().map(|solution| &solution.candidate))?;
        let reached = Reached { candidate, tally, origin: whole.origin };
        self.queue(group, score, Task::Vary(id));
        Ok(Progress::Completed(reached))
    }

    /// The origins of the solutions that `whole` is joined from, however deeply.
    pub(super) fn last_choices(&self, whole: &Reached) -> Vec<Origin> {
        let (mut pending, mut origins) = (vec![whole], Vec::new());
        while let Some(part) = pending.pop() {
            match part.tally.join {
                Some(id) => pending.extend(self.joins[id as usize].solutions(&self.groups)),
                None => origins.extend(part.origin),
            }
        }
        origins
    }

    /// Queues the joins that take the next solution of one group. Only the last group that was
    /// varied and those after it are, so that each combination is reached once.
    pub(super) fn vary(&mut self, id: JoinId) {
        let join = self.joins[id as usize].clone();
        let first = join.ranks.get_max().map_or(join.groups.start, |&(group, _)| group);
        for group in first..join.groups.end {
            let rank = join.rank(group);
            let score = join.score - self.groups[group].surcharge(rank).unwrap_or(0.0);
            self.joins.push(Join {
                ranks: join.ranks.update(group, rank + 1),
                next: group,
                score,
                ..join.clone()
            });
            self.queue(
                self.current_group(),
                join.score,
                Task::Join(self.joins.len() as JoinId - 1),
            );
        }
    }

    /// Puts each join back on its agenda whose group no longer holds the best task of all.
    pub(super) fn leave_outbid_groups(&mut self) {
        while let Some(&Level { group, join, base, ceiling, .. }) = self.levels.last() {
            let best = self.groups[group].best_score();
            if best.is_some_and(|best| best <= ceiling) {
                return;
            }
            self.levels.pop();
            // A group with nothing left to try cannot give the join the solution that it needs.
            if let Some(best) = best {
                self.queue(self.current_group(), base + best, Task::Join(join));
            }
        }
    }
}
