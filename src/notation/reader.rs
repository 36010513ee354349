//! Reads one tour from text, by trying each way that it might be written.

use super::lines::{self, Line, Role};
use super::reading::{Expectation, Misreading, Notation, Reading};
use super::rows::Rows;
use super::tokens::{self, Token, VACANT};
use super::trial::{Failure, Likeness, Trial};
use super::{flat, grids, lists, matrix};
use crate::board::Cell;

/// Reads tours one after another, reusing its buffers.
///
/// ```
/// use tourcat::notation::{Expectation, Reader};
/// let mut reader = Reader::new(Expectation::default());
/// assert_eq!(reader.read("[[0,3,6,9], [11,8,1,4], [2,5,10,7]]")?.family.to_string(), "open knight tours of 3x4");
/// assert_eq!(reader.read("a1 b3 c2").unwrap_err().to_string(), "2 to 3 is not a knight's move (b3 to c2)");
/// # Ok::<(), tourcat::notation::Misreading>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader {
    trial: Trial,
    tokens: Vec<Token>,
}

/// What a text turns out to be, as a whole.
pub(super) enum Verdict {
    Tour(Reading),
    Fault(Misreading, Likeness),
    /// It has nothing but titles.
    Titles,
}

impl Reader {
    /// A reader of tours like those `expected`.
    pub fn new(expected: Expectation) -> Self {
        Self { trial: Trial::new(expected), tokens: Vec::new() }
    }

    /// The one tour that `text` holds; or the fault in the reading that makes the most sense of it.
    pub fn read(&mut self, text: &str) -> Result<Reading, Misreading> {
        match self.judge(text).0 {
            Verdict::Tour(reading) => Ok(reading),
            Verdict::Fault(misreading, _) => Err(misreading),
            Verdict::Titles => Err(Misreading::Nothing),
        }
    }

    pub(super) fn expected(&self) -> &Expectation {
        &self.trial.expected
    }

    /// The verdict, and how many of the numbers and cells are outside titles.
    pub(super) fn judge(&mut self, text: &str) -> (Verdict, usize) {
        if !text.is_ascii() && text.contains(|c| narrow(c) != c) {
            return self.judge(&String::from_iter(text.chars().map(narrow)));
        }
        let data = |lines: &[Line]| lines.iter().filter(|line| line.role == Role::Data).map(Line::data).sum();
        let lines = lines::lines(text, &mut self.tokens);
        let verdict = match matrix::rows(text) {
            Some(folded) => verdict(&mut self.trial, &lines::lines(&folded, &mut Vec::new())),
            None => verdict(&mut self.trial, &lines),
        };
        (verdict, data(&lines))
    }
}

fn verdict(trial: &mut Trial, lines: &[Line]) -> Verdict {
    let data = lines.iter().filter(|line| line.role == Role::Data);
    let (height, mut numbers) =
        (data.clone().count(), data.clone().flat_map(|line| tokens::numbers(line.tokens)));
    let is_one_cell = trial.expected.size.is_some_and(|size| size.area() == 1);
    if height > 0
        && !is_one_cell
        && data.clone().all(|line| line.cells == 0)
        && numbers.all(|n| n == 0 || n == VACANT)
    {
        return Verdict::Fault(
            Misreading::Unvisited,
            if height > 2 { Likeness::Strong } else { Likeness::Slight },
        );
    }
    trial.failure = Failure::NONE;
    let found = in_any_notation(trial, lines).or_else(|| under_heading(trial, lines)).or_else(|| {
        let mut store = Vec::new();
        in_any_notation(trial, &with_letters_as_files(lines, &mut store)?)
    });
    let Failure { likeness, misreading, .. } = std::mem::replace(&mut trial.failure, Failure::NONE);
    match found {
        // Any cell or number in a title is a tour of something.
        Some(Ok(reading)) if height > 0 || reading.tour.cells().len() > 2 => Verdict::Tour(reading),
        _ if height == 0 => Verdict::Titles,
        Some(found) => {
            found.map_or_else(|misreading| Verdict::Fault(misreading, Likeness::Slip), Verdict::Tour)
        }
        None => {
            Verdict::Fault(misreading, if height > 2 { likeness.max(Likeness::Strong) } else { likeness })
        }
    }
}

/// Each notation answers for every number and cell in the lines that are not titles.
fn in_any_notation(trial: &mut Trial, lines: &[Line]) -> Option<Result<Reading, Misreading>> {
    let body = lines::body(lines);
    let sums = |lines: &[Line]| {
        lines.iter().fold([0, 0], |[cells, numbers], line| [cells + line.cells, numbers + line.numbers])
    };
    let [cells, numbers] = sums(if body.is_empty() { lines } else { body });
    // A table's row has numbers beside its cells, and a grid's labels may look like cells.
    if cells > 0 && 4 * cells >= numbers && (trial.allows(Notation::Cells) || trial.allows(Notation::Moves)) {
        let found = lists::read(trial, lines);
        if found.is_some() || 2 * cells > numbers {
            return found.map(Ok);
        }
    }
    if cells > 0 && !has_only_labels_for_cells(body) {
        return trial.fail(0, Misreading::Mixed);
    }
    let as_written = trial.allows(Notation::Grid).then(|| Rows::as_written(body));
    let list = |wanted: fn(&&Line) -> bool| {
        Vec::from_iter(lines.iter().filter(wanted).flat_map(|line| tokens::numbers(line.tokens)))
    };
    (as_written.as_ref().and_then(|rows| grids::read(trial, rows)))
        .or_else(|| flat::read(trial, &list(|line| line.role == Role::Data)))
        .or_else(|| {
            // A list may begin or end on a line with words.
            let has_more = lines.iter().any(|line| line.role == Role::Title && line.numbers > 0);
            has_more.then(|| flat::read(trial, &list(|_| true)))?
        })
        .or_else(|| {
            let as_written = as_written.as_ref().filter(|_| trial.failure.likeness != Likeness::Slip)?;
            let others = [Rows::in_fields(body)]
                .into_iter()
                .chain(std::iter::once_with(|| Rows::in_columns(body)).flatten());
            others.filter(|rows| !rows.are(as_written)).find_map(|rows| grids::read(trial, &rows))
        })
}

/// Whether the cells only name a grid's columns or rows, as V1 V2 … or R1 R2 … do.
fn has_only_labels_for_cells(lines: &[Line]) -> bool {
    let is_one_file = |lines: &mut dyn Iterator<Item = &Line>| {
        let mut files = lines.flat_map(|line| tokens::cells(line.tokens)).map(Cell::file);
        files.next().is_none_or(|first| files.all(|file| file == first))
    };
    let data = lines.iter().filter(|line| line.role == Role::Data);
    is_one_file(&mut data.clone().filter(|line| line.numbers == 0))
        && is_one_file(&mut data.filter(|line| line.numbers > 0))
}

/// The tour under a first line that is one number, or the board's two sides.
fn under_heading(trial: &mut Trial, lines: &[Line]) -> Option<Result<Reading, Misreading>> {
    let first = lines.iter().position(|line| line.role == Role::Data)?;
    let (heading, rest) = (&lines[first], &lines[first + 1..]);
    (heading.cells == 0 && heading.numbers <= 2 && rest.iter().any(|line| line.role == Role::Data))
        .then_some(())?;
    let fits = |reading: &Reading| {
        let sides = [reading.tour.size().ranks(), reading.tour.size().files()].map(u32::from);
        reading.tour.cells().len() > 2
            && (heading.numbers == 1 || tokens::numbers(heading.tokens).all(|side| sides.contains(&side)))
    };
    // In a list with a number or a pair on each line, the first line is no heading, so its fault stands.
    let (before, is_list) = (
        trial.failure.clone(),
        rest.iter().all(|line| line.role != Role::Data || line.numbers == heading.numbers),
    );
    let found = in_any_notation(trial, rest).filter(|found| found.as_ref().is_ok_and(fits));
    if is_list {
        trial.failure = before;
    }
    found
}

/// The lines with each letter and the number after it made a cell, if that changes them.
fn with_letters_as_files<'a>(lines: &[Line<'a>], store: &'a mut Vec<Token>) -> Option<Vec<Line<'a>>> {
    let cell = |pair: &[Token]| match *pair {
        [Token::Letter(file), Token::Number(rank), ..] => {
            Some(Cell::new(file.into(), u16::try_from(rank).ok()?.checked_sub(1)?))
        }
        _ => None,
    };
    lines.iter().flat_map(|line| line.tokens.windows(2)).filter_map(cell).nth(2)?;
    let mut spans = Vec::new();
    for line in lines {
        let (start, mut rest) = (store.len(), line.tokens);
        while let Some(&token) = rest.first() {
            store.push(cell(rest).map_or(token, Token::Cell));
            rest = &rest[1 + usize::from(cell(rest).is_some())..];
        }
        spans.push(start..store.len());
    }
    let changed = |(line, span): (&Line<'a>, _)| {
        let changed = Line::new(line.text, &store[span]);
        if line.role == Role::Data { Line { role: Role::Data, ..changed } } else { changed }
    };
    Some(lines.iter().zip(spans).map(changed).collect())
}

/// The ordinary form of a full-width character, as East Asian keyboards type them.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((c as u32 - '！' as u32) as u8 + b'!') } else { c }
}
