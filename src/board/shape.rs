//! Boards drawn as maps of `.` cells and `#` holes.

use std::collections::BTreeSet;

use super::{Board, BoardError, Size};
use crate::words::join;

const CELL: char = '.';
const HOLE: char = '#';

/// A line of the map's text, without its separators.
struct Line {
    number: usize,
    marks: Vec<char>,
}

impl Line {
    fn is_rank(&self) -> bool {
        self.marks.iter().all(|&mark| mark == CELL || mark == HOLE)
    }

    /// Whether it can be seen not to be a rank, in any marks, of a map with so many `files`.
    fn is_title(&self, files: usize) -> bool {
        let (marks, text) = (&self.marks, String::from_iter(&self.marks));
        let letters = BTreeSet::from_iter(marks.iter().filter(|mark| mark.is_alphabetic()));
        // Maps that are drawn in letters have three at most: for a cell, a hole and a start.
        let has_words = letters.len() > 3 || (letters.len() == 3 && marks.len() != files);
        let is_rule = marks.len() != files && marks.iter().all(|&mark| "+-=`─".contains(mark));
        let labels_files = [0, 1].iter().any(|&first| text == join(first..first + files, ""));
        let ours = marks.iter().filter(|&&mark| mark == CELL || mark == HOLE).count();
        (has_words && 2 * ours <= files.max(2)) || is_rule || labels_files || text.parse::<Size>().is_ok()
    }
}

impl Board {
    /// Reads a map with the top rank first.
    ///
    /// Spaces, commas, semicolons, bars and quotes between the marks mean nothing. Nor do empty
    /// lines, or titles, rules and file labels above and below the map. Any other line is a rank.
    ///
    /// ```
    /// let board = tourcat::board::Board::from_shape("A notch\n. . #\n. . .\n")?;
    /// assert_eq!(board.to_string(), "2x3 without c2");
    /// # Ok::<(), tourcat::board::BoardError>(())
    /// ```
    pub fn from_shape(map: &str) -> Result<Self, BoardError> {
        let is_mark = |c: &char| !c.is_whitespace() && !",;|\"".contains(*c);
        let lines: Vec<Line> = (1..)
            .zip(map.replace("\r\n", "\n").split(['\n', '\r']))
            .map(|(number, line)| Line { number, marks: line.chars().filter(is_mark).collect() })
            .filter(|line| !line.marks.is_empty())
            .collect();
        let model = lines.iter().find(|line| line.is_rank()).or(lines.get(lines.len() / 2));
        let files = model.ok_or(BoardError::EmptyShape)?.marks.len();
        let is_meant = |line: &Line| !line.is_title(files);
        let first = lines.iter().position(is_meant).ok_or(BoardError::EmptyShape)?;
        let ranks = &lines[first..=lines.iter().rposition(is_meant).unwrap_or(first)];

        if let Some(stray) = ranks.iter().find(|line| !line.is_rank()) {
            const NAMED: usize = 12;
            let marks = BTreeSet::from_iter(ranks.iter().flat_map(|line| &line.marks));
            let marks = join(marks.iter().take(NAMED).map(|mark| format!("{mark:?}")), " ");
            return Err(BoardError::ShapeMarks { line: stray.number, marks });
        }
        if let Some(uneven) = ranks.iter().find(|line| line.marks.len() != files) {
            return Err(BoardError::ShapeWidth { line: uneven.number, marks: uneven.marks.len(), files });
        }
        let size = Size::new(ranks.len(), files)?;
        let marks = ranks.iter().flat_map(|line| &line.marks);
        let holes = size.reading_order().zip(marks).filter(|&(_, &mark)| mark == HOLE);
        Self::rectangle(size).without(holes.map(|(cell, _)| cell))
    }
}
