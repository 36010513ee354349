//! Finds each tour in a text that may hold many.
//!
//! A passage is read whole if it can be. If not, it is cut in each way in turn until the parts make
//! more sense than the whole. Every part is a tour, a fault, or nothing but titles.

use std::ops::RangeInclusive;

use super::cuts::{self, Cut, Passage, Span};
use super::markup::without_markup;
use super::reader::{Reader, Verdict};
use super::reading::{Misreading, Notation, Reading};
use super::trial::Likeness;

/// A tour, or what was meant for one.
#[derive(Clone, Debug)]
pub struct Found {
    /// The lines that it was read from, from 1.
    pub lines: RangeInclusive<usize>,
    /// The tour, or its fault.
    pub reading: Result<Reading, Misreading>,
    likeness: Likeness,
    /// How many numbers and cells it answers for.
    data: usize,
}

/// A cut is given up if so many parts at the start make no sense.
const SAMPLE: usize = 30;
/// A text with more bytes is cut up before it is read whole, so that threads can share it.
const LONG: usize = 1 << 14;

impl Reader {
    /// Every tour in `text`, and every fault. There is at least one or the other.
    pub fn read_all(&mut self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        for passage in self.passages(&without_markup(text)) {
            self.read_passage(&passage, &mut found);
        }
        found
    }

    /// Cuts `text`, which is [`without_markup`], into passages that can be read apart.
    pub fn passages<'a>(&self, text: &'a str) -> impl Iterator<Item = Passage<'a>> + Send + use<'a> {
        let mut reader = self.clone();
        let mut parts = Cut::Paragraphs.spans(text).flat_map(move |paragraph| {
            let (text, line) = (&text[paragraph.bytes], 1 + paragraph.skipped);
            let lines = move |text| Cut::Lines.spans(text).map(move |span| span.of(text, line));
            let is_list = text.len() > LONG && reader.are_many(lines(text));
            let whole = (!is_list).then(|| Passage { line, text: text.into(), is_whole: false });
            lines(if is_list { text } else { "" }).chain(whole)
        });
        let first: Vec<Passage> = parts.by_ref().take(if text.len() > LONG { SAMPLE } else { 0 }).collect();
        let is_cut = first.len() > 1 && self.clone().are_many(first.iter().cloned());
        let whole = (!is_cut).then(|| Passage { line: 1, text: text.into(), is_whole: true });
        whole.into_iter().chain(first.into_iter().chain(parts).take_while(move |_| is_cut))
    }

    /// Whether two of the first few `parts` are tours, or much like them.
    fn are_many<'a>(&mut self, parts: impl Iterator<Item = Passage<'a>>) -> bool {
        let found = parts.take(SAMPLE).filter_map(|part| self.read_whole(&part));
        found.filter(|found| found.likeness > Likeness::Slight).nth(1).is_some()
    }

    /// Appends what one of the [`passages`](Self::passages) holds.
    pub fn read_passage(&mut self, passage: &Passage, found: &mut Vec<Found>) {
        self.read_cutting(passage, &Cut::ALL, found);
    }

    /// What the passage is as a whole, unless it is only titles.
    fn read_whole(&mut self, passage: &Passage) -> Option<Found> {
        let (verdict, data) = self.judge(&passage.text);
        let (reading, likeness) = match verdict {
            // Any lone cell or number is a tour of something.
            Verdict::Tour(reading)
                if reading.tour.cells().len() < 3 && !passage.is_whole && self.expected().size.is_none() =>
            {
                (Err(Misreading::Stray), Likeness::Slight)
            }
            Verdict::Tour(reading) => (Ok(reading), Likeness::Slip),
            Verdict::Fault(misreading, likeness) => (Err(misreading), likeness),
            Verdict::Titles => passage.is_whole.then_some((Err(Misreading::Nothing), Likeness::Slight))?,
        };
        let breaks = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count();
        let (blank, text) = passage.text.split_at(passage.text.len() - passage.text.trim_start().len());
        let first = passage.line + breaks(blank);
        Some(Found { lines: first..=first + breaks(text.trim_end()), reading, likeness, data })
    }

    fn read_cutting(&mut self, passage: &Passage, cuts: &[Cut], found: &mut Vec<Found>) {
        let Some(whole) = self.read_whole(passage) else { return };
        if whole.likeness < Likeness::Slip {
            let by_lines = (0..cuts.len()).find_map(|cut| {
                // A line may be data only in its company. A cut that leaves it alone, as a title, would lose it.
                let parts = self.read_spans(passage, cuts[cut], &cuts[cut + 1..]);
                parts.filter(|parts| parts.iter().map(|part| part.data).sum::<usize>() >= whole.data)
            });
            if let Some(parts) = by_lines.or_else(|| self.read_blocks(passage)) {
                return found.extend(parts);
            }
        }
        found.push(whole);
    }

    /// What the passage holds when it is cut so, and its parts in the `later` ways, if that makes sense.
    fn read_spans(&mut self, passage: &Passage, cut: Cut, later: &[Cut]) -> Option<Vec<Found>> {
        let (mut spans, mut found) = (cut.spans(&passage.text).peekable(), Vec::new());
        let first = spans.next().filter(|_| spans.peek().is_some())?;
        // The last few spans that gave only faults, and where those begin in `found`.
        let mut faulty: Option<(Span, usize)> = None;
        for span in [first].into_iter().chain(spans) {
            let (part, start) = (span.of(&passage.text, passage.line), found.len());
            self.read_cutting(&part, later, &mut found);
            if repeats_grid(&part, &found)
                && let (Some(list), Some(grid)) = (found.pop(), found.last_mut())
            {
                grid.data += list.data;
            }
            if found[start..].iter().any(|found| found.likeness == Likeness::Slip) {
                self.reread(passage, faulty.take(), later, &mut found, start);
            } else if found.len() > start {
                faulty = Some(
                    faulty.map_or((span.clone(), start), |(earlier, from)| (earlier.through(&span), from)),
                );
                if start < SAMPLE && found.len() >= SAMPLE && !makes_sense(&found) {
                    return None;
                }
            }
        }
        makes_sense(&found).then_some(())?;
        let end = found.len();
        self.reread(passage, faulty, later, &mut found, end);
        Some(found)
    }

    /// Neighbouring faults, up to `end` in `found`, may be the pieces of a tour that the cut went through.
    fn reread(
        &mut self,
        passage: &Passage,
        faulty: Option<(Span, usize)>,
        later: &[Cut],
        found: &mut Vec<Found>,
        end: usize,
    ) {
        let Some((span, start)) = faulty.filter(|&(_, start)| end - start > 1) else { return };
        let mut together = Vec::new();
        self.read_cutting(&span.of(&passage.text, passage.line), later, &mut together);
        if together.iter().any(|found| found.likeness == Likeness::Slip) {
            found.splice(start..end, together);
        }
    }

    fn read_blocks(&mut self, passage: &Passage) -> Option<Vec<Found>> {
        let blocks = Some(cuts::blocks(passage)).filter(|blocks| blocks.len() > 1)?;
        let found: Vec<Found> = blocks.iter().filter_map(|block| self.read_whole(block)).collect();
        // Every block is as tall as the whole, so that is no sign of a tour.
        found.iter().any(|found| found.likeness == Likeness::Slip).then_some(found)
    }
}

/// Whether some parts are better than their whole: one is a tour, or two are much like one.
fn makes_sense(parts: &[Found]) -> bool {
    parts.iter().any(|part| part.reading.is_ok())
        || parts.iter().filter(|part| part.likeness > Likeness::Slight).count() > 1
}

/// Whether the last tour found, in `part`, is the field `cells` that `tourcat show` prints under its grid.
fn repeats_grid(part: &Passage, found: &[Found]) -> bool {
    let [.., Found { reading: Ok(grid), .. }, Found { reading: Ok(list), .. }] = found else { return false };
    (grid.notation, list.notation) == (Notation::Grid, Notation::Cells)
        && part.text.lines().any(|line| line.starts_with("cells "))
        && grid.family.board() == list.family.board()
        && grid.tour.moves().all(|cells| list.tour.has_move(cells))
}
