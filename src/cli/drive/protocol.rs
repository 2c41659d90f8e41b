//! The lines of `annai drive`. Each request gets one reply.

use annai::{ProblemError, Status};
use annai_training::{Child, DriveError, GenerateError, Snapshot};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
#[serde(expecting = "an object with an `op`")]
pub enum Request {
    Load {
        problem: String,
    },
    Generate {
        seed: u64,
    },
    List {
        show: Option<bool>,
        limit: Option<usize>,
    },
    Show {
        id: u64,
    },
    Expand {
        id: u64,
        #[serde(default)]
        show: bool,
    },
    Oracle {
        id: Option<u64>,
    },
    Discard {
        id: u64,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply<'a> {
    Started {
        problem: String,
        children: Vec<Entry<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<&'static str>,
    },
    Listed {
        count: usize,
        candidates: Vec<Entry<'a>>,
    },
    Shown(Entry<'a>),
    Expanded {
        children: Vec<Entry<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<&'static str>,
    },
    Right {
        id: Option<u64>,
        clause: Option<&'a str>,
    },
    Discarded {
        count: usize,
    },
    Refused {
        error: String,
        /// The limit that has ended the search, if one has.
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<&'static str>,
    },
}

/// A candidate, with its constraints if they were asked for.
#[derive(Serialize)]
pub struct Entry<'a> {
    #[serde(flatten)]
    pub child: Child<'a>,
    #[serde(flatten)]
    pub snapshot: Option<Snapshot>,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("not a request: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the line is longer than {} MiB", super::MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("there is no problem yet; send `load` or `generate`")]
    NoProblem,
    #[error(transparent)]
    Problem(#[from] ProblemError),
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    Drive(#[from] DriveError),
}

impl From<Refusal> for Reply<'_> {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::Drive(DriveError::Stopped(stop)) => Some(Status::Stopped(stop).name()),
            _ => None,
        };
        Self::Refused { error: refusal.to_string(), status }
    }
}
