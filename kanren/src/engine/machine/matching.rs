//! Matches terms against compiled patterns. A bound term is taken apart and nothing is allocated.

use super::Machine;
use crate::engine::compile::{Code, Cons, Match, Operand, Slot};
use crate::engine::store::{Tag, Term};

impl Machine {
    #[inline(always)]
    pub(super) fn match_steps(&mut self, code: &Code, steps: &[Match]) -> bool {
        let mut index = 0;
        while let Some(step) = steps.get(index) {
            index += 1;
            let holds = match *step {
                Match::Unify(left, right) => self.unify_operands(left, right),
                Match::Split { source, car, cdr, ref template, skip } => {
                    let term = self.store.walk(self.held(source));
                    if term.is_pair() {
                        let [first, second] = self.store.heap.load(term);
                        self.fill(car, first) && self.fill(cdr, second)
                    } else {
                        index += skip as usize;
                        let template =
                            &code.templates[template.start as usize..template.end as usize];
                        !term.is_atom() && self.construct(source, term, template)
                    }
                }
            };
            if !holds {
                return false;
            }
        }
        true
    }

    /// What an operand holds, which may be a variable without a cell.
    #[inline(always)]
    fn held(&self, operand: Operand) -> Term {
        operand.as_register().map_or(operand.0, |register| self.registers[register])
    }

    #[inline(always)]
    fn fill(&mut self, slot: Slot, term: Term) -> bool {
        match slot {
            Slot::Unify(operand) => self.unify_with(operand, term),
            Slot::Load(register) => {
                self.registers[register as usize] = term;
                true
            }
        }
    }

    #[inline(always)]
    pub(super) fn unify_operands(&mut self, left: Operand, right: Operand) -> bool {
        let (operand, other) =
            if self.held(right).is(Tag::Unborn) { (right, left) } else { (left, right) };
        let term = self.value(other);
        self.unify_with(operand, term)
    }

    #[inline(always)]
    fn unify_with(&mut self, operand: Operand, term: Term) -> bool {
        let (held, term) = (self.held(operand), self.store.walk(term));
        // A variable without a cell just becomes the term, unless that is a younger variable:
        // the younger must be the one that is bound.
        if held.is(Tag::Unborn)
            && !(term.is_variable() && self.store.heap.number_of(term) > held.payload())
        {
            self.registers[operand.0.address()] = term;
            return true;
        }
        held == term || self.unify_in_full(operand, term)
    }

    fn unify_in_full(&mut self, operand: Operand, term: Term) -> bool {
        let value = self.value(operand);
        self.store.unify(value, term)
    }

    /// Binds the variable that `source` walked to, which may have no cell, to a new pair.
    #[inline]
    fn construct(&mut self, source: Operand, variable: Term, template: &[Cons]) -> bool {
        let pair = self.build(template);
        if variable.is(Tag::Unborn) {
            // If building gave it a cell, it occurs in the pair.
            return std::mem::replace(&mut self.registers[source.0.address()], pair) == variable;
        }
        if !pair.is_ground() && self.store.occurs(variable, pair) {
            return false;
        }
        self.store.bind(variable, pair);
        true
    }

    /// Builds each pair of a template, and returns the last.
    #[inline]
    pub(super) fn build(&mut self, template: &[Cons]) -> Term {
        let mut pair = Term::NIL;
        for cons in template {
            let (car, cdr) = (self.value(cons.car), self.value(cons.cdr));
            // Walking first lets more pairs be tagged as ground.
            let (car, cdr) = (self.store.walk(car), self.store.walk(cdr));
            pair = self.store.heap.cons(car, cdr);
            self.registers[cons.target as usize] = pair;
        }
        pair
    }
}
