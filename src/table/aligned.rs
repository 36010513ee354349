//! The formats that line their columns up, with numbers to the right.

use unicode_width::UnicodeWidthStr;

use super::rows::Fields;
use super::{Format, Value};

/// The widths are taken from at least this many rows. A later, wider field just sticks out.
const ROWS_MEASURED: usize = 2000;
/// No column is padded beyond this.
const WIDEST: usize = 1000;

#[derive(Clone, Copy, Debug, Default)]
struct Column {
    width: usize,
    has_text: bool,
}

/// Lays out one table, holding its first rows back until they have been measured.
#[derive(Debug)]
pub struct Aligner {
    format: Format,
    columns: Vec<Column>,
    /// The header, until it has been laid out.
    header: Option<Fields>,
    held: Vec<Fields>,
}

impl Aligner {
    pub fn new(format: Format, names: &[Value]) -> Self {
        let mut header = Fields::default();
        names.iter().for_each(|name| header.push(format, name));
        Self { format, columns: vec![Column::default(); names.len()], header: Some(header), held: Vec::new() }
    }

    /// Takes some rows, and returns the lines that are ready.
    pub fn add(&mut self, rows: Fields) -> String {
        self.held.push(rows);
        let measured =
            || self.held.iter().map(Fields::len).sum::<usize>() > ROWS_MEASURED * self.columns.len();
        if self.header.is_none() || measured() { self.release() } else { String::new() }
    }

    /// The rest of the table.
    pub fn finish(&mut self) -> String {
        self.release() + if self.format == Format::Latex { "\\hline\n\\end{tabular}\n" } else { "" }
    }

    /// The lines of all the rows so far.
    pub fn release(&mut self) -> String {
        let mut text = String::new();
        if let Some(header) = self.header.take() {
            let names = header.iter().map(|(name, _)| (name, false));
            let fields = names.chain(self.held.iter().flat_map(Fields::iter));
            for (place, (field, is_text)) in (0..self.columns.len()).cycle().zip(fields) {
                let column = &mut self.columns[place];
                column.has_text |= is_text;
                // Markdown's reader sees the rendered page, and one long field would pad every line of the source.
                if self.format != Format::Markdown {
                    column.width = column.width.max(field.width().min(WIDEST));
                }
            }
            self.push_heading(&header, &mut text);
        }
        std::mem::take(&mut self.held).iter().for_each(|rows| self.push_lines(rows, &mut text));
        text
    }

    fn push_heading(&self, header: &Fields, text: &mut String) {
        if self.format == Format::Latex {
            let sides: String =
                self.columns.iter().map(|column| if column.has_text { 'l' } else { 'r' }).collect();
            *text += &format!("\\begin{{tabular}}{{{sides}}}\n\\hline\n");
            self.push_lines(header, text);
            return text.push_str("\\hline\n");
        }
        let mut rules = Fields::default();
        for column in &self.columns {
            let rule = match (self.format, column.has_text) {
                (Format::Markdown, true) => "---".to_owned(),
                (Format::Markdown, false) => "---:".to_owned(),
                _ => "-".repeat(column.width),
            };
            rules.push(self.format, &rule.into());
        }
        [header, &rules].into_iter().for_each(|fields| self.push_lines(fields, text));
    }

    fn push_lines(&self, fields: &Fields, text: &mut String) {
        const SPACES: &str = match str::from_utf8(&[b' '; WIDEST]) {
            Ok(spaces) => spaces,
            Err(_) => unreachable!(),
        };
        let (start, between, end) = match self.format {
            Format::Markdown => ("| ", " | ", " |"),
            Format::Latex => ("", " & ", " \\\\"),
            _ => ("", "  ", ""),
        };
        for ((place, column), (field, _)) in self.columns.iter().enumerate().cycle().zip(fields.iter()) {
            let characters = if field.is_ascii() { field.len() } else { field.width() };
            let padding = &SPACES[..column.width.saturating_sub(characters)];
            text.push_str(if place == 0 { start } else { between });
            text.extend(if column.has_text { [field, padding] } else { [padding, field] });
            if place + 1 == self.columns.len() {
                text.push_str(end);
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
            }
        }
    }
}
