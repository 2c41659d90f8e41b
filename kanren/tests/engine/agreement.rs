//! The engine gives the reference's answers, in the reference's order.

use annai_kanren::Limits;

use crate::generator::RandomProgram;
use crate::reference::{self, Outcome};
use crate::support::{printed, query, with_stack};

/// The reference recurses along its streams and lists.
const REFERENCE_STACK: usize = 512 << 20;

fn assert_agrees(text: &str, expected: &Outcome) {
    let count = expected.answers.len() + usize::from(expected.is_complete);
    let found = printed(query(text).answers(Limits::default()).take(count));
    let difference = found.iter().zip(&expected.answers).find(|(found, wanted)| found != wanted);
    assert_eq!((difference, found.len()), (None, expected.answers.len()), "{text}");
}

#[test]
fn on_many_short_runs() {
    with_stack(REFERENCE_STACK, || {
        let mut answered = 0;
        for seed in 0..3000 {
            let text = RandomProgram::recursive(seed).text("run*");
            let expected = reference::run(&text, 4000);
            assert_agrees(&text, &expected);
            answered += usize::from(!expected.answers.is_empty());
        }
        assert!(answered > 800, "only {answered} programs have answers");
    });
}

/// A clause that only ever pauses runs beside each query. In the engine it also builds an ever
/// larger term, which brings on minor and full collections without slowing the reference.
#[test]
fn on_runs_with_large_batches_and_many_collections() {
    const IDLE: &str = "(defrel (busyo x) (fresh () (busyo x)))";
    let ballast = format!("(list {})", "x ".repeat(40));
    let busy = format!("(defrel (busyo x) (fresh () (busyo {ballast})))");
    with_stack(REFERENCE_STACK, || {
        let programs = (0..).map(RandomProgram::recursive);
        let is_prolific = |program: &RandomProgram| {
            let outcome = reference::run(&program.text("run*"), 4000);
            !outcome.is_complete && outcome.answers.len() > 5
        };
        for RandomProgram { definitions, query } in programs.filter(is_prolific).take(30) {
            let (variables, goals) = query.split_once(')').unwrap();
            let run = format!("(run* {variables}) (conde ({goals}) ((busyo 0))))");
            let expected = reference::run(&format!("{definitions}{IDLE}{run}"), 300_000);
            assert_agrees(&format!("{definitions}{busy}{run}"), &expected);
        }
    });
}
