//! A family as named fields of text, for catalogues and data files.

use std::error::Error;
use std::str::FromStr;

use super::{Ends, Family, FamilyError, Kind, Restrictions};
use crate::board::{Board, Cell, Piece};
use crate::words::{chains, join};

type Failure = Box<dyn Error + Send + Sync>;

impl Family {
    /// Each field with its value, where it has one.
    pub fn fields(&self) -> [(&'static str, Option<String>); 11] {
        let text = |value: &dyn ToString| Some(value.to_string());
        let list = |moves: &[[Cell; 2]]| {
            (!moves.is_empty()).then(|| join(moves.iter().map(|cells| join(cells, "-")), ","))
        };
        [
            ("board", text(&self.board.size())),
            ("holes", Some(join(self.board.holes(), ",")).filter(|holes| !holes.is_empty())),
            ("wrap", text(&self.board.wrap())),
            ("piece", text(&self.piece)),
            ("kind", text(&self.kind)),
            ("from_cell", self.ends.from.and_then(|cell| text(&cell))),
            ("to_cell", self.ends.to.and_then(|cell| text(&cell))),
            ("symmetric", self.symmetric.and_then(|symmetric| text(&symmetric))),
            ("pattern", self.pattern.and_then(|pattern| text(&pattern))),
            ("with_moves", list(self.restrictions.required())),
            ("without_moves", list(self.restrictions.forbidden())),
        ]
    }

    /// Undoes [`fields`](Self::fields). A field that is missing or empty has its default.
    pub fn from_fields(field: impl Fn(&str) -> Option<String>) -> Result<Self, Failure> {
        fn parse<T: FromStr<Err: Into<Failure>>>(text: Option<String>) -> Result<Option<T>, Failure> {
            text.filter(|text| !text.is_empty()).map(|text| text.parse().map_err(Into::into)).transpose()
        }
        let holes: Result<Vec<_>, _> =
            field("holes").unwrap_or_default().split_terminator(',').map(str::parse).collect();
        let board = Board::rectangle(parse(field("board"))?.ok_or("it names no board")?);
        let board = board.wrapped(parse(field("wrap"))?.unwrap_or_default()).without(holes?)?;
        let piece = parse(field("piece"))?.unwrap_or_else(Piece::knight);
        let family = Self::new(board, piece, parse(field("kind"))?.unwrap_or(Kind::Closed));
        let family =
            family.with_ends(Ends { from: parse(field("from_cell"))?, to: parse(field("to_cell"))? })?;
        let moves = |name: &str| parse_moves(&field(name).unwrap_or_default());
        let family =
            family.with_restrictions(Restrictions::new(moves("with_moves")?, moves("without_moves")?))?;
        Ok(family.with_symmetry(parse(field("symmetric"))?).with_pattern(parse(field("pattern"))?)?)
    }
}

/// The moves of a list such as `b1-c3,d4-f5-e7`.
pub fn parse_moves(list: &str) -> Result<Vec<[Cell; 2]>, FamilyError> {
    chains(list, |name| name.parse().ok()).map_err(FamilyError::MoveList)
}
