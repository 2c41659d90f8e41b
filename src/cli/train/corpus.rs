//! `annai train --guide pcfg`: learn a grammar from programs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use annai::training::{Files, Generator, TrainError, scheme_suite};
use annai::{Document, Grammar, Language, Source, Value};
use annai_kanren::ReadError;
use walkdir::WalkDir;

use super::provenance::command_line;
use crate::cli::ending::Failure;
use crate::cli::input::read_source;

const EXTENSIONS: [&str; 4] = ["rkt", "scm", "ss", "sexp"];
/// How many programs are generated if there is no corpus.
const GENERATED: usize = 1000;

/// The file, or the source files in the folder and below it.
fn files(corpus: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for entry in WalkDir::new(corpus).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            Failure::Input(error.path().unwrap_or(corpus).display().to_string(), error.into())
        })?;
        let is_source = entry
            .path()
            .extension()
            .is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
        if entry.file_type().is_file() && (is_source || entry.depth() == 0) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The programs in a top-level form: the body of a Racket definition, or a term as it stands.
fn programs(form: Value, language: &Language) -> Vec<Value> {
    match form.as_list().as_deref() {
        _ if language.path().is_some() => vec![form],
        Some([head, _, body @ ..]) if head.as_symbol() == Some("define") => {
            body.iter().copied().cloned().collect()
        }
        _ => Vec::new(),
    }
}

fn generated_programs(language: &Language, seed: u64) -> Result<Vec<Value>, Failure> {
    let Some(interpreter) = language.interpreter() else {
        let definitions =
            scheme_suite(GENERATED, seed).into_iter().filter_map(|it| it.0.parse().ok());
        return Ok(definitions.flat_map(|form| programs(form, language)).collect());
    };
    let generator = Generator::new(interpreter)?;
    let suite = generator.suite(&generator.usual_distribution(), GENERATED / 4, seed)?;
    Ok(suite.into_iter().map(|(generated, _)| generated.program).collect())
}

fn corpus_programs(language: &Language, corpus: &Path) -> Result<Vec<Value>, Failure> {
    let mut forms = Vec::new();
    for path in files(corpus)? {
        match read_source(&path) {
            Ok(source) => forms.extend(readable_forms(&source)),
            Err(failure) if path != corpus => {
                _ = writeln!(io::stderr(), "note: {failure}; it is skipped")
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(forms.into_iter().flat_map(|form| programs(form, language)).collect())
}

fn read(source: &Source) -> Result<Vec<Value>, ReadError> {
    Ok(Document::read(source)?.forms().map(|form| form.value().clone()).collect())
}

/// The forms of a file. If some cannot be read, it is cut wherever a line starts with a bracket,
/// and a note tells of the pieces that are left out.
fn readable_forms(source: &Source) -> Vec<Value> {
    read(source).unwrap_or_else(|error| {
        let text = source.text();
        let starts = text.match_indices("\n(").map(|(offset, _)| offset);
        let cuts: Vec<usize> = [0].into_iter().chain(starts).chain([text.len()]).collect();
        let pieces = cuts.windows(2).map(|cut| read(&Source::new("", &text[cut[0]..cut[1]])).ok());
        let pieces: Vec<Option<Vec<Value>>> = pieces.collect();
        let skipped = pieces.iter().filter(|piece| piece.is_none()).count();
        _ = writeln!(io::stderr(), "note: {error}; {skipped} form(s) of this file are skipped");
        pieces.into_iter().flatten().flatten().collect()
    })
}

/// Writes the grammar of `corpus`, or of generated programs, as the guide of `files`.
pub fn learn(
    language: &Language,
    corpus: Option<&Path>,
    seed: u64,
    files: &mut Files,
) -> Result<(), Failure> {
    let programs = match corpus {
        Some(corpus) => corpus_programs(language, corpus)?,
        None => generated_programs(language, seed)?,
    };
    if programs.is_empty() {
        let wanted = if language.path().is_some() { "program" } else { "`define`" };
        return Err(Failure::Refused(format!(
            "the corpus holds no {wanted}; in a folder, files ending in .{} are read",
            EXTENSIONS.join(", .")
        )));
    }
    let mut grammar = Grammar::default();
    programs.iter().for_each(|program| grammar.learn(language, program));
    files.finish(grammar.to_bytes(language, command_line()).map_err(TrainError::from)?)?;
    Ok(writeln!(io::stderr(), "learned from {} programs", programs.len())?)
}
