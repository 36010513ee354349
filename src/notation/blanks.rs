//! Holes that are shown by writing nothing.

use super::tokens::{Dialect, Token, scan};

const DELIMITERS: [char; 6] = [',', ';', '\t', '|', '│', '&'];

/// Adds the tokens of a table, with a hole for each empty field.
pub fn in_fields(text: &str, tokens: &mut Vec<Token>) {
    text.lines().flat_map(rows).for_each(|row| fields(row, tokens));
}

/// A row also ends at LaTeX's `\\`, and at a semicolon within MATLAB's brackets.
fn rows(line: &str) -> impl Iterator<Item = &str> {
    line.split(if line.contains('[') && line.contains(';') { ";" } else { "\\\\" })
}

fn fields(row: &str, tokens: &mut Vec<Token>) {
    let start = tokens.len();
    // A list in brackets has no empty fields.
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| row.contains(delimiter) && !row.contains(']'));
    for field in row.split(delimiter.unwrap_or('\n')) {
        scan(field, Dialect::WordsAreHoles, tokens);
        tokens.extend(
            (delimiter.is_some() && field.trim().trim_matches('"').is_empty()).then_some(Token::Hole),
        );
    }
    // Columns may have names like V1 and V2.
    let mut files = tokens[start..]
        .iter()
        .filter_map(|token| if let Token::Cell(cell) = token { Some(cell.file()) } else { None });
    if files.next().is_some_and(|first| files.all(|file| file == first)) {
        tokens[start..]
            .iter_mut()
            .filter(|token| matches!(token, Token::Cell(_)))
            .for_each(|token| *token = Token::Word);
    }
    scan("\n", Dialect::Plain, tokens);
}

/// Adds the tokens of a text with a hole for each gap in a column, if its numbers are lined up.
pub fn in_columns(text: &str, tokens: &mut Vec<Token>) {
    let is_row =
        |line: &&str| line.contains(|c: char| c.is_ascii_digit()) && !line.contains(char::is_alphabetic);
    let mut has_digit = vec![false; text.lines().map(str::len).max().unwrap_or(0) + 1];
    for row in text.lines().filter(is_row) {
        has_digit.iter_mut().zip(row.bytes()).for_each(|(has, byte)| *has |= byte.is_ascii_digit());
    }
    let edges: Vec<usize> = (1..has_digit.len()).filter(|&at| has_digit[at - 1] && !has_digit[at]).collect();
    for line in text.lines() {
        let mut rest = line;
        for &edge in if is_row(&line) { &edges[..] } else { &[] } {
            let (field, after) = rest.split_at(line.floor_char_boundary(edge) - (line.len() - rest.len()));
            let start = tokens.len();
            scan(field, Dialect::Plain, tokens);
            tokens.extend(field.trim_matches([' ', '|', '│']).is_empty().then_some(Token::Hole));
            // No grid has two numbers in one column, or more cells than characters.
            let numbers = tokens[start..].iter().filter(|token| matches!(token, Token::Number(_)));
            if numbers.count() > 1 || tokens.len() > text.len() {
                return tokens.clear();
            }
            rest = after;
        }
        scan(rest, Dialect::Plain, tokens);
        scan("\n", Dialect::Plain, tokens);
    }
}
