//! Where pairs and atoms live.

use annai_kanren::{Atom, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::datum::{ADDRESS_LIMIT, LONG};
use super::{Datum, Kind};

/// Cells are never collected. Whoever tries an expression takes a [`Heap::mark`] first, and
/// releases to it unless the result is kept.
pub(crate) struct Heap {
    cells: Vec<[Datum; 2]>,
    /// Starts with the atoms that [`Datum`] has constants for.
    atoms: IndexSet<Atom, FxBuildHasher>,
    /// What the atoms hold, which is never released.
    atom_bytes: usize,
    /// The most items that one operation may put in a list.
    pub(crate) max_items: usize,
    spare: Vec<Datum>,
}

/// The items of a list, up to whatever ends it.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    heap: &'a Heap,
    pub(crate) rest: Datum,
}

impl Iterator for Items<'_> {
    type Item = Datum;

    #[inline]
    fn next(&mut self) -> Option<Datum> {
        let [item, rest] = self.heap.halves(self.rest)?;
        self.rest = rest;
        Some(item)
    }
}

impl Heap {
    pub(crate) const MAX_ITEMS: usize = 1 << 20;

    pub(crate) fn new() -> Self {
        let atoms = [Atom::Nil, Atom::Boolean(false), Atom::Boolean(true)].into_iter().collect();
        Self {
            cells: Vec::new(),
            atoms,
            atom_bytes: 0,
            max_items: Self::MAX_ITEMS,
            spare: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn mark(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(crate) fn release(&mut self, mark: usize) {
        self.cells.truncate(mark);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + self.atom_bytes
    }

    /// Reaches 1 when so few addresses are left that one more evaluation might use them up.
    pub(crate) fn fullness(&self) -> f32 {
        self.cells.len() as f32 / (ADDRESS_LIMIT - ADDRESS_LIMIT / 4) as f32
    }

    #[inline]
    pub(crate) fn allocate(&mut self, cell: [Datum; 2]) -> usize {
        self.cells.push(cell);
        self.cells.len() - 1
    }

    #[inline]
    pub(crate) fn cell(&self, address: usize) -> [Datum; 2] {
        self.cells[address]
    }

    pub(crate) fn set_first(&mut self, address: usize, value: Datum) {
        self.cells[address][0] = value;
    }

    #[inline]
    pub(crate) fn cons(&mut self, car: Datum, cdr: Datum) -> Datum {
        Datum::pair(car, cdr, self.allocate([car, cdr]))
    }

    #[inline]
    pub(crate) fn halves(&self, pair: Datum) -> Option<[Datum; 2]> {
        pair.is_pair().then(|| self.cells[pair.address()])
    }

    #[inline]
    pub(crate) fn items(&self, list: Datum) -> Items<'_> {
        Items { heap: self, rest: list }
    }

    /// The items, if `list` is a proper list.
    #[inline]
    pub(crate) fn proper(&self, list: Datum) -> Option<Items<'_>> {
        list.is_list().then(|| self.items(list))
    }

    /// The length, if `list` is a proper list.
    #[inline]
    pub(crate) fn length(&self, list: Datum) -> Option<usize> {
        match list.short_length() {
            0 => (list == Datum::NIL).then_some(0),
            LONG => Some(self.items(list).count()),
            length => Some(length),
        }
    }

    /// What is left of `list` after `count` cdrs.
    #[inline]
    pub(crate) fn drop(&self, list: Datum, count: usize) -> Option<Datum> {
        (0..count).try_fold(list, |rest, _| Some(self.halves(rest)?[1]))
    }

    pub(crate) fn take(&mut self, list: Datum, count: usize) -> Option<Datum> {
        self.build(Datum::NIL, |heap, items| {
            items.extend(heap.items(list).take(count));
            (items.len() == count).then_some(())
        })
    }

    /// The list of what `gather` adds to an empty vector, followed by `tail`.
    #[inline]
    pub(crate) fn build(
        &mut self,
        tail: Datum,
        gather: impl FnOnce(&mut Self, &mut Vec<Datum>) -> Option<()>,
    ) -> Option<Datum> {
        let mut items = std::mem::take(&mut self.spare);
        items.clear();
        let list = gather(self, &mut items).and_then(|()| self.prepend(&items, tail));
        self.spare = items;
        list
    }

    #[inline]
    pub(crate) fn prepend(&mut self, items: &[Datum], tail: Datum) -> Option<Datum> {
        (items.len() <= self.max_items)
            .then(|| items.iter().rfold(tail, |rest, &item| self.cons(item, rest)))
    }

    /// The number of pairs and atoms in a value, up to `most`.
    pub(crate) fn size(&self, value: Datum, most: usize) -> usize {
        self.parts(value).take(most).count()
    }

    /// Whether `part` is among the first `most` parts of `whole`.
    pub(crate) fn holds(&self, whole: Datum, part: Datum, most: usize) -> bool {
        self.parts(whole).take(most).any(|other| other.equals(part))
    }

    /// A value and all that it contains: each pair, then its car's parts, then its cdr's.
    pub(crate) fn parts(&self, value: Datum) -> impl Iterator<Item = Datum> {
        let mut pending: smallvec::SmallVec<[Datum; 16]> = smallvec::smallvec![value];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            if let Some([car, cdr]) = self.halves(part) {
                pending.extend([cdr, car]);
            }
            Some(part)
        })
    }

    /// The atom behind a value that is neither a pair, a small integer nor a procedure.
    pub(crate) fn atom(&self, value: Datum) -> Option<&Atom> {
        self.atoms.get_index(value.as_atom()?)
    }

    /// The text of a value of this `kind`, which is a string or a symbol.
    pub(crate) fn text(&self, value: Datum, kind: Kind) -> Option<&str> {
        match self.atom(value)? {
            Atom::String(text) | Atom::Symbol(text) if value.is(kind) => Some(text),
            _ => None,
        }
    }

    /// The string, unless it is longer than a table should hold, since no atom is ever released.
    pub(crate) fn string(&mut self, text: &str) -> Option<Datum> {
        const MAX_BYTES: usize = 1 << 10;
        (text.len() <= MAX_BYTES).then(|| self.intern(&Atom::String(text.into())))
    }

    pub(crate) fn has_boxed_numbers(&self) -> bool {
        self.atoms.iter().any(|atom| matches!(atom, Atom::Number(_)))
    }

    pub(crate) fn intern(&mut self, atom: &Atom) -> Datum {
        /// An atom's place in the set, at its emptiest, and the header of its allocation.
        const BYTES_PER_ATOM: usize = 96;
        let (number, is_new) = self.atoms.insert_full(atom.clone());
        if is_new {
            self.atom_bytes += BYTES_PER_ATOM + atom.payload_bytes();
        }
        let kind = match atom {
            Atom::Nil | Atom::Boolean(_) => Kind::Constant,
            Atom::Symbol(_) => Kind::Symbol,
            Atom::String(_) => Kind::String,
            Atom::Character(_) => Kind::Character,
            Atom::Number(_) => Kind::Number,
            _ => Kind::OtherAtom,
        };
        Datum::tagged(kind, number as u32)
    }

    pub(crate) fn import(&mut self, value: &Value) -> Datum {
        let mut finished = Vec::new();
        for part in value.parts().collect::<Vec<_>>().into_iter().rev() {
            let datum = match (part.as_atom(), part.as_i64().and_then(Datum::integer)) {
                (_, Some(integer)) => integer,
                (Some(atom), None) => self.intern(atom),
                (None, None) => {
                    let [car, cdr] = [(); 2].map(|()| finished.pop().unwrap_or(Datum::NIL));
                    self.cons(car, cdr)
                }
            };
            finished.push(datum);
        }
        finished.pop().unwrap_or(Datum::NIL)
    }

    /// The value, unless it holds a procedure or an unknown, or is larger than any in a problem.
    pub(crate) fn export(&self, value: Datum) -> Option<Value> {
        let parts: Vec<Datum> = self.parts(value).take(2 * Self::MAX_ITEMS).collect();
        let mut finished = Vec::new();
        for part in parts.into_iter().rev() {
            let value = match part.as_integer() {
                Some(integer) => integer.into(),
                None if part.is_pair() => Value::cons(finished.pop()?, finished.pop()?),
                None => self.atom(part)?.clone().into(),
            };
            finished.push(value);
        }
        finished.pop()
    }
}
