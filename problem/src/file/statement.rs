//! Finds the definitions and checks of a test file, however they are grouped.

use annai_kanren::{Form, Value};

use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{BuriedCheck, Expected};

/// What follows `check-` or `test-` in the forms of rackunit and of the teaching languages.
const CLAIMS: [&str; 16] = [
    "equal?",
    "eqv?",
    "eq?",
    "expect",
    "true",
    "false",
    "not-equal?",
    "not-eqv?",
    "not-eq?",
    "not-false",
    "=",
    "within",
    "pred",
    "exn",
    "not-exn",
    "match",
];

/// What a problem file says, in order. `BeginBlock` and `EndBlock` nest in pairs around each
/// block of tests, whose constants serve its own checks only. So do the two for each submodule.
pub(super) enum Statement<'a> {
    Definition(Form<'a>),
    Check(Check<'a>),
    Require(Form<'a>),
    Provide(Form<'a>),
    /// With the name of the block, if it has one.
    BeginBlock(Option<Form<'a>>),
    EndBlock,
    BeginModule(Submodule<'a>),
    EndModule,
}

impl<'a> Statement<'a> {
    /// The form, if this is a definition or a check.
    pub(super) fn code(&self) -> Option<Form<'a>> {
        match self {
            Self::Definition(form) | Self::Check(Check { form, .. }) => Some(*form),
            _ => None,
        }
    }
}

/// The head of a `module`, `module*` or `module+`.
pub(super) struct Submodule<'a> {
    pub(super) keyword: &'a str,
    pub(super) name: Form<'a>,
    /// Whether it can use the definitions of the module around it.
    pub(super) sees_outside: bool,
}

enum Pending<'a> {
    /// With whether its checks are deferred.
    Form(Form<'a>, bool),
    End(Statement<'a>),
}

/// A claim that two expressions are equal.
pub(super) struct Check<'a> {
    pub(super) form: Form<'a>,
    pub(super) actual: Form<'a>,
    pub(super) expected: Expectation<'a>,
    /// The name of the test of equality, such as `eq?`.
    pub(super) comparison: &'a str,
    /// Its name or its message.
    pub(super) label: Option<Form<'a>>,
    /// Whether Racket runs it only after all definitions, as it does `check-expect` and a suite
    /// that has a name.
    pub(super) is_deferred: bool,
}

impl<'a> Check<'a> {
    /// The expressions that running it evaluates.
    pub(super) fn operands(&self) -> impl Iterator<Item = Form<'a>> {
        let expected = match self.expected {
            Expectation::Written(form) => Some(form),
            Expectation::Boolean(_) => None,
        };
        [Some(self.actual), expected, self.label].into_iter().flatten()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Expectation<'a> {
    Written(Form<'a>),
    Boolean(bool),
}

/// The statements in `forms`, and in the groups among them.
pub(super) fn statements(forms: Vec<Form<'_>>) -> Result<Vec<Statement<'_>>, ProblemError> {
    let mut found = Vec::new();
    let mut pending: Vec<_> = forms.into_iter().rev().map(|it| Pending::Form(it, false)).collect();
    while let Some(next) = pending.pop() {
        let (form, is_deferred) = match next {
            Pending::Form(form, is_deferred) => (form, is_deferred),
            Pending::End(end) => {
                found.push(end);
                continue;
            }
        };
        let (head, operands) = form.as_call().ok_or_else(|| unknown(form))?;
        let (opening, body) = open(form, head, &operands, is_deferred)?;
        let own = operands.iter().filter(|operand| !is_among(operand, body));
        own.copied().try_for_each(refuse_checks)?;
        match opening {
            Some(Statement::BeginBlock(_)) => pending.push(Pending::End(Statement::EndBlock)),
            Some(Statement::BeginModule(_)) => pending.push(Pending::End(Statement::EndModule)),
            _ => {}
        }
        found.extend(opening);
        let is_deferred = is_deferred || head.starts_with("define");
        pending.extend(body.iter().rev().map(|&inner| Pending::Form(inner, is_deferred)));
    }
    Ok(found)
}

/// Whether `operand` is one of the very forms of `body`.
fn is_among<'a>(operand: &Form<'a>, body: &[Form<'a>]) -> bool {
    body.as_ptr_range().contains(&std::ptr::from_ref(operand))
}

/// The statement that `form` is or starts with, and those of its operands that are statements.
fn open<'a, 'b>(
    form: Form<'a>,
    head: &'a str,
    operands: &'b [Form<'a>],
    is_deferred: bool,
) -> Result<(Option<Statement<'a>>, &'b [Form<'a>]), ProblemError> {
    Ok(match (head, operands) {
        ("require", _) => (Some(Statement::Require(form)), &[]),
        ("provide", _) => (Some(Statement::Provide(form)), &[]),
        // The suite that it names is read where it is defined.
        ("run-tests", [name, ..]) if name.as_symbol().is_some() => (None, &[]),
        ("run-tests", [_, ..]) => (None, &operands[..1]),
        ("define", [_, suite]) if head_of(suite.value()) == Some("test-suite") => {
            (None, &operands[1..])
        }
        ("define", _) => (Some(Statement::Definition(form)), &[]),
        ("begin", body) => (None, body),
        ("module" | "module*", [name, _, body @ ..]) | ("module+", [name, body @ ..]) => {
            if name.as_symbol().is_none() {
                return Err(Expected("the name of a module, such as `test`").at(name.place()));
            }
            let sees_outside = head == "module+" || *operands[1].value() == false.into();
            let submodule = Submodule { keyword: head, name: *name, sees_outside };
            (Some(Statement::BeginModule(submodule)), body)
        }
        ("test-begin", body) | ("define-test-suite", [_, body @ ..]) => {
            (Some(Statement::BeginBlock(None)), body)
        }
        ("test-case" | "test-suite", [name, body @ ..]) => {
            if is_test_form(name.value()) || head_of(name.value()) == Some("define") {
                return Err(Expected("a name in quotes before this").at(name.place()));
            }
            (Some(Statement::BeginBlock(Some(*name))), body)
        }
        _ => (Some(Statement::Check(check(head, operands, form, is_deferred)?)), &[]),
    })
}

fn is_test_form(form: &Value) -> bool {
    match head_of(form).and_then(|head| head.split_once('-')) {
        Some(("test", "case" | "begin" | "suite")) => true,
        Some(("check" | "test", claim)) => CLAIMS.contains(&claim),
        _ => false,
    }
}

/// Fails if `form` holds a check, which would then be no example.
fn refuse_checks(form: Form) -> Result<(), ProblemError> {
    let mut pending = vec![form];
    while let Some(part) = pending.pop() {
        if is_test_form(part.value()) {
            return Err(BuriedCheck.at(part.place()));
        } else if !matches!(head_of(part.value()), Some("quote" | "quasiquote")) {
            pending.extend(part.as_list().into_iter().flatten().rev());
        }
    }
    Ok(())
}

fn check<'a>(
    head: &'a str,
    operands: &[Form<'a>],
    form: Form<'a>,
    is_deferred: bool,
) -> Result<Check<'a>, ProblemError> {
    let (claim, name, operands) = match (head.split_once('-'), operands) {
        (Some(("check", claim)), operands) => (claim, None, operands),
        (Some(("test", claim)), [name, operands @ ..]) => (claim, Some(*name), operands),
        (None, [claim, operands @ ..]) if head == "check" => {
            (claim.as_symbol().unwrap_or_default(), None, operands)
        }
        _ => return Err(unknown(form)),
    };
    let malformed = || {
        let usage = "`(check-equal? CALL RESULT)`, `(check-true CALL)` or `(check-false CALL)`";
        refuse_checks_in(operands).err().unwrap_or_else(|| Expected(usage).at(form.place()))
    };
    let (actual, expected, comparison, others) = match (claim, operands) {
        (_, [actual, expected, others @ ..]) if is_equality(claim) => {
            (*actual, Expectation::Written(*expected), claim, others)
        }
        ("true", [actual, others @ ..]) => match actual.as_call() {
            Some((test, sides)) if is_equality(test) && sides.len() == 2 => {
                (sides[0], Expectation::Written(sides[1]), test, others)
            }
            _ => (*actual, Expectation::Boolean(true), claim, others),
        },
        ("false", [actual, others @ ..]) => (*actual, Expectation::Boolean(false), claim, others),
        _ => return Err(malformed()),
    };
    let label = match others {
        [] => name,
        [message] if name.is_none() && claim != "expect" => Some(*message),
        _ => return Err(malformed()),
    };
    let is_deferred = is_deferred || claim == "expect";
    Ok(Check { form, actual, expected, comparison, label, is_deferred })
}

fn refuse_checks_in(forms: &[Form]) -> Result<(), ProblemError> {
    forms.iter().copied().try_for_each(refuse_checks)
}

fn is_equality(name: &str) -> bool {
    matches!(name, "equal?" | "eqv?" | "eq?" | "expect")
}

/// The name that a list starts with.
pub(super) fn head_of(value: &Value) -> Option<&str> {
    value.as_pair()?.0.as_symbol()
}

fn unknown(form: Form) -> ProblemError {
    let expected = match head_of(form.value()) {
        Some("problem") => "a single problem; `annai suite` runs a suite file",
        _ => "a `define`, or a check such as `check-equal?`",
    };
    Expected(expected).at(form.place())
}
