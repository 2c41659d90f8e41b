//! The paper's three families of problems, whose programs grow with a number N.

use annai_kanren::Value;
use annai_problem::{Example, Problem, SuiteEntry};
use rand::seq::index;

use crate::random::{Purpose, stream};

const GIVEN: usize = 5;
const HELD_OUT: usize = 3;
/// Up to here every N is tried, as in the paper.
const DENSE_UP_TO: usize = 20;
const SPARSE_SIZES: [usize; 11] = [25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000];

/// A family of problems from Zhang et al., NeurIPS 2018.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// A list of N copies of the input.
    Repeat,
    /// A list of N elements, without its last.
    DropLast,
    /// A list of N elements, with its last moved to the front.
    BringToFront,
}

impl Family {
    /// In the order of the paper's table.
    pub const ALL: [Self; 3] = [Self::Repeat, Self::DropLast, Self::BringToFront];

    /// The name that `annai suite` knows it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Repeat => "repeat",
            Self::DropLast => "drop-last",
            Self::BringToFront => "bring-to-front",
        }
    }

    /// The least N that makes a problem.
    fn smallest(self) -> usize {
        if self == Self::Repeat { 1 } else { 2 }
    }

    /// The problems in order of N, up to `largest`, each with its N.
    pub fn problems(self, largest: usize, seed: u64) -> Vec<(usize, SuiteEntry)> {
        let usual = (self.smallest()..=DENSE_UP_TO).chain(SPARSE_SIZES);
        let sizes = usual.take_while(|&size| size < largest).chain([largest.max(self.smallest())]);
        sizes.map(|size| (size, self.problem(size, seed))).collect()
    }

    /// Each example has atoms of its own, all different, so only the intended program fits.
    fn problem(self, size: usize, seed: u64) -> SuiteEntry {
        let count = (GIVEN + HELD_OUT) * size;
        let numbers =
            index::sample(&mut stream(Purpose::Family, seed, size as u64), 4 * count, count);
        let atoms: Vec<Value> = numbers.iter().map(atom).collect();
        let mut given: Vec<Example> = atoms.chunks(size).map(|atoms| self.example(atoms)).collect();
        let held_out = given.split_off(GIVEN);
        let problem =
            Problem::from_examples(given).expect("distinct inputs cannot contradict each other");
        SuiteEntry { name: self.problem_name(size), problem, held_out }
    }

    /// The N of an example of this family.
    pub(super) fn size_of(self, example: &Example) -> Option<usize> {
        let list = if self == Self::Repeat {
            &example.result
        } else {
            example.arguments.first()?.as_data()?
        };
        list.as_list().map(|elements| elements.len())
    }

    pub(super) fn problem_name(self, size: usize) -> String {
        format!("{}-{size}", self.name())
    }

    fn example(self, atoms: &[Value]) -> Example {
        let (front, last) = atoms.split_at(atoms.len() - 1);
        let (input, output) = match self {
            Self::Repeat => (last[0].clone(), vec![last[0].clone(); atoms.len()]),
            Self::DropLast => (Value::list(atoms.to_vec()), front.to_vec()),
            Self::BringToFront => (Value::list(atoms.to_vec()), [last, front].concat()),
        };
        Example::new(vec![input], Value::list(output))
    }
}

fn atom(number: usize) -> Value {
    match number % 3 {
        0 => (number as i64).into(),
        _ => Value::symbol(&format!("{}{}", char::from(b'a' + (number % 26) as u8), number / 26)),
    }
}
