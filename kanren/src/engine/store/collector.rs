//! A generational copying collector (Cheney's algorithm).

use super::heap::NODE_WIDTH;
use super::{Heap, Tag, Term};
use crate::engine::{Meter, Stop};

/// 512 KiB, so that the nursery and the recent survivors stay in a core's own cache.
const NURSERY_WORDS: usize = 128 << 10;
/// The heap is collected whole once it is this many times larger than after the last time.
const GROWTH: usize = 3;
/// A small heap in which most objects survive grows faster, since up to 32 MiB the room that a
/// collection needs would cost more than the garbage does.
const EARLY_GROWTH: usize = 12;
const EARLY_WORDS: usize = 8 << 20;
/// Leaves room for the allocation between two checks.
const MAX_WORDS: usize = Term::PAYLOAD_LIMIT as usize - (32 << 20);
/// Words scanned between two looks at the clock.
const SCAN_STRIDE: usize = 1 << 18;

/// Decides when to collect, and keeps the buffer that survivors pass through.
pub(crate) struct Collector {
    survivors: Vec<Term>,
    nursery_words: usize,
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
        Self {
            survivors: Vec::new(),
            nursery_words: NURSERY_WORDS,
            full_at: heap.top() + 2 * NURSERY_WORDS,
        }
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
        if heap.top() - heap.nursery_start < self.nursery_words && !crowded {
            return Ok(false);
        }
        let full = crowded || heap.nursery_start > self.full_at;
        let boundary = if full { heap.constants_end } else { heap.nursery_start };
        let examined = heap.top() - boundary;
        let mut tracer = Tracer { heap, survivors: &mut self.survivors, boundary, full };
        roots(&mut tracer);
        tracer.finish(meter)?;
        // While most objects survive, as in a widening search, copying them gains nothing.
        self.nursery_words = match (heap.top() - boundary) * 8 / examined.max(1) {
            0 => NURSERY_WORDS,
            1..4 => NURSERY_WORDS.max(heap.top()).min(2 * self.nursery_words),
            _ => (EARLY_GROWTH * heap.top())
                .min(EARLY_WORDS)
                .max(GROWTH * heap.top())
                .max(NURSERY_WORDS),
        };
        self.survivors.shrink_to(NURSERY_WORDS);
        // Growing in one step spares the copies that doubling would make, and their page faults.
        _ = heap.words.try_reserve((self.nursery_words + NURSERY_WORDS).min(capacity));
        if full {
            self.full_at = heap.top() * GROWTH + 2 * NURSERY_WORDS;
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

    #[inline(always)]
    fn moves(&self, term: Term) -> bool {
        term.is_address() & (term.address() >= self.boundary)
    }

    #[inline(always)]
    fn forward(&mut self, mut term: Term) -> Term {
        while self.moves(term) {
            let first = self.heap.words[term.address()];
            if first.is(Tag::Unborn) {
                return term.with_payload(first.payload());
            }
            // A variable that is bound in place is bound for all who see it, so its value will do.
            if !term.is_variable() || first.is(Tag::Record) {
                return self.evacuate(term);
            }
            term = first;
        }
        term
    }

    #[inline(always)]
    fn evacuate(&mut self, object: Term) -> Term {
        let from = object.address();
        let to = (self.boundary + self.survivors.len()) as u32;
        match object.tag() {
            Tag::Record => self
                .survivors
                .extend_from_slice(&self.heap.words[from..][..self.heap.size_of(object)]),
            Tag::Node => self.survivors.extend_from_slice(&self.heap.load::<NODE_WIDTH>(object)),
            _ => self.survivors.extend_from_slice(&self.heap.load::<2>(object)),
        }
        self.heap.words[from] = Term::new(Tag::Unborn, to);
        object.with_payload(to)
    }

    fn finish(mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.trace_remembered();
        let mut scanned = 0;
        while scanned < self.survivors.len() {
            let end = self.survivors.len().min(scanned + SCAN_STRIDE);
            for index in scanned..end {
                let word = self.survivors[index];
                if self.moves(word) {
                    self.survivors[index] = self.forward(word);
                }
            }
            if end / SCAN_STRIDE > scanned / SCAN_STRIDE {
                meter.check()?;
            }
            scanned = end;
        }
        self.follow_origins();
        self.heap.words.truncate(self.boundary);
        self.heap.words.append(self.survivors);
        self.heap.nursery_start = self.heap.top();
        Ok(())
    }

    fn follow_origins(&mut self) {
        let mut origins = std::mem::take(&mut self.heap.origins);
        origins.follow(self.full, |pair| {
            if !self.moves(pair) {
                return Some(pair);
            }
            let mark = self.heap.words[pair.address()];
            mark.is(Tag::Unborn).then(|| pair.with_payload(mark.payload()))
        });
        self.heap.origins = origins;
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
