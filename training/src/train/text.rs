//! Terms as a checkpoint holds them.

use annai_kanren::{ReadError, Value};
use serde::{Deserialize, Serialize};

use crate::sampling::Row;

/// A term that is saved as the text that it prints as.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Text(pub(super) Value);

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.0.to_string()
    }
}

impl TryFrom<String> for Text {
    type Error = ReadError;

    fn try_from(text: String) -> Result<Self, ReadError> {
        text.parse().map(Self)
    }
}

/// Rows as plain terms.
pub(super) fn rows(text: &[(Text, Text)]) -> Vec<Row> {
    text.iter().map(|(input, output)| (input.0.clone(), output.0.clone())).collect()
}
