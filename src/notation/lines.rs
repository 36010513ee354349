//! Tells the lines that hold a tour from the titles round it.
//!
//! This is the only place where a line's numbers are let go. Those of any other line must be part
//! of a tour or its labels, or else the text is a fault.

use std::collections::HashMap;

use super::tokens::{Token, scan};

/// A title has no more numbers or cells than this in a row, and fewer before its first word.
/// It has no more than that in all, unless it is prose.
const MOST_IN_A_ROW: usize = 3;
pub const MOST_IN_A_TITLE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has no word, number or cell. It may be a rule, or a rank of holes.
    Empty,
    /// A title, a note, a header, a named sum, or a rank of a map of the board.
    Title,
    Data,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// With its line break.
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub role: Role,
    /// How many numbers and cells it has.
    pub numbers: usize,
    pub cells: usize,
}

/// The lines of `text`. Their tokens are put in `store`.
pub fn lines<'a>(text: &'a str, store: &'a mut Vec<Token>) -> Vec<Line<'a>> {
    store.clear();
    let mut outlines = Vec::with_capacity(16);
    for line in text.split_inclusive('\n') {
        let start = store.len();
        scan(line, store);
        outlines.push((line, start..store.len()));
    }
    let mut lines: Vec<Line> =
        outlines.into_iter().map(|(text, span)| Line::new(text, &store[span])).collect();
    let alike = |a: &Line, b: &Line| a.role == b.role && a.role == Role::Title;
    lines.chunk_by_mut(alike).filter(|titles| titles.len() > 2).for_each(find_steps);
    // A short row is no title for having the prefix that the other rows have.
    if lines.iter().any(|line| line.role == Role::Title && line.data() > 0) {
        let rows = lines.chunk_by_mut(|a, b| a.data() > 0 && b.data() > 0 && a.letters().eq(b.letters()));
        let rows = rows.filter(|rows| rows.iter().any(|row| row.role == Role::Data));
        rows.flatten().for_each(|row| row.role = Role::Data);
    }
    let maps = lines.chunk_by_mut(|a, b| a.is_map() && b.is_map()).filter(|map| map.len() > 1);
    maps.flatten().for_each(|rank| rank.role = Role::Title);
    lines
}

/// The lines without the titles above and below them.
pub fn body<'a>(lines: &'a [Line<'a>]) -> &'a [Line<'a>] {
    let is = |role: Role| move |line: &Line| line.role == role;
    let Some((first, last)) =
        lines.iter().position(is(Role::Data)).zip(lines.iter().rposition(is(Role::Data)))
    else {
        return &[];
    };
    let start = lines[..first].iter().rposition(is(Role::Title)).map_or(0, |title| title + 1);
    &lines[start..lines[last..].iter().position(is(Role::Title)).map_or(lines.len(), |title| last + title)]
}

/// A tour may be told a step a line, and each then looks like a title. But they all begin alike.
fn find_steps(titles: &mut [Line]) {
    let mut tallies: HashMap<&str, [usize; 2]> = HashMap::new();
    for line in titles.iter().filter(|line| line.data() > 0 && !line.is_field()) {
        let [lines, data] = tallies.entry(line.first_word()).or_default();
        (*lines, *data) = (*lines + 1, *data + line.data());
    }
    for line in titles.iter_mut().filter(|line| line.data() > 0) {
        if tallies.get(line.first_word()).is_some_and(|&[lines, data]| lines > 2 && data >= MOST_IN_A_TITLE) {
            line.role = Role::Data;
        }
    }
}

impl<'a> Line<'a> {
    #[inline]
    pub fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        let (mut line, mut words) = (Self { text, tokens, role: Role::Data, numbers: 0, cells: 0 }, 0);
        for &token in tokens {
            line.numbers += usize::from(matches!(token, Token::Number(_)));
            line.cells += usize::from(matches!(token, Token::Cell(_)));
            words += usize::from(token.is_word());
        }
        let is_brief = |run: &[Token]| run.iter().filter(|token| token.is_datum()).count() <= MOST_IN_A_ROW;
        let is_title = || {
            let opening = tokens.iter().take_while(|token| !token.is_word()).filter(|token| token.is_datum());
            let is_sparse =
                opening.count() < MOST_IN_A_ROW && tokens.split(|token| token.is_word()).all(is_brief);
            (line.data() <= MOST_IN_A_TITLE.max(words / 2) && is_sparse) || line.is_field()
        };
        line.role = match (words, line.data()) {
            (0, 0) => Role::Empty,
            (1.., _) if is_title() => Role::Title,
            _ => Role::Data,
        };
        line
    }

    /// How many numbers and cells it has.
    pub fn data(&self) -> usize {
        self.numbers + self.cells
    }

    fn letters(&self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|c| c.is_alphabetic())
    }

    /// Its first word of two letters or more that has no digit, or else nothing.
    pub fn first_word(&self) -> &'a str {
        let mut words = self.text.split(|c: char| !c.is_alphanumeric() && c != '_');
        words
            .find(|word| word.chars().nth(1).is_some() && !word.contains(|c: char| c.is_ascii_digit()))
            .unwrap_or("")
    }

    /// Whether it begins by naming some sums, or another of the lists that `show` and `identify` print.
    fn is_field(&self) -> bool {
        let word = self.first_word().to_ascii_lowercase();
        let is_sums = matches!(word.rsplit('_').next(), Some("sum" | "sums" | "total" | "totals"));
        self.tokens[0] == Token::Word
            && (self.numbers == 0 || self.cells == 0)
            && (is_sums || ["circuit_lengths", "holes", "fixed_by"].contains(&&word[..]))
    }

    /// Whether it could be a rank of a map with 0 for each cell, as in `-00-`.
    fn is_map(&self) -> bool {
        let marks = self.text.trim_ascii();
        marks.len() > 2 && marks.bytes().all(|mark| b"0-.#".contains(&mark)) && marks.contains('0')
    }
}
