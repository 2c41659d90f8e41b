//! Expressions as text, and templates for them with numbered gaps, such as `(apply + $0)`.

use annai_kanren::{Atom, Value};

/// The name that a template starts with.
pub(crate) const fn head(template: &str) -> &str {
    let text = if template.as_bytes()[0] == b'(' { template.split_at(1).1 } else { template };
    let mut length = 0;
    while length < text.len() && text.as_bytes()[length] != b' ' {
        length += 1;
    }
    text.split_at(length).0
}

/// The template with `operands` in its gaps. A bare name stands for a call of that name.
pub(crate) fn instantiate(template: &str, operands: &[Value]) -> Value {
    if !template.starts_with('(') {
        return Value::cons(Value::symbol(template), Value::list(operands.iter().cloned()));
    }
    let operand = |atom: &Atom| match atom {
        Atom::Symbol(name) => operands.get(name.strip_prefix('$')?.parse::<usize>().ok()?),
        _ => None,
    };
    let template: Value = template.parse().unwrap_or(Value::NIL);
    template.map_atoms(|atom| operand(atom).cloned().unwrap_or_else(|| atom.clone().into()))
}

/// The leading name and the other items of a form such as `(name ...)`.
pub(crate) fn as_call(form: &Value) -> Option<(&str, Vec<&Value>)> {
    let (head, operands) = form.as_pair()?;
    Some((head.as_symbol()?, operands.as_list()?))
}

/// The expression that evaluates to `value`.
pub(crate) fn quoted(value: Value) -> Value {
    if annai_problem::evaluates_to_itself(&value) { value } else { instantiate("quote", &[value]) }
}

pub(crate) fn keyword(name: &str) -> Value {
    Atom::Keyword(name.into()).into()
}

/// Whether a symbol is a single letter, which people use for any symbol at all.
pub(crate) fn is_stand_in(name: &str) -> bool {
    name.len() == 1 && name.starts_with(char::is_alphabetic)
}

/// Whether a pattern matches just one symbol, string or number.
pub(crate) fn is_atom_pattern(pattern: &Value) -> bool {
    match as_call(pattern) {
        Some((head, quoted)) => {
            head == "quote" && quoted.iter().all(|datum| datum.as_symbol().is_some())
        }
        None => pattern.as_symbol().is_none(),
    }
}
