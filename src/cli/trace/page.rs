//! The file that `--trace` writes, which needs no other.

use std::io;
use std::path::{Path, PathBuf};

use annai_output::{OutputError, Replace};

use super::Trace;
use crate::cli::ending::Failure;

pub const SCRIPT: &str = include_str!("../../../web/search.js");
pub const STYLE: &str = include_str!("../../../web/search.css");
const TEMPLATE: &str = include_str!("../../../web/trace.html");

/// A place where a page can be written.
pub struct TraceFile(PathBuf);

impl TraceFile {
    /// Refuses at once what could not be written after the search. The extension is insisted on,
    /// since `--trace problem.rkt` would otherwise replace the problem.
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let checked = match path.extension().and_then(|extension| extension.to_str()) {
            Some("html" | "htm") => annai_output::check(path),
            _ => Err(io::Error::other("the name of a trace must end in .html").into()),
        };
        checked.map(|()| Self(path.into())).map_err(Failure::unwritable(path))
    }

    pub fn write(&self, traces: &[Trace]) -> Result<(), Failure> {
        self.replace(traces).map_err(Failure::unwritable(&self.0))
    }

    fn replace(&self, traces: &[Trace]) -> Result<(), OutputError> {
        // Only a `<` can end a script element, and JSON has one only inside a string.
        let data = serde_json::to_string(traces).map_err(io::Error::from)?.replace('<', "\\u003c");
        let page = TEMPLATE.replace("{style}", STYLE).replace("{script}", SCRIPT);
        let page = page.replacen("{traces}", &data, 1);
        annai_output::write(&self.0, page.as_bytes(), Replace::Anything)
    }
}
