//! A flat vector that a program folds into a matrix, as R, MATLAB and numpy write it.

use super::tokens::{numbers, scan};
use crate::words::join;

/// The matrix with a line for each row, if the text is one call that makes one.
///
/// R and MATLAB fill a matrix by columns unless they are told otherwise, and numpy by rows.
pub fn rows(text: &str) -> Option<String> {
    let (open, close) = match text {
        _ if !text.contains('(') => return None,
        _ if text.contains("matrix(") || text.contains("structure(") => ("c(", ')'),
        _ if text.contains("reshape(") => ("[", ']'),
        _ => return None,
    };
    let (before, rest) = text.split_once(open)?;
    let (vector, after) = rest.split_once(close).filter(|(vector, _)| !vector.contains(['[', ';']))?;
    let entries = vector.split(|c: char| c == ',' || c.is_whitespace()).filter(|entry| !entry.is_empty());
    // R marks an integer with an L.
    let entries: Vec<&str> = entries.map(|entry| entry.trim_end_matches('L')).collect();
    let options = [before, after].join(",").replace([' ', 'L'], "");

    let side = |name: &str| sizes(options.split_once(name)?.1).first().copied();
    let across = |files: usize| entries.len().checked_div(files);
    let ranks = match (side("nrow="), side("ncol="), &sizes(&after.replace('L', ""))[..]) {
        (_, _, [_, _, _, ..]) => None,
        (Some(ranks), Some(files), _) if ranks.checked_mul(files) != Some(entries.len()) => None,
        (Some(ranks), ..) => Some(ranks),
        (_, Some(files), _) => across(files),
        (_, _, &[files]) if after.contains("-1,") || after.contains("[],") => across(files),
        (.., sizes) => sizes.first().copied(),
    };
    let ranks = ranks
        .filter(|&ranks| ranks > 0 && entries.len().is_multiple_of(ranks) && sizes(before).len() <= 2)?;
    let files = entries.len() / ranks;
    let by_rows = options.contains("byrow=T")
        || (text.contains(".reshape(") && !options.contains("'F'") && !options.contains("\"F\""));
    let entry =
        |rank: usize, file: usize| entries[if by_rows { rank * files + file } else { file * ranks + rank }];
    let row = |rank: usize| join((0..files).map(|file| entry(rank, file)), " ");
    (files > 0).then(|| join((0..ranks).map(row), "\n"))
}

/// The positive numbers among some arguments.
fn sizes(arguments: &str) -> Vec<usize> {
    let mut tokens = Vec::new();
    scan(&arguments.replace("-1", ""), &mut tokens);
    numbers(&tokens).map(|size| size as usize).collect()
}
