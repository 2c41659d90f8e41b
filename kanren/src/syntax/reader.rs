//! Assembles tokens into forms, with an explicit stack so that deep nesting is safe.

use std::ops::Range;

use super::document::{Document, Node, NodeId};
use super::lexer::{Lexer, Token};
use super::{ReadError, ReadErrorKind};
use crate::data::{Source, Value};

const MAX_DEPTH: usize = 1_000_000;
/// What a number, a word or a list takes once it is read.
const BYTES_PER_WORD: usize = 200;
const MAX_WORDS: usize = 10_000_000;
/// This much text takes a few milliseconds and megabytes to read.
const BYTES_BETWEEN_CHECKS: usize = 1 << 14;

/// Something that has been opened and waits for forms.
struct Opening {
    span: Range<usize>,
    kind: OpeningKind,
}

enum OpeningKind {
    /// The list's forms are `items[first..]`, and `dot` counts all items before its `.`.
    List {
        closer: char,
        first: usize,
        dot: Option<(usize, Range<usize>)>,
    },
    Abbreviation(&'static str),
    DatumComment,
}

/// `items` holds the complete forms of the top level, then those of each open list in turn.
pub(super) struct Reader<'a> {
    source: &'a Source,
    nodes: Vec<Node>,
    items: Vec<NodeId>,
    openings: Vec<Opening>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, nodes: Vec::new(), items: Vec::new(), openings: Vec::new() }
    }

    pub(super) fn read<E: From<ReadError>>(
        mut self,
        mut check: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Document, E> {
        if self.source.text().len() > MAX_WORDS {
            // Too many words are refused before they take up memory.
            for_each_token(self.source, &mut check, |_, _| Ok(()))?;
        }
        for_each_token(self.source, check, |token, span| self.accept(token, span))?;
        Ok(self.finish()?)
    }

    fn finish(mut self) -> Result<Document, ReadError> {
        match self.openings.pop() {
            None => Ok(Document {
                source: self.source.clone(),
                nodes: self.nodes,
                top_level: self.items,
            }),
            Some(Opening { span, kind: OpeningKind::List { .. } }) => {
                Err(self.error(span, ReadErrorKind::Unclosed("list")))
            }
            Some(Opening { span, .. }) => Err(self.error(span, ReadErrorKind::MissingValue)),
        }
    }

    fn accept(&mut self, token: Token, span: Range<usize>) -> Result<(), ReadError> {
        let kind = match token {
            Token::Open(closer) => OpeningKind::List { closer, first: self.items.len(), dot: None },
            Token::Abbreviation(name) => OpeningKind::Abbreviation(name),
            Token::DatumComment => OpeningKind::DatumComment,
            Token::Dot => return self.mark_dot(span),
            Token::End if self.openings.is_empty() && !self.source.has_lang_line() => return Ok(()),
            Token::End => return Err(self.error(span, ReadErrorKind::UnsupportedHash)),
            Token::Close(closer) => return self.close_list(closer, span),
            Token::Atom(atom) => {
                let atom = self.add(span, atom.into(), None);
                self.complete(atom);
                return Ok(());
            }
        };
        if self.openings.len() == MAX_DEPTH {
            return Err(self.error(span, ReadErrorKind::TooDeep(MAX_DEPTH)));
        }
        self.openings.push(Opening { span, kind });
        Ok(())
    }

    fn mark_dot(&mut self, span: Range<usize>) -> Result<(), ReadError> {
        match self.openings.last_mut().map(|opening| &mut opening.kind) {
            Some(OpeningKind::List { first, dot: dot @ None, .. }) if *first < self.items.len() => {
                *dot = Some((self.items.len(), span));
                Ok(())
            }
            _ => Err(self.error(span, ReadErrorKind::MisplacedDot)),
        }
    }

    fn close_list(&mut self, found: char, span: Range<usize>) -> Result<(), ReadError> {
        let Some(opening) = self.openings.pop() else {
            return Err(self.error(span, ReadErrorKind::StrayCloser(found)));
        };
        let OpeningKind::List { closer: expected, first, dot } = opening.kind else {
            return Err(self.error(opening.span, ReadErrorKind::MissingValue));
        };
        if found != expected {
            let opened_on_line = self.source.place(opening.span).line();
            let kind = ReadErrorKind::WrongCloser { expected, found, opened_on_line };
            return Err(self.error(span, kind));
        }
        let mut list = match dot {
            None => self.add(span.clone(), Value::NIL, None),
            Some((count, _)) if count + 1 == self.items.len() => self.items.remove(count),
            Some((_, dot)) => return Err(self.error(dot, ReadErrorKind::MisplacedDot)),
        };
        for index in (first..self.items.len()).rev() {
            list = self.cons(self.items[index], list, span.end);
        }
        self.items.truncate(first);
        self.nodes[list as usize].span.start = opening.span.start as u32;
        self.complete(list);
        Ok(())
    }

    /// Hands a finished form to whatever waits for it.
    fn complete(&mut self, mut form: NodeId) {
        let is_prefix = |opening: &mut Opening| !matches!(opening.kind, OpeningKind::List { .. });
        while let Some(prefix) = self.openings.pop_if(is_prefix) {
            let OpeningKind::Abbreviation(name) = prefix.kind else { return };
            let end = self.nodes[form as usize].span.end as usize;
            let head = self.add(prefix.span, Value::symbol(name), None);
            let nil = self.add(end..end, Value::NIL, None);
            let tail = self.cons(form, nil, end);
            form = self.cons(head, tail, end);
        }
        self.items.push(form);
    }

    fn cons(&mut self, car: NodeId, cdr: NodeId, end: usize) -> NodeId {
        let (first, second) = (&self.nodes[car as usize], &self.nodes[cdr as usize]);
        let value = Value::cons(first.value.clone(), second.value.clone());
        self.add(first.span.start as usize..end, value, Some((car, cdr)))
    }

    fn add(
        &mut self,
        span: Range<usize>,
        value: Value,
        halves: Option<(NodeId, NodeId)>,
    ) -> NodeId {
        self.nodes.push(Node { span: span.start as u32..span.end as u32, value, halves });
        self.nodes.len() as NodeId - 1
    }

    fn error(&self, span: Range<usize>, kind: ReadErrorKind) -> ReadError {
        ReadError { place: self.source.place(span), kind }
    }
}

fn for_each_token<E: From<ReadError>>(
    source: &Source,
    mut check: impl FnMut(usize) -> Result<(), E>,
    mut visit: impl FnMut(Token, Range<usize>) -> Result<(), ReadError>,
) -> Result<(), E> {
    let (mut lexer, mut checked, mut words) = (Lexer::new(source), 0, 0);
    while let Some(token) = lexer.next_token()? {
        words += usize::from(!matches!(token, Token::Close(_) | Token::Dot));
        if words > MAX_WORDS {
            let kind = ReadErrorKind::TooManyWords(MAX_WORDS);
            return Err(ReadError { place: source.place(lexer.span()), kind }.into());
        }
        // As in Chez, what follows `#!eof` is not read.
        let is_end = matches!(token, Token::End);
        visit(token, lexer.span())?;
        if is_end {
            break;
        }
        if lexer.span().end - checked > BYTES_BETWEEN_CHECKS {
            checked = lexer.span().end;
            check(words * BYTES_PER_WORD)?;
        }
    }
    Ok(())
}
