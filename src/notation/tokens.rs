//! Cuts text into the few things that matter in a tour. All other punctuation only separates.

use super::blanks;
use crate::board::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Number(u32),
    Cell(Cell),
    /// Dashes, dots or a hash that stand alone.
    Hole,
    /// A star just before a number: a circuit starts there.
    Star,
    /// A bar, which may part circuits.
    Bar,
    /// A closing bracket or brace, which may end a row.
    Close,
    Word,
    LineEnd,
}

/// The number that stands for -1, which programs write in a cell that was not visited.
pub const VACANT: u32 = u32::MAX;

/// What else to make of a text that is no tour as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Plain,
    /// A word that stands for nothing, such as `NA`, is a hole.
    WordsAreHoles,
    /// So is an empty field of a table.
    BlanksAreHoles,
    /// A gap under or over a column of numbers is a hole.
    GapsAreHoles,
    /// A lone letter is the file of the number after it, as in `a,1` and `a_{1}`.
    LettersAreFiles,
}

impl Dialect {
    /// All but the plain one, in the order to try them.
    pub const OTHERS: [Self; 4] =
        [Self::BlanksAreHoles, Self::WordsAreHoles, Self::GapsAreHoles, Self::LettersAreFiles];
}

const BLANKS: [&str; 8] = ["x", "xx", "_", "__", "na", "nan", "none", "null"];

/// Replaces `tokens` with those of `text`.
pub fn tokenise(text: &str, dialect: Dialect, tokens: &mut Vec<Token>) {
    tokens.clear();
    match dialect {
        Dialect::BlanksAreHoles => blanks::in_fields(text, tokens),
        Dialect::GapsAreHoles => blanks::in_columns(text, tokens),
        _ => scan(text, dialect, tokens),
    }
}

/// The end of the run of bytes from `from` on that are `within`.
#[inline]
fn run(bytes: &[u8], from: usize, within: fn(&u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|byte| within(byte)).count()
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Adds the tokens of `text`, but none for what is left blank.
pub fn scan(text: &str, dialect: Dialect, tokens: &mut Vec<Token>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b' ' => {}
            b'0'..=b'9' => {
                let number;
                (number, at) = whole_number(text, start);
                tokens.push(number.map_or(Token::Word, Token::Number));
            }
            b'a'..=b'z' | b'A'..=b'Z' => {
                at = run(bytes, at, is_in_word);
                match dialect {
                    Dialect::WordsAreHoles if is_blank(&text[start..at]) => tokens.push(Token::Hole),
                    Dialect::LettersAreFiles if let Some((cell, end)) = parted_cell(text, start, at) => {
                        tokens.push(Token::Cell(cell));
                        at = end;
                    }
                    // A function, such as numpy's int64.
                    _ if at > start + 3 && bytes.get(at) == Some(&b'(') => tokens.push(Token::Word),
                    _ => word(&text[start..at], tokens),
                }
            }
            b'_' if dialect == Dialect::WordsAreHoles => {
                at = run(bytes, at, |&byte| byte == b'_');
                tokens.extend(is_blank(&text[start..at]).then_some(Token::Hole));
            }
            b'\n' | b'\r' if tokens.last() != Some(&Token::LineEnd) => tokens.push(Token::LineEnd),
            b'|' => tokens.push(Token::Bar),
            b']' | b'}' => tokens.push(Token::Close),
            b'[' | b'{' => at = aside(bytes, start).unwrap_or(at),
            b'*' if bytes.get(at).is_some_and(u8::is_ascii_digit) && !bytes[..start].ends_with(b"*") => {
                tokens.push(Token::Star)
            }
            b'-' if bytes[..start].last().is_none_or(|before| b" \t\n,;[{".contains(before))
                && let (Some(number @ 1..), end) = whole_number(text, at) =>
            {
                at = end;
                tokens.push(if number == 1 { Token::Number(VACANT) } else { Token::Word });
            }
            b'-' | b'.' | b'#' => {
                at = run(bytes, start, |byte| b"-.#".contains(byte));
                let attached = |byte: Option<&u8>| {
                    byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+<>:()".contains(byte))
                };
                tokens.extend(
                    (!attached(bytes[..start].last()) && !attached(bytes.get(at))).then_some(Token::Hole),
                );
            }
            0xc0.. => {
                let character = text[start..].chars().next().unwrap_or(' ');
                at = start + character.len_utf8();
                let alone = !bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric)
                    && !bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
                tokens.extend((alone && matches!(character, '–' | '—' | '·')).then_some(Token::Hole));
            }
            _ => {}
        }
    }
}

/// The number that begins at `start`, unless it is part of a word; and where either ends.
#[inline]
fn whole_number(text: &str, start: usize) -> (Option<u32>, usize) {
    let (bytes, mut number, mut end) = (text.as_bytes(), Some(0u32), start);
    while let Some(digit) = bytes.get(end).filter(|byte| byte.is_ascii_digit()) {
        number = number.and_then(|number| number.checked_mul(10)?.checked_add((digit - b'0').into()));
        end += 1;
    }
    match bytes.get(end) {
        Some(b'.' | b'e' | b'E') if let Some((real, end)) = real_number(text, start) => (Some(real), end),
        Some(byte) if is_in_word(byte) => (None, run(bytes, end, is_in_word)),
        _ => (number, end),
    }
}

/// A spreadsheet may write 12 as 12.0, and numpy as 1.2e+01. Any other point only separates.
fn real_number(text: &str, start: usize) -> Option<(u32, usize)> {
    let (bytes, digits_from) = (text.as_bytes(), |from| run(text.as_bytes(), from, u8::is_ascii_digit));
    let mut end = digits_from(start);
    if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
        end = digits_from(end + 1);
    }
    if let [b'e' | b'E', b'+', b'0'..=b'9', ..] = bytes[end..] {
        end = digits_from(end + 2);
    }
    let real: f64 = text[start..end].parse().ok().filter(|_| end > digits_from(start))?;
    (real == f64::from(real as u32)).then_some((real as u32, end))
}

/// The end of some brackets whose numbers are about the layout: R's `[19]` at the start of a line,
/// or the columns of a rule in LaTeX, as in `\cline{2-9}`.
fn aside(bytes: &[u8], start: usize) -> Option<usize> {
    let close = Some(run(bytes, start + 1, |&byte| byte.is_ascii_digit() || byte == b'-'))
        .filter(|&at| at > start + 1)?;
    let before = bytes[..start].iter().rev().find(|&&byte| byte != b' ');
    let is_aside = match bytes[close..] {
        [b']', b' ', ..] => before.is_none_or(|&byte| byte == b'\n'),
        [b'}', ..] => bytes[start + 2..close].contains(&b'-') && before.is_some_and(u8::is_ascii_alphabetic),
        _ => false,
    };
    is_aside.then_some(close + 1)
}

fn is_blank(word: &str) -> bool {
    BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(word))
}

/// The cell whose file is the one letter at `start` and whose rank follows, with where that ends.
fn parted_cell(text: &str, start: usize, end: usize) -> Option<(Cell, usize)> {
    let rank = run(text.as_bytes(), end, |byte| b" \t,;'\"{".contains(byte));
    let after = run(text.as_bytes(), rank, is_in_word);
    let file = Some(text[start..end].trim_end_matches('_')).filter(|file| file.len() == 1)?;
    Some((Cell::from_parts(file, &text[rank..after])?, after))
}

/// A run of letters and digits is cells written together, or else a word.
#[inline]
fn word(text: &str, tokens: &mut Vec<Token>) {
    match *text.as_bytes() {
        [b'a'..=b'z', b'1'..=b'9'] => tokens.extend(text.parse().map(Token::Cell)),
        // LaTeX spells the bar between circuits.
        _ if text == "textbar" => tokens.push(Token::Bar),
        _ => {
            let before = tokens.len();
            if cells(text, tokens).is_none() {
                tokens.truncate(before);
                tokens.push(Token::Word);
            }
        }
    }
}

fn cells(mut text: &str, tokens: &mut Vec<Token>) -> Option<()> {
    let is_id = text.len() == 21
        && text.starts_with('t')
        && text.bytes().skip(1).all(|byte| byte.is_ascii_hexdigit());
    while !text.is_empty() {
        let (letters, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        // A capital before small letters names the piece, as in Nb3, Nxb3 and Ktb3.
        let piece = match letters.as_bytes() {
            [b'K', b't', _] | [b'A'..=b'Z', b'x', _] => 2,
            [b'A'..=b'Z', b'a'..=b'z', ..] => 1,
            _ => 0,
        };
        tokens.push(Token::Cell(Cell::from_parts(&letters[piece..], digits).filter(|_| !is_id)?));
        text = rest;
    }
    Some(())
}
