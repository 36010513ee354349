//! The counts of one stage, and how the next stage's are made from them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::block::{Block, Lane, Sums};
use super::pairings::{self, Operation};
use super::pattern::Pattern;
use super::plan::{Patterns, Stage};
use super::{Budget, Circuits, Overrun, Weights};

/// The patterns in a block, which is also what a thread takes on at a time.
const BLOCK: usize = 256;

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

/// One thread's buffers.
struct Room<'a> {
    block: Block,
    sums: Sums,
    /// What flows into one pattern, each lane with the weight that it arrives with.
    terms: Vec<(Lane<'a>, Operation)>,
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
    ) -> Result<Self, Overrun> {
        let pairs = stage.patterns.iter().map(|&pattern| circuits.pairs(pattern)).max().unwrap_or(0);
        if pairs > pairings::MAX_PAIRS {
            return Err(Overrun::Width);
        }
        // A thread has at most three vectors of sums, which is at a meeting.
        meter.charge(3 * size_of::<u64>() * pairings::count(pairs) * rayon::current_num_threads())?;
        let room = || Room { block: Block::new(), sums: Sums::default(), terms: Vec::new() };
        let blocks = stage.patterns.par_chunks(BLOCK).map_init(room, |room, patterns| {
            self.fill(room, patterns, stage, circuits, weights, meter).map(|()| room.block.take())
        });
        Ok(Self { patterns: stage.patterns.clone(), blocks: blocks.collect::<Result<_, _>>()? })
    }

    fn fill<'a>(
        &'a self,
        Room { block, sums, terms }: &mut Room<'a>,
        patterns: &[Pattern],
        stage: &Stage,
        circuits: Circuits,
        weights: Weights,
        meter: &Meter,
    ) -> Result<(), Overrun> {
        const CHARGE_EVERY: usize = 1 << 20;
        let (mut inflows, mut charged) = (stage.transition.inflows(&self.patterns), 0);
        for &pattern in patterns {
            terms.clear();
            inflows.visit(pattern, |source, choice| {
                let operation = stage.transition.operation(choice, self.patterns[source]);
                for mut lane in self.lanes(source) {
                    lane.weight = weights.add(lane.weight, choice.weight);
                    terms.push((lane, operation));
                }
            });
            if weights != Weights::Unused {
                terms.sort_unstable_by_key(|(lane, _)| lane.weight);
            }
            let pairs = circuits.pairs(pattern);
            for alike in terms.chunk_by(|(a, _), (b, _)| a.weight == b.weight) {
                alike.iter().for_each(|&(lane, operation)| sums.add(operation, lane, pairings::count(pairs)));
                block.push_lane(alike[0].0.weight, pairs, sums);
                if block.bytes() - charged > CHARGE_EVERY {
                    meter.charge(block.bytes() - std::mem::replace(&mut charged, block.bytes()))?;
                }
            }
            block.end_pattern();
        }
        meter.charge(block.bytes() - charged)
    }
}
