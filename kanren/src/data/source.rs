//! Source texts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A text together with the name that messages give it, usually its path. Cloning one is cheap.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    /// Where each line break starts. A report may ask for the lines of many places in a long text.
    breaks: OnceLock<Vec<usize>>,
}

impl Source {
    /// The text `text`, called `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Contents { name: name.into(), text: text.into(), breaks: OnceLock::new() }))
    }

    /// The name that messages give this text.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn has_lang_line(&self) -> bool {
        self.text().lines().any(|line| line.trim_start_matches('\u{feff}').starts_with("#lang"))
    }

    /// The place that covers these bytes, widened to whole characters and cut to the text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text().floor_char_boundary(span.start);
        let end = self.text().ceil_char_boundary(span.end.max(start));
        Place { source: self.clone(), span: start..end }
    }

    fn breaks(&self) -> &[usize] {
        self.0.breaks.get_or_init(|| {
            let starts = self.text().match_indices(['\n', '\r']).map(|(start, _)| start);
            let follows_return = |start: usize| self.text()[..=start].ends_with("\r\n");
            starts.filter(|&start| !follows_return(start)).collect()
        })
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name(), self.text()) == (other.name(), other.text())
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// A stretch of a source, which starts and ends on character boundaries. Prints as
/// `name:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    source: Source,
    span: Range<usize>,
}

impl Place {
    /// The place of what was never written.
    pub fn nowhere() -> Self {
        Source::new("<generated>", "").place(0..0)
    }

    /// The source that this place lies in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The bytes of the source that this place covers.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The text at this place.
    pub fn text(&self) -> &str {
        &self.source.text()[self.span()]
    }

    /// The line on which this place starts, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.source.breaks().partition_point(|&start| start < self.span.start)
    }

    /// The column at which this place starts, counted in characters from 1.
    pub fn column(&self) -> usize {
        let line = self.before().rsplit(['\n', '\r']).next().unwrap_or_default();
        1 + line.trim_start_matches('\u{feff}').chars().count()
    }

    fn before(&self) -> &str {
        &self.source.text()[..self.span.start]
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.source.name(), self.line(), self.column())
    }
}
