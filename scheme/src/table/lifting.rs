//! What passes between the table of a loop's body and its parent: operands go in, and loops come out.

use super::growth::{Grown, Growth};
use super::{Body, Entry, EntryId, Operator, Origin, Table, TableId, Tables, Traits};
use crate::library::{Dependence, Flag, Loop};
use crate::rank::WEIGHTS;
use crate::value::{Datum, Sort};

/// Loops are tried unasked only this deep, and on this many items in all rows together, or on as
/// many as the examples hold.
const MAX_DEPTH: usize = 2;
const MAX_ROWS: usize = 1024;

impl Tables {
    /// Grows the bodies that the table's next level lifts from, and opens those whose turn has come.
    pub(super) fn prepare_loops(&mut self, id: TableId) {
        let table = &self[id];
        let loops = self.grammar.operators.iter().filter(|operator| operator.function.is_loop());
        let cheapest = loops.map(|operator| operator.prices[table.prices as usize]).min();
        let Some(room) = cheapest.and_then(|price| table.levels().checked_sub(price.into())) else {
            return;
        };
        let is_due = |&level: &usize| {
            table.price_of_source(level) + usize::from(WEIGHTS.leaf.item) + 1 == room
        };
        let due = (0..table.buckets.len()).filter(is_due).flat_map(|level| &table.buckets[level]);
        let lists = due.filter(|bucket| bucket.sorts.has(Sort::LIST) && table.depth() < MAX_DEPTH);
        let mut sources: Vec<EntryId> = lists.flat_map(|bucket| &bucket.entries).copied().collect();
        sources.retain(|&source| table.entries[source].traits.is_iterable);
        let max_rows = MAX_ROWS.max(self.grammar.input_items);
        for source in sources {
            let body = self.body(id, source).filter(|&body| self[body].rows <= max_rows);
            self.all[id].lifted.extend(body);
        }
        for index in 0..self[id].lifted.len() {
            let body = self[id].lifted[index];
            let price = self[body].body.as_ref().map_or(0, |body| body.price);
            self.grow_through(body, room.saturating_sub(price));
        }
    }
}

impl Growth<'_> {
    /// Adds what the parent has at this level, so that a body can use the outer variables.
    pub(super) fn import(&mut self) -> Grown {
        let Some(parent) = self.table.body.as_ref().map(|body| &self.others[body.parent]) else {
            return Ok(());
        };
        for &id in
            parent.buckets.get(self.level).into_iter().flatten().flat_map(|bucket| &bucket.entries)
        {
            let (Entry { node, mut traits, .. }, column) = (parent.entries[id], parent.column(id));
            let Table { values, body: Some(body), .. } = &mut *self.table else { break };
            let cells = |(row, &value)| {
                self.runtime.heap.length(value).unwrap_or(0) * body.rows_of(row).len()
            };
            if column.iter().enumerate().map(cells).sum::<usize>() > self.grammar.max_cells() {
                continue;
            }
            if traits.uses & body.walked != 0 {
                traits.length += WEIGHTS.oddity.list_beside_its_items;
            }
            values.extend(body.spread(column));
            self.admit(self.attempt(traits, &[]), |_| node)?;
        }
        Ok(())
    }

    /// Adds the loops of one kind whose list and body have `total` for their prices.
    pub(super) fn lift(&mut self, operator: &Operator, kind: Loop, total: usize) -> Grown {
        let (wanted, has_booleans) = (operator.function.signature[0], self.grammar.has_booleans);
        for index in 0..self.table.lifted.len() {
            let inner = &self.others[self.table.lifted[index]];
            let Some(body) = &inner.body else { continue };
            let buckets = total.checked_sub(body.price).and_then(|level| inner.buckets.get(level));
            let fitting = buckets
                .into_iter()
                .flatten()
                .filter(|own| own.is_inner && wanted.accepts(own.sorts, has_booleans));
            for &id in fitting.flat_map(|bucket| &bucket.entries) {
                if kind.has_comprehension()
                    || inner.entries[id].traits.uses & body.uses == body.variables[0].bit
                {
                    self.lift_entry(operator, kind, (inner, body), id)?;
                }
            }
        }
        Ok(())
    }

    fn lift_entry(
        &mut self,
        operator: &Operator,
        kind: Loop,
        (inner, body): (&Table, &Body),
        id: EntryId,
    ) -> Grown {
        let (source, entry, column) =
            (&self.table.entries[body.source], &inner.entries[id], inner.column(id));
        let traits = traits_of_loop(operator, kind, body, [source, entry]);
        // To count what always holds is to take the length, which a guide may have put off.
        let is_needless = kind == Loop::Count && column.iter().all(|&value| value == Datum::TRUE);
        if is_needless || self.table.body.as_ref().is_some_and(|own| traits.uses & own.uses == 0) {
            return Ok(());
        }
        let attempt = self.attempt(traits, &[source]);
        for row in 0..self.table.rows {
            let (list, results) = (self.table.column(body.source)[row], &column[body.rows_of(row)]);
            let stop =
                results.iter().position(|&result| result == Datum::FAILED || kind.stops_at(result));
            let results = &results[..stop.map_or(results.len(), |stop| stop + 1)];
            let is_sound = list.is_list()
                && results.last() != Some(&Datum::FAILED)
                && !self.is_too_large(attempt);
            let value =
                is_sound.then(|| kind.combine(&mut self.runtime.heap, list, results)).flatten();
            self.table.values.push(value.unwrap_or(Datum::FAILED));
        }
        _ = self.budget.spend(WEIGHTS.work.lifted_row * inner.rows, self.runtime);
        self.admit(attempt, |code| body.node(code, kind, entry.node, entry.traits.uses))
    }
}

fn traits_of_loop(
    operator: &Operator,
    kind: Loop,
    body: &Body,
    [source, entry]: [&Entry; 2],
) -> Traits {
    let mut traits = Traits::of_call(operator.length, &[source, entry]);
    traits.origin = match kind {
        Loop::Map | Loop::AppendMap => entry.traits.origin,
        _ if operator.function.dependence == Dependence::Count => Origin::Count,
        _ => source.traits.origin,
    };
    if entry.traits.uses & body.variables[0].bit == 0 && kind != Loop::Filter {
        traits.reads &= !source.traits.reads;
    }
    Traits {
        length: traits.length + body.detour(entry.traits.uses),
        uses: traits.uses & !body.uses,
        reads: traits.reads & !body.uses,
        is_iterable: operator.function.is(Flag::ITERABLE),
        is_map: kind == Loop::Map,
        ..traits
    }
}
