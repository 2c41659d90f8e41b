//! Which file a `load` means.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::Console;
use crate::data::Source;

/// The files, in lower case and without their extensions, that people load to get miniKanren.
const IMPLEMENTATIONS: [&str; 20] = [
    "mk",
    "mk-vicare",
    "mk-guile",
    "mk-chicken",
    "mk-chez",
    "mk-racket",
    "racket-compatibility",
    "minikanren",
    "mini-kanren",
    "faster-minikanren",
    "faster-mk",
    "trs2-impl",
    "trs-impl",
    "mkextraforms",
    "matche",
    "private-unstable",
    "mk-chibi",
    "mk-gambit",
    "mk-mit",
    "mk-gauche",
];

/// Whether the file is a known miniKanren, for which the built-in one stands.
pub(super) fn is_built_in(name: &str) -> bool {
    let lower = |part: Option<&std::ffi::OsStr>| Some(part?.to_str()?.to_lowercase());
    let path = Path::new(name);
    let stem = match lower(path.file_stem()) {
        Some(stem) if stem == "main" => lower(path.parent().and_then(Path::file_name)),
        stem => stem,
    };
    stem.is_some_and(|stem| IMPLEMENTATIONS.contains(&&*stem))
}

/// Reads the file beside the one that loads it, as Racket would, or else from the working
/// directory, as Chez would.
pub(super) fn read(console: &mut dyn Console, name: &str, loader: &Source) -> io::Result<Source> {
    let beside = Path::new(loader.name()).parent().unwrap_or(Path::new("")).join(name);
    console.read(&beside).or_else(|error| console.read(Path::new(name)).map_err(|_| error))
}

/// The file's name without `.` and `..`, so that two routes to one file compare equal.
pub(super) fn identity(source: &Source) -> PathBuf {
    let mut path = PathBuf::new();
    for component in Path::new(source.name()).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            other => path.push(other),
        }
    }
    path
}
