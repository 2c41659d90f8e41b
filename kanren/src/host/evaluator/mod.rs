//! Runs stack code. Calls, and queries inside goals inside queries, all live on its own stacks.

mod calls;
mod exchange;
pub(super) mod lift;
mod operations;
mod search;

pub use search::Answers;
use search::Progress;
pub(super) use search::{Search, answer_count};

use super::census::live_bytes;
use super::{Context, Interruption, LoadErrorKind};
use crate::data::code::Code;
use crate::data::{Atom, Globals, Value};
use crate::engine::{Answer, Stop};

/// The calls that one guess may make.
const GUESS_CALLS: u32 = 200_000;

type Outcome<T = ()> = Result<T, Interruption>;

/// A call in progress. Its slots start at `base` in the stack, and its closure lies just below.
struct Frame {
    code: Code,
    next: usize,
    base: usize,
    captures: usize,
}

/// A `run` in progress. It goes on whenever only `floor` frames are left.
struct Running {
    search: Search,
    wanted: Option<usize>,
    answers: Vec<Value>,
    floor: usize,
}

/// What a call comes to, whatever the logic variables in it turn out to stand for.
pub(crate) enum Guess {
    Value(Value),
    /// A tail call of a closure, which has not been made.
    Call(Value, Vec<Value>),
}

/// The stacks are empty between two uses.
pub(crate) struct Evaluator<'a, 'b> {
    pub(crate) globals: &'a mut Globals,
    pub(crate) context: &'a mut Context<'b>,
    stack: Vec<Value>,
    frames: Vec<Frame>,
    queries: Vec<Running>,
    /// The calls that are left, while guessing.
    guess_calls: Option<u32>,
}

impl<'a, 'b> Evaluator<'a, 'b> {
    pub(crate) fn new(globals: &'a mut Globals, context: &'a mut Context<'b>) -> Self {
        let (stack, frames, queries) = Default::default();
        Self { globals, context, stack, frames, queries, guess_calls: None }
    }

    /// Calls the first of `call` with the others.
    pub(crate) fn apply(&mut self, call: impl IntoIterator<Item = Value>) -> Outcome<Value> {
        self.stack.extend(call);
        self.finish(|evaluator| evaluator.call(evaluator.stack.len() - 1, false))?;
        Ok(self.pop())
    }

    /// Calls a closure or opens a goal ahead of time. This fails with
    /// [`LoadErrorKind::NotFirstOrder`] rather than have an effect or look at a logic variable.
    pub(crate) fn guess(&mut self, closure: &Value, arguments: &[Value]) -> Outcome<Guess> {
        self.guess_calls = Some(GUESS_CALLS);
        self.stack.extend(std::iter::once(closure).chain(arguments).cloned());
        let outcome = self.finish(|evaluator| match Code::of(closure) {
            Some(code) => evaluator.enter(code.clone(), arguments.len(), false),
            None => evaluator.call(arguments.len(), false),
        });
        self.guess_calls = None;
        outcome?;
        let result = self.pop();
        Ok(match self.stack.pop() {
            Some(callee) => Guess::Call(callee, result.items().cloned().collect()),
            None => match self.globals.adapter_for(&result) {
                Some(adapter) => Guess::Call(adapter, vec![result]),
                None => Guess::Value(result),
            },
        })
    }

    /// The next answer of a search, whose host goals are evaluated here.
    pub(crate) fn next_answer(&mut self, search: &mut Search) -> Outcome<Option<Answer>> {
        loop {
            match search.advance(self.context)? {
                Progress::Answer(answer) => return Ok(Some(answer)),
                Progress::Finished => return Ok(None),
                Progress::Call(call) => {
                    let mut goal = self.apply(call.items().cloned())?;
                    if let Some(adapter) = self.globals.adapter_for(&goal) {
                        goal = self.apply([adapter, goal])?;
                    }
                    search.supply(&goal)?;
                }
            }
        }
    }

    fn finish(&mut self, start: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        start(self).and_then(|()| self.drive()).map_err(|interruption| {
            let mut frames = self.frames.iter().rev();
            let place = frames.find_map(|frame| frame.code.unit.0.places[frame.next - 1].as_ref());
            let interruption = interruption.at(place);
            (self.stack, self.frames, self.queries) = Default::default();
            interruption
        })
    }

    fn drive(&mut self) -> Outcome {
        loop {
            let floor = self.queries.last().map_or(0, |query| query.floor);
            if self.frames.len() > floor {
                self.run_frame()?;
            } else if self.queries.is_empty() {
                return Ok(());
            } else {
                self.supply_goal()?;
            }
        }
    }

    /// Gives the newest query the value of its host goal.
    fn supply_goal(&mut self) -> Outcome {
        let goal = self.pop();
        if let Some(adapter) = self.globals.adapter_for(&goal) {
            self.stack.extend([adapter, goal]);
            return self.call(1, false);
        }
        let Some(mut query) = self.queries.pop() else { return Ok(()) };
        query.search.supply(&goal)?;
        self.pursue(query)
    }

    /// Searches until the query has its answers, or needs a host goal's value.
    fn pursue(&mut self, mut query: Running) -> Outcome {
        while query.wanted != Some(query.answers.len()) {
            match query.search.advance(self.context)? {
                Progress::Answer(answer) => {
                    let answer = answer.to_value().map_atoms(name_unknown);
                    let bytes = live_bytes([&answer].into_iter()) + 2 * super::PAIR_BYTES;
                    query.answers.push(answer);
                    self.queries.push(query);
                    self.allocate(bytes)?;
                    query = self.queries.pop().expect("it was just pushed");
                }
                Progress::Finished => break,
                Progress::Call(call) => {
                    self.queries.push(query);
                    self.stack.extend(call.items().cloned());
                    return self.call(call.items().count() - 1, false);
                }
            }
        }
        self.stack.push(Value::list(query.answers));
        Ok(())
    }

    #[inline]
    fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(Value::VOID)
    }

    /// Fails during a guess.
    fn refuse_to_guess(&self) -> Outcome {
        match self.guess_calls {
            Some(_) => Err(LoadErrorKind::NotFirstOrder.into()),
            None => Ok(()),
        }
    }

    /// Counts memory that may have been taken. Only a census tells how much of it is still in use.
    #[inline]
    fn allocate(&mut self, bytes: usize) -> Outcome {
        self.context.allocated += bytes;
        if self.context.allocated + self.context.live > self.context.meter.max_memory() {
            return self.take_census();
        }
        Ok(())
    }

    #[cold]
    fn take_census(&mut self) -> Outcome {
        let answers = self.queries.iter().flat_map(|query| &query.answers);
        let changed = self.context.changed.survivors();
        let roots = self.stack.iter().chain(self.globals.values()).chain(answers).chain(&changed);
        let live = live_bytes(roots)
            + self.stack.capacity() * size_of::<Value>()
            + self.frames.capacity() * size_of::<Frame>()
            + self.queries.iter().map(|query| query.search.bytes()).sum::<usize>();
        (self.context.live, self.context.allocated) = (live, 0);
        // Any nearer to the limit, and the program would do little but be measured.
        if live > self.context.meter.max_memory() / 4 * 3 {
            return Err(self.context.meter.halt(Stop::MemoryLimit).into());
        }
        Ok(())
    }
}

/// To a program, the `_.0` in an answer is a symbol.
fn name_unknown(atom: &Atom) -> Value {
    match atom {
        Atom::Unknown(_) => Value::symbol(&atom.to_string()),
        _ => atom.clone().into(),
    }
}
