//! A family's tours in memory, packed and in catalogue order.

use std::ops::ControlFlow;

use super::Error;
use super::capacity::Capacity;
use super::recorder::{Recorder, sort};
use crate::classify::Classifier;
use crate::enumerate::{Collector, Search, Shard};
use crate::family::Family;
use crate::progress::Progress;
use crate::tour::{Packer, Tour};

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

    /// Runs a search, and stops it if it finds more than there is `capacity` for.
    pub fn from_search(
        search: &Search,
        shard: Shard,
        capacity: &Capacity,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let recorder = Recorder::new(search.family());
        let collector = || -> Collector<u8> {
            let mut recorder = recorder.clone();
            Box::new(move |tour, _, records| recorder.record(tour, records))
        };
        let (mut records, mut fits) = (Vec::new(), Ok(()));
        let _ = search.run(&collector, progress, &mut |batch| {
            fits = capacity
                .check(((records.len() + batch.items.len()) / recorder.width) as f64, 1.0)
                .and_then(|()| append(&mut records, &batch.items));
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
