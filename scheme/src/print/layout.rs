//! Puts the fillings into the text of the definitions that had holes.

use annai_kanren::Value;
use annai_problem::{Problem, Shape, Tokens};

use crate::library::as_call;

/// The completed definitions, given a filling for each hole in the order written.
pub(crate) fn complete(problem: &Problem, fillings: &[Value]) -> Option<String> {
    let mut fillings = fillings.iter();
    let sketches = problem.definitions().iter().filter(|definition| definition.has_hole());
    let mut filling = |_| {
        let mut tokens = Tokens::default();
        expression(&mut tokens, fillings.next()?);
        Some(tokens)
    };
    let texts = sketches.map(|sketch| annai_problem::complete(sketch.place().text(), &mut filling));
    Some(texts.collect::<Option<Vec<_>>>()?.join("\n"))
}

fn expression(tokens: &mut Tokens, form: &Value) {
    let (Some(items), (head, operands)) = (form.as_list(), as_call(form).unwrap_or_default())
    else {
        return tokens.word(form.to_string());
    };
    // Which items are lists of clauses, and from which on they are clauses themselves.
    let (bindings, first_clause) = match head {
        "quote" => return tokens.literal(operands[0], || head.into()),
        "cond" => (0..0, 1),
        "match" => (0..0, 2),
        "let" => (2..3, usize::MAX),
        "for/fold" => (1..3, usize::MAX),
        _ if head.starts_with("for/") => (1..2, usize::MAX),
        _ => (0..0, usize::MAX),
    };
    tokens.open("(", Shape::of(head, true));
    if items.len() > first_clause.saturating_add(1) {
        tokens.force_break();
    }
    for (index, item) in items.into_iter().enumerate() {
        if bindings.contains(&index) {
            bracketed(tokens, "(", item, |tokens, binding| {
                bracketed(tokens, "[", binding, expression)
            });
        } else if index >= first_clause {
            bracketed(tokens, "[", item, expression);
        } else {
            expression(tokens, item);
        }
    }
    tokens.close();
}

/// A list in a column, whose items `write` writes. The guard of a comprehension is no clause, and
/// is told by its keyword.
fn bracketed(
    tokens: &mut Tokens,
    bracket: &'static str,
    list: &Value,
    write: impl Fn(&mut Tokens, &Value),
) {
    tokens.open(bracket, Shape::Column);
    let mut is_guard = false;
    for item in list.as_list().unwrap_or_default() {
        is_guard |= matches!(item, Value::Atom(annai_kanren::Atom::Keyword(_)));
        if is_guard { expression(tokens, item) } else { write(tokens, item) }
    }
    tokens.close();
}
