//! The tables of web pages and of wikis, as lines with a tab between cells.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// The text without its markup, if it has a table in HTML or in MediaWiki's notation. Each table
/// becomes a paragraph, which begins on the line that it did if there is room above it.
///
/// ```
/// let text = tourcat::notation::without_markup("<tr><td width=30>1<td>&nbsp;<td><b>7</b></tr>");
/// assert_eq!(text.trim(), "1\t\t7");
/// ```
pub fn without_markup(text: &str) -> Cow<'_, str> {
    let mut page = Page::default();
    if text.contains('<') && (text.contains("<td") || text.contains("<TD")) {
        page.html(text);
    } else if text.contains('{') && text.lines().any(|line| line.starts_with("{|")) {
        page.wiki(text);
    } else {
        return text.into();
    }
    page.text.into()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Outside,
    /// In a table, before its first cell.
    Top,
    RowStart,
    Cell,
}

#[derive(Default)]
struct Page {
    text: String,
    place: Place,
    lines_read: usize,
    lines_written: usize,
    /// Whether a line is to end before the next word, unless that is the first of a cell.
    is_broken: bool,
}

impl Page {
    fn html(&mut self, source: &str) {
        const MOST_SPANNED: usize = 100;
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let (mut ends, mut is_code) = (source.match_indices('\n').enumerate().peekable(), false);
        for Ok(token) in Tokenizer::new_with_emitter(source, emitter) {
            match token {
                Token::StartTag(tag) => {
                    while let Some((earlier, _)) = ends.next_if(|(_, (at, _))| *at < tag.span.end) {
                        self.lines_read = earlier + 1;
                    }
                    is_code = matches!(&tag.name[..], b"script" | b"style");
                    let span = tag
                        .attributes
                        .get(&b"colspan"[..])
                        .and_then(|span| str::from_utf8(span).ok()?.parse().ok());
                    match &tag.name[..] {
                        b"table" => self.part(Place::Top),
                        b"tr" => self.row(),
                        b"td" | b"th" => {
                            (0..span.unwrap_or(1).clamp(1, MOST_SPANNED)).for_each(|_| self.cell())
                        }
                        b"br" | b"p" | b"div" | b"li" => self.is_broken = true,
                        _ => self.space(),
                    }
                }
                Token::EndTag(tag) if &tag.name[..] == b"table" => self.part(Place::Outside),
                Token::EndTag(_) => is_code = false,
                Token::String(text) if !is_code => {
                    for line in String::from_utf8_lossy(&text).split_inclusive('\n') {
                        self.write(line);
                        self.pass_line_end(line);
                    }
                }
                _ => {}
            }
        }
    }

    fn wiki(&mut self, source: &str) {
        for line in source.split_inclusive('\n') {
            match line.trim_start().as_bytes() {
                [b'{', b'|', ..] => self.part(Place::Top),
                _ if self.place == Place::Outside => self.write(line),
                [b'|', b'}', ..] => self.part(Place::Outside),
                [b'|', b'-', ..] => self.row(),
                [b'|', b'+', ..] => {}
                [b'|' | b'!', ..] => {
                    for cell in line.trim_start()[1..].split("||").flat_map(|cells| cells.split("!!")) {
                        self.cell();
                        // What comes before a bar is the cell's style.
                        self.write(&cell.rsplit('|').next().unwrap_or(cell).replace("&nbsp;", ""));
                    }
                }
                _ => self.write(line),
            }
            self.pass_line_end(line);
        }
    }

    /// Adds the words of part of a line.
    fn write(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_whitespace() {
                self.space();
                continue;
            }
            if std::mem::take(&mut self.is_broken) && self.has_words() {
                self.end_line();
            }
            self.text.push(c);
        }
    }

    fn space(&mut self) {
        self.text.extend(self.text.ends_with(|c: char| !c.is_whitespace()).then_some(' '));
    }

    /// Within a table, the source's lines mean nothing.
    fn pass_line_end(&mut self, line: &str) {
        self.lines_read += usize::from(line.ends_with('\n'));
        let is_wanted = self.lines_written < self.lines_read || self.has_words();
        if line.ends_with('\n') && self.place == Place::Outside && is_wanted {
            self.end_line();
        }
    }

    /// Whether anything is written in the current line, or in a table the current cell.
    fn has_words(&self) -> bool {
        self.text.ends_with(|c| c != '\n' && c != '\t')
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.lines_written += 1;
    }

    /// Ends a paragraph.
    fn part(&mut self, next: Place) {
        while !(self.text.is_empty() || self.text.ends_with("\n\n")) {
            self.end_line();
        }
        self.place = next;
    }

    fn row(&mut self) {
        if self.place == Place::Cell {
            self.end_line();
            self.place = Place::RowStart;
        }
    }

    fn cell(&mut self) {
        match std::mem::replace(&mut self.place, Place::Cell) {
            Place::Cell => self.text.push('\t'),
            Place::RowStart => {}
            Place::Top | Place::Outside => {
                self.part(Place::Cell);
                (self.lines_written..self.lines_read).for_each(|_| self.end_line());
            }
        }
    }
}
