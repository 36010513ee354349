//! Linkings by their definition: every way to delete so many moves from each circuit, and every
//! way to join up the loose ends. It assumes nothing of polygons, so it can test the theorem.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::demands::Demands;
use super::{Cuts, LinkError, Linking};
use crate::board::Cell;
use crate::construct::{candidate, follow};
use crate::family::{Family, Kind, Subgroup};
use crate::graph::{self, sorted};
use crate::tour::Tour;

type Move = [Cell; 2];
/// For each orbit of circuits, the symmetric sets of moves that it may lose.
type Choices = Vec<Vec<Vec<Move>>>;
type Visitor<'v, B> = &'v mut dyn FnMut(Linking) -> ControlFlow<B>;

const MOST_DELETIONS: f64 = 2e8;

/// The symmetric ways to deal with a loose end at one cell.
struct Joins {
    /// The cell's orbit, which would all be left as ends.
    images: Vec<Cell>,
    /// Each orbit of the moves from it that the pseudotour lacks, after the least cell that one leads to.
    orbits: Vec<(Cell, Vec<Move>)>,
}

pub struct Relinker<'a> {
    family: &'a Family,
    pseudotour: &'a Tour,
    cuts: Cuts,
    positions: Vec<(Subgroup, Choices)>,
    /// For each cell, under the position that is being tried.
    joins: Rc<[Joins]>,
    /// For each cell, how many moves it has lost and not got back.
    loose: Vec<i8>,
    deleted: Vec<Move>,
    inserted: Vec<Move>,
}

impl<'a> Relinker<'a> {
    pub fn new(family: &'a Family, pseudotour: &'a Tour, cuts: Cuts) -> Result<Self, LinkError> {
        let (loose, mut subgroups) = (vec![0; pseudotour.size().area()], family.subgroups());
        subgroups.retain(|subgroup| pseudotour.is_invariant(subgroup));
        let mut relinker = Self {
            family,
            pseudotour,
            cuts,
            positions: Vec::new(),
            joins: Rc::default(),
            loose,
            deleted: Vec::new(),
            inserted: Vec::new(),
        };
        for subgroup in subgroups {
            let choices = relinker.choices(&subgroup)?;
            relinker.positions.push((subgroup, choices));
        }
        Ok(relinker)
    }

    /// Visits each linking that shares a position of the family's symmetry with the pseudotour.
    pub fn visit<B>(mut self, mut visit: impl FnMut(Linking) -> ControlFlow<B>) -> ControlFlow<B> {
        let positions = std::mem::take(&mut self.positions);
        positions.iter().enumerate().try_for_each(|(position, (subgroup, choices))| {
            self.joins = self.joins(subgroup);
            self.delete(choices, &mut |linking: Linking| {
                let first = positions.iter().position(|(subgroup, _)| linking.tour.is_invariant(subgroup));
                if first == Some(position) { visit(linking) } else { ControlFlow::Continue(()) }
            })
        })
    }

    fn choices(&self, subgroup: &Subgroup) -> Result<Choices, LinkError> {
        let (orbit, demands) =
            (|moves: &[Move]| orbit(subgroup, moves), Demands::new(self.family, self.pseudotour));
        let (mut all, mut moves, mut ways) = (Vec::new(), self.pseudotour.moves(), 1.0);
        for (number, circuit) in self.pseudotour.circuits().enumerate() {
            let own: Vec<Move> = moves.by_ref().take(circuit.len()).collect();
            let images: BTreeSet<usize> =
                orbit(&own[..1]).iter().map(|cells| self.pseudotour.circuit_of(cells[0])).collect();
            if images.first() != Some(&number) {
                continue;
            }
            let pairs = (own.len() * own.len()) as f64 / 2.0;
            if self.cuts == Cuts::Double && pairs > MOST_DELETIONS / 100.0 {
                return Err(LinkError::TooManyDeletions(ways * pairs));
            }
            let subsets: Vec<Vec<Move>> = match self.cuts {
                Cuts::Simple => own.iter().map(|&cells| vec![cells]).collect(),
                Cuts::Double => (0..own.len())
                    .flat_map(|i| (0..i).map(move |j| [j, i]))
                    .map(|pair| pair.map(|place| own[place]).into())
                    .collect(),
            };
            let sets = subsets
                .iter()
                .map(|subset| orbit(subset))
                .filter(|set| set.len() == images.len() * self.cuts as usize);
            all.push(sets.map(Vec::from_iter).filter(|set| demands.allow_deletion(set)).collect::<Vec<_>>());
            ways *= all[all.len() - 1].len() as f64;
        }
        if ways > MOST_DELETIONS { Err(LinkError::TooManyDeletions(ways)) } else { Ok(all) }
    }

    /// Changes how many moves each of `cells` lacks, and says whether none then has too many.
    fn loosen(&mut self, cells: &[Cell], by: i8) -> bool {
        cells.iter().fold(true, |fits, &cell| {
            let loose = &mut self.loose[self.pseudotour.size().index(cell)];
            *loose += by;
            fits & (*loose >= 0)
        })
    }

    /// What a subgroup allows at each cell.
    fn joins(&self, subgroup: &Subgroup) -> Rc<[Joins]> {
        let (board, piece) = (self.family.board(), self.family.piece());
        let joins = |cell: Cell| {
            let unjoined = board.neighbours(piece, cell).into_iter().filter(|&next| {
                !self.pseudotour.has_move([next, cell]) && self.family.restrictions().allow([next, cell])
            });
            let mut orbits: Vec<(Cell, Vec<Move>)> = Vec::new();
            for (next, moves) in unjoined.map(|next| (next, Vec::from_iter(orbit(subgroup, &[[cell, next]]))))
            {
                orbits.extend(orbits.iter().all(|(_, known)| *known != moves).then_some((next, moves)));
            }
            Joins {
                images: orbit(subgroup, &[[cell; 2]]).into_iter().map(|[image, _]| image).collect(),
                orbits,
            }
        };
        board.size().cells().map(joins).collect()
    }

    fn delete<B>(&mut self, choices: &[Vec<Vec<Move>>], visit: Visitor<B>) -> ControlFlow<B> {
        let Some((sets, rest)) = choices.split_first() else {
            return self.insert(0, None, if self.family.kind() == Kind::Open { 2 } else { 0 }, visit);
        };
        for set in sets {
            self.loosen(set.as_flattened(), 1);
            self.deleted.extend(set);
            self.delete(rest, visit)?;
            self.deleted.truncate(self.deleted.len() - set.len());
            self.loosen(set.as_flattened(), -1);
        }
        ControlFlow::Continue(())
    }

    /// Joins up the loose ends from this place on among the deleted moves' cells, leaving `spare` of
    /// them. `last` is the move that was chosen last.
    fn insert<B>(
        &mut self,
        from: usize,
        last: Option<Move>,
        spare: usize,
        visit: Visitor<B>,
    ) -> ControlFlow<B> {
        let (size, joins) = (self.pseudotour.size(), self.joins.clone());
        let ends = self.deleted.as_flattened();
        let Some(place) = (from..ends.len()).find(|&place| self.loose[size.index(ends[place])] > 0) else {
            return if spare == 0 { self.finish(visit) } else { ControlFlow::Continue(()) };
        };
        let cell = ends[place];
        // A cell that needs two moves takes them in order, and is left as an end only after any.
        let after = last.filter(|last| last[0] == cell).map(|last| last[1]);
        let Joins { images, orbits } = &joins[size.index(cell)];
        for (other, moves) in orbits.iter().filter(|(other, _)| Some(*other) > after) {
            if self.loose[size.index(*other)] > 0 && !self.inserted.contains(&moves[0]) {
                if self.loosen(moves.as_flattened(), -1) {
                    self.inserted.extend(moves);
                    self.insert(place, Some([cell, *other]), spare, visit)?;
                    self.inserted.truncate(self.inserted.len() - moves.len());
                }
                self.loosen(moves.as_flattened(), 1);
            }
        }
        if spare >= images.len() && self.loose[size.index(cell)] == 1 {
            self.loosen(images, -1);
            self.insert(place, None, spare - images.len(), visit)?;
            self.loosen(images, 1);
        }
        ControlFlow::Continue(())
    }

    fn finish<B>(&self, visit: Visitor<B>) -> ControlFlow<B> {
        let (pseudotour, size) = (self.pseudotour, self.pseudotour.size());
        let mut links: Vec<[Option<Cell>; 2]> = vec![[None; 2]; size.area()];
        pseudotour.cells().iter().for_each(|&cell| links[size.index(cell)] = pseudotour.neighbours(cell));
        let mut replace = |at: Cell, old, new| {
            links[size.index(at)].iter_mut().find(|link| **link == old).map(|link| *link = new)
        };
        let both_ways =
            |moves: &[Move]| moves.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect::<Vec<_>>();
        both_ways(&self.deleted).into_iter().for_each(|(a, b)| _ = replace(a, Some(b), None));
        both_ways(&self.inserted).into_iter().for_each(|(a, b)| _ = replace(a, None, Some(b)));
        let end =
            self.deleted.as_flattened().iter().copied().find(|&cell| links[size.index(cell)].contains(&None));
        let mut cells: Vec<Cell> =
            follow(end.unwrap_or(pseudotour.cells()[0]), |cell| links[size.index(cell)]).collect();
        if cells.len() < pseudotour.cells().len() {
            return ControlFlow::Continue(());
        }
        if !self.family.ends().allow(cells[0], cells[cells.len() - 1]) {
            cells.reverse();
        }
        let across = |moves: &[Move], cell: Cell| {
            moves.iter().find(|cells| cells.contains(&cell)).map(|&[a, b]| if a == cell { b } else { a })
        };
        let corners = follow(end.unwrap_or(self.deleted[0][0]), |cell| {
            [across(&self.deleted, cell), across(&self.inserted, cell)]
        });
        let polygon: Vec<Cell> = if self.cuts == Cuts::Simple { corners.collect() } else { Vec::new() };
        visit(Linking {
            tour: &candidate(self.family, [cells]),
            deleted: &self.deleted,
            inserted: &self.inserted,
            polygon: &polygon,
        })
    }
}

/// The images of some moves under a subgroup, each with its lesser cell first.
fn orbit(generators: &Subgroup, moves: &[Move]) -> BTreeSet<Move> {
    graph::orbit(moves.iter().copied().map(sorted), |cells| {
        generators.iter().map(move |g| sorted(cells.map(|cell| g.apply(cell))))
    })
}
