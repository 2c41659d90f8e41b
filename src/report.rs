//! What a synthesizer says of a problem, in words and as `annai synth --json` prints it.

use annai_synth::Conventions;
use serde::{Serialize, Serializer};

use crate::{Aims, Coverage, Note, Outcome, Rejection, Value};

/// Among this many examples, a few may well be wrong.
const MANY_EXAMPLES: usize = 50;

/// An outcome, with what was asked. `examples` is the number that the problem has.
#[derive(Clone)]
pub struct Report {
    /// What the search found and spent.
    pub outcome: Outcome,
    /// The inputs that the examples span, if a reference gave them.
    pub coverage: Option<Coverage>,
    pub(crate) aims: Aims<'static>,
    pub(crate) examples: usize,
    pub(crate) conventions: &'static Conventions,
}

impl Report {
    /// The example that may be wrong, unless a trusted reference gave it.
    pub fn suspect(&self) -> Option<&Rejection> {
        if self.coverage.is_some() { None } else { self.outcome.suspect.as_ref() }
    }

    /// What may help after a timeout. More checks are no help to someone who has hundreds.
    pub fn advice(&self) -> &'static str {
        if !self.aims.noise && self.coverage.is_none() && self.examples >= MANY_EXAMPLES {
            "among so many examples a few may be wrong, which --noise allows; a sketch or a helper can also make this easier"
        } else {
            self.conventions.shortcomings
        }
    }

    /// What there is to say of the answer as a whole, if there is one.
    pub fn remarks(&self) -> Vec<String> {
        let (rejected, total) = (self.outcome.rejected.len(), self.examples);
        let is_alone = self.aims.alternatives > 0 && self.outcome.alternatives.is_empty();
        let remarks = [
            (rejected > 0).then(|| format!("the answer rejects {rejected} of {total} examples")),
            is_alone.then(|| "no other short program was found that behaves differently".into()),
            self.reach(),
            self.coverage
                .as_ref()
                .map(|it| format!("the answer agrees with the reference on {it}")),
        ];
        if self.outcome.program.is_some() {
            remarks.into_iter().flatten().collect()
        } else {
            vec![]
        }
    }

    /// What the cheapest program or the draws were chosen from. A search that tries only some
    /// programs proves nothing by running out of them.
    fn reach(&self) -> Option<String> {
        const PROPOSED: &str = "that this search proposes, which are not all that `scheme` has";
        const LIMIT: &str = "a limit ended the search";
        let Aims { optimal, draws, .. } = self.aims;
        Some(match (optimal, self.outcome.is_exhaustive, self.conventions.is_complete) {
            _ if self.outcome.program.is_none() || !optimal && draws.is_none() => return None,
            (true, false, _) => format!("{LIMIT}, so a cheaper program may exist"),
            (true, true, true) => "no cheaper program is left".into(),
            (true, true, false) => format!("no cheaper program is left among those {PROPOSED}"),
            (false, false, _) => {
                format!("{LIMIT}, so the draws are from the programs found by then")
            }
            (false, true, true) => return None,
            (false, true, false) => format!("the draws are from the programs {PROPOSED}"),
        })
    }
}

/// The four fields that start every serialized [`Report`].
#[derive(Serialize)]
pub struct Summary<'a> {
    status: &'a str,
    program: Option<&'a str>,
    steps: u64,
    seconds: f64,
}

impl<'a> From<&'a Outcome> for Summary<'a> {
    fn from(outcome: &'a Outcome) -> Self {
        let Outcome { status, ref program, steps, seconds, .. } = *outcome;
        Self { status: status.name(), program: program.as_deref(), steps, seconds }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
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

impl From<&Rejection> for JsonRejection {
    fn from(Rejection { example, place, given, computed }: &Rejection) -> Self {
        let computed = computed.as_ref().map(Value::to_string);
        Self { example: example + 1, line: place.line(), given: given.to_string(), computed }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { outcome, aims, coverage, .. } = self;
        let alternatives = outcome.alternatives.iter().map(|it| JsonAlternative {
            program: &it.program,
            call: it.example.call(),
            result: it.example.result.to_string(),
            best_result: it.best_result.as_ref().map(Value::to_string),
        });
        let note = |Note { text, place }: &Note| {
            place.as_ref().map_or(text.clone(), |place| format!("{place}: {text}"))
        };
        let json = Json {
            summary: outcome.into(),
            notes: outcome.notes.iter().map(note).chain(self.reach()).collect(),
            alternatives: (aims.alternatives > 0).then(|| alternatives.collect()),
            rejected: aims.noise.then(|| outcome.rejected.iter().map(Into::into).collect()),
            unchecked: Some(outcome.unchecked).filter(|&count| count > 0),
            suspect: self.suspect().map(Into::into),
            exhaustive: (aims.optimal || aims.draws.is_some()).then_some(outcome.is_exhaustive),
            samples: aims.draws.map(|_| &outcome.draws[..]),
            checked: outcome.program.as_ref().and(coverage.as_ref()).map(Coverage::to_string),
        };
        json.serialize(serializer)
    }
}
