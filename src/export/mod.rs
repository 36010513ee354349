//! A catalogue as a folder of CSV files, described by a Frictionless `datapackage.json`.

mod diagrams;
mod package;

use std::path::Path;

use package::Package;

use crate::catalogue::{COLUMNS, Catalogue, Error, Summariser};
use crate::progress::Progress;
use crate::table::{Format, Table, TableWriter};

/// Writes the files into `folder`, and returns their names. They hold the same bytes on every run,
/// and none takes its name until all are written.
pub fn export(catalogue: &Catalogue, folder: &Path, progress: &dyn Progress) -> Result<Vec<String>, Error> {
    let mut package = Package::new(folder)?;
    let (mut tours, mut diagrams) = (package.create("tours")?, package.create("diagrams")?);
    let names: Vec<&str> = COLUMNS.iter().map(|column| column.name).collect();
    let (mut writer, mut summariser) =
        (TableWriter::new(Format::Csv, &names, &mut tours), Summariser::default());
    progress.begin("exporting", catalogue.record().tally.distinct);
    diagrams::write_beside(catalogue, &mut diagrams, |feed| {
        catalogue.each_intact_row(progress, |row| {
            summariser.add(row);
            feed(row);
            Ok(writer.row(row)?)
        })
    })?;
    writer.finish()?;
    package.add(tours, "One row for each distinct tour.", "tours", &names);
    package.add(
        diagrams,
        "One row for each diagram: a set of moves on the fixed board.",
        "diagrams",
        &diagrams::NAMES,
    );

    let mut add = |name: &str, description: &str, source: &str, table: &Table| -> Result<(), Error> {
        let mut file = package.create(name)?;
        table.write(Format::Csv, &mut file)?;
        package.add(file, description, source, &table.columns);
        Ok(())
    };
    for summary in summariser.finish() {
        add(
            &format!("by_{}", summary.by),
            &format!("The tours counted by {}.", summary.by),
            "summary",
            &summary.table,
        )?;
    }
    let cases = catalogue
        .table("SELECT number, pair, at_c4, at_d3, eliminated, tours FROM angle_cases ORDER BY number")?;
    if !cases.rows.is_empty() {
        add("angle_cases", "Jelliss's cases of two opposite central angles.", "angle_cases", &cases)?;
    }
    Ok(package.finish(catalogue.record())?)
}

/// The files in `folder` that have the names of an export's summaries, but are not among `written`.
pub fn leftovers(folder: &Path, written: &[String]) -> Vec<String> {
    let names =
        COLUMNS.iter().map(|column| format!("by_{}.csv", column.name)).chain(["angle_cases.csv".to_owned()]);
    names.filter(|name| !written.contains(name) && folder.join(name).exists()).collect()
}
