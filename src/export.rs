//! A catalogue as a folder of CSV files, described by a Frictionless `datapackage.json`.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use crate::catalogue::{self, COLUMNS, Catalogue, Error, Filter};
use crate::enumerate::Search;
use crate::output::Output;
use crate::progress::Progress;
use crate::table::{Format, TableWriter, Value};
use crate::tour::Canonicaliser;

/// Writes the files into `folder`, and returns their names. They hold the same bytes on every run,
/// and none takes its name until all are written.
pub fn export(catalogue: &Catalogue, folder: &Path, progress: &dyn Progress) -> Result<Vec<String>, Error> {
    Output::folder(folder)?;
    let record = catalogue.record();
    let mut package = Package { catalogue, folder, files: Vec::new(), resources: Vec::new() };
    progress.begin("exporting", 2 * record.tally.distinct);

    let names: Vec<&str> = COLUMNS.iter().map(|column| column.name).collect();
    package.add("tours", "One row for each distinct tour.", "tours", &names, |writer| {
        catalogue.each_intact_row(progress, |row| Ok(writer.row(row)?))
    })?;
    let description = "One row for each diagram: a set of moves on the fixed board.";
    package.add("diagrams", description, "diagrams", &["number", "transform", "cells"], |writer| {
        diagrams(catalogue, writer, progress)
    })?;
    let mut tables: Vec<_> = (catalogue.summaries()?.into_iter())
        .map(|summary| {
            (
                format!("by_{}", summary.by),
                format!("The tours counted by {}.", summary.by),
                "summary",
                summary.table,
            )
        })
        .collect();
    let cases = catalogue
        .table("SELECT number, pair, at_c4, at_d3, eliminated, tours FROM angle_cases ORDER BY number")?;
    if !cases.rows.is_empty() {
        tables.push((
            "angle_cases".into(),
            "Jelliss's cases of two opposite central angles.".into(),
            "angle_cases",
            cases,
        ));
    }
    for (name, description, source, table) in tables {
        package.add(&name, &description, source, &table.columns, |writer| {
            Ok(table.rows.iter().try_for_each(|row| writer.row(row))?)
        })?;
    }
    package.finish()
}

/// The files in `folder` that have the names of an export's summaries, but are not among `written`.
pub fn leftovers(folder: &Path, written: &[String]) -> Vec<String> {
    let names =
        COLUMNS.iter().map(|column| format!("by_{}.csv", column.name)).chain(["angle_cases.csv".to_owned()]);
    names.filter(|name| !written.contains(name) && folder.join(name).exists()).collect()
}

fn diagrams(catalogue: &Catalogue, writer: &mut TableWriter, progress: &dyn Progress) -> Result<(), Error> {
    let mut canonicaliser = Canonicaliser::new(&catalogue.record().family);
    let group = canonicaliser.group().to_vec();
    let transforms: Vec<String> = group.iter().map(ToString::to_string).collect();
    let mut cells = String::with_capacity(4 * Search::MAX_CELLS);
    catalogue.each_tour(&Filter::default(), |number, tour| {
        for symmetry in canonicaliser.orientations(&tour.fixed_by(&group).collect::<Vec<_>>()) {
            cells.clear();
            canonicaliser.image(&tour, symmetry).push_text(&mut cells);
            writer.row(&[number.into(), transforms[symmetry].as_str().into(), cells.as_str().into()])?;
        }
        progress.advance(1);
        Ok(())
    })?;
    Ok(())
}

struct Package<'a> {
    catalogue: &'a Catalogue,
    folder: &'a Path,
    files: Vec<(String, Output)>,
    resources: Vec<serde_json::Value>,
}

impl Package<'_> {
    /// Writes one CSV file, whose columns are defined like those of the table `source`.
    fn add(
        &mut self,
        name: &str,
        description: &str,
        source: &str,
        columns: &[impl AsRef<str>],
        rows: impl FnOnce(&mut TableWriter) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let path = format!("{name}.csv");
        let mut file =
            Hashed { output: Output::create(&self.folder.join(&path))?, hasher: blake3::Hasher::new() };
        let mut writer = TableWriter::new(Format::Csv, columns, &mut file);
        rows(&mut writer)?;
        writer.finish()?;
        let fields: Vec<_> = columns.iter().map(|column| field(source, column.as_ref())).collect();
        self.resources.push(json!({
            "name": name, "description": description, "path": path, "profile": "tabular-data-resource",
            "format": "csv", "mediatype": "text/csv", "encoding": "utf-8",
            "bytes": file.hasher.count(), "hash": format!("blake3:{}", file.hasher.finalize()),
            "schema": { "fields": fields, "missingValues": [""] },
        }));
        self.files.push((path, file.output));
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<String>, Error> {
        let record = self.catalogue.record();
        let descriptor = json!({
            "name": "tourcat-catalogue", "title": format!("A catalogue of {}", record.title()), "profile": "tabular-data-package",
            "family": record.family.to_string(), "complete": record.is_complete(), "shard": record.shard.to_string(),
            "distinct_tours": record.tally.distinct, "diagrams": record.tally.diagrams, "digest": record.digest,
            "resources": self.resources,
        });
        let mut output = Output::create(&self.folder.join("datapackage.json"))?;
        writeln!(output, "{descriptor:#}")?;
        self.files.push(("datapackage.json".into(), output));
        self.files.iter_mut().try_for_each(|(_, output)| output.sync())?;
        self.files.into_iter().map(|(name, output)| Ok(output.finish().map(|()| name)?)).collect()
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

struct Hashed {
    output: Output,
    hasher: blake3::Hasher,
}

impl Write for Hashed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.output.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
