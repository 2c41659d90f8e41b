//! Tells when the lines that are typed at a prompt make whole forms.

use super::lexer::{Lexer, Token};
use super::{ReadError, ReadErrorKind};
use crate::data::Source;

/// Lines of text, and what is still open at their end. Each line is read once, so a form costs time
/// in proportion to its length.
#[derive(Debug, Default)]
pub struct Entry {
    text: String,
    /// What each open list needs, the innermost last.
    closers: Vec<char>,
    /// The `"` or `|` that opens a token which goes on in the next line, or else nothing.
    open_token: &'static str,
    open_comments: usize,
    /// Whether the last token was a mark such as `'`, which a value must follow.
    awaits_value: bool,
    /// Whether there is an error that no further line could mend.
    is_malformed: bool,
}

impl Entry {
    /// Adds a line, or several, without the last line break.
    pub fn push_line(&mut self, line: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(line);
        let source = Source::new("", [std::mem::take(&mut self.open_token), line, "\n"].concat());
        let mut lexer = Lexer::new(&source);
        lexer.open_comments = self.open_comments;
        match self.read(&mut lexer).map_err(|error| error.kind) {
            Ok(()) | Err(ReadErrorKind::Unclosed("comment")) => {}
            Err(ReadErrorKind::Unclosed("string")) => self.open_token = "\"",
            Err(ReadErrorKind::Unclosed(_)) => self.open_token = "|",
            Err(_) => self.is_malformed = true,
        }
        self.open_comments = lexer.open_comments;
    }

    fn read(&mut self, lexer: &mut Lexer<'_>) -> Result<(), ReadError> {
        lexer.skip_block_comments()?;
        while let Some(token) = lexer.next_token()? {
            self.awaits_value = matches!(token, Token::Abbreviation(_) | Token::DatumComment);
            match token {
                Token::Open(closer) => self.closers.push(closer),
                Token::Close(closer) => self.is_malformed |= self.closers.pop() != Some(closer),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a form, a string or a comment needs another line to end.
    pub fn is_open(&self) -> bool {
        let is_in_token = !self.open_token.is_empty() || self.open_comments > 0;
        !self.is_malformed && (is_in_token || self.awaits_value || !self.closers.is_empty())
    }

    /// The lines so far.
    pub fn text(&self) -> &str {
        &self.text
    }
}
