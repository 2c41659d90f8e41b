//! Writes an answer into the text of its problem, and leaves the rest of that text as it is.

use std::ops::Range;

use annai_kanren::{Document, Form, ReadError, Source, Value};

use super::modules::{language_line, require_form};
use super::statement::{Statement, head_of, statements};
use crate::model::{Definition, Problem};
use crate::print::HOLE;

/// Why an answer cannot be written into a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FillError {
    /// The answer or the file is malformed.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The answer lacks this definition, or differs from its sketch outside the holes.
    #[error("the answer does not complete the sketch of `{0}`")]
    Incomplete(String),
}

/// A change to the file, in terms of its original text.
struct Edit<'a> {
    span: Range<usize>,
    pieces: Vec<Piece<'a>>,
}

enum Piece<'a> {
    Text(&'a str),
    /// A form of the answer, whose lines move with its first.
    Form(Form<'a>),
    /// A blank line, and then the indentation of this position in the file.
    Gap(usize),
}

impl Problem {
    /// The text of `file`, from which this problem was read, with `program` in its holes.
    ///
    /// Any other definitions in `program` follow the sketch that uses them. A function that only the
    /// checks imply goes before the first check. If `program` is a bare term, as in the language of
    /// a user's file, it fills the one hole. The [missing `require`](Self::missing_require) is added,
    /// with the modules that the checks and helpers lack.
    ///
    /// ```
    /// use annai_problem::Problem;
    /// use annai_kanren::Source;
    ///
    /// let file = Source::new("file", "(define (f x)  ??) ; mine\n(check-equal? (f '(1)) 1)");
    /// let filled = Problem::read(&file, &[])?.fill(&file, "(define (f x) (car x))", |_| None)?;
    /// assert_eq!(filled, "(define (f x)  (car x)) ; mine\n(check-equal? (f '(1)) 1)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fill(
        &self,
        file: &Source,
        program: &str,
        module_of: impl Fn(&str) -> Option<&'static str>,
    ) -> Result<String, FillError> {
        let sketches: Vec<&Definition> =
            self.definitions.iter().filter(|it| it.has_hole()).collect();
        let answer = Document::read(&Source::new("<answer>", as_definitions(&sketches, program)))?;
        let document = Document::read(file)?;
        let is_new = |form: &Form| !sketches.iter().any(|sketch| defines(*form, sketch.name()));
        let helpers: Vec<Form> = answer.forms().filter(is_new).collect();
        let mut completed = Vec::new();
        for sketch in &sketches {
            let form = answer.forms().find(|&form| defines(form, sketch.name()));
            completed.push(form.ok_or_else(|| incomplete(sketch))?);
        }
        let user = completed.iter().position(|form| uses_any(form.value(), &helpers)).unwrap_or(0);
        let mut edits = Vec::new();
        for (index, (sketch, completed)) in sketches.into_iter().zip(completed).enumerate() {
            let helpers = if index == user { &helpers[..] } else { &[] };
            match written(&document, sketch) {
                Some(form) => {
                    edits.extend(fillings(form, completed).ok_or_else(|| incomplete(sketch))?);
                    edits.push(after_definition(form, helpers));
                }
                None => edits.push(before_checks(file, &document, completed, helpers)),
            }
        }
        let mut missing = self.missing_for_file(file, &document).unwrap_or_default();
        missing.extend(self.missing_for_answer(file, program, module_of).unwrap_or_default());
        let require = require_form(missing);
        if let Some((require, (_, end))) = require.as_deref().zip(language_line(file.text())) {
            let pieces = vec![Piece::Text(line_ending(file.text())), Piece::Text(require)];
            edits.push(Edit { span: end..end, pieces });
        }
        Ok(apply(file.text(), edits))
    }
}

fn incomplete(sketch: &Definition) -> FillError {
    FillError::Incomplete(sketch.name().into())
}

/// `program`, or if it is a bare term, the one sketch with that term in its hole.
fn as_definitions(sketches: &[&Definition], program: &str) -> String {
    match (sketches, program.parse::<Value>()) {
        ([sketch], Ok(term)) if head_of(&term) != Some("define") => {
            let fill = |part: Value| if is_hole(&part) { term.clone() } else { part };
            sketch.value().map_atoms(|atom| fill(atom.clone().into())).to_string()
        }
        _ => program.into(),
    }
}

fn is_hole(value: &Value) -> bool {
    value.as_symbol() == Some(HOLE)
}

fn defined_name(form: Form<'_>) -> Option<&str> {
    let ("define", operands) = form.as_call()? else { return None };
    let target = operands.first()?.value();
    target.as_symbol().or_else(|| head_of(target))
}

fn defines(form: Form, name: &str) -> bool {
    defined_name(form) == Some(name)
}

fn uses_any(definition: &Value, helpers: &[Form]) -> bool {
    let mut names = definition.parts().filter_map(Value::as_symbol);
    names.any(|name| helpers.iter().any(|&helper| defines(helper, name)))
}

/// The sketch as the file has it, unless only the checks imply it.
fn written<'a>(document: &'a Document, sketch: &Definition) -> Option<Form<'a>> {
    let statements = statements(document.forms().collect()).ok()?;
    statements.into_iter().find_map(|statement| match statement {
        Statement::Definition(form) if defines(form, sketch.name()) => {
            form.value().parts().any(is_hole).then_some(form)
        }
        _ => None,
    })
}

/// An edit for each hole, unless the two differ elsewhere.
fn fillings<'a>(sketch: Form, completed: Form<'a>) -> Option<Vec<Edit<'a>>> {
    let (mut edits, mut pending) = (Vec::new(), vec![(sketch, completed)]);
    while let Some((part, filled)) = pending.pop() {
        if is_hole(part.value()) {
            edits.push(Edit { span: part.place().span(), pieces: vec![Piece::Form(filled)] });
        } else if let Some(((car, cdr), halves)) = part.as_pair().zip(filled.as_pair()) {
            pending.extend([(cdr, halves.1), (car, halves.0)]);
        } else if part.value() != filled.value() {
            return None;
        }
    }
    Some(edits)
}

/// Puts `helpers` after `definition`, and after a comment that ends its line.
fn after_definition<'a>(definition: Form, helpers: &[Form<'a>]) -> Edit<'a> {
    let place = definition.place();
    let Range { start, end } = place.span();
    let rest = place.source().text()[end..].split(['\r', '\n']).next().unwrap_or_default();
    let ends_line = rest.trim_start().chars().next().is_none_or(|next| next == ';');
    let end = if ends_line { end + rest.len() } else { end };
    let pieces = helpers.iter().flat_map(|&helper| [Piece::Gap(start), Piece::Form(helper)]);
    Edit { span: end..end, pieces: pieces.collect() }
}

/// Puts a function and its helpers before the first check, or at the end if the file has none.
fn before_checks<'a>(
    file: &'a Source,
    document: &Document,
    function: Form<'a>,
    helpers: &[Form<'a>],
) -> Edit<'a> {
    let (text, first) = (file.text(), first_with_checks(document.forms().collect()));
    let start = first.map_or(text.len(), |form| form.place().span().start);
    let forms = [function].into_iter().chain(helpers.iter().copied());
    let mut pieces: Vec<_> =
        forms.flat_map(|form| [Piece::Form(form), Piece::Gap(start)]).collect();
    if first.is_none() {
        pieces.pop();
        pieces.push(Piece::Text(line_ending(text)));
        if !last_line(text).is_empty() {
            pieces.insert(0, Piece::Text(line_ending(text)));
        }
    }
    Edit { span: start..start, pieces }
}

/// The first form that is or holds a check. Only a `module` is entered, since a definition in any
/// other group would be hidden from the checks outside it.
fn first_with_checks(mut forms: Vec<Form<'_>>) -> Option<Form<'_>> {
    let has_checks = |form: &Form| {
        let found = statements(vec![*form]).unwrap_or_default();
        found.iter().any(|statement| matches!(statement, Statement::Check(_)))
    };
    loop {
        let first = forms.into_iter().find(has_checks)?;
        match first.as_call() {
            Some(("module", operands)) => forms = operands.into_iter().skip(2).collect(),
            _ => return Some(first),
        }
    }
}

fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| edit.span.start);
    let (mut filled, mut copied, newline) = (String::new(), 0, line_ending(text));
    for Edit { span, pieces } in edits {
        filled += &text[copied..span.start];
        copied = span.end;
        for piece in pieces {
            filled += &match piece {
                Piece::Text(text) => text.into(),
                Piece::Gap(start) => newline.repeat(2) + &indentation(&text[..start]),
                Piece::Form(form) => moved(form, &filled, newline),
            };
        }
    }
    filled + &text[copied..]
}

/// The text of `form`, with its later lines indented to suit a first line that follows `before`.
fn moved(form: Form, before: &str, newline: &str) -> String {
    let place = form.place();
    if !place.text().contains('\n') {
        return place.text().into();
    }
    let (margin, separator) = (place.column() - 1, [newline, &indentation(before)].concat());
    let lines = place.text().lines().map(|line| {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        &line[spaces.min(margin)..]
    });
    let moved = lines.collect::<Vec<_>>().join(&separator);
    // A line break may lie within a string or a symbol.
    if moved.parse().as_ref() == Ok(form.value()) { moved } else { place.text().into() }
}

/// The white space that is as wide as the last line of `text`.
fn indentation(text: &str) -> String {
    last_line(text).chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect()
}

fn last_line(text: &str) -> &str {
    text.rsplit(['\r', '\n']).next().unwrap_or_default().trim_start_matches('\u{feff}')
}

/// What ends the first line of `text`.
fn line_ending(text: &str) -> &'static str {
    let rest = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    ["\r\n", "\r"].into_iter().find(|ending| rest.starts_with(ending)).unwrap_or("\n")
}
