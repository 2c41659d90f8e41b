//! Searches for the program that the page asks for.

use std::convert::Infallible;

use annai::{
    Aims, Guide, Language, Limits, Method, Outcome, Problem, Rejection, Status, Stop, Synthesis,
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
    let language = language(request)?;
    let (name, mut guide) = guide(request, &language)?;
    let problem = problem(request, editor)?;
    let alternatives = if request.alternatives { ALTERNATIVES } else { 0 };
    let aims = Aims { alternatives, noise: request.noisy, ..Aims::default() };
    let synthesis = Synthesis { problem: &problem, language: &*language, aims };
    if request.trace {
        check_traceable(&mut guide)?;
        let (outcome, trace) = record(synthesis, &name, &mut guide, limits)?;
        send(&Reply { trace: Some(trace), ..reply(outcome, synthesis, editor) })
    }
    let report = |outcome| send(&reply(outcome, synthesis, editor));
    Ok(synthesis.run_then(guide.strategy(), limits, &mut (), report)?)
}

fn language(request: &SynthRequest) -> Result<Language, Failure> {
    let library = request.library.as_deref().map(str::parse::<annai::Library>).transpose();
    let library = library.map_err(|error| Failure::Refused(error.to_string()))?.unwrap_or_default();
    let name = request.language.as_deref().unwrap_or(Language::NAMES[0]);
    Ok(Language::by_name(name)?.with_library(library))
}

fn guide(request: &SynthRequest, language: &Language) -> Result<(String, Guide), Failure> {
    let name =
        request.guide.clone().unwrap_or_else(|| Guide::default_name(language, Method::Annai));
    // Any other name would be taken for a path.
    if !Guide::NAMES.contains(&&*name) {
        return Err(Failure::Refused(format!("there is no built-in guide `{name}`")));
    }
    Ok((name.clone(), Guide::by_name(&name, language)?))
}

fn problem(request: &SynthRequest, editor: &Editor) -> Result<Problem, Failure> {
    let read = if request.noisy { Problem::read_noisy } else { Problem::read };
    let problem = read(&editor.file, &editor.examples)?;
    if request.noisy && problem.examples().len() < FEWEST_CHECKS_FOR_NOISE {
        return Err(Failure::Refused("there are too few checks to suspect one".into()));
    }
    Ok(problem)
}

fn reply(outcome: Outcome, synthesis: Synthesis, editor: &Editor) -> Reply {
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
        remarks: remarks(&outcome, synthesis, editor),
        alternatives: outcome.alternatives.iter().map(alternative).collect(),
        output: outcome.program,
        trace: None,
    }
}

fn remarks(outcome: &Outcome, synthesis: Synthesis, editor: &Editor) -> Vec<Remark> {
    let suspect = |Rejection { example, computed }: &Rejection| {
        let result = result_text(computed.as_ref());
        let text =
            format!("Is this check wrong? A short program that fits the others gives {result}.");
        editor.remark(RemarkKind::Suspect, text, [&synthesis.problem.examples()[*example].place])
    };
    let suspects = outcome.rejected.iter().chain(&outcome.suspect).take(MAX_SUSPECTS).map(suspect);
    let notes = outcome.notes.iter().map(|note| (&*note.text, note.place.as_ref()));
    let is_late = outcome.status == Status::Stopped(Stop::Timeout);
    let notes = notes.chain(is_late.then(|| (synthesis.language.conventions().shortcomings, None)));
    let notes = notes.map(|(text, place)| editor.remark(RemarkKind::Note, text.into(), place));
    suspects.chain(notes).collect()
}
