//! The file that `--trace` writes, which needs no other.

use std::io;
use std::path::Path;

use annai_output::{OutputError, Replace};

use super::Trace;

pub const SCRIPT: &str = include_str!("../../../web/search.js");
pub const STYLE: &str = include_str!("../../../web/search.css");
const TEMPLATE: &str = include_str!("../../../web/trace.html");

/// Refuses at once what could not be written after the search. The extension is insisted on,
/// since `--trace problem.rkt` would otherwise replace the problem.
pub fn check(path: &Path) -> Result<(), OutputError> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html" | "htm") => annai_output::check(path),
        _ => Err(io::Error::other("the name of a trace must end in .html").into()),
    }
}

pub fn write(path: &Path, traces: &[Trace]) -> Result<(), OutputError> {
    // Only a `<` can end a script element, and JSON has one only inside a string.
    let data = serde_json::to_string(traces).map_err(io::Error::from)?.replace('<', "\\u003c");
    let page = TEMPLATE.replace("{style}", STYLE).replace("{script}", SCRIPT);
    let page = page.replacen("{traces}", &data, 1);
    annai_output::write(path, page.as_bytes(), Replace::Anything)
}
