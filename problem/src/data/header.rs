//! Tells the titles and the header at the top of a CSV file from its examples, which may be words too.

use super::cell::is_label;
use super::csv::Row;
use crate::error::ProblemErrorKind::{self, AmbiguousHeader, Expected};

const RESULT_NAMES: [&str; 7] =
    ["output", "outputs", "out", "result", "expected", "expected output", "answer"];

/// The first `length` rows are no examples, and the user should be told of the first `doubtful`.
pub(super) struct Top<'a> {
    pub(super) length: usize,
    pub(super) doubtful: usize,
    pub(super) header: Option<&'a Row<'a>>,
}

/// The titles, the header, and a rule of dashes right below it, as a Markdown table has.
pub(super) fn find<'a>(rows: &'a [Row<'a>]) -> Result<Top<'a>, (ProblemErrorKind, &'a Row<'a>)> {
    let is_rule =
        |row: &Row| row.cells().all(|(_, it)| it.trim_matches([' ', '-', ':']).is_empty());
    Ok(match titles_and_header(rows)? {
        Top { length, header: header @ Some(_), .. } if rows.get(length).is_some_and(is_rule) => {
            Top { length: length + 1, doubtful: length + 1, header }
        }
        top => top,
    })
}

/// A header is a row of words that names the result, or that has a word in a column where no later
/// row has one. A title is a row that starts with words, above such a name or alone in its row.
fn titles_and_header<'a>(rows: &'a [Row<'a>]) -> Result<Top<'a>, (ProblemErrorKind, &'a Row<'a>)> {
    let starts_with_label = |row: &&Row| row.cells().next().is_some_and(|(_, cell)| is_label(cell));
    let names_result = |row: &Row| is_all_labels(row) && row.cells().any(|(_, it)| is_result(it));
    if let Some(index) = rows.iter().take_while(starts_with_label).position(names_result) {
        let header = &rows[index];
        if !header.cells().last().is_some_and(|(_, cell)| is_result(cell)) {
            return Err((Expected("the result in the last column"), header));
        }
        // Below other rows, even these names might be data.
        let doubtful = if index == 0 { 0 } else { index + 1 };
        return Ok(Top { length: index + 1, doubtful, header: Some(header) });
    }
    let is_title = |row: &&Row| starts_with_label(row) && row.cells().count() == 1;
    let titles = rows.iter().take_while(is_title).count();
    match &rows[titles..] {
        [first, others @ ..] if is_all_labels(first) => {
            if !has_column_without_labels(others) {
                return Err((AmbiguousHeader, first));
            }
            Ok(Top { length: titles + 1, doubtful: titles + 1, header: Some(first) })
        }
        [] => Ok(Top { length: 0, doubtful: 0, header: None }),
        _ => Ok(Top { length: titles, doubtful: titles, header: None }),
    }
}

fn is_all_labels(row: &Row) -> bool {
    row.cells().count() > 1 && row.cells().all(|(_, cell)| is_label(cell))
}

fn is_result(cell: &str) -> bool {
    let name = cell.trim().replace(['_', '-'], " ");
    RESULT_NAMES.iter().any(|known| known.eq_ignore_ascii_case(&name))
}

fn has_column_without_labels(rows: &[Row]) -> bool {
    let labels = |row: &Row| row.cells().map(|(_, cell)| is_label(cell)).collect::<Vec<_>>();
    let either = |one: Vec<bool>, other: Vec<bool>| {
        one.into_iter().zip(other).map(|(one, other)| one || other).collect()
    };
    rows.iter().map(labels).reduce(either).is_some_and(|columns| columns.contains(&false))
}
