//! Boards drawn as maps of `.` cells and `#` holes.

use super::{Board, BoardError, Size};

impl Board {
    /// Reads a map with the top rank first.
    ///
    /// Spaces, commas, semicolons, bars and quotes between the marks mean nothing. Nor do empty
    /// lines, or lines of words above and below the map.
    ///
    /// ```
    /// let board = tourcat::board::Board::from_shape("A notch\n. . #\n. . .\n")?;
    /// assert_eq!(board.to_string(), "2x3 without c2");
    /// # Ok::<(), tourcat::board::BoardError>(())
    /// ```
    pub fn from_shape(map: &str) -> Result<Self, BoardError> {
        let is_mark = |c: &char| matches!(c, '.' | '#');
        let lines: Vec<(usize, Vec<char>)> = (1..)
            .zip(map.replace("\r\n", "\n").split(['\n', '\r']))
            .map(|(number, line)| {
                let kept = line.chars().filter(|&c| !c.is_whitespace() && !",;|\"".contains(c));
                (number, kept.collect::<Vec<_>>())
            })
            .filter(|(_, line)| !line.is_empty())
            .collect();
        // A rank with a slip or a note in it, or with other signs for its holes, must not pass for a title.
        let is_rank = |(_, line): &(usize, Vec<char>)| {
            let dots = line.strip_suffix(&['.']).unwrap_or(line).iter().filter(|&&c| c == '.').count();
            line.iter().all(is_mark)
                || dots >= 2
                || line.starts_with(&['.'])
                || (line.len() > 2 && line.iter().all(|&c| c == line[0] && c.is_alphanumeric()))
        };
        let first = lines.iter().position(is_rank).ok_or(BoardError::EmptyShape)?;
        let ranks = &lines[first..=lines.iter().rposition(is_rank).unwrap_or(first)];

        let files = ranks[0].1.len();
        for (line, marks) in ranks {
            let fault = match marks.iter().find(|c| !is_mark(c)) {
                Some(stray) => format!("has {stray:?}"),
                None if marks.len() != files => {
                    format!("has {} marks and the first has {files}", marks.len())
                }
                None => continue,
            };
            return Err(BoardError::ShapeLine { line: *line, fault });
        }
        let size = Size::new(ranks.len(), files)?;
        let marks = ranks.iter().flat_map(|(_, marks)| marks);
        let holes = size.reading_order().zip(marks).filter(|&(_, &mark)| mark == '#');
        Self::rectangle(size).without(holes.map(|(cell, _)| cell))
    }
}
