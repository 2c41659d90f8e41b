//! A naive miniKanren, with closures for streams and association lists for states. It interprets
//! well-formed source directly, and shares nothing with the engine but the reader and `Value`.

mod reify;
mod state;

use std::collections::HashMap;
use std::rc::Rc;

use annai_kanren::{Atom, Document, Source, Value};
use state::{List, State, Type};

/// What a `run*` gave before its fuel ran out.
pub struct Outcome {
    pub answers: Vec<String>,
    pub is_complete: bool,
}

enum Stream {
    Empty,
    Pause(Thunk),
    One(State),
    More(State, Thunk),
}

type Thunk = Box<dyn FnOnce() -> Stream>;

/// The meaning of each name: `relations` holds whole `defrel` forms.
#[derive(Clone)]
struct Scope {
    relations: Rc<HashMap<String, Value>>,
    variables: List<(Value, Value)>,
}

/// Evaluates a text of `defrel` forms followed by one `run*`.
pub fn run(text: &str, fuel: u64) -> Outcome {
    let document = Document::read(&Source::new("reference", text)).unwrap();
    let mut forms: Vec<Value> = document.forms().map(|form| form.value().clone()).collect();
    let query = items(&forms.pop().unwrap());
    let name_of = |form: &Value| items(&items(form)[1])[0].to_string();
    let relations = Rc::new(forms.into_iter().map(|form| (name_of(&form), form)).collect());
    let mut start = State::new(fuel);
    let scope = Scope { relations, variables: List::new() }.declare(&query[1], &mut start);
    let term = match &items(&query[1])[..] {
        [only] => scope.term(only),
        several => Value::list(several.iter().map(|name| scope.term(name))),
    };
    collect(scope.conjunction(&query[2..], start.clone()), &term, &start)
}

fn collect(mut stream: Stream, term: &Value, start: &State) -> Outcome {
    let mut answers = Vec::new();
    while start.spend() {
        stream = match stream {
            Stream::Empty => return Outcome { answers, is_complete: true },
            Stream::Pause(rest) => rest(),
            Stream::One(state) => Stream::More(state, Box::new(|| Stream::Empty)),
            Stream::More(state, rest) => {
                answers.extend(Some(reify::reify(&state, term)).filter(|_| start.spend()));
                rest()
            }
        };
    }
    Outcome { answers, is_complete: false }
}

fn items(list: &Value) -> Vec<Value> {
    list.as_list().unwrap().into_iter().cloned().collect()
}

fn mplus(stream: Stream, other: Thunk) -> Stream {
    match stream {
        Stream::Empty => other(),
        Stream::Pause(rest) => Stream::Pause(Box::new(|| mplus(other(), rest))),
        Stream::One(state) => Stream::More(state, other),
        Stream::More(state, rest) => Stream::More(state, Box::new(|| mplus(other(), rest))),
    }
}

fn bind(stream: Stream, goal: Value, scope: Scope) -> Stream {
    match stream {
        Stream::Empty => Stream::Empty,
        Stream::Pause(rest) => Stream::Pause(Box::new(|| bind(rest(), goal, scope))),
        Stream::One(state) => scope.goal(&goal, state),
        Stream::More(state, rest) => {
            mplus(scope.goal(&goal, state), Box::new(|| bind(rest(), goal, scope)))
        }
    }
}

impl Scope {
    fn with(mut self, name: Value, term: Value) -> Self {
        self.variables = self.variables.with((name, term));
        self
    }

    fn declare(self, names: &Value, state: &mut State) -> Self {
        items(names).into_iter().fold(self, |scope, name| scope.with(name, state.new_variable()))
    }

    fn goal(&self, goal: &Value, state: State) -> Stream {
        if !state.spend() {
            return Stream::Empty;
        }
        let (parts, scope) = (items(goal), self.clone());
        let term = |index: usize| self.term(&parts[index]);
        let next = match parts[0].as_symbol().unwrap() {
            "==" => state.equate(&term(1), &term(2)),
            "=/=" => state.separate(&term(1), &term(2)),
            "absento" => state.forbid(&term(1), &term(2)),
            "numbero" => state.require(Type::Number, &term(1)),
            "stringo" => state.require(Type::String, &term(1)),
            "symbolo" => state.require(Type::Symbol, &term(1)),
            "fresh" => return scope.fresh(parts[1].clone(), parts[2..].to_vec(), state),
            "conde" => return Stream::Pause(Box::new(move || scope.clauses(&parts[1..], state))),
            name => return self.call(name, &parts[1..], state),
        };
        next.map_or(Stream::Empty, Stream::One)
    }

    fn conjunction(&self, goals: &[Value], state: State) -> Stream {
        let start = Stream::One(state);
        goals.iter().fold(start, |stream, goal| bind(stream, goal.clone(), self.clone()))
    }

    fn fresh(self, names: Value, goals: Vec<Value>, mut state: State) -> Stream {
        Stream::Pause(Box::new(move || self.declare(&names, &mut state).conjunction(&goals, state)))
    }

    fn clauses(self, clauses: &[Value], state: State) -> Stream {
        let first = self.conjunction(&items(&clauses[0]), state.clone());
        match clauses[1..].to_vec() {
            rest if rest.is_empty() => first,
            rest => mplus(first, Box::new(move || self.clauses(&rest, state))),
        }
    }

    fn call(&self, name: &str, arguments: &[Value], state: State) -> Stream {
        let definition = items(&self.relations[name]);
        let mut scope = Self { variables: List::new(), ..self.clone() };
        for (parameter, argument) in items(&definition[1]).into_iter().skip(1).zip(arguments) {
            scope = scope.with(parameter, self.term(argument));
        }
        match &definition[2..] {
            [only] => scope.goal(only, state),
            several => scope.fresh(Value::NIL, several.to_vec(), state),
        }
    }

    fn term(&self, expression: &Value) -> Value {
        match expression {
            Value::Atom(Atom::Symbol(_)) => self.variables.find(expression).unwrap().clone(),
            Value::Atom(_) => expression.clone(),
            Value::Pair(_) => {
                let parts = items(expression);
                match parts[0].as_symbol().unwrap() {
                    "quote" => parts[1].clone(),
                    "cons" => Value::cons(self.term(&parts[1]), self.term(&parts[2])),
                    "list" => Value::list(parts[1..].iter().map(|part| self.term(part))),
                    other => panic!("the reference has no `{other}`"),
                }
            }
        }
    }
}
