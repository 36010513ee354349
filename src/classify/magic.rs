//! The sums of a numbered tour's ranks, files and diagonals.

use std::cmp::Reverse;

use crate::board::{Cell, Size, Symmetry, Transform};
use crate::family::Kind;
use crate::tour::Tour;
use crate::words::keywords;

keywords! {
    /// How evenly a numbered board adds up, from least to most.
    pub enum Magic {
        /// Neither the ranks nor the files share a sum.
        None = "none",
        /// The ranks share a sum, or the files do, but not both.
        Semi = "semi-magic",
        /// The ranks share a sum, and so do the files.
        Magic = "magic",
        /// Magic, and both long diagonals have the same sum as the ranks.
        Diagonal = "diagonally magic",
        /// Magic, and so does every broken diagonal.
        Pandiagonal = "pandiagonal",
    }
}

/// The sums along the lines of a numbered board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums {
    /// From the top rank down.
    pub ranks: Vec<u64>,
    /// From the left.
    pub files: Vec<u64>,
    /// On a square: the broken diagonals that fall to the right, the long one first. Otherwise empty.
    pub falling: Vec<u64>,
    /// Likewise those that rise to the right.
    pub rising: Vec<u64>,
}

impl Sums {
    /// The sums when each cell has `number`.
    pub fn new(size: Size, number: impl Fn(Cell) -> u64) -> Self {
        let (ranks, files) = (usize::from(size.ranks()), usize::from(size.files()));
        let diagonals = vec![0; if size.is_square() { files } else { 0 }];
        let mut sums = Self {
            ranks: vec![0; ranks],
            files: vec![0; files],
            falling: diagonals.clone(),
            rising: diagonals,
        };
        for cell in size.cells() {
            let (number, file, rank) = (number(cell), usize::from(cell.file()), usize::from(cell.rank()));
            let from_top = ranks - 1 - rank;
            sums.ranks[from_top] += number;
            sums.files[file] += number;
            if size.is_square() {
                let diagonal = |line: usize| if file >= line { file - line } else { file + files - line };
                sums.falling[diagonal(from_top)] += number;
                sums.rising[diagonal(rank)] += number;
            }
        }
        sums
    }

    /// The sums of a tour as it is written, numbered from 1. A hole adds nothing.
    pub fn of(tour: &Tour) -> Self {
        Self::new(tour.size(), |cell| tour.place(cell).map_or(0, |place| place as u64 + 1))
    }

    /// What the sums amount to.
    pub fn magic(&self) -> Magic {
        let all = |sums: &[u64], sum: u64| sums.iter().all(|&other| other == sum);
        let sum = self.ranks[0];
        match (all(&self.ranks, sum), all(&self.files, self.files[0])) {
            (false, false) => Magic::None,
            (true, false) | (false, true) => Magic::Semi,
            _ if self.falling.first() != Some(&sum) || self.rising[0] != sum => Magic::Magic,
            _ if all(&self.falling, sum) && all(&self.rising, sum) => Magic::Pandiagonal,
            _ => Magic::Diagonal,
        }
    }
}

/// The most magic that a tour can be numbered to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BestMagic {
    /// What it amounts to.
    pub magic: Magic,
    /// For the ranks and for the files, if some start makes their sums equal: the sum, and such a
    /// start. The two starts are the same if they can be.
    pub sums: [Option<(u64, Cell)>; 2],
    /// On a bent board, the shift that the diagonals need, if they need one.
    pub shift: Option<Symmetry>,
}

impl BestMagic {
    /// For a tour that is no pseudotour, of a board without holes whose symmetries are `group`. A
    /// closed tour may start anywhere, and goes the way that it is written.
    pub(super) fn of(tour: &Tour, group: &[Symmetry]) -> Self {
        let (size, count) = (tour.size(), tour.cells().len());
        let by_rank = even_starts(tour, size.ranks(), Cell::rank);
        let by_file = even_starts(tour, size.files(), Cell::file);
        let magic_from = |&start: &usize| {
            let number =
                |cell| tour.place(cell).map_or(0, |place| ((place + count - start) % count + 1) as u64);
            // Only a shift can change the diagonals, so the rest of the group is not tried.
            let shifts = group.iter().filter(|g| g.transform() == Transform::Identity).map(|g| g.inverse());
            let (magic, shift) = shifts
                .map(|g| (Sums::new(size, |cell| number(g.apply(cell))).magic(), g.inverse()))
                .find(|&(magic, _)| magic > Magic::Magic)
                .unwrap_or((Magic::Magic, group[0]));
            (magic, start, shift)
        };
        let common = by_rank.iter().filter(|start| by_file.binary_search(start).is_ok());
        let best = common.map(magic_from).min_by_key(|&(magic, _, shift)| (Reverse(magic), shift));
        let total = count as u64 * (count as u64 + 1) / 2;
        let sum = |starts: &[usize], lines: u16| {
            let start = best.map(|(_, start, _)| start).or(starts.first().copied())?;
            Some((total / u64::from(lines), tour.cells()[start]))
        };
        let sums = [sum(&by_rank, size.ranks()), sum(&by_file, size.files())];
        let partly = if sums == [None; 2] { Magic::None } else { Magic::Semi };
        let shift = best.map(|(.., shift)| shift).filter(|shift| !shift.is_identity());
        Self { magic: best.map_or(partly, |(magic, ..)| magic), sums, shift }
    }

    /// The start that shows it: one with equal ranks, or failing that equal files.
    pub fn start(self) -> Option<Cell> {
        self.sums[0].or(self.sums[1]).map(|(_, start)| start)
    }

    /// How to number the tour for each sum, as fields to show beside a catalogue's.
    pub fn fields(best: Option<Self>) -> [(&'static str, Option<String>); 3] {
        let start = |lines: usize| Some(best?.sums[lines]?.1.to_string());
        let shift = best.and_then(|best| best.shift).map(|shift| shift.to_string());
        [("rank_sum_start", start(0)), ("file_sum_start", start(1)), ("diagonal_shift", shift)]
    }
}

/// The places at which the numbering may start so that all `lines` have one sum.
fn even_starts(tour: &Tour, lines: u16, line_of: impl Fn(Cell) -> u16) -> Vec<usize> {
    let (cells, count) = (tour.cells(), tour.cells().len() as u64);
    let (mut few, mut many) = ([0; 16], Vec::new());
    let sums = few.get_mut(..usize::from(lines)).unwrap_or_else(|| {
        many.resize(usize::from(lines), 0u64);
        &mut many
    });
    (0..).zip(cells).for_each(|(place, &cell)| sums[usize::from(line_of(cell))] += place);
    // Starting one cell later takes as much from every line, and gives `count` to that cell's line.
    if sums.iter().any(|sum| sum % count != sums[0] % count) {
        return Vec::new();
    }
    let starts = if tour.kind() == Kind::Closed { cells.len() } else { 1 };
    let is_even = |&start: &usize| {
        let even = sums.iter().all(|&sum| sum == sums[0]);
        sums[usize::from(line_of(cells[start]))] += count;
        even
    };
    (0..starts).filter(is_even).collect()
}
