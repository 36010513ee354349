//! Boards as text.

use std::fmt::{NumBuffer, Write};

use crate::board::{Cell, Size, push_file_name};
use crate::family::Kind;
use crate::tour::Tour;

/// The tour as a board numbered from 1, with a dash for each hole. A pseudotour's circuits are
/// numbered one after another, and a star marks the start of each.
///
/// ```
/// use tourcat::{Family, Kind, Tour};
/// let family = Family::knight("3x4".parse()?, Kind::Open);
/// let tour = Tour::parse(&family, "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1")?;
/// assert_eq!(
///     tourcat::notation::numbered_board(&tour),
///     "3 |  1  4  7 10\n\
///      2 |  8 11  2  5\n\
///      1 |  3  6  9 12\n     \
///           a  b  c  d\n"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn numbered_board(tour: &Tour) -> String {
    let starts: Vec<Cell> =
        tour.circuits().filter(|_| tour.kind() == Kind::Pseudo).map(|circuit| circuit[0]).collect();
    let width = tour.cells().len().to_string().len() + usize::from(!starts.is_empty());
    grid(tour.size(), width, |cell, text| match tour.place(cell) {
        Some(place) => {
            text.push_str(if starts.get(tour.circuit_of(cell)) == Some(&cell) { "*" } else { "" });
            text.push_str((place + 1).format_into(&mut NumBuffer::new()));
        }
        None => text.push('-'),
    })
}

/// A board with its ranks and files labelled. `entry` writes at most `width` characters for a cell.
pub fn grid(size: Size, width: usize, entry: impl Fn(Cell, &mut String)) -> String {
    let (mut text, mut field) = (String::new(), String::new());
    push_file_name(size.files() - 1, &mut field);
    let (width, margin) = (width.max(field.len()), size.ranks().to_string().len());
    let mut push = |text: &mut String, write: &dyn Fn(&mut String)| {
        field.clear();
        write(&mut field);
        text.extend(std::iter::repeat_n(' ', 1 + width.saturating_sub(field.len())));
        text.push_str(&field);
    };
    for rank in (0..size.ranks()).rev() {
        let _ = write!(text, "{:>margin$} |", rank + 1);
        size.rank_cells(rank).for_each(|cell| push(&mut text, &|field| entry(cell, field)));
        text.push('\n');
    }
    text.extend(std::iter::repeat_n(' ', margin + 2));
    (0..size.files()).for_each(|file| push(&mut text, &|field| push_file_name(file, field)));
    text + "\n"
}
