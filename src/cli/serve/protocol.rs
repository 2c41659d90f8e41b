//! What the page asks and is told, as JSON.

use annai::{Status, Stop};
use serde::{Deserialize, Serialize};

use crate::cli::trace::Trace;

#[derive(Deserialize, Serialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub enum Request {
    Synth(SynthRequest),
    Run { text: String },
}

/// A name that is left out means the default. None of them is ever taken for a path.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SynthRequest {
    pub text: String,
    pub language: Option<String>,
    pub library: Option<String>,
    pub guide: Option<String>,
    /// Whether to look for other programs that fit.
    #[serde(default)]
    pub alternatives: bool,
    /// Whether some checks may be wrong.
    #[serde(default)]
    pub noisy: bool,
    #[serde(default)]
    pub trace: bool,
}

#[derive(Default, Serialize)]
pub struct Reply {
    /// As `--json` gives it, or `done` for a miniKanren text that ran to its end, or `error`.
    pub status: &'static str,
    /// The program that was found, or what a miniKanren text printed.
    pub output: Option<String>,
    pub steps: Option<u64>,
    pub seconds: Option<f64>,
    pub remarks: Vec<Remark>,
    pub alternatives: Vec<Alternative>,
    pub trace: Option<Trace>,
}

impl Reply {
    pub fn stopped(stop: Stop) -> Self {
        Self { status: Status::Stopped(stop).name(), ..Self::default() }
    }

    pub fn error(remark: Remark) -> Self {
        Self { status: "error", remarks: vec![remark], ..Self::default() }
    }
}

/// A sentence about the text, and the stretches of it that are meant.
#[derive(Serialize)]
pub struct Remark {
    pub kind: RemarkKind,
    pub text: String,
    /// Starts and ends, in UTF-16 code units as JavaScript counts them.
    pub spans: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RemarkKind {
    Error,
    /// A check that the answer gets wrong.
    Suspect,
    Note,
}

/// Another program that fits, and a call on which it differs from the answer.
#[derive(Serialize)]
pub struct Alternative {
    pub program: String,
    pub call: String,
    pub result: String,
    pub best_result: String,
}
