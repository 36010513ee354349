//! Takes a layer through steps, a *pass* of several at a time, on all the threads and within the memory.
//!
//! Nothing has to be foreseen. A group that turns out too heavy for one thread's memory is set aside,
//! and goes through the same steps in two shorter passes, whose groups are smaller. A layer that turns
//! out too large goes to the disk.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;

use super::group::{Group, TooHeavy};
use super::join::Joiner;
use super::layer::{Bucket, Grouping, Layer, Record, Sink, Writer, bytes_in, records};
use super::numbering::Numbering;
use super::packing::pack;
use super::profile::{Profile, Slots};
use super::rules::{Overrun, Rules};
use super::store::Store;
use super::transition::{Transition, spectators};
use super::vector::Vector;
use crate::progress::Progress;

/// How the memory is shared out.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    pub threads: usize,
    /// For one thread's groups. Its other buffers, and the holes that they leave in the heap, take about
    /// four times as much.
    pub group: usize,
    /// For a group that is larger, and cannot be made lighter. Only one thread has such a one at a time.
    pub heavy_group: usize,
    pub layers: usize,
}

impl Shares {
    /// What the program itself takes.
    pub const OVERHEAD: usize = 7_000_000;
    pub const LEAST: u64 = 8_000_000;
    /// The memory over that of a heavy group, whose other buffers may take twice as much again.
    const HEAVY_SHARE: usize = 9;
    /// The most that the tables of a large sweep take.
    const TABLES: usize = 30_000_000;

    /// About the least memory in which a heavy group may have so many bytes.
    pub fn memory_for(heavy_group: f64) -> f64 {
        let room = heavy_group * Self::HEAVY_SHARE as f64;
        Self::OVERHEAD as f64 + room + (room / 2.0).min(Self::TABLES as f64)
    }

    pub fn new(memory: u64) -> Self {
        let room = usize::try_from(memory).unwrap_or(usize::MAX).saturating_sub(Self::OVERHEAD);
        let room = room - (room / 3).min(Self::TABLES);
        let threads = rayon::current_num_threads().min(room / 16_000_000).max(1);
        Self { threads, group: room / 24 / threads, heavy_group: room / Self::HEAVY_SHARE, layers: room / 3 }
    }
}

/// One thread's buffers. They are aligned so that no two threads write to one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Worker {
    /// One for each half.
    pub groups: [Group; 2],
    pub joiner: Joiner,
    pub numbering: Numbering,
    places: Vec<usize>,
    packed: Vec<u8>,
}

pub struct Engine<'a> {
    pub shares: Shares,
    pub store: Store,
    pub progress: &'a dyn Progress,
    workers: Vec<Mutex<Worker>>,
    for_heavy_groups: Mutex<Worker>,
}

/// A bucket's records, sorted into groups.
pub struct Groups<'a> {
    records: Vec<Record<'a>>,
    /// Where the group with each number ends.
    ends: Vec<usize>,
}

impl<'a> Groups<'a> {
    /// The groups of each bucket, numbered alike if they have the same key.
    pub fn of<const N: usize>(
        buckets: &'a [Vec<Cow<[u8]>>; N],
        groupings: [Grouping; N],
        numbering: &mut Numbering,
    ) -> [Self; N] {
        let all =
            buckets.each_ref().map(|chunks| Vec::from_iter(chunks.iter().flat_map(|chunk| records(chunk))));
        numbering.reset(all.iter().map(Vec::len).sum());
        let numbers: [Vec<usize>; N] = std::array::from_fn(|side| {
            all[side].iter().map(|record| numbering.number(groupings[side].key(record.profile))).collect()
        });
        std::array::from_fn(|side| {
            let (mut ends, mut start) = (vec![0; numbering.words().len()], 0);
            numbers[side].iter().for_each(|&number| ends[number] += 1);
            ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
            let mut records = all[side].clone();
            for (&record, &number) in all[side].iter().zip(&numbers[side]) {
                records[ends[number]] = record;
                ends[number] += 1;
            }
            Self { records, ends }
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Record<'a>]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.records[std::mem::replace(start, end)..end]))
    }
}

impl<'a> Engine<'a> {
    pub fn new(shares: Shares, scratch: &Path, progress: &'a dyn Progress) -> Self {
        let workers = (0..shares.threads).map(|_| Mutex::default()).collect();
        Self {
            shares,
            store: Store::new(shares.layers, scratch),
            progress,
            workers,
            for_heavy_groups: Mutex::default(),
        }
    }

    /// The layer before any step: one empty partial tour.
    pub fn start(&self) -> Result<Layer, Overrun> {
        let (sink, mut vectors) = (self.sink(Slots::default(), 0), Vec::new());
        pack(Vector { weight: 0, len: 1, indices: &[], digits: &[1] }, 0, &mut Vec::new(), &mut vectors);
        let mut writer = self.writer(&sink);
        writer.push(Record { profile: Profile::default(), vectors: &vectors })?;
        writer.flush()?;
        Ok(sink.finish())
    }

    pub fn sink(&self, slots: Slots, expected_bytes: usize) -> Sink<'_> {
        Sink::new(&self.store, Grouping::by(slots), expected_bytes)
    }

    pub fn writer<'s>(&self, sink: &'s Sink) -> Writer<'s> {
        sink.writer(self.shares.group / 4)
    }

    /// The memory for a group of a layer with so many bytes. It is held low, to stay near the cache.
    pub fn room_for_group(&self, layer_bytes: usize) -> usize {
        self.shares.group.min(16_000_000 + layer_bytes / 16)
    }

    /// The last resort for a group that cannot be made lighter: `work` gets the room of a heavy group,
    /// in the one set of buffers that may grow so large.
    pub fn in_turn(
        &self,
        work: impl FnOnce(&mut Worker, usize) -> Result<Result<(), Overrun>, TooHeavy>,
    ) -> Result<(), Overrun> {
        let mut worker = self.for_heavy_groups.lock().expect("a panic ends the sweep");
        work(&mut worker, self.shares.heavy_group).unwrap_or(Err(Overrun::Memory))
    }

    /// Takes `layer` through all the `transitions`, and into the sink that `last` makes, given its expected bytes.
    pub fn advance<'s>(
        &'s self,
        mut layer: Layer,
        mut transitions: &[Transition],
        rules: Rules,
        last: impl FnOnce(usize) -> Sink<'s>,
    ) -> Result<Layer, Overrun> {
        /// About what a pass multiplies a growing layer by.
        const GROWTH: usize = 3;
        loop {
            let (pass, expected_bytes) = (next_pass(transitions), GROWTH * layer.bytes());
            transitions = &transitions[pass.len()..];
            if transitions.is_empty() {
                return self.pass_into(layer, pass, rules, last(expected_bytes));
            }
            layer = self.pass_into(
                layer,
                pass,
                rules,
                self.sink(spectators(next_pass(transitions)), expected_bytes),
            )?;
        }
    }

    fn pass_into(
        &self,
        layer: Layer,
        pass: &[Transition],
        rules: Rules,
        sink: Sink,
    ) -> Result<Layer, Overrun> {
        self.pass(layer, pass, rules, &sink, 1.0).map(|()| sink.finish())
    }

    /// The same layer, with the profiles that agree at `slots` in one bucket.
    pub fn regroup(&self, layer: Layer, slots: Slots) -> Result<Layer, Overrun> {
        if layer.keeps_together(slots) {
            return Ok(layer);
        }
        let sink = self.sink(slots, layer.bytes());
        self.copy(layer, &sink).map(|()| sink.finish())
    }

    /// Puts the profiles that `sink` wants into it.
    pub fn copy(&self, layer: Layer, sink: &Sink) -> Result<(), Overrun> {
        self.in_parallel([layer], |_, buckets| {
            let mut writer = self.writer(sink);
            buckets.try_for_each(|[bucket]| {
                self.copy_bucket(&bucket, |profile| sink.wants(profile), &mut writer)
            })?;
            writer.flush()
        })
    }

    /// It reads only a chunk at a time.
    pub fn copy_bucket(
        &self,
        bucket: &Bucket,
        wanted: impl Fn(Profile) -> bool,
        writer: &mut Writer,
    ) -> Result<(), Overrun> {
        bucket.iter().try_for_each(|chunk| {
            records(&self.store.read(chunk)?)
                .filter(|record| wanted(record.profile))
                .try_for_each(|record| writer.push(record))
        })
    }

    pub fn read<'b>(&self, bucket: &'b Bucket) -> Result<Vec<Cow<'b, [u8]>>, Overrun> {
        bucket.iter().map(|chunk| self.store.read(chunk)).collect()
    }

    /// Has each thread `work` through buckets of the same number from each layer, which are freed as it goes.
    pub fn in_parallel<const N: usize>(
        &self,
        layers: [Layer; N],
        work: impl Fn(
            &mut Worker,
            &mut std::iter::FromFn<&mut dyn FnMut() -> Option<[Bucket; N]>>,
        ) -> Result<(), Overrun>
        + Sync,
    ) -> Result<(), Overrun> {
        let threads = self.workers.len().min(layers[0].buckets.len());
        // Buffers that grew for one large layer would stay, beside those that the next makes grow.
        let is_large = layers[0].bytes() > self.shares.group;
        let queue = Mutex::new(Some(layers.map(|layer| layer.buckets.into_iter())));
        let queue = || queue.lock().expect("a panic ends the sweep");
        self.workers[..threads].par_iter().try_for_each(|worker| {
            let mut next = || {
                let buckets = queue().as_mut()?.each_mut().map(Iterator::next);
                buckets[0].is_some().then(|| buckets.map(Option::unwrap_or_default))
            };
            let mut worker = worker.lock().expect("a panic ends the sweep");
            let outcome = work(&mut worker, &mut std::iter::from_fn(&mut next));
            if is_large {
                *worker = Worker::default();
            }
            // A failure stops the other threads too.
            outcome.inspect_err(|_| *queue() = None)
        })
    }

    /// One pass. `share` is the part of the transitions' work that falls to this layer.
    fn pass(
        &self,
        layer: Layer,
        pass: &[Transition],
        rules: Rules,
        sink: &Sink,
        share: f64,
    ) -> Result<(), Overrun> {
        if pass.is_empty() {
            return self.copy(layer, sink);
        }
        let (grouping, bytes) = (Grouping::by(spectators(pass)), layer.bytes());
        let (first, second) = pass.split_at(pass.len() / 2);
        let heavy = self.sink(spectators(first), bytes);
        let room = self.room_for_group(bytes);
        let work_in_a_byte =
            share * pass.iter().map(|transition| transition.work).sum::<f64>() / bytes.max(1) as f64;
        self.in_parallel([self.regroup(layer, grouping.slots)?], |worker, buckets| {
            let (mut done, mut set_aside) = (self.writer(sink), self.writer(&heavy));
            for [bucket] in buckets {
                if bytes_in(&bucket) > room / 4 && !first.is_empty() {
                    self.copy_bucket(&bucket, |_| true, &mut set_aside)?;
                    continue;
                }
                let (chunks, mut left) = ([self.read(&bucket)?], bytes_in(&bucket));
                let [groups] = Groups::of(&chunks, [grouping], &mut worker.numbering);
                for records in groups.iter() {
                    let mut take = |worker: &mut Worker, room| {
                        worker.groups[0].link(records, pass, room)?;
                        worker.groups[0].count(
                            (records, pass),
                            |_, profile| sink.wants(profile),
                            rules,
                            room,
                        )?;
                        Ok(worker.write(rules, &mut done))
                    };
                    match take(worker, room) {
                        Ok(written) => written?,
                        Err(TooHeavy) if first.is_empty() => self.in_turn(take)?,
                        Err(TooHeavy) => left -= set_aside.push_all(records)?,
                    }
                }
                self.progress.advance((work_in_a_byte * left as f64) as u64);
            }
            done.flush().and(set_aside.flush())
        })?;
        let heavy = heavy.finish();
        if let heavy_bytes @ 1.. = heavy.bytes() {
            let (share, middle) =
                (share * heavy_bytes as f64 / bytes as f64, self.sink(spectators(second), 2 * heavy_bytes));
            self.pass(heavy, first, rules, &middle, share)?;
            self.pass(middle.finish(), second, rules, sink, share)?;
        }
        Ok(())
    }
}

impl Worker {
    /// Stores the counts of the first group.
    fn write(&mut self, rules: Rules, writer: &mut Writer) -> Result<(), Overrun> {
        for (place, &profile) in self.groups[0].profiles().iter().enumerate() {
            self.packed.clear();
            self.groups[0]
                .vectors(place)
                .for_each(|vector| pack(vector, rules.pairs(profile), &mut self.places, &mut self.packed));
            if !self.packed.is_empty() {
                writer.push(Record { profile, vectors: &self.packed })?;
            }
        }
        Ok(())
    }
}

/// The first few of `transitions`, which leave about half the frontier untouched. For the knight, they
/// are the cells of one colour in a line. A narrow frontier is taken as one group.
pub fn next_pass(transitions: &[Transition]) -> &[Transition] {
    const NARROW: usize = 8;
    const LONGEST: usize = 24;
    let mut untouched = !Slots::default();
    let fits = |next: &&Transition| {
        untouched = untouched & !next.touched;
        let (width, spectators) = (next.frontier.len(), (next.frontier & untouched).len());
        let enough = if next.retires { 2 * spectators + 2 >= width } else { 4 * spectators >= width };
        width <= NARROW || (enough && next.retires == transitions[0].retires)
    };
    &transitions[..transitions.iter().take(LONGEST).take_while(fits).count().max(1).min(transitions.len())]
}
