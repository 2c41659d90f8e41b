//! CSV, whose last column is the result.

use annai_kanren::Value;
use csv::{ReaderBuilder, StringRecord};

use super::column::Column;
use super::sharing::Sharing;
use super::{Table, cell, header};
use crate::error::ProblemError;
use crate::error::ProblemErrorKind::{self, Cell, Columns, Expected};

/// The last is preferred when they fit equally, since a comma may also lie within a cell.
const SEPARATORS: [u8; 4] = *b"|,;\t";
/// The separator and the header are chosen from this many rows.
const SAMPLE_ROWS: usize = 100;
const CLOSED_QUOTE: &str = "a closing quote, and this one has none";
const WHOLE_CELL: &str = "the cell that this quote opens to end at its closing quote; \
                          write a quote inside a cell as \"\"";

/// A row that is not blank.
pub(super) struct Row<'a> {
    /// A slice of the file.
    pub(super) text: &'a str,
    record: StringRecord,
}

impl Row<'_> {
    /// The cells that are not empty, each with its index.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, &str)> {
        self.record.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty())
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.cells().map(|(index, _)| index)
    }
}

pub(super) fn read(table: &mut Table) -> Result<(), ProblemError> {
    let text = table.text();
    let separator = SEPARATORS.into_iter().max_by_key(|&separator| fit(text, separator));
    let separator = separator.unwrap_or(b',');
    let sample: Vec<Row> = rows(text, separator).take(SAMPLE_ROWS).collect();
    // A stray quote in a title would swallow the rows below it.
    sample.iter().try_for_each(|row| check_quotes(table, row, separator))?;
    let top = header::find(&sample).map_err(|(kind, row)| kind.at(table.place(row.text)))?;
    table.skipped = sample[..top.doubtful].iter().map(|row| table.place(row.text)).collect();
    let Some(model) = top.header.or(sample.get(top.length)) else { return Ok(()) };
    let columns: Vec<usize> = model.columns().collect();
    let body = || rows(text, separator).skip(top.length);
    if table.may_have_too_many_rows(b"\r\n") {
        let mut count = 0;
        body().try_for_each(|row| table.count_row(&mut count, row.text))?;
    }
    let mut seen = vec![Column::default(); columns.len()];
    for row in body() {
        check_quotes(table, &row, separator)?;
        if !row.columns().eq(columns.iter().copied()) {
            return Err(misfit(table, &row, model));
        } else if separator == b';' && row.cells().any(|(_, it)| cell::may_group_thousands(it)) {
            let expected = "1200 or 1.2; in a file with semicolons, 1.200 could be either";
            return Err(Expected(expected).at(table.place(row.text)));
        } else if top.header.is_some_and(|header| header.record == row.record) {
            return Err(
                Expected("an example, and this repeats the header").at(table.place(row.text))
            );
        }
        seen.iter_mut().zip(row.cells()).for_each(|(column, (_, cell))| column.add(cell, row.text));
        add_example(table, &row)?;
    }
    let doubt = seen.iter().zip(columns).find_map(|(column, index)| Some((column.doubt()?, index)));
    let Some(((row, expected), index)) = doubt else { return Ok(()) };
    Err(Cell { column: index + 1, cause: Expected(expected).into() }.at(table.place(row)))
}

fn add_example(table: &mut Table, row: &Row) -> Result<(), ProblemError> {
    let mut values = values(row, &mut table.sharing).map_err(|it| it.at(table.place(row.text)))?;
    let Some(result) = values.pop().filter(|_| !values.is_empty()) else {
        let expected = "arguments and then a result, with commas, semicolons or tabs between";
        return Err(Expected(expected).at(table.place(row.text)));
    };
    table.add(values, result, row.text);
    Ok(())
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let mut record = StringRecord::with_capacity(64, 4);
        // Text in memory is UTF-8 and cannot fail to be read, and rows may be of any length.
        reader.read_record(&mut record).ok().filter(|&is_found| is_found)?;
        let text = text.get(start..reader.position().byte() as usize)?.trim_matches(['\r', '\n']);
        Some(Row { text, record })
    });
    rows.filter(|row| row.cells().next().is_some())
}

/// The `csv` crate drops a misplaced quote and reads on, so that `"5"6` would be 56.
fn check_quotes(table: &Table, row: &Row, separator: u8) -> Result<(), ProblemError> {
    let (mut rest, separator) = (row.text, char::from(separator));
    loop {
        if let Some(quoted) = rest.strip_prefix('"') {
            let refusal = |expected| Expected(expected).at(table.place(&rest[..1]));
            let after = after_closing_quote(quoted).ok_or_else(|| refusal(CLOSED_QUOTE))?;
            if after.trim_start_matches(' ').starts_with(|next| next != separator) {
                return Err(refusal(WHOLE_CELL));
            }
            rest = after;
        }
        let Some((_, next_cell)) = rest.split_once(separator) else { return Ok(()) };
        rest = next_cell;
    }
}

/// What follows the first quote that is not doubled.
fn after_closing_quote(mut quoted: &str) -> Option<&str> {
    loop {
        let (_, after) = quoted.split_once('"')?;
        let Some(rest) = after.strip_prefix('"') else { return Some(after) };
        quoted = rest;
    }
}

/// How many of the first rows `separator` splits into values, and how many it splits at all.
fn fit(text: &str, separator: u8) -> (usize, usize) {
    let sample = rows(text, separator).take(SAMPLE_ROWS);
    let split: Vec<Row> = sample.filter(|row| row.cells().count() > 1).collect();
    let readable = split.iter().filter(|row| values(row, &mut Sharing::default()).is_ok());
    (readable.count(), split.len())
}

fn values(row: &Row, sharing: &mut Sharing) -> Result<Vec<Value>, ProblemErrorKind> {
    let read = |(index, text)| {
        cell::read(text, sharing).map_err(|cause| Cell { column: index + 1, cause: cause.into() })
    };
    row.cells().map(read).collect()
}

/// Why `row` does not have the columns of `model`.
fn misfit(table: &Table, row: &Row, model: &Row) -> ProblemError {
    let lacks =
        |row: &Row, column: &usize| row.record.get(*column).is_none_or(|it| it.trim().is_empty());
    let missing = model.columns().find(|column| lacks(row, column)).map(|column| (column, "empty"));
    let extra = || row.columns().find(|column| lacks(model, column)).map(|it| (it, "filled"));
    let (index, state) = missing.or_else(extra).unwrap_or_default();
    Columns { column: index + 1, state }.between(&table.place(row.text), &table.place(model.text))
}
