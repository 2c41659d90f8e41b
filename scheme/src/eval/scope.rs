//! What is known of a place in a program without running it.

use std::ops::Range;

use annai_kanren::Value;
use imbl::Vector;

use super::{Code, Name};
use crate::library::as_call;

/// How much of a test is searched for a parameter.
const MAX_PARTS: usize = 64;
const COMPARISONS: [&str; 9] = ["zero?", "positive?", "=", "<", "<=", ">", ">=", "equal?", "eqv?"];

/// The variables around an expression, outermost first. A binding is known by its index.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub(crate) bindings: Vector<Binding>,
    /// The innermost named function around the expression.
    pub(crate) function: Option<Enclosing>,
    /// The first binding of the innermost function or fold.
    pub(crate) own_bindings: usize,
    /// The prelude sees none of the problem's definitions.
    pub(crate) is_prelude: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub(crate) name: Name,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Data,
    /// Data that lies strictly inside the value of an earlier binding, which is no part itself.
    PartOf(usize),
    Procedure,
    /// Not offered to holes.
    Hidden,
}

/// A function that a hole inside it may call.
#[derive(Clone)]
pub(crate) struct Enclosing {
    pub(crate) name: Name,
    pub(crate) parameters: Range<usize>,
    /// The first parameter that a conditional on the way has looked at. Only this one is known to
    /// lead to a base case.
    pub(crate) tested: Option<usize>,
    /// Whether that test compared the parameter itself, as one does that ends a count.
    pub(crate) is_compared: bool,
}

/// A place where an expression is missing.
#[derive(Clone, Default)]
pub(crate) struct Hole {
    pub(crate) scope: Scope,
    /// The data that it can see.
    pub(crate) variables: Vec<Name>,
    pub(crate) is_test: bool,
    /// Whether its value has been seen to serve as a test somewhere else.
    pub(crate) is_tested: bool,
    /// A base case must not call the function around it.
    pub(crate) is_base_case: bool,
}

impl Role {
    pub(crate) fn is_part(&self) -> bool {
        matches!(self, Self::PartOf(_))
    }
}

impl Scope {
    pub(crate) fn bind(&mut self, name: Name, role: Role) {
        self.bindings.push_back(Binding { name, role });
    }

    pub(crate) fn find(&self, name: Name) -> Option<usize> {
        self.bindings.iter().rposition(|binding| binding.name == name)
    }

    /// The bindings that no later one shadows, each with its index.
    pub(crate) fn visible(&self) -> impl Iterator<Item = (usize, Binding)> {
        let mut seen = rustc_hash::FxHashSet::default();
        let innermost_first = self.bindings.iter().copied().enumerate().rev();
        let mut visible: Vec<_> =
            innermost_first.filter(|(_, binding)| seen.insert(binding.name)).collect();
        visible.retain(|(_, binding)| binding.role != Role::Hidden);
        visible.into_iter().rev()
    }

    /// The binding whose value `form` is or lies in, and whether it is strictly inside.
    pub(crate) fn origin(&self, code: &mut Code, mut form: &Value) -> Option<(usize, bool)> {
        let mut is_inside = false;
        while let Some([accessor, argument]) = form.as_list().as_deref() {
            if !is_accessor(accessor.as_symbol()?) {
                return None;
            }
            (form, is_inside) = (argument, true);
        }
        let index = self.find(code.name(form.as_symbol()?))?;
        match self.bindings[index].role {
            Role::PartOf(whole) => Some((whole, true)),
            _ => Some((index, is_inside)),
        }
    }

    /// The role of a variable that is bound to the value of `form`.
    pub(crate) fn role_of(&self, code: &mut Code, form: &Value) -> Role {
        match (self.origin(code, form), form.as_pair().and_then(|(head, _)| head.as_symbol())) {
            (Some((whole, true)), _) => Role::PartOf(whole),
            (_, Some("lambda" | "λ")) => Role::Procedure,
            _ => Role::Data,
        }
    }

    /// The scope of the branches of a conditional on `test`.
    pub(crate) fn after_test(&self, code: &mut Code, test: &Value) -> Self {
        let mut scope = self.clone();
        if let Some(function) = scope.function.as_mut().filter(|function| function.tested.is_none())
        {
            let mut origins =
                test.parts().take(MAX_PARTS).filter_map(|part| Some(self.origin(code, part)?.0));
            function.tested = origins.find(|index| function.parameters.contains(index));
            let (head, operands) = as_call(test).unwrap_or(("=", vec![test]));
            let is_parameter = |operand: &&Value| {
                self.origin(code, operand).map(|(index, _)| index) == function.tested
            };
            function.is_compared = COMPARISONS.contains(&head) && operands.iter().any(is_parameter);
        }
        scope
    }
}

fn is_accessor(name: &str) -> bool {
    let path = name.strip_prefix('c').and_then(|rest| rest.strip_suffix('r'));
    path.is_some_and(|path| !path.is_empty() && path.bytes().all(|half| b"ad".contains(&half)))
        || matches!(name, "first" | "second" | "third" | "fourth" | "rest")
}
