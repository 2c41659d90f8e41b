//! A program with holes, some of which are filled.

use std::sync::Arc;

use annai_kanren::{Atom, Value};
use annai_synth::Length;

use super::cases::{self, Case, Failure, Fuel};
use super::unused::Unused;
use crate::eval::{HoleId, NodeId, holes_in};
use crate::goal::MAX_DEPTH;
use crate::table::{PriceList, Tables};

const BYTES_PER_HOLE: usize = 1024;

/// `template` has an [`Atom::Unknown`] for each hole. `texts` go with `fillings`, and may have holes
/// again. Those without a filling are `open`.
#[derive(Clone)]
pub(crate) struct Sketch {
    /// Smallest first.
    pub(super) cases: Arc<[Case]>,
    /// Whether some of the problem's cases are given up.
    pub(super) has_omissions: bool,
    /// Whether some are left to the checker, so that to pass the others is not enough.
    pub(crate) has_slow_cases: bool,
    pub(super) template: Value,
    pub(super) fillings: Vec<(HoleId, NodeId)>,
    pub(super) texts: Vec<Value>,
    pub(crate) open: Vec<HoleId>,
    /// Whether a hole may call the function around it.
    pub(super) may_recur: bool,
    /// What its holes are searched at, once it is closed.
    pub(super) prices: PriceList,
    pub(crate) unused: Unused,
    pub(super) depth: u16,
}

pub(super) fn with_filling(program: &Value, hole: HoleId, text: &Value) -> Value {
    program.map_atoms(|atom| {
        if *atom == Atom::Unknown(hole.0) { text.clone() } else { atom.clone().into() }
    })
}

impl Sketch {
    pub(super) fn new(mut cases: Vec<Case>, template: Value, unused: Unused, depth: u16) -> Self {
        cases.sort_by_key(|case| case.size);
        let (has_omissions, has_slow_cases, fillings, texts, prices) = Default::default();
        let (cases, open, may_recur) = (cases.into(), holes_in(&template).collect(), true);
        Self {
            cases,
            has_omissions,
            has_slow_cases,
            template,
            fillings,
            texts,
            open,
            may_recur,
            prices,
            unused,
            depth,
        }
    }

    pub(super) fn run(&self, tables: &mut Tables, fuel: Fuel) -> Result<(), Failure> {
        cases::run(tables, &self.cases, &self.fillings, fuel)
    }

    /// Puts `text` in a hole, and returns the price of the variables that now stay unused.
    pub(super) fn fill(
        &mut self,
        tables: &mut Tables,
        hole: HoleId,
        text: &Value,
        price: Length,
    ) -> Option<Length> {
        let runtime = &mut tables.runtime;
        let (text, outer) = (runtime.number_holes(text), runtime.holes[hole].clone());
        let node = runtime.compile(&text, &outer.scope, outer.is_test).ok()?;
        self.open.retain(|&other| other != hole);
        for inner in holes_in(&text) {
            runtime.holes[inner].is_base_case |= outer.is_base_case;
            self.open.push(inner);
            tables.budget.bytes += BYTES_PER_HOLE;
        }
        let neglect = self.unused.fill(hole, &text, runtime, price);
        self.unused.add(&text, outer.scope.bindings.len(), runtime);
        self.fillings.push((hole, node));
        self.texts.push(text);
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(neglect)
    }

    /// The template with all that has been filled in.
    pub(super) fn program(&self) -> Value {
        let fillings = self.fillings.iter().zip(&self.texts);
        fillings.fold(self.template.clone(), |program, (&(hole, _), text)| {
            with_filling(&program, hole, text)
        })
    }

    /// The program so far, with `HERE` in `hole` and `??` in the others.
    pub(crate) fn text_around(&self, hole: HoleId) -> String {
        let marked = self.program().map_atoms(|atom| match atom {
            Atom::Unknown(other) => Value::symbol(if *other == hole.0 { "HERE" } else { "??" }),
            _ => atom.clone().into(),
        });
        // A problem's own sketch is the number of examples given up, and then its fillings.
        let own = marked.as_pair().filter(|(count, _)| count.as_i64().is_some());
        let fillings = own.and_then(|(_, rest)| rest.as_list()).unwrap_or_else(|| vec![&marked]);
        fillings.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }
}
