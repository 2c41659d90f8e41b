//! One cell of a CSV file.

use annai_kanren::{Atom, Document, Form, Source, Value};

use super::sharing::Sharing;
use super::{json, python};
use crate::error::ProblemErrorKind::{self, Expected, Read};
use crate::model::refuse_syntax;

const NUMBER: &str = "a number such as -1200 or 2.5, with no separator or unit; \
                      write text as \"\"\"text\"\"\"";
const ONE_VALUE: &str = "one value; write a list as (a b), and text as \"\"\"a b\"\"\"";
const NOT_MISSING: &str = "a value, and this marks a missing or infinite number; \
                           write a symbol as |NA|, and infinity as +inf.0";
const PLAIN_DATA: &str = "JSON, or Python's lists, tuples, strings, numbers and dictionaries \
                          with strings for keys";
/// What spreadsheets and data libraries write in place of a number, besides `inf` and `nan`.
const MISSING: [&str; 8] = ["NA", "N/A", "n/a", "<NA>", "NaT", "∞", "+∞", "-∞"];

/// The JSON, the Python literal or the s-expression in a cell.
pub(super) fn read(cell: &str, sharing: &mut Sharing) -> Result<Value, ProblemErrorKind> {
    let text = cell.trim();
    let items = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // Lists of integers fill the largest files, and the reader takes twice as long over them.
    if let Some(list) = items.and_then(|items| sharing.integers(items.split_ascii_whitespace())) {
        return Ok(list);
    }
    if let Some(value) = named_value(text)? {
        return Ok(value);
    }
    match text {
        // CSV takes these quotes literally, and whoever typed them may not have meant a string.
        _ if text.starts_with('"') && cell.starts_with(' ') => {
            Err(Expected("no space between a separator and a quote"))
        }
        _ if text.starts_with(['[', '{', '(', '"', '\'']) => compound(text, sharing),
        _ if is_numeral(text) => match json::number(text) {
            Ok(number @ Value::Atom(Atom::Number(_))) if !text.contains(';') => Ok(number),
            _ => Err(Expected(NUMBER)),
        },
        _ => s_expression(text, sharing),
    }
}

/// What a word stands for if it is not a symbol, whether it is alone in its cell or in a list.
fn named_value(word: &str) -> Result<Option<Value>, ProblemErrorKind> {
    match word {
        "true" | "True" | "TRUE" => Ok(Some(true.into())),
        "false" | "False" | "FALSE" => Ok(Some(false.into())),
        "None" => Ok(Some(json::null())),
        _ if is_missing(word) => Err(Expected(NOT_MISSING)),
        _ => Ok(None),
    }
}

fn is_missing(word: &str) -> bool {
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    MISSING.contains(&word)
        || ["inf", "infinity", "nan"].iter().any(|name| name.eq_ignore_ascii_case(unsigned))
}

/// A cell that starts with a bracket or a quote.
fn compound(text: &str, sharing: &mut Sharing) -> Result<Value, ProblemErrorKind> {
    if let Ok(json) = serde_json::from_str(text) {
        return json::convert(json, sharing);
    }
    // Without these marks, Python's literals are s-expressions too.
    let respelled = text.contains([',', '\'', ':']).then(|| python::as_json(text)).flatten();
    if let Some(json) = respelled.as_ref().and_then(|it| serde_json::from_str(it).ok()) {
        return json::convert(json, sharing);
    } else if !text.starts_with('(') && text.contains('{') && text.contains(':') {
        return Err(Expected(PLAIN_DATA));
    }
    s_expression(text, sharing)
}

/// Whether a cell is like `1.200`, which is 1200 in the countries that save CSV with semicolons.
pub(super) fn may_group_thousands(cell: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim().trim_start_matches('-').split_once('.').is_some_and(|(front, back)| {
        matches!(front.parse(), Ok(1..=999)) && back.len() == 3 && is_digits(back)
    })
}

/// Whether a cell holds words, as a title or the name of a column does.
pub(super) fn is_label(cell: &str) -> bool {
    match read(cell, &mut Sharing::default()) {
        Ok(value) => value.as_symbol().is_some(),
        Err(_) => {
            !cell.trim_start().starts_with(['(', '[', '{', '\''])
                && cell.contains(char::is_alphabetic)
        }
    }
}

/// Whether `text` is meant as a number, as `2.5` and `1E+3` are, and also `1,5`, `$3` and `20%`.
fn is_numeral(text: &str) -> bool {
    !text.starts_with(['|', '#'])
        && text.contains(char::is_numeric)
        && (!text.contains(char::is_alphabetic) || text.parse::<f64>().is_ok())
}

fn s_expression(text: &str, sharing: &mut Sharing) -> Result<Value, ProblemErrorKind> {
    let document = Document::read(&Source::new("", text)).map_err(|error| Read(error.kind))?;
    // The rest of a cell such as `a;b` would be lost as a comment.
    let whole = document.only_form().ok().filter(|form| form.place().span().len() == text.len());
    let form = whole.ok_or(Expected(ONE_VALUE))?;
    let atoms = form.parts().filter(|part| part.as_pair().is_none());
    let atoms: Vec<Value> = atoms.map(|atom| meaning(atom, text)).collect::<Result<_, _>>()?;
    if text.contains(['\'', '`', ',', '?']) {
        refuse_syntax(form).map_err(|error| error.kind)?;
    }
    let mut atoms = atoms.into_iter();
    let value = form.value().map_atoms(|atom| atoms.next().unwrap_or_else(|| atom.clone().into()));
    Ok(match value.as_list() {
        Some(items) => sharing.list(items.into_iter().cloned()),
        None => sharing.atom(value),
    })
}

/// An atom of the s-expression in `cell` means what it would in a cell of its own.
fn meaning(atom: Form, cell: &str) -> Result<Value, ProblemErrorKind> {
    let place = atom.place();
    match atom.value().as_atom() {
        // Such as `[np.int64(1)]`.
        Some(Atom::Symbol(_))
            if cell.starts_with('[') && cell[place.span().end..].starts_with('(') =>
        {
            Err(Expected(PLAIN_DATA))
        }
        Some(Atom::Symbol(_)) => Ok(named_value(place.text())?.unwrap_or(atom.value().clone())),
        Some(Atom::Number(_)) => json::number(place.text()),
        _ => Ok(atom.value().clone()),
    }
}
