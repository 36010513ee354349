//! The places at which a text may be cut between one tour and the next.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::lines::{Line, MOST_IN_A_TITLE, Role, lines};
use super::margins::count_by_one;
use super::rows::slots;
use super::tokens::Token;

/// Some whole lines of a text, or some columns of them.
#[derive(Clone, Debug)]
pub struct Passage<'a> {
    /// The number of the first, from 1.
    pub(super) line: usize,
    pub(super) text: Cow<'a, str>,
    /// Whether it is all of the text.
    pub(super) is_whole: bool,
}

/// Some whole lines within a text.
#[derive(Clone, Debug)]
pub struct Span {
    /// How many lines are before them.
    pub skipped: usize,
    pub bytes: Range<usize>,
}

impl Span {
    pub fn of<'a>(&self, text: &'a str, first_line: usize) -> Passage<'a> {
        Passage { line: first_line + self.skipped, text: text[self.bytes.clone()].into(), is_whole: false }
    }

    /// From this to the end of a `later` one.
    pub fn through(&self, later: &Self) -> Self {
        Self { skipped: self.skipped, bytes: self.bytes.start..later.bytes.end }
    }
}

/// A way to cut between lines. Every line that has a number or a cell is in just one span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// At blank lines, and at a spreadsheet's empty rows.
    Paragraphs,
    Titles,
    Rules,
    /// Where a line has another length than the one before, or mostly repeats what has been seen.
    Changes,
    /// At every line, but for those between short ones.
    Lines,
}

impl Cut {
    /// From the surest to the least sure.
    pub const ALL: [Self; 5] = [Self::Paragraphs, Self::Titles, Self::Rules, Self::Changes, Self::Lines];

    /// The spans of `text`. A heading that is only numbers stays with what follows it.
    pub fn spans(self, text: &str) -> impl Iterator<Item = Span> + Send {
        let mut store = Vec::new();
        let lines =
            if matches!(self, Self::Paragraphs | Self::Lines) { Vec::new() } else { lines(text, &mut store) };
        let (mut seen, mut before) = (HashSet::new(), 0);
        let mut begins = lines
            .iter()
            .map(|line| self.begins_at(line, &mut seen, &mut before))
            .collect::<Vec<_>>()
            .into_iter();
        let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
        let mut each = (text.split_inclusive('\n').enumerate())
            .scan((0, false), move |(at, was_short), (skipped, line)| {
                let begins = match self {
                    Self::Paragraphs | Self::Lines if is_blank(line) => None,
                    Self::Paragraphs => Some(false),
                    Self::Lines => {
                        let is_short = digit_runs(line).nth(MOST_IN_A_TITLE).is_none();
                        Some(!(std::mem::replace(was_short, is_short) && is_short))
                    }
                    _ => begins.next()?,
                };
                *at += line.len();
                Some((Span { skipped, bytes: *at - line.len()..*at }, begins))
            })
            .peekable();
        let mut spans = std::iter::from_fn(move || {
            let (first, _) = each.find(|(_, begins)| begins.is_some())?;
            let rest = std::iter::from_fn(|| each.next_if(|(_, begins)| *begins == Some(false)));
            Some(rest.last().map_or(first.clone(), |(last, _)| first.through(&last)))
        });
        std::iter::from_fn(move || {
            let first = spans.next()?;
            let headed = is_heading(&text[first.bytes.clone()]).then(|| spans.next()).flatten();
            Some(headed.map_or(first.clone(), |next| first.through(&next)))
        })
    }

    /// Whether a line begins a span, unless it lies between two. `seen` and `before` are what the
    /// span has had so far, and how much its last line had.
    fn begins_at(self, line: &Line, seen: &mut HashSet<Token>, before: &mut usize) -> Option<bool> {
        let data = || line.tokens.iter().copied().filter(|token| token.is_datum());
        match (self, line.role) {
            (Self::Titles, Role::Title) | (Self::Rules, Role::Empty) => None,
            (Self::Changes, Role::Data) => {
                let length = line.data()
                    + line.tokens.iter().filter(|token| matches!(token, Token::Hole | Token::Blank)).count();
                let begins = std::mem::replace(before, length) != length
                    || 2 * data().filter(|datum| seen.contains(datum)).count() > line.data();
                if begins {
                    *seen = HashSet::new();
                }
                seen.extend(data());
                Some(begins)
            }
            _ => Some(false),
        }
    }
}

fn digit_runs(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

/// Whether a text is one line that numbers a tour, or the files of its grid.
fn is_heading(text: &str) -> bool {
    let numbers = digit_runs(text).map(|digits| digits.parse().unwrap_or(u32::MAX));
    !text.contains(char::is_alphabetic)
        && !text.trim_end().contains('\n')
        && count_by_one(numbers.clone())
        && matches!((numbers.clone().count(), numbers.min()), (1, _) | (3.., Some(0 | 1)))
}

/// The blocks that stand side by side: they are parted by wider gaps than their own columns are.
pub fn blocks<'a>(passage: &Passage) -> Vec<Passage<'a>> {
    let mut store = Vec::new();
    let lines = lines(&passage.text, &mut store);
    let rows: Vec<Vec<&str>> = lines
        .iter()
        .map(|line| if line.role == Role::Data { slots(line.text.trim_end()) } else { Vec::new() })
        .collect();
    let mut is_filled = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        is_filled
            .iter_mut()
            .zip(row)
            .for_each(|(is_filled, slot)| *is_filled |= slot.contains(char::is_alphanumeric));
    }
    // Each stretch of empty slots between filled ones, with where it ends.
    let stretches = is_filled.chunk_by(bool::eq).scan(0, |end, run| {
        *end += run.len();
        Some((run[0], run.len(), *end))
    });
    let gaps: Vec<(usize, usize)> = stretches
        .filter(|&(filled, width, end)| !filled && end > width && end < is_filled.len())
        .map(|(_, width, end)| (width, end))
        .collect();
    let widest = gaps.iter().map(|&(width, _)| width).max().unwrap_or(0);
    let is_gutter = |&&(width, _): &&(usize, usize)| width == widest || (width + 1 == widest && width > 2);
    let edges = Vec::from_iter(
        [0].into_iter()
            .chain(gaps.iter().filter(is_gutter).map(|&(width, end)| end - width))
            .chain([usize::MAX]),
    );
    let block = |&[left, right]: &[usize; 2]| {
        let text = rows
            .iter()
            .flat_map(|row| row[left.min(row.len())..right.min(row.len())].iter().copied().chain(["\n"]));
        Passage { line: passage.line, text: String::from_iter(text).into(), is_whole: false }
    };
    let is_tall = rows.iter().filter(|row| !row.is_empty()).count() > 1;
    edges
        .array_windows()
        .filter(|_| is_tall && (edges.len() - 1) * rows.len() <= passage.text.len())
        .map(block)
        .collect()
}
