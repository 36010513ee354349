//! The ways in which some tokens might be a numbered board, among titles, labels and sums.

use std::ops::Range;

use super::STRAYS;
use super::tokens::Token;

/// What a cell of a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Number(u32),
    /// A number at which a circuit starts.
    Starred(u32),
    Hole,
}

impl Entry {
    #[inline]
    pub fn number(self) -> Option<u32> {
        match self {
            Self::Number(number) | Self::Starred(number) => Some(number),
            Self::Hole => None,
        }
    }
}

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

    /// The grid less its first row, its last, or both, if they look like labels or sums.
    fn without_margin_rows(self, found: &mut dyn FnMut(Self)) {
        let (height, last) = (self.rows.len(), self.rows[self.rows.len() - 1]);
        // The corner above a column of labels may hold anything.
        let is_label = |row: &[Entry]| {
            let numbers = row.iter().copied().filter(|&entry| entry != Entry::Hole);
            numbers.clone().count() > 2 && are_labels(numbers.skip(1))
        };
        let sums = (0..self.width()).map(|column| is_sum(last[column], self.column(column).take(height - 1)));
        let is_sums = height > 2 && mostly(sums);
        for top in 0..=usize::from(is_label(self.rows[0])) {
            for bottom in height - usize::from(is_sums || is_label(last))..=height {
                if (1..height).contains(&bottom.saturating_sub(top)) {
                    found(Self { rows: &self.rows[top..bottom], ..self });
                }
            }
        }
    }

    /// The grid less some of its first columns, or its last, as far as they look like labels or sums.
    fn without_margin_columns(self, found: &mut dyn FnMut(Self)) {
        const MOST: usize = 10;
        let (width, is_tall) = (self.width(), self.rows.len() > 1);
        let is_label = |&column: &usize| are_labels(self.column(column));
        let most_left = (0..width).take(if is_tall { MOST } else { 1 }).take_while(is_label).count();
        let is_empty = |&column: &usize| self.column(column).all(|entry| entry == Entry::Hole);
        let filled = width - (0..width).rev().take_while(is_empty).count();
        let ends_in_sums = |left| {
            mostly(self.rows.iter().map(|row| is_sum(row[width - 1], row[left..width - 1].iter().copied())))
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

/// Labels count up or down by one, and a prefix common to all lines does not change.
fn are_labels(entries: impl Iterator<Item = Entry> + Clone) -> bool {
    let numbers = entries.map(|entry| entry.number().map(i64::from));
    let rise = |by: i64| numbers.clone().zip(numbers.clone().skip(1)).all(|(a, b)| a.map(|a| a + by) == b);
    rise(0) || (numbers.clone().all(|number| number.is_some()) && (rise(1) || rise(-1)))
}

fn is_sum(sum: Entry, terms: impl Iterator<Item = Entry>) -> bool {
    sum.number().map(u64::from) == Some(terms.filter_map(Entry::number).map(u64::from).sum())
}

/// A slip in a grid spoils one or two of its sums.
fn mostly(sums: impl ExactSizeIterator<Item = bool>) -> bool {
    let least = sums.len().div_ceil(2).max(2);
    sums.filter(|&is_right| is_right).count() >= least
}

/// A row whose length is not that of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {row} has {entries} entries, and the others have {usual}")]
pub struct UnevenRow {
    row: usize,
    entries: usize,
    usual: usize,
}

/// A line, or what is in one pair of brackets, that has entries.
#[derive(Clone, Copy)]
struct Row<'a> {
    entries: &'a [Entry],
    numbers: usize,
    has_words: bool,
}

/// The rows that each close with `end`. Their entries are put in `store`.
fn rows<'a>(tokens: &[Token], end: Token, store: &'a mut Vec<Entry>) -> Vec<Row<'a>> {
    store.clear();
    let mut outlines = Vec::with_capacity(16);
    for line in tokens.split(|&token| token == end) {
        let (start, mut holes, mut has_words, mut starred) = (store.len(), 0, false, false);
        for &token in line {
            match token {
                Token::Number(number) => {
                    store.push(if starred { Entry::Starred(number) } else { Entry::Number(number) })
                }
                Token::Hole => {
                    store.push(Entry::Hole);
                    holes += 1;
                }
                Token::Word => has_words = true,
                _ => {}
            }
            starred = token == Token::Star;
        }
        outlines.extend((store.len() > start).then_some((start..store.len(), holes, has_words)));
    }
    let row = |(span, holes, has_words): (Range<usize>, usize, bool)| Row {
        numbers: span.len() - holes,
        entries: &store[span],
        has_words,
    };
    outlines.into_iter().map(row).collect()
}

/// The first thing that `attempt` makes of the possible grids, which come the most likely first.
pub fn find_map<T>(
    tokens: &[Token],
    mut attempt: impl FnMut(Grid) -> Option<T>,
) -> Result<Option<T>, UnevenRow> {
    let mut store = Vec::with_capacity(tokens.len());
    let mut lines = rows(tokens, Token::LineEnd, &mut store);
    if lines.iter().filter(|row| row.numbers > 0).count() == 1 {
        lines = rows(tokens, Token::Close, &mut store);
    }
    let Some((body, usual)) = body(&lines) else { return Ok(None) };
    let outside: usize = lines[..body.start].iter().chain(&lines[body.end..]).map(|row| row.numbers).sum();
    check_lengths(if outside > 2 * usual + STRAYS { &lines } else { &lines[body.clone()] }, usual)?;

    let full = || lines[body.clone()].iter().filter(|row| row.entries.len() == usual);
    let keeping = |is_other: bool, keep: fn(&&Row) -> bool| -> Vec<&[Entry]> {
        full().filter(|_| is_other).filter(keep).map(|row| row.entries).collect()
    };
    // A line of dashes is a rule more often than a rank of holes, and a line with words may be a title.
    let selections = [
        keeping(true, |row| row.numbers > 0),
        keeping(full().any(|row| row.numbers == 0), |_| true),
        keeping(full().any(|row| row.has_words), |row| row.numbers > 0 && !row.has_words),
    ];
    let wholes = selections.iter().filter(|rows| !rows.is_empty()).map(|rows| Grid::new(rows));
    let mut grids: Vec<(Grid, Promise)> = wholes.map(|grid| (grid, grid.promise())).collect();
    for trim in [Grid::without_margin_rows, Grid::without_margin_columns] {
        if grids.iter().all(|&(_, promise)| promise != Promise::AddsUpAndIsFull) {
            (0..grids.len())
                .for_each(|place| trim(grids[place].0, &mut |grid| grids.push((grid, grid.promise()))));
        }
    }
    if grids.iter().all(|&(_, promise)| promise == Promise::None) {
        // What was taken for a title or a note may be a row with a slip in it.
        let is_near = |row: &&Row| {
            row.numbers > 2
                && row.entries.len().abs_diff(usual) == 1
                && !are_labels(row.entries.iter().copied())
        };
        let (above, below) =
            (lines[..body.start].last().filter(is_near), lines.get(body.end).filter(is_near));
        check_lengths(&lines[body.start - above.iter().len()..body.end + below.iter().len()], usual)?;
    }
    grids.sort_by_key(|&(_, promise)| promise == Promise::None);
    Ok(grids.into_iter().find_map(|(grid, _)| attempt(grid)))
}

/// The rows from the first to the last that has the usual length, and that length.
fn body(rows: &[Row]) -> Option<(Range<usize>, usize)> {
    let mut lengths: Vec<usize> =
        rows.iter().filter(|row| row.numbers > 0).map(|row| row.entries.len()).collect();
    lengths.sort_unstable();
    let usual = lengths.chunk_by(usize::eq).max_by_key(|run| run.len() * run[0])?[0];
    let is_usual = |row: &Row| row.entries.len() == usual && row.numbers > 0;
    Some((rows.iter().position(is_usual)?..rows.iter().rposition(is_usual)? + 1, usual))
}

fn check_lengths(rows: &[Row], usual: usize) -> Result<(), UnevenRow> {
    let mut lengths = (1..).zip(rows.iter().filter(|row| row.numbers > 0).map(|row| row.entries.len()));
    let Some((row, entries)) = lengths.find(|&(_, entries)| entries != usual) else { return Ok(()) };
    Err(UnevenRow { row, entries, usual })
}
