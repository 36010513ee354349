//! Streams a table out in bounded memory.

use std::io::{self, Write};

use super::aligned::Aligner;
use super::rows::{Encoded, Rows};
use super::{Format, Value};

/// Writes a table row by row. Nothing is certain to be written until [`finish`](Self::finish).
pub struct TableWriter<'a> {
    format: Format,
    out: &'a mut dyn Write,
    waiting: Rows,
    /// Whether a JSON array has been opened.
    started: bool,
    aligner: Aligner,
}

impl<'a> TableWriter<'a> {
    /// Starts a table with these column names.
    pub fn new(format: Format, columns: &[impl AsRef<str>], out: &'a mut dyn Write) -> Self {
        let mut waiting = Rows::new(format, columns);
        let names: Vec<Value> = columns.iter().map(|name| name.as_ref().into()).collect();
        if format == Format::Csv {
            waiting.push(&names);
        }
        Self { format, out, waiting, started: false, aligner: Aligner::new(format, &names) }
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
            Encoded::Aligned(_, fields) => self.out.write_all(self.aligner.add(fields).as_bytes()),
        }
    }

    /// Writes the rows so far at once. Aligned columns keep the widths that they then have.
    pub fn flush(&mut self) -> io::Result<()> {
        self.rows(self.blank())?;
        if !matches!(self.format, Format::Csv | Format::Json) {
            self.out.write_all(self.aligner.release().as_bytes())?;
        }
        self.out.flush()
    }

    /// Ends the table, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        self.rows(self.blank())?;
        match self.format {
            Format::Csv => {}
            Format::Json => self.out.write_all(if self.started { b"\n]\n" } else { b"[]\n" })?,
            _ => self.out.write_all(self.aligner.finish().as_bytes())?,
        }
        self.out.flush()
    }
}
