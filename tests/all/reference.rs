//! Slow, plain twins of the searches. They take only a family's description from the library.

use std::collections::{BTreeMap, BTreeSet};

use tourcat::board::Cell;
use tourcat::family::Symmetric;
use tourcat::{Family, Kind};

/// A tour's circuits. They compare as canonical forms do.
pub type Circuits = Vec<Vec<Cell>>;

type Permutation = BTreeMap<Cell, Cell>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Motion {
    HalfTurn,
    QuarterTurn,
    Reflection,
    Other,
}

pub struct Reference {
    family: Family,
    cells: Vec<Cell>,
    neighbours: Vec<Vec<usize>>,
}

impl Reference {
    pub fn new(family: &Family) -> Self {
        let (size, wrap) = (family.board().size(), family.board().wrap());
        let cells: Vec<Cell> = size.cells().filter(|cell| !family.board().holes().contains(cell)).collect();
        let reaches = |from: u16, by: i32, to: u16, side: u16, joined: bool| {
            let miss = i32::from(from) + by - i32::from(to);
            miss == 0 || (joined && miss % i32::from(side) == 0)
        };
        let adjacent = |a: Cell, b: Cell| {
            a != b
                && family.piece().steps().iter().any(|step| {
                    reaches(a.file(), step.files, b.file(), size.files(), wrap.joins_files())
                        && reaches(a.rank(), step.ranks, b.rank(), size.ranks(), wrap.joins_ranks())
                })
        };
        let neighbours =
            cells.iter().map(|&a| (0..cells.len()).filter(|&b| adjacent(a, cells[b])).collect()).collect();
        Self { family: family.clone(), cells, neighbours }
    }

    /// Every diagram, in normal form.
    pub fn diagrams(&self) -> BTreeSet<Circuits> {
        let mut found = BTreeSet::new();
        let starts = if self.family.kind() == Kind::Open { self.cells.len() } else { 1 };
        (0..starts).for_each(|start| self.extend(&mut vec![vec![start]], 1 << start, &mut found));
        found
    }

    fn extend(&self, circuits: &mut Vec<Vec<usize>>, visited: u64, found: &mut BTreeSet<Circuits>) {
        let (kind, path) = (self.family.kind(), circuits.last().unwrap());
        let (first, last) = (path[0], path[path.len() - 1]);
        let closes = path.len() > 2 && self.neighbours[last].contains(&first) && path[1] < last;
        let next_start = visited.trailing_ones() as usize;
        if next_start == self.cells.len() {
            let whole = match kind {
                Kind::Open => self.family.ends().allow(self.cells[first], self.cells[last]),
                Kind::Closed => closes,
                Kind::Pseudo => closes && circuits.len() > 1,
            };
            let named = circuits.iter().map(|circuit| circuit.iter().map(|&cell| self.cells[cell]).collect());
            return found.extend(whole.then(|| self.normal(named.collect())));
        }
        // The one economy: only an open tour's last cell may have fewer than two ways left.
        let ways = |cell: usize| {
            let is_free = |next: usize| {
                visited >> next & 1 == 0 || next == last || (next == first && kind != Kind::Open)
            };
            self.neighbours[cell].iter().filter(|&&next| is_free(next)).count()
        };
        let dead_ends = (0..self.cells.len()).filter(|&cell| visited >> cell & 1 == 0 && ways(cell) < 2);
        if dead_ends.count() > usize::from(kind == Kind::Open) {
            return;
        }
        if kind == Kind::Pseudo && closes {
            circuits.push(vec![next_start]);
            self.extend(circuits, visited | 1 << next_start, found);
            circuits.pop();
        }
        for &next in self.neighbours[last].iter().filter(|&&next| visited >> next & 1 == 0) {
            circuits.last_mut().unwrap().push(next);
            self.extend(circuits, visited | 1 << next, found);
            circuits.last_mut().unwrap().pop();
        }
    }

    /// The least of all the ways to write one diagram.
    pub fn normal(&self, circuits: Circuits) -> Circuits {
        let least = |circuit: Vec<Cell>| {
            let directions = [circuit.iter().rev().copied().collect(), circuit];
            let open = self.family.kind() == Kind::Open;
            let ways = directions.iter().flat_map(|cells| {
                (0..if open { 1 } else { cells.len() })
                    .map(|start| [&cells[start..], &cells[..start]].concat())
            });
            ways.min_by_key(|way| (!self.family.ends().allow(way[0], way[way.len() - 1]), way.clone()))
                .unwrap()
        };
        let mut circuits: Circuits = circuits.into_iter().map(least).collect();
        circuits.sort();
        circuits
    }

    /// Each way to turn or flip the board and then shift it that keeps its cells, with its sort.
    fn motions(&self) -> Vec<(Motion, Permutation)> {
        let (size, wrap) = (self.family.board().size(), self.family.board().wrap());
        let (files, ranks) = (i32::from(size.files()), i32::from(size.ranks()));
        let laps = |joined: bool, side: i32| if joined { -2 * side..2 * side } else { 0..1 };
        let mut motions = BTreeSet::new();
        for turn in 0..if files == ranks && wrap.joins_files() == wrap.joins_ranks() { 8 } else { 4 } {
            for (right, up) in laps(wrap.joins_files(), files)
                .flat_map(|x| laps(wrap.joins_ranks(), ranks).map(move |y| (x, y)))
            {
                // The motion of the plane over which the board is repeated.
                let image = |(x, y): (i32, i32)| {
                    let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
                    (
                        if turn & 1 == 0 { x } else { files - 1 - x } + right,
                        if turn & 2 == 0 { y } else { ranks - 1 - y } + up,
                    )
                };
                let motion = match turn {
                    3 => Motion::HalfTurn,
                    5 | 6 => Motion::QuarterTurn,
                    1 | 2 | 4 | 7 if image(image((0, 0))) == (0, 0) => Motion::Reflection,
                    _ => Motion::Other,
                };
                let on_board = |cell: &Cell| {
                    let (x, y) = image((cell.file().into(), cell.rank().into()));
                    (*cell, Cell::new(x.rem_euclid(files) as u16, y.rem_euclid(ranks) as u16))
                };
                if self.cells.iter().all(|cell| self.cells.contains(&on_board(cell).1)) {
                    motions.insert((motion, self.cells.iter().map(on_board).collect()));
                }
            }
        }
        motions.into_iter().collect()
    }

    /// The different permutations that those make, and that keep the required ends and the restrictions.
    pub fn group(&self) -> BTreeSet<Permutation> {
        let ends: BTreeSet<Cell> = self.family.ends().cells().collect();
        let restrictions = self.family.restrictions();
        let keeps = |g: &Permutation, moves: &[[Cell; 2]]| {
            moves.iter().all(|[a, b]| moves.contains(&[g[a], g[b]]) || moves.contains(&[g[b], g[a]]))
        };
        self.motions()
            .into_iter()
            .map(|(_, g)| g)
            .filter(|g| ends.iter().all(|end| ends.contains(&g[end])))
            .filter(|g| {
                [restrictions.required(), restrictions.forbidden()].iter().all(|moves| keeps(g, moves))
            })
            .collect()
    }

    /// Those of `diagrams` that have this symmetry.
    pub fn with_symmetry(&self, diagrams: &BTreeSet<Circuits>, symmetric: Symmetric) -> BTreeSet<Circuits> {
        let then = |g: &Permutation, h: &Permutation| -> Permutation {
            g.iter().map(|(&cell, image)| (cell, h[image])).collect()
        };
        let is_identity = |g: &Permutation| g.iter().all(|(cell, image)| cell == image);
        let motions: Vec<_> = self.motions().into_iter().filter(|(_, g)| !is_identity(g)).collect();
        let has_it = |diagram: &&Circuits| {
            let moves = moves(diagram, self.family.kind());
            let fixes = |g: &Permutation| {
                moves.iter().all(|[a, b]| moves.contains(&[g[a].min(g[b]), g[a].max(g[b])]))
            };
            let fixing = |sort: Motion| {
                motions.iter().filter(move |(motion, g)| *motion == sort && fixes(g)).map(|(_, g)| g)
            };
            let mirrors = || Vec::from_iter(fixing(Motion::Reflection));
            let mut turns = fixing(Motion::QuarterTurn).filter(|g| !is_identity(&then(g, g)));
            match symmetric {
                Symmetric::Any => motions.iter().any(|(_, g)| fixes(g)),
                Symmetric::HalfTurn => fixing(Motion::HalfTurn).next().is_some(),
                Symmetric::QuarterTurn => turns.next().is_some(),
                Symmetric::Mirror => !mirrors().is_empty(),
                Symmetric::Direct => {
                    mirrors().iter().any(|g| mirrors().iter().any(|h| g != h && then(g, h) == then(h, g)))
                }
                Symmetric::Octonary => {
                    turns.any(|g| mirrors().iter().any(|h| mirrors().contains(&&then(g, h))))
                }
            }
        };
        diagrams.iter().filter(has_it).cloned().collect()
    }

    /// The canonical forms among `diagrams`, which the family's symmetries must map onto themselves.
    pub fn distinct(&self, diagrams: &BTreeSet<Circuits>) -> BTreeSet<Circuits> {
        let (group, mut left, mut distinct) = (self.group(), diagrams.clone(), BTreeSet::new());
        while let Some(least) = left.pop_first() {
            for g in &group {
                left.remove(&self.normal(
                    least.iter().map(|circuit| circuit.iter().map(|cell| g[cell]).collect()).collect(),
                ));
            }
            distinct.insert(least);
        }
        distinct
    }
}

pub fn circuits(tour: &tourcat::Tour) -> Circuits {
    tour.circuits().map(<[Cell]>::to_vec).collect()
}

/// Each move of a diagram, with its lesser cell first.
pub fn moves(diagram: &Circuits, kind: Kind) -> BTreeSet<[Cell; 2]> {
    let of_circuit = |cells: &Vec<Cell>| {
        let count = cells.len() - usize::from(kind == Kind::Open);
        Vec::from_iter((0..count).map(|step| [cells[step], cells[(step + 1) % cells.len()]]))
    };
    diagram.iter().flat_map(of_circuit).map(|[a, b]| [a.min(b), a.max(b)]).collect()
}
