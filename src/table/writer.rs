//! Streams rows out in bounded memory.

use std::collections::HashSet;
use std::io::{self, Write};

use super::{Format, Value, escape};

/// Aligned formats take their widths from this many rows. A later, wider field just sticks out.
const ROWS_MEASURED: usize = 2000;
/// No column is padded beyond this.
const WIDEST: usize = 1000;

/// Writes a table row by row. Nothing is certain to be written until [`finish`](Self::finish).
pub struct TableWriter<'a>(Style<'a>);

enum Style<'a> {
    Csv { out: Box<csv::Writer<&'a mut dyn Write>>, header: Option<Vec<String>>, field: String },
    Json { out: &'a mut dyn Write, keys: Vec<String>, line: Vec<u8>, started: bool },
    Aligned(Aligned<'a>),
}

impl<'a> TableWriter<'a> {
    /// Starts a table with these column names.
    pub fn new(format: Format, columns: &[impl AsRef<str>], out: &'a mut dyn Write) -> Self {
        let names = columns.iter().map(AsRef::as_ref);
        Self(match format {
            Format::Csv => Style::Csv {
                out: Box::new(csv::Writer::from_writer(out)),
                header: Some(names.map(|name| escape::spreadsheet(name).into_owned()).collect()),
                field: String::new(),
            },
            Format::Json => Style::Json { out, keys: json_keys(names), line: Vec::new(), started: false },
            _ => Style::Aligned(Aligned::new(format, names, out)),
        })
    }

    /// Adds a row, with one value for each column.
    pub fn row(&mut self, values: &[Value]) -> io::Result<()> {
        match &mut self.0 {
            Style::Csv { out, header, field } => {
                header.take().map_or(Ok(()), |header| out.write_record(header)).map_err(io_cause)?;
                for value in values {
                    let written = if let Value::Text(text) = value {
                        out.write_field(&*escape::spreadsheet(text))
                    } else {
                        field.clear();
                        value.push_to(field);
                        out.write_field(&field)
                    };
                    written.map_err(io_cause)?;
                }
                out.write_record(None::<&str>).map_err(io_cause)
            }
            Style::Json { out, keys, line, started } => {
                line.clear();
                line.extend(if std::mem::replace(started, true) { b",\n{" } else { b"[\n{" });
                for (key, value) in keys.iter().zip(values) {
                    line.extend(key.as_bytes());
                    push_json(value, line)?;
                }
                line.push(b'}');
                out.write_all(line)
            }
            Style::Aligned(aligned) => aligned.row(values),
        }
    }

    /// Ends the table, and flushes it.
    pub fn finish(self) -> io::Result<()> {
        match self.0 {
            Style::Csv { mut out, header, .. } => {
                header.map_or(Ok(()), |header| out.write_record(header)).map_err(io_cause)?;
                out.flush()
            }
            Style::Json { out, started, .. } => {
                out.write_all(if started { b"\n]\n" } else { b"[]\n" }).and_then(|()| out.flush())
            }
            Style::Aligned(aligned) => aligned.finish(),
        }
    }
}

/// `csv`'s own conversion would hide a closed pipe.
fn io_cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// What goes before each value. A repeated name gets a suffix, or readers would drop a column.
fn json_keys<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let key = |(place, name): (usize, &str)| {
        let mut candidates = std::iter::once(name.to_owned()).chain((1..).map(|n| format!("{name}:{n}")));
        let name = candidates.find(|candidate| taken.insert(candidate.clone()));
        format!("{}{}:", if place == 0 { "" } else { "," }, serde_json::Value::from(name))
    };
    names.enumerate().map(key).collect()
}

/// Integers past 2^53 are written as strings, since many JSON readers would round them.
fn push_json(value: &Value, out: &mut Vec<u8>) -> serde_json::Result<()> {
    match value {
        Value::Null => serde_json::to_writer(out, &()),
        Value::Integer(integer) if integer.unsigned_abs() <= 1 << 53 => serde_json::to_writer(out, integer),
        Value::Real(real) if real.is_finite() => serde_json::to_writer(out, real),
        Value::Text(text) => serde_json::to_writer(out, text),
        _ => serde_json::to_writer(out, &value.to_string()),
    }
}

/// The formats that line their columns up, numbers to the right.
struct Aligned<'a> {
    format: Format,
    out: &'a mut dyn Write,
    /// The header and the first rows, until they have been measured.
    held: Option<Vec<Vec<String>>>,
    widths: Vec<usize>,
    has_text: Vec<bool>,
    line: String,
}

impl<'a> Aligned<'a> {
    fn new<'n>(format: Format, names: impl Iterator<Item = &'n str>, out: &'a mut dyn Write) -> Self {
        let header: Vec<String> = names.map(|name| field(format, &name.into())).collect();
        Self {
            format,
            out,
            widths: Vec::new(),
            has_text: vec![false; header.len()],
            held: Some(vec![header]),
            line: String::new(),
        }
    }

    fn row(&mut self, values: &[Value]) -> io::Result<()> {
        let fields: Vec<String> = values.iter().map(|value| field(self.format, value)).collect();
        let Some(held) = &mut self.held else { return self.write(&fields) };
        held.push(fields);
        self.has_text
            .iter_mut()
            .zip(values)
            .for_each(|(has_text, value)| *has_text |= matches!(value, Value::Text(_)));
        if held.len() > ROWS_MEASURED { self.release() } else { Ok(()) }
    }

    fn finish(mut self) -> io::Result<()> {
        self.release()?;
        if self.format == Format::Latex {
            self.out.write_all(b"\\hline\n\\end{tabular}\n")?;
        }
        self.out.flush()
    }

    fn release(&mut self) -> io::Result<()> {
        let Some(held) = self.held.take() else { return Ok(()) };
        let width = |column: usize| match self.format {
            // Its reader sees the rendered page, and one long field would pad every line of the source.
            Format::Markdown => 0,
            _ => held.iter().map(|row| row[column].chars().count().min(WIDEST)).max().unwrap_or(0),
        };
        self.widths = (0..self.has_text.len()).map(width).collect();
        let each = |text: &str, number: &str| -> Vec<String> {
            self.has_text.iter().map(|&has_text| if has_text { text } else { number }.to_owned()).collect()
        };
        let rule = match self.format {
            Format::Latex => {
                writeln!(self.out, "\\begin{{tabular}}{{{}}}\n\\hline", each("l", "r").concat())?;
                None
            }
            Format::Markdown => Some(each("---", "---:")),
            _ => Some(self.widths.iter().map(|&width| "-".repeat(width)).collect()),
        };
        self.write(&held[0])?;
        match rule {
            Some(rule) => self.write(&rule)?,
            None => self.out.write_all(b"\\hline\n")?,
        }
        held[1..].iter().try_for_each(|row| self.write(row))
    }

    fn write(&mut self, fields: &[String]) -> io::Result<()> {
        let (start, between, end) = match self.format {
            Format::Markdown => ("| ", " | ", " |"),
            Format::Latex => ("", " & ", " \\\\"),
            _ => ("", "  ", ""),
        };
        self.line.clear();
        for (column, field) in fields.iter().enumerate() {
            let padding = self.widths[column].saturating_sub(field.chars().count());
            let (before, after) = if self.has_text[column] { (0, padding) } else { (padding, 0) };
            self.line.push_str(if column == 0 { start } else { between });
            self.line.extend(std::iter::repeat_n(' ', before));
            self.line.push_str(field);
            self.line.extend(std::iter::repeat_n(' ', after));
        }
        self.line.push_str(end);
        self.line.truncate(self.line.trim_end().len());
        self.line.push('\n');
        self.out.write_all(self.line.as_bytes())
    }
}

fn field(format: Format, value: &Value) -> String {
    match (value, format) {
        (Value::Text(text), Format::Markdown) => escape::markdown(text),
        (Value::Text(text), Format::Latex) => escape::latex(text),
        (Value::Text(text), _) => escape::terminal(text),
        _ => {
            let mut text = String::new();
            value.push_to(&mut text);
            text
        }
    }
}
