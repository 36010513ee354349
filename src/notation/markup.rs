//! The tables of web pages and of wikis, as lines with a tab between cells.

use std::borrow::Cow;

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
    /// The ends of lines that have been read, less those written.
    lines_behind: isize,
}

impl Page {
    fn html(&mut self, source: &str) {
        for piece in source.split('<') {
            let is_tag = piece.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c));
            let (tag, content) = piece.split_once('>').filter(|_| is_tag).unwrap_or(("", piece));
            self.lines_behind += tag.matches('\n').count() as isize;
            let name = tag.split(char::is_whitespace).next().unwrap_or(tag).to_ascii_lowercase();
            match name.as_str() {
                "table" => self.part(Place::Top),
                "/table" => self.part(Place::Outside),
                "tr" => self.row(),
                "td" | "th" => self.cell(),
                "br" | "br/" | "p" | "div" | "li" if self.is_in_line() => self.end_line(),
                _ => self.space(),
            }
            let is_shown = !matches!(name.as_str(), "script" | "style");
            for line in content.split_inclusive('\n') {
                self.write(if is_shown { line } else { "" });
                self.pass_line_end(line);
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
                        self.write(cell.rsplit('|').next().unwrap_or(cell));
                    }
                }
                _ => self.write(line),
            }
            self.pass_line_end(line);
        }
    }

    /// Adds the words of part of a line. An entity, such as `&nbsp;`, only parts them.
    fn write(&mut self, text: &str) {
        for (place, piece) in text.split('&').enumerate() {
            let is_entity = |(name, _): &(&str, &str)| place > 0 && !name.contains(' ');
            let rest = piece.split_once(';').filter(is_entity).map_or(piece, |(_, rest)| rest);
            for c in (place > 0).then_some(' ').into_iter().chain(rest.chars()) {
                if c.is_whitespace() { self.space() } else { self.text.push(c) }
            }
        }
    }

    fn space(&mut self) {
        self.text.extend(self.text.ends_with(|c: char| !c.is_whitespace()).then_some(' '));
    }

    /// Within a table, the source's lines mean nothing.
    fn pass_line_end(&mut self, line: &str) {
        self.lines_behind += isize::from(line.ends_with('\n'));
        if line.ends_with('\n')
            && self.place == Place::Outside
            && (self.lines_behind > 0 || self.is_in_line())
        {
            self.end_line();
        }
    }

    fn is_in_line(&self) -> bool {
        self.text.ends_with(|c| c != '\n')
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.lines_behind -= 1;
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
                (0..self.lines_behind).for_each(|_| self.end_line());
            }
        }
    }
}
