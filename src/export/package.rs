//! CSV files with their checksums, and the `datapackage.json` that describes them.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde_json::json;

use crate::catalogue::{self, COLUMNS, Record};
use crate::output::Output;
use crate::table::Value;

const NAME: &str = "tourcat-catalogue";
const DESCRIPTOR: &str = "datapackage.json";

/// One CSV file while it is written.
pub struct Resource {
    name: String,
    output: Output,
    hasher: blake3::Hasher,
    /// Its first line, as far as that has been written.
    header: Vec<u8>,
}

impl Resource {
    /// Whether `file` is as an export left it, given the `earlier` descriptor in its folder.
    fn may_replace(&self, mut file: File, earlier: &serde_json::Value) -> io::Result<bool> {
        let mut header = Vec::new();
        (&mut file).take(self.header.len() as u64).read_to_end(&mut header)?;
        let hash = blake3::Hasher::new().update(&header).update_reader(file)?.finalize();
        let mut listed = earlier["resources"].as_array().into_iter().flatten();
        // An export that was killed may have named its files, but not its descriptor.
        Ok(hash == self.hasher.finalize()
            || match listed.find(|resource| resource["name"] == self.name) {
                Some(resource) => resource["hash"] == format!("blake3:{hash}"),
                // A summary may be left from a still earlier export, of another family.
                None => !earlier.is_null() && header == self.header,
            })
    }
}

impl Write for Resource {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.header.ends_with(b"\n") {
            self.header.extend(bytes.split_inclusive(|&byte| byte == b'\n').take(1).flatten());
        }
        self.hasher.update(bytes);
        self.output.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

pub struct Package<'a> {
    folder: &'a Path,
    files: Vec<Resource>,
    resources: Vec<serde_json::Value>,
}

impl<'a> Package<'a> {
    pub fn new(folder: &'a Path) -> io::Result<Self> {
        Output::folder(folder).map(|()| Self { folder, files: Vec::new(), resources: Vec::new() })
    }

    pub fn create(&self, name: &str) -> io::Result<Resource> {
        let output = Output::create(&self.folder.join(format!("{name}.csv")))?;
        Ok(Resource { name: name.to_owned(), output, hasher: blake3::Hasher::new(), header: Vec::new() })
    }

    /// Takes in a finished file, whose columns are defined like those of the table `source`.
    pub fn add(&mut self, file: Resource, description: &str, source: &str, columns: &[impl AsRef<str>]) {
        let path = format!("{}.csv", file.name);
        let fields: Vec<_> = columns.iter().map(|column| field(source, column.as_ref())).collect();
        self.resources.push(json!({
            "name": file.name, "description": description, "path": path, "profile": "tabular-data-resource",
            "format": "csv", "mediatype": "text/csv", "encoding": "utf-8",
            "bytes": file.hasher.count(), "hash": format!("blake3:{}", file.hasher.finalize()),
            "schema": { "fields": fields, "missingValues": [""] },
        }));
        self.files.push(file);
    }

    /// Gives every file its name, and returns the names. Only an earlier export's files are replaced.
    pub fn finish(self, record: &Record) -> io::Result<Vec<String>> {
        let descriptor = json!({
            "name": NAME, "title": format!("A catalogue of {}", record.title()), "profile": "tabular-data-package",
            "family": record.family.to_string(), "complete": record.is_complete(), "shard": record.shard.to_string(),
            "distinct_tours": record.tally.distinct, "diagrams": record.tally.diagrams, "digest": record.digest,
            "resources": self.resources,
        });
        let (path, mut earlier) = (self.folder.join(DESCRIPTOR), serde_json::Value::Null);
        Output::require_ours(&path, |file| {
            earlier = serde_json::from_reader(io::BufReader::new(file)).unwrap_or_default();
            Ok(earlier["name"] == NAME)
        })?;
        let mut outputs = Vec::new();
        for resource in self.files {
            let name = format!("{}.csv", resource.name);
            Output::require_ours(&self.folder.join(&name), |file| resource.may_replace(file, &earlier))?;
            outputs.push((name, resource.output));
        }
        let mut output = Output::create(&path)?;
        writeln!(output, "{descriptor:#}")?;
        outputs.push((DESCRIPTOR.into(), output));
        outputs.iter_mut().try_for_each(|(_, output)| output.sync())?;
        outputs.into_iter().map(|(name, output)| output.finish().map(|()| name)).collect()
    }
}

/// A column's entry in a Table Schema.
fn field(table: &str, name: &str) -> serde_json::Value {
    let defined_in = |table: &str| {
        let mut rows = catalogue::definitions().rows.into_iter();
        rows.find(|row| row[..2] == [Value::from(table), name.into()]).map(|row| row[2].to_string())
    };
    let definition = match (table, name) {
        ("diagrams", "cells") => {
            Some("The diagram's least sequence of cells, over starts and directions.".to_owned())
        }
        ("summary", "distinct_tours") => Some("How many distinct tours have this value.".to_owned()),
        ("summary", "diagrams") => Some("How many diagrams those tours have.".to_owned()),
        _ => defined_in(table).or_else(|| defined_in("tours")),
    };
    let counts =
        |column: &catalogue::Column| column.name == name && column.sql_type == catalogue::SqlType::Integer;
    let integer = matches!(name, "distinct_tours" | "tours") || COLUMNS.iter().any(counts);
    json!({ "name": name, "type": if integer { "integer" } else { "string" }, "description": definition })
}
