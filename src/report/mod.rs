//! The report on a catalogue, in Markdown.

mod figures;
mod jelliss;
mod page;

use page::Page;

use crate::catalogue::{Catalogue, Error, Summariser, Summary};
use crate::check;
use crate::family::Family;
use crate::table::{Table, Value, markdown};

/// A finished report.
#[derive(Debug)]
pub struct Report {
    /// The page.
    pub markdown: String,
    /// The pictures that it shows: each one's path from the page's folder, and its SVG.
    pub figures: Vec<(String, String)>,
    /// The claims that should have agreed with the computation, and did not.
    pub failures: Vec<String>,
}

/// Reports on any catalogue. For the closed knight's tours of 6x6 it checks the sources claim by claim.
pub fn report(catalogue: &Catalogue) -> Result<Report, Error> {
    let record = catalogue.record();
    let mut summariser = Summariser::default();
    let damage = match catalogue.each_intact_row(&(), |row| {
        summariser.add(row);
        Ok(())
    }) {
        Err(Error::Altered { cause, .. }) => Some(cause),
        intact => intact.map(|()| None)?,
    };
    let mut report = if record.family == Family::jelliss() && record.is_complete() {
        jelliss::report(catalogue)?
    } else {
        general(catalogue, summariser.finish())?
    };
    if let Some(cause) = damage {
        report
            .markdown
            .insert_str(0, &format!("**FAILED: the catalogue is damaged: {}.**\n\n", markdown(&cause)));
        report.failures.push(cause);
    }
    Ok(report)
}

fn general(catalogue: &Catalogue, summaries: impl Iterator<Item = Summary>) -> Result<Report, Error> {
    let (record, mut page) = (catalogue.record(), Page::default());
    page.block(format!("# A catalogue of {}", markdown(&record.title())));
    page.block(match record.is_complete() {
        true => "This catalogue is complete.",
        false => "**This catalogue is partial.** Every figure below is of this part alone.",
    });
    page.block(format!(
        "It has {} distinct tours and {} diagrams. A diagram is a set of moves on the fixed board, with no start or direction; \
         distinct tours are diagrams up to the board's symmetries. Its digest is `{}`.",
        record.tally.distinct,
        record.tally.diagrams,
        markdown(&record.digest)
    ));

    page.block("## Published figures");
    let comparisons = check::totals(catalogue)?;
    let row = |comparison: &check::Comparison| {
        let verdict = if comparison.agrees() { check::Verdict::Agrees } else { check::Verdict::Failed };
        let figure = &comparison.figure;
        [
            comparison.subject().into(),
            figure.value.clone().into(),
            comparison.computed.clone().into(),
            verdict.name().into(),
            Value::text(&figure.source),
        ]
    };
    match comparisons.is_empty() {
        true => page.block("No published figure is known for these tours, so none is checked."),
        false => page.table(&Table::new(
            ["Count of", "Published", "Computed", "Verdict", "Source"],
            comparisons.iter().map(row),
        )),
    }
    for summary in summaries {
        page.block(format!("## By {}", summary.by.replace('_', " ")));
        match summary.table.rows.len() {
            ..=100 => page.table(&summary.table),
            values => page.block(format!(
                "There are {values} values, which `tourcat export` writes to `by_{}.csv`.",
                summary.by
            )),
        }
    }
    let failures = comparisons
        .iter()
        .filter(|comparison| !comparison.agrees())
        .map(check::Comparison::subject)
        .collect();
    Ok(Report { markdown: page.text, figures: Vec::new(), failures })
}
