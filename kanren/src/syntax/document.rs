//! A source that has been read, and the forms in it.

use std::ops::Range;
use std::str::FromStr;

use super::reader::Reader;
use super::{ReadError, ReadErrorKind};
use crate::data::{Place, Source, Value};

pub(super) type NodeId = u32;

/// One atom or pair of a document. `halves` is present exactly when `value` is a pair.
pub(super) struct Node {
    pub(super) span: Range<u32>,
    pub(super) value: Value,
    pub(super) halves: Option<(NodeId, NodeId)>,
}

/// The s-expressions of a source.
pub struct Document {
    pub(super) source: Source,
    pub(super) nodes: Vec<Node>,
    pub(super) top_level: Vec<NodeId>,
}

impl Document {
    /// The longest text that is read, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads all of `source`.
    pub fn read(source: &Source) -> Result<Self, ReadError> {
        Self::read_while(source, |_| Ok(()))
    }

    /// The same, unless `check` fails, which is told now and then how many bytes the forms so far need.
    pub(crate) fn read_while<E: From<ReadError>>(
        source: &Source,
        check: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        if source.text().len() > Self::MAX_BYTES {
            let kind = ReadErrorKind::TooLong(Self::MAX_BYTES >> 20);
            return Err(ReadError { place: source.place(0..0), kind }.into());
        }
        Reader::new(source).read(check)
    }

    /// The top-level forms, in order.
    pub fn forms(&self) -> impl ExactSizeIterator<Item = Form<'_>> + DoubleEndedIterator {
        self.top_level.iter().map(|&id| Form { document: self, id })
    }

    /// The form of a source that must hold just one.
    pub fn only_form(&self) -> Result<Form<'_>, ReadError> {
        let mut forms = self.forms();
        let (place, kind) = match (forms.next(), forms.next()) {
            (Some(only), None) => return Ok(only),
            (_, Some(second)) => (second.place(), ReadErrorKind::ExtraValue),
            (None, _) => (self.source.place(0..0), ReadErrorKind::MissingValue),
        };
        Err(ReadError { place, kind })
    }
}

/// An s-expression of a [`Document`], which knows its place.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    document: &'a Document,
    id: NodeId,
}

impl<'a> Form<'a> {
    fn node(self) -> &'a Node {
        &self.document.nodes[self.id as usize]
    }

    /// The form as plain data.
    pub fn value(self) -> &'a Value {
        &self.node().value
    }

    /// Where the form was written.
    pub fn place(self) -> Place {
        let span = &self.node().span;
        self.document.source.place(span.start as usize..span.end as usize)
    }

    /// The name, if the form is a symbol.
    pub fn as_symbol(self) -> Option<&'a str> {
        self.value().as_symbol()
    }

    /// The car and the cdr, if the form is a pair.
    pub fn as_pair(self) -> Option<(Self, Self)> {
        let (car, cdr) = self.node().halves?;
        Some((Self { id: car, ..self }, Self { id: cdr, ..self }))
    }

    /// This form and all that it contains, in the order of [`Value::parts`].
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.as_pair().into_iter().flat_map(|(car, cdr)| [cdr, car]));
            Some(part)
        })
    }

    /// The elements, if the form is a proper list.
    pub fn as_list(self) -> Option<Vec<Self>> {
        let mut items = Vec::new();
        let mut rest = self;
        while let Some((item, tail)) = rest.as_pair() {
            items.push(item);
            rest = tail;
        }
        rest.value().is_nil().then_some(items)
    }

    /// The leading name and the other elements, if the form is a list such as `(name ...)`.
    pub fn as_call(self) -> Option<(&'a str, Vec<Self>)> {
        let (head, operands) = self.as_pair()?;
        Some((head.as_symbol()?, operands.as_list()?))
    }
}

impl FromStr for Value {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let document = Document::read(&Source::new("<text>", text))?;
        Ok(document.only_form()?.value().clone())
    }
}
