//! The tables of loop bodies: how they come about, and what passes between them and their parents.

use std::sync::Arc;

use super::grammar::Offer;
use super::growth::Growth;
use super::operators::{Operand, Yield};
use super::{Entry, EntryId, Leaf, Origin, Sorts, Table, TableId, Tables, Traits, Uses};
use crate::budget::Budget;
use crate::compile::Role;
use crate::names::{fresh_name, item_names};
use crate::runtime::{Code, Course, Datum, Form, Lane, Lanes, Loop, NodeId, Runtime};

const MAX_DEPTH: usize = 3;
/// Loops are tried unasked only this deep, and on this many items in all rows together, or on as
/// many as the examples hold.
const MAX_LIFTED_DEPTH: usize = 2;
const MAX_LIFTED_ROWS: usize = 1024;
/// The same for a loop that a rule asks for.
const MAX_ROWS: usize = 1 << 16;
const MAX_PARTNERS: usize = 2;
const ITEM_LENGTH: u8 = 2;
const PARTNER_LENGTH: u8 = 2;
/// The lengths of an index that counts from 0, and from 1.
const INDEX_LENGTHS: [u8; 2] = [5, 6];

/// The loop that a table is the body of. The rows from `starts[row]` up to the next start belong to
/// that row of the parent.
pub(crate) struct Binder {
    pub(crate) parent: TableId,
    source: EntryId,
    pub(crate) starts: Vec<usize>,
    /// The source's items come first. The others are indices and lists that run alongside.
    pub(crate) lanes: Vec<BoundLane>,
    pub(crate) uses: Uses,
    /// The outer leaves whose items the lanes hold.
    walked: Uses,
    depth: usize,
    /// What a loop with this body costs beyond its operator and the body.
    price: usize,
}

pub(crate) struct BoundLane {
    pub(crate) lane: Lane,
    pub(crate) start: NodeId,
    bit: Uses,
}

/// A lane before it has a name.
struct Proposal {
    names: Vec<String>,
    course: Course,
    start: NodeId,
    leaf: Leaf,
}

impl Table {
    fn depth(&self) -> usize {
        self.binder.as_ref().map_or(0, |binder| binder.depth)
    }

    /// Each table that runs over a longer expression costs as much, and is less likely to be needed.
    fn price_of_source(&self, level: usize) -> usize {
        level + level.saturating_sub(2) / 3 + 2 * self.depth()
    }
}

impl Table {
    /// If `entry` is a `map`: the list that it runs over, and its body.
    pub(crate) fn unmap(&self, entry: &Entry, code: &Code) -> Option<(EntryId, NodeId)> {
        let [list, body] = code[entry.node].operands[..] else { return None };
        let source =
            self.bodies.keys().find(|&&source| self.entries[source as usize].node == list)?;
        entry.traits.is_map.then_some((*source, body))
    }
}

impl Binder {
    /// A column of the parent, with each value repeated for each row that belongs to it.
    fn spread<'a, T: Copy>(starts: &'a [usize], column: &'a [T]) -> impl Iterator<Item = T> {
        column
            .iter()
            .zip(starts.windows(2))
            .flat_map(|(&value, span)| std::iter::repeat_n(value, span[1] - span[0]))
    }

    /// What a body's length gains if it reads a second list and not the first, and so only uses the
    /// loop to cut that short.
    pub(crate) fn detour(&self, uses: Uses) -> u16 {
        let mut lists = self
            .lanes
            .iter()
            .filter(|it| it.lane.course != Course::Naturals)
            .map(|it| it.bit & uses != 0);
        if lists.next() == Some(false) && lists.any(|is_used| is_used) { 6 } else { 0 }
    }

    /// The loop over the lanes that `body` `uses`.
    pub(crate) fn node(&self, code: &mut Code, kind: Loop, body: NodeId, uses: Uses) -> NodeId {
        let used =
            self.lanes.iter().enumerate().filter(|(index, it)| *index == 0 || it.bit & uses != 0);
        let (lanes, mut operands): (Vec<Lane>, Vec<NodeId>) =
            used.map(|(_, it)| (it.lane, it.start)).unzip();
        operands.push(body);
        code.add(Form::Loop(kind, Arc::new(Lanes { lanes, accumulator: None })), &operands)
    }
}

impl Tables {
    /// The table for the body of a loop over `source`, unless that would be too large.
    pub(crate) fn body(
        &mut self,
        parent: TableId,
        source: EntryId,
        runtime: &mut Runtime,
        budget: &mut Budget,
    ) -> Option<TableId> {
        if let Some(&known) = self[parent].bodies.get(&source) {
            return known;
        }
        let body = self.new_body(parent, source, runtime, budget);
        self.tables[parent].bodies.insert(source, body);
        body
    }

    fn new_body(
        &mut self,
        parent: TableId,
        source: EntryId,
        runtime: &mut Runtime,
        budget: &mut Budget,
    ) -> Option<TableId> {
        let (outer, mut starts) = (&self[parent], vec![0]);
        for &list in outer.column(source) {
            starts.push(starts[starts.len() - 1] + runtime.heap.length(list).unwrap_or(0));
        }
        ((1..=MAX_ROWS.max(self.grammar.input_items)).contains(&starts[outer.rows])
            && outer.depth() < MAX_DEPTH)
            .then_some(())?;
        let spread =
            |leaf: &Leaf| Leaf { values: Binder::spread(&starts, &leaf.values).collect(), ..*leaf };
        let mut leaves: Vec<Leaf> = outer.leaves.iter().map(spread).collect();
        let (mut scope, mut lanes) = (outer.scope.clone(), Vec::new());
        for Proposal { names, course, start, leaf } in lanes_over(outer, source, &starts, runtime) {
            let name = fresh_name(&names, &scope, &self.grammar, &mut runtime.code);
            let bit = Some(Leaf::free_bit(&leaves)).filter(|&bit| bit != 0)?;
            scope.bind(name, Role::Data);
            let surcharge =
                if course == Course::Naturals { self.grammar.index_surcharge } else { 0 };
            let leaf = Leaf { price: leaf.price.saturating_add_signed(surcharge), ..leaf };
            leaves.push(Leaf {
                node: runtime.code.variable(name),
                uses: leaf.uses | bit,
                variable: Some(name),
                ..leaf
            });
            lanes.push(BoundLane { lane: Lane { name, course }, start, bit });
        }
        let guessed = Binder::spread(&starts, &outer.guessed).collect();
        let (uses, depth) = (lanes.iter().map(|lane| lane.bit).sum::<Uses>(), outer.depth() + 1);
        let sides = lanes.iter().zip(&leaves[outer.leaves.len()..]);
        let walked = sides
            .filter(|(it, _)| it.lane.course == Course::Items)
            .fold(0, |walked, (_, leaf)| walked | leaf.uses);
        let walked = outer
            .leaves
            .iter()
            .filter(|leaf| leaf.values.iter().any(|it| it.is_pair()))
            .fold(0, |lists, leaf| lists | leaf.uses)
            & walked;
        let price = outer.price_of_source(outer.entries[source as usize].level.into());
        budget.spend(2000 + 4 * leaves.len() * starts[outer.rows], runtime);
        let body = self.add(scope, leaves, guessed, self[parent].is_advised, budget);
        self.tables[body].binder =
            Some(Binder { parent, source, starts, lanes, uses, walked, depth, price });
        Some(body)
    }

    /// Grows the bodies that the table's next level lifts from, and opens those whose turn has come.
    pub(super) fn prepare_loops(
        &mut self,
        id: TableId,
        runtime: &mut Runtime,
        budget: &mut Budget,
    ) {
        let (table, level) = (&self[id], self[id].levels());
        let loops = self.grammar.offers.iter().filter(|it| it.operator.is_loop());
        let cheapest = loops.map(|offer| offer.prices[table.tariff()]).min();
        let Some(room) = cheapest.and_then(|price| level.checked_sub(price.into())) else { return };
        let is_due =
            |&level: &usize| table.price_of_source(level) + usize::from(ITEM_LENGTH) + 1 == room;
        let due = (0..table.buckets.len()).filter(is_due).flat_map(|level| &table.buckets[level]);
        let lists = due.filter(|it| it.sorts.has(Sorts::LIST) && table.depth() < MAX_LIFTED_DEPTH);
        let mut sources: Vec<EntryId> = lists.flat_map(|bucket| &bucket.entries).copied().collect();
        sources.retain(|&source| table.entries[source as usize].traits.is_source);
        for source in sources {
            let body = self
                .body(id, source, runtime, budget)
                .filter(|&body| self[body].rows <= MAX_LIFTED_ROWS.max(self.grammar.input_items));
            self.tables[id].lifted.extend(body);
        }
        for index in 0..self[id].lifted.len() {
            let body = self[id].lifted[index];
            let price = self[body].binder.as_ref().map_or(0, |binder| binder.price);
            self.grow_through(body, room.saturating_sub(price), runtime, budget);
        }
    }
}

/// The items of `source`, the variables that can run alongside it, and its indices.
fn lanes_over(
    outer: &Table,
    source: EntryId,
    starts: &[usize],
    runtime: &mut Runtime,
) -> Vec<Proposal> {
    let (Runtime { heap, code, .. }, entry) = (runtime, outer.entries[source as usize]);
    let counts = || starts.windows(2).map(|span| span[1] - span[0]);
    let over = |start, (uses, origin), length, lists: &[Datum], course| {
        let items =
            lists.iter().zip(counts()).flat_map(|(&list, count)| heap.items(list).take(count));
        let leaf = Leaf { uses, origin, ..Leaf::new(0, length, items.collect()) };
        let names = item_names(code, start, Sorts::of(heap, leaf.values.iter().copied()));
        Proposal { names, course, start, leaf }
    };
    let mut lanes = vec![over(
        entry.node,
        (entry.traits.uses, entry.traits.origin),
        ITEM_LENGTH,
        outer.column(source),
        Course::Items,
    )];
    for (_, leaf) in outer.variables().filter(|(_, leaf)| leaf.node != entry.node) {
        let surpluses = leaf
            .values
            .iter()
            .zip(counts())
            .map(|(&list, count)| heap.length(list)?.checked_sub(count));
        if let Some(surplus) =
            surpluses.sum::<Option<usize>>().filter(|_| lanes.len() <= MAX_PARTNERS)
        {
            let course = if surplus == 0 { Course::Items } else { Course::LongerList };
            // A list is seldom walked beside one that was computed from it in some other way than `cdr`.
            let is_odd = entry.traits.uses & leaf.uses != 0 && entry.traits.length > 5;
            lanes.push(over(
                leaf.node,
                (leaf.uses, leaf.origin),
                PARTNER_LENGTH
                    + 4 * u8::from(is_odd)
                    + 2 * u8::from(surplus > 0 && entry.traits.uses & leaf.uses == 0),
                &leaf.values,
                course,
            ));
        }
    }
    lanes.extend([0, 1].map(|first| index_lane(first, counts(), entry.traits.uses, code)));
    lanes
}

/// The lane that counts from `first`, beside lists that have these `counts` of items.
fn index_lane(
    first: usize,
    counts: impl Iterator<Item = usize>,
    uses: Uses,
    code: &mut Code,
) -> Proposal {
    const NAMES: [[&str; 3]; 2] = [["i", "j", "index"], ["position", "rank", "k"]];
    let indices = counts.flat_map(|count| (first..first + count).map(Datum::count)).collect();
    Proposal {
        names: NAMES[first].map(String::from).into(),
        course: Course::Naturals,
        start: code.constant(Datum::count(first)),
        leaf: Leaf { uses, origin: Origin::Count, ..Leaf::new(0, INDEX_LENGTHS[first], indices) },
    }
}

impl Growth<'_> {
    /// Adds what the parent has at this level, so that a body can use the outer variables.
    pub(super) fn import(&mut self) -> Option<()> {
        let Some(parent) = self.table.binder.as_ref().map(|it| &self.others[it.parent]) else {
            return Some(());
        };
        for &id in
            parent.buckets.get(self.level).into_iter().flatten().flat_map(|bucket| &bucket.entries)
        {
            let Entry { node, traits, .. } = parent.entries[id as usize];
            let Table { values, binder, .. } = &mut *self.table;
            let spans = parent.column(id).iter().zip(binder.as_ref()?.starts.windows(2));
            let cells = spans.map(|(&value, span)| {
                self.runtime.heap.length(value).unwrap_or(0) * (span[1] - span[0])
            });
            if cells.sum::<usize>() > self.grammar.max_cells() {
                continue;
            }
            // A body has the items at hand, and seldom needs their lists.
            let traits = Traits {
                length: traits.length + 2 * u16::from(traits.uses & binder.as_ref()?.walked != 0),
                ..traits
            };
            values.extend(Binder::spread(&binder.as_ref()?.starts, parent.column(id)));
            self.admit(self.draft(traits, &[]), |_| node)?;
        }
        Some(())
    }

    /// Adds the loops of one kind whose list and body have `total` for their prices.
    pub(super) fn lift(&mut self, offer: &Offer, kind: Loop, total: usize) -> Option<()> {
        let has_index_form = matches!(
            kind,
            Loop::Map | Loop::AppendMap | Loop::Filter | Loop::Count | Loop::All | Loop::Any
        );
        let wanted: Operand = offer.operator.operands[0];
        for index in 0..self.table.lifted.len() {
            let body = &self.others[self.table.lifted[index]];
            let binder = body.binder.as_ref()?;
            let buckets = total.checked_sub(binder.price).and_then(|level| body.buckets.get(level));
            let fitting = buckets
                .into_iter()
                .flatten()
                .filter(|it| it.is_inner && wanted.accepts(it.sorts, self.grammar.has_booleans));
            for &entry in fitting.flat_map(|bucket| &bucket.entries) {
                if has_index_form
                    || body.entries[entry as usize].traits.uses & binder.uses == binder.lanes[0].bit
                {
                    self.lift_entry(offer, kind, body, entry)?;
                }
            }
        }
        Some(())
    }

    fn lift_entry(&mut self, offer: &Offer, kind: Loop, body: &Table, id: EntryId) -> Option<()> {
        let (binder, entry) = (body.binder.as_ref()?, &body.entries[id as usize]);
        let source = &self.table.entries[binder.source as usize];
        let origin = match kind {
            Loop::Map | Loop::AppendMap => entry.traits.origin,
            _ if offer.operator.yields == Yield::Count => Origin::Count,
            _ => source.traits.origin,
        };
        let Traits { length, uses, reads, .. } = Traits::of_call(offer.length, &[source, entry]);
        let ignores_item = entry.traits.uses & binder.lanes[0].bit == 0;
        let length = length + binder.detour(entry.traits.uses);
        let reads =
            if ignores_item && kind != Loop::Filter { reads & !source.traits.reads } else { reads };
        let (uses, reads, is_source, is_map) = (
            uses & !binder.uses,
            reads & !binder.uses,
            offer.operator.is_source,
            kind == Loop::Map,
        );
        let draft = self.draft(
            Traits { length, uses, reads, origin, is_source, is_map, ..Traits::default() },
            &[source],
        );
        // To count what always holds is to take the length, which a guide may have put off.
        let is_needless =
            kind == Loop::Count && body.column(id).iter().all(|&it| it == Datum::TRUE);
        if is_needless || self.table.binder.as_ref().is_some_and(|own| uses & own.uses == 0) {
            return Some(());
        }
        for (row, span) in binder.starts.windows(2).enumerate() {
            let (list, results) =
                (self.table.column(binder.source)[row], &body.column(id)[span[0]..span[1]]);
            let stop =
                results.iter().position(|&result| result == Datum::FAILED || kind.stops_at(result));
            let results = &results[..stop.map_or(results.len(), |stop| stop + 1)];
            let has_room = self.runtime.heap.mark() - draft.mark <= self.grammar.max_cells();
            let is_sound = has_room && list.is_list() && results.last() != Some(&Datum::FAILED);
            let value =
                is_sound.then(|| kind.combine(&mut self.runtime.heap, list, results)).flatten();
            self.table.values.push(value.unwrap_or(Datum::FAILED));
        }
        self.budget.spend(3 * body.rows, self.runtime);
        self.admit(draft, |code| binder.node(code, kind, entry.node, entry.traits.uses))
    }
}
