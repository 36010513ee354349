//! The rows of a grid, in each of the ways that holes may be shown.

use super::lines::{Line, Role};
use super::tokens::{Token, scan};

const DELIMITERS: [char; 6] = [',', ';', '\t', '|', '│', '&'];

/// What a cell of a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Number(u32),
    /// A number at which a circuit starts.
    Starred(u32),
    /// A mark that is made for holes.
    Hole,
    /// Nothing, or a sign for nothing. It is a hole, or else a number has been lost.
    Blank,
}

impl Entry {
    #[inline]
    pub fn number(self) -> Option<u32> {
        match self {
            Self::Number(number) | Self::Starred(number) => Some(number),
            Self::Hole | Self::Blank => None,
        }
    }
}

/// Rows of entries, each with the text that it came from.
#[derive(Default)]
pub struct Rows<'a> {
    entries: Vec<Entry>,
    ends: Vec<(usize, &'a str)>,
}

impl<'a> Rows<'a> {
    /// A row for each line or, if there is only one, for each pair of brackets.
    pub fn as_written(lines: &[Line<'a>]) -> Self {
        let entries = Vec::with_capacity(lines.iter().map(|line| line.tokens.len()).sum());
        let mut rows = Self { entries, ends: Vec::with_capacity(lines.len()) };
        let is_one_line = lines.iter().filter(|line| line.numbers > 0).count() == 1;
        for line in in_grid(lines) {
            for row in line.tokens.split(|&token| is_one_line && token == Token::Close) {
                rows.push(row);
                rows.end(line.text);
            }
        }
        rows
    }

    /// The rows of a table, with a blank for each empty field. Those at the end may be left out.
    pub fn in_fields(lines: &[Line<'a>]) -> Self {
        // A row also ends at LaTeX's line break, and at a semicolon within MATLAB's brackets.
        let parts = |line: &Line<'a>| {
            line.text.split(if line.text.contains('[') && line.text.contains(';') { ";" } else { "\\\\" })
        };
        // A list in brackets has no empty fields.
        let delimiter =
            |row: &str| DELIMITERS.into_iter().find(|&sign| row.contains(sign) && !row.contains(']'));
        let texts: Vec<(&str, Option<char>)> =
            in_grid(lines).flat_map(parts).map(|row| (row, delimiter(row))).collect();
        let fields =
            |&(row, delimiter): &(&str, Option<char>)| delimiter.map_or(0, |sign| row.split(sign).count());
        let width = texts.iter().filter(|(row, _)| has_digit(row)).map(fields).max().unwrap_or(0);
        let (mut rows, mut tokens, mut room) = (Self::default(), Vec::new(), size(lines));
        for text @ &(row, delimiter) in &texts {
            for field in row.split(delimiter.unwrap_or('\n')) {
                tokens.clear();
                scan(field, &mut tokens);
                tokens.extend(
                    (delimiter.is_some() && field.trim().trim_matches('"').is_empty())
                        .then_some(Token::Blank),
                );
                rows.push(&tokens);
            }
            let left_out =
                if delimiter.is_some() && has_digit(row) { (width - fields(text)).min(room) } else { 0 };
            rows.entries.extend(std::iter::repeat_n(Entry::Blank, left_out));
            room -= left_out;
            rows.end(row);
        }
        rows
    }

    /// The rows with a blank for each gap in a column, if the numbers are lined up.
    pub fn in_columns(lines: &[Line<'a>]) -> Option<Self> {
        let texts: Vec<&str> = lines.iter().filter(|line| line.numbers > 0).map(|line| line.text).collect();
        // Words are only let into a prefix that all the rows share.
        let shared = |text: &&str| text.bytes().zip(texts[0].bytes()).take_while(|(a, b)| a == b).count();
        let prefix = &texts.first()?[..texts[0].floor_char_boundary(texts.iter().map(shared).min()?)];
        let prefix = prefix.rfind(' ').filter(|_| prefix.contains(char::is_alphabetic)).unwrap_or(0);
        let texts: Vec<Vec<char>> =
            texts.iter().map(|text| text[prefix..].trim_end().chars().collect()).collect();
        let mut is_filled = vec![false; texts.iter().map(Vec::len).max()? + 1];
        for text in &texts {
            is_filled.iter_mut().zip(text).for_each(|(is_filled, c)| *is_filled |= c.is_ascii_digit());
        }
        let edges: Vec<usize> =
            (1..is_filled.len()).filter(|&at| is_filled[at - 1] && !is_filled[at]).collect();
        (edges.len() * texts.len() <= size(lines)).then_some(())?;
        let (mut rows, mut tokens) = (Self::default(), Vec::new());
        for text in &texts {
            for (start, end) in [0].iter().chain(&edges).zip(&edges) {
                tokens.clear();
                scan(&String::from_iter(text.iter().take(*end).skip(*start)), &mut tokens);
                tokens.retain(|token| !matches!(token, Token::Bar | Token::Close));
                match tokens[..] {
                    [] => rows.push(&[Token::Blank]),
                    [Token::Number(_) | Token::Hole | Token::Blank | Token::X] | [Token::Star, _] => {
                        rows.push(&tokens)
                    }
                    _ => return None,
                }
            }
            rows.end("");
        }
        Some(rows)
    }

    #[inline]
    fn push(&mut self, tokens: &[Token]) {
        let mut is_starred = false;
        for &token in tokens {
            match token {
                Token::Number(number) if is_starred => self.entries.push(Entry::Starred(number)),
                Token::Number(number) => self.entries.push(Entry::Number(number)),
                Token::Hole => self.entries.push(Entry::Hole),
                Token::Blank | Token::X => self.entries.push(Entry::Blank),
                _ => {}
            }
            is_starred = token == Token::Star;
        }
    }

    fn end(&mut self, text: &'a str) {
        if self.ends.last().map_or(0, |&(end, _)| end) < self.entries.len() {
            self.ends.push((self.entries.len(), text));
        }
    }

    /// Whether the two have the same entries.
    pub fn are(&self, other: &Self) -> bool {
        self.iter().map(|(row, _)| row).eq(other.iter().map(|(row, _)| row))
    }

    /// Each row, none of them empty, with its text.
    pub fn iter(&self) -> impl Iterator<Item = (&[Entry], &'a str)> {
        self.ends
            .iter()
            .scan(0, |start, &(end, text)| Some((&self.entries[std::mem::replace(start, end)..end], text)))
    }
}

/// Those that may be rows. A title among them is taken for one if it has numbers.
fn in_grid<'a, 'b>(lines: &'b [Line<'a>]) -> impl Iterator<Item = &'b Line<'a>> {
    lines.iter().filter(|line| line.numbers > 0 || line.role == Role::Empty)
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The characters of the lines. No grid is taken to have more cells.
fn size(lines: &[Line]) -> usize {
    lines.iter().map(|line| line.text.len()).sum()
}

/// The fields of a line with their delimiters, if it has any, and otherwise its characters.
pub fn slots(text: &str) -> Vec<&str> {
    match DELIMITERS[..3].iter().find(|&&sign| text.contains(sign) && !text.trim().contains("  ")) {
        Some(&sign) => text.split_inclusive(sign).collect(),
        None => text.split_inclusive(|_| true).collect(),
    }
}
