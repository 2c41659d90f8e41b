//! Finds the cells that make sense alone, and that their column shows to be a spreadsheet's numbers.

use super::cell::may_group_thousands;

const BRACKETED: &str = "-4 or [4]; among plain numbers, (4) could be negative or a list";
const GROUPED: &str = "1200 or 1.2; among whole numbers, 1.200 could be either";

/// What a column has held so far. Each doubt is the text of the first row that raised it.
#[derive(Clone, Default)]
pub(super) struct Column<'a> {
    has_whole: bool,
    has_decimal: bool,
    has_negative: bool,
    /// Whether a cell was no number in any spelling, which settles every doubt.
    has_other: bool,
    bracketed: Option<&'a str>,
    grouped: Option<&'a str>,
}

impl<'a> Column<'a> {
    pub(super) fn add(&mut self, cell: &str, row: &'a str) {
        if self.has_other {
            return;
        }
        let cell = cell.trim();
        let inside = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        self.has_negative |= cell.starts_with('-');
        if inside.is_some_and(is_unsigned) {
            self.bracketed.get_or_insert(row);
        } else if !is_unsigned(cell.trim_start_matches('-')) {
            self.has_other = true;
        } else if !cell.contains('.') {
            self.has_whole = true;
        } else if !may_group_thousands(cell) {
            self.has_decimal = true;
        } else if cell.ends_with('0') {
            // A program that pads 1.2 to 1.200 would pad the whole numbers too.
            self.grouped.get_or_insert(row);
        }
    }

    /// A row whose cell may not mean what it was read as, and what was expected there.
    pub(super) fn doubt(&self) -> Option<(&'a str, &'static str)> {
        let has_plain = self.has_whole || self.has_decimal;
        let bracketed = self.bracketed.filter(|_| has_plain && !self.has_negative);
        let grouped = self.grouped.filter(|_| self.has_whole && !self.has_decimal);
        let doubt = bracketed.map(|row| (row, BRACKETED)).or(grouped.map(|row| (row, GROUPED)));
        doubt.filter(|_| !self.has_other)
    }
}

fn is_unsigned(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}
