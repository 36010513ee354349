//! Slow, plain twins of the searches. They take only a family's description from the library.

use std::collections::{BTreeMap, BTreeSet};

use tourcat::board::Cell;
use tourcat::{Family, Kind};

/// A tour's circuits. They compare as canonical forms do.
pub type Circuits = Vec<Vec<Cell>>;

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
        // The one economy: a circuit cannot pass through a cell with fewer than two ways left.
        let ways = |cell: usize| {
            self.neighbours[cell]
                .iter()
                .filter(|&&next| visited >> next & 1 == 0 || next == first || next == last)
                .count()
        };
        if kind != Kind::Open && (0..self.cells.len()).any(|cell| visited >> cell & 1 == 0 && ways(cell) < 2)
        {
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

    /// The different permutations of the cells that turning, flipping and shifting the board make.
    pub fn group(&self) -> BTreeSet<BTreeMap<Cell, Cell>> {
        let (size, wrap) = (self.family.board().size(), self.family.board().wrap());
        let (files, ranks) = (size.files(), size.ranks());
        let mut group = BTreeSet::new();
        for turn in 0..if files == ranks && wrap.joins_files() == wrap.joins_ranks() { 8 } else { 4 } {
            for shift in size.cells().filter(|shift| {
                (shift.file() == 0 || wrap.joins_files()) && (shift.rank() == 0 || wrap.joins_ranks())
            }) {
                let image = |cell: Cell| {
                    let (x, y) =
                        if turn & 4 == 0 { (cell.file(), cell.rank()) } else { (cell.rank(), cell.file()) };
                    let (x, y) = (
                        if turn & 1 == 0 { x } else { files - 1 - x },
                        if turn & 2 == 0 { y } else { ranks - 1 - y },
                    );
                    Cell::new((x + shift.file()) % files, (y + shift.rank()) % ranks)
                };
                let keeps = |cells: &[Cell]| cells.iter().all(|&cell| cells.contains(&image(cell)));
                if keeps(&self.cells) && keeps(&self.family.ends().cells().collect::<Vec<_>>()) {
                    group.insert(self.cells.iter().map(|&cell| (cell, image(cell))).collect());
                }
            }
        }
        group
    }

    /// The canonical forms among `diagrams`, which must be all the family's.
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
