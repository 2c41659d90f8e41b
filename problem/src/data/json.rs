//! JSON and JSON Lines.
//!
//! serde checks the syntax and splits the rows, but leaves each value as text. That keeps the place
//! of every row, and integers of any size, which it would otherwise round to floats.

use std::collections::BTreeMap;

use annai_kanren::ReadErrorKind::TooDeep;
use annai_kanren::{Atom, ReadError, Value};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Table;
use super::sharing::Sharing;
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{self, Expected, Json, Read};

const MAX_DEPTH: usize = 1_000;
const FIRST_INEXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
const FLOAT: &str = "a number that a float can hold, from about 1e-323 to 1e308";
const ROW: &str = r#"an object with "output", and with "input" or an array of "args""#;

#[derive(Deserialize)]
struct Row<'a> {
    #[serde(borrow, default, deserialize_with = "present")]
    input: Option<&'a RawValue>,
    #[serde(borrow)]
    args: Option<Vec<&'a RawValue>>,
    #[serde(borrow, default, deserialize_with = "present")]
    output: Option<&'a RawValue>,
}

/// Tells a `null` from a missing key.
fn present<'a, D: Deserializer<'a>>(field: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

pub(super) fn read(table: &mut Table) -> Result<(), ProblemError> {
    if table.may_have_too_many_rows(b"{") {
        let mut count = 0;
        for_each_row(table, |table, row| table.count_row(&mut count, row.get()))?;
    }
    for_each_row(table, add_row)
}

fn for_each_row(
    table: &mut Table,
    mut visit: impl FnMut(&mut Table, &RawValue) -> Result<(), ProblemError>,
) -> Result<(), ProblemError> {
    let mut values = serde_json::Deserializer::from_str(table.text()).into_iter::<&RawValue>();
    while let Some(value) = values.next() {
        let value = value.map_err(|error| malformed(table, values.byte_offset(), &error))?;
        if value.get().starts_with('[') {
            let rows: Vec<&RawValue> =
                parse(value.get()).map_err(|it| it.at(table.place(value.get())))?;
            rows.into_iter().try_for_each(|row| visit(table, row))?;
        } else {
            visit(table, value)?;
        }
    }
    Ok(())
}

/// The error in the top-level value at `start`. A row that is cut short is only noticed at the next
/// one, so both places are given.
fn malformed(table: &Table, start: usize, error: &serde_json::Error) -> ProblemError {
    let text = table.text();
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(&text[text.len()..]);
    let noticed = table.place(&line[line.floor_char_boundary(error.column().saturating_sub(1))..]);
    let opening = table.place(text.get(start..).unwrap_or(text).trim_start());
    if opening.text().starts_with('{') && opening.line() != noticed.line() {
        describe(error).between(&noticed, &opening)
    } else {
        describe(error).at(noticed)
    }
}

/// serde's message, without its own line and column.
fn describe(error: &serde_json::Error) -> ProblemErrorKind {
    let message = error.to_string();
    Json(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into())
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, ProblemErrorKind> {
    serde_json::from_str(json).map_err(|error| describe(&error))
}

fn add_row(table: &mut Table, row: &RawValue) -> Result<(), ProblemError> {
    let (arguments, result) =
        read_row(row, &mut table.sharing).map_err(|kind| kind.at(table.place(row.get())))?;
    table.add(arguments, result, row.get());
    Ok(())
}

fn read_row(
    row: &RawValue,
    sharing: &mut Sharing,
) -> Result<(Vec<Value>, Value), ProblemErrorKind> {
    let row = row.get();
    let (arguments, output) = match row.starts_with('{').then(|| parse(row)).transpose()? {
        Some(Row { input: Some(input), args: None, output: Some(output) }) => (vec![input], output),
        Some(Row { input: None, args: Some(arguments), output: Some(output) }) => {
            (arguments, output)
        }
        _ => return Err(Expected(ROW)),
    };
    let arguments = arguments.into_iter().map(|argument| convert(argument, sharing));
    Ok((arguments.collect::<Result<_, _>>()?, convert(output, sharing)?))
}

/// An array becomes a list, and an object an association list that is sorted by key.
pub(super) fn convert(json: &RawValue, sharing: &mut Sharing) -> Result<Value, ProblemErrorKind> {
    // For each open bracket, how many values were finished before it.
    let (mut starts, mut finished) = (Vec::new(), Vec::new());
    for token in tokens(json) {
        let value = match token {
            "[" | "{" if starts.len() == MAX_DEPTH => return Err(Read(TooDeep(MAX_DEPTH))),
            "[" | "{" => {
                starts.push(finished.len());
                continue;
            }
            "]" => sharing.list(finished.drain(starts.pop().unwrap_or(0)..)),
            "}" => entries(finished.drain(starts.pop().unwrap_or(0)..), sharing),
            "true" | "false" => (token == "true").into(),
            "null" => null(),
            _ if token.starts_with('"') => sharing.atom(parse::<String>(token)?.into()),
            _ => number(token)?,
        };
        finished.push(value);
    }
    Ok(finished.pop().unwrap_or(Value::NIL))
}

/// The brackets, strings and words of a value. Its syntax is known to be sound.
fn tokens(json: &RawValue) -> impl Iterator<Item = &str> {
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
    let mut rest = json.get();
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(|byte| !is_gap(byte))?..];
        let length = match rest.as_bytes()[0] {
            b'[' | b']' | b'{' | b'}' => Some(1),
            b'"' => string_length(rest),
            _ => rest.bytes().position(|byte| is_gap(byte) || matches!(byte, b']' | b'}')),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(token)
    })
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = true;
    let closing = text.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    Some(closing? + 1)
}

/// The association list of `items`, which are keys and values in turn. The last of equal keys wins.
fn entries(mut items: impl Iterator<Item = Value>, sharing: &mut Sharing) -> Value {
    let mut sorted = BTreeMap::new();
    while let (Some(Value::Atom(Atom::String(key))), Some(value)) = (items.next(), items.next()) {
        sorted.insert(key.to_string(), value);
    }
    let entry = |(key, value): (String, _)| Value::cons(sharing.atom(Value::symbol(&key)), value);
    Value::list(sorted.into_iter().map(entry).collect::<Vec<_>>())
}

/// A whole number is an integer however it is spelled, since many programs save 3 as `3.0`.
pub(super) fn number(text: &str) -> Result<Value, ProblemErrorKind> {
    if let Ok(integer) = text.parse::<i64>() {
        return Ok(integer.into());
    }
    match text.parse::<f64>() {
        Ok(float) if is_out_of_range(float, text) => Err(Expected(FLOAT)),
        Ok(float) if float.fract() == 0.0 && float.abs() < FIRST_INEXACT_INTEGER => {
            Ok((float as i64).into())
        }
        _ => text.parse().map_err(|error: ReadError| Read(error.kind)),
    }
}

/// Whether `text` has been rounded to infinity or to zero. An integer is never rounded.
fn is_out_of_range(float: f64, text: &str) -> bool {
    let mut mantissa = text.bytes().take_while(|byte| !byte.eq_ignore_ascii_case(&b'e'));
    (float.is_infinite() && text.contains(['.', 'e', 'E']))
        || (float == 0.0 && mantissa.any(|digit| matches!(digit, b'1'..=b'9')))
}

pub(super) fn null() -> Value {
    Value::symbol("null")
}
