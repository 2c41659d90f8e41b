//! Compiles terms: into instructions that build them, or that match them without building.
//!
//! A pattern is a term in the constant heap whose variables are registers.

use super::{Code, Cons, Instruction, Match, Operand, Register, Slot};
use crate::data::Value;
use crate::engine::store::{Heap, Tag, Term};

/// `term` as a pattern.
pub(super) fn import(constants: &mut Heap, term: &Value) -> Term {
    let pattern = constants.import(term, |_, variable| Operand::register(variable).0);
    constants.add_origins(pattern, term);
    pattern
}

/// Compiles the terms of one goal. Registers from `next_temporary` up are free.
pub(super) struct Patterns<'a> {
    code: &'a mut Code,
    next_temporary: Register,
}

/// What remains of an `==`, last first.
enum Task {
    Equate(Term, Term),
    /// Matches a pair of the pattern, whose own [`Cons`] is the last before `end` in the templates.
    Split {
        source: Operand,
        pattern: Term,
        end: u32,
    },
    /// Marks the end of the steps inside the split at this index.
    Close(usize),
}

impl<'a> Patterns<'a> {
    pub(super) fn new(code: &'a mut Code, next_temporary: Register) -> Self {
        Self { code, next_temporary }
    }

    fn temporary(&mut self) -> Register {
        self.next_temporary += 1;
        self.code.register_count = self.code.register_count.max(self.next_temporary as usize);
        self.next_temporary - 1
    }

    /// An operand for `term`, after adding to `body` whatever builds it.
    pub(super) fn operand(&mut self, term: &Value, body: &mut Vec<Instruction>) -> Operand {
        let pattern = import(&mut self.code.constants, term);
        let template = self.template(pattern);
        let Some(&Cons { target, .. }) = template.last() else { return Operand(pattern) };
        body.push(Instruction::Build(template.into()));
        Operand::register(target)
    }

    /// One [`Cons`] for each pair that is not ground: those of its car, of its cdr, then its own.
    fn template(&mut self, pattern: Term) -> Vec<Cons> {
        let mut conses = Vec::new();
        let mut built = Vec::new();
        // `None` stands for the pair whose halves were built last.
        let mut pending = vec![Some(pattern)];
        while let Some(part) = pending.pop() {
            match part {
                Some(pair) if pair.is(Tag::Pair) => {
                    let [car, cdr] = self.code.constants.load(pair);
                    pending.extend([None, Some(cdr), Some(car)]);
                }
                Some(leaf) => built.push((Operand(leaf), 0)),
                None => {
                    let (target, halves) = (self.temporary(), built.len() - 2);
                    let ((car, car_size), (cdr, cdr_size)) = (built[halves], built[halves + 1]);
                    let size = car_size + cdr_size + 1;
                    conses.push(Cons { target, car, cdr, size });
                    built.truncate(halves);
                    built.push((Operand::register(target), size));
                }
            }
        }
        conses
    }

    /// The instruction for `(== left right)`.
    pub(super) fn equation(&mut self, left: &Value, right: &Value) -> Instruction {
        let [left, right] = [left, right].map(|side| import(&mut self.code.constants, side));
        let (mut steps, mut tasks) = (Vec::new(), vec![Task::Equate(left, right)]);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Equate(left, right) => steps.extend(self.equate(left, right, &mut tasks)),
                Task::Split { source, pattern, end } => {
                    tasks.push(Task::Close(steps.len()));
                    steps.push(self.split(source, pattern, end, &mut tasks));
                }
                Task::Close(index) => {
                    let inside = (steps.len() - index - 1) as u32;
                    if let Match::Split { skip, .. } = &mut steps[index] {
                        *skip = inside;
                    }
                }
            }
        }
        match steps[..] {
            [Match::Unify(left, right)] => Instruction::Equate(left, right),
            _ => Instruction::Match(steps.into()),
        }
    }

    fn equate(&mut self, left: Term, right: Term, tasks: &mut Vec<Task>) -> Option<Match> {
        let (source, pattern) = if left.is(Tag::Pair) { (right, left) } else { (left, right) };
        if !pattern.is(Tag::Pair) {
            return Some(Match::Unify(Operand(left), Operand(right)));
        }
        if source.is_pair() {
            let ([left_car, left_cdr], [right_car, right_cdr]) =
                (self.code.constants.load(left), self.code.constants.load(right));
            tasks.extend([Task::Equate(left_cdr, right_cdr), Task::Equate(left_car, right_car)]);
        } else {
            let template = self.template(pattern);
            self.code.templates.extend(template);
            let end = self.code.templates.len() as u32;
            tasks.push(Task::Split { source: Operand(source), pattern, end });
        }
        None
    }

    fn split(&mut self, source: Operand, pattern: Term, end: u32, tasks: &mut Vec<Task>) -> Match {
        let [car, cdr] = self.code.constants.load(pattern);
        let start = |end: u32| end - self.code.templates[end as usize - 1].size;
        let (template, cdr_end) = (start(end)..end, end - 1);
        let car_end = if cdr.is(Tag::Pair) { start(cdr_end) } else { cdr_end };
        // The cdr must wait for a car that takes several steps, since the order of bindings shows.
        let cdr = self.slot(cdr, cdr_end, car.is(Tag::Pair), tasks);
        let car = self.slot(car, car_end, false, tasks);
        Match::Split { source, car, cdr, template, skip: 0 }
    }

    fn slot(&mut self, pattern: Term, end: u32, must_wait: bool, tasks: &mut Vec<Task>) -> Slot {
        let is_pair = pattern.is(Tag::Pair);
        if !is_pair && !must_wait {
            return Slot::Unify(Operand(pattern));
        }
        let register = self.temporary();
        let source = Operand::register(register);
        let split = Task::Split { source, pattern, end };
        tasks.push(if is_pair { split } else { Task::Equate(source.0, pattern) });
        Slot::Load(register)
    }
}
