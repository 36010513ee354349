//! One writer for every table, in every format.

mod aligned;
mod escape;
mod rows;
mod value;
mod writer;

use std::io::{self, Write};

pub use escape::{html, latex, markdown, printable};
pub use rows::Rows;
pub use value::Value;
pub use writer::TableWriter;

use crate::words::keywords;

keywords! {
    /// How a table is written.
    #[derive(Default)]
    pub enum Format {
        /// Aligned columns, to be read in a terminal.
        #[default]
        Table = "table",
        /// Comma-separated values with a header.
        Csv = "csv",
        /// An array of objects.
        Json = "json",
        /// A GitHub-flavoured Markdown table.
        Markdown = "markdown",
        /// A LaTeX tabular that needs no package.
        Latex = "latex",
    }
}

/// A table small enough to hold in memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// One value for each column in each row.
    pub rows: Vec<Vec<Value<'static>>>,
}

impl Table {
    /// A table of these columns and rows.
    pub fn new(
        columns: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item: IntoIterator<Item = Value<'static>>>,
    ) -> Self {
        Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().map(|row| row.into_iter().collect()).collect(),
        }
    }

    /// Writes the whole table.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = TableWriter::new(format, &self.columns, out);
        self.rows.iter().try_for_each(|row| writer.row(row))?;
        writer.finish()
    }

    /// Writes each row for a terminal, a field to a line, leaving out those that are NULL.
    pub fn write_fields(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = self.columns.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(40);
        let fields = self.rows.iter().flat_map(|row| self.columns.iter().zip(row));
        let line = |(name, value): (&String, &Value)| {
            writeln!(out, "{:width$}  {}", escape::printable(name), escape::printable(&value.to_string()))
        };
        fields.filter(|(_, value)| **value != Value::Null).try_for_each(line)
    }

    /// The table as text.
    pub fn render(&self, format: Format) -> String {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes).expect("memory takes any write");
        String::from_utf8(bytes).expect("tables are written as UTF-8")
    }
}
