//! Reads one tour from text, by trying each way that it might be written.

use std::sync::Arc;

use super::candidates::{self, Entry, Grid};
use super::tokens::{Token, VACANT, tokenise};
use crate::board::{Board, BoardError, Cell, Piece, Size, Wrap};
use crate::family::{Family, Kind};
use crate::tour::{Canonicaliser, Fault, Tour};
use crate::words::{join, keywords, plural};

keywords! {
    /// A way to write a tour.
    pub enum Notation {
        /// Cell names in order, as in a1 b3.
        Cells = "cells",
        /// A numbered board, top rank first, in lines or on one line.
        Grid = "grid",
        /// The cells in order, each by its number in a board read like a page.
        CellNumbers = "cell-numbers",
        /// Pairs of a row, from the top, and a column.
        RowColumn = "row-column",
        /// Pairs of a file and a rank, from the bottom left.
        FileRank = "file-rank",
    }
}

/// What is known of a tour before it is read. The rest is worked out from the text.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// The size of the board.
    pub size: Option<Size>,
    /// Its holes. If neither they nor the size are known, a grid's dashes are holes.
    pub holes: Vec<Cell>,
    /// Its joined edges.
    pub wrap: Wrap,
    /// The piece.
    pub piece: Piece,
    /// The kind. Otherwise a path whose ends are a move apart is a closed tour.
    pub kind: Option<Kind>,
    /// The notation.
    pub notation: Option<Notation>,
}

impl Default for Expectation {
    fn default() -> Self {
        Self {
            size: None,
            holes: Vec::new(),
            wrap: Wrap::Flat,
            piece: Piece::knight(),
            kind: None,
            notation: None,
        }
    }
}

/// A tour as it was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// Its board, piece and kind.
    pub family: Arc<Family>,
    /// The tour, from the start and in the direction that it was written.
    pub tour: Tour,
    /// How it was written.
    pub notation: Notation,
}

/// Why some text is not a tour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Misreading {
    #[error("no tour is here: expected a numbered board, cells such as a1 b3, or pairs of coordinates")]
    Nothing,
    #[error(transparent)]
    Tour(#[from] Fault),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("{0}")]
    Numbering(String),
    #[error("row {} has {} entries, and the others have {}", .0[0], .0[1], .0[2])]
    UnevenRows([usize; 3]),
    #[error("the grid is {found}, and the board is {expected}")]
    OtherSize { found: Size, expected: Size },
    #[error("these {0} numbers fill no square, and are no tour of an oblong: give the size with --board")]
    NoSize(usize),
    #[error("both cells and numbers are here: put a blank line between one tour and the next")]
    Mixed,
    #[error("it can be read as different tours: choose with {0}")]
    Ambiguous(String),
}

/// A failed reading, and how much sense it made: its number of legal moves.
type Failure = (usize, Misreading);

/// Reads tours one after another, reusing its buffers.
///
/// ```
/// use tourcat::notation::{Expectation, Reader};
/// let mut reader = Reader::new(Expectation::default());
/// assert_eq!(reader.read("[[0,3,6,9], [11,8,1,4], [2,5,10,7]]")?.family.to_string(), "open knight tours of 3x4");
/// assert_eq!(reader.read("a1 b3 c2").unwrap_err().to_string(), "2 to 3 is not a knight's move (b3 to c2)");
/// # Ok::<(), tourcat::notation::Misreading>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader {
    pub(super) expected: Expectation,
    pub(super) tokens: Vec<Token>,
    /// The last family, which the next tour is likely to share.
    family: Option<Arc<Family>>,
    /// The most sensible failure of the current text.
    failure: Failure,
}

impl Reader {
    /// A reader of tours like those `expected`.
    pub fn new(expected: Expectation) -> Self {
        Self { expected, tokens: Vec::new(), family: None, failure: (0, Misreading::Nothing) }
    }

    /// The one tour that `text` holds; or the fault in the reading that makes the most sense of it.
    pub fn read(&mut self, text: &str) -> Result<Reading, Misreading> {
        let mut tokens = std::mem::take(&mut self.tokens);
        tokenise(text, &mut tokens);
        self.failure = (0, Misreading::Nothing);
        let found = self.read_tokens(&tokens);
        self.tokens = tokens;
        found.unwrap_or_else(|| Err(std::mem::replace(&mut self.failure.1, Misreading::Nothing)))
    }

    fn read_tokens(&mut self, tokens: &[Token]) -> Option<Result<Reading, Misreading>> {
        let (cells, numbers) = (
            candidates::count_cells(tokens),
            tokens.iter().filter(|token| matches!(token, Token::Number(_))).count(),
        );
        // A table's row has numbers beside its cells, and a grid's title or labels may look like cells.
        if cells > 0
            && 4 * cells >= numbers
            && self.allows(Notation::Cells)
            && !(numbers > 0 && candidates::has_number_block(tokens))
        {
            let found = candidates::cell_lists(tokens)
                .find_map(|circuits| self.attempt(Notation::Cells, None, &[], &circuits));
            if found.is_some() || 2 * cells > numbers {
                return found.map(Ok);
            }
        }
        if cells > candidates::STRAYS / 2 {
            return self.fail(0, Misreading::Mixed).map(Ok);
        }
        if self.allows(Notation::Grid) {
            match candidates::grids(tokens) {
                Ok(grids) => match grids.iter().find_map(|grid| self.grid(grid)) {
                    // A single row is more likely a list than a board of one rank.
                    Some(reading)
                        if reading.tour.size().ranks() > 1
                            || self.expected.size.is_some()
                            || numbers == 1 =>
                    {
                        return Some(Ok(reading));
                    }
                    _ => {}
                },
                Err(uneven) => _ = self.fail(numbers / 3, Misreading::UnevenRows(uneven)),
            }
        }
        let lists = candidates::number_lists(tokens);
        lists.iter().map(|list| self.numbers(list)).find(|readings| !readings.is_empty()).map(choose)
    }

    fn allows(&self, notation: Notation) -> bool {
        self.expected.notation.is_none_or(|expected| expected == notation)
    }

    /// Notes a failure, if it makes more sense than any so far.
    fn fail(&mut self, sense: usize, misreading: impl Into<Misreading>) -> Option<Reading> {
        if sense > self.failure.0 || self.failure.1 == Misreading::Nothing {
            self.failure = (sense, misreading.into());
        }
        None
    }

    /// Every way in which a flat list of numbers is a tour.
    fn numbers(&mut self, list: &[u32]) -> Vec<Reading> {
        let mut readings = Vec::new();
        let base = u32::from(!list.contains(&0));
        let cell_numbers = candidates::tidy(list.to_vec());
        // Coordinates are small, and the numbers of a board go up to its size.
        if list.iter().any(|&number| 2 * number as usize >= list.len()) {
            for size in
                self.sizes(list.len()).into_iter().filter(|_| self.allows(Notation::Grid)).collect::<Vec<_>>()
            {
                let row = |row: &[u32]| row.iter().map(|&number| Some((number, false))).collect();
                readings.extend(self.grid(&list.chunks(size.files().into()).map(row).collect()));
            }
            let area = cell_numbers.len() + self.expected.holes.len();
            for size in self
                .sizes(area)
                .into_iter()
                .filter(|_| self.allows(Notation::CellNumbers))
                .collect::<Vec<_>>()
            {
                let files = u32::from(size.files());
                let cell = |number: &u32| on_page(size, [(number - base) / files, (number - base) % files]);
                readings.extend(self.attempt(
                    Notation::CellNumbers,
                    Some(size),
                    &[],
                    &[cell_numbers.iter().map(cell).collect()],
                ));
            }
            if self.expected.size.is_none() && list.len().isqrt().pow(2) != list.len() {
                self.fail(list.len() / 4, Misreading::NoSize(list.len()));
            }
        }
        if let Some(pairs) = candidates::pairs(list) {
            let base = u32::from(!pairs.as_flattened().contains(&0));
            let pairs: Vec<[u32; 2]> = pairs.iter().map(|pair| pair.map(|number| number - base)).collect();
            let side = |axis: usize| pairs.iter().map(|pair| pair[axis] as usize + 1).max().unwrap_or(1);
            if let (true, Some(size)) =
                (self.allows(Notation::RowColumn), self.expected.size.or(Size::new(side(0), side(1)).ok()))
            {
                readings.extend(self.attempt(
                    Notation::RowColumn,
                    Some(size),
                    &[],
                    &[pairs.iter().map(|&pair| on_page(size, pair)).collect()],
                ));
            }
            if self.allows(Notation::FileRank) {
                let cell = |&[file, rank]: &[u32; 2]| Cell::new(line(file), line(rank));
                readings.extend(self.attempt(
                    Notation::FileRank,
                    None,
                    &[],
                    &[pairs.iter().map(cell).collect()],
                ));
            }
        }
        readings
    }

    /// The boards that so many cells might fill, the squarest and the wider first.
    fn sizes(&self, area: usize) -> Vec<Size> {
        let ranks = (1..=area.isqrt()).rev().filter(|&ranks| area.is_multiple_of(ranks));
        let mut sizes: Vec<Size> = ranks
            .flat_map(|ranks| [Size::new(ranks, area / ranks), Size::new(area / ranks, ranks)])
            .flatten()
            .collect();
        sizes.dedup();
        self.expected.size.map_or(sizes, |size| vec![size])
    }

    fn grid(&mut self, grid: &Grid) -> Option<Reading> {
        let size = match Size::new(grid.len(), grid[0].len()) {
            Ok(size) if grid[grid.len() - 1].len() == grid[0].len() => size,
            Ok(_) => return None,
            Err(error) => return self.fail(0, error),
        };
        let entries = || size.reading_order().zip(grid.iter().flatten().copied());
        // Programs leave -1, or else many zeros, in the cells that they did not reach.
        let many_zeros = grid.iter().flatten().filter(|entry| matches!(entry, Some((0, _)))).count() > 1;
        let is_visited = |&(number, cell, _): &(u32, Cell, bool)| {
            number != VACANT && !(number == 0 && (many_zeros || self.expected.holes.contains(&cell)))
        };
        let numbered = |(cell, entry): (Cell, Entry)| entry.map(|(number, star)| (number, cell, star));
        let mut steps: Vec<(u32, Cell, bool)> = Vec::with_capacity(size.area());
        entries().filter_map(numbered).filter(is_visited).for_each(|step| steps.push(step));
        sort_by_number(&mut steps);
        let base = steps.first()?.0.min(1);
        if let Some(expected) = self.expected.size.filter(|&expected| expected != size) {
            let sense = if numbering_fault(&steps, base).is_none() { steps.len() } else { 0 };
            return self.fail(sense, Misreading::OtherSize { found: size, expected });
        }
        let is_hole = |&(_, entry): &(Cell, Entry)| {
            entry.is_none() && self.expected.size.is_none() && self.expected.holes.is_empty()
        };
        let holes: Vec<Cell> = if steps.len() < size.area() {
            entries().filter(is_hole).map(|(cell, _)| cell).collect()
        } else {
            Vec::new()
        };
        // Marks down a whole side are a border or comment signs. The grid without them comes next.
        if [0, size.files() - 1]
            .iter()
            .any(|&side| holes.iter().filter(|hole| hole.file() == side).count() == grid.len())
        {
            return None;
        }
        if let Some(fault) = numbering_fault(&steps, base) {
            let moves = steps.array_windows().filter(|[a, b]| b.0 - a.0 == 1).map(|[a, b]| [a.1, b.1]);
            return self.fail(self.legal(size, moves), Misreading::Numbering(fault));
        }
        let circuits: Vec<Vec<Cell>> = steps
            .chunk_by(|_, next| !next.2)
            .map(|circuit| circuit.iter().map(|step| step.1).collect())
            .collect();
        let before = self.failure.clone();
        let reading = self.attempt(Notation::Grid, Some(size), &holes, &circuits);
        // A fault is told in the grid's own numbers.
        if let (true, (_, Misreading::Tour(Fault::NotAMove { steps, .. }))) =
            (base == 0 && self.failure != before, &mut self.failure)
        {
            *steps = steps.map(|step| step - 1);
        }
        reading
    }

    fn legal(&self, size: Size, moves: impl Iterator<Item = [Cell; 2]>) -> usize {
        let board = Board::rectangle(size).wrapped(self.expected.wrap);
        moves.filter(|&[from, to]| board.step_between(&self.expected.piece, from, to).is_some()).count()
    }

    /// Tries circuits as a tour, on the least board that holds them if its size is not known.
    fn attempt(
        &mut self,
        notation: Notation,
        size: Option<Size>,
        holes: &[Cell],
        circuits: &[Vec<Cell>],
    ) -> Option<Reading> {
        let Expectation { wrap, ref piece, kind, .. } = self.expected;
        let (cells, holes) = (circuits.iter().flatten(), self.expected.holes.iter().chain(holes));
        let side = |line: fn(Cell) -> u16| {
            cells.clone().chain(holes.clone()).map(|&cell| usize::from(line(cell)) + 1).max().unwrap_or(1)
        };
        let size =
            self.expected.size.or(size).map_or_else(|| Size::new(side(Cell::rank), side(Cell::file)), Ok);
        let board = match size.and_then(|size| Board::rectangle(size).wrapped(wrap).without(holes.copied())) {
            Ok(board) => board,
            Err(error) => return self.fail(0, error),
        };
        let size = board.size();
        let kind = kind.unwrap_or_else(|| match circuits {
            [path]
                if path.len() > 2 && board.step_between(piece, path[0], path[path.len() - 1]).is_some() =>
            {
                Kind::Closed
            }
            [_] => Kind::Open,
            _ => Kind::Pseudo,
        });
        self.family.take_if(|family| (family.board(), family.kind()) != (&board, kind));
        let family =
            self.family.get_or_insert_with(|| Arc::new(Family::new(board, piece.clone(), kind))).clone();
        match Tour::new(&family, circuits.iter().map(|circuit| circuit.iter().copied())) {
            Ok(tour) => Some(Reading { family, tour, notation }),
            Err(fault) => self.fail(
                self.legal(size, circuits.iter().flat_map(|circuit| circuit.array_windows().copied())),
                fault,
            ),
        }
    }
}

/// A line's number as a cell takes it. One that is too large is off every board.
fn line(number: u32) -> u16 {
    number.try_into().unwrap_or(u16::MAX)
}

/// The cell in a row from the top and a column.
fn on_page(size: Size, [row, column]: [u32; 2]) -> Cell {
    Cell::new(line(column), (size.ranks() - 1).checked_sub(line(row)).unwrap_or(line(row)))
}

/// Different numbers from a full run each know their place, so only faulty ones need comparing.
fn sort_by_number(steps: &mut Vec<(u32, Cell, bool)>) {
    let (least, mut placed) = (steps.iter().map(|step| step.0).min().unwrap_or(0), vec![None; steps.len()]);
    let fits = |&step: &(u32, Cell, bool)| {
        placed.get_mut((step.0 - least) as usize).is_some_and(|place| place.replace(step).is_none())
    };
    if steps.iter().all(fits) {
        steps.clear();
        steps.extend(placed.into_iter().flatten());
    } else {
        steps.sort_by_key(|step| step.0);
    }
}

/// What is wrong with sorted numbers that should count up from `base`.
fn numbering_fault(steps: &[(u32, Cell, bool)], base: u32) -> Option<String> {
    const NAMED: usize = 4;
    let wanted = base..base + steps.len() as u32;
    if steps.iter().map(|step| step.0).eq(wanted.clone()) {
        return None;
    }
    let surplus = steps.chunk_by(|a, b| a.0 == b.0).filter_map(|same| match same {
        [a, b] => Some(format!("{} appears twice ({} and {})", a.0, a.1, b.1)),
        [a, _, ..] => Some(format!("{} appears {}", a.0, plural(same.len(), "time"))),
        _ => same
            .first()
            .filter(|step| !wanted.contains(&step.0))
            .map(|step| format!("{} (at {}) is too large", step.0, step.1)),
    });
    let missing: Vec<u32> =
        wanted.clone().filter(|number| steps.binary_search_by_key(number, |step| step.0).is_err()).collect();
    let absent = match missing.len() {
        1 => format!("{} is missing", missing[0]),
        ..=NAMED => format!("{} are missing", join(&missing, ", ")),
        count => format!("{count} numbers are missing, from {}", missing[0]),
    };
    Some(format!("{} and {absent}", join(surplus.take(NAMED), ", ")))
}

/// The first of some readings, if they are all one tour.
fn choose(mut readings: Vec<Reading>) -> Result<Reading, Misreading> {
    let canonical = |reading: &Reading| {
        // An oblong may be laid either way, unless just two of its edges are joined.
        let (board, size) = (reading.family.board(), reading.tour.size());
        let sideways =
            size.ranks() > size.files() && board.holes().is_empty() && board.wrap() != Wrap::Cylinder;
        let lay = |&cell: &Cell| if sideways { Cell::new(cell.rank(), cell.file()) } else { cell };
        let board =
            if sideways { Board::rectangle(size.transposed()).wrapped(board.wrap()) } else { board.clone() };
        let family = Family::new(board, reading.family.piece().clone(), reading.family.kind());
        let tour = Tour::new(&family, reading.tour.circuits().map(|circuit| circuit.iter().map(lay))).ok()?;
        Some(Canonicaliser::new(&family).canonical(&tour).clone())
    };
    if readings.len() > 1
        && readings.iter().map(canonical).collect::<Vec<_>>().array_windows().any(|[a, b]| a != b)
    {
        let option =
            |reading: &Reading| format!("--notation {} --board {}", reading.notation, reading.tour.size());
        return Err(Misreading::Ambiguous(join(readings.iter().map(option), " or ")));
    }
    Ok(readings.remove(0))
}
