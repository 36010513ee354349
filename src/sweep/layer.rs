//! All the states after some steps, as they are stored.
//!
//! A layer has a *record* for each profile, in no order. The records are dealt into *buckets* by the
//! degrees of the slots that the next steps will not touch, so each bucket can be taken on alone, by
//! one thread, and freed.

use std::sync::{Arc, Mutex};

use super::packing::{put_number, take_number};
use super::profile::{Profile, SlotSum, Slots};
use super::rules::Overrun;
use super::store::{Chunk, LazyScratch, Store};

/// A layer's buckets share this many scratch files, so the disk is freed in stages as it is read.
const FILES: usize = 16;

/// A profile with its packed vectors.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub profile: Profile,
    pub vectors: &'a [u8],
}

/// The records in a chunk.
pub fn records(mut bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let profile = Profile(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?));
        let len = take_number(&mut bytes);
        Some(Record { profile, vectors: bytes.split_off(..len)? })
    })
}

/// What sorts profiles into groups: their degrees at some slots.
#[derive(Clone, Copy, Debug)]
pub struct Grouping<'a> {
    pub slots: Slots,
    /// If so, the slots are those of this other profile.
    pub through: Option<&'a SlotSum>,
}

impl Grouping<'_> {
    pub fn by(slots: Slots) -> Self {
        Self { slots, through: None }
    }

    #[inline]
    pub fn key(&self, profile: Profile) -> u64 {
        self.through.map_or(profile, |other| Profile(other.of(profile))).within(self.slots).0
    }
}

pub type Bucket = Arc<[Chunk]>;

pub fn bytes_in(bucket: &Bucket) -> usize {
    bucket.iter().map(|chunk| chunk.len).sum()
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub buckets: Vec<Bucket>,
    /// The slots of its [`Grouping`].
    slots: Slots,
}

impl Layer {
    pub fn bytes(&self) -> usize {
        self.buckets.iter().map(bytes_in).sum()
    }

    /// The bytes of two layers, which may be one.
    pub fn distinct_bytes([a, b]: &[Self; 2]) -> usize {
        a.bytes() + if Arc::ptr_eq(&a.buckets[0], &b.buckets[0]) { 0 } else { b.bytes() }
    }

    /// Whether the profiles that agree at these slots are in one bucket.
    pub fn keeps_together(&self, slots: Slots) -> bool {
        self.buckets.len() == 1 || slots.includes(self.slots)
    }
}

/// A layer that is being made.
pub struct Sink<'a> {
    store: &'a Store,
    grouping: Grouping<'a>,
    /// Only the profiles that this accepts are wanted.
    filter: Option<&'a (dyn Fn(Profile) -> bool + Sync)>,
    buckets: Vec<Mutex<Vec<Chunk>>>,
    files: [LazyScratch; FILES],
    expected_bytes: usize,
}

impl<'a> Sink<'a> {
    /// Layers that expect the same bytes have the same number of buckets.
    pub fn new(store: &'a Store, grouping: Grouping<'a>, expected_bytes: usize) -> Self {
        // Both the buckets and their size grow with the root of the layer's.
        let buckets = (0..(expected_bytes.isqrt() / 32).clamp(1, 4096)).map(|_| Mutex::default()).collect();
        Self { store, grouping, filter: None, buckets, files: Default::default(), expected_bytes }
    }

    pub fn filtered(self, filter: &'a (dyn Fn(Profile) -> bool + Sync)) -> Self {
        Self { filter: Some(filter), ..self }
    }

    #[inline]
    pub fn wants(&self, profile: Profile) -> bool {
        self.filter.is_none_or(|accepts| accepts(profile))
    }

    /// One thread's way in, which holds back `room` bytes at most.
    pub fn writer(&self, room: usize) -> Writer<'_> {
        Writer {
            sink: self,
            staged: Vec::new(),
            bytes: 0,
            room: room.min(self.expected_bytes / 128 + (1 << 20)),
        }
    }

    /// Every writer must have been flushed.
    pub fn finish(self) -> Layer {
        let chunks = |bucket: Mutex<Vec<_>>| bucket.into_inner().expect("a panic ends the sweep").into();
        Layer { buckets: self.buckets.into_iter().map(chunks).collect(), slots: self.grouping.slots }
    }
}

pub struct Writer<'a> {
    sink: &'a Sink<'a>,
    /// The next chunk of each bucket.
    staged: Vec<Vec<u8>>,
    bytes: usize,
    room: usize,
}

impl Writer<'_> {
    #[inline]
    pub fn push(&mut self, Record { profile, vectors }: Record) -> Result<(), Overrun> {
        let buckets = self.sink.buckets.len();
        if self.staged.is_empty() {
            self.staged.resize_with(buckets, Vec::new);
        }
        // Twice mixed, or a bucket's keys would crowd together in a `Numbering`.
        let hash = self.sink.grouping.key(profile).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let hash = (hash ^ hash >> 32).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32;
        let staged = &mut self.staged[(hash as usize * buckets) >> 32];
        staged.extend_from_slice(&profile.0.to_le_bytes());
        put_number(vectors.len(), staged);
        staged.extend_from_slice(vectors);
        self.bytes += size_of::<Profile>() + vectors.len();
        if self.bytes > self.room { self.flush() } else { Ok(()) }
    }

    /// Gives the bytes of the records' vectors.
    pub fn push_all(&mut self, records: &[Record]) -> Result<usize, Overrun> {
        records.iter().map(|&record| self.push(record).map(|()| record.vectors.len())).sum()
    }

    pub fn flush(&mut self) -> Result<(), Overrun> {
        let Sink { store, buckets, files, .. } = self.sink;
        for ((chunk, bucket), staged) in
            store.keep(&self.staged, files)?.into_iter().zip(buckets).zip(&mut self.staged)
        {
            if chunk.len > 0 {
                bucket.lock().expect("a panic ends the sweep").push(chunk);
            }
            staged.clear();
            staged.shrink_to(2 * self.room / buckets.len());
        }
        self.bytes = 0;
        Ok(())
    }
}
