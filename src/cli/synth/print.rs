//! How `synth` prints a report: the programs on standard output, and all else on standard error.

use std::io::{self, BufWriter, Write};

use annai::{Alternative, Outcome, Place, Rejection, Report};

use crate::cli::diagnostic::{render_note, result_text};

/// How many rejected examples are listed outside `--json`.
const REJECTIONS_SHOWN: usize = 5;

pub fn print_programs(outcome: &Outcome) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let Outcome { program, draws, alternatives, .. } = outcome;
    for program in if draws.is_empty() { program.as_slice() } else { draws } {
        writeln!(out, "{program}")?;
    }
    for Alternative { program, example, best_result } in alternatives {
        let (result, best) =
            (result_text(Some(&example.result)), result_text(best_result.as_ref()));
        let remark = format!("{} gives {result} here, and {best} in the first", example.call());
        writeln!(out, "\n;; {}\n{program}", remark.replace(['\n', '\r'], " "))?;
    }
    out.flush()
}

pub fn print_notes(report: &Report) {
    const SUSPECT: &str =
        "is this example wrong? --noise finds a short program that fits all others";
    report.outcome.notes.iter().for_each(|it| print_note(&it.text, it.place.as_ref()));
    report.suspect().into_iter().for_each(|it| print_rejection(SUSPECT, it));
    for rejection in report.outcome.rejected.iter().take(REJECTIONS_SHOWN) {
        print_rejection("the answer rejects this example", rejection);
    }
    report.remarks().iter().for_each(|text| print_note(text, None));
}

fn print_rejection(lead: &str, Rejection { place, given, computed, .. }: &Rejection) {
    let (given, computed) = (result_text(Some(given)), result_text(computed.as_ref()));
    print_note(&format!("{lead}, and gives {computed} in place of {given}"), Some(place));
}

fn print_note(text: &str, place: Option<&Place>) {
    _ = writeln!(io::stderr(), "{}", render_note(text, place.as_slice()));
}
