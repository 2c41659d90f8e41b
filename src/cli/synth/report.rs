//! How `synth` prints an outcome: the programs on standard output, and all else on standard error.

use std::io::{self, BufWriter, Write};

use annai::{
    Aims, Alternative, Coverage, Example, Language, Outcome, Place, Problem, Rejection, Status,
    Stop,
};

use crate::cli::diagnostic::{render_note, result_text};
use crate::cli::ending::Failure;

/// How many rejected examples are listed outside `--json`.
const REJECTIONS_SHOWN: usize = 5;
const MANY_EXAMPLES: usize = 50;

pub struct Report<'a> {
    pub outcome: &'a Outcome,
    pub problem: &'a Problem,
    pub language: &'a Language,
    pub aims: Aims<'a>,
    pub coverage: Option<&'a Coverage>,
}

impl Report<'_> {
    pub fn example(&self, rejection: &Rejection) -> &Example {
        &self.problem.examples()[rejection.example]
    }

    /// The example that may be wrong, unless a trusted reference gave it.
    pub fn suspects(&self) -> &[Rejection] {
        if self.coverage.is_some() { &[] } else { self.outcome.suspect.as_slice() }
    }

    /// What the cheapest program or the draws were chosen from. The search of `scheme` tries only
    /// some of its programs, so it proves nothing by running out of them.
    pub fn reach(&self) -> Option<&'static str> {
        let Aims { optimal, draws, .. } = self.aims;
        (self.outcome.program.is_some() && (optimal || draws.is_some())).then_some(())?;
        Some(
            match (optimal, self.outcome.is_exhaustive, !self.language.conventions().is_complete) {
                (true, false, _) => "a limit ended the search, so a cheaper program may exist",
                (true, true, false) => "no cheaper program is left",
                (true, true, true) => {
                    "no cheaper program is left among those that this search proposes, which are not all that `scheme` has"
                }
                (false, false, _) => {
                    "a limit ended the search, so the draws are from the programs found by then"
                }
                (false, true, false) => return None,
                (false, true, true) => {
                    "the draws are from the programs that this search proposes, which are not all that `scheme` has"
                }
            },
        )
    }

    /// The failure that the outcome amounts to, if any.
    pub fn ending(&self) -> Result<(), Failure> {
        let is_refuted = self.outcome.notes.iter().any(|note| note.place.is_some());
        Err(match (self.outcome.status, self.aims.draws) {
            (Status::Impossible, Some(draws)) if !is_refuted => {
                Failure::NoneSoSmall(draws.max_size)
            }
            (Status::Impossible, _) if !is_refuted && !self.language.conventions().is_complete => {
                Failure::NoneProposed
            }
            (Status::Stopped(stop @ Stop::Timeout), _) => {
                Failure::Noted(Failure::Stopped(stop).into(), self.advice())
            }
            (status, _) => return Failure::unless_solved(status),
        })
    }

    /// What may help after a timeout. More checks are no help to someone who has hundreds.
    fn advice(&self) -> &'static str {
        let may_need_noise = !self.aims.noise && self.coverage.is_none();
        if may_need_noise && self.problem.examples().len() >= MANY_EXAMPLES {
            "among so many examples a few may be wrong, which --noise allows; a sketch or a helper can also make this easier"
        } else {
            self.language.conventions().shortcomings
        }
    }

    pub fn print_programs(&self) -> io::Result<()> {
        let (outcome, mut out) = (self.outcome, BufWriter::new(io::stdout().lock()));
        for program in
            outcome.program.iter().filter(|_| self.aims.draws.is_none()).chain(&outcome.draws)
        {
            writeln!(out, "{program}")?;
        }
        for Alternative { program, example, best_result } in &outcome.alternatives {
            let (result, best) =
                (result_text(Some(&example.result)), result_text(best_result.as_ref()));
            let remark = format!("{} gives {result} here, and {best} in the first", example.call());
            writeln!(out, "\n;; {}\n{program}", remark.replace(['\n', '\r'], " "))?;
        }
        out.flush()
    }

    pub fn print_notes(&self) {
        const SUSPECT: &str =
            "is this example wrong? --noise finds a short program that fits all others";
        let Outcome { notes, rejected, program, .. } = self.outcome;
        notes.iter().for_each(|it| print_note(&it.text, it.place.as_ref()));
        self.suspects().iter().for_each(|it| self.print_rejection(SUSPECT, it));
        for rejection in rejected.iter().take(REJECTIONS_SHOWN) {
            self.print_rejection("the answer rejects this example", rejection);
        }
        if program.is_some() {
            self.remarks_on_answer().for_each(|text| print_note(&text, None));
        }
    }

    fn print_rejection(&self, lead: &str, rejection: &Rejection) {
        let Example { result, place, .. } = self.example(rejection);
        let (given, computed) =
            (result_text(Some(result)), result_text(rejection.computed.as_ref()));
        print_note(&format!("{lead}, and gives {computed} in place of {given}"), Some(place));
    }

    fn remarks_on_answer(&self) -> impl Iterator<Item = String> {
        let (rejected, total) = (self.outcome.rejected.len(), self.problem.examples().len());
        let is_alone = self.aims.alternatives > 0 && self.outcome.alternatives.is_empty();
        let remarks = [
            (rejected > 0).then(|| format!("the answer rejects {rejected} of {total} examples")),
            is_alone.then(|| "no other short program was found that behaves differently".into()),
            self.reach().map(String::from),
            self.coverage.map(|it| format!("the answer agrees with the reference on {it}")),
        ];
        remarks.into_iter().flatten()
    }
}

fn print_note(text: &str, place: Option<&Place>) {
    _ = writeln!(io::stderr(), "{}", render_note(text, place.as_slice()));
}
