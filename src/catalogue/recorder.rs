//! A tour as a record of bytes, which sorts into its place in the catalogue.

use rayon::prelude::*;

use crate::classify::Classifier;
use crate::family::Family;
use crate::tour::{Canonicaliser, Packer, Tour};

/// Declares the lengths that a record may be padded to, so that records can be sorted in place.
macro_rules! record_widths {
    ($($width:literal),+) => {
        const WIDTHS: &[usize] = &[$($width),+];

        pub(super) fn sort(records: &mut [u8], width: usize) {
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
    pub packer: Packer,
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
