//! The best-first search: its order, its groups, giving up examples, and what it reports.

use annai_kanren::{
    Choice, ConstantCosts, Cost, Frontier, Observer, Origin, Program, ScoreError, Scorer,
    SearchError, Solution, Step,
};

use crate::support::{examples, frontier, load, solutions, solutions_by, sorted_answers, steps};

const DIGITS: &str = "(defrel (digito x) (conde ((== x 7)) ((== x 1)) ((== x 3))))";
const BITS: &str = "(defrel (bito x) (conde ((== x 0)) ((== x 1))))";

/// A clause that starts with a number costs that number.
struct FaceValue;

impl Scorer for FaceValue {
    fn score(&mut self, choice: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        for (name, cost) in choice.site().clauses().zip(costs) {
            cost.score = name.rsplit('/').next().unwrap().parse().unwrap_or(1.0);
        }
        Ok(())
    }
}

fn summary(solution: Solution) -> String {
    format!("{} at {} without {:?}", solution.answer, solution.score, solution.given_up)
}

#[test]
fn solutions_come_cheapest_first_with_their_lengths_kept_apart() {
    let frontier = frontier(&format!("{DIGITS} (run* (x) (digito x))"));
    let found = solutions_by(frontier, FaceValue).map(|one| (one.score, one.length));
    assert_eq!(found.collect::<Vec<_>>(), [(1.0, 1.0), (3.0, 1.0), (7.0, 1.0)]);
}

#[test]
fn every_combination_of_groups_comes_in_order_of_cost() {
    let text = format!("{DIGITS} (run* (x y z) (digito x) (digito y) (digito z))");
    let sum = |solution: Solution| -> i64 {
        assert_eq!(solution.length, 3.0);
        solution.answer.term.parts().filter_map(|part| part.as_i64()).sum()
    };
    let split: Vec<i64> = solutions_by(frontier(&text), FaceValue).map(sum).collect();
    let whole = solutions_by(frontier(&text).without_splitting(), FaceValue).map(sum);
    assert!(split.is_sorted() && split.len() == 27, "{split:?}");
    assert_eq!(split, whole.collect::<Vec<_>>());
}

#[test]
fn independent_groups_add_their_steps_instead_of_multiplying_them() {
    let names: Vec<String> = (0..30).map(|index| format!("x{index}")).collect();
    let goals: String = names.iter().map(|name| format!("(bito {name})")).collect();
    let mut frontier = frontier(&format!("{BITS} (run* ({}) {goals})", names.join(" ")));
    assert!(frontier.next_solution(&mut ConstantCosts::uniform()).unwrap().is_some());
    assert_eq!(frontier.steps(), 30);
}

#[test]
fn a_group_without_a_solution_does_not_stall_the_rest() {
    let text = format!(
        "{BITS} (defrel (nevero x) (fresh (y) (conde ((== x `(a ,y))) ((== x `(b ,y)))) (nevero y)))
         (defrel (maybeo x) (fresh (y) (conde ((== x `(a ,y)) (maybeo y)) ((== x `(b ,y)) (maybeo y)))))
         (run* (x y) (conde ((maybeo x) (bito y)) ((bito y) (nevero x)) ((bito x) (bito y))))"
    );
    assert_eq!(solutions(frontier(&text)).take(4).count(), 4);
}

#[test]
fn an_impossible_group_refutes_the_whole() {
    let text = format!(
        "{BITS} (run* (x y z w) (bito w) (bito x) (bito y) (bito z) (=/= x y) (=/= y z) (=/= x z))"
    );
    assert_eq!(solutions(frontier(&text)).count(), 0);
}

#[test]
fn constraints_link_groups() {
    let answers = |constraint: &str| {
        sorted_answers(frontier(&format!("{BITS} (run* (x y) {constraint} (bito x) (bito y))")))
    };
    assert_eq!(answers("(=/= x y)"), ["(0 1)", "(1 0)"]);
    assert_eq!(answers("(absento x y)"), ["(0 1)", "(1 0)"]);
    assert_eq!(answers("(=/= (list y x) '(1 1))"), ["(0 0)", "(0 1)", "(1 0)"]);
}

#[test]
fn a_constraint_on_the_answer_sees_what_a_group_binds_outside_the_answer() {
    let answers = |constraint: &str| {
        let text = format!("{BITS} (run* (x) (fresh (y z) {constraint} (bito y) (sameo z)))");
        sorted_answers(frontier(&format!(
            "(defrel (sameo z) (conde ((== z 5)) ((== z 5)))) {text}"
        )))
    };
    let kept = "(_.0 (=/= ((_.0 a))))";
    assert_eq!(answers("(=/= (list x y) '(a 1))"), [kept, kept, "_.0", "_.0"]);
    let [zero, one] = ["(_.0 (absento ((0) _.0)))", "(_.0 (absento ((1) _.0)))"];
    assert_eq!(answers("(absento (list y) x)"), [zero, zero, one, one]);
}

#[test]
fn an_example_that_contradicts_the_others_is_given_up_at_its_price() {
    let query = examples("(defrel (main x y) (== x y))", "?0", &["(?0 a)", "(?0 b)", "(?0 a)"]);
    assert_eq!(solutions(Frontier::new(&query, steps(100))).count(), 0);
    let frontier = Frontier::new(&query, steps(100)).giving_up_examples_at(10.0);
    let found: Vec<String> = solutions(frontier).take(2).map(summary).collect();
    assert_eq!(found, ["a at 10 without [1]", "a at 20 without [0, 1]"]);
}

#[test]
fn an_example_given_up_inside_a_group_is_paid_for_once() {
    let main = format!("{BITS} (defrel (main x) (bito x))");
    let query = examples(&main, "(?0 ?1)", &["(?0)", "(?1)"]);
    let frontier = Frontier::new(&query, steps(100)).giving_up_examples_at(10.0);
    let found: Vec<Solution> = solutions(frontier).collect();
    assert!(found.iter().any(|solution| solution.given_up == [0, 1]));
    for solution in found {
        let price = 10.0 * solution.given_up.len() as f32;
        assert!((price..=price + 2.0).contains(&solution.score), "{}", summary(solution));
    }
}

#[test]
fn no_cost_or_price_loses_a_solution_or_spoils_its_score() {
    let main =
        format!("{BITS} (defrel (main x y) (conde ((bito x) (bito y)) ((bito y) (bito x))))");
    let query = examples(&main, "(?0 ?1)", &["(?0 ?1)"]);
    for odd in [0.0, -1.0, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        let frontier = Frontier::new(&query, steps(100)).giving_up_examples_at(odd);
        // An infinite score closes its clause.
        let score = if odd == f32::INFINITY { f32::MAX } else { odd };
        let found: Vec<_> = solutions_by(frontier, Fixed(score)).collect();
        assert_eq!(found.iter().filter(|one| one.given_up.is_empty()).count(), 8, "{odd}");
        assert!(found.iter().all(|solution| !solution.score.is_nan()), "{odd}");
    }
}

#[test]
fn a_choice_that_writes_nothing_costs_only_its_work_unless_an_oracle_may_write_later() {
    let score = |mut program: Program, goal: &str| {
        let text =
            format!("{DIGITS} (run* (x) (fresh (y) (digito y) (conde ((== y 1)) ({goal}))))");
        let query = load(&mut program, &text).remove(0).query;
        solutions_by(Frontier::new(&query, steps(100)), FaceValue).next().unwrap().score
    };
    assert!(score(Program::new(), "(== y 2)") < 0.1);
    let mut with_oracle = Program::new();
    with_oracle.define_oracle("guesso", 0);
    assert!(score(with_oracle, "(guesso x)") >= 1.0);
}

struct Fixed(f32);

impl Scorer for Fixed {
    fn score(&mut self, _: &Choice<'_>, costs: &mut [Cost]) -> Result<(), ScoreError> {
        costs.iter_mut().for_each(|cost| cost.score = self.0);
        Ok(())
    }
}

struct Broken;

impl Scorer for Broken {
    fn score(&mut self, _: &Choice<'_>, _: &mut [Cost]) -> Result<(), ScoreError> {
        Err("no weights".into())
    }
}

#[test]
fn a_scorer_that_fails_loses_no_candidate() {
    let mut frontier = frontier(&format!("{BITS} (run* (x y) (bito x) (bito y))"));
    let error = frontier.next_solution(&mut Broken).unwrap_err();
    assert!(matches!(error, SearchError::Scorer(_)));
    assert_eq!(error.to_string(), "the guide failed: no weights");
    assert_eq!(sorted_answers(frontier), ["(0 0)", "(0 1)", "(1 0)", "(1 1)"]);
}

#[derive(Default)]
struct Log(Vec<String>);

fn describe(origin: Option<Origin>) -> String {
    origin.map_or("the root".into(), |Origin { step, clause }| format!("{step}.{clause}"))
}

impl Observer for Log {
    fn expanded(&mut self, step: u64, origin: Option<Origin>, choice: &Choice<'_>, costs: &[Cost]) {
        let scores: Vec<f32> = choice.open_clauses().map(|clause| costs[clause].score).collect();
        self.0.push(format!("{step}: {} at {} costs {scores:?}", describe(origin), choice.score()));
    }

    fn completed(&mut self, origin: Option<Origin>) {
        self.0.push(format!("{} is complete", describe(origin)));
    }
}

#[test]
fn the_observer_sees_the_tree() {
    let text = format!("{DIGITS} (run* (x y) (=/= x 7) (=/= x y) (digito x) (digito y))");
    let (mut frontier, mut log) = (frontier(&text), Log::default());
    while matches!(frontier.step(&mut FaceValue, &mut log).unwrap(), Step::Expanded) {}
    let expected = [
        "1: the root at 0 costs [1.0, 3.0]",
        "2: 1.1 at 1 costs [7.0, 3.0]",
        "3: 1.2 at 3 costs [7.0, 1.0]",
        "2.2 is complete",
    ];
    assert_eq!(log.0, expected);
}

#[test]
fn a_solution_names_the_last_choice_of_each_group() {
    let frontier = frontier(&format!("{BITS} (run* (x y) (bito x) (bito y))"));
    let last_choices = |solution: Solution| {
        let mut origins: Vec<_> =
            solution.last_choices.into_iter().map(Some).map(describe).collect();
        origins.sort();
        format!("{} from {}", solution.answer, origins.join(" "))
    };
    let mut found: Vec<_> = solutions_by(frontier, FaceValue).map(last_choices).collect();
    found.sort();
    let expected =
        ["(0 0) from 1.0 2.0", "(0 1) from 1.0 2.1", "(1 0) from 1.1 2.0", "(1 1) from 1.1 2.1"];
    assert_eq!(found, expected);
}

#[test]
fn a_candidate_that_repeats_an_earlier_ones_constraints_is_put_off_but_not_lost() {
    // Wrapping is the cheapest clause, and leaves the same constraint on a new variable.
    let text = "(defrel (wrappedo x)
                  (conde ((fresh (inner) (== x `(1 ,inner)) (wrappedo inner))) ((== x 5))))
                (run* (x) (wrappedo x))";
    let scores = |frontier| -> Vec<f32> {
        solutions_by(frontier, FaceValue).take(3).map(|solution| solution.score).collect()
    };
    assert_eq!(scores(frontier(text)), [5.0, 6.0, 7.0]);
    assert_eq!(scores(frontier(text).postponing_repeats()), [5.0, 106.0, 207.0]);
}
