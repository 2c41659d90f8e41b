//! The tables of loop bodies: their rows, and the variables that a loop can give them.

use std::ops::Range;
use std::sync::Arc;

use super::{Entry, EntryId, Leaf, Origin, PriceList, Table, TableId, Tables, Uses, item_names};
use crate::eval::{Code, ForClause, Form, LoopHead, NodeId, Runtime, Sequence};
use crate::library::Loop;
use crate::rank::WEIGHTS;
use crate::value::{Datum, Sorts};

const MAX_DEPTH: usize = 3;
/// A body may have this many rows, or as many as the examples have items.
const MAX_ROWS: usize = 1 << 16;
const MAX_PARTNERS: usize = 2;
const INDEX_NAMES: [[&str; 3]; 2] = [["i", "j", "index"], ["position", "rank", "k"]];

/// The loop that a table is the body of. The rows from `starts[row]` up to the next start belong to
/// that row of the parent.
pub(crate) struct Body {
    pub(super) parent: TableId,
    pub(super) source: EntryId,
    starts: Vec<usize>,
    /// The source's items come first. The others are indices and lists that run alongside.
    pub(crate) variables: Vec<LoopVariable>,
    pub(crate) uses: Uses,
    /// The outer leaves whose items the variables hold.
    pub(super) walked: Uses,
    depth: usize,
    /// What a loop with this body costs beyond its operator and the body.
    pub(super) price: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct LoopVariable {
    pub(crate) clause: ForClause,
    pub(crate) start: NodeId,
    pub(super) bit: Uses,
}

/// A variable before it has one of its `names`. Its leaf has the node of its start.
struct Unnamed {
    names: Vec<String>,
    sequence: Sequence,
    leaf: Leaf,
}

impl Table {
    pub(super) fn depth(&self) -> usize {
        self.body.as_ref().map_or(0, |body| body.depth)
    }

    /// Each table that runs over a longer expression costs as much, and is less likely to be needed.
    pub(super) fn price_of_source(&self, level: usize) -> usize {
        let beyond_variable = level.saturating_sub(WEIGHTS.leaf.variable.into());
        level
            + beyond_variable / WEIGHTS.body.levels_per_surcharge
            + WEIGHTS.body.price_per_depth * self.depth()
    }

    /// If `entry` is a `map`: the list that it runs over, and its body.
    pub(crate) fn unmap(&self, entry: &Entry, code: &Code) -> Option<(EntryId, NodeId)> {
        let [list, body] = code[entry.node].operands[..] else { return None };
        let source = self.bodies.keys().find(|&&source| self.entries[source].node == list)?;
        entry.traits.is_map.then_some((*source, body))
    }
}

/// A column of the parent, with each value repeated for each row that belongs to it.
fn spread<'a, T: Copy>(starts: &'a [usize], column: &'a [T]) -> impl Iterator<Item = T> {
    let spans = column.iter().zip(starts.windows(2));
    spans.flat_map(|(&value, span)| std::iter::repeat_n(value, span[1] - span[0]))
}

impl Body {
    /// The rows that belong to a row of the parent.
    pub(crate) fn rows_of(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    pub(super) fn spread<'a>(&'a self, column: &'a [Datum]) -> impl Iterator<Item = Datum> {
        spread(&self.starts, column)
    }

    /// What a body's length gains if it reads a second list and not the first, and so only uses the
    /// loop to cut that short.
    pub(crate) fn detour(&self, uses: Uses) -> u16 {
        let lists = self.variables.iter().filter(|own| own.clause.sequence != Sequence::Naturals);
        let mut are_used = lists.map(|list| list.bit & uses != 0);
        let only_truncates = are_used.next() == Some(false) && are_used.any(|is_used| is_used);
        if only_truncates { WEIGHTS.oddity.loop_that_only_truncates } else { 0 }
    }

    /// The loop over the items, and over the other variables that `body` `uses`.
    pub(crate) fn node(&self, code: &mut Code, kind: Loop, body: NodeId, uses: Uses) -> NodeId {
        let uses = uses | self.variables[0].bit;
        let used = self.variables.iter().filter(|variable| variable.bit & uses != 0);
        let (clauses, mut operands): (_, Vec<NodeId>) =
            used.map(|own| (own.clause, own.start)).unzip();
        operands.push(body);
        code.add(Form::Loop(kind, Arc::new(LoopHead { clauses, accumulator: None })), &operands)
    }
}

impl Tables {
    /// The table for the body of a loop over `source`, unless that would be too large.
    pub(crate) fn body(&mut self, parent: TableId, source: EntryId) -> Option<TableId> {
        if let Some(&known) = self[parent].bodies.get(&source) {
            return known;
        }
        let body = self.new_body(parent, source);
        self.all[parent].bodies.insert(source, body);
        body
    }

    fn new_body(&mut self, parent: TableId, source: EntryId) -> Option<TableId> {
        let (outer, mut starts) = (&self.all[parent], vec![0]);
        for &list in outer.column(source) {
            starts.push(starts[starts.len() - 1] + self.runtime.heap.length(list).unwrap_or(0));
        }
        let rows = starts[outer.rows];
        if rows == 0 || rows > MAX_ROWS.max(self.grammar.input_items) || outer.depth() >= MAX_DEPTH
        {
            return None;
        }
        let spread_leaf =
            |leaf: &Leaf| Leaf { values: spread(&starts, &leaf.values).collect(), ..*leaf };
        let (leaves, guessed) = (
            outer.leaves.iter().map(spread_leaf).collect(),
            spread(&starts, &outer.guessed).collect(),
        );
        let prices = if outer.prices == PriceList::Plain {
            PriceList::Plain
        } else {
            PriceList::AdvisedInLoop
        };
        let mut table = Table::new(outer.scope.clone(), leaves, guessed, prices);
        let unnamed = variables_over(outer, source, &starts, &mut self.runtime);
        let lists =
            outer.leaves.iter().filter(|leaf| leaf.values.iter().any(|value| value.is_pair()));
        let over_items = unnamed.iter().filter(|variable| variable.sequence == Sequence::Items);
        let walked = lists.fold(0, |uses, leaf| uses | leaf.uses)
            & over_items.fold(0, |uses, own| uses | own.leaf.uses);
        let (depth, price) =
            (outer.depth() + 1, outer.price_of_source(outer.entries[source].level.into()));
        let variables: Vec<_> =
            unnamed.into_iter().map(|own| self.bind(own, &mut table)).collect::<Option<_>>()?;
        let uses = variables.iter().map(|variable| variable.bit).sum();
        self.spend(WEIGHTS.work.body + WEIGHTS.work.body_value * (table.leaves.len() * rows));
        table.body = Some(Body { parent, source, starts, variables, uses, walked, depth, price });
        Some(self.add(table))
    }

    /// Names a variable and makes it a leaf of `table`, if that has a bit left.
    fn bind(
        &mut self,
        Unnamed { names, sequence, leaf }: Unnamed,
        table: &mut Table,
    ) -> Option<LoopVariable> {
        let bit = Some(Leaf::free_bit(&table.leaves)).filter(|&bit| bit != 0)?;
        let (name, start) = (self.bind_fresh(&names, &mut table.scope), leaf.node);
        let surcharge =
            if sequence == Sequence::Naturals { self.grammar.index_surcharge } else { 0 };
        let (node, price) =
            (self.runtime.code.variable(name), leaf.price.saturating_add_signed(surcharge));
        table.leaves.push(Leaf {
            node,
            price,
            uses: leaf.uses | bit,
            variable: Some(name),
            ..leaf
        });
        Some(LoopVariable { clause: ForClause { name, sequence }, start, bit })
    }
}

/// The items of `source`, the variables that can run alongside it, and its indices.
fn variables_over(
    outer: &Table,
    source: EntryId,
    starts: &[usize],
    runtime: &mut Runtime,
) -> Vec<Unnamed> {
    let (Runtime { heap, code, .. }, Entry { node, traits, .. }) = (runtime, outer.entries[source]);
    let counts = || starts.windows(2).map(|span| span[1] - span[0]);
    let over = |list: Leaf, sequence| {
        let items = list
            .values
            .iter()
            .zip(counts())
            .flat_map(|(&list, count)| heap.items(list).take(count));
        let leaf = Leaf { values: items.collect(), price: list.length, ..list };
        let names = item_names(code, leaf.node, Sorts::of(heap, leaf.values.iter().copied()));
        Unnamed { names, sequence, leaf }
    };
    let (lengths, uses) = (WEIGHTS.leaf, traits.uses);
    let own = Leaf {
        uses,
        origin: traits.origin,
        ..Leaf::new(node, lengths.item, outer.column(source).into())
    };
    let partners =
        outer.variables().filter(|(_, leaf)| leaf.node != node).filter_map(|(_, leaf)| {
            let surpluses = leaf
                .values
                .iter()
                .zip(counts())
                .map(|(&list, count)| heap.length(list)?.checked_sub(count));
            let is_longer = surpluses.sum::<Option<usize>>()? > 0;
            let surcharge = match uses & leaf.uses != 0 {
                true if traits.length > lengths.longest_plain_source => lengths.derived_partner,
                false if is_longer => lengths.longer_partner,
                _ => 0,
            };
            let sequence = if is_longer { Sequence::LongerList } else { Sequence::Items };
            Some(over(Leaf { length: lengths.partner + surcharge, ..leaf.clone() }, sequence))
        });
    let mut variables = vec![over(own, Sequence::Items)];
    variables.extend(partners.take(MAX_PARTNERS));
    for (first, names) in INDEX_NAMES.into_iter().enumerate() {
        let indices = counts().flat_map(|count| (first..first + count).map(Datum::count)).collect();
        let leaf = Leaf::new(code.constant(Datum::count(first)), lengths.indices[first], indices);
        let leaf = Leaf { uses, origin: Origin::Count, ..leaf };
        variables.push(Unnamed {
            names: names.map(String::from).into(),
            sequence: Sequence::Naturals,
            leaf,
        });
    }
    variables
}
