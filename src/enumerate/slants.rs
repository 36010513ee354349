//! Jelliss's slant method for the closed knight's tours of the 6x6 board.
//!
//! It shares no search code with the other methods, so that their agreement means something.
//! Each net is *cut* into segments in every way, with slants at the segments' ends. Slants lead
//! only from L and P to E and A, so the nets form a ring, L-E-P-A, and four cuts fit together when
//! each agrees with the next on the slants between them.

use std::collections::{BTreeMap, HashSet};

use crate::board::Cell;
use crate::classify::{Net, Nets, Parity};
use crate::family::Family;
use crate::tour::{Canonicaliser, Tour};

/// A set of the board's 80 moves, by their place in [`Method::moves`].
type MoveSet = u128;

/// One way for a tour to pass through a net: two moves at each of its cells, and no circuit.
#[derive(Clone, Copy, Debug)]
struct Cut {
    moves: MoveSet,
    segments: u32,
    /// Its odd slants less its even slants.
    odd_excess: i32,
}

struct Method {
    family: Family,
    nets: Nets,
    moves: Vec<[Cell; 2]>,
    /// For each cell in order, the places of its moves.
    at_cell: Vec<Vec<usize>>,
}

/// The distinct closed 6x6 tours in canonical form.
pub fn tours() -> HashSet<Tour> {
    let method = Method::new();
    let mut canonicaliser = Canonicaliser::new(&method.family);
    let mut tours = HashSet::new();
    let mut diagram = Tour::blank(&method.family);
    method.join(|moves| {
        if method.follow(moves, &mut diagram) {
            let tour = canonicaliser.canonical(&diagram);
            if !tours.contains(tour) {
                tours.insert(tour.clone());
            }
        }
    });
    tours
}

impl Method {
    fn new() -> Self {
        let family = Family::jelliss();
        let nets = Nets::of(&family).expect("the 6x6 board has nets");
        let moves: Vec<[Cell; 2]> = family.board().moves(family.piece()).collect();
        let at = |cell: Cell| (0..moves.len()).filter(|&place| moves[place].contains(&cell)).collect();
        let at_cell = family.board().cells().map(at).collect();
        Self { family, nets, moves, at_cell }
    }

    fn select(&self, wanted: impl Fn([Cell; 2]) -> bool) -> MoveSet {
        self.moves.iter().enumerate().filter(|&(_, &cells)| wanted(cells)).map(|(place, _)| 1 << place).sum()
    }

    /// The moves between two nets; a net's straights if they are the same.
    fn between(&self, a: Net, b: Net) -> MoveSet {
        self.select(|cells| [[a, b], [b, a]].contains(&cells.map(|cell| self.nets.net(cell))))
    }

    fn moves_at(&self, cell: Cell) -> &[usize] {
        &self.at_cell[self.family.board().size().index(cell)]
    }

    /// Every cut of a net, built up cell by cell.
    fn cuts(&self, net: Net) -> Vec<Cut> {
        let cells: Vec<Cell> =
            self.family.board().cells().filter(|&cell| self.nets.net(cell) == net).collect();
        let (mut choices, mut decided): (Vec<MoveSet>, MoveSet) = (vec![0], 0);
        for &cell in &cells {
            let here = self.moves_at(cell);
            let all: MoveSet = here.iter().map(|&place| 1 << place).sum();
            let pairs: Vec<MoveSet> =
                (0..here.len()).flat_map(|i| (0..i).map(move |j| 1 << here[i] | 1 << here[j])).collect();
            let extend = |&so_far: &MoveSet| {
                let agreeing = pairs.iter().filter(move |&&pair| pair & decided == so_far & all);
                agreeing.map(move |pair| so_far | pair)
            };
            choices = choices.iter().flat_map(extend).collect();
            decided |= all;
        }
        let straights = self.between(net, net);
        let odd = self.select(|cells| self.nets.slant(cells) == Some(Parity::Odd));
        let cut = |moves: MoveSet| {
            let slants = (moves & !straights).count_ones();
            Cut {
                moves,
                segments: slants / 2,
                odd_excess: 2 * (moves & odd).count_ones() as i32 - slants as i32,
            }
        };
        choices.into_iter().filter(|&moves| !self.has_circuit(moves & straights, &cells)).map(cut).collect()
    }

    /// Whether some of a net's straights are left when loose ends are pulled away for as long as possible.
    fn has_circuit(&self, mut straights: MoveSet, cells: &[Cell]) -> bool {
        let at = |cell: Cell, moves: MoveSet| {
            self.moves_at(cell).iter().map(|&place| moves & 1 << place).sum::<MoveSet>()
        };
        while let Some(loose) =
            cells.iter().map(|&cell| at(cell, straights)).find(|here| here.is_power_of_two())
        {
            straights ^= loose;
        }
        straights != 0
    }

    /// Visits the sets of moves that four cuts make. The board's symmetries take any net to L, and
    /// one that keeps L swaps E and A; so it is enough that L has the most segments, and E no fewer than A.
    fn join(&self, mut visit: impl FnMut(MoveSet)) {
        let [le, ep, pa, al] = [(Net::L, Net::E), (Net::E, Net::P), (Net::P, Net::A), (Net::A, Net::L)]
            .map(|(a, b)| self.between(a, b));
        let by_slants = |net: Net, slants: MoveSet| {
            let mut groups: BTreeMap<MoveSet, Vec<Cut>> = BTreeMap::new();
            self.cuts(net)
                .into_iter()
                .for_each(|cut| groups.entry(cut.moves & slants).or_default().push(cut));
            groups
        };
        let (e_cuts, p_cuts, a_cuts) = (by_slants(Net::E, le), by_slants(Net::P, ep), by_slants(Net::A, al));
        for l in self.cuts(Net::L) {
            let (Some(e_cuts), Some(a_cuts)) = (e_cuts.get(&(l.moves & le)), a_cuts.get(&(l.moves & al)))
            else {
                continue;
            };
            for e in e_cuts.iter().filter(|e| e.segments <= l.segments) {
                for p in p_cuts.get(&(e.moves & ep)).into_iter().flatten() {
                    // Every slant has one end in L or P, so these two cuts hold all the slants: there
                    // must be four more odd than even, and l + p = e + a = S/2 gives A's segments.
                    let a_segments = (l.segments + p.segments).saturating_sub(e.segments);
                    if l.odd_excess + p.odd_excess != 4
                        || p.segments > l.segments
                        || !(1..=e.segments).contains(&a_segments)
                    {
                        continue;
                    }
                    let fitting = a_cuts.iter().filter(|a| (a.moves ^ p.moves) & pa == 0);
                    fitting.for_each(|a| visit(l.moves | e.moves | p.moves | a.moves));
                }
            }
        }
    }

    /// Follows `moves` from a1 into `tour`, and says whether they reach every cell.
    fn follow(&self, mut moves: MoveSet, tour: &mut Tour) -> bool {
        let (size, start) = (self.family.board().size(), self.family.board().first_cell());
        let mut links = [[start; 2]; 36];
        while let Some(place) = moves.lowest_one() {
            let [a, b] = self.moves[place as usize];
            links[size.index(a)] = [b, links[size.index(a)][0]];
            links[size.index(b)] = [a, links[size.index(b)][0]];
            moves &= moves - 1;
        }
        let steps = std::iter::successors(Some([links[0][0], start]), |&[before, at]| {
            let [one, other] = links[size.index(at)];
            Some([at, if one == before { other } else { one }]).filter(|&[_, next]| next != start)
        });
        tour.clear();
        tour.push_circuit(steps.map(|[_, at]| at));
        tour.cells().len() == links.len()
    }
}
