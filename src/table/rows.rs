//! Rows that are encoded and waiting to be written. Any thread can encode some.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Format, Value, escape};

const IN_MEMORY: &str = "memory takes any write, and the rows have one length";

/// Some rows of one table, from [`TableWriter::blank`](super::TableWriter::blank).
#[derive(Debug)]
pub struct Rows(pub(super) Encoded);

#[derive(Debug)]
pub(super) enum Encoded {
    Csv(Box<csv::Writer<Vec<u8>>>, csv::ByteRecord, String),
    /// What goes before each value; and objects, each after a comma and a line break.
    Json(Arc<[String]>, Vec<u8>),
    Aligned(Format, Fields),
}

/// Escaped fields, row after row, that are yet to be lined up.
#[derive(Debug, Default)]
pub(super) struct Fields {
    text: String,
    /// Each one's length in bytes, and whether it is text.
    outlines: Vec<(usize, bool)>,
}

impl Fields {
    pub fn push(&mut self, format: Format, value: &Value) {
        let start = self.text.len();
        match (value, format) {
            (Value::Text(text), Format::Markdown) => self.text += &escape::markdown(text),
            (Value::Text(text), Format::Latex) => self.text += &escape::latex(text),
            (Value::Text(text), _) => self.text += &escape::printable(text),
            _ => value.push_to(&mut self.text),
        }
        self.outlines.push((self.text.len() - start, value.as_text().is_some()));
    }

    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    /// Each field, with whether it is text.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> + Clone {
        self.outlines.iter().scan(0, |end, &(length, is_text)| {
            *end += length;
            Some((&self.text[*end - length..*end], is_text))
        })
    }
}

impl Rows {
    pub(super) fn new(format: Format, columns: &[impl AsRef<str>]) -> Self {
        Self(match format {
            Format::Csv => Encoded::Csv(
                csv::Writer::from_writer(Vec::new()).into(),
                csv::ByteRecord::new(),
                String::new(),
            ),
            Format::Json => Encoded::Json(json_keys(columns), Vec::new()),
            _ => Encoded::Aligned(format, Fields::default()),
        })
    }

    /// No rows, of the same table.
    pub fn blank(&self) -> Self {
        match &self.0 {
            Encoded::Csv(..) => Self::new(Format::Csv, &[""; 0]),
            Encoded::Json(keys, _) => Self(Encoded::Json(keys.clone(), Vec::new())),
            Encoded::Aligned(format, _) => Self::new(*format, &[""; 0]),
        }
    }

    /// Adds a row, with one value for each column.
    pub fn push(&mut self, values: &[Value]) {
        match &mut self.0 {
            Encoded::Csv(writer, record, field) => {
                record.clear();
                for value in values {
                    if let Value::Text(text) = value {
                        record.push_field(escape::spreadsheet(text).as_bytes());
                    } else {
                        field.clear();
                        value.push_to(field);
                        record.push_field(field.as_bytes());
                    }
                }
                writer.write_byte_record(record).expect(IN_MEMORY);
            }
            Encoded::Json(keys, bytes) => {
                bytes.extend(b",\n{");
                for (key, value) in keys.iter().zip(values) {
                    bytes.extend(key.as_bytes());
                    push_json(value, bytes).expect(IN_MEMORY);
                }
                bytes.push(b'}');
            }
            Encoded::Aligned(format, fields) => values.iter().for_each(|value| fields.push(*format, value)),
        }
    }

    /// Whether there are enough to be worth writing.
    pub(super) fn are_many(&self) -> bool {
        match &self.0 {
            Encoded::Csv(writer, ..) => writer.get_ref().len() >= 1 << 16,
            Encoded::Json(_, bytes) => bytes.len() >= 1 << 16,
            Encoded::Aligned(_, fields) => fields.text.len() + fields.len() >= 1 << 16,
        }
    }
}

/// A repeated name gets a suffix, or readers would drop a column.
fn json_keys(names: &[impl AsRef<str>]) -> Arc<[String]> {
    let mut taken = HashSet::new();
    let key = |(place, name): (usize, &str)| {
        let mut candidates = std::iter::once(name.to_owned()).chain((1..).map(|n| format!("{name}:{n}")));
        let name = candidates.find(|candidate| taken.insert(candidate.clone()));
        format!("{}{}:", if place == 0 { "" } else { "," }, serde_json::Value::from(name))
    };
    names.iter().map(AsRef::as_ref).enumerate().map(key).collect()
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
