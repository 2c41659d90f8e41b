//! Expressions with numbered gaps, such as `(apply + $0)`.

use annai_kanren::{Atom, Value};

/// The name that a template starts with.
pub(crate) fn head(template: &str) -> &str {
    template.trim_start_matches('(').split(' ').next().unwrap_or_default()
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
