//! The properties of a tour.

mod angles;
mod crossings;
mod geometry;
mod magic;
mod nets;
mod symmetry;

use std::sync::Arc;

pub use angles::{Angle, AngleCode, AngleCodeError, central_angles, centre_cells};
use geometry::Geometry;
pub use geometry::TURN_DEGREES;
pub use magic::{BestMagic, Magic, Sums};
pub use nets::{Net, Nets, Parity, Slants};
pub use symmetry::{SymmetryClass, SymmetryType};

use crate::board::{Cell, Group};
use crate::family::{Family, Kind};
use crate::tour::{Canonicaliser, Id, IdScheme, Mapping, Tour};

/// All that is known of one tour. What does not apply to it is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Properties {
    /// The permanent label.
    pub id: Id,
    /// The board's symmetries that map this diagram onto itself, the identity first.
    pub fixed_by: Group,
    /// The sort of a binary or quaternary symmetry.
    pub symmetry_type: Option<SymmetryType>,
    /// How many diagrams of the family are this tour.
    pub diagrams: usize,
    /// Slants and segments.
    pub slants: Option<Slants>,
    /// The central angles.
    pub angles: Option<AngleCode>,
    /// The turns through each of [`TURN_DEGREES`].
    pub turns: Option<[u32; 6]>,
    /// The pairs of moves that cross.
    pub crossings: Option<u64>,
    /// The lengths of the circuits, longest first. An open tour has none.
    pub circuits: Vec<usize>,
    /// An open tour's first and last cells.
    pub ends: Option<[Cell; 2]>,
    /// Whether an open tour's ends are a move apart.
    pub reentrant: Option<bool>,
    /// The most magic that any start makes it.
    pub magic: Option<BestMagic>,
}

impl Properties {
    /// The class of the tour's symmetry.
    pub fn symmetry(&self) -> SymmetryClass {
        SymmetryClass::of_order(self.fixed_by.len())
    }
}

/// Classifies the tours of one family, reusing its buffers.
///
/// ```
/// use tourcat::classify::{Classifier, SymmetryClass};
/// use tourcat::{Family, Search};
/// let family = Family::jelliss();
/// let mut classifier = Classifier::new(&family);
/// let tours = Search::new(&family)?.tours();
/// let quaternary = tours.iter().filter(|tour| classifier.classify(tour).symmetry() == SymmetryClass::Quaternary);
/// assert_eq!(quaternary.count(), 5);
/// # Ok::<(), tourcat::enumerate::TooManyCells>(())
/// ```
#[derive(Clone, Debug)]
pub struct Classifier {
    family: Arc<Family>,
    /// Under the board's full group, whatever ends the family requires.
    canonicaliser: Canonicaliser,
    family_order: usize,
    ids: IdScheme,
    nets: Option<Nets>,
    geometry: Option<Geometry>,
    text: String,
}

impl Classifier {
    /// The length of an [`order_key`](Self::order_key).
    pub const KEY_BYTES: usize = 6;

    /// For the tours of `family`.
    pub fn new(family: &Family) -> Self {
        let canonicaliser = Canonicaliser::new(&family.whole(family.kind()));
        Self {
            family_order: canonicaliser.group().iter().filter(|&&g| family.is_kept_by(g)).count(),
            canonicaliser,
            ids: IdScheme::new(family),
            nets: Nets::of(family),
            geometry: Geometry::new(family.board(), family.piece()),
            family: Arc::new(family.clone()),
            text: String::new(),
        }
    }

    /// The properties of a tour of the family, in the orientation that it has.
    pub fn classify(&mut self, tour: &Tour) -> Properties {
        self.classify_and_map(tour).0
    }

    /// The same, with the way to the canonical form that its id is made from.
    pub(crate) fn classify_and_map(&mut self, tour: &Tour) -> (Properties, Mapping) {
        let least = self.canonicaliser.least_image(tour);
        self.text.clear();
        self.canonicaliser.image(tour, least).push_text(&mut self.text);
        (self.properties(tour, self.ids.id(&self.text)), self.canonicaliser.mapping(tour, least))
    }

    /// The same for a tour that is in its family's canonical form, and prints as `cells`.
    pub(crate) fn classify_canonical(&mut self, tour: &Tour, cells: &str) -> Properties {
        if !self.family.is_pinned() { self.properties(tour, self.ids.id(cells)) } else { self.classify(tour) }
    }

    fn properties(&mut self, tour: &Tour, id: Id) -> Properties {
        let (board, group) = (self.family.board(), self.canonicaliser.group());
        let fixed_by = tour.stabiliser(group);
        let ends = (tour.kind() == Kind::Open).then(|| tour.ends());
        let mut circuits: Vec<usize> =
            tour.circuits().filter(|_| ends.is_none()).map(<[Cell]>::len).collect();
        circuits.sort_unstable_by(|a, b| b.cmp(a));
        let magic =
            (board.holes().is_empty() && tour.kind() != Kind::Pseudo).then(|| BestMagic::of(tour, group));
        Properties {
            id,
            symmetry_type: SymmetryType::of(tour, &fixed_by),
            diagrams: self.family_order / fixed_by.iter().filter(|&&g| self.family.is_kept_by(g)).count(),
            fixed_by,
            slants: self.nets.map(|nets| nets.slants(tour)),
            angles: self.nets.and_then(|_| AngleCode::of(tour)),
            turns: self.geometry.as_ref().and_then(|geometry| geometry.turns(tour)),
            crossings: self.geometry.as_mut().map(|geometry| geometry.crossings(tour)),
            circuits,
            ends,
            reentrant: ends
                .map(|[first, last]| board.step_between(self.family.piece(), first, last).is_some()),
            magic,
        }
    }

    /// Bytes that put tours of up to 256 cells in catalogue order, but for ties: most symmetric
    /// first, then fewest slants, then by angle code, those without one last.
    pub fn order_key(&self, tour: &Tour) -> [u8; Self::KEY_BYTES] {
        let order = self.canonicaliser.group().iter().filter(|&&g| tour.is_fixed_by(g)).count() as u64;
        let slants =
            self.nets.map_or(0, |nets| tour.moves().filter(|&cells| nets.slant(cells).is_some()).count())
                as u64;
        let code =
            self.nets.and_then(|_| AngleCode::of(tour)).map_or(1 << 16, |code| code.catalogue_place().into());
        let [_, _, key @ ..] = (!order << 32 | slants << 17 | code).to_be_bytes();
        key
    }
}
