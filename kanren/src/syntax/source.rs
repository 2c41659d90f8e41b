//! Source texts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A text together with the name that messages give it, usually its path. Cloning one is cheap.
#[derive(Clone, PartialEq, Eq)]
pub struct Source(Arc<(String, String)>);

impl Source {
    /// The text `text`, called `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new((name.into(), text.into())))
    }

    /// The name that messages give this text.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.1
    }

    /// The place that covers these bytes, widened to whole characters and cut to the text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text().floor_char_boundary(span.start);
        let end = self.text().ceil_char_boundary(span.end.max(start));
        Place { source: self.clone(), span: start..end }
    }
}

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
        let before = self.before();
        1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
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
