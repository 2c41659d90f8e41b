//! The generator and the trainer, through their public API.

use annai_guide::{Device, GuideFile, Head, Kind};
use annai_interp::Interpreter;
use annai_kanren::Value;
use annai_synth::Language as _;
use annai_training::{Budget, Distribution, Generated, Generator, Language, Recipe, Trainer};

fn drawn(distribution: &Distribution, count: usize) -> Vec<Generated> {
    let language = Interpreter::mini().unwrap();
    let suite = Generator::new(&language).unwrap().suite(distribution, count, 5).unwrap();
    for (generated, entry) in &suite {
        let decoded = language.encode(&entry.problem).unwrap().decode(&generated.program).unwrap();
        assert!(language.passes(&entry.problem, &decoded, &entry.held_out), "{entry}");
    }
    suite.into_iter().map(|(generated, _)| generated).collect()
}

/// Whether some `(outer (inner ...))` occurs in a program.
fn nests(program: &Value, outer: &str, inner: &str) -> bool {
    let operand = |form: &'_ Value, head| {
        form.as_pair().filter(|pair| pair.0.as_symbol() == Some(head)).map(|pair| pair.1.clone())
    };
    let mut operands = program.parts().filter_map(|part| operand(part, outer));
    operands.any(|operands| {
        operands.as_pair().is_some_and(|(first, _)| operand(first, inner).is_some())
    })
}

#[test]
fn problems_are_distinct_within_their_ranges_and_not_degenerate() {
    let distribution =
        Distribution { size: 4..=14, depth: 0..=3, length: 0..=5, ..Distribution::default() };
    let problems = drawn(&distribution, 100);
    for (index, Generated { program, clauses, extent, .. }) in problems.iter().enumerate() {
        assert!(
            distribution.size.contains(&clauses.len()) && extent.depth <= 3 && extent.length <= 5
        );
        assert!(problems[..index].iter().all(|earlier| earlier.program != *program));
        for (outer, inner) in [("car", "cons"), ("cdr", "cons"), ("car", "list"), ("car", "quote")]
        {
            assert!(!nests(program, outer, inner), "{program}");
        }
    }
}

#[test]
fn evening_out_spreads_what_naive_drawing_does_not() {
    let count = |evened_out, is_rare: fn(&Generated) -> bool| {
        let problems = drawn(&Distribution { evened_out, ..Distribution::default() }, 100);
        problems.iter().filter(|problem| is_rare(problem)).count()
    };
    let is_large = |problem: &Generated| problem.clauses.len() > 10;
    assert!(count(true, is_large) > 40 && count(false, is_large) < 20);
}

fn recipe(kind: Kind, head: Head, steps: u64, batch_size: usize) -> Recipe {
    Recipe { budget: Budget::Steps(steps), batch_size, ..Recipe::new(kind, head, Device::Cpu) }
}

#[test]
fn a_little_training_takes_a_guide_from_few_larger_problems_to_most() {
    let language = Language::by_name("mini").unwrap();
    let [first, last] = [5, 200].map(|steps| {
        let recipe = recipe(Kind::Lstm, Head::Clauses, steps, 32);
        let mut trainer = Trainer::new(&language, recipe, Device::Cpu).unwrap();
        while trainer.spent() < 1.0 {
            trainer.step(&Default::default()).unwrap();
        }
        *trainer.curve().last().unwrap()
    });
    assert!(first.validation_solved < 0.5 && last.validation_solved > 0.7, "{first:?} {last:?}");
    assert!(last.loss < first.loss / 2.0);
}

#[test]
fn every_kind_of_run_resumes_from_its_checkpoint_to_the_bit() {
    let kinds = [
        ("scheme", Kind::Lstm, Head::Clauses),
        ("mini", Kind::Gnn, Head::Clauses),
        ("mini", Kind::ProgramLstm, Head::Clauses),
        ("mini", Kind::Lstm, Head::Candidates),
        ("mini", Kind::Gnn, Head::Candidates),
    ];
    for (language, kind, head) in kinds {
        let language = Language::by_name(language).unwrap();
        let advance = |trainer: &mut Trainer<'_>| {
            (0..10).for_each(|_| trainer.step(&Default::default()).unwrap())
        };
        let mut unbroken =
            Trainer::new(&language, recipe(kind, head, 400, 4), Device::Cpu).unwrap();
        advance(&mut unbroken);
        let saved =
            GuideFile::from_bytes(&unbroken.checkpoint().unwrap().to_bytes().unwrap()).unwrap();
        let mut resumed = Trainer::resume(&language, &saved, Device::Cpu).unwrap();
        advance(&mut unbroken);
        advance(&mut resumed);
        let [unbroken, resumed] =
            [unbroken, resumed].map(|trainer| trainer.latest_guide().unwrap().to_bytes().unwrap());
        assert!(unbroken == resumed, "{kind} {head}");
    }
}

#[test]
fn every_run_keeps_an_earlier_guide_that_did_much_better() {
    for language in Language::NAMES.map(|name| Language::by_name(name).unwrap()) {
        let recipe = recipe(Kind::Lstm, Head::Clauses, 28, 4);
        let mut trainer = Trainer::new(&language, recipe, Device::Cpu).unwrap();
        while trainer.curve().is_empty() {
            trainer.step(&Default::default()).unwrap();
        }
        let earlier = trainer.latest_guide().unwrap().to_bytes().unwrap();
        let mut saved = trainer.checkpoint().unwrap();
        let state = &mut saved.checkpoint.as_mut().unwrap().state;
        let mut edited: serde_json::Value = serde_json::from_slice(state).unwrap();
        // No later guide can come near this.
        edited["progress"]["curve"][0]["validation_solved"] = 2.0.into();
        *state = serde_json::to_vec(&edited).unwrap();

        let mut trainer = Trainer::resume(&language, &saved, Device::Cpu).unwrap();
        while trainer.spent() < 1.0 {
            trainer.step(&Default::default()).unwrap();
        }
        assert_eq!(trainer.curve().len(), 2);
        assert!(trainer.latest_guide().unwrap().to_bytes().unwrap() != earlier);
        assert!(trainer.best_guide().unwrap().to_bytes().unwrap() == earlier);
    }
}
