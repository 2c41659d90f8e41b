//! Compiles one relation's goals into blocks and sites.

use std::collections::{BTreeSet, VecDeque};

use super::link::Callees;
use super::names::{Names, describe};
use super::pattern::Patterns;
use super::{
    Block, BlockId, Clause, Code, Continuation, Exit, Instruction, Register, Selector, Site, SiteId,
};
use crate::data::Value;
use crate::engine::compile::{Definition, Goal, GoalId};

/// Past this many variables, copying them from frame to frame would make a long conjunction
/// quadratic, so they are packed once.
const MAX_COPIED: usize = 24;

/// A block that is still to be filled.
struct Task {
    block: BlockId,
    /// What the block does before its goals.
    prelude: Vec<Instruction>,
    goals: Vec<GoalId>,
    /// The next stage of the conjunction. If there is one, only the last goal is not immediate.
    then: Option<Continuation>,
}

/// The variables and the packed record have the registers below `first_temporary`.
struct Emitter<'a> {
    code: &'a mut Code,
    callees: &'a Callees,
    definition: &'a Definition,
    /// The variables that each goal uses and does not declare, sorted.
    free: Vec<Vec<Register>>,
    first_temporary: Register,
    tasks: VecDeque<Task>,
    site_names: Names,
}

/// Compiles `definition`, which starts at the block `entry`.
pub(super) fn emit_relation(
    code: &mut Code,
    callees: &Callees,
    definition: &Definition,
    entry: BlockId,
) {
    let first_temporary = definition.variable_count + 1;
    code.register_count = code.register_count.max(first_temporary as usize);
    let mut emitter = Emitter {
        code,
        callees,
        definition,
        free: free_variables(definition),
        first_temporary,
        tasks: VecDeque::from([Task {
            block: entry,
            prelude: Vec::new(),
            goals: vec![0],
            then: None,
        }]),
        site_names: Names::default(),
    };
    while let Some(task) = emitter.tasks.pop_front() {
        emitter.fill(task);
    }
}

fn free_variables(definition: &Definition) -> Vec<Vec<Register>> {
    let mut free = vec![Vec::new(); definition.goals.len()];
    for (id, goal) in definition.goals.iter().enumerate().rev() {
        let mut used: Vec<Register> = goal.terms().into_iter().flat_map(Value::unknowns).collect();
        used.extend(goal.subgoals().iter().flat_map(|&subgoal| &free[subgoal]));
        if let Goal::Fresh { variables, .. } | Goal::Local { variables, .. } = goal {
            used.retain(|variable| !variables.contains(variable));
        }
        used.sort_unstable();
        used.dedup();
        free[id] = used;
    }
    free
}

impl<'a> Emitter<'a> {
    fn goal(&self, id: GoalId) -> &'a Goal {
        &self.definition.goals[id]
    }

    fn new_block(&mut self, inputs: Box<[Register]>) -> BlockId {
        self.code.blocks.push(Block { inputs, ..Block::default() });
        self.code.blocks.len() as BlockId - 1
    }

    /// Emits goals in a row, up to the first call or `conde`.
    fn fill(&mut self, task: Task) {
        let Task { block, prelude: mut body, goals: mut pending, mut then } = task;
        pending.reverse();
        let exit = loop {
            let Some(id) = pending.pop() else { break Exit::Succeed };
            match self.goal(id) {
                goal @ (Goal::Fresh { variables, body: goals }
                | Goal::Local { variables, body: goals }) => {
                    self.push(then.take(), id, &mut body);
                    let (first, count) = (variables.start, variables.len() as u32);
                    body.push(match goal {
                        Goal::Fresh { .. } => Instruction::Declare { first, count },
                        _ => Instruction::Reserve { first, count },
                    });
                    pending.extend(goals.iter().rev());
                }
                Goal::Conde(clauses) => {
                    let then = then.or_else(|| self.continuation(&pending, &mut body));
                    self.push(then, id, &mut body);
                    break Exit::Choose(self.site(id, clauses));
                }
                Goal::Commit { once, test, then: consequent, otherwise } => {
                    let then = then.or_else(|| self.continuation(&pending, &mut body));
                    self.push(then, id, &mut body);
                    let reversed: Vec<GoalId> = consequent.iter().rev().copied().collect();
                    let consequent = self.continuation(&reversed, &mut body);
                    self.push(consequent, id, &mut body);
                    let site = self.site(id, &[vec![*test], vec![*otherwise]]);
                    break Exit::Commit { site, once: *once };
                }
                Goal::Call { callee, arguments, .. } => {
                    let then = then.or_else(|| self.continuation(&pending, &mut body));
                    let mut patterns = Patterns::new(self.code, self.first_temporary);
                    let arguments =
                        arguments.iter().map(|term| patterns.operand(term, &mut body)).collect();
                    let index = self.callees.get_index_of(callee).expect("callees are gathered");
                    break Exit::Call { relation: Code::ENTRY + index as u32, arguments, then };
                }
                immediate => self.immediate(immediate, &mut body),
            }
        };
        let block = &mut self.code.blocks[block as usize];
        (block.body, block.exit) = (body.into(), exit);
    }

    fn immediate(&mut self, goal: &Goal, body: &mut Vec<Instruction>) {
        let mut patterns = Patterns::new(self.code, self.first_temporary);
        let mut operand = |term| patterns.operand(term, body);
        let instruction = match goal {
            Goal::Differ(left, right) => Instruction::Differ(operand(left), operand(right)),
            Goal::Absent(absent, term) => Instruction::Absent(operand(absent), operand(term)),
            Goal::Typed(atom_type, term) => Instruction::Typed(*atom_type, operand(term)),
            Goal::Equal(left, right) => patterns.equation(left, right),
            _ => unreachable!("the goal is immediate"),
        };
        body.push(instruction);
    }

    /// Pushes the continuation of the goal `id`, if it has one.
    fn push(&self, continuation: Option<Continuation>, id: GoalId, body: &mut Vec<Instruction>) {
        let Some(continuation) = continuation else { return };
        let saved = &self.code.blocks[continuation.block as usize].inputs;
        let is_shared = |variable: &Register| {
            *variable >= self.definition.arity && saved.binary_search(variable).is_ok()
        };
        let shared = self.free[id].iter().copied().filter(is_shared).collect();
        body.push(Instruction::Push { shared, continuation });
    }

    /// Queues the rest of a conjunction, given last first, as a chain of stages.
    ///
    /// A conjunction nests to the left, so each stage takes the whole stream of the one before.
    /// Immediate goals do not reorder a stream, so they share a stage with the goal after them.
    fn continuation(
        &mut self,
        reversed: &[GoalId],
        body: &mut Vec<Instruction>,
    ) -> Option<Continuation> {
        let stages: Vec<&[GoalId]> =
            reversed.chunk_by(|_, &earlier| self.goal(earlier).is_immediate()).collect();
        let packed = self.pack(reversed, stages.len(), body);
        let (mut then, mut live) = (None, BTreeSet::new());
        for (stage, count) in stages.into_iter().zip(1..) {
            let used = self.used_by(stage);
            let mut prelude = Vec::new();
            match &packed {
                Some(fields) => {
                    live.insert(self.definition.variable_count);
                    prelude.push(self.unpack(fields, &used));
                }
                None => live.extend(used),
            }
            let block = self.new_block(live.iter().copied().collect());
            let goals = stage.iter().rev().copied().collect();
            self.tasks.push_back(Task { block, prelude, goals, then });
            then = Some(Continuation { block, stages: count });
        }
        then
    }

    fn used_by(&self, goals: &[GoalId]) -> BTreeSet<Register> {
        goals.iter().flat_map(|&id| &self.free[id]).copied().collect()
    }

    /// Packs the variables of a long conjunction, and returns them in the order of their fields.
    fn pack(
        &self,
        goals: &[GoalId],
        stages: usize,
        body: &mut Vec<Instruction>,
    ) -> Option<Box<[Register]>> {
        let fields: Box<[Register]> = self.used_by(goals).into_iter().collect();
        (fields.len().min(stages) > MAX_COPIED).then(|| {
            body.push(Instruction::Pack {
                record: self.definition.variable_count,
                fields: fields.clone(),
            });
            fields
        })
    }

    fn unpack(&self, packed: &[Register], used: &BTreeSet<Register>) -> Instruction {
        let field =
            |&variable| (packed.partition_point(|&other| other < variable) as u32, variable);
        Instruction::Unpack {
            record: self.definition.variable_count,
            fields: used.iter().map(field).collect(),
        }
    }

    fn site(&mut self, id: GoalId, clauses: &[Vec<GoalId>]) -> SiteId {
        let name = self.site_names.unique(self.definition.name.to_string());
        let heads: Vec<(u32, Vec<&Goal>)> = clauses.iter().map(|goals| self.head(goals)).collect();
        let mut later_pauses = heads.iter().map(|head| head.0).sum();
        let mut clause_names = Names::default();
        let compiled = clauses.iter().zip(&heads).map(|(goals, (pauses, head))| {
            let block = self.new_block(Box::default());
            self.tasks.push_back(Task {
                block,
                prelude: Vec::new(),
                goals: goals.clone(),
                then: None,
            });
            later_pauses -= pauses;
            let name = clause_names.unique(format!("{name}/{}", describe(head[0])));
            Clause { name, block, pauses: *pauses, later_pauses }
        });
        let clauses = compiled.collect();
        let inputs: Box<[Register]> = self.free[id].as_slice().into();
        let selectors = heads.chunks(Selector::WIDTH).map(|heads| {
            Selector::new(&mut self.code.constants, &inputs, heads.iter().map(|head| &head.1[..]))
        });
        let selectors = selectors.collect();
        self.code.sites.push(Site { name, inputs, clauses, selectors, primitive: None });
        self.code.sites.len() as SiteId - 1
    }

    /// The pauses that open a clause, and the goals that run before its next pause: the immediate
    /// ones, or else the one that is not.
    fn head(&self, clause: &[GoalId]) -> (u32, Vec<&'a Goal>) {
        let mut levels = vec![clause];
        while let Goal::Fresh { body, .. } = self.goal(levels[levels.len() - 1][0]) {
            levels.push(body);
        }
        let (innermost, outer) = (levels[levels.len() - 1], &levels[..levels.len() - 1]);
        let following = outer.iter().rev().flat_map(|level| &level[1..]);
        let immediate = innermost
            .iter()
            .chain(following)
            .map(|&id| self.goal(id))
            .take_while(|goal| goal.is_immediate());
        let mut goals: Vec<&Goal> = immediate.collect();
        if goals.is_empty() {
            goals.push(self.goal(innermost[0]));
        }
        (outer.len() as u32, goals)
    }
}
