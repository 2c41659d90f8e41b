//! Runs compiled code along one branch, up to the next point where a search has a decision to make.

mod clauses;
mod matching;
mod suspension;

pub(crate) use clauses::Live;
pub(crate) use suspension::Position;

use crate::data::Refusal;
use crate::engine::compile::{
    BlockId, Code, Continuation, Exit, Instruction, Operand, Register, SiteId,
};
use crate::engine::store::{Store, Tag, Term};

/// Why [`Machine::run`] handed back control.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    Failed,
    /// A goal succeeded, and its continuation is not the machine's to run.
    Succeeded,
    /// A `conde` was reached.
    Choice(SiteId),
    /// A relation is about to be entered, and the meter is empty.
    OutOfFuel(SiteId),
    /// A primitive's inputs are not ground yet.
    Blocked(SiteId),
    /// A step of a host goal was reached.
    Host(SiteId),
    /// A clause of a `conda` was reached, or if `once` of a `condu`.
    Commit {
        site: SiteId,
        once: bool,
    },
}

/// The running branch.
///
/// `continuation` is a frame: a record of a block, a depth, the frame below, and the block's
/// inputs. A frame's *depth* counts the stages of conjunction that its goal's answers have yet to
/// pass. The last frame has depth 0 and never runs. Frames never change, so branches share them.
pub(crate) struct Machine {
    pub(crate) store: Store,
    pub(crate) continuation: Term,
    /// A list of the primitive calls that wait for their inputs, as suspensions.
    pub(crate) waiting: Term,
    /// The pauses that miniKanren would have taken since the caller last reset this.
    pub(crate) pauses: u32,
    registers: Box<[Term]>,
    /// Where a call gathers its arguments, before the two banks change places.
    next_registers: Box<[Term]>,
}

impl Machine {
    pub(crate) fn new(code: &Code, store: Store) -> Self {
        let registers: Box<[Term]> = vec![Term::NIL; code.register_count].into();
        let next_registers = registers.clone();
        Self {
            store,
            continuation: Term::NIL,
            waiting: Term::NIL,
            pauses: 0,
            registers,
            next_registers,
        }
    }

    /// Runs from `block`. On success it goes on with each frame that is deeper than `floor`.
    #[inline]
    pub(crate) fn run(&mut self, code: &Code, mut block: BlockId, floor: u32) -> Event {
        loop {
            let current = &code.blocks[block as usize];
            for instruction in &current.body {
                if !self.execute(code, instruction) {
                    return Event::Failed;
                }
            }
            block = match current.exit {
                Exit::Succeed if self.depth() > floor => self.pop_frame(code),
                Exit::Succeed => return Event::Succeeded,
                Exit::Choose(site) => return Event::Choice(site),
                Exit::Host(site) => return Event::Host(site),
                Exit::Commit { site, once } => return Event::Commit { site, once },
                Exit::Call { relation, ref arguments, then } => {
                    self.call(code, arguments, then);
                    if self.store.meter.spend() {
                        return Event::OutOfFuel(relation);
                    }
                    relation
                }
                Exit::Primitive(site) => match self.apply_primitive(code, site) {
                    Some(true) => Code::SUCCEED,
                    Some(false) => return Event::Failed,
                    None => return Event::Blocked(site),
                },
            };
        }
    }

    #[inline(always)]
    fn execute(&mut self, code: &Code, instruction: &Instruction) -> bool {
        match *instruction {
            Instruction::Declare { first, count } => {
                self.pauses = self.pauses.saturating_add(1);
                self.declare(first, count);
            }
            Instruction::Reserve { first, count } => self.declare(first, count),
            Instruction::Equate(left, right) => {
                let unified = self.unify_operands(left, right);
                return self.store.wake(unified);
            }
            Instruction::Match(ref steps) => {
                let unified = self.match_steps(code, steps);
                return self.store.wake(unified);
            }
            Instruction::Build(ref template) => _ = self.build(template),
            Instruction::Differ(left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                return self.store.separate(left, right);
            }
            Instruction::Absent(absent, term) => {
                let (absent, term) = (self.value(absent), self.value(term));
                return self.store.forbid(absent, term);
            }
            Instruction::Typed(atom_type, term) => {
                let term = self.value(term);
                return self.store.require_type(atom_type, term);
            }
            Instruction::Push { ref shared, continuation } => {
                self.give_cells(shared);
                self.push_frame(code, continuation);
            }
            Instruction::Pack { record, ref fields } => self.pack(record, fields),
            Instruction::Unpack { record, ref fields } => self.unpack(record, fields),
        }
        true
    }

    #[inline]
    fn declare(&mut self, first: Register, count: u32) {
        let number = self.store.state.next_number;
        for offset in 0..count {
            self.registers[(first + offset) as usize] = Term::new(Tag::Unborn, number + offset);
        }
        self.store.state.next_number += count;
    }

    /// The term that an operand stands for. A variable without a cell gets one.
    #[inline(always)]
    fn value(&mut self, operand: Operand) -> Term {
        let Some(register) = operand.as_register() else { return operand.0 };
        let held = &mut self.registers[register];
        if held.is(Tag::Unborn) {
            *held = self.store.heap.variable(held.payload());
        }
        *held
    }

    #[inline]
    fn give_cells(&mut self, registers: &[Register]) {
        for &register in registers {
            self.value(Operand::register(register));
        }
    }

    #[inline]
    fn call(&mut self, code: &Code, arguments: &[Operand], then: Option<Continuation>) {
        for (index, &argument) in arguments.iter().enumerate() {
            self.next_registers[index] = self.value(argument);
        }
        if let Some(continuation) = then {
            self.push_frame(code, continuation);
        }
        std::mem::swap(&mut self.registers, &mut self.next_registers);
    }

    /// An argument of the call that has just been made.
    pub(crate) fn argument(&self, index: usize) -> Term {
        self.registers[index]
    }

    pub(crate) fn set_arguments(&mut self, arguments: &[Term]) {
        self.registers[..arguments.len()].copy_from_slice(arguments);
    }

    /// Skips the goals of the newest frame, and returns that frame.
    pub(crate) fn drop_frame(&mut self) -> Term {
        let [_, _, below] = self.store.heap.fields(self.continuation);
        std::mem::replace(&mut self.continuation, below)
    }

    /// The depth of the newest frame.
    #[inline]
    pub(crate) fn depth(&self) -> u32 {
        let [_, depth] = self.store.heap.fields(self.continuation);
        depth.payload()
    }

    #[inline]
    fn push_frame(&mut self, code: &Code, Continuation { block, stages }: Continuation) {
        let depth = (self.depth() + stages).min(Term::PAYLOAD_LIMIT - 1);
        let fixed = [Term::index(block), Term::index(depth), self.continuation];
        self.continuation = self.save(fixed, &code.blocks[block as usize].inputs);
    }

    /// Makes the continuation a conjunction of calls to the code's own relation, over a last frame
    /// that holds the query's term.
    pub(crate) fn continue_with_calls(&mut self, term: Term, calls: &[Vec<Term>]) {
        self.continuation =
            self.store.heap.record([Term::index(Code::SUCCEED), Term::index(0), term]);
        for (arguments, depth) in calls.iter().rev().zip(1..) {
            let fixed = [Term::index(Code::ENTRY), Term::index(depth), self.continuation];
            self.continuation = self.store.heap.record_with(fixed, arguments.iter().copied());
        }
    }

    /// The term in the last frame, when no other frame is left.
    pub(crate) fn query_term(&self) -> Term {
        let [_, _, term] = self.store.heap.fields(self.continuation);
        term
    }

    #[inline]
    fn pop_frame(&mut self, code: &Code) -> BlockId {
        let frame = self.continuation;
        let [block, _, below] = self.store.heap.fields(frame);
        self.continuation = below;
        self.restore(frame, 3, &code.blocks[block.address()].inputs);
        block.payload()
    }

    /// A record of the `fixed` fields and then of the given registers.
    #[inline]
    fn save<const N: usize>(&mut self, fixed: [Term; N], inputs: &[Register]) -> Term {
        let saved = inputs.iter().map(|&register| self.registers[register as usize]);
        self.store.heap.record_with(fixed, saved)
    }

    #[inline]
    fn restore(&mut self, record: Term, fixed: usize, inputs: &[Register]) {
        for (&register, &saved) in inputs.iter().zip(self.store.heap.fields_after(record, fixed)) {
            self.registers[register as usize] = saved;
        }
    }

    #[cold]
    fn pack(&mut self, record: Register, fields: &[Register]) {
        self.give_cells(fields);
        self.registers[record as usize] = self.save([], fields);
    }

    #[cold]
    fn unpack(&mut self, record: Register, fields: &[(u32, Register)]) {
        let packed = self.store.heap.fields_after(self.registers[record as usize], 0);
        for &(field, register) in fields {
            self.registers[register as usize] = packed[field as usize];
        }
    }

    /// Whether the primitive's call holds, or `None` if it must wait.
    #[cold]
    fn apply_primitive(&mut self, code: &Code, site: SiteId) -> Option<bool> {
        let primitive = code.sites[site as usize].primitive.as_ref()?;
        let function = primitive.function.as_ref()?;
        let (inputs, output) = self.registers.split_at(primitive.inputs as usize);
        let store = &mut self.store;
        if inputs.iter().any(|&input| store.any_variable(input, |_| true)) {
            return None;
        }
        let values: Result<Vec<_>, _> = inputs.iter().map(|&input| store.export(input)).collect();
        let result = match values.map_or(Err(Refusal::Undefined), |values| function(&values)) {
            Ok(result) => result,
            Err(Refusal::Undefined | Refusal::Unsupported) => return Some(false),
            Err(Refusal::TooLarge) => {
                store.meter.overflow();
                return Some(false);
            }
        };
        let result = store.import_with_fresh_variables(&result);
        Some(store.equate(result, output[0]))
    }
}
