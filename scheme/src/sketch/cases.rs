//! Runs the examples through a program with holes.

use annai_problem::{Argument, Example, ProblemError};

use crate::eval::{Environment, Form, Halt, HoleId, NodeId, Runtime, Scope, Visit};
use crate::rank::WEIGHTS;
use crate::table::Tables;
use crate::value::{Datum, Heap};

/// The fuel for a sketch's smallest case. It grows by this factor with each case that passes, up to
/// a limit, so that a program that loops costs little and one that is right can take its time.
const FUEL: usize = 2_000;
const FUEL_PER_SIZE: usize = 100;
const FUEL_GROWTH: usize = 4;
pub(super) const MAX_FUEL: usize = 1_500_000;
const MAX_SIZE: usize = 1 << 16;
const MAX_SIZE_OF_NUMBER: u64 = 200;

/// The expression in each hole that has one.
pub(super) type Fillings = [(HoleId, NodeId)];

/// An expression that must have a value. Its `size` stands for how long that may take.
#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub(super) node: NodeId,
    pub(super) environment: Environment,
    pub(super) expected: Datum,
    pub(super) size: usize,
    /// The index of its example, if it is one.
    pub(super) example: usize,
}

/// The position of a case that no filling can save, or that has run out of fuel.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) position: usize,
    pub(super) halt: Halt,
}

/// The least and the most fuel that a case gets.
#[derive(Clone, Copy)]
pub(super) struct Fuel {
    pub(super) least: usize,
    pub(super) most: usize,
}

impl Case {
    pub(super) fn of(
        runtime: &mut Runtime,
        example: &Example,
        index: usize,
    ) -> Result<Self, ProblemError> {
        let function = runtime.code.name(&example.function);
        let (mut call, mut size) = (vec![runtime.code.add(Form::Global(function), &[])], 0);
        for argument in &example.arguments {
            call.push(match argument {
                Argument::Data(value) => {
                    let value = runtime.heap.import(value);
                    size += Self::size_of(&runtime.heap, value);
                    runtime.code.constant(value)
                }
                Argument::Function(form, place) => runtime
                    .compile(form, &Scope::default(), false)
                    .map_err(|refusal| refusal.within(place))?,
            });
        }
        let (node, expected) =
            (runtime.code.add(Form::Call, &call), runtime.heap.import(&example.result));
        Ok(Self { node, environment: Environment::EMPTY, expected, size, example: index })
    }

    /// A number may be counted down, so its magnitude stands for its size.
    pub(super) fn size_of(heap: &Heap, value: Datum) -> usize {
        match value.as_integer() {
            Some(number) => 1 + number.unsigned_abs().min(MAX_SIZE_OF_NUMBER) as usize,
            None => heap.size(value, MAX_SIZE),
        }
    }

    pub(super) fn usual_fuel(&self) -> usize {
        FUEL + FUEL_PER_SIZE * self.size
    }

    pub(super) fn evaluate(
        &self,
        runtime: &mut Runtime,
        fillings: &Fillings,
        fuel: usize,
    ) -> Result<Datum, Halt> {
        runtime.evaluate(self.node, self.environment, fillings, fuel)
    }
}

impl Failure {
    /// Whether the program may only be slow, since it has passed half of its `cases`.
    pub(super) fn is_slowness(self, cases: usize) -> bool {
        self.halt == Halt::OutOfFuel && self.position > 0 && 2 * self.position >= cases
    }
}

/// Runs each case until one fails, and leaves the visits of holes in the runtime.
pub(super) fn run(
    tables: &mut Tables,
    cases: &[Case],
    fillings: &Fillings,
    bounds: Fuel,
) -> Result<(), Failure> {
    tables.runtime.unknowns.clear();
    let mut fuel = bounds.least;
    for (position, case) in cases.iter().enumerate() {
        fuel = fuel.max(case.usual_fuel()).min(bounds.most);
        let (known, runtime) = (tables.runtime.unknowns.visits.len(), &mut tables.runtime);
        let fits = case.evaluate(runtime, fillings, fuel).and_then(|value| {
            runtime.unknowns.unify(&mut runtime.heap, value, case.expected).ok_or(Halt::Error)
        });
        let visits = runtime.unknowns.visits.len() - known;
        let may_go_on = tables.spend(WEIGHTS.work.run + WEIGHTS.work.visit * visits);
        fits.and(if may_go_on { Ok(()) } else { Err(Halt::OutOfFuel) })
            .map_err(|halt| Failure { position, halt })?;
        fuel *= FUEL_GROWTH;
    }
    Ok(())
}

/// Runs cases with no hole filled, for the sake of their visits alone.
pub(super) fn visits_of(runtime: &mut Runtime, cases: &[Case]) -> Vec<Visit> {
    runtime.unknowns.clear();
    for case in cases {
        _ = case.evaluate(runtime, &[], case.usual_fuel());
    }
    runtime.unknowns.visits.clone()
}
