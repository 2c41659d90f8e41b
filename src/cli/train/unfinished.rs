//! Finds the run that a bare `--resume` means.

use std::fs;
use std::path::PathBuf;

use annai::training::Files;

use crate::cli::ending::Failure;

/// The guide of the run to resume: `usual`, unless the only unfinished run here is another.
pub fn unfinished_run(usual: PathBuf) -> Result<PathBuf, Failure> {
    if Files::is_unfinished(&usual) {
        return Ok(usual);
    }
    let names = fs::read_dir(".").into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut runs: Vec<String> = names
        .filter_map(|name| Some(name.to_str()?.strip_suffix(".checkpoint")?.to_owned()))
        .collect();
    runs.sort();
    match &runs[..] {
        [] => Ok(usual),
        [only] => Ok(only.into()),
        _ => Err(Failure::Refused(format!(
            "several runs here are unfinished; --out names the one to resume: {}",
            runs.join(", ")
        ))),
    }
}
