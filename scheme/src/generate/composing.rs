//! Random programs of the shape that people write: constructors, conditionals and loops on the
//! outside, and short entries of a table within.

use annai_kanren::Value;
use annai_synth::Work;
use index_vec::Idx;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{FIRST, Generator};
use crate::eval::{Form, NodeId, Runtime};
use crate::library::{FunctionId, Loop, function, instantiate};
use crate::rank::WEIGHTS;
use crate::table::{Entry, EntryId, Leaf, PriceList, Table, TableId, Tables, Uses};
use crate::value::{Datum, Sort, Sorts};

const BODY_WORK: Work = Work(500_000);
/// Loops run over one of a table's first few lists, so that their bodies' tables are shared.
const SOURCES: usize = 5;
const BODY_LEVELS: usize = 11;
/// Folds to a number and to a list, of the list `$0`, the item `$1`, the result `$2` and the body `$3`.
const FOLDS: [&[&str]; 2] = [
    &["(for/fold ([$2 0]) ([$1 $0]) $3)", "(for/fold ([$2 (car $0)]) ([$1 (cdr $0)]) $3)"],
    &[
        "(for/fold ([$2 '()]) ([$1 (reverse $0)]) $3)",
        "(reverse (for/fold ([$2 '()]) ([$1 $0]) $3))",
        "(reverse (for/fold ([$2 (list (car $0))]) ([$1 (cdr $0)]) $3))",
        "(reverse (for/fold ([$2 (list 0)]) ([$1 $0]) $3))",
        "(for/fold ([$2 (list (last $0))]) ([$1 (cdr (reverse $0))]) $3)",
    ],
];
const TRIES: usize = 60;

/// What an expression is to give.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Test,
    /// A value with one of these sorts.
    Item(Sort),
    /// A list of such.
    List(Sort),
}

/// An expression, and the variables of its table that it mentions.
#[derive(Clone, Copy)]
struct Piece {
    node: NodeId,
    uses: Uses,
}

/// The outside of an expression, with the kinds of its operands or of its body.
enum Outside {
    Form(Form, Vec<Kind>),
    Loop(Loop, Kind),
}

impl Outside {
    fn call(function: FunctionId, operands: &[Kind]) -> Self {
        Self::Form(Form::of(function), operands.to_vec())
    }
}

impl Kind {
    fn admits(self, sorts: Sorts) -> bool {
        match self {
            Self::Test => sorts.only(Sort::BOOLEAN),
            Self::Item(items) => sorts.only(items),
            Self::List(items) => sorts.only(Sort::ANY_LIST) && sorts.holds_only(items),
        }
    }
}

impl<R: Rng> Generator<'_, R> {
    pub(super) fn composition(&mut self) -> Option<NodeId> {
        let variable = self.tables[FIRST].leaves.choose(self.random)?;
        let sorts = Sorts::of(&self.tables.runtime.heap, variable.values.iter().copied());
        let items = if sorts.items.is_empty() { sorts.values } else { sorts.items };
        let kind = match self.random.random_range(0..10) {
            0 => Kind::Test,
            1 => Kind::Item(Sort::INTEGER),
            2 => Kind::Item(items),
            3 => Kind::List(Sort::INTEGER),
            _ => Kind::List(items),
        };
        let depth = [1, 1, 2, 2, 2, 3][self.random.random_range(0..6)];
        Some(self.compose(FIRST, kind, depth)?.node)
    }

    /// An expression in which forms nest up to `depth` deep around the entries.
    fn compose(&mut self, table: TableId, kind: Kind, depth: usize) -> Option<Piece> {
        let Some(depth) = depth.checked_sub(1) else { return self.entry(table, kind) };
        let (integer, roll) = (Kind::Item(Sort::INTEGER), self.random.random_range(0..20));
        let outside = match kind {
            Kind::Test => match roll {
                0..4 => Outside::Form(Form::And, vec![kind, kind]),
                4..7 => Outside::Form(Form::Or, vec![kind, kind]),
                7..10 => Outside::call(function!("<"), &[integer, integer]),
                10..14 => Outside::call(function!("equal?"), &[integer, integer]),
                14..17 => Outside::Loop(Loop::All, kind),
                _ => Outside::Loop(Loop::Any, kind),
            },
            Kind::List(items) if roll < 18 => match roll {
                0..4 => Outside::call(function!("cons"), &[Kind::Item(items), kind]),
                4..7 => Outside::call(function!("append"), &[kind, kind]),
                7 => Outside::call(function!("(append $1 (list $0))"), &[Kind::Item(items), kind]),
                8 => Outside::call(function!("list"), &[Kind::Item(items)]),
                9 => Outside::call(function!("reverse"), &[kind]),
                10..14 => Outside::Loop(Loop::Map, Kind::Item(items)),
                14..17 => Outside::Loop(Loop::Filter, Kind::Test),
                _ => Outside::Loop(Loop::AppendMap, kind),
            },
            _ if kind == integer && roll < 10 => match roll {
                0..3 => Outside::call(function!("+"), &[kind, kind]),
                3..5 => Outside::call(function!("-"), &[kind, kind]),
                5..7 => Outside::call(function!("*"), &[kind, kind]),
                7..9 => Outside::call(function!("(apply + $0)"), &[Kind::List(Sort::INTEGER)]),
                _ => Outside::Loop(Loop::Count, Kind::Test),
            },
            _ => Outside::Form(Form::If, vec![Kind::Test, kind, kind]),
        };
        match outside {
            Outside::Form(form, kinds) => self.form(form, table, &kinds, depth),
            Outside::Loop(kind, body) => self.repeat(kind, table, body, depth),
        }
    }

    /// One operand may be as deep as `depth`, and the others are mostly entries.
    fn form(&mut self, form: Form, table: TableId, kinds: &[Kind], depth: usize) -> Option<Piece> {
        let (mut operands, mut uses) = (Vec::new(), 0);
        for (index, &kind) in kinds.iter().enumerate() {
            let is_deep = index + 1 == kinds.len() || self.random.random_bool(0.2);
            let operand = self.compose(table, kind, if is_deep { depth } else { 0 })?;
            if matches!(form, Form::If) && operands.contains(&operand.node) {
                return None;
            }
            operands.push(operand.node);
            uses |= operand.uses;
        }
        (uses != 0).then(|| Piece { node: self.tables.runtime.code.add(form, &operands), uses })
    }

    /// One of the first lists of a table, and the table for the body of a loop over it.
    fn source(&mut self, table: TableId) -> Option<(Entry, TableId)> {
        let is_list = |&(_, entry): &(EntryId, &Entry)| {
            entry.sorts.only(Sort::ANY_LIST) && entry.traits.uses != 0 && !entry.traits.is_built
        };
        let rank = (SOURCES as f32 * self.random.random::<f32>().powi(3)) as usize;
        let (source, &list) =
            self.tables[table].entries.iter_enumerated().filter(is_list).nth(rank)?;
        Some((list, self.tables.body(table, source)?))
    }

    fn repeat(&mut self, kind: Loop, table: TableId, result: Kind, depth: usize) -> Option<Piece> {
        let (list, body) = self.source(table).filter(|_| table == FIRST)?;
        self.grow_for(body, BODY_WORK, BODY_LEVELS);
        let inner = self.compose(body, result, depth)?;
        let head =
            self.tables.all[body].body.as_ref().filter(|head| head.uses & inner.uses != 0)?;
        let node = head.node(&mut self.tables.runtime.code, kind, inner.node, inner.uses);
        Some(Piece { node, uses: list.traits.uses | inner.uses & !head.uses })
    }

    /// Folds whose bodies look at what they have gathered, which no other loop can do.
    pub(super) fn folds(&mut self, count: usize) -> Option<Vec<NodeId>> {
        let ((list, body), is_list) = (self.source(FIRST)?, self.random.random_bool(0.7));
        let (table, [item, gathered]) = self.table_of_fold(body, is_list)?;
        let (source, scope) =
            (self.tables.runtime.write_for(list.node, true)?, self.tables[FIRST].scope.clone());
        let kind = if is_list { Kind::List(list.sorts.items) } else { Kind::Item(Sort::INTEGER) };
        let fold = |_| {
            let depth = self.random.random_range(1..=2);
            let body = self.compose(table, kind, depth)?.node;
            let body = self.tables.runtime.write_for(body, true)?;
            let mentions = |name: &Value| body.parts().filter(|&part| part == name).count();
            if mentions(&item) == 0 || mentions(&gathered) <= usize::from(is_list) {
                return None;
            }
            let template = FOLDS[usize::from(is_list)].choose(self.random)?;
            let text =
                instantiate(template, &[source.clone(), item.clone(), gathered.clone(), body]);
            self.tables.runtime.compile(&text, &scope, false).ok()
        };
        Some((0..count).filter_map(fold).collect())
    }

    /// A table like `body` with one more variable, and the names of its item and of that. What a
    /// fold gathers is not known yet, so the item before stands in for it, or the two before.
    fn table_of_fold(&mut self, body: TableId, is_list: bool) -> Option<(TableId, [Value; 2])> {
        let Tables { all: tables, runtime: Runtime { heap, code, .. }, .. } = &mut self.tables;
        let (body, name) = (&tables[body], code.name("acc"));
        let item = body.body.as_ref()?.variables[0].clause.name;
        let mut leaves: Vec<Leaf> =
            body.leaves.iter().take(tables[FIRST].leaves.len() + 1).cloned().collect();
        let items = leaves.last()?.values.clone();
        let before =
            |row: usize, distance: usize| items[(row + 2 * items.len() - distance) % items.len()];
        let gathered = (0..items.len()).map(|row| match is_list {
            true => heap.prepend(&[before(row, 1), before(row, 2)][..1 + row % 2], Datum::NIL),
            false if before(row, 1).as_integer().is_some() => Some(before(row, 1)),
            false => Some(Datum::count(row % 5)),
        });
        let leaf =
            Leaf::new(code.variable(name), WEIGHTS.leaf.variable, gathered.collect::<Option<_>>()?);
        // Cheaper than the others, so that it comes up often.
        leaves.push(Leaf { uses: 1 << leaves.len(), price: 1, ..leaf });
        leaves.iter_mut().take(tables[FIRST].leaves.len()).for_each(|outer| outer.price += 2);
        let names = [item, name].map(|name| code.symbol(name));
        let table =
            Table::new(body.scope.clone(), leaves, vec![0; items.len()], PriceList::Advised);
        let table = self.tables.add(table);
        self.grow_for(table, BODY_WORK, BODY_LEVELS);
        Some((table, names))
    }

    /// An entry of this kind. Each level is about as likely, although the later have far more.
    fn entry(&mut self, table: TableId, kind: Kind) -> Option<Piece> {
        let table = &self.tables[table];
        let inner = table.body.as_ref().map(|body| body.uses);
        let needed = inner.filter(|_| kind == Kind::Test || self.random.random_bool(0.6));
        let mut ids = (0..TRIES).map(|_| {
            EntryId::from_usize(
                (table.entries.len() as f32).powf(self.random.random()) as usize - 1,
            )
        });
        let id = ids.find(|&id| {
            let (entry, column) = (&table.entries[id], table.column(id));
            kind.admits(entry.sorts)
                && !table.is_delayed(id)
                && !column.contains(&Datum::FAILED)
                && needed.is_none_or(|needed| entry.traits.uses & needed != 0)
                && (kind != Kind::Test || column.iter().any(|&value| value != column[0]))
        })?;
        let entry = &table.entries[id];
        Some(Piece { node: entry.node, uses: entry.traits.uses })
    }
}
