//! Searches for the program that the page asks for.

use std::convert::Infallible;

use annai::{
    Guide, Language, Library, Limits, Options, Problem, Rejection, Report, Status, Stop,
    Synthesizer,
};

use super::editor::Editor;
use super::protocol::{Alternative, Remark, RemarkKind, Reply, SynthRequest};
use crate::cli::diagnostic::result_text;
use crate::cli::ending::Failure;
use crate::cli::trace::{check_traceable, record};

const ALTERNATIVES: usize = 3;
/// Among fewer checks, any one can be rejected to make the others fit.
const FEWEST_CHECKS_FOR_NOISE: usize = 4;
const MAX_SUSPECTS: usize = 20;

pub fn answer(request: &SynthRequest, limits: Limits, send: fn(&Reply) -> !) -> ! {
    let editor = Editor::of_problem(&request.text);
    let Err(failure) = search(request, &editor, limits, send);
    send(&Reply::error(editor.explain(&failure)))
}

fn search(
    request: &SynthRequest,
    editor: &Editor,
    limits: Limits,
    send: fn(&Reply) -> !,
) -> Result<Infallible, Failure> {
    let synthesizer = Synthesizer::new(options(request)?)?;
    let problem = problem(request, editor)?;
    if request.trace {
        check_traceable(&synthesizer)?;
        let (report, trace) = record(&synthesizer, &problem, limits)?;
        send(&Reply { trace: Some(trace), ..reply(&report, editor) })
    }
    Ok(synthesizer.solve_with(&problem, limits, &mut (), |report| send(&reply(&report, editor)))?)
}

fn options(request: &SynthRequest) -> Result<Options, Failure> {
    let library = request.library.as_deref().map_or(Ok(Library::default()), str::parse);
    let library = library.map_err(|error| Failure::Refused(error.to_string()))?;
    let language = Language::by_name(request.language.as_deref().unwrap_or(Language::NAMES[0]))?;
    // Any other name would be taken for a path.
    if let Some(name) = request.guide.as_deref().filter(|name| !Guide::NAMES.contains(name)) {
        return Err(Failure::Refused(format!("there is no built-in guide `{name}`")));
    }
    Ok(Options {
        language: Some(language.with_library(library).into()),
        guide: request.guide.clone(),
        alternatives: if request.alternatives { ALTERNATIVES } else { 0 },
        noise: request.noisy,
        ..Options::default()
    })
}

fn problem(request: &SynthRequest, editor: &Editor) -> Result<Problem, Failure> {
    let read = if request.noisy { Problem::read_noisy } else { Problem::read };
    let problem = read(&editor.file, &editor.examples)?;
    if request.noisy && problem.examples().len() < FEWEST_CHECKS_FOR_NOISE {
        return Err(Failure::Refused("there are too few checks to suspect one".into()));
    }
    Ok(problem)
}

fn reply(report @ Report { outcome, .. }: &Report, editor: &Editor) -> Reply {
    let alternative = |found: &annai::Alternative| Alternative {
        program: found.program.clone(),
        call: found.example.call(),
        result: result_text(Some(&found.example.result)),
        best_result: result_text(found.best_result.as_ref()),
    };
    Reply {
        status: outcome.status.name(),
        steps: Some(outcome.steps),
        seconds: Some(outcome.seconds),
        remarks: remarks(report, editor),
        alternatives: outcome.alternatives.iter().map(alternative).collect(),
        output: outcome.program.clone(),
        trace: None,
    }
}

fn remarks(report @ Report { outcome, .. }: &Report, editor: &Editor) -> Vec<Remark> {
    let suspect = |Rejection { place, computed, .. }: &Rejection| {
        let result = result_text(computed.as_ref());
        let text =
            format!("Is this check wrong? A short program that fits the others gives {result}.");
        editor.remark(RemarkKind::Suspect, text, [place])
    };
    let suspects = outcome.rejected.iter().chain(report.suspect()).take(MAX_SUSPECTS).map(suspect);
    let notes = outcome.notes.iter().map(|note| (&*note.text, note.place.as_ref()));
    let is_late = outcome.status == Status::Stopped(Stop::Timeout);
    let notes = notes.chain(is_late.then(|| (report.advice(), None)));
    let notes = notes.map(|(text, place)| editor.remark(RemarkKind::Note, text.into(), place));
    suspects.chain(notes).collect()
}
