//! Writes down each candidate that a search expands.

use std::collections::HashMap;

use annai::{Limits, Outcome, Problem, Report, Synthesizer, Watcher};
use annai_kanren::{CandidateView, Choice, Cost, Observer, Origin, Solution, Value};
use indexmap::IndexSet;
use serde::Serialize;

use super::packing::{Blocks, Packed, pack};
use super::text::{Caption, answer_text, shorten};
use crate::cli::ending::Failure;

/// The search goes on past these, but the trace keeps no more candidates, or no more of their text.
const MAX_CANDIDATES: usize = 4_000_000;
const MAX_WAYS: usize = 16_000_000;
const MAX_TEXT_BYTES: usize = 96 << 20;
const MAX_GOAL_BYTES: usize = 600;

/// The last node and clause in each branch of a solution.
type Ends = Vec<(usize, usize)>;

/// An expanded candidate, which `way` led to from `parent`. Its own ways are those from
/// `first_way` up to the next node's.
struct Node {
    step: u32,
    parent: Option<u32>,
    way: Way,
    first_way: usize,
}

/// An open clause, with the sum of the costs from the root up to and including it.
#[derive(Clone, Copy)]
struct Way {
    clause: u32,
    label: u32,
    score: f32,
}

/// `nodes` are in the order of their steps, which go on counting from one search to the next.
/// `details` has a line for each of the first nodes, and `goals` for each goal that those name.
#[derive(Default)]
struct Recorder {
    has_oracles: bool,
    nodes: Vec<Node>,
    ways: Vec<Way>,
    labels: IndexSet<String>,
    details: Blocks,
    goals: Blocks,
    /// The goals that the current search has named, whose lines follow the `earlier_goals`.
    named_goals: IndexSet<usize>,
    earlier_goals: usize,
    earlier_steps: u64,
    last_solution: Ends,
    solutions: HashMap<String, Ends>,
    is_cut: bool,
}

/// A finished record, as `web/search.js` reads it.
#[derive(Serialize)]
pub struct Trace {
    guide: String,
    status: &'static str,
    program: Option<String>,
    steps: u64,
    is_cut: bool,
    labels: Vec<String>,
    winning: Ends,
    columns: Columns,
    details: Packed,
    goals: Packed,
}

/// A field of all nodes in each, as packed 32-bit words, little end first.
#[derive(Serialize)]
struct Columns {
    steps: String,
    parents: String,
    clauses: String,
    labels: String,
    scores: String,
}

pub fn check_traceable(synthesizer: &Synthesizer) -> Result<(), Failure> {
    const REASON: &str = "the `naive` guide interleaves streams, and has no candidates to show";
    let (guide, _) = synthesizer.guide();
    if guide.is_interleaving() { Err(Failure::Refused(REASON.into())) } else { Ok(()) }
}

pub fn record(
    synthesizer: &Synthesizer,
    problem: &Problem,
    limits: Limits,
) -> Result<(Report, Trace), Failure> {
    let has_oracles = synthesizer.language().conventions().has_oracles;
    let (mut recorder, (_, label)) =
        (Recorder { has_oracles, ..Recorder::default() }, synthesizer.guide());
    let report = synthesizer.solve_with(problem, limits, &mut recorder, |report| report)?;
    let trace = recorder.finish(label, &report.outcome);
    Ok((report, trace))
}

impl Recorder {
    fn finish(mut self, guide: &str, outcome: &Outcome) -> Trace {
        let column = |field: fn(&Node) -> u32| {
            pack(&self.nodes.iter().flat_map(|node| field(node).to_le_bytes()).collect::<Vec<_>>())
        };
        let columns = Columns {
            steps: column(|node| node.step),
            parents: column(|node| node.parent.unwrap_or(u32::MAX)),
            clauses: column(|node| node.way.clause),
            labels: column(|node| node.way.label),
            scores: column(|node| node.way.score.to_bits()),
        };
        let winning = outcome.program.as_ref().and_then(|program| self.solutions.remove(program));
        Trace {
            guide: guide.into(),
            status: outcome.status.name(),
            program: outcome.program.clone(),
            steps: outcome.steps,
            is_cut: self.is_cut,
            labels: self.labels.into_iter().collect(),
            winning: winning.unwrap_or_default(),
            columns,
            details: self.details.finish(),
            goals: self.goals.finish(),
        }
    }

    /// Adds a node, unless the trace is full, and returns its score.
    fn add_node(&mut self, step: u64, origin: Option<Origin>) -> Option<f32> {
        self.is_cut |= self.nodes.len() == MAX_CANDIDATES || self.ways.len() >= MAX_WAYS;
        let step = u32::try_from(self.earlier_steps + step).ok().filter(|_| !self.is_cut)?;
        let (parent, way) = match origin.and_then(|origin| self.way_taken(origin)) {
            Some((parent, way)) => (Some(parent as u32), way),
            None => (None, Way { clause: 0, label: self.label("start"), score: 0.0 }),
        };
        self.nodes.push(Node { step, parent, way, first_way: self.ways.len() });
        Some(way.score)
    }

    fn node_at(&self, step: u64) -> Option<usize> {
        self.nodes.binary_search_by_key(&(self.earlier_steps + step), |node| node.step.into()).ok()
    }

    fn way_taken(&self, Origin { step, clause }: Origin) -> Option<(usize, Way)> {
        let parent = self.node_at(step)?;
        let mut ways = self.ways[self.nodes[parent].first_way..].iter();
        Some((parent, *ways.find(|way| way.clause as usize == clause)?))
    }

    fn add_way(&mut self, clause: usize, name: &str, score: f32) {
        let label = self.label(name);
        self.ways.push(Way { clause: clause as u32, label, score });
    }

    fn label(&mut self, name: &str) -> u32 {
        let known = self.labels.get_index_of(name);
        known.unwrap_or_else(|| self.labels.insert_full(name.into()).0) as u32
    }

    /// Each option is a clause's number, its text and its cost.
    fn add_details(&mut self, candidate: &CandidateView, options: &[(usize, &str, f32)]) {
        if self.details.packed_bytes() + self.goals.packed_bytes() >= MAX_TEXT_BYTES {
            return;
        }
        let Caption { program, constraints, omitted } = Caption::of(candidate, self.has_oracles);
        let mut line_of = |goal| self.earlier_goals + self.named_goals.insert_full(goal).0;
        let constraints: Vec<_> =
            constraints.into_iter().map(|(text, goal)| (text, goal.map(&mut line_of))).collect();
        self.details.push(&(program, constraints, omitted, options));
    }
}

impl Observer for Recorder {
    fn expanded(&mut self, step: u64, origin: Option<Origin>, choice: &Choice<'_>, costs: &[Cost]) {
        let Some(score) = self.add_node(step, origin) else { return };
        let names: Vec<&str> = choice.site().clauses().collect();
        let options =
            choice.open_clauses().map(|clause| (clause, names[clause], costs[clause].score));
        let options: Vec<_> = options.filter(|(_, _, cost)| cost.is_finite()).collect();
        options.iter().for_each(|&(clause, name, cost)| self.add_way(clause, name, score + cost));
        self.add_details(choice.candidate(), &options);
    }

    fn answered(
        &mut self,
        step: u64,
        origin: Option<Origin>,
        candidate: &CandidateView<'_>,
        value: &Value,
        cost: Cost,
    ) {
        let Some(score) = self.add_node(step, origin) else { return };
        self.add_way(0, "answer", score + cost.score);
        self.add_details(candidate, &[(0, &answer_text(value), cost.score)]);
    }

    fn solved(&mut self, solution: &Solution) {
        let locate = |origin: &Origin| Some((self.node_at(origin.step)?, origin.clause));
        self.last_solution = solution.last_choices.iter().filter_map(locate).collect();
    }
}

impl Watcher for Recorder {
    fn began(&mut self) {
        self.earlier_steps = self.nodes.last().map_or(0, |node| node.step.into());
    }

    fn found(&mut self, program: &str) {
        let ends = std::mem::take(&mut self.last_solution);
        self.solutions.entry(program.into()).or_insert(ends);
    }

    fn ended(&mut self, text_of: &dyn Fn(usize) -> Option<String>) {
        self.earlier_goals += self.named_goals.len();
        for goal in self.named_goals.drain(..) {
            let mut text = text_of(goal).unwrap_or_default();
            shorten(&mut text, MAX_GOAL_BYTES);
            self.goals.push(&text);
        }
    }
}
