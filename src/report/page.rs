//! A Markdown page, built from the top down.

use std::fmt::Display;

use crate::check::{Article, Check, Verdict};
use crate::table::{Format, Table, Value, markdown};

#[derive(Debug, Default)]
pub(super) struct Page {
    pub text: String,
}

impl Page {
    /// Adds a block of Markdown.
    pub fn block(&mut self, markdown: impl Display) {
        self.text += if self.text.is_empty() { "" } else { "\n" };
        self.text += markdown.to_string().trim_end();
        self.text.push('\n');
    }

    pub fn table(&mut self, table: &Table) {
        self.block(table.render(Format::Markdown));
    }

    /// An article's checks, a table for each topic, under headings of this level.
    pub fn checks(&mut self, article: &Article, level: &str) {
        for topic in article.checks.chunk_by(|a, b| a.topic == b.topic) {
            self.block(format!("{level} {}", topic[0].topic));
            let row = |check: &Check| {
                let computed = match check.verdict {
                    Verdict::NotCheckable => check.note.clone(),
                    Verdict::Agrees if !check.note.is_empty() => {
                        format!("{}. {}", check.computed, check.note)
                    }
                    _ => check.computed.clone(),
                };
                [&check.claim, &check.published, &computed, check.verdict.name()].map(Value::text)
            };
            self.table(&Table::new(["Claim", "Published", "Ours", "Verdict"], topic.iter().map(row)));
        }
    }

    /// An article's errata with their evidence, if it has any, under a heading of this level.
    pub fn errata(&mut self, article: &Article, level: &str) {
        let errata = article.checks.iter().filter(|check| check.verdict == Verdict::Erratum);
        let item = |check: &Check| {
            let [claim, published, computed, note] =
                [&check.claim, &check.published, &check.computed, &check.note].map(|text| markdown(text));
            format!("- **{claim}.** Published: {published}. Ours: {computed}. {note}\n")
        };
        let items: String = errata.map(item).collect();
        if !items.is_empty() {
            self.block(format!("{level} Errata"));
            self.block(items);
        }
    }
}
