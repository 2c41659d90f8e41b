//! Strings, symbols and characters, and the written forms of values.

use std::fmt::{self, Write};

use super::Sight::{Blind, Depth, World};
use super::numbers::number;
use super::{Builtin, MANY, Outcome, expected, index_argument, list_argument, unsupported};
use crate::data::{Atom, Number, Unique, Value, is_numeral};
use crate::engine::Stop;
use crate::host::LoadErrorKind::Expected;
use crate::host::{Context, Interruption, PAIR_BYTES};

/// Digits, which are the slowest text to make, take about 10 ms for this many.
const BYTES_BETWEEN_CHECKS: usize = 1 << 16;

pub(super) static TABLE: &[Builtin] = &[
    Depth.of("format", (1, MANY), |context, given| {
        // In Chez, a first argument of #f asks for a string.
        let given = if given[0].is_false() && given.len() > 1 { &given[1..] } else { given };
        Ok(Value::string(&format(context, string(&given[0])?, &given[1..])?))
    }),
    Blind.of("string-append", (0, MANY), |context, given| {
        let pieces: Vec<&str> = given.iter().map(string).collect::<Outcome<_>>()?;
        context.make_room(pieces.iter().map(|piece| piece.len()).sum())?;
        Ok(Value::string(&pieces.concat()))
    }),
    Blind.of("string-length", (1, 1), |_, given| Ok(string(&given[0])?.chars().count().into())),
    Blind.of("string-upcase", (1, 1), |_, given| Ok(string(&given[0])?.to_uppercase().into())),
    Blind.of("string<?", (2, 2), |_, given| Ok((string(&given[0])? < string(&given[1])?).into())),
    Blind.of("string->symbol", (1, 1), |_, given| Ok(Value::symbol(string(&given[0])?))),
    Blind.of("symbol->string", (1, 1), |_, given| match &given[0] {
        Value::Atom(atom @ (Atom::Symbol(_) | Atom::Unique(_))) => {
            Ok(Value::string(&atom.symbol_name().unwrap_or_default()))
        }
        other => Err(expected("a symbol", other)),
    }),
    Blind.of("number->string", (1, 1), |_, given| Ok(number(&given[0])?.to_string().into())),
    Blind.of("string->number", (1, 1), read_number),
    Blind.of("string->list", (1, 1), |context, given| {
        let text = string(&given[0])?;
        context.make_room(text.len() * PAIR_BYTES)?;
        context.allocated += text.len() * PAIR_BYTES;
        Ok(Value::list(text.chars().map(Value::from)))
    }),
    Blind.of("list->string", (1, 1), |_, given| {
        let characters = list_argument(&given[0])?.into_iter().map(character);
        Ok(characters.collect::<Outcome<String>>()?.into())
    }),
    Blind.of("char->integer", (1, 1), |_, given| Ok(u32::from(character(&given[0])?).into())),
    Blind.of("integer->char", (1, 1), |_, given| {
        let character = u32::try_from(index_argument(&given[0])?).ok().and_then(char::from_u32);
        character.map(Value::from).ok_or_else(|| expected("a character's code", &given[0]))
    }),
    World.of("gensym", (0, 1), |_, given| {
        let name = given.first().and_then(|name| name.as_symbol().or(string(name).ok()));
        Ok(Atom::Unique(Unique::new(name.unwrap_or("g"))).into())
    }),
];

pub(super) fn string(value: &Value) -> Outcome<&str> {
    match value {
        Value::Atom(Atom::String(text)) => Ok(text),
        _ => Err(expected("a string", value)),
    }
}

/// Text that may be a number of another kind to Racket is refused, since `#f` would be wrong.
fn read_number(context: &mut Context, given: &[Value]) -> Outcome {
    let text = string(&given[0])?;
    let marked = text.strip_prefix('#');
    let with_radix = marked.and_then(Number::split_radix);
    let (digits, radix) = with_radix.unwrap_or((text, 10));
    if Number::is_too_long(digits, radix) {
        return Err(context.meter.halt(Stop::NumberTooLarge).into());
    }
    let number =
        if radix == 10 { Number::parse(digits) } else { Number::parse_exact(digits, radix) };
    let has_exactness = marked.is_some_and(|rest| rest.starts_with(['e', 'E', 'i', 'I']));
    match number {
        Some(number) => Ok(number.into()),
        None if with_radix.is_some() || has_exactness || is_numeral(text) => {
            Err(unsupported("string->number", given))
        }
        None => Ok(false.into()),
    }
}

fn character(value: &Value) -> Outcome<char> {
    match value {
        Value::Atom(Atom::Character(character)) => Ok(*character),
        _ => Err(expected("a character", value)),
    }
}

/// Text that stays within the limits, however much a value with shared parts expands to.
struct Text<'a, 'b> {
    context: &'a mut Context<'b>,
    text: String,
    /// Whether each piece is work that the step limit sees.
    is_metered: bool,
    interruption: Option<Interruption>,
}

impl Text<'_, '_> {
    fn add(&mut self, piece: &str) -> Outcome<()> {
        let length = self.text.len() + piece.len();
        self.context.make_room(length)?;
        if length / BYTES_BETWEEN_CHECKS > self.text.len() / BYTES_BETWEEN_CHECKS {
            self.context.meter.check()?;
        }
        self.text.push_str(piece);
        if self.is_metered { self.context.tick() } else { Ok(()) }
    }
}

impl Write for Text<'_, '_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.interruption = self.add(piece).err();
        if self.interruption.is_some() { Err(fmt::Error) } else { Ok(()) }
    }
}

/// The text of an answer, made within the limits on time and memory.
pub(crate) fn written(context: &mut Context, answer: &impl fmt::Display) -> Outcome<String> {
    let mut out = Text { context, text: String::new(), is_metered: false, interruption: None };
    _ = write!(out, "{answer}");
    out.interruption.map_or(Ok(out.text), Err)
}

/// `template` with each directive, such as `~a`, replaced.
pub(crate) fn format(context: &mut Context, template: &str, values: &[Value]) -> Outcome<String> {
    let mut out = Text { context, text: String::new(), is_metered: true, interruption: None };
    let (mut characters, mut values) = (template.chars(), values.iter());
    let mut next_value = || values.next().ok_or(Expected("a value for each `~` directive"));
    while let Some(character) = characters.next() {
        let directive = (character == '~').then(|| characters.next()).flatten();
        _ = match directive.map(|directive| directive.to_ascii_lowercase()) {
            None | Some('~') => out.write_char(character),
            Some('%' | 'n') => out.write_char('\n'),
            Some('a' | 'd' | 'c') => write!(out, "{:#}", next_value()?),
            Some('s' | 'v' | 'e') => write!(out, "{}", next_value()?),
            Some(_) => return Err(Expected("only the directives ~a, ~s, ~d, ~n and ~~").into()),
        };
        out.interruption.take().map_or(Ok(()), Err)?;
    }
    Ok(out.text)
}
