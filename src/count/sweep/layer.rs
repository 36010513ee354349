//! The counts of one stage, and how the next stage's are made from them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use super::block::{Block, Lane, Sums};
use super::pairings::{self, Operation};
use super::pattern::Pattern;
use super::plan::{Patterns, Stage};
use super::transition::{BLOCK, Transition};
use super::{Budget, Circuits, Overrun, Weights};

#[derive(Debug)]
pub struct Layer {
    patterns: Patterns,
    blocks: Vec<Block>,
}

/// The memory in use while a layer is made. Its size is not known until then.
pub struct Meter {
    bytes: AtomicUsize,
    budget: Budget,
}

impl Meter {
    pub fn new(held: usize, budget: Budget) -> Self {
        Self { bytes: held.into(), budget }
    }

    fn charge(&self, bytes: usize) -> Result<(), Overrun> {
        self.budget.check_memory((self.bytes.fetch_add(bytes, Relaxed) + bytes) as f64)
    }
}

/// Each thread's buffers, which last from layer to layer.
pub struct Rooms(Vec<Mutex<Room>>);

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
struct Room {
    block: Block,
    sums: Sums,
}

impl Rooms {
    pub fn new() -> Self {
        let room = |_| Room { block: Block::new(), sums: Sums::default() }.into();
        Self((0..rayon::current_num_threads()).map(room).collect())
    }

    fn own(&self) -> MutexGuard<'_, Room> {
        self.0[rayon::current_thread_index().unwrap_or(0)].lock().expect("a panic ends the sweep")
    }
}

/// A lane that flows into a pattern, with the weight that it arrives with.
struct Term<'a> {
    lane: Lane<'a>,
    operation: Operation,
    /// The place of the same pattern's previous term.
    previous: u32,
}

/// What flows into the patterns of one block.
struct Inflow<'a> {
    terms: Vec<Term<'a>>,
    /// The place of each pattern's last term. A place out of range ends a chain.
    last: [u32; BLOCK],
}

impl<'a> Inflow<'a> {
    #[inline]
    fn new(from: &'a Layer, transition: &Transition, patterns: &[Pattern], weights: Weights) -> Self {
        let (mut terms, mut last) = (Vec::with_capacity(4 * patterns.len()), [u32::MAX; BLOCK]);
        transition.visit_links(patterns, &from.patterns, |choice, link| {
            let operation = transition.operation(choice, from.patterns[link.source]);
            for mut lane in from.lanes(link.source) {
                lane.weight = weights.add(lane.weight, choice.weight);
                let previous = std::mem::replace(&mut last[usize::from(link.target)], terms.len() as u32);
                terms.push(Term { lane, operation, previous });
            }
        });
        Self { terms, last }
    }

    #[inline]
    fn terms(&self, pattern: usize) -> impl Iterator<Item = &Term<'a>> {
        let term = |place: u32| self.terms.get(place as usize);
        std::iter::successors(term(self.last[pattern]), move |later| term(later.previous))
    }
}

impl Layer {
    /// The layer before any step. `patterns` has the empty pattern, unless it leads nowhere.
    pub fn start(patterns: Patterns) -> Self {
        Self { patterns, blocks: vec![Block::start()] }
    }

    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The lanes of the pattern with this index.
    #[inline]
    pub fn lanes(&self, pattern: usize) -> impl Iterator<Item = Lane<'_>> + Clone {
        self.blocks[pattern / BLOCK].lanes(pattern % BLOCK)
    }

    /// The memory that the counts take.
    pub fn bytes(&self) -> usize {
        self.blocks.iter().map(Block::bytes).sum()
    }

    /// The layer of `stage`, whose parent this is.
    pub fn next(
        &self,
        stage: &Stage,
        circuits: Circuits,
        weights: Weights,
        meter: &Meter,
        rooms: &Rooms,
    ) -> Result<Self, Overrun> {
        let pairs = stage.patterns.iter().map(|&pattern| circuits.pairs(pattern)).max().unwrap_or(0);
        if pairs > pairings::MAX_PAIRS {
            return Err(Overrun::Width);
        }
        // A thread has a vector of sums in its room, and three more at a meeting.
        meter.charge(4 * size_of::<u64>() * pairings::count(pairs) * rayon::current_num_threads())?;
        let blocks = stage
            .patterns
            .par_chunks(BLOCK)
            .map(|patterns| self.fill(&mut rooms.own(), patterns, stage, circuits, weights, meter));
        Ok(Self { patterns: stage.patterns.clone(), blocks: blocks.collect::<Result<_, _>>()? })
    }

    #[inline(never)]
    fn fill(
        &self,
        Room { block, sums }: &mut Room,
        patterns: &[Pattern],
        stage: &Stage,
        circuits: Circuits,
        weights: Weights,
        meter: &Meter,
    ) -> Result<Block, Overrun> {
        const CHARGE_EVERY: usize = 1 << 20;
        let inflow = Inflow::new(self, &stage.transition, patterns, weights);
        let (mut charged, mut terms) = (0, Vec::with_capacity(16));
        for (place, &pattern) in patterns.iter().enumerate() {
            terms.clear();
            terms.extend(inflow.terms(place));
            if weights != Weights::Unused {
                terms.sort_unstable_by_key(|term| term.lane.weight);
            }
            let pairs = circuits.pairs(pattern);
            for alike in terms.chunk_by(|a, b| a.lane.weight == b.lane.weight) {
                alike.iter().for_each(|term| sums.add(term.operation, term.lane, pairings::count(pairs)));
                block.push_lane(alike[0].lane.weight, pairs, sums);
                if block.bytes() - charged > CHARGE_EVERY {
                    meter.charge(block.bytes() - std::mem::replace(&mut charged, block.bytes()))?;
                }
            }
            block.end_pattern();
        }
        meter.charge(block.bytes() - charged).map(|()| block.take())
    }
}
