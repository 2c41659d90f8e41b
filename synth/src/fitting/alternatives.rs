//! Programs that fit equally and behave differently.

use annai_kanren::{Limits, Value};
use annai_problem::Example;

use super::Candidate;
use crate::{Allowance, Alternative, Length, Synthesis};

/// A program with its result on each probe, unless it raises an error there.
struct Behaviour {
    program: String,
    cost: Length,
    results: Vec<Option<Value>>,
}

impl Behaviour {
    /// The first probe on which this has a result that `better` has not. A program that only fails
    /// more often is no alternative.
    fn departure(&self, better: &Self) -> Option<usize> {
        let differs = |index: &usize| {
            self.results[*index].is_some() && self.results[*index] != better.results[*index]
        };
        let indices = || (0..self.results.len()).filter(differs);
        indices().find(|&index| better.results[index].is_some()).or_else(|| indices().next())
    }
}

/// In order of cost, and each departs from all before it.
#[derive(Default)]
pub(super) struct Shortlist(Vec<Behaviour>);

impl Shortlist {
    pub(super) fn admit(
        &mut self,
        task: Synthesis,
        candidate: &Candidate,
        probes: &[Example],
        limits: &Limits,
    ) {
        let mut runner =
            task.language.runner(task.problem, &candidate.found.program, limits, Allowance::Brief);
        let results = probes.iter().map(|probe| runner.run(probe).ok()).collect();
        let place = self.0.partition_point(|other| other.cost <= candidate.cost);
        self.0.insert(
            place,
            Behaviour { program: candidate.found.program.clone(), cost: candidate.cost, results },
        );
        for other in std::mem::take(&mut self.0) {
            if self.0.len() <= task.aims.alternatives
                && self.0.iter().all(|better| other.departure(better).is_some())
            {
                self.0.push(other);
            }
        }
    }

    /// How much more than the best a program may cost and still be among `wanted` alternatives.
    pub(super) fn margin(&self, wanted: usize) -> Length {
        match (self.0.first(), self.0.get(wanted)) {
            _ if wanted == 0 => Length::ZERO,
            (Some(best), Some(last)) => last.cost - best.cost,
            _ => Length::INFINITY,
        }
    }

    pub(super) fn alternatives(&self, probes: &[Example], wanted: usize) -> Vec<Alternative> {
        let Some((best, others)) = self.0.split_first() else { return Vec::new() };
        let alternative = |other: &Behaviour| {
            let probe = other.departure(best)?;
            let example =
                Example { result: other.results[probe].clone()?, ..probes[probe].clone() };
            Some(Alternative {
                program: other.program.clone(),
                example,
                best_result: best.results[probe].clone(),
            })
        };
        others.iter().filter_map(alternative).take(wanted).collect()
    }
}
