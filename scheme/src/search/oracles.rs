//! The state behind the oracles of `scheme.scm`.

use annai_kanren::{Choice, Cost, Oracle, Question, Reply, ScoreError, Scorer, Stop};

use crate::rank::WEIGHTS;
use crate::rules::{Proposal, Proposals, Rules, clauses};
use crate::sketch::{Sketch, Sketches, Variant};
use crate::table::Tables;

/// Each part owns its state, and knows only of those above it. All of it only grows, so an oracle
/// gives the same answer whenever it is asked.
pub(super) struct Search {
    pub(super) tables: Tables,
    pub(super) sketches: Sketches,
    pub(super) rules: Rules,
    /// The sketches to start from, by their positions in `variants`.
    starts: Proposals<usize>,
    variants: Vec<Sketch>,
}

/// The oracles, each with its number of inputs.
pub(crate) fn oracles() -> impl Iterator<Item = (&'static str, u8)> {
    clauses().map(|clause| (clause.oracle, 1)).chain([("starto", 0), ("plugo", 2)])
}

impl Search {
    pub(super) fn new(
        tables: Tables,
        sketches: Sketches,
        rules: Rules,
        variants: Vec<Variant>,
    ) -> Self {
        let mut starts = Proposals::new(false);
        for (witness, &Variant { score, length, .. }) in variants.iter().enumerate() {
            starts.push(Proposal { score, length, is_sure: true, witness });
        }
        Self {
            tables,
            sketches,
            rules,
            starts,
            variants: variants.into_iter().map(|variant| variant.sketch).collect(),
        }
    }

    /// The limit to blame, if one has kept tables from growing.
    pub(super) fn reason_for_exhaustion(&self) -> Option<Stop> {
        self.tables.budget.stop.or_else(|| self.tables.are_full().then_some(Stop::MemoryLimit))
    }

    /// What a goal wants in its first rows, after its sketch if it is open.
    pub(super) fn goal_text(&self, goal: usize) -> Option<String> {
        let (_, goal) = self.sketches.goals.named(&(goal as i64).into())?;
        let sketch =
            goal.opening.map(|(sketch, hole)| self.sketches.open[sketch].text_around(hole));
        Some(sketch.into_iter().chain(goal.lines(&self.tables)).collect::<Vec<_>>().join("\n"))
    }

    fn reply(&mut self, question: &Question) -> Option<Reply> {
        let Self { tables, sketches, rules, starts, variants } = self;
        match (question.name, question.inputs) {
            _ if !tables.spend(WEIGHTS.work.question) => None,
            ("starto", _) => starts.known(question).or_else(|| {
                Some(starts.next(question, |variant| {
                    tables.spend(WEIGHTS.work.answer);
                    sketches.observe(tables, variants[variant].clone())
                }))
            }),
            ("plugo", [goal, filling]) if question.index == 0 => {
                let (_, goal) = sketches.goals.named(goal)?;
                sketches
                    .plug(tables, &goal, filling)
                    .map(|(sketch, cost)| Reply::Answer(sketch, cost))
            }
            _ => rules.ask(tables, sketches, question),
        }
    }
}

impl Scorer for Search {
    /// The only choice that propagation leaves is among the clauses of `evalo`.
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        self.tables.spend(WEIGHTS.work.choice);
        costs.fill(Cost { score: 0.0, length: 0.0 });
        let constraint = choice
            .candidate()
            .constraints()
            .nth(choice.focus())
            .filter(|_| choice.site().name() == "evalo");
        if let Some((_, goal)) = constraint
            .and_then(|call| self.sketches.goals.named(&call.arguments().nth(1)?.to_value(0)?))
        {
            costs
                .iter_mut()
                .zip(self.rules.scores(&self.tables, &goal))
                .for_each(|(cost, score)| cost.score = score);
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
