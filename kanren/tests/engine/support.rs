//! Short ways to load, run and print.

use annai_kanren::{
    Answer, Atom, ConstantCosts, Frontier, Limits, Program, Query, Run, Scorer, SearchError,
    Solution, Source, Stop, Value,
};

pub fn load(program: &mut Program, text: &str) -> Vec<Run> {
    program.load(&Source::new("test.scm", text)).unwrap_or_else(|error| panic!("{error}"))
}

/// The query of the last `run` in `text`.
pub fn query(text: &str) -> Query {
    load(&mut Program::new(), text).pop().unwrap().query
}

pub fn printed(answers: impl Iterator<Item = Result<Answer, Stop>>) -> Vec<String> {
    answers.map(|answer| answer.unwrap().to_string()).collect()
}

/// One line for each `run` in `text`, as Scheme would print its result.
pub fn output(text: &str) -> String {
    let line = |run: Run| {
        let answers = run.query.answers(Limits::default()).take(run.count.unwrap_or(usize::MAX));
        format!("({})", printed(answers).join(" "))
    };
    load(&mut Program::new(), text).into_iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn with_stack(bytes: usize, test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, test).unwrap();
    });
}

/// The remaining solutions, under equal costs.
pub fn solutions(frontier: Frontier) -> impl Iterator<Item = Solution> {
    solutions_by(frontier, ConstantCosts::uniform())
}

pub fn solutions_by(
    mut frontier: Frontier,
    mut scorer: impl Scorer,
) -> impl Iterator<Item = Solution> {
    std::iter::from_fn(move || frontier.next_solution(&mut scorer).unwrap())
}

/// A frontier for the last `run` in `text`.
pub fn frontier(text: &str) -> Frontier {
    Frontier::new(&query(text), steps(100_000))
}

pub fn sorted_answers(frontier: Frontier) -> Vec<String> {
    let mut answers: Vec<String> = solutions(frontier).map(|one| one.answer.to_string()).collect();
    answers.sort();
    answers
}

/// Why the frontier stops before any solution. It must give the same reason from then on.
pub fn frontier_stop(query: &Query, limits: Limits) -> Stop {
    let mut frontier = Frontier::new(query, limits);
    let mut next = || match frontier.next_solution(&mut ConstantCosts::uniform()) {
        Err(SearchError::Stopped(stop)) => stop,
        other => panic!("expected a stop, found {other:?}"),
    };
    let stop = next();
    assert_eq!([next(), next(), next()], [stop; 3]);
    stop
}

pub fn steps(steps: u64) -> Limits {
    Limits { steps: Some(steps), ..Limits::default() }
}

pub fn memory(bytes: usize) -> Limits {
    Limits { memory: Some(bytes), ..Limits::default() }
}

/// The value that `text` spells, in which `?0`, `?1` and so on are unknowns.
pub fn value(text: &str) -> Value {
    text.parse::<Value>().unwrap().map_atoms(|atom| {
        let number = atom.to_string().strip_prefix('?').and_then(|digits| digits.parse().ok());
        number.map_or_else(|| atom.clone(), Atom::Unknown).into()
    })
}

/// A query for `term`, with one call of `main` for each list of arguments in `examples`.
pub fn examples(definitions: &str, term: &str, examples: &[&str]) -> Query {
    let mut program = Program::new();
    load(&mut program, definitions);
    let call = |text: &&str| value(text).as_list().unwrap().into_iter().cloned().collect();
    let calls = examples.iter().map(call).collect();
    program.relation("main").unwrap().query(value(term), calls).unwrap()
}
