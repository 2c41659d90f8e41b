//! The terms of one candidate as short texts.

use std::fmt::Write;

use annai_kanren::{Atom, CandidateView, Constraint, Identity, Shape, TermView, Value};
use indexmap::IndexSet;

const ELLIPSIS: &str = "…";
const MAX_PROGRAM_BYTES: usize = 1000;
const MAX_ARGUMENT_BYTES: usize = 160;
const MAX_CONSTRAINTS: usize = 8;

/// A candidate's partial program and its first constraints, which `omitted` others follow.
pub struct Caption {
    pub program: String,
    /// Each with the number of the goal that it may name.
    pub constraints: Vec<(String, Option<usize>)>,
    pub omitted: usize,
}

impl Caption {
    pub fn of(candidate: &CandidateView, has_oracles: bool) -> Self {
        let (mut writer, mut program) = (TermWriter::default(), String::new());
        let term = if has_oracles { fillings(candidate.program()) } else { candidate.program() };
        writer.write(&mut program, term, MAX_PROGRAM_BYTES);
        let shown = candidate.constraints().take(MAX_CONSTRAINTS);
        let constraints: Vec<_> =
            shown.map(|it| (writer.constraint(it), goal_of(it).filter(|_| has_oracles))).collect();
        Self { program, omitted: candidate.constraints().len() - constraints.len(), constraints }
    }
}

/// The term of `scheme` is a count of examples given up, and then the filling of each hole.
fn fillings(term: TermView<'_>) -> TermView<'_> {
    let Shape::Pair(_, all) = term.shape() else { return term };
    match all.shape() {
        Shape::Pair(only, rest) if rest.as_atom() == Some(Atom::Nil) => only,
        _ => all,
    }
}

fn goal_of(constraint: Constraint) -> Option<usize> {
    constraint.arguments().find_map(|it| Value::from(it.as_atom()?).as_i64()?.try_into().ok())
}

pub fn answer_text(value: &Value) -> String {
    let mut text = value.to_string();
    shorten(&mut text, MAX_PROGRAM_BYTES);
    text
}

/// What is left to write.
enum Piece<'a> {
    Term(TermView<'a>),
    /// The items of a list after its first, and its closing bracket.
    Tail(TermView<'a>),
}

/// Writes variables as `?1`, `?2` and so on, by their position in `variables`.
#[derive(Default)]
struct TermWriter {
    variables: IndexSet<Identity>,
}

impl TermWriter {
    fn constraint(&mut self, constraint: Constraint) -> String {
        let mut text = format!("({}", constraint.site().name().trim_start_matches("call "));
        for argument in constraint.arguments() {
            text.push(' ');
            self.write(&mut text, argument, MAX_ARGUMENT_BYTES);
        }
        text + ")"
    }

    /// Adds the first `bytes` of `term` to `text`.
    fn write(&mut self, text: &mut String, term: TermView, bytes: usize) {
        let most_bytes = text.len() + bytes;
        let mut pending = vec![Piece::Term(term)];
        while let Some(piece) = pending.pop().filter(|_| text.len() <= most_bytes) {
            let (Piece::Term(term) | Piece::Tail(term)) = piece;
            match (piece, term.shape()) {
                (Piece::Term(_), Shape::Pair(head, tail)) => {
                    text.push('(');
                    pending.extend([Piece::Tail(tail), Piece::Term(head)]);
                }
                (Piece::Tail(_), Shape::Pair(head, tail)) => {
                    text.push(' ');
                    pending.extend([Piece::Tail(tail), Piece::Term(head)]);
                }
                (Piece::Term(_), _) => self.write_leaf(text, term),
                (Piece::Tail(_), _) => self.close_list(text, term),
            }
        }
        shorten(text, most_bytes);
    }

    fn close_list(&mut self, text: &mut String, end: TermView) {
        if end.as_atom() != Some(Atom::Nil) {
            text.push_str(" . ");
            self.write_leaf(text, end);
        }
        text.push(')');
    }

    fn write_leaf(&mut self, text: &mut String, leaf: TermView) {
        _ = match leaf.as_atom() {
            Some(atom) => write!(text, "{atom}"),
            None => write!(text, "?{}", 1 + self.variables.insert_full(leaf.identity()).0),
        };
    }
}

pub fn shorten(text: &mut String, most_bytes: usize) {
    if text.len() > most_bytes {
        text.truncate(text.floor_char_boundary(most_bytes));
        text.push_str(ELLIPSIS);
    }
}
