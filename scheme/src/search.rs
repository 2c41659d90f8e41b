//! The state behind the oracles of `scheme.scm`.

use std::sync::Arc;

use annai_kanren::{
    Choice, Cost, Limits, Oracle, Question, Reply, ScoreError, Scorer, Stop, Value,
};
use annai_problem::{Clock, Problem, ProblemError};
use rustc_hash::FxHashMap;

use super::Library;
use super::budget::Budget;
use super::evidence::Evidence;
use super::goal::{Goal, GoalId};
use super::rules::{CLAUSES, Cursor};
use super::runtime::{Datum, Runtime};
use super::sketch::{Sketch, Start};
use super::table::{Grammar, Tables};

/// What a step of the frontier itself is counted as.
const WORK_PER_STEP: usize = 2500;
const WORK_PER_CHOICE: usize = 15_000;
const LEAST_FREE_WORK: u64 = 40_000;
const FREE_WORK_PER_PART: u64 = 100;

/// Terms name goals and sketches by their indices here. All of it only grows, so an oracle gives
/// the same answer whenever it is asked.
pub(super) struct Search {
    pub(super) runtime: Runtime,
    pub(super) budget: Budget,
    pub(super) tables: Tables,
    pub(super) start: Start,
    pub(super) goals: Vec<Arc<Goal>>,
    pub(super) closed_goals: FxHashMap<u64, GoalId>,
    pub(super) cursors: FxHashMap<(GoalId, usize), Cursor>,
    pub(super) sketches: Vec<Sketch>,
    /// How often each outlook of a sketch has come again.
    pub(super) outlooks: FxHashMap<u64, u32>,
    /// For each of the [`CLAUSES`], the score of trying it in each kind of table, and the length of
    /// its form.
    pub(super) scores: [[f32; CLAUSES.len()]; 3],
    pub(super) lengths: [Option<f32>; CLAUSES.len()],
    /// What a guide adds to the score of recursion along a flat list.
    pub(super) recursion_surcharge: f32,
    /// Whether a guide has set prices.
    pub(super) is_advised: bool,
    /// How much longer than the shortest so far a solution of a goal may be.
    pub(super) slack: f32,
    pub(super) price_of_neglect: f32,
    pub(super) base_fuel: usize,
    /// The work that a cursor may do at no score, which is about what its goal has cost already.
    pub(super) free_work: u64,
}

impl Search {
    pub(super) fn new(
        problem: &Problem,
        library: Library,
        limits: &Limits,
    ) -> Result<Self, ProblemError> {
        let mut runtime = Runtime::new();
        runtime.max_cells = limits.memory.unwrap_or(usize::MAX) / size_of::<[Datum; 2]>();
        runtime.host.clock = Some(Clock::start(limits.clone()));
        let start = Start::new(problem, &mut runtime)?;
        let free_work = LEAST_FREE_WORK.max(FREE_WORK_PER_PART * start.size() as u64);
        let grammar =
            Grammar::new(problem, library, Start::shadowed(problem, &runtime), &mut runtime);
        let is_constant =
            problem.examples().windows(2).all(|pair| pair[0].result == pair[1].result)
                && problem.examples().len() > 1;
        let arguments = problem.examples().iter().map(|example| example.arguments.len());
        let (goals, closed_goals, cursors, sketches, outlooks) = Default::default();
        Ok(Self {
            runtime,
            budget: Budget::new(limits),
            start,
            goals,
            closed_goals,
            cursors,
            sketches,
            outlooks,
            scores: [CLAUSES.map(|clause| clause.score); 3],
            recursion_surcharge: 0.0,
            lengths: Self::clause_lengths(&grammar),
            tables: Tables::new(grammar),
            is_advised: false,
            slack: 0.0,
            price_of_neglect: if is_constant {
                0.0
            } else {
                Evidence::of(problem.examples()).price_of_neglect(arguments.max().unwrap_or(0))
            },
            base_fuel: 0,
            free_work,
        })
    }

    pub(super) fn work(&self) -> u64 {
        self.budget.work(&self.runtime)
    }

    /// The limit to blame, if one has kept tables from growing.
    pub(super) fn reason_for_exhaustion(&self) -> Option<Stop> {
        self.budget.stop.or_else(|| {
            self.tables.are_full(&self.runtime, &self.budget).then_some(Stop::MemoryLimit)
        })
    }

    fn goal_id(&self, term: &Value) -> Option<GoalId> {
        usize::try_from(term.as_i64()?).ok().filter(|&id| id < self.goals.len())
    }

    fn reply(&mut self, question: &Question) -> Option<Reply> {
        self.budget.spend(WORK_PER_STEP, &self.runtime).then_some(())?;
        let goal = question.inputs.first().and_then(|goal| self.goal_id(goal));
        Some(match question.name {
            "starto" => self.start_sketch(question),
            "plugo" => {
                let goal = self.goals[goal.filter(|_| question.index == 0)?].clone();
                let (sketch, cost) = self.plug(&goal, &question.inputs[1])?;
                Reply::Answer(sketch, cost)
            }
            oracle => self.ask(CLAUSES.iter().position(|it| it.oracle == oracle)?, goal?, question),
        })
    }
}

impl Scorer for Search {
    /// The only choice that propagation leaves is among the clauses of `evalo`.
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        self.budget.spend(WORK_PER_CHOICE, &self.runtime);
        let constraint = choice.candidate().constraints().nth(choice.focus());
        let goal = constraint.and_then(|it| self.goal_id(&it.arguments().nth(1)?.to_value(0)?));
        for (clause, cost) in costs.iter_mut().enumerate() {
            let score = goal
                .filter(|_| choice.site().name() == "evalo")
                .map(|it| self.clause_score(&self.goals[it], clause));
            *cost = Cost { score: score.unwrap_or(0.0), length: 0.0 };
        }
        Ok(())
    }

    fn oracle(&mut self) -> Option<&mut dyn Oracle> {
        Some(self)
    }
}

impl Oracle for Search {
    fn consult(&mut self, question: &Question<'_>) -> Reply {
        self.reply(question).unwrap_or(Reply::Exhausted)
    }
}
