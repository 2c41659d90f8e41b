//! A search whose caller picks each candidate to expand, by its id.

use std::collections::BTreeMap;

use annai_interp::Interpreter;
use annai_kanren::{Candidate, Limits, SearchSpace, Site, Stop, TermView, Value};
use annai_problem::{Problem, ProblemError};
use serde::Serialize;

use crate::derivation::Derivation;

/// A term with more pairs than this is not written out.
const MAX_PAIRS: usize = 100_000;

/// Why a request cannot be met. After any but `Stopped` the search is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DriveError {
    #[error(transparent)]
    Problem(#[from] ProblemError),
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("candidate {0} is not in the frontier")]
    NoCandidate(u64),
    #[error("only a generated problem has a known program")]
    NoProgram,
    #[error("a term of this candidate has more than {MAX_PAIRS} pairs")]
    TooLarge,
}

/// A candidate that an expansion has made. It has either an id or an answer.
#[derive(Clone, Debug, Serialize)]
pub struct Child<'a> {
    /// Its id in the frontier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    /// The clause that made it, unless it is the first candidate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause: Option<&'a str>,
    /// If it is finished, its program, which has passed the examples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
}

/// A candidate as text. A variable has the same name throughout.
#[derive(Clone, Debug, Serialize)]
pub struct Snapshot {
    /// The partial program.
    pub program: String,
    /// What is pending, example by example.
    pub constraints: Vec<Pending>,
}

/// A goal that waits at a `conde`, or for its inputs.
#[derive(Clone, Debug, Serialize)]
pub struct Pending {
    /// The index of the example that it came from.
    pub example: usize,
    /// Where it waits, such as `evalo`.
    pub site: String,
    /// The values of the variables that it uses.
    pub arguments: Vec<String>,
}

/// The frontier of one problem. Ids rise, and none is used twice.
pub struct Driver<'a> {
    language: &'a Interpreter,
    problem: Problem,
    /// The program that a generated problem came from.
    program: Option<Value>,
    space: SearchSpace,
    frontier: BTreeMap<u64, Candidate>,
    next_id: u64,
    /// In order, the ids that are not yet known to lead away from `program`.
    hopeful: Vec<u64>,
    /// Counted here, so that asking for the right choice spends none.
    steps_left: u64,
}

impl<'a> Driver<'a> {
    /// A search of `problem` and its first candidate, unless the examples already rule that out.
    pub fn start(
        language: &'a Interpreter,
        problem: Problem,
        program: Option<Value>,
        limits: Limits,
    ) -> Result<(Self, Option<Child<'a>>), DriveError> {
        let steps_left = limits.steps.unwrap_or(u64::MAX);
        let query = language.encode(&problem)?.query();
        let space = SearchSpace::new(&query, Limits { steps: None, ..limits });
        let (frontier, hopeful) = Default::default();
        let mut driver =
            Self { language, problem, program, space, frontier, next_id: 0, hopeful, steps_left };
        let root = driver.space.root()?.map(|root| driver.admit(root, None)).transpose()?;
        Ok((driver, root.flatten()))
    }

    /// The ids of the candidates that wait to be expanded, oldest first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = u64> {
        self.frontier.keys().copied()
    }

    /// How often a branch has been dropped because one of its integers grew too large.
    pub fn overflows(&self) -> u64 {
        self.space.overflows()
    }

    /// What a candidate holds.
    pub fn snapshot(&self, id: u64) -> Result<Snapshot, DriveError> {
        let view = self.space.view(self.frontier.get(&id).ok_or(DriveError::NoCandidate(id))?)?;
        let text = |term: TermView<'_>| {
            term.to_value(MAX_PAIRS).map(|value| value.to_string()).ok_or(DriveError::TooLarge)
        };
        let constraints = view.constraints().map(|constraint| {
            let arguments = constraint.arguments().map(text).collect::<Result<_, _>>()?;
            let (example, site) = (constraint.example(), constraint.site().name().into());
            Ok(Pending { example, site, arguments })
        });
        let constraints = constraints.collect::<Result<_, DriveError>>()?;
        Ok(Snapshot { program: text(view.program())?, constraints })
    }

    /// Replaces a candidate by its children: one for each clause that all examples allow.
    pub fn expand(&mut self, id: u64) -> Result<Vec<Child<'a>>, DriveError> {
        let made = self.children(id)?;
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stop::StepLimit)?;
        self.discard(id)?;
        let children = made.into_iter().map(|(clause, child)| self.admit(child, Some(clause)));
        children.filter_map(Result::transpose).collect()
    }

    /// Takes a candidate out of the frontier.
    pub fn discard(&mut self, id: u64) -> Result<(), DriveError> {
        self.space.release(self.frontier.remove(&id).ok_or(DriveError::NoCandidate(id))?);
        Ok(())
    }

    /// The clause that leads from a candidate to the problem's own program, if any does.
    pub fn right_clause(&mut self, id: u64) -> Result<Option<&'a str>, DriveError> {
        let program = self.program.clone().ok_or(DriveError::NoProgram)?;
        let candidate = self.frontier.get(&id).ok_or(DriveError::NoCandidate(id))?;
        if !self.space.admits(candidate, &program)? {
            return Ok(None);
        }
        let mut right = None;
        for (clause, child) in self.children(id)? {
            let is_hopeful = right.is_none() && self.space.admits(&child, &program)?;
            let mut derivation = Derivation::new(&mut self.space, child, &program);
            if is_hopeful && derivation.follow(|_| ()) == Ok(true) {
                right = Some(clause);
            }
            derivation.release();
        }
        Ok(right)
    }

    /// The newest candidate that has a [right clause](Self::right_clause), with that clause.
    pub fn right_choice(&mut self) -> Result<Option<(u64, &'a str)>, DriveError> {
        self.program.as_ref().ok_or(DriveError::NoProgram)?;
        while let Some(&id) = self.hopeful.last() {
            if self.frontier.contains_key(&id)
                && let Some(clause) = self.right_clause(id)?
            {
                return Ok(Some((id, clause)));
            }
            self.hopeful.pop();
        }
        Ok(None)
    }

    fn children(&mut self, id: u64) -> Result<Vec<(&'a str, Candidate)>, DriveError> {
        let parent = self.frontier.get(&id).ok_or(DriveError::NoCandidate(id))?;
        let site =
            self.space.next_site(parent)?.and_then(|site| self.language.evalo().sites().nth(site));
        let mut children = Vec::new();
        for (clause, name) in site.into_iter().flat_map(Site::clauses).enumerate() {
            children.extend(self.space.child(parent, clause)?.map(|child| (name, child)));
        }
        Ok(children)
    }

    /// Puts a candidate in the frontier, unless it is finished. One that is no answer then is dropped.
    fn admit(
        &mut self,
        candidate: Candidate,
        clause: Option<&'a str>,
    ) -> Result<Option<Child<'a>>, DriveError> {
        if self.space.next_site(&candidate)?.is_some() {
            let id = self.next_id;
            self.next_id += 1;
            self.frontier.insert(id, candidate);
            self.hopeful.extend(self.program.is_some().then_some(id));
            return Ok(Some(Child { id: Some(id), clause, answer: None }));
        }
        let found = self.space.answer(&candidate)?;
        self.space.release(candidate);
        let answer = self.language.encode(&self.problem)?.decode(&found.term);
        Ok(answer.is_some().then_some(Child { id: None, clause, answer }))
    }
}
