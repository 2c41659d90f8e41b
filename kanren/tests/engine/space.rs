//! A search space that is walked by hand, and the views of its candidates.

use annai_kanren::{
    Candidate, ConstantCosts, Frontier, GroundId, Limits, Program, SearchSpace, Shape,
};

use crate::support::{examples, load, memory, solutions_by, steps, value};

const PATHS: &str = "
(defrel (main path tree part)
  (conde
    ((== path 'here) (== tree part))
    ((fresh (rest left right)
       (== path `(car ,rest)) (== tree (cons left right)) (main rest left part)))
    ((fresh (rest left right)
       (== path `(cdr ,rest)) (== tree (cons left right)) (main rest right part)))))";

const TWO_EXAMPLES: [&str; 2] = ["(?0 ((a . a) . a) a)", "(?0 ((b . c) . b) b)"];

fn rooted(term: &str, calls: &[&str], limits: Limits) -> (SearchSpace, Candidate) {
    let mut space = SearchSpace::new(&examples(PATHS, term, calls), limits);
    let root = space.root().unwrap().unwrap();
    (space, root)
}

#[test]
fn a_choice_shows_its_constraints_and_its_propagated_children() {
    let (mut space, root) = rooted("?0", &TWO_EXAMPLES, steps(1));
    let site = space.next_site(&root).unwrap();
    let choice = space.choice(&root).unwrap().unwrap();
    assert_eq!(site, Some(choice.site().index()));
    let constraints = choice.candidate().constraints().map(|constraint| {
        let arguments: Vec<_> = constraint.arguments().flat_map(|term| term.to_value(9)).collect();
        format!("{} {} {arguments:?}", constraint.example(), constraint.site().name())
    });
    let expected = ["0 main [_.0, ((a . a) . a), a]", "1 main [_.0, ((b . c) . b), b]"];
    assert_eq!(constraints.collect::<Vec<_>>(), expected);
    assert_eq!(choice.site().clauses().collect::<Vec<_>>(), ["main/here", "main/car", "main/cdr"]);
    assert_eq!((choice.focus(), choice.open_clauses().collect()), (0, vec![1, 2]));
    let child = choice.child(2).unwrap();
    assert_eq!(child.program().to_value(2), Some(value("(cdr here)")));
    assert_eq!(child.program().to_value(1), None);
    let paths = child.calls().flat_map(|call| call.arguments().next()?.to_value(2));
    assert_eq!(paths.collect::<Vec<_>>(), ["(cdr here)"; 2].map(value));
    assert!(choice.child(0).is_none() && choice.child(3).is_none());
}

#[test]
fn candidates_never_change_and_outlive_their_parents() {
    let (mut space, root) = rooted("?0", &TWO_EXAMPLES, Limits::default());
    let [here, car, cdr, beyond] = [0, 1, 2, 3].map(|clause| space.child(&root, clause).unwrap());
    assert_eq!((here, beyond), (None, None));
    assert!(matches!(space.view(&root).unwrap().program().shape(), Shape::Variable));
    space.release(root);
    let (car, cdr) = (car.unwrap(), cdr.unwrap());
    assert!(space.admits(&car, &value("(car ?0)")).unwrap());
    assert!(!space.admits(&car, &value("(cdr ?0)")).unwrap());
    assert!(space.choice(&cdr).unwrap().is_none());
    assert_eq!(space.answer(&cdr).unwrap().to_string(), "(cdr here)");
}

#[test]
fn propagation_alone_can_refute_a_query() {
    let query = examples(PATHS, "?0", &["(?0 a a)", "(?0 a b)"]);
    assert_eq!(SearchSpace::new(&query, steps(0)).root(), Ok(None));
}

#[test]
fn groups_are_split_and_joined() {
    let (mut space, root) = rooted("(?0 ?1)", &["(?0 (a . a) a)", "(?1 (b . b) b)"], steps(0));
    let groups = space.split(&root).unwrap();
    assert_eq!(space.split(&groups[0]), Ok(Vec::new()));
    let [car, cdr] = [0, 1].map(|group| space.child(&groups[group], 1 + group).unwrap().unwrap());
    for finished in [[&car, &cdr], [&cdr, &car]] {
        let joined = space.join(&root, finished).unwrap();
        assert_eq!(space.answer(&joined).unwrap().to_string(), "((car here) (cdr here))");
    }
}

#[test]
fn ground_ids_and_candidates_survive_collection() {
    let calls = ["(?0 ((a) . (a)) (a))", "(?0 ((a) . (a)) ?1)"];
    let ids = |space: &SearchSpace, candidate: &Candidate| -> Vec<Option<GroundId>> {
        let view = space.view(candidate).unwrap();
        view.constraints().flat_map(|one| one.arguments().map(|term| term.ground_id())).collect()
    };
    // With little memory every collection is a full one, and with much they are minor.
    for limits in [memory(64 << 10), Limits::default()] {
        let (mut space, root) = rooted("?0", &calls, limits);
        let before = ids(&space, &root);
        let [None, Some(tree), Some(part), None, Some(same_tree), None] = before[..] else {
            panic!("{before:?}")
        };
        assert!(tree == same_tree && tree != part);
        for _ in 0..5000 {
            let child = space.child(&root, 1).unwrap().unwrap();
            assert_eq!(space.answer(&child).unwrap().term, value("(car ?0)"));
            assert_eq!(ids(&space, &root), before);
            space.release(child);
        }
    }
}

#[test]
fn a_relation_names_its_clauses_for_constant_costs() {
    let mut program = Program::new();
    load(&mut program, PATHS);
    let relation = program.relation("main").unwrap();
    let atoms: Vec<String> = relation.atoms().map(|atom| atom.to_string()).collect();
    assert!(["here", "car", "cdr"].iter().all(|name| atoms.iter().any(|atom| atom == name)));
    let error = relation.query(value("?0"), vec![vec![value("?0")]]).err().unwrap();
    assert_eq!(error.to_string(), "call 0 has 1 arguments, and the relation takes 3");

    let call = ["?0", "(a . a)", "a"].map(value).to_vec();
    let query = relation.query(value("?0"), vec![call]).unwrap();
    let costs = ConstantCosts::new(&relation, |name| if name == "main/cdr" { 0.5 } else { 2.0 });
    let found = solutions_by(Frontier::new(&query, steps(9)), costs);
    let found: Vec<String> = found.map(|solution| solution.answer.to_string()).collect();
    assert_eq!(found, ["(cdr here)", "(car here)"]);
}
