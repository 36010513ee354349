//! Reads the moves of a tour that is not finished.

use std::collections::HashSet;

use super::lines::{self, Line, Role};
use super::margins::{Grid, count_by_one, has_numbers};
use super::numbering::Numbering;
use super::reader::Reader;
use super::reading::{Expectation, Misreading};
use super::rows::{Entry, Rows};
use super::tokens::{self, Token};
use crate::board::{Board, Cell, Size};
use crate::family::parse_moves;
use crate::tour::Fault;

/// Some moves: a list such as `b1-c3,d4-f5-e7`, cells in order, or a board that is numbered in part.
///
/// ```
/// use tourcat::notation::{Expectation, Unfinished};
/// let read = |text| Unfinished::read(text, &Expectation::default()).map(|unfinished| unfinished.moves);
/// assert_eq!(read(". 2 . .\n. . . .\n1 . 3 .")?, read("a1 b3 c1")?);
/// # Ok::<(), tourcat::notation::Misreading>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unfinished {
    /// The size of the board, if the text shows it.
    pub size: Option<Size>,
    /// The moves. Those of a grid are legal, and the others have not been checked.
    pub moves: Vec<[Cell; 2]>,
    /// The cells that have a place in the order, each with its number. A list of moves has none.
    pub numbers: Vec<(u32, Cell)>,
}

impl Unfinished {
    /// Reads `text`, which may have titles. In a grid only consecutive numbers make a move, so there may
    /// be gaps. Among cells, a bar or an empty line breaks the chain.
    pub fn read(text: &str, expected: &Expectation) -> Result<Self, Misreading> {
        let mut store = Vec::new();
        let lines = lines::lines(text, &mut store);
        let is_title =
            |line: &Line| line.role == Role::Title && line.tokens.iter().any(|token| token.is_word());
        let body: Vec<Line> = lines
            .iter()
            .filter(|line| !is_title(line))
            .map(|&line| Line { role: if line.data() == 0 { Role::Empty } else { Role::Data }, ..line })
            .collect();
        let list = String::from_iter(body.iter().map(|line| line.text));
        if body.iter().all(|line| line.cells == 0) {
            let [as_written, in_fields] =
                [Rows::as_written, Rows::in_fields].map(|rows| Self::in_rows(&rows(&body), expected));
            return as_written.or_else(|fault| in_fields.map_err(|_| fault));
        }
        match parse_moves(&list) {
            Ok(moves) if moves.len() + 1 < body.iter().map(|line| line.cells).sum() => {
                Ok(Self { moves, ..Self::default() })
            }
            _ if count_by_one(body.iter().flat_map(|line| tokens::numbers(line.tokens))) => {
                Ok(Self::in_order(&body))
            }
            _ => Err(Misreading::Mixed),
        }
    }

    /// The beginning of a tour, if `text` is one walk of different cells, or one grid, and is no whole tour.
    pub fn unless_finished(text: &str, expected: &Expectation) -> Option<Self> {
        let unfinished = Self::read(text, expected).ok()?;
        let cells = HashSet::<Cell>::from_iter(unfinished.numbers.iter().map(|&(_, cell)| cell));
        let is_walk = unfinished.size.is_some()
            || (cells.len() == unfinished.numbers.len() && cells.len() == unfinished.moves.len() + 1);
        let is_unread =
            || Reader::new(expected.clone()).read_all(text).iter().all(|found| found.reading.is_err());
        let is_short = unfinished.size.is_none_or(|size| cells.len() + expected.holes.len() < size.area());
        (is_walk && is_short && is_unread()).then_some(unfinished)
    }

    fn in_order(lines: &[Line]) -> Self {
        let mut unfinished = Self::default();
        for paragraph in lines.split(|line| line.text.trim().is_empty()) {
            let tokens = Vec::from_iter(paragraph.iter().flat_map(|line| line.tokens).copied());
            for chain in tokens.split(|&token| token == Token::Bar) {
                // Moves that are written from and to repeat each cell.
                let mut cells = Vec::from_iter(tokens::cells(chain));
                cells.dedup();
                unfinished.moves.extend(cells.array_windows());
                unfinished.numbers.extend((unfinished.numbers.len() as u32 + 1..).zip(cells));
            }
        }
        unfinished
    }

    /// A rank with no number is a rank all the same, or the moves would be in the wrong place.
    fn in_rows(rows: &Rows, expected: &Expectation) -> Result<Self, Misreading> {
        let rows: Vec<&[Entry]> = rows.iter().map(|(row, _)| row).collect();
        let usual = rows.iter().find(|row| has_numbers(row)).ok_or(Misreading::Nothing)?.len();
        // A line of dashes is one entry, and is a rule.
        let ranks: Vec<&[Entry]> = rows.into_iter().filter(|row| row.len() > 1 || has_numbers(row)).collect();
        if let Some(row) = ranks.iter().position(|row| row.len() != usual) {
            return Err(Misreading::UnevenRow { row: row + 1, entries: ranks[row].len(), usual, word: None });
        }
        Self::in_grid(Grid::new(&ranks), expected).or_else(|fault| {
            let labels: Option<Vec<u32>> = ranks.iter().map(|row| row[0].number()).collect();
            if usual == 1 || !labels.is_some_and(|labels| count_by_one(labels.into_iter())) {
                return Err(fault);
            }
            Self::in_grid(Grid::new(&Vec::from_iter(ranks.iter().map(|row| &row[1..]))), expected)
        })
    }

    fn in_grid(grid: Grid, expected: &Expectation) -> Result<Self, Misreading> {
        let size = Size::new(grid.rows().len(), grid.width())?;
        if let Some(expected) = expected.size.filter(|&expected| expected != size) {
            return Err(Misreading::OtherSize { found: size, expected });
        }
        let numbers = Numbering::new(grid, size, &expected.holes).ok_or(Misreading::Unvisited)?.numbers();
        let (board, piece, mut moves) =
            (Board::rectangle(size).wrapped(expected.wrap), &expected.piece, Vec::new());
        for &[(before, from), (after, to)] in numbers.array_windows() {
            match after - before {
                0 => return Err(Misreading::Numbering(format!("{after} appears twice ({from} and {to})"))),
                1 if board.step_between(piece, from, to).is_none() => {
                    let steps = [before, after].map(|number| number as usize);
                    return Err(Fault::NotAMove { steps, cells: [from, to], piece: piece.clone() }.into());
                }
                1 => moves.push([from, to]),
                _ => {}
            }
        }
        Ok(Self { size: Some(size), moves, numbers })
    }
}
