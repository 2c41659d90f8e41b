//! Answers the requests of `annai drive`.

use annai::{Interpreter, Limits, Problem, Source, Value};
use annai_training::{Child, DriveError, Driver, GenerateError, Generator};

use super::protocol::{Entry, Refusal, Reply, Request};
use crate::cli::ending::Failure;
use crate::cli::generate::DistributionOptions;

/// The generator is made when it is first needed, since a language need not have `inputo`.
pub struct Server<'a> {
    language: &'a Interpreter,
    limits: Limits,
    distribution: &'a DistributionOptions,
    generator: Option<Generator<'a>>,
    driver: Option<Driver<'a>>,
}

impl<'a> Server<'a> {
    pub fn new(
        language: &'a Interpreter,
        limits: Limits,
        distribution: &'a DistributionOptions,
    ) -> Self {
        Self { language, limits, distribution, generator: None, driver: None }
    }

    /// Starts on the problem of the command line, whose faults end the command.
    pub fn begin_with(&mut self, problem: Problem) -> Result<(), Failure> {
        self.start(problem, None).map(drop).map_err(|error| match error {
            DriveError::Problem(error) => error.into(),
            DriveError::Stopped(stop) => Failure::Stopped(stop),
            _ => Failure::Refused(error.to_string()),
        })
    }

    pub fn answer(&mut self, line: &[u8]) -> Result<Reply<'a>, Refusal> {
        Ok(match serde_json::from_slice(line)? {
            Request::Load { problem } => {
                self.start(Problem::read(&Source::new("<problem>", problem), &[])?, None)?
            }
            Request::Generate { seed } => self.generate(seed)?,
            Request::List { show, limit } => {
                let driver = self.driver()?;
                let ids = driver.ids().take(limit.unwrap_or(usize::MAX));
                let candidates = entries(driver, ids.map(waiting), show.unwrap_or(true))?;
                Reply::Listed { count: driver.ids().len(), candidates }
            }
            Request::Show { id } => Reply::Shown(entry(self.driver()?, waiting(id), true)?),
            Request::Expand { id, show } => {
                let driver = self.driver()?;
                let overflows = driver.overflows();
                let children = driver.expand(id)?;
                let note = overflow_note(driver, overflows);
                Reply::Expanded { children: entries(driver, children, show)?, note }
            }
            Request::Oracle { id: Some(id) } => {
                Reply::Right { id: Some(id), clause: self.driver()?.right_clause(id)? }
            }
            Request::Oracle { id: None } => {
                let (id, clause) = self.driver()?.right_choice()?.unzip();
                Reply::Right { id, clause }
            }
            Request::Discard { id } => {
                let driver = self.driver()?;
                driver.discard(id)?;
                Reply::Discarded { count: driver.ids().len() }
            }
        })
    }

    fn driver(&mut self) -> Result<&mut Driver<'a>, Refusal> {
        self.driver.as_mut().ok_or(Refusal::NoProblem)
    }

    fn generate(&mut self, seed: u64) -> Result<Reply<'a>, Refusal> {
        let generator = match &mut self.generator {
            Some(generator) => generator,
            unmade => unmade.insert(Generator::new(self.language)?),
        };
        let distribution = self.distribution.resolve(generator.usual_distribution());
        let drawn = generator.suite(&distribution, 1, seed)?.pop();
        let (generated, entry) = drawn.ok_or(GenerateError::Exhausted(0))?;
        Ok(self.start(entry.problem, Some(generated.program))?)
    }

    fn start(&mut self, problem: Problem, program: Option<Value>) -> Result<Reply<'a>, DriveError> {
        let text = problem.to_string();
        let (driver, root) = Driver::start(self.language, problem, program, self.limits.clone())?;
        let note = overflow_note(&driver, 0);
        let children = entries(self.driver.insert(driver), root, false)?;
        Ok(Reply::Started { problem: text, children, note })
    }
}

/// Says so if a branch has been lost since the driver had counted `before`.
fn overflow_note(driver: &Driver, before: u64) -> Option<&'static str> {
    (driver.overflows() > before)
        .then_some("a branch was dropped, since an integer in it grew too large")
}

fn waiting<'a>(id: u64) -> Child<'a> {
    Child { id: Some(id), clause: None, answer: None }
}

fn entry<'a>(driver: &Driver<'a>, child: Child<'a>, show: bool) -> Result<Entry<'a>, DriveError> {
    let snapshot = child.id.filter(|_| show).map(|id| driver.snapshot(id)).transpose()?;
    Ok(Entry { child, snapshot })
}

fn entries<'a>(
    driver: &Driver<'a>,
    children: impl IntoIterator<Item = Child<'a>>,
    show: bool,
) -> Result<Vec<Entry<'a>>, DriveError> {
    children.into_iter().map(|child| entry(driver, child, show)).collect()
}
