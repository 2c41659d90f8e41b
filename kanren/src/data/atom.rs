//! Everything that is not a pair, with its written form and its order.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Number, Object, is_numeral};

/// The characters that are written by name. The first name of a character is the one printed.
pub(crate) const CHARACTER_NAMES: [(&str, char); 12] = [
    ("nul", '\0'),
    ("null", '\0'),
    ("backspace", '\x08'),
    ("tab", '\t'),
    ("newline", '\n'),
    ("linefeed", '\n'),
    ("vtab", '\x0b'),
    ("page", '\x0c'),
    ("return", '\r'),
    ("space", ' '),
    ("rubout", '\x7f'),
    ("delete", '\x7f'),
];

/// The types that a variable can be constrained to. `Any` is also the type of all other atoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AtomType {
    Any,
    Number,
    String,
    Symbol,
}

impl AtomType {
    pub(crate) const ALL: [Self; 4] = [Self::Any, Self::Number, Self::String, Self::Symbol];

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self::ALL[bits as usize & 3]
    }
}

/// Whether `character` ends a symbol or number. As in Racket, a byte-order mark counts as a space.
pub(crate) fn is_delimiter(character: char) -> bool {
    character.is_whitespace() || "()[]{}\",'`;\u{feff}".contains(character)
}

/// Whether `character` can stand in a symbol without being quoted.
pub(crate) fn is_plain(character: char) -> bool {
    !(is_delimiter(character) || character.is_control() || matches!(character, '|' | '\\'))
}

/// An s-expression without parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// The empty list.
    Nil,
    /// `#t` or `#f`.
    Boolean(bool),
    /// A number of any kind.
    Number(Number),
    /// A character, such as `#\a`.
    Character(char),
    /// A string, compared by its text.
    String(Arc<str>),
    /// A symbol.
    Symbol(Arc<str>),
    /// A keyword, such as `#:key`.
    Keyword(Arc<str>),
    /// A symbol that no text can spell.
    Unique(Unique),
    /// A logic variable that an answer leaves open, written `_.0`, `_.1` and so on.
    Unknown(u32),
    /// What only a running program can make, such as a procedure.
    Object(Object),
}

/// What `gensym` makes: a symbol that equals only its own clones, whatever its name.
#[derive(Clone, Debug)]
pub struct Unique(Arc<String>);

impl Unique {
    /// A new symbol. The name is only for printing.
    pub fn new(name: &str) -> Self {
        Self(Arc::new(name.to_owned()))
    }
}

impl PartialEq for Unique {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Unique {}

impl Hash for Unique {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Atom {
    /// The name under which a symbol or an unknown is sorted.
    pub(crate) fn symbol_name(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Symbol(name) => Some(Cow::Borrowed(name)),
            Self::Unique(unique) => Some(Cow::Borrowed(&unique.0)),
            Self::Unknown(_) => Some(Cow::Owned(self.to_string())),
            _ => None,
        }
    }

    /// The size of the text or the digits that the atom points to.
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Number(number) => number.payload_bytes(),
            Self::String(text) | Self::Symbol(text) | Self::Keyword(text) => text.len(),
            Self::Unique(unique) => unique.0.len(),
            _ => 0,
        }
    }

    /// The order in which answers list their constraints.
    pub(crate) fn print_order(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank()).then_with(|| match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.cmp(right),
            (Self::Character(left), Self::Character(right)) => left.cmp(right),
            (Self::String(left), Self::String(right))
            | (Self::Keyword(left), Self::Keyword(right)) => left.cmp(right),
            (Self::Unknown(left), Self::Unknown(right)) => textual_order(*left, *right),
            _ => self.symbol_name().cmp(&other.symbol_name()),
        })
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Number(_) => 0,
            Self::String(_) => 1,
            Self::Symbol(_) | Self::Unique(_) | Self::Unknown(_) => 2,
            Self::Character(_) => 3,
            Self::Keyword(_) => 4,
            Self::Boolean(false) => 5,
            Self::Boolean(true) => 6,
            Self::Nil => 7,
            Self::Object(_) => 8,
        }
    }
}

/// Compares two numbers as their decimal texts compare, so 10 precedes 2.
fn textual_order(left: u32, right: u32) -> Ordering {
    let padded = |number: u32| {
        let digits = number.checked_ilog10().unwrap_or(0);
        (u64::from(number) * 10_u64.pow(9 - digits), digits)
    };
    padded(left).cmp(&padded(right))
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(character) if out.alternate() => out.write_char(*character),
            Self::String(text) | Self::Symbol(text) if out.alternate() => out.write_str(text),
            Self::Object(object) => object.0.fmt(out),
            Self::Nil => out.write_str("()"),
            Self::Boolean(true) => out.write_str("#t"),
            Self::Boolean(false) => out.write_str("#f"),
            Self::Number(number) => number.fmt(out),
            Self::Character(character) => write_character(*character, out),
            Self::String(text) => write_string(text, out),
            Self::Symbol(name) => write_symbol(name, out),
            Self::Keyword(name) => out.write_str("#:").and_then(|()| write_symbol(name, out)),
            Self::Unique(unique) => write_symbol(&unique.0, out),
            Self::Unknown(number) => write!(out, "_.{number}"),
        }
    }
}

fn write_character(character: char, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    match CHARACTER_NAMES.iter().find(|(_, named)| *named == character) {
        Some((name, _)) => write!(out, "#\\{name}"),
        None if character.is_control() => write!(out, "#\\u{:04X}", u32::from(character)),
        None => write!(out, "#\\{character}"),
    }
}

fn write_string(text: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            '\n' => out.write_str("\\n")?,
            '\r' => out.write_str("\\r")?,
            '\t' => out.write_str("\\t")?,
            _ if character.is_control() => write!(out, "\\u{:04X}", u32::from(character))?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

/// Writes the name so that it reads back as the same symbol, here and in Racket.
fn write_symbol(name: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let misleading = name.is_empty()
        || name == "."
        || (name.starts_with('#') && !name.starts_with("#%"))
        || is_numeral(name);
    if misleading || !name.chars().all(is_plain) {
        write!(out, "|{}|", name.replace('|', "|\\||"))
    } else {
        out.write_str(name)
    }
}
