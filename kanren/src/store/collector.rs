//! A generational copying collector (Cheney's algorithm).

use super::{Heap, Tag, Term};
use crate::limits::{Meter, Stop};

/// 512 KiB, so that the nursery and the recent survivors stay in a core's own cache.
const NURSERY_WORDS: usize = 128 << 10;
/// The heap is collected whole once it is this many times larger than after the last time.
const GROWTH: usize = 3;
/// Leaves room for the allocation between two checks.
const MAX_WORDS: usize = Term::PAYLOAD_LIMIT as usize - (32 << 20);
/// Words scanned between two looks at the clock.
const SCAN_STRIDE: usize = 1 << 18;

/// Decides when to collect, and keeps the buffer that survivors pass through.
pub(crate) struct Collector {
    survivors: Vec<Term>,
    full_at: usize,
}

/// One collection. Objects from `boundary` up move, and `survivors[i]` will lie at `boundary + i`.
pub(crate) struct Tracer<'a> {
    heap: &'a mut Heap,
    survivors: &'a mut Vec<Term>,
    boundary: usize,
    full: bool,
}

impl Collector {
    pub(super) fn new(heap: &Heap) -> Self {
        Self { survivors: Vec::new(), full_at: heap.top() + 2 * NURSERY_WORDS }
    }

    /// The most words that a heap may hold, if collecting it whole is to fit in `bytes`.
    pub(super) fn capacity(bytes: usize) -> usize {
        (bytes / (2 * size_of::<Term>())).min(MAX_WORDS)
    }

    /// Collects if that is due, and says whether it did. `roots` must trace every term that is
    /// held outside the heap, once. After an error the heap must not be read.
    pub(super) fn collect_if_due(
        &mut self,
        heap: &mut Heap,
        meter: &mut Meter,
        capacity: usize,
        roots: impl FnOnce(&mut Tracer<'_>),
    ) -> Result<bool, Stop> {
        let crowded = heap.top() > capacity - capacity / 8;
        if heap.top() - heap.nursery_start < NURSERY_WORDS && !crowded {
            return Ok(false);
        }
        let full = crowded || heap.nursery_start > self.full_at;
        let boundary = if full { heap.constants_end } else { heap.nursery_start };
        let mut tracer = Tracer { heap, survivors: &mut self.survivors, boundary, full };
        roots(&mut tracer);
        tracer.finish(meter)?;
        if full {
            self.full_at = heap.top() * GROWTH + 2 * NURSERY_WORDS;
            self.survivors.shrink_to(NURSERY_WORDS);
            // Any nearer to the limit, and the search would do little but collect.
            if heap.top() > capacity - capacity / 4 {
                return Err(meter.halt(Stop::MemoryLimit));
            }
        }
        Ok(true)
    }
}

impl Tracer<'_> {
    /// Whether old objects move too. If not, roots unchanged since the last collection may be
    /// passed over.
    pub(crate) fn is_full(&self) -> bool {
        self.full
    }

    /// Keeps the object that `root` points to, and points `root` to its new address.
    #[inline]
    pub(crate) fn trace(&mut self, root: &mut Term) {
        *root = self.forward(*root);
    }

    #[inline]
    fn forward(&mut self, mut term: Term) -> Term {
        loop {
            if !term.is_address() || term.address() < self.boundary {
                return term;
            }
            let first = self.heap.words[term.address()];
            if first.is(Tag::Unborn) {
                return Term::new(term.tag(), first.payload());
            }
            // A variable that is bound in place is bound for all who see it, so its value will do.
            if !term.is_variable() || first.is(Tag::Record) {
                return self.evacuate(term);
            }
            term = first;
        }
    }

    #[inline]
    fn evacuate(&mut self, object: Term) -> Term {
        let from = object.address();
        let to = (self.boundary + self.survivors.len()) as u32;
        match self.heap.size_of(object) {
            2 => self.survivors.extend_from_slice(&self.heap.load::<2>(object)),
            size => self.survivors.extend_from_slice(&self.heap.words[from..from + size]),
        }
        self.heap.words[from] = Term::new(Tag::Unborn, to);
        Term::new(object.tag(), to)
    }

    fn finish(mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.trace_remembered();
        let mut scanned = 0;
        while let Some(&word) = self.survivors.get(scanned) {
            self.survivors[scanned] = self.forward(word);
            scanned += 1;
            if scanned % SCAN_STRIDE == 0 {
                meter.check()?;
            }
        }
        self.heap.words.truncate(self.boundary);
        self.heap.words.append(self.survivors);
        self.heap.nursery_start = self.heap.top();
        Ok(())
    }

    fn trace_remembered(&mut self) {
        let mut remembered = std::mem::take(&mut self.heap.remembered);
        if self.full {
            return;
        }
        remembered.sort_unstable();
        remembered.dedup();
        for address in remembered {
            self.heap.words[address as usize] = self.forward(self.heap.words[address as usize]);
        }
    }
}
