//! Expands the candidate with the lowest score, and solves independent groups apart.

mod agenda;
mod bounds;
mod giving_up;
mod idling;
mod joins;
mod questions;
mod repeats;
mod reports;
mod tasks;

pub use agenda::Origin;
use agenda::{Agenda, NodeId, Reached, Tally, Task};
use idling::Idling;
use joins::{Join, Level};
use questions::Ask;
pub use reports::{Observer, SearchError, Solution, Step};
use slab::Slab;
use tasks::Node;

use super::{Cost, Scorer, SearchSpace};
use crate::engine::{Limits, Query, Stop};

/// A best-first search that its caller steps. Group 0 is the whole query, and `levels` leads from
/// there to the group whose turn it is.
pub struct Frontier {
    space: SearchSpace,
    groups: Vec<Agenda>,
    levels: Vec<Level>,
    nodes: Slab<Node>,
    joins: Vec<Join>,
    queued_tasks: usize,
    splits: bool,
    /// A clause that calls an oracle writes only later, so such a relation has no idle choices.
    has_oracles: bool,
    example_price: Option<f32>,
    postpones_repeats: bool,
    slack: f32,
    length_limit: f32,
}

/// What a task leaves to be done in the current group.
enum Progress {
    None,
    Reached(Reached),
    Expanded,
    Completed(Reached),
}

/// Keeps a score so far from infinity that its sums and differences are numbers too.
fn bounded(score: f32) -> f32 {
    const MAX_SCORE: f32 = 1e30;
    if score.is_nan() { MAX_SCORE } else { score.clamp(-MAX_SCORE, MAX_SCORE) }
}

impl Frontier {
    /// A search for the answers to `query`.
    pub fn new(query: &Query, limits: Limits) -> Self {
        Self {
            space: SearchSpace::new(query, limits),
            groups: Vec::new(),
            levels: Vec::new(),
            nodes: Slab::new(),
            joins: Vec::new(),
            queued_tasks: 0,
            splits: true,
            has_oracles: query.relation.has_oracles(),
            example_price: None,
            postpones_repeats: false,
            slack: f32::INFINITY,
            length_limit: f32::INFINITY,
        }
    }

    /// Keeps all constraints on one agenda, even those that share no variable.
    pub fn without_splitting(self) -> Self {
        Self { splits: false, ..self }
    }

    /// The candidates expanded so far, in all groups.
    pub fn steps(&self) -> u64 {
        self.space.steps()
    }

    /// Steps until there is an answer, or `None` if no more exist.
    pub fn next_solution(
        &mut self,
        scorer: &mut dyn Scorer,
    ) -> Result<Option<Solution>, SearchError> {
        loop {
            match self.step(scorer, &mut ())? {
                Step::Expanded => {}
                Step::Solved(solution) => return Ok(Some(*solution)),
                Step::Exhausted => return Ok(None),
            }
        }
    }

    /// Expands the best candidate, or reports it as an answer if nothing in it is left to expand.
    /// If the scorer fails, the candidate is kept for a later step.
    pub fn step(
        &mut self,
        scorer: &mut dyn Scorer,
        observer: &mut dyn Observer,
    ) -> Result<Step, SearchError> {
        // A stop drops the task at hand, so an empty agenda no longer proves anything.
        self.space.status()?;
        if self.groups.is_empty() {
            let candidate = self.space.start();
            self.groups.push(Agenda::default());
            self.offer(Reached { candidate, tally: Tally::default(), origin: None }, 0)?;
        }
        let mut progress = Progress::None;
        loop {
            progress = match progress {
                Progress::None => match self.next_task() {
                    Some((score, task)) => self.perform(score, task, scorer, observer)?,
                    None => {
                        return Ok(self.space.check_nothing_lost().map(|()| Step::Exhausted)?);
                    }
                },
                Progress::Reached(reached) => self.examine(reached, scorer, observer)?,
                Progress::Expanded => return Ok(Step::Expanded),
                Progress::Completed(reached) if reached.tally.length >= self.max_length() => {
                    self.space.release(reached.candidate);
                    Progress::None
                }
                Progress::Completed(reached) => match self.levels.pop() {
                    Some(level) => self.solve_group(level, reached)?,
                    None => {
                        let solution = self.solution(reached)?;
                        observer.solved(&solution);
                        return Ok(Step::Solved(Box::new(solution)));
                    }
                },
            };
        }
    }

    fn current_group(&self) -> usize {
        self.levels.last().map_or(0, |level| level.group)
    }

    fn perform(
        &mut self,
        score: f32,
        task: Task,
        scorer: &mut dyn Scorer,
        observer: &mut dyn Observer,
    ) -> Result<Progress, Stop> {
        match task {
            Task::Ask(ask) => self.ask(ask, scorer, observer),
            Task::Child { parent, clause, length } => {
                self.build_child(parent, clause as usize, Cost { score, length })
            }
            Task::Settle(id) => {
                let Reached { candidate, tally, origin } = &self.nodes[id as usize].reached;
                let settled = self.space.settle(candidate)?;
                let reached = settled.map(|candidate| Reached {
                    candidate,
                    tally: tally.clone(),
                    origin: *origin,
                });
                self.finish_task(id);
                Ok(reached.map_or(Progress::None, Progress::Reached))
            }
            Task::GiveUp { parent, example } => {
                self.give_up(parent, example as usize, score).map(|()| Progress::None)
            }
            Task::Join(join) => self.advance(join),
            Task::Vary(join) => {
                self.vary(join);
                Ok(Progress::None)
            }
        }
    }

    /// `cost` holds the child's whole score, and the length that its clause adds.
    fn build_child(&mut self, parent: NodeId, clause: usize, cost: Cost) -> Result<Progress, Stop> {
        let Node { reached: Reached { candidate, tally, .. }, step, .. } =
            &self.nodes[parent as usize];
        let tally = tally.extended(cost.score, cost);
        let origin = Some(Origin { step: *step, clause });
        let is_short = tally.length < self.max_length();
        let child = if is_short { self.space.child(candidate, clause)? } else { None };
        self.finish_task(parent);
        Ok(child.map_or(Progress::None, |candidate| {
            Progress::Reached(Reached { candidate, tally, origin })
        }))
    }

    /// Splits a candidate, or else expands it, or else finds it complete.
    fn examine(
        &mut self,
        reached: Reached,
        scorer: &mut dyn Scorer,
        observer: &mut dyn Observer,
    ) -> Result<Progress, SearchError> {
        let parts = if self.splits && scorer.wants_groups_apart() {
            self.space.split(&reached.candidate)?
        } else {
            Vec::new()
        };
        if !parts.is_empty() {
            return Ok(self.start_join(reached, parts)?);
        }
        let Some(mut reached) = self.unless_repeated(reached)? else { return Ok(Progress::None) };
        if self.space.awaits_oracle(&reached.candidate)? {
            self.start_asking(reached);
            return Ok(Progress::None);
        }
        let step = self.space.steps() + 1;
        let Some(mut choice) = self.space.choice(&reached.candidate)? else {
            observer.completed(reached.origin);
            return Ok(Progress::Completed(reached));
        };
        choice.score = reached.tally.score;
        let mut costs = vec![Cost { score: 1.0, length: 1.0 }; choice.site().clauses().len()];
        let mut open: Vec<usize> = choice.open_clauses().collect();
        if !open.is_empty()
            && let Err(error) = scorer.score(&choice, &mut costs)
        {
            self.queue_to_settle(self.current_group(), reached);
            return Err(SearchError::Scorer(error));
        }
        open.retain(|&clause| costs[clause].score != f32::INFINITY);
        // A scorer that judges whole candidates sets scores, and does not add to them.
        let may_idle = scorer.wants_groups_apart() && !self.has_oracles;
        if may_idle && !open.is_empty() && choice.is_idle() {
            reached.tally.idling.get_or_insert_default().charge(&choice, &open, &mut costs);
        } else {
            reached.tally.idling = None;
        }
        observer.expanded(step, reached.origin, &choice, &costs);
        let (score, parent) = (reached.tally.score, self.add_node(reached));
        for clause in open {
            let Cost { score: added, length } = costs[clause];
            let score = bounded(score + added);
            self.queue_for(parent, score, Task::Child { parent, clause: clause as u32, length });
        }
        self.offer_to_give_up(parent, 0)?;
        self.finish_task(parent);
        Ok(Progress::Expanded)
    }

    fn solution(&mut self, reached: Reached) -> Result<Solution, Stop> {
        let last_choices = self.last_choices(&reached);
        let Reached { candidate, tally, .. } = reached;
        let answer = self.space.answer(&candidate)?;
        self.space.release(candidate);
        let given_up = tally.given_up.into_iter().collect();
        Ok(Solution { answer, score: tally.score, length: tally.length, given_up, last_choices })
    }
}
