//! The ways in which some rows might be a numbered board, among labels and sums.
//!
//! A row or a column is left out only if its numbers show it to be one of those.

use super::rows::Entry;
use super::tokens::VACANT;

/// Some columns of some rows, from the top left. It is not empty.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    rows: &'a [&'a [Entry]],
    left: usize,
    right: usize,
}

impl<'a> Grid<'a> {
    /// The whole of some rows of one length.
    pub fn new(rows: &'a [&'a [Entry]]) -> Self {
        Self { rows, left: 0, right: rows[0].len() }
    }

    pub fn rows(self) -> impl ExactSizeIterator<Item = &'a [Entry]> + Clone {
        self.rows.iter().map(move |row| &row[self.left..self.right])
    }

    pub fn width(self) -> usize {
        self.right - self.left
    }

    fn column(self, column: usize) -> impl Iterator<Item = Entry> + Clone {
        self.rows.iter().map(move |row| row[column])
    }

    /// A board's numbers count up from 0 or 1, so their sum tells the likely grids.
    fn promise(self) -> Promise {
        let (mut count, mut most, mut sum) = (0, 0, 0);
        for number in self.rows().flatten().filter_map(|entry| entry.number()).map(u64::from) {
            (count, most, sum) = (count + 1, most.max(number), sum + number);
        }
        match (most == count || most + 1 == count) && 2 * sum == most * (most + 1) {
            true if count == (self.rows.len() * self.width()) as u64 => Promise::AddsUpAndIsFull,
            true => Promise::AddsUp,
            false => Promise::None,
        }
    }

    /// The grid less its first row, its last, or both, if they are labels or sums.
    fn without_margin_rows(self, found: &mut dyn FnMut(Self)) {
        let (height, (last, above)) = (self.rows.len(), self.rows.split_last().expect("a grid has a row"));
        let has_header = height > 1 && labels_files(self.rows[0], self.rows[1]);
        let has_footer = height > 1 && is_footer(last, above);
        for top in 0..=usize::from(has_header) {
            for bottom in height - usize::from(has_footer)..=height {
                if (1..height).contains(&bottom.saturating_sub(top)) {
                    found(Self { rows: &self.rows[top..bottom], ..self });
                }
            }
        }
    }

    /// The grid less some of its first columns, or its last, as far as they are labels or sums.
    fn without_margin_columns(self, found: &mut dyn FnMut(Self)) {
        const MOST: usize = 10;
        let (width, is_tall) = (self.width(), self.rows.len() > 1);
        let is_label = |&column: &usize| labels_ranks(self.column(column));
        let most_left = (0..width).take(if is_tall { MOST } else { 1 }).take_while(is_label).count();
        let is_empty = |&column: &usize| self.column(column).all(|entry| entry.number().is_none());
        let filled = width - (0..width).rev().take_while(is_empty).count();
        let ends_in_sums = |left| {
            let is_sum = |row: &&[Entry]| {
                row[width - 1].number().map(u64::from) == Some(sum(row[left..width - 1].iter().copied()))
            };
            mostly(self.rows.iter().copied().filter(is_sum).count(), self.rows.len())
        };
        for right in [width, filled.min(width - 1)] {
            for left in (0..=most_left).filter(|&left| left < right && right - left < width) {
                if right == width || (is_tall && (is_label(&right) || ends_in_sums(left))) {
                    found(Self { left, right, ..self });
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Promise {
    AddsUpAndIsFull,
    AddsUp,
    None,
}

/// Whether numbers go up by one, or down.
pub fn count_by_one(numbers: impl Iterator<Item = u32> + Clone) -> bool {
    let pairs = || numbers.clone().zip(numbers.clone().skip(1));
    pairs().all(|(a, b)| a.checked_add(1) == Some(b)) || pairs().all(|(a, b)| b.checked_add(1) == Some(a))
}

/// Whether a column counts the rows, or is the same all down, as a border or a prefix is. One of 0 or
/// of -1 is a file that was not visited.
fn labels_ranks(column: impl Iterator<Item = Entry> + Clone) -> bool {
    let mut numbers = column.map(Entry::number);
    let first = numbers.clone().next().flatten();
    match numbers.clone().all(|number| number == first) {
        true => !matches!(first, Some(0 | VACANT)),
        false => count_by_one(numbers.clone().flatten()) && numbers.all(|number| number.is_some()),
    }
}

/// Whether a row counts the files of its `neighbour` from 0 or 1, after any prefix that they share.
fn labels_files(row: &[Entry], neighbour: &[Entry]) -> bool {
    let are_labels = |row: &[Entry]| {
        let numbers = row.iter().filter_map(|entry| entry.number());
        count_by_one(numbers.clone()) && numbers.clone().count() > 1 && numbers.min() <= Some(1)
    };
    let shared = row.iter().zip(neighbour).take_while(|(a, b)| a == b).count();
    let has_corner = shared > 0 || row[0] == Entry::Number(0);
    row.len() + 3 >= neighbour.len() && (are_labels(row) || (has_corner && are_labels(&row[shared.max(1)..])))
}

/// Whether a row labels the files of those `above` it, or sums them.
fn is_footer(row: &[Entry], above: &[&[Entry]]) -> bool {
    let Some(&neighbour) = above.last() else { return false };
    let sums_up = |body: &[&[Entry]]| {
        let column = |column: usize| sum(body.iter().filter_map(|row| row.get(column).copied()));
        let mut sums: Vec<u64> = (0..neighbour.len()).map(column).collect();
        sums.sort_unstable();
        let right = row
            .iter()
            .filter_map(|entry| entry.number())
            .filter(|&sum| sums.binary_search(&sum.into()).is_ok());
        body.len() > 1 && mostly(right.count(), row.len())
    };
    labels_files(row, neighbour)
        || sums_up(above)
        || (labels_files(above[0], neighbour) && sums_up(&above[1..]))
}

fn sum(terms: impl Iterator<Item = Entry>) -> u64 {
    terms.filter_map(Entry::number).map(u64::from).sum()
}

/// A slip in a grid spoils one or two of its sums.
fn mostly(right: usize, sums: usize) -> bool {
    right >= sums.div_ceil(2).max(2)
}

/// A row whose length is not that of the others, by its place among those with numbers.
pub struct Uneven {
    pub row: usize,
    pub usual: usize,
}

pub fn has_numbers(row: &[Entry]) -> bool {
    row.iter().any(|entry| entry.number().is_some())
}

/// The first thing that `attempt` makes of the possible grids, which come the most likely first.
pub fn find_map<T>(
    rows: &[&[Entry]],
    mut attempt: impl FnMut(Grid) -> Option<T>,
) -> Result<Option<T>, Uneven> {
    let numbered: Vec<&[Entry]> = rows.iter().copied().filter(|row| has_numbers(row)).collect();
    let mut lengths: Vec<usize> = numbered.iter().map(|row| row.len()).collect();
    lengths.sort_unstable();
    let Some(&[usual, ..]) = lengths.chunk_by(usize::eq).max_by_key(|run| run.len() * run[0]) else {
        return Ok(None);
    };
    // Labels and sums may lack the corners.
    let top = usize::from(numbered[0].len() != usual && labels_files(numbered[0], numbered[1]));
    let mut body = &numbered[top..];
    for _ in 0..2 {
        if let [above @ .., last] = body
            && last.len() != usual
            && is_footer(last, above)
        {
            body = above;
        }
    }
    if let Some(row) = body.iter().position(|row| row.len() != usual) {
        return Err(Uneven { row: top + row, usual });
    }
    // A line of dashes is a rule more often than a rank of holes.
    let is_rank = |row: &&[Entry]| row.len() == usual;
    let with_holes: Vec<&[Entry]> =
        rows.iter().copied().filter(|_| rows.len() > numbered.len()).filter(is_rank).collect();
    let wholes = [body].into_iter().chain((with_holes.len() > body.len()).then_some(&with_holes[..]));
    let mut grids: Vec<(Grid, Promise)> = wholes.map(Grid::new).map(|grid| (grid, grid.promise())).collect();
    for trim in [Grid::without_margin_rows, Grid::without_margin_columns] {
        if grids.iter().all(|&(_, promise)| promise != Promise::AddsUpAndIsFull) {
            (0..grids.len())
                .for_each(|place| trim(grids[place].0, &mut |grid| grids.push((grid, grid.promise()))));
        }
    }
    grids.sort_by_key(|&(_, promise)| promise == Promise::None);
    Ok(grids.into_iter().find_map(|(grid, _)| attempt(grid)))
}
