//! The variables of a sketch that nothing mentions yet. An answer that never does is less likely.

use annai_kanren::Value;
use annai_synth::Length;

use crate::eval::{HoleId, Name, Runtime, holes_in};
use crate::library::as_call;
use crate::rank::WEIGHTS;

/// A variable, with the open holes that can see it.
#[derive(Clone)]
struct Variable {
    name: Name,
    is_part: bool,
    holes: Vec<HoleId>,
}

impl Variable {
    /// What it costs to ignore it, if that is `of_argument` for an argument.
    fn price(&self, of_argument: Length) -> Length {
        if self.is_part { WEIGHTS.neglect.of_part } else { of_argument }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Unused(Vec<Variable>);

fn mentions(text: &Value, name: Name, runtime: &Runtime) -> usize {
    text.parts().filter(|part| part.as_symbol() == Some(runtime.code.spelling(name))).count()
}

/// How many recursive calls in the `text` of a hole pass the parameter `name` on as it is.
fn passings(text: &Value, name: Name, hole: HoleId, runtime: &Runtime) -> usize {
    let (scope, code) = (&runtime.holes[hole].scope, &runtime.code);
    let Some(function) = &scope.function else { return 0 };
    let position =
        function.parameters.clone().position(|binding| scope.bindings[binding].name == name);
    let items = text.parts().filter_map(|part| Some(part.as_pair()?.0)).chain([text]);
    let calls = items.filter_map(as_call).filter(|(head, _)| *head == code.spelling(function.name));
    let arguments = calls.filter_map(|(_, arguments)| arguments.get(position?)?.as_symbol());
    arguments.filter(|&argument| argument == code.spelling(name)).count()
}

impl Unused {
    /// Adds the variables that `text` binds around its holes, beyond the first `outer` bindings.
    /// A name that it spells only where it binds it is unused.
    pub(super) fn add(&mut self, text: &Value, outer: usize, runtime: &Runtime) {
        let (is_fold, first_new) =
            (as_call(text).is_some_and(|(head, _)| head == "for/fold"), self.0.len());
        for hole in holes_in(text) {
            for (_, binding) in
                runtime.holes[hole].scope.visible().filter(|&(index, _)| index >= outer)
            {
                let (name, is_part) = (binding.name, binding.role.is_part() && !is_fold);
                // Clauses of a `match` use the same names, each for parts of its own.
                match self.0[first_new..].iter_mut().find(|known| known.name == name && !is_part) {
                    Some(variable) => variable.holes.push(hole),
                    None if is_part && outer > 0 || mentions(text, name, runtime) <= 1 => {
                        self.0.push(Variable { name, is_part, holes: vec![hole] });
                    }
                    None => {}
                }
            }
        }
    }

    /// Fills a hole with `text`, and returns the price of the variables that now stay unused.
    pub(super) fn fill(
        &mut self,
        hole: HoleId,
        text: &Value,
        runtime: &Runtime,
        price: Length,
    ) -> Length {
        let mut total = Length::ZERO;
        self.0.retain_mut(|variable| {
            let Some(position) = variable.holes.iter().position(|&other| other == hole) else {
                return true;
            };
            if mentions(text, variable.name, runtime) > passings(text, variable.name, hole, runtime)
            {
                return false;
            }
            variable.holes.splice(position..=position, holes_in(text));
            if variable.holes.is_empty() {
                total += variable.price(price);
            }
            !variable.holes.is_empty()
        });
        total
    }

    /// Whether only `hole` can still mention the variable `name`, which is not a mere part.
    pub(super) fn awaits(&self, hole: HoleId, name: Name) -> bool {
        self.0
            .iter()
            .any(|variable| variable.name == name && variable.holes == [hole] && !variable.is_part)
    }

    /// The most that ignoring variables can add to the length of a filling of `hole`.
    pub(crate) fn most(&self, hole: HoleId, price: Length) -> Length {
        self.0
            .iter()
            .filter(|variable| variable.holes == [hole])
            .map(|variable| variable.price(price))
            .sum()
    }
}
