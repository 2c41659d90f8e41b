//! Breaks expressions into lines as a Racket programmer would.

use std::iter::repeat_n;

use annai_kanren::{Atom, Value};

const LINE_WIDTH: usize = 80;

/// No line is indented further, so that the output stays linear in the depth.
const MAX_INDENT: usize = 40;

/// A first operand moves to the next line when there is less room than this to start it.
const MIN_ROOM: usize = 8;

/// The expression that evaluates to `value`, on one line.
pub(crate) fn literal(value: &Value) -> String {
    if evaluates_to_itself(value) { value.to_string() } else { format!("'{value}") }
}

/// Whether `value` needs no quote.
pub fn evaluates_to_itself(value: &Value) -> bool {
    use Atom::{Boolean, Character, Number, String};
    matches!(value, Value::Atom(Boolean(_) | Character(_) | Number(_) | String(_)))
}

/// How a list that is too long for its line is broken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The operands line up under the first one.
    Call,
    /// Two items share the first line, and the body is indented by two.
    Binder,
    /// The same with three items, as in a named `let`.
    NamedBinder,
    /// All items line up under the first one.
    Column,
}

impl Shape {
    /// The shape of a form, given its head and whether its first operand is a name.
    pub fn of(head: &str, is_named: bool) -> Self {
        const BINDERS: &str = "define define-values lambda λ let let* letrec let-values let*-values \
            local case when unless match match* match-define match-let match-let*";
        match head {
            "let" if is_named => Self::NamedBinder,
            "for/fold" | "for*/fold" => Self::NamedBinder,
            _ if head.starts_with("for/") || head.starts_with("for*/") => Self::Binder,
            _ if BINDERS.split(' ').any(|binder| binder == head) => Self::Binder,
            _ => Self::Call,
        }
    }
}

enum Token {
    /// `width` is that of the whole list on one line.
    Open {
        bracket: String,
        shape: Shape,
        width: usize,
    },
    Word(String),
    Close(&'static str),
}

/// An expression, written from left to right.
#[derive(Default)]
pub struct Tokens {
    tokens: Vec<Token>,
    /// For each list that is open, the index of its token and the width before it.
    open: Vec<(usize, usize)>,
    /// The width of all tokens on one line.
    pub(super) width: usize,
    /// The quotation marks that the next token starts with.
    pub(super) prefix: String,
}

impl Tokens {
    /// Starts a form with `bracket`.
    pub fn open(&mut self, bracket: &str, shape: Shape) {
        let bracket = std::mem::take(&mut self.prefix) + bracket;
        self.count_space();
        self.open.push((self.tokens.len(), self.width));
        self.width += bracket.len();
        self.tokens.push(Token::Open { bracket, shape, width: 0 });
    }

    /// Adds a whole expression.
    pub(super) fn append(&mut self, other: &Self) {
        for token in &other.tokens {
            match token {
                Token::Open { bracket, shape, width } => {
                    self.open(bracket, *shape);
                    if *width >= LINE_WIDTH {
                        self.force_break();
                    }
                }
                Token::Word(word) => self.word(word.clone()),
                Token::Close(_) => self.close(),
            }
        }
    }

    /// Adds text that is never broken.
    pub fn word(&mut self, word: String) {
        let word = std::mem::take(&mut self.prefix) + &word;
        self.count_space();
        self.width += word.chars().count();
        self.tokens.push(Token::Word(word));
    }

    /// Makes all lists that are open too long for one line.
    pub fn force_break(&mut self) {
        self.width += LINE_WIDTH;
    }

    /// Ends the innermost open form.
    pub fn close(&mut self) {
        let Some((index, start)) = self.open.pop() else { return };
        self.width += 1;
        if let Token::Open { bracket, width, .. } = &mut self.tokens[index] {
            *width = self.width - start;
            let closer = match bracket.chars().next_back() {
                Some('[') => "]",
                Some('{') => "}",
                _ => ")",
            };
            self.tokens.push(Token::Close(closer));
        }
    }

    /// Writes the expression that evaluates to `value`, where `quote` is the name of that form.
    pub fn literal(&mut self, value: &Value, quote: impl FnOnce() -> String) {
        if evaluates_to_itself(value) {
            return self.word(literal(value));
        }
        match (quote(), value) {
            (quote, _) if quote != "quote" => {
                self.open("(", Shape::Call);
                self.word(quote);
                self.datum("(", value);
                self.close();
            }
            (_, Value::Atom(_)) => self.word(literal(value)),
            (_, Value::Pair(_)) => self.datum("'(", value),
        }
    }

    fn datum(&mut self, mut bracket: &'static str, value: &Value) {
        // Each entry is an item, or else the rest of a list that is open.
        let mut pending = vec![(value, true)];
        while let Some((value, is_item)) = pending.pop() {
            match value.as_pair() {
                Some((item, rest)) => {
                    if is_item {
                        self.open(std::mem::replace(&mut bracket, "("), Shape::Column);
                    }
                    pending.extend([(rest, false), (item, true)]);
                }
                None if is_item => self.word(value.to_string()),
                None => {
                    if !value.is_nil() {
                        self.word(format!(". {value}"));
                    }
                    self.close();
                }
            }
        }
    }

    fn count_space(&mut self) {
        self.width +=
            usize::from(matches!(self.tokens.last(), Some(Token::Word(_) | Token::Close(_))));
    }
}

/// A list that is being written. Its later lines start at `indent`.
struct List {
    shape: Shape,
    fits: bool,
    indent: usize,
    items: usize,
}

/// Text under construction, whose last line holds `column` characters.
#[derive(Default)]
pub(super) struct Layout {
    text: String,
    column: usize,
}

impl Layout {
    /// Adds text as it is.
    pub(super) fn verbatim(&mut self, text: &str) {
        for character in text.chars() {
            self.column = if matches!(character, '\n' | '\r') { 0 } else { self.column + 1 };
        }
        self.text.push_str(text);
    }

    /// Adds an expression, whose lists are broken where they do not fit.
    pub(super) fn expression(&mut self, tokens: &Tokens) {
        let mut lists: Vec<List> = Vec::new();
        let mut after_word = false;
        for token in &tokens.tokens {
            match token {
                Token::Open { bracket, shape, width } => {
                    self.separate(lists.last_mut(), *width, false);
                    let fits = self.has_room(*width);
                    self.verbatim(bracket);
                    let indent = self.column
                        + usize::from(matches!(shape, Shape::Binder | Shape::NamedBinder));
                    lists.push(List { shape: *shape, fits, indent, items: 0 });
                }
                Token::Word(word) => {
                    self.separate(lists.last_mut(), word.chars().count(), after_word);
                    self.verbatim(word);
                }
                Token::Close(bracket) => {
                    lists.pop();
                    self.verbatim(bracket);
                }
            }
            after_word = matches!(token, Token::Word(_));
        }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    /// Writes the space or line break that comes before the next item of `list`.
    fn separate(&mut self, list: Option<&mut List>, width: usize, between_words: bool) {
        let Some(list) = list else { return };
        list.items += 1;
        if list.items == 1 {
            return;
        }
        let follows_head = list.items == 2 && list.shape != Shape::Column
            || list.items == 3 && list.shape == Shape::NamedBinder;
        let stays = if follows_head {
            list.indent <= MAX_INDENT || self.has_room(1 + width.min(MIN_ROOM))
        } else {
            between_words && self.has_room(1 + width)
        };
        if list.fits || stays {
            self.verbatim(" ");
        } else {
            self.new_line(list.indent);
        }
        if follows_head && list.shape == Shape::Call {
            list.indent = self.column;
        }
    }

    pub(super) fn has_room(&self, width: usize) -> bool {
        self.column + width < LINE_WIDTH
    }

    fn new_line(&mut self, indent: usize) {
        let indent = indent.min(MAX_INDENT);
        self.text.push('\n');
        self.text.extend(repeat_n(' ', indent));
        self.column = indent;
    }
}
