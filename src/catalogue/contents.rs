//! A family's tours in memory, packed and in catalogue order.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::Error;
use super::room::Room;
use crate::classify::Classifier;
use crate::enumerate::{Encoder, Search, Shard};
use crate::family::Family;
use crate::progress::Progress;
use crate::tour::{Canonicaliser, Packer, Tour};

/// Declares the lengths that a record may be padded to, so that records can be sorted in place.
macro_rules! record_widths {
    ($($width:literal),+) => {
        const WIDTHS: &[usize] = &[$($width),+];

        fn sort(records: &mut [u8], width: usize) {
            match width {
                $($width => records.as_chunks_mut::<$width>().0.par_sort_unstable(),)+
                _ => unreachable!("a record has one of the declared widths"),
            }
        }
    };
}
record_widths!(48, 56, 72, 112, 352);

/// Turns tours into *records*: the order key, then the packed canonical form, then padding.
#[derive(Clone)]
pub(super) struct Recorder {
    canonicaliser: Canonicaliser,
    classifier: Classifier,
    packer: Packer,
    /// The length of a record.
    pub width: usize,
}

impl Recorder {
    pub fn new(family: &Family) -> Self {
        let packer = Packer::new(family);
        let width = WIDTHS[WIDTHS.partition_point(|&width| width < Classifier::KEY_BYTES + packer.width())];
        Self { canonicaliser: Canonicaliser::new(family), classifier: Classifier::new(family), packer, width }
    }

    pub fn record(&mut self, tour: &Tour, records: &mut Vec<u8>) {
        let (tour, end) = (self.canonicaliser.canonical(tour), records.len() + self.width);
        records.extend(self.classifier.order_key(tour));
        self.packer.pack(tour, records);
        records.resize(end, 0);
    }
}

pub(super) struct Contents {
    pub family: Family,
    pub shard: Shard,
    packer: Packer,
    width: usize,
    records: Vec<u8>,
}

impl Contents {
    /// Sorts the output of the family's [`Recorder`].
    pub fn from_records(family: &Family, shard: Shard, mut records: Vec<u8>) -> Self {
        let Recorder { packer, width, .. } = Recorder::new(family);
        sort(&mut records, width);
        Self { family: family.clone(), shard, packer, width, records }
    }

    pub fn from_tours<'a>(family: &Family, tours: impl IntoIterator<Item = &'a Tour>) -> Self {
        let (mut recorder, mut records) = (Recorder::new(family), Vec::new());
        tours.into_iter().for_each(|tour| recorder.record(tour, &mut records));
        Self::from_records(family, Shard::WHOLE, records)
    }

    /// Runs a search, and stops it if it finds more than there is `room` for.
    pub fn from_search(
        search: &Search,
        shard: Shard,
        room: &Room,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let recorder = Recorder::new(search.family());
        let encoder = || -> Option<Encoder> {
            let mut recorder = recorder.clone();
            Some(Box::new(move |tour, _, records| recorder.record(tour, records)))
        };
        let (mut records, mut fits) = (Vec::new(), Ok(()));
        let _ = search.run(&encoder, progress, &mut |batch| {
            fits = room
                .check(((records.len() + batch.bytes.len()) / recorder.width) as f64, 1.0)
                .and_then(|()| append(&mut records, &batch.bytes));
            if fits.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        progress.begin("sorting", 0);
        fits.map(|()| Self::from_records(search.family(), shard, records))
    }

    pub fn len(&self) -> usize {
        self.records.len() / self.width
    }

    /// Puts the tour at `index`, from 0, into `tour`.
    pub fn unpack(&self, index: usize, tour: &mut Tour) {
        self.packer.unpack(&self.record(index)[Classifier::KEY_BYTES..], tour);
    }

    pub fn tour(&self, index: usize) -> Tour {
        let mut tour = Tour::blank(&self.family);
        self.unpack(index, &mut tour);
        tour
    }

    /// A tour that is here twice.
    pub fn repeated(&self) -> Option<Tour> {
        (1..self.len())
            .find(|&index| self.record(index - 1) == self.record(index))
            .map(|index| self.tour(index))
    }

    /// The first tour that is here or in `other`, but not in both.
    pub fn first_difference(&self, other: &Self) -> Option<Tour> {
        let common = self.len().min(other.len());
        match (0..common).find(|&index| self.record(index) != other.record(index)) {
            Some(index) => {
                Some(if self.record(index) < other.record(index) { self } else { other }.tour(index))
            }
            None => [self, other]
                .into_iter()
                .find(|contents| contents.len() > common)
                .map(|longer| longer.tour(common)),
        }
    }

    fn record(&self, index: usize) -> &[u8] {
        &self.records[index * self.width..][..self.width]
    }
}

/// Grows by an eighth rather than doubling, which would overrun a limit on address space.
pub(super) fn append(records: &mut Vec<u8>, more: &[u8]) -> Result<(), Error> {
    if records.capacity() - records.len() < more.len() {
        records.try_reserve_exact(more.len() + records.len() / 8).map_err(std::io::Error::from)?;
    }
    records.extend_from_slice(more);
    Ok(())
}
