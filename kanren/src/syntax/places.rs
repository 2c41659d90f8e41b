//! Finds where a value was written, after it has been taken out of its document.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Document;
use crate::data::{Atom, Place, Source, Value};

/// The reader allocates each pair and each symbol anew, so its address tells where it stood.
/// `document` keeps those addresses from being used again.
#[derive(Default)]
pub(crate) struct Places {
    document: Option<(Source, Vec<Value>)>,
    spans: FxHashMap<usize, Range<u32>>,
}

impl Places {
    pub(crate) fn new(document: &Document) -> Self {
        let nodes = document.nodes.iter();
        let spans = nodes.filter_map(|node| Some((address(&node.value)?, node.span.clone())));
        let forms = document.forms().map(|form| form.value().clone()).collect();
        Self { document: Some((document.source.clone(), forms)), spans: spans.collect() }
    }

    pub(crate) fn of(&self, value: &Value) -> Option<Place> {
        let ((source, _), span) = (self.document.as_ref()?, self.spans.get(&address(value)?)?);
        Some(source.place(span.start as usize..span.end as usize))
    }
}

fn address(value: &Value) -> Option<usize> {
    match value {
        Value::Atom(Atom::Symbol(name)) => Some(name.as_ptr().addr()),
        _ => value.address(),
    }
}
