//! From the move sets that a search finds to counted and encoded tours.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::leader::Tie;
use super::tracer::Tracer;
use super::{Origin, Search};
use crate::enumerate::Tally;
use crate::family::Kind;
use crate::ordered::Outlet;
use crate::tour::{Membership, Tour};

/// Appends one distinct tour, in any orientation, to a buffer. It also gets the tour's number of
/// diagrams.
pub type Encoder<'a> = Box<dyn FnMut(&Tour, u64, &mut Vec<u8>) + 'a>;

/// Some consecutive tours of a search.
#[derive(Debug, Default)]
pub struct Batch {
    /// What the encoder wrote.
    pub bytes: Vec<u8>,
    pub tally: Tally,
}

/// A batch goes out when it is this large or this old. Where it is cut does not affect the order.
const BATCH_BYTES: usize = 1 << 18;
const BATCH_AGE: Duration = Duration::from_millis(20);

/// The buffers of consumed batches. Fresh ones would cost a fault for every page.
#[derive(Default)]
pub struct Buffers(Mutex<Vec<Vec<u8>>>);

impl Buffers {
    fn take(&self) -> Vec<u8> {
        let used = self.0.lock().ok().and_then(|mut buffers| buffers.pop());
        used.unwrap_or_else(|| Vec::with_capacity(BATCH_BYTES + BATCH_BYTES / 8))
    }

    pub fn recycle(&self, mut buffer: Vec<u8>) {
        buffer.clear();
        if let (1.., Ok(mut buffers)) = (buffer.capacity(), self.0.lock()) {
            buffers.push(buffer);
        }
    }
}

/// One thread's share of the gathering.
pub struct Harvest<'a> {
    search: &'a Search,
    buffers: &'a Buffers,
    encoder: Option<Encoder<'a>>,
    /// For a pattern, which bundles alone may not ensure.
    membership: Option<Membership>,
    tracer: Tracer<'a>,
    batch: Batch,
    begun: Instant,
}

impl<'a> Harvest<'a> {
    pub fn new(search: &'a Search, buffers: &'a Buffers, encoder: Option<Encoder<'a>>) -> Self {
        let family = &search.graph.family;
        let membership = family.pattern().map(|_| Membership::new(family));
        Self {
            search,
            buffers,
            encoder,
            membership,
            tracer: Tracer::new(&search.graph),
            batch: Batch::default(),
            begun: Instant::now(),
        }
    }

    /// Adds the leaders among `found`: sets of moves, of `width` words each, from one unit.
    pub fn gather(
        &mut self,
        origin: Origin,
        ties: &mut [Tie],
        found: &[u64],
        width: usize,
        outlet: &Outlet<Batch>,
    ) -> ControlFlow<()> {
        let Search { graph, group, positions, .. } = self.search;
        let (earlier, position) = (&positions[..origin.position], &positions[origin.position]);
        let sure = group.symmetries.len() - position.unsure.len() - position.movers.len();
        let usual_diagrams = (group.symmetries.len() / sure) as u64;
        let pseudo = graph.family.kind() == Kind::Pseudo;
        for moves in found.chunks_exact(width) {
            let diagrams = match group.fixing(ties, moves) {
                Some(0) => usual_diagrams,
                Some(more) if position.owns(earlier, group, moves) => {
                    (group.symmetries.len() / (sure + more)) as u64
                }
                _ => continue,
            };
            let needs_tour = self.encoder.is_some() || self.membership.is_some();
            if pseudo || needs_tour {
                self.tracer.load(moves);
            }
            if pseudo && self.tracer.is_one_circuit() {
                continue;
            }
            if needs_tour {
                let tour = self.tracer.trace(origin.ends.map_or(0, |ends| ends[0]));
                if self.membership.as_ref().is_some_and(|membership| !membership.admits(tour)) {
                    continue;
                }
                if let Some(encode) = &mut self.encoder {
                    if self.batch.bytes.capacity() == 0 {
                        self.batch.bytes = self.buffers.take();
                    }
                    encode(tour, diagrams, &mut self.batch.bytes);
                }
            }
            self.batch.tally += Tally { distinct: 1, diagrams };
            if self.batch.bytes.len() >= BATCH_BYTES {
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
    pub fn deliver(&mut self, outlet: &Outlet<Batch>) -> ControlFlow<()> {
        self.begun = Instant::now();
        outlet.send(std::mem::take(&mut self.batch))
    }
}
