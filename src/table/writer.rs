//! Streams a table out in bounded memory.

use std::io::{self, Write};

use super::rows::{self, Encoded, Rows};
use super::{Format, Value};

/// Aligned formats take their widths from this many rows. A later, wider field just sticks out.
const ROWS_MEASURED: usize = 2000;
/// No column is padded beyond this.
const WIDEST: usize = 1000;

/// Writes a table row by row. Nothing is certain to be written until [`finish`](Self::finish).
pub struct TableWriter<'a> {
    format: Format,
    out: &'a mut dyn Write,
    waiting: Rows,
    /// Whether anything has been written.
    started: bool,
    /// For the formats that line their columns up, numbers to the right: the header and the first
    /// rows until they have been measured, and then each column's width and whether it has text.
    held: Vec<Vec<(String, bool)>>,
    columns: Vec<(usize, bool)>,
}

impl<'a> TableWriter<'a> {
    /// Starts a table with these column names.
    pub fn new(format: Format, columns: &[impl AsRef<str>], out: &'a mut dyn Write) -> Self {
        let (mut waiting, mut held) = (Rows::new(format, columns), Vec::new());
        let names: Vec<Value> = columns.iter().map(|name| name.as_ref().into()).collect();
        match format {
            Format::Csv => waiting.push(&names),
            Format::Json => {}
            _ => held.push(names.iter().map(|name| (rows::aligned(format, name).0, false)).collect()),
        }
        Self { format, out, waiting, started: false, held, columns: Vec::new() }
    }

    /// Adds a row, with one value for each column.
    pub fn row(&mut self, values: &[Value]) -> io::Result<()> {
        self.waiting.push(values);
        if self.waiting.are_many() { self.rows(self.blank()) } else { Ok(()) }
    }

    /// No rows, for another thread to add to.
    pub fn blank(&self) -> Rows {
        self.waiting.blank()
    }

    /// Adds rows that began as a [`blank`](Self::blank).
    pub fn rows(&mut self, rows: Rows) -> io::Result<()> {
        match std::mem::replace(&mut self.waiting, rows).0 {
            Encoded::Csv(writer, ..) => {
                self.out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
            }
            Encoded::Json(_, bytes) if bytes.is_empty() => Ok(()),
            Encoded::Json(_, mut bytes) => {
                bytes[0] = if std::mem::replace(&mut self.started, true) { b',' } else { b'[' };
                self.out.write_all(&bytes)
            }
            Encoded::Aligned(_, rows) => {
                self.held.extend(rows);
                if self.started || self.held.len() > ROWS_MEASURED { self.release() } else { Ok(()) }
            }
        }
    }

    /// Ends the table, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        self.rows(self.blank())?;
        self.release()?;
        self.out.write_all(match self.format {
            Format::Json if self.started => b"\n]\n",
            Format::Json => b"[]\n",
            Format::Latex => b"\\hline\n\\end{tabular}\n",
            _ => b"",
        })?;
        self.out.flush()
    }

    fn release(&mut self) -> io::Result<()> {
        let (held, mut text) = (std::mem::take(&mut self.held), String::new());
        let mut rows = held.iter();
        if !self.started
            && let Some(header) = rows.next()
        {
            self.started = true;
            let measure = |column: usize| {
                let width =
                    held.iter().map(|row| row[column].0.chars().count().min(WIDEST)).max().unwrap_or(0);
                // Markdown's reader sees the rendered page, and one long field would pad every line of the source.
                (
                    if self.format == Format::Markdown { 0 } else { width },
                    held.iter().any(|row| row[column].1),
                )
            };
            self.columns = (0..header.len()).map(measure).collect();
            if self.format == Format::Latex {
                let sides: String =
                    self.columns.iter().map(|&(_, has_text)| if has_text { 'l' } else { 'r' }).collect();
                text = format!("\\begin{{tabular}}{{{sides}}}\n\\hline\n");
            }
            self.push_line(header, &mut text);
            let rule = |&(width, has_text): &(usize, bool)| match self.format {
                Format::Markdown => (if has_text { "---" } else { "---:" }.to_owned(), true),
                _ => ("-".repeat(width), true),
            };
            match self.format {
                Format::Latex => text.push_str("\\hline\n"),
                _ => self.push_line(&self.columns.iter().map(rule).collect::<Vec<_>>(), &mut text),
            }
        }
        rows.for_each(|row| self.push_line(row, &mut text));
        self.out.write_all(text.as_bytes())
    }

    fn push_line(&self, fields: &[(String, bool)], text: &mut String) {
        let (start, between, end) = match self.format {
            Format::Markdown => ("| ", " | ", " |"),
            Format::Latex => ("", " & ", " \\\\"),
            _ => ("", "  ", ""),
        };
        for (column, ((field, _), &(width, has_text))) in fields.iter().zip(&self.columns).enumerate() {
            let padding = width.saturating_sub(field.chars().count());
            let (before, after) = if has_text { (0, padding) } else { (padding, 0) };
            text.push_str(if column == 0 { start } else { between });
            text.extend(std::iter::repeat_n(' ', before));
            text.push_str(field);
            text.extend(std::iter::repeat_n(' ', after));
        }
        text.push_str(end);
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
}
