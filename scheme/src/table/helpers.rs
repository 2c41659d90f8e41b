//! Calls of given helpers, and of functions that are passed as arguments.

use annai_synth::Work;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::growth::{Grown, Growth, each_bucket_tuple, each_entry_tuple};
use super::{Bucket, Entry, EntryId, Traits};
use crate::eval::{Form, Halt, NodeId};
use crate::value::{Datum, Heap, Sort, Sorts};

const MAX_ARITY: usize = 4;
const FUEL: usize = 5_000;
/// A call on variables and constants, which have levels up to this, is the likeliest use, and so
/// may take longer.
const LEAF_LEVEL: usize = 3;
const FUEL_ON_LEAVES: usize = 300_000;
/// After this many tries in a row that give no value, a function is not tried on those sorts again.
const MAX_MISSES: u8 = 3;
/// A result may have this many parts for each item that a list may have.
const PARTS_PER_ITEM: usize = 4;

/// A function's type is not declared, so it is found by trial. This counts the misses of each
/// function on each tuple of sorts, and holds `None` once a try has worked.
pub(super) type Misses = FxHashMap<(NodeId, SmallVec<[Sorts; MAX_ARITY]>), Option<u8>>;

impl Growth<'_> {
    pub(super) fn call_procedures(&mut self, buckets: &[Vec<Bucket>]) -> Grown {
        for (level, all) in buckets.iter().enumerate().take(self.level) {
            for bucket in all.iter().filter(|bucket| bucket.sorts.only(Sort::PROCEDURE)) {
                let total = self.level - level;
                bucket
                    .entries
                    .iter()
                    .try_for_each(|&id| self.call_procedure((id, bucket), buckets, total))?;
            }
        }
        Ok(())
    }

    fn call_procedure<'b>(
        &mut self,
        procedure: (EntryId, &'b Bucket),
        buckets: &'b [Vec<Bucket>],
        total: usize,
    ) -> Grown {
        let arity = self.runtime.arity(self.table.column(procedure.0)[0]);
        arity.map_or(1..=2, |arity| arity..=arity).try_for_each(|count| match count {
            1 => self.call_on_all::<1>(procedure, buckets, total),
            2 => self.call_on_all::<2>(procedure, buckets, total),
            3 => self.call_on_all::<3>(procedure, buckets, total),
            MAX_ARITY => self.call_on_all::<MAX_ARITY>(procedure, buckets, total),
            _ => Ok(()),
        })
    }

    fn call_on_all<'b, const N: usize>(
        &mut self,
        (procedure, own): (EntryId, &'b Bucket),
        buckets: &'b [Vec<Bucket>],
        total: usize,
    ) -> Grown {
        let fuel = if total <= LEAF_LEVEL * N { FUEL_ON_LEAVES } else { FUEL };
        let (node, has_booleans) =
            (self.table.entries[procedure].node, self.grammar.has_booleans || N > 1);
        let accepts = |_, sorts: Sorts| has_booleans || !sorts.only(Sort::BOOLEAN);
        each_bucket_tuple(buckets, (N + 1, total), &accepts, &mut vec![own], &mut |chosen| {
            let key = (node, chosen[1..].iter().map(|bucket| bucket.sorts).collect());
            let mut misses = *self.misses.get(&key).unwrap_or(&Some(0));
            _ = each_entry_tuple::<N, ()>(&chosen[1..], |operands| {
                if misses >= Some(MAX_MISSES) {
                    return Err(());
                }
                let has_value = self.call(procedure, &operands, fuel).map_err(drop)?;
                misses = if has_value { None } else { misses.map(|misses| misses + 1) };
                Ok(())
            });
            self.misses.insert(key, misses);
            self.budget.stop.map_or(Ok(()), Err)
        })
    }

    /// Whether the call has a value in some row. One that runs out of fuel has none in any.
    fn call(&mut self, procedure: EntryId, operands: &[EntryId], fuel: usize) -> Grown<bool> {
        let parts: SmallVec<[EntryId; 8]> =
            [&procedure].into_iter().chain(operands).copied().collect();
        let entries: SmallVec<[&Entry; 8]> =
            parts.iter().map(|&part| &self.table.entries[part]).collect();
        let attempt = self.attempt(Traits::of_helper(&entries), &entries);
        let nodes: SmallVec<[NodeId; 8]> = entries.into_iter().map(|entry| entry.node).collect();
        let start = self.table.values.len();
        self.table.values.resize(start + self.table.rows, Datum::FAILED);
        for row in 0..self.table.rows {
            if self.is_too_large(attempt) || self.budget.spend(Work::ZERO, self.runtime).is_err() {
                break;
            }
            let call: SmallVec<[Datum; 8]> =
                parts.iter().map(|&part| self.table.column(part)[row]).collect();
            match self.result(&call, fuel) {
                Ok(value) => self.table.values[start + row] = value,
                Err(Halt::Error) => {}
                Err(Halt::OutOfFuel) => {
                    self.table.values[start..].fill(Datum::FAILED);
                    break;
                }
            }
        }
        let has_value = self.table.values[start..].iter().any(|&value| value != Datum::FAILED);
        self.admit(attempt, |code| code.add(Form::Call, &nodes))?;
        Ok(has_value)
    }

    /// The result of one call, if that is data of a modest size. Only a pair keeps its cells.
    fn result(&mut self, call: &[Datum], fuel: usize) -> Result<Datum, Halt> {
        if call.contains(&Datum::FAILED) {
            return Err(Halt::Error);
        }
        let (mark, most) = (self.runtime.heap.mark(), PARTS_PER_ITEM * self.grammar.max_items);
        self.runtime.heap.max_items = Heap::MAX_ITEMS;
        let (result, heap) = (self.runtime.call(call, fuel), &mut self.runtime.heap);
        heap.max_items = self.grammar.max_items;
        let result = result.and_then(|value| {
            let is_data =
                value.is_known() && !value.is_procedure() && heap.size(value, most) < most;
            if is_data { Ok(value) } else { Err(Halt::Error) }
        });
        if result.is_ok_and(|value| !value.is_pair()) || result == Err(Halt::Error) {
            heap.release(mark);
        }
        result
    }
}
