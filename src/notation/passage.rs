//! Finds where each tour begins and ends in text that may hold many.
//!
//! A tour is a line, or a paragraph, or else the whole text, and which it is shows in what can be read.

use std::collections::HashSet;

use super::tokens::Token;
use super::{Misreading, Reader, Reading, without_markup};

/// Some whole lines of a text.
#[derive(Clone, Copy, Debug)]
pub struct Passage<'a> {
    /// The number of the first, from 1.
    line: usize,
    text: &'a str,
    /// Whether it is all of the text, which is never passed over as a title.
    is_whole: bool,
}

/// A tour, or what was meant for one.
#[derive(Clone, Debug)]
pub struct Found {
    /// The line on which it begins.
    pub line: usize,
    /// The tour, or its fault.
    pub reading: Result<Reading, Misreading>,
}

/// So many lines or paragraphs at the start are read to learn the layout.
const SAMPLE: usize = 30;

impl<'a> Passage<'a> {
    fn lines(self) -> impl Iterator<Item = Self> {
        (self.line..).zip(self.text.split_inclusive('\n')).map(|(line, text)| Self {
            line,
            text,
            is_whole: false,
        })
    }

    fn is_longer_than(self, lines: usize) -> bool {
        self.lines().nth(lines).is_some()
    }

    /// The stretches between lines that are blank, or that are a spreadsheet's empty rows.
    fn paragraphs(self) -> impl Iterator<Item = Self> {
        self.between(|line| line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"')))
    }

    /// The stretches between rules and titles: lines with no digit, or more letters than digits.
    fn sections(self) -> impl Iterator<Item = Self> {
        self.between(|line| {
            line.bytes().filter(u8::is_ascii_digit).count()
                < line.bytes().filter(u8::is_ascii_alphabetic).count().max(1)
        })
    }

    /// Grids with nothing between them: the next begins at a line whose numbers have mostly been seen.
    fn stacked(self) -> impl Iterator<Item = Self> {
        let (mut lines, mut at) = (self.lines().peekable(), 0);
        std::iter::from_fn(move || {
            let (line, start, mut seen) = (lines.peek()?.line, at, HashSet::new());
            let mut is_new = |row: &Self| {
                let numbers =
                    row.text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
                let balance: isize =
                    numbers.clone().map(|number| if seen.contains(number) { -1 } else { 1 }).sum();
                seen.extend(numbers);
                balance >= 0
            };
            while let Some(row) = lines.next_if(&mut is_new) {
                at += row.text.len();
            }
            Some(Self { line, text: &self.text[start..at], is_whole: false })
        })
    }

    fn between(self, is_gap: fn(&str) -> bool) -> impl Iterator<Item = Self> {
        let (mut lines, mut at) = (self.lines().peekable(), 0);
        std::iter::from_fn(move || {
            while let Some(gap) = lines.next_if(|line| is_gap(line.text)) {
                at += gap.text.len();
            }
            let (line, start) = (lines.peek()?.line, at);
            while let Some(filled) = lines.next_if(|line| !is_gap(line.text)) {
                at += filled.text.len();
            }
            Some(Self { line, text: &self.text[start..at], is_whole: false })
        })
    }
}

impl Reader {
    /// Every tour in `text`, and every fault. There is at least one or the other.
    pub fn read_all(&mut self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        for passage in self.passages(&without_markup(text)) {
            self.read_passage(passage, &mut found);
        }
        found
    }

    /// Cuts `text`, which is [`without_markup`], into passages that can be read apart.
    pub fn passages<'a>(&self, text: &'a str) -> impl Iterator<Item = Passage<'a>> + Send + use<'a> {
        let (whole, mut reader) = (Passage { line: 1, text, is_whole: true }, self.clone());
        let mut parts = whole.paragraphs().flat_map(move |paragraph| {
            let is_list = paragraph.is_longer_than(SAMPLE) && reader.sample(paragraph.lines()).0 >= 2;
            paragraph
                .lines()
                .take(if is_list { usize::MAX } else { 0 })
                .chain((!is_list).then_some(paragraph))
        });
        let first: Vec<Passage> = parts.by_ref().take(SAMPLE).collect();
        let is_one = self.clone().is_one_tour(text, &first);
        is_one.then_some(whole).into_iter().chain(first.into_iter().chain(parts).take_while(move |_| !is_one))
    }

    /// One tour may have blank lines within it, and then at most one of its first parts is itself a tour.
    fn is_one_tour(&mut self, text: &str, parts: &[Passage]) -> bool {
        match self.sample(parts.iter().copied()) {
            (2.., _) | (1, 0) => false,
            (1, _) => self.read(text).is_ok_and(|all| {
                !parts.iter().any(|part| self.read(part.text).is_ok_and(|part| part.tour == all.tour))
            }),
            _ if parts.iter().filter(|part| self.read(part.text).is_err() && self.has_slip).count() > 1 => {
                false
            }
            (_, faults) => {
                faults < 2 || self.read(text).is_ok() || !parts.iter().any(|part| part.is_longer_than(1))
            }
        }
    }

    /// Appends what one of the [`passages`](Self::passages) holds.
    pub fn read_passage(&mut self, passage: Passage, found: &mut Vec<Found>) {
        let reading = self.read(passage.text);
        let (is_prose, has_words) = (self.was_prose(&reading), self.tokens.contains(&Token::Word));
        let was_cut = reading.is_err()
            && !self.has_slip
            && (self.read_parts(|| passage.lines(), found)
                || self.read_parts(|| passage.sections(), found)
                || self.read_parts(|| passage.stacked(), found));
        if !was_cut && (!is_prose || passage.is_whole) {
            let reading =
                reading.and_then(|reading| if is_prose { Err(Misreading::Nothing) } else { Ok(reading) });
            // `tourcat show` prints a tour as a grid and again as cells.
            let repeats = |last: &Found| match (&last.reading, &reading) {
                (Ok(last), Ok(this)) => has_words && last.notation != this.notation && last.tour == this.tour,
                _ => false,
            };
            if !found.last().is_some_and(repeats) {
                found.push(Found { line: passage.line, reading });
            }
        }
    }

    /// Appends what the `parts` of a passage hold, if there are several and a tour is among the first.
    fn read_parts<'a, Parts: Iterator<Item = Passage<'a>>>(
        &mut self,
        parts: impl Fn() -> Parts,
        found: &mut Vec<Found>,
    ) -> bool {
        let are_tours = parts().nth(1).is_some() && self.sample(parts()).0 > 0;
        if are_tours {
            parts().for_each(|part| self.read_passage(part, found));
        }
        are_tours
    }

    /// How many tours, and how many faults, the first few of `parts` hold.
    fn sample<'a>(&mut self, parts: impl Iterator<Item = Passage<'a>>) -> (usize, usize) {
        let (mut tours, mut faults) = (0, 0);
        for part in parts.take(SAMPLE) {
            let mut found = Vec::new();
            self.read_passage(part, &mut found);
            // Any lone cell or number is a tour of something.
            let is_tour =
                |found: &&Found| found.reading.as_ref().is_ok_and(|reading| reading.tour.cells().len() > 2);
            tours += found.iter().filter(is_tour).count();
            faults += found.len() - found.iter().filter(is_tour).count();
            if tours >= 2 {
                break;
            }
        }
        (tours, faults)
    }

    /// Whether the text that was just read is a title, a header or a note.
    fn was_prose(&self, reading: &Result<Reading, Misreading>) -> bool {
        if reading
            .as_ref()
            .is_ok_and(|reading| reading.tour.cells().len() > 2 || self.expected.size.is_some())
        {
            return false;
        }
        let count = |wanted: fn(&Token) -> bool| self.tokens.iter().filter(|token| wanted(token)).count();
        let (words, data) = (
            count(|token| *token == Token::Word),
            count(|token| matches!(token, Token::Cell(_) | Token::Number(_))),
        );
        data == 0 || (words > 0 && data < 12) || words > data
    }
}
