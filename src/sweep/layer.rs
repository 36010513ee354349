//! The counts of one stage, and how the next stage's are made from them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use rayon::prelude::*;

use super::block::{Accumulator, Block, Lane};
use super::degrees::{DegreeSet, Degrees};
use super::pairings::{self, Operation};
use super::transition::{BLOCK, Transition};
use super::{Budget, Circuits, Overrun, Weights};

/// The state after some steps, as it is planned.
#[derive(Debug)]
pub struct Stage {
    pub parent: usize,
    pub transition: Arc<Transition>,
    pub profiles: DegreeSet,
    /// The number of counts, for each weight.
    pub entries: f64,
}

#[derive(Debug)]
pub struct Layer {
    profiles: DegreeSet,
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
pub struct Workspaces(Vec<Mutex<Workspace>>);

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
struct Workspace {
    block: Block,
    sums: Accumulator,
}

impl Workspaces {
    pub fn new() -> Self {
        let workspace = |_| Workspace { block: Block::new(), sums: Accumulator::default() }.into();
        Self((0..rayon::current_num_threads()).map(workspace).collect())
    }

    fn own(&self) -> MutexGuard<'_, Workspace> {
        self.0[rayon::current_thread_index().unwrap_or(0)].lock().expect("a panic ends the sweep")
    }
}

/// A lane that flows into a profile, with the weight that it arrives with.
struct Term<'a> {
    lane: Lane<'a>,
    operation: Operation,
    /// The place of the same profile's previous term.
    previous: u32,
}

/// What flows into the profiles of one block.
struct Inflow<'a> {
    terms: Vec<Term<'a>>,
    /// The place of each profile's last term. A place out of range ends a chain.
    last: [u32; BLOCK],
}

impl<'a> Inflow<'a> {
    #[inline]
    fn new(from: &'a Layer, transition: &Transition, profiles: &[Degrees], weights: Weights) -> Self {
        let (mut terms, mut last) = (Vec::with_capacity(4 * profiles.len()), [u32::MAX; BLOCK]);
        transition.visit_links(profiles, &from.profiles, |choice, link| {
            let operation = transition.operation(choice, from.profiles[link.source]);
            for mut lane in from.lanes(link.source) {
                lane.weight = weights.add(lane.weight, choice.weight);
                let previous = std::mem::replace(&mut last[usize::from(link.target)], terms.len() as u32);
                terms.push(Term { lane, operation, previous });
            }
        });
        Self { terms, last }
    }

    #[inline]
    fn terms(&self, profile: usize) -> impl Iterator<Item = &Term<'a>> {
        let term = |place: u32| self.terms.get(place as usize);
        std::iter::successors(term(self.last[profile]), move |later| term(later.previous))
    }
}

impl Layer {
    /// The layer before any step. `profiles` has the empty profile, unless it leads nowhere.
    pub fn start(profiles: DegreeSet) -> Self {
        Self { profiles, blocks: vec![Block::start()] }
    }

    pub fn profiles(&self) -> &[Degrees] {
        &self.profiles
    }

    /// The lanes of the profile with this index.
    #[inline]
    pub fn lanes(&self, profile: usize) -> impl Iterator<Item = Lane<'_>> + Clone {
        self.blocks[profile / BLOCK].lanes(profile % BLOCK)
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
        workspaces: &Workspaces,
    ) -> Result<Self, Overrun> {
        let pairs = stage.profiles.iter().map(|&profile| circuits.pairs(profile)).max().unwrap_or(0);
        if pairs > pairings::MAX_PAIRS {
            return Err(Overrun::Width);
        }
        // A thread has a vector of sums in its workspace, and three more at a meeting.
        meter.charge(4 * size_of::<u64>() * pairings::count(pairs) * rayon::current_num_threads())?;
        let blocks = stage
            .profiles
            .par_chunks(BLOCK)
            .map(|profiles| self.fill(&mut workspaces.own(), profiles, stage, circuits, weights, meter));
        Ok(Self { profiles: stage.profiles.clone(), blocks: blocks.collect::<Result<_, _>>()? })
    }

    #[inline(never)]
    fn fill(
        &self,
        Workspace { block, sums }: &mut Workspace,
        profiles: &[Degrees],
        stage: &Stage,
        circuits: Circuits,
        weights: Weights,
        meter: &Meter,
    ) -> Result<Block, Overrun> {
        const CHARGE_EVERY: usize = 1 << 20;
        let inflow = Inflow::new(self, &stage.transition, profiles, weights);
        let (mut charged, mut terms) = (0, Vec::with_capacity(16));
        for (place, &profile) in profiles.iter().enumerate() {
            terms.clear();
            terms.extend(inflow.terms(place));
            if weights != Weights::Unused {
                terms.sort_unstable_by_key(|term| term.lane.weight);
            }
            let pairs = circuits.pairs(profile);
            for alike in terms.chunk_by(|a, b| a.lane.weight == b.lane.weight) {
                alike.iter().for_each(|term| sums.add(term.operation, term.lane, pairings::count(pairs)));
                block.push_lane(alike[0].lane.weight, pairs, sums);
                if block.bytes() - charged > CHARGE_EVERY {
                    meter.charge(block.bytes() - std::mem::replace(&mut charged, block.bytes()))?;
                }
            }
            block.end_profile();
        }
        meter.charge(block.bytes() - charged).map(|()| block.take())
    }
}
