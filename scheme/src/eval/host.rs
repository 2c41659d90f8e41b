//! Hands calls to the host Scheme, for what this evaluator lacks, such as functions on strings.

use annai_kanren::{Atom, Limits, LoadErrorKind, Program, RunError, Source, Value};
use annai_problem::Clock;
use rustc_hash::FxHashMap;

use super::fault::Fault;
use super::{Name, NodeId, PRELUDE_PREFIX, Runtime};
use crate::library::{Flag, FunctionId, function};
use crate::value::{Datum, Kind, Procedure};

/// A step of the host is about a thousand calls, and is taken for this much fuel.
const FUEL_PER_STEP: usize = 1000;
const LOADING_STEPS: u64 = 2000;
const BYTES_PER_CALL: usize = 16 << 20;
/// The fuel that a call which ends is counted as.
const FUEL_PER_CALL: usize = 150;

/// The problem's definitions without holes, which are loaded when the first call needs them.
#[derive(Default)]
pub(crate) struct Host {
    pub(crate) definitions: Vec<String>,
    /// Fuel does not bound the time of a call, since one step on a long number may take seconds.
    pub(crate) clock: Option<Clock>,
    program: Option<Program>,
    procedures: FxHashMap<Name, Option<Value>>,
}

impl Host {
    fn limits(&self, steps: u64) -> Limits {
        let shared = self.clock.as_ref().map_or_else(Limits::default, |clock| clock.remaining(1.0));
        Limits { steps: Some(steps), memory: Some(BYTES_PER_CALL), ..shared }
    }
}

impl Runtime {
    /// What the host calls `name`, among the problem's definitions or in its library.
    pub(crate) fn host_constant(&mut self, name: Name) -> Option<Datum> {
        let value = self.host_value(name)?;
        let is_code = value.parts().any(|part| matches!(part, Value::Atom(Atom::Object(_))));
        Some(if is_code {
            Datum::procedure(Procedure::Host(name.0))
        } else {
            self.heap.import(&value)
        })
    }

    fn host_value(&mut self, name: Name) -> Option<Value> {
        let loading = self.host.limits(LOADING_STEPS);
        let Host { definitions, program, procedures, .. } = &mut self.host;
        let program = program.get_or_insert_with(|| {
            let mut program = Program::racket();
            for text in definitions {
                // A definition that fails leaves its name undefined, which its users report.
                _ = program.execute(
                    &Source::new("<helper>", &**text),
                    loading.clone(),
                    &mut String::new(),
                );
            }
            program
        });
        let look_up = || program.evaluate(&self.code.symbol(name), loading).ok();
        procedures.entry(name).or_insert_with(look_up).clone()
    }

    /// `value` as the host has it. A function that the program makes while it runs has no such form.
    fn for_host(&mut self, value: Datum) -> Option<Value> {
        let name = match value.as_procedure() {
            None => return self.heap.export(value),
            Some(Procedure::Host(name)) => Name(name),
            Some(Procedure::Library(number)) => self.code.name(FunctionId::from_index(number).text),
            Some(Procedure::Global(lambda)) => {
                let spelling =
                    self.code.global_spelling(NodeId(lambda))?.replace(PRELUDE_PREFIX, "");
                self.code.name(&spelling)
            }
        };
        self.host_value(name)
    }

    /// The result, or else what the host has raised, if it could make the call at all.
    pub(super) fn ask_host(
        &mut self,
        name: Name,
        arguments: &[Datum],
    ) -> Result<Datum, Option<LoadErrorKind>> {
        let procedure = self.host_value(name).ok_or(None)?;
        let exported: Option<Vec<Value>> =
            arguments.iter().map(|&value| self.for_host(value)).collect();
        let fuel = self.last_step.saturating_sub(self.steps);
        let limits = self.host.limits(1 + (fuel / FUEL_PER_STEP) as u64);
        let result =
            self.host.program.as_mut().ok_or(None)?.call(&procedure, exported.ok_or(None)?, limits);
        self.steps += if matches!(result, Err(RunError::Stopped(_))) {
            fuel + 1
        } else {
            FUEL_PER_CALL.min(fuel)
        };
        match result {
            Ok(result) if result.parts().nth(2 * self.heap.max_items).is_none() => {
                Ok(self.heap.import(&result))
            }
            Err(RunError::Fault(fault)) => Err(Some(fault.kind)),
            _ => Err(None),
        }
    }

    /// The result of a library function that has failed on the values from `first` on, if that is
    /// only because Racket's takes more arguments, or other numbers than small integers.
    #[cold]
    pub(super) fn compute_by_host(&mut self, function: FunctionId, first: usize) -> Option<Datum> {
        self.fault = Fault::Library(function, first);
        let arguments = &self.values[first..];
        if function.takes(arguments.len()) && !leaves_integers(function, arguments) {
            return None;
        }
        let (arguments, name) = (arguments.to_vec(), self.code.name(function.text));
        self.ask_host(name, &arguments).ok()
    }

    /// The list of the characters in `value`, if it is a string.
    #[cold]
    pub(super) fn characters(&mut self, value: Datum) -> Option<Datum> {
        let characters = Value::list(self.heap.text(value, Kind::String)?.chars().map(Value::from));
        Some(self.heap.import(&characters))
    }
}

/// Whether a function that has failed on `arguments` may only have left the small integers.
fn leaves_integers(function: FunctionId, arguments: &[Datum]) -> bool {
    let are_integers = arguments.iter().all(|argument| argument.as_integer().is_some());
    let is_hopeless = function == function!("range") || arguments.get(1) == Some(&Datum::count(0));
    function.is(Flag::ARITHMETIC)
        && arguments.iter().all(|argument| argument.is_number())
        && !(are_integers && is_hopeless)
}
