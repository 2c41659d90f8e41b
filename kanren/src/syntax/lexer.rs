//! Splits text into tokens, passing over white space, comments and `#lang` lines.

use std::ops::Range;

use super::{ReadError, ReadErrorKind};
use crate::data::{Atom, CHARACTER_NAMES, Number, Source, is_delimiter, is_numeral, is_plain};

const LINE_COMMENTS: [&str; 5] = [";", "#lang", "#!racket", "#!/", "#! "];
/// These mark a file's dialect. Any other `#!` word is an unsupported value.
const DIALECTS: [&str; 3] = ["#!r6rs", "#!r7rs", "#!chezscheme"];

pub(super) enum Token {
    /// An opening bracket, with the closer that it needs.
    Open(char),
    Close(char),
    Dot,
    /// A mark such as `'`, with the name of the form that it abbreviates.
    Abbreviation(&'static str),
    /// `#;`
    DatumComment,
    /// `#!eof`
    End,
    Atom(Atom),
}

/// `start..position` is the token being read, and both lie on character boundaries.
pub(super) struct Lexer<'a> {
    source: &'a Source,
    start: usize,
    position: usize,
    /// How many `#|` are not closed yet.
    pub(super) open_comments: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, start: 0, position: 0, open_comments: 0 }
    }

    /// The bytes of the latest token.
    pub(super) fn span(&self) -> Range<usize> {
        self.start..self.position
    }

    pub(super) fn next_token(&mut self) -> Result<Option<Token>, ReadError> {
        self.skip_blanks()?;
        let Some(first) = self.advance() else { return Ok(None) };
        Ok(Some(match first {
            '(' => Token::Open(')'),
            '[' => Token::Open(']'),
            '{' => Token::Open('}'),
            ')' | ']' | '}' => Token::Close(first),
            '\'' => Token::Abbreviation("quote"),
            '`' => Token::Abbreviation("quasiquote"),
            ',' if self.accept("@") => Token::Abbreviation("unquote-splicing"),
            ',' => Token::Abbreviation("unquote"),
            '"' => Token::Atom(self.string()?),
            '#' if self.accept("'") => Token::Abbreviation("syntax"),
            '#' if self.accept("`") => Token::Abbreviation("quasisyntax"),
            '#' if self.accept(",@") => Token::Abbreviation("unsyntax-splicing"),
            '#' if self.accept(",") => Token::Abbreviation("unsyntax"),
            '#' if self.accept_word("!eof") => Token::End,
            '#' if self.accept(";") => Token::DatumComment,
            '#' if self.accept("\\") => Token::Atom(self.character()?),
            '#' if self.accept(":") => Token::Atom(Atom::Keyword(self.word()?.into())),
            '#' if !self.rest().starts_with('%') => Token::Atom(self.hash_literal()?),
            _ => self.symbol_or_number()?,
        }))
    }

    fn rest(&self) -> &'a str {
        &self.source.text()[self.position..]
    }

    fn advance(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.position += character.len_utf8();
        Some(character)
    }

    fn accept(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.position += text.len();
        }
        found
    }

    fn accept_word(&mut self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| after.chars().next().is_none_or(is_delimiter))
            && self.accept(word)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !keep(character)).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    fn error(&self, span: Range<usize>, kind: ReadErrorKind) -> ReadError {
        ReadError { place: self.source.place(span), kind }
    }

    fn unclosed(&self, what: &'static str) -> ReadError {
        self.error(self.start..self.start + 1, ReadErrorKind::Unclosed(what))
    }

    fn skip_blanks(&mut self) -> Result<(), ReadError> {
        loop {
            self.take_while(|character| character.is_whitespace() || character == '\u{feff}');
            self.start = self.position;
            if !self.rest().starts_with([';', '#']) {
                return Ok(());
            } else if LINE_COMMENTS.iter().any(|opening| self.accept(opening)) {
                self.take_while(|character| !matches!(character, '\n' | '\r'));
            } else if self.accept("#|") {
                self.open_comments = 1;
                self.skip_block_comments()?;
            } else if !DIALECTS.iter().any(|dialect| self.accept(dialect)) {
                return Ok(());
            }
        }
    }

    pub(super) fn skip_block_comments(&mut self) -> Result<(), ReadError> {
        while self.open_comments > 0 {
            if self.accept("|#") {
                self.open_comments -= 1;
            } else if self.accept("#|") {
                self.open_comments += 1;
            } else if self.advance().is_none() {
                return Err(self.unclosed("comment"));
            }
        }
        Ok(())
    }

    fn symbol_or_number(&mut self) -> Result<Token, ReadError> {
        self.position = self.start;
        let name = self.word()?;
        let written = &self.source.text()[self.span()];
        if written == "." {
            return Ok(Token::Dot);
        }
        self.check_digits(written, 10)?;
        match Number::parse(written) {
            Some(number) => Ok(Token::Atom(Atom::Number(number))),
            None if is_numeral(written) => {
                Err(self.error(self.span(), ReadErrorKind::UnsupportedNumber))
            }
            None => Ok(Token::Atom(Atom::Symbol(name.into()))),
        }
    }

    fn check_digits(&self, written: &str, radix: u32) -> Result<(), ReadError> {
        if Number::is_too_long(written, radix) {
            return Err(self.error(self.span(), ReadErrorKind::NumberTooLong(Number::MAX_DIGITS)));
        }
        Ok(())
    }

    /// Reads up to a delimiter, taking `|...|` and a character after `\` literally.
    fn word(&mut self) -> Result<String, ReadError> {
        let mut name = String::new();
        loop {
            name.push_str(self.take_while(is_plain));
            if self.accept("|") {
                name.push_str(self.take_while(|character| character != '|'));
                self.advance().ok_or_else(|| self.unclosed("`|`"))?;
            } else if self.accept("\\") {
                name.push(self.advance().ok_or_else(|| self.unclosed("`\\`"))?);
            } else if self.rest().starts_with(|next| !is_delimiter(next)) {
                let span = self.position..self.position + 1;
                return Err(self.error(span, ReadErrorKind::ControlCharacter));
            } else {
                return Ok(name);
            }
        }
    }

    fn hash_literal(&mut self) -> Result<Atom, ReadError> {
        let word = self.take_while(|character| !is_delimiter(character)).to_ascii_lowercase();
        self.check_digits(word.get(1..).unwrap_or_default(), 16)?;
        let exact = |(digits, radix)| Number::parse_exact(digits, radix).map(Atom::Number);
        let atom = match word.split_at_checked(1) {
            Some(("t", "" | "rue")) => Some(Atom::Boolean(true)),
            Some(("f", "" | "alse")) => Some(Atom::Boolean(false)),
            // The Reasoned Schemer prints these two goals so. In Racket, `#s(` starts a structure.
            Some(("s", "")) if !self.rest().starts_with('(') => {
                Some(Atom::Symbol("succeed".into()))
            }
            Some(("u", "")) => Some(Atom::Symbol("fail".into())),
            _ => Number::split_radix(&word).and_then(exact),
        };
        let span = self.start..self.position.max(self.start + 2);
        atom.ok_or_else(|| self.error(span, ReadErrorKind::UnsupportedHash))
    }

    fn character(&mut self) -> Result<Atom, ReadError> {
        let from = self.position;
        let first = self.advance();
        if first.is_some_and(|first| !is_delimiter(first)) {
            self.take_while(|character| !is_delimiter(character));
        }
        let name = &self.source.text()[from..self.position];
        let single = first.filter(|first| first.len_utf8() == name.len());
        let named = || CHARACTER_NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
        let coded = || decode(name.strip_prefix(['x', 'u', 'U'])?, 16);
        let character = single.or_else(named).or_else(coded).map(Atom::Character);
        character.ok_or_else(|| self.error(self.span(), ReadErrorKind::UnknownCharacter))
    }

    fn string(&mut self) -> Result<Atom, ReadError> {
        let mut text = String::new();
        loop {
            match self.advance().ok_or_else(|| self.unclosed("string"))? {
                '"' => return Ok(Atom::String(text.into())),
                '\\' if self.accept("\r\n") || self.accept("\n") => {}
                '\\' => text.push(self.escape()?),
                // A string that spans lines means the same whichever line ending the file has.
                '\r' if self.accept("\n") => text.push('\n'),
                character => text.push(character),
            }
        }
    }

    fn escape(&mut self) -> Result<char, ReadError> {
        let backslash = self.position - 1;
        let character = match self.advance().ok_or_else(|| self.unclosed("string"))? {
            literal @ ('"' | '\\' | '\'' | '|') => Some(literal),
            'a' => Some('\x07'),
            'b' => Some('\x08'),
            't' => Some('\t'),
            'n' => Some('\n'),
            'v' => Some('\x0b'),
            'f' => Some('\x0c'),
            'r' => Some('\r'),
            'e' => Some('\x1b'),
            'x' => self.hexadecimal_escape(),
            'u' => self.code_point(4, 16),
            'U' => self.code_point(8, 16),
            '0'..='7' => {
                self.position -= 1;
                self.code_point(3, 8)
            }
            _ => None,
        };
        character.ok_or_else(|| self.error(backslash..self.position, ReadErrorKind::UnknownEscape))
    }

    /// Chez ends this escape with a semicolon, and Racket after two digits.
    fn hexadecimal_escape(&mut self) -> Option<char> {
        let from = self.position;
        let digits = self.take_while(|character| character.is_ascii_hexdigit());
        if self.accept(";") {
            return decode(digits, 16);
        }
        self.position = from;
        self.code_point(2, 16)
    }

    fn code_point(&mut self, most_digits: usize, radix: u32) -> Option<char> {
        let rest = self.rest();
        let count =
            rest.chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
        self.position += count;
        decode(&rest[..count], radix)
    }
}

fn decode(digits: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
