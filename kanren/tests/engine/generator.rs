//! Random miniKanren programs, shaped to reach the compiler's special cases and still have answers.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Every type, and an integer too large for a tagged word.
pub const ATOMS: [&str; 9] = ["'()", "'a", "1", "'b", "\"s\"", "#f", "2", "#t", "4000000000"];

/// More than one selector's clauses, and more than a conjunction copies from frame to frame.
const MANY: std::ops::Range<usize> = 26..54;

const FINITE_LIBRARY: &str = "
(defrel (sameo x y) (conde ((== x y))))
(defrel (eithero x y) (conde ((== x y)) ((=/= x y))))
(defrel (conso head tail pair) (== (cons head tail) pair))";

const RECURSIVE_LIBRARY: &str = "
(defrel (membero x list)
  (fresh (head tail) (== list (cons head tail)) (conde ((== x head)) ((membero x tail)))))
(defrel (treeo tree)
  (conde ((symbolo tree)) ((fresh (x y) (== tree (cons x y)) (treeo x) (treeo y)))))";

/// Definitions, and the variables and goals of a query over them.
pub struct RandomProgram {
    pub definitions: String,
    pub query: String,
}

impl RandomProgram {
    /// A program whose relations may call each other in any way.
    pub fn recursive(seed: u64) -> Self {
        Generator::new(seed).program(true)
    }

    /// A program without recursion, whose search therefore ends.
    pub fn finite(seed: u64) -> Self {
        Generator::new(seed).program(false)
    }

    /// The source, with a query that starts with `run`, such as `run 5`.
    pub fn text(&self, run: &str) -> String {
        format!("{}\n({run} {})", self.definitions, self.query)
    }
}

/// `callable` holds the names and arities of the relations that a goal may call.
struct Generator {
    random: ChaCha8Rng,
    callable: Vec<(String, usize)>,
    scope: Vec<String>,
    /// The chance that a simple goal is an `==`. Programs differ in how much they constrain.
    equations: f64,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let equations = random.random_range(0.2..0.95);
        Self { random, callable: Vec::new(), scope: Vec::new(), equations }
    }

    fn program(mut self, is_recursive: bool) -> RandomProgram {
        let own: Vec<(String, usize)> = (0..self.random.random_range(0..5))
            .map(|index| (format!("relation{index}"), self.random.random_range(0..5)))
            .collect();
        let mut definitions = FINITE_LIBRARY.to_owned();
        self.allow(&[("sameo", 2), ("eithero", 2), ("conso", 3)]);
        if is_recursive {
            definitions += RECURSIVE_LIBRARY;
            self.allow(&[("membero", 2), ("treeo", 1)]);
            self.callable.extend(own.clone());
        }
        for (name, arity) in own {
            definitions += &self.relation(&name, arity);
            self.callable.push((name, arity));
        }
        let count = self.random.random_range(1..5);
        let query =
            self.with_variables(count, |this, names| format!("({names}) {}", this.goals(3)));
        RandomProgram { definitions, query }
    }

    fn allow(&mut self, relations: &[(&str, usize)]) {
        self.callable.extend(relations.iter().map(|&(name, arity)| (name.to_owned(), arity)));
    }

    /// No body is a bare call, so recursion always pauses.
    fn relation(&mut self, name: &str, arity: usize) -> String {
        self.with_variables(arity, |this, parameters| {
            let body = match this.random.random_range(0..8) {
                0 => this.several(1..3, Self::simple_goal),
                1 => this.fresh(0..3, |this| this.several(1..4, Self::simple_goal)),
                2 => this.several(2..4, |this| this.goal(1)),
                _ => this.conde(1..4, 2),
            };
            format!("\n(defrel ({name} {parameters}) {body})")
        })
    }

    fn with_variables(
        &mut self,
        count: usize,
        body: impl FnOnce(&mut Self, String) -> String,
    ) -> String {
        let outer = self.scope.len();
        let mut names: Vec<String> = (outer..outer + count).map(|n| format!("x{n}")).collect();
        self.scope.extend(names.clone());
        names.shuffle(&mut self.random);
        let text = body(self, names.join(" "));
        self.scope.truncate(outer);
        text
    }

    fn several(
        &mut self,
        count: std::ops::Range<usize>,
        item: impl Fn(&mut Self) -> String,
    ) -> String {
        let items: Vec<String> = (0..self.random.random_range(count)).map(|_| item(self)).collect();
        items.join(" ")
    }

    fn goals(&mut self, depth: u32) -> String {
        self.several(1..5, |this| this.goal(depth))
    }

    fn goal(&mut self, depth: u32) -> String {
        match self.random.random_range(if depth == 0 { 40..100 } else { 0..100 }) {
            0 => self.conde(MANY, 0),
            1 => self.fresh(MANY, |this| this.several(MANY, Self::lenient_goal)),
            2..20 => self.conde(1..4, depth - 1),
            20..40 => self.fresh(0..4, |this| this.goals(depth - 1)),
            40..55 => self.call(),
            _ => self.simple_goal(),
        }
    }

    fn fresh(
        &mut self,
        count: std::ops::Range<usize>,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let count = self.random.random_range(count);
        self.with_variables(count, |this, names| format!("(fresh ({names}) {})", body(this)))
    }

    fn conde(&mut self, count: std::ops::Range<usize>, depth: u32) -> String {
        let clause = |this: &mut Self| match this.random.random_range(0..4) {
            0 => format!("({})", this.fresh(0..3, |this| this.goals(depth))),
            _ => format!("({})", this.several(1..3, |this| this.goal(depth))),
        };
        format!("(conde {})", self.several(count, clause))
    }

    /// A goal that seldom fails or branches, so that a long conjunction has a few answers.
    fn lenient_goal(&mut self) -> String {
        let (left, right) = (self.variable(), self.variable());
        match self.random.random_range(0..40) {
            0 => self.goal(1),
            1 => format!("(eithero {left} {right})"),
            2..6 => format!("(== {left} {right})"),
            6..10 => format!("(fresh () (sameo {left} {right}))"),
            10..14 => format!("(conde ((== {left} {right})) ((== 1 2)))"),
            _ => format!("(sameo {left} {right})"),
        }
    }

    fn call(&mut self) -> String {
        let (name, arity) = self.callable.choose(&mut self.random).unwrap().clone();
        format!("({name} {})", self.several(arity..arity + 1, Self::subject))
    }

    fn simple_goal(&mut self) -> String {
        let mut sides = [self.subject(), self.term(2)];
        if self.random.random_ratio(1, 5) {
            let length = self.random.random_range(2..4);
            let list = |_| format!("(list {})", self.several(length..length + 1, Self::subject));
            sides = [(); 2].map(list);
        }
        let absento = format!("(absento {} {})", sides[1], sides[0]);
        sides.shuffle(&mut self.random);
        match self.random.random_range(0..10) {
            _ if self.random.random_bool(self.equations) => format!("(== {})", sides.join(" ")),
            0..5 => format!("(=/= {})", sides.join(" ")),
            5..8 => absento,
            _ => {
                let name = ["symbolo", "numbero", "stringo"].choose(&mut self.random).unwrap();
                format!("({name} {})", self.subject())
            }
        }
    }

    /// Mostly a variable.
    fn subject(&mut self) -> String {
        if self.random.random_ratio(3, 4) { self.variable() } else { self.term(1) }
    }

    fn term(&mut self, depth: u32) -> String {
        match self.random.random_range(if depth == 0 { 4..10 } else { 0..10 }) {
            0..3 => format!("(cons {} {})", self.term(depth - 1), self.term(depth - 1)),
            3 => format!("(list {})", self.several(0..4, |this| this.term(depth - 1))),
            4..6 => self.atom(),
            _ => self.variable(),
        }
    }

    /// The first few atoms are the likeliest, so that terms often match.
    fn atom(&mut self) -> String {
        let count = self.random.random_range(1..=ATOMS.len());
        ATOMS[self.random.random_range(0..count)].to_owned()
    }

    fn variable(&mut self) -> String {
        self.scope.choose(&mut self.random).cloned().unwrap_or_else(|| self.atom())
    }
}
