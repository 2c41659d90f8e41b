//! The variables of a sketch that nothing mentions yet. An answer that never does is less likely.

use annai_kanren::Value;

use crate::compile::{Role, as_call};
use crate::runtime::{HoleId, Name, Runtime};

/// What an answer's length gains for ignoring a part that a pattern has named.
const PRICE_OF_PART: f32 = 2.0;

/// A variable, with the open holes that can see it.
#[derive(Clone)]
struct Variable {
    name: Name,
    is_part: bool,
    holes: Vec<HoleId>,
}

#[derive(Clone, Default)]
pub(super) struct Unused(Vec<Variable>);

impl Unused {
    /// Adds the variables that `text` binds around its holes, beyond the first `outer` bindings.
    /// A name that it spells only where it binds it is unused.
    pub(super) fn add(&mut self, text: &Value, outer: usize, runtime: &Runtime) {
        let is_fold = as_call(text).is_some_and(|(head, _)| head == "for/fold");
        let first_new = self.0.len();
        for hole in text.unknowns() {
            for (_, binding) in
                runtime.holes[hole as usize].scope.visible().filter(|&(index, _)| index >= outer)
            {
                let (name, is_part) =
                    (binding.name, matches!(binding.role, Role::PartOf(_)) && !is_fold);
                let spelling = Some(runtime.code.spelling(name));
                let is_mentioned =
                    || text.parts().filter(|part| part.as_symbol() == spelling).nth(1).is_some();
                // Clauses of a `match` use the same names, each for parts of its own.
                match self.0[first_new..].iter_mut().find(|it| it.name == name && !is_part) {
                    Some(variable) => variable.holes.push(hole),
                    None if is_part && outer > 0 || !is_mentioned() => {
                        self.0.push(Variable { name, is_part, holes: vec![hole] })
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
        price: f32,
    ) -> f32 {
        let mut total = 0.0;
        self.0.retain_mut(|Variable { name, is_part, holes }| {
            let Some(position) = holes.iter().position(|&other| other == hole) else { return true };
            let spelling = Some(runtime.code.spelling(*name));
            if text.parts().any(|part| part.as_symbol() == spelling) {
                return false;
            }
            holes.splice(position..=position, text.unknowns());
            total +=
                [0.0, if *is_part { PRICE_OF_PART } else { price }][usize::from(holes.is_empty())];
            !holes.is_empty()
        });
        total
    }

    /// Whether only `hole` can still mention the variable `name`, which is not a mere part.
    pub(super) fn awaits(&self, hole: HoleId, name: Name) -> bool {
        self.0.iter().any(|it| it.name == name && it.holes == [hole] && !it.is_part)
    }

    /// The price of all of them, but for those that [`Self::awaits`] names, if holes ignore them.
    pub(super) fn most(&self, hole: HoleId, price: f32) -> f32 {
        let own = self.0.iter().filter(|it| it.holes == [hole]);
        own.map(|it| if it.is_part { PRICE_OF_PART } else { price }).sum()
    }
}
