//! Reads one tour from text, by trying each way that it might be written.

use std::sync::Arc;

use super::grids::{self, Grid};
use super::numbering::Numbering;
use super::reading::{Expectation, Misreading, Notation, Reading, choose};
use super::tokens::{Dialect, Token, tokenise};
use super::{STRAYS, lists, matrix};
use crate::board::{Board, Cell, Size};
use crate::family::{Family, Kind};
use crate::tour::{Fault, Tour};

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
    /// Whether that text is a grid with just a slip or two, and so not several tours.
    pub(super) has_slip: bool,
}

impl Reader {
    /// A reader of tours like those `expected`.
    pub fn new(expected: Expectation) -> Self {
        Self {
            expected,
            tokens: Vec::new(),
            family: None,
            failure: (0, Misreading::Nothing),
            has_slip: false,
        }
    }

    /// The one tour that `text` holds; or the fault in the reading that makes the most sense of it.
    pub fn read(&mut self, text: &str) -> Result<Reading, Misreading> {
        if !text.is_ascii() && text.contains(|c| narrow(c) != c) {
            return self.read(&String::from_iter(text.chars().map(narrow)));
        }
        let folded = matrix::rows(text);
        let (text, mut tokens) = (folded.as_deref().unwrap_or(text), std::mem::take(&mut self.tokens));
        tokenise(text, Dialect::Plain, &mut tokens);
        (self.failure, self.has_slip) = ((0, Misreading::Nothing), false);
        let found = self.read_tokens(&tokens).or_else(|| {
            let mut others = Vec::new();
            Dialect::OTHERS.into_iter().find_map(|dialect| {
                tokenise(text, dialect, &mut others);
                match dialect {
                    _ if others == tokens => None,
                    Dialect::LettersAreFiles => self.read_tokens(&others),
                    _ => self.as_grid(&others).map(|reading| self.unless_cut_short(reading)),
                }
            })
        });
        self.tokens = tokens;
        found.unwrap_or_else(|| Err(std::mem::replace(&mut self.failure.1, Misreading::Nothing)))
    }

    fn read_tokens(&mut self, tokens: &[Token]) -> Option<Result<Reading, Misreading>> {
        let (cells, numbers) = (lists::count_cells(tokens), lists::numbers(tokens).count());
        // A table's row has numbers beside its cells, and a grid's title or labels may look like cells.
        if cells > 0
            && 4 * cells >= numbers
            && self.allows(Notation::Cells)
            && !(numbers > 0 && lists::has_number_block(tokens))
        {
            let found = lists::cell_lists(tokens)
                .find_map(|circuits| self.attempt(Notation::Cells, None, &[], &circuits));
            if found.is_some() || 2 * cells > numbers {
                return found.map(Ok);
            }
        }
        if cells > STRAYS / 2 {
            return self.fail(0, Misreading::Mixed).map(Ok);
        }
        self.as_grid(tokens).map(Ok).or_else(|| {
            let lists = lists::number_lists(tokens);
            let readings = |list: &Vec<u32>| [self.as_board_numbers(list), self.as_pairs(list)].concat();
            lists.iter().map(readings).find(|readings| !readings.is_empty()).map(choose)
        })
    }

    /// A blank that the tour could go on to may as well be a number that has been lost.
    fn unless_cut_short(&self, reading: Reading) -> Result<Reading, Misreading> {
        let (board, piece) = (reading.family.board(), reading.family.piece());
        let is_next =
            |hole| reading.tour.ends().iter().any(|&end| board.step_between(piece, end, hole).is_some());
        match *board.holes() {
            [hole] if self.expected.holes.is_empty() && is_next(hole) => Err(Misreading::Blank(hole)),
            _ => Ok(reading),
        }
    }

    pub(super) fn allows(&self, notation: Notation) -> bool {
        self.expected.notation.is_none_or(|expected| expected == notation)
    }

    /// Notes a failure, if it makes more sense than any so far.
    pub(super) fn fail(&mut self, sense: usize, misreading: impl Into<Misreading>) -> Option<Reading> {
        if sense > self.failure.0 || self.failure.1 == Misreading::Nothing {
            self.failure = (sense, misreading.into());
        }
        None
    }

    fn as_grid(&mut self, tokens: &[Token]) -> Option<Reading> {
        if !self.allows(Notation::Grid) || lists::count_cells(tokens) > STRAYS / 2 {
            return None;
        }
        let attempt = |grid: Grid| {
            let (before, area) = (self.failure.0, grid.rows().len() * grid.width());
            let reading = self.grid(grid);
            self.has_slip |= area >= 3 * STRAYS && self.failure.0 > before.max(area - STRAYS - 1);
            reading
        };
        match grids::find_map(tokens, attempt) {
            // A single row is more likely a list than a board of one rank.
            Ok(found) => found.filter(|reading| {
                reading.tour.size().ranks() > 1
                    || self.expected.size.is_some()
                    || lists::numbers(tokens).count() == 1
            }),
            // A list may run over lines of any length, but a grid's rows are more often miscounted.
            Err(uneven) => {
                let list: Vec<u32> = lists::numbers(tokens).collect();
                self.fail(
                    if lists::are_coordinates(&list) { list.len() / 3 } else { list.len() * 3 / 4 },
                    uneven,
                )
            }
        }
    }

    pub(super) fn grid(&mut self, grid: Grid) -> Option<Reading> {
        let size = match Size::new(grid.rows().len(), grid.width()) {
            Ok(size) => size,
            Err(error) => return self.fail(0, error),
        };
        let numbering = Numbering::new(grid, size, &self.expected.holes)?;
        if let Some(expected) = self.expected.size.filter(|&expected| expected != size) {
            let sense = if numbering.fault().is_none() { numbering.visited() } else { 0 };
            return self.fail(sense, Misreading::OtherSize { found: size, expected });
        }
        let board_is_known = self.expected.size.is_some() || !self.expected.holes.is_empty();
        let holes = if board_is_known { &[] } else { &numbering.marked[..] };
        // Marks down a whole side are a border or comment signs. The grid without them comes next.
        let is_border =
            |file: u16| holes.iter().filter(|hole| hole.file() == file).count() == grid.rows().len();
        if is_border(0) || is_border(size.files() - 1) {
            return None;
        }
        if let Some(fault) = numbering.fault() {
            let sense = self.legal(size, numbering.moves()).saturating_sub(numbering.too_large());
            return self.fail(sense, Misreading::Numbering(fault));
        }
        let before = self.failure.clone();
        let reading = self.attempt(Notation::Grid, Some(size), holes, &numbering.circuits());
        // A fault is told in the grid's own numbers.
        if numbering.base() == 0
            && self.failure != before
            && let Misreading::Tour(fault) = &mut self.failure.1
            && let Fault::NotAMove { steps, cells, .. } = fault
        {
            *steps = steps.map(|step| step - 1);
            if let ([0, 1], [zero, _]) = (*steps, *cells) {
                self.failure.1 = Misreading::FromZero(fault.clone(), zero);
            }
        }
        reading
    }

    pub(super) fn legal(&self, size: Size, moves: impl Iterator<Item = [Cell; 2]>) -> usize {
        let board = Board::rectangle(size).wrapped(self.expected.wrap);
        moves.filter(|&[from, to]| board.step_between(&self.expected.piece, from, to).is_some()).count()
    }

    /// Tries circuits as a tour, on the least board that holds them if its size is not known.
    pub(super) fn attempt(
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

/// The ordinary form of a full-width character, as East Asian keyboards type them.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((c as u32 - '！' as u32) as u8 + b'!') } else { c }
}
