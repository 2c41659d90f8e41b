//! Calls of given helpers, and of functions that are passed as arguments.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::growth::{Growth, each_bucket_tuple, each_entry_tuple};
use super::{Bucket, Entry, EntryId, Sorts, Traits};
use crate::runtime::{Datum, Form, Halt, Heap, NodeId};

const MAX_ARITY: usize = 4;
/// The fuel for a call on large operands, and for one on variables and constants, which is the
/// likeliest use and so may take longer.
const FUEL: [usize; 2] = [5_000, 300_000];
/// After this many tries in a row that give no value, a function is not tried on those sorts again.
const MAX_MISSES: u8 = 3;

/// A function's type is not declared, so it is found by trial. This counts the misses of each
/// function on each tuple of sorts, and holds `None` once a try has worked.
pub(super) type Trials = FxHashMap<(NodeId, SmallVec<[Sorts; MAX_ARITY]>), Option<u8>>;

impl Growth<'_> {
    pub(super) fn call_procedures(&mut self, buckets: &[Vec<Bucket>]) -> Option<()> {
        for (level, bucket) in buckets
            .iter()
            .enumerate()
            .flat_map(|(level, all)| all.iter().map(move |it| (level, it)))
        {
            let Some(total) = self.level.checked_sub(level).filter(|&total| total > 0) else {
                break;
            };
            for &procedure in bucket.entries.iter().filter(|_| bucket.sorts.only(Sorts::PROCEDURE))
            {
                let arity = self.runtime.arity(self.table.column(procedure)[0]);
                for count in arity.map_or(1..=2, |arity| arity..=arity) {
                    match count {
                        1 => self.call_on_all::<1>((procedure, bucket), buckets, total)?,
                        2 => self.call_on_all::<2>((procedure, bucket), buckets, total)?,
                        3 => self.call_on_all::<3>((procedure, bucket), buckets, total)?,
                        MAX_ARITY => {
                            self.call_on_all::<MAX_ARITY>((procedure, bucket), buckets, total)?
                        }
                        _ => {}
                    }
                }
            }
        }
        Some(())
    }

    fn call_on_all<'b, const N: usize>(
        &mut self,
        (procedure, own): (EntryId, &'b Bucket),
        buckets: &'b [Vec<Bucket>],
        total: usize,
    ) -> Option<()> {
        let (node, fuel) =
            (self.table.entries[procedure as usize].node, FUEL[usize::from(total <= 3 * N)]);
        let has_booleans = self.grammar.has_booleans || N > 1;
        let accepts = |_, sorts: Sorts| has_booleans || !sorts.only(Sorts::BOOLEAN);
        each_bucket_tuple(buckets, (N + 1, total), &accepts, &mut vec![own], &mut |chosen| {
            let chosen = &chosen[1..];
            let key = (node, chosen.iter().map(|bucket| bucket.sorts).collect());
            let mut misses = *self.trials.get(&key).unwrap_or(&Some(0));
            // Giving up on these sorts ends the walk just as a limit does.
            each_entry_tuple::<N>(chosen, |operands| {
                misses.is_none_or(|misses| misses < MAX_MISSES).then_some(())?;
                let has_value = self.call(procedure, operands, fuel)?;
                misses = misses.filter(|_| !has_value).map(|misses| misses + 1);
                Some(())
            });
            self.trials.insert(key, misses);
            self.budget.stop.is_none().then_some(())
        })
    }

    /// Whether the call has a value in some row. One that runs out of fuel has none in any.
    fn call<const N: usize>(
        &mut self,
        procedure: EntryId,
        operands: [EntryId; N],
        fuel: usize,
    ) -> Option<bool> {
        let parts: SmallVec<[EntryId; 8]> = [procedure].into_iter().chain(operands).collect();
        let entries: SmallVec<[&Entry; 8]> =
            parts.iter().map(|&part| &self.table.entries[part as usize]).collect();
        let draft = self.draft(Traits::of_helper(&entries), &entries);
        let nodes: SmallVec<[NodeId; 8]> = entries.into_iter().map(|entry| entry.node).collect();
        let start = self.table.values.len();
        self.table.values.resize(start + self.table.rows, Datum::FAILED);
        for row in 0..self.table.rows {
            let is_too_large = self.runtime.heap.mark() - draft.mark > self.grammar.max_cells();
            if is_too_large || !self.budget.spend(0, self.runtime) {
                break;
            }
            let call: SmallVec<[Datum; 8]> =
                parts.iter().map(|&part| self.table.column(part)[row]).collect();
            let mark = self.runtime.heap.mark();
            let result = if call.contains(&Datum::FAILED) {
                Err(Halt::Error)
            } else {
                self.runtime.heap.max_items = Heap::MAX_ITEMS;
                let result = self.runtime.call(&call, fuel);
                self.runtime.heap.max_items = self.grammar.max_items;
                result
            };
            match result
                .map(|value| (value, self.runtime.heap.size(value, 4 * self.grammar.max_items)))
            {
                Err(Halt::OutOfFuel) => {
                    self.table.values[start..].fill(Datum::FAILED);
                    break;
                }
                Ok((value, size))
                    if value.is_known()
                        && !value.is_procedure()
                        && size < 4 * self.grammar.max_items =>
                {
                    self.table.values[start + row] = value;
                    if value.is_pair() {
                        continue;
                    }
                }
                _ => {}
            }
            self.runtime.heap.release(mark);
        }
        let has_value = self.table.values[start..].iter().any(|&value| value != Datum::FAILED);
        self.admit(draft, |code| code.add(Form::Call, &nodes))?;
        Some(has_value)
    }
}
