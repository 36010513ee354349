//! Statements from the sources, each beside what is computed.
//!
//! A row of a file in `data/claims/` has the published value and names its computation: a key of
//! [`Results`], an SQL query, or an SQL condition that every tour must meet.

use std::collections::HashMap;
use std::fmt::Display;

use crate::catalogue::{Catalogue, Error};
use crate::published;
use crate::words::{join, keywords, plural};

keywords! {
    /// What became of a claim.
    pub enum Verdict {
        /// The computed value is the published one.
        Agrees = "agrees",
        /// They differ, and the source is known to be wrong.
        Erratum = "erratum",
        /// They differ, and the source itself reports the figure as a past mistake.
        History = "superseded",
        /// The text alone is not enough to check it.
        NotCheckable = "not checkable",
        /// They differ, and should not.
        Failed = "FAILED",
    }
}

/// One claim and its verdict.
#[derive(Clone, Debug)]
pub struct Check {
    /// The part of the article.
    pub topic: String,
    /// The statement, in our words.
    pub claim: String,
    /// The source's value.
    pub published: String,
    /// Ours.
    pub computed: String,
    /// Whether they agree.
    pub verdict: Verdict,
    /// For an erratum the computed evidence, and for what cannot be checked the reason.
    pub note: String,
}

/// The checks of one source.
#[derive(Clone, Debug)]
pub struct Article {
    /// What it is about.
    pub title: &'static str,
    /// In the order of its data file.
    pub checks: Vec<Check>,
}

/// Computed values, and any evidence beyond them, by key.
#[derive(Debug, Default)]
pub(super) struct Results(HashMap<&'static str, (String, String)>);

impl Results {
    pub fn value(&mut self, key: &'static str, value: impl Display) {
        self.evidence(key, value, "");
    }

    pub fn evidence(&mut self, key: &'static str, value: impl Display, evidence: impl Display) {
        self.0.insert(key, (value.to_string(), evidence.to_string()));
    }

    pub fn list(&mut self, key: &'static str, items: impl IntoIterator<Item: Display>) {
        self.value(key, join(items, ", "));
    }

    /// The different items, in order.
    pub fn set(&mut self, key: &'static str, items: impl IntoIterator<Item: Display + Ord>) {
        self.list(key, items.into_iter().collect::<std::collections::BTreeSet<_>>());
    }

    pub fn yes(&mut self, key: &'static str, holds: bool) {
        self.value(key, if holds { "yes" } else { "no" });
    }

    /// A law, and whether each instance obeys it.
    pub fn always(&mut self, key: &'static str, instances: impl IntoIterator<Item = bool>) {
        let (all, exceptions) = instances
            .into_iter()
            .fold((0, 0), |(all, exceptions), holds| (all + 1, exceptions + u64::from(!holds)));
        self.value(key, law(all, exceptions));
    }
}

fn law(instances: u64, exceptions: u64) -> String {
    match (instances, exceptions) {
        (0, _) => "no instance".into(),
        (_, 0) => "always".into(),
        _ => plural(exceptions, "exception"),
    }
}

impl Article {
    pub(super) fn check(
        title: &'static str,
        csv: &'static str,
        results: &Results,
        catalogue: Option<&Catalogue>,
    ) -> Result<Self, Error> {
        let check = |row: published::Row| {
            let how = row["computation"].as_str();
            let (computed, evidence) = match (results.0.get(how), catalogue) {
                (Some(result), _) => result.clone(),
                (None, Some(catalogue)) if how.contains(' ') => (by_sql(catalogue, how)?, String::new()),
                _ => Default::default(),
            };
            let verdict = match row["status"].as_str() {
                "unchecked" => Verdict::NotCheckable,
                _ if computed.is_empty() => Verdict::Failed,
                _ if computed == row["published"] => Verdict::Agrees,
                "erratum" => Verdict::Erratum,
                "history" => Verdict::History,
                _ => Verdict::Failed,
            };
            let note = format!("{} {evidence}", row["note"]).trim().to_owned();
            Ok(Check {
                topic: row["topic"].clone(),
                claim: row["claim"].clone(),
                published: row["published"].clone(),
                computed,
                verdict,
                note,
            })
        };
        Ok(Self { title, checks: published::rows(csv).map(check).collect::<Result<_, Error>>()? })
    }
}

fn by_sql(catalogue: &Catalogue, sql: &str) -> Result<String, Error> {
    if sql.starts_with("SELECT ") {
        return Ok(join(catalogue.table(sql)?.rows.iter().map(|row| join(row, ": ")), ", "));
    }
    let counts =
        catalogue.table(&format!("SELECT count(*), count(*) FILTER (WHERE ({sql}) IS NOT 1) FROM tours"))?;
    let [all, exceptions] = [0, 1].map(|column| counts.rows[0][column].as_count().unwrap_or(0));
    Ok(law(all, exceptions))
}
