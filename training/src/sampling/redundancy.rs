//! Recognises and shortens programs that are longer than what they do, without knowing their language.

use annai_kanren::{Atom, Relation, Unique, Value};

use super::evaluate::{Row, fits};

/// How many pairs down a part's own parts are tried in its place.
const HOISTING_DEPTH: usize = 6;
/// How many neighbours in a list are left out together.
const MAX_LEFT_OUT: usize = 3;

/// Every pair of a program, in prefix order, each with the way up to the root.
struct Subterms<'a> {
    parts: Vec<Subterm<'a>>,
}

struct Subterm<'a> {
    value: &'a Value,
    depth: usize,
    /// The index of the pair that holds it, and whether as its car.
    parent: Option<(usize, bool)>,
}

/// Whether some part of `program` can be replaced without a change to any row: by one of its own
/// parts, so that it does nothing, or by every one of `probes`, so that its value is never used.
pub(crate) fn is_degenerate(
    evalo: &Relation,
    program: &Value,
    rows: &[Row],
    probes: &[Value],
) -> bool {
    let subterms = Subterms::of(program);
    // Only the root and the elements of lists can be expressions.
    let elements = |from: usize| {
        let parts = subterms.parts.iter().enumerate().skip(from);
        parts.filter(|(_, part)| part.parent.is_none_or(|(_, is_car)| is_car))
    };
    elements(0).any(|(index, part)| {
        let works = |replacement: &Value| fits(evalo, &subterms.replace(index, replacement), rows);
        let end = subterms.end_of(index);
        let inside = elements(index + 1).take_while(|&(inner, _)| inner < end);
        let mut near = inside.filter(|(_, inner)| inner.depth <= part.depth + HOISTING_DEPTH);
        (probes.len() > 1 && probes.iter().all(works)) || near.any(|(_, inner)| works(inner.value))
    })
}

/// `program` without the parts that no row needs. A part gives way to one of its own parts, and a
/// stretch of a list is left out.
pub(crate) fn shrink(evalo: &Relation, mut program: Value, rows: &[Row]) -> Value {
    let mut first = 0;
    loop {
        let subterms = Subterms::of(&program);
        let shorter = (first..subterms.parts.len()).find_map(|index| {
            let replacements = subterms.replacements(index).into_iter();
            let mut variants = replacements.map(|inner| subterms.replace(index, inner));
            Some((index, variants.find(|variant| fits(evalo, variant, rows))?))
        });
        let Some((index, variant)) = shorter else { return program };
        // The parts on either side of a cut may now undo each other.
        let above =
            std::iter::successors(Some(index), |&part| Some(subterms.parts[part].parent?.0));
        first = above.take(1 + MAX_LEFT_OUT).last().unwrap_or(index);
        program = variant;
    }
}

/// `program` with an unknown for each atom that no row looks at.
pub(crate) fn reopen(evalo: &Relation, program: &Value, rows: &[Row]) -> Value {
    let replacing = |replacement: &dyn Fn(u32) -> Option<Atom>| {
        let mut indices = 0..;
        program
            .map_atoms(|atom| indices.next().and_then(replacement).unwrap_or(atom.clone()).into())
    };
    replacing(&|index| {
        let spoiled = replacing(&|other| (other == index).then(|| Atom::Unique(Unique::new(""))));
        fits(evalo, &spoiled, rows).then_some(Atom::Unknown(index))
    })
}

impl<'a> Subterms<'a> {
    /// The parts of the part at `index` that might do in its place.
    fn replacements(&self, index: usize) -> Vec<&'a Value> {
        let part = &self.parts[index];
        let cdr = |pair: &&'a Value| pair.as_pair().map(|halves| halves.1);
        let tails = std::iter::successors(Some(part.value), cdr).skip(1).take(MAX_LEFT_OUT);
        let mut replacements: Vec<&Value> = tails.collect();
        if part.parent.is_none_or(|(_, is_car)| is_car) {
            let inside = self.parts[index..self.end_of(index)].iter();
            let near = inside.filter(|inner| inner.depth < part.depth + HOISTING_DEPTH);
            for (car, _) in near.filter_map(|inner| inner.value.as_pair()) {
                replacements.extend((!replacements.contains(&car)).then_some(car));
            }
        }
        replacements
    }

    fn of(program: &'a Value) -> Self {
        let (mut parts, mut pending) =
            (Vec::new(), vec![Subterm { value: program, depth: 0, parent: None }]);
        while let Some(part) = pending.pop() {
            let Some((car, cdr)) = part.value.as_pair() else { continue };
            let half = |value, is_car| Subterm {
                value,
                depth: part.depth + 1,
                parent: Some((parts.len(), is_car)),
            };
            pending.extend([half(cdr, false), half(car, true)]);
            parts.push(part);
        }
        Self { parts }
    }

    /// The index of the first part after those inside the part at `index`.
    fn end_of(&self, index: usize) -> usize {
        let inside =
            self.parts[index + 1..].iter().take_while(|part| part.depth > self.parts[index].depth);
        index + 1 + inside.count()
    }

    fn replace(&self, mut index: usize, replacement: &Value) -> Value {
        let mut rebuilt = replacement.clone();
        while let Some((parent, is_car)) = self.parts[index].parent
            && let Some((car, cdr)) = self.parts[parent].value.as_pair()
        {
            rebuilt = if is_car {
                Value::cons(rebuilt, cdr.clone())
            } else {
                Value::cons(car.clone(), rebuilt)
            };
            index = parent;
        }
        rebuilt
    }
}
