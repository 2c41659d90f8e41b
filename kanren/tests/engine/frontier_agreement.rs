//! On finite programs the frontier finds the interleaving search's answers, each as often.

use annai_kanren::{Answer, Atom, Choice, Cost, Frontier, Limits, ScoreError, Scorer, Value};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::generator::{ATOMS, RandomProgram};
use crate::support::{query, solutions_by, steps, value};

struct RandomCosts(ChaCha8Rng);

impl Scorer for RandomCosts {
    fn score(&mut self, _: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        costs.iter_mut().for_each(|cost| cost.score = self.0.random_range(0.01..5.0));
        Ok(())
    }
}

/// Values for unknowns. The form in which a constraint prints depends on the order of its goals,
/// so answers are compared by the assignments that they allow.
struct Assignments(Vec<Vec<Value>>);

impl Assignments {
    fn new() -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let atoms = ATOMS.map(|atom| value(atom.trim_start_matches('\'')));
        let mut assignment = |round: usize| {
            let pool: Vec<_> = atoms.sample(&mut random, 1 + round % atoms.len()).collect();
            (0..16).map(|_| Value::clone(pool.choose(&mut random).unwrap())).collect()
        };
        Self((0..45).map(&mut assignment).collect())
    }

    fn meanings(&self, answers: impl Iterator<Item = Answer>) -> Vec<String> {
        let meaning = |answer: Answer| {
            let mark = |values: &Vec<Value>| if allows(&answer, values) { '+' } else { '-' };
            let types = (&answer.numbers, &answer.strings, &answer.symbols);
            format!("{} {types:?} {}", answer.term, self.0.iter().map(mark).collect::<String>())
        };
        let mut meanings: Vec<String> = answers.map(meaning).collect();
        meanings.sort();
        meanings
    }
}

fn allows(answer: &Answer, values: &[Value]) -> bool {
    let fill = |term: &Value| {
        term.map_atoms(|atom| match atom {
            Atom::Unknown(number) => values[*number as usize % values.len()].clone(),
            _ => atom.clone().into(),
        })
    };
    let differ = |(left, right): &(Value, Value)| fill(left) != fill(right);
    answer.disequalities.iter().all(|pairs| pairs.iter().any(differ))
        && answer.absences.iter().all(differ)
}

#[test]
fn on_random_programs_with_random_costs() {
    let (assignments, mut answered) = (Assignments::new(), 0);
    for seed in 0..2500 {
        let text = RandomProgram::finite(seed).text("run*");
        let query = query(&text);
        let Ok(answers) = query.answers(steps(200)).collect::<Result<Vec<_>, _>>() else {
            continue;
        };
        answered += usize::from(!answers.is_empty());
        let expected = assignments.meanings(answers.into_iter());
        let new = || Frontier::new(&query, Limits::default());
        for (frontier, is_split) in [(new().without_splitting(), false), (new(), true)] {
            let scorer = RandomCosts(ChaCha8Rng::seed_from_u64(seed));
            let found: Vec<_> = solutions_by(frontier, scorer).collect();
            assert!(is_split || found.is_sorted_by_key(|solution| solution.score), "{text}");
            let found = assignments.meanings(found.into_iter().map(|solution| solution.answer));
            assert_eq!(found, expected, "split: {is_split}{text}");
        }
    }
    assert!(answered > 600, "only {answered} programs have answers");
}
