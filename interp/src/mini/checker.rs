//! Runs the text of an answer on examples, as Racket would.

use annai_kanren::{Document, Form, Source};
use rustc_hash::FxHashMap;

use crate::error::ProblemError;
use crate::problem::{Definition, Example, Problem};
use crate::racket::{Globals, Instruction, Machine, Meaning};

/// Compiled definitions. `globals` refers to each by its index in `code`.
pub(super) struct Module {
    pub(super) globals: Globals,
    pub(super) code: Vec<Vec<Instruction>>,
}

impl Module {
    pub(super) fn compile(
        definitions: &[Definition],
        imports: Vec<(String, Meaning)>,
    ) -> Result<Self, ProblemError> {
        let numbered = definitions.iter().enumerate();
        let defined = numbered.map(|(number, it)| (it.name().to_owned(), it.meaning(number)));
        let globals = defined.chain(imports).collect();
        let code = definitions.iter().map(|definition| definition.compile(&globals));
        Ok(Self { code: code.collect::<Result<_, _>>()?, globals })
    }

    /// The first of `examples` that does not get its result.
    pub(super) fn first_failure<'a>(
        &self,
        examples: impl IntoIterator<Item = &'a Example>,
    ) -> Option<&'a Example> {
        let mut machine = Machine::load(&self.code);
        let mut evaluate = |example: &Example| {
            machine.as_mut()?.apply(number_of(&self.globals, &example.function)?, example.data()?)
        };
        examples.into_iter().find(|example| evaluate(example).as_ref() != Some(&example.result))
    }
}

/// The index of the definition with this name, unless it is a constant.
pub(super) fn number_of(globals: &Globals, name: &str) -> Option<usize> {
    match globals.get(name)? {
        Meaning::Definition(number) => Some(*number),
        _ => None,
    }
}

/// Whether `program`, in place of the sketches of `problem`, gives the result of every example.
pub(crate) fn passes(problem: &Problem, program: &str, examples: &[Example]) -> bool {
    load(problem, program).is_some_and(|module| module.first_failure(examples).is_none())
}

pub(super) fn load(problem: &Problem, program: &str) -> Option<Module> {
    let document = Document::read(&Source::new("<answer>", program)).ok()?;
    let mut definitions = problem.definitions().to_vec();
    let names = problem.definitions().iter().map(Definition::name);
    let numbers: FxHashMap<&str, usize> = names.zip(0..).collect();
    let mut imports = Vec::new();
    for form in document.forms() {
        match form.as_call()? {
            ("define", _) => {
                let definition = Definition::read(form).ok()?;
                match numbers.get(definition.name()) {
                    Some(&number) => definitions[number] = definition,
                    None => definitions.push(definition),
                }
            }
            ("local-require", operands) => imports.extend(renamings(*operands.first()?)?),
            _ => return None,
        }
    }
    Module::compile(&definitions, imports).ok()
}

/// The names that `(only-in racket/base [standard new] ...)` introduces.
fn renamings(import: Form) -> Option<Vec<(String, Meaning)>> {
    let ("only-in", operands) = import.as_call()? else { return None };
    let renaming = |form: &Form| {
        let (standard, new) = form.as_call()?;
        Some((new.first()?.as_symbol()?.to_owned(), Meaning::standard(standard)?))
    };
    operands.iter().skip(1).map(renaming).collect()
}
