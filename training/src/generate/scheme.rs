//! Generated problems of `scheme`, which come from its tables and not from running `evalo`.

use annai_problem::{Problem, SuiteEntry};
use annai_scheme::Drawn;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::random::{Purpose, stream};

/// The problems of these draws, each of which has some dozens that share their arguments.
pub(crate) fn draw(purpose: Purpose, seed: u64, indices: std::ops::Range<u64>) -> Vec<Drawn> {
    indices
        .into_par_iter()
        .flat_map_iter(|index| annai_scheme::draw(&mut stream(purpose, seed, index)))
        .collect()
}

/// `count` problems that each have arguments of their own, with the programs they were drawn from.
pub(crate) fn entries(purpose: Purpose, count: usize, seed: u64) -> Vec<(String, SuiteEntry)> {
    let one = |index: u64| {
        let random = &mut stream(purpose, seed, index);
        let Drawn { given, held_out, program, .. } =
            annai_scheme::draw(random).choose(random)?.clone();
        Some((program, Problem::from_examples(given).ok()?, held_out))
    };
    let (mut drawn, mut next) = (Vec::new(), 0);
    while drawn.len() < count {
        let indices = next..next + (count - drawn.len()) as u64;
        next = indices.end;
        drawn.par_extend(indices.into_par_iter().filter_map(one));
    }
    let entry = |((program, problem, held_out), number)| {
        (program, SuiteEntry { name: format!("generated-{number}"), problem, held_out })
    };
    drawn.into_iter().zip(1..).map(entry).collect()
}

/// A suite of `count` problems of `scheme`, each with the program that it was drawn from.
pub fn scheme_suite(count: usize, seed: u64) -> Vec<(String, SuiteEntry)> {
    entries(Purpose::Suite, count, seed)
}
