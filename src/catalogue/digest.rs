//! The hash of a catalogue's rows.

use super::columns::{self, COLUMNS};
use super::{Catalogue, Error};
use crate::progress::Progress;
use crate::table::Value;

/// Appends a value to the text that a digest is the hash of: the rows of `tours` in order, a line
/// each, with a tab between fields and nothing for NULL.
#[inline]
pub(super) fn push_field(column: usize, value: &Value, text: &mut String) {
    value.push_to(text);
    text.push(if column + 1 == COLUMNS.len() { '\n' } else { '\t' });
}

impl Catalogue {
    /// Visits the rows of `tours` in order, and then fails if they are not those of the digest.
    pub fn each_intact_row(
        &self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&[Value]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut hasher, mut text, mut unhashed) = (blake3::Hasher::new(), String::new(), 0);
        self.each_row(&format!("SELECT {} FROM tours ORDER BY number", columns::names()), |row| {
            row.iter().enumerate().for_each(|(column, value)| push_field(column, value, &mut text));
            unhashed += 1;
            if unhashed == 256 {
                hasher.update(text.as_bytes());
                text.clear();
                progress.advance(std::mem::take(&mut unhashed));
            }
            visit(row)
        })?;
        match hasher.update(text.as_bytes()).finalize().to_string() == self.record.digest {
            true => Ok(()),
            false => Err(Error::Damaged {
                path: self.path.clone(),
                cause: "its rows do not match its digest".into(),
            }),
        }
    }
}
