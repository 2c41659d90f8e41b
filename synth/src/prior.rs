//! How likely a program is before any example is seen.

use annai_kanren::{Atom, Program, Value};

/// What stands for any name that is not Racket's own.
pub const VARIABLE: &str = "variable";
const SMALL_NUMBERS: std::ops::RangeInclusive<i64> = -1..=10;

/// One node of a program, in its context.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Production {
    /// The form that it is an operand of, which is empty for the root, and which operand, from 0.
    pub parent: String,
    /// See `parent`.
    pub position: usize,
    /// The name of its own form, or its kind if it is a leaf. It is empty if that is not known yet.
    pub form: String,
}

/// A distribution over programs, in which each node depends on its parent and its position.
pub trait Prior: Sync {
    /// The negative logarithm of the probability of `form` in this context, or in any if there is
    /// none. It must be above 0.
    fn cost(&self, context: Option<(&str, usize)>, form: &str) -> f32;

    /// What no form costs less than, in any context.
    fn least_cost(&self) -> f32;
}

/// The prior under which each node costs one nat.
pub struct Size;

impl Prior for Size {
    fn cost(&self, _: Option<(&str, usize)>, _: &str) -> f32 {
        1.0
    }

    fn least_cost(&self) -> f32 {
        1.0
    }
}

/// The form of a node that starts with this atom. In Racket, the names that programmers choose say
/// nothing, so they are all one.
pub fn form_of(atom: &Atom, is_racket: bool) -> String {
    match (atom, Value::from(atom.clone()).as_i64()) {
        (Atom::Symbol(name), _) if &**name == "λ" => "lambda".into(),
        (Atom::Symbol(name), _) if is_racket && !Program::is_racket_name(name) => VARIABLE.into(),
        (_, Some(number)) if !SMALL_NUMBERS.contains(&number) => "number".into(),
        (Atom::String(_), _) => "string".into(),
        _ => atom.to_string(),
    }
}

/// The nodes of a term. The operands of an unknown form are left out, so that filling an unknown
/// only ever adds to the list.
pub fn productions(term: &Value, is_racket: bool) -> Vec<Production> {
    let (mut productions, mut pending) = (Vec::new(), vec![(term, String::new(), 0)]);
    while let Some((node, parent, position)) = pending.pop() {
        let (head, mut rest) = node.as_pair().unwrap_or((node, &NIL));
        let form = match head.as_atom() {
            Some(Atom::Unknown(_)) => String::new(),
            Some(atom) => form_of(atom, is_racket),
            // A list of lists, such as clauses or statements, passes its context on.
            None => {
                pending.extend(
                    [head, rest]
                        .into_iter()
                        .filter(|it| !is_end(it))
                        .map(|it| (it, parent.clone(), position)),
                );
                continue;
            }
        };
        if form == "quote" {
            let pairs = rest.parts().filter(|part| part.as_pair().is_some()).skip(1);
            productions.extend(pairs.map(|_| Production {
                parent: form.clone(),
                position: 0,
                form: "cons".into(),
            }));
        }
        for position in (0..).take_while(|_| !matches!(&*form, "quote" | "")) {
            let (operand, others) = rest.as_pair().unwrap_or((rest, &NIL));
            if is_end(rest) {
                break;
            }
            pending.push((operand, form.clone(), position));
            rest = others;
        }
        productions.push(Production { parent, position, form });
    }
    productions
}

/// Whether no more items are known to follow.
fn is_end(rest: &Value) -> bool {
    matches!(rest, Value::Atom(Atom::Nil | Atom::Unknown(_)))
}

static NIL: Value = Value::NIL;
