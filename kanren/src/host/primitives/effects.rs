//! Output, errors, tests and the clock.

use std::time::{SystemTime, UNIX_EPOCH};

use super::Sight::World;
use super::text::{format, string};
use super::{Builtin, MANY, Outcome, excerpt};
use crate::data::Value;
use crate::host::{Context, LoadErrorKind, RunError};

// There is one output, so a port after the value makes no difference.
pub(super) static TABLE: &[Builtin] = &[
    World.of("display", (1, 2), |context, given| print(context, "~a", given)),
    World.of("write", (1, 2), |context, given| print(context, "~s", given)),
    World.of("newline", (0, 1), |context, _| print(context, "\n", &[])),
    World.of("printf", (1, MANY), |context, given| print(context, string(&given[0])?, &given[1..])),
    World.of("error", (1, MANY), |context, given| {
        Err(LoadErrorKind::Raised(error_message(context, given)?).into())
    }),
    World.of("exit", (0, 1), |_, given| {
        let status = given.first().map_or(0, |it| it.as_i64().unwrap_or(it.is_false().into()));
        Err(RunError::Exit(status as u8).into())
    }),
    World.of("current-milliseconds", (0, 0), |_, _| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok((now.as_millis() as i64).into())
    }),
    World.of("%note", (1, 1), |context, given| {
        context.console.flush()?;
        context.console.note(string(&given[0])?);
        Ok(Value::VOID)
    }),
    World.of("%count-failed-test", (0, 0), |context, _| {
        context.failed_tests += 1;
        Ok(Value::VOID)
    }),
];

fn print(context: &mut Context, template: &str, values: &[Value]) -> Outcome {
    let text = format(context, template, values)?;
    context.console.print(&text)?;
    Ok(Value::VOID)
}

/// Schemes differ on whether a name comes first, and on whether the message is a template.
fn error_message(context: &mut Context, given: &[Value]) -> Outcome<String> {
    let (mut words, given) = match given {
        [who, rest @ ..] if who.is_false() => (Vec::new(), rest),
        [who, rest @ ..] if who.as_symbol().is_some() => (vec![format!("{who}:")], rest),
        _ => (Vec::new(), given),
    };
    let irritants = match given.first().and_then(|message| string(message).ok()) {
        Some(template) if template.contains('~') && given.len() > 1 => {
            words.push(format(context, template, &given[1..])?);
            &[]
        }
        Some(message) => {
            words.push(message.into());
            &given[1..]
        }
        None => given,
    };
    for irritant in irritants {
        context.meter.check()?;
        words.push(excerpt(irritant));
    }
    Ok(words.join(" "))
}
