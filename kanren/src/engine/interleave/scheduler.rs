//! Works out the front of a stream, many pauses at a time.
//!
//! To know `n` pauses of a merge it is enough to know `n / 2` of each side. So each side is run for
//! its share in one go, which keeps a branch in the registers and its terms in the cache. What a
//! side has run too far ahead is kept as its delay, so the order of answers is exact.

use super::stream::{Head, Node, Nodes, Stream};
use crate::engine::Stop;
use crate::engine::compile::{BlockId, Code, SiteId};
use crate::engine::machine::{Event, Machine, Position};
use crate::engine::store::{State, Term};

/// A merge that is being worked on, one of whose sides is the current stream.
pub(super) struct Ancestor {
    /// The pauses before the merge, and how many in all it is to be known for.
    pub(super) delay: u32,
    pub(super) target: u32,
    pub(super) depth: u32,
    pub(super) other: Stream,
    pub(super) other_is_first: bool,
    /// Set if this is no merge, but a test that `other` replaces if it fails: whether it is `once`.
    pub(super) test: Option<bool>,
}

/// `ancestors` leads from the whole stream down to the current one, which is to be known for
/// `target` pauses or up to its first answer. `floor` is the last ancestor's depth.
pub(super) struct Scheduler {
    pub(super) machine: Machine,
    pub(super) nodes: Nodes,
    pub(super) ancestors: Vec<Ancestor>,
    pub(super) target: u32,
    pub(super) floor: u32,
    /// Set when a step proves costly. Running ahead could then cost far more than the answer does,
    /// so the batch ends.
    pub(super) strained: bool,
    /// Set while the machine stands at this host goal, which is the very next thing to happen.
    pub(super) host_goal: Option<SiteId>,
}

impl Scheduler {
    pub(super) fn new(machine: Machine) -> Self {
        Self {
            machine,
            nodes: Nodes::default(),
            ancestors: Vec::new(),
            target: 0,
            floor: 0,
            strained: false,
            host_goal: None,
        }
    }

    /// The same stream, known for `target` pauses or up to its first answer or its end, unless a
    /// step is strained first. After a host goal, `stream` is what that goal's branch has become.
    pub(super) fn advance(
        &mut self,
        code: &Code,
        mut stream: Stream,
        target: u32,
    ) -> Result<Stream, Stop> {
        if self.host_goal.take().is_none() {
            (self.target, self.floor, self.strained) = (target, 0, false);
        }
        loop {
            let wanted = stream.delay < self.target && !self.strained;
            stream = match stream.head {
                Head::Thread(thread) if wanted => match self.run(code, thread, stream.delay)? {
                    rest if self.host_goal.is_some() => return Ok(rest),
                    rest => rest,
                },
                Head::Test(_) | Head::TestOnce(_) if wanted => self.resume_test(stream),
                Head::Merge(id) if wanted => {
                    let node = self.nodes.take(id);
                    self.descend(stream.delay, node)
                }
                // The answer has left its stage of a conjunction, so the next stage runs on it.
                Head::Answer(id) if wanted && self.nodes.depth(id) > self.floor => {
                    let node = self.nodes.take(id);
                    self.descend(stream.delay, Node { depth: node.depth - 1, ..node })
                }
                _ if self.ancestors.is_empty() => return Ok(stream),
                _ => self.ascend(stream),
            };
            if self.machine.store.meter.is_empty() {
                self.refuel(&mut stream)?;
            }
        }
    }

    #[inline]
    fn descend(&mut self, delay: u32, node: Node) -> Stream {
        self.enter_merge(delay, node.second, false, node.depth);
        node.first
    }

    /// Makes the current stream one side of a merge that comes after `delay` pauses.
    #[inline]
    fn enter_merge(&mut self, delay: u32, other: Stream, other_is_first: bool, depth: u32) {
        self.ancestors.push(Ancestor {
            delay,
            target: self.target,
            depth,
            other,
            other_is_first,
            test: None,
        });
        let remaining = self.target.saturating_sub(delay);
        self.target = share(remaining, other, other_is_first);
        self.floor = depth;
    }

    /// Turns to the other side of the last merge if that holds it back, and else completes the merge.
    #[inline]
    fn ascend(&mut self, stream: Stream) -> Stream {
        let Some(parent) = self.ancestors.last_mut() else { return stream };
        if let Some(once) = parent.test {
            return self.leave_test(stream, once);
        }
        let remaining = parent.target.saturating_sub(parent.delay);
        let other = parent.other;
        let is_open = match other.head {
            Head::End => false,
            Head::Answer(id) => self.nodes.depth(id) > parent.depth,
            _ => true,
        };
        if is_open
            && !parent.other_is_first
            && other.delay < stream.delay.min(remaining / 2)
            && !self.strained
        {
            (parent.other, parent.other_is_first) = (stream, true);
            self.target = share(remaining, stream, true);
            return other;
        }
        let (first, second) = if parent.other_is_first { (other, stream) } else { (stream, other) };
        let merged = self.nodes.merge(first, second, parent.depth).delayed(parent.delay);
        self.leave_merge();
        merged
    }

    #[inline]
    pub(super) fn leave_merge(&mut self) {
        self.target = self.ancestors.pop().map_or(0, |parent| parent.target);
        self.floor = self.ancestors.last().map_or(0, |parent| parent.depth);
    }

    /// Leaves the merges whose other side is only pauses, once the running branch has outlasted it.
    #[inline]
    fn absorb_pauses(&mut self) {
        while let Some(&Ancestor {
            delay, other: Stream { delay: padding, head: Head::End }, ..
        }) = self.ancestors.last()
            && padding <= self.machine.pauses
        {
            self.machine.pauses = self.machine.pauses.saturating_add(delay).saturating_add(padding);
            self.leave_merge();
        }
    }

    /// Runs a thread, and at each choice its first clause, for as long as the target asks.
    #[inline]
    fn run(&mut self, code: &Code, thread: Term, delay: u32) -> Result<Stream, Stop> {
        let mut position = self.machine.resume(code, thread);
        self.machine.pauses = delay;
        if self.machine.store.state.next_number > State::CROWDED {
            self.renumber(code, position.site)?;
        }
        let mut has_run_straight = self.machine.store.meter.is_full();
        let head = 'branch: loop {
            let Some(mut block) = self.choose(code, position)? else { break Head::End };
            let site = loop {
                let event = self.machine.run(code, block, self.floor);
                self.absorb_pauses();
                block = match event {
                    Event::Choice(site) => break site,
                    Event::Failed => break 'branch Head::End,
                    Event::Succeeded if self.machine.depth() > self.floor => Code::SUCCEED,
                    Event::Succeeded => break 'branch self.answer(code),
                    Event::Blocked(site) => self.wait(code, site),
                    Event::Commit { site, once } => self.begin_test(code, site, once),
                    Event::Host(site) => break 'branch self.reach_host_goal(code, site),
                    Event::OutOfFuel(site) => {
                        // A thread that never pauses would never reach its target.
                        self.strained |= has_run_straight && self.machine.pauses == delay;
                        self.machine.store.meter.count_step()?;
                        break 'branch Head::Thread(
                            self.machine.pause(code, Position::start_of(site)),
                        );
                    }
                };
            };
            if self.machine.waiting != Term::NIL && !self.machine.retry_waiting(code, site) {
                break Head::End;
            }
            (position, has_run_straight) = (Position::start_of(site), false);
            self.machine.pauses = self.machine.pauses.saturating_add(1);
            self.absorb_pauses();
            if self.machine.pauses >= self.target {
                break Head::Thread(self.machine.pause(code, position));
            }
        };
        self.machine.store.meter.spend();
        Ok(Stream { delay: self.machine.pauses, head })
    }

    /// Starts the first clause from `position` that may succeed, as one side of a merge with the
    /// clauses after it. A doomed clause counts only as the pauses that it would have taken.
    #[inline]
    fn choose(&mut self, code: &Code, position: Position) -> Result<Option<BlockId>, Stop> {
        let Position { site, next, .. } = position;
        let clauses = &code.sites[site as usize].clauses[next as usize..];
        let all_pauses = clauses[0].pauses + clauses[0].later_pauses;
        let mut live =
            if next == 0 { self.machine.live_clauses(code, site) } else { position.live };
        let Some(chosen) = self.machine.take_live(code, site, &mut live) else {
            self.machine.pauses = self.machine.pauses.saturating_add(all_pauses);
            return Ok(None);
        };
        let (doomed, clause) =
            (&clauses[..(chosen - next) as usize], &clauses[(chosen - next) as usize]);
        if all_pauses > clause.pauses + clause.later_pauses {
            doomed.iter().for_each(|doomed| self.pad(doomed.pauses, true));
        }
        if live.clauses == 0 {
            self.pad(clause.later_pauses, false);
        } else {
            self.machine.store.meter.count_step()?;
            self.machine.store.branch();
            let rest = self.machine.pause(code, Position { site, next: chosen + 1, live });
            self.fork(Stream::of(Head::Thread(rest)), false);
        }
        Ok(Some(clause.block))
    }

    #[inline]
    fn pad(&mut self, pauses: u32, padding_is_first: bool) {
        if pauses > 0 {
            self.fork(Stream::pauses(pauses), padding_is_first);
        }
    }

    /// Makes the running branch one side of a new merge.
    #[inline]
    fn fork(&mut self, other: Stream, other_is_first: bool) {
        let delay = std::mem::take(&mut self.machine.pauses);
        self.enter_merge(delay, other, other_is_first, self.machine.depth());
    }

    fn answer(&mut self, code: &Code) -> Head {
        let first =
            Stream::of(Head::Thread(self.machine.pause(code, Position::start_of(Code::SUCCEED))));
        Head::Answer(self.nodes.add(Node {
            first,
            second: Stream::EMPTY,
            depth: self.machine.depth(),
        }))
    }

    /// A host goal may have effects, so it runs only when nothing comes before it. With such goals
    /// a batch is one pause, so that is when the branch has no pause left to wait out.
    #[cold]
    fn reach_host_goal(&mut self, code: &Code, site: SiteId) -> Head {
        if self.machine.pauses >= self.target {
            return Head::Thread(self.machine.pause(code, Position::start_of(site)));
        }
        self.host_goal = Some(site);
        Head::End
    }

    /// Sets a blocked primitive aside, and lets the branch go on.
    #[cold]
    fn wait(&mut self, code: &Code, site: SiteId) -> BlockId {
        let suspension = self.machine.suspend(code, site, 0);
        self.machine.waiting = self.machine.store.heap.cons(suspension, self.machine.waiting);
        Code::SUCCEED
    }

    #[cold]
    fn renumber(&mut self, code: &Code, site: SiteId) -> Result<(), Stop> {
        self.machine.renumber(code, site);
        if self.machine.store.state.next_number > State::CROWDED / 2 {
            self.machine.store.meter.halt(Stop::MemoryLimit);
        }
        self.machine.store.meter.status()
    }

    #[cold]
    fn refuel(&mut self, current: &mut Stream) -> Result<(), Stop> {
        self.strained |= self.machine.store.meter.refuel()?;
        let other_bytes = self.nodes.bytes() + self.ancestors.len() * size_of::<Ancestor>();
        self.machine.store.collect_if_due(other_bytes, |tracer| {
            current.trace(tracer);
            self.nodes.trace(tracer);
            self.ancestors.iter_mut().for_each(|ancestor| ancestor.other.trace(tracer));
        })?;
        Ok(())
    }
}

/// How many of a merge's `remaining` pauses fall to the side that is not `other`.
#[inline]
fn share(remaining: u32, other: Stream, other_is_first: bool) -> u32 {
    let half = if other_is_first { remaining / 2 } else { remaining.div_ceil(2) };
    match other.head {
        Head::End => half.max(remaining.saturating_sub(other.delay)),
        _ => half,
    }
}
