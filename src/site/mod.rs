//! A catalogue as a static web page that needs no server.
//!
//! The page's script knows no geometry. It gets the path of each move and the image of each cell
//! from here, and only strings them together.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, json};

use crate::board::{Cell, Symmetry};
use crate::catalogue::{COLUMNS, Catalogue, Error, Filter, column_of};
use crate::classify::{AngleCode, BestMagic, Classifier};
use crate::draw::{Canvas, Layout, ink, svg};
use crate::family::Family;
use crate::output::Output;
use crate::published;
use crate::table::{Format, Table, Value, html};
use crate::tour::{Canonicaliser, Tour};
use crate::words::{join, plural};

/// The most tours on one site. More would make the page slow to open and to filter.
pub const MAX_TOURS: u64 = 10_000;

/// Writes the site for the filter's tours into `folder`, and returns how many they are.
pub fn write(catalogue: &Catalogue, filter: &Filter, folder: &Path) -> Result<usize, Error> {
    let chosen = catalogue.count(filter)?;
    if chosen > MAX_TOURS {
        return Err(Error::TooManyForSite { chosen, most: MAX_TOURS });
    }
    // The page tells its readers to cite the digest.
    catalogue.each_intact_row(&(), |_| Ok(()))?;
    let tours =
        catalogue.table(&catalogue.select(&join(COLUMNS.iter().map(|column| column.name), ", "), filter)?)?;
    let mut data = data(catalogue, &tours);
    data["magic"] = magic(&catalogue.record().family, &catalogue.tours(filter)?);
    let page = fill(include_str!("index.html"), &statements(catalogue, filter, tours.rows.len()));
    let files = [
        ("data.js", &format!("const CATALOGUE = {data};\n")[..], "const CATALOGUE = {"),
        ("site.js", include_str!("site.js"), "tourcat makes from geometry"),
        ("site.css", include_str!("site.css"), "#tours, #orientations {"),
        ("index.html", &page, "Catalogue computed by tourcat"),
    ];
    Output::save_all(files.map(|(name, text, mark)| (folder.join(name), text, mark)))?;
    Ok(tours.rows.len())
}

/// Replaces each `{{name}}` with its text. What is put in is not looked at again.
fn fill(template: &str, texts: &[(&str, String)]) -> String {
    let piece = |piece: &str| match piece.split_once("}}") {
        Some((name, rest)) => {
            texts.iter().filter(|text| text.0 == name).map(|text| html(&text.1)).collect::<String>() + rest
        }
        None => piece.to_owned(),
    };
    template.split("{{").map(piece).collect()
}

fn statements(catalogue: &Catalogue, filter: &Filter, shown: usize) -> [(&'static str, String); 5] {
    let record = catalogue.record();
    let holds = format!(
        "{} and {}",
        plural(record.tally.distinct, "distinct tour"),
        plural(record.tally.diagrams, "diagram")
    );
    let whole = match record.is_complete() {
        true => format!("The catalogue is complete: it has {holds}."),
        false => format!("The catalogue is partial: it is {}, with {holds}.", record.title()),
    };
    let selection = match shown as u64 == record.tally.distinct {
        true => "Every tour is on this page.".to_owned(),
        false => format!("This page has a selection of only {shown} of them: {filter}."),
    };
    [
        ("title", format!("The {}", record.family)),
        ("completeness", format!("{whole} {selection}")),
        ("methods", record.methods.clone()),
        ("version", record.program_version.clone()),
        ("digest", record.digest.clone()),
    ]
}

fn data(catalogue: &Catalogue, tours: &Table) -> serde_json::Value {
    let plain = |value: &Value| match value {
        Value::Null => serde_json::Value::Null,
        Value::Integer(integer) => json!(integer),
        other => json!(other.to_string()),
    };
    let rows = |table: &Table| -> Vec<Vec<_>> {
        table.rows.iter().map(|row| row.iter().map(plain).collect()).collect()
    };
    let header = Table { columns: tours.columns.clone(), rows: Vec::new() }.render(Format::Csv);
    let csv = |row: &Vec<Value<'static>>| {
        Table { columns: tours.columns.clone(), rows: vec![row.clone()] }
            .render(Format::Csv)
            .split_off(header.len())
    };
    let short_code = |row: &Vec<Value<'static>>| {
        let code: AngleCode = row[column_of("angles")].as_text()?.parse().ok()?;
        Some(code.short(row[column_of("symmetry_order")].as_count()? as usize))
    };
    let names: Map<_, _> = published::named_tours()
        .iter()
        .map(|tour| (tour.id.to_string(), json!(published::name_of(tour.id.as_str()))))
        .collect();
    let mut data = json!({
        "columns": COLUMNS.iter().map(|column| [column.name, column.definition]).collect::<Vec<_>>(),
        "rows": rows(tours),
        "shortCodes": tours.rows.iter().map(short_code).collect::<Vec<_>>(),
        "csvHeader": header,
        "csvRows": tours.rows.iter().map(csv).collect::<Vec<_>>(),
        "orientations": orientations(&catalogue.record().family, tours),
        "names": names,
    });
    data["board"] = board(&catalogue.record().family);
    data
}

/// By number, the tours that some start makes at all magic: that start, and the fields that explain it.
fn magic(family: &Family, tours: &[(u64, Tour)]) -> serde_json::Value {
    let mut classifier = Classifier::new(family);
    let entry = |(number, tour): &(u64, Tour)| {
        let best = classifier.classify(tour).magic?;
        Some((
            number.to_string(),
            json!({ "start": best.start()?.to_string(), "fields": BestMagic::fields(Some(best)) }),
        ))
    };
    Map::from_iter(tours.iter().filter_map(entry)).into()
}

/// Each value of `fixed_by` among the tours, with each symmetry that gives a different diagram.
fn orientations(family: &Family, tours: &Table) -> Vec<[String; 2]> {
    let (canonicaliser, group) = (&Canonicaliser::new(family), family.board().symmetries());
    let values: BTreeSet<String> =
        tours.rows.iter().map(|row| row[column_of("fixed_by")].to_string()).collect();
    let rows = |names: String| {
        let is_named = |g: &Symmetry| g.is_identity() || names.split(' ').any(|name| name == g.to_string());
        let indices = canonicaliser.orientations(&group.iter().copied().filter(is_named).collect::<Vec<_>>());
        indices.into_iter().map(move |index| [names.clone(), canonicaliser.group()[index].to_string()])
    };
    values.into_iter().flat_map(rows).collect()
}

fn board(family: &Family) -> serde_json::Value {
    let (board, mut canvas) =
        (family.board(), Canvas::new(family.board(), family.piece(), Layout::Rectangle));
    let path = |cells: [Cell; 2]| {
        (join(cells, " "), json!(join(canvas.runs(cells).iter().map(|run| svg::path_data(run)), "")))
    };
    let moves: Map<_, _> = board.moves(family.piece()).map(path).collect();
    let centres: Vec<_> = board
        .cells()
        .map(|cell| canvas.centre(cell))
        .map(|at| [at.x, at.y].map(|length| (length * svg::CELL * 10.0).round() / 10.0))
        .collect();
    let images: Map<_, _> = family
        .symmetries()
        .iter()
        .map(|g| (g.to_string(), json!(join(board.cells().map(|cell| g.apply(cell)), " "))))
        .collect();
    canvas.board();
    canvas.labels();
    let scene = canvas.scene(board.to_string());
    json!({
        "open": family.kind() == crate::Kind::Open,
        "cells": join(board.cells(), " "),
        "centres": centres,
        "moves": moves,
        "images": images,
        "pens": (0..board.cell_count().div_ceil(3)).map(|circuit| svg::stroke(ink::circuit(circuit))).collect::<Vec<_>>(),
        "size": [scene.width * svg::CELL, scene.height * svg::CELL],
        "picture": scene.to_svg(),
    })
}
