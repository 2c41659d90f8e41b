//! Puts fillings into the text of a definition. It stays as written, except that a list on one line
//! which its fillings make too long is broken as a whole.

use std::collections::BTreeMap;
use std::ops::Range;

use annai_kanren::{Document, Form, Source};

use super::HOLE;
use super::layout::{Layout, Shape, Tokens};

const BRACKETS: [char; 3] = ['(', '[', '{'];
const QUOTES: [&str; 4] = ["'", "`", ",", ",@"];

/// A definition, with the filling of each hole by its offset, and the offsets of its line breaks.
struct Completion<'a> {
    text: &'a str,
    fillings: BTreeMap<usize, Tokens>,
    breaks: Vec<usize>,
    layout: Layout,
    /// The text is in `layout` up to this offset.
    written: usize,
}

/// `text`, with what `filling` gives for each hole. It is asked in order, with the hole's offset.
pub fn complete(text: &str, mut filling: impl FnMut(usize) -> Option<Tokens>) -> Option<String> {
    let document = Document::read(&Source::new("<definition>", text)).ok()?;
    let definition = document.only_form().ok()?;
    let offsets = holes(definition).map(|hole| hole.start);
    let fillings = offsets.map(|offset| Some((offset, filling(offset)?))).collect::<Option<_>>()?;
    let breaks = text.match_indices(['\n', '\r']).map(|(offset, _)| offset).collect();
    let mut completion =
        Completion { text, fillings, breaks, layout: Layout::default(), written: 0 };
    let mut pending = vec![definition];
    while let Some(form) = pending.pop() {
        if completion.is_on_one_line(form.place().span()) {
            completion.write(form);
        } else {
            pending.extend(items(form).into_iter().rev());
        }
    }
    completion.copy_to(text.len());
    Some(completion.layout.finish().replace("\r\n", "\n").replace('\r', "\n"))
}

fn holes(form: Form<'_>) -> impl Iterator<Item = Range<usize>> {
    form.parts().filter(|part| part.as_symbol() == Some(HOLE)).map(|hole| hole.place().span())
}

/// The items of a list, and what follows its dot.
fn items(list: Form<'_>) -> Vec<Form<'_>> {
    let (mut items, mut rest) = (Vec::new(), list);
    while let Some((item, tail)) = rest.as_pair() {
        items.push(item);
        rest = tail;
    }
    items.extend((!items.is_empty() && !rest.value().is_nil()).then_some(rest));
    items
}

/// What remains to be turned into tokens.
enum Task<'a> {
    Form(Form<'a>),
    /// The end of a list, with the offset of its bracket.
    Close(usize),
}

impl Completion<'_> {
    fn is_on_one_line(&self, span: Range<usize>) -> bool {
        let line = |offset| self.breaks.partition_point(|&other| other < offset);
        line(span.start) == line(span.end)
    }

    fn copy_to(&mut self, offset: usize) {
        self.layout.verbatim(self.text.get(self.written..offset).unwrap_or_default());
        self.written = offset;
    }

    /// Writes up to the last hole of a form that stands on one line.
    fn write(&mut self, form: Form) {
        let (span, holes): (_, Vec<_>) = (form.place().span(), holes(form).collect());
        if holes.is_empty() {
            return;
        }
        self.copy_to(span.start);
        let growth =
            |hole: &Range<usize>| self.fillings[&hole.start].width.saturating_sub(hole.len());
        let growth: usize = holes.iter().map(growth).sum();
        if growth > 0 && !self.layout.has_room(form.place().text().chars().count() + growth) {
            self.layout.expression(&self.tokens(form));
            self.written = span.end;
            return;
        }
        for hole in holes {
            self.copy_to(hole.start);
            self.layout.expression(&self.fillings[&hole.start]);
            self.written = hole.end;
        }
    }

    /// The tokens of a form and its fillings. A dot or a comment between items becomes a word.
    fn tokens(&self, form: Form) -> Tokens {
        let (mut tokens, mut read) = (Tokens::default(), form.place().span().start);
        let mut pending = vec![Task::Form(form)];
        while let Some(task) = pending.pop() {
            let next = match task {
                Task::Form(form) => form.place().span().start,
                Task::Close(offset) => offset,
            };
            let between = self.text.get(read..next).unwrap_or_default().trim();
            if !between.is_empty() {
                tokens.word(between.into());
            }
            read = match task {
                Task::Form(form) => self.begin(form, &mut tokens, &mut pending),
                Task::Close(offset) => {
                    tokens.close();
                    offset + 1
                }
            };
        }
        tokens
    }

    /// Adds the start of `form`, leaves tasks for the rest, and returns the offset that it has reached.
    fn begin<'a>(&self, form: Form<'a>, tokens: &mut Tokens, pending: &mut Vec<Task<'a>>) -> usize {
        let (Range { start, end }, items) = (form.place().span(), items(form));
        let text = &self.text[start..end];
        match (self.fillings.get(&start), &items[..]) {
            (_, []) if QUOTES.contains(&text) => tokens.prefix.push_str(text),
            (Some(filling), []) => tokens.append(filling),
            (_, []) => tokens.word(text.into()),
            (_, [head, operands @ ..]) => {
                let bracket = if text.starts_with(BRACKETS) { &text[..1] } else { "" };
                if !bracket.is_empty() {
                    let is_named = operands.first().is_some_and(|it| it.as_symbol().is_some());
                    let name = head.as_symbol().filter(|&name| bracket == "(" && name != HOLE);
                    tokens.open(bracket, name.map_or(Shape::Column, |it| Shape::of(it, is_named)));
                    pending.push(Task::Close(end - 1));
                }
                pending.extend(items.iter().rev().copied().map(Task::Form));
                return start + bracket.len();
            }
        }
        end
    }
}
