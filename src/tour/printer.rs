//! Lines of text for millions of tours, on boards of up to 256 cells.

use std::sync::Arc;

use super::{Canonicaliser, Packer, Tour};
use crate::family::Family;

/// A cell's name and a space, padded; the last byte is their length. Within the search's
/// limit on area, no name has more than six characters.
type Name = [u8; 8];

/// Longer than any line: 256 names of at most 7 bytes, and the bars between 85 circuits.
const LINE: usize = 2048;

/// Writes normal forms as [`Tour`] prints them, but by copying names from tables.
#[derive(Clone, Debug)]
pub(crate) struct Printer {
    canonicaliser: Canonicaliser,
    packer: Packer,
    /// For each symmetry, the name of the image of each packed cell.
    names: Arc<[[Name; 256]]>,
    /// The current tour, packed, with each circuit written out twice.
    twice: [u8; 512],
    line: [u8; LINE + size_of::<Name>()],
}

impl Printer {
    pub fn new(family: &Family) -> Self {
        let (canonicaliser, packer) = (Canonicaliser::new(family), Packer::new(family));
        let mut names = vec![[Name::default(); 256]; canonicaliser.group().len()];
        for (g, names) in canonicaliser.group().iter().zip(&mut names) {
            for (cell, name) in family.board().cells().zip(names) {
                let text = format!("{} ", g.apply(cell));
                name[..text.len()].copy_from_slice(text.as_bytes());
                name[7] = text.len() as u8;
            }
        }
        Self { canonicaliser, packer, names: names.into(), twice: [0; _], line: [0; _] }
    }

    /// Appends the canonical form of `tour`.
    pub fn canonical(&mut self, tour: &Tour, out: &mut Vec<u8>) {
        self.load(tour);
        let symmetry = self.canonicaliser.least_image(tour);
        self.image(tour, symmetry, out);
    }

    /// Appends each of the `count` diagrams of `tour`, after whatever `label` puts for the index of
    /// the symmetry that gives it.
    #[inline]
    pub fn diagrams(
        &mut self,
        tour: &Tour,
        count: u64,
        out: &mut Vec<u8>,
        label: impl Fn(usize, &mut Vec<u8>),
    ) {
        self.load(tour);
        let mut print = |printer: &mut Self, symmetry| {
            label(symmetry, out);
            printer.image(tour, symmetry, out);
        };
        if count == self.names.len() as u64 {
            (0..self.names.len()).for_each(|symmetry| print(self, symmetry));
        } else {
            let fixed_by = tour.stabiliser(self.canonicaliser.group());
            self.canonicaliser.orientations(&fixed_by).into_iter().for_each(|symmetry| print(self, symmetry));
        }
    }

    fn load(&mut self, tour: &Tour) {
        let mut rest = &mut self.twice[..];
        for circuit in tour.circuits() {
            let (both, after) = rest.split_at_mut(2 * circuit.len());
            both.iter_mut().zip(circuit).for_each(|(byte, &cell)| *byte = self.packer.byte(cell));
            both.copy_within(..circuit.len(), circuit.len());
            rest = after;
        }
    }

    #[inline]
    fn image(&mut self, tour: &Tour, symmetry: usize, out: &mut Vec<u8>) {
        let (names, twice, line) = (&self.names[symmetry], &self.twice, &mut self.line);
        let mut length = 0;
        // The remainders change nothing, but spare a bounds check for each cell.
        self.canonicaliser.routes(tour, symmetry, |route| {
            length = route.unwound().fold(length, |length, place| {
                let name = &names[usize::from(twice[(2 * route.offset() + place) % 512])];
                line[length % LINE..][..name.len()].copy_from_slice(name);
                length + usize::from(name[7])
            });
            line[length..length + 2].copy_from_slice(b"| ");
            length += 2;
        });
        // The line's end takes the place of the last " | ".
        line[length - 3] = b'\n';
        out.extend_from_slice(&line[..length - 2]);
    }
}
