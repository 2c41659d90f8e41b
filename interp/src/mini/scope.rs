//! What the de Bruijn indices of a term are called in Racket.

/// An index into [`Scopes`] of the innermost binding, or `None` where nothing is bound.
pub(super) type Scope = Option<usize>;

#[derive(Clone)]
pub(super) struct Binding {
    /// `None` if Racket cannot see the value here, as a helper cannot see its caller's arguments.
    pub(super) name: Option<String>,
    /// How many arguments Racket passes to it at once, where a term passes them one by one.
    pub(super) arity: usize,
    /// The number of bindings outside this one.
    pub(super) level: usize,
    pub(super) outer: Scope,
}

/// Scopes that share their outer parts. A binding comes after the one outside it.
#[derive(Clone, Default)]
pub(super) struct Scopes(Vec<Binding>);

impl Scopes {
    /// Adds a binding inside `outer`, and returns its index.
    pub(super) fn bind(&mut self, outer: Scope, name: Option<String>, arity: usize) -> usize {
        let level = outer.map_or(0, |outer| self.0[outer].level + 1);
        self.0.push(Binding { name, arity, level, outer });
        self.0.len() - 1
    }

    pub(super) fn binding(&self, index: usize) -> &Binding {
        &self.0[index]
    }

    /// The name and arity of the variable `skipped` bindings out, unless it is hidden or shadowed.
    pub(super) fn visible(&self, scope: Scope, skipped: usize) -> Option<(String, usize)> {
        let first = scope.map(|index| &self.0[index]);
        let outwards = std::iter::successors(first, |binding| Some(&self.0[binding.outer?]));
        let binding = outwards.clone().nth(skipped)?;
        let shadowed = outwards.take(skipped).any(|inner| inner.name == binding.name);
        Some((binding.name.clone().filter(|_| !shadowed)?, binding.arity))
    }
}
