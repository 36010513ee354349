//! The hash of what a catalogue is of, and of its rows.

use super::columns::COLUMNS;
use crate::enumerate::Shard;
use crate::family::Family;
use crate::table::Value;
use crate::words::join;

/// Begins a digest with a line of the family's fields and the shard, so that no part passes for the whole.
/// The restrictions come last, and only if there are any.
pub(super) fn hasher(family: &Family, shard: Shard) -> blake3::Hasher {
    let [fields @ .., with, without] = family.fields().map(|(_, value)| value.unwrap_or_default());
    let restrictions =
        if family.restrictions().is_empty() { String::new() } else { format!("\t{with}\t{without}") };
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{}\t{shard}{restrictions}\n", join(fields, "\t")).as_bytes());
    hasher
}

/// Appends a value to the text that follows: the rows of `tours` in order, a line
/// each, with a tab between fields and nothing for NULL.
#[inline]
pub(super) fn push_field(column: usize, value: &Value, text: &mut String) {
    value.push_to(text);
    text.push(if column + 1 == COLUMNS.len() { '\n' } else { '\t' });
}
