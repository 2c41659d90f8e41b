//! Forms that bind names: functions, `let` and its kin, and bodies with definitions.

use std::sync::Arc;

use annai_kanren::Value;

use super::{Compiled, Compiler, Role, Scope, as_call, derived, items, unsupported};
use crate::eval::{Enclosing, Form, Name, NodeId, Parameters};

/// The name in `(define (name ...) ...)` or `(define name ...)`.
pub(super) fn defined_name(form: &Value) -> Option<&str> {
    let (_, operands) = as_call(form).filter(|(head, _)| *head == "define")?;
    let target = operands.first()?;
    target.as_pair().map_or(*target, |(name, _)| name).as_symbol()
}

/// The name and the expression of each of `([name expression] ...)`.
pub(super) fn pairs(bindings: &Value) -> Compiled<Vec<[&Value; 2]>> {
    let pair = |binding| items(binding)?.try_into().map_err(|_| unsupported(binding));
    items(bindings)?.into_iter().map(pair).collect()
}

impl Compiler<'_> {
    /// The value of a `define`.
    pub(super) fn definition(&mut self, form: &Value, scope: &Scope) -> Compiled {
        let [_, target, ref body @ ..] = items(form)?[..] else { return Err(unsupported(form)) };
        match (target.as_pair(), body, body.first().and_then(|value| as_call(value))) {
            (Some((name, parameters)), ..) => self.lambda(Some(name), parameters, body, scope),
            (_, [_], Some(("lambda" | "λ", operands))) if !operands.is_empty() => {
                self.lambda(Some(target), operands[0], &operands[1..], scope)
            }
            (_, [value], _) => Ok(self.later(value, scope)),
            _ => Err(unsupported(form)),
        }
    }

    /// A function. If it has a `name`, the holes inside it may call it.
    pub(super) fn lambda(
        &mut self,
        name: Option<&Value>,
        mut parameters: &Value,
        body: &[&Value],
        scope: &Scope,
    ) -> Compiled {
        let mut required = Vec::new();
        while let Some((parameter, others)) = parameters.as_pair() {
            required.push(self.name(parameter)?);
            parameters = others;
        }
        let rest = if parameters.is_nil() { None } else { Some(self.name(parameters)?) };
        let mut inner = Scope { own_bindings: scope.bindings.len(), ..scope.clone() };
        required.iter().chain(&rest).for_each(|&name| self.bind(&mut inner, name, Role::Data));
        if let Some(name) = name.filter(|_| rest.is_none()) {
            let (name, parameters) = (self.name(name)?, scope.bindings.len()..inner.bindings.len());
            inner.function = Some(Enclosing { name, parameters, tested: None, is_compared: false });
        }
        let body = self.later_body(body, &inner);
        Ok(self.add(Form::Lambda(Arc::new(Parameters { required, rest })), &[body]))
    }

    /// `body`, with each name bound to the value of its node.
    pub(super) fn bound(&mut self, bindings: &[(Name, NodeId)], body: NodeId) -> NodeId {
        let (required, values): (Vec<Name>, Vec<NodeId>) = bindings.iter().copied().unzip();
        let lambda = self.add(Form::Lambda(Arc::new(Parameters { required, rest: None })), &[body]);
        self.add(Form::Call, &[&[lambda], &values[..]].concat())
    }

    pub(super) fn binder(&mut self, form: &Value, parts: &[&Value], scope: &Scope) -> Compiled {
        match (parts[0].as_symbol().unwrap_or_default(), &parts[1..]) {
            ("let", [name, bindings, body @ ..]) if name.as_symbol().is_some() => {
                self.named_let(name, &pairs(bindings)?, body, scope)
            }
            ("let", [bindings, body @ ..]) => self.nested_lets(&[&pairs(bindings)?], body, scope),
            ("let*", [bindings, body @ ..]) => {
                self.nested_lets(&pairs(bindings)?.chunks(1).collect::<Vec<_>>(), body, scope)
            }
            ("local", [definitions, body @ ..]) => {
                self.recursive(&items(definitions)?, body, scope)
            }
            (_, [bindings, body @ ..]) => {
                let define =
                    |binding: &Value| Value::cons(Value::symbol("define"), binding.clone());
                let definitions: Vec<Value> = items(bindings)?.into_iter().map(define).collect();
                self.recursive(&definitions.iter().collect::<Vec<_>>(), body, scope)
            }
            _ => Err(unsupported(form)),
        }
    }

    fn nested_lets(
        &mut self,
        groups: &[&[[&Value; 2]]],
        body: &[&Value],
        scope: &Scope,
    ) -> Compiled {
        let (mut inner, mut layers) = (scope.clone(), Vec::new());
        for group in groups {
            let (outer, mut layer) = (inner.clone(), Vec::new());
            for [name, value] in *group {
                let name = self.name(name)?;
                let role = outer.role_of(&mut self.runtime.code, value);
                self.bind(&mut inner, name, role);
                layer.push((name, self.later(value, &outer)));
            }
            layers.push(layer);
        }
        let body = self.later_body(body, &inner);
        Ok(layers.iter().rfold(body, |body, layer| self.bound(layer, body)))
    }

    fn named_let(
        &mut self,
        name: &Value,
        bindings: &[[&Value; 2]],
        body: &[&Value],
        scope: &Scope,
    ) -> Compiled {
        let (mut inner, function) = (scope.clone(), self.name(name)?);
        inner.bind(function, Role::Hidden);
        let parameters = Value::list(bindings.iter().map(|[name, _]| (*name).clone()));
        let lambda = self.lambda(Some(name), &parameters, body, &inner)?;
        let reference = self.runtime.code.variable(function);
        let mut call =
            vec![self.add(Form::Recursive(Arc::new(vec![function])), &[lambda, reference])];
        call.extend(bindings.iter().map(|[_, value]| self.later(value, scope)));
        Ok(self.add(Form::Call, &call))
    }

    fn recursive(&mut self, definitions: &[&Value], body: &[&Value], scope: &Scope) -> Compiled {
        let (mut inner, mut names) = (scope.clone(), Vec::new());
        for definition in definitions {
            let spelling = defined_name(definition).ok_or_else(|| unsupported(definition))?;
            let name = self.runtime.code.name(spelling);
            let role = match items(definition)?[1..] {
                [target, value] if target.as_pair().is_none() => {
                    inner.role_of(&mut self.runtime.code, value)
                }
                _ => Role::Procedure,
            };
            // A hole could loop for ever by way of a function that itself has holes.
            let is_sketch = role == Role::Procedure && definition.unknowns().next().is_some();
            inner.bind(name, if is_sketch { Role::Hidden } else { role });
            names.push(name);
        }
        let values = definitions.iter().map(|definition| self.definition(definition, &inner));
        let mut operands: Vec<NodeId> = values.collect::<Compiled<_>>()?;
        operands.push(self.later_body(body, &inner));
        Ok(self.add(Form::Recursive(Arc::new(names)), &operands))
    }

    pub(super) fn body(&mut self, forms: &[Value], scope: &Scope) -> Compiled {
        let forms: Vec<&Value> = forms.iter().collect();
        let definitions = forms.iter().take_while(|form| defined_name(form).is_some()).count();
        match forms[..] {
            [] => Err(unsupported(&Value::NIL)),
            [.., last] if definitions == forms.len() => Err(unsupported(last)),
            _ if definitions > 0 => {
                self.recursive(&forms[..definitions], &forms[definitions..], scope)
            }
            [only] => Ok(self.later(only, scope)),
            [first, ref others @ ..] => match derived::destructuring(first) {
                Some((pattern, subject)) => {
                    let clause = [pattern].into_iter().chain(others.iter().copied().cloned());
                    self.match_form(subject, &[&Value::list(clause)], scope)
                }
                None => {
                    let ignored = (self.runtime.code.temporary(), self.later(first, scope));
                    let others = self.later_body(others, scope);
                    Ok(self.bound(&[ignored], others))
                }
            },
        }
    }
}
