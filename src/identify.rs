//! Says what a tour is, and whether a catalogue has it.

use std::collections::HashMap;
use std::fmt::NumBuffer;
use std::sync::Arc;

use crate::board::Symmetry;
use crate::catalogue::{COLUMNS, Catalogue, Entry, Error, Label};
use crate::classify::{BestMagic, Classifier, Properties, Sums};
use crate::family::{Ends, Family, Kind, Pattern, Restrictions, Symmetric};
use crate::notation::Reading;
use crate::published;
use crate::table::Value;
use crate::tour::{Direction, Id, Mapping, Membership, Tour};
use crate::words::join;

/// What one tour is.
#[derive(Clone, Debug)]
pub struct Identity {
    /// The tour as it was read.
    pub reading: Reading,
    /// Its cells in that order, as text.
    pub cells: String,
    /// Its properties in that orientation, and its magic as it is numbered.
    pub properties: Properties,
    /// The sums of its lines, unless it is a pseudotour.
    pub sums: Option<Sums>,
    /// The way to its canonical form or, once it is looked up, to its row of a catalogue.
    pub mapping: Mapping,
    /// Its number in that catalogue.
    pub number: Option<u64>,
}

/// Identifies tours of any boards, keeping what it has worked out about the last few.
#[derive(Clone, Debug, Default)]
pub struct Identifier {
    ends: Ends,
    restrictions: Restrictions,
    symmetric: Option<Symmetric>,
    pattern: Option<Pattern>,
    known: Vec<(Arc<Family>, Classifier)>,
}

impl Identifier {
    /// One that also requires these ends, in either order, and this symmetry and pattern.
    pub fn requiring(ends: Ends, symmetric: Option<Symmetric>, pattern: Option<Pattern>) -> Self {
        Self { ends, symmetric, pattern, ..Self::default() }
    }

    /// One that also requires and forbids these moves.
    pub fn restricted(self, restrictions: Restrictions) -> Self {
        Self { restrictions, ..self }
    }

    /// What the tour is; or, if it lacks what is required, the family that it is not in.
    pub fn identify(&mut self, reading: Reading) -> Result<Identity, String> {
        const REMEMBERED: usize = 8;
        let (family, tour) = (&reading.family, &reading.tour);
        self.require(family, tour)?;
        let place = self.known.iter().position(|(known, _)| known == family).unwrap_or_else(|| {
            self.known.truncate(REMEMBERED);
            self.known.insert(0, (family.clone(), Classifier::new(family)));
            0
        });
        let (mut properties, mapping) = self.known[place].1.classify_and_map(tour);
        let sums = (tour.kind() != Kind::Pseudo).then(|| Sums::of(tour));
        if let Some((best, sums)) = properties.magic.as_mut().zip(sums.as_ref()) {
            let shared =
                |sums: &[u64]| sums.iter().all(|&sum| sum == sums[0]).then(|| (sums[0], tour.cells()[0]));
            *best = BestMagic {
                magic: sums.magic(),
                sums: [shared(&sums.ranks), shared(&sums.files)],
                shift: None,
            };
        }
        let mut cells = String::with_capacity(4 * tour.cells().len());
        tour.push_text(&mut cells);
        Ok(Identity { cells, reading, properties, sums, mapping, number: None })
    }

    /// Says which family the tour is not in, if it lacks what is required.
    pub fn require(&self, family: &Family, tour: &Tour) -> Result<(), String> {
        if self.ends.are_free()
            && self.restrictions.is_empty()
            && self.symmetric.is_none()
            && self.pattern.is_none()
        {
            return Ok(());
        }
        let narrowed = || {
            let pinned = family.clone().with_ends(self.ends)?.with_restrictions(self.restrictions.clone())?;
            pinned.with_symmetry(self.symmetric).with_pattern(self.pattern)
        };
        let family = narrowed().map_err(|error| error.to_string())?;
        if Membership::new(&family).admits(tour) {
            Ok(())
        } else {
            Err(format!("it is a tour, but not one of the {family}"))
        }
    }
}

/// Looks tours up in a catalogue: by its index, or from memory once that would have paid.
#[derive(Debug)]
pub struct Lookup {
    catalogue: Catalogue,
    whole: Family,
    asked: u64,
    numbers: Option<HashMap<Id, u64>>,
}

impl Lookup {
    /// For one catalogue.
    pub fn new(catalogue: Catalogue) -> Self {
        let family = &catalogue.record().family;
        Self { whole: family.whole(family.kind()), catalogue, asked: 0, numbers: None }
    }

    /// Gives the tour its number, if the catalogue holds it in any orientation.
    pub fn find(&mut self, identity: &mut Identity) -> Result<(), Error> {
        if *identity.reading.family != self.whole {
            return Ok(());
        }
        self.asked += 1;
        if self.numbers.is_none() && 8 * self.asked > self.catalogue.record().tally.distinct.max(1000) {
            self.numbers = Some(self.catalogue.numbers_by_id()?);
        }
        identity.number = match &self.numbers {
            Some(numbers) => numbers.get(&identity.properties.id).copied(),
            None => self.catalogue.number_of(identity.properties.id)?,
        };
        // With required ends or moves, a row is not in the canonical form of the whole board.
        if let Some(number) = identity.number.filter(|_| self.catalogue.record().family.is_pinned()) {
            let (tour, (_, stored)) = (&identity.reading.tour, self.catalogue.tour(&Label::Number(number))?);
            let fits =
                |g: &Symmetry| tour.moves().all(|cells| stored.has_move(cells.map(|cell| g.apply(cell))));
            if let Some(transform) = self.whole.symmetries().iter().copied().find(fits) {
                let [start, next] = [0, 1 % stored.cells().len()]
                    .map(|place| transform.inverse().apply(stored.cells()[place]));
                let is_forwards = start == next || tour.moves().any(|cells| cells == [start, next]);
                let direction = if is_forwards { Direction::Forwards } else { Direction::Backwards };
                identity.mapping = Mapping { transform, start, direction };
            }
        }
        Ok(())
    }
}

impl Identity {
    /// The names of the values of [`push_values`](Self::push_values).
    pub fn columns() -> impl Iterator<Item = &'static str> {
        let (labels, rest) = COLUMNS.split_at(2);
        let names = |columns: &'static [crate::catalogue::Column]| columns.iter().map(|column| column.name);
        let mapping = ["name", "transform", "start", "direction"];
        let sums = ["rank_sums", "file_sums", "diagonal_sums"];
        ["notation", "board", "holes", "wrap", "piece", "kind"]
            .into_iter()
            .chain(names(labels))
            .chain(mapping)
            .chain(names(rest))
            .chain(sums)
    }

    /// Appends all that is known of the tour to a row.
    pub fn push_values<'a>(&'a self, row: &mut Vec<Value<'a>>) {
        let Reading { family, notation, .. } = &self.reading;
        let (board, Mapping { transform, start, direction }) = (family.board(), self.mapping);
        let holes = (!board.holes().is_empty()).then(|| join(board.holes(), ","));
        row.extend([
            notation.name().into(),
            Value::text(board.size()),
            holes.into(),
            board.wrap().name().into(),
        ]);
        row.extend([Value::text(family.piece()), family.kind().name().into()]);

        let entry = Entry { number: self.number, cells: &self.cells, properties: &self.properties };
        let (labels, rest) = COLUMNS.split_at(2);
        row.extend(labels.iter().map(|column| (column.value)(entry)));
        row.push(published::name_of(self.properties.id.as_str()).into());
        row.extend(match self.number {
            Some(_) => [Value::text(transform), Value::text(start), direction.name().into()],
            None => [const { Value::Null }; 3],
        });
        row.extend(rest.iter().map(|column| (column.value)(entry)));

        let list = |sums: &[u64]| {
            let mut text = String::with_capacity(4 * sums.len());
            for &sum in sums {
                text.push_str(sum.format_into(&mut NumBuffer::new()));
                text.push(' ');
            }
            Value::from(text.pop().map(|_| text))
        };
        row.extend(self.sums.as_ref().map_or([const { Value::Null }; 3], |sums| {
            let diagonals = sums
                .falling
                .first()
                .zip(sums.rising.first())
                .map(|(&falling, &rising)| list(&[falling, rising]));
            [list(&sums.ranks), list(&sums.files), diagonals.into()]
        }));
    }
}
