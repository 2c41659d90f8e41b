//! `syntax-rules`. Only the nesting of ellipses recurses, and that is bounded.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scope::{as_identifier, is_named, name_of, rename, strip};
use super::{Expander, Outcome, prepend};
use crate::data::{Atom, Site, Value};
use crate::host::LoadErrorKind::{Expected, NoRuleMatches};

const MAX_NESTING: usize = 32;

/// Patterns, without the macro's own name, each with its template.
pub(super) struct Macro {
    ellipsis: Atom,
    literals: Vec<Atom>,
    rules: Vec<(Value, Value)>,
    site: Site,
}

/// What a pattern variable under `depth` ellipses has matched.
#[derive(Clone)]
enum Matched {
    One(Value),
    Many { depth: usize, matches: Rc<[Matched]> },
}

/// One use of a macro. A later entry in `matched` hides an earlier one.
struct Expansion<'a, 'b, 'c> {
    expander: &'a mut Expander<'b, 'c>,
    rules: &'a Macro,
    matched: Vec<(Atom, Matched)>,
    aliases: FxHashMap<Atom, Value>,
    nesting: usize,
}

/// What remains of a template, last first.
enum Step<'a> {
    Fill { template: &'a Value, is_escaped: bool },
    Cons,
    Prepend(Vec<Value>),
}

impl Macro {
    /// Reads `(syntax-rules [ELLIPSIS] (LITERAL ...) (PATTERN TEMPLATE) ...)`.
    pub(super) fn read(form: &Value, site: Site) -> Option<Self> {
        let items = form.as_list()?;
        let (ellipsis, items) = match as_identifier(items.get(1)?) {
            Some(ellipsis) => (strip(ellipsis).clone(), &items[2..]),
            None => (Atom::Symbol("...".into()), &items[1..]),
        };
        let (literals, rules) = items.split_first()?;
        let literals = literals.as_list()?.into_iter().map(|it| as_identifier(it).cloned());
        let rules = rules.iter().map(|rule| match rule.as_list()?[..] {
            [pattern, template] => Some((pattern.as_pair()?.1.clone(), template.clone())),
            _ => None,
        });
        let (literals, rules) = (literals.collect::<Option<_>>()?, rules.collect::<Option<_>>()?);
        Some(Self { ellipsis, literals, rules, site })
    }

    fn is_ellipsis(&self, form: &Value) -> bool {
        form.as_atom().is_some_and(|atom| *strip(atom) == self.ellipsis)
    }

    /// The number of ellipses that `list` starts with, and what follows them.
    fn skip_ellipses<'a>(&self, mut list: &'a Value) -> (usize, &'a Value) {
        let mut count = 0;
        while let Some((_, rest)) = list.as_pair().filter(|(head, _)| self.is_ellipsis(head)) {
            (count, list) = (count + 1, rest);
        }
        (count, list)
    }
}

impl Expander<'_, '_> {
    pub(super) fn expand_macro(&mut self, rules: &Macro, form: &Value) -> Outcome<Value> {
        let (keyword, operands) = form.as_pair().unwrap_or((form, form));
        let (matched, aliases) = Default::default();
        let mut expansion = Expansion { expander: self, rules, matched, aliases, nesting: 0 };
        for (pattern, template) in &rules.rules {
            expansion.matched.clear();
            if expansion.matches(pattern, operands)? {
                return expansion.fill(template);
            }
        }
        Err(NoRuleMatches(keyword.to_string()).into())
    }
}

impl Expansion<'_, '_, '_> {
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.nesting == MAX_NESTING {
            return Err(Expected("a macro with fewer ellipses inside one another").into());
        }
        self.nesting += 1;
        let outcome = work(self);
        self.nesting -= 1;
        outcome
    }

    /// The identifiers in a pattern or template, each with the number of ellipses that follow it.
    fn identifiers(&mut self, form: &Value) -> Outcome<Vec<(Atom, usize)>> {
        let (mut found, mut pending) = (Vec::new(), vec![(form, 0)]);
        while let Some((part, depth)) = pending.pop() {
            self.expander.context.tick()?;
            if let Some((head, rest)) = part.as_pair() {
                let (count, rest) = self.rules.skip_ellipses(rest);
                pending.extend([(rest, depth), (head, depth + count)]);
            } else if let Some(identifier) = as_identifier(part) {
                found.push((identifier.clone(), depth));
            }
        }
        Ok(found)
    }

    fn matches(&mut self, pattern: &Value, form: &Value) -> Outcome<bool> {
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_slice(&[(pattern, form)]);
        while let Some((pattern, form)) = pending.pop() {
            self.expander.context.tick()?;
            let Some((head, rest)) = pattern.as_pair() else {
                if self.matches_leaf(pattern, form) {
                    continue;
                }
                return Ok(false);
            };
            match (self.rules.skip_ellipses(rest), form.as_pair()) {
                ((0, _), Some((first, others))) => pending.extend([(rest, others), (head, first)]),
                ((0, _), None) => return Ok(false),
                ((_, rest), _) => {
                    let count = form.items().count().saturating_sub(rest.items().count());
                    match self.nested(|this| this.match_repeats(head, form, count))? {
                        Some(others) => pending.push((rest, others)),
                        None => return Ok(false),
                    }
                }
            }
        }
        Ok(true)
    }

    fn matches_leaf(&mut self, pattern: &Value, form: &Value) -> bool {
        let Some(identifier) = as_identifier(pattern) else { return pattern == form };
        if self.rules.literals.contains(identifier) {
            let (scopes, here) = (&self.expander.scopes, self.expander.site());
            let literal = scopes.look_up(identifier, self.rules.site);
            return as_identifier(form)
                .is_some_and(|it| scopes.look_up(it, here).is_same(&literal));
        }
        if !is_named(pattern, "_") {
            self.matched.push((identifier.clone(), Matched::One(form.clone())));
        }
        true
    }

    /// Matches each of the first `count` items of `list`, and returns the rest of it.
    fn match_repeats<'f>(
        &mut self,
        pattern: &Value,
        mut list: &'f Value,
        count: usize,
    ) -> Outcome<Option<&'f Value>> {
        let mut variables = self.identifiers(pattern)?;
        variables.retain(|(it, _)| !self.rules.literals.contains(it) && &*name_of(it) != "_");
        let (start, mut columns) = (self.matched.len(), vec![Vec::new(); variables.len()]);
        for _ in 0..count {
            let Some((item, rest)) = list.as_pair() else { break };
            if !self.matches(pattern, item)? {
                return Ok(None);
            }
            for ((variable, _), column) in variables.iter().zip(&mut columns) {
                column.extend(self.look_up(variable).cloned());
            }
            self.matched.truncate(start);
            list = rest;
        }
        for ((variable, depth), column) in variables.into_iter().zip(columns) {
            self.matched
                .push((variable, Matched::Many { depth: depth + 1, matches: column.into() }));
        }
        Ok(Some(list))
    }

    fn look_up(&self, variable: &Atom) -> Option<&Matched> {
        self.matched.iter().rev().find(|(name, _)| name == variable).map(|(_, matched)| matched)
    }

    fn fill(&mut self, template: &Value) -> Outcome<Value> {
        let (mut steps, mut built) = (vec![Step::Fill { template, is_escaped: false }], Vec::new());
        let pop = |built: &mut Vec<Value>| built.pop().unwrap_or(Value::NIL);
        while let Some(step) = steps.pop() {
            self.expander.grow(1)?;
            let value = match step {
                Step::Fill { template, is_escaped } => match template.as_pair() {
                    Some(halves) => {
                        self.fill_pair(halves, is_escaped, &mut steps)?;
                        continue;
                    }
                    None => self.fill_leaf(template)?,
                },
                Step::Cons => {
                    let cdr = pop(&mut built);
                    Value::cons(pop(&mut built), cdr)
                }
                Step::Prepend(items) => prepend(items, pop(&mut built)),
            };
            built.push(value);
        }
        Ok(pop(&mut built))
    }

    fn fill_pair<'t>(
        &mut self,
        (head, rest): (&'t Value, &'t Value),
        is_escaped: bool,
        steps: &mut Vec<Step<'t>>,
    ) -> Outcome {
        let fill = |template| Step::Fill { template, is_escaped };
        match (self.rules.skip_ellipses(rest), rest.as_pair()) {
            (_, Some((template, _))) if !is_escaped && self.rules.is_ellipsis(head) => {
                steps.push(Step::Fill { template, is_escaped: true });
            }
            ((count @ 1.., rest), _) if !is_escaped => {
                let mut items = Vec::new();
                self.nested(|this| this.repeat(head, count, &mut items))?;
                steps.extend([Step::Prepend(items), fill(rest)]);
            }
            _ => steps.extend([Step::Cons, fill(rest), fill(head)]),
        }
        Ok(())
    }

    fn fill_leaf(&mut self, template: &Value) -> Outcome<Value> {
        let Some(identifier) = as_identifier(template) else { return Ok(template.clone()) };
        match self.look_up(identifier) {
            Some(Matched::One(form)) => Ok(form.clone()),
            Some(_) => Err(Expected("a macro with `...` after each repeated variable").into()),
            None => {
                let alias = self.aliases.entry(identifier.clone());
                Ok(alias.or_insert_with(|| rename(identifier, self.rules.site)).clone())
            }
        }
    }

    /// Adds the instances of a template that `ellipses` follow.
    fn repeat(&mut self, template: &Value, ellipses: usize, items: &mut Vec<Value>) -> Outcome {
        let driver =
            |(variable, inner): (Atom, usize), this: &Self| match this.look_up(&variable)? {
                Matched::Many { depth, matches } if *depth >= inner + ellipses => {
                    Some((variable, matches.clone()))
                }
                _ => None,
            };
        let identifiers = self.identifiers(template)?.into_iter();
        let drivers: Vec<_> = identifiers.filter_map(|it| driver(it, self)).collect();
        let count = drivers.first().map(|(_, matches)| matches.len());
        let count = count.filter(|&count| drivers.iter().all(|(_, it)| it.len() == count));
        let start = self.matched.len();
        for index in 0..count.ok_or(Expected("a macro whose `...` follow lists of one length"))? {
            self.matched.extend(drivers.iter().map(|(name, it)| (name.clone(), it[index].clone())));
            match ellipses {
                1 => items.push(self.fill(template)?),
                _ => self.nested(|this| this.repeat(template, ellipses - 1, items))?,
            }
            self.matched.truncate(start);
        }
        Ok(())
    }
}
