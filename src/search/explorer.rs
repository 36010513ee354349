//! Depth-first search that copies what it has found before.
//!
//! Every tour found goes into a ring, the *log*. Partial tours with the same remainder have the
//! same completions, and a search finds those one after another. So the *memo* maps a remainder to
//! a stretch of the log, and when the remainder recurs, that stretch is copied under the new
//! beginning, much as LZ77 copies text. Both are bounded; what they forget is searched again, and
//! comes out in the same order.

use std::ops::{ControlFlow, Range};

use super::bits::Bits;
use super::partial::{Partial, Remainder, Rules};
use super::scout::Scout;

/// Takes the words of some newly found tours, perhaps none, and may stop the search.
pub type Drain<'a> = dyn FnMut(&[u64]) -> ControlFlow<()> + 'a;

/// The log is drained after this many tours, or this many branchings.
const DRAIN_EVERY: u64 = 1 << 10;
const BRANCHINGS_BETWEEN_DRAINS: u64 = 1 << 14;
/// After so many branchings in vain, a partial tour's other children are shown to the scout,
/// on a graph of more than one word.
const BRANCHINGS_TO_SUSPECT: u64 = 64;

/// More than this gains less from longer memory than it loses to the processor's cache.
const MEMO_BYTES: usize = 2 << 20;
const LOG_BYTES: usize = 4 << 20;
/// But a search that is finding nothing is all dead ends, and gains from remembering this much.
const BARREN_MEMO_BYTES: usize = 128 << 20;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Entry<const C: usize, const M: usize> {
    remainder: Remainder<C>,
    /// The edges that every tour of the stretch began with.
    beginning: Bits<M>,
    start: u64,
    end: u64,
}

/// One thread's search. Its memo is valid for one set of [`Rules`].
pub struct Explorer<const C: usize, const M: usize> {
    memo: Vec<Entry<C, M>>,
    /// Tour number `n` is at `n % log.len()`, until it is overwritten.
    log: Vec<[u64; M]>,
    found: u64,
    drained: u64,
    branchings: u64,
    branchings_drained: u64,
    /// It stops at the first drain after this one.
    last_branching: u64,
    /// Branchings since a tour was found or the memo grew.
    barren: usize,
    scout: Scout<C>,
}

impl<const C: usize, const M: usize> Explorer<C, M> {
    /// An explorer with room to suit a search of about `nodes` partial tours.
    pub fn new(nodes: f64) -> Self {
        let room = |wanted: f64, least: usize, most: usize| {
            (wanted as usize).min(most).max(least).next_power_of_two()
        };
        // No partial tour that is looked up has an empty set of open vertices.
        let remainder = Remainder { open: Bits::EMPTY, ends: Bits::EMPTY, mates: 0 };
        let vacant = Entry { remainder, beginning: Bits::EMPTY, start: 0, end: 0 };
        Self {
            memo: vec![vacant; room(nodes / 32.0, 64, MEMO_BYTES / size_of::<Entry<C, M>>())],
            log: vec![[0; M]; room(nodes / 16.0, DRAIN_EVERY as usize, LOG_BYTES / (8 * M))],
            found: 0,
            drained: 0,
            branchings: 0,
            branchings_drained: 0,
            last_branching: u64::MAX,
            barren: 0,
            scout: Scout::new(),
        }
    }

    /// Hands every completion of `partial` to `drain`, in a fixed order.
    pub fn complete<const P: usize>(
        &mut self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
        drain: &mut Drain,
    ) -> ControlFlow<()> {
        self.explore(rules, partial, drain)?;
        self.drain(drain)
    }

    /// Whether `partial` has a completion, unless that takes more branchings than are `left`.
    pub fn has_completion<const P: usize>(
        &mut self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
        left: &mut u64,
    ) -> Option<bool> {
        self.last_branching = self.branchings + *left;
        let flow = self.complete(rules, partial, &mut |found| match found {
            [] => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        *left = self.last_branching.saturating_sub(self.branchings);
        (self.found > 0 || flow.is_continue()).then_some(self.found > 0)
    }

    fn explore<const P: usize>(
        &mut self,
        rules: &Rules<C>,
        partial: &Partial<C, M, P>,
        drain: &mut Drain,
    ) -> ControlFlow<()> {
        let Some(vertex) = partial.next_vertex() else { return self.push(partial.chosen, drain) };
        let start = self.found;
        let remainder = partial.remainder();
        match remainder.map(|remainder| (&self.memo[self.slot(&remainder)], remainder)) {
            Some((entry, remainder))
                if entry.remainder == remainder && self.can_copy(entry.start..entry.end) =>
            {
                let change = entry.beginning ^ partial.chosen;
                for tour in entry.start..entry.end {
                    self.push(Bits(self.log[self.place(tour)]) ^ change, drain)?;
                }
            }
            _ => {
                self.branchings += 1;
                if self.branchings - self.branchings_drained == BRANCHINGS_BETWEEN_DRAINS {
                    self.drain(drain)?;
                }
                let suspect_from = self.branchings + BRANCHINGS_TO_SUSPECT;
                partial.branch(rules, vertex, |child| {
                    if C > 1 && self.branchings > suspect_from && self.found == start {
                        self.drain(drain)?;
                        if self.scout.refutes(rules, child) {
                            return ControlFlow::Continue(());
                        }
                    }
                    self.explore(rules, child, drain)
                })?;
            }
        }
        if let Some(remainder) = remainder {
            let slot = self.slot(&remainder);
            self.memo[slot] = Entry { remainder, beginning: partial.chosen, start, end: self.found };
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn slot(&self, remainder: &Remainder<C>) -> usize {
        let mates = [remainder.mates as u64, (remainder.mates >> 64) as u64];
        let words = remainder.open.0.iter().chain(&remainder.ends.0).chain(&mates);
        let hash =
            words.fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        (hash >> 40) as usize & (self.memo.len() - 1)
    }

    #[inline(always)]
    fn place(&self, tour: u64) -> usize {
        tour as usize & (self.log.len() - 1)
    }

    /// Whether a stretch is still in the log. Copying it in order overwrites only what is copied.
    #[inline(always)]
    fn can_copy(&self, stretch: Range<u64>) -> bool {
        stretch.is_empty() | (self.found - stretch.start <= self.log.len() as u64)
    }

    #[inline(always)]
    fn push(&mut self, tour: Bits<M>, drain: &mut Drain) -> ControlFlow<()> {
        let place = self.place(self.found);
        self.log[place] = tour.0;
        self.found += 1;
        if self.found.is_multiple_of(DRAIN_EVERY) { self.drain(drain) } else { ControlFlow::Continue(()) }
    }

    /// The log's length is a multiple of `DRAIN_EVERY`, so undrained tours never wrap round it.
    #[inline(never)]
    fn drain(&mut self, drain: &mut Drain) -> ControlFlow<()> {
        if self.branchings >= self.last_branching {
            return ControlFlow::Break(());
        }
        let (start, count) = (self.place(self.drained), (self.found - self.drained) as usize);
        let branchings = self.branchings - self.branchings_drained;
        if count == 0 {
            self.barren += branchings as usize;
            self.scout.pay(branchings);
        } else {
            self.barren = 0;
            self.scout.dismiss();
        }
        if self.barren > 4 * self.memo.len().max(1 << 16) && size_of_val(&self.memo[..]) < BARREN_MEMO_BYTES {
            // An entry's slot gains a bit, so it is in one of its two copies.
            self.memo.extend_from_within(..);
            self.barren = 0;
        }
        (self.drained, self.branchings_drained) = (self.found, self.branchings);
        drain(self.log[start..start + count].as_flattened())
    }
}
