//! From the sets of edges that the explorer finds to batches of results.

use std::ops::{AddAssign, ControlFlow};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::backtrack::Backtrack;
use super::engine::Finds;
use super::tracer::{Find, Tracer};
use crate::graph::Kind;
use crate::ordered::Outlet;

/// A number of tours under both conventions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Tours that differ under the family's symmetries.
    pub distinct: u64,
    /// Sets of moves on the fixed board, undirected.
    pub diagrams: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.distinct += other.distinct;
        self.diagrams += other.diagrams;
    }
}

/// Appends what is wanted of one orbit's representative to a batch, and says whether the tour counts.
pub type Collector<'a, T> = Box<dyn FnMut(Find, &mut Vec<T>) -> bool + 'a>;

/// Some consecutive tours of a search.
#[derive(Debug)]
pub struct Batch<T> {
    /// What the collector made of them.
    pub items: Vec<T>,
    pub tally: Tally,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { items: Vec::new(), tally: Tally::default() }
    }
}

/// A batch goes out when it is this large or this old. Where it is cut does not affect the order.
const BATCH_BYTES: usize = 1 << 18;
const BATCH_AGE: Duration = Duration::from_millis(20);

/// The buffers of consumed batches. Fresh ones would cost a fault for every page.
pub struct Buffers<T>(Mutex<Vec<Vec<T>>>);

impl<T> Buffers<T> {
    /// The items in a full batch. One that owns more memory counts for a kilobyte.
    const FULL: usize =
        BATCH_BYTES / if std::mem::needs_drop::<T>() || size_of::<T>() == 0 { 1024 } else { size_of::<T>() };

    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn take(&self) -> Vec<T> {
        let used = self.0.lock().ok().and_then(|mut buffers| buffers.pop());
        used.unwrap_or_else(|| Vec::with_capacity(Self::FULL + Self::FULL / 8))
    }

    pub fn recycle(&self, mut buffer: Vec<T>) {
        buffer.clear();
        if let (1.., Ok(mut buffers)) = (buffer.capacity() * size_of::<T>(), self.0.lock()) {
            buffers.push(buffer);
        }
    }
}

/// One thread's share of the gathering.
pub struct Harvest<'a, T> {
    search: &'a Backtrack,
    buffers: &'a Buffers<T>,
    collector: Option<Collector<'a, T>>,
    tracer: Tracer<'a>,
    batch: Batch<T>,
    begun: Instant,
}

impl<'a, T> Harvest<'a, T> {
    /// With no collector, the tours are only tallied.
    pub fn new(search: &'a Backtrack, buffers: &'a Buffers<T>, collector: Option<Collector<'a, T>>) -> Self {
        Self {
            search,
            buffers,
            collector,
            tracer: Tracer::new(&search.table),
            batch: Batch::default(),
            begun: Instant::now(),
        }
    }

    /// Adds the representatives among some finds.
    pub fn gather(
        &mut self,
        Finds { origin, ties, edges, width }: Finds,
        outlet: &Outlet<Batch<T>>,
    ) -> ControlFlow<()> {
        let Backtrack { table, group, positions, .. } = self.search;
        let (earlier, position) = (&positions[..origin.position], &positions[origin.position]);
        // By the orbit-stabiliser theorem. A tour's stabiliser is what fixes every tour of the position,
        // and those of the ties that fix it too.
        let (order, always_fixing) =
            (group.images.len(), group.images.len() - position.normaliser.len() - position.movers.len());
        let usual_size = (order / always_fixing) as u64;
        // A second position gives a tour more symmetry, which the ties show unless it is outside the group.
        let ties_tell_all = positions.iter().all(|position| !position.is_foreign);
        for edges in edges.chunks_exact(width) {
            let orbit_size = match group.fixing(ties, edges) {
                Some(0) if ties_tell_all => usual_size,
                Some(more) if position.reports(earlier, group, edges) => {
                    (order / (always_fixing + more)) as u64
                }
                _ => continue,
            };
            if table.kind == Kind::Pseudo {
                self.tracer.load(edges);
                if self.tracer.is_one_cycle() {
                    continue;
                }
            }
            if let Some(collect) = &mut self.collector {
                if self.batch.items.capacity() == 0 {
                    self.batch.items = self.buffers.take();
                }
                let find = Find {
                    tracer: &mut self.tracer,
                    edges,
                    start: origin.ends.map_or(0, |ends| ends[0]),
                    orbit_size,
                };
                if !collect(find, &mut self.batch.items) {
                    continue;
                }
            }
            self.batch.tally += Tally { distinct: 1, diagrams: orbit_size };
            if self.batch.items.len() >= Buffers::<T>::FULL {
                self.deliver(outlet)?;
            }
        }
        if self.begun.elapsed() > BATCH_AGE {
            self.begun = Instant::now();
            self.batch = outlet.offer(std::mem::take(&mut self.batch))?.unwrap_or_default();
        }
        ControlFlow::Continue(())
    }

    /// Sends what has been gathered.
    pub fn deliver(&mut self, outlet: &Outlet<Batch<T>>) -> ControlFlow<()> {
        self.begun = Instant::now();
        outlet.send(std::mem::take(&mut self.batch))
    }
}
