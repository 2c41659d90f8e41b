//! What `annai synth --json` prints.

use std::io;

use annai::{Coverage, Note, Rejection, Value};
use serde::Serialize;

use super::report::Report;
use crate::cli::search::{Reply, print_json};

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    reply: Reply<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<Vec<JsonAlternative<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejected: Option<Vec<JsonRejection>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unchecked: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suspect: Option<JsonRejection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exhaustive: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<String>,
}

#[derive(Serialize)]
struct JsonAlternative<'a> {
    program: &'a str,
    call: String,
    result: String,
    best_result: Option<String>,
}

#[derive(Serialize)]
struct JsonRejection {
    /// Counted from 1.
    example: usize,
    line: usize,
    given: String,
    computed: Option<String>,
}

impl Report<'_> {
    fn json_rejections(&self, rejections: &[Rejection]) -> Vec<JsonRejection> {
        let json = |it: &Rejection| JsonRejection {
            example: it.example + 1,
            line: self.example(it).place.line(),
            given: self.example(it).result.to_string(),
            computed: it.computed.as_ref().map(Value::to_string),
        };
        rejections.iter().map(json).collect()
    }

    pub fn print_json(&self) -> io::Result<()> {
        let Self { outcome, aims, .. } = self;
        let alternatives = outcome.alternatives.iter().map(|it| JsonAlternative {
            program: &it.program,
            call: it.example.call(),
            result: it.example.result.to_string(),
            best_result: it.best_result.as_ref().map(Value::to_string),
        });
        let note = |Note { text, place }: &Note| {
            place.as_ref().map_or(text.clone(), |place| format!("{place}: {text}"))
        };
        print_json(&Json {
            reply: Reply::from(*outcome),
            notes: outcome.notes.iter().map(note).chain(self.reach().map(String::from)).collect(),
            alternatives: (aims.alternatives > 0).then(|| alternatives.collect()),
            rejected: aims.noise.then(|| self.json_rejections(&outcome.rejected)),
            unchecked: Some(outcome.unchecked).filter(|&count| count > 0),
            suspect: self.json_rejections(self.suspects()).pop(),
            exhaustive: (aims.optimal || aims.draws.is_some()).then_some(outcome.is_exhaustive),
            samples: aims.draws.map(|_| &outcome.draws[..]),
            checked: self.coverage.filter(|_| outcome.program.is_some()).map(Coverage::to_string),
        })
    }
}
